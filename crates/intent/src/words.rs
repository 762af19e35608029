//! Cuts a request into words. Every sign is a word of its own, so that a span can end at one.

use std::ops::Range;

/// The byte ranges of the words. An underscore belongs to its word, as it does in column names.
pub fn split_words(text: &str) -> Vec<Range<usize>> {
    let joins = |letter: char| letter.is_alphanumeric() || letter == '_' || is_accent(letter);
    let mut words: Vec<Range<usize>> = Vec::new();
    let mut open = false;
    for (at, letter) in text.char_indices() {
        let end = at + letter.len_utf8();
        match words.last_mut() {
            Some(word) if open && joins(letter) => word.end = end,
            _ if letter.is_whitespace() => {}
            _ => words.push(at..end),
        }
        open = joins(letter);
    }
    words
}

pub(crate) fn is_accent(letter: char) -> bool {
    ('\u{300}'..='\u{36f}').contains(&letter)
}
