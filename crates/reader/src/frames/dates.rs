//! Parts of dates, the time between two, and dates moved by some days.

use itertools::Itertools;
use reins_script::{Formula, Function, Value};

use super::Steps;
use super::target::{Target, overwrite};
use crate::clause::Clause;
use crate::profile::{Nature, Profile};
use crate::sense::Sense::{self, *};

const UNITS: &[(Sense, &str)] = &[
    (Day, "days"),
    (Week, "weeks"),
    (Month, "months"),
    (Year, "years"),
    (Hour, "hours"),
    (Minute, "minutes"),
];
const PARTS: &[(Sense, (&str, Option<Function>))] = &[
    (Weekday, ("weekday", None)),
    (YearMonth, ("month", None)),
    (Quarter, ("quarter", Some(Function::Quarter))),
    (Month, ("month", Some(Function::Month))),
    (Week, ("week", Some(Function::WeekNum))),
    (Year, ("year", Some(Function::Year))),
    (Hour, ("hour", Some(Function::Hour))),
    (Day, ("day", Some(Function::Day))),
];

fn is_moment(column: &Profile) -> bool {
    column.is_date() || column.nature == Nature::Time
}

/// The part of a date that this term names, with a name for its column.
pub(super) fn part_at(c: &mut Clause<'_>, at: usize) -> Option<(&'static str, Formula)> {
    let (name, function) = c.meaning(at, PARTS).filter(|_| c.is_free(at))?;
    c.mark(at);
    let pattern = c
        .all()
        .any(|at| c.is_free(at) && c.term(at).literal() == Some(&crate::token::Literal::Pattern))
        .then(|| super::format::date_pattern(c))
        .flatten();
    let suits: fn(&Profile) -> bool = if name == "hour" {
        is_moment
    } else {
        Profile::is_date
    };
    let column = c
        .column_in(c.all(), suits)
        .or_else(|| c.pick("Which date do you mean?", c.sheet().such(suits)))?;
    let cell = c.dates(column)?;
    let text = |pattern: &str| cell.clone().then(Function::Text, [Formula::value(pattern)]);
    let in_words = c.accept(&[NameWord, Word])
        || c.terms
            .iter()
            .any(|term| crate::token::month(&term.word).is_some());
    let as_number = c.accept(&[NumberWord]) || c.term(at).word.contains("number");
    let formula = match (name, pattern) {
        (_, Some(pattern)) => text(&pattern),
        ("weekday", _) if as_number => cell.then(Function::Weekday, []),
        ("weekday", _) => text("DDDD"),
        ("month", _) if function.is_none() => text("YYYY-MM"),
        ("month", _) if in_words => text("MMMM"),
        ("month", _) if !as_number => {
            let options = [
                (
                    "Its number, such as 3",
                    cell.clone().then(Function::Month, []),
                ),
                ("With its year, such as 2024-03", text("YYYY-MM")),
                ("Its name, such as March", text("MMMM")),
            ];
            c.choose("How should the month be written?", options)?
        }
        ("quarter", _) if c.has_word("q1") => {
            Formula::value("Q").then(Function::Ampersand, [cell.then(Function::Quarter, [])])
        }
        _ => cell.then(function?, []),
    };
    Some((name, formula))
}

