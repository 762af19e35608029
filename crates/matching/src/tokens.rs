//! A text reduced to its words, and how much each word and letter group says.

use std::hash::BuildHasher;

use foldhash::HashMap;
use foldhash::fast::FixedState;
use rayon::prelude::*;
use reins_script::wording::without_accents;
use reins_table::interrupt;

use crate::names::is_first_name;

/// Words that say little in any table, even in one too small to show that they are common.
const SLIGHT: &str = "the a an of and in at for on de la le der von van mr mrs ms miss dr prof \
    inc incorporated ltd limited llc plc gmbh co company corp corporation";
const ROMAN: &str = "i ii iii iv v vi vii viii ix x xi xii xiii xiv xv xvi xvii xviii xix xx";

const SLIGHT_SHARE: f32 = 0.2;
/// A name says most at its start: each letter before a word takes this much from its weight.
const FADE: f32 = 0.01;

/// Without letter case, accents and punctuation.
pub(super) struct Tokens {
    /// The words, with a space before and after each.
    pub letters: Vec<char>,
    pub words: Vec<Word>,
    /// Each group of three letters with its weight, in order of the hash. Their length is 1.
    pub trigrams: Vec<(u32, f32)>,
}

pub(super) struct Word {
    start: u32,
    end: u32,
    pub hash: u32,
    pub weight: f32,
    /// A number or a code, where another character means another thing.
    pub exact: bool,
    /// In brackets.
    pub aside: bool,
    pub is_first_name: bool,
}

pub(super) fn hash(letters: &[char]) -> u32 {
    FixedState::default().hash_one(letters) as u32
}

fn hashes(words: &str) -> Vec<u32> {
    let of_word = |word: &str| hash(&word.chars().collect::<Vec<_>>());
    words.split_whitespace().map(of_word).collect()
}

impl Word {
    fn share(&self) -> f32 {
        if self.aside { 0.4 } else { 1.0 }
    }
}

impl Tokens {
    fn new(typed: &str, roman: &[u32]) -> Tokens {
        let mut text = Tokens {
            letters: Vec::with_capacity(typed.len() + 2),
            words: Vec::new(),
            trigrams: Vec::new(),
        };
        text.letters.push(' ');
        let mut aside = false;
        for letter in without_accents(typed).chars() {
            let last = text.letters[text.letters.len() - 1];
            match letter {
                '\'' | '’' => {}
                // As in C++ and A+.
                '+' | '#' if last != ' ' => text.letters.push(letter),
                _ if letter.is_alphanumeric() => {
                    if last.is_numeric() != letter.is_numeric() {
                        text.end_word(aside, roman);
                    }
                    text.letters.extend(letter.to_lowercase());
                }
                _ => {
                    text.end_word(aside, roman);
                    aside = matches!(letter, '(' | '[') || aside && !matches!(letter, ')' | ']');
                }
            }
        }
        text.end_word(aside, roman);
        text
    }

    fn end_word(&mut self, aside: bool, roman: &[u32]) {
        let start = self.words.last().map_or(1, |word| word.end + 1);
        let letters = &self.letters[start as usize..];
        let Some(first) = letters.first() else {
            return;
        };
        let hash = hash(letters);
        self.words.push(Word {
            start,
            end: self.letters.len() as u32,
            hash,
            weight: 0.0,
            exact: first.is_numeric() || roman.contains(&hash),
            aside,
            is_first_name: is_first_name(&letters.iter().collect::<String>()),
        });
        self.letters.push(' ');
    }

    fn weigh_trigrams(&self, rarities: &HashMap<u32, f32>) -> Vec<(u32, f32)> {
        let (mut grams, mut all) = (Vec::with_capacity(self.letters.len()), self.grams(3));
        for word in &self.words {
            for (at, gram) in (word.start..=word.end).zip(&mut all) {
                // The group that spans the gap between two words changes with their order.
                let gap = if at == word.end { 0.5 } else { 1.0 };
                grams.push((gram, rarities[&gram] * word.share() * gap));
            }
        }
        grams.sort_by_key(|(gram, _)| *gram);
        grams.dedup_by_key(|(gram, _)| *gram);
        let length = grams
            .iter()
            .map(|(_, weight)| weight * weight)
            .sum::<f32>()
            .sqrt();
        grams.iter_mut().for_each(|(_, weight)| *weight /= length);
        grams
    }

    pub fn spelling(&self, word: &Word) -> &[char] {
        &self.letters[word.start as usize..word.end as usize]
    }

    pub fn grams(&self, size: usize) -> impl Iterator<Item = u32> {
        self.letters.windows(size).map(hash)
    }

    /// The numbers, in their order.
    pub fn numbers(&self) -> impl Iterator<Item = u32> {
        let is_number = |word: &&Word| self.spelling(word)[0].is_numeric();
        self.words.iter().filter(is_number).map(|word| word.hash)
    }

    pub fn letters_without_spaces(&self) -> impl Iterator<Item = char> {
        self.letters.iter().copied().filter(|letter| *letter != ' ')
    }
}

/// The texts, with rare words and letter groups weighing most.
pub(super) fn tokenize_all(typed: &[&str]) -> Vec<Tokens> {
    let (roman, slight) = (hashes(ROMAN), hashes(SLIGHT));
    let mut texts: Vec<Tokens> = typed
        .par_iter()
        .with_min_len(interrupt::LEAST_TASK)
        .inspect(|_| interrupt::check())
        .map(|text| Tokens::new(text, &roman))
        .collect();
    let each = || texts.iter().inspect(|_| interrupt::check());
    let words = || each().flat_map(|text| &text.words).map(|word| word.hash);
    let (words, trigrams) = rayon::join(
        || rarities(words(), texts.len()),
        || rarities(each().flat_map(|text| text.grams(3)), texts.len()),
    );
    let tasks = texts.par_iter_mut().with_min_len(interrupt::LEAST_TASK);
    tasks.for_each(|text| {
        interrupt::check();
        for word in &mut text.words {
            let slight = if slight.contains(&word.hash) {
                SLIGHT_SHARE
            } else {
                1.0
            };
            word.weight =
                words[&word.hash] * slight * word.share() / (1.0 + FADE * word.start as f32);
        }
        text.trigrams = text.weigh_trigrams(&trigrams);
    });
    texts
}

fn rarities(features: impl Iterator<Item = u32>, texts: usize) -> HashMap<u32, f32> {
    let mut counts: HashMap<u32, f32> = HashMap::default();
    features.for_each(|feature| *counts.entry(feature).or_default() += 1.0);
    // A handful of texts says little about what is rare, so it counts as part of a larger table.
    let texts = texts as f32 + 50.0;
    counts
        .values_mut()
        .for_each(|count| *count = (1.0 + texts / *count).ln().powf(1.5));
    counts
}
