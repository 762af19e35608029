//! Cells that were typed over: a way to fill blanks, a clean-up, or a recoding.

use itertools::Itertools;
use reins_script::steps::{
    Case, ChangeCase, Format, Pair, Recode, Replace, Round, SetCell, SetColumns, Trim,
};
use reins_script::{Action, Columns, Formula, Function, Step, Type, Value};
use reins_table::Column;

use super::blanks;
use super::scene::{Reading, Scene, skipped_rows};
use crate::formula::words;
use crate::rules::{self, Examples, Rule};
use crate::trial::{fingerprint, holds};
use crate::wording;

/// A formula dearer than this for each example is a coincidence.
const MOST_COST: f32 = 26.0;

/// What was typed in a column, by present position.
pub fn typed_cells(scene: &Scene<'_>, column: &str) -> Vec<(usize, String)> {
    let Some(traced) = scene.trace.column(column) else {
        return Vec::new();
    };
    let rows = scene
        .positions(|id| traced.typed.contains_key(&id) && !scene.trace.deleted_rows.contains(&id));
    rows.into_iter()
        .map(|(row, id)| (row, traced.typed[&id].clone()))
        .collect()
}

/// Steps that type the same cells again.
pub fn retype_steps(scene: &Scene<'_>, column: &str, examples: &Examples) -> Vec<Step> {
    let rows: Vec<usize> = examples.iter().map(|(row, _)| *row).collect();
    let step = |((_, value), row): (&(usize, String), Formula)| {
        scene.step(SetCell {
            column: column.to_owned(),
            value: value.clone(),
            row,
        })
    };
    examples
        .iter()
        .zip(scene.locate(&rows, Some(column)))
        .map(step)
        .collect()
}

/// The readings that give the examples when they are run.
pub fn confirm_readings(
    scene: &Scene<'_>,
    column: &str,
    examples: &Examples,
    readings: Vec<Reading>,
) -> Vec<(Reading, Column)> {
    let confirm = |reading: Reading| {
        let result = scene
            .after(&reading.steps)?
            .column(column)
            .ok()
            .filter(|result| holds(result, examples))?
            .clone();
        let before = scene.table.column(column).ok();
        let changed = (0..result.len()).filter(|row| {
            result.cell(*row) != before.map(|before| before.cell(*row)).unwrap_or_default()
        });
        let idle = changed.take(examples.len() + 1).count() <= examples.len();
        Some((
            Reading {
                idle,
                result: fingerprint(&result),
                ..reading
            },
            result,
        ))
    };
    readings.into_iter().filter_map(confirm).collect()
}

pub fn readings(scene: &Scene<'_>, name: &str) -> Vec<Reading> {
    let Ok(column) = scene.table.column(name) else {
        return Vec::new();
    };
    let mut examples = typed_cells(scene, name);
    examples.retain(|(row, value)| column.cell(*row) != *value);
    if examples.is_empty() {
        return Vec::new();
    }
    let cost = [8.0, 22.0].get(examples.len() - 1).copied().unwrap_or(45.0);
    let literal = Reading::literal(
        retype_steps(scene, name, &examples),
        examples.len(),
        ["this cell", "these cells"],
        cost,
    );
    if !scene.learning {
        return vec![literal];
    }
    let rules = match examples
        .iter()
        .all(|(row, _)| column.value(*row).is_blank())
    {
        true => blanks::readings(scene, column, &examples),
        false => [
            clean_ups(scene, column),
            recodings(scene, column, &examples),
            formulas(scene, column, &examples),
            conditional_readings(scene, column, &examples),
        ]
        .concat(),
    };
    // A cell that the person passed over was probably right already.
    let passed = skipped_rows(&examples.iter().map(|(row, _)| *row).collect_vec());
    let rated = confirm_readings(scene, name, &examples, rules)
        .into_iter()
        .map(|(reading, result)| {
            let disturbed = passed
                .iter()
                .filter(|row| result.cell(**row) != column.cell(**row))
                .count();
            let cost = if disturbed == 0 {
                0.0
            } else {
                2.0 + disturbed.min(6) as f32
            };
            Reading {
                cost: reading.cost + cost,
                ..reading
            }
        });
    rated.chain([literal]).collect()
}

