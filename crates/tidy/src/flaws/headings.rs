//! Headings that stand between the rows, each on a line of its own.

use itertools::Itertools;
use reins_script::steps::{AddColumn, DropSparseColumns, Filter};
use reins_script::{Amount, Columns, Formula, Function, NameParts, Place};

use super::{ramp, share};
use crate::headers::is_unnamed;
use crate::measure::{Flaw, Property};
use crate::sample::{Sample, SampledColumn};

pub(super) fn find(sample: &Sample<'_>) -> Vec<Flaw> {
    let columns = 0..sample.width().saturating_sub(1).min(2);
    columns
        .filter_map(|column| find_in(sample, column))
        .collect()
}

fn find_in(sample: &Sample<'_>, at: usize) -> Option<Flaw> {
    let column = &sample.columns[at];
    let has_cells = |row: &usize| sample.columns.iter().any(|column| !column.is_blank[*row]);
    let rows = (0..sample.height()).filter(has_cells);
    let rows = rows
        .map(|row| (row, sample.stands_alone(row, at)))
        .collect_vec();
    let (headings, records): (Vec<_>, Vec<_>) =
        rows.iter().partition(|(_, is_heading)| *is_heading);
    let &(first, _) = headings.first()?;
    let leading = rows
        .iter()
        .tuple_windows()
        .filter(|(row, next)| row.1 && !next.1)
        .count();
    // A record whose other cells all happen to be blank looks the same.
    let others = || {
        sample
            .columns
            .iter()
            .filter(|other| other.name != column.name)
    };
    let blank_share = |is_blank: &[bool]| {
        let blank = records
            .iter()
            .filter(|(row, _): &&(usize, bool)| is_blank[*row])
            .count();
        share(blank + 1, records.len() + 2)
    };
    let by_chance: f64 = others().map(|other| blank_share(&other.is_blank)).product();
    let surprise = 1.0
        - ramp(
            by_chance * rows.len() as f64 / headings.len() as f64,
            0.1,
            1.0,
        );
    let opens = rows[0].1;
    let evidence = (if opens { 0.65 } else { 0.25 } + 0.3 * ramp(leading as f64, 1.0, 3.0))
        * (0.5 + 0.5 * ramp(share(leading, headings.len()), 0.3, 0.7))
        * (0.5 + 0.5 * surprise)
        * if sample.width() > 2 { 1.0 } else { 0.8 };
    let cell = Formula::column(&column.name);
    let rest = match &others()
        .map(|other| Formula::column(&other.name))
        .collect_vec()[..]
    {
        [only] => only.clone().then(Function::IsBlank, []),
        several => Formula::call(Function::Count, several.to_vec())
            .then(Function::Equal, [Formula::count(0)]),
    };
    let mut steps = vec![
        sample.step(AddColumn {
            name: sample.unused_name("heading"),
            formula: (rest.clone().then(Function::If, [cell.clone()])).then(Function::FillDown, []),
            place: Place::First,
            ..AddColumn::default()
        }),
        sample.step(Filter {
            remove: true,
            condition: Formula::all([cell.then(Function::NotBlank, []), rest]),
            ..Filter::default()
        }),
    ];
    // Headings may have had a column to themselves, or one that only indents the records.
    let is_spare = |it: &&SampledColumn| {
        (it.name == column.name || is_unnamed(&NameParts::of(&it.name)))
            && records.iter().all(|(row, _)| it.is_blank[*row])
    };
    let spare = sample
        .columns
        .iter()
        .filter(is_spare)
        .map(|it| &it.name)
        .collect_vec();
    if !spare.is_empty() {
        // Only the run can tell whether they are empty beyond the sample too.
        steps.push(sample.step(DropSparseColumns {
            at_least: true,
            limit: Amount::Percent(100.into()),
            columns: Columns::named(spare),
        }));
    }
    (leading > 0).then(|| Flaw {
        property: Property::OnlyRecords,
        columns: 0..sample.width(),
        evidence,
        remedy: format!(
            "move headings such as “{}” into a column",
            column.cells[first]
        ),
        steps,
    })
}
