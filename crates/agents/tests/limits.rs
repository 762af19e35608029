//! Prompts and schemas are small enough, and in a form, that a small local model can follow.

use reins_agents::Conversation;
use reins_agents::model::estimate_tokens;
use reins_script::Function;
use reins_script::steps::DEFINITIONS;
use reins_table::{Table, Tables};
use serde_json::{Value, json};

use crate::endpoint::{Endpoint, error, says, steps};
use crate::pipeline::{examples, sales};
use crate::proposal;

fn wide() -> Tables {
    let names = (0..40).map(|index| {
        format!(
            "{} {index}",
            ["Order date", "Unit price", "Customer name", "Status"][index % 4]
        )
    });
    let cell = |row: usize, column: usize| match column % 4 {
        0 => format!("2024-{:02}-{:02}", row % 12 + 1, row % 28 + 1),
        1 => format!("£{}.25", row * 37 + column),
        2 => format!("Customer number {row}, of Stoke-on-Trent"),
        _ => ["Shipped", "Cancelled", "Returned"][row % 3].to_owned(),
    };
    let rows: Vec<Vec<String>> = (0..200)
        .map(|row| (0..40).map(|column| cell(row, column)).collect())
        .collect();
    Tables::from_iter([(
        "orders",
        Table::from_rows(&names.collect::<Vec<_>>(), &rows),
    )])
}

fn plan_of(ops: &[&str], topics: &[&str]) -> Value {
    let plan: Vec<Value> = ops
        .iter()
        .map(|op| json!({ "op": op, "what": "do it to Unit price 37" }))
        .collect();
    json!({ "verdict": "plan", "text": "Do it.", "plan": plan, "functions": topics })
}

fn count_tokens(request: &Value) -> usize {
    let messages = request["messages"].as_array().unwrap().iter();
    messages
        .map(|message| estimate_tokens(message["content"].as_str().unwrap()))
        .sum()
}

/// The two requests that lead to steps.
fn requests_for(tables: &Tables, ops: &[&str], topics: &[&str]) -> Vec<Value> {
    let endpoint = Endpoint::new([says(plan_of(ops, topics)), error(401, "Enough")]);
    let request =
        "drop the cancelled orders, and total the unit price for each month, biggest first";
    Conversation::default()
        .send(&endpoint.context(tables), request, &[])
        .unwrap_err();
    endpoint.requests()
}

fn schema_of(request: &Value) -> &Value {
    &request["response_format"]["json_schema"]["schema"]
}

#[test]
fn an_everyday_request_on_forty_columns_takes_3000_tokens_a_call() {
    let (tables, topics) = (
        wide(),
        Function::by_topic()
            .map(|(topic, _)| topic)
            .collect::<Vec<_>>(),
    );
    // A small model may ask for every kind of function.
    for op in DEFINITIONS.iter().map(|definition| definition.op) {
        for request in requests_for(&tables, &[op, "filter", "add_column"], &topics) {
            assert!(
                count_tokens(&request) <= 3000,
                "{op}: {}",
                count_tokens(&request)
            );
            assert!(
                request["messages"][1]["content"]
                    .as_str()
                    .unwrap()
                    .contains("\"Status 39\"")
            );
            assert!(
                schema_of(&request).is_object() && schema_of(&request).to_string().len() <= 12_000
            );
        }
    }
}

#[test]
fn a_repair_and_the_request_for_checks_keep_to_that_limit() {
    let sort = |column: &str| {
        steps(json!([{ "op": "sort", "tables": ["orders"], "by": [{ "column": column }] }]))
    };
    let plan = plan_of(&["filter", "summarise", "sort"], &["Dates and times"]);
    let endpoint = Endpoint::new([says(plan), sort("weight"), sort("Status 3")]);
    proposal(Conversation::default().send(
        &endpoint.context(&wide()),
        "sort the cancelled orders",
        &[],
    ));
    let sent = endpoint.model.take_exchanges();
    assert_eq!(sent.len(), 4);
    assert!(sent.iter().all(|sent| count_tokens(&sent.request) <= 3000));
    assert!(
        endpoint
            .said(0, 1)
            .contains(r#""Shipped" "Cancelled" "Returned""#)
    );
    assert_eq!(endpoint.said(1, 0), endpoint.said(2, 0));
}

#[test]
fn too_many_operations_for_one_schema_get_none() {
    let ops: Vec<&str> = DEFINITIONS.iter().map(|definition| definition.op).collect();
    assert_eq!(
        requests_for(&sales(), &ops, &[])[1]["response_format"],
        json!({ "type": "json_object" })
    );
}

/// llama.cpp's grammar has the required properties in their order, and then the others in theirs.
fn obeys_grammar(schema: &Value, value: &Value) -> bool {
    if let Some(alternatives) = schema["anyOf"].as_array() {
        return alternatives
            .iter()
            .any(|schema| obeys_grammar(schema, value));
    }
    match (schema["type"].as_str().unwrap(), value) {
        ("array", Value::Array(items)) => items
            .iter()
            .all(|item| obeys_grammar(&schema["items"], item)),
        ("object", Value::Object(fields)) => {
            let is_required = |name: &&String| {
                schema["required"]
                    .as_array()
                    .unwrap()
                    .contains(&json!(name))
            };
            let names = schema["properties"].as_object().unwrap().keys();
            let (required, optional): (Vec<_>, Vec<_>) = names.partition(is_required);
            let present = optional
                .into_iter()
                .filter(|name| fields.contains_key(*name));
            required.into_iter().chain(present).eq(fields.keys())
                && fields
                    .iter()
                    .all(|(name, value)| obeys_grammar(&schema["properties"][name], value))
        }
        ("string", Value::String(_)) => schema["enum"]
            .as_array()
            .is_none_or(|words| words.contains(value)),
        ("boolean", Value::Bool(_)) | ("integer" | "number", Value::Number(_)) => true,
        _ => false,
    }
}

#[test]
fn the_examples_obey_the_grammar() {
    let requests = requests_for(&sales(), &["filter", "summarise"], &[]);
    for request in &requests {
        let examples = examples(request["messages"][0]["content"].as_str().unwrap());
        assert!(!examples.is_empty());
        for example in examples {
            assert!(
                obeys_grammar(schema_of(request), &serde_json::from_str(example).unwrap()),
                "{example}"
            );
        }
    }
    let ungrouped =
        json!({ "steps": [{ "op": "summarise", "tables": ["t"], "measures": [], "into": "u" }] });
    assert!(!obeys_grammar(schema_of(&requests[1]), &ungrouped));
}
