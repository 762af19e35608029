//! Writes JSON and JSON Lines: an object of values for each row.

use std::io::{self, Write};

use reins_script::Value;
use reins_script::spelling::Zones;
use reins_table::{Column, Table};

use crate::format::Sink;
use crate::render::{Lines, typed_columns, write_in_order};

pub fn write(out: Sink, table: &Table, as_lines: bool) -> io::Result<()> {
    let keys: Vec<String> = table
        .names()
        .map(|name| format!("{}:", serde_json::Value::from(name)))
        .collect();
    let columns = typed_columns(table);
    let zone = |column: &Column| match column.reading().spelling.zones {
        Some(Zones::Utc) => "Z",
        _ => "",
    };
    let zones: Vec<&str> = table.columns().iter().map(zone).collect();
    out.write_all(if as_lines { b"" } else { b"[\n" })?;
    write_in_order(out, table, |rows, Lines { bytes, .. }| {
        for row in rows {
            bytes.push(b'{');
            for (index, (key, column)) in keys.iter().zip(&columns).enumerate() {
                bytes.extend((index > 0).then_some(b','));
                bytes.extend_from_slice(key.as_bytes());
                // Writing to memory cannot fail.
                let _ = write_value(&column.get(row), zones[index], bytes);
            }
            bytes.extend_from_slice(if as_lines || row + 1 == table.height() {
                b"}\n"
            } else {
                b"},\n"
            });
        }
    })?;
    out.write_all(if as_lines { b"" } else { b"]\n" })
}

fn write_value(value: &Value, zone: &str, bytes: &mut Vec<u8>) -> io::Result<()> {
    match value {
        Value::Blank => bytes.write_all(b"null"),
        Value::Text(text) => Ok(serde_json::to_writer(bytes, text.as_str())?),
        Value::Float(number) if number.fract() == 0.0 && number.abs() < 1e15 => {
            write!(bytes, "{number}")
        }
        Value::Float(number) => Ok(serde_json::to_writer(bytes, number)?),
        Value::Decimal(number) => write!(bytes, "{}", number.normalize()),
        Value::Integer(_) | Value::Boolean(_) => write!(bytes, "{value}"),
        Value::DateTime(moment) => write!(bytes, "\"{}T{}{zone}\"", moment.date(), moment.time()),
        Value::Date(_) | Value::Time(_) | Value::Zoned(_) => write!(bytes, "\"{value}\""),
    }
}