pub(super) fn part(c: &mut Clause<'_>) -> Steps {
    let senses = PARTS.iter().map(|(sense, _)| *sense).collect_vec();
    // "30 days" is a length of time.
    c.find(&senses)
        .filter(|at| !(c.term(*at).is_plural() && c.count_at(at.wrapping_sub(1)).is_some()))?;
    let target = Target::take(c);
    let in_place =
        !target.is_new && c.says(&[Keep, Only, Replace, Truncate]) && !c.says(&[Extract]);
    if !target.is_new && !in_place && !c.says(&[Extract, Show, Calculate, Want, Split])
        || c.says(&[Count, Sum, Mean, Between])
    {
        return None;
    }
    let places = c
        .all()
        .filter(|at| c.is_any(*at, &senses) && !c.is_column(*at) && !c.is(c.previous(*at), Per))
        .unique_by(|at| c.meaning(*at, PARTS))
        .collect_vec();
    let places = if places.iter().any(|at| c.term(*at).is(Weekday)) {
        places
            .into_iter()
            .filter(|at| !c.term(*at).is(Day))
            .collect()
    } else {
        places
    };
    let parts: Vec<_> = places
        .into_iter()
        .map(|at| part_at(&mut c.clone(), at).map(|_| at))
        .collect::<Option<_>>()?;
    if let [at] = parts[..]
        && c.term(at).is(YearMonth)
        && c.terms
            .iter()
            .any(|term| term.is(ColumnWord) && term.is_plural())
    {
        let (_, both) = part_at(c, at)?;
        let cell = c.dates(c.sheet().column(both.columns().first()?)?)?;
        c.accept(&[Extract, Split, New, DateWord]);
        let mut steps =
            Target::default().write(c, "year", cell.clone().then(Function::Year, []), None)?;
        steps.extend(Target::default().write(c, "month", cell.then(Function::Month, []), None)?);
        return Some(steps);
    }
    let (first, more) = parts.split_first()?;
    let mut others = Vec::new();
    for at in more {
        let mut trial = c.clone();
        others.push(part_at(&mut trial, *at)?);
        c.points = trial.points;
        c.mark(*at);
    }
    let (name, formula) = part_at(c, *first)?;
    super::clean::without_example(c);
    c.accept(&[
        Extract, Split, Part, Keep, Truncate, New, DateWord, Digits, Deed,
    ]);
    c.accept(&senses);
    c.mark_such(|c, at| c.count_at(at) == Some(4));
    if in_place {
        return overwrite(
            c,
            &[c.sheet().column(formula.columns().first()?)?],
            formula.clone(),
            None,
        );
    }
    let mut steps = if others.is_empty() {
        target.write(c, name, formula, None)?
    } else {
        Target::default().write(c, name, formula, None)?
    };
    for (name, formula) in others {
        steps.extend(Target::default().write(c, name, formula, None)?);
    }
    Some(steps)
}

/// "Days between borrowed and returned", "their age".
pub(super) fn span(c: &mut Clause<'_>) -> Steps {
    let is_age = c.has(&[Age]);
    if !is_age
        && !c.says(&[
            Between, Origin, Difference, AtLeast, After, Before, Minus, Subtract, AtMost, Count,
            Length,
        ])
    {
        return None;
    }
    let is_reversed = c.says(&[Minus, After]) && !c.says(&[Between, Origin])
        || c.terms.iter().any(|term| term.word == "-" && !term.glued)
            && !c.says(&[Between, Origin]);
    c.mark_such(|c, at| {
        c.is_any(at, &[After, Before]) && c.term(c.previous(at)).is_any(&[Day, Week, Month, Year])
    });
    c.accept(&[Between]);
    let target = Target::take(c);
    let (columns, ends) = ends(c, &target, is_age)?;
    let [start, end] = <[Formula; 2]>::try_from(ends).ok()?;
    let (start, end) = if is_reversed {
        (end, start)
    } else {
        (start, end)
    };
    let usual = if is_age {
        "years"
    } else if columns[0].is_date() {
        "days"
    } else {
        "minutes"
    };
    let said = c
        .all()
        .find(|at| c.term(*at).is_plural() && c.meaning(*at, UNITS).is_some())
        .map(|at| c.term(at).word.as_str());
    let unit = c.take_among(UNITS).unwrap_or(usual);
    let formula = if c.accept(&[Workday]) {
        start.then(Function::NetworkDays, [end])
    } else {
        let span = start.then(Function::DateDif, [end, Formula::value(unit)]);
        if unit == "days" && c.accept(&[Inclusive]) {
            span.then(Function::Add, [Formula::count(1)])
        } else {
            span
        }
    };
    c.accept(&[
        Age, Difference, AtLeast, AtMost, Minus, Count, Length, Day, Today, Deed, Whole, Large,
        Complete, NumberWord, TimeWord,
    ]);
    (target.is_new || !c.says(&[Keep, Remove, Sort])).then(|| {
        target.write(
            c,
            if is_age { "age" } else { said.unwrap_or(unit) },
            formula,
            None,
        )
    })?
}

