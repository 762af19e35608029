//! The script language from end to end, on the cases in tests/cases.

#[path = "../../../../tests/cases.rs"]
mod cases;
mod published;
mod random;
mod reference;
mod replay;
mod statistics;

use std::collections::BTreeSet;
use std::fmt::Write;
use std::fs;
use std::path::Path;

use reins_execution::run;
use reins_formats::write;
use reins_script::Script;
use reins_script::sentence::{FieldKind, FormField, forms};
use reins_table::Tables;
use serde_json::Value as Json;

/// Whether the file holds the text. With REINS_BLESS set, it is made to.
fn holds(file: &Path, text: &str) -> bool {
    if std::env::var_os("REINS_BLESS").is_some()
        && fs::read_to_string(file).ok().as_deref() != Some(text)
    {
        fs::write(file, text).unwrap();
    }
    fs::read_to_string(file).is_ok_and(|stored| stored == text)
}

fn outcome(script: &Script, tables: &Tables) -> String {
    let mut text = String::new();
    match run(script, tables) {
        Ok(run) => {
            let last = run
                .steps
                .iter()
                .rfind(|step| !step.effects.is_empty())
                .unwrap();
            for ((name, table), effect) in last.written.iter().zip(&last.effects) {
                write!(
                    text,
                    "= {name}: {}\n{}",
                    effect.summary(),
                    write::csv(table)
                )
                .unwrap();
                effect
                    .notes
                    .iter()
                    .for_each(|note| writeln!(text, "~ {note}").unwrap());
            }
        }
        Err(problems) => {
            for problem in problems {
                writeln!(text, "! {problem}").unwrap();
                problem
                    .fixes
                    .iter()
                    .for_each(|fix| writeln!(text, "? {}", fix.text).unwrap());
            }
        }
    }
    text
}

#[test]
fn every_case_gives_its_result() {
    let mut wrong = Vec::new();
    for case in cases::all() {
        let results: Vec<String> = case
            .scripts
            .iter()
            .map(|(lines, script)| format!("{lines}\n{}", outcome(script, &case.tables)))
            .collect();
        if !holds(
            &cases::root()
                .join("tests/cases")
                .join(&case.name)
                .join("case.txt"),
            &results.join("\n"),
        ) {
            wrong.push(format!("{} now gives:\n{}", case.name, results.join("\n")));
        }
    }
    assert!(wrong.is_empty(), "{}", wrong.join("\n"));
}

#[test]
fn every_case_survives_its_sentences_and_its_file() {
    for (lines, script) in cases::all().into_iter().flat_map(|case| case.scripts) {
        assert_eq!(
            Script::from_toml(&script.to_toml().unwrap()).unwrap(),
            script
        );
        if lines.starts_with('>') {
            assert_eq!(format!("> {}", script.sentences().join("\n> ")), lines);
        }
    }
}

/// Adds each option of the fields to `all`, and those that `value` takes to `used`. Options of the
/// selector and of other shared phrases count once, wherever they are used.
fn tally(
    step: &str,
    fields: &[FormField],
    value: &Json,
    all: &mut BTreeSet<String>,
    used: &mut BTreeSet<String>,
) {
    const SHARED: &[&str] = &[
        "when",
        "when_table",
        "only",
        "into",
        "per",
        "order",
        "descending",
        "place",
        "of",
        "unit",
        "by",
        "other",
        "column",
        "separator",
        "weight",
    ];
    for field in fields {
        let value = if field.name.is_empty() {
            value
        } else {
            &value[&field.name]
        };
        let is_shared = field.kind == FieldKind::Columns || SHARED.contains(&field.name.as_str());
        let owner = if is_shared { "" } else { step };
        let mut option = |name: String, taken: bool| {
            used.extend(taken.then(|| name.clone()));
            all.insert(name);
        };
        option(
            format!("{owner}.{}", field.name),
            !value.is_null() || field.kind == FieldKind::Flag,
        );
        for choice in &field.choices {
            let plain = choice.value.is_empty() && value.is_array()
                || ["false", "usual"].contains(&choice.value.as_str()) && value.is_null()
                || choice.value == "true" && *value == true;
            option(
                format!("{owner}.{}={}", field.name, choice.value),
                plain || *value == choice.value || !value[&choice.value].is_null(),
            );
        }
        field
            .choices
            .iter()
            .for_each(|choice| tally(owner, &choice.fields, &value[&choice.value], all, used));
        value
            .as_array()
            .into_iter()
            .flatten()
            .for_each(|item| tally(owner, &field.fields, item, all, used));
    }
}

#[test]
fn every_step_and_option_has_a_case() {
    let steps: Vec<Json> = cases::all()
        .iter()
        .flat_map(|case| &case.scripts)
        .flat_map(|(_, script)| &script.steps)
        .map(|step| step.to_json())
        .collect();
    let (mut all, mut used) = (BTreeSet::new(), BTreeSet::new());
    for form in forms() {
        all.insert(form.op.clone());
        for step in steps.iter().filter(|step| step["op"] == form.op) {
            used.insert(form.op.clone());
            tally(&form.op, &form.fields, step, &mut all, &mut used);
        }
    }
    assert_eq!(
        all.difference(&used).collect::<Vec<_>>(),
        Vec::<&String>::new()
    );
}
