//! The intent tree, and the notation in which the corpus writes it.

use std::fmt;
use std::ops::Range;

use crate::Kind;
use crate::grammar::Cursor;
use crate::words::split_words;

const BRACKETS: [(Kind, char, char); 4] = [
    (Kind::Col, '[', ']'),
    (Kind::Val, '"', '"'),
    (Kind::Table, '{', '}'),
    (Kind::Name, '<', '>'),
];

/// A part of what a request means.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub struct Node {
    pub kind: Kind,
    pub children: Vec<Node>,
    /// For a leaf, the words behind it as they were typed.
    pub text: String,
    /// For a leaf or a clause, where its words are in the request, in bytes.
    pub span: Range<usize>,
}

impl Node {
    pub fn new(kind: Kind, children: Vec<Node>) -> Node {
        Node {
            kind,
            children,
            text: String::new(),
            span: 0..0,
        }
    }

    pub fn leaf(kind: Kind, text: &str, span: Range<usize>) -> Node {
        Node {
            text: text.to_owned(),
            span,
            ..Node::new(kind, Vec::new())
        }
    }

    /// The first child of a kind.
    pub fn child(&self, kind: Kind) -> Option<&Node> {
        self.children.iter().find(|child| child.kind == kind)
    }

    pub fn has(&self, kind: Kind) -> bool {
        self.child(kind).is_some()
    }

    pub fn all(&self, kind: Kind) -> impl Iterator<Item = &Node> {
        self.children.iter().filter(move |child| child.kind == kind)
    }

    /// This node and all below it, parents first.
    pub fn walk(&self) -> Vec<&Node> {
        let below = self.children.iter().flat_map(Node::walk);
        std::iter::once(self).chain(below).collect()
    }

    pub(crate) fn leaves_mut(&mut self) -> Vec<&mut Node> {
        if self.kind.is_leaf() {
            return vec![self];
        }
        let children = self.children.iter_mut();
        children.flat_map(Node::leaves_mut).collect()
    }

    /// Reads the steps of one clause from the corpus's notation, and finds its leaves in `words`.
    pub fn parse_clause(notation: &str, words: &str) -> Result<Node, String> {
        let mut rest = notation;
        let steps = parse_list(&mut rest)?;
        if !rest.is_empty() {
            return Err("there is one closing bracket too many".to_owned());
        }
        let mut clause = in_slot_order(Kind::Clause, steps)?;
        clause.span = 0..words.len();
        locate_leaves(&mut clause, words)?;
        Ok(clause)
    }
}

fn parse_list(rest: &mut &str) -> Result<Vec<Node>, String> {
    let mut nodes = Vec::new();
    loop {
        *rest = rest.trim_start_matches([' ', ',']);
        if rest.is_empty() || rest.starts_with(')') {
            return Ok(nodes);
        }
        nodes.push(parse_node(rest)?);
    }
}

fn parse_node(rest: &mut &str) -> Result<Node, String> {
    for (kind, open, close) in BRACKETS {
        if let Some(inside) = rest.strip_prefix(open) {
            let (text, after) = inside
                .split_once(close)
                .ok_or(format!("{open} is not closed"))?;
            *rest = after;
            return Ok(Node::leaf(kind, text.trim(), 0..0));
        }
    }
    let end = rest.find(|letter: char| !letter.is_ascii_alphanumeric() && letter != '_');
    let (name, after) = rest.split_at(end.unwrap_or(rest.len()));
    let name = if name == "_" { "unsaid" } else { name };
    let kind = Kind::all().find(|kind| kind.name() == name && !kind.is_leaf());
    let kind = kind.ok_or(format!("no kind is called “{name}”, at: {rest}"))?;
    *rest = after;
    let mut children = Vec::new();
    if let Some(inside) = rest.strip_prefix('(') {
        *rest = inside;
        children = parse_list(rest)?;
        *rest = rest
            .strip_prefix(')')
            .ok_or("a closing bracket is missing")?;
    }
    in_slot_order(kind, children)
}

/// Children may be written in any order: each takes the first slot that has room for it.
fn in_slot_order(kind: Kind, children: Vec<Node>) -> Result<Node, String> {
    let takes = || format!("{} takes: {}", kind.name(), kind.signature());
    let mut slots: Vec<Vec<Node>> = vec![Vec::new(); kind.slots().len()];
    for child in children {
        let mut places = kind.slots().iter().zip(&mut slots);
        let (_, place) = places
            .find(|(slot, held)| {
                slot.kinds.contains(&child.kind) && (slot.repeats || held.is_empty())
            })
            .ok_or_else(|| format!("there is no room for {child}; {}", takes()))?;
        place.push(child);
    }
    let children: Vec<Node> = slots.into_iter().flatten().collect();
    let end = children
        .iter()
        .try_fold(Cursor::new(kind), |cursor, child| cursor.after(child.kind));
    if !end.is_some_and(Cursor::may_close) {
        return Err(format!("a child is missing; {}", takes()));
    }
    Ok(Node::new(kind, children))
}

/// Where words occur twice, a leaf takes the first place that no other leaf has taken.
fn locate_leaves(clause: &mut Node, text: &str) -> Result<(), String> {
    let words = split_words(text);
    let mut taken: Vec<Range<usize>> = Vec::new();
    let mut leaves = clause.leaves_mut();
    // Long leaves choose first, so that "1" is not found inside "1 March".
    leaves.sort_by_key(|leaf| std::cmp::Reverse(leaf.text.len()));
    for leaf in leaves {
        let places = words
            .iter()
            .map(|word| word.start..word.start + leaf.text.len())
            .filter(|span| words.iter().any(|word| word.end == span.end) && !span.is_empty())
            .filter(|span| text[span.clone()].eq_ignore_ascii_case(&leaf.text));
        let rank = |span: &Range<usize>| {
            let overlaps = |other: &Range<usize>| other.start < span.end && span.start < other.end;
            (text[span.clone()] != leaf.text, taken.iter().any(overlaps))
        };
        leaf.span = places
            .min_by_key(rank)
            .ok_or_else(|| format!("{leaf} is not whole words of its clause"))?;
        leaf.text = text[leaf.span.clone()].to_owned();
        taken.push(leaf.span.clone());
    }
    Ok(())
}

impl fmt::Display for Node {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some((_, open, close)) = BRACKETS.iter().find(|entry| entry.0 == self.kind) {
            return write!(out, "{open}{}{close}", self.text);
        }
        let children: Vec<String> = self.children.iter().map(Node::to_string).collect();
        match self.kind {
            Kind::Clause => write!(out, "{}", children.join(" ")),
            Kind::Unsaid => write!(out, "_"),
            kind if children.is_empty() => write!(out, "{}", kind.name()),
            kind => write!(out, "{}({})", kind.name(), children.join(" ")),
        }
    }
}
