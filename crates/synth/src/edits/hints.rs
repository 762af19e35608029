//! Words typed with a demonstration narrow its readings.

use itertools::Itertools;

use super::scene::Reading;
use crate::formula::words;

/// What people say, and the word that a step's sentence has for it.
const SYNONYMS: &[(&[&str], &str)] = &[
    (&["average", "avg"], "mean"),
    (&["empty", "missing", "blanks", "null"], "blank"),
    (
        &[
            "duplicates",
            "duplicated",
            "repeated",
            "repeats",
            "dupes",
            "dedupe",
        ],
        "duplicate",
    ),
    (&["previous", "down"], "above"),
    (&["next"], "below"),
    (&["lowercase"], "lower"),
    (&["uppercase", "capitals"], "upper"),
    (&["capitalise", "capitalize", "proper"], "title"),
    (&["whitespace", "strip"], "trim"),
    (&["order", "sorted"], "sort"),
    (&["lookup", "join", "merge", "match"], "look"),
    (&["append", "stack"], "every"),
    (&["highest", "largest", "newest"], "descending"),
    (&["mode", "frequent", "common"], "commonest"),
];

/// Words that are in nearly every sentence.
const IDLE: &[&str] = &[
    "a", "an", "and", "are", "as", "by", "for", "from", "in", "is", "it", "just", "of", "on",
    "row", "rows", "that", "the", "these", "this", "to", "where", "with", "cell", "cells",
    "remove", "fill", "value",
];

const LITERAL: &[&str] = &[
    "just these",
    "just this",
    "just that",
    "just those",
    "only these",
    "only this",
    "only those",
    "one-off",
    "one off",
    "typo",
];

fn keywords(text: &str) -> Vec<String> {
    let known = |word: &str| {
        SYNONYMS
            .iter()
            .find(|(said, _)| said.contains(&word))
            .map_or(word, |(_, known)| known)
            .to_owned()
    };
    words(&text.to_lowercase())
        .filter(|word| !IDLE.contains(word))
        .map(known)
        .unique()
        .collect()
}

/// The rules that have the most in common with the words, and the literal reading.
pub fn narrow_readings(mut readings: Vec<Reading>, said: &str) -> Vec<Reading> {
    if LITERAL.iter().any(|phrase| {
        said.to_lowercase().contains(phrase)
            && !said.to_lowercase().contains(&format!("{phrase} table"))
    }) && readings.iter().any(|reading| reading.literal)
    {
        readings.retain(|reading| reading.literal);
        return readings;
    }
    let said = keywords(said);
    let shared = |reading: &Reading| {
        if reading.literal {
            0
        } else {
            keywords(&format!("{} {}", reading.label, reading.sentences()))
                .iter()
                .filter(|word| said.contains(word))
                .count()
        }
    };
    let most = readings.iter().map(shared).max().unwrap_or(0);
    if most > 0 {
        readings.retain(|reading| reading.literal || shared(reading) == most);
        readings
            .iter_mut()
            .filter(|reading| reading.literal)
            .for_each(|reading| reading.cost = f32::MAX);
    }
    readings
}
