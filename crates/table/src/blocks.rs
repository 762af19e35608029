//! Work on rows is shared out in blocks.

use std::mem::MaybeUninit;
use std::ops::Range;

use polars_arrow::bitmap::Bitmap;
use rayon::prelude::*;

use crate::interrupt;

/// Small enough to stay in the processor's cache, and to keep every core busy.
pub const BLOCK: usize = 1 << 14;
/// Cells are fetched this many at a time, so that the waits for memory overlap.
pub const BATCH: usize = 256;

/// Works through the rows in parallel, and gives each block's result in order.
pub fn map_blocks<T: Send>(rows: usize, work: impl Fn(Range<usize>) -> T + Sync) -> Vec<T> {
    if rows <= BLOCK {
        return vec![work(0..rows)];
    }
    (0..rows.div_ceil(BLOCK))
        .into_par_iter()
        .inspect(|_| interrupt::check())
        .map(|block| work(block * BLOCK..rows.min((block + 1) * BLOCK)))
        .collect()
}

/// An item for each row, found in parallel.
pub(crate) fn map_rows<T: Send>(rows: usize, item: impl Fn(usize) -> T + Sync + Send) -> Vec<T> {
    let items = (0..rows).into_par_iter().with_min_len(BLOCK);
    items.map(item).collect()
}

/// Cuts a range of rows into ranges of [`BATCH`] rows.
pub fn batches(rows: Range<usize>) -> impl DoubleEndedIterator<Item = Range<usize>> + Clone {
    let end = rows.end;
    rows.step_by(BATCH)
        .map(move |start| start..end.min(start + BATCH))
}

/// Brings both ends of each slice into the cache. A loop that only loads has many loads under way.
#[inline]
pub fn prefetch<'a>(slices: impl Iterator<Item = &'a [u8]>) {
    let ends = |bytes: &[u8]| bytes.first().unwrap_or(&0) | bytes.last().unwrap_or(&0);
    std::hint::black_box(slices.fold(0, |all, bytes| all | ends(bytes)));
}

/// One block of an array that is being filled. What is left unfilled is blank.
pub(crate) struct Slots<'a, T> {
    slots: &'a mut [MaybeUninit<T>],
    present: &'a mut [u8],
    filled: usize,
}

impl<T: Default> Slots<'_, T> {
    #[inline]
    pub fn push(&mut self, item: Option<T>) {
        if item.is_none() {
            self.present[self.filled / 8] &= !(1 << (self.filled % 8));
        }
        self.slots[self.filled].write(item.unwrap_or_default());
        self.filled += 1;
    }
}

pub(crate) struct FilledArray<T, R> {
    pub items: Vec<T>,
    /// `None` if no item is blank.
    pub present: Option<Bitmap>,
    /// What `fill` gave for each block.
    pub results: Vec<R>,
}

/// An array whose blocks are filled in parallel, each where it is to stay.
#[expect(
    unsafe_code,
    reason = "clearing the array first would take a pass over it on one core"
)]
pub(crate) fn fill_array<T: Copy + Default + Send, R: Send>(
    rows: usize,
    fill: impl Fn(Range<usize>, &mut Slots<'_, T>) -> R + Sync,
) -> FilledArray<T, R> {
    let (mut items, mut present) = (Vec::with_capacity(rows), vec![u8::MAX; rows.div_ceil(8)]);
    let blocks = items.spare_capacity_mut()[..rows].par_chunks_mut(BLOCK);
    let results = blocks
        .zip(present.par_chunks_mut(BLOCK / 8))
        .enumerate()
        .map(|(block, (slots, present))| {
            interrupt::check();
            let rows = block * BLOCK..block * BLOCK + slots.len();
            let mut block = Slots {
                slots,
                present,
                filled: 0,
            };
            let result = fill(rows, &mut block);
            (block.filled..block.slots.len()).for_each(|_| block.push(None));
            result
        })
        .collect();
    // SAFETY: the blocks cover the first `rows` slots, and each has had all of its slots written.
    unsafe { items.set_len(rows) };
    let present = Some(Bitmap::from_u8_vec(present, rows)).filter(|bits| bits.unset_bits() > 0);
    FilledArray {
        items,
        present,
        results,
    }
}
