//! Finds the arithmetic, rounding and number formats that give the numbers in the results.

use itertools::Itertools;
use reins_script::{Formula, Function, Type, Value};

use super::arithmetic::{self, Expression};
use super::cuts::NUMBER;
use super::fit::blanks;
use super::task::Goal;
use super::term::{Template, Term, X, call, distinct, int, text};
use super::written::{WrittenNumber, aligned_formats};

const MOST_QUANTITIES: usize = 24;
/// How many expressions that come near one number of the result are formatted and tried.
const MOST_NEAR: usize = 60;

/// The numbers that a row offers, cheapest first.
pub fn quantities(goal: &Goal<'_>) -> Vec<Term> {
    let mut terms = Vec::new();
    for source in &goal.task.sources {
        if source.kind.is_number() {
            terms.push(source.value.clone());
        }
        let Some(cells) = source.text.as_ref().filter(|_| source.kind == Type::Text) else {
            continue;
        };
        let mut ops = vec![
            Template::of(Function::Value, [], 0.3),
            Template::of(Function::NumberIn, [], 0.8),
            Template::of(Function::NumberIn, [text(",")], 2.0),
        ];
        let nth = |occurrence: i64| {
            call(
                Function::Value,
                [call(
                    Function::RegexExtract,
                    [X, text(NUMBER)]
                        .into_iter()
                        .chain((occurrence != 1).then(|| int(occurrence))),
                )],
            )
        };
        ops.extend(
            [1, -1, 2, 3, 4].map(|occurrence| {
                Template::new(nth(occurrence), 2.5 + 0.2 * occurrence.abs() as f32)
            }),
        );
        let read = ops
            .iter()
            .filter(|op| !op.at(&[cells], goal.lead()).is_blank())
            .map(|op| op.on(&[cells]));
        terms.extend(read.map(|term| {
            let lost = blanks(goal, cells, &term);
            term.add_cost(lost)
        }));
    }
    terms.retain(|term| !term.values[goal.lead()].is_blank());
    distinct(terms).into_iter().take(MOST_QUANTITIES).collect()
}

/// Numbers about a text, which are shown but not computed with.
fn measures(goal: &Goal<'_>) -> Vec<Term> {
    let ops = [
        Template::of(Function::Len, [], 5.0),
        Template::of(Function::RegexCount, [text(r"\S+")], 5.5),
        Template::of(Function::Decimal, [int(2)], 5.0),
        Template::of(Function::Decimal, [int(16)], 5.5),
        Template::of(Function::Decimal, [int(8)], 7.0),
        Template::of(Function::Arabic, [], 4.0),
    ];
    goal.task
        .texts()
        .take(8)
        .flat_map(|cells| ops.iter().map(move |op| op.on(&[cells])))
        .collect()
}

/// Numbers written in letters or in another base.
fn numerals(goal: &Goal<'_>, quantities: &[Term], measures: &[Term]) -> Vec<Term> {
    let ops = [
        Template::of(Function::Ordinal, [], 2.0),
        Template::of(Function::Roman, [], 6.0),
        Template::of(Function::Base, [int(16)], 7.0),
        Template::of(Function::Base, [int(2)], 6.0),
        Template::of(Function::Base, [int(8)], 9.0),
        Template::of(Function::Base, [int(16), int(2)], 7.5),
    ];
    let all = quantities.iter().chain(measures).cartesian_product(&ops);
    all.filter(|(term, op)| goal.admits(|row| op.at(&[term], row)).is_some())
        .map(|(term, op)| op.on(&[term]))
        .collect()
}

/// `dated` are the numbers that dates give, such as the quarter.
pub fn pieces(goal: &Goal<'_>, dated: Vec<Term>) -> Vec<Term> {
    let (quantities, mut plain) = (quantities(goal), measures(goal));
    plain.extend(dated);
    let mut pieces = numerals(goal, &quantities, &plain);
    let outputs = goal.examples.iter().map(|row| &*goal.task.outputs[*row]);
    for format in aligned_formats(&outputs.collect_vec()).iter().flatten() {
        pieces.extend(quantities.iter().map(|number| format.on(&[number])));
    }
    let written: Vec<Vec<WrittenNumber>> = goal
        .examples
        .iter()
        .map(|row| WrittenNumber::all(&goal.task.outputs[*row]))
        .collect();
    if written[0].is_empty() {
        return pieces;
    }
    let mut expressions = arithmetic::expressions(&quantities);
    let is_year = |term: &&Term| matches!(&term.formula, Formula::Call(Function::Year, _));
    expressions.extend(
        plain
            .iter()
            .filter(is_year)
            .take(2)
            .flat_map(|year| arithmetic::bands(year, 0.5)),
    );
    expressions.extend(
        plain
            .iter()
            .map(|term| Expression::new(Template::new(X, 0.0), &[term])),
    );
    let values: Vec<Option<f64>> = expressions
        .iter()
        .map(|expression| expression.at(goal.lead()).as_f64())
        .collect();
    for (index, target) in written[0].iter().enumerate() {
        let column: Vec<(usize, &WrittenNumber)> = goal
            .examples
            .iter()
            .zip(&written)
            .filter_map(|(row, all)| Some((*row, all.get(index)?)))
            .collect();
        let fitted = arithmetic::fit_constants(&quantities, &column);
        let near = expressions
            .iter()
            .zip(&values)
            .filter(|(_, value)| value.is_some_and(|value| target.is_near(value)))
            .map(|(expression, _)| expression);
        let near_all = |expression: &&Expression<'_>| {
            let near = |(row, all): (&usize, &Vec<WrittenNumber>)| {
                expression
                    .at(*row)
                    .as_f64()
                    .is_none_or(|value| all.iter().any(|number| number.is_near(value)))
            };
            goal.examples.iter().zip(&written).all(near)
        };
        let near = near
            .chain(&fitted)
            .filter(near_all)
            .sorted_by(|a, b| a.cost().total_cmp(&b.cost()))
            .take(MOST_NEAR);
        let (roundings, formats) = (
            target.roundings(),
            if goal.task.numeric {
                Vec::new()
            } else {
                target.formats()
            },
        );
        pieces.extend(near.flat_map(|expression| {
            round_and_format(goal, &expression.term(), target, &roundings, &formats)
        }));
    }
    pieces
}

