//! The vocabulary: phrases with their senses, and words that name the same thing.

use std::collections::{BTreeMap, HashMap};
use std::sync::LazyLock;

use itertools::Itertools;
use serde::Deserialize;

use crate::sense::Sense;
use crate::token::{Literal, singular, stem, tokenise};

const GRAMMAR: &str = include_str!("../vocabulary/grammar.toml");
const ACTIONS: &str = include_str!("../vocabulary/actions.toml");
const QUALITIES: &str = include_str!("../vocabulary/qualities.toml");
const NAMES: &str = include_str!("../vocabulary/names.toml");

pub(crate) static LEXICON: LazyLock<Lexicon> = LazyLock::new(Lexicon::load);

/// All that the vocabulary says of one phrase.
#[derive(Debug, Clone, Default)]
pub(crate) struct Entry {
    pub senses: Vec<Sense>,
    /// It may be left over without changing the meaning.
    pub light: bool,
    /// It asks for something to be done.
    pub action: bool,
    pub literal: Option<Literal>,
    /// The characters that it names, as "comma" does.
    pub character: Option<String>,
}

#[derive(Default)]
pub(crate) struct Lexicon {
    phrases: HashMap<String, Entry>,
    /// For a word with another ending than the vocabulary gives it.
    stems: HashMap<String, Entry>,
    /// For each stem, those that it may stand for.
    abbreviations: Kin,
    synonyms: Kin,
    values: Kin,
    compounds: BTreeMap<String, String>,
}

type Kin = HashMap<String, Vec<String>>;

#[derive(Deserialize)]
struct Names {
    abbreviations: Vec<String>,
    synonyms: Vec<String>,
    values: Vec<String>,
    broader: Vec<String>,
    compounds: BTreeMap<String, String>,
    numbers: BTreeMap<String, i64>,
    ordinals: BTreeMap<String, usize>,
    percents: BTreeMap<String, i64>,
    characters: BTreeMap<String, String>,
}

impl Lexicon {
    fn load() -> Lexicon {
        let mut lexicon = Lexicon::default();
        for (file, light, action) in [
            (GRAMMAR, true, false),
            (ACTIONS, false, true),
            (QUALITIES, false, false),
        ] {
            let senses: BTreeMap<Sense, String> =
                toml::from_str(file).expect("the vocabulary is valid");
            for (sense, phrases) in senses {
                lexicon.define(&phrases, |entry| {
                    entry.senses.push(sense);
                    entry.light |= light;
                    entry.action |= action;
                });
            }
        }
        let names: Names = toml::from_str(NAMES).expect("the vocabulary is valid");
        let numbers = names
            .numbers
            .iter()
            .map(|(word, n)| (word, Literal::Number((*n).into())));
        let ordinals = names
            .ordinals
            .iter()
            .map(|(word, n)| (word, Literal::Ordinal(*n)));
        let percents = names
            .percents
            .iter()
            .map(|(word, n)| (word, Literal::Percent((*n).into())));
        for (word, literal) in numbers.chain(ordinals).chain(percents) {
            lexicon.phrases.entry(word.clone()).or_default().literal = Some(literal);
        }
        for (character, phrases) in &names.characters {
            lexicon.define(phrases, |entry| entry.character = Some(character.clone()));
        }
        let mut synonyms = groups(&names.synonyms);
        for group in &names.broader {
            let mut words = group.split(' ').map(stem);
            synonyms
                .entry(words.next().unwrap_or_default())
                .or_default()
                .extend(words);
        }
        Lexicon {
            abbreviations: groups(&names.abbreviations),
            synonyms,
            values: groups(&names.values),

            compounds: names.compounds,
            ..lexicon
        }
    }

    fn define(&mut self, phrases: &str, change: impl Fn(&mut Entry)) {
        for phrase in phrases.split('|').map(str::trim) {
            let plain = phrase
                .bytes()
                .all(|byte| byte.is_ascii_lowercase() || byte == b' ');
            let key = if plain {
                phrase.to_owned()
            } else {
                tokenise(phrase).iter().map(|token| &token.word).join(" ")
            };
            // Short words have no inflections, but for a few verbs: "notes" is not "not".
            if key.len() > 3
                || [
                    "add", "sum", "cut", "pad", "map", "tag", "bin", "gap", "put", "get", "use",
                    "day", "row",
                ]
                .contains(&key.as_str())
            {
                change(self.stems.entry(stems(&key)).or_default());
            }
            change(self.phrases.entry(key).or_default());
        }
    }

    pub fn entry(&self, phrase: &str) -> Option<&Entry> {
        let inflected = || {
            self.stems
                .get(&stems(phrase))
                .filter(|_| phrase.len() > 4 || phrase.len() == 4 && phrase.ends_with('s'))
        };
        self.phrases.get(phrase).or_else(inflected)
    }

    pub fn lists(&self, phrase: &str) -> bool {
        self.phrases.contains_key(phrase)
    }

    /// The entry of the word that this one is a slip for.
    pub fn misspelt(&self, word: &str) -> Option<&Entry> {
        // A dropped letter is likelier than a wrong one, so it may be in a shorter word.
        let length = |known: &str, entry: &Entry| {
            if known.len() > word.len() && (entry.action || known == "column") {
                5
            } else {
                6
            }
        };
        let near = self
            .phrases
            .iter()
            .filter(|(known, entry)| is_slip(word, known, length(known, entry)));
        near.min_by_key(|(known, _)| *known).map(|(_, entry)| entry)
    }

    pub fn abbreviations(&self, stem: &str) -> &[String] {
        self.abbreviations.get(stem).map_or(&[], Vec::as_slice)
    }

    pub fn synonyms(&self, stem: &str) -> &[String] {
        self.synonyms.get(stem).map_or(&[], Vec::as_slice)
    }

    /// The stems of the other ways to write a cell's value.
    pub fn same_values(&self, stem: &str) -> &[String] {
        self.values.get(stem).map_or(&[], Vec::as_slice)
    }

    /// The usual way to say a name that has several, as "last name" for "surname".
    pub fn usual<'a>(&'a self, name: &'a str) -> &'a str {
        let found = self
            .compounds
            .get(name)
            .or_else(|| self.compounds.get(name.strip_suffix('s')?));
        found.map_or(name, String::as_str)
    }
}

/// Two letters in the wrong order, or one wrong letter in a word of at least `length`.
pub(crate) fn is_slip(typed: &str, known: &str, length: usize) -> bool {
    let shorter = typed.len().min(known.len());
    if shorter < 4
        || typed.len().abs_diff(known.len()) > 1
        || typed.bytes().next() != known.bytes().next()
        || typed.contains(|c: char| c.is_ascii_digit())
    {
        return false;
    }
    let same_letters = || typed.chars().sorted().eq(known.chars().sorted());
    strsim::osa_distance(typed, known) == 1 && (shorter >= length || same_letters())
}

/// Each word of a line may stand for any word of that line.
fn groups(lines: &[String]) -> Kin {
    let pairs = |line: &String| {
        let stems = line.split(' ').map(stem).collect_vec();
        stems.clone().into_iter().cartesian_product(stems)
    };
    lines.iter().flat_map(pairs).into_group_map()
}

fn stems(phrase: &str) -> String {
    // Only a phrase's verb takes endings, and its noun a plural: "column named" is not "column name".
    let later = |word: &str| {
        if word.len() > 3 && !["thats", "this"].contains(&word) {
            singular(word)
        } else {
            word.to_owned()
        }
    };
    phrase
        .split(' ')
        .enumerate()
        .map(|(index, word)| if index == 0 { stem(word) } else { later(word) })
        .join(" ")
}
