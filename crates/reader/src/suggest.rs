//! Requests that suit a table, to show what can be asked.

use std::rc::Rc;

use reins_table::{Table, Tables};

use crate::profile::{Nature, Profile};
use crate::scope::{Scope, Sheet};

const MOST_SUGGESTIONS: usize = 6;

/// Requests that the reader understands for this table, those that repair something first.
pub fn suggest(name: &str, table: &Table) -> Vec<String> {
    let mut tables = Tables::default();
    tables.insert(name, table.head(1000));
    let understood = |request: &String| crate::read(request, &crate::Context::new(&tables)).is_ok();
    Scope::new(&tables, None)
        .sheets
        .iter()
        .flat_map(|sheet| for_sheet(sheet))
        .filter(understood)
        .take(MOST_SUGGESTIONS)
        .collect()
}

pub(crate) fn for_sheet(sheet: &Sheet) -> Vec<String> {
    let first = |fits: fn(&Profile) -> bool| sheet.such(fits).into_iter().next();
    let about = |fits: fn(&Profile) -> bool, request: &str| {
        first(fits).map(|column| request.replace("{}", &column.name))
    };
    let (measure, category) = (
        first(|column| column.is_measure() && column.nature == Nature::Number),
        first(|column| column.is_category() && column.is_text()),
    );
    let above = |column: Rc<Profile>| {
        Some(format!(
            "Keep the rows where {} is above {}",
            column.name,
            column.sorted().get(column.cells.len() / 2)?
        ))
    };
    let suggestions = [
        about(
            |column| column.cells.iter().any(|cell| cell.trim() != cell),
            "Trim the spaces in {}",
        ),
        about(
            |column| column.nature == Nature::Amount,
            "Convert {} to numbers",
        ),
        about(
            |column| column.is_measure() && column.has_blanks && column.nature == Nature::Number,
            "Fill the blanks in {} with the median",
        ),
        about(
            |column| column.is_text() && column.has_blanks,
            "Remove the rows where {} is missing",
        ),
        measure
            .as_ref()
            .zip(category.as_ref())
            .map(|(measure, category)| {
                format!("Average {} for each {}", measure.name, category.name)
            }),
        about(Profile::is_date, "Sort by {}, newest first"),
        category.map(|category| format!("Count the rows for each {}", category.name)),
        measure.and_then(above),
        about(
            |column| column.is_text() && !column.is_identifier(),
            "Sort by {}",
        ),
        Some("Remove duplicate rows".to_owned()),
    ];
    suggestions.into_iter().flatten().collect()
}
