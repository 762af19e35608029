//! Finds the arithmetic, rounding and number formats that give the numbers in the results.

use std::sync::LazyLock;

use itertools::Itertools;
use regex::Regex;
use reins_script::formula::Bound;
use reins_script::spelling::{DecimalMark, read_number};
use reins_script::{Formula, Function, Type, Value};

use super::arithmetic::{self, Expression};
use super::cuts::NUMBER;
use super::fit::blanks;
use super::task::Goal;
use super::term::{Op, Term, X, call, distinct, int, text};

const MOST_QUANTITIES: usize = 24;
/// How many expressions that come near one number of the result are formatted and tried.
const MOST_NEAR: usize = 60;

/// A number in a result, and how it is written.
#[derive(Debug, Clone)]
pub struct Written {
    pub value: f64,
    pub places: usize,
    text: String,
    decimal_comma: bool,
}

impl Written {
    fn all(output: &str) -> Vec<Written> {
        static PATTERNS: LazyLock<Vec<Regex>> = LazyLock::new(|| {
            [NUMBER, r"-?[0-9]+(?:[. ][0-9]{3})*,[0-9]+"]
                .iter()
                .filter_map(|pattern| Regex::new(pattern).ok())
                .collect()
        });
        let marks = PATTERNS
            .iter()
            .zip([DecimalMark::Point, DecimalMark::Comma]);
        marks
            .flat_map(|(pattern, mark)| {
                pattern
                    .find_iter(output)
                    .take(6)
                    .filter_map(move |found| Written::new(found.as_str(), mark))
            })
            .collect()
    }

    fn new(text: &str, mark: DecimalMark) -> Option<Written> {
        let decimal_comma = mark == DecimalMark::Comma;
        let places = text
            .rsplit_once(if decimal_comma { ',' } else { '.' })
            .map_or(0, |(_, fraction)| fraction.len());
        Some(Written {
            value: read_number(text, Some(mark))?.as_f64()?,
            places,
            text: text.to_owned(),
            decimal_comma,
        })
    }

    /// Whether some rounding of `number` could be this.
    pub fn is_near(&self, number: f64) -> bool {
        let zeros = self.text.len() - self.text.trim_end_matches('0').len();
        let unit = if self.places == 0 && self.text.len() >= zeros + 3 {
            10f64.powi(zeros as i32)
        } else {
            10f64.powi(-(self.places as i32))
        };
        (number - self.value).abs() < unit
    }

    /// Ways to round a number so that it has these places.
    fn roundings(&self) -> Vec<Op> {
        let places = || (self.places > 0).then(|| int(self.places as i64));
        // Few digits come out right by chance.
        let digits = self
            .text
            .trim_start_matches(['-', '0', '.'])
            .matches(char::is_numeric)
            .count() as i64;
        let luck = if digits <= 1 { 0.8 } else { 0.0 };
        let mut ops = vec![
            Op::new(X, 0.0),
            Op::of(Function::Round, places(), 1.5 + luck),
            Op::of(Function::RoundDown, places(), 2.6 + luck),
            Op::of(Function::RoundUp, places(), 2.9 + luck),
        ];
        ops.extend(
            (self.places == 0)
                .then(|| {
                    [
                        Op::of(Function::Int, [], 2.5 + luck),
                        Op::of(Function::Ceiling, [], 2.8 + luck),
                    ]
                })
                .into_iter()
                .flatten(),
        );
        ops.extend((digits.max(2)..=digits + 2).map(|kept| {
            Op::of(
                Function::RoundSig,
                [int(kept)],
                3.5 + 0.3 * (kept - digits) as f32,
            )
        }));
        ops
    }

