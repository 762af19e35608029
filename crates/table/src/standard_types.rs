//! Decides the types of many columns in one pass, where every cell has its standard spelling.
//! A file's cells lie row by row, so a pass for each column would read all of it each time.

use std::ops::Range;
use std::sync::atomic::{AtomicU8, Ordering::Relaxed};

use reins_script::Type;
use reins_script::spelling::{is_standard_date, means_missing};

use super::blocks::{batches, map_blocks};
use super::infer::has_decimals;
use super::{Reading, Text};

const WHOLE: u8 = 1;
const DECIMAL: u8 = 2;
const DATE: u8 = 4;
const OTHER: u8 = 8;

#[inline(always)]
fn classify_cell(cell: &str) -> u8 {
    match cell.as_bytes() {
        [] => 0,
        [_, _, _, _, b'-', _, _, b'-', _, _] if is_standard_date(cell) => DATE,
        bytes => match has_decimals(bytes) {
            Some(false) => WHOLE,
            Some(true) => DECIMAL,
            None if means_missing(cell) => 0,
            None => OTHER,
        },
    }
}

/// `None` for a column that needs a closer look. The columns are equally long.
pub(super) fn infer_readings(columns: &[&Text]) -> Vec<Option<Reading>> {
    let flags: Vec<AtomicU8> = columns.iter().map(|_| AtomicU8::new(0)).collect();
    let survey = |rows: Range<usize>| {
        let mut cells = Vec::new();
        for rows in batches(rows) {
            for (column, flags) in columns.iter().zip(&flags) {
                let known = flags.load(Relaxed);
                if known <= DATE {
                    column.fetch(rows.clone(), &mut cells);
                    let found = cells
                        .iter()
                        .fold(known, |flags, cell| flags | classify_cell(cell));
                    if found != known {
                        flags.fetch_or(found, Relaxed);
                    }
                }
            }
        }
    };
    map_blocks(columns.first().map_or(0, |column| column.len()), survey);
    let reading = |flags: AtomicU8| {
        let kind = match flags.into_inner() {
            WHOLE => Type::Integer,
            DATE => Type::Date,
            flags if flags & !WHOLE == DECIMAL => Type::Decimal,
            _ => return None,
        };
        Some(Reading {
            kind: Some(kind),
            ..Reading::default()
        })
    };
    flags.into_iter().map(reading).collect()
}
