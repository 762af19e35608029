//! The order that rows are to be in.

use std::ops::Range;

use itertools::Itertools;
use reins_script::check::{Rule, kinds};
use reins_script::{Function, SortKey};

use super::cue::Cue;
use super::draft::Draft;
use super::part::Part;
use crate::profile::{Nature, Profile};
use crate::sense::Sense::{self, *};

const DIRECTIONS: &[Sense] = &[Ascending, Descending, Most, Least, Newest, Oldest, Youngest];

/// Whether the words in a range ask for the largest first, if they say.
fn descends(part: &Part, range: Range<usize>, column: &Profile) -> Option<bool> {
    let is_reversed = range.clone().any(|at| part.term(at).is(Reverse));
    let Some(at) = range
        .clone()
        .find(|at| part.term(*at).is_any(DIRECTIONS) && !part.is_name(*at))
    else {
        return is_reversed.then_some(true);
    };
    let term = part.term(at);
    let is_when = column.is_when() || column.nature == Nature::Time;
    let descends = match () {
        () if term.is_any(&[Ascending, Descending]) => return Some(term.is(Descending)),
        () if term.is_any(&[Newest, Youngest]) => is_when || column.is_identifier(),
        () if term.is(Oldest) => !is_when && !column.is_identifier(),
        () => part.is_largest(at, column),
    };
    let comes_last = part.find(Cue::Trailing).iter().any(|place| {
        place.start > at
            && range.contains(&place.start)
            && !(at + 1..place.start).any(|between| {
                part.term(between).is_any(&[First, Front, Blank])
                    || part.term(between).is_any(DIRECTIONS)
            })
    });
    Some(descends != comes_last)
}

pub(super) fn order(part: &Part) -> Vec<Draft> {
    let has_direction = part.says(DIRECTIONS)
        && (part.has(Cue::Leading) || part.has(Cue::Trailing))
        && !part.says(&[Keep, Remove, Repeated, Dedupe, Fill, Add, Take]);
    if !(part.has(Cue::Sort) || has_direction) || is_other_order(part) {
        return Vec::new();
    }
    let body = part.body();
    let mut named = part.columns(body.clone(), Profile::any);
    let is_keyed = |at: usize| {
        part.term(at).is(By)
            || part.term(at).word.ends_with(" by")
            || part.term(at).word == "in order of"
    };
    let is_group = |at: usize| {
        part.term(part.previous(at)).is(Per) || part.term(part.previous(at)).word == "each"
    };
    if let Some(by) = body
        .clone()
        .find(|at| is_keyed(*at))
        .filter(|by| named.iter().any(|(at, _)| at > by))
    {
        named
            .retain(|(at, _)| *at > by || is_group(*at) || part.term(part.previous(*at)).is(Group));
    }
    let wants_time = part.says(&[Chronological, Newest, Oldest])
        && !named.iter().any(|(_, column)| column.is_ordered());
    let mut firm = part.insists() && (!part.says(&[Rank]) || has_direction)
        || part.term(part.opening()).word == "sort";
    if wants_time {
        let Some(at) = body
            .clone()
            .find(|at| part.term(*at).is_any(&[Chronological, Newest, Oldest]))
        else {
            return Vec::new();
        };
        let options = dates_meant(part);
        firm &= options.len() == 1;
        named.retain(|(place, _)| part.is_column(*place));
        named.extend(options.into_iter().map(|column| (at, column)));
        named.sort_by_key(|(at, _)| *at);
    }
    let (per, keys): (Vec<_>, Vec<_>) = named
        .into_iter()
        .unique_by(|(_, column)| &column.name)
        .partition(|(at, _)| is_group(*at));
    let per = per
        .into_iter()
        .map(|(_, column)| column.name.clone())
        .collect_vec();
    let places = keys.chunk_by(|a, b| a.0 == b.0).collect_vec();
    let readings = directed(part, &places);
    // Sizes, months and the like have an order of their own, which is not that of the alphabet.
    let is_sure = |(at, column): &(usize, &Profile)| {
        column.nature != Nature::Amount
            && column.nature != Nature::DateText
            && (wants_time || part.is_name(*at))
            && (column.is_ordered()
                || !column.is_category()
                || part.says(&[Alphabetise, Ascending, Descending]))
    };
    firm &= keys.iter().all(is_sure) && (places.len() == 1 || part.says(&[Then]));
    let mut rules = readings
        .into_iter()
        .filter(|by| !by.is_empty())
        .flat_map(|by| as_values(part, by, &per));
    let Some(first) = rules.next() else {
        return Vec::new();
    };
    vec![rules.fold(part.draft(first, firm), Draft::or)]
}

