//! Promises about whole tables: keys found in another, rows and totals that stay, a number of rows.

use reins_script::Formula;
use reins_script::check::{Limit, Rule, kinds};
use reins_table::Table;

use super::cue::Cue;
use super::draft::Draft;
use super::part::Part;
use crate::profile::Profile;
use crate::sense::Sense::*;
use crate::token::{key, singular};

/// The other tables that the words after a position name.
fn others<'a>(part: &Part<'a>, from: usize) -> impl Iterator<Item = (&'a str, &'a Table)> {
    let words: Vec<String> = (from..part.len())
        .map(|at| singular(&key(&part.term(at).text)))
        .collect();
    let own = part.sheet().name.as_str();
    part.setting
        .start
        .iter()
        .filter(move |(name, _)| *name != own && words.contains(&singular(&key(name))))
}

/// “Every customer_id must be found in customers.”
pub(super) fn found(part: &Part) -> Vec<Draft> {
    let read = || {
        let place = part
            .first(Cue::FoundIn)
            .filter(|_| !part.is_command() && !part.has(Cue::Denial) && !part.bans())?;
        let (other, table) = others(part, place.start).next()?;
        let shared = || {
            part.sheet()
                .columns
                .iter()
                .map(AsRef::as_ref)
                .find(|column: &&Profile| {
                    column.is_identifier() && table.position(&column.name).is_some()
                })
        };
        let column = part
            .columns(0..place.start, Profile::any)
            .last()
            .map(|(_, column)| *column)
            .or_else(shared)?;
        let is_said =
            |name: &&str| (place.end..part.len()).any(|at| key(&part.term(at).text) == key(name));
        let is_akin = |name: &&str| {
            key(name) == column.key
                || column.key.ends_with(&key(name))
                || key(name).ends_with(&column.key)
        };
        let other_column = table
            .names()
            .find(is_said)
            .or_else(|| table.names().find(is_akin))?;
        Some(part.draft(
            Rule::Found(kinds::Found {
                column: column.name.clone(),
                other: other.to_owned(),
                other_column: other_column.to_owned(),
            }),
            true,
        ))
    };
    read().into_iter().collect()
}

/// “Don't lose any rows”, “the total amount must stay the same”.
pub(super) fn preserved(part: &Part) -> Vec<Draft> {
    let own = &part.sheet().name;
    let is_changed = |(_, table): &(&str, &Table)| {
        !table.columns().iter().map(|column| column.id()).eq(part
            .sheet()
            .columns
            .iter()
            .map(|column| column.column.id()))
    };
    let source = part
        .setting
        .start
        .iter()
        .filter(|(name, _)| own.starts_with(name))
        .max_by_key(|(name, _)| name.len())
        .filter(is_changed);
    let Some((other, table)) = others(part, 0).next().or(source) else {
        return Vec::new();
    };
    let other = other.to_owned();
    let rows = part.has(Cue::SameRows).then(|| {
        Rule::SameRows(kinds::SameRows {
            other: other.clone(),
        })
    });
    let total = part.first(Cue::SameTotal).and_then(|_| {
        let measures = part.sheet().such(Profile::is_measure);
        let column = part
            .columns(part.all(), Profile::is_measure)
            .first()
            .map(|(_, column)| *column)
            .or(measures.first().copied().filter(|_| measures.len() == 1))?;
        let other_column = table
            .names()
            .find(|name| *name == column.name)
            .or_else(|| table.names().find(|name| column.key.contains(&key(name))))?;
        Some(Rule::SameTotal(kinds::SameTotal {
            column: column.name.clone(),
            other,
            other_column: other_column.to_owned(),
        }))
    });
    rows.into_iter()
        .chain(total)
        .map(|rule| part.draft(rule, true))
        .collect()
}

/// “There should be exactly 12 rows.”
pub(super) fn counted(part: &Part) -> Vec<Draft> {
    let read = |at: usize| {
        let count = Formula::count(
            part.count_at(at)
                .filter(|_| part.term(at + 1).is(RowWord) && part.term(at + 1).is_plural())?,
        );
        let before = part.term(part.previous(at));
        let limit = match () {
            () if part.is_command()
                || !part.insists()
                || part.says(&[Per, Each, First, Last, Where, With, If]) =>
            {
                return None;
            }
            () if before.is(AtLeast) => Limit::AtLeast(count),
            () if before.is(AtMost) || before.is(Above) && part.says(&[Not]) => {
                Limit::AtMost(count)
            }
            () if part.says(&[Not]) => return None,
            () if before.is(Above) => Limit::Above(count),
            () if before.is(Below) => Limit::Below(count),
            () => Limit::Exactly(count),
        };
        Some(part.draft(
            Rule::Rows(kinds::Rows {
                limits: vec![limit],
            }),
            true,
        ))
    };
    part.all().filter_map(read).collect()
}
