//! The order of rows: stable, with blanks last, and text by its meaning or else by the alphabet.

use foldhash::HashMap;
use polars_core::prelude::*;
use polars_ops::prelude::{RankOptions, SeriesRank};
use reins_script::formula::undecided;
use reins_script::{Order, Problem, SortKey, Type, Value};
use reins_table::{BLOCK, Column, Groups, Table, Text, Values, build_array, interrupt, key_column};

/// A key column, and whether it sorts in descending order.
pub(crate) type OrderKey = (Series, bool);

/// The positions of the table's rows in sorted order. A doubtful spelling in a key is a problem.
pub fn sort_rows(table: &Table, keys: &[SortKey]) -> Result<Vec<u32>, Problem> {
    let mut order_keys = Vec::new();
    for key in keys {
        let column = table.column(&key.column)?;
        let by_value = order_key(column.ordered_values()?);
        let by_meaning = meaning_ranks(column, text_order(column, key))?;
        let columns = stated_ranks(column)
            .into_iter()
            .chain(by_meaning)
            .chain([by_value]);
        order_keys.extend(columns.map(|column| (column, key.descending)));
    }
    Ok(arg_sort(order_keys, table.height()))
}

fn text_order(column: &Column, key: &SortKey) -> Order {
    match key.text_order {
        Order::Usual => column.text_order(),
        _ if column.kind() != Type::Text => Order::Usual,
        stated => stated,
    }
}

/// The keys with the order that their text follows, where they leave that to the cells.
pub fn state_orders(table: &Table, keys: &[SortKey]) -> Vec<SortKey> {
    let stated = |key: &SortKey| match table.column(&key.column) {
        Ok(column) if key.text_order == Order::Usual && column.order().is_none() => SortKey {
            text_order: column.text_order(),
            ..key.clone()
        },
        _ => key.clone(),
    };
    keys.iter().map(stated).collect()
}

/// A sentence for each order that the keys do not name, and the cells decided.
pub(crate) fn describe_orders(table: &Table, keys: &[SortKey]) -> Vec<String> {
    let stated = state_orders(table, keys).into_iter().zip(keys);
    let decided = stated.filter(|(stated, key)| stated != *key);
    let describe =
        |(key, _): (SortKey, _)| format!("{} is sorted {}.", key.column, key.text_order.words());
    decided.map(describe).collect()
}

/// The key of each different cell is made once. Cells that do not fit the order have none.
fn meaning_ranks(column: &Column, order: Order) -> Result<Option<Series>, Problem> {
    if order == Order::Undecided {
        return Err(undecided(column.name()));
    }
    let values = column.values();
    Ok(order.has_meaning().then(|| {
        let groups = Groups::of_values(values);
        let cell = |group: usize| values.str(groups.firsts()[group] as usize);
        let key = |group: usize| {
            cell(group)
                .and_then(|cell| order.key(cell))
                .unwrap_or_default()
                .into()
        };
        rank_groups(Text::from_fn(groups.len(), &[], key).into_series(), &groups)
    }))
}

/// Sorts by each key in turn, the least important first. Nulls come last.
pub(crate) fn arg_sort(keys: Vec<OrderKey>, height: usize) -> Vec<u32> {
    let sort = move || {
        let mut order: Option<IdxCa> = None;
        for (key, descending) in keys.into_iter().rev() {
            let options = SortOptions {
                descending,
                nulls_last: true,
                maintain_order: true,
                multithreaded: height > BLOCK,
                limit: None,
            };
            order = Some(match order {
                Some(order) => order.take(&arg_sort_key(&key.take(&order)?, options))?,
                None => arg_sort_key(&key, options),
            });
        }
        PolarsResult::Ok(order)
    };
    match interrupt::run_opaque(height, sort).expect("the keys are equally long") {
        Some(order) => order.into_no_null_iter().collect(),
        None => (0..height as u32).collect(),
    }
}

