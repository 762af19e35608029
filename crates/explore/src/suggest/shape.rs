//! What shows only in a table as a whole, or beside other tables.

use foldhash::HashSet;
use itertools::Itertools;
use reins_script::spelling::means_missing;
use reins_script::steps::{Dedupe, DropColumns, Join, JoinRows, Key, SplitRows};
use reins_script::wording::{listed, nearest};
use reins_script::{Action, Columns, Step, Type};
use reins_table::{Column, Table, Tables};

use super::layout::suggest_reshaping;
use super::{EXAMPLES, Suggestion, SuggestionExample, SuggestionKind};
use crate::{Censuses, Profile, Remedy};

/// Keys are looked for among this many columns of each table.
const MOST_KEYS: usize = 12;

/// `profile` may come from a cache, as the censuses may.
pub fn table_suggestions(
    name: &str,
    table: &Table,
    others: &Tables,
    censuses: Censuses<'_>,
    profile: &dyn Fn(&Column) -> Profile,
) -> Vec<Suggestion> {
    let profiles: Vec<Profile> = table.columns().iter().map(profile).collect();
    let is_empty: Vec<bool> = profiles
        .iter()
        .map(|profile| {
            profile.distinct <= 1 && profile.top.iter().all(|value| means_missing(&value.text))
        })
        .collect();
    let mut found = Vec::from_iter(suggest_reshaping(name, table));
    found.extend(suggest_dropping_empty(name, table, &is_empty));
    if profiles
        .iter()
        .all(|profile| profile.distinct < profile.rows)
    {
        found.extend(suggest_dedupe(name, table));
    }
    let joins = others.iter().filter(|(other, _)| *other != name);
    found.extend(joins.filter_map(|other| suggest_join((name, table), other, censuses, profile)));
    found
}

fn suggest_dedupe(name: &str, table: &Table) -> Option<Suggestion> {
    let groups = table.group_by(&table.names().collect_vec()).ok()?;
    let repeats = (0..table.height())
        .filter(|row| groups.firsts()[groups.of_row()[*row] as usize] as usize != *row);
    let count = table.height() - groups.len();
    let example = |row: usize| {
        SuggestionExample::new(
            &table
                .columns()
                .iter()
                .take(8)
                .map(|column| column.cell(row))
                .join(", "),
            None,
        )
    };
    // Where most rows repeat, they are observations with few possible values, not slips.
    (count > 0 && table.width() > 1 && count * 2 <= table.height()).then(|| Suggestion {
        examples: repeats.take(EXAMPLES).map(example).collect(),
        remedies: vec![Remedy::new(
            "Remove the repeats",
            Step::new(name, Dedupe::default()),
        )],
        ..Suggestion::new(
            SuggestionKind::Duplicates,
            "Rows that repeat an earlier row",
            count,
            "row",
        )
    })
}

fn suggest_dropping_empty(name: &str, table: &Table, is_empty: &[bool]) -> Option<Suggestion> {
    let names = table
        .names()
        .zip(is_empty)
        .filter(|(_, empty)| **empty)
        .map(|(name, _)| name)
        .collect_vec();
    let drop = DropColumns {
        columns: Columns::named(names.iter().copied()),
    };
    (!names.is_empty() && names.len() < table.width()).then(|| Suggestion {
        examples: vec![SuggestionExample::new(&listed(&names), None)],
        remedies: vec![Remedy::new("Remove them", Step::new(name, drop))],
        ..Suggestion::new(
            SuggestionKind::EmptyColumns,
            "Columns with no values",
            names.len(),
            "column",
        )
    })
}

/// The way back from the last split into rows among the steps that made the table, unless it was taken.
pub fn suggest_rejoining(name: &str, table: &Table, steps: &[&Step]) -> Option<Suggestion> {
    let on_table = steps
        .iter()
        .filter(|step| !step.off && step.into.is_none() && step.tables == [name]);
    let mut open: Vec<&SplitRows> = Vec::new();
    for step in on_table {
        match &step.action {
            Action::SplitRows(split) => open.push(split),
            Action::JoinRows(_) => drop(open.pop()),
            _ => {}
        }
    }
    let split = open
        .pop()
        .filter(|split| table.position(&split.column).is_some() && table.width() > 1)?;
    let join = |text: &str, unique: bool| {
        let (columns, separator) = (Columns::named([&split.column]), split.separator.clone());
        Remedy::new(
            text,
            Step::new(
                name,
                JoinRows {
                    columns,
                    separator,
                    unique,
                    rejoin: true,
                    ..JoinRows::default()
                },
            ),
        )
    };
    Some(Suggestion {
        column: Some(split.column.clone()),
        remedies: vec![
            join("Join them again", false),
            join("Join them, without repeats", true),
        ],
        ..Suggestion::new(
            SuggestionKind::SplitRows,
            "Values that were split into rows",
            table.height(),
            "row",
        )
    })
}

/// The column that best looks up rows of the other table, where it must tell every row apart.
fn suggest_join(
    (name, table): (&str, &Table),
    (other_name, other): (&str, &Table),
    censuses: Censuses<'_>,
    profile: &dyn Fn(&Column) -> Profile,
) -> Option<Suggestion> {
    // A table that has all of the other's columns was joined to it already, or continues it.
    if other.names().all(|name| table.position(name).is_some()) {
        return None;
    }
    let can_be_key = |column: &&Column| matches!(column.kind(), Type::Text | Type::Integer);
    let is_unique = |column: &&Column| {
        let profile = profile(column);
        profile.rows > 1 && profile.distinct == profile.rows
    };
    let keys = other
        .columns()
        .iter()
        .filter(can_be_key)
        .take(MOST_KEYS)
        .filter(is_unique);
    let mut best: Option<(usize, &Column, &Column)> = None;
    for key in keys {
        let known = censuses(key);
        let known: HashSet<&str> = known.present_cells().map(|cell| known.text(cell)).collect();
        // Whole numbers overlap by chance, so their columns must be named alike too.
        let suits = |own: &&Column| {
            nearest(own.name(), [key.name()]).is_some()
                || own.kind() == Type::Text && key.kind() == Type::Text
        };
        for own in table
            .columns()
            .iter()
            .filter(can_be_key)
            .filter(suits)
            .take(MOST_KEYS)
        {
            let census = censuses(own);
            let found = || {
                census
                    .present_cells()
                    .filter(|cell| known.contains(census.text(*cell)))
            };
            if found().take(2).count() < 2 {
                continue;
            }
            let rows = census.count_rows(found());
            if rows * 2 >= table.height() && best.is_none_or(|(most, ..)| rows > most) {
                best = Some((rows, own, key));
            }
        }
    }
    let (rows, own, key) = best?;
    let join = Join {
        other: other_name.to_owned(),
        on: vec![Key::new(own.name(), key.name())],
        ..Join::default()
    };
    Some(Suggestion {
        column: Some(own.name().to_owned()),
        remedies: vec![Remedy::new("Join the tables", Step::new(name, join))],
        ..Suggestion::new(
            SuggestionKind::JoinKey,
            format!("Matches {} in {other_name}", key.name()),
            rows,
            "row",
        )
    })
}
