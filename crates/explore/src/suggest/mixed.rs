//! Columns in which one thing is written in several ways, and cells that are no data at all.

use itertools::Itertools;
use reins_script::spelling::{DateOrder, DecimalMark, read_boolean, read_date_time, read_figure};
use reins_script::steps::{Convert, DateForm, Pair, Recode};
use reins_script::{Columns, Spelling, Type};
use reins_table::Doubt;

use super::cells::blanking_remedy;
use super::types::{cells_if_most, date_format};
use super::{Subject, Suggestion, SuggestionKind};
use crate::ClusterMethod;

const SPREADSHEET_ERRORS: &[&str] = &[
    "#REF!", "#VALUE!", "#DIV/0!", "#NAME?", "#NUM!", "#SPILL!", "#CALC!",
];
/// A column with more different values is no list of categories, and slow to compare.
const MOST_CATEGORIES: usize = 2_000;
/// Shorter words that are a letter apart are often different words.
const SHORTEST_MISSPELLING: usize = 7;
/// So many times commoner is the right spelling, at least.
const LEAD: u32 = 3;

pub(super) fn suggest_errors(subject: &Subject<'_>) -> Option<Suggestion> {
    let cells = subject.cells_where(|text| SPREADSHEET_ERRORS.contains(&text.trim()));
    let remedies = vec![blanking_remedy(subject, &cells)];
    subject.suggest(
        SuggestionKind::Placeholders,
        "Errors from a spreadsheet",
        &cells,
        remedies,
    )
}

/// Which unit is wanted, and at what rate, is not in the table, so there is no remedy.
pub(super) fn suggest_units(subject: &Subject<'_>) -> Option<Suggestion> {
    let census = subject.census;
    let reading = census.cells.reading();
    let is_mixed = matches!(reading.doubt, Some(Doubt::Unit | Doubt::Currency));
    let mark = is_mixed.then(|| reading.spelling.decimal_mark.unwrap_or(DecimalMark::Point))?;
    let unit = |cell: usize| Some(read_figure(census.text(cell), mark)?.unit?.symbol());
    let by_unit = census
        .present_cells()
        .filter_map(|cell| Some((unit(cell)?, cell)))
        .into_group_map();
    let rarest_first = by_unit
        .into_values()
        .sorted_by_key(|cells| (census.count_rows(cells.clone()), cells[0]));
    let odd = rarest_first.dropping_back(1).concat();
    subject.suggest(
        SuggestionKind::Numbers,
        "Amounts in several units or currencies",
        &odd,
        Vec::new(),
    )
}

pub(super) fn suggest_yes_and_no(subject: &Subject<'_>) -> Option<Suggestion> {
    let census = subject.census;
    let is_answer = |text: &str| read_boolean(text).is_some();
    let cells = cells_if_most(subject, is_answer)
        .filter(|_| matches!(census.kind(), Type::Text | Type::Boolean))?;
    let commonest_first = cells
        .into_iter()
        .sorted_by_key(|cell| std::cmp::Reverse(census.counts[*cell]));
    let answers = commonest_first.into_group_map_by(|cell| read_boolean(census.text(*cell)));
    let pairs = answers
        .values()
        .flat_map(|same| same[1..].iter().map(|cell| (*cell, same[0])));
    respell(
        subject,
        "Yes and no in several spellings",
        &pairs.sorted().collect_vec(),
    )
}

pub(super) fn suggest_misspellings(subject: &Subject<'_>) -> Option<Suggestion> {
    let census = subject.census;
    if census.counts.len() > MOST_CATEGORIES {
        return None;
    }
    let is_slip = |(cell, kept): &(usize, usize)| {
        let (text, right) = (census.text(*cell), census.text(*kept));
        let longest_word = |text: &str| {
            text.split_whitespace()
                .max_by_key(|word| word.len())
                .map(str::to_lowercase)
        };
        // A plural, or “Group B” beside “Group A”, differs at its end or outside its main word.
        right.len() >= SHORTEST_MISSPELLING
            && census.counts[*cell] * LEAD <= census.counts[*kept]
            && text.trim().chars().last() == right.trim().chars().last()
            && longest_word(text) != longest_word(right)
    };
    let groups = census.spelling_groups(ClusterMethod::Typos);
    let pairs = groups
        .iter()
        .flat_map(|group| group[1..].iter().map(|cell| (*cell, group[0])));
    respell(
        subject,
        "Likely misspellings",
        &pairs.filter(is_slip).collect_vec(),
    )
}

/// Offers to write the first cell of each pair as the second.
fn respell(subject: &Subject<'_>, title: &str, pairs: &[(usize, usize)]) -> Option<Suggestion> {
    let text = |cell: usize| subject.census.text(cell).to_owned();
    let recode = Recode {
        columns: Columns::named([subject.name]),
        pairs: pairs
            .iter()
            .map(|(from, to)| Pair {
                from: text(*from),
                to: text(*to),
            })
            .collect(),
        ..Recode::default()
    };
    let cells = pairs.iter().map(|(cell, _)| *cell).collect_vec();
    let remedies = vec![subject.remedy("Use the usual spelling", recode)];
    subject.suggest(SuggestionKind::Spellings, title, &cells, remedies)
}

pub(super) fn suggest_moments(subject: &Subject<'_>) -> Option<Suggestion> {
    let census = subject.census;
    let reads = |text: &str, order: DateOrder| {
        read_date_time(
            text,
            &Spelling {
                date_order: Some(order),
                ..Spelling::default()
            },
        )
        .is_some()
    };
    let is_moment = |text: &str| {
        text.contains(':')
            && (reads(text, DateOrder::DayFirst) || reads(text, DateOrder::MonthFirst))
    };
    let cells = cells_if_most(subject, is_moment)
        .filter(|_| matches!(census.kind(), Type::Text | Type::DateTime))?;
    let day_format = |cell: &usize| {
        date_format(census.text(*cell))
            .split([':', ' '])
            .next()
            .map(str::to_owned)
    };
    let firsts = cells.iter().copied().unique_by(day_format).collect_vec();
    let orders = [
        ("Day first", DateOrder::DayFirst, DateForm::DayFirst),
        ("Month first", DateOrder::MonthFirst, DateForm::MonthFirst),
    ];
    let fitting = orders
        .into_iter()
        .filter(|(_, order, _)| cells.iter().all(|cell| reads(census.text(*cell), *order)));
    let remedies = fitting.map(|(text, _, order)| {
        subject.remedy(
            text,
            Convert {
                order,
                ..Convert::new(subject.name, Type::DateTime)
            },
        )
    });
    let shown = firsts.iter().chain(&cells).copied().unique().collect_vec();
    (firsts.len() > 1).then(|| {
        subject.suggest(
            SuggestionKind::Dates,
            "Dates and times in several formats",
            &shown,
            remedies.collect(),
        )
    })?
}
