//! Pairs the rows of two tables one to one, the closest pairs first.

use std::collections::BTreeMap;

use reins_script::plan::Reconcile;
use reins_script::{Code, Problem};
use reins_table::{Column, Table};

use super::join::assemble_rows;
use crate::Effect;

const MOST_CANDIDATES: usize = 50_000_000;
/// Amounts are compared in millionths, so that decimals which look equal are.
const UNITS: f64 = 1e6;

/// Rows by amount and day. Rows that share both are interchangeable, and are taken in order.
type Entries = BTreeMap<(i128, i32), Vec<u32>>;

fn index_entries(table: &Table, amount: &str, date: Option<&String>) -> Result<Entries, Problem> {
    let amounts = table.column(amount)?.certain_values()?;
    let days = date
        .map(|date| table.column(date)?.certain_values())
        .transpose()?;
    let mut entries = Entries::new();
    for row in (0..table.height()).rev() {
        let day = days.map_or(Some(0), |days| {
            days.get(row).as_date().map(|day| day.to_epoch_days())
        });
        if let (Some(amount), Some(day)) = (amounts.get(row).as_f64(), day) {
            entries
                .entry(((amount * UNITS).round() as i128, day))
                .or_default()
                .push(row as u32);
        }
    }
    Ok(entries)
}

/// How far apart two entries are in amount and in days, and their positions.
type Candidate = ((u128, u32), usize, usize);

fn find_candidates(
    lefts: &Entries,
    rights: &Entries,
    plan: &Reconcile,
) -> Result<Vec<Candidate>, Problem> {
    let (tolerance, days) = (
        (plan.tolerance * UNITS).round() as i128,
        plan.days.min(1 << 24) as i32,
    );
    let keys: Vec<(i128, i32)> = rights.keys().copied().collect();
    let mut found = Vec::new();
    for (left, (amount, day)) in lefts.keys().enumerate() {
        let mut right =
            keys.partition_point(|key| *key < (amount.saturating_sub(tolerance), day - days));
        while let Some((other, other_day)) = keys
            .get(right)
            .filter(|(other, _)| *other <= amount.saturating_add(tolerance))
        {
            if other_day.abs_diff(*day) <= days as u32 {
                found.push((
                    (other.abs_diff(*amount), other_day.abs_diff(*day)),
                    left,
                    right,
                ));
                right += 1;
            } else {
                let next = if other_day < day {
                    (*other, day - days)
                } else {
                    (*other, i32::MAX)
                };
                right = keys.partition_point(|key| *key < next);
            }
        }
        if found.len() > MOST_CANDIDATES {
            return Err(Problem::new(
                Code::TooLarge,
                "Too many rows lie within reach of each other. Narrow the tolerance or the date window.",
            ));
        }
    }
    found.sort_unstable();
    Ok(found)
}

pub(super) fn reconcile(
    left: &Table,
    right: &Table,
    plan: &Reconcile,
    effect: &mut Effect,
) -> Result<Table, Problem> {
    let lefts = index_entries(left, &plan.amount.0, plan.date.as_ref().map(|date| &date.0))?;
    let rights = index_entries(
        right,
        &plan.amount.1,
        plan.date.as_ref().map(|date| &date.1),
    )?;
    let candidates = find_candidates(&lefts, &rights, plan)?;
    let (mut lefts, mut rights): (Vec<_>, Vec<_>) = (
        lefts.into_values().collect(),
        rights.into_values().collect(),
    );
    let mut partners: Vec<Option<(u32, bool)>> = vec![None; left.height()];
    for equally_close in candidates.chunk_by(|a, b| a.0 == b.0) {
        let open: Vec<&Candidate> = equally_close
            .iter()
            .filter(|(_, own, other)| !lefts[*own].is_empty() && !rights[*other].is_empty())
            .collect();
        let rivals = |side: fn(&Candidate) -> usize| {
            itertools::Itertools::counts(open.iter().map(|candidate| side(candidate)))
        };
        let (left_rivals, right_rivals) = (
            rivals(|candidate| candidate.1),
            rivals(|candidate| candidate.2),
        );
        for ((gap, _), own, other) in open {
            let doubtful = *gap > 0
                || left_rivals[own] + right_rivals[other] > 2
                || lefts[*own].len() != rights[*other].len();
            for _ in 0..lefts[*own].len().min(rights[*other].len()) {
                if let (Some(row), Some(partner)) = (lefts[*own].pop(), rights[*other].pop()) {
                    partners[row as usize] = Some((partner, doubtful));
                }
            }
        }
    }
    let mut alone = vec![true; right.height()];
    partners
        .iter()
        .flatten()
        .for_each(|(partner, _)| alone[*partner as usize] = false);
    let leftover = (0..right.height() as u32)
        .filter(|row| alone[*row as usize])
        .map(Some);
    let rows: Vec<Option<u32>> = partners
        .iter()
        .map(|partner| partner.map(|(row, _)| row))
        .chain(leftover)
        .collect();
    let status = (0..rows.len()).map(|row| match partners.get(row) {
        Some(Some((_, false))) => "matched",
        Some(Some((_, true))) => "doubtful",
        Some(None) => &plan.alone.0,
        None => &plan.alone.1,
    });
    effect.unmatched += partners.iter().filter(|partner| partner.is_none()).count();
    Ok(
        assemble_rows(left, right, &[], (0..left.height() as u32).collect(), &rows)?
            .with([Column::from_cells(&plan.status, status)]),
    )
}
