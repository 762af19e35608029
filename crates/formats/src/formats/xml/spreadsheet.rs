//! Excel 2003's XML workbooks.

use calamine::{Data, ExcelDateTime, ExcelDateTimeType};
use chrono::NaiveDate;
use foldhash::HashMap;
use itertools::Itertools;
use reins_script::Problem;

use super::tree::Element;
use crate::format::ReadResult;
use crate::formats::workbook::NumberFormat;
use crate::grid::{Area, Grid, GridBuilder};
use crate::request::ReadRequest;
use crate::{layout, limits, sheets};

const MOST_ROWS: u32 = 1 << 24;
/// The formats that are written by name. `Currency` is that of whoever opens the file.
const NAMED_FORMATS: [(&str, &str); 9] = [
    ("Percent", "0.00%"),
    ("Fixed", "0.00"),
    ("Standard", "0.00"),
    ("Currency", "0.00"),
    ("Euro Currency", "[$€]0.00"),
    ("Short Time", "hh:mm"),
    ("Medium Time", "hh:mm"),
    ("Long Time", "hh:mm:ss"),
    ("General Date", "yyyy-mm-dd hh:mm"),
];

/// By its id, each style's format and whether that shows a length of time.
type Styles<'a> = HashMap<&'a str, (NumberFormat, bool)>;

fn number(element: &Element, name: &str) -> Option<u32> {
    element
        .attribute(name)?
        .parse()
        .ok()
        .map(|it: u32| it.min(MOST_ROWS))
}

fn read_styles(workbook: &Element) -> Styles<'_> {
    let all = workbook.named("Styles").flat_map(|it| it.named("Style"));
    all.filter_map(|style| {
        let code = style.named("NumberFormat").next()?.attribute("Format")?;
        let code = match NAMED_FORMATS.iter().find(|(name, _)| *name == code) {
            Some((_, code)) => code,
            None if code.ends_with(" Date") => "",
            None => code,
        };
        Some((
            style.attribute("ID")?,
            (NumberFormat::of(code), code.contains("[h")),
        ))
    })
    .collect()
}

/// As a spreadsheet counts days. LibreOffice writes a length of time with more than 23 hours.
fn serial_date(text: &str, is_duration: bool) -> Option<Data> {
    let (day, clock) = text.split_once('T').unwrap_or((text, "0:0:0"));
    let parts = clock.split(':').map(|it| it.parse::<f64>().ok());
    let (hours, minutes, seconds) = parts.collect_tuple()?;
    let time = ((hours? * 60.0 + minutes?) * 60.0 + seconds?) / 86_400.0;
    let days = (day.parse::<NaiveDate>().ok()? - NaiveDate::from_ymd_opt(1899, 12, 31)?).num_days();
    let kind = match is_duration || time >= 1.0 {
        true => ExcelDateTimeType::TimeDelta,
        false => ExcelDateTimeType::DateTime,
    };
    // Excel counts a 29 February 1900.
    let serial = (days + i64::from(days > 59)) as f64 + time;
    (days >= 0).then(|| Data::DateTime(ExcelDateTime::new(serial, kind, false)))
}

fn write_cell(data: &Element, (format, is_duration): &(NumberFormat, bool), cell: &mut String) {
    let text = data.whole_text();
    // A code of over 15 digits keeps them all.
    let is_long = || text.len() > 15 && text.bytes().all(|it| it.is_ascii_digit());
    let value = match data.attribute("Type") {
        Some("Boolean") => Some(Data::Bool(text == "1")),
        Some("DateTime") => serial_date(&text, *is_duration),
        Some("Number") if !is_long() => text.parse().ok().map(Data::Float),
        _ => None,
    };
    format.write(&value.unwrap_or(Data::String(text)), cell);
}

/// The style of each column that has one, from 1.
fn column_styles(sheet: &Element) -> HashMap<u32, &str> {
    let (mut styles, mut last) = (HashMap::default(), 0);
    for own in sheet.named("Table").flat_map(|table| table.named("Column")) {
        let first = number(own, "Index").unwrap_or(0).max(last + 1);
        last = (first + number(own, "Span").unwrap_or(0)).min(limits::MOST_COLUMNS as u32);
        styles.extend((first..=last).filter_map(|at| Some((at, own.attribute("StyleID")?))));
    }
    styles
}

fn grid_of(sheet: &Element, styles: &Styles<'_>) -> Result<Grid, Problem> {
    let (of_columns, plain) = (column_styles(sheet), Default::default());
    let (mut cells, mut merged, mut hidden, mut row) =
        (GridBuilder::default(), Vec::new(), Vec::new(), 0);
    for own in sheet.named("Table").flat_map(|table| table.named("Row")) {
        row = number(own, "Index").unwrap_or(0).max(row + 1);
        hidden.extend((number(own, "Hidden") == Some(1)).then_some(row));
        let mut column = 0;
        for cell in own.named("Cell") {
            column = number(cell, "Index")
                .unwrap_or(0)
                .max(column + 1)
                .min(MOST_ROWS);
            let [across, down] =
                ["MergeAcross", "MergeDown"].map(|name| number(cell, name).unwrap_or(0));
            let style = (cell.attribute("StyleID").or(own.attribute("StyleID")))
                .or(of_columns.get(&column).copied());
            let style = style.and_then(|id| styles.get(id)).unwrap_or(&plain);
            cells.add((row - 1, column - 1), |text| {
                cell.named("Data")
                    .for_each(|data| write_cell(data, style, text))
            })?;
            merged.extend((across + down > 0).then(|| Area {
                rows: row..row + down + 1,
                columns: column as usize - 1..(column + across) as usize,
            }));
            column += across;
        }
        row = (row + number(own, "Span").unwrap_or(0)).min(MOST_ROWS);
    }
    let mut grid = cells.into_grid()?;
    (grid.merged, grid.hidden) = (merged, hidden);
    Ok(grid)
}

pub fn read(workbook: &Element, request: &ReadRequest) -> ReadResult {
    let all = workbook
        .named("Worksheet")
        .filter(|sheet| {
            sheet
                .named("Table")
                .any(|it| it.named("Row").next().is_some())
        })
        .collect_vec();
    let names = all
        .iter()
        .map(|sheet| sheet.attribute("Name").unwrap_or("Sheet").to_owned())
        .collect_vec();
    let styles = read_styles(workbook);
    sheets::read_each(&names, request, |at, request| {
        layout::find_tables(&grid_of(all[at], &styles)?, request)
    })
}
