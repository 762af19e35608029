//! Which rows have the same key. Polars groups the rows; this module gives it the keys.

use std::borrow::{Borrow, Cow};
use std::hash::BuildHasher;
use std::ops::Range;
use std::sync::OnceLock;

use foldhash::fast::RandomState;
use polars_arrow::array::{PrimitiveArray, StaticArray};
use polars_arrow::bitmap::{Bitmap, MutableBitmap};
use polars_core::prelude::*;
use rayon::prelude::*;
use reins_script::Problem;

use crate::blocks::{BLOCK, map_blocks, map_rows};
use crate::keys::{key_column, keys_of_rows};
use crate::{Lookup, Table, Values, interrupt, pack_bytes};

/// How many rows are looked at to tell whether a column repeats itself.
const SAMPLE: usize = 1 << 13;
const PARTITIONS: usize = 64;

/// Rows in groups, which are numbered as they first appear. Blanks form one group.
pub struct Groups {
    height: usize,
    firsts: Vec<u32>,
    /// These two say the same. One is there from the start, and the other is made on demand.
    of_row: OnceLock<Vec<u32>>,
    lists: OnceLock<GroupsType>,
}

/// For each row a number below `count`, the same for equal keys. Some numbers may be unused.
struct Codes {
    of_row: Vec<u32>,
    count: usize,
}

impl Groups {
    /// By several columns. Once all rows differ, the other columns are not asked for. With no
    /// column, every row is in one group.
    pub fn of_columns(
        mut columns: impl ExactSizeIterator<Item = impl Borrow<Values>>,
        height: usize,
    ) -> Groups {
        let mut codes = match columns.next() {
            None => return Groups::from_numbers(vec![0; height], vec![0; height.min(1)]),
            Some(only) if columns.len() == 0 => return Groups::of_values(only.borrow()),
            Some(first) => Codes::of(first.borrow()),
        };
        while codes.count < height {
            let Some(more) = columns.next().map(|values| Codes::of(values.borrow())) else {
                return codes.into_groups();
            };
            let pair = |row: usize| {
                u64::from(codes.of_row[row]) * more.count as u64 + u64::from(more.of_row[row])
            };
            let count = codes.count.saturating_mul(more.count);
            if count < height {
                let of_row = map_rows(height, |row| pair(row) as u32);
                codes = Codes { of_row, count };
                continue;
            }
            let pairs = UInt64Chunked::from_vec(PlSmallStr::EMPTY, map_rows(height, pair));
            let groups = Groups::of_keys(pairs.into_series());
            if columns.len() == 0 {
                return groups;
            }
            codes = groups.into();
        }
        Groups::from_numbers(codes.of_row, (0..height as u32).collect())
    }

    /// By one column.
    pub fn of_values(values: &Values) -> Groups {
        Codes::of_repeated(values).map_or_else(|| Groups::of_cells(values), Codes::into_groups)
    }

    /// By a [key column](key_column).
    pub fn of_keys(keys: Series) -> Groups {
        let (height, lists) = (keys.len(), list_rows(keys));
        Groups {
            height,
            firsts: lists.first().to_vec(),
            of_row: OnceLock::new(),
            lists: GroupsType::Idx(lists).into(),
        }
    }

    /// By which flags are set, if there are few flags for so many rows.
    pub fn of_flags(flags: &[&Bitmap]) -> Option<Groups> {
        let height = flags.first()?.len();
        if flags.len() as u32 + 4 > height.checked_ilog2()? {
            return None;
        }
        let code = |row: usize| {
            let bits = flags.iter().map(|flags| u32::from(flags.get_bit(row)));
            bits.fold(0, |code, bit| code << 1 | bit)
        };
        let of_rows = |rows: Range<usize>| list_rows(integer_keys(rows.map(code).collect()));
        let at = |rows: &[u32]| integer_keys(rows.iter().map(|row| code(*row as usize)).collect());
        Some(Groups::in_blocks(height, of_rows, at))
    }

    /// By one column, if a sample shows that it holds at most about `most` different values.
    pub fn if_few(column: &Lookup, most: usize) -> Option<Groups> {
        let height = column.len();
        if height < 4 * SAMPLE {
            return None;
        }
        // In pairs, so that a sorted column shows its repeats too.
        let rows = (0..SAMPLE).map(|index| index / 2 * (height / SAMPLE * 2) + index % 2);
        let rows = rows.map(|row| column.source_row(row).map(|row| row as u32));
        let seen = list_rows(key_column(&column.values.take(&rows.collect())));
        // The expected number of different values among so many draws from `most`.
        let expected = most as f64 * (1.0 - (-(SAMPLE as f64) / most as f64).exp());
        (seen.first().len() as f64 <= expected).then(|| Groups::of_values(&column.gather()))
    }

