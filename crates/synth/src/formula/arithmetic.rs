//! The calculations that people make with the numbers of a row.

use itertools::Itertools;
use reins_script::Function::{
    self, Abs, Add, Average, Caret, Ceiling, Divide, Floor, Int, MRound, Max, Min, Mod, Multiply,
    Negate, Sqrt, Subtract, Sum,
};
use reins_script::Value;
use reins_script::formula::Bound;
use reins_script::spelling::read_number;
use reins_script::units::{self, Quantity};

use super::term::{Stem, Template, Term, X, Y, Z, call, int};
use super::written::WrittenNumber;

/// Factors that belong to no unit, with their costs.
const SCALES: &[(f32, &[&str])] = &[
    (3.0, &["100", "1000", "1000000"]),
    (4.0, &["10", "2", "10000", "1000000000"]),
];

/// The widths of bands, and the multiples that people round to.
const MULTIPLES: &[(&str, f32)] = &[
    ("10", 3.1),
    ("5", 3.25),
    ("100", 3.0),
    ("1000", 2.9),
    ("50", 3.6),
    ("25", 3.9),
    ("20", 4.0),
    ("500", 3.8),
    ("10000", 2.95),
    ("0.5", 3.6),
    ("0.25", 3.9),
    ("0.05", 4.0),
    ("15", 4.6),
    ("30", 4.8),
    ("200", 4.4),
    ("250", 4.4),
    ("2", 5.0),
    ("5000", 4.0),
    ("100000", 3.6),
    ("1000000", 3.6),
];

pub struct Expression<'a> {
    op: Template,
    inputs: Vec<&'a Term>,
    stem: Option<Stem>,
}

