//! A column's cells as text. They stay where they were read or computed: selecting rows copies none.

mod builder;

use std::borrow::Cow;
use std::convert::Infallible;
use std::fmt::{Debug, Write};
use std::ops::Range;
use std::sync::Arc;

use polars_arrow::array::{Array, PrimitiveArray, StaticArray, Utf8ViewArray};
use polars_buffer::Buffer;
use polars_core::prelude::{IntoSeries, PlSmallStr, Series, StringChunked};
use rayon::prelude::*;
use reins_script::Value;

use super::blocks::{batches, map_blocks};
use super::selection::gather;
use crate::Groups;
use crate::Values;
pub use builder::{TextBuilder, pack_bytes};

/// Where cells are kept. A blank one is empty.
pub trait TextSource: Debug + Send + Sync {
    fn height(&self) -> usize;

    fn cell(&self, row: usize) -> &str;

    /// Fills `cells`, which is empty.
    fn fetch_range<'a>(&'a self, rows: Range<usize>, cells: &mut Vec<&'a str>) {
        cells.extend(rows.map(|row| self.cell(row)));
    }

    fn fetch_rows<'a>(&'a self, rows: &[u32], cells: &mut Vec<&'a str>) {
        cells.extend(rows.iter().map(|row| self.cell(*row as usize)));
    }

    /// The memory that the cells lie in.
    fn buffers(&self) -> Vec<Buffer<u8>>;

    fn as_array(&self) -> Option<&Utf8ViewArray> {
        None
    }

    /// Whether it is known that no cell has another spelling which Unicode calls the same.
    fn is_composed(&self) -> bool {
        false
    }
}

impl TextSource for Utf8ViewArray {
    fn height(&self) -> usize {
        self.len()
    }

    #[inline]
    fn cell(&self, row: usize) -> &str {
        self.get(row).unwrap_or_default()
    }

    fn fetch_rows<'a>(&'a self, rows: &[u32], cells: &mut Vec<&'a str>) {
        // A loop that does nothing else has many loads under way at once, and warms the cache.
        let lengths = rows.iter().map(|row| self.views()[*row as usize].length);
        std::hint::black_box(lengths.fold(0, |all, length| all | length));
        cells.extend(rows.iter().map(|row| self.cell(*row as usize)));
    }

    fn buffers(&self) -> Vec<Buffer<u8>> {
        self.data_buffers().iter().cloned().collect()
    }

    fn as_array(&self) -> Option<&Utf8ViewArray> {
        Some(self)
    }
}

/// So many blanks.
#[derive(Debug)]
struct Blanks(usize);

impl TextSource for Blanks {
    fn height(&self) -> usize {
        self.0
    }

    fn cell(&self, _: usize) -> &str {
        ""
    }

    fn buffers(&self) -> Vec<Buffer<u8>> {
        Vec::new()
    }
}

/// An empty cell is a blank, and comes as `None` where one cell is asked for.
#[derive(Debug, Clone)]
pub struct Text {
    source: Arc<dyn TextSource>,
    rows: Option<PrimitiveArray<u32>>,
    len: usize,
}

impl Text {
    /// All the cells of a source.
    pub fn new(source: impl TextSource + 'static) -> Text {
        Text {
            len: source.height(),
            source: Arc::new(source),
            rows: None,
        }
    }

    /// So many blanks, which take no memory.
    pub fn blank(rows: usize) -> Text {
        Text::new(Blanks(rows))
    }

    /// Made in parallel, block by block. Cells that are parts of those in `from` are not copied.
    pub fn build<E: Send>(
        rows: usize,
        from: &[&Text],
        fill: impl Fn(Range<usize>, &mut TextBuilder<'_, '_>) -> Result<(), E> + Sync,
    ) -> Result<Text, E> {
        let shared = from.iter().flat_map(|text| text.buffers());
        builder::build_views(rows, shared.collect(), fill).map(Text::new)
    }

