//! The vocabulary that exact code needs: words that name the same thing, numbers and signs.

use std::collections::{BTreeMap, HashMap};
use std::sync::LazyLock;

use itertools::Itertools;
use reins_intent::names::{name_words, singular, stem};
use serde::Deserialize;

pub(crate) static LEXICON: LazyLock<Lexicon> = LazyLock::new(|| {
    toml::from_str(include_str!("lexicon.toml")).expect("the vocabulary is valid")
});

#[derive(Deserialize)]
pub(crate) struct Lexicon {
    pub abbreviations: Kin,
    pub synonyms: Kin,
    pub values: Kin,
    compounds: BTreeMap<String, String>,
    pub numbers: BTreeMap<String, i64>,
    pub scales: BTreeMap<String, i64>,
    pub ordinals: BTreeMap<String, usize>,
    /// Words such as "half", with what they divide by.
    pub fractions: BTreeMap<String, i64>,
    characters: BTreeMap<String, String>,
    classes: BTreeMap<String, String>,
    findable: BTreeMap<String, String>,
    patterns: BTreeMap<String, String>,
    countries: BTreeMap<String, String>,
}

/// For each stem, those that it may stand for.
#[derive(Deserialize)]
#[serde(from = "Vec<String>")]
pub(crate) struct Kin(HashMap<String, Vec<String>>);

impl From<Vec<String>> for Kin {
    fn from(lines: Vec<String>) -> Kin {
        let pairs = |line: &String| {
            let stems = |words: &str| words.split_whitespace().map(stem).collect_vec();
            let (said, meant) = line.split_once(':').unwrap_or((line, line));
            stems(said).into_iter().cartesian_product(stems(meant))
        };
        Kin(lines.iter().flat_map(pairs).into_group_map())
    }
}

impl Kin {
    pub fn of(&self, stem: &str) -> &[String] {
        self.0.get(stem).map_or(&[], Vec::as_slice)
    }
}

impl Lexicon {
    /// The stems of a name's words, in the usual way to say it: "last name" for "surname".
    pub fn stems(&self, name: &str) -> Vec<String> {
        let name = name_words(name).join(" ");
        let usual = self
            .compounds
            .get(&name)
            .or_else(|| self.compounds.get(name.strip_suffix('s')?));
        usual
            .unwrap_or(&name)
            .split_whitespace()
            .map(stem)
            .collect()
    }

    /// The characters that words such as "a dash" name.
    pub fn character(&self, said: &str) -> Option<&str> {
        look_up(&self.characters, said)
    }

    /// A regular expression for words such as "punctuation".
    pub fn class(&self, said: &str) -> Option<&str> {
        look_up(&self.classes, said)
    }

    /// A regular expression that finds such a thing as a "domain" in a text.
    pub fn findable(&self, said: &str) -> Option<&str> {
        look_up(&self.findable, said)
    }

    /// The country that a word such as "French" is of, or else the words themselves.
    pub fn country<'a>(&'a self, said: &'a str) -> &'a str {
        look_up(&self.countries, said).unwrap_or(said)
    }

    /// The pattern of dates or numbers that words such as "ISO" name.
    pub fn pattern(&self, said: &str) -> Option<&str> {
        look_up(&self.patterns, said)
    }
}

/// A table's keys are the meanings, and its values their phrases between bars.
fn look_up<'a>(table: &'a BTreeMap<String, String>, said: &str) -> Option<&'a str> {
    const PASSED_OVER: [&str; 8] = [
        "a",
        "an",
        "the",
        "sign",
        "symbol",
        "character",
        "format",
        "style",
    ];
    let plain = |phrase: &str| {
        let phrase = phrase.to_lowercase().replace('-', " ");
        let words = phrase.split_whitespace().map(singular).collect_vec();
        let telling = words
            .iter()
            .filter(|word| !PASSED_OVER.contains(&word.as_str()))
            .join(" ");
        if telling.is_empty() {
            words.join(" ")
        } else {
            telling
        }
    };
    let said = plain(said);
    let found = table
        .iter()
        .find(|(_, phrases)| phrases.split('|').any(|phrase| plain(phrase) == said));
    found.map(|(meaning, _)| meaning.as_str())
}
