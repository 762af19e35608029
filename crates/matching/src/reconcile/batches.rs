//! Several lines of one book that add up to one line of the other.

use foldhash::HashMap;
use itertools::Itertools;
use reins_table::interrupt;

use super::Pairing;
use super::lines::Line;

/// Any two to six of so many lines are tried. Beyond that, only all the lines of one day.
const NEAREST: usize = 36;
/// So many sets that add up are compared.
const MOST_SETS: usize = 200;
/// A day with so many lines that add up is a day's takings, whatever else would add up too.
const TAKINGS: usize = 7;
/// A batch is sure if a set like it would add up by chance less often than this. The more lines are
/// tried, the more chances there are, and the nearer to the low end the limit is.
const SURE: (f64, f64) = (0.002, 0.01);
/// The limits under which the doubtful ones are then taken in turn. The first may undo a doubtful pair.
const DOUBTFUL: [f64; 3] = [0.05, 0.5, f64::INFINITY];
/// A set among some of the window's lines had about so many other chances to add up.
const OTHER_POOLS: f64 = 5.0;
/// So many batches show whether a book enters each on one day.
const HABIT: usize = 10;

/// Lines that add up, and how likely they are to be the wrong ones.
#[derive(Clone)]
struct Guess {
    several: Vec<usize>,
    chance: f64,
    /// Another day has a line that could stand for one of these.
    has_twin: bool,
}

/// The sets of two to six of the lines that add up to the total.
fn subsets(lines: &[Line], among: &[usize], total: i128) -> Vec<Vec<usize>> {
    // The sets of up to three, each as its sum and a bit for each member.
    let mut small = vec![(0i128, 0u64)];
    for (at, line) in among.iter().enumerate() {
        for known in 0..small.len() {
            let (sum, set) = (small[known].0 + lines[*line].amount.abs(), small[known].1);
            if set.count_ones() < 3 && sum < total.abs() {
                small.push((sum, set | 1 << at));
            }
        }
    }
    small.sort_unstable();
    // Each set is met once, as its first half and its second.
    let completed = small[1..].iter().flat_map(|(sum, first)| {
        let rest = total.abs() - sum;
        let seconds = small[small.partition_point(|it| it.0 < rest)..].iter();
        let follows = move |second: &u64| {
            second.trailing_zeros() > first.ilog2()
                && second.count_ones().wrapping_sub(first.count_ones()) <= 1
        };
        (seconds.take_while(move |it| it.0 == rest).map(|it| it.1))
            .filter(follows)
            .map(move |second| first | second)
    });
    let members = |set: u64| {
        (0..among.len())
            .filter(|at| set >> at & 1 == 1)
            .map(|at| among[at])
            .collect()
    };
    completed.take(MOST_SETS).map(members).collect()
}

/// The lines of one book, as parts of the other's.
struct Parts<'a> {
    lines: &'a [Line],
    /// How many lines have each amount.
    counts: HashMap<i128, usize>,
}

impl Parts<'_> {
    /// The smallest set among some lines that adds up.
    fn guess_among(&self, among: &[usize], total: i128) -> Option<Guess> {
        let found = subsets(self.lines, among, total);
        let days = |set: &[usize]| set.iter().map(|at| self.lines[*at].day).dedup().count();
        let best = found.iter().min_by_key(|set| set.len() + 2 * days(set))?;
        // Round amounts add up by chance far more often than those with odd cents.
        let amounts = || best.iter().map(|at| self.lines[*at].amount);
        let step = (4..9)
            .map(|power| 10i128.pow(power))
            .take_while(|step| amounts().all(|it| it % step == 0))
            .last()
            .unwrap_or(10_000);
        let sets: f64 = (0..best.len())
            .map(|taken| (among.len() - taken) as f64 / (taken + 1) as f64)
            .product();
        let chance = match among.len() <= best.len() + 1 {
            true => 0.0,
            false => sets * step as f64 / total.abs() as f64,
        };
        // Amounts that recur could be those of any other batch.
        let is_only = found.len() == 1 && amounts().any(|it| self.counts[&it] <= 2);
        Some(Guess {
            several: best.clone(),
            chance: chance + if is_only { 0.0 } else { SURE.1 },
            has_twin: false,
        })
    }

    /// `near` are the lines in the window that have the total's sign, in order of their days.
    fn guess(&self, one: &Line, near: &[usize]) -> Option<Guess> {
        let (total, line) = (one.amount, |at: &usize| &self.lines[*at]);
        let on_one_day = |a: &usize, b: &usize| line(a).day == line(b).day;
        let whole_days = near.chunk_by(on_one_day).filter(|day| {
            day.len() >= TAKINGS && day.iter().map(|at| line(at).amount).sum::<i128>() == total
        });
        if let [first, others @ ..] = &whole_days.collect_vec()[..] {
            return Some(Guess {
                several: first.to_vec(),
                chance: if others.is_empty() { 0.0 } else { SURE.1 },
                has_twin: false,
            });
        }
        let near = near
            .iter()
            .copied()
            .filter(|at| line(at).amount.abs() < total.abs())
            .collect_vec();
        let distance = |at: &usize| (line(at).day.zip(one.day).map(|(a, b)| a.abs_diff(b)), *at);
        let nearest = near.iter().copied().k_smallest_by_key(NEAREST, distance);
        let nearest = nearest
            .sorted_by_key(|at| (line(at).day, *at))
            .collect_vec();
        let of_window = self.guess_among(&nearest, total);
        if near.len() <= NEAREST && of_window.as_ref().is_none_or(|it| it.chance < SURE.0) {
            return of_window;
        }
        // One day's lines are far fewer, and add up by chance less often. Others may add up as well.
        let days = near.chunk_by(on_one_day);
        let of_days =
            days.filter_map(|day| self.guess_among(&day[..day.len().min(NEAREST)], total));
        let of_days = of_days.map(|it| Guess {
            chance: it.chance * OTHER_POOLS,
            ..it
        });
        let of_window = of_window.map(|it| match near.len() <= NEAREST {
            true => it,
            false => Guess {
                chance: it.chance * OTHER_POOLS + SURE.1,
                ..it
            },
        });
        let best = of_days
            .chain(of_window)
            .min_by(|a, b| a.chance.total_cmp(&b.chance))?;
        let has_twin = |at: &usize| {
            near.iter()
                .any(|it| line(it).amount == line(at).amount && !best.several.contains(it))
        };
        Some(Guess {
            has_twin: best.several.iter().any(has_twin),
            ..best
        })
    }
}