    fn from_numbers(of_row: Vec<u32>, firsts: Vec<u32>) -> Groups {
        Groups {
            height: of_row.len(),
            firsts,
            of_row: of_row.into(),
            lists: OnceLock::new(),
        }
    }

    fn of_cells(values: &Values) -> Groups {
        let height = values.len();
        if height <= 2 * BLOCK || list_block(values, 0..BLOCK).first().len() > BLOCK / 4 {
            return Groups::of_keys(key_column(values));
        }
        let keys_at = |rows: &[u32]| key_column(&values.take(&PrimitiveArray::from_slice(rows)));
        Groups::in_blocks(height, |rows| list_block(values, rows), keys_at)
    }

    /// For few different keys. Grouping block by block keeps them in the cache and every core busy.
    /// The blocks' first rows are then grouped with each other.
    fn in_blocks(
        height: usize,
        list_block: impl Fn(Range<usize>) -> GroupsIdx + Sync,
        keys_at: impl Fn(&[u32]) -> Series,
    ) -> Groups {
        let mut of_row = vec![0; height];
        let number_block = |(block, of_row): (usize, &mut [u32])| {
            let start = block * BLOCK;
            let lists = list_block(start..start + of_row.len());
            number_rows(&lists, of_row);
            Vec::from_iter(lists.first().iter().map(|row| start as u32 + row))
        };
        let blocks = of_row.par_chunks_mut(BLOCK).enumerate();
        let blocks: Vec<Vec<u32>> = blocks.map(number_block).collect();
        let firsts = blocks.concat();
        let merged = Groups::of_keys(keys_at(&firsts));
        let mut rest = merged.of_row();
        let numbers = blocks.iter().map(|block| rest.split_off(..block.len()));
        let numbers: Vec<&[u32]> = numbers.flatten().collect();
        (of_row.par_chunks_mut(BLOCK).zip(numbers)).for_each(|(of_row, numbers)| {
            of_row
                .iter_mut()
                .for_each(|own| *own = numbers[*own as usize]);
        });
        let firsts = merged.firsts.iter().map(|at| firsts[*at as usize]);
        Groups::from_numbers(of_row, firsts.collect())
    }

    /// The same groups, each listing its rows as they come in `order`, which has every row once.
    pub fn sort_rows(self, order: &[u32]) -> Groups {
        let of_row = self.of_row();
        let keys = map_rows(order.len(), |at| of_row[order[at] as usize]);
        let mut lists = vec![Default::default(); self.len()];
        for (first, mut list) in list_rows(integer_keys(keys)) {
            list.iter_mut().for_each(|at| *at = order[*at as usize]);
            let first = order[first as usize];
            lists[of_row[first as usize] as usize] = (first, list);
        }
        Groups {
            lists: GroupsType::Idx(lists.into_iter().collect()).into(),
            ..self
        }
    }

    /// How many groups there are.
    pub fn len(&self) -> usize {
        self.firsts.len()
    }

    /// Only a table without rows has no group.
    pub fn is_empty(&self) -> bool {
        self.firsts.is_empty()
    }

    /// Each group's first row in the table.
    #[inline]
    pub fn firsts(&self) -> &[u32] {
        &self.firsts
    }

    /// Each row's group.
    #[inline]
    pub fn of_row(&self) -> &[u32] {
        self.of_row.get_or_init(|| {
            let mut of_row = vec![0; self.height];
            number_rows(self.lists().unwrap_idx(), &mut of_row);
            of_row
        })
    }

    /// Like `of_row`, without a copy.
    pub fn into_of_row(self) -> Vec<u32> {
        self.of_row();
        self.of_row.into_inner().unwrap_or_default()
    }

    /// One row's group. A summary asks only for first rows, and is spared numbering the others.
    #[inline]
    pub fn group_of(&self, row: usize) -> usize {
        match self.of_row.get() {
            Some(of_row) => of_row[row] as usize,
            None => (self.firsts.binary_search(&(row as u32)))
                .unwrap_or_else(|_| self.of_row()[row] as usize),
        }
    }

