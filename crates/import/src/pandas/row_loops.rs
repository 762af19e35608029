//! `for` loops over rows, and the lists that they fill.

use itertools::Itertools;
use reins_script::{Formula, Function};

use super::frame::Frame;
use super::rowwise::Leaving;
use super::series::{Series, Shape};
use super::statements::Ending;
use super::value::Val;
use super::{Interpreter, R, Refused, unknown};
use crate::flow::ColId;
use crate::python::{Expr, Statement, Stmt};

impl Interpreter<'_> {
    /// The frame whose rows something goes through, and its item for one row.
    pub(super) fn each_row(&mut self, source: &Val) -> R<Option<(Frame, Val)>> {
        Ok(match source {
            Val::EachRow(frame, item) => Some((frame.clone(), (**item).clone())),
            Val::Index(frame) => Some((
                frame.clone(),
                self.index_values(frame)
                    .and_then(|it| self.cell_of(&it))?
                    .into(),
            )),
            Val::Series(it) | Val::Listed(it) if !it.is_single() => {
                Some((it.frame.clone(), self.cell_of(it)?.into()))
            }
            _ => None,
        })
    }

    pub(super) fn note_whole_column(&mut self, formula: &Formula) {
        self.rowwise
            .iter_mut()
            .for_each(|it| it.read_whole.extend(ColId::read_by(formula)));
    }

    /// A `for` loop over rows. No row may depend on what an earlier one left behind.
    pub(super) fn repeat_by_row(
        &mut self,
        frame: &Frame,
        (target, item): (&Expr, Val),
        body: &[Statement],
    ) -> R<()> {
        let (mut assigned, mut filled) = (target.targets(), Vec::new());
        for statement in body {
            statement.kind.walk(&mut |stmt| {
                assigned.extend(stmt.targets());
                if let Stmt::Expr(Expr::Call(callee, _)) = stmt
                    && let Expr::Attribute(list, method) = &**callee
                    && let (Expr::Name(name), "append") = (&**list, method.as_str())
                {
                    filled.push(name.as_str());
                }
            });
        }
        let assigned = assigned
            .into_iter()
            .filter_map(|it| {
                if let Expr::Name(name) = it {
                    Some(name.as_str())
                } else {
                    None
                }
            })
            .collect_vec();
        let filled = filled
            .into_iter()
            .unique()
            .filter(|name| !assigned.contains(name))
            .collect_vec();
        for name in &filled {
            match self.variable(name) {
                Some(Val::List(items)) if items.borrow().is_empty() => {
                    self.bind(name, Val::Filling(Default::default()))
                }
                _ => return unknown("a loop over rows that adds to a list which is not empty"),
            }
        }
        let why = "Here a row depends on earlier rows, which steps cannot do.".to_owned();
        let carried = Val::Unknown(Refused { why, lines: None });
        assigned
            .iter()
            .for_each(|name| self.bind(name, carried.clone()));
        let before = self.scopes[self.scope].variables.clone();
        let ending = self.for_each_row(frame, false, |it| {
            it.rowwise.iter_mut().for_each(|it| it.is_loop = true);
            it.assign_to(target, item)?;
            let ending = it.block(body)?;
            let ending = it.rejoin(0, ending, |how| matches!(how, Leaving::Continue))?;
            if it
                .rowwise
                .iter()
                .any(|it| it.written.iter().any(|id| it.read_whole.contains(id)))
            {
                return unknown("a loop that reads all of a column while it changes it");
            }
            Ok(Some(ending).filter(|_| it.exit_count() == 0))
        });
        self.scopes[self.scope].variables = before;
        if !matches!(ending?, Some(Ending::Next)) {
            return unknown("a loop over rows that ends early");
        }
        for name in filled {
            if let Some(Val::Filling(items)) = self.variable(name) {
                let list = self.filled_list(frame, items.take())?;
                self.bind(name, list);
            }
        }
        Ok(())
    }

    /// The list that a loop has filled, with at most one item from each row.
    fn filled_list(&mut self, frame: &Frame, items: Vec<Val>) -> R {
        let like = Series::on(frame, Shape::Cell);
        let items = items.into_iter().map(Val::split_sometimes);
        let items = items
            .map(|(when, item)| (when.unwrap_or(Formula::value(true)), item))
            .collect_vec();
        let mut counts = vec![0; self.flow.height(frame.node)];
        let mut value: Option<Val> = None;
        for (when, item) in items.iter().rev() {
            self.rows_where(frame, when)?
                .into_iter()
                .for_each(|row| counts[row] += 1);
            value = Some(match value {
                Some(other) => self.choose(&like.condition(when.clone()), item, &other)?,
                None => item.clone(),
            });
        }
        let Some(value) = value.filter(|_| counts.iter().all(|count| *count <= 1)) else {
            return unknown("a loop that adds several items for one row");
        };
        let frame = match counts.contains(&0) {
            true => self.filter(
                frame,
                &Formula::call(Function::Or, items.into_iter().map(|(when, _)| when)),
            )?,
            false => frame.clone(),
        };
        match value {
            Val::Record(_) => Ok(Val::EachRow(frame, Box::new(value))),
            _ => Ok(Val::Listed(
                self.leave_row(&value, &frame, Shape::Positional)?.into(),
            )),
        }
    }
}
