//! What shows only in a table as a whole, or beside other tables.

use foldhash::HashSet;
use itertools::Itertools;
use reins_script::spelling::{MONTHS, means_missing};
use reins_script::steps::{Dedupe, DropColumns, Join, Key, Unpivot};
use reins_script::wording::{listed, nearest, unused};
use reins_script::{Columns, Step, Type};

use super::{EXAMPLES, Suggestion, SuggestionExample, SuggestionKind};
use crate::explore::{Censuses, Profile, Remedy};
use crate::{Column, Table, Tables};

/// Stems that make numbered columns a series in time, and the name of the column that they become.
const PERIODS: &[(&str, &str)] = &[
    ("year", "year"),
    ("yr", "year"),
    ("fy", "year"),
    ("month", "month"),
    ("week", "week"),
    ("wk", "week"),
    ("day", "day"),
];
/// Numbered columns of another kind must be this many before they look like values of one variable.
const MANY: usize = 12;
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
    let mut found = Vec::new();
    found.extend(
        wide_columns(name, table, &profiles, &is_empty)
            .or_else(|| empty_columns(name, table, &is_empty)),
    );
    if profiles
        .iter()
        .all(|profile| profile.distinct < profile.rows)
    {
        found.extend(duplicates(name, table));
    }
    let joins = others.iter().filter(|(other, _)| *other != name);
    found.extend(joins.filter_map(|other| join_key((name, table), other, censuses, profile)));
    found
}

fn duplicates(name: &str, table: &Table) -> Option<Suggestion> {
    let keys = table.keys(&table.names().collect_vec()).ok()?;
    let repeats =
        (0..table.height()).filter(|row| keys.firsts[keys.of_row[*row] as usize] as usize != *row);
    let count = table.height() - keys.len();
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

fn empty_columns(name: &str, table: &Table, is_empty: &[bool]) -> Option<Suggestion> {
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

/// The series that a header belongs to: a period, or else the first letters of a numbered name.
fn series(header: &str) -> Option<String> {
    let header = header.trim().to_lowercase();
    let stem = header.trim_end_matches(|c: char| c.is_ascii_digit());
    let is_year = header[stem.len()..]
        .parse()
        .is_ok_and(|year: u32| (1800..=2100).contains(&year));
    let word = stem.trim_end_matches([' ', '_', '-', '.']);
    let is_month = MONTHS
        .iter()
        .any(|month| word.len() >= 3 && month.to_lowercase().starts_with(word));
    let period = PERIODS
        .iter()
        .find(|(known, _)| *known == word)
        .map(|(_, period)| *period);
    match () {
        () if is_month => Some("month".to_owned()),
        () if stem.len() == header.len() => None,
        () if is_year && matches!(word, "" | "x" | "y") => Some("year".to_owned()),
        () => Some(period.map_or_else(
            || word.chars().take(3).chain(['*']).collect(),
            str::to_owned,
        )),
    }
}

fn wide_columns(
    name: &str,
    table: &Table,
    profiles: &[Profile],
    is_empty: &[bool],
) -> Option<Suggestion> {
    let columns = table.columns();
    let series_at = |at: usize| {
        series(columns[at].name()).filter(|_| columns[at].kind().is_number() || is_empty[at])
    };
    let runs = (0..columns.len()).chunk_by(|at| series_at(*at));
    let runs = runs
        .into_iter()
        .filter_map(|(series, run)| Some((series?, run.collect_vec())));
    let is_wide = |(series, run): &(String, Vec<usize>)| {
        run.len() >= if series.ends_with('*') { MANY } else { 3 }
    };
    let (series, run) = runs.filter(is_wide).max_by_key(|(_, run)| run.len())?;
    let (from, to) = (
        columns[run[0]].name().to_owned(),
        columns[run[run.len() - 1]].name().to_owned(),
    );
    let (title, variable) = match series.ends_with('*') {
        true => ("Columns whose names are values".to_owned(), "name"),
        false => (format!("A column for each {series}"), series.as_str()),
    };
    let fresh = |wanted: &str| unused(wanted, |name| table.position(name).is_some());
    let example = SuggestionExample::new(
        &format!("{from} to {to}"),
        Some(&format!("{} and {}", fresh(variable), fresh("value"))),
    );
    let blanks: usize = run
        .iter()
        .map(|at| {
            if is_empty[*at] {
                table.height()
            } else {
                profiles[*at].missing
            }
        })
        .sum();
    let unpivot = |skip_blanks: bool| {
        let columns = Columns::Range {
            from: from.clone(),
            to: to.clone(),
        };
        Step::new(
            name,
            Unpivot {
                columns,
                name: fresh(variable),
                value: fresh("value"),
                skip_blanks,
            },
        )
    };
    let mut remedies = vec![Remedy::new("Turn into rows", unpivot(false))];
    if blanks > 0 {
        let at = usize::from(blanks * 2 < run.len() * table.height());
        remedies.insert(
            at,
            Remedy::new("Turn into rows, without blanks", unpivot(true)),
        );
    }
    Some(Suggestion {
        examples: vec![example],
        remedies,
        ..Suggestion::new(SuggestionKind::WideColumns, title, run.len(), "column")
    })
}

/// The column that best looks up rows of the other table, where it must tell every row apart.
fn join_key(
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
        let known: HashSet<&str> = known.filled().map(|cell| known.text(cell)).collect();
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
                    .filled()
                    .filter(|cell| known.contains(census.text(*cell)))
            };
            if found().take(2).count() < 2 {
                continue;
            }
            let rows = census.rows(found());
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
