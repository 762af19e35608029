//! Looks at the cells of a table that was found, for what their columns alone do not settle.

mod decimal_marks;
mod doubts;
mod sample;
mod serial_dates;

use rayon::prelude::*;
use reins_script::{Oddity, Type};

use reins_script::wording::listed;
use reins_table::{Column, Doubt, Reading, build_text, stated_totals};

use crate::found::{FoundTable, Notice};
use crate::message::excerpt;
use decimal_marks::with_doubt;
use sample::sample_cells;

const NO_BREAK: [char; 2] = ['\u{a0}', '\u{202f}'];

/// Makes the changes to cells that the options ask for.
pub fn apply_options(found: &mut FoundTable) {
    if found.options.trim {
        let trimmed = |column: &Column| {
            let cell = |row| column.cell(row).trim().replace(NO_BREAK, " ").into();
            Column::from_text(column.name(), build_text(column.len(), cell))
        };
        let columns = found.table.columns().iter();
        found.replace_columns(
            columns
                .filter(|column| column.is_as_typed())
                .map(trimmed)
                .collect(),
        );
    }
    serial_dates::convert(found);
}

pub fn review_types(found: &mut FoundTable) {
    // Decides all the types together.
    found.table.schema();
    decimal_marks::resolve(found);
    keep_stored_text(found);
}

pub fn point_out_doubts(found: &mut FoundTable) {
    let notice = |column: &Column| {
        serial_dates::notice(column, &found.options)
            .or_else(|| doubts::notice(column).map(Notice::new))
    };
    let mut notices: Vec<Notice> = found
        .table
        .columns()
        .par_iter()
        .filter_map(notice)
        .collect();
    notices.extend(spaces_notice(found));
    found.notices.extend(totals_notice(found));
    found.notices.extend(notices);
}

pub fn doubt_formulas(found: &mut FoundTable) {
    let uncomputed = found
        .uncomputed
        .iter()
        .filter_map(|name| found.table.column(name).ok().cloned());
    found.replace_columns(with_doubt(&uncomputed.collect::<Vec<_>>(), Doubt::Formulas));
}

/// A file that states its types has none for `$5` or `5 kg`, and so holds them as text.
pub fn find_amounts(found: &mut FoundTable) {
    let as_amounts = |column: &Column| {
        let typed = Column::from_text(column.name(), column.text().clone());
        (typed.kind().is_number() && typed.unit().is_some()).then_some(typed)
    };
    let texts = found
        .table
        .columns()
        .iter()
        .filter(|column| column.kind() == Type::Text);
    found.replace_columns(texts.filter_map(as_amounts).collect());
}

/// Numbers that a workbook stores as text can be computed with, and are written as text again.
fn keep_stored_text(found: &mut FoundTable) {
    let keep = |name: &String| {
        let column = found
            .table
            .column(name)
            .ok()
            .filter(|column| column.kind().is_number())?;
        let reading = match has_version_numbers(column) {
            true => Reading::TEXT,
            false => Reading {
                is_stored_as_text: true,
                ..column.reading()
            },
        };
        Some(Column::with_reading(name, column.text().clone(), reading))
    };
    found.replace_columns(found.stored_as_text.iter().filter_map(keep).collect());
}

/// No number is written `1.10` beside `1.2`.
fn has_version_numbers(column: &Column) -> bool {
    let cells = sample_cells(column);
    let decimals = || {
        cells
            .iter()
            .filter_map(|cell| Some(cell.split_once('.')?.1))
    };
    let shortest = decimals().map(str::len).min().unwrap_or(0);
    column.unit().is_none()
        && decimals().any(|digits| digits.ends_with('0') && digits.len() > shortest)
}

fn totals_notice(found: &FoundTable) -> Option<Notice> {
    let notice = Notice::new(stated_totals::describe_totals(&found.table)?);
    // Where some columns add up, the others hold rates or means.
    let (right, _) = stated_totals::partition_columns(&found.table);
    Some(match right.is_empty() {
        true => notice.about(Oddity::WrongTotal, 1),
        false => notice,
    })
}

/// The columns of text in whose first rows `find` finds a cell, and the first such cell.
fn find_in_text_columns(
    found: &FoundTable,
    find: impl Fn(Vec<String>) -> Option<String>,
) -> Option<(String, String)> {
    let columns = found.table.columns().iter();
    let (names, cells): (Vec<_>, Vec<_>) = columns
        .filter(|column| column.kind() == Type::Text)
        .filter_map(|column| Some((excerpt(column.name(), 40), find(sample_cells(column))?)))
        .unzip();
    Some((listed(names), excerpt(cells.first()?, 40)))
}

fn spaces_notice(found: &FoundTable) -> Option<Notice> {
    let is_stray = |cell: &String| cell.trim() != cell || cell.contains(NO_BREAK);
    let (names, cell) = find_in_text_columns(found, |cells| {
        cells.into_iter().filter(is_stray).min_by_key(String::len)
    })?;
    let text =
        format!("There are stray or no-break spaces in {names}, as in “{cell}”. They are kept.");
    Some(Notice::new(text).offering(
        "Remove them",
        found.options.with(|options| options.trim = true),
    ))
}
