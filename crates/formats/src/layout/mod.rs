//! Finds the tables in a grid of cells: their headers, their data, and what is neither.

mod block;
mod builder;
mod footer;
mod header;
mod labels;
pub mod names;
mod regions;
mod stub;
pub(crate) mod totals;

use itertools::Itertools;
use reins_script::wording::counted;
use reins_script::{Oddity, Problem};

use crate::found::{FoundTable, Notice};
use crate::grid::{Area, Grid};
use crate::limits;
use crate::message::bad_file;
use crate::options::ReadOptions;
use crate::request::ReadRequest;
use block::Block;
pub use header::count_comment_lines;
use regions::Region;

/// A table comes first if it has this many times the cells of the short ones above it.
const MAIN_TIMES: usize = 3;
const SUMMARY_ROWS: usize = 12;

/// The main table comes first. A grid with no rows has none.
pub fn find_tables(grid: &Grid, request: &ReadRequest) -> Result<Vec<FoundTable>, Problem> {
    if grid.height() == 0 {
        return Ok(Vec::new());
    }
    let options = request.options;
    let mut whole = Block::whole(grid);
    if let Some(range) = &options.range {
        let area = Area::parse(range)
            .ok_or_else(|| bad_file(format!("“{range}” is not a range. Write it like B9:F19.")))?;
        whole
            .rows
            .retain(|row| area.rows.contains(&grid.row(*row).number));
        whole = whole.narrow(area.columns.start..area.columns.end.min(grid.width));
        if whole.len() == 0 {
            return Err(bad_file(format!("There is nothing in the range {range}.")));
        }
    }
    let is_one = options.one_table
        || options.keep_empty_rows
        || options.range.is_some()
        || options.header_row.is_some() && options.table.is_none();
    let regions = if is_one {
        vec![Region::new(whole)]
    } else {
        let comments = header::count_comments(&whole);
        let mut regions = regions::split(&whole.slice(comments..whole.len()));
        if let Some(first) = regions.first_mut() {
            first
                .preamble
                .splice(0..0, whole.rows[..comments].iter().copied());
        }
        regions
    };
    let count = regions.len();
    limits::check_table_count(count)?;
    if let Some(table) = options
        .table
        .filter(|table| !is_one && !(1..=count).contains(table))
    {
        return Err(bad_file(format!(
            "There is no table {table}: it holds {}.",
            counted(count, "table")
        )));
    }
    let width_of = |region: &Region| {
        let block = &region.block;
        let rows = (0..block.len()).take(SUMMARY_ROWS);
        rows.map(|row| block.count_filled(row)).max()
    };
    let widths = regions.iter().map(width_of).collect_vec();
    let mut found = Vec::new();
    for (number, region) in (1..)
        .zip(&regions)
        .filter(|(number, _)| is_one || options.table.is_none_or(|table| table == *number))
    {
        let options = options.with(|options| options.table = (count > 1).then_some(number));
        let name = if count > 1 {
            format!("{}_{number}", request.name)
        } else {
            request.name.to_owned()
        };
        let mut table = builder::build_table(region, &name, &options)?;
        let is_twin = |other: &usize| *other != number && widths[other - 1] == widths[number - 1];
        table.source.twins = (1..=count).filter(is_twin).collect();
        table.notices.extend(beyond_range_notice(grid, &options));
        if let Some(range) = table
            .source
            .range
            .as_ref()
            .filter(|_| count > 1 && request.options.table.is_none())
        {
            let whole = options.with(|options| (options.table, options.one_table) = (None, true));
            table.notices.insert(
                0,
                Notice::new(format!("This is table {number} of {count}, at {range}."))
                    .offering("Read them as one table", whole),
            );
        }
        found.push(table);
    }
    // A command takes the first table, which should not be the summary above a bank statement.
    let size = |found: &FoundTable| found.table.height() * found.table.width();
    if let Some(main) = found.iter().map(size).position_max()
        && size(&found[main]) >= found[..main].iter().map(size).sum::<usize>() * MAIN_TIMES
        && found[..main]
            .iter()
            .all(|found| found.table.height() <= SUMMARY_ROWS)
        && (found[main].table.height() > SUMMARY_ROWS
            || found[..main].iter().all(|found| found.table.height() == 1))
    {
        found[..=main].rotate_right(1);
    }
    Ok(found)
}

/// Points out the rows under a range that has a last row, and offers to take them in.
fn beyond_range_notice(grid: &Grid, options: &ReadOptions) -> Option<Notice> {
    let range = options.range.as_deref()?;
    let area = Area::parse(range)?;
    let mut below = Block::whole(grid);
    (below.rows).retain(|row| grid.row(*row).number >= area.rows.end);
    let rows = (below.narrow(area.columns.start..area.columns.end.min(grid.width))).len();
    let text = format!("Left out {} below the range {range}.", counted(rows, "row"));
    let open = range
        .trim()
        .trim_end_matches(|c: char| c.is_ascii_digit() || c == '$');
    let open = options.with(|options| options.range = Some(open.to_owned()));
    let notice = Notice::new(text).about(Oddity::BeyondRange, rows);
    (rows > 0).then(|| notice.offering("Read to the end of the sheet", open))
}
