//! Pairs the lines of two books, as a bookkeeper does with a statement and a ledger.

mod assignment;
mod batches;
mod lines;

use foldhash::HashMap;
use itertools::Itertools;
use rayon::prelude::*;
use reins_script::Problem;
use reins_script::plan::Reconcile;
use reins_script::wording::counted;
use reins_table::{Table, interrupt};
use rust_decimal::Decimal;

use self::lines::{Evidence, Line, UNITS, Vocabulary, read_lines};

/// A line is compared with at most so many of like amount, and with so many that share a word with it.
const MOST_CANDIDATES: usize = 60;
/// What a pair gains by itself. Two pairs whose amounts differ are worth less than one whose do not.
const PAIR: i64 = 1_000_000_000_000;
const INEXACT: i64 = PAIR / 10 * 6;

/// Rows of the two tables that belong together.
pub struct Pairing {
    /// The rows of the first table, and those of the second. One of them has just one.
    pub rows: [Vec<u32>; 2],
    /// It may be another payment, or differs in its amount or its words.
    pub is_doubtful: bool,
}

struct Books<'a> {
    lines: [&'a [Line]; 2],
    vocabulary: Vocabulary<'a>,
    tolerance: i128,
    days: i32,
}

impl Books<'_> {
    /// What a pair is worth, whatever its dates.
    fn merit(&self, left: usize, right: usize) -> i64 {
        let (a, b) = (&self.lines[0][left], &self.lines[1][right]);
        let words = match self.vocabulary.evidence(a, b) {
            Evidence::Disagree => -3,
            Evidence::Silent => 0,
            Evidence::SomeWords => 1,
            Evidence::Name => 12,
            Evidence::Reference => 30,
        };
        let gap = (a.amount - b.amount).abs();
        PAIR + words * PAIR / 10
            - if gap > 0 {
                INEXACT + (gap * 1_000_000_000 / self.tolerance) as i64
            } else {
                0
            }
    }

    /// For each line of the first book, those that it may be, and what each pair gains.
    fn candidates(&self) -> Vec<Vec<(u32, i64)>> {
        let [lefts, rights] = self.lines;
        let key = |line: &Line| (line.amount, line.day);
        let order = |lines: &[Line]| {
            (0..lines.len())
                .filter(|at| lines[*at].day.is_some())
                .sorted_by_key(|at| key(&lines[*at]))
                .collect_vec()
        };
        let (sorted, mut ranks) = (order(rights), vec![0; lefts.len()]);
        for alike in order(lefts).chunk_by(|a, b| key(&lefts[*a]) == key(&lefts[*b])) {
            alike
                .iter()
                .enumerate()
                .for_each(|(rank, at)| ranks[*at] = rank);
        }
        let mut by_word: HashMap<(i128, &str), Vec<usize>> = HashMap::default();
        for at in &sorted {
            rights[*at].words.iter().for_each(|word| {
                by_word
                    .entry((rights[*at].amount, word))
                    .or_default()
                    .push(*at)
            });
        }
        let of_line = |(at, line): (usize, &Line)| {
            interrupt::check();
            let Some(day) = line.day else {
                return Vec::new();
            };
            // Of the lines with one amount, those in the window. Equal lines look at different ones.
            let near = |list: &[usize], amount: i128| {
                let from =
                    |day: i32| list.partition_point(|it| key(&rights[*it]) < (amount, Some(day)));
                let (first, end) = (from(day - self.days), from(day + self.days + 1));
                let start = (from(day) + ranks[at])
                    .saturating_sub(MOST_CANDIDATES / 2)
                    .min(end.saturating_sub(MOST_CANDIDATES))
                    .max(first);
                list[start..end.min(start + MOST_CANDIDATES)].to_vec()
            };
            let amount_from = |least: i128| {
                sorted
                    .get(sorted.partition_point(|it| rights[*it].amount < least))
                    .map(|it| rights[*it].amount)
            };
            let amount_before = |most: i128| {
                Some(
                    rights[sorted[sorted
                        .partition_point(|it| rights[*it].amount < most)
                        .checked_sub(1)?]]
                    .amount,
                )
            };
            let above = std::iter::successors(amount_from(line.amount), |it| amount_from(it + 1));
            let below = std::iter::successors(amount_before(line.amount), |it| amount_before(*it));
            let amounts = above
                .merge_by(below, |a, b| a - line.amount <= line.amount - b)
                .take_while(|it| (it - line.amount).abs() <= self.tolerance);
            let by_amount = amounts
                .take(20 * MOST_CANDIDATES)
                .flat_map(|amount| near(&sorted, amount))
                .take(MOST_CANDIDATES);
            let by_words = line
                .words
                .iter()
                .filter_map(|word| by_word.get(&(line.amount, word.as_str())))
                .flat_map(|list| near(list, line.amount));
            let gain = |right: usize| {
                // Squared, so that equal payments keep their order.
                let days = i64::from(rights[right].day.unwrap_or(day) - day)
                    .pow(2)
                    .min(10_000);
                (right as u32, self.merit(at, right) - days * 100)
            };
            by_amount.chain(by_words).unique().map(gain).collect()
        };
        lefts.par_iter().enumerate().map(of_line).collect()
    }

    /// The lines of the first book whose pair could as well have been another.
    fn find_contested(&self, edges: &[Vec<(u32, i64)>], partners: &[Option<u32>]) -> Vec<bool> {
        let [lefts, rights] = self.lines;
        let (mut holders, mut contested) = (vec![None; rights.len()], vec![false; lefts.len()]);
        partners.iter().enumerate().for_each(|(left, right)| {
            right
                .iter()
                .for_each(|right| holders[*right as usize] = Some(left))
        });
        let merit =
            |left: usize| partners[left].map_or(0, |right| self.merit(left, right as usize));
        for (left, rival) in edges
            .iter()
            .enumerate()
            .flat_map(|(left, own)| own.iter().map(move |(right, _)| (left, *right as usize)))
        {
            let (own, holder) = (partners[left].map(|it| it as usize), holders[rival]);
            let is_idle_swap = own.zip(holder).is_some_and(|(own, holder)| {
                lefts[left].identity == lefts[holder].identity
                    || rights[own].identity == rights[rival].identity
            });
            if own == Some(rival) || is_idle_swap {
                continue;
            }
            // Whether the two that are left over can pair does not count: longer rings of swaps exist.
            let swapped = self.merit(left, rival)
                + holder
                    .zip(own)
                    .map_or(0, |(holder, own)| self.merit(holder, own));
            if swapped >= merit(left) + holder.map_or(0, merit) {
                contested[left] = true;
                holder
                    .into_iter()
                    .for_each(|holder| contested[holder] = true);
            }
        }
        contested
    }
}

