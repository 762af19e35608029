//! Files as people have them, and files that Reins writes.

mod amounts;
mod fuzz;
mod layout;
#[cfg(unix)]
mod names;
mod nested;
mod published;
mod round_trip;
mod sources;
mod text;
mod types;
mod workbooks;

use reins_formats::read::{self, FoundTable, ReadOptions};
use reins_formats::write::{self, OutputFormat, WriteOptions};
use reins_table::Table;

fn all(name: &str, bytes: impl AsRef<[u8]>) -> Vec<FoundTable> {
    read::bytes(name, bytes.as_ref().to_vec(), &ReadOptions::default()).unwrap()
}

fn one(name: &str, bytes: impl AsRef<[u8]>) -> FoundTable {
    let mut tables = all(name, bytes);
    assert_eq!(
        tables.len(),
        1,
        "{:?}",
        tables.iter().map(shown).collect::<Vec<_>>()
    );
    tables.remove(0)
}

/// A CSV file whose lines are separated by ` / `.
fn csv(lines: &str) -> FoundTable {
    one("file.csv", lines.replace(" / ", "\n"))
}

fn refusal(name: &str, bytes: impl AsRef<[u8]>) -> String {
    read::bytes(name, bytes.as_ref().to_vec(), &ReadOptions::default())
        .unwrap_err()
        .message
}

/// The table with `|` between cells and ` / ` between rows.
fn shown(found: &FoundTable) -> String {
    let names = found.table.names().map(str::to_owned).collect();
    let rows = [names]
        .into_iter()
        .skip(found.table.headerless.into())
        .chain(found.table.to_rows());
    rows.map(|row: Vec<String>| row.join("|"))
        .collect::<Vec<_>>()
        .join(" / ")
}

fn said(found: &FoundTable) -> String {
    found
        .notices
        .iter()
        .map(ToString::to_string)
        .collect::<Vec<_>>()
        .join("\n")
}

#[track_caller]
fn assert_says(found: &FoundTable, words: &str) {
    assert!(
        said(found).contains(words),
        "“{words}” is not in: {}",
        said(found)
    );
}

/// The table after taking up the offer that starts with these words.
#[track_caller]
fn accepting(offer: &str, name: &str, bytes: impl AsRef<[u8]>) -> FoundTable {
    let first = all(name, &bytes).remove(0);
    let mut offers = first
        .notices
        .iter()
        .filter_map(|notice| notice.offer.as_ref());
    let offer = offers
        .find(|made| made.text.starts_with(offer))
        .unwrap_or_else(|| panic!("no such offer in {:?}", first.notices));
    read::bytes(name, bytes.as_ref().to_vec(), &offer.options)
        .unwrap()
        .remove(0)
}

/// `format` is a name as on the command line.
fn written(table: &Table, format: &str) -> Vec<u8> {
    let options = WriteOptions {
        format: OutputFormat::from_name(format).unwrap(),
        ..WriteOptions::default()
    };
    let mut bytes = Vec::new();
    write::to(&mut bytes, &[("table", table)], &options).unwrap();
    bytes
}

fn reread(table: &Table, format: &str) -> FoundTable {
    let extension = OutputFormat::from_name(format).unwrap().extension();
    one(&format!("table.{extension}"), written(table, format))
}

fn output_names() -> Vec<String> {
    OutputFormat::all().map(OutputFormat::name).collect()
}
