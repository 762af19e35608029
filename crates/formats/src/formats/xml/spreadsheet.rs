//! Excel 2003's XML workbooks.

use itertools::Itertools;
use reins_script::Problem;

use super::tree::Element;
use crate::format::ReadResult;
use crate::grid::{Area, Grid, GridBuilder};
use crate::request::ReadRequest;
use crate::{layout, sheets};

const MOST_ROWS: u32 = 1 << 24;

fn number(element: &Element, name: &str) -> Option<u32> {
    element
        .attribute(name)?
        .parse()
        .ok()
        .map(|it: u32| it.min(MOST_ROWS))
}

fn cell_text(data: &Element) -> String {
    let text = data.whole_text();
    match (
        data.attribute("Type"),
        text.trim_end_matches(".000").split_once('T'),
    ) {
        (Some("Boolean"), _) => (text == "1").to_string(),
        (Some("DateTime"), Some(("1899-12-31", time))) => time.to_owned(),
        (Some("DateTime"), Some((day, "00:00:00"))) => day.to_owned(),
        (Some("DateTime"), Some((day, time))) => format!("{day} {time}"),
        // Excel writes 17 digits, and shows 15.
        (Some("Number"), _) => text
            .parse()
            .map_or(text, |it| reins_script::Value::float(it).to_string()),
        _ => text,
    }
}

fn grid_of(sheet: &Element) -> Result<Grid, Problem> {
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
            cells.add((row - 1, column - 1), |text| {
                text.extend(cell.named("Data").map(cell_text))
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
    sheets::read_each(&names, request, |at, request| {
        layout::find_tables(&grid_of(all[at])?, request)
    })
}
