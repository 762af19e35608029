//! A value for each row from the rows around it, within its group and in the step's order.

use super::numbers::add;
use super::summaries::mean;
use super::{Body, Computed, FIRST, FLOAT, Fault, Function, INTEGER, at};
use crate::Value;

pub(super) const FUNCTIONS: &[Function] = &[
    Function {
        name: "ROW",
        signature: "",
        gives: INTEGER,
        about: "The row's number, from 1.",
        example: "ROW()",
        body: Body::Window(|_, rows| Ok((1..=rows).map(Value::count).collect())),
    },
    Function {
        name: "RANK",
        signature: "value ascending:condition?",
        gives: INTEGER,
        about: "1 for the largest, or for the smallest if ascending. Ties share a rank, and leave a gap.",
        example: "RANK(x)",
        body: Body::Window(|a, _| Ok(rank(a, false))),
    },
    Function {
        name: "DENSERANK",
        signature: "value ascending:condition?",
        gives: INTEGER,
        about: "Like RANK, with no gap after ties.",
        example: "DENSERANK(x, true)",
        body: Body::Window(|a, _| Ok(rank(a, true))),
    },
    Function {
        name: "PREVIOUS",
        signature: "value distance:number?",
        gives: FIRST,
        about: "The value some rows earlier.",
        example: "PREVIOUS(x)",
        body: Body::Window(|a, _| Ok(offset(a, -1))),
    },
    Function {
        name: "NEXT",
        signature: "value distance:number?",
        gives: FIRST,
        about: "The value some rows later.",
        example: "NEXT(x)",
        body: Body::Window(|a, _| Ok(offset(a, 1))),
    },
    Function {
        name: "RUNNINGSUM",
        signature: "number",
        gives: FIRST,
        about: "The total so far.",
        example: "RUNNINGSUM(x)",
        body: Body::Window(|a, _| running(a[0].iter(), add)),
    },
    Function {
        name: "RUNNINGMIN",
        signature: "value",
        gives: FIRST,
        about: "The smallest so far.",
        example: "RUNNINGMIN(x)",
        body: Body::Window(|a, _| {
            running(a[0].iter(), |x, y| {
                Ok(std::cmp::min_by(x, y, |x, y| x.order(y)).clone())
            })
        }),
    },
    Function {
        name: "RUNNINGMAX",
        signature: "value",
        gives: FIRST,
        about: "The largest so far.",
        example: "RUNNINGMAX(x)",
        body: Body::Window(|a, _| {
            running(a[0].iter(), |x, y| {
                Ok(std::cmp::max_by(x, y, |x, y| x.order(y)).clone())
            })
        }),
    },
    Function {
        name: "MOVINGAVERAGE",
        signature: "number rows:number",
        gives: FLOAT,
        about: "The mean of this row and those before it, up to a number of rows.",
        example: "MOVINGAVERAGE(x, 2)",
        body: Body::Window(moving_average),
    },
    Function {
        name: "FILLDOWN",
        signature: "value",
        gives: FIRST,
        about: "The last value so far that is not blank.",
        example: "FILLDOWN(x)",
        body: Body::Window(|a, _| running(a[0].iter(), latest)),
    },
    Function {
        name: "FILLUP",
        signature: "value",
        gives: FIRST,
        about: "The next value that is not blank.",
        example: "FILLUP(x)",
        body: Body::Window(|a, _| {
            Ok(running(a[0].iter().rev(), latest)?
                .into_iter()
                .rev()
                .collect())
        }),
    },
    Function {
        name: "INTERPOLATE",
        signature: "number",
        gives: FLOAT,
        about: "Blanks between two numbers, filled along a straight line.",
        example: "INTERPOLATE(x)",
        body: Body::Window(|a, _| Ok(interpolate(&a[0]))),
    },
    Function {
        name: "SHUFFLE",
        signature: "seed:number",
        gives: INTEGER,
        about: "The row's number in a random order that is the same for the same seed.",
        example: "SHUFFLE(1)",
        body: Body::Window(shuffle),
    },
];

