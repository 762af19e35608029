//! Tells what stands around a table, and keeps the lines that show it.

use itertools::Itertools;
use reins_script::Oddity;
use reins_script::wording::listed;

use super::TableBuilder;
use crate::found::{LineRole, Notice, RawLine};
use crate::grid::{BLANK_ROW, column_letters};
use crate::layout::block::Block;
use crate::layout::header::{Header, has_ambiguous_names};
use crate::layout::regions::Region;
use crate::layout::stub::Stub;
use crate::message::{excerpt, list_numbers};
use crate::options::ReadOptions;
use crate::shape::Shape;

/// How many lines from the top of a table, and from its end, are kept to be shown as they are.
const RAW_LINES: (usize, usize) = (40, 10);

impl TableBuilder<'_> {
    pub(super) fn report_surroundings(&mut self, region: &Region, head: &Header) {
        let (block, options) = (self.block, self.options);
        let (start, names) = (head.names.start, head.names.len());
        let above = region
            .preamble
            .iter()
            .chain(&block.rows[..start])
            .copied()
            .collect_vec();
        let offer = match start.checked_sub(1) {
            Some(row) if names > 0 && block.count_filled(row) > 1 && block.gap(start) == 0 => (
                "Make the last of it part of the header",
                self.options_with_header_at(row, names + 1),
            ),
            _ => (
                "Read every row as data",
                options.with(|options| (options.header_row, options.table) = (Some(0), None)),
            ),
        };
        self.set_aside(&above, ("above the table", None), Some(offer));
        self.set_aside(
            &block.rows[head.labels()],
            ("as units or labels of the columns", Some(Oddity::Labels)),
            Some((
                "Read as data",
                self.options_with_header_at(start.min(block.len() - 1), names),
            )),
        );
        if options.header_row.is_none() && options.header_rows.is_none() && start < block.len() {
            self.notices.extend(self.first_row_notice(head));
            self.notices.extend(self.joined_header_notice(head));
        }
        if !region.beside.is_empty() {
            let remark = |(row, column): &(u32, usize)| {
                format!(
                    "“{}” in {}{}",
                    excerpt(block.grid.cell(*row, *column).trim(), 80),
                    column_letters(*column),
                    block.grid.row(*row).number
                )
            };
            let text = format!(
                "Set aside what stands beside the table: {}.",
                listed(region.beside.iter().map(remark))
            );
            self.notices.push(Notice::repair(text).offering(
                "Keep as columns",
                options.with(|options| (options.table, options.one_table) = (None, true)),
            ));
        }
    }

    fn options_with_header_at(&self, row: usize, rows: usize) -> ReadOptions {
        self.options.with(|options| {
            options.header_row = Some(self.block.number(row) as usize);
            options.header_rows = Some(rows).filter(|rows| *rows > 1);
        })
    }

    /// Says so if the row where the data may begin could be read another way.
    fn first_row_notice(&self, head: &Header) -> Option<Notice> {
        let (block, start) = (self.block, head.names.start);
        let row = head.stub_row().unwrap_or(head.body);
        let index = *block.rows.get(row)?;
        let (place, cells) = (
            self.describe_rows(&[index]),
            excerpt(&self.row_text(index), 40),
        );
        let is_names = || {
            let comparison = block.compare_row(row, block.len());
            let is_number = |(_, cell): (usize, &str)| Shape::of(cell) == Shape::Number;
            comparison.unlike > 1 && comparison.is_names() && !block.cells(row).any(is_number)
        };
        let text = match head.stub {
            Some(Stub::Names) => {
                let text = format!(
                    "There is only “{cells}” on {place}, which is read as part of the header."
                );
                return Some(Notice::repair(text).offering(
                    "Read it as data",
                    self.options_with_header_at(start, head.names.len()),
                ));
            }
            Some(Stub::Doubtful) => {
                format!("There is only “{cells}” on {place}, which is read as data.")
            }
            None if head.names.is_empty() => {
                let text = format!(
                    "There is no header: {place} looks like the rows below it, so it is read as data."
                );
                return Some(Notice::new(text).offering(
                    "Use it as the header",
                    self.options_with_header_at(start, 1),
                ));
            }
            None if row + 1 < block.len() && is_names() => {
                format!("There are words over columns of values on {place}, which is read as data.")
            }
            None => return None,
        };
        let taller = self.options_with_header_at(start, row + 1 - start);
        Some(Notice::new(text).offering("Make it part of the header", taller))
    }

    /// Offers the last row of a header alone if it names every column, and else the first.
    fn joined_header_notice(&self, head: &Header) -> Option<Notice> {
        let (block, first) = (self.block, head.names.start);
        let last = head.names.clone().skip(1).last()?;
        let (top, bottom) = (block.extent(first), block.extent(last));
        let columns = top.start.min(bottom.start)..top.end.max(bottom.end);
        let is_enough = !has_ambiguous_names(block, last..last + 1, columns);
        let row = if is_enough { last } else { first };
        let text = format!(
            "The header covers {}, which were joined into one name for each column.",
            self.describe_rows(&block.rows[head.names.clone()])
        );
        let offer = format!("Use only {}", self.describe_rows(&block.rows[row..=row]));
        Some(Notice::repair(text).offering(&offer, self.options_with_header_at(row, 1)))
    }

    /// "lines 1 and 2", for rows of the grid.
    pub(super) fn describe_rows(&self, rows: &[u32]) -> String {
        list_numbers(
            self.block.grid.noun(),
            rows.iter().map(|row| self.block.grid.row(*row).number),
        )
    }

    pub(super) fn row_text(&self, row: u32) -> String {
        Block {
            rows: vec![row],
            grid: self.block.grid,
            columns: self.block.columns.clone(),
        }
        .text(0)
    }

    pub(super) fn set_aside(
        &mut self,
        rows: &[u32],
        (why, oddity): (&str, Option<Oddity>),
        offer: Option<(&str, ReadOptions)>,
    ) {
        if !rows.is_empty() {
            let texts = rows
                .iter()
                .take(12)
                .map(|row| excerpt(&self.row_text(*row), 120))
                .filter(|text| !text.is_empty())
                .dedup()
                .join(" / ");
            let mut notice = Notice::new(format!(
                "Set aside {}, {why}: “{texts}”.",
                self.describe_rows(rows)
            ));
            notice.oddity = oddity.map(|oddity| (oddity, rows.len()));
            self.notices
                .push(offer.into_iter().fold(notice, |notice, (text, options)| {
                    notice.offering(text, options)
                }));
        }
    }

    pub(super) fn raw_lines(&self, region: &Region, head: &Header, body: &[u32]) -> Vec<RawLine> {
        let (block, grid) = (self.block, self.block.grid);
        let top = 0..block.len().min(head.body + RAW_LINES.0);
        let bottom = top.end.max(block.len().saturating_sub(RAW_LINES.1))..block.len();
        let line = |row: &u32| {
            let mut kept = body.iter().filter(|row| **row != BLANK_ROW);
            let is_data = if block.rows[bottom.clone()].contains(row) {
                kept.rfind(|kept| *kept <= row)
            } else {
                kept.find(|kept| *kept >= row)
            } == Some(row);
            let role = match block.rows[head.names.start..head.labels().start].contains(row) {
                true => LineRole::Header,
                false if is_data => LineRole::Data,
                false => LineRole::SetAside,
            };
            let record = grid.row(*row);
            let mut cells = (0..record.cells.min(200) as usize)
                .map(|column| excerpt(grid.cell(*row, column), 200));
            let number = record.number as usize;
            let own = (grid.original_text.as_ref()).and_then(|file| file.lines().nth(number - 1));
            let joined = cells.join(grid.delimiter.as_deref().unwrap_or(" │ "));
            RawLine {
                number,
                text: excerpt(own.unwrap_or(&joined), 400),
                role,
            }
        };
        region
            .preamble
            .iter()
            .chain(&block.rows[top.clone()])
            .chain(&block.rows[bottom.clone()])
            .map(line)
            .collect()
    }
}
