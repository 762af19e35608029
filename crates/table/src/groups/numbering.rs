//! Gives equal keys the same number, counting them as they first appear.

use std::hash::{Hash, Hasher};
use std::ops::Range;

use foldhash::HashMap;
use polars_arrow::array::StaticArray;
use polars_arrow::bitmap::Bitmap;
use rayon::prelude::*;

use super::Keys;
use crate::{BLOCK, Lookup, Values, batches, pack_bytes};

/// Up to here, a table with a slot for every number takes no more memory than a hash map.
const SLOTS_PER_ROW: u64 = 12;

const SAMPLE: usize = 1 << 13;

/// A short text is compared without following a pointer.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Key<'a> {
    Bits(u64, u64),
    Long(&'a str),
}

impl<'a> Key<'a> {
    /// No text or number has these bits.
    const BLANK: Key<'static> = Key::Bits(0, 1 << 63);

    #[inline]
    fn bits(bits: u128) -> Key<'a> {
        Key::Bits(bits as u64, (bits >> 64) as u64)
    }

    #[inline(always)]
    fn text(cell: &'a str) -> Key<'a> {
        match cell.len() {
            0 => Key::BLANK,
            length @ ..16 => Key::bits(pack_bytes(cell.as_bytes()) | (length as u128) << 120),
            _ => Key::Long(cell),
        }
    }

    #[inline]
    fn number(number: Option<i128>) -> Key<'a> {
        number.map_or(Key::BLANK, |number| Key::bits(number as u128))
    }
}

impl Hash for Key<'_> {
    #[inline]
    fn hash<H: Hasher>(&self, state: &mut H) {
        match self {
            Key::Bits(low, high) => state.write_u128(u128::from(*high) << 64 | u128::from(*low)),
            Key::Long(text) => state.write(text.as_bytes()),
        }
    }
}

/// The keys of some rows, in the order of their numbers.
#[derive(Default)]
struct Dictionary<'a> {
    numbers: HashMap<Key<'a>, u32>,
    firsts: Vec<u32>,
}

impl<'a> Dictionary<'a> {
    #[inline(always)]
    fn number(&mut self, key: Key<'a>, row: u32) -> u32 {
        match self.numbers.get(&key) {
            Some(number) => *number,
            None => self.add(key, row),
        }
    }

    fn add(&mut self, key: Key<'a>, row: u32) -> u32 {
        let number = self.firsts.len() as u32;
        self.numbers.insert(key, number);
        self.firsts.push(row);
        number
    }
}

impl Keys {
    /// Of columns of one type, one after another.
    pub fn of_stacked(parts: &[&Values]) -> Keys {
        if let [values] = parts
            && let Some(keys) = Keys::of_repeated(values).or_else(|| Keys::of_close_numbers(values))
        {
            return keys;
        }
        let rows = parts.iter().map(|part| part.len()).sum();
        Keys::hashed(rows, |rows, keys| {
            let (mut start, mut cells) = (0, Vec::new());
            for part in parts {
                let clamped = |row: usize| row.saturating_sub(start).min(part.len());
                let own = clamped(rows.start)..clamped(rows.end);
                start += part.len();
                match part.as_text() {
                    Some(text) => {
                        text.fetch(own, &mut cells);
                        keys.extend(cells.iter().map(|cell| Key::text(part.text_value(cell))));
                    }
                    None => keys.extend(own.map(|row| Key::number(part.bits(row)))),
                }
            }
        })
    }

    /// Text that repeats the cells of a shorter column, as after a join, is looked at once.
    fn of_repeated(values: &Values) -> Option<Keys> {
        let (whole, rows) = values.as_text()?.selection()?;
        (whole.len() * 2 <= rows.len()).then_some(())?;
        let keys = Keys::hashed(whole.len(), |rows, keys| {
            whole.for_each(rows, |cell| keys.push(Key::text(values.text_value(cell))))
        });
        let is_blank = |first: &u32| {
            whole
                .get(*first as usize)
                .is_none_or(|cell| values.text_value(cell).is_empty())
        };
        let blank = keys.firsts.iter().position(is_blank).unwrap_or(keys.len()) as u32;
        let slot =
            |row: usize| rows.get(row).map_or(blank, |row| keys.of_row[row as usize]) as usize;
        Some(Keys::slotted(rows.len(), keys.len() + 1, slot))
    }

    /// Where both keys are the same.
    pub(super) fn and(self, other: Keys) -> Keys {
        let rows = self.of_row.len();
        let pair =
            |row: usize| self.of_row[row] as u64 * other.len() as u64 + other.of_row[row] as u64;
        match self.len() as u64 * other.len() as u64 {
            pairs if pairs <= SLOTS_PER_ROW * rows as u64 => {
                Keys::slotted(rows, pairs as usize, |row| pair(row) as usize)
            }
            _ => Keys::hashed(rows, |rows, keys| {
                keys.extend(rows.map(|row| Key::Bits(pair(row), 0)))
            }),
        }
    }

    /// Numbers that lie close together, as identifiers do, need no hashing.
    fn of_close_numbers(values: &Values) -> Option<Keys> {
        let (least, most) = values.bits_range()?;
        let span = u64::try_from(most.abs_diff(least)).ok()?;
        (span <= SLOTS_PER_ROW * values.len() as u64).then_some(())?;
        let blank = span as usize + 1;
        let slot = |row: usize| {
            values
                .bits(row)
                .map_or(blank, |bits| (bits - least) as usize)
        };
        Some(Keys::slotted(values.len(), blank + 1, slot))
    }

