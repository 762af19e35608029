//! One value from many. Blanks are skipped, and blanks alone give a blank.

use std::collections::HashMap;

use itertools::Itertools;

use super::numbers::{add, multiply};
use super::strings::join_texts;
use super::{
    BOOLEAN, Body, COMMON, Computed, Definition, FIRST, FLOAT, Fault, Function, INTEGER, TEXT, at,
};
use crate::Value;

pub(super) const DEFINITIONS: &[Definition] = &[
    Definition {
        function: Function::Sum,
        name: "SUM",
        signature: "number…",
        gives: COMMON,
        about: "The total.",
        example: r#"SUM(1.10, 2, "")"#,
        body: Body::Fold(|a| sum(non_blank(a))),
    },
    Definition {
        function: Function::Average,
        name: "AVERAGE",
        signature: "number…",
        gives: FLOAT,
        about: "The mean.",
        example: r#"AVERAGE(1, 2, "")"#,
        body: Body::Fold(mean),
    },
    Definition {
        function: Function::Median,
        name: "MEDIAN",
        signature: "number…",
        gives: FLOAT,
        about: "The middle value.",
        example: "MEDIAN(1, 2, 10, 20)",
        body: Body::Fold(|a| Ok(percentile(a, 0.5).into())),
    },
    Definition {
        function: Function::Min,
        name: "MIN",
        signature: "value:alike…",
        gives: COMMON,
        about: "The smallest or earliest.",
        example: "MIN(3, 1, 2)",
        body: Body::Fold(|a| Ok(non_blank(a).min_by(|x, y| x.order(y)).cloned().into())),
    },
    Definition {
        function: Function::Max,
        name: "MAX",
        signature: "value:alike…",
        gives: COMMON,
        about: "The largest or latest.",
        example: "MAX(3, 1, 2)",
        body: Body::Fold(|a| Ok(non_blank(a).max_by(|x, y| x.order(y)).cloned().into())),
    },
    Definition {
        function: Function::Mode,
        name: "MODE",
        signature: "value:alike…",
        gives: COMMON,
        about: "The commonest value; of several, the first to appear.",
        example: r#"MODE("a", "b", "b")"#,
        body: Body::Fold(mode),
    },
    Definition {
        function: Function::Count,
        name: "COUNT",
        signature: "value…",
        gives: INTEGER,
        about: "How many values are not blank.",
        example: r#"COUNT(1, "", "x")"#,
        body: Body::Fold(|a| Ok(Value::count(non_blank(a).count()))),
    },
    Definition {
        function: Function::CountUnique,
        name: "COUNTUNIQUE",
        signature: "value…",
        gives: INTEGER,
        about: "How many different values there are.",
        example: r#"COUNTUNIQUE("a", "b", "a")"#,
        body: Body::Fold(|a| Ok(Value::count(non_blank(a).unique().count()))),
    },
    Definition {
        function: Function::CountIf,
        name: "COUNTIF",
        signature: "condition…",
        gives: INTEGER,
        about: "How often a condition holds.",
        example: "COUNTIF(x > 15)",
        body: Body::Fold(|a| {
            Ok(Value::count(
                a.iter().filter(|value| value.is_true()).count(),
            ))
        }),
    },
    Definition {
        function: Function::Stdev,
        name: "STDEV",
        signature: "number…",
        gives: FLOAT,
        about: "The standard deviation of a sample.",
        example: "STDEV(1, 2, 3)",
        body: Body::Fold(|a| Ok(Value::float(variance(a, 1.0).sqrt()))),
    },
    Definition {
        function: Function::StdevP,
        name: "STDEVP",
        signature: "number…",
        gives: FLOAT,
        about: "The standard deviation of a whole population.",
        example: "STDEVP(1, 3)",
        body: Body::Fold(|a| Ok(Value::float(variance(a, 0.0).sqrt()))),
    },
    Definition {
        function: Function::Var,
        name: "VAR",
        signature: "number…",
        gives: FLOAT,
        about: "The variance of a sample.",
        example: "VAR(1, 2, 3)",
        body: Body::Fold(|a| Ok(Value::float(variance(a, 1.0)))),
    },
    Definition {
        function: Function::Product,
        name: "PRODUCT",
        signature: "number…",
        gives: COMMON,
        about: "The values multiplied together.",
        example: "PRODUCT(2, 3, 4)",
        body: Body::Fold(|a| reduce_values(non_blank(a), multiply)),
    },
    Definition {
        function: Function::First,
        name: "FIRST",
        signature: "value…",
        gives: COMMON,
        about: "The first value that is not blank.",
        example: "FIRST(x)",
        body: Body::Fold(|a| Ok(non_blank(a).next().cloned().into())),
    },
    Definition {
        function: Function::Last,
        name: "LAST",
        signature: "value…",
        gives: COMMON,
        about: "The last value that is not blank.",
        example: "LAST(x)",
        body: Body::Fold(|a| Ok(non_blank(a).next_back().cloned().into())),
    },
    Definition {
        function: Function::Any,
        name: "ANY",
        signature: "condition…",
        gives: BOOLEAN,
        about: "Whether a condition holds on some row.",
        example: "ANY(x > 15)",
        body: Body::Fold(|a| Ok(a.iter().any(Value::is_true).into())),
    },
    Definition {
        function: Function::All,
        name: "ALL",
        signature: "condition…",
        gives: BOOLEAN,
        about: "Whether a condition holds on every row.",
        example: "ALL(x > 15)",
        body: Body::Fold(|a| Ok(a.iter().all(Value::is_true).into())),
    },
    Definition {
        function: Function::Rows,
        name: "ROWS",
        signature: "",
        gives: INTEGER,
        about: "How many rows there are.",
        example: "ROWS()",
        body: Body::Summary(|_, rows| Ok(Value::count(rows))),
    },
    Definition {
        function: Function::Only,
        name: "ONLY",
        signature: "value",
        gives: FIRST,
        about: "The single value. It stops the script if there are several.",
        example: "ONLY(IF(x > 30, x))",
        body: Body::Summary(|a, _| {
            non_blank(&a[0])
                .at_most_one()
                .map(|only| only.cloned().into())
                .map_err(|_| Fault::SeveralValues)
        }),
    },
    Definition {
        function: Function::Percentile,
        name: "PERCENTILE",
        signature: "number share:number",
        gives: FLOAT,
        about: "The value that a share of the values lie below, interpolated.",
        example: "PERCENTILE(x, 0.75)",
        body: Body::Summary(|a, _| {
            Ok(at(&a[1], 0)
                .as_f64()
                .and_then(|share| percentile(&a[0], share))
                .into())
        }),
    },
    Definition {
        function: Function::WeightedAverage,
        name: "WEIGHTEDAVERAGE",
        signature: "number weight:number",
        gives: FLOAT,
        about: "The mean, with each value counted by its weight.",
        example: "WEIGHTEDAVERAGE(x, x)",
        body: Body::Summary(|a, _| Ok(weighted_mean(&a[0], &a[1]))),
    },
    Definition {
        function: Function::JoinAll,
        name: "JOINALL",
        signature: "text separator:text",
        gives: TEXT,
        about: "The texts of all rows, joined.",
        example: r#"JOINALL(x, "; ")"#,
        body: Body::Summary(|a, _| join_texts(a[0].iter(), at(&a[1], 0))),
    },
    Definition {
        function: Function::JoinUnique,
        name: "JOINUNIQUE",
        signature: "text separator:text",
        gives: TEXT,
        about: "The different texts of all rows, joined.",
        example: r#"JOINUNIQUE(x, "; ")"#,
        body: Body::Summary(|a, _| join_texts(a[0].iter().unique(), at(&a[1], 0))),
    },
];

