//! Finding and replacing whole words in texts, and in the texts of any record.

use std::collections::BTreeSet;

use serde_json::Value as Json;

/// What stands where a value was.
pub(crate) const PLACEHOLDER: &str = "purged";

pub(crate) fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split(|letter: char| !letter.is_alphanumeric())
        .filter(|word| !word.is_empty())
}

/// Lower case that keeps every letter's place, so that a find in it is a find in the text.
pub(crate) fn fold(text: &str) -> String {
    let lower = |letter: char| {
        letter
            .to_lowercase()
            .next()
            .filter(|lower| lower.len_utf8() == letter.len_utf8())
            .unwrap_or(letter)
    };
    match text.is_ascii() {
        true => text.to_ascii_lowercase(),
        false => text.chars().map(lower).collect(),
    }
}

pub(crate) fn mentions(text: &str, names: &BTreeSet<String>) -> bool {
    let text = fold(text);
    names
        .iter()
        .any(|name| occurrences(&text, &fold(name)).next().is_some())
}

/// Where `value` stands in `text`, other than as part of a longer word.
fn occurrences<'a>(text: &'a str, value: &'a str) -> impl Iterator<Item = usize> + 'a {
    let is_word = |letter: Option<char>| letter.is_some_and(char::is_alphanumeric);
    let stands_alone = move |at: &usize| {
        !is_word(text[..*at].chars().next_back())
            && !is_word(text[at + value.len()..].chars().next())
    };
    text.match_indices(value)
        .map(|(at, _)| at)
        .filter(stands_alone)
}

pub(crate) fn replace(text: &mut String, lower: &str, with: &str) {
    let found: Vec<_> = occurrences(&fold(text), lower).collect();
    for at in found.into_iter().rev() {
        text.replace_range(at..at + lower.len(), with);
    }
}

pub(crate) fn visit_texts(json: &mut Json, spared: &[&str], visit: &mut impl FnMut(&mut String)) {
    match json {
        Json::String(text) => visit(text),
        Json::Array(items) => items
            .iter_mut()
            .for_each(|item| visit_texts(item, spared, visit)),
        Json::Object(fields) => {
            let free = fields
                .iter_mut()
                .filter(|(name, _)| !spared.contains(&name.as_str()));
            free.for_each(|(_, value)| visit_texts(value, spared, visit));
        }
        _ => {}
    }
}
