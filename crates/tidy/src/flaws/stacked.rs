//! Records that run down a column: a field on each line, with or without its name beside it.

use itertools::Itertools;
use reins_script::plan::numbered_column;
use reins_script::steps::{
    AddColumn, Cut, DemoteHeader, DropColumns, Filter, FoldRows, Measure, Pivot, Split,
};
use reins_script::{Columns, Formula, Function, Place};

use super::{SECOND_FORM, ramp, share, weigh_purity};
use crate::headers::is_value;
use crate::measure::{Flaw, Property};
use crate::sample::{KnownShapes, Sample, SampledColumn};
use crate::shape::{Mix, Shape, purity};

const MOST_FIELDS: usize = 40;
/// A wider table has its fields side by side already.
const MOST_COLUMNS: usize = 4;

pub(super) fn find(sample: &Sample<'_>) -> Vec<Flaw> {
    if sample.width() > MOST_COLUMNS {
        return Vec::new();
    }
    let mut flaws = (0..sample.width() - 1)
        .filter_map(|key| find_named(sample, key))
        .collect_vec();
    flaws.extend(find_labelled(sample));
    // Names place each field surely, even in a record that lacks some.
    if flaws.iter().all(|flaw| flaw.excess() <= 0.0) {
        flaws.extend(find_periodic(sample));
    }
    flaws
}

/// Each line has its field's name in it, as in `Town: Ely`. Split there, it has the name beside it.
fn find_labelled(sample: &Sample<'_>) -> Option<Flaw> {
    let [column] = &sample.columns[..] else {
        return None;
    };
    let is_labelled = |cell: &String| cell.contains(": ") || cell.ends_with(':');
    if !column
        .cells
        .iter()
        .all(|cell| cell.is_empty() || is_labelled(cell))
    {
        return None;
    }
    let has_lost_row = is_labelled(&column.name);
    let lines = if has_lost_row {
        numbered_column(1)
    } else {
        column.name.clone()
    };
    let split = Split {
        column: lines.clone(),
        at: Cut::Separator(":".to_owned()),
        names: ["field", "value"]
            .map(|name| sample.unused_name(name))
            .into(),
        ..Split::default()
    };
    let demote = has_lost_row.then(|| sample.step(DemoteHeader {}));
    let columns = Columns::named([&lines]);
    let steps = demote
        .into_iter()
        .chain([sample.step(split), sample.step(DropColumns { columns })]);
    let steps = steps.collect_vec();
    let named = find_named(&sample.after(&steps, &mut KnownShapes::default())?, 0)?;
    Some(Flaw {
        columns: 0..1,
        evidence: 1.1,
        steps: [steps, named.steps].concat(),
        ..named
    })
}