fn non_blank(values: &[Value]) -> impl DoubleEndedIterator<Item = &Value> {
    values.iter().filter(|value| !value.is_blank())
}

fn reduce_values<'a>(
    mut values: impl Iterator<Item = &'a Value>,
    combine: fn(&Value, &Value) -> Computed,
) -> Computed {
    let first = values.next().cloned().unwrap_or_default();
    values.try_fold(first, |so_far, value| combine(&so_far, value))
}

fn sum<'a>(values: impl Iterator<Item = &'a Value>) -> Computed {
    reduce_values(values, add)
}

pub(super) fn mean(values: &[Value]) -> Computed {
    // The exact sum keeps rounding errors out; a mean has room even where that sum has none.
    let total = sum(non_blank(values)).map_or_else(
        |_| Some(values.iter().filter_map(Value::as_f64).sum()),
        |total| total.as_f64(),
    );
    Ok(mean_of(total, non_blank(values).count()))
}

/// The mean from a sum that is already known; blank if there is no sum.
pub fn mean_of(total: Option<f64>, count: usize) -> Value {
    total.map(|total| Value::float(total / count as f64)).into()
}

fn variance(values: &[Value], lost_freedom: f64) -> f64 {
    let numbers: Vec<f64> = values.iter().filter_map(Value::as_f64).collect();
    let mean = numbers.iter().sum::<f64>() / numbers.len() as f64;
    let freedom = (numbers.len() as f64 - lost_freedom).max(0.0);
    numbers
        .iter()
        .map(|number| (number - mean).powi(2))
        .sum::<f64>()
        / freedom
}

fn percentile(values: &[Value], share: f64) -> Option<Value> {
    let mut numbers: Vec<f64> = values.iter().filter_map(Value::as_f64).collect();
    let position = Some(share).filter(|share| (0.0..=1.0).contains(share))?
        * numbers.len().checked_sub(1)? as f64;
    let (_, low, above) = numbers.select_nth_unstable_by(position as usize, f64::total_cmp);
    let high = above.iter().copied().min_by(f64::total_cmp).unwrap_or(*low);
    Some(Value::float(*low + (high - *low) * position.fract()))
}

fn mode(values: &[Value]) -> Computed {
    let counts: HashMap<&Value, usize> = non_blank(values).counts();
    Ok(non_blank(values)
        .rev()
        .max_by_key(|value| counts.get(value))
        .cloned()
        .into())
}

fn weighted_mean(values: &[Value], weights: &[Value]) -> Value {
    let pairs = values
        .iter()
        .zip(weights)
        .filter_map(|(value, weight)| value.as_f64().zip(weight.as_f64()));
    let (total, weight) = pairs.fold((0.0, 0.0), |(total, all), (value, weight)| {
        (total + value * weight, all + weight)
    });
    Value::float(total / weight)
}
