//! JSON as programs and people write it, where the standard does not allow that.

use itertools::Itertools;
use serde::de::IgnoredAny;

use super::node::chars_outside_strings;

/// What Python and JavaScript write for numbers that JSON lacks, and what takes their place.
const NUMBERS: [(&str, &str); 3] = [
    ("NaN", "null"),
    ("-Infinity", "\"-Infinity\""),
    ("Infinity", "\"Infinity\""),
];

/// `None` if there are none of `NUMBERS`.
pub fn replace_nonstandard_numbers(json: &str) -> Option<String> {
    let (mut repaired, mut done) = (String::new(), 0);
    for (at, ..) in chars_outside_strings(json).filter(|(.., is_outside)| *is_outside) {
        if let Some((word, standard)) = NUMBERS
            .iter()
            .find(|(word, _)| json[at..].starts_with(word))
            && at >= done
        {
            repaired.extend([&json[done..at], standard]);
            done = at + word.len();
        }
    }
    (done > 0).then(|| repaired + &json[done..])
}

/// Without comments, last commas and the fence of a chat message, if that makes it whole.
pub fn strip_comments(json: &str) -> Option<String> {
    let unfenced = |line| Some(line).filter(|line: &&str| !line.starts_with("```"));
    let mut bare = json
        .lines()
        .map(|line| unfenced(line).unwrap_or_default())
        .join("\n");
    // A comment that never closes would take the rest of the file with it.
    bare.push_str("\n0");
    json_strip_comments::strip(&mut bare).ok()?;
    bare.pop().filter(|last| *last == '0')?;
    let bare = replace_nonstandard_numbers(&bare).unwrap_or(bare);
    let mut values = serde_json::Deserializer::from_str(&bare).into_iter::<IgnoredAny>();
    (!bare.trim().is_empty() && values.all(|value| value.is_ok())).then_some(bare)
}
