//! When two spellings are one name.

use itertools::Itertools;
use unicode_normalization::UnicodeNormalization;

use crate::words::is_accent;

pub(crate) fn strip_accents(text: &str) -> impl Iterator<Item = char> {
    text.nfd().filter(|letter| !is_accent(*letter))
}

/// The letters and digits of a name, which is what must agree for two spellings to be one name.
pub fn key(text: &str) -> String {
    let letters = strip_accents(text).filter(|letter| letter.is_alphanumeric());
    letters.flat_map(char::to_lowercase).collect()
}

/// Like [`key`], for a cell's value. Signs tell grades and blood groups apart, so they count.
pub fn value_key(text: &str) -> String {
    let (text, letters) = (text.trim(), key(text));
    let sign = text
        .chars()
        .next_back()
        .filter(|last| matches!(last, '+' | '-' | '#'));
    match letters.len() {
        0 => text.to_owned(),
        1..=3 => letters.chars().chain(sign).collect(),
        _ => singular(&letters).chars().chain(sign).collect(),
    }
}

/// The words of a name such as `StudentID`, `unit_price` or `Q1 sales`, in small letters.
pub fn name_words(name: &str) -> Vec<String> {
    let mut spaced = String::new();
    for (before, letter) in std::iter::once(' ')
        .chain(strip_accents(name))
        .tuple_windows()
    {
        if before.is_lowercase() && letter.is_uppercase()
            || before.is_alphabetic() && letter.is_numeric()
        {
            spaced.push(' ');
        }
        let small = letter
            .to_lowercase()
            .filter(|small| !matches!(small, '\'' | '’'));
        spaced.extend(small.map(|small| if small.is_alphanumeric() { small } else { ' ' }));
    }
    spaced.split_whitespace().map(str::to_owned).collect()
}

/// A word without its plural ending.
pub fn singular(word: &str) -> String {
    let hissing = ["sses", "uses", "xes", "ches", "shes"]
        .iter()
        .any(|ending| word.ends_with(ending))
        && !word.ends_with("ouses");
    match word.strip_suffix('s') {
        Some(rest) if rest.len() > 3 && rest.ends_with("ie") => {
            format!("{}y", &rest[..rest.len() - 2])
        }
        Some(rest) if hissing && rest.len() > 3 => rest[..rest.len() - 1].to_owned(),
        Some(rest) if rest.len() > 1 && !rest.ends_with('s') && !rest.ends_with("tu") => {
            rest.to_owned()
        }
        _ => word.to_owned(),
    }
}

/// A word without its regular ending, so that "hired", "hires" and "hire" agree.
pub fn stem(word: &str) -> String {
    let mut stem = singular(word).replace("iz", "is");
    if let Some(rest) = ["ing", "ed"]
        .iter()
        .find_map(|ending| stem.strip_suffix(ending))
        .filter(|rest| rest.len() > 2)
    {
        stem.truncate(rest.len());
    }
    let mut ending = stem.chars().rev();
    let (last, before) = (ending.next(), ending.next());
    if stem.len() > 3
        && (last == Some('e') || last == before && last.is_some_and(|c| c.is_ascii_alphabetic()))
    {
        stem.pop();
    } else if stem.len() > 3 && last == Some('y') {
        stem.pop();
        stem.push('i');
    }
    stem
}

/// Two letters in the wrong order, or one wrong letter in a word of at least `length`.
pub fn is_slip(typed: &str, known: &str, length: usize) -> bool {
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
