//! The notation of sentence templates, over a step's JSON.
//!
//! | Notation | Meaning |
//! |---|---|
//! | `{field:kind}` | A value. With no field, the value at hand itself. |
//! | `[…]` | Left out unless something in it is set. |
//! | `<field\|tag=…\|tag=…>` | An enum or a flag. The first alternative is the default. |
//! | `(field\|separator\|…)` | A list. |
//! | `$name` | A shared phrase. |

use std::collections::HashMap;
use std::sync::LazyLock;

use serde_json::{Value as Json, json};

use super::FieldKind;
use crate::steps::{DEFINITIONS, Definition, Reads};

const PHRASES: &[(&str, &str)] = &[
    ("$tables", "(tables| and |{:table})"),
    ("$per", "[ within each (per| and |{:column})]"),
    ("$order", "[ in order of (order|, then |$key)]"),
    (
        "$key",
        "{column:column}<descending|false= ascending|true= descending><text_order|$text_order>",
    ),
    (
        "$place",
        "<place|last=, at the end|first=, at the start|before=, before {:column}|after=, after {:column}>",
    ),
    ("$pair", "{column:column}[ matching {other:column}]"),
    (
        "$blanks",
        "<blanks|false=, leaving out blanks|true=, counting blanks too>",
    ),
    ("$text_order", crate::order::WORDS),
    ("$range", crate::steps::RANGE),
    ("$measure", crate::steps::MEASURE),
    ("$preference", crate::steps::PREFERENCE),
    ("$must", "<warn|false=must|true=should>"),
    (
        "$limits",
        "(limits|, and |<|at_least=at least {:formula}|above=above {:formula}|below=below {:formula}\
        |at_most=at most {:formula}|exactly=exactly {:formula}>)",
    ),
];

const COLUMNS: &str = "all=every column|numbers=every number column|texts=every text column\
    |except=every column except (| and |{:column})|range=the columns from {from:column} to {to:column}\
    |onward=the columns from number {:count} on|positions=the columns numbered (| and |{:count})\
    |matching=the columns whose names match {:text}|=the column(| and |{:column})";

#[derive(Debug)]
pub(super) enum Node {
    Words(String),
    Slot {
        field: String,
        kind: FieldKind,
    },
    Optional(Vec<Node>),
    Choice {
        field: String,
        alternatives: Vec<Alternative>,
    },
    List {
        field: String,
        separator: String,
        item: Vec<Node>,
    },
    /// The “s” of a noun before a list of several.
    Plural,
}

#[derive(Debug)]
pub(super) struct Alternative {
    /// Empty for the variant that serde leaves untagged.
    pub tag: String,
    pub nodes: Vec<Node>,
}

impl Alternative {
    /// Its wording, if it holds no values.
    pub fn words(&self) -> Option<&str> {
        match self.nodes.as_slice() {
            [] => Some(""),
            [Node::Words(words)] => Some(words),
            _ => None,
        }
    }

    pub fn value(&self, payload: Json) -> Json {
        match self.tag.as_str() {
            "" => payload,
            flag @ ("true" | "false") => Json::Bool(flag == "true"),
            tag if self.words().is_some() => json!(tag),
            tag => json!({ tag: payload }),
        }
    }
}

/// The position of the alternative that a value takes, and what it carries.
pub(super) fn find_alternative<'a>(
    alternatives: &[Alternative],
    value: &'a Json,
) -> (usize, &'a Json) {
    let (tag, payload) = match value {
        Json::Bool(true) => ("true", value),
        Json::String(tag) => (tag.as_str(), value),
        Json::Object(fields) => fields
            .iter()
            .next()
            .map_or(("", value), |(tag, payload)| (tag.as_str(), payload)),
        Json::Array(_) => ("", value),
        _ => return (0, value),
    };
    (
        alternatives
            .iter()
            .position(|alternative| alternative.tag == tag)
            .unwrap_or(0),
        payload,
    )
}

/// Words that follow a number, as they are after a 1.
pub(super) fn singular(words: &str) -> Option<String> {
    const NOUNS: &[&str] = &[
        " rows",
        " empty rows",
        " places",
        " characters",
        " days",
        " values",
    ];
    let noun = NOUNS.iter().find(|noun| words.starts_with(**noun))?;
    Some([&noun[..noun.len() - 1], &words[noun.len()..]].concat())
}

