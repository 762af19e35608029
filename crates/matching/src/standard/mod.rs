//! Writes each thing in one way, so that equal things look equal. What does not fit stays, and is counted.

mod contacts;
mod countries;
mod words;

use std::borrow::Cow;
use std::cmp::Reverse;

use itertools::Itertools;
use rayon::prelude::*;
use reins_script::plan::{Categorise, Rewriting};
use reins_script::steps::{KeywordFit, Standard};
use reins_script::wording::{counted, grouped, listed};
use reins_script::{Code, Problem};
use reins_table::{Column, Groups, Reading, Table, Text, Values, build_text, interrupt};

use self::words::Keywords;
use crate::Report;
use crate::names::PersonName;

/// What was made of a column's cells. Each different cell is read once.
struct Readings<'a, T> {
    column: &'a Column,
    cells: Values,
    groups: Groups,
    among: &'a [bool],
    found: Vec<Option<T>>,
}

impl<'a, T: Send + Sync> Readings<'a, T> {
    /// `read` also gets the row's cell in `context`.
    fn of(
        column: &'a Column,
        context: Option<&Column>,
        among: &'a [bool],
        read: impl Fn(&str, &str) -> Option<T> + Sync,
    ) -> Self {
        let (cells, context) = (column.text_values(), context.map(Column::text_values));
        let cell = |row: usize| cells.str(row).unwrap_or_default();
        let beside = |row: usize| (context.as_ref().and_then(|cells| cells.str(row))).unwrap_or("");
        let groups = match context {
            None => Groups::of_values(&cells),
            Some(_) => Groups::of_values(&Values::of_text(build_text(cells.len(), |row| {
                Cow::Owned([cell(row), beside(row)].join("\0"))
            }))),
        };
        let found = (groups.firsts().par_iter())
            .inspect(|_| interrupt::check())
            .map(|row| read(cell(*row as usize), beside(*row as usize)))
            .collect();
        Readings {
            column,
            cells,
            groups,
            among,
            found,
        }
    }

    fn cell(&self, row: usize) -> &str {
        self.cells.str(row).unwrap_or_default()
    }

    fn get(&self, row: usize) -> Option<&T> {
        let found = self.found[self.groups.group_of(row)].as_ref();
        found.filter(|_| self.among[row])
    }

    /// Counts the cells that are not blank and gave nothing, and lists the commonest in a note.
    fn report_misfits(&self, what: &str, report: &mut Report) -> usize {
        let misfits = (0..self.cells.len())
            .filter(|row| self.among[*row] && self.get(*row).is_none())
            .map(|row| self.cell(row).trim())
            .filter(|cell| !cell.is_empty())
            .counts();
        let count = misfits.values().sum();
        if count > 0 {
            let commonest = (misfits.into_iter()).sorted_by_key(|(cell, n)| (Reverse(*n), *cell));
            let shown = commonest.map(|(cell, times)| match times {
                1 => crate::quoted(cell),
                _ => format!("{} ({})", crate::quoted(cell), grouped(&times.to_string())),
            });
            let (cells, name) = (counted(count, "cell"), self.column.name());
            let note = format!("{what} in {cells} of {name}: {}.", listed(shown));
            report.notes.push(note);
        }
        count
    }
}

impl Readings<'_, String> {
    fn rewritten(&self) -> Text {
        build_text(self.cells.len(), |row| {
            Cow::Borrowed(self.get(row).map_or(self.cell(row), String::as_str))
        })
    }
}

