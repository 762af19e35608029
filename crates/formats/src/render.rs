//! Work that writers share: gets typed values, and renders rows on every core to write them in order.

use std::io::{self, BufWriter, Write};
use std::ops::Range;

use rayon::prelude::*;
use reins_script::spelling::Zones;
use reins_table::{BATCH, Column, Table, Values, prefetch};

use crate::format::Sink;

/// About how many cells one thread turns into text at a time.
const BLOCK_CELLS: usize = 1 << 15;
/// The cells of fewer rows are found quickly in any order.
const LEAST_SHUFFLED: usize = 1 << 18;
/// A shuffled table is held as text in so many parts, two at a time.
const SLABS: usize = 16;

/// Rows as text, and where each ends.
#[derive(Default, Clone)]
pub struct Lines {
    pub bytes: Vec<u8>,
    pub ends: Vec<usize>,
}

impl Lines {
    #[inline]
    fn get(&self, line: usize) -> &[u8] {
        &self.bytes[line.checked_sub(1).map_or(0, |above| self.ends[above])..self.ends[line]]
    }

    fn fill(&mut self, rows: Range<usize>, render: impl Fn(Range<usize>, &mut Lines)) {
        self.bytes.clear();
        self.ends.clear();
        render(rows, self);
    }
}

/// The values for a format that has types. A spelling in doubt stays text, rather than be guessed,
/// and so does a cell whose unit or offset would be lost.
pub fn typed_values(column: &Column) -> Values {
    let spelling = column.reading().spelling;
    match (spelling.unit, spelling.zones) {
        (Some(_), _) if column.is_as_typed() => column.text_values(),
        (_, Some(Zones::Offsets)) => column.text_values(),
        (_, Some(Zones::Utc)) => Values::from_series(column.stored_values().series()),
        _ => column.stored_values().into_owned(),
    }
}

pub fn typed_columns(table: &Table) -> Vec<Values> {
    table.columns().par_iter().map(typed_values).collect()
}

fn rows_per_block(table: &Table) -> usize {
    BLOCK_CELLS.div_ceil(table.width().max(1))
}

/// Writes each batch of blocks while the next is made.
pub fn write_in_order(
    out: Sink,
    table: &Table,
    render: impl Fn(Range<usize>, &mut Lines) + Sync,
) -> io::Result<()> {
    let (rows, block, blocks) = (
        table.height(),
        rows_per_block(table),
        rayon::current_num_threads() * 4,
    );
    let (mut ready, mut next) = (
        vec![Lines::default(); blocks],
        vec![Lines::default(); blocks],
    );
    for start in (0..rows).step_by(block * blocks) {
        let edge = |index: usize| rows.min(start + index * block);
        let fill =
            |(index, lines): (usize, &mut Lines)| lines.fill(edge(index)..edge(index + 1), &render);
        rayon::join(
            || {
                ready
                    .iter()
                    .try_for_each(|lines| out.write_all(&lines.bytes))
            },
            || next.par_iter_mut().enumerate().for_each(fill),
        )
        .0?;
        std::mem::swap(&mut ready, &mut next);
    }
    ready
        .iter()
        .try_for_each(|lines| out.write_all(&lines.bytes))
}

/// Like `write_in_order`, where a row's text does not depend on its place. After a sort, each cell of a
/// row lies somewhere else in memory. So a slab of rows is rendered in the order in which they lie,
/// and then only whole lines are looked for.
pub fn write_in_storage_order<R: Fn(Range<usize>, &mut Lines) + Sync>(
    out: Sink,
    table: &Table,
    renderer: impl Fn(&Table) -> R + Sync,
) -> io::Result<()> {
    if !is_shuffled(table) {
        return write_in_order(out, table, renderer(table));
    }
    let size = table.height().div_ceil(SLABS);
    let (mut ready, mut next) = (Slab::default(), Slab::default());
    for start in (0..table.height()).step_by(size) {
        let rows = start..table.height().min(start + size);
        rayon::join(|| ready.write(out), || next.fill(table, rows, &renderer)).0?;
        std::mem::swap(&mut ready, &mut next);
    }
    ready.write(out)
}

#[derive(Default)]
struct Slab {
    blocks: Vec<Lines>,
    /// For each row in turn, its block and its line there.
    places: Vec<(u32, u32)>,
}

impl Slab {
    fn fill<R: Fn(Range<usize>, &mut Lines) + Sync>(
        &mut self,
        table: &Table,
        rows: Range<usize>,
        renderer: impl Fn(&Table) -> R,
    ) {
        let origin = |row: usize| u64::from(table.row_id(row).unwrap_or(0)) << 32 | row as u64;
        let mut origins: Vec<u64> = rows.clone().map(origin).collect();
        origins.par_sort_unstable();
        let (order, block) = (
            origins.iter().map(|origin| *origin as u32),
            rows_per_block(table),
        );
        self.places.resize(rows.len(), (0, 0));
        for (row, at) in order.clone().zip(0..) {
            self.places[row as usize - rows.start] = (at / block as u32, at % block as u32);
        }
        let render = renderer(&table.take(order.collect()));
        let edge = |index: usize| rows.len().min(index * block);
        self.blocks
            .resize_with(rows.len().div_ceil(block), Lines::default);
        let blocks = self.blocks.par_iter_mut().enumerate();
        blocks.for_each(|(index, lines)| lines.fill(edge(index)..edge(index + 1), &render));
    }

    fn write(&self, out: Sink) -> io::Result<()> {
        let mut out = BufWriter::with_capacity(1 << 20, out);
        for places in self.places.chunks(BATCH) {
            let line =
                |(block, line): &(u32, u32)| self.blocks[*block as usize].get(*line as usize);
            let lines: Vec<&[u8]> = places.iter().map(line).collect();
            prefetch(lines.iter().copied());
            lines.iter().try_for_each(|line| out.write_all(line))?;
        }
        out.flush()
    }
}

fn is_shuffled(table: &Table) -> bool {
    const SAMPLES: usize = 64;
    let leaps = |sample: &usize| {
        let row = sample * (table.height() / SAMPLES);
        let ids = table.row_id(row).zip(table.row_id(row + 1));
        ids.is_some_and(|(own, next)| own.abs_diff(next) > 1_000)
    };
    table.height() >= LEAST_SHUFFLED && (0..SAMPLES).filter(leaps).count() * 2 > SAMPLES
}

#[cfg(test)]
mod tests {
    use reins_table::{Column, Table};

    use crate::write::{self, WriteOptions};

    #[test]
    fn a_large_shuffled_table_is_written_in_its_own_order() {
        let count = super::LEAST_SHUFFLED + 3;
        let cell = |row: usize| {
            if row % 50_000 == 7 {
                format!("{row},x")
            } else {
                row.to_string()
            }
        };
        let cells = Column::from_cells("a", (0..count).map(cell));
        let order: Vec<u32> = (0..count)
            .map(|row| (row * 100_003 % count) as u32)
            .collect();
        let table = Table::new(vec![cells.with_name("b"), cells]).take(order.clone());
        assert!(super::is_shuffled(&table));
        let mut written = Vec::new();
        write::to(&mut written, &[("t", &table)], &WriteOptions::default()).unwrap();
        let quoted = |row: &u32| {
            Some(cell(*row as usize)).map(|cell| {
                if cell.contains(',') {
                    format!("\"{cell}\"")
                } else {
                    cell
                }
            })
        };
        let lines: String = order
            .iter()
            .filter_map(quoted)
            .map(|cell| format!("{cell},{cell}\n"))
            .collect();
        assert!(written == format!("b,a\n{lines}").into_bytes());
    }
}
