//! Code that runs once for each row. It is followed once, with formulas for the row's cells. Both
//! ways of a branch are taken, and what they leave is put together again with `IF`.

use std::collections::HashMap;

use itertools::Itertools;
use reins_script::Formula;

use super::formulas::{all_of, size};
use super::frame::Frame;
use super::kind::{Dtype, Null};
use super::series::{Series, Shape};
use super::statements::Ending;
use super::value::Val;
use super::{Interpreter, R, Refused, stops, unknown};
use crate::flow::ColId;
use crate::python::{Statement, Try};

/// A variable whose formula has more parts than this becomes a column of its own.
const LONGEST_VARIABLE: usize = 10;

type Variables = HashMap<String, Val>;

/// A way out of a block.
#[derive(Clone)]
pub(super) enum Leaving {
    Return(Val),
    Continue,
    Break,
    Raise(&'static str),
}

/// Rows that have left. Those of an earlier exit do not count for a later one.
struct Exit {
    when: Formula,
    how: Leaving,
    variables: Variables,
}

pub(super) struct Rowwise {
    pub frame: Frame,
    /// Its numbers are numpy's, which round and divide otherwise than Python's.
    pub is_numpy: bool,
    /// In a `for` loop, which may write cells and fill lists.
    pub is_loop: bool,
    /// Lists that outlive a row, and so may not be changed.
    pub outer_lists: Vec<Val>,
    /// The columns that a loop writes cells of, and those that it reads in other rows than its own.
    pub written: Vec<ColId>,
    pub read_whole: Vec<ColId>,
    path: Vec<Formula>,
    exits: Vec<Exit>,
    /// For each `try` around, its scope and the errors that it catches.
    catchers: Vec<(usize, Vec<String>)>,
}

fn catches(kinds: &[String], error: &str) -> bool {
    kinds.is_empty()
        || kinds
            .iter()
            .any(|kind| kind == error || kind == "Exception")
}

impl Val {
    pub fn sometimes(self, when: Option<Formula>) -> Val {
        match when {
            Some(when) => Val::Sometimes(when, Box::new(self)),
            None => self,
        }
    }

    pub fn split_sometimes(self) -> (Option<Formula>, Val) {
        let Val::Sometimes(when, inner) = self else {
            return (None, self);
        };
        let (more, value) = inner.split_sometimes();
        (Some(all_of([when].into_iter().chain(more))), value)
    }

    pub fn with_truth(self, truth: Val) -> Val {
        match (self, truth) {
            (Val::Series(it), Val::Series(truth)) => Series {
                truth: Some(truth.formula.clone()),
                ..(*it).clone()
            }
            .into(),
            (Val::Unknown(refused), Val::Series(truth)) => {
                let known = Some(truth.formula.clone());
                Series {
                    truth: known,
                    ..truth.of_type(Formula::BLANK, Dtype::Unknown(refused))
                }
                .into()
            }
            (other, _) => other,
        }
    }
}

impl Interpreter<'_> {
    pub(super) fn for_each_row<T>(
        &mut self,
        frame: &Frame,
        is_numpy: bool,
        work: impl FnOnce(&mut Self) -> R<T>,
    ) -> R<T> {
        if self.rowwise.is_some() {
            return unknown("a loop over rows inside another");
        }
        let held = self
            .scopes
            .iter()
            .flat_map(|scope| scope.variables.values());
        let outer_lists = held.flat_map(Val::containers).collect();
        let (path, exits, catchers) = Default::default();
        self.rowwise = Some(Rowwise {
            frame: frame.clone(),
            is_numpy,
            is_loop: false,
            outer_lists,
            written: Vec::new(),
            read_whole: Vec::new(),
            path,
            exits,
            catchers,
        });
        let result = work(self);
        self.rowwise = None;
        result
    }

