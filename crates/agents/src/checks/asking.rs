//! What a model is asked about checks. Whatever it replies is read and tried before it is used.

use itertools::Itertools;
use reins_script::check::kinds;
use reins_script::wording::unused;
use reins_script::{Check, Code, Problem};
use reins_table::{Table, Tables};
use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde_json::{Value as Json, json};

use crate::Context;
use crate::model::Message;
use crate::prompting::brief;
use crate::prompting::schema::{self, extract_object};

const CHECKS: &str = include_str!("../../../../prompts/checks.md");
const JUDGE: &str = include_str!("../../../../prompts/judge.md");
const TEST_DATA: &str = include_str!("../../../../prompts/test-data.md");

const MOST_CHECKS: usize = 8;
/// Small models lose count in longer lists.
const JUDGED_AT_ONCE: usize = 50;
const MOST_JUDGED_LETTERS: usize = 300;
const MOST_TEST_ROWS: usize = 100;

/// Asks for an object whose one field, `key`, is a list.
fn ask_for_list<T: DeserializeOwned>(
    cx: &Context,
    stage: &str,
    (system, user): (&str, String),
    (key, item): (&str, Json),
) -> Result<Vec<T>, Problem> {
    let model = cx.model.ok_or_else(|| {
        Problem::new(
            Code::Unsupported,
            "This needs a model. Choose one in the settings.",
        )
    })?;
    let schema = object(json!({ key: { "type": "array", "items": item } }));
    let reply = cx.ask_model(
        model,
        stage,
        &[Message::new("system", system), Message::new("user", user)],
        &schema,
    )?;
    let items = extract_object(key, &reply)
        .ok()
        .and_then(|mut reply| serde_json::from_value(reply[key].take()).ok());
    items.ok_or_else(|| model.malformed_reply())
}

/// An object that must have all its fields.
fn object(properties: Json) -> Json {
    let names = properties
        .as_object()
        .into_iter()
        .flat_map(|fields| fields.keys());
    schema::object(properties.clone(), &names.map(String::as_str).collect_vec())
}

fn checks_prompt() -> String {
    let forms = kinds::DEFINITIONS
        .iter()
        .flat_map(|(_, definition)| definition.forms);
    CHECKS.replace(
        "{{forms}}",
        &forms.map(|form| format!("- {form}")).join("\n"),
    )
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
    let of_result = Context {
        tables: result,
        current: None,
        ..cx.clone()
    };
    let tables = cx
        .model
        .map(|model| brief::describe_tables(&of_result, model, words))
        .unwrap_or_default();
    let existing = known.iter().map(|check| check.sentence().text).join("\n");
    let started = json!(cx.tables.names().collect_vec());
    let user = format!(
        "{tables}At the start there were {started}.\n\n## Checks that exist\n\n{existing}\n\n## Words\n\n{words}"
    );
    let item = object(json!({ "sentence": { "type": "string" }, "asked": { "type": "string" } }));
    let written: Vec<Written> = ask_for_list(
        cx,
        "Writing checks",
        (&checks_prompt(), user),
        ("checks", item),
    )?;
    let catalog = super::catalog(cx, result);
    let read = |Written { sentence, asked }| {
        let check = Check::parse(&sentence)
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
    let columns = table
        .columns()
        .iter()
        .map(|column| format!("- {}: {}", json!(column.name()), column.kind().plural()))
        .join("\n");
    let user = format!("## Columns\n\n{columns}\n\n## Request\n\n{request}");
    let item = object(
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
