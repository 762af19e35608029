//! Chooses the rows of data under a header, and accounts for every row that it leaves out.

use itertools::Itertools;
use reins_table::Text;

use reins_script::wording::{capitalised, counted};
use reins_script::{Oddity, Problem};

use super::TableBuilder;
use crate::found::Notice;
use crate::grid::BLANK_ROW;
use crate::layout::header::Header;
use crate::layout::{footer, totals};
use crate::message::{excerpt, list_numbers};
use crate::portion::needs_whole_file;

impl TableBuilder<'_> {
    /// Rows of the grid, with `BLANK_ROW` for each empty one that is kept.
    pub(super) fn select_rows(
        &mut self,
        head: &Header,
        is_one_column: bool,
    ) -> Result<Vec<u32>, Problem> {
        let (block, options) = (self.block, self.options);
        let keeps_all = options.keep_notes || options.keep_empty_rows || options.range.is_some();
        let goes_on = block.grid.portion().is_some_and(|own| !own.is_last);
        let end = if keeps_all || goes_on {
            block.len()
        } else {
            footer::find_start(block, head.body)
        };
        let candidates = self.find_candidates(head, end);
        let repeats = if keeps_all || is_one_column {
            Vec::new()
        } else {
            self.find_repeated_headers(head, &candidates)
        };
        let keep = options.with(|options| options.keep_notes = true);
        // What follows a marked note belongs to it.
        let are_notes = end < block.len() && footer::is_marked(block.first_cell(end));
        let left_out = Some(Oddity::RowsLeftOut);
        self.set_aside(
            &block.rows[end..],
            (
                "below the table",
                if are_notes {
                    left_out
                } else {
                    Some(Oddity::RowsBelow)
                },
            ),
            Some(("Keep as rows", keep.clone())),
        );
        self.set_aside(
            &repeats,
            ("where the header is repeated", left_out),
            Some(("Keep as rows", keep.clone())),
        );

        let mut rows = block.rows[head.body..end].to_vec();
        remove_rows(&mut rows, &repeats);
        if !keeps_all && !is_one_column && !block.grid.is_sheet() {
            let is_comment = |row: &u32| block.grid.cell(*row, 0).starts_with("# ");
            let lone = block.grid.rows_with(|cells| cells == 1);
            let comments = extract_rows(&mut rows, lone.filter(is_comment));
            self.set_aside(
                &comments,
                ("as comments", left_out),
                Some(("Keep as rows", keep)),
            );
        }
        self.handle_hidden_rows(&mut rows);
        self.handle_totals(&mut rows, &candidates)?;
        // In a table of one column, an empty line is how a blank cell is written.
        if options.keep_empty_rows || is_one_column {
            return Ok(self.with_empty_rows(&rows, head));
        }
        let is_blank = |row: &u32| {
            (0..block.grid.row(*row).cells as usize)
                .all(|column| block.grid.cell(*row, column).trim().is_empty())
        };
        let stray = extract_rows(&mut rows, block.grid.irregular_rows().filter(is_blank)).len();
        let gaps = block
            .irregular_rows(head.body + usize::from(head.names.is_empty())..end)
            .into_iter()
            .filter(|row| block.gap(*row) > 0)
            .collect_vec();
        if let Some(first) = gaps.first() {
            let count = counted(
                gaps.iter().map(|row| block.gap(*row)).sum::<usize>() + stray,
                "empty row",
            );
            let text = format!(
                "Left out {count}, starting above {} {}.",
                block.grid.noun(),
                block.number(*first)
            );
            self.notices.push(Notice::new(text).offering(
                "Keep empty rows",
                options.with(|options| options.keep_empty_rows = true),
            ));
        }
        Ok(rows)
    }

    fn with_empty_rows(&self, rows: &[u32], head: &Header) -> Vec<u32> {
        let (block, keeps_all) = (self.block, self.options.keep_empty_rows);
        let mut all = Vec::with_capacity(rows.len());
        let mut kept = rows.iter().peekable();
        for at in head.body..block.len() {
            if let Some(row) = kept.next_if_eq(&&block.rows[at]) {
                let is_inside = at > head.body
                    || keeps_all && (!head.names.is_empty() || self.options.header_row == Some(0));
                all.extend(
                    std::iter::repeat_n(BLANK_ROW, if is_inside { block.gap(at) } else { 0 })
                        .chain([*row]),
                );
            }
        }
        if keeps_all && self.options.range.is_none() {
            all.extend(std::iter::repeat_n(BLANK_ROW, block.grid.last_gap as usize));
        }
        all
    }

    fn first_column(&self) -> usize {
        self.block.extent(self.block.len() / 2).start
    }

    /// The rows that may hold totals, or the header again. One pass over the file finds both.
    fn find_candidates(&self, head: &Header, end: usize) -> Vec<usize> {
        let (block, labels) = (self.block, totals::LabelMatcher::shared());
        let name = head
            .names
            .clone()
            .last()
            .and_then(|row| block.cells(row).next());
        let near = block.columns.start
            ..block
                .columns
                .end
                .min(self.first_column() + totals::LABEL_COLUMNS);
        let columns = near.chain(name.map(|(column, _)| column));
        let columns = block
            .grid
            .columns(&block.rows[head.body..end], &columns.unique().collect_vec());
        let is_name = |cell: &str, (_, name): (usize, &str)| {
            cell.as_bytes().last() == name.as_bytes().last() && cell.ends_with(name)
        };
        let rows = Text::rows_with(&columns, |cell| {
            labels.read(cell).is_some()
                || name.is_some_and(|name| is_name(cell.trim_ascii_end(), name))
        });
        let last = head.body.max(end.saturating_sub(totals::LAST_ROWS))..end;
        let rows = rows.into_iter().map(|row| head.body + row);
        rows.merge(last).dedup().collect()
    }

    /// The header printed again, with the titles and page numbers that come before it.
    fn find_repeated_headers(&self, head: &Header, candidates: &[usize]) -> Vec<u32> {
        let block = self.block;
        let Some(last) = head
            .names
            .clone()
            .last()
            .filter(|row| block.count_filled(*row) > 1)
        else {
            return Vec::new();
        };
        let is_repeat = |row: &usize| {
            // Files that were joined end to end have a byte-order mark before each header.
            block
                .cells(*row)
                .map(|(column, cell)| (column, cell.trim_start_matches('\u{feff}')))
                .eq(block.cells(last))
        };
        let repeats = candidates.iter().copied().filter(is_repeat);
        let with_running_header = |row: usize| {
            let above = (head.body..row)
                .rev()
                .take_while(|above| footer::is_running_header(block, *above, last));
            above.last().unwrap_or(row)..=row
        };
        repeats
            .flat_map(with_running_header)
            .map(|row| block.rows[row])
            .sorted()
            .dedup()
            .collect()
    }

    fn handle_hidden_rows(&mut self, rows: &mut Vec<u32>) {
        let grid = self.block.grid;
        let is_hidden = |row: &u32| grid.hidden.binary_search(&grid.row(*row).number).is_ok();
        let hidden = if grid.hidden.is_empty() {
            Vec::new()
        } else {
            rows.iter().copied().filter(is_hidden).collect()
        };
        if self.options.drop_hidden {
            self.set_aside(
                &hidden,
                ("hidden on the sheet", Some(Oddity::RowsLeftOut)),
                Some((
                    "Keep hidden rows",
                    self.options.with(|options| options.drop_hidden = false),
                )),
            );
            remove_rows(rows, &hidden);
        } else if !hidden.is_empty() {
            let text = format!(
                "The table includes {}, hidden on the sheet.",
                self.describe_rows(&hidden)
            );
            self.notices.push(
                Notice::new(text)
                    .about(Oddity::HiddenRows, hidden.len())
                    .offering(
                        "Leave out hidden rows",
                        self.options.with(|options| options.drop_hidden = true),
                    ),
            );
        }
    }

    fn handle_totals(&mut self, rows: &mut Vec<u32>, candidates: &[usize]) -> Result<(), Problem> {
        let block = self.block;
        let position = |row: &usize| rows.binary_search(&block.rows[*row]).ok();
        let body = totals::Rows {
            height: rows.len(),
            width: block.columns.len(),
            first: self.first_column().saturating_sub(block.columns.start),
            cell: &|row, column| {
                block
                    .grid
                    .cell(rows[row], block.columns.start + column)
                    .into()
            },
        };
        let candidates = candidates.iter().filter_map(position).collect_vec();
        let undecided = |row: usize| {
            let line = block.grid.row(rows[row]).number;
            needs_whole_file(format!(
                "Line {line} may hold totals, which only the sums of all rows can show."
            ))
        };
        let totals = match block.grid.portion() {
            Some(portion) => (body.find_totals_in(portion, &candidates)).map_err(undecided)?,
            None => body.find_totals(&candidates),
        };
        let totals = totals.into_iter().map(|row| rows[row]).collect_vec();
        if self.options.drop_totals {
            self.set_aside(
                &totals,
                ("holding totals", Some(Oddity::RowsLeftOut)),
                Some((
                    "Keep the totals",
                    self.options.with(|options| options.drop_totals = false),
                )),
            );
            remove_rows(rows, &totals);
            self.totals = totals;
        } else if let Some(first) = totals.first() {
            let verb = if totals.len() == 1 {
                "looks like a total"
            } else {
                "look like totals"
            };
            let text = format!(
                "{} {verb} (“{}”), so a sum would count the other rows twice.",
                capitalised(&self.describe_rows(&totals)),
                excerpt(&self.row_text(*first), 40)
            );
            self.kept_totals.clone_from(&totals);
            self.notices.insert(
                0,
                Notice::new(text)
                    .about(Oddity::Totals, totals.len())
                    .offering(
                        "Leave out the totals, and check against them",
                        self.options.with(|options| options.drop_totals = true),
                    ),
            );
        }
        Ok(())
    }

    /// Points out the lines of a text file that have fewer or more cells than its header.
    pub(super) fn report_ragged_rows(&mut self, rows: &[u32], width: usize) {
        let grid = self.block.grid;
        let mut rows = rows.iter().filter(|row| **row != BLANK_ROW).peekable();
        let is_kept = |uneven: &u32| {
            while rows.next_if(|row| *row < uneven).is_some() {}
            rows.peek() == Some(&uneven)
        };
        let uneven = grid.rows_with(|cells| cells != width).filter(is_kept);
        let (mut short, mut long) = (Vec::new(), Vec::new());
        for (index, row) in uneven.map(|index| (index, grid.row(index))) {
            if (row.cells as usize) < width {
                short.push(row.number);
            } else if (width..row.cells as usize)
                .any(|column| !grid.cell(index, column).trim().is_empty())
            {
                long.push(row.number);
            }
        }
        let (expected, counts) = (counted(width, "cell"), (short.len(), long.len()));
        if !short.is_empty() {
            self.notices.push(
                Notice::new(format!(
                    "Expected {expected}, but found fewer on {}. The last columns are blank there.",
                    list_numbers("line", short)
                ))
                .about(Oddity::ShortRows, counts.0),
            );
        }
        if !long.is_empty() {
            let lines = list_numbers("line", long);
            let text = format!(
                "Expected {expected}, but found more on {lines}, perhaps from a separator inside a value. The extra cells are in columns of their own."
            );
            self.notices
                .push(Notice::new(text).about(Oddity::LongRows, counts.1));
        }
    }
}

/// Takes those of `unwanted` out that are among `rows`, and gives them.
fn extract_rows(rows: &mut Vec<u32>, unwanted: impl Iterator<Item = u32>) -> Vec<u32> {
    let found = unwanted
        .filter(|row| rows.binary_search(row).is_ok())
        .collect_vec();
    remove_rows(rows, &found);
    found
}

/// Both lists are ascending.
fn remove_rows(rows: &mut Vec<u32>, unwanted: &[u32]) {
    if !unwanted.is_empty() {
        rows.retain(|row| unwanted.binary_search(row).is_err());
    }
}
