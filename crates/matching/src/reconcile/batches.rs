//! Several lines of one book that add up to one line of the other.

use foldhash::HashMap;
use itertools::Itertools;
use reins_table::interrupt;

use super::lines::Line;

/// Any few of so many lines are tried. Beyond that, only all the lines of one day.
const NEAREST: usize = 36;
/// A batch is sure if another so large a set would add up by chance less often than this.
const CHANCE: f64 = 0.01;

pub(super) struct Batch {
    pub one: usize,
    pub several: Vec<usize>,
    pub is_sure: bool,
}

/// The sets of two to six of the amounts that add up to the total, or the first few of them.
fn subsets(amounts: &[i128], total: i128) -> Vec<Vec<usize>> {
    let sum = |set: &[usize]| set.iter().map(|at| amounts[*at]).sum::<i128>();
    let small = (1..=3)
        .flat_map(|size| (0..amounts.len()).combinations(size))
        .filter(|set| sum(set).abs() < total.abs())
        .collect_vec();
    let mut by_sum: HashMap<i128, Vec<&Vec<usize>>> = HashMap::default();
    small
        .iter()
        .for_each(|set| by_sum.entry(sum(set)).or_default().push(set));
    // Each set is met once, as its first half and its second.
    let completed = small.iter().flat_map(|first| {
        let seconds = by_sum.get(&(total - sum(first))).into_iter().flatten();
        seconds
            .filter(move |second| {
                second[0] > first[first.len() - 1]
                    && (0..=1).contains(&second.len().wrapping_sub(first.len()))
            })
            .map(move |second| [&first[..], second].concat())
    });
    completed.take(8).sorted_by_key(Vec::len).collect()
}

fn find_batch(one: (usize, &Line), others: &[Line], open: &[usize], days: i32) -> Option<Batch> {
    let (day, total) = (one.1.day?, one.1.amount);
    let window = &open[open.partition_point(|it| others[*it].day < Some(day - days))
        ..open.partition_point(|it| others[*it].day <= Some(day + days))];
    let is_part = |at: &usize| {
        others[*at].amount.signum() == total.signum() && others[*at].amount.abs() < total.abs()
    };
    let near = window.iter().copied().filter(is_part).collect_vec();
    let whole_days = near.chunk_by(|a, b| others[*a].day == others[*b].day);
    let whole_days = whole_days
        .filter(|lines| lines.iter().map(|at| others[*at].amount).sum::<i128>() == total)
        .collect_vec();
    if let Some(lines) = whole_days.first() {
        return Some(Batch {
            one: one.0,
            several: lines.to_vec(),
            is_sure: whole_days.len() == 1,
        });
    }
    let is_complete = near.len() <= NEAREST;
    let near = near
        .into_iter()
        .k_smallest_by_key(NEAREST, |at| {
            (others[*at].day.map(|it| it.abs_diff(day)), *at)
        })
        .sorted()
        .collect_vec();
    let amounts = near.iter().map(|at| others[*at].amount).collect_vec();
    let found = subsets(&amounts, total);
    let best = found.first()?;
    // Round amounts add up by chance far more often than those with odd cents.
    let step = (4..9)
        .map(|power| 10i128.pow(power))
        .take_while(|step| amounts.iter().filter(|it| *it % step == 0).count() * 2 > amounts.len())
        .last()
        .unwrap_or(1);
    let sets: f64 = (0..best.len())
        .map(|taken| (near.len() - taken) as f64 / (taken + 1) as f64)
        .product();
    let is_sure = is_complete
        && found.len() == 1
        && (near.len() <= best.len() + 1 || sets * step as f64 / (total.abs() as f64) < CHANCE);
    Some(Batch {
        one: one.0,
        several: best.iter().map(|at| near[*at]).collect(),
        is_sure,
    })
}

/// Takes batches out of the lines that are still open. Each sure one leaves fewer choices for the rest.
pub(super) fn take_batches(
    (ones, open_ones): (&[Line], &mut Vec<usize>),
    (others, open): (&[Line], &mut Vec<usize>),
    days: i32,
    takes_doubtful: bool,
) -> Vec<Batch> {
    open.sort_by_key(|at| (others[*at].day, *at));
    let mut batches = Vec::new();
    loop {
        let before = batches.len();
        open_ones.retain(|at| {
            interrupt::check();
            let batch = find_batch((*at, &ones[*at]), others, open, days)
                .filter(|it| it.is_sure || takes_doubtful);
            let Some(batch) = batch else { return true };
            open.retain(|it| !batch.several.contains(it));
            batches.push(batch);
            false
        });
        if takes_doubtful || batches.len() == before {
            return batches;
        }
    }
}
