//! Writes xlsx: real types, number formats, a frozen header and a sheet for each table.

use chrono::Datelike;

use reins_script::wording::counted;
use reins_script::{Code, Problem, Value};
use reins_table::{Table, Values};
use rust_xlsxwriter::{Format, FormatAlign, Workbook, Worksheet, XlsxError};

use crate::format::{Sheet, Sink};
use crate::render::typed_columns;

const MOST_ROWS: usize = 1_048_576;
const MOST_COLUMNS: usize = 16_384;
const MOST_LETTERS: usize = 32_767;
const LONGEST_NAME: usize = 31;
/// A workbook keeps 15 digits of a number, so a longer one is written as text.
const MOST_EXACT: u128 = 999_999_999_999_999;
/// Above this, rows go to a temporary file as they are written.
const MOST_CELLS_IN_MEMORY: usize = 200_000;

pub fn write(out: Sink, tables: &[Sheet]) -> Result<(), Problem> {
    tables
        .iter()
        .try_for_each(|sheet| check_fits_sheet(&sheet.name, &sheet.table))?;
    let failed = |error: XlsxError| {
        Problem::new(
            Code::BadFile,
            format!("The workbook could not be written: {error}"),
        )
    };
    let mut workbook = Workbook::new();
    // At the usual level, packing takes half of the time, for a slightly smaller file.
    workbook.set_zip_compression_level(3);
    let mut names: Vec<String> = Vec::new();
    for Sheet { name, table, .. } in tables {
        names.push(sheet_name(name, &names));
        let is_large = table.height() * table.width() > MOST_CELLS_IN_MEMORY;
        let sheet = if is_large {
            workbook
                .add_worksheet_with_constant_memory()
                .map_err(failed)?
        } else {
            workbook.add_worksheet()
        };
        fill_sheet(
            sheet.set_name(&names[names.len() - 1]).map_err(failed)?,
            table,
        )
        .map_err(failed)?;
    }
    workbook.save_to_writer(out).map_err(failed)
}

fn check_fits_sheet(name: &str, table: &Table) -> Result<(), Problem> {
    let refuse = |found: String, most: String| {
        Err(Problem::new(
            Code::TooLarge,
            format!("{found}, and {most}. Save it as CSV or Parquet, which hold all of it."),
        ))
    };
    if table.height() + usize::from(!table.headerless) > MOST_ROWS {
        return refuse(
            format!("{name} has {}", counted(table.height(), "row")),
            format!(
                "a sheet holds {} with its header",
                counted(MOST_ROWS, "row")
            ),
        );
    }
    if table.width() > MOST_COLUMNS {
        return refuse(
            format!("{name} has {}", counted(table.width(), "column")),
            format!("a sheet holds {}", counted(MOST_COLUMNS, "column")),
        );
    }
    for column in table.columns().iter().filter(|column| column.is_as_typed()) {
        let lengths = column.text().iter().map(|cell| {
            cell.filter(|cell| cell.len() > MOST_LETTERS)
                .map_or(0, |cell| cell.encode_utf16().count())
        });
        if let Some((row, length)) = lengths
            .enumerate()
            .find(|(_, length)| *length > MOST_LETTERS)
        {
            let found = format!(
                "Row {} of {} in {name} has {}",
                row + 1,
                column.name(),
                counted(length, "character")
            );
            return refuse(
                found,
                format!(
                    "a cell of a workbook holds {}",
                    counted(MOST_LETTERS, "character")
                ),
            );
        }
    }
    Ok(())
}

