//! Stata files, through dta.

use std::io::Cursor;

use dta::stata::dta::dta_reader::DtaReader;
use dta::stata::dta::long_string_table::LongStringTable;
use dta::stata::dta::value::Value as Stored;
use dta::stata::dta::value_label_table::ValueLabelTable;
use dta::stata::missing_value::MissingValue;
use dta::stata::stata_byte::StataByte;
use dta::stata::stata_double::StataDouble;
use dta::stata::stata_float::StataFloat;
use dta::stata::stata_int::StataInt;
use dta::stata::stata_long::StataLong;
use dta::stata::temporal::chrono_adapter::{StataTemporal, temporal_from_value};
use reins_script::{Problem, Value};

use super::{Variable, check_size, damaged, number};

fn value(stored: &Stored, format: &str) -> Result<Value, MissingValue> {
    // The library takes days from whole-number types only, and Stata's own default is a float.
    let whole = match stored {
        Stored::Float(StataFloat::Present(it)) => Some(it.floor() as i32),
        Stored::Double(StataDouble::Present(it)) => Some(it.floor() as i32),
        _ => None,
    };
    let of_whole = || temporal_from_value(&Stored::Long(StataLong::Present(whole?)), format);
    Ok(
        match (
            temporal_from_value(stored, format).or_else(of_whole),
            stored,
        ) {
            (Some(StataTemporal::Date(day)), _) => Value::Date(day),
            (Some(StataTemporal::DateTime(moment)), _) => Value::DateTime(moment),
            (Some(StataTemporal::Year(year)), _) => Value::Integer(year.into()),
            (Some(StataTemporal::YearMonth { year, month }), _) => {
                Value::text(format!("{year}-{month:02}"))
            }
            (Some(StataTemporal::YearQuarter { year, quarter }), _) => {
                Value::text(format!("{year}-Q{quarter}"))
            }
            (Some(StataTemporal::YearHalf { year, half }), _) => {
                Value::text(format!("{year}-H{half}"))
            }
            (Some(StataTemporal::YearWeek { year, week }), _) => {
                Value::text(format!("{year}w{week:02}"))
            }
            (_, Stored::Byte(StataByte::Present(it))) => Value::Integer((*it).into()),
            (_, Stored::Int(StataInt::Present(it))) => Value::Integer((*it).into()),
            (_, Stored::Long(StataLong::Present(it))) => Value::Integer((*it).into()),
            // By its shortest spelling, so that 0.1 does not become 0.100000001.
            (_, Stored::Float(StataFloat::Present(it))) => {
                it.to_string().parse().map_or(Value::Blank, number)
            }
            (_, Stored::Double(StataDouble::Present(it))) => number(*it),
            (_, Stored::String(text)) => Value::text(&**text),
            (_, Stored::LongStringRef(_)) => Value::Blank,
            (
                _,
                Stored::Byte(StataByte::Missing(why))
                | Stored::Int(StataInt::Missing(why))
                | Stored::Long(StataLong::Missing(why))
                | Stored::Float(StataFloat::Missing(why))
                | Stored::Double(StataDouble::Missing(why)),
            ) => return Err(*why),
        },
    )
}

pub(super) fn read(bytes: &[u8]) -> Result<Vec<Variable>, Problem> {
    let header = DtaReader::new()
        .from_reader(Cursor::new(bytes))
        .read_header()
        .map_err(damaged)?;
    check_size(
        header.header().observation_count() as usize,
        header.header().variable_count() as usize,
        bytes.len(),
    )?;
    let mut characteristics = header.read_schema().map_err(damaged)?;
    characteristics.skip_to_end().map_err(damaged)?;
    let mut records = characteristics.into_record_reader().map_err(damaged)?;
    let schema = records.schema().clone();
    let new = |it: &dta::stata::dta::variable::Variable| Variable {
        name: it.name().to_owned(),
        label: it.label().to_owned(),
        ..Variable::default()
    };
    let (mut variables, mut long) = (
        schema.variables().iter().map(new).collect::<Vec<_>>(),
        Vec::new(),
    );
    while let Some(record) = records.read_record().map_err(damaged)? {
        for (at, (stored, variable)) in record.values().iter().zip(&mut variables).enumerate() {
            let (row, value) = (
                variable.values.len(),
                value(stored, schema.variables()[at].format()),
            );
            match (stored, &value) {
                (Stored::LongStringRef(reference), _) => long.push((at, row, *reference)),
                (_, Err(why)) if *why != MissingValue::System => variable
                    .declared_missing
                    .push((row, Value::text(why.to_string()))),
                _ => {}
            }
            variable.values.push(value.unwrap_or_default());
        }
    }
    let (mut texts, mut labels) = (LongStringTable::for_reading(), ValueLabelTable::new());
    let mut reader = records.into_long_string_reader().map_err(damaged)?;
    reader.read_remaining_into(&mut texts).map_err(damaged)?;
    let mut length = 0;
    for (at, row, text) in long
        .into_iter()
        .filter_map(|(at, row, reference)| Some((at, row, texts.get(&reference)?)))
    {
        length += text.content().data().len() as u64;
        crate::limits::check_unpacked_size(
            length,
            crate::limits::unpacked_size_limit(bytes.len()),
        )?;
        variables[at].values[row] = Value::text(
            reader
                .encoding()
                .decode(text.content().data())
                .0
                .trim_end_matches('\0'),
        );
    }
    reader
        .into_value_label_reader()
        .and_then(|mut it| it.read_remaining_into(&mut labels))
        .map_err(damaged)?;
    for (variable, own) in variables.iter_mut().zip(schema.variables()) {
        let entries = labels
            .get(own.value_label_name())
            .into_iter()
            .flat_map(|set| set.entries());
        variable.value_labels = entries
            .map(|it| (Value::Integer(it.value().into()), it.label().to_owned()))
            .collect();
    }
    Ok(variables)
}
