//! Words about the last step: take it back, amend it, or do it again on something else.

use itertools::Itertools;
use reins_intent::{Kind, Node};
use reins_script::steps::{Filler, Measure};
use reins_script::{Action, Columns, Formula, SortKey, Step};

use super::steps::{join_kind, survivor};
use super::{Draft, Lowering, children_in, column_nodes};
use crate::literal::{Quantity, number_formula};
use crate::profile::Profile;
use crate::refusal::{Failure, Lowered};

impl Lowering<'_> {
    pub(super) fn follow_up(&mut self, node: &Node) -> Lowered<()> {
        let mut steps = self.scope.script.steps.clone();
        let (last, is_waiting) =
            match steps.pop() {
                Some(last) => (last, true),
                None if node.kind == Kind::Also => (
                    self.request
                        .previous
                        .and_then(|script| script.steps.last().cloned())
                        .ok_or(Failure::Misread)?,
                    false,
                ),
                None => return Err(Failure::Unsuited(
                    "I did not understand that as a new request, and no step is waiting to be changed. To take back one that has run, use Undo."
                        .to_owned(),
                )),
            };
        let named = if node.kind == Kind::Also {
            self.tables_to_add(node, &last)?
        } else {
            Vec::new()
        };
        if is_waiting {
            self.rewind(&steps);
        }
        if node.kind == Kind::Undo {
            return Ok(());
        }
        self.step = Draft::on(
            last.tables
                .first()
                .and_then(|name| self.scope.sheet(name))
                .ok_or(Failure::Misread)?,
        );
        let mut next = last.clone();
        match node.kind {
            Kind::Instead => self.amend(&mut next.action, &node.children[0])?,
            _ if !named.is_empty() && is_waiting && last.into.is_none() => {
                next.tables.extend(named)
            }
            _ if !named.is_empty() => (next.tables, next.into) = (named, None),
            _ => self.extend(&mut next.action, node, is_waiting)?,
        }
        if next.into.is_none() && last.into.is_some() {
            next.into = Step::new(&next.tables[0], next.action.clone()).into;
            if is_waiting {
                self.push(last)?;
            }
        }
        self.push(next)
    }

    fn tables_to_add(&mut self, node: &Node, last: &Step) -> Lowered<Vec<String>> {
        let own = last
            .tables
            .first()
            .and_then(|name| self.scope.sheet(name))
            .cloned()
            .ok_or(Failure::Misread)?;
        let sheets = if node.has(Kind::OtherTable) {
            vec![self.other_table(&own)?]
        } else {
            self.named_tables(node)?
        };
        Ok(sheets
            .iter()
            .map(|sheet| sheet.name.clone())
            .filter(|name| !last.tables.contains(name))
            .collect())
    }

    /// A step that is waiting grows. One that has run is repeated on what is added.
    fn extend(&mut self, action: &mut Action, node: &Node, is_waiting: bool) -> Lowered<()> {
        if let (Action::Filter(filter), Some(test)) =
            (&mut *action, children_in(node, &["Test"]).next())
        {
            if !is_waiting && !filter.remove {
                return Err(Failure::cannot(
                    "Those rows went in the last run. Undo it, and ask for all the rows that should stay.",
                ));
            }
            let added = self.test(test)?;
            filter.condition = Formula::any(
                is_waiting
                    .then(|| filter.condition.clone())
                    .into_iter()
                    .chain([added]),
            );
            return Ok(());
        }
        if column_nodes(node).is_empty() {
            return Err(Failure::Misread);
        }
        let added = self.selection(node, Profile::any)?.names();
        match action {
            Action::Sort(sort) => sort
                .by
                .extend(added.into_iter().map(|column| SortKey::new(column, false))),
            action => match columns_of(action).ok_or(Failure::Misread)? {
                Columns::Named(names) if is_waiting => names.extend(added),
                columns => *columns = Columns::Named(added),
            },
        }
        Ok(())
    }

    fn amend(&mut self, action: &mut Action, with: &Node) -> Lowered<()> {
        let quantity = Quantity::read(&with.text);
        let amount = || {
            quantity
                .as_ref()
                .and_then(Quantity::as_amount)
                .ok_or(Failure::Misread)
        };
        match (with.kind.class(), with.kind, action) {
            (
                "Key" | "Column",
                _,
                Action::Sort(reins_script::steps::Sort { by: keys })
                | Action::Top(reins_script::steps::Top { order: keys, .. }),
            ) => {
                let old = keys.first().ok_or(Failure::Misread)?.clone();
                let mut key = if with.kind.class() == "Key" {
                    with.clone()
                } else {
                    Node::new(
                        if old.descending {
                            Kind::Desc
                        } else {
                            Kind::Asc
                        },
                        vec![with.clone()],
                    )
                };
                if matches!(key.children[0].kind, Kind::Unsaid | Kind::It) {
                    key.children[0] = Node::leaf(Kind::Col, &old.column, 0..0);
                }
                keys[0] = self.sort_key(&key, false)?;
            }
            ("Survivor", kind, Action::Dedupe(dedupe)) => dedupe.keep = survivor(kind),
            ("Joining", kind, Action::Join(join)) => join.kind = join_kind(kind),
            ("Test", _, Action::Filter(filter)) => {
                self.step.subject = filter
                    .condition
                    .columns()
                    .first()
                    .and_then(|name| self.step.sheet.column(name))
                    .cloned();
                filter.condition = self.test(with)?;
                (filter.per, filter.order) = self.take_window();
            }
            ("Total", kind, Action::Fill(fill)) => {
                fill.with = [
                    (Kind::Mean, Filler::Mean),
                    (Kind::Median, Filler::Median),
                    (Kind::Mode, Filler::Mode),
                ]
                .into_iter()
                .find(|(own, _)| *own == kind)
                .ok_or(Failure::Misread)?
                .1
            }
            ("Total", kind, Action::Summarise(summarise)) => {
                let measure = summarise
                    .measures
                    .iter_mut()
                    .exactly_one()
                    .map_err(|_| Failure::Misread)?;
                let (Measure::Sum(column)
                | Measure::Mean(column)
                | Measure::Median(column)
                | Measure::Min(column)
                | Measure::Max(column)) = &measure.of
                else {
                    return Err(Failure::Misread);
                };
                let total = Node::new(
                    kind,
                    if kind == Kind::Count {
                        Vec::new()
                    } else {
                        vec![Node::leaf(Kind::Col, column, 0..0)]
                    },
                );
                *measure = self.summaries(&total, &[])?.remove(0);
            }
            (
                _,
                Kind::Name,
                Action::AddColumn(reins_script::steps::AddColumn { name, .. })
                | Action::Window(reins_script::steps::Window { name, .. })
                | Action::Concatenate(reins_script::steps::Concatenate { name, .. })
                | Action::Extract(reins_script::steps::Extract { name, .. }),
            ) => *name = self.literal(with),
            (_, Kind::Name, Action::Rename(rename)) => {
                rename.names.last_mut().ok_or(Failure::Misread)?.to = self.literal(with)
            }
            (_, Kind::Val, Action::DropSparse(step)) => step.limit = amount()?,
            (_, Kind::Val, Action::DropSparseColumns(step)) => step.limit = amount()?,
            (_, Kind::Val, Action::Top(top)) => top.count = amount()?,
            (_, Kind::Val, Action::Sample(sample)) => sample.count = amount()?,
            (_, Kind::Val, Action::Round(round)) => {
                round.places = quantity
                    .and_then(|quantity| quantity.number.try_into().ok())
                    .ok_or(Failure::Misread)?
            }
            (_, Kind::Val, Action::Fill(fill)) => {
                fill.with = Filler::Value(self.cell_text(with, None)?)
            }
            (
                _,
                Kind::Val,
                Action::Filter(reins_script::steps::Filter {
                    condition: Formula::Call(_, arguments),
                    ..
                }),
            ) => match (&mut arguments[..], quantity) {
                ([_, limit @ Formula::Value(_)], Some(quantity)) => {
                    *limit = number_formula(quantity.number)
                }
                _ => return Err(Failure::Misread),
            },
            ("Column", _, action) => {
                *columns_of(action).ok_or(Failure::Misread)? =
                    self.select(&[with], Profile::any)?.said
            }
            _ => return Err(Failure::Misread),
        }
        Ok(())
    }
}

/// The columns that a step works on, if it takes any number.
fn columns_of(action: &mut Action) -> Option<&mut Columns> {
    Some(match action {
        Action::DropColumns(step) => &mut step.columns,
        Action::KeepColumns(step) => &mut step.columns,
        Action::ChangeCase(step) => &mut step.columns,
        Action::Trim(step) => &mut step.columns,
        Action::Round(step) => &mut step.columns,
        Action::Fill(step) => &mut step.columns,
        Action::Convert(step) => &mut step.columns,
        Action::Format(step) => &mut step.columns,
        Action::Pad(step) => &mut step.columns,
        Action::Replace(step) => &mut step.columns,
        Action::Recode(step) => &mut step.columns,
        Action::Dedupe(step) => &mut step.columns,
        _ => return None,
    })
}