impl<'a> Expression<'a> {
    pub fn new(op: Template, inputs: &[&'a Term]) -> Expression<'a> {
        Expression {
            op,
            inputs: inputs.to_vec(),
            stem: inputs.first().and_then(|input| input.stem),
        }
    }

    pub fn at(&self, row: usize) -> Value {
        self.op.at(&self.inputs, row)
    }

    pub fn cost(&self) -> f32 {
        self.op.cost + self.inputs.iter().map(|input| input.cost).sum::<f32>()
    }

    pub fn term(&self) -> Term {
        Term {
            stem: self.stem,
            ..self.op.on(&self.inputs)
        }
    }
}

fn number(digits: &str) -> Bound {
    Bound::Value(read_number(digits, None).unwrap_or_default())
}

fn op(symbol: Function, left: Bound, right: Bound) -> Bound {
    call(symbol, [left, right])
}

/// Each is tried as a multiplier and as a divisor.
fn factors() -> impl Iterator<Item = (Bound, f32)> {
    let scales = SCALES
        .iter()
        .flat_map(|(cost, scales)| scales.iter().map(|scale| (number(scale), *cost)));
    let conversions = units::common_factors().map(|(quantity, factor)| {
        let cost = match quantity {
            Quantity::Time | Quantity::Data => 5.0,
            Quantity::Length | Quantity::Weight => 5.5,
            _ => 6.0,
        };
        (number(&factor.to_string()), cost)
    });
    scales.chain(conversions)
}

fn unary_ops() -> Vec<Template> {
    let mut ops = vec![
        Template::new(X, 0.0),
        Template::of(Abs, [], 2.5),
        Template::of(Negate, [], 3.5),
        Template::of(Sqrt, [], 7.0),
        Template::of(Multiply, [X], 7.0),
    ];
    for (factor, cost) in factors() {
        ops.extend([Multiply, Divide].map(|symbol| Template::of(symbol, [factor.clone()], cost)));
    }
    ops.extend([
        Template::new(op(Add, op(Multiply, X, number("1.8")), int(32)), 5.0),
        Template::new(op(Divide, op(Subtract, X, int(32)), number("1.8")), 5.0),
        Template::of(Add, [number("273.15")], 5.0),
        Template::of(Subtract, [number("273.15")], 5.0),
        Template::of(Mod, [int(60)], 5.0),
        Template::new(call(Int, [op(Divide, X, int(60))]), 4.5),
        Template::new(call(Int, [op(Divide, X, int(3600))]), 5.0),
        Template::new(op(Mod, call(Int, [op(Divide, X, int(60))]), int(60)), 6.0),
        Template::of(Mod, [int(12)], 7.0),
        Template::new(op(Subtract, int(1), X), 6.0),
        Template::new(op(Subtract, int(100), X), 6.5),
    ]);
    ops
}

fn binary_ops() -> Vec<Template> {
    let percent = || op(Divide, Y, int(100));
    let templates = [
        (op(Add, X, Y), 3.0),
        (op(Multiply, X, Y), 3.0),
        (op(Subtract, X, Y), 3.1),
        (op(Divide, X, Y), 3.3),
        (call(Max, [X, Y]), 4.0),
        (call(Min, [X, Y]), 4.0),
        (call(Average, [X, Y]), 4.5),
        (call(Abs, [op(Subtract, X, Y)]), 5.0),
        (op(Multiply, op(Divide, X, Y), int(100)), 4.8),
        (op(Multiply, X, percent()), 4.8),
        (op(Multiply, X, op(Subtract, int(1), percent())), 5.5),
        (op(Multiply, X, op(Add, int(1), percent())), 5.5),
        (op(Multiply, X, op(Subtract, int(1), Y)), 5.5),
        (op(Multiply, X, op(Add, int(1), Y)), 5.5),
        (op(Divide, op(Subtract, X, Y), Y), 6.0),
        (op(Divide, op(Subtract, X, Y), X), 6.3),
        (
            op(Multiply, op(Divide, op(Subtract, X, Y), Y), int(100)),
            6.3,
        ),
        (
            op(Multiply, op(Divide, op(Subtract, X, Y), X), int(100)),
            6.6,
        ),
        (op(Divide, X, op(Add, X, Y)), 6.5),
        (op(Divide, X, op(Caret, Y, int(2))), 7.0),
        (op(Divide, X, op(Caret, percent(), int(2))), 7.0),
        (op(Add, op(Multiply, X, int(60)), Y), 6.5),
        (op(Add, X, op(Divide, Y, int(60))), 6.5),
        (op(Add, op(Multiply, X, int(12)), Y), 7.0),
    ];
    templates
        .into_iter()
        .map(|(template, cost)| Template::new(template, cost))
        .collect()
}

fn ternary_ops() -> Vec<Template> {
    let product = || op(Multiply, X, Y);
    let templates = [
        (op(Multiply, product(), Z), 6.5),
        (op(Add, product(), Z), 6.8),
        (op(Subtract, product(), Z), 6.8),
        (op(Divide, product(), Z), 7.2),
        (op(Subtract, op(Add, X, Y), Z), 6.8),
        (op(Subtract, op(Subtract, X, Y), Z), 7.0),
        (op(Multiply, op(Subtract, X, Y), Z), 7.0),
        (op(Multiply, op(Add, X, Y), Z), 7.2),
        (op(Divide, op(Add, X, Y), Z), 7.5),
        (op(Add, X, op(Divide, Y, Z)), 7.5),
        (
            op(
                Multiply,
                product(),
                op(Subtract, int(1), op(Divide, Z, int(100))),
            ),
            7.5,
        ),
        (
            op(
                Multiply,
                product(),
                op(Add, int(1), op(Divide, Z, int(100))),
            ),
            7.8,
        ),
        (op(Multiply, product(), op(Subtract, int(1), Z)), 7.8),
        (
            op(
                Add,
                op(Add, op(Multiply, X, int(3600)), op(Multiply, Y, int(60))),
                Z,
            ),
            8.0,
        ),
        (
            op(
                Add,
                op(Add, X, op(Divide, Y, int(60))),
                op(Divide, Z, int(3600)),
            ),
            8.0,
        ),
    ];
    templates
        .into_iter()
        .map(|(template, cost)| Template::new(template, cost))
        .collect()
}

/// The ends of the band that a number falls in. Both ends of one band share a stem.
/// `nearest` is the extra cost of rounding to the nearest: a year belongs to the decade that it is in.
pub fn bands(quantity: &Term, nearest: f32) -> Vec<Expression<'_>> {
    let (mut found, behaviour) = (Vec::new(), quantity.behaviour());
    for (index, (digits, cost)) in MULTIPLES.iter().enumerate() {
        let less_one = digits.parse::<i64>().ok().map(|width| int(width - 1));
        found.push(Expression::new(
            Template::of(MRound, [number(digits)], cost + nearest),
            &[quantity],
        ));
        for (side, (function, toward, cost)) in
            [(Floor, Add, cost + 0.3), (Ceiling, Subtract, cost + 0.6)]
                .into_iter()
                .enumerate()
        {
            let edge = || call(function, [X, number(digits)]);
            let stem = Some(Stem {
                id: behaviour ^ (2 * index + side + 1) as u64,
                cost: quantity.cost + cost + 1.0,
            });
            let across = [Some(number(digits)), less_one.clone()]
                .into_iter()
                .flatten()
                .map(|step| Template::new(op(toward, edge(), step), cost + 1.5));
            found.extend(
                across
                    .chain([Template::new(edge(), cost)])
                    .map(|op| Expression {
                        op,
                        inputs: vec![quantity],
                        stem,
                    }),
            );
        }
    }
    found
}

/// The calculations that need no number of their own.
pub fn expressions(quantities: &[Term]) -> Vec<Expression<'_>> {
    let mut found = Vec::new();
    for (ops, inputs, most) in [
        (unary_ops(), 1, usize::MAX),
        (binary_ops(), 2, 12),
        (ternary_ops(), 3, 6),
    ] {
        for chosen in quantities.iter().take(most).permutations(inputs) {
            found.extend(ops.iter().map(|op| Expression::new(op.clone(), &chosen)));
        }
    }
    found.extend(
        quantities
            .iter()
            .filter(|quantity| !quantity.formula.columns().is_empty())
            .take(6)
            .flat_map(|quantity| bands(quantity, 0.0)),
    );
    let cheapest = quantities.first().map_or(0.0, |first| first.cost);
    let columns: Vec<&Term> = quantities
        .iter()
        .filter(|quantity| quantity.cost <= cheapest + 0.1)
        .collect();
    for run in (2..=columns.len()).flat_map(|length| columns.windows(length)) {
        for (function, cost) in [(Sum, 3.4), (Average, 4.4), (Max, 5.0), (Min, 5.0)] {
            found.push(Expression::new(
                Template::new(call(function, (0..run.len()).map(Bound::Input)), cost),
                run,
            ));
        }
    }
    found
}

