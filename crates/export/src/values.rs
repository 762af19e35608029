//! Columns and constants as code, and values from one type to another.

use reins_script::spelling::{DateOrder, DecimalMark, Zones};
use reins_script::{Formula, Function, Type, Value};

use crate::dialect::{Expression, Translation, refusal};
use crate::frame::Frame;
use crate::writer::Writer;

/// How the targets hold a type. A time is a moment on 1 January 1970.
pub(crate) fn storage_type(kind: Type) -> &'static str {
    match kind {
        Type::Text => "text",
        Type::Integer => "integer",
        Type::Decimal | Type::Float => "number",
        Type::Boolean => "boolean",
        Type::Date | Type::Time | Type::DateTime => "moment",
    }
}

impl Writer<'_> {
    /// A column as the code holds it.
    pub fn reference(&self, frame: &Frame, name: &str) -> Translation {
        let held = frame.column(name)?;
        self.call(
            frame,
            "column",
            &[self.name(name)],
            Some(if held.spelling.is_some() {
                Type::Text
            } else {
                held.kind
            }),
        )
    }

    fn constant(&self, frame: &Frame, bare: String, kind: Type) -> Translation {
        let column = self.call(
            frame,
            "constant",
            &[
                bare.clone().into(),
                self.dialect
                    .word(&format!("type.{}", storage_type(kind)))
                    .into(),
            ],
            Some(kind),
        )?;
        Ok(Expression {
            bare: Some(bare),
            ..column
        })
    }

    pub fn text_constant(&self, frame: &Frame, text: &str) -> Translation {
        self.constant(frame, self.dialect.text(text), Type::Text)
    }

    pub fn literal(&self, frame: &Frame, value: &Value) -> Translation {
        let Some(kind) = value.kind() else {
            return self
                .constant(frame, self.dialect.word("blank"), Type::Float)
                .map(|blank| Expression {
                    kind: None,
                    ..blank
                });
        };
        let number = || {
            if value.as_f64() < Some(0.0) {
                format!("({value})")
            } else {
                value.to_string()
            }
        };
        let bare = match (value, value.as_time()) {
            (Value::Text(text), _) => self.dialect.text(text),
            (Value::Boolean(flag), _) => self.dialect.word(&flag.to_string()),
            (_, Some(time)) => {
                let moment = self.call(
                    frame,
                    "moment",
                    &[self.text(
                        &value
                            .as_date()
                            .unwrap_or_default()
                            .and_time(time)
                            .to_string(),
                    )],
                    None,
                )?;
                moment.column
            }
            _ => self
                .dialect
                .fill(storage_type(kind), &[number().into()], &[])?,
        };
        self.constant(frame, bare, kind)
    }

    /// The value as the targets hold the type `wanted`.
    pub fn coerce(&self, frame: &Frame, value: Expression, wanted: Type) -> Translation {
        let Some(kind) = value.kind else {
            return self.call(
                frame,
                "blank.as",
                &[self
                    .dialect
                    .word(&format!("type.{}", storage_type(wanted)))
                    .into()],
                Some(wanted),
            );
        };
        match (storage_type(kind), storage_type(wanted)) {
            (held, asked) if held == asked => Ok(Expression {
                kind: Some(wanted),
                ..value
            }),
            (_, "text") => self.to_text(frame, value),
            (_, asked) => self.call(frame, &format!("as.{asked}"), &[value], Some(wanted)),
        }
    }

    /// A value as text, in the standard spelling.
    pub fn to_text(&self, frame: &Frame, value: Expression) -> Translation {
        match value.kind {
            None | Some(Type::Text) => self.coerce(frame, value, Type::Text),
            Some(Type::Date) => self.format_moment(frame, value, "YYYY-MM-DD"),
            Some(Type::Time) => self.format_moment(frame, value, "hh:mm:ss"),
            Some(Type::DateTime) => self.format_moment(frame, value, "YYYY-MM-DD hh:mm:ss"),
            Some(kind) => self.call(
                frame,
                &format!("show.{}", storage_type(kind)),
                &[value],
                Some(Type::Text),
            ),
        }
    }

    pub fn read(&mut self, frame: &mut Frame, name: &str) -> Translation {
        let (held, cells) = (frame.column(name)?.clone(), self.reference(frame, name)?);
        let (Some(spelling), kind) = (held.spelling, Some(held.kind)) else {
            return Ok(cells);
        };
        if spelling.zones == Some(Zones::Offsets) {
            return Err(refusal(format!(
                "it cannot read the offsets of the times in {name}"
            )));
        }
        if let Some(unit) = spelling.unit.filter(|_| held.kind != Type::Text) {
            return self.read_in_unit(frame, name, spelling, unit);
        }
        match held.kind {
            Type::Text => Ok(cells),
            Type::Integer if spelling.decimal_mark.is_none() => {
                self.call(frame, "read.whole", &[cells], kind)
            }
            Type::Integer | Type::Decimal | Type::Float => {
                let mark = self.text(if spelling.decimal_mark == Some(DecimalMark::Comma) {
                    ","
                } else {
                    "."
                });
                self.call(
                    frame,
                    &format!("read.{}", storage_type(held.kind)),
                    &[cells, mark],
                    kind,
                )
            }
            Type::Date | Type::DateTime => {
                let order = spelling.date_order.map_or("", |order| {
                    if order == DateOrder::DayFirst {
                        "DMY"
                    } else {
                        "MDY"
                    }
                });
                let latest = self.literal(frame, &spelling.latest_year.map(i64::from).into())?;
                self.call(
                    frame,
                    "read.moment",
                    &[cells, self.text(order), latest],
                    kind,
                )
            }
            Type::Time => {
                self.expression(frame, &Formula::column(name).then(Function::TimeValue, []))
            }
            Type::Boolean => {
                self.expression(frame, &Formula::column(name).then(Function::YesNo, []))
            }
        }
    }
}
