//! Points out columns whose type or spelling is not what it seems.

use reins_script::spelling::{
    DateOrder, DecimalMark, USUAL_LATEST_YEAR, means_missing, read_date_time, read_number,
};
use reins_script::{Spelling, Type};
use reins_table::{Column, Reading};

use super::sample::{SAMPLE, filled_cells};
use crate::message::excerpt;
use crate::shape::Shape;

pub fn notice(column: &Column) -> Option<String> {
    let reading = column.reading();
    if let Some((_, said)) = column.describe_doubt() {
        return Some(format!("{said} Reins will ask when that matters."));
    }
    match reading.kind? {
        Type::Text => date_order_notice(column)
            .or_else(|| decimal_mark_notice(column))
            .or_else(|| outlier_notice(column)),
        Type::Float => shortened_number_notice(column),
        _ => None,
    }
}

/// A spreadsheet saves a number of twelve digits or more as it shows it, even a card or a bar code.
fn shortened_number_notice(column: &Column) -> Option<String> {
    let is_short = |cell: &str| {
        let parts = cell.split_once("E+");
        parts.is_some_and(|(digits, power)| {
            (6..=7).contains(&digits.len()) && matches!(power.parse(), Ok(11..=21))
        })
    };
    let (row, cell) = filled_cells(column)
        .take(SAMPLE)
        .find(|(_, cell)| is_short(cell))?;
    Some(format!(
        "{} has “{cell}” in row {row}, as a spreadsheet shortens a long number. If it is a code, its last digits are not in this file: export it again, as xlsx or as text.",
        column.name()
    ))
}

fn date_order_notice(column: &Column) -> Option<String> {
    let spelling = |order| Spelling {
        date_order: Some(order),
        latest_year: Some(USUAL_LATEST_YEAR),
        ..Spelling::default()
    };
    let orders = |cell: &str| {
        [DateOrder::DayFirst, DateOrder::MonthFirst]
            .map(|order| read_date_time(cell, &spelling(order)).is_some())
    };
    filled_cells(column)
        .take(3)
        .find(|(_, cell)| orders(cell) != [false; 2])?;
    let only = |order: [bool; 2]| filled_cells(column).find(|(_, cell)| orders(cell) == order);
    let ((day_row, day), (month_row, month)) = (only([true, false])?, only([false, true])?);
    Some(format!(
        "{} stays text: row {day_row} has the day first (“{day}”), but row {month_row} has the month first (“{month}”).",
        column.name()
    ))
}

fn decimal_mark_notice(column: &Column) -> Option<String> {
    let marks = |cell: &str| {
        [DecimalMark::Point, DecimalMark::Comma].map(|mark| read_number(cell, Some(mark)).is_some())
    };
    let sample = || {
        filled_cells(column)
            .take(SAMPLE)
            .map(|(_, cell)| cell)
            .filter(|cell| !means_missing(cell))
    };
    // Codes that are all digits cannot clash, and are not worth a pass over the column.
    if sample().any(|cell| marks(cell) == [false; 2])
        || !sample().any(|cell| cell.contains(['.', ',']))
    {
        return None;
    }
    let only = |mark: [bool; 2]| filled_cells(column).find(|(_, cell)| marks(cell) == mark);
    let ((comma_row, comma), (point_row, point)) = (only([false, true])?, only([true, false])?);
    Some(format!(
        "{} stays text: row {comma_row} has a decimal comma (“{comma}”), but row {point_row} has a decimal point (“{point}”).",
        column.name()
    ))
}

/// Names the first cell that keeps a column of numbers or dates from being one.
fn outlier_notice(column: &Column) -> Option<String> {
    let shapes: Vec<_> = filled_cells(column)
        .take(SAMPLE)
        .map(|(_, cell)| (cell, Shape::of(cell).value_class()))
        .collect();
    let of_class = |class: Shape| {
        shapes
            .iter()
            .filter(move |(_, shape)| *shape == Some(class))
            .map(|(cell, _)| *cell)
    };
    let class = [Shape::Number, Shape::Temporal]
        .into_iter()
        .find(|class| of_class(*class).count() * 3 >= shapes.len() * 2)?;
    let usual = Reading::infer(&of_class(class).map(Some).collect());
    let kind = usual.kind.filter(|kind| *kind != Type::Text)?;
    let (widest, plural) = if kind.is_number() {
        (Type::Float, Type::Decimal.plural())
    } else {
        (kind, kind.plural())
    };
    let (row, cell) =
        filled_cells(column).find(|(_, cell)| usual.spelling.read(cell, widest).is_none())?;
    Some(format!(
        "{} stays text: it holds {plural}, but row {row} has “{}”.",
        column.name(),
        excerpt(cell, 40)
    ))
}
