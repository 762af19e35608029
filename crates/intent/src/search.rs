//! Finds the likeliest parses: the ways to cut a request into clauses, and each clause's trees.

use std::collections::HashMap;
use std::ops::Range;

use itertools::Itertools;
use ndarray::s;

use crate::input::Input;
use crate::network::{ClauseDecoder, Encoded, Memory, encode, is_built_in};
use crate::partial::{Action, Partial};
use crate::words::split_words;
use crate::{Names, Node};

const MOST_PARSES: usize = 32;
const MOST_CUTTINGS: usize = 5;
const MOST_TREES: usize = 8;
/// A cutting or a tree that is this much less likely than the best is not looked at.
const NEGLIGIBLE: f32 = 0.004;
const UNLIKELY_CUT: f32 = 0.03;
/// How much the encoder's opinion of which words are leaves counts, beside the decoder's.
const SECOND_OPINION: f32 = 0.4;
const GIVEN_BACK: f32 = 0.9;
/// The decoder's runs for one clause, so that the same request always takes the same work.
const MOST_RUNS: usize = 160;
/// Training has few requests of more words, so a longer one is read in passages.
const LONGEST_PASSAGE: usize = 100;

/// One way to understand a whole request.
#[derive(Debug, Clone, PartialEq)]
pub struct Parse {
    pub clauses: Vec<Node>,
    pub probability: f32,
}

/// The likeliest parses, best first, or nothing in a build that lacks the base model.
pub fn parse(request: &str, names: &Names) -> Option<Vec<Parse>> {
    let whole = vec![Parse {
        clauses: Vec::new(),
        probability: 1.0,
    }];
    let extend = |so_far: Vec<Parse>, passage: Range<usize>| {
        follow(&so_far, &parse_passage(request, passage, names))
    };
    is_built_in().then(|| split_passages(request).into_iter().fold(whole, extend))
}

/// Cuts after the last sentence that fits, or else wherever it must.
fn split_passages(request: &str) -> Vec<Range<usize>> {
    let (words, mut passages) = (split_words(request), Vec::new());
    let mut rest = &words[..];
    while !rest.is_empty() {
        let ends_sentence = |count: &usize| {
            let (last, next) = (&rest[count - 1], &rest[*count]);
            let gap = &request[last.end..next.start];
            gap.contains('\n')
                || !gap.is_empty() && [".", ";", "!", "?"].contains(&&request[last.clone()])
        };
        let count = match rest.len() {
            all if all <= LONGEST_PASSAGE => all,
            _ => (1..=LONGEST_PASSAGE)
                .rev()
                .find(ends_sentence)
                .unwrap_or(LONGEST_PASSAGE),
        };
        passages.push(rest[0].start..rest[count - 1].end);
        rest = &rest[count..];
    }
    passages
}

/// The likeliest of each first parse followed by each second.
fn follow(firsts: &[Parse], seconds: &[Parse]) -> Vec<Parse> {
    let pairs = firsts.iter().cartesian_product(seconds);
    let best = pairs.k_largest_by(MOST_PARSES, |a, b| {
        (a.0.probability * a.1.probability).total_cmp(&(b.0.probability * b.1.probability))
    });
    best.map(|(first, second)| Parse {
        clauses: [&first.clauses[..], &second.clauses].concat(),
        probability: first.probability * second.probability,
    })
    .collect()
}

fn parse_passage(request: &str, passage: Range<usize>, names: &Names) -> Vec<Parse> {
    let input = Input::new(&request[passage.clone()], names);
    let encoded = encode(&input);
    let bytes = |words: Range<usize>| {
        passage.start + input.words[words.start].start
            ..passage.start + input.words[words.end - 1].end
    };
    let trees_of = |words: Range<usize>| {
        let place = |(mut tree, probability): (Node, f32)| {
            tree.span = bytes(words.clone());
            for leaf in tree.leaves_mut() {
                leaf.span = bytes(words.start + leaf.span.start..words.start + leaf.span.end);
                leaf.text = request[leaf.span.clone()].to_owned();
            }
            Parse {
                clauses: vec![tree],
                probability,
            }
        };
        weigh_leaves(
            decode(&encoded, words.clone()),
            &encoded.leaves[words.clone()],
        )
        .into_iter()
        .map(place)
        .collect_vec()
    };
    let mut known: HashMap<Range<usize>, Vec<Parse>> = HashMap::new();
    let mut parses = Vec::new();
    for (starts, probability) in cut(&encoded.starts) {
        let mut own = vec![Parse {
            clauses: Vec::new(),
            probability,
        }];
        for (start, end) in starts
            .into_iter()
            .chain([input.words.len()])
            .tuple_windows()
        {
            own = follow(
                &own,
                known
                    .entry(start..end)
                    .or_insert_with(|| trees_of(start..end)),
            );
        }
        parses.extend(own);
    }
    parses
}

