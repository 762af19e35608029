//! Which columns a step reads and writes, worked out from its plan.

use itertools::Itertools;
use reins_execution::StepRun;
use reins_script::plan::{Op, Plan, RowOrigin};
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
        let source = plan.from.clone().unwrap_or_default();
        for access in plan.ops.iter().map(Op::access) {
            self.reshaped |= matches!(access.rows, RowOrigin::Group(_));
            self.read
                .extend(access.reads.into_iter().map(str::to_owned));
            for (name, from) in access.writes {
                self.make(name, from);
            }
            for (old, new) in access.renames {
                self.renamed
                    .push((source.clone(), old.clone(), new.clone()));
            }
            access.sides.iter().for_each(|side| self.follow(side));
        }
    }

    /// A column made from one that the same plan made comes from that one's sources too.
    fn make(&mut self, name: &str, from: Vec<&str>) {
        let with_own = |source: &str| [&[source.to_owned()], self.made_from(source)].concat();
        let from: Vec<String> = from.into_iter().flat_map(with_own).unique().collect();
        self.made.retain(|(known, _)| known != name);
        self.made.push((name.to_owned(), from));
    }
}
