//! The JSON of replies. Its schemas use no references, which llama.cpp would pass over, and they
//! only guide the model: every reply is checked all the same.

use reins_script::sentence::{FieldKind, Form, FormChoice, FormField};
use serde_json::{Map, Value as Json, json};

use super::catalogue::FORMS;

/// Stands for a step of the script that is waiting.
pub(super) const EXISTING: &str = "existing";

pub(crate) fn object(properties: Json, required: &[&str]) -> Json {
    json!({ "type": "object", "properties": properties, "required": required, "additionalProperties": false })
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
    let step = object(
        json!({ "op": { "type": "string", "enum": ops }, "what": text }),
        &["op", "what"],
    );
    let verdict = json!({ "type": "string", "enum": ["plan", "question", "decline"] });
    let properties = json!({ "verdict": verdict, "summary": text, "plan": array(step), "question": text, "choices": array(text.clone()), "reason": text });
    object(properties, &["verdict"])
}

pub(super) fn steps_schema(wanted: impl Fn(&str) -> bool) -> Json {
    let existing = object(
        json!({ "op": { "type": "string", "enum": [EXISTING] }, "step": { "type": "integer" } }),
        &["op", "step"],
    );
    let steps: Vec<Json> = FORMS
        .iter()
        .filter(|form| wanted(&form.op))
        .map(step_schema)
        .chain([existing])
        .collect();
    object(
        json!({ "steps": array(json!({ "anyOf": steps })), "reason": { "type": "string" } }),
        &["steps"],
    )
}

fn step_schema(form: &Form) -> Json {
    // Grammars keep the order of the properties, and the operation has to be chosen first.
    let mut properties = Map::from_iter([(
        "op".to_owned(),
        json!({ "type": "string", "enum": [form.op] }),
    )]);
    let mut fields: Vec<&FormField> = form.fields.iter().collect();
    fields.sort_by_key(|field| field.name != "tables");
    properties.extend(
        fields
            .iter()
            .map(|field| (field.name.clone(), field_schema(field))),
    );
    properties.insert("unsettled".to_owned(), array(json!({ "type": "string" })));
    object(
        properties.into(),
        &[vec!["op"], required_fields(&form.fields)].concat(),
    )
}

fn required_fields(fields: &[FormField]) -> Vec<&str> {
    fields
        .iter()
        .filter(|field| {
            !field.optional && !matches!(field.kind, FieldKind::Flag | FieldKind::Choice)
        })
        .map(|field| field.name.as_str())
        .collect()
}

fn fields_schema(fields: &[FormField]) -> Json {
    match fields {
        [whole] if whole.name.is_empty() => field_schema(whole),
        _ => object(
            fields
                .iter()
                .map(|field| (field.name.clone(), field_schema(field)))
                .collect(),
            &required_fields(fields),
        ),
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
