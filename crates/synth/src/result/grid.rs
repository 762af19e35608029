//! Small tables as plain cells, and what one has of the table that is wanted.

use std::hash::BuildHasher;

use foldhash::HashSet;
use itertools::Itertools;
use reins_table::Table;

use crate::formula::words;
use crate::trial::is_plain_number;

#[derive(Debug, Clone, Hash)]
pub struct Grid {
    pub names: Vec<String>,
    pub rows: Vec<Vec<String>>,
}

impl Grid {
    pub fn of(table: &Table) -> Grid {
        let mut rows = table.to_rows();
        // A computed `38.40` is the `38.4` that a person types.
        for index in table
            .columns()
            .iter()
            .positions(|column| !column.is_as_typed())
        {
            for cell in rows
                .iter_mut()
                .map(|row| &mut row[index])
                .filter(|cell| cell.contains('.'))
            {
                let short = cell.trim_end_matches('0').trim_end_matches('.').to_owned();
                if is_plain_number(&short) {
                    *cell = short;
                }
            }
        }
        Grid {
            names: table.names().map(str::to_owned).collect(),
            rows,
        }
    }

    pub fn height(&self) -> usize {
        self.rows.len()
    }

    pub fn width(&self) -> usize {
        self.names.len()
    }

    pub fn column(&self, index: usize) -> impl Iterator<Item = &str> + Clone {
        self.rows.iter().map(move |row| row[index].as_str())
    }

    /// The cells of a column that are not blank.
    pub fn filled(&self, index: usize) -> impl Iterator<Item = &str> + Clone {
        self.column(index).filter(|cell| !cell.is_empty())
    }

    pub fn fingerprint(&self) -> u64 {
        foldhash::fast::FixedState::default().hash_one(self)
    }
}

pub struct Target {
    pub grid: Grid,
    /// The search sees only the first rows of the input, so more rows than these may come out.
    pub is_start: bool,
    cells: HashSet<String>,
    /// Some of the wanted cells that the input holds, alone or within others.
    given: Vec<String>,
    /// The wanted names that the input does not have as names, and may have as cells.
    new_names: Vec<String>,
    /// For each column, in small letters.
    words: Vec<HashSet<String>>,
}

/// The mean worth of the items. None at all count as whole.
pub fn share<T>(items: impl Iterator<Item = T>, worth: impl Fn(T) -> f32) -> f32 {
    let (total, count) = items.fold((0.0, 0.0), |(total, count), item| {
        (total + worth(item), count + 1.0)
    });
    if count == 0.0 { 1.0 } else { total / count }
}

impl Target {
    pub fn new(input: &Grid, grid: Grid, is_start: bool) -> Target {
        let cells = grid
            .rows
            .iter()
            .flatten()
            .filter(|cell| !cell.is_empty())
            .cloned()
            .collect();
        let words = (0..grid.width())
            .map(|index| {
                grid.filled(index)
                    .flat_map(words)
                    .map(str::to_lowercase)
                    .collect()
            })
            .collect();
        // A number may be a total that merely equals some cell.
        let own: HashSet<&String> = input.rows.iter().flatten().collect();
        let is_copied = |index: &usize| {
            grid.filled(*index)
                .take(40)
                .all(|cell| own.iter().any(|own| own.contains(cell)))
        };
        let copied = (0..grid.width())
            .filter(is_copied)
            .flat_map(|index| grid.filled(index).take(40))
            .filter(|cell| cell.len() > 1 || own.contains(&(*cell).to_owned()));
        let texts = grid
            .rows
            .iter()
            .flatten()
            .filter(|cell| own.contains(cell) && cell.contains(char::is_alphabetic));
        let given = copied
            .chain(texts.map(String::as_str))
            .unique()
            .take(200)
            .map(str::to_owned)
            .collect();
        let new_names = grid
            .names
            .iter()
            .filter(|name| !input.names.contains(name))
            .cloned()
            .collect();
        Target {
            grid,
            new_names,
            is_start,
            cells,
            given,
            words,
        }
    }

    /// Whether some wanted column is made of words that the table does not have.
    pub fn is_foreign_to(&self, grid: &Grid) -> bool {
        let text = grid
            .rows
            .iter()
            .flatten()
            .chain(&grid.names)
            .join(" ")
            .to_lowercase();
        let is_foreign = |words: &HashSet<String>| {
            words.len() > 1
                && words
                    .iter()
                    .all(|word| word.starts_with(char::is_alphabetic) && !text.contains(word))
        };
        self.words.iter().any(is_foreign)
    }

    /// Whether some wanted cell is gone for good.
    pub fn is_lost_in(&self, grid: &Grid) -> bool {
        let all = || grid.rows.iter().flatten().chain(&grid.names);
        let held: HashSet<&String> = all().collect();
        self.given.iter().any(|cell| {
            !held.contains(cell) && !all().any(|own| own.len() > cell.len() && own.contains(cell))
        })
    }

    pub fn has(&self, cell: &str) -> bool {
        self.cells.contains(cell)
    }

    /// Whether the text is a wanted cell or name.
    pub fn has_anywhere(&self, text: &str) -> bool {
        self.has(text) || self.new_names.iter().any(|name| name == text)
    }

    /// Whether the cell is in this wanted column, or holds or is part of one of its cells.
    pub fn feeds(&self, cell: &str, column: usize) -> bool {
        let related = |wanted: &str| {
            wanted == cell
                || !self.has(cell)
                    && (wanted.len() > 1 && cell.contains(wanted)
                        || cell.len() > 1 && wanted.contains(cell))
        };
        !cell.is_empty() && self.grid.filled(column).any(related)
    }

    pub fn uses(&self, cell: &str) -> bool {
        self.has_anywhere(cell)
            || words(cell)
                .map(str::to_lowercase)
                .any(|word| self.words.iter().any(|words| words.contains(&word)))
    }

    /// The share of the wanted cells that are not yet cells of their own.
    pub fn missing_share(&self, grid: &Grid) -> f32 {
        let held: HashSet<&String> = grid.rows.iter().flatten().chain(&grid.names).collect();
        1.0 - share(self.cells.iter(), |cell| f32::from(held.contains(cell)))
    }
}
