//! Rows between a header and its data: units, question texts, tags, column numbers and rules.

use std::ops::Range;

use itertools::Itertools;

use super::block::Block;
use crate::message::excerpt;
use crate::shape::{Shape, count_words};

/// How many rows of details may stand between a header and its first date or id.
const MOST_DETAILS: usize = 12;
const LONGEST_LABEL: usize = 500;
const UNITS: &[&str] = &[
    "%",
    "$",
    "€",
    "£",
    "usd",
    "eur",
    "gbp",
    "kg",
    "g",
    "mg",
    "t",
    "lb",
    "km",
    "m",
    "cm",
    "mm",
    "s",
    "ms",
    "min",
    "h",
    "l",
    "ml",
    "°c",
    "°f",
    "kwh",
    "m/s",
    "km/h",
    "m2",
    "m²",
    "pcs",
    "units",
    "years",
    "days",
    "count",
    "percent",
    "number",
    "000s",
    "'000",
    "£000",
    "£m",
    "thousands",
    "millions",
    "int",
    "integer",
    "float",
    "numeric",
    "string",
    "varchar",
    "bigint",
    "double",
    "int32",
    "int64",
    "str",
    "i64",
    "f64",
];
/// What the last row of details calls the column of keys under it.
const KEY_NAMES: &[&str] = &["date", "datum", "fecha", "period", "période", "time period"];

pub fn is_unit(cell: &str) -> bool {
    cell.starts_with(['(', '[']) && cell.ends_with([')', ']'])
        || UNITS.contains(&cell.to_lowercase().as_str())
}

pub fn is_import_id(cell: &str) -> bool {
    cell.starts_with("{\"ImportId\"")
}

/// Whether a row is a line drawn with dashes or stars.
pub fn is_rule(block: &Block, row: usize) -> bool {
    let is_drawn = |(_, cell): (usize, &str)| cell.bytes().all(|byte| b"-=:+*_| ".contains(&byte));
    // A database underlines `id` with two dashes, but a row of short ones is missing values.
    let long = block.cells(row).filter(|(_, cell)| cell.len() > 2);
    block.cells(row).all(is_drawn) && long.count() * 2 > block.count_filled(row)
}

/// What these rows say of a column.
pub fn label(block: &Block, rows: Range<usize>, column: usize) -> Option<String> {
    let mut parts = rows
        .filter(|row| !is_rule(block, *row) && !is_numbering(block, *row))
        .map(|row| block.cell(row, column))
        .filter(|cell| !matches!(*cell, "" | "-") && !is_import_id(cell));
    Some(excerpt(&parts.join(", "), LONGEST_LABEL)).filter(|label| !label.is_empty())
}

/// Whether a row says something about the columns that `header` names.
pub fn is_labels(block: &Block, header: usize, row: usize) -> bool {
    let cells = || block.cells(row).map(|(_, cell)| cell);
    let comparison = block.compare_row(row, block.len());
    let has_units = cells().filter(|cell| is_unit(cell)).count() * 2 >= comparison.unlike;
    // Short words over numbers may be data, as in a table that lies on its side.
    let sentences = cells()
        .filter(|cell| count_words(cell) >= 4 || cell.ends_with('?'))
        .count();
    let echoes = |(column, cell): (usize, &str)| {
        let name = block.cell(header, column);
        name.len() > 3 && cell.split(' ').any(|word| word.eq_ignore_ascii_case(name))
    };
    let is_echo =
        block.count_filled(row) == block.count_filled(header) && block.cells(row).any(echoes);
    let is_described = cells().all_unique()
        && (comparison.alone > 1 && sentences * 2 >= block.count_filled(row)
            || comparison.unlike > 1 && is_echo);
    let are_tags = cells().all(|cell| cell.starts_with('#'));
    // The US Geological Survey gives each column's width and type, as in `15s`.
    let is_format = |cell: &str| {
        (cell.strip_suffix(['s', 'd', 'n'])).is_some_and(|width| width.parse::<u8>().is_ok())
    };
    let are_formats = block.count_filled(row) > 2 && cells().all(is_format);
    let has_no_units =
        cells().all(|cell| cell == "-") && block.extent(row).start > block.extent(header).start;
    // Every row of data would have its name there.
    let is_indented = row + 1 < block.len()
        && block.extent(row).start > block.extent(row + 1).start
        && comparison.unlike == block.count_filled(row)
        && (block.count_filled(row) > 1
            || !block.first_cell(row).contains(|c: char| c.is_ascii_digit()));
    let is_alone = block.count_filled(header) == 1;
    comparison.is_names() && (comparison.alone > 0 && has_units || is_described || is_indented)
        || block.count_filled(row) > 1
            && (has_no_units || (are_tags || are_formats) && comparison.is_names())
        || !is_alone && is_rule(block, row)
        || is_numbering(block, row)
}

