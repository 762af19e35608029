//! What a column's name says: whether it names a variable, or is a value of one.

use reins_script::NameParts;
use reins_script::spelling::{DecimalMark, month_name, read_band, weekday_name};

use crate::shape::{is_moment, is_year};

/// Words that come with a number to make a time, each with the name of that variable.
const PERIODS: &[(&str, &str)] = &[
    ("year", "year"),
    ("yr", "year"),
    ("fy", "year"),
    ("quarter", "quarter"),
    ("qtr", "quarter"),
    ("month", "month"),
    ("week", "week"),
    ("wk", "week"),
    ("day", "day"),
];
/// What programs call a column that has no name, before its number.
const UNNAMED: &[&str] = &["column", "col", "unnamed", "field"];
const SUMMARIES: &[&str] = &[
    "total", "totals", "sum", "all", "overall", "average", "avg", "mean",
];
/// The words of answers and of groups of people, which are values wherever they stand.
const ANSWERS: &str = "very strongly somewhat slightly extremely not nor neither agree disagree neutral \
    excellent good fair poor bad satisfactory satisfied dissatisfied likely unlikely important never \
    rarely sometimes often always yes no maybe unsure male female males females men women boys girls";
/// Words that say what is measured, or how.
const MEASURES: &str =
    "% $ € £ count number no min max median std sd rate ratio percent cent age size price cost";

pub(crate) fn is_answer(name: &NameParts<'_>) -> bool {
    (name.parts.iter()).all(|part| ANSWERS.split(' ').any(|word| word == part))
}

/// Whether a text sounds like the name of a variable.
pub(crate) fn is_measure(text: &str) -> bool {
    let name = NameParts::of(text);
    let is_in = |word: &str| match word.starts_with(char::is_alphabetic) {
        true => name.parts.iter().any(|part| part == word),
        false => text.contains(word),
    };
    is_summary(&name) || MEASURES.split(' ').any(is_in)
}

pub(crate) fn is_number(part: &str) -> bool {
    part.starts_with(char::is_numeric)
}

/// Whether this part of a name is of the kind that counts through a series.
pub(crate) fn is_counter(part: &str) -> bool {
    is_number(part) || part.len() > 2 && (month_name(part).or(weekday_name(part))).is_some()
}

pub(crate) fn is_unnamed(name: &NameParts<'_>) -> bool {
    matches!(&name.parts[..], [word, number] if UNNAMED.contains(&word.as_str()) && is_number(number))
}

/// Whether the column seems to sum up its neighbours.
pub(crate) fn is_summary(name: &NameParts<'_>) -> bool {
    name.parts
        .iter()
        .any(|part| SUMMARIES.contains(&part.as_str()))
}

/// The variable that the name is a value of, if it is a time such as `2019`, `Jan` or `wk1`.
pub(crate) fn time_variable(name: &str) -> Option<&'static str> {
    let parts = NameParts::of(name).parts;
    let is_a_year = |part: &str| part.parse().is_ok_and(is_year);
    let period = |word: &str| {
        PERIODS
            .iter()
            .find(|(known, _)| *known == word)
            .map(|(_, period)| *period)
    };
    match &parts.iter().map(String::as_str).collect::<Vec<_>>()[..] {
        [year] | ["x" | "y", year] if is_a_year(year) => Some("year"),
        [word, number] if period(word).is_some() && is_number(number) => period(word),
        [word]
            if is_counter(word) && weekday_name(word).is_some() && month_name(word).is_none() =>
        {
            Some("day")
        }
        [word] | [word, _] | [_, word]
            if month_name(word).is_some() && parts.iter().all(|part| is_counter(part)) =>
        {
            Some("month")
        }
        ["q", _, year] | [year, "q", _] if is_number(year) => Some("quarter"),
        _ if is_moment(name) => Some("date"),
        [year, rest] if is_a_year(year) && is_number(rest) => Some("period"),
        _ => None,
    }
}

/// Whether the name is a number or a band, such as `3`, `<$10k` or `65 and over`.
pub(crate) fn is_figure(name: &str) -> bool {
    let parts = NameParts::of(name).parts;
    let is_word = |part: &String| part.starts_with(char::is_alphabetic);
    let first = parts.iter().find(|part| is_word(part) || is_number(part));
    first.is_some_and(|first| is_number(first))
        && parts.iter().all(|part| !is_word(part) || part.len() <= 2)
        || read_band(name, DecimalMark::Point).is_some()
}

pub(crate) fn is_value(name: &str) -> bool {
    time_variable(name).is_some() || is_figure(name)
}