    /// What a function gave for each row, as a column.
    pub(super) fn leave_row(&mut self, value: &Val, frame: &Frame, shape: Shape) -> R<Series> {
        let like = Series::on(frame, Shape::Cell);
        let mut series = Series {
            shape,
            truth: None,
            ..self.operand(value, &like)?
        };
        series.kind.null = Null::Nan;
        series.kind.dtype = match series.kind.dtype {
            Dtype::Bool | Dtype::Flag
                if series.kind.dtype == Dtype::Bool || !self.has_missing(&series)? =>
            {
                Dtype::Bool
            }
            // A column of ints and floats is one of floats, but that of one row's ints is not.
            Dtype::Number if self.has_fractions(&series)? || self.has_missing(&series)? => {
                Dtype::Float
            }
            ref other => other.clone(),
        };
        self.settled(series)
    }

    pub(super) fn shorten(&mut self, value: Val, name: &str) -> R {
        match &value {
            Val::Series(cell)
                if cell.shape == Shape::Cell && size(&cell.formula) > LONGEST_VARIABLE =>
            {
                Ok(self.stored(cell, name)?.into())
            }
            _ => Ok(value),
        }
    }

    /// Follows code that only the rows which meet the condition reach.
    pub(super) fn on_rows<T>(
        &mut self,
        condition: &Formula,
        work: impl FnOnce(&mut Self) -> R<T>,
    ) -> R<T> {
        let is_trivial = *condition == Formula::value(true);
        self.rowwise
            .iter_mut()
            .filter(|_| !is_trivial)
            .for_each(|it| it.path.push(condition.clone()));
        let result = work(self);
        self.rowwise
            .iter_mut()
            .filter(|_| !is_trivial)
            .for_each(|it| drop(it.path.pop()));
        result
    }

    /// The rows that reach this point; `None` if all do.
    pub(super) fn reach(&self) -> Option<Formula> {
        let it = self
            .rowwise
            .as_ref()
            .filter(|it| it.path.len() + it.exits.len() > 0)?;
        let stayed = it.exits.iter().map(|exit| self.negation(&exit.when));
        Some(all_of(it.path.iter().cloned().chain(stayed)))
    }

    /// The first row that reaches this point and meets the condition.
    pub(super) fn first_reaching(
        &mut self,
        frame: &Frame,
        condition: &Formula,
    ) -> R<Option<usize>> {
        let is_own = self
            .rowwise
            .as_ref()
            .is_some_and(|it| self.flow[it.frame.node].rows == self.flow[frame.node].rows);
        let reach = self.reach().filter(|_| is_own);
        Ok(self
            .rows_where(frame, &all_of(reach.into_iter().chain([condition.clone()])))?
            .first()
            .copied())
    }

    /// Python raises an error in the rows that meet the condition.
    pub(super) fn raises(&mut self, condition: &Formula, error: &'static str) -> R<()> {
        let frame = self.rowwise.as_ref().map(|it| it.frame.clone());
        let frame = frame.map_or_else(|| self.unit(), Ok)?;
        let Some(row) = self.first_reaching(&frame, condition)? else {
            return Ok(());
        };
        let catchers = self.rowwise.iter().flat_map(|it| &it.catchers);
        match catchers
            .rev()
            .find(|(_, kinds)| catches(kinds, error))
            .map(|(scope, _)| *scope)
        {
            Some(scope) => {
                let variables = self.scopes[scope].variables.clone();
                self.on_rows(condition, |it| {
                    it.exit(Leaving::Raise(error), variables);
                    Ok(())
                })
            }
            None => stops(format!("row {} raises {error}", row + 1)),
        }
    }

    /// Like `raises`, for a value that may be a whole column, where no handler can save a row.
    pub(super) fn rejects(
        &mut self,
        series: &Series,
        condition: &Formula,
        error: &'static str,
    ) -> R<()> {
        if series.shape == Shape::Cell {
            return self.raises(condition, error);
        }
        match self.rows_where(&series.frame, condition)?.first() {
            Some(row) => {
                let cell = self.cells(series)?.cell(*row).into_owned();
                stops(format!(
                    "row {} holds “{cell}”, which raises {error}",
                    row + 1
                ))
            }
            None => Ok(()),
        }
    }

    fn exit(&mut self, how: Leaving, variables: Variables) {
        if let Some(it) = &mut self.rowwise {
            it.exits.push(Exit {
                when: all_of(it.path.clone()),
                how,
                variables,
            });
        }
    }

