//! The order of rows: stable, with blanks last, and text in alphabetical order.

use foldhash::HashMap;
use rayon::prelude::*;
use reins_script::{Problem, SortKey, Type, Value};
use reins_table::groups::Keys;
use reins_table::{BLOCK, Column, Table, Text, Values, pack_bytes};

/// A blank's rank, whichever way the others run.
const LAST: u32 = u32::MAX;

/// Sorts by each key in turn, the least important first.
pub fn sort_rows(table: &Table, keys: &[SortKey]) -> Result<Vec<u32>, Problem> {
    let column = |key: &SortKey| {
        let column = table.column(&key.column)?;
        Ok((column, column.certain_values()?, key.descending))
    };
    let columns: Vec<_> = keys.iter().map(column).collect::<Result<_, Problem>>()?;
    let mut order = None;
    for (column, values, descending) in columns.into_iter().rev() {
        for ranks in [Some(ranks(values)), stated_ranks(column)]
            .into_iter()
            .flatten()
        {
            order = Some(reordered(order.as_deref(), &ranks, descending));
        }
    }
    Ok(order.unwrap_or_else(|| (0..table.height() as u32).collect()))
}

fn each<T: Send>(count: usize, item: impl Fn(usize) -> T + Sync + Send) -> Vec<T> {
    let items = (0..count).into_par_iter().with_min_len(BLOCK);
    items.map(item).collect()
}

/// A rank and a position make one number, which keeps the quickest sort stable.
fn reordered(order: Option<&[u32]>, ranks: &[u32], descending: bool) -> Vec<u32> {
    let row = |position: usize| order.map_or(position as u32, |order| order[position]);
    let mut places = each(ranks.len(), |position| {
        let rank = match ranks[row(position) as usize] {
            rank if descending && rank != LAST => LAST - 1 - rank,
            rank => rank,
        };
        u64::from(rank) << 32 | position as u64
    });
    places.par_sort_unstable();
    each(places.len(), |at| row(places[at] as u32 as usize))
}

/// For each row, a number that sorts as its value does.
fn ranks(values: &Values) -> Vec<u32> {
    if values.kind() != Some(Type::Float)
        && let Some((least, most)) = values.bits_range()
        && most.abs_diff(least) < u128::from(LAST)
    {
        let rank = |bits: i128| (bits - least) as u32;
        return each(values.len(), |row| values.bits(row).map_or(LAST, rank));
    }
    let keys = Keys::of_stacked(&[values]);
    let first = |key: usize| keys.firsts[key] as usize;
    let of_key = match values.kind() {
        Some(Type::Text) => {
            let cell = |key: usize| Value::sort_key(values.str(first(key)).unwrap_or_default());
            let texts = Text::from_fn(keys.len(), &Vec::from_iter(values.as_text()), cell);
            // Most comparisons end within the first bytes, which are then at hand.
            dense(each(keys.len(), |key| {
                texts.get(key).map(|text| (start(text), text))
            }))
        }
        Some(Type::Float) => {
            let rising = |bits: i64| if bits < 0 { bits ^ i64::MAX } else { bits };
            let number = |key: usize| values.get(first(key)).as_f64();
            dense(each(keys.len(), |key| {
                number(key).map(|number| rising(number.to_bits() as i64))
            }))
        }
        _ => dense(each(keys.len(), |key| values.bits(first(key)))),
    };
    each(values.len(), |row| of_key[keys.of_row[row] as usize])
}

fn start(text: &str) -> u128 {
    pack_bytes(&text.as_bytes()[..text.len().min(16)]).swap_bytes()
}

/// Each item's place among the different ones.
fn dense<T: Ord + Send>(items: Vec<Option<T>>) -> Vec<u32> {
    let mut ranks = vec![LAST; items.len()];
    let present = items
        .into_iter()
        .zip(0u32..)
        .filter_map(|(item, at)| Some((item?, at)));
    let mut items: Vec<(T, u32)> = present.collect();
    items.par_sort_unstable_by(|a, b| a.0.cmp(&b.0));
    for (equal, rank) in items.chunk_by(|a, b| a.0 == b.0).zip(0..) {
        equal.iter().for_each(|(_, at)| ranks[*at as usize] = rank);
    }
    ranks
}

/// By the order that a step gave the column's values. Those that it does not list come last.
fn stated_ranks(column: &Column) -> Option<Vec<u32>> {
    let order = column.order()?.iter().map(String::as_str);
    let ranks: HashMap<&str, u32> = order
        .enumerate()
        .rev()
        .map(|(rank, value)| (value, rank as u32))
        .collect();
    let text = column.text();
    let rank = |row: usize| ranks.get(text.get(row)?).copied();
    Some(each(text.len(), |row| rank(row).unwrap_or(LAST)))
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
