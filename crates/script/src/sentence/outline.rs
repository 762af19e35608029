//! Every form that a step's sentence can take, for those who write sentences with no page.

use itertools::Itertools;

use super::template::{self, Node};
use crate::steps::Definition;

/// `<kind>` is a value, `[…]` is optional, `{a|b}` is a choice, and `(…)+` is a list.
pub fn outline(definition: &Definition) -> String {
    write(&template::expand_phrases(definition.sentence.to_owned()))
}

fn write(nodes: &[Node]) -> String {
    nodes.iter().map(write_node).collect()
}

fn write_node(node: &Node) -> String {
    match node {
        Node::Words(words) => words.clone(),
        Node::Plural => "[s] ".to_owned(),
        Node::Slot { kind, .. } => {
            format!("<{}>", serde_json::json!(kind).as_str().unwrap_or_default())
        }
        Node::Optional(inner) => format!("[{}]", write(inner)),
        Node::Choice { alternatives, .. } => {
            let mut written = alternatives.iter().map(|one| write(&one.nodes));
            format!("{{{}}}", written.join("|"))
        }
        Node::List {
            separator, item, ..
        } => format!("({}{separator}…)+", write(item)),
    }
}
