//! Finds the header of one table, below any preamble of titles and comments.

use std::ops::Range;

use itertools::Itertools;

use super::block::Block;
use super::labels::{self, is_import_id, is_labels, is_unit};
use super::stub::{self, Stub};
use crate::shape::{Shape, count_words};

/// How far down a header is looked for.
const DEEPEST: usize = 100;
const MOST_ROWS: usize = 4;
const CAPTIONS: &[&str] = &["table", "tabelle", "tableau", "tabla", "tabella", "figure"];

#[derive(Debug, Clone, PartialEq)]
pub struct Header {
    /// The rows that name the columns; empty if there is no header. What is above them is set aside.
    pub names: Range<usize>,
    /// What the row under those is, if it has only words on the left.
    pub stub: Option<Stub>,
    /// The first row of data.
    pub body: usize,
}

impl Header {
    pub fn on(names: Range<usize>) -> Header {
        Header {
            body: names.end,
            names,
            stub: None,
        }
    }

    /// The row of its own on which the first columns are named.
    pub fn stub_row(&self) -> Option<usize> {
        (self.stub == Some(Stub::Names)).then_some(self.names.end)
    }

    /// The rows of units or labels.
    pub fn labels(&self) -> Range<usize> {
        self.stub_row().map_or(self.names.end, |row| row + 1)..self.body
    }
}

pub fn find(block: &Block) -> Header {
    if block.len() == 0 {
        return Header::on(0..0);
    }
    let row = find_widest_names(block, find_first_full_row(block));
    if !is_data(block, row) {
        return extend_downward(block, find_top_row(block, row)..row + 1);
    }
    // Sparse rows of data may come before the first full one.
    let first = (0..row)
        .rev()
        .take_while(|above| is_data(block, *above) && block.gap(above + 1) == 0)
        .last()
        .unwrap_or(row);
    match first.checked_sub(1) {
        Some(above) if is_sparse_header(block, above) => {
            Header::on(find_top_row(block, above)..first)
        }
        _ => Header::on(first..first),
    }
}

/// How many rows at the top are a block of `#` comments, whatever separators they hold. The last
/// stays if data follows it, since it may name the columns.
pub fn count_comments(block: &Block) -> usize {
    let count = count_comment_lines((0..block.len()).map(|row| block.first_cell(row)));
    count - usize::from(count > 0 && is_data(block, count))
}

/// The lines that begin with `#`, if there are several, most are not codes such as `#1001`, and others follow.
pub fn count_comment_lines<'a>(lines: impl Iterator<Item = &'a str>) -> usize {
    let mut lines = lines.map(|line| line.trim_start_matches('"')).peekable();
    let comments = lines
        .peeking_take_while(|line| line.starts_with('#') || line.is_empty())
        .collect_vec();
    let Some(next) = lines.next() else {
        return 0;
    };
    // Codes such as `#N1`, colours and tags begin rows that are like the others.
    let separators = |line: &str| line.matches([',', ';', '\t', '|']).count();
    let is_row = |line: &&&str| {
        let mut word = line
            .chars()
            .skip(1)
            .take_while(|letter| letter.is_alphanumeric());
        word.clone().any(|letter| letter.is_ascii_digit())
            || word.clone().count() >= 3 && word.clone().all(|letter| letter.is_ascii_hexdigit())
            || word.next().is_some() && separators(line) > 0 && separators(line) == separators(next)
    };
    if comments.len() >= 3 && comments.iter().filter(is_row).count() * 2 < comments.len() {
        comments.len()
    } else {
        0
    }
}

/// The first row that is as full as the rows of a table are.
fn find_first_full_row(block: &Block) -> usize {
    let usual = block.usual_fill(0);
    if usual == 1 {
        let is_title = |row: usize| {
            block.first_cell(row).starts_with("# ")
                || block.gap(row + 1) > 0 && block.is_prose(row) && row < 3
        };
        return (0..block.len().saturating_sub(2).min(DEEPEST))
            .take_while(|row| is_title(*row))
            .count();
    }
    let is_remark = |row: usize| {
        block.count_filled(row) <= 2
            && block.first_cell(row).ends_with(':')
            && !block.cells(row).all(|(_, cell)| cell.ends_with(':'))
    };
    // In `Sales, 2024` the comma is the title's own, if the lines below have no spaces after theirs.
    let is_spaced = |row: usize| {
        block
            .cells(row)
            .skip(1)
            .all(|(column, _)| block.grid.cell(block.rows[row], column).starts_with(' '))
    };
    let is_comment = |row: usize| {
        block.first_cell(row).starts_with('#')
            && (block.count_filled(row) < usual
                || block.count_filled(row) > usual && is_spaced(row))
            && block.first_cell(row).contains(' ')
    };
    let is_sentence = |row: usize| {
        row + 2 < block.len()
            && block.is_prose(row)
            && is_spaced(row)
            && !is_spaced(row + 1)
            && !is_spaced(row + 2)
            && !block.compare_row(row + 1, block.len()).is_data()
    };
    let is_full = |row: &usize| {
        block.count_filled(*row) * 2 > usual
            && !is_remark(*row)
            && !is_comment(*row)
            && !is_caption(block, *row)
            && !is_sentence(*row)
    };
    let Some(row @ 1..) = (0..block.len().min(DEEPEST)).find(is_full) else {
        return 0;
    };
    let below = row..block.len().min(row + 30);
    let is_table = below
        .clone()
        .filter(|row| block.count_filled(*row) > 1)
        .count()
        * 2
        > below.len();
    if is_table
        || block.gap(row) > 0
        || block.is_prose(0)
        || block.compare_row(row, block.len()).is_names()
    {
        row
    } else {
        0
    }
}