    /// Format patterns that write a number this way.
    fn formats(&self) -> Vec<Op> {
        let units = self
            .text
            .trim_start_matches('-')
            .split(if self.decimal_comma { ',' } else { '.' })
            .next()
            .unwrap_or_default();
        let padded = "0".repeat(units.len().max(2));
        let wholes = [
            ("0", if self.places == 0 { 1.5 } else { 0.0 }),
            ("#,##0", if units.len() > 3 { 0.2 } else { 1.2 }),
            (&padded, if units.starts_with('0') { 0.2 } else { 2.0 }),
        ];
        let fractions = match self.places {
            0 => vec![(String::new(), 0.0), (".##".to_owned(), 1.5)],
            places => vec![
                (format!(".{}", "0".repeat(places)), 0.0),
                (format!(".{}", "#".repeat(places)), 0.6),
                (format!(".{}", "#".repeat(places + 1)), 1.5),
            ],
        };
        let format = |((whole, a), (fraction, b)): (&(&str, f32), &(String, f32))| {
            let written = call(Function::Text, [X, text(&format!("{whole}{fraction}"))]);
            let swap = |inner: Bound, (old, new): &(&str, &str)| {
                call(Function::Substitute, [inner, text(old), text(new)])
            };
            let swaps: &[(&str, &str)] =
                match (self.decimal_comma, whole.contains(','), units.contains('.')) {
                    (false, ..) => &[],
                    (true, false, _) => &[(".", ",")],
                    (true, true, false) => &[(",", " "), (".", ",")],
                    (true, true, true) => &[(",", " "), (".", ","), (" ", ".")],
                };
            Op::new(
                swaps.iter().fold(written, swap),
                1.4 + a + b + swaps.len() as f32,
            )
        };
        wholes
            .iter()
            .cartesian_product(&fractions)
            .map(format)
            .collect()
    }
}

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
            Op::of(Function::Value, [], 0.3),
            Op::of(Function::NumberIn, [], 0.8),
            Op::of(Function::NumberIn, [text(",")], 2.0),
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
            [1, -1, 2, 3, 4]
                .map(|occurrence| Op::new(nth(occurrence), 2.5 + 0.2 * occurrence.abs() as f32)),
        );
        let read = ops
            .iter()
            .filter(|op| !op.at(&[cells], goal.lead()).is_blank())
            .map(|op| op.on(&[cells]));
        terms.extend(read.map(|term| {
            let lost = blanks(goal, cells, &term);
            term.costing(lost)
        }));
    }
    terms.retain(|term| !term.values[goal.lead()].is_blank());
    distinct(terms).into_iter().take(MOST_QUANTITIES).collect()
}

/// Numbers about a text, which are shown but not computed with.
fn measures(goal: &Goal<'_>) -> Vec<Term> {
    let ops = [
        Op::of(Function::Len, [], 5.0),
        Op::of(Function::RegexCount, [text(r"\S+")], 5.5),
        Op::of(Function::Decimal, [int(2)], 5.0),
        Op::of(Function::Decimal, [int(16)], 5.5),
        Op::of(Function::Decimal, [int(8)], 7.0),
        Op::of(Function::Arabic, [], 4.0),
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
        Op::of(Function::Ordinal, [], 2.0),
        Op::of(Function::Roman, [], 6.0),
        Op::of(Function::Base, [int(16)], 7.0),
        Op::of(Function::Base, [int(2)], 6.0),
        Op::of(Function::Base, [int(8)], 9.0),
        Op::of(Function::Base, [int(16), int(2)], 7.5),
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
    let written: Vec<Vec<Written>> = goal
        .examples
        .iter()
        .map(|row| Written::all(&goal.task.outputs[*row]))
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
            .map(|term| Expression::new(Op::new(X, 0.0), &[term])),
    );
    let values: Vec<Option<f64>> = expressions
        .iter()
        .map(|expression| expression.at(goal.lead()).as_f64())
        .collect();
    for (index, target) in written[0].iter().enumerate() {
        let column: Vec<(usize, &Written)> = goal
            .examples
            .iter()
            .zip(&written)
            .filter_map(|(row, all)| Some((*row, all.get(index)?)))
            .collect();
        let fitted = arithmetic::fitted(&quantities, &column);
        let near = expressions
            .iter()
            .zip(&values)
            .filter(|(_, value)| value.is_some_and(|value| target.is_near(value)))
            .map(|(expression, _)| expression);
        let near_all = |expression: &&Expression<'_>| {
            let near = |(row, all): (&usize, &Vec<Written>)| {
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
            finished(goal, &expression.term(), target, &roundings, &formats)
        }));
    }
    pieces
}

/// The term, rounded and formatted in the cheapest ways that give the target.
fn finished(
    goal: &Goal<'_>,
    term: &Term,
    target: &Written,
    roundings: &[Op],
    formats: &[Op],
) -> Vec<Term> {
    let gives = |op: &Op, term: &Term| {
        goal.task.shown(&op.at(&[term], goal.lead())) == target.text
            && goal.admits(|row| op.at(&[term], row)).is_some()
    };
    let is_whole = |row: &usize| matches!(term.values[*row], Value::Integer(_) | Value::Blank);
    let all_whole = goal.examples.iter().chain(&goal.others).all(is_whole);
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
        let copies = index == 0
            && matches!(&term.formula, Formula::Call(function, arguments) if *function == Function::Value && !matches!(arguments[0], Formula::Column(_)));
        found.extend(bare.then(|| rounded.costing(surcharge + if copies { 2.5 } else { 0.0 })));
    }
    distinct(found).into_iter().take(4).collect()
}
