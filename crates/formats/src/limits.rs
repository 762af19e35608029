//! How much a file may hold. Each limit is far above real use.

use reins_script::wording::counted;
use reins_script::{Code, Problem};

/// The most that Reins reads. It holds for a file, for what it unpacks to, and for its text as UTF-8.
pub const MOST_BYTES: usize = 2_000_000_000;
pub const MOST_COLUMNS: usize = 20_000;
pub const MOST_CELL_BYTES: usize = 16_000_000;
pub const MOST_NESTING: usize = 64;
pub const MOST_TABLES: usize = 1_000;
const MOST_CELLS: usize = 500_000_000;
/// A table of more cells than this may not be mostly padding, which a tiny file can ask for.
const MOST_SPARSE_CELLS: usize = 50_000_000;

pub fn too_large(found: &str, most: &str) -> Problem {
    Problem::new(
        Code::TooLarge,
        format!("{found}, and Reins reads up to {most}."),
    )
}

pub fn check_bytes(bytes: u64) -> Result<(), Problem> {
    if bytes > MOST_BYTES as u64 {
        return Err(too_large(
            "It holds more than 2 GB",
            "2 GB. Split it into smaller files",
        ));
    }
    Ok(())
}

pub fn check_table_count(tables: usize) -> Result<(), Problem> {
    if tables > MOST_TABLES {
        return Err(too_large(
            &format!("It holds {}", counted(tables, "table")),
            &counted(MOST_TABLES, "table"),
        ));
    }
    Ok(())
}

pub fn cell_too_long(place: &str) -> Problem {
    too_large(
        &format!("A cell on {place} is longer than 16 MB"),
        "16 MB in a cell",
    )
}

/// `stored` is how many of the cells the file spells out.
pub fn check_dimensions(rows: usize, columns: usize, stored: usize) -> Result<(), Problem> {
    if columns > MOST_COLUMNS {
        return Err(too_large(
            &format!("It has {}", counted(columns, "column")),
            &counted(MOST_COLUMNS, "column"),
        ));
    }
    let most = stored
        .saturating_mul(20)
        .clamp(MOST_SPARSE_CELLS, MOST_CELLS);
    if rows.saturating_mul(columns) > most {
        let found = format!(
            "It has {} and {}",
            counted(rows, "row"),
            counted(columns, "column")
        );
        let most = format!(
            "{}, or {} when nearly all are empty",
            counted(MOST_CELLS, "cell"),
            counted(MOST_SPARSE_CELLS, "cell")
        );
        return Err(too_large(&found, &most));
    }
    Ok(())
}

/// How much an archive of this size may unpack to. Tables shrink by up to about a hundred times.
pub fn unpacked_size_limit(packed: usize) -> u64 {
    packed.saturating_mul(300).clamp(256_000_000, MOST_BYTES) as u64
}

pub fn check_unpacked_size(bytes: u64, most: u64) -> Result<(), Problem> {
    if bytes > most {
        return Err(too_large(
            "It unpacks to too much",
            "2 GB from an archive, and above 256 MB only 300 times the archive's own size",
        ));
    }
    Ok(())
}
