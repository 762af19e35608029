//! From Arrow's arrays to columns, with every value kept.

use itertools::Itertools;
use polars_arrow::array::{
    Array, ArrayRef, BinaryViewArray, DictionaryArray, FixedSizeListArray, ListArray, MapArray,
    PrimitiveArray, StructArray,
};
use polars_arrow::compute::utils::combine_validities_and;
use polars_arrow::datatypes::{
    ArrowDataType as Arrow, Field as ArrowField, IntervalUnit, TimeUnit as ArrowUnit,
};
use polars_arrow::match_integer_type;
use polars_compute::cast::cast_default;
use polars_core::prelude::*;
use reins_script::{Unit, Value};
use reins_table::{Column, Values, build_text};
use rust_decimal::Decimal;
use serde_json::Value as Json;

/// The field in the types that the decoder is to give. Nanoseconds would end in 2262, Parquet stores
/// a time in seconds as milliseconds, and an interval is decoded into its three parts.
pub fn as_read(field: &ArrowField) -> ArrowField {
    let dtype = match field.dtype() {
        Arrow::Timestamp(_, zone) => Arrow::Timestamp(ArrowUnit::Microsecond, zone.clone()),
        Arrow::Time32(_) => Arrow::Time32(ArrowUnit::Millisecond),
        Arrow::Interval(_) => Arrow::Interval(IntervalUnit::MonthDayMillis),
        Arrow::Struct(fields) => Arrow::Struct(fields.iter().map(as_read).collect()),
        Arrow::LargeList(item) => Arrow::LargeList(as_read(item).into()),
        other => other.clone(),
    };
    ArrowField {
        dtype,
        ..field.clone()
    }
}

/// The columns that one field of the file gives.
pub fn to_columns(field: &ArrowField, arrays: Vec<ArrayRef>) -> PolarsResult<Vec<Column>> {
    let parts = arrays
        .into_iter()
        .map(|array| flatten_struct(field.name.to_string(), array))
        .collect_vec();
    let column = |(index, (name, array)): (usize, &(String, ArrayRef))| {
        let values = parts
            .iter()
            .map(|leaves| to_values(&*leaves[index].1))
            .collect::<PolarsResult<Vec<_>>>()?;
        let values = Values::concat(&values);
        Ok(match array.dtype() {
            Arrow::Duration(unit) => to_durations(name, &values, *unit),
            _ => Column::from_values(name, values),
        })
    };
    parts[0].iter().enumerate().map(column).collect()
}

/// Durations, unless those would round a count. Then each is the count and its unit.
fn to_durations(name: &str, counts: &Values, unit: ArrowUnit) -> Column {
    let per_second = match unit {
        ArrowUnit::Second => 1,
        ArrowUnit::Millisecond => 1_000,
        ArrowUnit::Microsecond => 1_000_000,
        ArrowUnit::Nanosecond => 1_000_000_000,
    };
    let counts = counts.iter().map(|count| count.as_i64()).collect_vec();
    if counts
        .iter()
        .flatten()
        .any(|count| count % (per_second / 1_000).max(1) != 0)
    {
        let cell = |count: &Option<i64>| {
            count.map_or(Value::Blank, |count| {
                Value::text(format!("{count} {unit:?}s").to_lowercase())
            })
        };
        return Column::from_values(
            name,
            Values::of(&counts.iter().map(cell).collect_vec(), None),
        );
    }
    let hours = |count: &Option<i64>| {
        count
            .map(|count| Value::float(count as f64 / per_second as f64 / 3600.0))
            .into()
    };
    Column::in_unit(
        name,
        Values::of(&counts.iter().map(hours).collect_vec(), None),
        Some(Unit::duration()),
    )
}

/// The array itself or, if it is a struct, its fields under dotted names.
fn flatten_struct(name: String, array: ArrayRef) -> Vec<(String, ArrayRef)> {
    let Some(nested) = array.as_any().downcast_ref::<StructArray>() else {
        return vec![(name, array)];
    };
    let masked = |inner: &ArrayRef| match inner.dtype() {
        Arrow::Null => inner.clone(),
        _ => inner.with_validity(combine_validities_and(inner.validity(), nested.validity())),
    };
    nested
        .fields()
        .iter()
        .zip(nested.values())
        .flat_map(|(field, inner)| flatten_struct(format!("{name}.{}", field.name), masked(inner)))
        .collect()
}

