//! An example as the numbers that `training/train.py` learns from. Making them here keeps one
//! tokenizer and one grammar for training and for use.

use std::ops::Range;

use serde::Serialize;

use super::Example;
use crate::input::Input;
use crate::partial::{Action, LONGEST_LEAF, Partial};
use crate::{Kind, Node};

#[derive(Serialize)]
pub struct Lesson {
    pieces: Vec<u32>,
    clues: Vec<u16>,
    /// For each word, its first piece and the one after its last.
    words: Vec<(usize, usize)>,
    clauses: Vec<ClauseLesson>,
}

#[derive(Serialize)]
struct ClauseLesson {
    words: (usize, usize),
    moves: Vec<Move>,
}

/// The right action, with what the decoder knows before it.
#[derive(Serialize)]
struct Move {
    action: usize,
    /// A leaf's first and last word in its clause.
    leaf: Option<(usize, usize)>,
    parent: usize,
    /// The place of the allowed actions in the list that all lessons share.
    allowed: usize,
    relations: Vec<usize>,
}

impl Lesson {
    /// Gives nothing if a leaf is too long to point at.
    pub fn new(example: &Example, allowed: &mut Vec<Vec<usize>>) -> Option<Lesson> {
        let input = Input::new(&example.text, &example.names);
        let clause = |tree: &Node| {
            let words = words_in(&tree.span, &input.words);
            let (mut partial, mut moves) = (Partial::new(words.len()), Vec::new());
            write_children(
                tree,
                &input.words[words.clone()],
                &mut partial,
                &mut moves,
                allowed,
            )?;
            Some(ClauseLesson {
                words: (words.start, words.end),
                moves,
            })
        };
        Some(Lesson {
            clauses: example.clauses.iter().map(clause).collect::<Option<_>>()?,
            words: input
                .pieces_of
                .iter()
                .map(|word| (word.start, word.end))
                .collect(),
            pieces: input.pieces,
            clues: input.clues,
        })
    }
}

fn words_in(span: &Range<usize>, words: &[Range<usize>]) -> Range<usize> {
    words.partition_point(|word| word.end <= span.start)
        ..words.partition_point(|word| word.start < span.end)
}

fn write_children(
    node: &Node,
    words: &[Range<usize>],
    partial: &mut Partial,
    moves: &mut Vec<Move>,
    allowed: &mut Vec<Vec<usize>>,
) -> Option<()> {
    let depth = partial.depth();
    for child in &node.children {
        if child.kind.is_leaf() {
            let leaf = Some(words_in(&child.span, words))
                .filter(|leaf| (1..=LONGEST_LEAF).contains(&leaf.len()))?;
            moves.push(take(&Action::Leaf(child.kind, leaf), partial, allowed));
        } else {
            moves.push(take(&Action::Open(child.kind), partial, allowed));
            if partial.depth() > depth {
                write_children(child, words, partial, moves, allowed)?;
            }
        }
    }
    if partial.depth() == depth {
        moves.push(take(&Action::Close, partial, allowed));
    }
    Some(())
}

fn take(action: &Action, partial: &mut Partial, lists: &mut Vec<Vec<usize>>) -> Move {
    let now = partial.allowed();
    let allowed = lists
        .iter()
        .position(|list| *list == now)
        .unwrap_or_else(|| {
            lists.push(now);
            lists.len() - 1
        });
    let made = Move {
        action: action.number(),
        leaf: match action {
            Action::Leaf(_, words) => Some((words.start, words.end - 1)),
            _ => None,
        },
        parent: partial.parent() as usize,
        allowed,
        relations: partial.relations(),
    };
    partial.take(action);
    made
}

/// The names of the actions, in order, which the trained weights record.
pub fn action_names() -> Vec<&'static str> {
    Kind::all().map(Kind::name).chain(["close"]).collect()
}