/// The term, rounded and formatted in the cheapest ways that give the target.
fn round_and_format(
    goal: &Goal<'_>,
    term: &Term,
    target: &WrittenNumber,
    roundings: &[Template],
    formats: &[Template],
) -> Vec<Term> {
    let gives = |op: &Template, term: &Term| {
        goal.task.as_output(&op.at(&[term], goal.lead())) == target.text
            && goal.admits(|row| op.at(&[term], row)).is_some()
    };
    let is_whole = |row: &usize| matches!(term.values[*row], Value::Integer(_) | Value::Blank);
    let all_whole = goal.examples.iter().chain(&goal.others).all(is_whole);
    // A column of decimals has the same places throughout, so texts that differ in theirs need a pattern.
    let places = |row: &usize| {
        let output = goal.task.outputs[*row].split_once('.');
        output.map(|(_, fraction)| fraction.len())
    };
    let is_ragged = !goal.task.numeric
        && target.text == goal.output()
        && !goal.examples.iter().map(places).all_equal();
    let mut found = Vec::new();
    for (index, rounding) in
        roundings
            .iter()
            .enumerate()
            .take(if all_whole && target.text.len() < 4 {
                1
            } else {
                usize::MAX
            })
    {
        // A pattern rounds by itself, so it follows only the roundings that go up or down.
        let (bare, formatted) = (gives(rounding, term), [0, 2, 3].contains(&index));
        if !bare && !formatted {
            continue;
        }
        let rounded = rounding.on(&[term]);
        found.extend(
            formats
                .iter()
                .filter(|format| formatted && gives(format, &rounded))
                .map(|format| format.on(&[&rounded])),
        );
        let ragged = |row: &usize| {
            rounded.values[*row]
                .as_text()
                .split_once('.')
                .is_some_and(|(_, fraction)| fraction.len() > 8)
        };
        let surcharge = if goal.others.iter().any(ragged) && target.places < 8 && !goal.task.numeric
        {
            2.0
        } else {
            0.0
        };
        // Digits that are only copied are a cut, which is ranked with more care.
        let is_unchanged = |row: &usize| rounded.values[*row].order(&term.values[*row]).is_eq();
        let copies = goal.examples.iter().all(is_unchanged)
            && matches!(&term.formula, Formula::Call(function, arguments) if *function == Function::Value && !matches!(arguments[0], Formula::Column(_)));
        let cost = surcharge + if copies { 2.5 } else { 0.0 };
        let is_decimal = matches!(rounded.values[goal.lead()], Value::Decimal(_));
        let fits = bare && !(is_ragged && is_decimal);
        found.extend(fits.then(|| as_plain_number(goal, rounded).add_cost(cost)));
    }
    for rounding in target.coarser_roundings().filter(|_| !all_whole) {
        let rounded = rounding.on(&[term]);
        let fitting = formats.iter().filter(|format| gives(format, &rounded));
        found.extend(fitting.map(|format| format.on(&[&rounded])));
    }
    distinct(found).into_iter().take(4).collect()
}

/// A bare column gives its cells as they were typed, such as `-$1,200`, so its number takes a calculation.
fn as_plain_number(goal: &Goal<'_>, term: Term) -> Term {
    let is_spelt_otherwise = |cells: &Term| {
        let differs = |(cell, number): (&Value, &Value)| cell.as_text() != number.as_text();
        cells.formula == term.formula && cells.values.iter().zip(&term.values).any(differs)
    };
    match goal.task.texts().any(is_spelt_otherwise) {
        true => term.then(Function::Multiply, [int(1)], 0.3),
        false => term,
    }
}
