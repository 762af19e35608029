//! How the cells of a column must be written. Formats look at cells as they were typed.

use serde::{Deserialize, Serialize};

use crate::{Formula, Function};

const MINOR_WORDS: &str =
    r"( (a|an|and|at|da|de|del|der|di|du|for|in|la|le|of|on|or|the|to|van|von))+ ";
const MISCASED: &str = r"(^|\s)\p{Ll}|^\P{Ll}*\p{Lu}{2}\P{Ll}*$|(^|\s)\p{Lu}{4,}(\s|$)";

/// A way of writing that every cell of a column must follow.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Format {
    Lower,
    Upper,
    Title,
    Trimmed,
    SingleSpaced,
    /// No two cells differ only in letter case or spaces.
    Consistent,
    Email,
    Url,
    Digits,
    /// Numbers with no currency or unit around them.
    Bare,
    Letters,
    Length(u16),
    Longest(u16),
    Shortest(u16),
    Places(u8),
    Rounded(u8),
    /// A date or a time in a pattern such as `DD/MM/YYYY`.
    Written(String),
    /// `#` stands for a digit, `A` for a capital, `a` for a small letter and `?` for either or a
    /// digit. A backslash makes the next character stand for itself.
    Shape(String),
    /// A regular expression for the whole cell.
    Pattern(String),
    Starts(String),
    Ends(String),
    Contains(String),
}

impl Format {
    /// What cells that are one value, however spelled, have in common.
    pub(super) fn plain(text: Formula) -> Formula {
        text.then(Function::Trim, []).then(Function::Lower, [])
    }

    /// The condition that a cell in this format meets. `Consistent` holds within each plain spelling.
    pub fn holds(&self, cell: Formula) -> Formula {
        let text = cell.then(Function::Text, []);
        let matches = |pattern: &str| {
            text.clone()
                .then(Function::RegexMatch, [Formula::value(pattern)])
        };
        let lacks = |pattern: &str| matches(pattern).then(Function::Not, []);
        let length = |test: Function, count: u16| {
            text.clone()
                .then(Function::Len, [])
                .then(test, [Formula::count(count.into())])
        };
        match self {
            Format::Lower => lacks(r"\p{Lu}"),
            Format::Upper => lacks(r"\p{Ll}"),
            // McDonald and Isle of Man pass; a word in small letters does not, nor one in capitals.
            Format::Title => {
                let main_words = text.clone().then(
                    Function::RegexReplace,
                    [MINOR_WORDS, " "].map(Formula::value),
                );
                main_words
                    .then(Function::RegexMatch, [Formula::value(MISCASED)])
                    .then(Function::Not, [])
            }
            Format::Trimmed => lacks(r"^\s|\s$"),
            Format::SingleSpaced => lacks(r"\S\s\s+\S"),
            Format::Consistent => text
                .clone()
                .then(Function::Equal, [text.clone().then(Function::Mode, [])]),
            Format::Email => matches(r"^[^@\s,;]+@[^@\s,;.]+(\.[^@\s,;.]+)+$"),
            Format::Url => matches(r"^(?i)(https?://|www\.)[^\s.]+\.\S+$"),
            Format::Digits => matches("^[0-9]+$"),
            Format::Bare => matches(r"^\s*[-−+]?[0-9.,]+(?:[eE][-+]?[0-9]+)?\s*$"),
            Format::Letters => matches(r"^[\p{L}\p{M} ]+$"),
            Format::Length(count) => length(Function::Equal, *count),
            Format::Longest(count) => length(Function::LessOrEqual, *count),
            Format::Shortest(count) => length(Function::GreaterOrEqual, *count),
            // A comma before three digits marks thousands.
            Format::Places(0) => lacks(r"\.[0-9]|,[0-9]{1,2}([^0-9,]|$)"),
            Format::Places(places) => matches(&format!("[.,][0-9]{{{places}}}[^0-9]*$")),
            Format::Rounded(places) => {
                let number = text.clone().then(Function::NumberIn, []);
                number
                    .clone()
                    .then(Function::Round, [Formula::count((*places).into())])
                    .then(Function::Equal, [number])
            }
            Format::Written(pattern) => {
                let pattern = || [Formula::value(pattern.as_str())];
                let again = text
                    .clone()
                    .then(Function::DateTimeValue, pattern())
                    .then(Function::Text, pattern());
                again
                    .then(Function::Equal, [text.clone()])
                    .fails()
                    .then(Function::Not, [])
            }
            Format::Shape(shape) => matches(&format!("^{}$", shape_pattern(shape))),
            Format::Pattern(pattern) => matches(&format!("^(?:{pattern})$")),
            Format::Starts(part) => matches(&format!("^{}", regex::escape(part))),
            Format::Ends(part) => matches(&format!("{}$", regex::escape(part))),
            Format::Contains(part) => matches(&regex::escape(part)),
        }
    }
}

fn shape_pattern(shape: &str) -> String {
    let mut pattern = String::new();
    let mut marks = shape.chars();
    while let Some(mark) = marks.next() {
        pattern.push_str(&match mark {
            '#' => "[0-9]".to_owned(),
            'A' => r"\p{Lu}".to_owned(),
            'a' => r"\p{Ll}".to_owned(),
            '?' => r"[\p{L}0-9]".to_owned(),
            '\\' => regex::escape(&marks.next().unwrap_or(mark).to_string()),
            _ => regex::escape(&mark.to_string()),
        });
    }
    pattern
}