fn clean_ups(scene: &Scene<'_>, column: &Column) -> Vec<Reading> {
    if column.kind() != Type::Text {
        return Vec::new();
    }
    let columns = || Columns::named([column.name()]);
    let trim = |inside: bool| {
        scene.step(Trim {
            inside,
            columns: columns(),
        })
    };
    let mut found = vec![
        Reading::rule(vec![trim(false)], 1.0),
        Reading::rule(vec![trim(true)], 1.1),
    ];
    for (case, cost) in [
        (Case::Lower, 1.5),
        (Case::Upper, 1.5),
        (Case::Title, 1.6),
        (Case::Sentence, 2.6),
    ] {
        let change = scene.step(ChangeCase {
            columns: columns(),
            case,
        });
        found.extend([
            Reading::rule(vec![change.clone()], cost),
            Reading::rule(vec![trim(true), change], cost + 2.0),
        ]);
    }
    found
}

fn recodings(scene: &Scene<'_>, column: &Column, examples: &Examples) -> Vec<Reading> {
    let pairs: Vec<(String, String)> = examples
        .iter()
        .map(|(row, new)| (column.cell(*row).into_owned(), new.clone()))
        .unique()
        .collect();
    let bare = |cell: &str| words(cell).join("").to_lowercase();
    let olds: Vec<String> = pairs.iter().map(|(old, _)| bare(old)).collect();
    let reached = column
        .text()
        .iter()
        .flatten()
        .filter(|cell| pairs.iter().any(|(old, _)| old == cell))
        .count();
    // One number put right says little about the equal numbers in other rows.
    let cost = match (reached > examples.len(), pairs.len() < examples.len()) {
        (_, true) => 3.5,
        (true, _) if column.kind().is_number() && pairs.len() == 1 && !pairs[0].1.is_empty() => 9.0,
        (true, _) => 5.0 + pairs.len() as f32,
        (false, false) => return Vec::new(),
    };
    let recode = |pairs: &[(String, String)], cost: f32| {
        let pairs = pairs
            .iter()
            .map(|(from, to)| Pair {
                from: from.clone(),
                to: to.clone(),
            })
            .collect();
        Reading::rule(
            vec![scene.step(Recode {
                columns: Columns::named([column.name()]),
                pairs,
                ..Recode::default()
            })],
            cost,
        )
    };
    let spellings = column
        .text()
        .iter()
        .flatten()
        .take(10_000)
        .unique()
        .filter_map(|cell| {
            Some((
                cell.to_owned(),
                pairs[olds
                    .iter()
                    .position(|old| !old.is_empty() && *old == bare(cell))?]
                .1
                .clone(),
            ))
        });
    let alike: Vec<(String, String)> = pairs
        .iter()
        .cloned()
        .chain(spellings.filter(|(old, new)| old != new))
        .unique_by(|(old, _)| old.clone())
        .collect();
    vec![recode(&pairs, cost), recode(&alike, cost + 1.5)]
}

