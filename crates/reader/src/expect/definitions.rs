//! Columns that follow from others: by arithmetic, from dates, or as parts of a text.

use itertools::Itertools;
use reins_script::{Formula, Function, Type};
use rust_decimal::Decimal;

use super::cue::Cue;
use super::draft::Draft;
use super::part::Part;
use super::rules::relation;
use crate::condition::number;
use crate::cost::DOUBT;
use crate::profile::Profile;
use crate::sense::Sense::*;

const SEPARATORS: [&str; 8] = [" ", ", ", "-", " - ", "_", "/", ".", ""];
const TRIED_ROWS: usize = 200;
const DATE_PARTS: [(&str, Function); 4] = [
    ("year", Function::Year),
    ("quarter", Function::Quarter),
    ("month", Function::Month),
    ("day", Function::Day),
];

pub(super) fn defined(part: &Part) -> Vec<Draft> {
    if part.is_restricted()
        || part.says(&[Per, Running, Moving, Group, Remove, Keep]) && !part.has(Cue::Modal)
        || part.has(Cue::Denial)
    {
        return Vec::new();
    }
    let named = part
        .columns(part.body(), Profile::any)
        .into_iter()
        .filter(|(at, _)| part.linked(*at).len() == 1)
        .collect_vec();

    let is_goal = |at: usize| {
        part.introduces(at) || part.term(part.skip_back(at, &[New, ColumnWord])).word == "into"
    };
    let target = named
        .iter()
        .find(|(_, column)| part.is_new(column))
        .or_else(|| named.iter().find_or_first(|(at, _)| is_goal(*at)));
    let Some((at, target)) = target.copied() else {
        return Vec::new();
    };
    let sources = named
        .iter()
        .map(|(_, column)| *column)
        .filter(|column| column.name != target.name)
        .unique_by(|column| &column.name)
        .collect_vec();
    let last = named.last().filter(|(last, _)| {
        *last != at
            && part
                .term(part.previous(*last))
                .is_any(&[Equals, Is, To, Matching])
    });
    let computed = computed(part, at, target)
        .or_else(|| last.and_then(|(at, target)| computed(part, *at, target)));
    computed
        .or_else(|| of_dates(part, target, &sources))
        .map_or_else(|| of_texts(part, target, &sources), |draft| vec![draft])
}

fn computed<'a>(part: &Part<'a>, at: usize, target: &'a Profile) -> Option<Draft> {
    let mut clause = part.clause.clone();
    clause.mark(at);
    let from = if part.is_command() && part.term(part.opening()).is(Add) {
        part.opening() + 1
    } else {
        0
    };
    let formula = clause
        .calculation(from..part.body().end)
        .filter(|formula| {
            target.is_number() && !formula.columns().contains(&target.name.as_str())
        })?;
    let is_left = |at: &usize| clause.cost_of(*at) >= DOUBT;
    let rounds = |at: usize| part.term(at + 1).is(Decimals);
    let matters = |at: usize| {
        part.is_name(at)
            && part
                .linked(at)
                .iter()
                .all(|column| column.name != target.name)
            || part.term(at).literal().is_some() && !rounds(at)
            || part.term(at).is_any(&[
                Share, Plus, Minus, Times, Over, Not, RoundUp, RoundDown, Above, Below, AtLeast,
                AtMost, After, Before,
            ])
    };
    if part.body().filter(is_left).any(matters) {
        return None;
    }
    let places = target
        .cells
        .iter()
        .filter_map(|cell| cell.split_once('.'))
        .map(|(_, digits)| digits.bytes().take_while(u8::is_ascii_digit).count())
        .max();
    // The cells may be rounded, if only to as many places as they show.
    let slack = number(Decimal::new(5, places.unwrap_or(0).min(8) as u32 + 1));
    let near = |value: Formula| {
        relation(
            target
                .value()
                .then(Function::Subtract, [value])
                .then(Function::Abs, [])
                .then(Function::LessOrEqual, [slack.clone()]),
        )
    };
    let is_open = !clause.points.is_empty();
    let firm = part.insists()
        && part.is_name(at)
        && !is_open
        && part.body().all(|at| !clause.is_foreign(at))
        && !part.says(&[Round]);
    let draft = part
        .draft(
            relation(target.value().then(Function::Equal, [formula.clone()])),
            firm,
        )
        .or(near(formula.clone()));
    Some(if is_open {
        draft.or(near(formula.then(Function::Negate, [])))
    } else {
        draft
    })
}

