//! How alike two texts are, from 0 to 1.

use std::cmp::Ordering;

use super::names::{are_forms_of_one_name, may_be_two_names};
use super::tokens::{Tokens, Word};

/// Longer texts are compared by their letter groups alone, since pairing words is quadratic.
const MOST_WORDS: usize = 48;
/// Longer words are the same or different.
const MOST_LETTERS: usize = 40;

/// What a word is worth to one that it stands for.
const RUN_TOGETHER: f32 = 0.97;
const ACRONYM: f32 = 0.95;
const INITIAL: f32 = 0.85;
const NICKNAME: f32 = 0.85;
const SHORTENED: f32 = 0.8;
const SAME_STEM: f32 = 0.6;
/// What is left of a score when the texts name different numbers.
const OTHER_NUMBER: f32 = 0.7;
/// Just under the usual threshold, so that Paul and Paula are reviewed, and not matched.
const OTHER_PERSON: f32 = 0.79;
/// Just under a sure match, so that Mary and Maria are matched, and reviewed.
const OTHER_FORM: f32 = 0.84;

#[derive(Clone, Copy)]
pub(super) struct Likeness {
    /// How sure it is that both name one thing. Only the same words in the same order give 1.
    pub score: f32,
    /// For choosing among candidates. It forgives what the second text adds to the first.
    pub fit: f32,
}

pub(super) fn likeness(a: &Tokens, b: &Tokens) -> Likeness {
    let plainly = |score: f32| Likeness { score, fit: score };
    if a.letters == b.letters {
        return plainly(1.0);
    }
    if a.letters_without_spaces().eq(b.letters_without_spaces()) && a.numbers().eq(b.numbers()) {
        return plainly(RUN_TOGETHER);
    }
    let letters = cosine(&a.trigrams, &b.trigrams);
    if a.words.len().max(b.words.len()) > MOST_WORDS {
        let numbers = if a.numbers().eq(b.numbers()) {
            0.99
        } else {
            OTHER_NUMBER
        };
        return plainly(numbers * letters);
    }
    let pairing = Pairing::of(a, b);
    let (of_a, of_b) = (coverage(a, &pairing.a), coverage(b, &pairing.b));
    let both_lack = |such: fn(&Word) -> bool| {
        let lacks = |text: &Tokens, found: &[f32]| {
            text.words
                .iter()
                .zip(found)
                .any(|(word, found)| *found == 0.0 && such(word))
        };
        lacks(a, &pairing.a) && lacks(b, &pairing.b)
    };
    let numbers = if both_lack(|word| word.exact) {
        OTHER_NUMBER
    } else {
        1.0
    };
    // North against South is worse than a word left out.
    let contrast = if both_lack(|word| !word.aside) || swaps_numbers(a, b) {
        0.8
    } else {
        1.0
    };
    // Letter groups speak for texts whose words differ; words that all pair up need little help.
    let blend = |words: f32| {
        let help = 0.05 + 0.55 * (1.0 - words * words);
        0.99 * numbers * ((1.0 - help) * words + help * letters)
    };
    let score = blend((of_a * of_b).sqrt()) * contrast;
    Likeness {
        score: match score > OTHER_PERSON {
            true => score.min(most_for_names(a, b)),
            false => score,
        },
        fit: blend(of_a.powf(0.75) * (0.2 + 0.8 * of_b).powf(0.25)),
    }
}

/// The highest score that two short texts can have, given the first names in which they differ.
fn most_for_names(a: &Tokens, b: &Tokens) -> f32 {
    let own_words = |text: &Tokens, other: &Tokens| -> Vec<String> {
        let own = text
            .words
            .iter()
            .filter(|word| other.words.iter().all(|it| it.hash != word.hash));
        own.map(|word| text.spelling(word).iter().collect())
            .collect()
    };
    if a.words.len().max(b.words.len()) > 4 {
        return 1.0;
    }
    let (own, others) = (own_words(a, b), own_words(b, a));
    let any = |such: fn(&str, &str) -> bool| {
        own.iter()
            .any(|word| others.iter().any(|other| such(word, other)))
    };
    match () {
        _ if any(may_be_two_names) => OTHER_PERSON,
        _ if any(are_forms_of_one_name) => OTHER_FORM,
        _ => 1.0,
    }
}

