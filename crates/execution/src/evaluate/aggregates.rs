//! Aggregates of a column that Polars computes, because it gives exactly what the function's own
//! definition would. Any other is computed from that definition, group by group.

use itertools::Itertools;
use polars_arrow::bitmap::Bitmap;
use polars_core::prelude::*;
use reins_script::formula::mean_of;
use reins_script::{Function, Type, Value};
use reins_table::{Groups, Lookup, Values, build_array, interrupt, key_column};

use super::prepared::{Input, Prepared};
use crate::sort::float_column;

#[derive(Clone, Copy)]
enum Aggregation {
    Sum,
    Min,
    Max,
    Median,
    /// Of the values that are not null.
    Count,
    /// Null counts as a value.
    CountUnique,
}

/// The function's value for each group, or `None` if it is not one for Polars.
pub(super) fn aggregate(
    function: Function,
    arguments: &[Prepared],
    groups: &Groups,
) -> Option<Vec<Value>> {
    if groups.is_empty() {
        return None;
    }
    let input = arguments.iter().exactly_one().ok()?.as_input()?;
    match (function, input) {
        (Function::Sum, Input::Column(column)) => sum(column, groups, |total, _| total),
        (Function::Average, Input::Column(column)) => sum(column, groups, |total, count| {
            mean_of(total.as_f64(), count)
        }),
        (Function::Min, Input::Column(column)) => extreme(column, groups, Aggregation::Min),
        (Function::Max, Input::Column(column)) => extreme(column, groups, Aggregation::Max),
        (Function::Median, Input::Column(column)) => {
            let floats = float_column(column.len(), |row| column.get(row));
            let medians = apply(Aggregation::Median, floats, groups);
            Some(Values::from_series(medians).iter().collect())
        }
        (Function::Count, Input::Presence(present)) => {
            let counts = count_present(Some(present.clone()), groups)?;
            Some(counts.into_iter().map(Value::count).collect())
        }
        (Function::CountUnique, Input::Column(column)) => count_unique(&column.gather(), groups),
        _ => None,
    }
}

#[expect(
    unsafe_code,
    reason = "Polars' aggregations over given groups do not check their rows"
)]
fn apply(aggregation: Aggregation, series: Series, groups: &Groups) -> Series {
    interrupt::check();
    assert_eq!(series.len(), groups.height());
    let (series, groups) = (series.rechunk(), groups.for_aggregation());
    // SAFETY: every row of a group is below the groups' height, which is the length of the series.
    unsafe {
        match aggregation {
            Aggregation::Sum => series.agg_sum(&groups),
            Aggregation::Min => series.agg_min(&groups),
            Aggregation::Max => series.agg_max(&groups),
            Aggregation::Median => series.agg_median(&groups),
            // Polars 0.55 counts the whole series for each group if it has no null.
            Aggregation::Count if !series.has_nulls() => groups.group_count().into_series(),
            Aggregation::Count => series.agg_valid_count(&groups),
            Aggregation::CountUnique => series.agg_n_unique(&groups),
        }
    }
}

fn count(aggregation: Aggregation, series: Series, groups: &Groups) -> Option<Vec<usize>> {
    let counts = apply(aggregation, series, groups);
    let counts = counts.idx().ok()?.iter();
    Some(counts.map(|count| count.unwrap_or(0) as usize).collect())
}

/// `None` for `present` means that every row is.
fn count_present(present: Option<Bitmap>, groups: &Groups) -> Option<Vec<usize>> {
    let flags = BooleanChunked::full(PlSmallStr::EMPTY, true, groups.height());
    let flags = flags.downcast_as_array().clone().with_validity(present);
    let flags = BooleanChunked::with_chunk(PlSmallStr::EMPTY, flags);
    count(Aggregation::Count, flags.into_series(), groups)
}

/// Of exact numbers, where every total fits their type. `finish` gets a total and its count.
fn sum(column: &Lookup, groups: &Groups, finish: fn(Value, usize) -> Value) -> Option<Vec<Value>> {
    let (values, height) = (&column.values, column.len());
    let exact = values.exact()?;
    // Polars lets a sum wrap around, so it gets a type in which none can.
    let (least, most) = values.bits_range(0..values.len())?;
    let largest = least.checked_abs()?.max(most);
    let digits = |row: usize| values.bits(column.source_row(row)?);
    let Some(bound) = largest.checked_mul(height as i128) else {
        // No type of Polars' is sure to hold these, though the totals may well fit.
        let add_up = |group: usize| {
            let mut present = groups
                .rows(group)
                .iter()
                .filter_map(|row| digits(*row as usize));
            match present.clone().count() {
                0 => Some(finish(Value::Blank, 0)),
                count => Some(finish(
                    exact.number(present.try_fold(0, i128::checked_add)?)?,
                    count,
                )),
            }
        };
        return (0..groups.len()).map(add_up).collect();
    };
    let series = if bound <= i128::from(i64::MAX) {
        let digits = build_array(height, |row| Some(digits(row)? as i64));
        Int64Chunked::with_chunk(PlSmallStr::EMPTY, digits).into_series()
    } else {
        let digits = build_array(height, digits).to(ArrowDataType::Int128);
        Int128Chunked::with_chunk(PlSmallStr::EMPTY, digits).into_series()
    };
    let counts = count(Aggregation::Count, series.clone(), groups)?;
    let totals = apply(Aggregation::Sum, series, groups);
    let totals = totals.cast(&DataType::Int128).ok()?;
    let value = |(total, count): (Option<i128>, usize)| match count {
        0 => Some(finish(Value::Blank, 0)),
        _ => Some(finish(exact.number(total?)?, count)),
    };
    totals.i128().ok()?.iter().zip(counts).map(value).collect()
}

/// Text compares without case or accents, and floats to 15 digits, which Polars does not do. Nor
/// does it keep a time's offset.
fn extreme(column: &Lookup, groups: &Groups, aggregation: Aggregation) -> Option<Vec<Value>> {
    if matches!(column.values.kind()?, Type::Text | Type::Float)
        || column.values.offsets().is_some()
    {
        return None;
    }
    let extremes = Values::from_series(apply(aggregation, column.gather().series(), groups));
    let values: Vec<Value> = extremes.iter().collect();
    // A Parquet file can hold a date past the calendar's end, which is a blank to be skipped.
    let blanks = values.iter().filter(|value| value.is_blank()).count();
    (blanks == extremes.blanks()).then_some(values)
}

fn count_unique(values: &Values, groups: &Groups) -> Option<Vec<Value>> {
    if !matches!(values.kind()?, Type::Text | Type::Integer | Type::Decimal) {
        return None;
    }
    let counts = count(
        Aggregation::CountUnique,
        key_column(values.compose().as_ref().unwrap_or(values)),
        groups,
    )?;
    let present = (0..values.len()).map(|row| !values.is_blank(row));
    let present = count_present(Some(present.collect()), groups)?;
    let sizes = count_present(None, groups)?;
    let without_blank = |group: usize| counts[group] - usize::from(present[group] < sizes[group]);
    Some(
        (0..groups.len())
            .map(without_blank)
            .map(Value::count)
            .collect(),
    )
}
