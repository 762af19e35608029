//! Tries steps on the real tables.

use reins_script::spelling::read_number;
use reins_script::{Script, Step};
use reins_table::{Column, Table, Tables};

/// The table after the steps, if they run.
pub fn outcome(tables: &Tables, table: &str, steps: &[Step]) -> Option<Table> {
    let run = reins_execution::run(&Script::new(steps.iter().cloned()), tables).ok()?;
    run.tables.get(table).cloned()
}

/// Whether a cell is what was typed. `38.40` will do for `38.4`, but not the other way round.
pub fn agrees(cell: &str, typed: &str) -> bool {
    cell == typed
        || is_plain_number(typed)
            && cell.contains('.')
            && cell.trim_end_matches('0').trim_end_matches('.') == typed
}

/// Whether the text is a number with nothing in its spelling to keep.
pub fn is_plain_number(text: &str) -> bool {
    read_number(text, None)
        .and_then(|number| number.as_decimal())
        .is_some_and(|number| number.normalize().to_string() == text)
}

pub fn holds(column: &Column, examples: &[(usize, String)]) -> bool {
    examples
        .iter()
        .all(|(row, typed)| agrees(&column.cell(*row), typed))
}

/// Equal for columns that show the same cells.
pub fn fingerprint(column: &Column) -> u64 {
    use std::hash::BuildHasher;
    let hasher = foldhash::fast::FixedState::default();
    column
        .text()
        .iter()
        .fold(0, |so_far: u64, cell| hasher.hash_one((so_far, cell)))
}