/// The first row's value of an optional argument.
fn setting(arguments: &[Vec<Value>], index: usize) -> &Value {
    arguments
        .get(index)
        .map_or(&Value::Blank, |values| at(values, 0))
}

fn rank(arguments: &[Vec<Value>], dense: bool) -> Vec<Value> {
    let values = &arguments[0];
    let mut rows: Vec<usize> = (0..values.len())
        .filter(|row| !values[*row].is_blank())
        .collect();
    rows.sort_unstable_by(|a, b| values[*a].order(&values[*b]));
    if !setting(arguments, 1).is_true() {
        rows.reverse();
    }
    let mut ranks = vec![Value::Blank; values.len()];
    let mut rank = 1;
    for ties in rows.chunk_by(|a, b| values[*a] == values[*b]) {
        ties.iter().for_each(|row| ranks[*row] = Value::count(rank));
        rank += if dense { 1 } else { ties.len() };
    }
    ranks
}

fn offset(arguments: &[Vec<Value>], direction: isize) -> Vec<Value> {
    let distance = (setting(arguments, 1).as_i64().unwrap_or(1) as isize).saturating_mul(direction);
    let values = &arguments[0];
    (0..values.len())
        .map(|row| {
            row.checked_add_signed(distance)
                .and_then(|other| values.get(other))
                .cloned()
                .into()
        })
        .collect()
}

fn latest(_: &Value, value: &Value) -> Computed {
    Ok(value.clone())
}

fn running<'a>(
    values: impl Iterator<Item = &'a Value>,
    combine: fn(&Value, &Value) -> Computed,
) -> Result<Vec<Value>, Fault> {
    let mut so_far = Value::Blank;
    let step = |value: &Value| {
        if !value.is_blank() {
            so_far = if so_far.is_blank() {
                value.clone()
            } else {
                combine(&so_far, value)?
            };
        }
        Ok(so_far.clone())
    };
    values.map(step).collect()
}

fn moving_average(arguments: &[Vec<Value>], rows: usize) -> Result<Vec<Value>, Fault> {
    let size = setting(arguments, 1).as_i64().unwrap_or(1).max(1) as usize;
    (1..=rows)
        .map(|end| mean(&arguments[0][end.saturating_sub(size)..end]))
        .collect()
}

fn interpolate(values: &[Value]) -> Vec<Value> {
    let known: Vec<(usize, f64)> = values
        .iter()
        .enumerate()
        .filter_map(|(row, value)| Some((row, value.as_f64()?)))
        .collect();
    let mut filled = values.to_vec();
    for ((start, low), (end, high)) in known.iter().zip(known.iter().skip(1)) {
        for (step, value) in filled[*start..*end].iter_mut().enumerate().skip(1) {
            *value = Value::float(low + (high - low) * step as f64 / (end - start) as f64);
        }
    }
    filled
}

/// Saved scripts must draw the same sample in every release, so the mixing is fixed here. It
/// stays within 63 bits, which lets exported code repeat it.
fn shuffle(arguments: &[Vec<Value>], rows: usize) -> Result<Vec<Value>, Fault> {
    const PRIME: i64 = 2_147_483_647;
    let seed = setting(arguments, 0)
        .as_i64()
        .unwrap_or(0)
        .rem_euclid(PRIME);
    let round = |mixed: i64| (mixed * mixed % PRIME * 48_271 + mixed + seed + 11) % PRIME;
    let mut order: Vec<usize> = (0..rows).collect();
    order.sort_by_cached_key(|row| round(round(round(*row as i64 + 1))));
    let mut numbers = vec![Value::Blank; rows];
    for (position, row) in order.into_iter().enumerate() {
        numbers[row] = Value::count(position + 1);
    }
    Ok(numbers)
}
