//! Converting to a type.

use itertools::Itertools;
use reins_script::steps::{DateForm, Direction, Target, Unconverted};
use reins_script::{Columns, Formula, Function, Step, Value, steps};

use super::Steps;
use super::clean::without_example;
use super::round::rounded;
use crate::clause::Clause;
use crate::mention::names;
use crate::profile::{Nature, Profile};
use crate::sense::Sense::{self, *};
use crate::term::Role;
use crate::token::Literal;

/// What a request for a conversion may say besides.
const WORDING: &[Sense] = &[
    Convert,
    Replace,
    Remove,
    Take,
    Keep,
    Currency,
    Unit,
    Punctuation,
    Thousands,
    NumberWord,
    TextWord,
    Handle,
    Without,
    Not,
    Instead,
    Format,
    Share,
    InPlace,
];

const ORDERS: &[(Sense, DateForm)] = &[
    (DayFirst, DateForm::DayFirst),
    (MonthFirst, DateForm::MonthFirst),
];

/// Numbers that are still text become numbers first.
pub(super) fn as_numbers(c: &Clause<'_>, columns: &Columns) -> Option<Step> {
    let amounts = c
        .resolved(columns)
        .into_iter()
        .filter(|column| column.nature == Nature::Amount)
        .collect_vec();
    (matches!(columns, Columns::Named(_)) && !amounts.is_empty()).then(|| {
        c.step(steps::Convert {
            columns: Columns::Named(names(&amounts)),
            strip: true,
            ..Default::default()
        })
    })
}

/// How the dates are written now, if the request says.
pub(super) fn take_order(c: &mut Clause<'_>) -> Option<DateForm> {
    let order_at = |at: usize| {
        let pattern = (c.term(at).literal() == Some(&Literal::Pattern))
            .then(|| c.term(at).word.bytes().next())
            .flatten();
        let written = [(b'd', DateForm::DayFirst), (b'm', DateForm::MonthFirst)]
            .into_iter()
            .find(|(letter, _)| Some(*letter) == pattern)
            .map(|(_, order)| order);
        written
            .or_else(|| c.meaning(at, ORDERS))
            .filter(|_| c.is_free(at))
    };
    let is_source = |at: &usize| {
        c.term(*at).role == Role::Remark
            || c.term(c.skip_back(*at, &[In, As, Format]))
                .is_any(&[Origin, Is, Open, Instead])
                && !c.term(c.skip_back(*at, &[In, As, Is])).is(Should)
            || (at + 1..c.len()).any(|later| c.is_any(later, &[To, Iso]))
    };
    let (at, order) = c
        .all()
        .filter(is_source)
        .find_map(|at| Some((at, order_at(at)?)))?;
    c.mark(at);
    Some(order)
}

pub(super) fn convert(c: &mut Clause<'_>) -> Steps {
    let (at, to) = take_type(c)?;
    let order = take_order(c)
        .or_else(|| c.take_among(ORDERS))
        .unwrap_or_default();
    let unconverted = if c.accept(&[Blank]) {
        Unconverted::Blank
    } else {
        Unconverted::Stop
    };
    c.mark_such(|c, at| c.character_at(at).is_some());
    c.accept(WORDING);
    without_example(c);
    let columns = c.targets(Profile::any, false)?;
    let selected = c.resolved(&columns);
    let is_number = matches!(to, Target::Number | Target::WholeNumber);
    if is_number && !selected.iter().all(|column| has_numbers(column)) {
        return None;
    }
    if to == Target::WholeNumber && selected.iter().any(|column| has_decimals(column)) {
        let direction = c.choose(
            "What should happen to the decimals?",
            [
                ("Round to the nearest", Direction::Nearest),
                ("Round down", Direction::Down),
            ],
        )?;
        return Some(rounded(c, columns, direction, 0));
    }
    let strip = is_number
        && selected
            .iter()
            .any(|column| column.nature == Nature::Amount);

    let convert = c.step(steps::Convert {
        columns: columns.clone(),
        to,
        strip,
        order,
        unconverted,
        ..Default::default()
    });
    let fraction = strip
        && selected.iter().all(|column| has_percents(column))
        && (c.term(at).is(Decimals)
            || c.terms.iter().any(|term| term.word.starts_with("fraction")));
    let scale = fraction.then(|| {
        c.step(steps::SetColumns {
            columns,
            formula: Formula::column("cell").then(Function::Divide, [Formula::count(100)]),
            ..Default::default()
        })
    });
    Some(std::iter::once(convert).chain(scale).collect())
}

/// The type that is asked for, and the position of its word.
fn take_type(c: &mut Clause<'_>) -> Option<(usize, Target)> {
    let types = [
        (Whole, Target::WholeNumber),
        (NumberWord, Target::Number),
        (Decimals, Target::Number),
        (BooleanWord, Target::YesNo),
        (DateWord, Target::Date),
        (TimeWord, Target::Time),
        (TextWord, Target::Text),
    ];
    let is_goal = |at: &usize| {
        c.is_free(*at)
            && c.meaning(*at, &types).is_some()
            && c.term(*at).role == Role::Request
            && !c
                .term(c.skip_back(*at, &[As]))
                .is_any(&[Origin, Not, Instead])
            && c.term(*at).word != "whole"
    };
    let at = c
        .all()
        .rfind(is_goal)
        .filter(|at| !c.is_name(*at) || c.term(c.previous(*at)).is_any(&[To, As]))?;
    if !c.says(&[Convert, Make, Replace, Should, Tidy, To, As, Keep, Only])
        || c.says(&[Add, New])
        || c.term(c.previous(at)).number().is_some()
    {
        return None;
    }
    let to = if c.term(at).word.starts_with("datetime") || c.term(at).word.starts_with("timestamp")
    {
        Target::DateTime
    } else {
        c.meaning(at, &types)?
    };
    c.mark(at);
    Some((at, to))
}

fn has_numbers(column: &Profile) -> bool {
    column.is_number()
        || column
            .cells
            .iter()
            .any(|cell| cell.trim().parse::<f64>().is_ok())
}

fn has_decimals(column: &Profile) -> bool {
    column
        .sorted()
        .iter()
        .filter_map(Value::as_decimal)
        .any(|number| !number.is_integer())
}

fn has_percents(column: &Profile) -> bool {
    column
        .cells
        .iter()
        .any(|cell| cell.trim_end().ends_with('%'))
}