    /// One group's rows. A group past the last has none.
    #[inline]
    pub fn rows(&self, group: usize) -> &[u32] {
        let lists = self.lists().unwrap_idx().all();
        lists.get(group).map_or(&[], |rows| rows)
    }

    /// The groups as Polars' aggregations take them. They name no row past the table's end.
    pub fn for_aggregation(&self) -> Cow<'_, GroupsType> {
        match self.len() {
            1 => Cow::Owned(GroupsType::new_slice(
                vec![[0, self.height as u32]],
                false,
                true,
            )),
            _ => Cow::Borrowed(self.lists()),
        }
    }

    /// How many rows there are in all.
    pub fn height(&self) -> usize {
        self.height
    }

    /// Gives each row the value of its group.
    pub fn broadcast(self, of_group: &Values) -> Values {
        of_group.take(&PrimitiveArray::from_vec(self.into_of_row()))
    }

    #[inline]
    fn lists(&self) -> &GroupsType {
        self.lists.get_or_init(|| {
            let of_row = self.of_row.get().cloned().unwrap_or_default();
            GroupsType::Idx(list_rows(integer_keys(of_row)))
        })
    }
}

impl Codes {
    fn of(values: &Values) -> Codes {
        Codes::of_repeated(values).unwrap_or_else(|| Groups::of_cells(values).into())
    }

    /// Text that repeats the cells of a shorter column, as after a join, is looked at once.
    fn of_repeated(values: &Values) -> Option<Codes> {
        let (source, rows) = values.text_selection()?;
        if source.len() >= rows.len() {
            return None;
        }
        let groups = Groups::of_cells(&source);
        let blank = (groups.firsts.iter()).position(|row| source.is_blank(*row as usize));
        let (blank, of_source) = (blank.unwrap_or(groups.len()) as u32, groups.of_row());
        let code = |row: usize| rows.get(row).map_or(blank, |row| of_source[row as usize]);
        Some(Codes {
            of_row: map_rows(rows.len(), code),
            count: groups.len() + 1,
        })
    }

    fn into_groups(self) -> Groups {
        Groups::of_keys(integer_keys(self.of_row))
    }
}

impl From<Groups> for Codes {
    fn from(groups: Groups) -> Codes {
        Codes {
            count: groups.len(),
            of_row: groups.into_of_row(),
        }
    }
}

fn integer_keys(keys: Vec<u32>) -> Series {
    UInt32Chunked::from_vec(PlSmallStr::EMPTY, keys).into_series()
}

/// On one thread, Polars finds the groups in the order of their first rows, and need not sort them.
fn list_rows(keys: Series) -> GroupsIdx {
    let lists = interrupt::run_opaque(keys.len(), move || keys.group_tuples(false, true));
    lists.expect("key columns can be grouped").into_idx()
}

/// Polars groups integers far faster than text, so it gets the cells' hashes. Should two different
/// cells have the same, it gets the cells after all.
fn list_block(values: &Values, rows: Range<usize>) -> GroupsIdx {
    if let Some(text) = values.as_text() {
        let hasher = RandomState::default();
        let (mut cells, mut hashes) = (Vec::with_capacity(BLOCK), Vec::with_capacity(BLOCK));
        text.for_each(rows.clone(), |cell| {
            let cell = values.text_value(cell).as_bytes();
            let head = pack_bytes(&cell[..cell.len().min(16)]);
            hashes.push(hasher.hash_one(cell));
            cells.push((head, cell));
        });
        let lists = list_rows(UInt64Chunked::from_vec(PlSmallStr::EMPTY, hashes).into_series());
        let are_equal = |a: u32, b: u32| {
            let ((head, a), (other_head, b)) = (cells[a as usize], cells[b as usize]);
            head == other_head && a.len() == b.len() && (a.len() <= 16 || a == b)
        };
        if (lists.iter()).all(|(first, rows)| rows.iter().all(|row| are_equal(first, *row))) {
            return lists;
        }
    }
    list_rows(keys_of_rows(values, rows))
}

fn number_rows(lists: &GroupsIdx, of_row: &mut [u32]) {
    for (group, rows) in lists.all().iter().enumerate() {
        rows.iter()
            .for_each(|row| of_row[*row as usize] = group as u32);
    }
}

impl Table {
    /// The rows grouped by these columns.
    pub fn group_by<N: AsRef<str>>(&self, names: &[N]) -> Result<Groups, Problem> {
        let table = self.select(names)?;
        let columns = table.columns().iter().map(|column| column.keys());
        Ok(Groups::of_columns(columns, self.height()))
    }

