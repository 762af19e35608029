//! Which columns a step reads and writes, worked out from its plan.

use itertools::Itertools;
use reins_execution::StepRun;
use reins_script::plan::{Op, Plan, Scope, Set};
use reins_table::Table;

/// How one step made one table.
#[derive(Debug, Default)]
pub(super) struct Flow {
    /// Counted from 1.
    pub step: usize,
    pub table: String,
    pub plan: Plan,
    /// For a part of a divided table, the column that it was divided by.
    pub divided_by: Option<String>,
    /// The table whose rows it starts from comes first.
    pub sources: Vec<String>,
    /// Each column that it wrote, with those that it was computed from.
    pub made: Vec<(String, Vec<String>)>,
    /// Every column whose cells it looked at.
    pub read: Vec<String>,
    pub reshaped: bool,
    /// A source table, a column's name there, and its name in the result.
    renamed: Vec<(String, String, String)>,
}

impl Flow {
    pub fn new(step: usize, table: &str, plan: &Plan, done: &StepRun) -> Flow {
        let mut flow = Flow {
            step,
            table: table.to_owned(),
            plan: plan.clone(),
            ..Flow::default()
        };
        flow.follow(plan);
        flow.sources
            .retain(|source| done.read.get(source).is_some());
        let is_input = |name: &String| {
            done.read
                .iter()
                .any(|(_, table)| table.position(name).is_some())
        };
        flow.read = flow
            .read
            .iter()
            .filter(|name| is_input(name))
            .unique()
            .cloned()
            .collect();
        let Some(result) = done.written.get(table) else {
            return flow;
        };
        flow.made
            .retain(|(name, _)| result.position(name).is_some());
        flow.made
            .iter_mut()
            .for_each(|(_, from)| from.retain(is_input));
        // The data name these, as after a pivot.
        for name in result.names().map(str::to_owned) {
            if !is_input(&name) && !flow.writes(&name) && !flow.is_renamed(&name) {
                flow.made.push((name, flow.read.clone()));
            }
        }
        flow
    }

    pub fn writes(&self, column: &str) -> bool {
        self.made.iter().any(|(name, _)| name == column)
    }

    pub fn is_renamed(&self, column: &str) -> bool {
        self.renamed.iter().any(|(_, _, new)| new == column)
    }

    pub fn touches(&self, column: &str) -> bool {
        self.writes(column)
            || self.is_renamed(column)
            || self.read.iter().any(|name| name == column)
    }

    pub fn made_from(&self, column: &str) -> &[String] {
        self.made
            .iter()
            .find(|(name, _)| name == column)
            .map_or(&[], |(_, from)| from)
    }

    /// The name that a column of the result had in a source, if it comes from there.
    pub fn earlier_name(&self, column: &str, source: &str, table: &Table) -> Option<String> {
        let renamed = |(from, _, new): &&(String, String, String)| from == source && new == column;
        if let Some((_, old, _)) = self.renamed.iter().find(renamed) {
            return Some(old.clone());
        }
        let left_behind = self
            .renamed
            .iter()
            .any(|(from, old, _)| from == source && old == column);
        let is_new = left_behind || self.reshaped && self.writes(column);
        (!is_new && table.position(column).is_some()).then(|| column.to_owned())
    }

    fn follow(&mut self, plan: &Plan) {
        self.sources.extend(plan.from.clone());
        for op in &plan.ops {
            self.reshaped |= matches!(
                op,
                Op::Group { .. } | Op::Pivot { .. } | Op::Transpose { .. } | Op::Test { .. }
            );
            self.note(op, plan.from.as_deref().unwrap_or_default());
        }
    }

    fn note(&mut self, op: &Op, source: &str) {
        match op {
            Op::Rename(pairs) => {
                let in_source =
                    |(old, new): &(String, String)| (source.to_owned(), old.clone(), new.clone());
                self.renamed.extend(pairs.iter().map(in_source));
            }
            Op::Compute { sets, scope } => {
                self.scope(scope);
                sets.iter().for_each(|set| self.set(set));
            }
            Op::Recode { column, .. }
            | Op::Interpret { column, .. }
            | Op::Explode { column, .. } => {
                self.make(column, [column.as_str()]);
            }
            Op::Filter { condition, scope } => {
                self.scope(scope);
                self.look(condition.columns());
            }
            Op::Dedupe { columns, .. } | Op::FuzzyDedupe { columns, .. } => self.look(columns),
            Op::Sort(keys) => self.look(keys.iter().map(|key| &key.column)),
            Op::Group { by, values } => {
                self.look(by);
                values.iter().for_each(|set| self.set(set));
            }
            Op::Pivot {
                rows,
                column,
                value,
                ..
            } => {
                self.look(rows.iter().chain([column]));
                self.look(value.formula.columns());
            }
            Op::Unpivot { columns, value, .. } => {
                self.make(value, columns.iter().map(String::as_str))
            }
            Op::Indicators { column, .. } => self.look([column]),
            Op::Join(join) => {
                self.look(join.keys.iter().flat_map(|(own, other)| [own, other]));
                self.look(
                    join.condition
                        .iter()
                        .flat_map(|condition| condition.columns()),
                );
                self.follow(&join.right);
            }
            Op::FuzzyJoin(join) => {
                self.look(join.keys.iter().flat_map(|(own, other)| [own, other]));
                self.follow(&join.right);
            }
            Op::Append(parts) => parts.iter().for_each(|part| self.follow(part)),
            Op::Reconcile(pairing) => {
                self.look(
                    [&pairing.amount]
                        .into_iter()
                        .chain(&pairing.date)
                        .flat_map(|(a, b)| [a, b]),
                );
                self.follow(&pairing.right);
            }
            Op::Test { first, second, .. } => self.look([first, second]),
            _ => {}
        }
    }

    fn look<N: AsRef<str>>(&mut self, names: impl IntoIterator<Item = N>) {
        self.read
            .extend(names.into_iter().map(|name| name.as_ref().to_owned()));
    }

    fn scope(&mut self, scope: &Scope) {
        self.look(scope.per.iter().flat_map(|key| key.columns()));
        self.look(scope.order.iter().map(|key| &key.column));
    }

    fn set(&mut self, set: &Set) {
        self.look(set.only.iter().flat_map(|only| only.columns()));
        self.make(&set.name, set.formula.columns());
    }

    /// A column made from one that the same plan made comes from that one's sources too.
    fn make<'n>(&mut self, name: &str, from: impl IntoIterator<Item = &'n str>) {
        let with_own = |source: &str| [&[source.to_owned()], self.made_from(source)].concat();
        let from: Vec<String> = from.into_iter().flat_map(with_own).unique().collect();
        self.look(&from);
        self.made.retain(|(known, _)| known != name);
        self.made.push((name.to_owned(), from));
    }
}
