//! Blanks that were filled: with a constant, a neighbour, an average, a formula or a lookup.

use itertools::Itertools;
use reins_script::steps::{Fill, Filler};
use reins_script::{Columns, Type};
use reins_table::Column;

use super::scene::{Reading, Scene};
use crate::rules::{self, Examples, cells_at};
use crate::trial::agrees;
use crate::{lookup, sample};

const MOST_GROUPINGS: usize = 4;

/// Readings that have yet to be tried.
pub fn readings(scene: &Scene<'_>, column: &Column, examples: &Examples) -> Vec<Reading> {
    let reading =
        |with: Filler, cost: f32| Reading::rule(vec![scene.step(fill(column, with))], cost);
    let mut found = Vec::new();
    if let Ok(value) = examples.iter().map(|(_, value)| value).all_equal_value() {
        // A placeholder is meant for every blank; a name or a measurement only for its own row.
        let is_placeholder = examples.len() > 1
            || value == "0"
            || column.kind() == Type::Text && repeats(column)
            || PLACEHOLDERS
                .iter()
                .any(|word| value.to_lowercase().contains(word));
        found.push(reading(
            Filler::Value(value.clone()),
            if value == "0" {
                2.0
            } else if is_placeholder {
                4.0
            } else {
                9.0
            },
        ));
    }
    found.extend(from_other_rows(scene, column, examples));
    for rule in rules::learn(scene.table, column.name(), false, examples)
        .into_iter()
        .filter(|rule| !rule.is_fixed())
        .take(4)
    {
        // A formula that the filled cells follow too is all but certain.
        let filled = sample::spread(column.len())
            .filter(|row| !column.value(*row).is_blank())
            .collect_vec();
        let computed = cells_at(scene.table, &rule.formula, &filled).unwrap_or_default();
        let followed = filled
            .iter()
            .zip(&computed)
            .filter(|(row, value)| {
                agrees(&value.as_text(), &column.cell(**row)) || column.value(**row) == **value
            })
            .count();
        let cost = if 2 * followed > filled.len() {
            1.0 + 0.1 * rule.cost
        } else {
            rule.cost + 3.5
        };
        found.extend(
            (cost < 16.0 * examples.len() as f32)
                .then(|| reading(Filler::Formula(rule.guarded()), cost)),
        );
    }
    let lookups = lookup::from_examples(scene.tables, scene.name(), examples).into_iter();
    found.extend(lookups.map(|lookup| {
        Reading::rule(lookup.fill_steps(scene.name(), column.name()), lookup.cost)
            .with_label(lookup.label)
    }));
    found
}

fn fill(column: &Column, with: Filler) -> Fill {
    Fill {
        columns: Columns::named([column.name()]),
        with,
        ..Fill::default()
    }
}

/// A neighbour or an average, of the whole column or of a group.
fn from_other_rows(scene: &Scene<'_>, column: &Column, examples: &Examples) -> Vec<Reading> {
    let reading = |fill: Fill, cost: f32| Reading::rule(vec![scene.step(fill)], cost);
    let mut found = Vec::new();
    let mut fillers = vec![
        (Filler::Previous, None, 3.0),
        (Filler::Mode, None, 4.5),
        (Filler::Next, None, 5.0),
    ];
    if column.kind().is_number() {
        let places = examples
            .iter()
            .map(|(_, value)| {
                value
                    .split_once('.')
                    .map_or(0, |(_, fraction)| fraction.len())
            })
            .max();
        let averages = [
            (Filler::Mean, 2.6),
            (Filler::Median, 3.4),
            (Filler::Interpolation, 5.0),
        ];
        fillers.extend(averages.into_iter().flat_map(|(filler, cost)| {
            [(filler.clone(), None, cost), (filler, places, cost + 0.3)]
        }));
    }
    let groupings = scene.table.columns().iter().filter(|other| {
        other.name() != column.name() && other.kind() != Type::Decimal && repeats(other)
    });
    let groupings: Vec<&Column> = groupings
        .sorted_by_key(|other| other.kind() != Type::Text)
        .take(MOST_GROUPINGS)
        .collect();
    for (filler, places, cost) in fillers {
        let grouped = groupings
            .iter()
            .filter(|_| !matches!(filler, Filler::Next | Filler::Interpolation));
        found.extend(grouped.map(|by| {
            reading(
                Fill {
                    per: vec![by.name().to_owned()],
                    places,
                    ..fill(column, filler.clone())
                },
                cost + 3.0,
            )
        }));
        found.push(reading(
            Fill {
                places,
                ..fill(column, filler)
            },
            cost,
        ));
    }
    found
}

const PLACEHOLDERS: &[&str] = &[
    "unknown", "none", "n/a", "missing", "not ", "no ", "other", "tbd", "pending", "?",
];

/// Whether a column holds categories rather than a value for each row.
fn repeats(column: &Column) -> bool {
    !sample::spread(column.len())
        .map(|row| column.cell(row))
        .filter(|cell| !cell.is_empty())
        .all_unique()
}