pub(super) fn field_of<'a>(value: &'a Json, field: &str) -> &'a Json {
    if field.is_empty() {
        value
    } else {
        &value[field]
    }
}

/// The nodes, with optional parts opened up.
pub(super) fn flatten(nodes: &[Node]) -> Vec<&Node> {
    nodes
        .iter()
        .flat_map(|node| {
            if let Node::Optional(inner) = node {
                flatten(inner)
            } else {
                vec![node]
            }
        })
        .collect()
}

pub(super) fn step_template(definition: &Definition) -> &'static [Node] {
    static TEMPLATES: LazyLock<HashMap<&str, Vec<Node>>> =
        LazyLock::new(|| DEFINITIONS.iter().map(|d| (d.op, compile(d))).collect());
    &TEMPLATES[definition.op]
}

fn compile(definition: &Definition) -> Vec<Node> {
    let ending = match definition.reads {
        Reads::Nothing => "",
        _ if definition.sentence.contains("{into:") => "[, only where {only:condition}]",
        _ => "[, only where {only:condition}][, as a new table {into:new_table}]",
    };
    let whole = format!(
        "[if {{when:condition}}[ in {{when_table:table}}], ]{}{ending}",
        definition.sentence
    );
    expand_phrases(whole)
}

/// Each kind of check, with its template.
pub(super) fn check_templates() -> &'static [(&'static str, Vec<Node>)] {
    static TEMPLATES: LazyLock<Vec<(&str, Vec<Node>)>> = LazyLock::new(|| {
        let whole =
            |middle| format!("in {{table:table}}, {middle}[, only where {{only:condition}}]");
        let kinds = crate::check::kinds::DEFINITIONS.iter();
        kinds
            .map(|(kind, definition)| (*kind, expand_phrases(whole(definition.sentence))))
            .collect()
    });
    &TEMPLATES
}

pub(super) fn expand_phrases(template: String) -> Vec<Node> {
    nodes(
        &mut PHRASES
            .iter()
            .fold(template, |text, (name, phrase)| text.replace(name, phrase))
            .as_str(),
    )
}

fn take_until(rest: &mut &str, end: char) -> String {
    let (taken, after) = rest.split_once(end).unwrap_or((rest, ""));
    *rest = after;
    taken.to_owned()
}

/// Reads up to a closing mark, which it leaves.
fn nodes(rest: &mut &str) -> Vec<Node> {
    let mut found = Vec::new();
    loop {
        let (words, after) = rest.split_at(
            rest.find(['{', '[', '<', '(', ']', '>', ')', '|'])
                .unwrap_or(rest.len()),
        );
        found.extend((!words.is_empty()).then(|| Node::Words(words.to_owned())));
        *rest = after;
        let Some(inside) = after.strip_prefix(['{', '[', '<', '(']) else {
            return found;
        };
        *rest = inside;
        if after.starts_with('(') && words.ends_with(char::is_alphabetic) {
            found.push(Node::Plural);
        }
        found.push(match &after[..1] {
            "{" => slot(take_until(rest, ':'), &take_until(rest, '}')),
            "[" => Node::Optional(parse_group(rest)),
            "(" => Node::List {
                field: take_until(rest, '|'),
                separator: take_until(rest, '|'),
                item: parse_group(rest),
            },
            _ => Node::Choice {
                field: take_until(rest, '|'),
                alternatives: alternatives(rest),
            },
        });
    }
}

fn parse_group(rest: &mut &str) -> Vec<Node> {
    let inner = nodes(rest);
    *rest = &rest[1..];
    inner
}

fn alternatives(rest: &mut &str) -> Vec<Alternative> {
    let mut found = Vec::new();
    loop {
        found.push(Alternative {
            tag: take_until(rest, '='),
            nodes: nodes(rest),
        });
        let more = rest.starts_with('|');
        *rest = rest.get(1..).unwrap_or_default();
        if !more {
            return found;
        }
    }
}

fn slot(field: String, kind: &str) -> Node {
    if kind == "columns" {
        return Node::Choice {
            field,
            alternatives: alternatives(&mut { COLUMNS }),
        };
    }
    let kind = serde_json::from_value(json!(kind))
        .unwrap_or_else(|_| panic!("a template names the unknown kind {kind}"));
    Node::Slot { field, kind }
}