fn money(amount: i128) -> String {
    let amount = Decimal::try_from_i128_with_scale(amount, 6)
        .unwrap_or_default()
        .normalize();
    format!("{amount:.0$}", amount.scale().max(2) as usize)
}

/// Counts and totals, and how they make up the difference between the books.
fn account(
    lines: [&[Line]; 2],
    heights: [usize; 2],
    pairings: &[Pairing],
    names: &[String; 2],
) -> Vec<String> {
    let [own, other] = [0, 1].map(|side| {
        let mut kinds = vec![2; heights[side]];
        pairings.iter().for_each(|it| {
            it.rows[side]
                .iter()
                .for_each(|row| kinds[*row as usize] = usize::from(it.is_doubtful))
        });
        let mut totals =
            [0, 1, 2].map(|kind| (kinds.iter().filter(|it| **it == kind).count(), 0i128));
        lines[side]
            .iter()
            .for_each(|line| totals[kinds[line.row as usize]].1 += line.amount);
        totals
    });
    let part = |(count, total): (usize, i128), name: &str| {
        format!("{} of {name} for {}", counted(count, "row"), money(total))
    };
    let both = |word: &str, kind: usize| {
        format!(
            "{word}: {}, and {}.",
            part(own[kind], &names[0]),
            part(other[kind], &names[1])
        )
    };
    let [a, b] = [own, other].map(|totals| totals.iter().map(|it| it.1).sum::<i128>());
    let explained = format!(
        "The totals, {} and {}, differ by {}. That is {} only in {}, less {} only in {}, plus {} within doubtful pairs.",
        money(a),
        money(b),
        money(a - b),
        money(own[2].1),
        names[0],
        money(other[2].1),
        names[1],
        money(own[1].1 - other[1].1),
    );
    vec![
        both("Matched", 0),
        both("Doubtful", 1),
        both("Left over", 2),
        explained,
    ]
}

/// The rows that belong together, in the order of the first table, and an account of them.
pub fn reconcile(
    left: &Table,
    right: &Table,
    plan: &Reconcile,
) -> Result<(Vec<Pairing>, Vec<String>), Problem> {
    let _room = left.claim_memory(left.height(), MOST_CANDIDATES)?;
    let (lefts, rights) = (
        read_lines(left, &plan.books[0])?,
        read_lines(right, &plan.books[1])?,
    );
    let lines = [&lefts[..], &rights];
    let books = Books {
        lines,
        vocabulary: Vocabulary::new(lines),
        tolerance: (plan.tolerance * UNITS).round() as i128,
        days: plan.days.min(1 << 24) as i32,
    };
    let edges = books.candidates();
    let partners = assignment::best_pairing(&edges, rights.len());
    let contested = books.find_contested(&edges, &partners);
    // Until the end, a pairing holds lines and not rows.
    let pair = |(own, other): (usize, &Option<u32>)| {
        let (a, b) = (&lefts[own], &rights[(*other)? as usize]);
        Some(Pairing {
            rows: [vec![own as u32], vec![(*other)?]],
            is_doubtful: contested[own]
                || a.amount != b.amount
                || books.vocabulary.evidence(a, b) == Evidence::Disagree,
        })
    };
    let mut pairings = partners.iter().enumerate().filter_map(pair).collect_vec();
    if plan.group.is_some() {
        batches::add_batches(lines, books.days, &mut pairings);
    }
    for (rows, lines) in pairings
        .iter_mut()
        .flat_map(|it| it.rows.iter_mut().zip(lines))
    {
        rows.iter_mut().for_each(|at| *at = lines[*at as usize].row);
        rows.sort_unstable();
    }
    pairings.sort_by_key(|it| it.rows[0][0]);
    let notes = account(
        lines,
        [left.height(), right.height()],
        &pairings,
        &plan.books.each_ref().map(|it| it.name.clone()),
    );
    Ok((pairings, notes))
}