fn sheet_name(table: &str, taken: &[String]) -> String {
    let plain = table.replace(|c: char| c.is_control() || "[]:*?/\\".contains(c), "_");
    let is_free = |name: &String| {
        !name.is_empty()
            && !name.eq_ignore_ascii_case("history")
            && !taken
                .iter()
                .any(|other| other.to_lowercase() == name.to_lowercase())
    };
    let numbered = |number: usize| {
        let ending = if number == 1 {
            String::new()
        } else {
            format!("_{number}")
        };
        let mut room = LONGEST_NAME - ending.len();
        let start: String = plain
            .chars()
            .take_while(|c| {
                room.checked_sub(c.len_utf16())
                    .map(|left| room = left)
                    .is_some()
            })
            .collect();
        format!("{}{ending}", start.trim_matches('\''))
    };
    (1..).map(numbered).find(is_free).unwrap_or_default()
}

fn fill_sheet(sheet: &mut Worksheet, table: &Table) -> Result<(), XlsxError> {
    let columns = typed_columns(table);
    let (top, bold) = (u32::from(!table.headerless), Format::new().set_bold());
    for ((at, column), values) in (0..).zip(table.columns()).zip(&columns) {
        let widths = values
            .iter()
            .take(200)
            .map(|value| value.as_text().chars().count());
        sheet.set_column_width(
            at,
            (widths.fold(column.name().chars().count(), usize::max) + 2).clamp(9, 60) as f64,
        )?;
        // Cells take their column's format. One given with each cell is hashed each time.
        if let Some(code) = number_format(values) {
            sheet.set_column_format(at, &Format::new().set_num_format(code))?;
        }
        if !table.headerless {
            sheet.write_string_with_format(0, at, column.name(), &bold)?;
        }
    }
    sheet.set_freeze_panes(top, 0)?;
    for row in 0..table.height() {
        for (at, column) in (0..).zip(&columns) {
            write_cell(sheet, top + row as u32, at, &column.get(row))?;
        }
    }
    Ok(())
}

fn number_format(column: &Values) -> Option<String> {
    Some(match column.iter().find(|value| !value.is_blank()) {
        Some(Value::Integer(_)) => "0".to_owned(),
        Some(Value::Decimal(number)) if (1..=6).contains(&number.scale()) => {
            format!("0.{}", "0".repeat(number.scale() as usize))
        }
        Some(Value::Date(_)) => "yyyy-mm-dd".to_owned(),
        Some(Value::Time(_)) => "hh:mm:ss".to_owned(),
        Some(Value::DateTime(_)) => "yyyy-mm-dd hh:mm:ss".to_owned(),
        // Text stays text even when somebody edits the cell.
        Some(Value::Text(_)) => "@".to_owned(),
        _ => return None,
    })
}

fn write_cell(
    sheet: &mut Worksheet,
    row: u32,
    column: u16,
    value: &Value,
) -> Result<(), XlsxError> {
    // Workbooks have no days before 1900, and count a 29 February in that year.
    let is_in_calendar = value
        .as_date()
        .is_some_and(|day| (day.year(), day.month()) >= (1900, 3) && day.year() <= 9999);
    let is_exact = || {
        value
            .as_decimal()
            .is_some_and(|number| number.normalize().mantissa().unsigned_abs() <= MOST_EXACT)
    };
    match value {
        Value::Blank => return Ok(()),
        Value::Boolean(flag) => sheet.write_boolean(row, column, *flag),
        Value::Float(number) => sheet.write_number(row, column, *number),
        Value::Integer(_) | Value::Decimal(_) if is_exact() => {
            sheet.write_number(row, column, value.as_f64().unwrap_or_default())
        }
        Value::Date(day) if is_in_calendar => sheet.write_datetime(row, column, day),
        Value::DateTime(moment) if is_in_calendar => sheet.write_datetime(row, column, moment),
        Value::Time(time) => sheet.write_datetime(row, column, time),
        // Excel shows a long cell in the text format as ####.
        Value::Text(text) if text.len() > 255 => {
            let general = Format::new().set_align(FormatAlign::Left);
            sheet.write_string_with_format(row, column, text.as_str(), &general)
        }
        other => sheet.write_string(row, column, other.as_text()),
    }
    .map(|_| ())
}
