//! Splits a sheet into its tables: those under one another, then those side by side.

use std::ops::Range;

use itertools::Itertools;

use super::block::Block;
use super::{footer, header};
use crate::shape::{Shape, parse_number};

/// How many rows of titles may stand between a gap and the header that follows it.
const MOST_TITLES: usize = 5;
/// A longer list of labelled values is a table, not the details of an export.
const MOST_DETAILS: usize = 30;
const MOST_SIDE_NOTES: usize = 12;

/// The cells of one table, titles and footnotes included.
pub struct Region<'a> {
    pub block: Block<'a>,
    /// Rows of the grid further up that hold only titles or details.
    pub preamble: Vec<u32>,
    /// Remarks beside the table, each by its row of the grid and its column.
    pub beside: Vec<(u32, usize)>,
}

impl<'a> Region<'a> {
    pub fn new(block: Block<'a>) -> Region<'a> {
        Region {
            block,
            preamble: Vec::new(),
            beside: Vec::new(),
        }
    }
}

pub fn split<'a>(whole: &Block<'a>) -> Vec<Region<'a>> {
    let mut sections = split_vertically(whole);
    let mut preamble = Vec::new();
    while sections.len() > 1 && is_preamble(&whole.slice(sections[0].clone())) {
        preamble.extend(&whole.rows[sections.remove(0)]);
    }
    let mut regions = sections
        .into_iter()
        .flat_map(|rows| split_horizontally(whole.slice(rows)))
        .collect_vec();
    if let Some(first) = regions.first_mut() {
        first.preamble = preamble;
    }
    regions
}

/// Whether these rows are titles, or labelled values such as `Exported by, Ann`.
fn is_preamble(block: &Block) -> bool {
    if block.len() > MOST_DETAILS
        || (1..block.len())
            .any(|row| block.count_filled(row - 1) > 2 && block.count_filled(row) > 1)
    {
        return false;
    }
    let wide = (0..block.len())
        .filter(|row| block.count_filled(*row) > 1)
        .collect_vec();
    let has_labels = wide.iter().all(|row| block.first_cell(*row).ends_with(':'));
    let is_table = |top: &usize| {
        block.compare_row(*top, block.len()).alone > 0
            && (wide.len() > 2 || block.count_filled(*top) > 2)
    };
    has_labels || !wide.first().is_some_and(is_table)
}

/// The ranges of rows that each start with a header of their own.
fn split_vertically(whole: &Block) -> Vec<Range<usize>> {
    let is_text = !whole.grid.is_sheet();
    let cells = |row: usize| whole.row(row).cells;
    let changes_width = |row: usize| {
        is_text
            && row >= 2
            && row + 1 < whole.len()
            && cells(row) != cells(row - 1)
            && cells(row) == cells(row + 1)
            && cells(row - 1) == cells(row - 2)
            && cells(row - 1) > 1
    };
    let odd = whole.irregular_rows(1..whole.len()).into_iter();
    let breaks = odd.filter(|row| whole.gap(*row) > 0 || changes_width(*row));
    let bands = [0].into_iter().chain(breaks).chain([whole.len()]);
    let (mut starts, mut header, mut titles) = (vec![0], None, None);
    for (start, end) in bands.tuple_windows() {
        let Some(row) =
            (start..end.min(start + MOST_TITLES + 1)).find(|row| whole.count_filled(*row) > 1)
        else {
            titles = titles.or(Some(start).filter(|_| !footer::is_marked(whole.first_cell(start))));
            continue;
        };
        let top = titles.take().unwrap_or(start);
        match header {
            None => {
                header = Some(
                    row.max(
                        start
                            + header::find(&whole.slice(start..end.min(start + 100)))
                                .names
                                .end
                                .saturating_sub(1),
                    ),
                )
            }
            Some(earlier) => {
                // A note beside a title makes that row look wider than it is.
                let is_title = row + 2 < end
                    && whole.count_filled(row) < whole.count_filled(row + 1)
                    && whole.compare_row(row + 1, end).is_names();
                let row = row + usize::from(is_title);
                if starts_table(whole, earlier, top, row..end) {
                    starts.push(top);
                    header = Some(row);
                }
            }
        }
    }
    starts
        .into_iter()
        .chain([whole.len()])
        .tuple_windows()
        .map(|(start, end)| start..end)
        .collect()
}

/// Whether `rows`, with titles from `top`, are a table other than the one whose header is `earlier`.
fn starts_table(whole: &Block, earlier: usize, top: usize, rows: Range<usize>) -> bool {
    let row = rows.start;
    let is_name = |(_, cell): (usize, &str)| matches!(Shape::of(cell), Shape::Word | Shape::Year);
    if rows.len() < 2 || !whole.cells(row).all(is_name) {
        return false;
    }
    if whole.same_cells(row, earlier) {
        return (top..row).any(|title| !footer::is_running_header(whole, title, earlier));
    }
    let comparison = whole.compare_row(row, rows.end);
    let before = whole.sample(earlier, top);
    let is_value = |(column, cell): (usize, &str)| {
        before
            .iter()
            .any(|above| whole.cell(*above, column) == cell)
    };
    if before.is_empty() && top == row && whole.extent(row) == whole.extent(earlier)
        || whole.cells(row).take(100).any(is_value)
    {
        return false;
    }
    if comparison.is_names() {
        let has_words = whole
            .cells(row)
            .all(|(_, cell)| Shape::of(cell) == Shape::Word);
        return comparison.alone > 0 && (comparison.unlike > 1 || has_words)
            || comparison.unlike > 1 && (top < row || !has_words);
    }
    // Tables of text alone show themselves by their width, or by words where values were.
    let is_resized = !whole.grid.is_sheet()
        && whole.row(row).cells != whole.row(top.max(1) - 1).cells
        && whole.row(row).cells != whole.row(earlier).cells;
    let is_wider = whole.extent(row).end > whole.extent(earlier).end
        && whole.extent(row).end > whole.extent(top.max(1) - 1).end;
    let replaces_values = |(column, _): (usize, &str)| {
        whole
            .column_class(&before, column)
            .is_some_and(|(_, is_pure)| is_pure)
            && rows
                .clone()
                .take(10)
                .all(|row| Shape::of(whole.cell(row, column)) == Shape::Word)
    };
    comparison.alike == 0
        && whole.gap(top) > 0
        && (is_resized || is_wider || whole.cells(row).take(100).any(replaces_values))
}

