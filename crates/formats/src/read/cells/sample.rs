//! The cells that show what a column holds.

use reins_script::spelling::means_missing;
use reins_table::Column;

/// How many cells show what a column is meant to hold.
pub const SAMPLE: usize = 100;

/// The cells that are not empty, each with its row from 1.
pub fn filled_cells(column: &Column) -> impl Iterator<Item = (usize, &str)> {
    (1..)
        .zip(column.text().iter())
        .filter_map(|(row, cell)| Some((row, cell?)))
}

/// The cells among the first rows that hold a value.
pub fn sample_cells(column: &Column) -> Vec<String> {
    let cells = (0..column.len().min(SAMPLE)).map(|row| column.cell(row));
    cells
        .filter(|cell| !means_missing(cell))
        .map(String::from)
        .collect()
}
