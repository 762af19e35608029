//! Points out columns whose dates or numbers can be read in two ways.

use rayon::prelude::*;
use reins_script::spelling::{DateOrder, USUAL_LATEST_YEAR, read_date_time};
use reins_script::{Spelling, Type};

use super::Notice;
use crate::{Column, Reading, Table};

/// A column whose first cells settle its spelling needs no further look.
const SAMPLE: usize = 100;

pub fn notices(table: &Table) -> Vec<Notice> {
    table.columns().par_iter().filter_map(notice).collect()
}

fn notice(column: &Column) -> Option<Notice> {
    let (first, cell) = column
        .text()
        .iter()
        .enumerate()
        .find_map(|(row, cell)| Some((row, cell?)))?;
    let sample = Reading::of(&column.text().slice(first as i64, SAMPLE));
    let may_clash = sample.spelling.date_order.is_some()
        || sample.kind == Some(Type::Text) && orders(cell) != [false; 2];
    if sample.doubt.is_none() && !may_clash {
        return None;
    }
    match column.reading() {
        Reading {
            doubt: Some(doubt), ..
        } => {
            let text = format!(
                "{} holds “{cell}”, and nothing in the column shows {}. Reins will ask when that matters.",
                column.name(),
                doubt.question()
            );
            Some(Notice::new(text))
        }
        Reading {
            kind: Some(Type::Text),
            ..
        } => clash(column),
        _ => None,
    }
}

/// Whether the cell is a date with the day first, and with the month first.
fn orders(cell: &str) -> [bool; 2] {
    let spelling = |order| Spelling {
        date_order: Some(order),
        latest_year: Some(USUAL_LATEST_YEAR),
        ..Spelling::default()
    };
    [DateOrder::DayFirst, DateOrder::MonthFirst]
        .map(|order| read_date_time(cell, &spelling(order)).is_some())
}

fn clash(column: &Column) -> Option<Notice> {
    let only = |order: [bool; 2]| {
        column
            .text()
            .iter()
            .enumerate()
            .find_map(|(row, cell)| Some((row + 1, cell.filter(|cell| orders(cell) == order)?)))
    };
    let ((day_row, day), (month_row, month)) = (only([true, false])?, only([false, true])?);
    let name = column.name();
    Some(Notice::new(format!(
        "{name} stays text: row {day_row} has the day first (“{day}”), but row {month_row} has the month first (“{month}”)."
    )))
}
