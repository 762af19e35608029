//! Looks at the cells of a table that was found, for what their columns alone do not settle.

mod doubts;
mod marks;
mod serials;

use rayon::prelude::*;
use reins_script::Type;
use reins_script::spelling::means_missing;
use reins_script::wording::listed;
use reins_table::{Column, stated_totals, texts};

use crate::found::{FoundTable, Notice};
use crate::message::excerpt;
use crate::shape::{CURRENCIES, number};

/// How many cells show what a column is meant to hold.
const SAMPLE: usize = 100;
const NO_BREAK: [char; 2] = ['\u{a0}', '\u{202f}'];

/// Makes the changes to cells that the options ask for.
pub fn rewrite(found: &mut FoundTable) {
    if found.options.trim {
        let trimmed = |column: &Column| {
            let cell = |row| column.cell(row).trim().replace(NO_BREAK, " ").into();
            Column::from_text(column.name(), texts(column.len(), cell))
        };
        let columns = found.table.columns().iter();
        replace(
            found,
            columns
                .filter(|column| column.is_as_typed())
                .map(trimmed)
                .collect(),
        );
    }
    serials::convert(found);
}

pub fn examine(found: &mut FoundTable) {
    // Decides all the types together.
    found.table.schema();
    marks::settle(found);
    let notice = |column: &Column| {
        serials::notice(column, &found.options).or_else(|| doubts::notice(column).map(Notice::new))
    };
    let mut notices: Vec<Notice> = found
        .table
        .columns()
        .par_iter()
        .filter_map(notice)
        .collect();
    notices.extend(signs(found));
    notices.extend(spaces(found));
    found
        .notices
        .extend(stated_totals::account(&found.table).map(Notice::new));
    found.notices.extend(notices);
}

fn replace(found: &mut FoundTable, columns: Vec<Column>) {
    found.table = std::mem::take(&mut found.table).with(columns);
}

/// The cells that are not empty, each with its row from 1.
fn filled(column: &Column) -> impl Iterator<Item = (usize, &str)> {
    (1..)
        .zip(column.text().iter())
        .filter_map(|(row, cell)| Some((row, cell?)))
}

/// The cells among the first rows that hold a value.
fn sample(column: &Column) -> Vec<String> {
    let cells = (0..column.len().min(SAMPLE)).map(|row| column.cell(row));
    cells
        .filter(|cell| !means_missing(cell))
        .map(String::from)
        .collect()
}

/// The columns of text in whose first rows `find` finds a cell, and the first such cell.
fn showing(
    found: &FoundTable,
    find: impl Fn(Vec<String>) -> Option<String>,
) -> Option<(String, String)> {
    let columns = found.table.columns().iter();
    let (names, cells): (Vec<_>, Vec<_>) = columns
        .filter(|column| column.kind() == Type::Text)
        .filter_map(|column| Some((excerpt(column.name(), 40), find(sample(column))?)))
        .unzip();
    Some((listed(names), excerpt(cells.first()?, 40)))
}

fn signs(found: &FoundTable) -> Option<Notice> {
    let has_sign = |cell: &String| cell.contains(CURRENCIES) || cell.contains('%');
    let (names, cell) = showing(found, |cells| {
        let are_numbers = cells.iter().all(|cell| number(cell).is_some());
        (are_numbers && cells.iter().all(has_sign)).then(|| cells.into_iter().next())?
    })?;
    Some(Notice::new(format!(
        "The numbers in {names} carry a sign, as in “{cell}”, so they stay text until a step converts them."
    )))
}

fn spaces(found: &FoundTable) -> Option<Notice> {
    let is_stray = |cell: &String| cell.trim() != cell || cell.contains(NO_BREAK);
    let (names, cell) = showing(found, |cells| {
        cells.into_iter().filter(is_stray).min_by_key(String::len)
    })?;
    let text =
        format!("There are stray or no-break spaces in {names}, as in “{cell}”. They are kept.");
    Some(Notice::new(text).offering(
        "Remove them",
        found.options.with(|options| options.trim = true),
    ))
}