fn of_dates(part: &Part, target: &Profile, sources: &[&Profile]) -> Option<Draft> {
    let is_days = part
        .all()
        .any(|at| ["days", "nights"].contains(&part.term(at).word.as_str()))
        || target.has_word("days");
    let equal = |own: Formula, value: Formula| {
        Some(part.draft(relation(own.then(Function::Equal, [value])), false))
    };
    let days = part.all().find_map(|at| {
        part.count_at(at)
            .zip(part.meaning(at + 1, &[(Day, 1), (Week, 7)]))
            .zip(
                part.meaning(
                    at + 2,
                    &[
                        (After, Function::Add),
                        (Plus, Function::Add),
                        (Origin, Function::Add),
                        (Before, Function::Subtract),
                    ],
                )
                .or(part.meaning(
                    part.previous(at),
                    &[(Plus, Function::Add), (Minus, Function::Subtract)],
                )),
            )
    });
    let is_limit = part.says(&[AtLeast, AtMost, Above, Below, In, Not]);
    match sources {
        [date] if target.kind == Type::Date && date.kind == Type::Date && !is_limit => {
            let ((count, unit), sign) = days?;
            equal(
                target.cell(),
                date.cell()
                    .then(sign, [Formula::count(count.checked_mul(unit)?)]),
            )
        }
        _ if target.kind != Type::Integer
            || sources.iter().any(|source| source.kind != Type::Date) =>
        {
            None
        }
        [a, b] if is_days && !part.says(&[Workday, Inclusive]) && !target.has_word("late") => {
            equal(
                target.cell().then(Function::Abs, []),
                b.cell()
                    .then(Function::Subtract, [a.cell()])
                    .then(Function::Abs, []),
            )
        }
        [date]
            if part.is_command()
                && part.says(&[Add, Extract, New])
                && !part.says(&[Weekday])
                && part.all().all(|at| !part.is_foreign(at)) =>
        {
            equal(
                target.cell(),
                date.cell().then(
                    DATE_PARTS
                        .iter()
                        .find(|(word, _)| {
                            target.has_word(word)
                                && target
                                    .words
                                    .last()
                                    .is_some_and(|last| last == &crate::token::stem(word))
                        })?
                        .1,
                    [],
                ),
            )
        }
        _ => None,
    }
}

/// The separator and the order are those that most rows have.
fn joined(part: &Part, target: &Profile, sources: &[&Profile]) -> Option<Draft> {
    let rows = target.column.len().min(TRIED_ROWS);
    let fits = |(separator, sources): &(&str, Vec<&Profile>)| {
        let is_joined = |row: &usize| {
            sources
                .iter()
                .map(|source| source.column.cell(*row))
                .join(separator)
                == target.column.cell(*row)
        };
        (0..rows).filter(is_joined).count() * 2 > rows
    };
    let orders = [sources.to_vec(), sources.iter().rev().copied().collect()];
    let (separator, sources) = SEPARATORS
        .into_iter()
        .cartesian_product(orders)
        .find(fits)?;
    let cells = || sources.iter().map(|source| source.cell());
    let whole = Formula::value(separator).then(Function::TextJoin, cells());
    let draft = part.draft(
        relation(target.cell().then(Function::Equal, [whole])),
        false,
    );
    Some(
        draft.only(
            sources
                .iter()
                .any(|source| source.has_blanks)
                .then(|| Formula::all(cells().map(|cell| cell.then(Function::NotBlank, [])))),
        ),
    )
}

/// A text that was put together holds its parts, and one that was taken out stood in its source.
fn of_texts(part: &Part, target: &Profile, sources: &[&Profile]) -> Vec<Draft> {
    let holds = |whole: &Profile, piece: &Profile| {
        let draft = part.draft(
            relation(
                whole
                    .cell()
                    .then(Function::Contains, [piece.cell().then(Function::Trim, [])]),
            ),
            false,
        );
        draft.only(Some(Formula::all(
            [whole, piece].map(|column| column.cell().then(Function::NotBlank, [])),
        )))
    };
    let is_longer = |a: &Profile, b: &Profile| {
        a.cells.iter().map(String::len).max() > b.cells.iter().map(String::len).max()
    };
    let is_plain = |column: &Profile| column.is_text() && !column.is_ordered();
    match sources {
        _ if part.says(&[Initial, Letters]) => Vec::new(),
        [_, _, ..] if part.has(Cue::Combination) && is_plain(target) => {
            let is_whole = |row: usize| {
                sources.iter().all(|source| {
                    target
                        .column
                        .cell(row)
                        .to_lowercase()
                        .contains(&source.column.cell(row).trim().to_lowercase())
                })
            };
            let each = sources
                .iter()
                .filter(|_| (0..target.column.len().min(TRIED_ROWS)).any(is_whole))
                .map(|source| holds(target, source));
            joined(part, target, sources).map_or_else(|| each.collect(), |draft| vec![draft])
        }
        [source]
            if part.has(Cue::Extraction)
                && is_plain(source)
                && is_longer(source, target)
                && !target.is_date()
                && target.kind != Type::Decimal =>
        {
            vec![holds(source, target)]
        }
        _ => Vec::new(),
    }
}