/// The last column holds the values, and the column `key` says which field each is.
fn find_named(sample: &Sample<'_>, key: usize) -> Option<Flaw> {
    let (names, values) = (&sample.columns[key], sample.columns.last()?);
    let filled =
        (0..sample.height()).filter(|row| !(names.is_blank[*row] && values.is_blank[*row]));
    let fields = filled.into_group_map_by(|row| &names.cells[*row]);
    let fields = fields.into_values().sorted().collect_vec();
    let rows: usize = fields.iter().map(Vec::len).sum();
    if !(2..=MOST_FIELDS).contains(&fields.len())
        || rows * 2 < fields.len() * 3
        || !names.mix.is_text()
    {
        return None;
    }
    let mixes = fields
        .iter()
        .map(|rows| values.mix_of(rows.iter().copied()))
        .collect_vec();
    let mut evidence = weigh_purity(purity(&mixes)? - values.mix.purity()?);
    let others = sample.columns.iter().map(|column| column.name.clone());
    let mut ids = others
        .filter(|name| *name != names.name && *name != values.name)
        .collect_vec();
    let (mut before, mut after) = (Vec::new(), Vec::new());
    let (mut name, mut value) = (names.name.clone(), values.name.clone());
    if ids.is_empty() {
        // A file of this kind seldom has a header, so its first field was taken for one.
        let has_lost_row = names.cells.contains(&names.name);
        let first = if has_lost_row {
            &names.name
        } else {
            &names.cells[fields[0][0]]
        };
        if has_lost_row {
            before.push(sample.step(DemoteHeader {}));
            [name, value] = [1, 2].map(numbered_column);
        }
        if has_lost_row || values.mix.is_text() && !is_value(first) {
            evidence += 0.3;
        }
        let record = sample.unused_name("record");
        let starts = Formula::column(&name).then(Function::Equal, [Formula::value(first.as_str())]);
        if rows < sample.height() {
            before.push(sample.step(Filter {
                condition: Formula::any(
                    [&name, &value].map(|name| Formula::column(name).then(Function::NotBlank, [])),
                ),
                ..Filter::default()
            }));
        }
        before.push(sample.step(AddColumn {
            name: record.clone(),
            formula: starts.then(Function::N, []).then(Function::RunningSum, []),
            place: Place::First,
            ..AddColumn::default()
        }));
        after.push(sample.step(DropColumns {
            columns: Columns::named([&record]),
        }));
        ids.push(record);
    } else {
        // With a column for its record, a long table of measurements is a relation already.
        evidence -= 0.25;
    }
    let pivot = Pivot {
        rows: ids,
        column: name,
        of: Measure::Only(value),
        ..Pivot::default()
    };
    let shown = fields
        .iter()
        .map(|rows| &names.cells[rows[0]])
        .take(3)
        .join(", ");
    Some(Flaw {
        property: Property::UniformColumns,
        columns: 0..sample.width(),
        evidence,
        remedy: format!(
            "make a column for each field ({shown}{})",
            if fields.len() > 3 { "…" } else { "" }
        ),
        steps: [before, vec![sample.step(pivot)], after].concat(),
    })
}

/// Every so many rows make a record.
fn find_periodic(sample: &Sample<'_>) -> Vec<Flaw> {
    let whole = purity(sample.columns.iter().map(|column| &column.mix));
    let fields = |column: &SampledColumn, period: usize| -> Vec<Mix> {
        let field = |first: usize| column.mix_of((first..sample.height()).step_by(period));
        (0..period).map(field).collect()
    };
    let gained = |period: usize| {
        let mixes = sample
            .columns
            .iter()
            .flat_map(|column| fields(column, period));
        let records = sample.height().div_ceil(period);
        // Few records agree by chance, and every multiple of the right period does as well as it.
        let gain = (purity(&mixes.collect_vec())? - whole?) * ramp(records as f64, 1.0, 3.0);
        Some((period, gain * (1.0 - share(period, 100))))
    };
    let periods = (2..=MOST_FIELDS.min(sample.height().div_ceil(2)))
        .filter_map(gained)
        .collect_vec();
    let best = periods.iter().map(|(_, gain)| *gain).fold(0.0, f64::max);
    let Some((period, gain)) = periods.into_iter().find(|(_, gain)| *gain >= 0.85 * best) else {
        return Vec::new();
    };
    let evidence = weigh_purity(gain - 0.8 / sample.height() as f64)
        + if sample.width() == 1 { 0.15 } else { -0.25 };
    let first = &sample.columns[0];
    let header: Mix = Shape::of(&first.name).into_iter().collect();
    let fits_record = header
        .likeness(&fields(first, period)[period - 1])
        .is_some_and(|like| like.loose > 0.7);
    let has_lost_row = match sample.whole_height % period {
        0 => false,
        rest => rest == period - 1 || fits_record,
    };
    let flaw = |with_header: bool| {
        let demote = with_header.then(|| sample.step(DemoteHeader {}));
        let start = if with_header {
            ", starting with the header"
        } else {
            ""
        };
        Flaw {
            property: Property::UniformColumns,
            columns: 0..sample.width(),
            evidence: evidence
                - if with_header == has_lost_row {
                    0.0
                } else {
                    SECOND_FORM
                },
            remedy: format!("make one row of every {period}{start}"),
            steps: demote
                .into_iter()
                .chain([sample.step(FoldRows { count: period })])
                .collect(),
        }
    };
    vec![flaw(false), flaw(true)]
}
