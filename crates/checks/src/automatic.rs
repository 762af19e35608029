//! What steps should not do unnoticed: lose values, repeat rows, or empty a table.

use std::collections::HashSet;

use itertools::Itertools;
use reins_execution::Effect;
use reins_script::check::{Evaluation, Limit, Rule, kinds};
use reins_script::plan::Op;
use reins_script::steps::{Action, JoinKind};
use reins_script::{Check, Formula};
use reins_table::{Column, map_blocks};

use super::History;
use super::apply::Outcome;
use super::flow::Flow;
use super::history::Point;

/// A step on more columns than this gets checks only for those that lose something.
const MOST_WATCHED: usize = 4;

impl History<'_> {
    fn effect(&self, flow: &Flow) -> Option<&Effect> {
        self.run.steps[flow.step - 1]
            .effects
            .iter()
            .find(|effect| effect.table == flow.table)
    }

    pub(super) fn automatic_checks(&self) -> Vec<Check> {
        let mut checks: Vec<Check> = Vec::new();
        for flow in self.flows.iter().filter(|flow| flow.divided_by.is_none()) {
            for rule in self.automatic_rules(flow) {
                let check = Check {
                    warn: true,
                    ..Check::new(&flow.table, rule)
                };
                if !checks.contains(&check) {
                    checks.push(check);
                }
            }
        }
        checks
    }

    fn automatic_rules(&self, flow: &Flow) -> Vec<Rule> {
        let action = &self.script.steps[flow.step - 1].action;
        let mut rules = Vec::new();
        if action.keeps_values() {
            let is_few = flow.made.len() <= MOST_WATCHED;
            let columns = flow.made.iter().filter(|(name, from)| {
                !from.is_empty() && (is_few || !self.lost_rows(flow, name).is_empty())
            });
            rules.extend(columns.map(|(name, _)| {
                Rule::Kept(kinds::Kept {
                    column: name.clone(),
                })
            }));
        }
        if let Action::Join(join) = action
            && !matches!(join.kind, JoinKind::Cross | JoinKind::Semi | JoinKind::Anti)
        {
            rules.push(Rule::Unrepeated(kinds::Unrepeated {}));
        }
        let has_emptied = self
            .effect(flow)
            .is_some_and(|effect| effect.rows_in > 0 && effect.rows_out == 0);
        if has_emptied
            || flow
                .plan
                .ops
                .iter()
                .any(|op| matches!(op, Op::Filter { .. }))
        {
            rules.push(Rule::Rows(kinds::Rows {
                limits: vec![Limit::AtLeast(Formula::count(1))],
            }));
        }
        rules
    }

    /// The rows where the step left the column blank although it had something to go on.
    fn lost_rows(&self, flow: &Flow, column: &str) -> Vec<u32> {
        let has_lost = self
            .effect(flow)
            .is_some_and(|effect| effect.became_missing > 0);
        let before = self
            .aligned_source(flow)
            .filter(|_| has_lost && flow.writes(column));
        let after = self
            .table_after(flow.step, &flow.table)
            .and_then(|table| table.column(column).ok());
        let (Some(before), Some(after)) = (before, after) else {
            return Vec::new();
        };
        let sources: Vec<&Column> = match before.column(column) {
            Ok(old) => vec![old],
            Err(_) => flow
                .made_from(column)
                .iter()
                .filter_map(|name| before.column(name).ok())
                .collect(),
        };
        // Converting “N/A” to a blank loses nothing.
        let had_value = |row: usize| {
            sources
                .iter()
                .any(|source| !reins_script::spelling::means_missing(&source.cell(row)))
        };
        let values = after.values();
        let lost = |row: &usize| values.is_blank(*row) && had_value(*row);
        map_blocks(after.len(), |rows| {
            rows.filter(lost).map(|row| row as u32).collect_vec()
        })
        .concat()
    }

    fn repeated_rows(&self, flow: &Flow) -> Vec<u32> {
        let has_repeated = self
            .effect(flow)
            .is_some_and(|effect| effect.multiplied > 0 && effect.rows_out > 0);
        let Some(table) = self
            .table_after(flow.step, &flow.table)
            .filter(|_| has_repeated)
        else {
            return Vec::new();
        };
        // A join keeps the copies of a row together.
        let rows = (0..table.height() as u32).collect_vec();
        let copies = rows.chunk_by(|a, b| table.row_id(*a as usize) == table.row_id(*b as usize));
        copies
            .filter(|copies| copies.len() > 1)
            .flatten()
            .copied()
            .collect()
    }

    /// A rule about what steps do, at each of the points, the earliest first. A row that a step
    /// has harmed goes on failing for as long as the harm shows.
    pub(super) fn harm_along(
        &self,
        rule: &Rule,
        points: &[Point],
        inherited: &[u32],
    ) -> Vec<Outcome> {
        let mut harmed: HashSet<u32> = HashSet::new();
        let at = |point: &Point| {
            let table = self
                .table_after(point.step, &point.table)
                .cloned()
                .unwrap_or_default();
            let flow = self.flow(point.step, &point.table);
            let column = point
                .columns
                .first()
                .filter(|_| rule.evaluation() != Evaluation::RepeatedRows);
            let fresh = match (flow, column) {
                (Some(flow), Some(column))
                    if self.script.steps[flow.step - 1].action.keeps_values() =>
                {
                    self.lost_rows(flow, column)
                }
                (Some(flow), None) => self.repeated_rows(flow),
                _ => Vec::new(),
            };
            let fresh = if fresh.is_empty() && *point == points[0] {
                inherited.to_vec()
            } else {
                fresh
            };
            let column = column.and_then(|name| table.column(name).ok());
            let still_shows = |row: &u32| {
                table
                    .row_id(*row as usize)
                    .is_some_and(|id| harmed.contains(&id))
                    && column.is_none_or(|column| column.value(*row as usize).is_blank())
            };
            let height = if harmed.is_empty() {
                0
            } else {
                table.height() as u32
            };
            let rows: Vec<u32> = (0..height)
                .filter(still_shows)
                .merge(fresh)
                .dedup()
                .collect();
            harmed.extend(rows.iter().filter_map(|row| table.row_id(*row as usize)));
            Outcome {
                seen: table.height(),
                rows: rows.into(),
                figure: None,
            }
        };
        points.iter().map(at).collect()
    }
}
