//! The memory that opening a file and storing its tables takes. A file's size says little of that:
//! it may be packed, or name one long text in a million cells. The costs are measured peaks.

use reins_script::Problem;
use reins_table::memory::{self, Claim};

/// The least memory for each byte of a text file: the text, its copy in a column, and that column
/// on its way to disk.
pub const TEXT_FACTOR: usize = 4;
/// A cell in a table that is mostly blank.
const PADDED_CELL: usize = 24;

/// What each of these bytes stands for: a row or a record, and then a cell.
const DELIMITED_COSTS: [(&[u8], usize); 2] = [(b"\n", 64), (b",;|\t", 12)];
const JSON_COSTS: [(&[u8], usize); 2] = [(b"{[", 120), (b",", 56)];
const SAMPLES: usize = 256;
const SAMPLE_BYTES: usize = 512;

pub fn claim(bytes: usize) -> Result<Claim, Problem> {
    memory::claim(bytes, || "It".into())
}

pub fn claim_blanks(cells: usize) -> Result<Claim, Problem> {
    claim(cells * PADDED_CELL)
}

pub fn claim_text(bytes: &[u8]) -> Result<Claim, Problem> {
    claim(estimate_text_memory(bytes))
}

/// The peak memory for reading and storing a text file, from samples of its bytes. Where cells are
/// short, their number counts for more than their text.
pub fn estimate_text_memory(bytes: &[u8]) -> usize {
    let text = bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(bytes);
    let costs = match text.trim_ascii_start() {
        [b'{' | b'[', ..] => JSON_COSTS,
        _ => DELIMITED_COSTS,
    };
    let parts = bytes.chunks((bytes.len() / SAMPLES).max(SAMPLE_BYTES));
    let of_part = |part: &[u8]| {
        let sample = &part[..part.len().min(SAMPLE_BYTES)];
        let cost = |byte| Some(costs.iter().find(|(marks, _)| marks.contains(byte))?.1);
        sample.iter().filter_map(cost).sum::<usize>() * part.len() / sample.len()
    };
    (2 * bytes.len() + parts.map(of_part).sum::<usize>()).max(TEXT_FACTOR * bytes.len())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn short_cells_weigh_more_than_their_text() {
        let per_line = |line: &str| estimate_text_memory(line.repeat(1 << 16).as_bytes()) >> 16;
        assert_eq!(per_line("1\n"), 68);
        assert_eq!(per_line("{\"a\":1}\n"), 136);
        assert_eq!(per_line(&format!("{}\n", "x".repeat(127))), 4 * 128);
        assert_eq!(estimate_text_memory(b""), 0);
    }
}
