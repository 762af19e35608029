//! How large a table may be. The checker, the engine and exported code all refuse more.

/// The height of one table.
pub const MOST_ROWS: usize = 200_000_000;
/// The width of one table.
pub const MOST_COLUMNS: usize = 20_000;
