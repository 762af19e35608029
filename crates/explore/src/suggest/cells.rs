//! Faults in columns of text.

use itertools::Itertools;
use reins_script::Columns;
use reins_script::spelling::means_missing;
use reins_script::steps::{Pair, Recode, SplitRows, Trim};

use super::{EXAMPLES, Subject, Suggestion, SuggestionExample, SuggestionKind};
use crate::{ClusterMethod, Remedy};

/// Beside those that mean missing in any column of numbers.
const PLACEHOLDERS: &[&str] = &[
    "?",
    "??",
    "???",
    "..",
    "...",
    "n.d.",
    "#null!",
    "(blank)",
    "(null)",
    "undefined",
];
/// These are as often an answer as a gap.
const ANSWERS: &[&str] = &["none", "nil", "nan"];

pub(super) fn suggest_trimming(subject: &Subject<'_>) -> Option<Suggestion> {
    let is_odd = |text: &str| text.contains("  ") || !text.is_ascii() && text.contains('\u{a0}');
    // Tidying the inside would also join the lines of a cell.
    let inside = !subject.cells_where(|text| is_odd(text.trim())).is_empty()
        && subject
            .cells_where(|text| text.trim().contains('\n'))
            .is_empty();
    let cells =
        subject.cells_where(|text| text.trim().len() < text.len() || inside && is_odd(text));
    let trim = subject.remedy(
        "Trim",
        Trim {
            inside,
            columns: Columns::named([subject.name]),
        },
    );
    subject.suggest(SuggestionKind::Spaces, "Stray spaces", &cells, vec![trim])
}

pub(super) fn suggest_blanks(subject: &Subject<'_>) -> Option<Suggestion> {
    let is_among = |text: &str, words: &[&str]| {
        words
            .iter()
            .any(|word| word.eq_ignore_ascii_case(text.trim()))
    };
    let is_gap = |text: &str| {
        means_missing(text) && !is_among(text, ANSWERS)
            || text == "NaN"
            || is_among(text, PLACEHOLDERS)
    };
    let mut cells = subject.cells_where(is_gap);
    if cells.is_empty() || subject.cover(&cells, 1.0) {
        return None;
    }
    // Among other short codes, NA is Namibia, North America or sodium.
    if subject.cover(
        &subject.cells_where(|text| {
            text.len() <= 4
                && text.starts_with(char::is_uppercase)
                && !is_among(text, &["yes", "no"])
                || is_gap(text)
        }),
        0.9,
    ) {
        cells.retain(|cell| !subject.census.text(*cell).eq_ignore_ascii_case("na"));
    }
    subject.suggest(
        SuggestionKind::Placeholders,
        "Placeholders for missing values",
        &cells,
        vec![blanking_remedy(subject, &cells)],
    )
}

pub(super) fn blanking_remedy(subject: &Subject<'_>, cells: &[usize]) -> Remedy {
    let pair = |cell: &usize| Pair {
        from: subject.census.text(*cell).to_owned(),
        to: String::new(),
    };
    let recode = Recode {
        columns: Columns::named([subject.name]),
        pairs: cells.iter().map(pair).collect(),
        ..Recode::default()
    };
    subject.remedy("Make them blank", recode)
}

pub(super) fn suggest_merging(subject: &Subject<'_>) -> Option<Suggestion> {
    let census = subject.census;
    // Spellings that differ in spaces alone have a suggestion of their own.
    let differs = |a: usize, b: usize| {
        census
            .text(a)
            .split_whitespace()
            .ne(census.text(b).split_whitespace())
    };
    let groups = census.spelling_groups(ClusterMethod::Fingerprint);
    let pairs = groups
        .iter()
        .flat_map(|group| group[1..].iter().map(|cell| (*cell, group[0])));
    let pairs: Vec<(usize, usize)> = pairs.filter(|(cell, kept)| differs(*cell, *kept)).collect();
    let example = |(cell, kept): &(usize, usize)| {
        SuggestionExample::new(census.text(*cell), Some(census.text(*kept)))
    };
    let cells = pairs.iter().map(|(cell, _)| *cell).collect_vec();
    Some(Suggestion {
        examples: pairs.iter().take(EXAMPLES).map(example).collect(),
        facet: None,
        ..subject.suggest(
            SuggestionKind::Variants,
            "Variants of one spelling",
            &cells,
            Vec::new(),
        )?
    })
}

pub(super) fn suggest_splitting(subject: &Subject<'_>) -> Option<Suggestion> {
    let texts = (subject.census.present_cells()).map(|cell| subject.census.text(cell));
    let separator = reins_tidy::find_separator(texts)?;
    let split = SplitRows {
        column: subject.name.to_owned(),
        separator: separator.to_owned(),
    };
    subject.suggest(
        SuggestionKind::SeveralValues,
        "Several values in a cell",
        &subject.cells_where(|text| text.contains(separator)),
        vec![subject.remedy("Split into rows", split)],
    )
}