    /// Where the same flags are set, if there are few flags for so many rows.
    pub fn of_flags(flags: &[&Bitmap]) -> Option<Keys> {
        let rows = flags.first()?.len();
        let slot = |row: usize| {
            flags
                .iter()
                .fold(0, |slot, flags| slot << 1 | usize::from(flags.get_bit(row)))
        };
        (flags.len() as u32 + 4 <= rows.checked_ilog2()?)
            .then(|| Keys::slotted(rows, 1 << flags.len(), slot))
    }

    /// The keys of a column, if a sample shows that it holds at most about so many different ones.
    pub fn if_few(column: &Lookup, most: usize) -> Option<Keys> {
        let (rows, values) = (column.len(), &column.values);
        (rows >= 4 * SAMPLE).then_some(())?;
        let mut sample = Dictionary::default();
        // In pairs, so that a sorted column shows its repeats too.
        for row in (0..SAMPLE).map(|index| index / 2 * (rows / SAMPLE * 2) + index % 2) {
            let key = |row: usize| {
                values
                    .str(row)
                    .map_or_else(|| Key::number(values.bits(row)), Key::text)
            };
            sample.number(column.source_row(row).map_or(Key::BLANK, key), 0);
        }
        // The expected number of different keys among so many draws from `most`.
        let expected = most as f64 * (1.0 - (-(SAMPLE as f64) / most as f64).exp());
        (sample.firsts.len() as f64 <= expected).then(|| Keys::of_stacked(&[&column.gather()]))
    }

    fn slotted(rows: usize, count: usize, slot: impl Fn(usize) -> usize + Sync) -> Keys {
        // Finding the first rows takes a bit for each slot, so that it mostly stays in the cache.
        let (mut seen, mut firsts) = (vec![0u64; count.div_ceil(64)], Vec::new());
        let mut of_row: Vec<u32> = (0..rows)
            .into_par_iter()
            .with_min_len(BLOCK)
            .map(|row| slot(row) as u32)
            .collect();
        for (row, slot) in of_row.iter().enumerate() {
            let (word, bit) = (&mut seen[*slot as usize / 64], 1 << (slot % 64));
            if *word & bit == 0 {
                *word |= bit;
                firsts.push(row as u32);
            }
        }
        // The slots in use are ranked, so that unused ones take no room in `numbers`.
        let mut before = Vec::with_capacity(seen.len());
        seen.iter().fold(0, |sum, word| {
            before.push(sum);
            sum + word.count_ones()
        });
        of_row.par_iter_mut().with_min_len(BLOCK).for_each(|slot| {
            let word = *slot as usize / 64;
            *slot = before[word] + (seen[word] & ((1 << (*slot % 64)) - 1)).count_ones();
        });
        let mut numbers = vec![0; firsts.len()];
        for (number, row) in firsts.iter().enumerate() {
            numbers[of_row[*row as usize] as usize] = number as u32;
        }
        renumber(&mut of_row, &numbers);
        Keys { of_row, firsts }
    }

    /// Each core numbers a share of the rows. Then the later shares take on the first one's numbers.
    fn hashed<'a>(rows: usize, keys: impl Fn(Range<usize>, &mut Vec<Key<'a>>) + Sync) -> Keys {
        let share = rows.div_ceil(rayon::current_num_threads()).max(BLOCK);
        let mut of_row = vec![0; rows];
        let number = |(index, of_row): (usize, &mut [u32])| {
            let (mut dictionary, mut batch, start) =
                (Dictionary::default(), Vec::new(), index * share);
            let mut in_order = Vec::new();
            for rows in batches(start..start + of_row.len()) {
                crate::interrupt::check();
                // Keys that have hardly repeated so far will need room, and growing into it is slow.
                if rows.start - start == BLOCK && dictionary.firsts.len() * 100 > BLOCK * 99 {
                    dictionary.numbers.reserve(of_row.len() - BLOCK);
                }
                batch.clear();
                keys(rows.clone(), &mut batch);
                for (row, key) in rows.zip(&batch) {
                    of_row[row - start] = dictionary.number(*key, row as u32);
                    if index > 0 && in_order.len() < dictionary.firsts.len() {
                        in_order.push(*key);
                    }
                }
            }
            (dictionary, in_order)
        };
        let shares: Vec<_> = of_row
            .par_chunks_mut(share)
            .enumerate()
            .map(number)
            .collect();
        let mut shares = shares.into_iter().zip(of_row.chunks_mut(share));
        let mut whole = shares
            .next()
            .map(|((first, _), _)| first)
            .unwrap_or_default();
        for ((Dictionary { firsts, .. }, keys), of_row) in shares {
            let numbers = keys
                .into_iter()
                .zip(firsts)
                .inspect(|(_, row)| crate::interrupt::check_at(*row as usize))
                .map(|(key, row)| whole.number(key, row));
            renumber(of_row, &numbers.collect::<Vec<_>>());
        }
        Keys {
            of_row,
            firsts: whole.firsts,
        }
    }
}

fn renumber(of_row: &mut [u32], numbers: &[u32]) {
    let rows = of_row.par_iter_mut().with_min_len(BLOCK);
    rows.for_each(|number| *number = numbers[*number as usize]);
}