/// A title with a remark beside it, such as `Table 2, £ millions` or `Rota, Contact: Ann`.
fn is_caption(block: &Block, row: usize) -> bool {
    let is_numbered = |(word, rest): (&str, &str)| {
        CAPTIONS.contains(&word.to_lowercase().as_str())
            && rest.starts_with(|c: char| c.is_ascii_digit())
    };
    let has_label = |(_, cell): (usize, &str)| cell.contains(": ");
    row + 2 < block.len()
        && block.count_filled(row) == 2
        && block.count_filled(row + 1) > 2
        && (block
            .first_cell(row)
            .split_once(' ')
            .is_some_and(is_numbered)
            || block.cells(row).any(has_label)
                && block.extent(row).len() > 2
                && !block.compare_row(row + 1, block.len()).is_data())
}

/// A later row is the header if it is wider than all before it, as the rows below it are too.
fn find_widest_names(block: &Block, first: usize) -> usize {
    let (mut header, mut widest) = (first, block.count_filled(first));
    for row in first + 1..block.len().min(first + 20) {
        if block.count_filled(row) > widest && block.usual_fill(row + 1) > widest {
            let comparison = block.compare_row(row, block.len());
            let is_all_words = || {
                block
                    .cells(row)
                    .all(|(_, cell)| Shape::of(cell) == Shape::Word)
            };
            let is_apart =
                comparison.alike == 0 && block.gap(row) > 0 && row > first + 1 && is_all_words();
            if !(comparison.is_names()
                && (comparison.alone > 0 || block.gap(row) > 0)
                && !repeats_below(block, row)
                || is_apart)
            {
                break;
            }
            // Values beside a name, under a header with a blank corner, are the first row of data.
            if block.count_filled(row) == widest + 1 && block.gap(row) == 0 && !is_all_words() {
                break;
            }
            header = row;
        }
        widest = widest.max(block.count_filled(row));
    }
    header
}

/// Whether most of a row's words turn up again in their columns, as names do not.
fn repeats_below(block: &Block, row: usize) -> bool {
    let sample = block.sample(row, block.len());
    let repeats = block.cells(row).take(100).filter(|(column, cell)| {
        sample
            .iter()
            .any(|below| block.cell(*below, *column) == *cell)
    });
    repeats.count() * 2 > block.count_filled(row).min(100)
}

fn is_data(block: &Block, row: usize) -> bool {
    if block.sample(row, block.len()).is_empty() {
        let values = block.cells(row).filter(|(_, cell)| {
            !matches!(Shape::of(cell), Shape::Word | Shape::Year | Shape::Missing)
        });
        return values.count() * 2 >= block.count_filled(row).max(1);
    }
    let (comparison, sample) = (
        block.compare_row(row, block.len()),
        block.sample(row, block.len()),
    );
    let recurs = |(column, cell): (usize, &str)| {
        sample
            .iter()
            .any(|below| block.cell(*below, column) == cell)
    };
    comparison.is_data()
        || comparison.unlike == 0 && block.count_filled(row) > 1 && block.cells(row).all(recurs)
}

/// A row with few names over data is a header rather than a title if it is laid out like the data.
fn is_sparse_header(block: &Block, row: usize) -> bool {
    let is_in_line = block.grid.is_sheet()
        || block.row(row).cells == block.row(row + 1).cells
        || block.count_filled(row) > 1;
    let is_title =
        block.count_filled(row) == 1 && block.is_prose(row) || block.first_cell(row).ends_with(':');
    block.gap(row + 1) == 0 && is_in_line && !is_title
}

/// Whether the names in these rows leave columns without a name, or with the same one.
pub fn has_ambiguous_names(block: &Block, rows: Range<usize>, columns: Range<usize>) -> bool {
    let name = |column: usize| {
        rows.clone()
            .map(|row| block.cell(row, column))
            .collect_vec()
    };
    let names = columns.map(name).collect_vec();
    !names.iter().all_unique()
        || names
            .iter()
            .any(|name| name.iter().all(|part| part.is_empty()))
}

