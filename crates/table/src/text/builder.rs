//! Makes Arrow's views of text. A short cell is held in its view; a long one is pointed to.

use std::ops::Range;
use std::sync::atomic::{AtomicBool, AtomicU32, Ordering::Relaxed};

use polars_arrow::array::{Utf8ViewArray, View};
use polars_arrow::datatypes::ArrowDataType;
use polars_buffer::Buffer;

use crate::blocks::{BLOCK, Slots, fill_array};

/// Well within what a view's offset can reach.
const MOST_BUFFER_BYTES: usize = 1 << 30;

/// Buffers that cells may lie in already, in the order of their addresses.
struct Shared {
    buffers: Vec<Buffer<u8>>,
    are_used: Vec<AtomicBool>,
    next_number: AtomicU32,
}

/// Takes the cells of one block of rows, in order.
pub struct TextBuilder<'a, 'b> {
    views: &'a mut Slots<'b, View>,
    shared: &'a Shared,
    /// The number and the addresses of the shared buffer that the last long cell lay in.
    recent: (u32, Range<usize>),
    /// Buffers of its own, with their numbers.
    own: Vec<(u32, Vec<u8>)>,
    /// It follows from the block, so that the same cells are always stored as the same bytes.
    first_number: u32,
}

fn addresses(bytes: &[u8]) -> Range<usize> {
    bytes.as_ptr().addr()..bytes.as_ptr().addr() + bytes.len()
}

/// Up to sixteen bytes as one number, the first lowest. Loads that overlap beat a call to copy them.
#[inline(always)]
pub fn pack_bytes(bytes: &[u8]) -> u128 {
    let length = bytes.len();
    if let (Some(head), Some(tail)) = (bytes.first_chunk(), bytes.last_chunk()) {
        u128::from(u64::from_le_bytes(*head))
            | u128::from(u64::from_le_bytes(*tail)) << (8 * (length - 8))
    } else if let (Some(head), Some(tail)) = (bytes.first_chunk(), bytes.last_chunk()) {
        u128::from(
            u64::from(u32::from_le_bytes(*head))
                | u64::from(u32::from_le_bytes(*tail)) << (8 * (length - 4)),
        )
    } else if length > 0 {
        let byte = |at: usize| u32::from(bytes[at]) << (8 * at);
        u128::from(byte(0) | byte(length / 2) | byte(length - 1))
    } else {
        0
    }
}

impl TextBuilder<'_, '_> {
    /// Adds the next cell. An empty one is a blank.
    #[inline]
    pub fn push(&mut self, cell: &str) {
        let bytes = cell.as_bytes();
        let view = if bytes.len() <= View::MAX_INLINE_SIZE as usize {
            let packed = pack_bytes(bytes);
            let word = |index: u32| ((packed >> (32 * index)) as u32).to_le();
            View {
                length: bytes.len() as u32,
                prefix: word(0),
                buffer_idx: word(1),
                offset: word(2),
            }
        } else {
            let (buffer, offset) = self
                .find_shared(bytes)
                .unwrap_or_else(|| self.copy_bytes(bytes));
            View::new_from_bytes(bytes, buffer, offset as u32)
        };
        self.views.push((!bytes.is_empty()).then_some(view));
    }

    #[inline]
    fn find_shared(&mut self, bytes: &[u8]) -> Option<(u32, usize)> {
        let cell = addresses(bytes);
        let holds = |buffer: &Range<usize>| buffer.start <= cell.start && cell.end <= buffer.end;
        if !holds(&self.recent.1) {
            let buffers = &self.shared.buffers;
            let after = buffers.partition_point(|buffer| addresses(buffer).start <= cell.start);
            let number = after.checked_sub(1)?;
            self.recent = (
                number as u32,
                Some(addresses(&buffers[number])).filter(holds)?,
            );
            // A write for every cell would make the cores fight over the flag.
            if !self.shared.are_used[number].load(Relaxed) {
                self.shared.are_used[number].store(true, Relaxed);
            }
        }
        Some((self.recent.0, cell.start - self.recent.1.start))
    }

    #[inline]
    fn copy_bytes(&mut self, bytes: &[u8]) -> (u32, usize) {
        let has_room = |(_, own): &(u32, Vec<u8>)| own.len() < MOST_BUFFER_BYTES;
        if !self.own.last().is_some_and(has_room) {
            let number = match self.own.is_empty() {
                true => self.first_number,
                false => self.shared.next_number.fetch_add(1, Relaxed),
            };
            self.own.push((number, Vec::new()));
        }
        let last = self.own.len() - 1;
        let (number, own) = &mut self.own[last];
        own.extend_from_slice(bytes);
        (*number, own.len() - bytes.len())
    }
}

#[expect(
    unsafe_code,
    reason = "checking every view again would double the time of a step on text"
)]
pub(super) fn build_views<E: Send>(
    rows: usize,
    mut buffers: Vec<Buffer<u8>>,
    fill: impl Fn(Range<usize>, &mut TextBuilder<'_, '_>) -> Result<(), E> + Sync,
) -> Result<Utf8ViewArray, E> {
    buffers.retain(|buffer| !buffer.is_empty() && u32::try_from(buffer.len()).is_ok());
    buffers.sort_by_key(|buffer| addresses(buffer).start);
    buffers.dedup_by_key(|buffer| addresses(buffer));
    let shared = Shared {
        are_used: buffers.iter().map(|_| AtomicBool::new(false)).collect(),
        next_number: AtomicU32::new((buffers.len() + rows.div_ceil(BLOCK)) as u32),
        buffers,
    };
    let views = fill_array(rows, |rows, views| {
        let mut builder = TextBuilder {
            views,
            shared: &shared,
            recent: (0, 0..0),
            own: Vec::new(),
            first_number: (shared.buffers.len() + rows.start / BLOCK) as u32,
        };
        fill(rows, &mut builder)?;
        // The room that a buffer grew by is given back for the next block to use.
        let exact = |(number, own): (u32, Vec<u8>)| (number, Buffer::from(own.as_slice().to_vec()));
        Ok(builder.own.into_iter().map(exact).collect::<Vec<_>>())
    });
    let mut buffers = vec![Buffer::default(); shared.next_number.into_inner() as usize];
    for (number, buffer) in shared.buffers.into_iter().enumerate() {
        if shared.are_used[number].load(Relaxed) {
            buffers[number] = buffer;
        }
    }
    for own in views.results {
        for (number, buffer) in own? {
            buffers[number as usize] = buffer;
        }
    }
    while buffers.pop_if(|buffer| buffer.is_empty()).is_some() {}
    // SAFETY: `TextBuilder::push` makes each view from a `&str`, whose bytes are in the view or lie in
    // the buffer and at the offset that it names.
    Ok(unsafe {
        Utf8ViewArray::new_unchecked_unknown_md(
            ArrowDataType::Utf8View,
            views.items.into(),
            buffers.into(),
            views.present,
            None,
        )
    })
}
