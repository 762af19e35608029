//! Looks at the cells of a table that was found, for what their columns alone do not settle.

mod decimal_marks;
mod doubts;
mod sample;
mod serial_dates;

use rayon::prelude::*;
use reins_script::{Oddity, Type};

use reins_script::wording::listed;
use reins_table::{Column, build_text, stated_totals};

use crate::found::{FoundTable, Notice};
use crate::message::excerpt;
use crate::shape::{CURRENCIES, parse_number};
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
    notices.extend(signs_notice(found));
    notices.extend(spaces_notice(found));
    found.notices.extend(totals_notice(found));
    found.notices.extend(notices);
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

fn signs_notice(found: &FoundTable) -> Option<Notice> {
    let has_sign = |cell: &String| cell.contains(CURRENCIES) || cell.contains('%');
    let (names, cell) = find_in_text_columns(found, |cells| {
        let are_numbers = cells.iter().all(|cell| parse_number(cell).is_some());
        (are_numbers && cells.iter().all(has_sign)).then(|| cells.into_iter().next())?
    })?;
    Some(Notice::new(format!(
        "The numbers in {names} carry a sign, as in “{cell}”, so they stay text until a step converts them."
    )))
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