/// For each book, whether the sure pairs show that its lines are never the later ones. A bank books
/// a payment after it was made.
fn find_leader(lines: [&[Line]; 2], pairings: &[Pairing]) -> [bool; 2] {
    let day = |pair: &Pairing, side: usize| lines[side][pair.rows[side][0] as usize].day;
    let later = [0, 1].map(|side| {
        let sure = pairings.iter().filter(|it| !it.is_doubtful);
        sure.filter(|it| day(it, side) > day(it, 1 - side)).count()
    });
    [0, 1].map(|side| later[1 - side] > 30 + 100 * later[side])
}

/// Adds batches to the pairs, the surest first, since each leaves fewer choices for the rest. A line
/// of a doubtful pair may belong to a batch, and then leaves its partner.
pub(super) fn add_batches(lines: [&[Line]; 2], days: i32, pairings: &mut Vec<Pairing>) {
    let [mut is_taken, mut is_loose] = [(); 2].map(|_| lines.map(|lines| vec![false; lines.len()]));
    for (pair, side) in pairings.iter().cartesian_product(0..2) {
        let marks = if pair.is_doubtful {
            &mut is_loose
        } else {
            &mut is_taken
        };
        marks[side][pair.rows[side][0] as usize] = true;
    }
    let parts = lines.map(|lines| Parts {
        lines,
        counts: lines
            .iter()
            .map(|it| it.amount)
            .counts()
            .into_iter()
            .collect(),
    });
    let pools = [0, 1].map(|side| {
        let open = is_taken[side].iter().positions(|it| !it);
        open.sorted_by_key(|at| (lines[side][*at].day, *at))
            .collect_vec()
    });
    let leads = find_leader(lines, pairings);
    // A guess holds until a line in its window is taken.
    let mut guesses = lines.map(|lines| vec![(usize::MAX, None::<Guess>); lines.len()]);
    let sure = (1.0 / (pools[0].len() + pools[1].len()) as f64).clamp(SURE.0, SURE.1);
    let (mut batches, mut spread) = (Vec::new(), 0);
    for most in [sure].into_iter().chain(DOUBTFUL) {
        let mut before = None;
        while before.replace(batches.len()) != Some(batches.len()) {
            let trusts_days = most > sure || batches.len() >= HABIT * (1 + 2 * spread);
            for (side, one) in (0..2).flat_map(|side| pools[side].iter().map(move |at| (side, *at)))
            {
                interrupt::check();
                let (line, others, pool) = (&lines[side][one], lines[1 - side], &pools[1 - side]);
                let Some(day) = line
                    .day
                    .filter(|_| !is_taken[side][one] && !is_loose[side][one])
                else {
                    continue;
                };
                let from = |day: i32| pool.partition_point(|it| others[*it].day < Some(day));
                let is_part = |at: &usize| {
                    !is_taken[1 - side][*at] && others[*at].amount.signum() == line.amount.signum()
                };
                // The last turn looks both ways.
                let reach = |side: usize| {
                    if leads[side] && most.is_finite() {
                        0
                    } else {
                        days
                    }
                };
                let window = pool[from(day - reach(side))..from(day + reach(1 - side) + 1)].iter();
                let near = window.copied().filter(is_part).collect_vec();
                if guesses[side][one].0 != near.len() {
                    guesses[side][one] = (near.len(), parts[1 - side].guess(line, &near));
                }
                // What may be chance does not undo a pair.
                let is_due = |it: &mut Guess| {
                    let undoes = it.several.iter().any(|at| is_loose[1 - side][*at]);
                    it.chance < most
                        && (trusts_days || !it.has_twin)
                        && (it.chance < DOUBTFUL[0] || !undoes)
                };
                if let Some(Guess { several, .. }) = guesses[side][one].1.take_if(is_due) {
                    spread += usize::from(!several.iter().map(|at| others[*at].day).all_equal());
                    is_taken[side][one] = true;
                    several.iter().for_each(|at| is_taken[1 - side][*at] = true);
                    let mut rows = [
                        vec![one as u32],
                        several.iter().map(|at| *at as u32).collect(),
                    ];
                    rows.rotate_left(side);
                    batches.push(Pairing {
                        rows,
                        is_doubtful: most > sure,
                    });
                }
            }
        }
    }
    pairings.retain(|pair| {
        !pair.is_doubtful || (0..2).all(|side| !is_taken[side][pair.rows[side][0] as usize])
    });
    pairings.extend(batches);
}
