//! Writes xlsx: a sheet for each table, with real types, formats, a filter and highlighted rows.

use chrono::Datelike;
use itertools::Itertools;
use rayon::prelude::*;
use reins_script::spelling::write_duration;
use reins_script::wording::counted;
use reins_script::{Code, Problem, Type, Value};
use reins_table::{Column, Table};
use rust_xlsxwriter::{
    Format, FormatAlign, FormatBorder, IntoExcelData, Note, Workbook, Worksheet, XlsxError,
};

use super::display::Display;
use crate::format::{Sheet, Sink};

const MOST_ROWS: usize = 1_048_576;
const MOST_COLUMNS: usize = 16_384;
const MOST_LETTERS: usize = 32_767;
const LONGEST_NAME: usize = 31;
/// A workbook keeps 15 digits of a number, so a longer one is written as text.
const MOST_EXACT: u128 = 999_999_999_999_999;
/// Above this, rows go to a temporary file as they are written.
const MOST_CELLS_IN_MEMORY: usize = 200_000;
/// In characters. A name has its filter's button beside it.
const WIDTHS: (usize, usize) = (9, 60);
const BUTTON_WIDTH: usize = 3;
/// A wider sheet is printed on its side, and one of over twice that on several pages.
const PAGE_WIDTH: usize = 90;
const HEADER_COLOUR: u32 = 0xE7_ECF2;
const HIGHLIGHT_COLOUR: u32 = 0xFF_EB9C;
const LONGEST_LABEL: usize = 2_000;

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
    let all = (tables.iter().flat_map(|sheet| sheet.table.columns())).collect_vec();
    for content in tables {
        let Sheet { name, table, .. } = content;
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
            content,
            &all,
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

fn fill_sheet(sheet: &mut Worksheet, content: &Sheet, all: &[&Column]) -> Result<(), XlsxError> {
    let table = &content.table;
    let columns = table.columns().par_iter();
    let displays: Vec<Display> = columns.map(|column| Display::of(column, all)).collect();
    let format = |(at, own): (usize, &Display)| {
        let format = Format::new().set_num_format(own.code.as_deref().unwrap_or("General"));
        format.set_indent(indent(&displays, at))
    };
    let formats = displays.iter().enumerate().map(format).collect_vec();
    let mut whole_width = 0;
    for (at, (column, display)) in table.columns().iter().zip(&displays).enumerate() {
        let width = display
            .width
            .max(column.name().chars().count() + BUTTON_WIDTH);
        let width = (width + 2).clamp(WIDTHS.0, WIDTHS.1);
        whole_width += width;
        sheet.set_column_width(at as u16, width as f64)?;
        // Cells take their column's format. One given with each cell is hashed each time.
        if display.code.is_some() {
            sheet.set_column_format(at as u16, &formats[at])?;
        }
    }
    if whole_width > PAGE_WIDTH {
        sheet.set_landscape();
    }
    if whole_width <= 2 * PAGE_WIDTH {
        sheet.set_print_fit_to_pages(1, 0);
    }
    if !table.headerless && table.width() > 0 {
        write_header(sheet, content, &displays)?;
    }
    let top = u32::from(!table.headerless);
    for row in 0..table.height() {
        let is_highlighted = content.highlighted.binary_search(&(row as u32)).is_ok();
        for ((at, display), format) in (0..).zip(&displays).zip(&formats) {
            let mut own = table.is_total(row).then(|| format.clone().set_bold());
            if is_highlighted {
                let plain = own.unwrap_or_else(|| format.clone());
                own = Some(plain.set_background_color(HIGHLIGHT_COLOUR));
            }
            let cell = Cell {
                sheet,
                place: (top + row as u32, at),
                format: own,
            };
            write_cell(cell, &display.values.get(row), display.is_duration)?;
        }
    }
    Ok(())
}

fn stands_left(display: &Display) -> bool {
    matches!(
        display.values.kind(),
        None | Some(Type::Text | Type::Boolean)
    )
}

/// Text would touch the figures on its left.
fn indent(displays: &[Display], at: usize) -> u8 {
    let is_text = displays[at].values.kind() == Some(Type::Text);
    u8::from(is_text && at > 0 && !stands_left(&displays[at - 1]))
}

fn write_header(
    sheet: &mut Worksheet,
    content: &Sheet,
    displays: &[Display],
) -> Result<(), XlsxError> {
    let table = &content.table;
    let format = (Format::new().set_bold())
        .set_background_color(HEADER_COLOUR)
        .set_border_bottom(FormatBorder::Thin);
    let above_numbers = format.clone().set_align(FormatAlign::Right).set_indent(2);
    for ((at, name), display) in (0..).zip(table.names()).zip(displays) {
        let format = match stands_left(display) {
            true => format.clone().set_indent(indent(displays, at.into())),
            false => above_numbers.clone(),
        };
        sheet.write_string_with_format(0, at, name, &format)?;
        // In a row of its own, a label would be data to a filter, a pivot or a program.
        if let Some(label) = content.labels.get(name) {
            let label = &label[..label.floor_char_boundary(LONGEST_LABEL)];
            sheet.insert_note(
                0,
                at,
                &Note::new(label).add_author_prefix(false).set_width(280),
            )?;
        }
    }
    // The totals at the end stay there when the rows are sorted.
    let last = (0..table.height()).rfind(|row| !table.is_total(*row));
    sheet.autofilter(
        0,
        0,
        last.map_or(0, |row| row as u32 + 1),
        table.width() as u16 - 1,
    )?;
    sheet.set_freeze_panes(1, 0)?.set_repeat_rows(0, 0)?;
    Ok(())
}

struct Cell<'s> {
    sheet: &'s mut Worksheet,
    place: (u32, u16),
    /// Where it is not its column's.
    format: Option<Format>,
}

