//! Lists of rows by position. A null stands for a row of blanks.

use std::sync::Arc;

use polars_arrow::array::{PrimitiveArray, StaticArray};
use polars_arrow::types::NativeType;
use polars_core::prelude::{IdxCa, PlSmallStr};

use super::blocks::{FilledArray, Slots, fill_array};

/// Row numbers of the layer below, shared by the columns of a table. A null is a row of blanks.
pub type Selection = Arc<IdxCa>;

pub(super) fn positions(rows: &IdxCa) -> PrimitiveArray<u32> {
    rows.rechunk().downcast_as_array().clone()
}

/// A selection of so many rows, each found in parallel.
pub fn build_selection(rows: usize, source: impl Fn(usize) -> Option<u32> + Sync) -> Selection {
    Arc::new(IdxCa::with_chunk(
        PlSmallStr::EMPTY,
        build_array(rows, source),
    ))
}

/// An array of so many rows, each found in parallel. `None` gives a null.
pub fn build_array<T: NativeType>(
    rows: usize,
    item: impl Fn(usize) -> Option<T> + Sync,
) -> PrimitiveArray<T> {
    let fill = |rows: std::ops::Range<usize>, slots: &mut Slots<'_, T>| {
        rows.for_each(|row| slots.push(item(row)))
    };
    fill_array(rows, fill).into()
}

impl<T: NativeType, R> From<FilledArray<T, R>> for PrimitiveArray<T> {
    fn from(filled: FilledArray<T, R>) -> PrimitiveArray<T> {
        PrimitiveArray::from_vec(filled.items).with_validity(filled.present)
    }
}

pub(super) fn gather<T: NativeType>(
    items: &PrimitiveArray<T>,
    rows: &PrimitiveArray<u32>,
) -> PrimitiveArray<T> {
    build_array(rows.len(), |row| items.get(rows.get(row)? as usize))
}

/// The rows of `earlier` that `rows` names.
pub(super) fn compose(earlier: &IdxCa, rows: &IdxCa) -> Selection {
    let rows = gather(&positions(earlier), &positions(rows));
    Arc::new(IdxCa::with_chunk(PlSmallStr::EMPTY, rows))
}
