//! From the corpus in `training/` to lessons.

mod compose;
mod corpus;
mod lesson;

use std::fs;

pub use compose::{Composer, Example};
pub use corpus::{Block, parse_corpus};
pub use lesson::{Lesson, action_names};

const FOLDER: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../../training");
/// One block in this many is kept out of training, to measure on.
const HELD_OUT: usize = 25;

/// Every block of the corpus, or what is wrong with it.
pub fn read_corpus() -> Result<Vec<Block>, String> {
    let entries = fs::read_dir(format!("{FOLDER}/corpus")).map_err(|error| error.to_string())?;
    let mut paths: Vec<_> = entries.flatten().map(|entry| entry.path()).collect();
    paths.sort();
    let mut blocks = Vec::new();
    for path in paths {
        let text = fs::read_to_string(&path).map_err(|error| error.to_string())?;
        let read = parse_corpus(&text);
        blocks.extend(read.map_err(|faults| format!("{}:{}", path.display(), faults.join("\n")))?);
    }
    Ok(blocks)
}

impl Block {
    /// Decided by its first request, so that adding blocks moves no other.
    pub fn is_held_out(&self) -> bool {
        let first = self
            .requests
            .iter()
            .flatten()
            .take(1)
            .flat_map(|clause| clause.words.bytes());
        first.map(usize::from).sum::<usize>() % HELD_OUT == 0
    }
}
