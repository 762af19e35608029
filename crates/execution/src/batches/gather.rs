//! What is kept of each batch, for work that needs all the rows.

use itertools::Itertools;
use reins_script::plan::{Op, Plan, Set};
use reins_script::{Formula, Function, Problem};
use reins_table::{Table, Tables};

use super::forms::{Forms, Place, detach, stack};
use super::row_wise::is_row_wise;
use super::{State, Version};
use crate::Effect;
use crate::plan::{Known, carry_out, take_note};

/// A plan on a table in batches, split into what is done to each and what is done at the end.
#[derive(Clone)]
pub struct Gather {
    pub source: Version,
    /// Works on single rows, but for any summary at its end.
    plan: Plan,
    /// Its sides.
    pub(super) tables: Tables,
    /// Takes the place of the summary in each batch.
    each: Option<Op>,
    /// Makes one partial summary of several.
    merge: Option<Op>,
    last: Option<Op>,
}

impl Gather {
    /// Keeps every row, with these columns or else with all.
    pub fn rows(source: Version, columns: Option<Vec<String>>) -> Gather {
        Gather {
            plan: Plan {
                from: Some(source.table.clone()),
                ops: Vec::new(),
            },
            source,
            tables: Tables::default(),
            each: columns.map(Op::Keep),
            merge: None,
            last: None,
        }
    }

    /// One for each table in batches that the plan takes in, if it only summarises them.
    pub fn summaries(
        plan: &Plan,
        tables: &Tables,
        state: &dyn Fn(&str) -> State,
    ) -> Option<Vec<Gather>> {
        let (mut found, mut rest) = (Vec::new(), plan.ops.as_slice());
        if let Some(State::Batched(source)) = plan.from.as_deref().map(state) {
            let is_summary = |op: &Op| matches!(op, Op::Group { .. } | Op::Pivot { .. });
            let at = plan.ops.iter().position(is_summary)?;
            is_row_wise(&plan.ops[..at], &|name| state(name) == State::Small).then_some(())?;
            let (each, merge, last) = split(&plan.ops[at]);
            found.push(Gather {
                source,
                plan: Plan {
                    from: plan.from.clone(),
                    ops: plan.ops[..=at].to_vec(),
                },
                tables: tables.clone(),
                each: Some(each),
                merge,
                last: Some(last),
            });
            rest = &rest[at + 1..];
        }
        for side in rest.iter().flat_map(|op| op.access().sides) {
            found.extend(Gather::summaries(side, tables, state)?);
        }
        Some(found)
    }

    /// Whether it keeps the table just as it is.
    pub(super) fn is_whole(&self) -> bool {
        self.each.is_none()
    }

    pub(super) fn can_merge(&self) -> bool {
        self.merge.is_some()
    }

    pub(super) fn ops(&self) -> &[Op] {
        &self.plan.ops
    }

    /// What to keep of one batch of the source. `place` tells this gather from the others.
    pub(super) fn take(
        &self,
        batch: &Table,
        (forms, place): (&Forms, &Place),
    ) -> Result<(Table, Effect), Problem> {
        let mut effect = Effect {
            rows_in: batch.height(),
            columns_in: batch.width(),
            ..Effect::default()
        };
        let mut table = batch.clone();
        if let Some((summary, before)) = self.plan.ops.split_last() {
            table = carry_out(table, before, (&self.tables, &[]), &mut effect)?;
            table = forms.conform(place, table);
            take_note(summary, &table, &mut effect);
        }
        Ok((detach(&apply(&self.each, table)?), effect))
    }

    /// As few rows as can stand for these.
    pub(super) fn merge(&self, parts: Vec<Table>) -> Result<Table, Problem> {
        Ok(detach(&apply(&self.merge, stack(parts))?))
    }

    pub(super) fn finish(&self, parts: Vec<Table>, effect: Effect) -> Result<Known, Problem> {
        Ok(Known {
            plan: self.plan.clone(),
            table: apply(&self.last, stack(parts))?,
            effect,
        })
    }
}

fn apply(op: &Option<Op>, table: Table) -> Result<Table, Problem> {
    let nothing = (&Tables::default(), [].as_slice());
    carry_out(table, op.as_slice(), nothing, &mut Effect::default())
}

/// A summary as what each batch gets, what merges those, and what finishes them.
fn split(summary: &Op) -> (Op, Option<Op>, Op) {
    let mut last = summary.clone();
    let (keys, values) = match &mut last {
        Op::Pivot {
            rows,
            column,
            value,
            ..
        } => {
            let keys = rows.iter().chain([&*column]).cloned().collect();
            (keys, std::slice::from_mut(value))
        }
        Op::Group { by, values } => (by.clone(), values.as_mut_slice()),
        _ => unreachable!("only summaries are split"),
    };
    let mut parts = Partials::default();
    let is_split = values.iter_mut().all(|set| parts.rewrite(&mut set.formula));
    // Extra keys change the order in which a group's rows are met.
    if !is_split || parts.minds_order && !parts.keys.is_empty() {
        let read = summary.access().reads.into_iter().unique();
        let keep = Op::Keep(read.map(str::to_owned).collect());
        return (keep, None, summary.clone());
    }
    let by: Vec<String> = keys.into_iter().chain(parts.keys).unique().collect();
    let group = |values| Op::Group {
        by: by.clone(),
        values,
    };
    (group(parts.each), Some(group(parts.merged)), last)
}

/// The figures of one batch from which those of all rows follow.
#[derive(Default)]
struct Partials {
    each: Vec<Set>,
    merged: Vec<Set>,
    /// The columns whose different values are counted.
    keys: Vec<String>,
    minds_order: bool,
}

impl Partials {
    /// Makes the formula read partial figures, unless one of its summaries has none.
    fn rewrite(&mut self, formula: &mut Formula) -> bool {
        let (whole, spans_rows) = (formula.clone(), formula.spans_rows());
        let Formula::Call(function, arguments) = formula else {
            return true;
        };
        if !spans_rows {
            return arguments.iter_mut().all(|argument| self.rewrite(argument));
        }
        if arguments.iter().any(Formula::uses_other_rows) {
            return false;
        }
        let call = |function| Formula::call(function, arguments.clone());
        *formula = match (*function, arguments.as_slice()) {
            (Function::Sum | Function::Min | Function::Max | Function::Any | Function::All, _) => {
                self.add(whole, *function)
            }
            (Function::First | Function::Last, _) => {
                self.minds_order = true;
                self.add(whole, *function)
            }
            (Function::Count | Function::CountIf | Function::Rows, _) => {
                (self.add(whole, Function::Sum)).then(Function::Coalesce, [Formula::count(0)])
            }
            (Function::Average, _) => {
                let count = self.add(call(Function::Count), Function::Sum);
                (self.add(call(Function::Sum), Function::Sum)).then(Function::Divide, [count])
            }
            (Function::CountUnique, [Formula::Column(name)]) => {
                self.keys.push(name.clone());
                whole
            }
            _ => return false,
        };
        true
    }

    /// Gives the formula that merges the new figure.
    fn add(&mut self, figure: Formula, merge: Function) -> Formula {
        let name = format!("__partial {}", self.each.len());
        let merged = Formula::column(&name).then(merge, []);
        self.each.push(Set::new(&name, figure));
        self.merged.push(Set::new(name, merged.clone()));
        merged
    }
}
