//! SPSS files, through ambers.

use std::io::Cursor;

use ambers::MissingSpec;
use arrow_array::Array;
use arrow_array::cast::AsArray;
use arrow_array::types::{
    Date32Type, DurationMicrosecondType, Float64Type, TimestampMicrosecondType,
};
use chrono::NaiveTime;
use reins_script::{Problem, Value};

use super::{Variable, check_size, damaged, number};

const BATCH: usize = 10_000;

fn duration(micros: i64) -> Value {
    let (sign, seconds) = (
        if micros < 0 { "-" } else { "" },
        micros.unsigned_abs() / 1_000_000,
    );
    let time =
        NaiveTime::from_num_seconds_from_midnight_opt(seconds.try_into().unwrap_or(u32::MAX), 0)
            .filter(|_| micros >= 0);
    time.map_or_else(
        || {
            Value::text(format!(
                "{sign}{}:{:02}:{:02}",
                seconds / 3600,
                seconds / 60 % 60,
                seconds % 60
            ))
        },
        Value::Time,
    )
}

fn value(array: &dyn Array, row: usize) -> Option<Value> {
    if array.is_null(row) {
        None
    } else if let Some(numbers) = array.as_primitive_opt::<Float64Type>() {
        Some(number(numbers.value(row)))
    } else if let Some(days) = array.as_primitive_opt::<Date32Type>() {
        days.value_as_date(row).map(Value::Date)
    } else if let Some(moments) = array.as_primitive_opt::<TimestampMicrosecondType>() {
        moments.value_as_datetime(row).map(Value::DateTime)
    } else if let Some(lengths) = array.as_primitive_opt::<DurationMicrosecondType>() {
        Some(duration(lengths.value(row)))
    } else {
        Some(Value::text(array.as_string_view().value(row)))
    }
}

fn is_declared(value: &Value, missing: &MissingSpec) -> bool {
    match missing {
        MissingSpec::Value(code) => value.as_f64() == Some(*code),
        MissingSpec::Range { lo, hi } => value.as_f64().is_some_and(|it| (*lo..=*hi).contains(&it)),
        MissingSpec::StringValue(code) => !value.is_blank() && value.as_text() == code.trim_end(),
    }
}

pub(super) fn read(bytes: &[u8]) -> Result<Vec<Variable>, Problem> {
    let mut scanner = ambers::scan_sav_from_reader(Cursor::new(bytes), BATCH).map_err(damaged)?;
    let metadata = scanner.metadata().clone();
    let code = |code: &ambers::Value| match code {
        ambers::Value::Numeric(code) => number(*code),
        ambers::Value::String(code) => Value::text(code.trim_end()),
    };
    let variable = |name: &String| Variable {
        name: name.clone(),
        label: metadata
            .variable_labels
            .get(name)
            .cloned()
            .unwrap_or_default(),
        value_labels: metadata
            .variable_value_labels
            .get(name)
            .into_iter()
            .flatten()
            .map(|(own, label)| (code(own), label.clone()))
            .collect(),
        ..Variable::default()
    };
    let mut variables: Vec<Variable> = metadata.variable_names.iter().map(variable).collect();
    while let Some(batch) = scanner.next_batch().map_err(damaged)? {
        check_size(scanner.rows_read(), variables.len(), bytes.len())?;
        for (variable, array) in variables.iter_mut().zip(batch.columns()) {
            let missing = metadata
                .variable_missing_values
                .get(&variable.name)
                .map_or(&[][..], Vec::as_slice);
            for row in 0..array.len() {
                let value = value(array, row).unwrap_or_default();
                if missing.iter().any(|it| is_declared(&value, it)) {
                    variable
                        .declared_missing
                        .push((variable.values.len(), value.clone()));
                }
                variable.values.push(value);
            }
        }
    }
    match metadata
        .number_rows
        .filter(|rows| *rows > scanner.rows_read() as i64)
    {
        Some(rows) => Err(damaged(format!("it ends before its {rows} rows do"))),
        None => Ok(variables),
    }
}
