//! What a model is told of the work at hand. Each part has a budget.

use itertools::Itertools;
use reins_script::{Edit, Script};
use reins_table::Tables;
use serde_json::json;

use super::profile::{Profiler, quote_cell};
use crate::Context;
use crate::Model;
use crate::task::Task;

/// In bytes, of which a token holds three or four.
const TABLES_BUDGET: usize = 24_000;
const SCRIPT_BUDGET: usize = 12_000;
const PART_BUDGET: usize = 4_000;
const EDITS_SHOWN_OF_A_RUN: usize = 8;

pub(super) fn section(title: &str, body: &str) -> String {
    if body.is_empty() {
        String::new()
    } else {
        format!("## {title}\n\n{body}\n\n")
    }
}

/// Whole lines up to a budget, and then how many were left out.
pub(super) fn fit_lines(budget: usize, lines: impl IntoIterator<Item = String>) -> String {
    let mut lines = lines.into_iter().peekable();
    let mut used = 0;
    let kept = lines.peeking_take_while(|line| {
        used += line.len() + 1;
        used <= budget
    });
    let kept: Vec<String> = kept.collect();
    let left = lines.count();
    kept.into_iter()
        .chain((left > 0).then(|| format!("and {left} more")))
        .join("\n")
}

pub(crate) fn describe_tables(cx: &Context, model: &Model, words: &str) -> String {
    let words = format!("{words} {}", cx.current.unwrap_or_default());
    let described = Profiler {
        words: &words,
        values: model.sends_values(),
        budget: TABLES_BUDGET,
    }
    .describe(cx.tables.iter());
    let in_view = cx
        .current
        .filter(|_| cx.tables.len() > 1)
        .map(|name| format!("\n\nThe person is looking at {}.", json!(name)));
    section("Tables", &(described + &in_view.unwrap_or_default()))
}

fn number_steps(script: &Script) -> impl Iterator<Item = String> {
    script.steps.iter().enumerate().map(|(index, step)| {
        format!(
            "{}. {}{}",
            index + 1,
            step.sentence().text,
            if step.off { " (switched off)" } else { "" }
        )
    })
}

pub(super) fn describe_waiting(script: Option<&Script>) -> String {
    section(
        "The script that is waiting, and has not run",
        &fit_lines(SCRIPT_BUDGET, script.into_iter().flat_map(number_steps)),
    )
}

pub(super) fn describe_task(cx: &Context, model: &Model, task: &Task) -> String {
    let answers = task
        .chosen
        .iter()
        .chain(&task.typed)
        .map(|answer| format!("{} Answer: {}", answer.question, answer.choice));
    let turned_down = task
        .shown
        .iter()
        .rev()
        .map(|script| format!("- {}", script.sentences().join(" ")));
    let edited = task.edits.iter().map(Edit::target).unique().join(" ");
    [
        describe_tables(cx, model, &format!("{} {edited}", task.text)),
        section(
            "Earlier requests",
            &fit_lines(
                PART_BUDGET,
                task.earlier.iter().map(|text| format!("- {text}")),
            ),
        ),
        section(
            "The last script, which has run already",
            &fit_lines(PART_BUDGET, cx.previous.into_iter().flat_map(number_steps)),
        ),
        describe_waiting(cx.script),
        section(
            "Edits made in the grid, in order, with positions from 0",
            &fit_lines(
                PART_BUDGET,
                describe_edits(cx.tables, &task.edits, model.sends_values()),
            ),
        ),
        section("Today", &chrono::Local::now().date_naive().to_string()),
        section("Request", &task.text),
        section("Questions answered", &fit_lines(PART_BUDGET, answers)),
        section(
            "Scripts that the person turned down; find a reading with another result",
            &fit_lines(PART_BUDGET, turned_down),
        ),
    ]
    .concat()
}

/// Cells set one after another in a column, or in a row, become one line.
fn describe_edits(before: &Tables, edits: &[Edit], values: bool) -> Vec<String> {
    let together = |a: &Edit, b: &Edit| match (a, b) {
        (
            Edit::Set {
                table, row, column, ..
            },
            Edit::Set {
                table: next_table,
                row: next_row,
                column: next_column,
                ..
            },
        ) => table == next_table && (row == next_row || column == next_column),
        _ => false,
    };
    let line = |run: &[Edit]| {
        let cells = run.iter().filter_map(|edit| match edit {
            Edit::Set {
                row, column, value, ..
            } => Some((row, column, value)),
            _ => None,
        });
        let Some((_, first_column, _)) = cells.clone().next() else {
            return json!(run[0]).to_string();
        };
        let table = before.get(run[0].target());
        let extent = match (
            cells.clone().map(|cell| cell.0).unique().count(),
            cells.clone().map(|cell| cell.1).unique().count(),
        ) {
            (rows, 1) if table.is_some_and(|table| table.height() == rows) => {
                format!("the whole column {}", json!(first_column))
            }
            (1, columns) if table.is_some_and(|table| table.width() == columns) => {
                "a whole row".to_owned()
            }
            _ => reins_script::wording::counted(run.len(), "cell"),
        };
        let cell = |(row, column, value): (&usize, &String, &String)| {
            format!(
                "row {row} {}{}",
                json!(column),
                if values {
                    format!(" = {}", quote_cell(value))
                } else {
                    String::new()
                }
            )
        };
        let more = if run.len() > EDITS_SHOWN_OF_A_RUN {
            "; …"
        } else {
            ""
        };
        format!(
            "Set {extent} of {}: {}{more}",
            json!(run[0].target()),
            cells.take(EDITS_SHOWN_OF_A_RUN).map(cell).join("; ")
        )
    };
    edits.chunk_by(together).map(line).collect()
}
