//! Steps and checks as sentences, both ways. One template for each drives writing, reading,
//! completion and forms, so they cannot drift apart.

mod complete;
mod form;
mod labels;
mod outline;
mod parse;
mod template;
mod write;

use serde::{Deserialize, Serialize};
use serde_json::Value as Json;
use utoipa::ToSchema;

pub use complete::{Completion, complete};
pub(crate) use form::missing_field;
pub use form::{FieldKind, Form, FormChoice, FormField, forms};
pub use outline::outline;
pub(crate) use parse::{parse, parse_check};

use crate::wording::capitalised;
use crate::{Check, Step};
use template::Node;

/// A step or a check in words.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct Sentence {
    pub text: String,
    /// Their texts, one after another, are the sentence.
    pub parts: Vec<Part>,
}

/// A stretch of a sentence that is shown or edited as one.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct Part {
    pub text: String,
    pub kind: PartKind,
    /// A name or a text without its brackets or quotes.
    pub value: String,
    /// The texts that may stand in this part's place.
    pub choices: Vec<String>,
}

/// What a part of a sentence stands for.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "snake_case")]
pub enum PartKind {
    Word,
    Table,
    NewTable,
    Column,
    NewColumn,
    List,
    Number,
    Text,
    Formula,
    Choice,
}

pub(crate) fn write_step(step: &Step) -> Sentence {
    let json = step.to_json();
    let reads_back = |text: &str| {
        parse(text).is_ok_and(|read| {
            Step {
                off: step.off,
                ..read
            }
            .to_json()
                == json
        })
    };
    write_sentence(
        template::step_template(step.action.definition()),
        &json,
        reads_back,
    )
}

pub(crate) fn write_check(check: &Check) -> Sentence {
    let json = serde_json::to_value(check).unwrap_or_default();
    let template = template::check_templates()
        .iter()
        .find(|(kind, _)| json["kind"] == *kind);
    let reads_back = |text: &str| parse_check(text).is_ok_and(|read| read.is_like(check));
    write_sentence(template.map_or(&[], |(_, nodes)| nodes), &json, reads_back)
}

fn write_sentence(nodes: &[Node], json: &Json, reads_back: impl Fn(&str) -> bool) -> Sentence {
    let write = |bracket_all: bool| {
        let mut parts = write::parts(nodes, json, bracket_all);
        if let Some(first) = parts.first_mut() {
            first.text = capitalised(&first.text);
            first
                .choices
                .iter_mut()
                .for_each(|choice| *choice = capitalised(choice));
        }
        Sentence {
            text: parts.iter().map(|part| part.text.as_str()).collect(),
            parts,
        }
    };
    // A bare name may be one of the sentence's own words; then brackets tell them apart.
    let plain = write(false);
    if reads_back(&plain.text) {
        plain
    } else {
        write(true)
    }
}

pub(crate) fn names(step: &Step, kind: PartKind) -> Vec<String> {
    let parts = write::parts(
        template::step_template(step.action.definition()),
        &step.to_json(),
        false,
    );
    parts
        .into_iter()
        .filter(|part| part.kind == kind)
        .map(|part| part.value)
        .collect()
}

/// The step with each wordless alternative of one of its choices, the present one first.
pub(crate) fn options(step: &Step, field: &str) -> Vec<(String, Step)> {
    let alternatives = template::flatten(template::step_template(step.action.definition()))
        .into_iter()
        .find_map(|node| match node {
            Node::Choice {
                field: name,
                alternatives,
            } if name == field => Some(alternatives),
            _ => None,
        });
    let option = |alternative: &template::Alternative| {
        let mut json = step.to_json();
        json[field] = alternative.value(Json::Null);
        Some((
            capitalised(alternative.words()?.trim_matches([',', ';', ' '])),
            Step::from_json(json).ok()?,
        ))
    };
    let mut options: Vec<(String, Step)> = alternatives
        .into_iter()
        .flatten()
        .filter_map(option)
        .collect();
    options.sort_by_key(|(_, option)| option.action != step.action);
    options
}