/// The number with so many significant digits, and what it costs to believe in it.
fn constant(value: f64, digits: usize) -> Option<(Bound, f32)> {
    let rounded: f64 = format!("{value:.0$e}", digits - 1).parse().ok()?;
    let written = rounded.to_string();
    let length = written.replace(['.', '-'], "").trim_matches('0').len();
    (rounded.is_normal() && written.len() < 20).then(|| (number(&written), 2.0 * length as f32))
}

/// Roundings to numbers with the same ending as `y`, such as prices that end in 99.
fn endings(x: f64, y: f64) -> Vec<Template> {
    let mut ops = Vec::new();
    for size in [1, 10, 100, 1000]
        .into_iter()
        .filter(|size| (x - y).abs() < *size as f64 && x != y)
    {
        let Some((ending, cost)) = constant(y.rem_euclid(size as f64), 4) else {
            continue;
        };
        let is_usual = matches!(&ending, Bound::Value(value) if value.as_text().trim_matches(['0', '.']).chars().all(|digit| "59".contains(digit)));
        let cost = if is_usual { 5.2 } else { 6.0 + cost };
        let around = |function: Function| {
            op(
                Add,
                op(function, op(Subtract, X, ending.clone()), int(size)),
                ending.clone(),
            )
        };
        ops.push(Template::new(
            op(Add, op(Floor, X, int(size)), ending.clone()),
            cost,
        ));
        ops.extend(
            [(MRound, 0.5), (Ceiling, 0.7), (Floor, 0.8)]
                .map(|(function, more)| Template::new(around(function), cost + more)),
        );
    }
    ops
}

/// The calculations with a number of their own that give these results on their rows.
pub fn fit_constants<'a>(
    quantities: &'a [Term],
    results: &[(usize, &WrittenNumber)],
) -> Vec<Expression<'a>> {
    let mut found = Vec::new();
    for quantity in quantities.iter().take(12) {
        let points = results
            .iter()
            .filter_map(|(row, result)| Some((quantity.values[*row].as_f64()?, result.value)));
        let points: Vec<(f64, f64)> = points
            .sorted_by(|a, b| b.0.abs().total_cmp(&a.0.abs()))
            .dedup()
            .collect();
        let (Some((x, y)), Some((x2, y2))) = (points.first().copied(), points.last().copied())
        else {
            continue;
        };
        let fits = |op: &Template| {
            results.iter().all(|(row, result)| {
                op.at(&[quantity], *row)
                    .as_f64()
                    .is_some_and(|value| result.is_near(value))
            })
        };
        let shifted = |inner: Bound, by: f64, digits: usize| {
            constant(by.abs(), digits)
                .map(|(size, cost)| (op(if by < 0.0 { Subtract } else { Add }, inner, size), cost))
        };
        let scaled = |symbol: Function, by: f64, digits: usize| {
            constant(by, digits).map(|(size, cost)| (op(symbol, X, size), cost))
        };
        let slope = (y - y2) / (x - x2);
        let forms: [&dyn Fn(usize) -> Option<(Bound, f32)>; 4] = [
            &|digits| shifted(X, y - x, digits),
            &|digits| scaled(Multiply, y / x, digits),
            &|digits| scaled(Divide, x / y, digits).map(|(template, cost)| (template, cost + 0.5)),
            // A line goes through any two points, so it takes a third to mean something.
            &|digits| {
                let (inner, first) =
                    scaled(Multiply, slope, digits).filter(|_| points.len() > 2)?;
                shifted(inner, y - slope * x, digits)
                    .map(|(template, second)| (template, first + second + 2.0))
            },
        ];
        found.extend(
            endings(x, y)
                .into_iter()
                .filter(fits)
                .map(|op| Expression::new(op, &[quantity])),
        );
        for form in forms {
            // Each further example vouches for more digits.
            let ops = (1..=(3 * points.len()).min(9))
                .filter_map(form)
                .map(|(template, cost)| Template::new(template, 4.5 + cost / points.len() as f32));
            found.extend(
                ops.filter(fits)
                    .take(4)
                    .map(|op| Expression::new(op, &[quantity])),
            );
        }
    }
    found
}
