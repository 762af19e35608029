//! What the reader is told about a text that is only one batch of a delimited file.

use std::ops::Range;

use reins_script::{Code, Problem};

use crate::formats::delimited::Dialect;

#[derive(Debug, Clone, Default)]
pub struct Portion {
    /// What the first batch showed. Every later one starts with the header's lines again.
    pub head: Option<Head>,
    /// How many lines of the file come before the text's own, the repeated header aside.
    pub lines_before: u32,
    /// The last lines belong to the next batch. They show whether a quoted cell closes.
    pub lines_ahead: usize,
    pub is_last: bool,
}

/// How a file of one plain table starts.
#[derive(Debug, Clone, PartialEq)]
pub struct Head {
    pub dialect: Dialect,
    /// The usual number of cells in a row.
    pub width: usize,
    /// The header's lines, counted from 1, and how many rows they are.
    pub lines: Range<u32>,
    pub rows: usize,
}

impl Portion {
    /// Where the batch's own lines end.
    pub fn end(&self, text: &str) -> usize {
        let mut breaks = memchr::memrchr_iter(b'\n', text.as_bytes());
        match self.is_last {
            true => text.len(),
            false => breaks.nth(self.lines_ahead).map_or(0, |at| at + 1),
        }
    }
}

/// `cause` says why the file cannot be read in batches.
pub fn needs_whole_file(cause: impl Into<String>) -> Problem {
    Problem::new(Code::TooLarge, cause)
}