    /// The first row with each key, in the table's order. It is quicker than `group_by`.
    pub fn distinct_rows<N: AsRef<str>>(&self, names: &[N]) -> Result<Vec<u32>, Problem> {
        let [name] = names else {
            return Ok(self.group_by(names)?.firsts);
        };
        Ok(find_distinct(&self.column(name.as_ref())?.keys()))
    }
}

/// A long column is dealt into partitions by key, whose hash tables fit in the cache.
fn find_distinct(values: &Values) -> Vec<u32> {
    let arg_unique = |values: &Values| {
        let keys = key_column(values);
        let firsts = interrupt::run_opaque(keys.len(), move || keys.arg_unique());
        firsts.expect("key columns can be compared")
    };
    if values.len() <= 2 * BLOCK {
        return arg_unique(values).into_no_null_iter().collect();
    }
    let hasher = RandomState::default();
    let blocks = map_blocks(values.len(), |rows| {
        let mut partitions = vec![Vec::new(); PARTITIONS];
        for row in rows {
            let hash = match values.str(row) {
                Some(text) => hasher.hash_one(text),
                None => hasher.hash_one(values.bits(row)),
            };
            partitions[hash as usize % PARTITIONS].push(row as u32);
        }
        partitions
    });
    let of_partition = |partition: usize| {
        let rows = blocks.iter().map(|block| block[partition].as_slice());
        let rows = PrimitiveArray::from_vec(rows.collect::<Vec<_>>().concat());
        let firsts = arg_unique(&values.take(&rows));
        Vec::from_iter(firsts.into_no_null_iter().map(|at| rows.value(at as usize)))
    };
    let firsts: Vec<Vec<u32>> = (0..PARTITIONS).into_par_iter().map(of_partition).collect();
    let mut is_first = MutableBitmap::from_len_zeroed(values.len());
    (firsts.iter().flatten()).for_each(|row| is_first.set(*row as usize, true));
    Vec::from_iter(is_first.freeze().true_idx_iter().map(|row| row as u32))
}

#[cfg(test)]
mod tests {
    use std::collections::HashMap;

    use reins_script::Value;

    use crate::{Column, Table};

    #[test]
    fn groups_are_numbered_as_they_appear_however_many_rows_there_are() {
        let mixed = |row: usize, of: usize| row.wrapping_mul(2_654_435_761) % 1_000_003 % of;
        let column = |name: &str, cell: &dyn Fn(usize) -> String| {
            let cell = |row: usize| {
                if row % 97 == 5 {
                    " ".repeat(row % 2)
                } else {
                    cell(row)
                }
            };
            Column::from_cells(name, (0..40_000).map(cell))
        };
        let table = Table::new(vec![
            column("short", &|row| format!("k{}", mixed(row, 900))),
            column("long", &|row| {
                format!("a much longer key {}", mixed(row, 30_000))
            }),
            column("close", &|row| {
                (mixed(row, 50_000) as i64 - 700).to_string()
            }),
            column("far", &|row| (mixed(row, 5_000) * 1_000_003).to_string()),
            column("decimal", &|row| format!("{}.5", mixed(row, 70))),
        ]);
        let repeated = table.head(300).select(&["short"]).unwrap();
        let repeated = Table::new(vec![repeated.columns()[0].materialise()])
            .take_or_blank((0..5_000).map(|row| (row % 7 > 0).then_some(mixed(row, 300) as u32)));
        let names = [
            "short",
            "long",
            "close",
            "far",
            "decimal",
            "short decimal",
            "long far",
        ];
        for (table, names) in names
            .map(|names| (&table, names))
            .into_iter()
            .chain([(&repeated, "short")])
        {
            let names: Vec<&str> = names.split(' ').collect();
            let (mut numbers, mut firsts) = (HashMap::<Vec<Value>, u32>::new(), Vec::new());
            let number = |row: usize| {
                let key = names
                    .iter()
                    .map(|name| table.column(name).unwrap().value(row));
                *numbers.entry(key.collect()).or_insert_with(|| {
                    firsts.push(row as u32);
                    firsts.len() as u32 - 1
                })
            };
            let of_row: Vec<u32> = (0..table.height()).map(number).collect();
            let keys = table.group_by(&names).unwrap();
            assert!(
                keys.of_row() == of_row && keys.firsts() == firsts,
                "{names:?}"
            );
            assert!(table.distinct_rows(&names).unwrap() == firsts, "{names:?}");
        }
    }
}