/// The runs of columns that no empty column divides. Rows of one cell are titles, and do not count.
fn column_runs(block: &Block) -> Vec<Range<usize>> {
    let rows = (0..block.len())
        .filter(|row| block.cells(*row).nth(1).is_some())
        .map(|row| block.rows[row]);
    let unused = block.empty_columns(block.columns.clone().collect(), rows);
    let used = block
        .columns
        .clone()
        .filter(|column| unused.binary_search(column).is_err())
        .map(|column| column..column + 1);
    used.coalesce(|left, right| {
        if left.end == right.start {
            Ok(left.start..right.end)
        } else {
            Err((left, right))
        }
    })
    .collect()
}

/// Where a run of columns has its header and its last row of data, as rows of the grid.
struct ColumnRun<'a> {
    block: Block<'a>,
    header: usize,
    /// From the top of its header to its data.
    head: Range<u32>,
    rows: Range<u32>,
}

impl<'a> ColumnRun<'a> {
    fn new(block: Block<'a>) -> ColumnRun<'a> {
        let head = header::find(&block);
        let header = head.names.end.max(head.names.start + 1).min(block.len()) - 1;
        let end = footer::find_start(&block, head.body).max(header + 1);
        ColumnRun {
            head: block.rows[head.names.start.min(header)]
                ..block.rows[head.body.max(header + 1) - 1] + 1,
            rows: block.rows[header]..block.rows[end - 1] + 1,
            header,
            block,
        }
    }

    fn is_table(&self) -> bool {
        let rows = self
            .block
            .rows
            .iter()
            .filter(|row| self.rows.contains(row))
            .count();
        self.block.columns.len() > 1 && rows > 1 && rows * 10 >= self.rows.len() * 9
    }

    /// Whether these are further figures for the rows of `left`, with no names or keys of their own.
    fn continues(&self, left: &ColumnRun) -> bool {
        let (block, column) = (&self.block, self.block.columns.start);
        let sample = block.sample(self.header, block.len());
        let values = (sample.iter()).filter_map(|row| parse_number(block.cell(*row, column)));
        left.block.columns.start < column
            && left.head.contains(&self.rows.start)
            && self.rows.end <= left.rows.end
            && self.rows.len() * 10 >= left.rows.len() * 8
            && block.cell(self.header, column)
                != left.block.cell(left.header, left.block.columns.start)
            && matches!(
                block.column_class(&sample, column),
                Some((Shape::Number, _))
            )
            && !values.is_sorted()
    }

    /// An empty column inside one table leaves both sides with the same rows, and different names.
    fn is_apart_from(&self, other: &ColumnRun) -> bool {
        let is_shared = |(_, name): &(usize, &str)| {
            other
                .block
                .cells(other.header)
                .any(|(_, other)| other == *name)
        };
        let shares_names = self
            .block
            .cells(self.header)
            .take(100)
            .filter(is_shared)
            .count()
            == self.block.count_filled(self.header).min(100);
        let is_named =
            |run: &ColumnRun| !run.block.compare_row(run.header, run.block.len()).is_data();
        self.is_table()
            && other.is_table()
            && is_named(self)
            && is_named(other)
            && (self.rows != other.rows || shares_names)
            && !self.continues(other)
    }
}

fn split_horizontally(block: Block) -> Vec<Region> {
    let runs = column_runs(&block);
    if runs.len() < 2 || runs.len() > 100 {
        return vec![Region::new(block)];
    }
    let runs = runs
        .into_iter()
        .map(|columns| ColumnRun::new(block.narrow(columns)))
        .collect_vec();
    let (longest, header) = runs
        .iter()
        .map(|run| (run.block.len(), run.rows.start))
        .max()
        .unwrap_or_default();
    let is_remarks = |run: &ColumnRun| {
        run.block.len() <= MOST_SIDE_NOTES
            && run.block.len() * 2 < longest
            && !run.is_table()
            && !run.block.rows.contains(&header)
            && !runs.iter().any(|left| run.continues(left))
    };
    let mut tables: Vec<(Range<usize>, &ColumnRun)> = Vec::new();
    for run in runs.iter().filter(|run| !is_remarks(run)) {
        match tables.last_mut() {
            Some((columns, first)) if !run.is_apart_from(first) => {
                columns.end = run.block.columns.end
            }
            _ => tables.push((run.block.columns.clone(), run)),
        }
    }
    if tables.len() == 1 && !runs.iter().any(is_remarks) {
        return vec![Region::new(block)];
    }
    let mut regions = tables
        .iter()
        .map(|(columns, _)| Region::new(block.narrow(columns.clone())))
        .collect_vec();
    for column in block
        .columns
        .clone()
        .filter(|column| !tables.iter().any(|(columns, _)| columns.contains(column)))
    {
        let nearest = tables
            .iter()
            .rposition(|(columns, _)| columns.start < column)
            .unwrap_or(0);
        regions[nearest].beside.extend(
            (0..block.len())
                .filter(|row| !block.cell(*row, column).is_empty())
                .map(|row| (block.rows[row], column)),
        );
    }
    regions
}
