//! Joins. The first table's rows keep their order, and unmatched rows of the second come last.

use itertools::Itertools;
use reins_table::memory::Claim;
use reins_table::{Column, Table, Values, build_selection, map_blocks};

use reins_script::plan::Join;
use reins_script::steps::{JoinKind, Matches};
use reins_script::wording::{counted, listed};
use reins_script::{Code, Formula, Problem, Value};

use super::candidates::Candidates;
use crate::Effect;
use crate::evaluate::explain_fault;

/// A condition is tried on every pair of rows with the same key, up to this many pairs.
const MOST_PAIRS: usize = 2_000_000_000;
/// The size of a join with a condition shows only as it goes.
const ROWS_BETWEEN_CHECKS: usize = 20_000;

/// For each row of the first table, the rows of the second that it matches.
struct Pairs {
    counts: Vec<u32>,
    rows: Vec<u32>,
}

fn match_pairs(
    left: &Table,
    right: &Table,
    join: &Join,
    candidates: &Candidates,
) -> Result<Pairs, Problem> {
    let wanted = match (join.kind, join.matches) {
        (JoinKind::Semi | JoinKind::Anti, _) | (_, Matches::First) => 1,
        (_, Matches::Stop) => 2,
        (_, Matches::All) => usize::MAX,
    };
    let total = |most: usize| {
        (0..left.height())
            .map(|row| candidates.of(row).len().min(most))
            .sum::<usize>()
    };
    let mut reads = Vec::new();
    let always = Formula::value(true);
    let bound = join.condition.as_ref().unwrap_or(&always).bind(&mut reads);
    let inputs: Vec<(Values, bool)> = reads
        .into_iter()
        .map(|read| condition_input(read, left, right))
        .collect::<Result<_, _>>()?;
    // Rows are selected and not copied, so only those beyond the first table's own cost much.
    let room_for = |rows: usize| {
        let width = left.width() + right.width();
        match rows > 2 * left.height() {
            true => left.claim_memory(rows, width),
            false => Table::check_size(rows, width).map(|()| Claim::default()),
        }
    };
    let known = join.condition.is_none().then(|| room_for(total(wanted)));
    let _room = known.transpose()?;
    if join.condition.is_some() && total(usize::MAX) > MOST_PAIRS {
        let message = format!(
            "This join would try its condition on {}. Add a key that the rows must share, or filter first.",
            counted(total(usize::MAX), "pair")
        );
        return Err(Problem::new(Code::TooLarge, message));
    }
    let found = std::sync::atomic::AtomicUsize::new(0);
    let blocks = map_blocks(left.height(), |rows| {
        let (mut block, mut stack) = (
            Pairs {
                counts: Vec::new(),
                rows: Vec::new(),
            },
            Vec::new(),
        );
        for row in rows {
            let before = block.rows.len();
            for &other in candidates.of(row) {
                let cell = |index: usize| -> Value {
                    inputs[index]
                        .0
                        .get(if inputs[index].1 { row } else { other as usize })
                };
                if bound
                    .evaluate(&cell, &mut stack)
                    .map_err(|fault| explain_fault(fault, row))?
                    .is_true()
                {
                    block.rows.push(other);
                }
                if block.rows.len() - before == wanted {
                    break;
                }
            }
            let count = block.rows.len() - before;
            if count > 1 && join.condition.is_some() {
                let earlier = found.fetch_add(count, std::sync::atomic::Ordering::Relaxed);
                if (earlier + count) / ROWS_BETWEEN_CHECKS > earlier / ROWS_BETWEEN_CHECKS {
                    drop(room_for(earlier + count)?);
                }
            }
            block.counts.push(count as u32);
        }
        Ok(block)
    });
    let (counts, rows): (Vec<_>, Vec<_>) = blocks
        .into_iter()
        .collect::<Result<Vec<_>, Problem>>()?
        .into_iter()
        .map(|block| (block.counts, block.rows))
        .unzip();
    Ok(Pairs {
        counts: counts.concat(),
        rows: rows.concat(),
    })
}

/// The values that a condition reads, and whether they are the first table's.
fn condition_input(read: &Formula, left: &Table, right: &Table) -> Result<(Values, bool), Problem> {
    let name = match (read, read.typed_text()) {
        (Formula::Column(name), _) => name,
        (_, Some(name)) => name,
        _ => {
            return Err(Problem::new(
                Code::BadFormula,
                format!(
                    "A join's condition looks at one pair of rows, so it cannot use {read}. Add that as a column first."
                ),
            ));
        }
    };
    let is_left = left.position(name).is_some();
    let column = if is_left { left } else { right }.column(name)?;
    Ok((
        if read.typed_text().is_some() {
            column.text_values()
        } else {
            column.certain_values()?.clone()
        },
        is_left,
    ))
}

pub(super) fn join(
    left: &Table,
    right: &Table,
    join: &Join,
    effect: &mut Effect,
) -> Result<Table, Problem> {
    let candidates = Candidates::find(left, right, &join.keys)?;
    let joined = join_by_lookup(left, right, join, &candidates, effect)
        .unwrap_or_else(|| join_pairs(left, right, join, &candidates, effect))?;
    let keys = join.keys.iter().map(|(_, key)| key.as_str()).collect_vec();
    if candidates.are_unique() && !right.had_repeated_keys(&keys) {
        return Ok(joined);
    }
    // Where a record can have several partners, a hand edit belongs to one of them.
    let added = joined.names().filter(|name| left.position(name).is_none());
    Ok(added.fold(joined.clone(), Table::with_parts))
}

