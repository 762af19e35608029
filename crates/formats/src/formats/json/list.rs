//! Makes a table of the items of a list.

use itertools::Itertools;
use reins_script::Problem;
use serde_json::value::RawValue;

use super::{flatten, node};
use crate::found::FoundTable;
use crate::grid::GridBuilder;
use crate::layout;
use crate::request::ReadRequest;

/// A list of records, or of rows that are lists themselves.
pub fn read_list(items: &[&RawValue], request: &ReadRequest) -> Result<FoundTable, Problem> {
    if items.is_empty() || !items.iter().all(|item| node::is_list(item)) {
        return flatten::read_records(
            &items.iter().map(|item| (None, *item)).collect_vec(),
            request,
        );
    }
    let mut builder = GridBuilder::default();
    for (row, item) in (0..).zip(items) {
        (0..)
            .zip(node::items(item).unwrap_or_default())
            .try_for_each(|(column, value)| {
                builder.add((row, column), |text| text.push_str(&node::cell(value)))
            })?;
    }
    let (grid, options) = (
        builder.into_grid()?,
        request
            .options
            .with(|options| (options.one_table, options.keep_notes) = (true, true)),
    );
    let as_one = ReadRequest {
        options: &options,
        ..*request
    };
    let first = layout::find_tables(&grid, &as_one)?.into_iter().next();
    Ok(first.unwrap_or_else(|| FoundTable::empty(request)))
}
