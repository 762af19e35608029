//! From a step's JSON to the parts of its sentence.

use serde_json::Value as Json;

use super::template::{Alternative, Node, field_of, find_alternative, singular};
use super::{FieldKind, Part, PartKind};
use crate::formula::{bracket_name, quoted, written_name};

struct Writer {
    parts: Vec<Part>,
    bracket_all: bool,
}

pub(super) fn parts(nodes: &[Node], step: &Json, bracket_all: bool) -> Vec<Part> {
    let mut writer = Writer {
        parts: Vec::new(),
        bracket_all,
    };
    writer.write(nodes, step);
    writer.words(".");
    writer.parts
}

fn is_set(node: &Node, value: &Json) -> bool {
    match node {
        Node::Words(_) | Node::Plural => false,
        Node::Slot { field, .. } | Node::List { field, .. } => !field_of(value, field).is_null(),
        Node::Optional(inner) => inner.iter().any(|node| is_set(node, value)),
        Node::Choice {
            field,
            alternatives,
        } => find_alternative(alternatives, field_of(value, field)).0 > 0,
    }
}

fn items<'a>(value: &'a Json, field: &str) -> &'a [Json] {
    field_of(value, field).as_array().map_or(&[], Vec::as_slice)
}

impl Writer {
    fn write(&mut self, nodes: &[Node], value: &Json) {
        for (index, node) in nodes.iter().enumerate() {
            match node {
                Node::Words(words) => {
                    let is_one = self
                        .parts
                        .last()
                        .is_some_and(|last| last.kind == PartKind::Number && last.text == "1");
                    self.words(singular(words).filter(|_| is_one).as_ref().unwrap_or(words));
                }
                Node::Plural => {
                    let several = matches!(nodes.get(index + 1), Some(Node::List { field, .. }) if items(value, field).len() != 1);
                    self.words(if several { "s " } else { " " });
                }
                Node::Slot { field, kind } => self.slot(*kind, field_of(value, field)),
                Node::Optional(inner) if is_set(node, value) => self.write(inner, value),
                Node::Optional(_) => {}
                Node::Choice {
                    field,
                    alternatives,
                } => self.choice(alternatives, field_of(value, field)),
                Node::List {
                    field,
                    separator,
                    item,
                } => {
                    let items = items(value, field);
                    for (position, entry) in items.iter().enumerate() {
                        if position > 0 {
                            self.words(if separator == " and " && position + 1 < items.len() {
                                ", "
                            } else {
                                separator
                            });
                        }
                        self.write(item, entry);
                    }
                }
            }
        }
    }

    fn words(&mut self, words: &str) {
        match self.parts.last_mut() {
            _ if words.is_empty() => {}
            Some(last) if last.kind == PartKind::Word => last.text.push_str(words),
            _ => self.parts.push(Part {
                text: words.to_owned(),
                kind: PartKind::Word,
                value: String::new(),
                choices: Vec::new(),
            }),
        }
    }

    fn choice(&mut self, alternatives: &[Alternative], value: &Json) {
        let (index, payload) = find_alternative(alternatives, value);
        let Some(words) = alternatives[index]
            .words()
            .filter(|words| !words.is_empty())
        else {
            return self.write(&alternatives[index].nodes, payload);
        };
        // The picker covers the words alone, so it offers those that have the same lead-in.
        let text = words.trim_start_matches([',', ';', ' ']);
        let lead = &words[..words.len() - text.len()];
        let others = alternatives
            .iter()
            .filter_map(|alternative| alternative.words()?.strip_prefix(lead));
        let choices = others
            .filter(|other| !other.is_empty())
            .map(str::to_owned)
            .collect();
        self.words(lead);
        self.parts.push(Part {
            text: text.to_owned(),
            kind: PartKind::Choice,
            value: alternatives[index].tag.clone(),
            choices,
        });
    }

    fn slot(&mut self, kind: FieldKind, value: &Json) {
        let value = value
            .as_str()
            .map_or_else(|| value.to_string(), str::to_owned);
        let kind = kind.part();
        let text = match kind {
            PartKind::Text => quoted(&value),
            PartKind::Number | PartKind::Formula => value.clone(),
            _ if self.bracket_all => bracket_name(&value),
            _ => written_name(&value),
        };
        self.parts.push(Part {
            text,
            kind,
            value,
            choices: Vec::new(),
        });
    }
}
