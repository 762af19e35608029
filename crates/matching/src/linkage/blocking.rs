//! The pairs of records that are worth comparing: those that share a rare value, or two common ones.

use foldhash::HashMap;
use rayon::prelude::*;
use reins_table::interrupt;

use super::fields::Field;

pub(super) type Pair = (u32, u32);

/// About so many comparisons are spent on each field, and no record gets fewer than `FEWEST`.
const WORK: usize = 3_000_000;
const FEWEST: usize = 4;
const MOST: usize = 40;
/// Common values are paired with those of this many other fields.
const PARTNERS: usize = 8;

fn add_pairs(records: &[u32], reach: usize, pairs: &mut Vec<Pair>) {
    for (at, a) in records.iter().enumerate() {
        pairs.extend(
            records[at + 1..]
                .iter()
                .take(reach)
                .map(|b| (*a.min(b), *a.max(b))),
        );
    }
}

/// The records that have a value, in its order.
fn sorted(field: &Field, records: impl Iterator<Item = u32>) -> Vec<u32> {
    let mut filled: Vec<u32> = records
        .filter(|record| field.ids[*record as usize] != 0)
        .collect();
    filled.sort_by_key(|record| field.ids[*record as usize]);
    filled
}

fn blocks<'a>(field: &'a Field, sorted: &'a [u32]) -> impl Iterator<Item = &'a [u32]> {
    sorted.chunk_by(|a, b| field.ids[*a as usize] == field.ids[*b as usize])
}

fn of_field(field: &Field, partners: &[&Field], seeks_slips: bool) -> Vec<Pair> {
    let largest = (WORK / field.ids.len().max(1)).clamp(FEWEST, MOST) + 1;
    let (records, mut pairs) = (sorted(field, 0..field.ids.len() as u32), Vec::new());
    for block in blocks(field, &records) {
        interrupt::check();
        if block.len() <= largest {
            add_pairs(block, largest, &mut pairs);
            continue;
        }
        for partner in partners {
            let within = sorted(partner, block.iter().copied());
            // Of a value that is still common, a chain ties the records together if they are one.
            blocks(partner, &within).for_each(|part| {
                add_pairs(
                    part,
                    if part.len() <= largest { largest } else { 1 },
                    &mut pairs,
                )
            });
        }
    }
    if seeks_slips {
        // A slip leaves a value beside its original, read from one end or from the other.
        let mut firsts: Vec<u32> = blocks(field, &records).map(|block| block[0]).collect();
        add_pairs(&firsts, FEWEST, &mut pairs);
        firsts.sort_by_cached_key(|record| field.value(*record).chars().rev().collect::<String>());
        add_pairs(&firsts, FEWEST, &mut pairs);
    }
    pairs
}

/// Records whose values in two fields are those of another, the other way round.
fn swapped(one: &Field, other: &Field) -> Vec<Pair> {
    let records = || (0..one.ids.len() as u32).filter(|it| one.value(*it) != other.value(*it));
    let by_values: HashMap<_, u32> = records()
        .map(|it| ((one.value(it), other.value(it)), it))
        .collect();
    let pair = |a: u32| {
        let b = *by_values.get(&(other.value(a), one.value(a)))?;
        Some((a.min(b), a.max(b)))
    };
    records().filter_map(pair).collect()
}

pub(super) fn find_pairs(fields: &[Field]) -> Vec<Pair> {
    let mut telling: Vec<&Field> = fields.iter().collect();
    telling.sort_by_key(|field| std::cmp::Reverse(field.values.len()));
    let seeks_slips = fields.len() <= 4 || fields.iter().all(|field| field.ids.len() < 2_000);
    let of_each = telling.par_iter().enumerate().map(|(at, field)| {
        // Two fields need meeting only once.
        let mut pairs = of_field(
            field,
            &telling[at + 1..(at + 1 + PARTNERS).min(telling.len())],
            seeks_slips,
        );
        pairs.sort_unstable();
        pairs.dedup();
        pairs
    });
    let mut pairs = of_each.collect::<Vec<_>>().concat();
    let names = fields
        .windows(2)
        .filter(|two| two.iter().all(|it| it.role.is_name()));
    pairs.extend(names.flat_map(|two| swapped(&two[0], &two[1])));
    pairs.par_sort_unstable();
    pairs.dedup();
    pairs
}