/// The first of the rows of group names that stand over the header.
fn find_top_row(block: &Block, header: usize) -> usize {
    let is_group_row = |row: &usize| {
        let (row, extent) = (*row, block.extent(header));
        let is_label = |(_, cell): (usize, &str)| {
            matches!(Shape::of(cell), Shape::Word | Shape::Year)
                && !cell.ends_with(':')
                && !cell.starts_with('#')
        };
        let merged = block.grid.merged.iter().filter(|area| {
            area.rows.start == block.number(row) && block.columns.contains(&area.columns.start)
        });
        let is_indented = block.extent(row).start > extent.start;
        let is_repeated = !block.cells(header).map(|(_, cell)| cell).all_unique();
        let fills_a_hole = block
            .cells(row)
            .any(|(column, _)| block.cell(header, column).is_empty());
        let is_first =
            row == 0 || block.gap(row) > 0 || block.count_filled(row - 1) == 1 || is_repeated;
        let is_needed =
            is_repeated || fills_a_hole || is_indented && is_first || merged.count() > 1;
        // pandas names its one column of values above the row that names its index.
        let names_last = header + 1 < block.len()
            && !extent.is_empty()
            && block.extent(row) == (extent.end..block.extent(header + 1).end);
        block.gap(row + 1) == 0
            && (block.count_filled(row) > 1 || names_last)
            && is_needed
            && !is_caption(block, row)
            && block.cells(row).all(is_label)
    };
    (header.saturating_sub(MOST_ROWS - 1)..header)
        .rev()
        .take_while(is_group_row)
        .last()
        .unwrap_or(header)
}

/// Takes in further rows of names, and passes over rows of units or labels.
fn extend_downward(block: &Block, names: Range<usize>) -> Header {
    let is_import_ids = |row: &usize| is_import_id(block.first_cell(*row));
    if let Some(row) = (names.end..block.len().min(names.end + 2)).find(is_import_ids) {
        return Header {
            body: row + 1,
            ..Header::on(names)
        };
    }
    let mut head = Header::on(names);
    while head.body + 1 < block.len()
        && head.body - head.names.start < MOST_ROWS
        && block.gap(head.body) == 0
    {
        let row = head.body;
        if block.same_cells(row, head.names.end - 1) || repeats_below(block, row) {
            break;
        } else if row == head.names.end
            && (completes_names(block, head.names.clone(), row) || names_corner(block, row))
        {
            head = Header::on(head.names.start..row + 1);
        } else if is_labels(block, head.names.end - 1, row) {
            head.body += 1;
        } else {
            break;
        }
    }
    if head.body == head.names.end && head.body < block.len() {
        head.stub = stub::find_under(block, head.names.clone());
        if let Some(row) = head.stub_row() {
            head.body = row + 1;
            return head;
        }
    }
    if let Some(body) =
        labels::find_first_keyed_row(block, head.names.end).filter(|body| *body > head.body)
    {
        // A logger writes a longer line about itself above the names.
        let width = block.usual_fill(body);
        if head.names.len() == 1
            && block.row(head.names.start).cells > block.row(body).cells
            && block.count_filled(head.names.start) > width
            && block.count_filled(head.names.end) == width
        {
            head.names = head.names.end..head.names.end + 1;
        }
        (head.stub, head.body) = (None, body);
    }
    head
}

/// Whether a row names the first column, which the header above leaves blank.
fn names_corner(block: &Block, row: usize) -> bool {
    let (start, sample) = (block.extent(row).start, block.sample(row, block.len()));
    let is_words = |row: usize| {
        block
            .cells(row)
            .all(|(_, cell)| Shape::of(cell) == Shape::Word)
    };
    if sample.len() < 3 || !is_words(row) || block.column_class(&sample, start).is_some() {
        return false;
    }
    let unlike = block.compare_row(row, block.len()).unlike;
    start < block.extent(row - 1).start && unlike > 1 && unlike + 1 == block.count_filled(row)
}

/// Whether a row holds untidy values such as `12 kg` or `about 5`, which are not labels.
fn has_amounts(block: &Block, row: usize) -> bool {
    block.cells(row).any(|(_, cell)| {
        count_words(cell) < 4 && !is_unit(cell) && cell.contains(|c: char| c.is_ascii_digit())
    })
}

/// Whether the row under a header tells apart columns that the header leaves alike or unnamed.
fn completes_names(block: &Block, names: Range<usize>, row: usize) -> bool {
    let (extent, start) = (block.extent(row), block.extent(row + 1).start);
    // A blank over the first column is usual, and leaves nothing to complete.
    let columns = extent
        .start
        .max(start + usize::from(block.cell(row - 1, start).is_empty()))
        ..extent.end;
    let is_name = |(_, cell): (usize, &str)| matches!(Shape::of(cell), Shape::Word | Shape::Year);
    if !has_ambiguous_names(block, names, columns) || !block.cells(row).all(is_name) {
        return false;
    }
    let comparison = block.compare_row(row, block.len());
    let is_indented = extent.start > start
        && block
            .sample(row, block.len())
            .iter()
            .all(|below| !block.cell(*below, start).is_empty());
    comparison.alike == 0
        && (comparison.unlike > 1
            || is_indented && block.count_filled(row) > 1 && !has_amounts(block, row))
}
