//! The script language as a model is told it. All of it derives from the steps' own definitions.

use std::sync::LazyLock;

use itertools::Itertools;
use reins_script::Function;
use reins_script::sentence::{FieldKind, Form, FormChoice, FormField, forms};
use reins_script::steps::DEFINITIONS;

pub(super) static FORMS: LazyLock<Vec<Form>> = LazyLock::new(forms);

/// Always described, since a plan often turns out to need one of them.
pub(super) const COMMON: &[&str] = &[
    "filter",
    "add_column",
    "set",
    "convert",
    "rename",
    "keep_columns",
    "drop_columns",
    "sort",
    "summarise",
    "join",
];

/// Fields that the prompt explains once for all steps.
pub(super) const UNIVERSAL: &[&str] = &["tables", "into", "only", "when", "when_table"];

/// Each operation with what it is for.
pub(super) fn purposes() -> String {
    FORMS
        .iter()
        .map(|form| format!("- {}: {}", form.op, form.about))
        .join("\n")
}

/// The operations with their arguments.
pub(super) fn signatures(wanted: impl Fn(&str) -> bool) -> String {
    let signature = |form: &Form| {
        let own: Vec<FormField> = form
            .fields
            .iter()
            .filter(|field| !UNIVERSAL.contains(&field.name.as_str()))
            .cloned()
            .collect();
        let hazards = DEFINITIONS
            .iter()
            .filter(|definition| definition.op == form.op)
            .flat_map(|definition| definition.hazards);
        let lossy = hazards
            .map(|(field, _)| format!(" Lossy: {field}."))
            .join("");
        let needs_name = form.makes.is_some()
            || form
                .fields
                .iter()
                .any(|field| field.name == "into" && !field.optional);
        format!(
            "- {} {}\n  {}{}{lossy}",
            form.op,
            shape(&own),
            form.about,
            if needs_name { " New table." } else { "" }
        )
    };
    FORMS
        .iter()
        .filter(|form| wanted(&form.op))
        .map(signature)
        .join("\n")
}

/// The choices that many steps share, each spelled out once.
pub(super) fn shared_shapes() -> String {
    fn nested(field: &FormField) -> Vec<&FormField> {
        std::iter::once(field)
            .chain(field.fields.iter().flat_map(nested))
            .collect()
    }
    let named = FORMS
        .iter()
        .flat_map(|form| &form.fields)
        .flat_map(nested)
        .filter_map(|field| Some((shared_name(field)?, field)));
    named
        .unique_by(|(name, _)| *name)
        .map(|(name, field)| format!("- `{name}` is {}", choices(field, false)))
        .join("\n")
}

fn shared_name(field: &FormField) -> Option<&'static str> {
    match field.kind {
        FieldKind::Columns => Some("columns"),
        FieldKind::Choice if field.name == "place" => Some("place"),
        FieldKind::Choice
            if field
                .choices
                .iter()
                .any(|choice| choice.value == "weighted_mean") =>
        {
            Some("measure")
        }
        _ => None,
    }
}

fn shape(fields: &[FormField]) -> String {
    match fields {
        [whole] if whole.name.is_empty() => value(whole),
        _ => format!(
            "{{{}}}",
            fields
                .iter()
                .map(|field| format!(
                    "{}{}: {}",
                    field.name,
                    if field.optional { "?" } else { "" },
                    value(field)
                ))
                .join(", ")
        ),
    }
}

fn value(field: &FormField) -> String {
    match (shared_name(field), field.kind) {
        (Some(name), _) => name.to_owned(),
        (_, FieldKind::Items) => format!("[{}]", shape(&field.fields)),
        (_, FieldKind::Choice) => choices(field, true),
        (_, FieldKind::Flag) => {
            let meaning = field
                .choices
                .iter()
                .find(|choice| choice.value == "true")
                .and_then(|choice| gloss(choice, &field.name));
            format!("flag{}", meaning.unwrap_or_default())
        }
        (_, kind) => serde_json::json!(kind)
            .as_str()
            .unwrap_or_default()
            .to_owned(),
    }
}

fn choices(field: &FormField, glossed: bool) -> String {
    let written = |choice: &FormChoice| match (choice.value.as_str(), choice.fields.as_slice()) {
        ("", fields) => shape(fields),
        (tag, []) => format!(
            "\"{tag}\"{}",
            gloss(choice, tag).filter(|_| glossed).unwrap_or_default()
        ),
        (tag, fields) => format!("{{{tag}: {}}}", shape(fields)),
    };
    field.choices.iter().map(written).join(" | ")
}

/// The words of the sentence for a choice, where its name does not say them already.
fn gloss(choice: &FormChoice, name: &str) -> Option<String> {
    let label = choice.label.to_lowercase();
    (label != "no" && !label.contains(&name.replace('_', " "))).then(|| format!(" ({label})"))
}

fn named_functions() -> impl Iterator<Item = Function> {
    Function::all().filter(|function| !function.is_operator())
}

pub(super) fn function_names() -> String {
    named_functions().join(" ")
}

pub(super) fn functions() -> String {
    // Where the name says it all, the description would only cost tokens.
    let line = |function: Function| match function.about().len() {
        ..28 => function.usage(),
        _ => format!("{} {}", function.usage(), function.about()),
    };
    named_functions().map(line).join("\n")
}
