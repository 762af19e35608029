//! Repairs rows that have one separator too many.

use itertools::Itertools;

use crate::found::Notice;
use crate::grid::Grid;
use crate::message::list_numbers;
use crate::options::ReadOptions;
use crate::shape::Shape;

/// More long rows than this are the file's manner, not slips.
const MOST_SLIPS: usize = 100;
const NEIGHBOURS: usize = 20;

/// Drops the empty cell of a long row, where that puts its values under others like them.
pub fn realign(grid: &mut Grid, width: usize, options: &ReadOptions) -> Option<Notice> {
    let with_cells = |cells: usize| grid.rows_with(move |own| own == cells);
    let long = with_cells(width + 1).take(MOST_SLIPS + 1).collect_vec();
    let regular = with_cells(width).skip(1).take(NEIGHBOURS).collect_vec();
    if long.is_empty()
        || options.keep_empty_rows
        || long.len() > MOST_SLIPS
        || regular.len() < 3
        || long.len() * 10 > grid.height().max(10)
    {
        return None;
    }
    let class =
        |cell: &str| Some(Shape::of(cell)).map(|shape| shape.value_class().unwrap_or(shape));
    let usual = (0..width)
        .map(|column| {
            regular
                .iter()
                .map(|row| class(grid.cell(*row, column)))
                .all_equal_value()
                .ok()
                .flatten()
        })
        .collect_vec();
    let is_first = |row: u32| {
        with_cells(width)
            .next()
            .is_some_and(|first| row + 1 == first)
    };
    let slips = long.into_iter().filter_map(|row| {
        let mut empty = (0..=width).filter(|column| grid.cell(row, *column).is_empty());
        if row == 0 && is_first(row) {
            // A header over rows that are all one shorter has no values to compare.
            return empty
                .exactly_one()
                .ok()
                .filter(|column| *column < width)
                .map(|column| (row, column));
        }
        let shapes = (0..=width)
            .map(|column| class(grid.cell(row, column)))
            .collect_vec();
        let misfits = |dropped: usize| {
            let kept = shapes[..dropped].iter().chain(&shapes[dropped + 1..]);
            kept.zip(&usual)
                .filter(|(shape, usual)| usual.is_some() && shape != usual)
                .count()
        };
        let dropped = empty
            .by_ref()
            .take(NEIGHBOURS)
            .find(|column| misfits(*column) == 0)?;
        (misfits(width) > 0).then_some((row, dropped))
    });
    let slips = slips.collect_vec();
    grid.remove_cells(&slips);
    let lines = slips.iter().map(|(row, _)| grid.row(*row).number);
    (!slips.is_empty()).then(|| {
        Notice::repair(format!(
            "Removed one separator too many from {}, so that the cells fit their columns.",
            list_numbers("line", lines)
        ))
    })
}
