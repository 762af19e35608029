//! Where the contents of some columns end up in a run.

use std::collections::{HashMap, HashSet};

use reins_script::plan::OtherWrites;
use reins_table::Table;
use uuid::Uuid;

use super::History;
use super::flow::Flow;

/// Names of columns, by table.
pub type ColumnsByTable = HashMap<String, HashSet<String>>;

impl History<'_> {
    /// The columns at the run's end that are, or were computed from, some of those at its start.
    /// A column that only chose or ordered the rows does not count.
    pub fn descendants(&self, mut found: ColumnsByTable) -> ColumnsByTable {
        let mut roots: HashSet<Uuid> = HashSet::new();
        for (name, table) in self.start.iter() {
            roots.extend(roots_of(table, found.get(name)));
        }
        for flow in &self.flows {
            let Some(result) = self.table_after(flow.step, &flow.table) else {
                continue;
            };
            let mut names = self.inherited_columns(flow, result, &found);
            let copies = result.columns().iter();
            let copies = copies.filter(|column| roots.contains(&column.root().id()));
            names.extend(copies.map(|column| column.name().to_owned()));
            roots.extend(roots_of(result, Some(&names)));
            found.insert(flow.table.clone(), names);
        }
        found
    }

    fn inherited_columns(
        &self,
        flow: &Flow,
        result: &Table,
        found: &ColumnsByTable,
    ) -> HashSet<String> {
        let sources = flow.sources.iter();
        let sources: Vec<_> = sources
            .filter_map(|name| Some((name, self.source(flow, name)?, found.get(name)?)))
            .collect();
        let is_found = |name: &str| sources.iter().any(|(.., found)| found.contains(name));
        let is_inherited = |name: &str| {
            sources.iter().any(|(source, table, found)| {
                let earlier = flow.earlier_name(name, source, table);
                earlier.is_some_and(|earlier| found.contains(&earlier))
            })
        };
        let ops = flow.plan.ops.iter();
        let other_writes: Vec<_> = ops.map(|op| op.access().other_writes).collect();
        let is_made = |position: usize, name: &str| {
            let by_shape = other_writes.iter().find_map(|writes| match writes {
                OtherWrites::FromEveryColumn => {
                    Some(sources.iter().any(|(.., found)| !found.is_empty()))
                }
                OtherWrites::FromPosition => Some(sources.iter().any(|(_, table, found)| {
                    table
                        .names()
                        .nth(position)
                        .is_some_and(|old| found.contains(old))
                })),
                OtherWrites::From(columns) => flow
                    .writes(name)
                    .then(|| columns.iter().any(|from| is_found(from))),
                OtherWrites::FromReads => None,
            });
            by_shape.unwrap_or_else(|| flow.made_from(name).iter().any(|from| is_found(from)))
        };
        let names = result.names().enumerate();
        names
            .filter(|(position, name)| is_inherited(name) || is_made(*position, name))
            .map(|(_, name)| name.to_owned())
            .collect()
    }
}

fn roots_of(table: &Table, names: Option<&HashSet<String>>) -> Vec<Uuid> {
    let columns = names
        .into_iter()
        .flatten()
        .filter_map(|name| table.column(name).ok());
    columns.map(|column| column.root().id()).collect()
}