    /// Like `build`, from each row's cell.
    pub fn from_fn<'a>(
        rows: usize,
        from: &[&Text],
        cell: impl Fn(usize) -> Cow<'a, str> + Sync,
    ) -> Text {
        let Ok(text) = Text::build::<Infallible>(rows, from, |rows, built| {
            rows.for_each(|row| built.push(&cell(row)));
            Ok(())
        });
        text
    }

    /// Values in their standard spelling.
    pub fn from_values(rows: usize, value: impl Fn(usize) -> Value + Sync) -> Text {
        let Ok(text) = Text::build::<Infallible>(rows, &[], |rows, built| {
            let mut cell = String::new();
            for row in rows {
                cell.clear();
                // Writing to a string cannot fail.
                let _ = write!(cell, "{}", value(row));
                built.push(&cell);
            }
            Ok(())
        });
        text
    }

    /// One after another.
    pub fn concat(parts: &[&Text]) -> Text {
        Text::concat_sharing(parts, parts)
    }

    /// The same cells, holding on to no others.
    pub fn copy_cells(&self) -> Text {
        Text::concat_sharing(&[self], &[])
    }

    fn concat_sharing(parts: &[&Text], from: &[&Text]) -> Text {
        let mut starts = vec![0];
        for part in parts {
            starts.push(starts[starts.len() - 1] + part.len);
        }
        let Ok(text) = Text::build::<Infallible>(starts[parts.len()], from, |rows, built| {
            let first = starts.partition_point(|start| *start <= rows.start) - 1;
            let parts = parts.iter().zip(&starts).skip(first);
            for (part, start) in parts.take_while(|(_, start)| **start < rows.end) {
                let own = rows.start.saturating_sub(*start)..part.len.min(rows.end - start);
                part.for_each(own, |cell| built.push(cell));
            }
            Ok(())
        });
        text
    }

    pub(crate) fn is_known_composed(&self) -> bool {
        self.source.is_composed()
    }

    pub(crate) fn buffers(&self) -> Vec<Buffer<u8>> {
        self.source.buffers()
    }

    /// The cells at these positions; a null gives a blank.
    pub fn take(&self, rows: &PrimitiveArray<u32>) -> Text {
        let rows = match &self.rows {
            Some(earlier) => gather(earlier, rows),
            None => rows.clone(),
        };
        Text {
            source: Arc::clone(&self.source),
            len: rows.len(),
            rows: Some(rows),
        }
    }

    /// The different cells, and which each row has, if there are few for so many rows.
    pub(super) fn distinct_if_few(&self) -> Option<(Text, Groups)> {
        let groups = Groups::if_few(&Values::of_text(self.clone()).into(), self.len / 8)?;
        Some((
            self.take(&PrimitiveArray::from_slice(groups.firsts())),
            groups,
        ))
    }

    /// All that this is a selection of, and the rows of it, if it is one.
    pub(crate) fn selection(&self) -> Option<(Text, &PrimitiveArray<u32>)> {
        let whole = Text {
            source: Arc::clone(&self.source),
            rows: None,
            len: self.source.height(),
        };
        Some((whole, self.rows.as_ref()?))
    }

    /// As Polars' strings, with a null for each blank. Long cells are not copied.
    pub fn into_series(self) -> Series {
        let flat = match self.source.as_array().filter(|_| self.rows.is_none()) {
            Some(_) => self,
            None => Text::concat(&[&self]),
        };
        StringChunked::from_chunk_iter(PlSmallStr::EMPTY, flat.source.as_array().cloned())
            .into_series()
    }

    /// How many rows there are, blanks included.
    pub fn len(&self) -> usize {
        self.len
    }

    /// Whether there are no rows.
    pub fn is_empty(&self) -> bool {
        self.len == 0
    }

    /// A row past the end is blank.
    #[inline]
    pub fn get(&self, row: usize) -> Option<&str> {
        let row = match &self.rows {
            _ if row >= self.len => return None,
            Some(rows) => rows.get(row)? as usize,
            None => row,
        };
        Some(self.source.cell(row)).filter(|cell| !cell.is_empty())
    }

    /// Every cell, with `None` for a blank.
    pub fn iter(&self) -> impl DoubleEndedIterator<Item = Option<&str>> + Clone {
        let cells = batches(0..self.len).flat_map(|rows| {
            let mut cells = Vec::new();
            self.fetch(rows, &mut cells);
            cells
        });
        cells.map(|cell| Some(cell).filter(|cell| !cell.is_empty()))
    }

    /// Puts the cells of these rows in place of what `cells` held. It is quicker than `get`.
    pub fn fetch<'a>(&'a self, rows: Range<usize>, cells: &mut Vec<&'a str>) {
        cells.clear();
        let Some(selected) = &self.rows else {
            return self.source.fetch_range(rows, cells);
        };
        match &selected.values()[rows.clone()] {
            _ if selected.has_nulls() => {
                cells.extend(rows.map(|row| self.get(row).unwrap_or_default()))
            }
            // What a filter leaves is quickest read with the rows between.
            wanted @ [first, .., last]
                if (last.wrapping_sub(*first) as usize) < 2 * wanted.len()
                    && wanted.is_sorted_by(|a, b| a < b) =>
            {
                self.source
                    .fetch_range(*first as usize..*last as usize + 1, cells);
                (wanted.iter().enumerate())
                    .for_each(|(at, row)| cells[at] = cells[(row - first) as usize]);
                cells.truncate(wanted.len());
            }
            wanted => self.source.fetch_rows(wanted, cells),
        }
    }

    /// Visits the cells of these rows until `visit` fails.
    #[inline]
    pub fn try_for_each<'a, E>(
        &'a self,
        rows: Range<usize>,
        mut visit: impl FnMut(&'a str) -> Result<(), E>,
    ) -> Result<(), E> {
        let mut cells = Vec::new();
        batches(rows).try_for_each(|rows| {
            self.fetch(rows, &mut cells);
            cells.iter().try_for_each(|cell| visit(cell))
        })
    }

    /// Visits the cells of these rows, in order.
    #[inline]
    pub fn for_each<'a>(&'a self, rows: Range<usize>, mut visit: impl FnMut(&'a str)) {
        let Ok(()) = self.try_for_each::<Infallible>(rows, |cell| {
            visit(cell);
            Ok(())
        });
    }

    /// How many cells `is_counted` holds for, blanks included.
    pub fn count(&self, is_counted: impl Fn(&str) -> bool + Sync) -> usize {
        let counts = map_blocks(self.len, |rows| {
            let mut count = 0;
            self.for_each(rows, |cell| count += usize::from(is_counted(cell)));
            count
        });
        counts.into_iter().sum()
    }

    /// The first row whose cell is not blank, and for which `is_wanted` holds.
    pub fn position(&self, is_wanted: impl Fn(&str) -> bool + Sync) -> Option<usize> {
        let rows = (0..self.len).into_par_iter().by_exponential_blocks();
        rows.find_first(|row| self.get(*row).is_some_and(&is_wanted))
    }

    /// The rows where `is_wanted` holds for a cell of some column. The columns are equally long.
    pub fn rows_with(columns: &[Text], is_wanted: impl Fn(&str) -> bool + Sync) -> Vec<usize> {
        let blocks = map_blocks(columns.first().map_or(0, Text::len), |rows| {
            let (mut cells, mut found) = (Vec::new(), Vec::new());
            for rows in batches(rows) {
                for column in columns {
                    column.fetch(rows.clone(), &mut cells);
                    let wanted = rows.clone().zip(&cells).filter(|(_, cell)| is_wanted(cell));
                    found.extend(wanted.map(|(row, _)| row));
                }
            }
            found.sort_unstable();
            found.dedup();
            found
        });
        blocks.concat()
    }

    /// The first row that both have, and where they differ.
    pub fn first_difference(&self, other: &Text) -> Option<usize> {
        if Arc::ptr_eq(&self.source, &other.source) && self.rows == other.rows {
            return None;
        }
        let rows = (0..self.len.min(other.len))
            .into_par_iter()
            .by_exponential_blocks();
        rows.find_first(|row| self.get(*row) != other.get(*row))
    }

    /// How many cells are empty.
    pub fn null_count(&self) -> usize {
        match self.source.as_array().filter(|_| self.rows.is_none()) {
            Some(array) => array.null_count(),
            None => self.count(str::is_empty),
        }
    }
}

impl From<&StringChunked> for Text {
    fn from(cells: &StringChunked) -> Text {
        Text::new(cells.rechunk().downcast_as_array().clone())
    }
}

impl<C: AsRef<str>> FromIterator<Option<C>> for Text {
    fn from_iter<I: IntoIterator<Item = Option<C>>>(cells: I) -> Text {
        let filled = |cell: Option<C>| cell.filter(|cell| !cell.as_ref().is_empty());
        let cells: Vec<Option<C>> = cells.into_iter().map(filled).collect();
        Text::new(Utf8ViewArray::from_slice(cells))
    }
}

/// The text of every row, made in parallel.
pub fn build_text<'a>(rows: usize, cell: impl Fn(usize) -> Cow<'a, str> + Sync) -> Text {
    Text::from_fn(rows, &[], cell)
}