/// The column with its cells rewritten, in the rows that `among` allows.
pub fn rewrite(
    table: &Table,
    name: &str,
    rewriting: &Rewriting,
    among: &[bool],
) -> Result<(Column, Report), Problem> {
    let (column, mut report) = (table.column(name)?, Report::default());
    let new = match rewriting {
        Rewriting::Words(pairs) => {
            let keywords = Keywords::new(pairs.iter().map(|(from, _)| from.as_str()))?;
            let replace = |cell: &str, _: &str| keywords.replace(cell, |pair| &pairs[pair].1);
            column.replace_text(Readings::of(column, None, among, replace).rewritten())
        }
        Rewriting::Standard {
            standard,
            country,
            country_column,
        } => {
            let home = country.as_deref().map(countries::require).transpose()?;
            let own = country_column.as_ref().map(|name| table.column(name));
            let readings = Readings::of(column, own.transpose()?, among, |cell, own| {
                let country = match own.trim() {
                    "" => home,
                    own => countries::find(own),
                };
                standardise(cell.trim(), *standard, country)
            });
            let what = match standard {
                Standard::Phone if home.is_none() && country_column.is_none() => {
                    "phone number with a country code"
                }
                Standard::Phone => "valid phone number",
                Standard::Email => "valid email address",
                Standard::Domain => "web domain",
                _ => "known country",
            };
            readings.report_misfits(
                &format!("Changed nothing for want of a {what}"),
                &mut report,
            );
            Column::with_reading(name, readings.rewritten(), Reading::TEXT)
        }
    };
    Ok((new, report))
}

fn standardise(cell: &str, standard: Standard, home: Option<celes::Country>) -> Option<String> {
    let country = || countries::find(cell);
    match standard {
        Standard::Phone => contacts::phone(cell, home),
        Standard::Email => contacts::email(cell),
        Standard::Domain => contacts::domain(cell),
        Standard::CountryName => Some(countries::name(&country()?).to_owned()),
        Standard::CountryCode2 => Some(country()?.alpha2.to_owned()),
        Standard::CountryCode3 => Some(country()?.alpha3.to_owned()),
    }
}

/// Adds a column for each part of the names in a column.
pub fn split_name(
    table: &Table,
    name: &str,
    parts: &[String],
    among: &[bool],
) -> Result<(Table, Report), Problem> {
    let read = |cell: &str, _: &str| PersonName::parse(cell).map(PersonName::into_parts);
    let readings = Readings::of(table.column(name)?, None, among, read);
    let mut report = Report::default();
    readings.report_misfits("Found no full name of one person", &mut report);
    let columns = parts.iter().enumerate().map(|(part, name)| {
        let cell = |row| Cow::Borrowed(readings.get(row).map_or("", |found| &found[part]));
        Column::with_reading(name, build_text(table.height(), cell), Reading::TEXT)
    });
    Ok((table.clone().with(columns), report))
}

/// Adds the category of the first rule that fits each row.
pub fn categorise(
    table: &Table,
    rules: &Table,
    plan: &Categorise,
    among: &[bool],
) -> Result<(Table, Report), Problem> {
    let words = rules.column(&plan.keyword)?.text_values();
    let keywords = Keywords::new((0..words.len()).map(|row| words.str(row).unwrap_or_default()))?;
    let first_rule = |cell: &str, _: &str| keywords.first_in(cell, plan.fit);
    let readings = Readings::of(table.column(&plan.column)?, None, among, first_rule);
    let mut report = Report::default();
    let what = match plan.fit {
        KeywordFit::WordStart => "Found no word that starts with a keyword",
        KeywordFit::WholeWord | KeywordFit::Anywhere => "Found no keyword",
    };
    report.unmatched = readings.report_misfits(what, &mut report);
    let categories = rules.column(&plan.category)?;
    let names = categories.text_values();
    let category = |row: usize| match readings.get(row) {
        Some(rule) => names.str(*rule),
        None => plan.otherwise.as_deref().filter(|_| among[row]),
    };
    let text = build_text(table.height(), |row| category(row).unwrap_or("").into());
    let column = categories.replace_text(text).with_name(&plan.name);
    Ok((table.clone().with([column]), report))
}

fn bad_step(message: String) -> Problem {
    Problem::new(Code::BadStep, message)
}