/// Whether the words are about the order of something else, or give an order of their own.
fn is_other_order(part: &Part) -> bool {
    let values = part.all().filter(|at| {
        part.is_name(*at)
            && part.fit(*at).is_none()
            && !part.term(*at).is_any(DIRECTIONS)
            && !part.is_own_table(*at)
    });
    part.has(Cue::NotSort)
        || part.says(&[Add, Length, Absolute])
        || part.says(&[ColumnWord])
            && part
                .all()
                .any(|at| part.term(at).is(ColumnWord) && part.term(at).is_plural())
        || values.count() > 1
}

/// The dates that “newest first” may be about.
fn dates_meant<'a>(part: &Part<'a>) -> Vec<&'a Profile> {
    let body = part.body();
    let dates = part.sheet().such(Profile::is_when);
    let own = dates
        .iter()
        .copied()
        .filter(|column| {
            body.clone().any(|at| {
                part.linked(at)
                    .iter()
                    .any(|linked| linked.name == column.name)
            }) || column.has_word("date")
        })
        .collect_vec();
    if own.is_empty() { dates } else { own }
}

/// The ways to take one of the columns at each place, each with its direction.
fn directed(part: &Part, places: &[&[(usize, &Profile)]]) -> Vec<Vec<SortKey>> {
    let body = part.body();
    // A direction before a key is its own, as in “then highest income first”.
    let start = |index: usize| match index.checked_sub(1) {
        Some(earlier) => (places[earlier][0].0..places[index][0].0)
            .rfind(|at| part.term(*at).is_any(&[Then, And, Comma, Ties]))
            .unwrap_or(places[index][0].0),
        None => 0,
    };
    let key = |index: usize, column: &Profile| {
        let range = start(index)..if index + 1 < places.len() {
            start(index + 1)
        } else {
            body.end
        };
        SortKey::new(&column.name, descends(part, range, column).unwrap_or(false))
    };
    let readings = places
        .iter()
        .enumerate()
        .map(|(index, options)| {
            options
                .iter()
                .map(|(_, column)| key(index, column))
                .collect_vec()
        })
        .multi_cartesian_product()
        .take(8);
    readings.collect()
}

/// Amounts that are still text, such as `$1,200`, are in the order of their numbers.
fn as_values(part: &Part, by: Vec<SortKey>, per: &[String]) -> Vec<Rule> {
    let is_text = |key: &SortKey| {
        part.sheet()
            .column(&key.column)
            .filter(|column| matches!(column.nature, Nature::Amount | Nature::DateText))
    };
    match by.iter().position(|key| is_text(key).is_some()) {
        None => vec![Rule::Order(kinds::Order {
            by,
            per: per.to_vec(),
        })],
        Some(0) => {
            let value = is_text(&by[0])
                .map(|column| {
                    if column.is_date() {
                        column.cell().then(Function::DateValue, [])
                    } else {
                        column.value()
                    }
                })
                .unwrap_or_default();
            let condition = value.clone().then(
                if by[0].descending {
                    Function::LessOrEqual
                } else {
                    Function::GreaterOrEqual
                },
                [value.then(Function::Previous, [])],
            );
            vec![Rule::Relation(kinds::Relation {
                condition,
                per: per.to_vec(),
            })]
        }
        Some(first) => vec![Rule::Order(kinds::Order {
            by: by[..first].to_vec(),
            per: per.to_vec(),
        })],
    }
}
