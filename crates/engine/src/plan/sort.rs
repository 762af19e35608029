//! The order of rows: stable, with blanks last, and text in alphabetical order.

use foldhash::HashMap;
use polars::prelude::*;
use reins_script::{Problem, SortKey, Type, Value};

use crate::Table;
use crate::table::{internal, texts};

pub(crate) fn sorted_rows(table: &Table, keys: &[SortKey]) -> Result<Vec<u32>, Problem> {
    let (mut columns, mut descending) = (Vec::new(), Vec::new());
    for key in keys {
        for series in sort_series(table.column(&key.column)?)? {
            columns.push(series.into_column());
            descending.push(key.descending);
        }
    }
    let order = match columns.as_slice() {
        [] => return Ok((0..table.height() as u32).collect()),
        [only] => only.arg_sort(
            SortOptions::default()
                .with_order_descending(descending[0])
                .with_nulls_last(true)
                .with_maintain_order(true),
        ),
        [first, others @ ..] => {
            let options = SortMultipleOptions::default()
                .with_order_descending_multi(descending)
                .with_maintain_order(true);
            first
                .arg_sort_multiple(
                    others,
                    &options.with_nulls_last_multi(vec![true; columns.len()]),
                )
                .map_err(internal)?
        }
    };
    Ok(order.into_no_null_iter().collect())
}

fn sort_series(column: &crate::Column) -> Result<Vec<Series>, Problem> {
    let values = column.certain_values()?;
    let natural = match column.kind() {
        Type::Text => texts(values.len(), |row| {
            Value::sort_key(values.str(row).unwrap_or_default())
        })
        .into_series(),
        _ => values.series().to_physical_repr().into_owned(),
    };
    let Some(order) = column.order() else {
        return Ok(vec![natural]);
    };
    let ranks: HashMap<&str, u32> = order
        .iter()
        .zip(0..order.len() as u32)
        .rev()
        .map(|(value, rank)| (value.as_str(), rank))
        .collect();
    let ranks: UInt32Chunked = column
        .text()
        .iter()
        .map(|cell| ranks.get(cell?).copied())
        .collect();
    Ok(vec![ranks.into_series(), natural])
}
