//! The JSON of replies. Its schemas use no references, which llama.cpp would pass over, and they
//! only guide the model: every reply is checked all the same.

use reins_script::sentence::{FieldKind, Form, FormChoice, FormField};
use serde_json::{Map, Value as Json, json};

use super::catalogue::{self, FORMS, lossy_fields, order_fields};

/// Providers refuse larger schemas, and llama.cpp is slow to sample under them.
const MOST_BYTES: usize = 12_000;

/// Stands for a step of the script that is waiting.
pub(super) const EXISTING: &str = "existing";

fn object(properties: Json, required: &[&str]) -> Json {
    json!({ "type": "object", "properties": properties, "required": required, "additionalProperties": false })
}

/// An object that must have all its properties.
pub(crate) fn record(properties: Json) -> Json {
    let names = properties.as_object().into_iter().flat_map(Map::keys);
    object(
        properties.clone(),
        &names.map(String::as_str).collect::<Vec<_>>(),
    )
}

fn one_of(words: &[&str]) -> Json {
    json!({ "type": "string", "enum": words })
}

fn array(items: Json) -> Json {
    json!({ "type": "array", "items": items })
}

pub(super) fn intent_schema() -> Json {
    let text = json!({ "type": "string" });
    let ops: Vec<&str> = FORMS
        .iter()
        .map(|form| form.op.as_str())
        .chain([EXISTING])
        .collect();
    // Under a grammar, a small model closes the object as soon as it may.
    record(json!({
        "verdict": one_of(&["plan", "question", "decline"]),
        "text": text,
        "plan": array(record(json!({ "op": one_of(&ops), "what": text }))),
        "functions": array(one_of(&catalogue::topics())),
        "choices": array(text.clone()),
    }))
}

/// `None` if there are too many operations for one schema.
pub(super) fn steps_schema(ops: &[&str], has_waiting: bool) -> Option<Json> {
    let number = json!({ "type": "integer" });
    let existing = record(json!({ "op": one_of(&[EXISTING]), "step": number }));
    let steps: Vec<Json> = FORMS
        .iter()
        .filter(|form| ops.contains(&form.op.as_str()))
        .map(step_schema)
        .chain(has_waiting.then_some(existing))
        .collect();
    let mut properties = json!({ "steps": array(json!({ "anyOf": steps })) });
    if has_waiting {
        properties["removes"] = array(number);
    }
    properties["reason"] = json!({ "type": "string" });
    Some(object(properties, &["steps"]))
        .filter(|schema| !steps.is_empty() && schema.to_string().len() <= MOST_BYTES)
}

fn step_schema(form: &Form) -> Json {
    let op = ("op", one_of(&[&form.op]), true);
    let own = order_fields(&form.fields, form.makes.is_some());
    let lossy = lossy_fields(&form.op);
    let unsettled = (!lossy.is_empty()).then(|| ("unsettled", array(one_of(&lossy)), false));
    object_of(
        [op].into_iter()
            .chain(own.into_iter().map(property))
            .chain(unsettled),
    )
}

/// A name, its schema, and whether it is required.
type Property<'a> = (&'a str, Json, bool);

fn property((field, required): (&FormField, bool)) -> Property<'_> {
    (&field.name, field_schema(field), required)
}

fn object_of<'a>(properties: impl Iterator<Item = Property<'a>>) -> Json {
    let (mut all, mut needed) = (Map::new(), Vec::new());
    for (name, schema, required) in properties {
        all.insert(name.to_owned(), schema);
        needed.extend(required.then_some(name));
    }
    object(all.into(), &needed)
}

fn fields_schema(fields: &[FormField]) -> Json {
    match fields {
        [whole] if whole.name.is_empty() => field_schema(whole),
        _ => object_of(order_fields(fields, false).into_iter().map(property)),
    }
}

fn field_schema(field: &FormField) -> Json {
    match field.kind {
        FieldKind::Count => json!({ "type": "integer" }),
        FieldKind::Number => json!({ "type": "number" }),
        FieldKind::Flag => json!({ "type": "boolean" }),
        FieldKind::Items => array(fields_schema(&field.fields)),
        FieldKind::Choice | FieldKind::Columns => choices_schema(&field.choices),
        _ => json!({ "type": "string" }),
    }
}

fn choices_schema(choices: &[FormChoice]) -> Json {
    let (plain, carrying): (Vec<&FormChoice>, Vec<&FormChoice>) =
        choices.iter().partition(|choice| choice.fields.is_empty());
    let words = (!plain.is_empty()).then(|| json!({ "type": "string", "enum": plain.iter().map(|choice| &choice.value).collect::<Vec<_>>() }));
    let of_choice = |choice: &FormChoice| match choice.value.as_str() {
        "" => fields_schema(&choice.fields),
        tag => object(json!({ tag: fields_schema(&choice.fields) }), &[tag]),
    };
    match words {
        Some(words) if carrying.is_empty() => words,
        words => {
            json!({ "anyOf": words.into_iter().chain(carrying.into_iter().map(of_choice)).collect::<Vec<_>>() })
        }
    }
}

/// The first JSON object that has this key, whatever fences, prose or reasoning surround it.
pub(crate) fn extract_object(key: &str, reply: &str) -> Result<Json, String> {
    let reply = reply.rsplit("</think>").next().unwrap_or(reply);
    let mut parsed = reply.match_indices('{').take(50).filter_map(|(start, _)| {
        serde_json::Deserializer::from_str(&reply[start..])
            .into_iter::<Json>()
            .next()
    });
    let first_error = parsed
        .clone()
        .next()
        .and_then(Result::err)
        .map(|error| format!(": {error}"))
        .unwrap_or_default();
    parsed
        .find_map(|json| json.ok().filter(|json| json.get(key).is_some()))
        .ok_or_else(|| format!("The reply is not a JSON object with “{key}”{first_error}."))
}
