//! Cells that hold lists.

use foldhash::HashSet;
use itertools::Itertools;
use reins_script::steps::SplitRows;

use super::{ramp, share};
use crate::measure::{CHANCE, Flaw, Property};
use crate::sample::Sample;
use crate::shape::{Class, Mix, Shape};

/// Each with the evidence that it gives by itself. Names, places and prose have commas too.
const SEPARATORS: [(&str, f64); 5] = [
    ("|", 0.45),
    (";", 0.35),
    ("\n", 0.2),
    (",", 0.15),
    ("/", -0.15),
];
const MOST_CELLS: usize = 300;

pub(super) fn find(sample: &Sample<'_>) -> Vec<Flaw> {
    let flaw = |at: usize| {
        let column = &sample.columns[at];
        let (separator, evidence) = weigh(column.cells.iter().map(String::as_str))?;
        Some(Flaw {
            property: Property::SingleValues,
            columns: at..at + 1,
            evidence,
            remedy: format!("give each item of {} a row", column.name),
            steps: vec![sample.step(SplitRows {
                column: column.name.clone(),
                separator: separator.to_owned(),
            })],
        })
    };
    let may_hold_lists = |at: &usize| sample.columns[*at].mix.has_text();
    (0..sample.width())
        .filter(may_hold_lists)
        .filter_map(flaw)
        .collect()
}

/// What separates the items, if these cells hold lists.
pub fn find_separator<'a>(cells: impl Iterator<Item = &'a str>) -> Option<&'static str> {
    let (separator, evidence) = weigh(cells)?;
    (evidence > CHANCE).then_some(separator)
}

fn weigh<'a>(cells: impl Iterator<Item = &'a str>) -> Option<(&'static str, f64)> {
    let cells = cells
        .filter(|cell| !cell.is_empty())
        .unique()
        .take(MOST_CELLS)
        .collect_vec();
    let weighed = SEPARATORS.iter().filter_map(|(separator, prior)| {
        Some((*separator, weigh_separator(&cells, separator, *prior)?))
    });
    weighed.max_by(|a, b| a.1.total_cmp(&b.1))
}

/// Lists vary in length, and any item can stand anywhere in them. The parts of an address cannot.
fn weigh_separator(cells: &[&str], separator: &str, prior: f64) -> Option<f64> {
    let is_value = |cell: &str| {
        Shape::of(cell).is_some_and(|shape| shape.class != Class::Text) || cell.contains("://")
    };
    let items = |cell| match str::contains(cell, separator) && !is_value(cell) {
        true => str::split(cell, separator)
            .map(str::trim)
            .filter(|item| !item.is_empty())
            .collect_vec(),
        false => vec![cell],
    };
    let all = cells
        .iter()
        .copied()
        .map(items)
        .filter(|items| !items.is_empty())
        .collect_vec();
    let lists = all.iter().filter(|items| items.len() > 1).collect_vec();
    let later = lists
        .iter()
        .flat_map(|items| &items[1..])
        .copied()
        .collect_vec();
    if later.len() < 2 {
        return None;
    }
    let firsts: HashSet<&str> = all.iter().map(|items| items[0]).collect();
    let lengths = lists.iter().map(|items| items.len()).unique().count();
    let longest = lists.iter().map(|items| items.len()).max()?;
    let variety = 0.1 * ramp(longest as f64, 2.0, 5.0)
        + 0.25
            * ramp(
                (2 * lengths + usize::from(lists.len() < all.len())) as f64,
                2.5,
                5.0,
            );
    let reuse = share(
        later.iter().filter(|item| firsts.contains(*item)).count(),
        later.len(),
    );
    let starts: Mix = lists
        .iter()
        .filter_map(|items| Shape::of(items[0]))
        .collect();
    let ends: Mix = later.iter().copied().filter_map(Shape::of).collect();
    let likeness = starts.likeness(&ends)?.looks;
    let pieces = || lists.iter().copied().flatten();
    let words = share(
        pieces().map(|item| item.split_whitespace().count()).sum(),
        pieces().count(),
    );
    let is_broken = |item: &&&str| item.matches('(').count() != item.matches(')').count();
    // Single words are seldom the parts of a name or an address, unless a slash joins them.
    let are_codes = f64::from(prior > 0.0) * (1.0 - ramp(words, 1.0, 2.0));
    let evidence = prior
        + variety
        + 0.3 * ramp(likeness, 0.5, 0.95)
        + 0.3 * ramp(reuse, 0.03, 0.35)
        + 0.3 * variety * are_codes
        - 0.35 * ramp(words, 3.0, 7.0)
        - 0.5 * share(pieces().filter(is_broken).count(), pieces().count());
    Some(evidence.min(1.0) * (0.45 + 0.55 * ramp(share(lists.len(), all.len()), 0.0, 0.35)))
}