/// Whether the numbers that both have come in another order, as in 1.5 and 5.1.
fn swaps_numbers(a: &Tokens, b: &Tokens) -> bool {
    let shared = |text: &Tokens, other: &Tokens| -> Vec<u32> {
        text.numbers()
            .filter(|number| other.numbers().any(|known| known == *number))
            .collect()
    };
    shared(a, b) != shared(b, a)
}

fn cosine(a: &[(u32, f32)], b: &[(u32, f32)]) -> f32 {
    let (mut i, mut j, mut sum) = (0, 0, 0.0);
    while let (Some(x), Some(y)) = (a.get(i), b.get(j)) {
        let order = x.0.cmp(&y.0);
        sum += if order == Ordering::Equal {
            x.1 * y.1
        } else {
            0.0
        };
        i += usize::from(order.is_le());
        j += usize::from(order.is_ge());
    }
    sum
}

/// The share of a text's weight that found a counterpart.
fn coverage(text: &Tokens, found: &[f32]) -> f32 {
    let weights = text.words.iter().map(|word| word.weight);
    weights
        .clone()
        .zip(found)
        .map(|(weight, found)| weight * found)
        .sum::<f32>()
        / weights.sum::<f32>()
}

/// How well each word of the two texts is matched by a word of the other, in any order.
struct Pairing {
    a: [f32; MOST_WORDS],
    b: [f32; MOST_WORDS],
}

impl Pairing {
    fn of(a: &Tokens, b: &Tokens) -> Pairing {
        let mut pairing = Pairing {
            a: [0.0; MOST_WORDS],
            b: [0.0; MOST_WORDS],
        };
        pairing.pair(a, b, |x, y| {
            f32::from(x.hash == y.hash && a.spelling(x) == b.spelling(y))
        });
        pair_compounds(a, &mut pairing.a, b, &mut pairing.b);
        pair_compounds(b, &mut pairing.b, a, &mut pairing.a);
        pairing.pair(a, b, |x, y| {
            let (own, other) = (a.spelling(x), b.spelling(y));
            let are_forms =
                || are_forms_of_one_name(&String::from_iter(own), &String::from_iter(other));
            match () {
                _ if x.exact && y.exact || own[0].is_numeric() => 0.0,
                _ if x.is_first_name && y.is_first_name && are_forms() => {
                    word_similarity(own, other).max(NICKNAME)
                }
                _ => word_similarity(own, other),
            }
        });
        pairing
    }

    /// Gives each free word the free word that is most like it.
    fn pair(&mut self, a: &Tokens, b: &Tokens, alike: impl Fn(&Word, &Word) -> f32) {
        for (x, found) in a
            .words
            .iter()
            .zip(&mut self.a)
            .filter(|(_, found)| **found == 0.0)
        {
            let free = b
                .words
                .iter()
                .zip(&mut self.b)
                .filter(|(_, found)| **found == 0.0);
            let scored = free.map(|(y, found)| (alike(x, y), found));
            if let Some((score, other)) = scored.min_by(|p, q| q.0.total_cmp(&p.0)) {
                (*found, *other) = (score, score);
            }
        }
    }
}

