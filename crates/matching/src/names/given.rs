//! First names: which are forms of one name, and which only look alike.

use std::sync::LazyLock;

use foldhash::HashMap;

/// Each line of the list holds the forms of one name.
static LINES: LazyLock<HashMap<&str, Vec<usize>>> = LazyLock::new(|| {
    let mut lines: HashMap<&str, Vec<usize>> = HashMap::default();
    for (number, line) in include_str!("given.txt").lines().enumerate() {
        line.split(' ')
            .for_each(|form| lines.entry(form).or_default().push(number));
    }
    lines
});

/// Endings by which a woman's name and a man's differ.
const ENDINGS: [(&str, &str); 16] = [
    ("", "a"),
    ("", "e"),
    ("", "la"),
    ("", "le"),
    ("", "na"),
    ("", "ne"),
    ("", "ia"),
    ("", "ie"),
    ("", "ina"),
    ("", "ine"),
    ("", "ta"),
    ("", "te"),
    ("o", "a"),
    ("er", "ra"),
    ("is", "es"),
    ("us", "a"),
];

/// `None` unless both are known. They are in small letters.
fn share_a_line(a: &str, b: &str) -> Option<bool> {
    let (a, b) = (LINES.get(a)?, LINES.get(b)?);
    Some(a.iter().any(|line| b.contains(line)))
}

pub(crate) fn is_first_name(word: &str) -> bool {
    LINES.contains_key(word)
}

/// Such as Bob and Robert.
pub(crate) fn are_forms_of_one_name(a: &str, b: &str) -> bool {
    share_a_line(a, b) == Some(true)
}

/// Such as Paul and Paula, or Anna and Hanna, which are no slips of typing.
pub(crate) fn may_be_two_names(a: &str, b: &str) -> bool {
    let differ_by = |(his, hers): &(&str, &str)| {
        let is_pair = |a: &str, b: &str| {
            a.strip_suffix(his)
                .is_some_and(|stem| stem.len() > 2 && b.strip_suffix(hers) == Some(stem))
        };
        is_pair(a, b) || is_pair(b, a)
    };
    share_a_line(a, b).map_or_else(
        || ENDINGS.iter().any(differ_by),
        |shares| !shares && strsim::osa_distance(a, b) <= 3,
    )
}