fn join_pairs(
    left: &Table,
    right: &Table,
    join: &Join,
    candidates: &Candidates,
    effect: &mut Effect,
) -> Result<Table, Problem> {
    let pairs = match_pairs(left, right, join, candidates)?;
    // Rows without a match are what an anti join is for.
    if join.kind != JoinKind::Anti {
        effect.unmatched += pairs.counts.iter().filter(|count| **count == 0).count();
    }
    effect.multiplied += pairs.counts.iter().filter(|count| **count > 1).count();
    if matches!(join.kind, JoinKind::Semi | JoinKind::Anti) {
        let stays = |row: &u32| (pairs.counts[*row as usize] > 0) == (join.kind == JoinKind::Semi);
        return Ok(left.take((0..left.height() as u32).filter(stays).collect()));
    }
    let (mut lefts, mut rights, mut rest) = (Vec::new(), Vec::new(), pairs.rows.as_slice());
    for (row, count) in pairs.counts.iter().enumerate() {
        let matches;
        (matches, rest) = rest.split_at(*count as usize);
        match matches {
            [_, _, ..] if join.matches == Matches::Stop => {
                return Err(explain_repeated_key(right, join, row, matches));
            }
            [] if matches!(join.kind, JoinKind::Left | JoinKind::Full) => rights.push(None),
            _ => rights.extend(matches.iter().copied().map(Some)),
        }
        lefts.resize(rights.len(), row as u32);
    }
    if matches!(join.kind, JoinKind::Right | JoinKind::Full) {
        let mut alone = vec![true; right.height()];
        pairs
            .rows
            .iter()
            .for_each(|row| alone[*row as usize] = false);
        rights.extend(
            (0..right.height() as u32)
                .filter(|row| alone[*row as usize])
                .map(Some),
        );
    }
    assemble_rows(left, right, &join.keys, lefts, &rights)
}

/// The usual join, where each row takes at most one other, needs no list of pairs.
fn join_by_lookup(
    left: &Table,
    right: &Table,
    join: &Join,
    candidates: &Candidates,
    effect: &mut Effect,
) -> Option<Result<Table, Problem>> {
    let is_plain =
        join.condition.is_none() && matches!(join.kind, JoinKind::Left | JoinKind::Inner);
    if !is_plain || (join.matches != Matches::First && !candidates.are_unique()) {
        return None;
    }
    if let Err(problem) = Table::check_size(left.height(), left.width() + right.width()) {
        return Some(Err(problem));
    }
    let rows = build_selection(left.height(), |row| candidates.first(row));
    effect.unmatched += rows.null_count();
    let added = without_keys(right, &join.keys).select_rows(rows.clone());
    let table = left.clone().with(added.columns().iter().cloned());
    Some(Ok(if join.kind == JoinKind::Inner && rows.has_nulls() {
        let matched = rows.iter().positions(|row| row.is_some());
        table.take(matched.map(|row| row as u32).collect())
    } else {
        table
    }))
}

fn without_keys(right: &Table, keys: &[(String, String)]) -> Table {
    right.without(&keys.iter().map(|(_, key)| key).collect::<Vec<_>>())
}

/// The rows side by side. `lefts` may be the shorter; then the second table gives the last keys.
pub(super) fn assemble_rows(
    left: &Table,
    right: &Table,
    keys: &[(String, String)],
    lefts: Vec<u32>,
    rights: &[Option<u32>],
) -> Result<Table, Problem> {
    let added = without_keys(right, keys).take_or_blank(rights.iter().copied());
    if lefts.len() == rights.len() {
        return Ok(left.take(lefts).with(added.columns().iter().cloned()));
    }
    let from_right = rights[lefts.len()..]
        .iter()
        .flatten()
        .map(|row| row + left.height() as u32);
    let key_rows: Vec<u32> = lefts.iter().copied().chain(from_right).collect();
    let stacked = |(own, other): &(String, String)| {
        Ok(Column::concat(
            own,
            &[left.column(own)?.clone(), right.column(other)?.clone()],
        ))
    };
    let keys = Table::with_height(
        left.height() + right.height(),
        keys.iter().map(stacked).collect::<Result<_, Problem>>()?,
    )
    .take(key_rows);
    let padded = left.take_or_blank((0..rights.len()).map(|row| lefts.get(row).copied()));
    Ok(padded.with([keys.columns(), added.columns()].concat()))
}

fn explain_repeated_key(right: &Table, join: &Join, row: usize, matches: &[u32]) -> Problem {
    let keys = || {
        join.keys
            .iter()
            .filter_map(|(_, key)| right.column(key).ok())
    };
    let key = listed(keys().map(|column| {
        format!(
            "{} {}",
            column.name(),
            column.evidence(matches[0] as usize).cell
        )
    }));
    let what = if key.is_empty() {
        format!("the match for row {}", row + 1)
    } else {
        key
    };
    let (other, rows) = (
        join.right.from.as_deref().unwrap_or("the other table"),
        listed(matches.iter().map(|row| row + 1)),
    );
    let message = format!(
        "The step expects one match for each row, but {what} is on rows {rows} of {other}. Remove the duplicate, or allow several matches."
    );
    Problem::new(Code::RepeatedKey, message).with_evidence(
        keys()
            .flat_map(|column| matches.iter().map(|row| column.evidence(*row as usize)))
            .collect(),
    )
}
