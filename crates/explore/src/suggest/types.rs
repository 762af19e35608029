//! Numbers and dates that are held as text, spelt in several ways, or far from the rest.

use itertools::Itertools;
use reins_script::spelling::{
    DateOrder, DecimalMark, USUAL_LATEST_YEAR, means_missing, read_date, read_figure,
};
use reins_script::steps::{Convert, DateForm, Pair, Recode};
use reins_script::{Columns, Spelling, Type};
use reins_table::Doubt;

use super::cells::blanking_remedy;
use super::{Subject, Suggestion, SuggestionKind};
use crate::census::quantile;

/// The share of a column that must convert.
const MOSTLY: f64 = 0.8;
const SENTINELS: &[f64] = &[
    99.0, 999.0, 9999.0, 99999.0, 999999.0, 9999999.0, 99.9, 999.9, 9999.9, 999.99, 9999.99,
];
/// Fewer values than this cannot show that one of them is odd.
const FEWEST_VALUES: usize = 8;

/// The cells that pass, if most do. It gives up as soon as too many have failed.
pub(super) fn cells_if_most(
    subject: &Subject<'_>,
    passes: impl Fn(&str) -> bool,
) -> Option<Vec<usize>> {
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

/// A column of amounts is one of numbers already, unless a few of its cells are something else.
pub(super) fn suggest_numbers(subject: &Subject<'_>) -> Option<Suggestion> {
    let census = subject.census;
    let is_figure = |text: &str| {
        [DecimalMark::Point, DecimalMark::Comma]
            .iter()
            .any(|mark| read_figure(text, *mark).is_some())
    };
    (census.kind() == Type::Text).then(|| cells_if_most(subject, is_figure))??;
    let cells = census.cells.odd_cells()?;
    let pair = |cell: usize| Pair {
        from: census.text(cell).to_owned(),
        to: String::new(),
    };
    let blank = Recode {
        columns: Columns::named([subject.name]),
        pairs: cells.iter().copied().map(pair).collect(),
        ..Recode::default()
    };
    subject.suggest(
        SuggestionKind::Numbers,
        "Other text among numbers",
        &cells,
        vec![subject.remedy("Leave those cells blank", blank)],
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
                ..Spelling::default()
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
pub(super) fn date_format(date: &str) -> String {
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