fn formulas(scene: &Scene<'_>, column: &Column, examples: &Examples) -> Vec<Reading> {
    let name = column.name();
    let mut found = rules::learn(scene.table, name, true, examples);
    let passed = skipped_rows(&examples.iter().map(|(row, _)| *row).collect_vec());
    let disturbs = |rule: &Rule| {
        rule.sampled.iter().any(|(row, value)| {
            passed.contains(row) && !value.is_blank() && value.as_text() != column.cell(*row)
        })
    };
    if examples.len() > 1 && found.first().is_some_and(disturbs) {
        let kept = passed
            .iter()
            .map(|row| (*row, column.cell(*row).into_owned()))
            .filter(|(_, cell)| !cell.is_empty())
            .take(6);
        found.extend(
            rules::learn(
                scene.table,
                name,
                true,
                &examples.iter().cloned().chain(kept).collect_vec(),
            )
            .into_iter()
            .take(2),
        );
    }
    // Rearranging a cell suggests a rule; typing something new into it suggests a correction.
    let rearranges = |(row, new): &(usize, String)| {
        let (old, new) = (column.cell(*row).to_lowercase(), new.to_lowercase());
        words(&new).all(|word| words(&old).contains(word))
            || words(&new).join("") == words(&old).join("")
    };
    let weight = if examples.iter().all(rearranges) {
        0.4
    } else {
        1.0
    };
    found.retain(|rule| {
        !(rule.is_fixed() && examples.len() == 1)
            && rule.cost * weight < MOST_COST * examples.len() as f32
    });
    let reading = |(rule, words): (&Rule, String)| {
        let step = Step {
            only: rule.reach(name),
            ..scene.step(as_action(name, &rule.formula))
        };
        let cost = 1.0 + rule.cost * weight + if rule.is_fixed() { 8.0 } else { 0.0 };
        match step.action {
            Action::Round(_) | Action::Replace(Replace { pattern: false, .. }) => {
                Reading::rule(vec![step], cost)
            }
            _ => Reading::rule(vec![step], cost).with_label(format!("Change {name} to {words}")),
        }
    };
    found
        .iter()
        .zip(wording::offers(scene.table, &found))
        .map(reading)
        .collect()
}

/// The step that says a formula most plainly.
fn as_action(column: &str, formula: &Formula) -> Action {
    let columns = Columns::named([column]);
    if let Formula::Call(function, arguments) = formula
        && let Some((Formula::Column(first), rest)) = arguments.split_first()
        && first == column
        && let Some(rest) = rest
            .iter()
            .map(|argument| {
                if let Formula::Value(value) = argument {
                    Some(value)
                } else {
                    None
                }
            })
            .collect::<Option<Vec<&Value>>>()
    {
        let replace = |pattern: bool, find: &Value, with: &Value| Replace {
            pattern,
            find: find.to_string(),
            with: with.to_string(),
            columns: columns.clone(),
            any_case: false,
        };
        match (*function, &rest[..]) {
            (Function::Round, []) => {
                return Round {
                    columns,
                    ..Round::default()
                }
                .into();
            }
            (Function::Round, [Value::Integer(places @ 0..28)]) => {
                return Round {
                    columns,
                    places: *places as i8,
                    ..Round::default()
                }
                .into();
            }
            (Function::Text, [pattern]) => {
                return Format {
                    columns,
                    pattern: pattern.to_string(),
                }
                .into();
            }
            (Function::Substitute, [find, with]) => return replace(false, find, with).into(),
            (Function::RegexReplace, [find, with]) => return replace(true, find, with).into(),
            _ => {}
        }
    }
    SetColumns {
        columns,
        formula: formula.clone(),
        ..SetColumns::default()
    }
    .into()
}

/// One value, typed on the rows that meet some condition.
fn conditional_readings(scene: &Scene<'_>, column: &Column, examples: &Examples) -> Vec<Reading> {
    let Ok(value) = examples.iter().map(|(_, value)| value).all_equal_value() else {
        return Vec::new();
    };
    let rows: Vec<usize> = examples.iter().map(|(row, _)| *row).collect();
    let passed = skipped_rows(&rows)
        .into_iter()
        .filter(|row| column.cell(*row) != *value)
        .collect_vec();
    let set = scene.step(SetColumns {
        columns: Columns::named([column.name()]),
        formula: Formula::value(value.as_str()),
        ..SetColumns::default()
    });
    let lone = if examples.len() == 1 { 6.0 } else { 0.0 };
    let reading = |condition: crate::formula::Term| {
        let elsewhere = if condition.formula.columns() == [column.name()] {
            0.0
        } else {
            2.0
        };
        Reading::rule(
            vec![set.clone().only_where(condition.formula)],
            3.0 + lone + elsewhere + condition.cost,
        )
    };
    scene
        .conditions(&rows, &passed)
        .into_iter()
        .take(if examples.len() == 1 { 2 } else { 6 })
        .map(reading)
        .collect()
}
