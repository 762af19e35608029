//! Finds the wanted rows and columns among those of a table.

use itertools::Itertools;

use super::grid::Grid;
use crate::formula::words;

/// How many pairs of rows one alignment may compare.
const MOST_COMPARISONS: usize = 4000;

#[derive(Debug, Clone, PartialEq)]
pub enum Origin {
    Column(usize),
    /// The column on some rows, and blank on the others.
    Part(usize),
    Blank,
    /// It takes a formula.
    Computed,
}

#[derive(Debug, Clone)]
pub struct Alignment {
    /// For each wanted row, in order.
    pub rows: Vec<usize>,
    /// For each wanted column.
    pub columns: Vec<Origin>,
}

pub fn align(grid: &Grid, wanted: &Grid) -> Option<Alignment> {
    if grid.height() < wanted.height() {
        return None;
    }
    let holds = |own: usize, index: usize| {
        let mut cells = grid.column(own);
        wanted.column(index).all(|cell| cells.contains(&cell))
    };
    let sources: Vec<Vec<usize>> = (0..wanted.width())
        .map(|index| (0..grid.width()).filter(|own| holds(*own, index)).collect())
        .collect();
    let mut search = Search {
        grid,
        wanted,
        rows: Vec::new(),
        comparisons: 0,
    };
    let sources = search.extend(&sources)?;
    let mut columns: Vec<Origin> = Vec::new();
    for (index, sources) in sources.iter().enumerate() {
        let last = columns.iter().rev().find_map(|origin| {
            if let Origin::Column(own) = origin {
                Some(*own)
            } else {
                None
            }
        });
        let best = sources.iter().min_by_key(|own| {
            (
                columns.contains(&Origin::Column(**own)),
                grid.names[**own] != wanted.names[index],
                Some(**own) < last,
            )
        });
        let is_blank = wanted.filled(index).next().is_none();
        let is_part = |own: &usize| {
            search
                .rows
                .iter()
                .zip(wanted.column(index))
                .all(|(row, cell)| cell.is_empty() || grid.rows[*row][*own] == cell)
        };
        columns.push(match best {
            Some(own) if !(is_blank && columns.contains(&Origin::Column(*own))) => {
                Origin::Column(*own)
            }
            _ if is_blank => Origin::Blank,
            _ => (0..grid.width())
                .find(is_part)
                .map_or(Origin::Computed, Origin::Part),
        });
    }
    Some(Alignment {
        rows: search.rows,
        columns,
    })
}

struct Search<'a> {
    grid: &'a Grid,
    wanted: &'a Grid,
    rows: Vec<usize>,
    comparisons: usize,
}

impl Search<'_> {
    /// Places the next wanted row. `sources` are the columns that each wanted one may still come from.
    fn extend(&mut self, sources: &[Vec<usize>]) -> Option<Vec<Vec<usize>>> {
        let Some(cells) = self.wanted.rows.get(self.rows.len()) else {
            return Some(sources.to_vec());
        };
        let spare = self.grid.height() - self.wanted.height();
        for row in self.rows.last().map_or(0, |last| last + 1)..=self.rows.len() + spare {
            self.comparisons += 1;
            if self.comparisons > MOST_COMPARISONS {
                return None;
            }
            let own = &self.grid.rows[row];
            let narrowed = |(sources, cell): (&Vec<usize>, &String)| {
                let left: Vec<usize> = sources
                    .iter()
                    .copied()
                    .filter(|source| own[*source] == *cell)
                    .collect();
                // Where rows may be left out, a computed cell must show which row it comes from.
                let fits = if sources.is_empty() {
                    spare == 0 || is_made_of(cell, own)
                } else {
                    !left.is_empty() || spare == 0
                };
                fits.then_some(left)
            };
            let Some(narrowed) = sources
                .iter()
                .zip(cells)
                .map(narrowed)
                .collect::<Option<Vec<_>>>()
            else {
                continue;
            };
            self.rows.push(row);
            if let Some(found) = self.extend(&narrowed) {
                return Some(found);
            }
            self.rows.pop();
        }
        None
    }
}

/// Whether most of a cell's words are in the row.
pub fn is_made_of(cell: &str, row: &[String]) -> bool {
    let text = row.join(" ").to_lowercase();
    let (found, missing): (Vec<&str>, Vec<&str>) = words(cell).partition(|word| {
        if word.len() > 2 {
            text.contains(&word.to_lowercase())
        } else {
            words(&text).any(|own| own.starts_with(&word.to_lowercase()))
        }
    });
    found.len() >= missing.len()
}
