//! Groups of spellings that may be one value.

use std::cmp::Reverse;

use foldhash::HashMap;
use itertools::Itertools;
use rayon::prelude::*;
use reins_script::Value;
use reins_table::interrupt;
use rphonetic::{DoubleMetaphone, Encoder};
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use super::Census;
use super::profile::Counted;

const MOST_CLUSTERS: usize = 500;
const MOST_SPELLINGS: usize = 100;
/// Longer cells are prose, not names.
const LONGEST: usize = 400;

/// What makes two spellings count as one value.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Deserialize, ToSchema)]
#[serde(rename_all = "snake_case")]
pub enum ClusterMethod {
    /// The same words, whatever their order, case, accents and punctuation.
    Fingerprint,
    /// The same pairs of letters, wherever the spaces are.
    Ngram,
    Sound,
    /// One edit apart, or two in a long text.
    Typos,
    /// Alike by the score of a fuzzy join, which knows initials and abbreviations.
    Similar,
}

/// The groups of spellings that a method finds in a column.
#[derive(Debug, Clone, Serialize, ToSchema)]
pub struct Clusters {
    /// Those with most rows first. In each, the spelling to keep comes first.
    pub clusters: Vec<Vec<Counted>>,
    /// How many there are, listed or not.
    pub total: usize,
}

impl Census {
    /// Groups the spellings that `method` takes for one value.
    pub fn clusters(&self, method: ClusterMethod) -> Clusters {
        let groups = self.spelling_groups(method);
        let counted = |cell: &usize| Counted {
            text: self.text(*cell).to_owned(),
            count: self.counts[*cell] as usize,
        };
        let listed = |group: &Vec<usize>| group.iter().take(MOST_SPELLINGS).map(counted).collect();
        Clusters {
            total: groups.len(),
            clusters: groups.iter().take(MOST_CLUSTERS).map(listed).collect(),
        }
    }

    pub(super) fn spelling_groups(&self, method: ClusterMethod) -> Vec<Vec<usize>> {
        let mut cells: Vec<usize> = self
            .present_cells()
            .filter(|cell| self.text(*cell).len() <= LONGEST)
            .collect();
        cells.par_sort_by_cached_key(|cell| {
            let text = self.text(*cell);
            // Among equally common spellings, the one that was typed with most care leads.
            let is_plain = text.is_ascii();
            let is_one_case =
                !text.contains(char::is_uppercase) || !text.contains(char::is_lowercase);
            (
                text.trim() != text || text.contains("  "),
                Reverse(self.counts[*cell]),
                is_one_case,
                is_plain,
            )
        });
        let texts: Vec<&str> = cells.iter().map(|cell| self.text(*cell)).collect();
        let leaders = match method {
            ClusterMethod::Fingerprint => cluster_by_key(&texts, |text| {
                build_key(text, |words| words.into_iter().sorted().join(" "))
            }),
            ClusterMethod::Ngram => cluster_by_key(&texts, |text| build_key(text, letter_pairs)),
            ClusterMethod::Sound => cluster_by_key(&texts, |text| build_key(text, phonetic_key)),
            ClusterMethod::Typos => reins_matching::cluster_texts(&texts, |a, b, _| is_typo(a, b)),
            ClusterMethod::Similar => {
                reins_matching::cluster_texts(&texts, |_, _, score| score >= 0.75)
            }
        };
        let mut groups: HashMap<usize, Vec<usize>> = HashMap::default();
        for (member, leader) in leaders
            .into_iter()
            .enumerate()
            .filter(|(member, leader)| member != leader)
        {
            groups
                .entry(leader)
                .or_insert_with(|| vec![cells[leader]])
                .push(cells[member]);
        }
        let size = |group: &Vec<usize>| (Reverse(self.count_rows(group.iter().copied())), group[0]);
        groups.into_values().sorted_by_cached_key(size).collect()
    }
}

/// For each text, the first that has its key. An empty key ties nothing together.
fn cluster_by_key(texts: &[&str], key: impl Fn(&str) -> String + Sync) -> Vec<usize> {
    let tasks = texts.par_iter().with_min_len(interrupt::LEAST_TASK);
    let each = tasks.inspect(|_| interrupt::check());
    let keys: Vec<String> = each.map(|text| key(text)).collect();
    let mut firsts: HashMap<&str, usize> = HashMap::default();
    let leader = |(index, key): (usize, &'_ String)| {
        if key.is_empty() {
            index
        } else {
            *firsts.entry(&keys[index]).or_insert(index)
        }
    };
    keys.iter().enumerate().map(leader).collect()
}

/// The key of a text's words, then its numbers as they are: 1.5 is not 15, and 1-2 is not 2-1.
fn build_key(text: &str, key: impl Fn(Vec<&str>) -> String) -> String {
    let plain = Value::sort_key(text).replace(['\'', '’'], "");
    let has_digit = |token: &&str| token.contains(char::is_numeric);
    let (numbers, rest): (Vec<&str>, Vec<&str>) = plain.split_whitespace().partition(has_digit);
    // The signs in A+, B- and C# mean something.
    let is_gap = |letter: char| !letter.is_alphanumeric() && !matches!(letter, '+' | '#');
    let words = rest
        .iter()
        .flat_map(|token| token.split(is_gap))
        .filter(|word| !word.is_empty());
    let mut key = key(words.collect());
    key.extend(plain.trim_end().ends_with('-').then_some('-'));
    for number in numbers {
        key.extend(["\n", number.trim_end_matches([',', '.'])]);
    }
    key
}

fn letter_pairs(words: Vec<&str>) -> String {
    let letters = words.concat();
    let pairs = letters
        .chars()
        .tuple_windows()
        .map(|(a, b)| [a, b])
        .sorted()
        .dedup()
        .flatten();
    // Too few letters make too few pairs to tell texts apart.
    if letters.chars().count() < 5 {
        letters.clone()
    } else {
        pairs.collect()
    }
}

fn phonetic_key(words: Vec<&str>) -> String {
    let encoder = DoubleMetaphone::new(Some(12));
    // The encoder knows Latin letters alone, and makes nothing of an initial vowel's kind.
    let sound =
        |word: &str| match word.len() > 1 && word.bytes().all(|byte| byte.is_ascii_lowercase()) {
            true => encoder.encode(word),
            false => word.to_owned(),
        };
    words.into_iter().map(sound).sorted().join(" ")
}

pub(crate) fn is_typo(a: &str, b: &str) -> bool {
    let (a, b) = (Value::sort_key(a.trim()), Value::sort_key(b.trim()));
    let allowed = match a.chars().count().max(b.chars().count()) {
        ..4 => 0,
        4..14 => 1,
        _ => 2,
    };
    a.matches(char::is_numeric).eq(b.matches(char::is_numeric))
        && rapidfuzz::distance::osa::distance(a.chars(), b.chars()) <= allowed
}
