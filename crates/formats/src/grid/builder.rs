//! Gathers cells that come with their positions into a grid.

use reins_script::Problem;

use super::{Chunk, Grid, IrregularRows, Row, Span};
use crate::{budget, limits};

/// What a cell will still take once it has been gathered.
const CELL_BYTES: usize = 40;

#[derive(Default)]
pub struct GridBuilder {
    text: String,
    /// By row and column, both from 0.
    cells: Vec<((u32, u32), Span)>,
}

impl GridBuilder {
    /// `write` appends the cell's text.
    pub fn add(&mut self, at: (u32, u32), write: impl FnOnce(&mut String)) -> Result<(), Problem> {
        let start = self.text.len();
        write(&mut self.text);
        limits::check_bytes(self.text.len() as u64)?;
        if self.text.len() - start > limits::MOST_CELL_BYTES {
            return Err(limits::cell_too_long(&format!(
                "row {}",
                u64::from(at.0) + 1
            )));
        }
        if self.text.len() > start {
            self.cells.push((at, Span::of(start..self.text.len())));
        }
        Ok(())
    }

    /// Takes out cells, given in order by row from 1 and column from 0.
    pub fn remove(&mut self, places: &[(u32, usize)]) {
        if !places.is_empty() {
            let is_gone = |(row, column): (u32, u32)| {
                places
                    .binary_search(&(row.saturating_add(1), column as usize))
                    .is_ok()
            };
            self.cells.retain(|(at, _)| !is_gone(*at));
        }
    }

    /// The memory that the cells so far will take beyond what they have.
    pub fn remaining_memory(&self) -> usize {
        (budget::TEXT_FACTOR - 1) * self.text.len() + CELL_BYTES * self.cells.len()
    }

    pub fn into_grid(mut self) -> Result<Grid, Problem> {
        self.cells.sort_by_key(|(at, _)| *at);
        let rows = || self.cells.chunk_by(|(a, _), (b, _)| a.0 == b.0);
        let widths = || rows().map(|row| row[row.len() - 1].0.1 as usize + 1);
        let (height, width) = (rows().count(), widths().max().unwrap_or(0));
        limits::check_dimensions(1, width, 0)?;
        limits::check_dimensions(
            height,
            widths().sum::<usize>().div_ceil(height.max(1)),
            self.cells.len(),
        )?;
        let padding = widths().sum::<usize>().saturating_sub(self.cells.len());
        let _claim = budget::claim_blanks(padding)?;
        let mut chunk = IrregularRows::default();
        for (cells, width) in rows().zip(widths()) {
            let is_filled =
                |(_, span): &(_, Span)| !span.text(&self.text, "").trim_start().is_empty();
            if cells.iter().any(is_filled) {
                let (first, number) = (chunk.spans.len(), cells[0].0.0.saturating_add(1));
                chunk.spans.resize(first + width, Span::default());
                cells
                    .iter()
                    .for_each(|((_, column), span)| chunk.spans[first + *column as usize] = *span);
                let gap =
                    (number - 1).saturating_sub(chunk.rows.last().map_or(0, |above| above.number));
                let cells = width as u32;
                chunk.add(first, Row { cells, number, gap });
            }
        }
        let mut grid = Grid::new(self.text.into(), vec![Chunk::Irregular(chunk)]);
        grid.width = width;
        Ok(grid)
    }
}