/// The likeliest lists of words at which clauses start.
fn cut(starts: &[f32]) -> Vec<(Vec<usize>, f32)> {
    let mut cuttings = vec![(vec![0], 1.0)];
    for (word, chance) in starts.iter().enumerate().skip(1) {
        let both = |(starts, so_far): (Vec<usize>, f32)| {
            [
                ([&starts[..], &[word]].concat(), so_far * chance),
                (starts, so_far * (1.0 - chance)),
            ]
        };
        cuttings = cuttings
            .into_iter()
            .flat_map(both)
            .k_largest_by(MOST_CUTTINGS, |a, b| a.1.total_cmp(&b.1))
            .collect();
    }
    let floor = cuttings[0].1 * UNLIKELY_CUT;
    cuttings.retain(|(_, chance)| *chance >= floor);
    // Cuttings that are not tried mostly move an aside, so those that are share their probability.
    let total: f32 = cuttings.iter().map(|(_, chance)| chance).sum();
    let share = total.sqrt();
    cuttings
        .into_iter()
        .map(|(starts, chance)| (starts, chance / share))
        .collect()
}

/// A tree loses probability for each word that looks like a leaf and is in none, and the other way
/// round. Trees that do better get most of what it loses.
fn weigh_leaves(mut trees: Vec<(Node, f32)>, chances: &[f32]) -> Vec<(Node, f32)> {
    let mut lost = 0.0;
    for (tree, probability) in &mut trees {
        let nodes = tree.walk();
        let agreement = |(word, chance): (usize, &f32)| {
            let is_leaf = nodes.iter().any(|node| node.span.contains(&word));
            let odds = if is_leaf {
                chance / (1.0 - chance)
            } else {
                (1.0 - chance) / chance
            };
            odds.clamp(0.02, 1.0).powf(SECOND_OPINION)
        };
        let kept: f32 = chances.iter().enumerate().map(agreement).product();
        lost += *probability * (1.0 - kept);
        *probability *= kept;
    }
    trees
        .iter_mut()
        .for_each(|(_, probability)| *probability /= 1.0 - GIVEN_BACK * lost);
    trees
}

/// Best-first search, which finds a clause's trees in order of their probability.
fn decode(encoded: &Encoded, words: Range<usize>) -> Vec<(Node, f32)> {
    let decoder = ClauseDecoder::new(encoded.words.slice(s![words.clone(), ..]));
    let mut waiting: Vec<(f32, Partial, Option<Action>, Memory)> =
        vec![(1.0, Partial::new(words.len()), None, Memory::new())];
    let (mut trees, mut runs): (Vec<(Node, f32)>, usize) = (Vec::new(), 0);
    while let Some(best) = waiting.iter().position_max_by(|a, b| a.0.total_cmp(&b.0)) {
        let (so_far, partial, last, mut memory) = waiting.swap_remove(best);
        let floor = NEGLIGIBLE * trees.first().map_or(0.5, |(_, chance)| *chance);
        if so_far < floor || runs == MOST_RUNS || trees.len() == MOST_TREES {
            break;
        }
        if let Some(tree) = partial.finished {
            trees.push((tree, so_far));
            continue;
        }
        runs += 1;
        for (action, chance) in decoder.next(&partial, last.as_ref(), &mut memory, floor / so_far) {
            let mut next = partial.clone();
            next.take(&action);
            waiting.push((so_far * chance, next, Some(action), memory.clone()));
        }
    }
    trees
}
