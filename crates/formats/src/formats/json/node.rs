//! JSON one level at a time, so that numbers keep every digit as it was written.

use std::borrow::Cow;
use std::fmt;

use serde::de::{MapAccess, Visitor};
use serde::{Deserialize, Deserializer};
use serde_json::value::RawValue;

pub type Members<'a> = Vec<(Cow<'a, str>, &'a RawValue)>;

#[derive(Deserialize)]
struct Text<'a>(#[serde(borrow)] Cow<'a, str>);

struct InOrder;

impl<'a> Visitor<'a> for InOrder {
    type Value = Members<'a>;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("an object")
    }

    fn visit_map<M: MapAccess<'a>>(self, mut map: M) -> Result<Members<'a>, M::Error> {
        std::iter::from_fn(|| map.next_entry::<Text, _>().transpose())
            .map(|entry| entry.map(|(key, value)| (key.0, value)))
            .collect()
    }
}

pub fn is_object(value: &RawValue) -> bool {
    value.get().starts_with('{')
}

pub fn is_list(value: &RawValue) -> bool {
    value.get().starts_with('[')
}

/// An object's members in order, repeated keys included.
pub fn members(value: &RawValue) -> Option<Members<'_>> {
    is_object(value)
        .then(|| {
            serde_json::Deserializer::from_str(value.get())
                .deserialize_map(InOrder)
                .ok()
        })
        .flatten()
}

pub fn items(value: &RawValue) -> Option<Vec<&RawValue>> {
    is_list(value)
        .then(|| serde_json::from_str(value.get()).ok())
        .flatten()
}

/// The value as a cell. A list or an object stays JSON, on one line.
pub fn cell(value: &RawValue) -> Cow<'_, str> {
    let json = value.get();
    match json.as_bytes()[0] {
        b'n' => Cow::Borrowed(""),
        b'"' => serde_json::from_str::<Text>(json)
            .map_or(Cow::Borrowed(&json[1..json.len() - 1]), |text| text.0),
        b'[' | b'{' => Cow::Owned(compact(json)),
        // A column would take 1e5 for a code.
        b'-' | b'0'..=b'9' if json.contains(['e', 'E']) && !json[1..].contains(['+', '-']) => {
            Cow::Owned(json.replace(['e', 'E'], "e+"))
        }
        _ => Cow::Borrowed(json),
    }
}

/// Each letter, and whether it stands outside every string.
pub fn chars_outside_strings(json: &str) -> impl Iterator<Item = (usize, char, bool)> {
    let (mut is_in_text, mut is_escaped) = (false, false);
    json.char_indices().map(move |(at, letter)| {
        is_in_text ^= letter == '"' && !is_escaped;
        is_escaped = letter == '\\' && !is_escaped;
        (at, letter, !is_in_text)
    })
}

fn compact(json: &str) -> String {
    chars_outside_strings(json)
        .filter(|(_, letter, is_outside)| !(*is_outside && letter.is_ascii_whitespace()))
        .map(|(_, letter, _)| letter)
        .collect()
}
