//! Totals of exact numbers. Their order of adding does not matter, so each core takes a share of
//! the rows as they lie, and no group's values are brought together.

use rayon::prelude::*;
use reins_script::Value;
use reins_table::groups::Groups;
use reins_table::{BLOCK, Lookup};

/// For each group, the total of its numbers and how many there are. `None` unless the numbers are
/// exact, and every total fits their type.
pub(super) fn totals(numbers: &Lookup, groups: &Groups) -> Option<Vec<(Value, usize)>> {
    let exact = numbers.values.exact()?;
    let of_row = &groups.keys.of_row;
    let share = of_row.len().div_ceil(rayon::current_num_threads());
    let share = share.max(groups.len() * 2).max(BLOCK);
    let add_up = |(index, of_row): (usize, &[u32])| {
        let mut sums = vec![(0i128, 0); groups.len()];
        for (row, group) in (index * share..).zip(of_row) {
            if let Some(digits) = numbers
                .source_row(row)
                .and_then(|row| numbers.values.bits(row))
            {
                let (sum, count) = &mut sums[*group as usize];
                (*sum, *count) = (sum.checked_add(digits)?, *count + 1);
            }
        }
        Some(sums)
    };
    let merge = |mut all: Vec<(i128, usize)>, more: Vec<(i128, usize)>| {
        for (all, more) in all.iter_mut().zip(more) {
            *all = (all.0.checked_add(more.0)?, all.1 + more.1);
        }
        Some(all)
    };
    let shares = of_row.par_chunks(share).enumerate().map(add_up);
    let total = |(sum, count): (i128, usize)| match count {
        0 => Some((Value::Blank, 0)),
        _ => Some((exact.number(sum)?, count)),
    };
    shares
        .try_reduce_with(merge)??
        .into_iter()
        .map(total)
        .collect()
}