impl Cell<'_> {
    fn put(self, data: impl IntoExcelData) -> Result<(), XlsxError> {
        let (row, column) = self.place;
        match &self.format {
            Some(format) => self.sheet.write_with_format(row, column, data, format),
            None => self.sheet.write(row, column, data),
        }
        .map(|_| ())
    }
}

fn write_cell(mut cell: Cell, value: &Value, is_duration: bool) -> Result<(), XlsxError> {
    // Workbooks have no days before 1900, and count a 29 February in that year.
    let is_in_calendar = value
        .as_date()
        .is_some_and(|day| (day.year(), day.month()) >= (1900, 3) && day.year() <= 9999);
    let is_exact = || {
        value
            .as_decimal()
            .is_some_and(|number| number.normalize().mantissa().unsigned_abs() <= MOST_EXACT)
    };
    match (value, value.as_f64().filter(|_| is_duration)) {
        // Excel shows a negative time as ####.
        (_, Some(hours)) if hours < 0.0 => cell.put(write_duration(hours, false)),
        (_, Some(hours)) => cell.put(hours / 24.0),
        (Value::Blank, _) if cell.format.is_none() => Ok(()),
        (Value::Boolean(flag), _) => cell.put(*flag),
        (Value::Float(number), _) => cell.put(*number),
        (Value::Integer(_) | Value::Decimal(_), _) if is_exact() => {
            cell.put(value.as_f64().unwrap_or_default())
        }
        (Value::Date(day), _) if is_in_calendar => cell.put(day),
        (Value::DateTime(moment), _) if is_in_calendar => cell.put(moment),
        (Value::Time(time), _) => cell.put(time),
        // Excel shows a long cell in the text format as ####.
        (Value::Text(text), _) if text.len() > 255 => {
            let general = cell.format.unwrap_or_default().set_num_format("General");
            cell.format = Some(general.set_align(FormatAlign::Left));
            cell.put(text.as_str())
        }
        (other, _) => cell.put(other.as_text().as_ref()),
    }
}