fn to_values(array: &dyn Array) -> PolarsResult<Values> {
    let cast = |to: Arrow| Series::from_arrow(PlSmallStr::EMPTY, cast_default(array, &to)?);
    let series = match array.dtype() {
        Arrow::Null => return Ok(Values::blank(array.len())),
        Arrow::Boolean | Arrow::Date32 | Arrow::Time32(_) | Arrow::Time64(_) | Arrow::Float64 => {
            cast(array.dtype().clone())?
        }
        Arrow::Decimal(_, scale) => return to_decimals(array, *scale),
        Arrow::Int8
        | Arrow::Int16
        | Arrow::Int32
        | Arrow::Int64
        | Arrow::Duration(_)
        | Arrow::UInt8
        | Arrow::UInt16
        | Arrow::UInt32 => cast(Arrow::Int64)?,
        Arrow::UInt64 => cast(Arrow::UInt64)?
            .strict_cast(&DataType::Int64)
            .or_else(|_| cast(Arrow::Utf8View))?,
        // Widened directly, 0.1 would become 0.10000000149.
        Arrow::Float16 | Arrow::Float32 => cast(Arrow::Utf8View)?.cast(&DataType::Float64)?,
        Arrow::Timestamp(..) | Arrow::Date64 => {
            let unit = if let Arrow::Timestamp(unit, _) = array.dtype() {
                *unit
            } else {
                ArrowUnit::Millisecond
            };
            let moments = cast_default(
                &*cast_default(array, &Arrow::Int64)?,
                &Arrow::Timestamp(unit, None),
            )?;
            Series::from_arrow(PlSmallStr::EMPTY, moments)?
                .cast(&DataType::Datetime(TimeUnit::Microseconds, None))?
        }
        Arrow::Dictionary(key, ..) => {
            let (known, keys) = match_integer_type!(key, |$Key| {
                let coded = array.as_any().downcast_ref::<DictionaryArray<$Key>>().ok_or_else(|| polars_err!(ComputeError: "bad dictionary"))?;
                (to_values(&**coded.values())?, coded.keys_iter().map(|key| key.map(|key| key as u32)).collect::<IdxCa>())
            });
            known.series().take(&keys)?
        }
        Arrow::LargeList(_) | Arrow::FixedSizeList(..) | Arrow::Map(..) => {
            let cells = to_json_cells(array)?;
            build_text(array.len(), |row| {
                if cells[row].is_null() {
                    "".into()
                } else {
                    cells[row].to_string().into()
                }
            })
            .into_series()
        }
        Arrow::BinaryView | Arrow::Binary | Arrow::LargeBinary | Arrow::FixedSizeBinary(_) => {
            let binary = cast_default(array, &Arrow::BinaryView)?;
            let cell = |row: usize| {
                binary
                    .as_any()
                    .downcast_ref::<BinaryViewArray>()
                    .and_then(|binary| binary.get(row))
                    .unwrap_or_default()
            };
            let hex = |row: usize| {
                cell(row)
                    .iter()
                    .map(|byte| format!("{byte:02x}"))
                    .collect::<String>()
                    .into()
            };
            build_text(array.len(), |row| {
                str::from_utf8(cell(row)).map_or_else(|_| hex(row), Into::into)
            })
            .into_series()
        }
        _ => {
            let text = Values::from_series(cast(Arrow::Utf8View)?);
            build_text(array.len(), |row| text.str(row).unwrap_or_default().into()).into_series()
        }
    };
    Ok(Values::from_series(series))
}

/// Every cell as JSON, which is how a list is kept in one cell.
fn to_json_cells(array: &dyn Array) -> PolarsResult<Vec<Json>> {
    let any = array.as_any();
    let lists = |items: &dyn Array, bounds: Vec<usize>| {
        to_json_cells(items).map(|items| {
            bounds
                .windows(2)
                .map(|ends| Json::from(&items[ends[0]..ends[1]]))
                .collect_vec()
        })
    };
    let cells = if let Some(list) = any.downcast_ref::<ListArray<i64>>() {
        lists(
            &**list.values(),
            list.offsets().iter().map(|at| *at as usize).collect(),
        )?
    } else if let Some(list) = any.downcast_ref::<FixedSizeListArray>() {
        lists(
            &**list.values(),
            (0..=list.len()).map(|row| row * list.size()).collect(),
        )?
    } else if let Some(map) = any.downcast_ref::<MapArray>() {
        lists(
            &**map.field(),
            map.offsets().iter().map(|at| *at as usize).collect(),
        )?
    } else if let Some(nested) = any.downcast_ref::<StructArray>() {
        let members = nested
            .values()
            .iter()
            .map(|inner| to_json_cells(&**inner))
            .collect::<PolarsResult<Vec<_>>>()?;
        (0..nested.len())
            .map(|row| {
                nested
                    .fields()
                    .iter()
                    .zip(&members)
                    .map(|(field, cells)| (field.name.to_string(), cells[row].clone()))
                    .collect()
            })
            .collect()
    } else {
        let cell = |value: Value| match value {
            Value::Integer(_) | Value::Float(_) | Value::Boolean(_) => {
                value.to_string().parse().unwrap_or_default()
            }
            other => other.to_string().into(),
        };
        to_values(array)?.iter().map(cell).collect()
    };
    Ok(cells
        .into_iter()
        .enumerate()
        .map(|(row, cell)| if array.is_null(row) { Json::Null } else { cell })
        .collect())
}

/// As numbers, unless one has more digits than those hold. Then all are text, which loses none.
fn to_decimals(array: &dyn Array, scale: usize) -> PolarsResult<Values> {
    let digits = array.as_any().downcast_ref::<PrimitiveArray<i128>>();
    let digits = digits.ok_or_else(|| polars_err!(ComputeError: "bad decimals"))?;
    if scale <= 28
        && digits
            .iter()
            .flatten()
            .all(|digits| digits.unsigned_abs() < 1 << 96)
    {
        return Series::from_arrow(PlSmallStr::EMPTY, array.to_boxed()).map(Values::from_series);
    }
    let written = |digits: i128| {
        let all = format!("{:0width$}", digits.unsigned_abs(), width = scale + 1);
        let (whole, fraction) = all.split_at(all.len() - scale);
        let number = format!(
            "{}{whole}.{}",
            if digits < 0 { "-" } else { "" },
            fraction.trim_end_matches('0')
        );
        number.trim_end_matches('.').to_owned()
    };
    let cells = digits
        .iter()
        .map(|digits| digits.copied().map(written).unwrap_or_default())
        .collect_vec();
    let number = |cell: &String| match cell.is_empty() {
        true => Some(Value::Blank),
        false => Decimal::from_str_exact(cell).ok().map(Value::Decimal),
    };
    let numbers = cells
        .iter()
        .map(number)
        .collect::<Option<Vec<_>>>()
        .map(|numbers| Values::of(&numbers, None));
    let exact = numbers.filter(|numbers| numbers.exact().is_some());
    Ok(exact.unwrap_or_else(|| {
        Values::of_text(build_text(cells.len(), |row| cells[row].as_str().into()))
    }))
}
