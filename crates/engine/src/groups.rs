//! Which rows have the same key.

use std::hash::Hash;

use foldhash::{HashMap, HashMapExt};
use itertools::Itertools;
use rayon::prelude::*;

use crate::Values;

/// Up to here, a table with a slot for every number takes no more memory than a hash map.
const SLOTS_PER_ROW: u64 = 12;

/// A group number for each row. Groups are numbered as they first appear, and blanks form one.
pub(crate) struct Keys {
    pub of_row: Vec<u32>,
    /// Each group's first row.
    pub firsts: Vec<u32>,
}

/// The rows of each group.
pub(crate) struct Groups {
    pub keys: Keys,
    starts: Vec<u32>,
    rows: Vec<u32>,
}

impl Keys {
    /// With no columns, every row is in one group.
    pub fn of(columns: &[&Values], rows: usize) -> Keys {
        let single = |values: &&Values| match values.kind() {
            Some(reins_script::Type::Text) => Keys::numbered((0..rows).map(|row| values.str(row))),
            Some(reins_script::Type::Decimal) => {
                Keys::numbered((0..rows).map(|row| values.bits(row)))
            }
            _ => Keys::of_numbers((0..rows).map(|row| values.bits(row).map(|bits| bits as i64))),
        };
        let both =
            |a: Keys, b: Keys| {
                if a.len() == rows {
                    a
                } else {
                    Keys::of_numbers(a.of_row.iter().zip(&b.of_row).map(|(own, other)| {
                        Some(i64::from(*own) * b.len() as i64 + i64::from(*other))
                    }))
                }
            };
        let keys = columns.par_iter().map(single).reduce_with(both);
        keys.unwrap_or_else(|| Keys {
            of_row: vec![0; rows],
            firsts: vec![0; rows.min(1)],
        })
    }

    /// Numbers that lie close together, as identifiers and pairs of groups do, need no hashing.
    fn of_numbers(keys: impl ExactSizeIterator<Item = Option<i64>> + Clone) -> Keys {
        let (least, most) = keys
            .clone()
            .flatten()
            .minmax()
            .into_option()
            .unwrap_or_default();
        let span = most.abs_diff(least);
        if span > SLOTS_PER_ROW * keys.len() as u64 {
            return Keys::numbered(keys);
        }
        // A slot holds its group's number plus one. The last is for blanks.
        let (mut slots, mut firsts) = (vec![0u32; span as usize + 2], Vec::new());
        let number = |(row, key): (usize, Option<i64>)| {
            let slot = &mut slots[key.map_or(span + 1, |key| key.abs_diff(least)) as usize];
            if *slot == 0 {
                firsts.push(row as u32);
                *slot = firsts.len() as u32;
            }
            *slot - 1
        };
        Keys {
            of_row: keys.enumerate().map(number).collect(),
            firsts,
        }
    }

    fn numbered<K: Hash + Eq>(keys: impl Iterator<Item = K>) -> Keys {
        let (mut numbers, mut firsts) = (HashMap::new(), Vec::new());
        let number = |(row, key): (usize, K)| {
            *numbers.entry(key).or_insert_with(|| {
                firsts.push(row as u32);
                firsts.len() as u32 - 1
            })
        };
        Keys {
            of_row: keys.enumerate().map(number).collect(),
            firsts,
        }
    }

    pub fn len(&self) -> usize {
        self.firsts.len()
    }

    /// Lists the rows of each group. Rows that `order` leaves out are in none.
    pub fn grouped(self, order: impl Iterator<Item = u32> + Clone) -> Groups {
        let mut starts = vec![0u32; self.len().max(1) + 1];
        order
            .clone()
            .for_each(|row| starts[self.of_row[row as usize] as usize + 1] += 1);
        (1..starts.len()).for_each(|group| starts[group] += starts[group - 1]);
        let mut next = starts.clone();
        let mut rows = vec![0; starts.last().copied().unwrap_or(0) as usize];
        for row in order {
            let slot = &mut next[self.of_row[row as usize] as usize];
            rows[*slot as usize] = row;
            *slot += 1;
        }
        Groups {
            keys: self,
            starts,
            rows,
        }
    }

    pub fn groups(self) -> Groups {
        let rows = self.of_row.len() as u32;
        self.grouped(0..rows)
    }
}

impl Groups {
    /// A table without rows has one group all the same, which holds none.
    pub fn len(&self) -> usize {
        self.starts.len() - 1
    }

    pub fn rows(&self, group: usize) -> &[u32] {
        &self.rows[self.starts[group] as usize..self.starts[group + 1] as usize]
    }
}

impl crate::Table {
    pub(crate) fn keys<N: AsRef<str>>(&self, names: &[N]) -> Result<Keys, reins_script::Problem> {
        let table = self.select(names)?;
        let values: Vec<_> = table
            .columns()
            .par_iter()
            .map(crate::Column::keys)
            .collect();
        Ok(Keys::of(
            &values.iter().map(AsRef::as_ref).collect::<Vec<_>>(),
            self.height(),
        ))
    }
}