/// A small key and its position make one number, which keeps Polars' quickest sort stable.
fn arg_sort_key(key: &Series, options: SortOptions) -> IdxCa {
    const POSITION_BITS: u32 = 31;
    let Some(keys) = key.try_u32().filter(|_| key.len() < 1 << POSITION_BITS) else {
        return key.arg_sort(options);
    };
    let pack = |(key, position): (Option<u32>, u64)| {
        let key = key.map(|key| if options.descending { !key } else { key });
        key.map_or(1 << u32::BITS, u64::from) << POSITION_BITS | position
    };
    let keys = keys.rechunk();
    let packed = keys
        .downcast_as_array()
        .iter()
        .map(Option::<&u32>::copied)
        .zip(0..)
        .map(pack);
    let options = SortOptions::default().with_multithreaded(options.multithreaded);
    let sorted = UInt64Chunked::from_vec(PlSmallStr::EMPTY, packed.collect()).sort_with(options);
    let position = |packed: u64| (packed % (1 << POSITION_BITS)) as u32;
    IdxCa::from_vec(
        PlSmallStr::EMPTY,
        sorted.into_no_null_iter().map(position).collect(),
    )
}

/// Keys that sort as the values do, with a null for a blank.
pub(crate) fn order_key(values: &Values) -> Series {
    match values.kind() {
        Some(Type::Text) => match Groups::if_few(&values.clone().into(), values.len() / 8) {
            Some(groups) => rank_text(values, &groups),
            None => fold_text(values, values.len(), |row| row),
        },
        Some(Type::Float) => float_column(values.len(), |row| values.get(row)),
        _ => key_column(values),
    }
}

/// The numbers among the values as floats, and nulls for the rest.
pub(crate) fn float_column(height: usize, value: impl Fn(usize) -> Value + Sync) -> Series {
    let floats = build_array(height, |row| value(row).as_f64());
    Float64Chunked::with_chunk(PlSmallStr::EMPTY, floats).into_series()
}

/// Some rows' text without case or accents. It is copied, since comparing cells that lie all over a
/// file would mostly wait for memory.
fn fold_text(values: &Values, count: usize, row: impl Fn(usize) -> usize + Sync) -> Series {
    let cell = |index: usize| Value::sort_key(values.str(row(index)).unwrap_or_default());
    Text::from_fn(count, &[], cell).into_series()
}

/// Text that repeats itself is compared once for each different cell.
fn rank_text(values: &Values, groups: &Groups) -> Series {
    let cells = fold_text(values, groups.len(), |group| {
        groups.firsts()[group] as usize
    });
    rank_groups(cells, groups)
}

/// For each row, the rank of its group's cell.
fn rank_groups(cells: Series, groups: &Groups) -> Series {
    let ranks = interrupt::run_opaque(cells.len(), move || {
        cells.rank(RankOptions::default(), None)
    });
    let of_row = ranks.take_slice(groups.of_row());
    of_row.expect("every group has a rank")
}

/// By the order that a step gave the column's values. Those that it does not list come last.
fn stated_ranks(column: &Column) -> Option<Series> {
    let order = column.order()?.iter().map(String::as_str);
    let ranks: HashMap<&str, u32> = order
        .enumerate()
        .rev()
        .map(|(rank, value)| (value, rank as u32))
        .collect();
    let text = column.text();
    let ranks = build_array(text.len(), |row| ranks.get(text.get(row)?).copied());
    Some(UInt32Chunked::with_chunk(PlSmallStr::EMPTY, ranks).into_series())
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    proptest! {
        #![proptest_config(ProptestConfig { failure_persistence: None, ..ProptestConfig::default() })]
        #[test]
        fn rows_come_in_the_order_of_their_values(
            rows in prop::collection::vec(("[aAéb ]{0,3}|a{16}[ab]", "(-?[1-3](000000000000)?)?", "(-?[1-3]\\.5e[1-2])?"), 0..40),
            keys in prop::collection::vec((0..3usize, any::<bool>()), 1..4),
        ) {
            let names = ["text", "whole", "float"];
            let rows: Vec<[String; 3]> = rows.into_iter().map(Into::into).collect();
            let table = Table::from_rows(&names, &rows);
            let mut expected: Vec<u32> = (0..rows.len() as u32).collect();
            for (column, descending) in keys.iter().rev() {
                let value = |row: &u32| match table.columns()[*column].value(*row as usize) {
                    Value::Text(text) => Value::text(Value::sort_key(&text)),
                    value => value,
                };
                expected.sort_by(|a, b| match value(a).compare(&value(b)) {
                    Some(order) if *descending => order.reverse(),
                    _ => value(a).order(&value(b)),
                });
            }
            let keys: Vec<SortKey> = keys.iter().map(|(column, down)| SortKey::new(names[*column], *down)).collect();
            prop_assert_eq!(sort_rows(&table, &keys).unwrap(), expected);
        }
    }
}
