//! The phrases of `vocabulary/expectations.toml`, and where they occur.

use std::collections::BTreeMap;
use std::ops::Range;
use std::sync::LazyLock;

use serde::Deserialize;

use crate::term::Term;
use crate::token::singular;

/// How many words a `*` may stand for.
const MOST_SKIPPED: usize = 4;

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum Cue {
    Tolerated,
    Earlier,
    Purpose,
    Modal,
    Denial,
    Assurance,
    Ban,
    Remains,
    Reshaping,
    IfPresent,
    Number,
    Whole,
    Date,
    Time,
    YesNo,
    Strip,
    Currency,
    Thousands,
    Consistent,
    EachWord,
    Trimmed,
    SingleSpaced,
    Spaceless,
    Digits,
    Letters,
    Email,
    Url,
    Reading,
    Example,
    FixedPlaces,
    Cents,
    DayClock,
    Cap,
    Scale,
    Floor,
    Future,
    OneOf,
    Standardise,
    Placeholder,
    Blanking,
    Required,
    Having,
    Everyone,
    Unique,
    PerKey,
    NotUnique,
    Survivor,
    Sort,
    Leading,
    Trailing,
    NotSort,
    Extraction,
    Combination,
    FoundIn,
    SameRows,
    SameTotal,
}

static PHRASES: LazyLock<BTreeMap<Cue, Vec<Vec<String>>>> = LazyLock::new(|| {
    let cues: BTreeMap<Cue, String> =
        toml::from_str(include_str!("../../vocabulary/expectations.toml"))
            .expect("the vocabulary is valid");
    let words = |phrase: &str| phrase.split_whitespace().map(plain).collect();
    cues.into_iter()
        .map(|(cue, phrases)| (cue, phrases.split('|').map(words).collect()))
        .collect()
});

/// Short words that end in “s” are no plurals.
fn plain(word: &str) -> String {
    if word.len() > 3 {
        singular(word)
    } else {
        word.to_owned()
    }
}

/// The words of some terms, each with the position of its term.
#[derive(Clone)]
pub(super) struct Words(Vec<(String, usize)>);

impl Words {
    pub fn of(terms: &[Term]) -> Words {
        let words = terms
            .iter()
            .enumerate()
            .flat_map(|(at, term)| match term.is_quoted() {
                true => vec![("\"".to_owned(), at)],
                false => term.word.split(' ').map(|word| (plain(word), at)).collect(),
            });
        Words(words.collect())
    }

    /// The terms that each occurrence covers, in order; of those that start together, the longest.
    pub fn find(&self, cue: Cue) -> Vec<Range<usize>> {
        let longest = |start: usize| {
            let end = PHRASES[&cue]
                .iter()
                .filter_map(|phrase| self.end(phrase, start))
                .max()?;
            Some(self.0[start].1..self.0[end - 1].1 + 1)
        };
        (0..self.0.len()).filter_map(longest).collect()
    }

    fn end(&self, phrase: &[String], at: usize) -> Option<usize> {
        let Some((first, rest)) = phrase.split_first() else {
            return Some(at);
        };
        let word = &self.0.get(at)?.0;
        match first.as_str() {
            "*" => (at..=at + MOST_SKIPPED).find_map(|next| self.end(rest, next)),
            "#" if word.starts_with(|c: char| c.is_ascii_digit()) => self.end(rest, at + 1),
            _ if first == word => self.end(rest, at + 1),
            _ => None,
        }
    }
}