    pub(super) fn exit_count(&self) -> usize {
        self.rowwise.as_ref().map_or(0, |it| it.exits.len())
    }

    /// Takes out the exits from `start` on that are wanted. Later ones then leave out their rows.
    fn take_exits(&mut self, start: usize, is_wanted: impl Fn(&Leaving) -> bool) -> Vec<Exit> {
        let all = self
            .rowwise
            .as_mut()
            .map(|it| it.exits.split_off(start))
            .unwrap_or_default();
        let mut taken: Vec<Exit> = Vec::new();
        for mut exit in all {
            if is_wanted(&exit.how) {
                taken.push(exit);
                continue;
            }
            let others = taken.iter().map(|earlier| self.negation(&earlier.when));
            exit.when = all_of(others.chain([exit.when]).collect_vec());
            if let Some(it) = &mut self.rowwise {
                it.exits.push(exit);
            }
        }
        taken
    }

    pub(super) fn row_test(&self, condition: Formula) -> R<Series> {
        match &self.rowwise {
            Some(it) => Ok(Series::on(&it.frame, Shape::Cell).condition(condition)),
            None => unknown("this condition"),
        }
    }

    /// Follows one way from the given variables. It gives those that it leaves, if rows go on.
    fn way(
        &mut self,
        condition: &Formula,
        variables: Variables,
        block: &[Statement],
    ) -> R<Option<Variables>> {
        self.scopes[self.scope].variables = variables;
        self.on_rows(condition, |it| {
            it.block(block).map(|ending| it.close_way(ending))
        })
    }

    fn close_way(&mut self, ending: Ending) -> Option<Variables> {
        let variables = self.scopes[self.scope].variables.clone();
        match ending {
            Ending::Next => return Some(variables),
            Ending::Leaves(how) => self.exit(how, variables),
            Ending::Gone => {}
        }
        None
    }

    fn merge(
        &mut self,
        when: &Formula,
        then: Option<Variables>,
        otherwise: Option<Variables>,
    ) -> R<Option<Variables>> {
        let (Some(then), Some(mut merged)) = (then.clone(), otherwise.clone()) else {
            return Ok(then.or(otherwise));
        };
        let test = self.row_test(when.clone())?;
        let unset = Refused {
            why: "Only some rows give this variable a value.".to_owned(),
            lines: None,
        };
        for name in then
            .keys()
            .chain(merged.keys())
            .unique()
            .cloned()
            .sorted()
            .collect_vec()
        {
            let value = match (then.get(&name), merged.get(&name)) {
                (Some(a), Some(b)) => self.choose(&test, a, b).unwrap_or_else(Val::Unknown),
                _ => Val::Unknown(unset.clone()),
            };
            merged.insert(name.clone(), self.shorten(value, &name)?);
        }
        Ok(Some(merged))
    }

    fn go_on(&mut self, variables: Option<Variables>) -> Ending {
        variables.map_or(Ending::Gone, |variables| {
            self.scopes[self.scope].variables = variables;
            Ending::Next
        })
    }

    pub(super) fn branch_by_row(
        &mut self,
        test: &Series,
        then: &[Statement],
        otherwise: &[Statement],
    ) -> R<Ending> {
        let before = self.scopes[self.scope].variables.clone();
        let test = self
            .operand(&test.clone().into(), &self.row_test(Formula::BLANK)?)?
            .formula;
        let then = self.way(&test, before.clone(), then)?;
        let rest = if then.is_some() {
            self.negation(&test)
        } else {
            Formula::value(true)
        };
        let otherwise = self.way(&rest, before, otherwise)?;
        let merged = self.merge(&test, then, otherwise)?;
        Ok(self.go_on(merged))
    }

    /// Lets the rows that left by `continue` or `break` go on with the others.
    pub(super) fn rejoin(
        &mut self,
        start: usize,
        ending: Ending,
        is_wanted: fn(&Leaving) -> bool,
    ) -> R<Ending> {
        let ending = match ending {
            Ending::Leaves(how) if is_wanted(&how) => Ending::Next,
            other => other,
        };
        if !self
            .rowwise
            .iter()
            .flat_map(|it| &it.exits[start..])
            .any(|exit| is_wanted(&exit.how))
        {
            return Ok(ending);
        }
        let mut merged = self.close_way(ending);
        for exit in self.take_exits(start, is_wanted).into_iter().rev() {
            merged = self.merge(&exit.when, Some(exit.variables), merged)?;
        }
        Ok(self.go_on(merged))
    }

