//! Tells whether a text holds one of a column's values, of which there may be millions.

use std::collections::HashSet;
use std::hash::{DefaultHasher, Hash, Hasher};

use reins_table::Column;

use super::text::words;

/// A shorter value, such as an age, says nothing by itself.
pub(crate) const MIN_IDENTIFYING_LETTERS: usize = 4;
/// A longer value is known by its start.
const MOST_WORDS: usize = 8;
const SAMPLED_ROWS: usize = 1000;

/// A hash of each value's words, in lower case.
pub(crate) struct ValueHashes(HashSet<u64>);

/// A hash of the first word, of the first two, and so on.
fn hash_prefixes<'a>(words: impl Iterator<Item = &'a str>) -> impl Iterator<Item = u64> {
    words
        .take(MOST_WORDS)
        .scan(DefaultHasher::new(), |hasher, word| {
            word.hash(hasher);
            Some(hasher.finish())
        })
}

impl ValueHashes {
    pub(crate) fn of(columns: &[Column]) -> Self {
        let (mut hashes, mut seen) = (HashSet::new(), HashSet::new());
        for column in columns {
            column.for_each_stored_cell(&mut seen, &mut |cell| {
                if cell.trim().len() >= MIN_IDENTIFYING_LETTERS {
                    hashes.extend(hash_prefixes(words(&cell.to_lowercase())).last());
                }
            });
        }
        Self(hashes)
    }

    pub(crate) fn occur_in(&self, text: &str) -> bool {
        let text = text.to_lowercase();
        let words: Vec<_> = words(&text).collect();
        (0..words.len())
            .any(|at| hash_prefixes(words[at..].iter().copied()).any(|hash| self.0.contains(&hash)))
    }

    /// Whether they are in most of a column's cells.
    pub(crate) fn fill_most_of(&self, column: &Column) -> bool {
        let cells = (0..column.len()).filter_map(|row| column.optional_cell(row));
        let held: Vec<_> = cells
            .take(SAMPLED_ROWS)
            .map(|cell| self.occur_in(&cell))
            .collect();
        2 * held.iter().filter(|is_held| **is_held).count() >= held.len().max(1)
    }
}