/// Pairs a word of `a` with neighbouring words of `b` that it runs together, or is the initials of.
fn pair_compounds(a: &Tokens, in_a: &mut [f32], b: &Tokens, in_b: &mut [f32]) {
    for (word, found) in a
        .words
        .iter()
        .zip(in_a)
        .filter(|(word, found)| **found == 0.0 && !word.exact)
    {
        let spelling = a.spelling(word);
        for start in 0..b.words.len() {
            let free = in_b[start..b.words.len()]
                .iter()
                .take_while(|found| **found == 0.0)
                .count();
            let parts = || {
                b.words[start..start + free]
                    .iter()
                    .map(|word| b.spelling(word))
            };
            let run = count_joined_parts(spelling, parts()).map(|length| (length, RUN_TOGETHER));
            let run =
                run.or_else(|| count_initials(spelling, parts()).map(|length| (length, ACRONYM)));
            if let Some((length @ 2.., score)) = run {
                *found = score;
                in_b[start..start + length].fill(score);
                break;
            }
        }
    }
}

/// How many of the parts spell the word.
fn count_joined_parts<'a>(
    mut word: &[char],
    parts: impl Iterator<Item = &'a [char]>,
) -> Option<usize> {
    for (index, part) in parts.enumerate() {
        word = word.strip_prefix(part)?;
        if word.is_empty() {
            return Some(index + 1);
        }
    }
    None
}

/// How many of the parts the word is the initials of. Short parts, such as “of”, may be skipped.
fn count_initials<'a>(mut word: &[char], parts: impl Iterator<Item = &'a [char]>) -> Option<usize> {
    for (index, part) in parts.enumerate() {
        match word.strip_prefix(&part[..1]) {
            Some([]) => return Some(index + 1),
            Some(rest) => word = rest,
            None if index > 0 && part.len() <= 3 => {}
            None => return None,
        }
    }
    None
}

fn word_similarity(a: &[char], b: &[char]) -> f32 {
    let (short, long) = if a.len() <= b.len() { (a, b) } else { (b, a) };
    if long.len() > MOST_LETTERS {
        return 0.0;
    }
    let mut letters = long.iter();
    let shortened: f32 = match short.len() {
        1 if short[0] == long[0] => INITIAL,
        2.. if long.starts_with(short) => SHORTENED,
        2..=5
            if short[0] == long[0]
                && short.last() == long.last()
                && short
                    .iter()
                    .all(|letter| letters.any(|other| other == letter)) =>
        {
            SHORTENED
        }
        _ => 0.0,
    };
    let stem = short.iter().zip(long).take_while(|(x, y)| x == y).count();
    let shortened = if stem >= 4 {
        shortened.max(SAME_STEM * stem as f32 / short.len() as f32)
    } else {
        shortened
    };
    let most = long.len() as f32 * 0.35;
    if (long.len() - short.len()) as f32 * SLIP > most {
        return shortened;
    }
    let cost = edit_cost(short, long);
    if cost > most {
        shortened
    } else {
        shortened.max(1.0 - cost / long.len() as f32)
    }
}

/// A dropped, added or swapped letter is mostly a slip; another letter often makes another name.
const SLIP: f32 = 0.8;
const OTHER_LETTER: f32 = 1.3;

/// An edit distance with the costs above, which the libraries' unit costs cannot express.
fn edit_cost(a: &[char], b: &[char]) -> f32 {
    let mut rows = [[0.0f32; MOST_LETTERS + 1]; 3];
    (0..=b.len()).for_each(|j| rows[0][j] = j as f32 * SLIP);
    for i in 1..=a.len() {
        let (now, last, before) = (i % 3, (i + 2) % 3, (i + 1) % 3);
        rows[now][0] = i as f32 * SLIP;
        for j in 1..=b.len() {
            let change = if a[i - 1] == b[j - 1] {
                0.0
            } else {
                OTHER_LETTER
            };
            let mut cost =
                (rows[last][j - 1] + change).min(rows[last][j].min(rows[now][j - 1]) + SLIP);
            if i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1] {
                cost = cost.min(rows[before][j - 2] + SLIP);
            }
            rows[now][j] = cost;
        }
    }
    rows[a.len() % 3][b.len()]
}
