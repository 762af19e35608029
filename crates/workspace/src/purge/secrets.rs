//! Tells whether a text holds one of a column's values, of which there may be millions.

use std::collections::HashSet;
use std::hash::{DefaultHasher, Hash, Hasher};

use reins_table::Column;

/// A shorter value, such as an age, says nothing by itself.
pub const TELLING_LETTERS: usize = 4;
/// A longer value is known by its start.
const MOST_WORDS: usize = 8;
const SAMPLED_ROWS: usize = 1000;

/// A hash of each value's words, in lower case.
pub struct Secrets(HashSet<u64>);

pub fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split(|letter: char| !letter.is_alphanumeric())
        .filter(|word| !word.is_empty())
}

/// A hash of the first word, of the first two, and so on.
fn starts<'a>(words: impl Iterator<Item = &'a str>) -> impl Iterator<Item = u64> {
    words
        .take(MOST_WORDS)
        .scan(DefaultHasher::new(), |hasher, word| {
            word.hash(hasher);
            Some(hasher.finish())
        })
}

impl Secrets {
    pub fn of(columns: &[Column]) -> Self {
        let (mut hashes, mut seen) = (HashSet::new(), HashSet::new());
        for column in columns {
            column.each_stored_cell(&mut seen, &mut |cell| {
                if cell.trim().len() >= TELLING_LETTERS {
                    hashes.extend(starts(words(&cell.to_lowercase())).last());
                }
            });
        }
        Self(hashes)
    }

    pub fn are_in(&self, text: &str) -> bool {
        let text = text.to_lowercase();
        let words: Vec<_> = words(&text).collect();
        (0..words.len())
            .any(|at| starts(words[at..].iter().copied()).any(|hash| self.0.contains(&hash)))
    }

    /// Whether they are in most of a column's cells.
    pub fn fill(&self, column: &Column) -> bool {
        let cells = (0..column.len()).filter_map(|row| column.shown(row));
        let held: Vec<_> = cells
            .take(SAMPLED_ROWS)
            .map(|cell| self.are_in(&cell))
            .collect();
        2 * held.iter().filter(|is_held| **is_held).count() >= held.len().max(1)
    }
}