    pub(super) fn attempt_by_row(&mut self, attempt: &Try) -> R<Ending> {
        if !attempt.otherwise.is_empty() || !attempt.finally.is_empty() {
            return unknown("else or finally after a try on rows");
        }
        let (start, scope) = (self.exit_count(), self.scope);
        let kinds = attempt
            .handlers
            .iter()
            .map(|(kinds, _)| (scope, kinds.clone()));
        let outer = self.rowwise.as_ref().map_or(0, |it| it.catchers.len());
        self.rowwise
            .iter_mut()
            .for_each(|it| it.catchers.extend(kinds.clone()));
        let ending = self.block(&attempt.body);
        self.rowwise
            .iter_mut()
            .for_each(|it| it.catchers.truncate(outer));
        let handler = |how: &Leaving| match how {
            Leaving::Raise(error) => attempt
                .handlers
                .iter()
                .find(|(kinds, _)| catches(kinds, error)),
            _ => None,
        };
        let mut merged = self.close_way(ending?);
        let mut earlier: Vec<Formula> = Vec::new();
        for exit in self.take_exits(start, |how| handler(how).is_some()) {
            let when = all_of(earlier.iter().cloned().chain([exit.when.clone()]));
            earlier.push(self.negation(&exit.when));
            let block = handler(&exit.how).map_or(&[][..], |(_, block)| block);
            let handled = self.way(&when, exit.variables, block)?;
            merged = self.merge(&when, handled, merged)?;
        }
        Ok(self.go_on(merged))
    }

    /// A function's value, from all the ways by which it returned.
    pub(super) fn returned(&mut self, start: usize, ending: Ending) -> R {
        let mut value = match ending {
            Ending::Leaves(Leaving::Return(value)) => Some(value),
            Ending::Gone => None,
            _ => Some(Val::None),
        };
        for exit in self
            .take_exits(start, |how| matches!(how, Leaving::Return(_)))
            .into_iter()
            .rev()
        {
            let Leaving::Return(own) = exit.how else {
                continue;
            };
            let test = self.row_test(exit.when)?;
            value = Some(match value {
                Some(other) => self.choose(&test, &own, &other)?,
                None => own,
            });
        }
        Ok(value.unwrap_or(Val::None))
    }

    /// One value where the test holds, and another elsewhere.
    pub(super) fn choose(&mut self, test: &Series, then: &Val, otherwise: &Val) -> R {
        let mut each = |a: &[Val], b: &[Val]| {
            a.iter()
                .zip(b)
                .map(|(a, b)| self.choose(test, a, b))
                .collect::<R<Vec<_>>>()
        };
        match (then, otherwise) {
            _ if then.is_identical(otherwise) => Ok(then.clone()),
            (Val::Tuple(a), Val::Tuple(b)) if a.len() == b.len() => each(a, b).map(Val::Tuple),
            (Val::Record(a), Val::Record(b))
                if a.iter().map(|it| &it.0).eq(b.iter().map(|it| &it.0)) =>
            {
                let values = each(&then.items()?, &otherwise.items()?)?;
                Ok(Val::Record(
                    a.iter()
                        .map(|(label, _)| label.clone())
                        .zip(values)
                        .collect(),
                ))
            }
            (Val::List(_), Val::List(_)) if then.items()?.len() == otherwise.items()?.len() => {
                each(&then.items()?, &otherwise.items()?).map(Val::Tuple)
            }
            _ => Ok(self
                .either(test, then, otherwise)
                .map_or_else(Val::Unknown, Val::from)),
        }
    }

    pub(super) fn cell_of(&mut self, series: &Series) -> R<Series> {
        let strict = self.strict(series)?;
        Ok(Series {
            shape: Shape::Cell,
            ..strict
        })
    }
}
