//! Columns whose names are values, such as years.

use itertools::Itertools;
use reins_script::spelling::MONTHS;
use reins_script::steps::{Convert, Extract, Piece, Unpivot};
use reins_script::wording::unused;
use reins_script::{Columns, Place, Script, Step, Type};
use reins_table::Table;

use super::{Suggestion, SuggestionExample, SuggestionKind};
use crate::{Profile, Remedy};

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
/// The parts of a name such as `sales_north2019` or `cases_f65`.
const PARTS: [&str; 3] = [r"^(.+)_\pL*\d+$", r"_(\pL+)\d+$", r"(\d+)$"];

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

pub(super) fn suggest_unpivot(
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
    let headers = run.iter().map(|at| columns[*at].name()).collect_vec();
    let (from, to) = (headers[0], headers[headers.len() - 1]);
    let (title, variable) = match series.ends_with('*') {
        true => ("Columns whose names are values".to_owned(), "name"),
        false => (format!("A column for each {series}"), series.as_str()),
    };
    let (variable, value) = (unused_name(table, variable), unused_name(table, "value"));
    let tidying = match series.as_str() {
        "month" => Vec::new(),
        _ if series.ends_with('*') => split_name_steps(name, table, &variable, &headers),
        _ if from.parse::<u32>().is_ok() => Vec::new(),
        _ => vec![Step::new(
            name,
            Convert {
                strip: true,
                ..Convert::new(&variable, Type::Integer)
            },
        )],
    };
    let remedy = |text: &str, skip_blanks: bool| {
        let columns = Columns::Range {
            from: from.to_owned(),
            to: to.to_owned(),
        };
        let unpivot = Unpivot {
            columns,
            name: variable.clone(),
            value: value.clone(),
            skip_blanks,
        };
        let steps = [Step::new(name, unpivot)]
            .into_iter()
            .chain(tidying.clone());
        Remedy {
            text: text.to_owned(),
            source: Script::new(steps),
        }
    };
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
    let mut remedies = vec![remedy("Turn into rows", false)];
    if blanks > 0 {
        let at = usize::from(blanks * 2 < run.len() * table.height());
        remedies.insert(at, remedy("Turn into rows, without blanks", true));
    }
    let example = SuggestionExample::new(
        &format!("{from} to {to}"),
        Some(&format!("{variable} and {value}")),
    );
    Some(Suggestion {
        examples: vec![example],
        remedies,
        ..Suggestion::new(SuggestionKind::WideColumns, title, run.len(), "column")
    })
}

fn unused_name(table: &Table, wanted: &str) -> String {
    unused(wanted, |name| table.position(name).is_some())
}

/// A column for each part in which the names vary, if they hold several variables.
fn split_name_steps(name: &str, table: &Table, variable: &str, headers: &[&str]) -> Vec<Step> {
    let varies = |pattern: &&str| {
        let Ok(regex) = regex::Regex::new(pattern) else {
            return false;
        };
        let part = |header: &&str| Some(regex.captures(header)?[1].to_owned());
        headers
            .iter()
            .map(part)
            .collect::<Option<Vec<_>>>()
            .is_some_and(|parts| !parts.iter().all_equal())
    };
    let varying = PARTS.into_iter().filter(varies).collect_vec();
    let extract = |(index, pattern): (usize, &&str)| {
        let part = Extract {
            part: Piece::Pattern((*pattern).to_owned()),
            column: variable.to_owned(),
            name: unused_name(table, &format!("{variable}_part_{}", index + 1)),
            place: Place::Last,
        };
        Step::new(name, part)
    };
    varying
        .iter()
        .enumerate()
        .filter(|_| varying.len() > 1)
        .map(extract)
        .collect()
}
