//! The chart: a row for each step, a column for each data column, and marks where they meet.

use std::collections::HashMap;

use serde::Serialize;
use utoipa::ToSchema;

use super::flow::Flow;
use super::{Finding, History, Stage, State, Status};

/// Which steps read and write which columns, and how the checks stand there.
#[derive(Debug, Clone, Default, Serialize, ToSchema)]
pub struct Chart {
    /// Those of one table stand together, and the final table comes last.
    pub columns: Vec<ChartColumn>,
    pub marks: Vec<Mark>,
}

/// One column of one table.
#[derive(Debug, Clone, Serialize, ToSchema)]
pub struct ChartColumn {
    pub table: String,
    /// `None` stands for the table's rows as a whole.
    pub name: Option<String>,
    /// The findings about it, by position. Those that are switched off are left out.
    pub findings: Vec<usize>,
}

/// Where a step meets a column that it reads or writes.
#[derive(Debug, Clone, Serialize, ToSchema)]
pub struct Mark {
    /// Counted from 1; 0 is the tables as they were read.
    pub step: usize,
    /// A position among the chart's columns.
    pub column: usize,
    pub writes: bool,
    /// The most telling state of the column's checks at this step, if it has any.
    pub state: Option<State>,
    /// Only checks that warn are broken here.
    pub warns: bool,
}

type Key = (String, Option<String>);

#[derive(Default)]
struct ChartBuilder {
    marks: Vec<(Key, Mark)>,
    positions: HashMap<(usize, Key), usize>,
}

impl ChartBuilder {
    fn mark(&mut self, step: usize, key: Key) -> &mut Mark {
        let position = *self
            .positions
            .entry((step, key.clone()))
            .or_insert(self.marks.len());
        if position == self.marks.len() {
            self.marks.push((
                key,
                Mark {
                    step,
                    column: 0,
                    writes: false,
                    state: None,
                    warns: true,
                },
            ));
        }
        &mut self.marks[position].1
    }

    /// A stage colours the marks that its step has, and adds one where a failure starts.
    fn colour(&mut self, finding: &Finding, stage: &Stage) {
        let starts = finding
            .first_failure()
            .is_some_and(|first| std::ptr::eq(first, stage));
        let keys = subjects(finding, stage);
        let marked: Vec<Key> = keys
            .iter()
            .filter(|key| self.positions.contains_key(&(stage.step, (*key).clone())))
            .cloned()
            .collect();
        for key in if marked.is_empty() && starts {
            keys
        } else {
            marked
        } {
            let mark = self.mark(stage.step, key);
            mark.state = mark.state.max(Some(stage.state));
            mark.warns &= stage.state < State::Inherits || finding.status != Status::Fail;
        }
    }
}

fn subjects(finding: &Finding, stage: &Stage) -> Vec<Key> {
    let names = stage
        .columns
        .iter()
        .take(finding.check.rule.columns().len());
    let keys: Vec<Key> = names
        .map(|name| (stage.table.clone(), Some(name.clone())))
        .collect();
    if keys.is_empty() {
        vec![(stage.table.clone(), None)]
    } else {
        keys
    }
}

impl History<'_> {
    /// Lays out the findings that `examine` gave for this run.
    pub fn chart(&self, findings: &[Finding]) -> Chart {
        let mut drawing = ChartBuilder::default();
        self.flows
            .iter()
            .for_each(|flow| self.draw(flow, &mut drawing));
        let mut about: Vec<(Key, usize)> = Vec::new();
        for (index, finding) in findings
            .iter()
            .enumerate()
            .filter(|(_, finding)| !finding.off)
        {
            finding
                .stages
                .iter()
                .for_each(|stage| drawing.colour(finding, stage));
            let keys = finding.stages.last().map_or_else(
                || vec![(finding.check.table.clone(), None)],
                |last| subjects(finding, last),
            );
            about.extend(keys.into_iter().map(|key| (key, index)));
        }
        let keys = self.order_columns(
            drawing
                .marks
                .iter()
                .map(|(key, _)| key)
                .chain(about.iter().map(|(key, _)| key)),
        );
        let positions: HashMap<&Key, usize> = keys.iter().zip(0..).collect();
        let mut marks: Vec<Mark> = (drawing.marks.iter())
            .map(|(key, mark)| Mark {
                column: positions[key],
                ..mark.clone()
            })
            .collect();
        marks.sort_by_key(|mark| (mark.step, mark.column));
        let column = |key: &Key| ChartColumn {
            table: key.0.clone(),
            name: key.1.clone(),
            findings: about
                .iter()
                .filter(|(known, _)| known == key)
                .map(|(_, index)| *index)
                .collect(),
        };
        Chart {
            columns: keys.iter().map(column).collect(),
            marks,
        }
    }

    fn draw(&self, flow: &Flow, drawing: &mut ChartBuilder) {
        let Some(result) = self.table_after(flow.step, &flow.table) else {
            return;
        };
        for source in &flow.sources {
            let Some(table) = self.source(flow, source) else {
                continue;
            };
            for name in flow
                .read
                .iter()
                .filter(|name| table.position(name).is_some())
            {
                drawing.mark(flow.step, (source.clone(), Some(name.clone())));
            }
        }
        let written = result
            .names()
            .filter(|name| flow.writes(name) || flow.is_renamed(name));
        let mut keys: Vec<Key> = written
            .map(|name| (flow.table.clone(), Some(name.to_owned())))
            .collect();
        if keys.is_empty() || self.aligned_source(flow).is_none() {
            keys.push((flow.table.clone(), None));
        }
        keys.into_iter()
            .for_each(|key| drawing.mark(flow.step, key).writes = true);
    }

    /// The columns that are used, and all those of the final table, in the order of their tables.
    fn order_columns<'k>(&self, used: impl Iterator<Item = &'k Key>) -> Vec<Key> {
        let last = self.run.final_table();
        let of_last = last.iter().flat_map(|(name, table)| {
            table
                .names()
                .map(|column| ((*name).to_owned(), Some(column.to_owned())))
        });
        let mut keys: Vec<Key> =
            itertools::Itertools::unique(used.cloned().chain(of_last)).collect();
        keys.sort_by_cached_key(|(table, name)| {
            let position = |name: &String| {
                self.table_after(usize::MAX, table)
                    .and_then(|table| table.position(name))
                    .unwrap_or(usize::MAX)
            };
            let is_last = last.is_some_and(|(last, _)| last == table);
            (
                is_last,
                self.writer(usize::MAX, table),
                table.clone(),
                name.as_ref().map(position),
            )
        });
        keys
    }
}
