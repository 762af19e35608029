//! Key columns: what Polars is given in place of a column, to group, join or sort its rows by.
//!
//! A key column has no name, so nothing that a person typed can act as a selector. It is an array
//! of small integers wherever that tells the cells apart, since those are the quickest to compare.

use std::convert::Infallible;
use std::ops::Range;

use polars_arrow::array::PrimitiveArray;
use polars_core::prelude::*;

use crate::blocks::map_blocks;
use crate::selection::build_array;
use crate::text::pack_bytes;
use crate::{Text, Values};

/// Keys that are equal where the values are, and for all blanks. Those of exact numbers, dates,
/// times and truth values also sort as the values do, with a null for a blank.
pub fn key_column(values: &Values) -> Series {
    keys_of_rows(values, 0..values.len())
}

/// Keys that can be compared across two columns, which hold either text or values of a kind.
pub fn paired_key_columns(left: &Values, right: &Values) -> [Series; 2] {
    if left.as_text().is_none() && right.as_text().is_none() {
        let both = key_column(&Values::concat(&[left.clone(), right.clone()]));
        return both.split_at(left.len() as i64).into();
    }
    let packed = |side: &Values| pack_short_text(side, 0..side.len());
    let both = packed(right).and_then(|right| Some([packed(left)?, right]));
    both.unwrap_or_else(|| [left, right].map(|side| view_text(side, 0..side.len())))
}

/// The keys of different ranges of rows cannot be compared with each other.
pub(crate) fn keys_of_rows(values: &Values, rows: Range<usize>) -> Series {
    match values.as_text() {
        Some(_) => pack_short_text(values, rows.clone()).unwrap_or_else(|| view_text(values, rows)),
        None => offset_bits(values, rows),
    }
}

/// Each cell as one integer, unless some cell has more than eight bytes.
fn pack_short_text(values: &Values, rows: Range<usize>) -> Option<Series> {
    let text = values.as_text()?;
    let blocks = map_blocks(rows.len(), |block| {
        let mut words = Vec::with_capacity(block.len());
        let packed = text.try_for_each(rows.start + block.start..rows.start + block.end, |cell| {
            let bytes = values.text_value(cell).as_bytes();
            if bytes.len() > 8 {
                return Err(());
            }
            // UTF-8 has no byte of all ones, so the padding is never taken for text.
            let padding = u64::MAX.checked_shl(8 * bytes.len() as u32).unwrap_or(0);
            words.push(pack_bytes(bytes) as u64 | padding);
            Ok(())
        });
        packed.ok().map(|()| PrimitiveArray::from_vec(words))
    });
    let chunks: Vec<_> = blocks.into_iter().collect::<Option<_>>()?;
    Some(UInt64Chunked::from_chunk_iter(PlSmallStr::EMPTY, chunks).into_series())
}

/// Long cells are pointed to where they lie.
fn view_text(values: &Values, rows: Range<usize>) -> Series {
    let Some(text) = values.as_text() else {
        return Text::blank(rows.len()).into_series();
    };
    let Ok(views) = Text::build::<Infallible>(rows.len(), &[text], |block, views| {
        let block = rows.start + block.start..rows.start + block.end;
        text.for_each(block, |cell| views.push(values.text_value(cell)));
        Ok(())
    });
    views.into_series()
}

/// How far each value lies above the least, in the narrowest type that holds that.
fn offset_bits(values: &Values, rows: Range<usize>) -> Series {
    let (least, most) = values.bits_range(rows.clone()).unwrap_or_default();
    let offset = |row: usize| Some(values.bits(rows.start + row)?.abs_diff(least));
    let (name, span) = (PlSmallStr::EMPTY, most.abs_diff(least));
    if span <= u128::from(u32::MAX) {
        let offsets = build_array(rows.len(), |row| Some(offset(row)? as u32));
        UInt32Chunked::with_chunk(name, offsets).into_series()
    } else if span <= u128::from(u64::MAX) {
        let offsets = build_array(rows.len(), |row| Some(offset(row)? as u64));
        UInt64Chunked::with_chunk(name, offsets).into_series()
    } else {
        // Polars hashes 128-bit integers only with a feature that adds much to the build.
        let bytes = (0..rows.len()).map(|row| offset(row).map(u128::to_be_bytes));
        BinaryChunked::from_iter_options(name, bytes).into_series()
    }
}

#[cfg(test)]
mod tests {
    use reins_script::Value;

    use super::*;
    use crate::{Column, Groups};

    #[test]
    fn short_cells_that_differ_only_in_length_have_different_keys() {
        let cells = ["a", "a\0", "", "\0", "abcdefgh", "abcdefg", "a"];
        let values = Column::from_cells("", cells).text_values();
        assert_eq!(key_column(&values).dtype(), &DataType::UInt64);
        assert_eq!(Groups::of_values(&values).of_row(), [0, 1, 2, 3, 4, 5, 0]);
    }

    #[test]
    fn decimals_that_lie_far_apart_are_grouped_and_keep_their_order() {
        let far = "90000000000000000000.5";
        let numbers = [far, "-1.5", far, "0.5"].map(|cell| Value::Decimal(cell.parse().unwrap()));
        let values = Values::of(&numbers, None);
        assert_eq!(Groups::of_values(&values).of_row(), [0, 1, 0, 2]);
        let order = key_column(&values).arg_sort(SortOptions::default());
        assert_eq!(order.cont_slice().unwrap(), [1, 3, 0, 2]);
    }
}
