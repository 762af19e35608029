//! How far a table is from the one that is wanted: wanted rows should lie in single rows, and
//! wanted columns in single columns.

use std::ops::Range;

use foldhash::HashMap;
use itertools::Itertools;

use super::grid::{Grid, Target, share};

/// How many of the wanted rows a table is measured against.
const WANTED_ROWS: usize = 6;
const CELLS_OF_A_ROW: usize = 12;
const WANTED_COLUMNS: usize = 16;
const OWN_ROWS: usize = 150;
const OWN_COLUMNS: usize = 40;

pub struct Heuristic<'a> {
    target: &'a Target,
    /// The filled cells of the measured rows, each with its column.
    cells: Vec<(usize, &'a str)>,
    /// Where each measured row's first cells are in `cells`.
    rows: Vec<Range<usize>>,
    /// The `cells` that a text is like, and how much. Tables in a search share most of their texts.
    likenesses: HashMap<String, Vec<(usize, f32)>>,
}

fn likeness(own: &str, wanted: &str) -> Option<f32> {
    let holds = |whole: &str, part: &str| part.len() > 1 && whole.contains(part);
    if own == wanted {
        Some(1.0)
    } else {
        (holds(own, wanted) || holds(wanted, own)).then_some(0.6)
    }
}

impl<'a> Heuristic<'a> {
    pub fn new(target: &'a Target) -> Self {
        let (mut cells, mut rows) = (Vec::new(), Vec::new());
        let wanted = &target.grid;
        for row in (wanted.rows.iter()).step_by(wanted.height() / WANTED_ROWS + 1) {
            let start = cells.len();
            let all = row.iter().map(String::as_str).enumerate();
            cells.extend(all.filter(|(_, cell)| !cell.is_empty()));
            rows.push(start..cells.len().min(start + CELLS_OF_A_ROW));
        }
        Heuristic {
            target,
            cells,
            rows,
            likenesses: HashMap::default(),
        }
    }

    /// A guess at the cost of the steps that are left.
    pub fn distance(&mut self, grid: &Grid) -> f32 {
        let mut together = vec![0.0_f32; self.rows.len()];
        let mut in_columns = vec![vec![0.0_f32; self.cells.len()]; grid.width()];
        for row in grid.rows.iter().take(OWN_ROWS).chain([&grid.names]) {
            let mut in_row = vec![0.0_f32; self.cells.len()];
            for (own, in_column) in row.iter().zip(&mut in_columns) {
                for &(cell, worth) in self.likenesses(own) {
                    in_row[cell] = in_row[cell].max(worth);
                    in_column[cell] = in_column[cell].max(worth);
                }
            }
            for (best, cells) in together.iter_mut().zip(&self.rows) {
                *best = best.max(share(cells.clone(), |cell| in_row[cell]));
            }
        }
        let wanted = &self.target.grid;
        let short =
            |own: usize, wanted: usize| (wanted as f32 / own.max(1) as f32).ln().clamp(0.0, 1.5);
        9.0 * (1.0 - share(together.into_iter(), |best| best))
            + 9.0 * (1.0 - self.match_columns(grid, &in_columns))
            + 1.5
                * (short(grid.height() + 1, wanted.height()) + short(grid.width(), wanted.width()))
    }

    fn likenesses(&mut self, own: &str) -> &[(usize, f32)] {
        if !self.likenesses.contains_key(own) {
            let cells = self.cells.iter().enumerate();
            let like = cells.filter_map(|(at, (_, cell))| Some((at, likeness(own, cell)?)));
            self.likenesses.insert(own.to_owned(), like.collect());
        }
        &self.likenesses[own]
    }

    /// How well each wanted column is met by one column of the table.
    fn match_columns(&self, grid: &Grid, in_columns: &[Vec<f32>]) -> f32 {
        let target = self.target;
        share(0..target.grid.width().min(WANTED_COLUMNS), |index| {
            let cells = self.cells.iter().positions(|(column, _)| *column == index);
            let met = |(own, in_column): (usize, &Vec<f32>)| {
                let found = share(cells.clone(), |cell| in_column[cell]);
                if found == 0.0 || target.is_start {
                    return found;
                }
                let feeds = |cell| f32::from(target.feeds(cell, index));
                found * (0.6 + 0.4 * share(grid.filled(own).take(12), feeds))
            };
            let columns = in_columns.iter().take(OWN_COLUMNS).enumerate();
            columns.map(met).fold(0.0, f32::max)
        })
    }
}
