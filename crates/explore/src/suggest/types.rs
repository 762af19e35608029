//! Numbers and dates that are held as text, spelt in several ways, or far from the rest.

use itertools::Itertools;
use reins_script::spelling::{
    DateOrder, DecimalMark, USUAL_LATEST_YEAR, means_missing, read_date, read_number_within,
};
use reins_script::steps::{Convert, DateForm};
use reins_script::{Spelling, Type};
use reins_table::Doubt;

use super::cells::blanking_remedy;
use super::{Subject, Suggestion, SuggestionKind};
use crate::census::quantile;

/// The share of a column that must convert.
const MOSTLY: f64 = 0.8;
const UNITS: &str = "kg g mg lb lbs oz km m cm mm mi ft in l ml h hr hrs min s usd eur gbp chf kr kwh c f years yrs days";
const SIGNS: &str = "$€£¥₹%°~≈()-−";
const SENTINELS: &[f64] = &[
    99.0, 999.0, 9999.0, 99999.0, 999999.0, 9999999.0, 99.9, 999.9, 9999.9, 999.99, 9999.99,
];
/// Fewer values than this cannot show that one of them is odd.
const FEWEST_VALUES: usize = 8;

/// Whether only signs and units stand around the number. `G-104` and `12B` are codes.
fn is_amount(text: &str) -> bool {
    let (Some(start), Some(end)) = (
        text.find(|c: char| c.is_ascii_digit()),
        text.rfind(|c: char| c.is_ascii_digit()),
    ) else {
        return false;
    };
    let is_fringe = |fringe: &str, shortest: usize| {
        let word =
            fringe.trim_matches(|c: char| c.is_whitespace() || c == '.' || SIGNS.contains(c));
        word.is_empty()
            || word.len() >= shortest
                && UNITS.split(' ').any(|unit| unit.eq_ignore_ascii_case(word))
    };
    let after = &text[end + 1..];
    let is_code = matches!(text.as_bytes()[start..], [b'0', b'0'..=b'9', ..])
        || text.bytes().filter(u8::is_ascii_digit).count() > 15;
    !is_code
        && is_fringe(&text[..start], 3)
        && is_fringe(
            after,
            if after.starts_with(char::is_uppercase) {
                2
            } else {
                1
            },
        )
}

/// The unit or currency of an amount, in the singular.
fn unit(amount: &str) -> String {
    let letters: String = amount
        .chars()
        .filter(|c| c.is_alphabetic() || "$€£¥₹%".contains(*c))
        .collect();
    let letters = letters.to_lowercase();
    letters
        .strip_suffix('s')
        .filter(|rest| !rest.is_empty())
        .unwrap_or(&letters)
        .to_owned()
}

/// The cells that pass, if most do. It gives up as soon as too many have failed.
fn cells_if_most(subject: &Subject<'_>, passes: impl Fn(&str) -> bool) -> Option<Vec<usize>> {
    let census = subject.census;
    let cells = census
        .present_cells()
        .filter(|cell| !means_missing(census.text(*cell)));
    let mut spare = (census.count_rows(cells.clone()) as f64 * (1.0 - MOSTLY)).round() as usize;
    let mut passed = Vec::new();
    for cell in cells {
        match passes(census.text(cell)) {
            true => passed.push(cell),
            false => spare = spare.checked_sub(census.counts[cell] as usize)?,
        }
    }
    Some(passed)
}

pub(super) fn suggest_numbers(subject: &Subject<'_>) -> Option<Suggestion> {
    let census = subject.census;
    let is_padded =
        |text: &str| text.starts_with('+') || matches!(text.as_bytes(), [b'0', b'0'..=b'9', ..]);
    if census.kind() != Type::Text
        || census
            .present_cells()
            .any(|cell| is_padded(census.text(cell)))
    {
        return None;
    }
    let with = |mark: DecimalMark| {
        let cells = cells_if_most(subject, |text| {
            is_amount(text) && read_number_within(text, Some(mark)).is_some()
        })?;
        Some((cells, mark))
    };
    let readings = [DecimalMark::Comma, DecimalMark::Point]
        .into_iter()
        .filter_map(with);
    let (cells, mark) = readings.max_by_key(|(cells, _)| cells.len())?;
    // Without their units, 5 kg and 300 g would no longer compare.
    let mut units = cells
        .iter()
        .map(|cell| unit(census.text(*cell)))
        .filter(|unit| !unit.is_empty());
    if !units.all_equal() {
        return None;
    }
    let is_bare = |cell: &usize| {
        census
            .text(*cell)
            .trim()
            .bytes()
            .all(|byte| byte.is_ascii_digit() || b"-.,".contains(&byte))
    };
    let convert = Convert {
        strip: !cells.iter().all(is_bare),
        decimal_comma: mark == DecimalMark::Comma,
        ..Convert::new(subject.name, Type::Decimal)
    };
    // Plain numbers that are text all the same were made text on purpose.
    if !convert.strip && subject.cover(&cells, 1.0) {
        return None;
    }
    subject.suggest(
        SuggestionKind::Numbers,
        "Numbers held as text",
        &cells,
        vec![subject.remedy("Convert to numbers", convert)],
    )
}

