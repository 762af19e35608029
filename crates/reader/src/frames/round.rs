//! Rounding.

use reins_script::steps::Direction;
use reins_script::{Columns, Formula, Function, Step, steps};
use rust_decimal::Decimal;

use super::Steps;
use super::convert::as_numbers;
use super::target::overwrite;
use crate::choice::count_in;
use crate::clause::Clause;
use crate::condition::number;
use crate::mention::names;
use crate::profile::Profile;
use crate::sense::Sense::*;
use crate::token::Literal;

const NAMED_PLACES: [(&str, i8); 7] = [
    ("tenth", 1),
    ("hundredth", 2),
    ("thousandth", 3),
    ("cent", 2),
    ("cents", 2),
    ("penny", 2),
    ("pence", 2),
];

/// "2 decimal places", "whole numbers", "the nearest cent".
pub(super) fn take_places(c: &mut Clause<'_>) -> Option<i8> {
    let counted = c.all().find(|at| {
        c.count_at(*at).is_some()
            && (c.is(at + 1, Decimals) || c.is(at + 1, Digits) && c.says(&[Round]))
    });
    let named = c.all().find_map(|at| {
        Some((
            at,
            NAMED_PLACES
                .iter()
                .find(|(word, _)| *word == c.term(at).word)?
                .1,
        ))
    });
    let places = match (counted, named.filter(|_| c.says(&[Round]))) {
        (Some(at), _) => c.take_count(at)?.try_into().ok()?,
        (_, Some((at, places))) => {
            c.mark(at);
            places
        }
        _ => c
            .find(&[Whole])
            .filter(|at| {
                c.says(&[Round, RoundUp, RoundDown]) || c.term(*at).word.contains("decimal")
            })
            .map(|_| 0)?,
    };
    c.accept(&[Round, Decimals, Digits, Whole, NumberWord]);
    Some(places)
}

pub(super) fn round(c: &mut Clause<'_>) -> Steps {
    let rounds = c.has(&[Round, RoundUp, RoundDown]);
    let mut places = take_places(c);
    let cuts = c.says(&[Decimals]) && c.says(&[Remove, Truncate, Much, Below]);
    if !rounds && places.is_none() && !cuts {
        return None;
    }
    let has_word = |word: &str| c.has_word(word);
    let direction = match () {
        () if c.says(&[RoundUp]) || has_word("up") || has_word("up to") => Direction::Up,
        () if c.says(&[RoundDown])
            || has_word("truncate")
            || rounds && has_word("down")
            || rounds && has_word("down to") =>
        {
            Direction::Down
        }
        () => Direction::Nearest,
    };
    let multiple = places.is_none().then(|| take_multiple(c)).flatten();
    let is_power = |places: &i8| {
        multiple.is_some_and(|multiple| multiple == Decimal::new(10i64.pow((9 - places) as u32), 9))
    };
    places = places.or((-9..=9).find(is_power));
    c.mark_such(|c, at| {
        c.term(at.wrapping_sub(1)).is(Whole)
            && !c.is_column(at)
            && (c.is_foreign(at) || c.is(at, Unit))
    });
    c.accept(&[
        Round, RoundUp, RoundDown, Decimals, Unit, Much, Remove, Truncate, Below, Keep, Format,
        Decrease, Replace, AtMost, Next, Not,
    ]);
    let pointed = !c.scope.script.steps.is_empty()
        && !c.says(&[All, Each])
        && !c.all().any(|at| c.is_column(at));
    let columns = c
        .attempt(|c| {
            Some(names(&c.implied(Profile::is_number)))
                .filter(|found| pointed && !found.is_empty())
                .map(Columns::Named)
        })
        .or_else(|| c.targets(Profile::is_number, false))?;
    if let (None, Some(multiple)) = (places, multiple) {
        let function = [Function::MRound, Function::Ceiling, Function::Floor][direction as usize];
        return overwrite(
            c,
            &c.resolved(&columns),
            Formula::column("cell").then(function, [number(multiple)]),
            None,
        );
    }
    let options = [
        ("Whole numbers", 0),
        ("1 decimal place", 1),
        ("2 decimal places", 2),
    ];
    let places = places
        .or((direction != Direction::Nearest).then_some(0))
        .or_else(|| {
            c.choose_or("Round to what?", options, |answer| {
                count_in(answer)?.try_into().ok()
            })
        })?;
    Some(rounded(c, columns, direction, places))
}

/// "The nearest 50", "the nearest half", "the nearest dollar".
fn take_multiple(c: &mut Clause<'_>) -> Option<Decimal> {
    let at = c.next(c.all().find(|at| c.term(*at).word.ends_with("nearest"))?);
    let multiple = match c.term(at).literal() {
        Some(Literal::Number(multiple)) => *multiple,
        Some(Literal::Percent(percent)) if c.term(at).word == "half" => {
            percent / Decimal::ONE_HUNDRED
        }
        _ if c.is_any(at, &[Unit, NumberWord, Currency]) || c.is_foreign(at) => Decimal::ONE,
        _ => return None,
    };
    c.mark(at);
    (multiple > Decimal::ZERO).then(|| multiple.normalize())
}

pub(super) fn rounded(
    c: &Clause<'_>,
    columns: Columns,
    direction: Direction,
    places: i8,
) -> Vec<Step> {
    as_numbers(c, &columns)
        .into_iter()
        .chain([c.step(steps::Round {
            columns,
            direction,
            places,
        })])
        .collect()
}
