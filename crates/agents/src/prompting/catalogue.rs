//! The script language as a model is told it. All of it derives from the steps' own definitions.

use std::cmp::Reverse;
use std::sync::LazyLock;

use itertools::Itertools;
use reins_script::Function;
use reins_script::sentence::{FieldKind, Form, FormChoice, FormField, forms};
use reins_script::steps::DEFINITIONS;

use super::prompts;
use crate::model::estimate_tokens;

pub(super) static FORMS: LazyLock<Vec<Form>> = LazyLock::new(forms);

/// Described for a long job, whose plan often turns out to need one of them.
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

/// Fields that the prompt explains once for all steps, unless a step needs them.
const UNIVERSAL: &[&str] = &["into", "only", "when", "when_table"];
/// Lists and choices that have a default, but that a model must not pass over unthinking.
const DECISIVE: &[&str] = &[
    "by", "rows", "on", "of", "to", "with", "case", "part", "at", "meaning", "kind",
];

/// The fields in the order that llama.cpp's grammar allows, which has the required ones first.
/// Each comes with whether it is required.
pub(super) fn order_fields(fields: &[FormField], makes_table: bool) -> Vec<(&FormField, bool)> {
    let is_required = |field: &FormField| match field.kind {
        FieldKind::Choice | FieldKind::Items if DECISIVE.contains(&field.name.as_str()) => true,
        FieldKind::Choice | FieldKind::Flag => false,
        _ => !field.optional || makes_table && field.name == "into",
    };
    let fields = fields.iter().map(|field| (field, is_required(field)));
    fields
        .sorted_by_key(|(field, required)| (field.name != "tables", !required))
        .collect()
}

pub(super) fn lossy_fields(op: &str) -> Vec<&'static str> {
    let definition = DEFINITIONS.iter().filter(|definition| definition.op == op);
    let hazards = definition.flat_map(|definition| definition.hazards);
    hazards.map(|(field, _)| *field).collect()
}

/// Every operation by group, with its title where its name does not say as much.
pub(crate) fn operation_names() -> String {
    let name = |form: &Form| {
        let title = form.title.to_lowercase();
        match form.op.split('_').all(|word| title.contains(word)) {
            true => form.op.clone(),
            false => format!("{} ({title})", form.op),
        }
    };
    let groups = FORMS.chunk_by(|a, b| a.group == b.group);
    groups
        .map(|forms| format!("- {}", forms.iter().map(name).join(", ")))
        .join("\n")
}

/// Each operation with what it is for.
pub(crate) fn purposes() -> String {
    FORMS
        .iter()
        .map(|form| format!("- {}: {}", form.op, form.about))
        .join("\n")
}

/// The operations with their arguments, and the choices that they share, each spelled out once.
pub(super) fn signatures(ops: &[&str]) -> String {
    fn nested(field: &FormField) -> Vec<&FormField> {
        let inner = field.fields.iter().flat_map(nested);
        std::iter::once(field).chain(inner).collect()
    }
    let signature = |form: &Form| {
        let mut own = order_fields(&form.fields, form.makes.is_some());
        own.retain(|(field, required)| {
            field.name != "tables" && (*required || !UNIVERSAL.contains(&field.name.as_str()))
        });
        let lossy = lossy_fields(&form.op).into_iter();
        let lossy = lossy.map(|field| format!(" Lossy: {field}.")).join("");
        format!("- {} {} {}{lossy}", form.op, list_fields(&own), form.about)
    };
    let forms = || FORMS.iter().filter(|form| ops.contains(&form.op.as_str()));
    let shared = forms()
        .flat_map(|form| &form.fields)
        .flat_map(nested)
        .filter_map(|field| Some((shared_name(field)?, field)))
        .unique_by(|(name, _)| *name)
        .map(|(name, field)| format!("`{name}` is {}", choices(field, false)));
    forms().map(signature).chain(shared).join("\n")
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
        _ => list_fields(&order_fields(fields, false)),
    }
}

fn list_fields(fields: &[(&FormField, bool)]) -> String {
    let write = |(field, required): &(&FormField, bool)| {
        let mark = if *required { "" } else { "?" };
        format!("{}{mark}: {}", field.name, value(field))
    };
    format!("{{{}}}", fields.iter().map(write).join(", "))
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
            format!("boolean{}", meaning.unwrap_or_default())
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

/// The kinds of function.
pub(crate) fn topics() -> Vec<&'static str> {
    Function::by_topic().map(|(topic, _)| topic).collect()
}

/// The functions of some topics, and those that the plan names. As far as there are tokens, they
/// get their arguments and then their descriptions, starting with those that it names.
pub(super) fn functions(topics: &[&str], plan: &str, tokens: usize) -> String {
    let is_named = |function: &Function| {
        let mut words = plan.split(|c: char| !c.is_ascii_alphanumeric());
        words.any(|word| word == function.name())
    };
    let (mut notes, mut functions) = (Vec::new(), Vec::new());
    for (topic, members) in Function::by_topic() {
        let is_wanted = topics.contains(&topic);
        notes.extend(is_wanted.then(|| prompts::note(topic).to_owned()));
        functions.extend(
            members
                .into_iter()
                .filter(|function| !function.is_operator() && (is_wanted || is_named(function))),
        );
    }
    notes.retain(|note| !note.is_empty());
    let mut lines: Vec<String> = functions.iter().map(|one| one.name().to_owned()).collect();
    let cost = |line: &String| estimate_tokens(line) + 1;
    let mut used: usize = notes.iter().chain(&lines).map(cost).sum();
    // A long description is of a function that does not do just what its name says.
    let need = |function: &Function| Reverse((is_named(function), function.about().len()));
    let by_need = functions.iter().enumerate();
    let by_need = by_need.sorted_by_key(|(_, one)| need(one)).collect_vec();
    for is_described in [false, true] {
        for (index, function) in &by_need {
            let line = match is_described {
                true => format!("{} {}", function.usage(), function.about()),
                false => function.usage(),
            };
            let more = cost(&line).saturating_sub(cost(&lines[*index]));
            if used + more <= tokens || is_named(function) {
                (lines[*index], used) = (line, used + more);
            }
        }
    }
    notes.into_iter().chain(lines).join("\n")
}