pub(super) fn suggest_dates(subject: &Subject<'_>) -> Option<Suggestion> {
    let census = subject.census;
    let read = |text: &str, date_order: Option<DateOrder>| {
        read_date(
            text,
            &Spelling {
                date_order,
                latest_year: Some(USUAL_LATEST_YEAR),
                decimal_mark: None,
            },
        )
    };
    let (day, month) = (Some(DateOrder::DayFirst), Some(DateOrder::MonthFirst));
    let cells = match census.kind() {
        // Version numbers such as 1.2.10 read as dates too, so a year must be written out somewhere.
        Type::Text => cells_if_most(subject, |text| {
            text.len() >= 8 && read(text, day).or(read(text, month)).is_some()
        })?,
        Type::Date => census.present_cells().collect(),
        _ => return None,
    };
    let styles = cells
        .iter()
        .unique_by(|cell| date_format(census.text(**cell)))
        .copied()
        .collect_vec();
    let title = match (census.kind(), census.cells.reading().doubt) {
        (Type::Date, Some(Doubt::DateOrder)) => "Dates that could be day or month first",
        _ if styles.len() > 1 => "Dates in several formats",
        (Type::Text, _) => "Dates held as text",
        _ => return None,
    };
    let fits = |order: Option<DateOrder>| {
        cells
            .iter()
            .all(|cell| read(census.text(*cell), order).is_some())
    };
    let convert = |text: &str, order: DateForm| {
        subject.remedy(
            text,
            Convert {
                order,
                ..Convert::new(subject.name, Type::Date)
            },
        )
    };
    let remedies = match (fits(None), fits(day), fits(month)) {
        (false, true, true) => vec![
            convert("Day first", DateForm::DayFirst),
            convert("Month first", DateForm::MonthFirst),
        ],
        (false, true, false) => vec![convert("Convert to dates", DateForm::DayFirst)],
        (false, false, true) => vec![convert("Convert to dates", DateForm::MonthFirst)],
        _ => vec![convert("Convert to dates", DateForm::Unstated)],
    };
    let is_odd = |cell: &usize| date_format(census.text(*cell)) != "Y-9-9";
    // One of each format comes first, to be the examples.
    let odd = styles
        .into_iter()
        .chain(cells.iter().copied())
        .unique()
        .filter(is_odd)
        .collect_vec();
    subject.suggest(
        SuggestionKind::Dates,
        title,
        if odd.is_empty() { &cells } else { &odd },
        remedies,
    )
}

/// A date's format, whatever its day: Y for a full year, 9 for another number, a for a word.
fn date_format(date: &str) -> String {
    let symbol = |c: char| {
        if c.is_ascii_digit() {
            '9'
        } else if c.is_alphabetic() {
            'a'
        } else {
            c
        }
    };
    let runs = date.trim().chars().map(symbol).dedup_with_count();
    runs.map(|run| if run == (4, '9') { 'Y' } else { run.1 })
        .collect()
}

/// Placeholders such as 9999, and else values that a wide gap parts from nearly all the others.
pub(super) fn flag_outliers(subject: &Subject<'_>) -> Option<Suggestion> {
    let census = subject.census;
    let ordered = Some(census)
        .filter(|census| census.kind().is_number() && census.cells.reading().doubt.is_none())?
        .sorted_cells();
    let rows = census.count_rows(census.present_cells());
    if rows < FEWEST_VALUES || ordered.len() < 4 {
        return None;
    }
    let (low, high) = (ordered[0], ordered[ordered.len() - 1]);
    let is_sentinel = |entry: &(f64, u32)| SENTINELS.contains(&entry.0.abs());
    let rest =
        &ordered[usize::from(is_sentinel(&low))..ordered.len() - usize::from(is_sentinel(&high))];
    let (least, most) = (rest[0].0, rest[rest.len() - 1].0);
    let is_apart = |entry: &(f64, u32)| {
        (entry.0 - most).max(least - entry.0) > 2.0 * (most - least)
            || entry.0 < 0.0 && least >= 0.0
    };
    let cells = [low, high]
        .iter()
        .filter(|entry| is_sentinel(entry) && is_apart(entry))
        .map(|entry| entry.1 as usize)
        .collect_vec();
    if !cells.is_empty() {
        return subject.suggest(
            SuggestionKind::Placeholders,
            "Placeholders for missing values",
            &cells,
            vec![blanking_remedy(subject, &cells)],
        );
    }
    let middle = quantile(ordered, &census.counts, 0.5)?.0;
    let few = (rows / 100).clamp(1, 20).min(ordered.len() / 4);
    let beyond_gap = |end: Vec<(f64, u32)>, spread: f64| {
        let is_gap = |at: &usize| {
            (end[at - 1].0 - middle).abs() > 8.0 * (end[*at].0 - middle).abs().max(spread)
        };
        let count = (1..end.len()).rev().find(is_gap).unwrap_or(0);
        end.into_iter().take(count).map(|(_, cell)| cell as usize)
    };
    let spread = ordered[ordered.len() * 3 / 4 - 1].0 - ordered[ordered.len() / 4].0;
    let top = beyond_gap(
        ordered.iter().rev().take(few + 1).copied().collect(),
        spread,
    );
    let cells = top
        .chain(beyond_gap(ordered[..=few].to_vec(), spread))
        .collect_vec();
    let found = subject.suggest(
        SuggestionKind::Outliers,
        "Values far from the rest",
        &cells,
        Vec::new(),
    )?;
    (found.count <= few).then(|| Suggestion {
        remedies: vec![blanking_remedy(subject, &cells)],
        ..found
    })
}