/// `(1), (2), (3)`, or the same without brackets over a column of names or years.
fn is_numbering(block: &Block, row: usize) -> bool {
    let counts = |(number, (_, cell)): (usize, (usize, &str))| {
        cell.trim_matches(['(', ')', '[', ']']).parse() == Ok(number)
    };
    let is_over_names = || {
        let (sample, column) = (block.sample(row, block.len()), block.extent(row).start);
        let is_name = |below: &usize| {
            let cell = block.cell(*below, column);
            Shape::of(cell) != Shape::Number
                && (block.count_filled(row) > 3 || !cell.contains(|c: char| c.is_ascii_digit()))
        };
        sample.len() > 1 && sample.iter().all(is_name)
    };
    block.count_filled(row) >= 3
        && (1..).zip(block.cells(row)).all(counts)
        && (block.first_cell(row).starts_with(['(', '[']) || is_over_names())
}

/// A date, an id, or a period such as `2024 Q1`.
fn is_key(cell: &str) -> bool {
    let has_year = || {
        cell.split(|c: char| !c.is_ascii_digit())
            .any(|digits| Shape::of(digits) == Shape::Year)
    };
    Shape::of(cell).value_class().is_some() || count_words(cell) <= 2 && has_year()
}

/// The first row of a table whose rows start with a key, if details stand above it from `start`.
pub fn find_first_keyed_row(block: &Block, start: usize) -> Option<usize> {
    let near = start..block.len().min(start + MOST_DETAILS + 1);
    let column = near.clone().map(|row| block.extent(row).start).min()?;
    let has_key = |row: &usize| is_key(block.cell(*row, column));
    let body = near
        .into_iter()
        .find(has_key)
        .filter(|body| *body > start)?;
    let sample = block.sample(body - 1, block.len());
    if sample.len() < 3 || sample.iter().filter(|row| has_key(row)).count() * 10 < sample.len() * 9
    {
        return None;
    }
    let misfits = |row: usize| {
        let is_misfit = |(at, cell): &(usize, &str)| {
            let shape = Shape::of(cell);
            *at > column
                && shape != Shape::Missing
                && (block.column_class(&sample, *at))
                    .is_some_and(|(class, _)| shape.value_class() != Some(class))
        };
        let mut cells = block.cells(row).take(100);
        let count = cells.clone().filter(is_misfit).count();
        let is_value =
            |cell: (usize, &str)| Shape::of(cell.1).value_class().is_some() && !is_misfit(&cell);
        if cells.any(is_value) { 0 } else { count }
    };
    let counts = (start..body).map(misfits).collect_vec();
    let wordy = counts.iter().filter(|count| **count > 0).count();
    let is_named = KEY_NAMES.contains(&block.cell(body - 1, column).to_lowercase().as_str());
    // One word among the values is a slip in the data.
    (is_named && counts.len() > 1 || wordy * 2 >= counts.len() && counts.iter().sum::<usize>() > 1)
        .then_some(body)
}
