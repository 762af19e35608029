//! Statements, variables and calls of the script's own functions.

use std::rc::Rc;

use super::arguments::Args;
use super::rowwise::Leaving;
use super::series::Shape;
use super::value::Val;
use super::{Interpreter, R, Refused, Scope, refuse, stops, unknown};
use crate::python::{Def, Expr, Statement, Stmt, Try};

/// How many expressions are followed in all, and how large the flow may grow.
pub(super) const MOST_WORK: usize = 200_000;
const LARGEST_FLOW: usize = 30_000;

/// How a block ended. Inside a function on rows, some rows may have left it earlier.
pub(super) enum Ending {
    Next,
    Leaves(Leaving),
    /// Every row has left.
    Gone,
}

impl Interpreter<'_> {
    pub(super) fn variable(&self, name: &str) -> Option<Val> {
        let mut scopes = std::iter::successors(Some(&self.scopes[self.scope]), |it| {
            Some(&self.scopes[it.parent?])
        });
        scopes.find_map(|scope| scope.variables.get(name)).cloned()
    }

    pub(super) fn bind(&mut self, name: &str, value: Val) {
        if let Val::Frame(frame) = &value
            && let Ok(it) = &*frame.borrow()
        {
            self.flow.name_node(it.node, name);
            self.latest = Some((frame.clone(), self.flow.lines.clone()));
        }
        let is_global = self.scopes[self.scope]
            .globals
            .iter()
            .any(|global| global == name);
        self.scopes[if is_global { 0 } else { self.scope }]
            .variables
            .insert(name.to_owned(), value);
    }

    pub(super) fn spend(&mut self) -> R<()> {
        reins_table::interrupt::check();
        self.fuel = self.fuel.saturating_sub(1);
        match self.fuel == 0 || self.flow.size() > LARGEST_FLOW {
            true => refuse("The code does more than Reins can follow."),
            false => Ok(()),
        }
    }

    /// Runs `work` in a new scope inside `parent`.
    pub(super) fn scoped<T>(
        &mut self,
        parent: usize,
        work: impl FnOnce(&mut Self) -> R<T>,
    ) -> R<T> {
        self.scopes.push(Scope {
            parent: Some(parent),
            ..Scope::default()
        });
        let outer = std::mem::replace(&mut self.scope, self.scopes.len() - 1);
        let result = work(self);
        self.scope = outer;
        result
    }

    fn is_top(&self) -> bool {
        self.rowwise.is_none() && !self.is_in_group
    }

    pub(super) fn block(&mut self, block: &[Statement]) -> R<Ending> {
        for statement in block {
            if self.has_exited {
                break;
            }
            let outer = self.flow.lines.clone();
            if self.is_top() {
                self.flow.lines = statement.lines.clone();
            }
            let ending = self.deeper(|it| it.statement(&statement.kind));
            let ending = ending.or_else(|mut refused| {
                refused.lines.get_or_insert(statement.lines.clone());
                match self.is_top() && self.fuel > 0 {
                    true => Ok(self.recover(&statement.kind, refused)),
                    false => Err(refused),
                }
            });
            self.flow.lines = outer;
            match ending? {
                Ending::Next => {}
                ending => return Ok(ending),
            }
        }
        Ok(Ending::Next)
    }

    /// Goes on after a refusal, so that every such line is named. All that the statement could
    /// have assigned is spoilt, and the import fails if any of it reaches a saved table.
    fn recover(&mut self, statement: &Stmt, refused: Refused) -> Ending {
        self.refusals.push(refused.clone());
        if let Stmt::Return(expr) = statement {
            self.has_failed |= !self.is_pure(expr);
            return Ending::Leaves(Leaving::Return(Val::Unknown(refused)));
        }
        self.has_failed |= !self.is_contained(statement);
        let mut targets = Vec::new();
        statement.walk(&mut |stmt| {
            targets.extend(
                stmt.targets()
                    .into_iter()
                    .map(|it| (it, matches!(stmt, Stmt::Update(..)))),
            )
        });
        for (target, is_update) in targets {
            let Some(name) = target.root() else { continue };
            match (target, self.variable(name)) {
                (Expr::Name(_), old)
                    if !is_update || !matches!(old, Some(Val::Frame(_) | Val::List(_))) =>
                {
                    self.bind(name, Val::Unknown(refused.clone()))
                }
                (_, Some(Val::Frame(frame))) => {
                    self.has_failed = true;
                    let is_single = matches!(statement, Stmt::Assign(..) | Stmt::Update(..));
                    let spoilt = is_single.then(|| self.spoil_column(target, &refused).ok());
                    *frame.borrow_mut() = spoilt.flatten().ok_or(refused.clone());
                }
                (_, Some(Val::Unknown(_))) => {}
                _ => self.has_failed = true,
            }
        }
        Ending::Next
    }

    fn statement(&mut self, statement: &Stmt) -> R<Ending> {
        if self.is_idle(statement) {
            self.pass_over(statement);
            return Ok(Ending::Next);
        }
        match statement {
            Stmt::Expr(expr) | Stmt::Assert(expr) => drop(self.eval(expr)?),
            Stmt::Assign(targets, expr) => {
                let value = self.eval(expr)?;
                targets
                    .iter()
                    .try_for_each(|target| self.assign_to(target, value.clone()))?;
            }
            Stmt::Update(target, operator, expr) => self.update(target, operator, expr)?,
            Stmt::Delete(_) => statement
                .targets()
                .into_iter()
                .try_for_each(|it| self.delete(it))?,
            Stmt::Import(names) => names
                .iter()
                .for_each(|(name, path)| self.bind(name, Val::Named(path.clone()))),
            Stmt::Def(name, def) => {
                let function = self.function(def)?;
                self.bind(name, function);
            }
            Stmt::Global(names) if self.is_top() => {
                self.scopes[self.scope].globals.extend(names.clone())
            }
            Stmt::Global(_) => return unknown("a function that remembers earlier rows"),
            Stmt::Return(expr) => return Ok(Ending::Leaves(Leaving::Return(self.eval(expr)?))),
            Stmt::If(test, then, otherwise) => return self.branch(test, then, otherwise),
            Stmt::For(target, source, body) => return self.repeat(target, source, body),
            Stmt::Try(attempt) => return self.attempt(attempt),
            Stmt::With(items, body) => {
                for (item, name) in items {
                    let value = self.eval(item)?;
                    name.iter().for_each(|name| self.bind(name, value.clone()));
                }
                return self.block(body);
            }
            Stmt::Continue => return Ok(Ending::Leaves(Leaving::Continue)),
            Stmt::Break => return Ok(Ending::Leaves(Leaving::Break)),
            Stmt::Raise if self.rowwise.is_some() => {
                self.raises(&reins_script::Formula::value(true), "an error")?
            }
            Stmt::Raise => {
                self.has_failed = true;
                return stops("it raises an error");
            }
            Stmt::Pass => {}
            Stmt::Other(what) => return unknown(what),
        }
        Ok(Ending::Next)
    }

    fn pass_over(&mut self, statement: &Stmt) {
        if matches!(statement, Stmt::Assert(_)) {
            self.notice("This test was passed over. Say it as a check to keep it.");
        }
        self.warn_of_lost_result(statement);
        let why = "Reins does not take over a variable of a loop that only prints.".to_owned();
        let refused = Refused { why, lines: None };
        let mut names = Vec::new();
        statement.walk(&mut |stmt| names.extend(stmt.targets()));
        for name in names {
            if let Expr::Name(name) = name {
                self.bind(name, Val::Unknown(refused.clone()));
            }
        }
    }

    pub(super) fn assign_to(&mut self, target: &Expr, value: Val) -> R<()> {
        match target {
            Expr::Name(name) => {
                let value = self.shorten(value, name)?;
                self.bind(name, value);
            }
            Expr::Tuple(targets) | Expr::List(targets) => {
                let values = self.unpack(&value, targets.len())?;
                targets
                    .iter()
                    .zip(values)
                    .try_for_each(|(target, value)| self.assign_to(target, value))?;
            }
            Expr::Index(owner, key) => {
                let (held, key) = (self.owner(owner)?, self.eval(key)?);
                match (held, &**owner) {
                    (Val::Record(mut fields), Expr::Name(name))
                        if self.rowwise.as_ref().is_some_and(|it| !it.is_loop) =>
                    {
                        let label = key.label()?;
                        match fields.iter_mut().find(|(known, _)| *known == label) {
                            Some(field) => field.1 = value,
                            None => fields.push((label, value)),
                        }
                        self.bind(name, Val::Record(fields));
                    }
                    (held, _) => self.set_item(&held, &key, value)?,
                }
            }
            Expr::Attribute(owner, name) => {
                let held = self.owner(owner)?;
                self.set_attribute(&held, name, value)?;
            }
            _ => return unknown("this kind of assignment"),
        }
        Ok(())
    }

    /// The value that is about to be changed in place.
    pub(super) fn owner(&mut self, expr: &Expr) -> R {
        let value = self.eval(expr)?;
        let holder = match expr {
            Expr::Attribute(inner, _) if matches!(value, Val::Member(..)) => inner,
            other => other,
        };
        let is_held = matches!(
            value,
            Val::Dict(_) | Val::List(_) | Val::Labels(_) | Val::Index(_)
        ) || matches!(holder, Expr::Name(_));
        match is_held {
            true => Ok(value),
            false => refuse(
                "This changes a copy. pandas 3 then leaves the table as it was, and older versions change it. Write df[\"x\"] = … or df.loc[rows, \"x\"] = … instead.",
            ),
        }
    }

    fn update(&mut self, target: &Expr, operator: &str, expr: &Expr) -> R<()> {
        let (old, operand) = (self.eval(target)?, self.eval(expr)?);
        if matches!(old, Val::List(_)) && operator == "+" {
            return self
                .call(&old.member("extend"), Args::of([operand]))
                .map(drop);
        }
        let new = self.binary(operator, &old, &operand)?;
        match (&old, target) {
            (Val::Frame(_), Expr::Name(_)) => self.replace_in_place(&old, new),
            (Val::Series(it), Expr::Name(_)) if !it.is_single() => self.replace_in_place(&old, new),
            _ => self.assign_to(target, new),
        }
    }

    fn delete(&mut self, target: &Expr) -> R<()> {
        match target {
            Expr::Name(name) => drop(self.scopes[self.scope].variables.remove(name)),
            Expr::Index(owner, key) => {
                let (held, key) = (self.owner(owner)?, self.eval(key)?);
                self.call(&held.member("pop"), Args::of([key]))?;
            }
            _ => return unknown("this kind of del"),
        }
        Ok(())
    }

    fn branch(&mut self, test: &Expr, then: &[Statement], otherwise: &[Statement]) -> R<Ending> {
        let test = self.eval(test)?;
        match self.truth(&test)? {
            Val::Series(test) if self.rowwise.is_some() => {
                self.branch_by_row(&test, then, otherwise)
            }
            test => {
                let holds = self.decide(&test)?;
                self.block(if holds { then } else { otherwise })
            }
        }
    }

    /// A condition on a whole table is decided on the tables at hand.
    pub(super) fn decide(&mut self, test: &Val) -> R<bool> {
        match test {
            Val::Series(test) if test.shape == Shape::Scalar && self.is_top() => {
                let holds = self.scalar_value(test)?.is_true();
                let answer = if holds { "holds" } else { "does not hold" };
                self.notice(format!("The condition {answer} for these files, and the steps take it to be so for any."));
                Ok(holds)
            }
            Val::Series(_) => unknown("a condition on the data here"),
            other => other.flag(false),
        }
    }

    fn repeat(&mut self, target: &Expr, source: &Expr, body: &[Statement]) -> R<Ending> {
        let source = self.eval(source)?;
        if let Some((frame, item)) = self.each_row(&source)? {
            return self
                .repeat_by_row(&frame, (target, item), body)
                .map(|()| Ending::Next);
        }
        let (start, mut last) = (self.exit_count(), Ending::Next);
        for item in self.iterate_sometimes(&source)? {
            let (when, item) = item.split_sometimes();
            self.assign_to(target, item)?;
            let round = self.exit_count();
            let ending = match when {
                Some(when) => self
                    .row_test(when)
                    .and_then(|test| self.branch_by_row(&test, body, &[]))?,
                None => self.block(body)?,
            };
            last = self.rejoin(round, ending, |it| matches!(it, Leaving::Continue))?;
            if !matches!(last, Ending::Next) {
                break;
            }
        }
        self.rejoin(start, last, |it| matches!(it, Leaving::Break))
    }

    fn attempt(&mut self, attempt: &Try) -> R<Ending> {
        let ending = match self.rowwise {
            Some(_) => self.attempt_by_row(attempt)?,
            // Whatever would raise an error is refused, so no handler is reached.
            None => match self.block(&attempt.body)? {
                Ending::Next => self.block(&attempt.otherwise)?,
                ending => ending,
            },
        };
        Ok(match self.block(&attempt.finally)? {
            Ending::Next => ending,
            other => other,
        })
    }

    pub(super) fn function(&mut self, def: &Rc<Def>) -> R {
        let default = |(_, default): &(String, Option<Expr>)| match default {
            Some(expr) => self.eval(expr).unwrap_or_else(Val::Unknown),
            None => Val::Absent,
        };
        let defaults = def.parameters.iter().map(default).collect();
        Ok(Val::Function(def.clone(), self.scope, defaults))
    }

    pub(super) fn call_function(
        &mut self,
        (def, home, defaults): (&Def, usize, &[Val]),
        mut args: Args,
    ) -> R {
        // Every call shares a default.
        if let Some(rowwise) = &mut self.rowwise {
            rowwise
                .outer_lists
                .extend(defaults.iter().flat_map(Val::containers));
        }
        self.scoped(home, |it| {
            for ((name, _), default) in def.parameters.iter().zip(defaults) {
                let value = match (args.shift(name), default) {
                    (Val::Absent, Val::Absent) => return stops(format!("{name} is not given")),
                    (Val::Absent, default) => default.clone(),
                    (given, _) => given,
                };
                it.scopes[it.scope].variables.insert(name.clone(), value);
            }
            args.none()?;
            if let (
                true,
                [
                    Statement {
                        kind: Stmt::Return(expr),
                        ..
                    },
                ],
            ) = (def.is_lambda, def.body.as_slice())
            {
                return it.eval(expr);
            }
            let start = it.exit_count();
            let ending = it.block(&def.body)?;
            match it.returned(start, ending)? {
                Val::Unknown(refused) => Err(refused),
                value => Ok(value),
            }
        })
    }
}
