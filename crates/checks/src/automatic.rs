//! What steps should not do unnoticed: lose values, flatten a column, repeat rows, or empty a table.

use std::collections::HashSet;

use itertools::Itertools;
use reins_execution::{Effect, rows_where};
use reins_script::check::{Evaluation, Limit, Rule, kinds};
use reins_script::plan::Op;
use reins_script::spelling::means_missing;
use reins_script::steps::{Action, JoinKind, Measure, Pivot};
use reins_script::wording::counted;
use reins_script::{Check, Formula, Function, Problem};
use reins_table::{Column, map_blocks};

use super::History;
use super::apply::Outcome;
use super::flow::Flow;
use super::history::Point;

/// A step on more columns than this gets checks only for those that lose something.
const MOST_WATCHED: usize = 4;

/// For a pivot that shows one of each cell's values, the column that they come from.
fn picked_column(action: &Action) -> Option<(&Pivot, &String)> {
    match action {
        Action::Pivot(
            pivot @ Pivot {
                of: Measure::First(column) | Measure::Last(column),
                ..
            },
        ) => Some((pivot, column)),
        _ => None,
    }
}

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
        let flattened = flow.made.iter().map(|(name, _)| name);
        let flattened = flattened.filter(|name| self.has_flattened(flow, name));
        rules.extend(
            flattened
                .cloned()
                .map(|column| kinds::Varied { column }.into()),
        );
        if picked_column(action).is_some() {
            rules.push(kinds::Whole {}.into());
        }

        let is_few = action.keeps_values() && flow.made.len() <= MOST_WATCHED;
        let columns = flow.made.iter().filter(|(name, from)| {
            (is_few && !from.is_empty()) || !self.lost_rows(flow, name).is_empty()
        });
        rules.extend(columns.map(|(name, _)| {
            Rule::Kept(kinds::Kept {
                column: name.clone(),
            })
        }));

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

    /// Whether the step left at most one value in a column that had several, whatever their case.
    fn has_flattened(&self, flow: &Flow, name: &str) -> bool {
        let before = self
            .aligned_source(flow)
            .and_then(|table| table.column(name).ok());
        let after =
            (self.table_after(flow.step, &flow.table)).and_then(|table| table.column(name).ok());
        let is_varied = |column: &Column, plain: fn(&str) -> String| {
            let cells = (0..column.len()).map(|row| column.cell(row));
            let mut filled = cells
                .filter(|cell| !means_missing(cell))
                .map(|cell| plain(&cell));
            !filled.all_equal()
        };
        before.zip(after).is_some_and(|(before, after)| {
            after.len() > 2
                && !is_varied(after, str::to_owned)
                && is_varied(before, |cell| cell.trim().to_lowercase())
        })
    }

    /// The first pivot into the table that left values out, or else the last that could have.
    pub(super) fn lost_in_reshape(&self, table: &str) -> Result<(usize, Outcome), Problem> {
        let mut found = (0, Outcome::default());
        for flow in self.flows.iter().filter(|flow| flow.table == table) {
            let step = &self.script.steps[flow.step - 1];
            let source = flow
                .sources
                .first()
                .and_then(|name| self.source(flow, name));
            let (Some((pivot, value)), Some(source)) = (picked_column(&step.action), source) else {
                continue;
            };
            let filled = Formula::column(value).then(Function::NotBlank, []);
            let seen = Formula::all(step.only.clone().into_iter().chain([filled]));
            let source = source.take(rows_where(source, &seen)?);
            let mut keys = pivot.rows.iter().chain([&pivot.column]).collect_vec();
            let cells = source.group_by(&keys)?.len();
            // Two payments of one amount are two payments, but a label said twice is one label.
            let values = match source.column(value)?.kind().is_number() {
                true => source.height(),
                false => {
                    keys.push(value);
                    source.group_by(&keys)?.len()
                }
            };
            let figure = (values > cells).then(|| {
                format!(
                    "It leaves out {} of {value}, since other rows fill the same cells.",
                    counted(values - cells, "value")
                )
            });
            let seen = source.height();
            found = (
                flow.step,
                Outcome {
                    seen,
                    figure,
                    ..Outcome::default()
                },
            );
            if values > cells {
                break;
            }
        }
        Ok(found)
    }

    /// The rows where the step left the column blank although it had something to go on. A step
    /// that is meant to blank some cells loses values only if it wipes most of them.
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
                .any(|source| !means_missing(&source.cell(row)))
        };
        let values = after.values();
        let lost = |row: &usize| values.is_blank(*row) && had_value(*row);
        let mut rows = map_blocks(after.len(), |rows| {
            rows.filter(lost).map(|row| row as u32).collect_vec()
        })
        .concat();
        let is_wiped = before.position(column).is_some()
            && rows.len() > (after.len() - values.blanks()).max(2);
        if !is_wiped && !self.script.steps[flow.step - 1].action.keeps_values() {
            rows.clear();
        }
        rows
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
                (Some(flow), Some(column)) => self.lost_rows(flow, column),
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