/// The columns of a span, and its ends. With one column, the other end is a stated day or today.
fn ends<'a>(
    c: &mut Clause<'a>,
    target: &Target,
    is_age: bool,
) -> Option<(Vec<&'a Profile>, Vec<Formula>)> {
    let places = c
        .all()
        .filter(|at| {
            c.can_name(*at, is_moment)
                && !target.is_titled(*at)
                && (c.is_column(*at) || c.is(*at, Deed))
        })
        .collect_vec();
    let mut columns = places
        .into_iter()
        .filter_map(|at| c.column_at(at, is_moment))
        .unique_by(|column| &column.name)
        .collect_vec();
    if is_age && columns.is_empty() {
        columns = c.sheet().such(|column| {
            column.is_date()
                && ["dob", "birth", "born", "birthday", "birthdate"]
                    .iter()
                    .any(|word| column.has_word(word))
        });
    }
    let mut ends: Vec<Formula> = columns
        .iter()
        .map(|column| c.dates(column))
        .collect::<Option<_>>()?;
    if let [_] = ends[..] {
        let day = c
            .all()
            .find_map(|at| Some((at, c.period_at(at).filter(|(period, _)| period.is_day())?)));
        let today = (is_age || c.accept(&[Today]) || c.says(&[AtLeast]))
            .then(|| Formula::Value(Value::Date(crate::condition::today())));
        let stated = day.and_then(|(at, (period, end))| {
            c.mark_all(at..end);
            Some(c.period_bounds(&period, columns[0])?.low)
        });
        ends.push(stated.or(today)?);
    }
    Some((columns, ends))
}

/// "30 days after the invoice date", "push the due dates back by a week".
pub(super) fn shift(c: &mut Clause<'_>) -> Steps {
    let unit = c.all().find(|at| {
        c.is_free(*at)
            && c.meaning(*at, UNITS).is_some()
            && (c.count_at(at.wrapping_sub(1)).is_some()
                || c.term(at.wrapping_sub(1)).word == "a"
                    && !c.is(at + 1, ColumnWord)
                    && c.says(&[By, Add]))
    })?;
    let amount = c.take_count(unit - 1).unwrap_or(1) as i64;
    c.mark(unit);
    let backward = c.all().find_map(|at| {
        c.meaning(
            at,
            &[
                (Before, true),
                (Minus, true),
                (Subtract, true),
                (After, false),
                (Plus, false),
            ],
        )
        .filter(|_| c.is_free(at) && !c.is_name(at))
    });
    let backward = backward
        .or(c.says(&[Add, Increase]).then_some(false))
        .or_else(|| {
            c.says(&[Move]).then(|| {
                c.choose(
                    "Which way should the dates move?",
                    [("Later", false), ("Earlier", true)],
                )
            })?
        })?;
    c.accept(&[Before, Minus, Subtract, After, Plus, Move, Increase]);
    c.mark_such(|c, at| c.is(at, DateWord) && c.term(at.wrapping_sub(1)).is(It));
    let target = Target::take(c);
    let named = c
        .all()
        .rfind(|at| c.is_column(*at) && c.can_name(*at, is_moment) && !target.is_titled(*at))?;
    let column = c.column_at(named, is_moment)?;
    let formula = c.dates(column)?.then(
        Function::DateAdd,
        [
            Formula::value(if backward { -amount } else { amount }),
            Formula::value(c.meaning(unit, UNITS)?),
        ],
    );
    if target.is_new {
        return target.write(c, &format!("{}_shifted", column.name), formula, None);
    }
    c.accept(&[Add]);
    overwrite(c, &[column], formula, None)
}
