//! A row under the header that names only the first columns, as pandas and Eurostat write one.

use std::ops::Range;

use super::block::Block;
use crate::shape::Shape;

/// What stands in the corner of a header whose other cells are periods.
const PERIODS: &[&str] = &["time", "time period", "period", "year"];
/// How far down other headings are looked for.
const DEEPEST: usize = 1000;

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Stub {
    Names,
    /// It may as well head a group of rows, or be a row with no values.
    Doubtful,
}

/// What the row right under the header `names` is, if it has words on the left and nothing else.
pub fn find_under(block: &Block, names: Range<usize>) -> Option<Stub> {
    let row = names.end;
    if names.is_empty() || !is_heading(block, row) || block.gap(row) > 0 {
        return None;
    }
    let left = block.extent(row);
    let corner = |row: usize| (block.cells(row)).filter(|(column, _)| left.contains(column));
    let period = corner(row - 1).next().map(|(_, cell)| cell.to_lowercase());
    let period = period.filter(|period| {
        let mut cells = block.cells(row - 1);
        PERIODS.contains(&period.as_str()) && cells.any(|(_, cell)| Shape::of(cell) == Shape::Year)
    });
    let is_alone = || !(row + 1..block.len().min(row + DEEPEST)).any(|row| is_heading(block, row));
    let is_unnamed = !left.is_empty() && names.clone().all(|row| corner(row).count() == 0);
    let heads_values = (block.column_class(&block.sample(row, block.len()), left.start)).is_some();
    if names.clone().any(|row| corner(row).count() > 1)
        || names.len() == 1 && period.is_none() && !(is_unnamed && (heads_values || left.len() > 1))
        || period.as_deref() != Some("time") && !is_alone()
    {
        return None;
    }
    let is_lower = |row: usize| block.first_cell(row).starts_with(char::is_lowercase);
    let is_certain =
        period.is_some() || is_unnamed || heads_values || is_lower(row) && !is_lower(row + 1);
    Some(if is_certain {
        Stub::Names
    } else {
        Stub::Doubtful
    })
}

/// Whether a row holds only words, over the cells that name the row of values below it.
fn is_heading(block: &Block, row: usize) -> bool {
    let is_word = |(_, cell): (usize, &str)| Shape::of(cell) == Shape::Word;
    let left = block.extent(row);
    let is_value =
        |(column, cell): (usize, &str)| column >= left.end && Shape::of(cell) != Shape::Word;
    row + 1 < block.len()
        && left.start == block.extent(row + 1).start
        && left.end < block.extent(row + 1).end
        && block.count_filled(row) == left.len()
        && block.cells(row).all(is_word)
        && block.cells(row + 1).any(is_value)
}
