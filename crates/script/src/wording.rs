//! Small pieces of English that sentences and messages share.

use std::borrow::Cow;

use unicode_normalization::{IsNormalized, UnicodeNormalization, is_nfc_quick};

/// "1 row", "1,204 rows".
pub fn counted(count: usize, noun: &str) -> String {
    let ending = if count == 1 { "" } else { "s" };
    format!("{} {noun}{ending}", grouped(&count.to_string()))
}

/// Digits in groups of three.
pub fn grouped(digits: &str) -> String {
    let mut text = String::new();
    for (index, digit) in digits.chars().enumerate() {
        if index > 0 && (digits.len() - index).is_multiple_of(3) {
            text.push(',');
        }
        text.push(digit);
    }
    text
}

/// "a", "a and b", "a, b and c"; a long list ends with how many more there are.
pub fn listed<T: ToString>(items: impl IntoIterator<Item = T>) -> String {
    const SHOWN: usize = 8;
    let mut items: Vec<String> = items.into_iter().map(|item| item.to_string()).collect();
    if items.len() > SHOWN + 1 {
        let more = items.split_off(SHOWN).len();
        items.push(format!("{more} more"));
    }
    match items.pop() {
        Some(last) if !items.is_empty() => format!("{} and {last}", items.join(", ")),
        last => last.unwrap_or_default(),
    }
}

/// The text with its first letter in upper case.
pub fn capitalised(text: &str) -> String {
    let mut letters = text.chars();
    letters
        .next()
        .into_iter()
        .flat_map(char::to_uppercase)
        .chain(letters)
        .collect()
}

/// Whether all its letters are below U+0300, where composing changes nothing.
#[inline]
pub fn has_one_spelling(text: &str) -> bool {
    text.is_ascii() || text.bytes().fold(0, u8::max) < 0xcc
}

/// The one spelling of all texts that Unicode calls canonically equal.
#[inline]
pub fn composed(text: &str) -> Cow<'_, str> {
    if has_one_spelling(text) || is_nfc_quick(text.chars()) == IsNormalized::Yes {
        return Cow::Borrowed(text);
    }
    Cow::Owned(text.nfc().collect())
}

/// Spaces of no width, and marks of direction, which come along when text is copied.
pub fn is_unseen(letter: char) -> bool {
    matches!(
        letter,
        '\u{200b}' | '\u{200e}' | '\u{200f}' | '\u{202a}'
            ..='\u{202e}' | '\u{2060}' | '\u{feff}' | '\u{ad}'
    )
}

/// Latin letters lose their accents; other scripts stay as they are.
pub fn without_accents(text: &str) -> Cow<'_, str> {
    if text.is_ascii() {
        return Cow::Borrowed(text);
    }
    let mut plain = String::with_capacity(text.len());
    for letter in text.chars() {
        let latin = letter.is_alphabetic()
            && matches!(letter, '\u{c0}'..='\u{24f}' | '\u{1e00}'..='\u{1eff}');
        match deunicode::deunicode_char(letter) {
            Some(ascii) if latin => plain.push_str(ascii),
            _ if ('\u{300}'..='\u{36f}').contains(&letter) => {}
            _ => plain.push(letter),
        }
    }
    Cow::Owned(plain)
}

/// The known name that `wrong` most likely meant, if any is close.
pub fn nearest<'a>(wrong: &str, known: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    let bare = |name: &str| -> String {
        name.to_lowercase()
            .chars()
            .filter(|c| c.is_alphanumeric())
            .take(100)
            .collect()
    };
    let wrong = bare(wrong);
    let score = |name: &str| {
        let name = bare(name);
        let part =
            wrong.len().min(name.len()) >= 3 && (name.contains(&wrong) || wrong.contains(&name));
        strsim::normalized_damerau_levenshtein(&wrong, &name).max(if part { 0.65 } else { 0.0 })
    };
    let scored = known.into_iter().map(|name| (name, score(name)));
    scored
        .filter(|(_, score)| *score >= 0.6)
        .min_by(|a, b| b.1.total_cmp(&a.1))
        .map(|(name, _)| name)
}

/// `wanted`, or `wanted_2`, `wanted_3`… if it is taken.
pub fn unused(wanted: &str, taken: impl Fn(&str) -> bool) -> String {
    let mut name = wanted.to_owned();
    for number in 2.. {
        if !taken(&name) {
            break;
        }
        name = format!("{wanted}_{number}");
    }
    name
}
