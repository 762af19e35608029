//! Writes the reference in docs/ from the definitions, by running its examples.

use std::fmt::Write;

use itertools::Itertools;
use reins_execution::{evaluate, run};
use reins_formats::write;
use reins_script::sentence::{FieldKind, FormField, forms};
use reins_script::{Formula, Function};
use reins_table::Table;

use super::{cases, holds};

const STALE: &str = "is stale: run the tests with REINS_BLESS=1";

fn described(field: &FormField) -> String {
    let inner = |fields: &[FormField]| fields.iter().map(described).join(", ");
    let choice = |choice: &reins_script::sentence::FormChoice| match choice.fields.as_slice() {
        [] => format!("`{}`", choice.value),
        fields => format!("`{}` ({})", choice.value, inner(fields)),
    };
    let kind = match field.kind {
        FieldKind::Choice => field.choices.iter().map(choice).join(" or "),
        FieldKind::Items => format!("list of ({})", inner(&field.fields)),
        kind => serde_json::to_value(kind)
            .unwrap()
            .as_str()
            .unwrap()
            .replace('_', " "),
    };
    let name = if field.name.is_empty() {
        String::new()
    } else {
        format!(
            "`{}`{}: ",
            field.name,
            if field.optional { " (optional)" } else { "" }
        )
    };
    name + &kind
}

#[test]
fn the_reference_of_steps_is_current() {
    let cases = cases::all();
    let mut page = "# Steps\n\nGenerated from the code. [Scripts](scripts.md) explains what all steps share. \
        The examples use the tables in [`tests/tables`](../tests/tables) and beside each [case](../tests/cases).\n"
        .to_owned();
    let forms = forms();
    for group in forms.iter().map(|form| &form.group).unique() {
        write!(page, "\n## {group}\n").unwrap();
        for form in forms.iter().filter(|form| form.group == *group) {
            write!(
                page,
                "\n### {} (`{}`)\n\n{}\n\n",
                form.title, form.op, form.about
            )
            .unwrap();
            let own = |field: &&FormField| {
                !["tables", "when", "when_table", "only", "into"].contains(&field.name.as_str())
            };
            form.fields
                .iter()
                .filter(own)
                .for_each(|field| writeln!(page, "- {}", described(field)).unwrap());
            let case = cases
                .iter()
                .find(|case| case.name == form.op)
                .unwrap_or_else(|| panic!("no case is named {}", form.op));
            let (script, run) = case
                .scripts
                .iter()
                .find_map(|(_, script)| Some((script, run(script, &case.tables).ok()?)))
                .unwrap();
            write!(
                page,
                "\n```text\n{}\n\n{}```\n",
                script.sentences().join("\n"),
                write::csv(run.final_table().unwrap().1)
            )
            .unwrap();
        }
    }
    assert!(
        holds(&cases::root().join("docs/steps.md"), &page),
        "docs/steps.md {STALE}"
    );
}

#[test]
fn the_reference_of_functions_is_current() {
    let table = Table::from_rows(&["x"], &[["10"], [""], ["40"], ["20"]]);
    let mut page = "# Functions\n\nGenerated from the code. [Scripts](scripts.md#formulas) explains how formulas are written. \
        In the examples, the column `x` holds 10, a blank, 40 and 20.\n"
        .to_owned();
    for (group, functions) in Function::by_topic() {
        write!(
            page,
            "\n## {group}\n\n| Function | Gives | Example | Result |\n|---|---|---|---|\n"
        )
        .unwrap();
        for function in functions {
            let formula: Formula = function.example().parse().unwrap();
            let values =
                evaluate(&table, &formula).unwrap_or_else(|problem| panic!("{formula}: {problem}"));
            let shown = values.iter().map(|value| {
                if value.is_blank() {
                    "blank".to_owned()
                } else {
                    value.to_string()
                }
            });
            let result = shown
                .take(if formula.is_summary(&[]) { 1 } else { 4 })
                .join(", ");
            let usage = if function.is_operator() {
                format!("a {function} b")
            } else {
                function.usage()
            };
            writeln!(
                page,
                "| `{usage}` | {} | `{}` | {result} |",
                function.about(),
                function.example()
            )
            .unwrap();
        }
    }
    assert!(
        holds(&cases::root().join("docs/functions.md"), &page),
        "docs/functions.md {STALE}"
    );
}
