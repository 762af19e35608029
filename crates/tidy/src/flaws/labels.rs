//! Labels that are written once, and left blank in the rows that share them.

use itertools::Itertools;
use reins_script::Columns;
use reins_script::steps::{Fill, Filler};
use reins_script::wording::listed;

use super::{SECOND_FORM, ramp, share};
use crate::measure::{Flaw, Property};
use crate::sample::Sample;

/// Labels stand at the left: the evidence for them in each of the first columns.
const BY_POSITION: [f64; 3] = [0.9, 0.58, 0.45];

pub(super) fn find(sample: &Sample<'_>) -> Vec<Flaw> {
    let starts = BY_POSITION.iter().enumerate().take(sample.width() - 1);
    let Some((start, evidence)) = starts
        .into_iter()
        .find_map(|(at, prior)| Some((at, prior * weigh(sample, at)?)))
    else {
        return Vec::new();
    };
    // An inner label is written again wherever an outer one is.
    let is_inner = |at: &usize| {
        let (outer, inner) = (
            &sample.columns[at - 1].is_blank,
            &sample.columns[*at].is_blank,
        );
        weigh(sample, *at).is_some()
            && outer
                .iter()
                .zip(inner)
                .all(|(outer, inner)| *outer || !inner)
    };
    let end = (start + 1..sample.width() - 1)
        .take_while(is_inner)
        .last()
        .unwrap_or(start)
        + 1;
    let flaw = |end: usize, evidence: f64| {
        let names = sample.columns[start..end]
            .iter()
            .map(|column| &column.name)
            .collect_vec();
        Flaw {
            property: Property::WholeRecords,
            columns: start..end,
            evidence,
            remedy: format!("repeat {} down the rows", listed(&names)),
            steps: vec![sample.step(Fill {
                columns: Columns::named(names),
                with: Filler::Previous,
                ..Fill::default()
            })],
        }
    };
    let outermost = (end > start + 1).then(|| flaw(start + 1, evidence - SECOND_FORM));
    [flaw(end, evidence)].into_iter().chain(outermost).collect()
}

/// How much the column's blanks look like ditto marks, if they can be.
fn weigh(sample: &Sample<'_>, at: usize) -> Option<f64> {
    let column = &sample.columns[at];
    let is_record = |row: &usize| {
        sample.columns[at + 1..]
            .iter()
            .any(|other| !other.is_blank[*row])
    };
    let records = (0..sample.height()).filter(is_record).collect_vec();
    let written = records
        .iter()
        .map(|row| &column.cells[*row])
        .filter(|cell| !cell.is_empty())
        .collect_vec();
    let blanks = records.len() - written.len();
    // Filling down would also overwrite a cell that says its value is missing.
    let says_missing =
        (0..sample.height()).any(|row| column.is_blank[row] && !column.cells[row].is_empty());
    if blanks == 0 || column.is_blank[*records.first()?] || says_missing {
        return None;
    }
    // Whoever writes a label once does not write it twice running.
    let repeats = written
        .iter()
        .tuple_windows()
        .filter(|(a, b)| a == b)
        .count();
    // Further right, blanks are mostly just missing, unless several texts each head some.
    let is_blank = |row: &usize| column.is_blank[*row];
    let heads = records
        .iter()
        .tuple_windows()
        .filter(|(row, next)| !is_blank(row) && is_blank(next))
        .count();
    let is_doubtful = at > 0 && (heads < 3 || !column.mix.is_text());
    Some(
        (0.53 + 0.47 * ramp(share(blanks, records.len()), 0.03, 0.35))
            * (1.0 - 0.6 * ramp(share(repeats, written.len()), 0.0, 0.3))
            * if is_doubtful { 0.8 } else { 1.0 },
    )
}
