//! What a model is asked about checks. Whatever it replies is read and tried before it is used.

use itertools::Itertools;
use reins_script::check::kinds;
use reins_script::wording::unused;
use reins_script::{Check, Code, Problem};
use reins_table::{Table, Tables};
use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde_json::{Value as Json, json};

use crate::model::Message;
use crate::prompting::brief::{Brief, section};
use crate::prompting::schema::{extract_object, record};
use crate::withholding::Mask;
use crate::{Context, Model};

const CHECKS: &str = include_str!("../../../../prompts/checks.md");
const JUDGE: &str = include_str!("../../../../prompts/judge.md");
const TEST_DATA: &str = include_str!("../../../../prompts/test-data.md");

const MOST_CHECKS: usize = 8;
/// Small models lose count in longer lists.
const JUDGED_AT_ONCE: usize = 50;
const MOST_JUDGED_LETTERS: usize = 300;
const MOST_TEST_ROWS: usize = 100;

fn need_model<'a>(cx: &Context<'a>) -> Result<&'a Model, Problem> {
    let advice = "This needs a model. Choose one in the settings.";
    cx.model
        .ok_or_else(|| Problem::new(Code::Unsupported, advice))
}

/// Asks for an object whose one field, `key`, is a list.
fn ask_for_list<T: DeserializeOwned>(
    cx: &Context,
    stage: &str,
    (system, user): (&str, String),
    (key, item): (&str, Json),
) -> Result<Vec<T>, Problem> {
    let model = need_model(cx)?;
    let schema = record(json!({ key: { "type": "array", "items": item } }));
    let reply = cx.ask_model(
        model,
        stage,
        &[Message::new("system", system), Message::new("user", user)],
        Some(&schema),
    )?;
    let items = extract_object(key, &reply)
        .ok()
        .and_then(|mut reply| serde_json::from_value(reply[key].take()).ok());
    items.ok_or_else(|| model.malformed_reply())
}

/// An example sentence of each form of check.
pub(crate) fn forms() -> String {
    let definitions = kinds::DEFINITIONS.iter();
    let forms = definitions.flat_map(|(_, definition)| definition.forms);
    forms.map(|form| format!("- {form}")).join("\n")
}

pub(super) fn write_checks(
    cx: &Context,
    words: &str,
    result: &Tables,
    known: &[Check],
) -> Result<Vec<Check>, Problem> {
    #[derive(Deserialize)]
    struct Written {
        sentence: String,
        #[serde(default)]
        asked: String,
    }
    let brief = Brief::new(cx, need_model(cx)?, words);
    let system = CHECKS.replace("{{forms}}", &forms());
    let existing = known
        .iter()
        .map(|check| brief.mask.sentence(&check.sentence()))
        .join("\n");
    let started = json!(
        cx.tables
            .names()
            .map(|name| brief.mask.name(name))
            .collect_vec()
    );
    let rest = [
        section("Tables at the start", &started.to_string()),
        section("Checks that exist", &existing),
        section("Words", words),
    ]
    .concat();
    let tables = brief.profile(result.iter(), "", brief.room_after(&[&system, &rest]));
    let user = section("Result", &tables) + rest.trim_end();
    let item = record(json!({ "sentence": { "type": "string" }, "asked": { "type": "string" } }));
    let written: Vec<Written> =
        ask_for_list(cx, "Writing checks", (&system, user), ("checks", item))?;
    let catalog = super::catalog(cx, result);
    let read = |Written { sentence, asked }| {
        let check = Check::parse(&sentence)
            .and_then(|check| brief.mask.reveal_check(check))
            .ok()
            .filter(|check| check.lower(&catalog).is_ok())?;
        // The page quotes these as the person's own words, so they must be.
        let asked = if !asked.is_empty() && words.contains(&asked) {
            asked
        } else {
            words.to_owned()
        };
        (!known.iter().any(|known| known.is_like(&check))).then(|| Check {
            asked: Some(asked),
            ..check
        })
    };
    Ok(written
        .into_iter()
        .filter_map(read)
        .take(MOST_CHECKS)
        .collect())
}

pub(super) fn judge(
    cx: &Context,
    statement: &str,
    columns: &[String],
    rows: &[Vec<String>],
) -> Result<Vec<bool>, Problem> {
    if cx.model.is_some_and(|model| !model.sends_values()) {
        return Err(Problem::new(
            Code::Unsupported,
            "It is in free words, and the model is not allowed to see cells.",
        ));
    }
    let mut fits = Vec::new();
    for batch in rows.chunks(JUDGED_AT_ONCE) {
        let clipped = |cell: &String| cell.chars().take(MOST_JUDGED_LETTERS).collect::<String>();
        let line = |(row, number): (&Vec<String>, usize)| {
            format!("{number}. {}", json!(row.iter().map(clipped).collect_vec()))
        };
        let user = format!(
            "Statement: {statement}\nColumns: {}\n\n{}",
            json!(columns),
            batch.iter().zip(1..).map(line).join("\n")
        );
        let misfits: Vec<usize> = ask_for_list(
            cx,
            "Judging values",
            (JUDGE, user),
            ("misfits", json!({ "type": "integer" })),
        )?;
        fits.extend((1..=batch.len()).map(|number| !misfits.contains(&number)));
    }
    Ok(fits)
}

/// Invented rows for a table, from a request and the names and types of the columns alone.
pub fn test_data(cx: &Context, request: &str, table: &Table) -> Result<Table, Problem> {
    #[derive(Deserialize)]
    struct Row {
        #[serde(default)]
        tries: String,
        cells: Vec<String>,
    }
    let columns = Mask::for_model(cx, need_model(cx)?, request)
        .table(table)
        .columns()
        .iter()
        .map(|column| format!("- {}: {}", json!(column.name()), column.kind().plural()))
        .join("\n");
    let user = format!("## Columns\n\n{columns}\n\n## Request\n\n{request}");
    let item = record(
        json!({ "tries": { "type": "string" }, "cells": { "type": "array", "items": { "type": "string" } } }),
    );
    let rows: Vec<Row> = ask_for_list(cx, "Making test data", (TEST_DATA, user), ("rows", item))?;
    let rows = rows
        .into_iter()
        .filter(|row| row.cells.len() == table.width())
        .take(MOST_TEST_ROWS);
    let rows = rows
        .map(|row| [row.cells, vec![row.tries]].concat())
        .collect_vec();
    if rows.is_empty() {
        return Err(Problem::new(
            Code::Unsupported,
            "The model gave no rows that fit the table's columns. Try again, or use edge cases.",
        ));
    }
    let note = unused("test_case", |name| table.position(name).is_some());
    Ok(Table::from_rows(
        &table.names().chain([note.as_str()]).collect_vec(),
        &rows,
    ))
}
