//! Columns that a step has computed.

use reins_script::spelling::{Zones, write_duration, write_period};
use reins_script::units::Quantity;
use reins_script::{Spelling, Type, Unit, Value};
use rust_decimal::Decimal;

use super::{Cells, Column, Origin};
use crate::{Reading, Text, Values};

impl Column {
    /// A computed column, whose cells are shown in their standard spelling.
    pub fn from_values(name: &str, values: Values) -> Column {
        Column::in_unit(name, values, None)
    }

    /// Like `from_values`. Percentages, durations, periods and offsets are written out, since a
    /// bare value would not say what they are.
    pub fn in_unit(name: &str, values: Values, unit: Option<Unit>) -> Column {
        let suits = |unit: &Unit| match unit.quantity() {
            Quantity::Period => values.kind() == Some(Type::Date),
            _ => values.kind().is_some_and(Type::is_number),
        };
        let unit = unit.filter(suits).map(|unit| match unit.quantity() {
            Quantity::Share => Unit::percent(),
            _ if unit.is_duration() => Unit::duration(),
            _ => unit,
        });
        let zones = values.offsets().map(|offsets| {
            match offsets.iter().flatten().all(|offset| *offset == 0) {
                true => Zones::Utc,
                false => Zones::Offsets,
            }
        });
        let spelling = Spelling {
            unit,
            zones,
            ..Spelling::default()
        };
        let mut reading = Reading {
            kind: values.kind(),
            spelling,
            ..Reading::default()
        };
        if unit.is_some_and(Unit::is_duration) {
            reading.kind = Some(Type::Float);
        }
        match values.to_text().or_else(|| write_out(&values, spelling)) {
            Some(text) => Column::with_reading(name, text, reading),
            None => Column::new(
                name,
                Cells {
                    origin: Origin::Values,
                    values: values.into(),
                    reading: reading.into(),
                    ..Cells::default()
                },
            ),
        }
    }
}

fn write_out(values: &Values, spelling: Spelling) -> Option<Text> {
    let unit = spelling.unit.filter(|unit| unit.is_written());
    if unit.is_none() && spelling.zones.is_none() {
        return None;
    }
    let has_seconds = |value: Value| {
        value
            .as_f64()
            .is_some_and(|hours| (hours * 3_600_000.0).round() % 60_000.0 != 0.0)
    };
    let with_seconds = unit.is_some_and(Unit::is_duration) && values.iter().any(has_seconds);
    let write = |value: Value| {
        Some(Value::text(match (unit, &value) {
            (_, Value::Zoned(instant)) if spelling.zones == Some(Zones::Offsets) => {
                format!("{}{}", instant.naive_local(), instant.offset())
            }
            (None, _) => value.to_string(),
            (Some(unit), Value::Date(day)) => write_period(*day, unit),
            (Some(unit), _) if unit.is_duration() => write_duration(value.as_f64()?, with_seconds),
            _ => format!(
                "{}%",
                value
                    .as_decimal()?
                    .checked_mul(Decimal::ONE_HUNDRED)?
                    .normalize()
            ),
        }))
    };
    Some(Text::from_values(values.len(), |row| {
        write(values.get(row)).into()
    }))
}
