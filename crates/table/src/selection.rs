//! Lists of rows by position. A null stands for a row of blanks.

use std::sync::Arc;

use polars_arrow::array::{PrimitiveArray, StaticArray};
use polars_arrow::types::NativeType;
use polars_core::prelude::{IdxCa, PlSmallStr};

use super::blocks::{Filled, Slots, filled};

pub type Selection = Arc<IdxCa>;

pub(super) fn positions(rows: &IdxCa) -> PrimitiveArray<u32> {
    rows.rechunk().downcast_as_array().clone()
}

/// A selection of so many rows, each found in parallel.
pub fn selection(rows: usize, source: impl Fn(usize) -> Option<u32> + Sync) -> Selection {
    Arc::new(IdxCa::with_chunk(PlSmallStr::EMPTY, array(rows, source)))
}

pub(super) fn array<T: NativeType>(
    rows: usize,
    item: impl Fn(usize) -> Option<T> + Sync,
) -> PrimitiveArray<T> {
    let fill = |rows: std::ops::Range<usize>, slots: &mut Slots<'_, T>| {
        rows.for_each(|row| slots.push(item(row)))
    };
    filled(rows, fill).into()
}

impl<T: NativeType, R> From<Filled<T, R>> for PrimitiveArray<T> {
    fn from(filled: Filled<T, R>) -> PrimitiveArray<T> {
        PrimitiveArray::from_vec(filled.items).with_validity(filled.present)
    }
}

pub(super) fn gathered<T: NativeType>(
    items: &PrimitiveArray<T>,
    rows: &PrimitiveArray<u32>,
) -> PrimitiveArray<T> {
    array(rows.len(), |row| items.get(rows.get(row)? as usize))
}

/// The rows of `earlier` that `rows` names.
pub(super) fn composed(earlier: &IdxCa, rows: &IdxCa) -> Selection {
    let rows = gathered(&positions(earlier), &positions(rows));
    Arc::new(IdxCa::with_chunk(PlSmallStr::EMPTY, rows))
}
