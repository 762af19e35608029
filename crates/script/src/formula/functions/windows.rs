//! A value for each row from the rows around it, within its group and in the step's order.
//! Those that rank or pick values are only named here, and `reins-execution` has Polars compute them.

use super::numbers::add;
use super::summaries::{mean, mean_of};
use super::{Body, Computed, Definition, FIRST, FLOAT, Fault, Function, INTEGER, Window, at};
use crate::Value;

/// Up to so many values are as quickly added up afresh for each row.
const SHORT_WINDOW: usize = 8;
/// Floats added in another order can differ in their last digit, so they keep theirs while time allows.
const SHORT_WINDOW_OF_FLOATS: usize = 1_000;

pub(super) const DEFINITIONS: &[Definition] = &[
    Definition {
        function: Function::Row,
        name: "ROW",
        signature: "",
        gives: INTEGER,
        about: "The row's number, from 1.",
        example: "ROW()",
        body: Body::Window(Window::Computed(|_, rows| {
            Ok((1..=rows).map(Value::count).collect())
        })),
    },
    Definition {
        function: Function::Rank,
        name: "RANK",
        signature: "value ascending:condition?",
        gives: INTEGER,
        about: "1 for the largest, or for the smallest if ascending. Ties share a rank, and leave a gap.",
        example: "RANK(x)",
        body: Body::Window(Window::Rank),
    },
    Definition {
        function: Function::DenseRank,
        name: "DENSERANK",
        signature: "value ascending:condition?",
        gives: INTEGER,
        about: "Like RANK, with no gap after ties.",
        example: "DENSERANK(x, true)",
        body: Body::Window(Window::DenseRank),
    },
    Definition {
        function: Function::Previous,
        name: "PREVIOUS",
        signature: "value distance:number?",
        gives: FIRST,
        about: "The value some rows earlier.",
        example: "PREVIOUS(x)",
        body: Body::Window(Window::Previous),
    },
    Definition {
        function: Function::Next,
        name: "NEXT",
        signature: "value distance:number?",
        gives: FIRST,
        about: "The value some rows later.",
        example: "NEXT(x)",
        body: Body::Window(Window::Next),
    },
    Definition {
        function: Function::RunningSum,
        name: "RUNNINGSUM",
        signature: "number",
        gives: FIRST,
        about: "The total so far.",
        example: "RUNNINGSUM(x)",
        body: Body::Window(Window::Computed(|a, _| accumulate(a[0].iter(), add))),
    },
    Definition {
        function: Function::RunningMin,
        name: "RUNNINGMIN",
        signature: "value",
        gives: FIRST,
        about: "The smallest so far.",
        example: "RUNNINGMIN(x)",
        body: Body::Window(Window::RunningMin),
    },
    Definition {
        function: Function::RunningMax,
        name: "RUNNINGMAX",
        signature: "value",
        gives: FIRST,
        about: "The largest so far.",
        example: "RUNNINGMAX(x)",
        body: Body::Window(Window::RunningMax),
    },
    Definition {
        function: Function::MovingAverage,
        name: "MOVINGAVERAGE",
        signature: "number rows:number",
        gives: FLOAT,
        about: "The mean of this row and those before it, up to a number of rows.",
        example: "MOVINGAVERAGE(x, 2)",
        body: Body::Window(Window::Computed(moving_average)),
    },
    Definition {
        function: Function::FillDown,
        name: "FILLDOWN",
        signature: "value",
        gives: FIRST,
        about: "The last value so far that is not blank.",
        example: "FILLDOWN(x)",
        body: Body::Window(Window::FillDown),
    },
    Definition {
        function: Function::FillUp,
        name: "FILLUP",
        signature: "value",
        gives: FIRST,
        about: "The next value that is not blank.",
        example: "FILLUP(x)",
        body: Body::Window(Window::FillUp),
    },
    Definition {
        function: Function::Interpolate,
        name: "INTERPOLATE",
        signature: "number",
        gives: FLOAT,
        about: "Blanks between two numbers, filled along a straight line.",
        example: "INTERPOLATE(x)",
        body: Body::Window(Window::Computed(|a, _| Ok(interpolate(&a[0])))),
    },
    Definition {
        function: Function::Shuffle,
        name: "SHUFFLE",
        signature: "seed:number",
        gives: INTEGER,
        about: "The row's number in a random order that is the same for the same seed.",
        example: "SHUFFLE(1)",
        body: Body::Window(Window::Computed(shuffle)),
    },
];

/// The first row's value of an optional argument.
fn setting(arguments: &[Vec<Value>], index: usize) -> &Value {
    arguments
        .get(index)
        .map_or(&Value::Blank, |values| at(values, 0))
}

fn accumulate<'a>(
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
    let values = &arguments[0];
    let direct = |end: usize| mean(&values[end.saturating_sub(size)..end]);
    let has_floats = values.iter().any(|value| matches!(value, Value::Float(_)));
    let short = if has_floats {
        SHORT_WINDOW_OF_FLOATS
    } else {
        SHORT_WINDOW
    };
    let slid = (size > short).then(|| sliding_means(values, size).ok());
    slid.flatten()
        .map_or_else(|| (1..=rows).map(direct).collect(), Ok)
}

/// A window is the end of one stretch of its size and the start of the next, so that no value is
/// added more than twice, and none is subtracted.
fn sliding_means(values: &[Value], size: usize) -> Result<Vec<Value>, Fault> {
    let (mut means, mut ends, mut count) = (Vec::with_capacity(values.len()), Vec::new(), 0);
    for stretch in values.chunks(size) {
        for (at, start) in accumulate(stretch.iter(), add)?.iter().enumerate() {
            let leaving = means.len().checked_sub(size).map(|row| &values[row]);
            count += usize::from(!stretch[at].is_blank());
            count -= usize::from(leaving.is_some_and(|value| !value.is_blank()));
            let end = (size - at).checked_sub(2).and_then(|index| ends.get(index));
            let total = accumulate(end.into_iter().chain([start]), add)?.pop();
            means.push(mean_of(total.and_then(|total| total.as_f64()), count));
        }
        ends = accumulate(stretch.iter().rev(), add)?;
    }
    Ok(means)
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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_long_window_gives_the_mean_of_its_values() {
        let value = |row: i64| (row % 7 > 0 && !(20..40).contains(&row)).then_some(row * row % 31);
        let values: Vec<Value> = (0..70).map(value).map(Value::from).collect();
        for size in [1, 9, 13, 100] {
            let direct = (1..=70usize).map(|end| mean(&values[end.saturating_sub(size)..end]));
            assert_eq!(sliding_means(&values, size), direct.collect());
        }
    }
}
