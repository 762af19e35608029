//! A column that was inserted and begun, or copied in.

use reins_script::steps::{AddColumn, CopyColumn, InsertColumn, MoveColumns};
use reins_script::{Columns, Place, Step};

use super::cells::{confirm_readings, retype_steps, typed_cells};
use super::scene::{Reading, Scene};
use super::trace::Origin;
use crate::lookup::{self, Lookup};
use crate::{rules, wording};

pub fn readings(scene: &Scene<'_>, name: &str) -> Vec<Reading> {
    match scene.trace.column(name).map(|traced| &traced.origin) {
        Some(Origin::Inserted) => inserted_column(scene, name),
        Some(Origin::Copied { table, column }) => copied_column(scene, name, table, column),
        _ => Vec::new(),
    }
}

/// After the nearest column to its left that is there already.
fn place(scene: &Scene<'_>, name: &str) -> Place {
    let mut left = scene
        .trace
        .columns
        .iter()
        .rev()
        .skip_while(|traced| traced.working != name)
        .skip(1);
    match left.find(|traced| scene.table.position(&traced.working).is_some()) {
        None => Place::First,
        Some(traced) if scene.table.names().last() == Some(&traced.working) => Place::Last,
        Some(traced) => Place::After(traced.working.clone()),
    }
}

fn lookup_reading(scene: &Scene<'_>, name: &str, lookup: Lookup) -> Reading {
    let (mut steps, place) = (lookup.add_steps(scene.name(), name), place(scene, name));
    steps.extend((place != Place::Last).then(|| {
        scene.step(MoveColumns {
            columns: Columns::named([name]),
            place,
        })
    }));
    Reading::rule(steps, lookup.cost).with_label(lookup.label)
}

fn inserted_column(scene: &Scene<'_>, name: &str) -> Vec<Reading> {
    let mut examples = typed_cells(scene, name);
    examples.retain(|(_, value)| !value.is_empty());
    let insert = scene.step(InsertColumn {
        name: name.to_owned(),
        place: place(scene, name),
    });
    let steps: Vec<Step> = std::iter::once(insert)
        .chain(retype_steps(scene, name, &examples))
        .collect();
    let literal = Reading::literal(
        steps,
        examples.len(),
        ["this cell", "these cells"],
        10.0 + 14.0 * examples.len() as f32,
    );
    if !scene.learning || examples.is_empty() {
        return vec![literal];
    }
    let rules = rules::learn(scene.table, name, false, &examples);
    let computed = rules
        .iter()
        .zip(wording::offers(scene.table, &rules))
        .take(5)
        .map(|(rule, words)| {
            let add = AddColumn {
                name: name.to_owned(),
                formula: rule.guarded(),
                place: place(scene, name),
                ..AddColumn::default()
            };
            // The same value twice is a label for every row; once, it may be a note on one.
            let cost = if rule.is_fixed() && examples.len() > 1 {
                rule.cost.min(7.0)
            } else {
                rule.cost
            };
            Reading::rule(vec![scene.step(add)], cost)
                .with_label(format!("Fill every row with {words}"))
        });
    let found = lookup::from_examples(scene.tables, scene.name(), &examples)
        .into_iter()
        .map(|lookup| lookup_reading(scene, name, lookup));
    let rules = confirm_readings(scene, name, &examples, computed.chain(found).collect());
    rules
        .into_iter()
        .map(|(reading, _)| reading)
        .chain([literal])
        .collect()
}

fn copied_column(scene: &Scene<'_>, name: &str, table: &str, column: &str) -> Vec<Reading> {
    let from = (table != scene.name()).then(|| table.to_owned());
    let copy = scene.step(CopyColumn {
        column: column.to_owned(),
        from: from.clone(),
        name: name.to_owned(),
        place: place(scene, name),
    });
    if from.is_none() {
        return vec![Reading::rule(vec![copy], 0.0)];
    }
    let literal = Reading::literal(vec![copy], 1, ["copy it row by row, by position"; 2], 7.0);
    let found = if scene.learning {
        lookup::of_column(scene.tables, scene.name(), table, column)
    } else {
        Vec::new()
    };
    let rules = confirm_readings(
        scene,
        name,
        &[],
        found
            .into_iter()
            .map(|lookup| lookup_reading(scene, name, lookup))
            .collect(),
    );
    rules
        .into_iter()
        .map(|(reading, _)| reading)
        .chain([literal])
        .collect()
}
