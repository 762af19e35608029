//! Expressions, and the way from a call or an attribute to the code that knows it.

use reins_script::Formula;

use super::arguments::Args;
use super::series::Shape;
use super::value::Val;
use super::{Interpreter, R, refuse, unknown};
use crate::python::Expr;

/// Calls and brackets may nest so deep. The interpreter's own stack must hold them.
const DEEPEST: usize = 100;

impl Interpreter<'_> {
    pub(super) fn deeper<T>(&mut self, work: impl FnOnce(&mut Self) -> R<T>) -> R<T> {
        self.spend()?;
        if self.depth >= DEEPEST {
            return refuse("The code nests too deeply, or calls itself.");
        }
        self.depth += 1;
        let result = work(self);
        self.depth -= 1;
        result
    }

    pub(super) fn eval(&mut self, expr: &Expr) -> R {
        match self.deeper(|it| it.eval_unchecked(expr))? {
            Val::Unknown(refused) => Err(refused),
            value => Ok(value),
        }
    }

    fn eval_unchecked(&mut self, expr: &Expr) -> R {
        Ok(match expr {
            Expr::None => Val::None,
            Expr::Bool(flag) => Val::Bool(*flag),
            Expr::Int(number) => Val::Int(*number),
            Expr::Float(number) => Val::Float(*number),
            Expr::Str(text) => Val::Str(text.clone()),
            Expr::Format(parts) => self.f_string(parts)?,
            Expr::Name(name) => self.name(name)?,
            Expr::Attribute(owner, name) => {
                self.eval(owner).and_then(|it| self.attribute(it, name))?
            }
            Expr::Index(owner, key) => self.index(owner, key)?,
            Expr::Slice(parts) => self.slice(parts)?,
            Expr::Call(callee, arguments) => self.call_expr(callee, arguments)?,
            Expr::List(items) => self.list(items)?,
            Expr::Tuple(items) => Val::Tuple(self.eval_all(items)?),
            Expr::Set(items) => self
                .list(items)
                .and_then(|it| self.builtin("set", Args::of([it])))?,
            Expr::Dict(items) => self.dictionary(items)?,
            Expr::Unary(operator, inner) => {
                self.eval(inner).and_then(|it| self.unary(operator, &it))?
            }
            Expr::Binary(operator, left, right) => self.operation(operator, left, right)?,
            Expr::Choice(parts) => self.conditional(parts)?,
            Expr::Lambda(def) => self.function(def)?,
            Expr::Comprehension(item, clauses) => {
                self.scoped(self.scope, |it| it.comprehend(item, clauses))?
            }
            Expr::Spread(_) => return unknown("* here"),
            Expr::Other(what) => return unknown(what),
        })
    }

    fn name(&mut self, name: &str) -> R {
        match self.variable(name) {
            Some(Val::Named(path)) => Ok(self.library_value(path)),
            Some(value) => Ok(value),
            None if name == "__name__" => Ok("__main__".into()),
            None if name == "__file__" => Ok("script.py".into()),
            None => Ok(Val::Named(name.to_owned())),
        }
    }

    fn index(&mut self, owner: &Expr, key: &Expr) -> R {
        let (owner, key) = (self.eval(owner)?, self.eval(key)?);
        self.item(&owner, &key)
    }

    fn slice(&mut self, [start, end, step]: &[Expr; 3]) -> R {
        Ok(Val::Slice(Box::new([
            self.eval(start)?,
            self.eval(end)?,
            self.eval(step)?,
        ])))
    }

    fn f_string(&mut self, parts: &[(Expr, String)]) -> R {
        let mut whole = Val::from("");
        for (expr, format) in parts {
            let piece = self.eval(expr).and_then(|it| self.formatted(&it, format))?;
            whole = self.binary("+", &whole, &piece)?;
        }
        Ok(whole)
    }

    fn list(&mut self, items: &[Expr]) -> R {
        self.eval_all(items).map(Val::list)
    }

    fn eval_all(&mut self, items: &[Expr]) -> R<Vec<Val>> {
        let mut values = Vec::new();
        for item in items {
            match item {
                Expr::Spread(inner) => {
                    values.extend(self.eval(inner).and_then(|it| self.iterate(&it))?)
                }
                _ => values.push(self.eval(item)?),
            }
        }
        Ok(values)
    }

    fn dictionary(&mut self, items: &[Expr]) -> R {
        let mut pairs = Vec::new();
        for item in items {
            match (
                item,
                self.eval(if let Expr::Spread(inner) = item {
                    inner
                } else {
                    item
                })?,
            ) {
                (Expr::Spread(_), spread @ Val::Dict(_)) => pairs.extend(
                    spread
                        .pairs()?
                        .into_iter()
                        .map(|(key, value)| Val::Tuple(vec![key, value])),
                ),
                (Expr::Spread(_), spread) => pairs.extend(spread.items()?),
                (_, pair) => pairs.push(pair),
            }
        }
        self.builtin("dict", Args::of([Val::Tuple(pairs)]))
    }

    fn operation(&mut self, operator: &str, left: &Expr, right: &Expr) -> R {
        let left = self.eval(left)?;
        if !matches!(operator, "and" | "or") {
            let right = self.eval(right)?;
            return self.binary(operator, &left, &right);
        }
        let test = match self.truth(&left)? {
            Val::Series(test) => test,
            holds if holds.flag(false)? == (operator == "or") => return Ok(left),
            _ => return self.eval(right),
        };
        let goes_on = if operator == "and" {
            test.formula.clone()
        } else {
            self.negation(&test.formula)
        };
        let right = self.on_rows(&goes_on, |it| it.eval(right))?;
        let is_test = |value: &Val| {
            matches!(value, Val::Bool(_)) || value.series().is_ok_and(|it| it.is_bool())
        };
        match is_test(&left) && is_test(&right) {
            true => self.binary(if operator == "and" { "&" } else { "|" }, &left, &right),
            false => {
                let goes_on = test.condition(goes_on);
                // Only its truth can be asked of `x and x.startswith("a")`.
                let either = self.choose(&goes_on, &right, &left)?;
                let (a, b) = (Val::Series(test), self.truth(&right)?);
                let truth = self.binary(if operator == "and" { "&" } else { "|" }, &a, &b)?;
                Ok(either.with_truth(truth))
            }
        }
    }

    fn conditional(&mut self, [test, then, otherwise]: &[Expr; 3]) -> R {
        let test = self.eval(test)?;
        match self.truth(&test)? {
            Val::Series(test) => {
                let then = self.on_rows(&test.formula, |it| it.eval(then))?;
                let otherwise =
                    self.on_rows(&self.negation(&test.formula), |it| it.eval(otherwise))?;
                self.choose(&test, &then, &otherwise)
            }
            holds => self.eval(if holds.flag(false)? { then } else { otherwise }),
        }
    }

    fn comprehend(&mut self, item: &Expr, clauses: &[(Option<Expr>, Expr)]) -> R {
        let Some(((target, source), rest)) = clauses.split_first() else {
            return Ok(Val::list([self.eval(item)?]));
        };
        let source = self.eval(source)?;
        let inner = |it: &mut Self| match it.deeper(|it| it.comprehend(item, rest))? {
            Val::List(items) => Ok(items.borrow().clone()),
            other => other.unexpected(),
        };
        let Some(target) = target else {
            return Ok(Val::list(match self.truth(&source)? {
                Val::Series(test) if test.shape == Shape::Cell => {
                    let items = self.on_rows(&test.formula, inner)?.into_iter();
                    items
                        .map(|item| Val::Sometimes(test.formula.clone(), Box::new(item)))
                        .collect()
                }
                test if self.decide(&test)? => inner(self)?,
                _ => Vec::new(),
            }));
        };
        if let (Some((frame, row)), []) = (self.each_row(&source)?, rest) {
            let each = |it: &mut Self| it.assign_to(target, row).and_then(|()| it.eval(item));
            let cell = self.for_each_row(&frame, false, each)?;
            if matches!(cell, Val::Record(_)) {
                return Ok(Val::EachRow(frame, Box::new(cell)));
            }
            return Ok(Val::Listed(
                self.leave_row(&cell, &frame, Shape::Positional)?.into(),
            ));
        }
        let mut all = Vec::new();
        for value in self.iterate_sometimes(&source)? {
            let (when, value) = value.split_sometimes();
            self.assign_to(target, value)?;
            let items = self.on_rows(when.as_ref().unwrap_or(&Formula::value(true)), inner)?;
            all.extend(items.into_iter().map(|item| item.sometimes(when.clone())));
        }
        Ok(Val::list(all))
    }

    fn call_expr(&mut self, callee: &Expr, arguments: &[(Option<String>, Expr)]) -> R {
        let is_in_place = |(name, value): &(Option<String>, Expr)| {
            name.as_deref() == Some("inplace") && !matches!(value, Expr::Bool(false))
        };
        let callee = match callee {
            Expr::Attribute(owner, name) if arguments.iter().any(is_in_place) => {
                self.owner(owner)?.member(name)
            }
            other => self.eval(other)?,
        };
        let mut args = Args::default();
        for (name, expr) in arguments {
            match (name, expr) {
                (Some(name), _) => args.named.push((name.clone(), self.eval(expr)?)),
                (None, Expr::Spread(inner)) => match self.eval(inner)? {
                    named @ Val::Dict(_) => {
                        let named = named
                            .pairs()?
                            .into_iter()
                            .map(|(key, value)| Ok((key.text()?.to_owned(), value)));
                        args.named.extend(named.collect::<R<Vec<_>>>()?);
                    }
                    listed => args.positional.extend(listed.items()?),
                },
                _ => args.positional.push(self.eval(expr)?),
            }
        }
        self.call(&callee, args)
    }

    pub(super) fn call(&mut self, callee: &Val, mut args: Args) -> R {
        args.callee = callee.describe();
        match callee {
            Val::Function(def, home, defaults) => self.call_function((def, *home, defaults), args),
            Val::Named(path) if path.contains('.') => self.library(path, args),
            Val::Named(name) => self.builtin(name, args),
            Val::Member(owner, name) => {
                let is_in_place = args.take("inplace").flag(false)?;
                let result = self.method(owner, name, args)?;
                match is_in_place {
                    true => self.replace_in_place(owner, result).map(|()| Val::None),
                    false => Ok(result),
                }
            }
            other => other.unexpected(),
        }
    }

    pub(super) fn call_method(
        &mut self,
        owner: &Val,
        name: &str,
        arguments: impl IntoIterator<Item = Val>,
    ) -> R {
        self.call(&owner.clone().member(name), Args::of(arguments))
    }

    pub(super) fn method(&mut self, owner: &Val, name: &str, args: Args) -> R {
        match owner {
            Val::Frame(_) if ["insert", "pop"].contains(&name) => {
                self.change_frame(owner, name, args)
            }
            Val::Frame(_) => self.frame_method(owner, name, args),
            Val::Series(series) if series.is_single() => self.cell_method(series, name, args),
            Val::Series(series) => self.series_method(series, name, args),
            Val::Groups(groups) => self.group_method(groups, name, args),
            Val::Member(inner, accessor) => self.accessor_method(inner, accessor, name, args),
            Val::Str(text) => self.constant_text_method(text, name, args),
            Val::Moment(_) => self.on_unit(owner, |it, cell| it.cell_method(cell, name, args)),
            Val::Pattern(_) => self.regex_function(name, args.after(owner.clone())),
            Val::Match(text, pattern) => self.match_method(text, pattern, name, args),
            Val::Path(_) | Val::Workbook(_) | Val::Options(_) => {
                self.path_method(owner, name, args)
            }
            Val::Window(inner, size, least) => {
                self.window_method(inner, (*size, *least), name, args)
            }
            Val::Index(frame) => {
                let values = self.index_values(frame)?;
                self.series_method(&values, name, args)
            }
            _ => self.container_method(owner, name, args),
        }
    }

    pub(super) fn attribute(&mut self, owner: Val, name: &str) -> R {
        let found = match &owner {
            Val::Named(path) => Some(self.library_value(format!("{path}.{name}"))),
            Val::Frame(_) => self.frame_attribute(&owner.frame()?, name)?,
            Val::Series(series) => self.series_attribute(series, name)?,
            Val::Member(inner, accessor) if accessor == "dt" => {
                self.date_part(&inner.series()?, name)?.map(Val::from)
            }
            Val::Member(inner, accessor) if accessor == "cat" && name == "codes" => {
                Some(self.codes(&inner.series()?)?.into())
            }
            Val::Groups(groups) => self.group_attribute(groups, name)?,
            Val::Record(fields) => self.record_attribute(fields, name)?,
            Val::Modes(series) if name == "empty" => Some(
                self.aggregate(series, "count", Args::default())
                    .and_then(|it| self.binary("==", &it.into(), &Val::Int(0)))?,
            ),
            Val::Modes(_) if ["iloc", "iat", "values"].contains(&name) => Some(owner.clone()),
            Val::Index(frame) if !["str", "name", "names"].contains(&name) => {
                let values = self.index_values(frame)?;
                if values.dtype().is_date() {
                    self.date_part(&values, name)?.map(Val::from)
                } else {
                    None
                }
            }
            Val::Span(seconds) if name == "days" => Some(Val::Int(seconds.div_euclid(86_400))),
            Val::Labels(_) if name == "values" => Some(owner.clone()),
            Val::Path(path) => super::files::path_attribute(path, name),
            Val::Moment(_) if ["year", "month", "day"].contains(&name) => {
                Some(self.on_unit(&owner, |it, cell| it.attribute(cell.clone().into(), name))?)
            }
            _ => None,
        };
        Ok(found.unwrap_or_else(|| owner.member(name)))
    }
}
