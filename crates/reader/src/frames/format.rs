//! Formats of dates and numbers.

use reins_script::spelling::{DateOrder, Spelling, format_value, read_date};
use reins_script::steps::Target;
use reins_script::{Columns, Value, steps};

use super::Steps;
use super::clean::without_example;
use super::convert::{as_numbers, take_order};
use super::round::take_places;
use crate::clause::Clause;
use crate::mention::names;
use crate::profile::{Nature, Profile};
use crate::sense::Sense::*;
use crate::token::Literal;

const DATE_PATTERNS: &[&str] = &[
    "YYYY-MM-DD",
    "DD/MM/YYYY",
    "MM/DD/YYYY",
    "D MMMM YYYY",
    "MMMM D, YYYY",
    "D MMM YYYY",
    "MMM D, YYYY",
    "DD MMM YYYY",
    "DD-MMM-YYYY",
    "DD.MM.YYYY",
    "DD-MM-YYYY",
    "MM-DD-YYYY",
    "YYYY/MM/DD",
    "D/M/YYYY",
    "M/D/YYYY",
];

pub(super) fn format(c: &mut Clause<'_>) -> Steps {
    let order = take_order(c);
    let pattern = date_pattern(c).or_else(|| number_pattern(c))?;
    let of_numbers = pattern.contains('0');
    c.accept(&[Format, Convert, Replace, Iso, Handle, Instead, Same, Rename]);
    without_example(c);
    let suits: fn(&Profile) -> bool = if of_numbers {
        Profile::is_number
    } else {
        |column| column.is_date() || column.nature == Nature::Time
    };
    let columns = c.targets(suits, false)?;
    let columns = if columns == Columns::All {
        Columns::Named(names(&c.sheet().such(suits)))
    } else {
        columns
    };
    c.accept(&[DateWord]);
    let is_text = c
        .resolved(&columns)
        .iter()
        .any(|column| column.nature == Nature::DateText);
    let is_standard = pattern == "YYYY-MM-DD";
    let read = (is_text || order.is_some() || is_standard).then(|| {
        c.step(steps::Convert {
            columns: columns.clone(),
            to: Target::Date,
            order: order.unwrap_or_default(),
            ..Default::default()
        })
    });
    let write = (!is_standard).then(|| {
        c.step(steps::Format {
            columns: columns.clone(),
            pattern,
        })
    });
    Some(
        as_numbers(c, &columns)
            .into_iter()
            .chain(read)
            .chain(write)
            .collect(),
    )
}

pub(super) fn date_pattern(c: &mut Clause<'_>) -> Option<String> {
    let is_pattern = |text: &str| {
        text.len() > 3
            && text.to_lowercase().contains("yy")
            && text.chars().all(|letter| "ymdYMD-/., ".contains(letter))
    };
    if let Some(at) = c.all().rfind(|at| {
        c.is_free(*at)
            && (c.term(*at).literal() == Some(&Literal::Pattern) || is_pattern(&c.term(*at).text))
    }) {
        c.mark(at);
        let pattern = c.term(at).text.to_uppercase().replace("MON", "MMM");
        return Some(if pattern.contains(':') {
            pattern.to_lowercase()
        } else {
            pattern
        });
    }
    if let Some(pattern) = c.take_among(&[
        (Iso, "YYYY-MM-DD"),
        (DayFirst, "DD/MM/YYYY"),
        (MonthFirst, "MM/DD/YYYY"),
    ]) {
        return Some(pattern.to_owned());
    }
    let example = c
        .all()
        .find(|at| c.term(c.previous(*at)).is_any(&[Example, As]) && c.period_at(*at).is_some());
    let (start, end) = example
        .and_then(|at| Some((at, c.period_at(at)?.1)))
        .or_else(|| {
            (c.says(&[Tidy, Same, Format]) && c.says(&[DateWord, Format])).then_some((0, 0))
        })?;
    let text = c.take_range(start..end);
    let days = [DateOrder::DayFirst, DateOrder::MonthFirst].map(|order| {
        read_date(
            &text,
            &Spelling {
                date_order: Some(order),
                ..Spelling::default()
            },
        )
    });
    let fits = |pattern: &&&str| {
        text.is_empty()
            || days
                .iter()
                .flatten()
                .any(|day| format_value(&Value::Date(*day), pattern).eq_ignore_ascii_case(&text))
    };
    c.take_at(c.previous(start), &[Example]);
    c.strain += if text.is_empty() { 40 } else { 0 };
    c.choose(
        "Which format should the dates have?",
        DATE_PATTERNS
            .iter()
            .filter(fits)
            .map(|pattern| (*pattern, (*pattern).to_owned())),
    )
}

fn number_pattern(c: &mut Clause<'_>) -> Option<String> {
    let quoted = c.all().find(|at| {
        c.term(*at).is_quoted()
            && c.term(*at).text.contains(['#', '0'])
            && c.term(*at)
                .text
                .chars()
                .all(|letter| "#0,.$€£%".contains(letter))
    });
    if let Some(at) = quoted.filter(|_| c.says(&[Format])) {
        return c.take_text(at);
    }
    (c.says(&[Format, Thousands]) || c.says(&[As]) && c.says(&[Show, Make])).then_some(())?;
    let places = take_places(c).map(|places| "0".repeat(places.unsigned_abs().into()));
    let decimals = |usual: &str| {
        Some(places.clone().unwrap_or_else(|| usual.to_owned()))
            .filter(|zeros| !zeros.is_empty())
            .map(|zeros| format!(".{zeros}"))
            .unwrap_or_default()
    };
    if let Some(at) = c.take(&[Currency]) {
        let sign = [("eur", "€"), ("pound", "£"), ("gbp", "£")]
            .iter()
            .find(|(word, _)| c.term(at).word.starts_with(word))
            .map_or("$", |(_, sign)| sign);
        return Some(format!("{sign}#,##0{}", decimals("00")));
    }
    if c.accept(&[Thousands]) {
        c.accept(&[Add]);
        return Some(format!("#,##0{}", decimals("")));
    }
    if c.accept(&[Share]) {
        Some(format!("0{}%", decimals("")))
    } else {
        places.as_ref().map(|_| format!("0{}", decimals("")))
    }
}
