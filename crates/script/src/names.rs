//! The words and numbers that a column's name is made of.

use std::ops::Range;

/// These only set the parts of a name apart.
const SEPARATORS: &str = "_-–.,:;/|()[]";

/// A name, cut into words, numbers and signs: `unitPrice_2` has `unit`, `price` and `2`.
#[derive(Debug, Clone)]
pub struct NameParts<'a> {
    name: &'a str,
    spans: Vec<Range<usize>>,
    /// In small letters.
    pub parts: Vec<String>,
}

impl<'a> NameParts<'a> {
    /// A name of nothing but separators has no parts.
    pub fn of(name: &'a str) -> NameParts<'a> {
        let (mut spans, mut previous) = (Vec::<Range<usize>>::new(), ' ');
        for (at, letter) in name.char_indices() {
            let goes_on = previous.is_numeric() && letter.is_numeric()
                || previous.is_alphabetic()
                    && letter.is_alphabetic()
                    && !(previous.is_lowercase() && letter.is_uppercase());
            let end = at + letter.len_utf8();
            match spans.last_mut() {
                Some(span) if goes_on => span.end = end,
                _ if letter.is_whitespace() || SEPARATORS.contains(letter) => {}
                _ => spans.push(at..end),
            }
            previous = letter;
        }
        let parts = spans.iter().map(|span| name[span.clone()].to_lowercase());
        NameParts {
            name,
            parts: parts.collect(),
            spans,
        }
    }

    /// Some of the parts, as they are written in the name.
    pub fn text(&self, parts: Range<usize>) -> &'a str {
        match &self.spans[parts] {
            [] => "",
            spans => &self.name[spans[0].start..spans[spans.len() - 1].end],
        }
    }

    /// What is left once the stem is taken from the start, the end or both.
    pub(crate) fn without(&self, stem: &NameParts<'_>) -> Option<&'a str> {
        let left = self.parts.len().checked_sub(stem.parts.len())?;
        let cut = (0..=stem.parts.len()).rev().find(|cut| {
            let (start, end) = stem.parts.split_at(*cut);
            self.parts.starts_with(start) && self.parts.ends_with(end)
        })?;
        Some(self.text(cut..cut + left))
    }
}
