use reins_agents::{Context, Conversation, checks};
use reins_checks::{Depth, History, Status};
use reins_execution::run;
use reins_script::{Check, Script};
use serde_json::json;

use crate::endpoint::{Endpoint, plan, revision, says, steps};
use crate::pipeline::{sales, sort};
use crate::proposal;

fn script(steps: &str, check: &str) -> Script {
    Script {
        checks: vec![Check::parse(check).unwrap()],
        ..Script::parse(steps).unwrap()
    }
}

fn sentences(script: &Script) -> Vec<String> {
    script
        .checks
        .iter()
        .map(|check| check.sentence().text)
        .collect()
}

#[test]
fn the_words_of_a_request_catch_a_wrong_script_from_a_model() {
    let more = json!({ "checks": [
        { "sentence": "In sales, town must be unique.", "asked": "words that were never said" },
        { "sentence": "In sales, colour must be unique.", "asked": "" },
        { "sentence": "Be good.", "asked": "" },
    ] });
    let (endpoint, tables) = (
        Endpoint::new([plan("sort"), steps(json!([sort("price")])), says(more)]),
        sales(),
    );
    let cx = endpoint.context(&tables);
    let proposal = proposal(Conversation::default().send(&cx, "sort by price, highest first", &[]));
    assert_eq!(
        sentences(&proposal.script),
        [
            "In sales, the rows must be in order of price descending.",
            "In sales, town should be unique."
        ]
    );
    assert_eq!(
        proposal.script.checks[1].asked.as_deref(),
        Some("sort by price, highest first")
    );
    assert!(
        !endpoint.said(2, 1).contains("ascending"),
        "the steps must not be shown"
    );
    let findings = checks::examine(
        &cx,
        &History::new(&proposal.script, &tables, &proposal.run.unwrap()),
        Depth::Result,
    );
    assert_eq!(
        (findings[0].status, findings[0].step),
        (Status::Fail, Some(1))
    );
}

#[test]
fn a_later_request_overrules_an_earlier_one_but_not_a_typed_check() {
    let tables = sales();
    let mut first =
        proposal(Conversation::default().send(&Context::new(&tables), "sort by price", &[])).script;
    first.checks.push(
        Check::parse("In sales, it must always hold that price >= PREVIOUS(price).").unwrap(),
    );
    let cx = Context {
        script: Some(&first),
        ..Context::new(&tables)
    };
    let second = proposal(Conversation::default().send(&cx, "sort by town", &[]));
    assert_eq!(
        sentences(&second.script),
        [
            "In sales, it must always hold that price is at least PREVIOUS(price).",
            "In sales, the rows must be in order of town ascending."
        ]
    );
}

#[test]
fn free_words_are_judged_unless_the_model_may_see_no_cells() {
    let (tables, script) = (
        sales(),
        script("", r#"In sales, town must fit the words "is in France"."#),
    );
    let run = run(&script, &tables).unwrap();
    let examine = |endpoint: &Endpoint| {
        checks::examine(
            &endpoint.context(&tables),
            &History::new(&script, &tables, &run),
            Depth::Result,
        )
        .remove(0)
    };
    let finding = examine(&Endpoint::new([says(json!({ "misfits": [2, 3, 99] }))]));
    assert_eq!(
        (finding.status, &*finding.stages[0].rows),
        (Status::Fail, &[1, 2][..])
    );
    let private = Endpoint::new([]).with(|settings| settings.send_values = false);
    assert_eq!(
        (examine(&private).status, private.requests().len()),
        (Status::Unchecked, 0)
    );
}

#[test]
fn a_repair_by_a_model_is_held_to_the_check_and_its_loss_is_counted() {
    let (tables, script) = (
        sales(),
        script("Sort sales by town.", "In sales, price must be below 25."),
    );
    let run = run(&script, &tables).unwrap();
    let history = History::new(&script, &tables, &run);
    let findings = history.examine(Depth::Result, None);
    let attempt =
        |op: &str, step| {
            let endpoint = Endpoint::new([plan(op), revision(json!([step]), &[1])]);
            let cx = Context {
                script: Some(&script),
                ..endpoint.context(&tables)
            };
            let repairs = checks::repairs(&cx, &history, &findings, 0, "mend it").unwrap();
            assert!(endpoint.said(0, 1).contains(
                "## A check that fails\n\nIn sales, price must be below 25. 1 of 3 rows"
            ));
            repairs
        };
    let useless = attempt("sort", sort("price"));
    assert!(useless.found.is_empty() && useless.setback.is_some());
    let lossy = attempt(
        "filter",
        json!({ "op": "filter", "tables": ["sales"], "condition": "price < 25" }),
    )
    .found
    .remove(0);
    assert_eq!(
        (lossy.loss.as_deref(), &lossy.script.checks),
        (Some("removes 1 row"), &script.checks)
    );
}

#[test]
fn test_data_comes_from_the_request_and_no_cell() {
    let rows = json!({ "rows": [{ "tries": "free", "cells": ["Ghent", "0"] }, { "tries": "too short", "cells": ["x"] }] });
    let (endpoint, tables) = (Endpoint::new([says(rows)]), sales());
    let made = checks::test_data(
        &endpoint.context(&tables),
        "drop free ones",
        tables.get("sales").unwrap(),
    )
    .unwrap();
    assert_eq!(made.to_rows(), [["Ghent", "0", "free"]]);
    assert!(!endpoint.said(0, 1).contains("Quimper"));
}
