//! Tells footnotes and page furniture from rows of data that are merely sparse.

use itertools::Itertools;

use super::block::Block;
use crate::read::shape::{Shape, words};

const MOST_NOTES: usize = 200;
/// How footnotes begin, in lower case.
const MARKS: &[&str] = &[
    "note:",
    "notes:",
    "source:",
    "sources:",
    "footnote",
    "nb:",
    "n.b.",
    "copyright ",
    "©",
    "* ",
    "** ",
    "†",
    "# ",
    "```",
    "(1) ",
    "[1] ",
    "1) ",
    "(a) ",
    "___",
    "quelle:",
    "anmerkung:",
    "hinweis:",
    "fuente:",
    "nota:",
    "fonte:",
    "bron:",
    "source :",
    "note :",
    "generated ",
    "exported ",
    "printed ",
    "end of report",
];
const PAGE_WORDS: &[&str] = &["page ", "seite ", "página ", "pagina "];

fn starts_with_any(cell: &str, starts: &[&str]) -> bool {
    let start: String = cell.chars().take(20).flat_map(char::to_lowercase).collect();
    starts.iter().any(|word| start.starts_with(word))
}

pub fn is_marked(cell: &str) -> bool {
    let counts_rows =
        cell.starts_with('(') && (cell.ends_with(" rows)") || cell.ends_with(" affected)"));
    starts_with_any(cell, MARKS) || counts_rows || cell.starts_with('*') && words(cell) > 1
}

/// Whether a row is a page number, or the title from above `header` printed again.
pub fn is_page_furniture(block: &Block, row: usize, header: usize) -> bool {
    let is_page_number = |(_, cell): (usize, &str)| {
        starts_with_any(cell, PAGE_WORDS) && cell.ends_with(|c: char| c.is_ascii_digit())
    };
    block.filled(row) <= 2 && block.cells(row).any(is_page_number)
        || (header.saturating_sub(10)..header).any(|title| block.same_cells(title, row))
}

/// The first row of the notes below a table whose data starts at `body`.
pub fn start(block: &Block, body: usize) -> usize {
    let usual = block.usual_fill(body.saturating_sub(1));
    let is_thin = |row: &usize| {
        let is_labelled = block.filled(*row) == 2 && block.first_cell(*row).ends_with(':');
        let has_values = || {
            block
                .cells(*row)
                .any(|(_, cell)| !matches!(Shape::of(cell), Shape::Word | Shape::Address))
        };
        let is_marked = block.filled(*row) < usual && is_marked(block.first_cell(*row));
        is_labelled || is_marked || block.filled(*row) <= (usual / 3).max(1) && !has_values()
    };
    let thin = (body..block.len())
        .rev()
        .take(MOST_NOTES)
        .take_while(is_thin)
        .last()
        .unwrap_or(block.len());
    if usual == 1 {
        return (thin.max(body + 1)..block.len())
            .find(|row| block.gap(*row) > 0 && is_marked(block.first_cell(*row)))
            .unwrap_or(block.len());
    }
    if thin == body {
        return (body..block.len())
            .find(|row| is_marked(block.first_cell(*row)))
            .unwrap_or(block.len());
    }
    let data = (body.max(thin.saturating_sub(50))..thin).collect_vec();
    let is_misplaced = |row: usize| {
        block.cells(row).any(|(column, _)| {
            block
                .class(&data, column)
                .is_some_and(|(_, is_pure)| is_pure)
        })
    };
    let is_long = |row: usize| {
        let longest = |column: usize| {
            data.iter()
                .map(|row| block.cell(*row, column).len())
                .max()
                .unwrap_or(0)
        };
        block
            .cells(row)
            .any(|(column, cell)| words(cell) >= 5 && cell.len() > longest(column) * 2)
    };
    let is_note = |row: &usize| {
        let is_unseparated = !block.grid.is_sheet() && block.row(*row).cells == 1;
        let is_apart =
            block.gap(*row) > 0 && (block.is_prose(*row) || is_misplaced(*row) || is_unseparated);
        is_apart
            || is_marked(block.first_cell(*row))
            || is_long(*row)
            || is_misplaced(*row) && block.is_prose(*row) && block.filled(*row) == 1
    };
    // Words scattered under columns of values are a remark from their first row on.
    let is_scattered = block.len() - thin >= 3
        && usual >= 4
        && (thin..block.len())
            .any(|row| is_misplaced(row) && block.extent(row).start > block.extent(thin - 1).start);
    if is_scattered {
        thin
    } else {
        (thin..block.len()).find(is_note).unwrap_or(block.len())
    }
}
