//! A clause's tree while it is written down, one action at a time, parents first.

use std::ops::Range;

use crate::grammar::Cursor;
use crate::kinds::KINDS;
use crate::{Kind, Node};

/// The actions are numbered as the kinds, and closing comes after them.
pub(crate) const CLOSE: usize = KINDS.len();
/// A leaf has at most this many words.
pub(crate) const LONGEST_LEAF: usize = 32;
/// Words further than this from the last leaf are alike to the decoder.
const REACH: isize = 5;

#[derive(Debug, Clone, PartialEq)]
pub(crate) enum Action {
    Open(Kind),
    /// With its words, counted from the clause's first.
    Leaf(Kind, Range<usize>),
    Close,
}

impl Action {
    pub fn number(&self) -> usize {
        match self {
            Action::Open(kind) | Action::Leaf(kind, _) => *kind as usize,
            Action::Close => CLOSE,
        }
    }
}

#[derive(Debug, Clone)]
pub(crate) struct Partial {
    /// The nodes that may get more children, the clause first. Leaves' spans count words.
    open: Vec<(Cursor, Node)>,
    pub finished: Option<Node>,
    used: Vec<bool>,
    last_leaf: Range<usize>,
}

impl Partial {
    pub fn new(words: usize) -> Partial {
        Partial {
            open: vec![(
                Cursor::new(Kind::Clause),
                Node::new(Kind::Clause, Vec::new()),
            )],
            finished: None,
            used: vec![false; words],
            last_leaf: 0..0,
        }
    }

    fn cursor(&self) -> Cursor {
        self.open.last().expect("the tree is not finished").0
    }

    pub fn parent(&self) -> Kind {
        self.cursor().kind
    }

    /// How many nodes are open.
    pub fn depth(&self) -> usize {
        self.open.len()
    }

    /// The numbers of the actions that the grammar allows now.
    pub fn allowed(&self) -> Vec<usize> {
        let kinds = self.cursor().next_kinds().map(|kind| kind as usize);
        let mut allowed: Vec<usize> = kinds
            .chain(self.cursor().may_close().then_some(CLOSE))
            .collect();
        allowed.sort_unstable();
        allowed.dedup();
        allowed
    }

    /// For each word, a number that says where it is from the last leaf, and whether a leaf has it.
    pub fn relations(&self) -> Vec<usize> {
        let relation = |(at, used): (usize, &bool)| {
            let distance = match at {
                at if at < self.last_leaf.start => at as isize - self.last_leaf.start as isize,
                at => (at + 1).saturating_sub(self.last_leaf.end) as isize,
            };
            (distance.clamp(-REACH, REACH) + REACH) as usize * 2 + usize::from(*used)
        };
        self.used.iter().enumerate().map(relation).collect()
    }

    /// Takes an allowed action. A node that can have no more children closes by itself.
    pub fn take(&mut self, action: &Action) {
        match action {
            Action::Close => self.close(),
            Action::Open(kind) => self.open_child(Node::new(*kind, Vec::new())),
            Action::Leaf(kind, words) => {
                self.used[words.clone()].fill(true);
                self.last_leaf = words.clone();
                self.open_child(Node::leaf(*kind, "", words.clone()));
            }
        }
        while self.finished.is_none() && self.cursor().next_kinds().next().is_none() {
            self.close();
        }
    }

    fn open_child(&mut self, child: Node) {
        let (cursor, _) = self.open.last_mut().expect("the tree is not finished");
        *cursor = cursor.after(child.kind).expect("the action is allowed");
        self.open.push((Cursor::new(child.kind), child));
    }

    fn close(&mut self) {
        let (_, node) = self.open.pop().expect("the tree is not finished");
        match self.open.last_mut() {
            Some((_, parent)) => parent.children.push(node),
            None => self.finished = Some(node),
        }
    }
}
