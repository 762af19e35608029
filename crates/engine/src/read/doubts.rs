//! Points out columns whose type or spelling is not what it seems.

use rayon::prelude::*;
use reins_script::spelling::{
    DateOrder, DecimalMark, USUAL_LATEST_YEAR, means_missing, read_date_time, read_number,
};
use reins_script::{Spelling, Type};

use super::found::excerpt;
use super::shape::Shape;
use super::{Found, Notice};
use crate::{Column, Reading};

/// How many cells show what a column is meant to hold.
const SAMPLE: usize = 100;
/// The years 1954 to 2064, as a spreadsheet counts days.
const SERIAL_DAYS: std::ops::Range<f64> = 20_000.0..60_000.0;

pub fn examine(found: &mut Found) {
    // Decides all the types together.
    found.table.schema();
    let notices: Vec<Notice> = found
        .table
        .columns()
        .par_iter()
        .filter_map(|column| notice(column).map(Notice::new))
        .collect();
    found.notices.extend(notices);
    let marks = || {
        found
            .table
            .columns()
            .iter()
            .map(Column::reading)
            .filter(|reading| reading.doubt.is_none())
            .map(|reading| reading.spelling.decimal_mark)
    };
    if found
        .source
        .delimiter
        .as_deref()
        .is_some_and(|delimiter| delimiter != ",")
        && marks().any(|mark| mark == Some(DecimalMark::Comma))
    {
        follow_decimal_commas(found);
    }
}

/// Where decimals follow a comma, a column of `1.234` and `56` holds thousands.
fn follow_decimal_commas(found: &mut Found) {
    let with_comma = |column: &Column| {
        Reading::given(
            column.text(),
            Spelling {
                decimal_mark: Some(DecimalMark::Comma),
                ..Spelling::default()
            },
        )
    };
    let pointed = found.table.columns().iter().filter(|column| {
        column.kind() == Type::Decimal && column.reading().spelling.decimal_mark.is_none()
    });
    let pointed: Vec<_> = pointed
        .map(|column| (column.clone(), with_comma(column)))
        .filter(|(column, _)| filled(column).any(|(_, cell)| cell.contains('.')))
        .collect();
    if pointed
        .iter()
        .all(|(_, reading)| reading.spelling.decimal_mark.is_some())
    {
        for (column, reading) in pointed {
            found.notices.push(Notice::new(format!("The points in {} are read as marks of thousands, because the file has decimal commas.", column.name())));
            found.table = std::mem::take(&mut found.table).with([Column::with_reading(
                column.name(),
                column.text().clone(),
                reading,
            )]);
        }
    }
}

/// The cells that are not empty, each with its row from 1.
fn filled(column: &Column) -> impl Iterator<Item = (usize, &str)> {
    (1..)
        .zip(column.text().iter())
        .filter_map(|(row, cell)| Some((row, cell?)))
}

fn notice(column: &Column) -> Option<String> {
    let (name, reading) = (column.name(), column.reading());
    if let Some(doubt) = reading.doubt {
        let is_telling = |cell: &str| reading.settled().read(cell, column.kind()).is_none();
        let (_, cell) = filled(column).find(|(_, cell)| is_telling(cell))?;
        return Some(format!(
            "{name} holds “{cell}”, and nothing in the column shows {}. Reins will ask when that matters.",
            doubt.question()
        ));
    }
    match reading.kind? {
        Type::Text => mixed_orders(column)
            .or_else(|| mixed_marks(column))
            .or_else(|| odd_cell(column)),
        kind if kind.is_number() => serial_days(column),
        _ => None,
    }
}

fn mixed_orders(column: &Column) -> Option<String> {
    let spelling = |order| Spelling {
        date_order: Some(order),
        latest_year: Some(USUAL_LATEST_YEAR),
        ..Spelling::default()
    };
    let orders = |cell: &str| {
        [DateOrder::DayFirst, DateOrder::MonthFirst]
            .map(|order| read_date_time(cell, &spelling(order)).is_some())
    };
    filled(column)
        .take(3)
        .find(|(_, cell)| orders(cell) != [false; 2])?;
    let only = |order: [bool; 2]| filled(column).find(|(_, cell)| orders(cell) == order);
    let ((day_row, day), (month_row, month)) = (only([true, false])?, only([false, true])?);
    Some(format!(
        "{} stays text: row {day_row} has the day first (“{day}”), but row {month_row} has the month first (“{month}”).",
        column.name()
    ))
}

fn mixed_marks(column: &Column) -> Option<String> {
    let marks = |cell: &str| {
        [DecimalMark::Point, DecimalMark::Comma].map(|mark| read_number(cell, Some(mark)).is_some())
    };
    let sample = || {
        filled(column)
            .take(SAMPLE)
            .map(|(_, cell)| cell)
            .filter(|cell| !means_missing(cell))
    };
    // Codes that are all digits cannot clash, and are not worth a pass over the column.
    (sample().all(|cell| marks(cell) != [false; 2])
        && sample().any(|cell| cell.contains(['.', ','])))
    .then_some(())?;
    let only = |mark: [bool; 2]| filled(column).find(|(_, cell)| marks(cell) == mark);
    let ((comma_row, comma), (point_row, point)) = (only([false, true])?, only([true, false])?);
    Some(format!(
        "{} stays text: row {comma_row} has a decimal comma (“{comma}”), but row {point_row} has a decimal point (“{point}”).",
        column.name()
    ))
}

/// Names the first cell that keeps a column of numbers or dates from being one.
fn odd_cell(column: &Column) -> Option<String> {
    let shapes: Vec<_> = filled(column)
        .take(SAMPLE)
        .map(|(_, cell)| (cell, Shape::of(cell).class()))
        .collect();
    let of_class = |class: Shape| {
        shapes
            .iter()
            .filter(move |(_, shape)| *shape == Some(class))
            .map(|(cell, _)| *cell)
    };
    let class = [Shape::Number, Shape::Moment]
        .into_iter()
        .find(|class| of_class(*class).count() * 3 >= shapes.len() * 2)?;
    let usual = Reading::of(&of_class(class).map(Some).collect());
    let kind = usual.kind.filter(|kind| *kind != Type::Text)?;
    let (widest, plural) = if kind.is_number() {
        (Type::Float, Type::Decimal.plural())
    } else {
        (kind, kind.plural())
    };
    let (row, cell) =
        filled(column).find(|(_, cell)| usual.spelling.read(cell, widest).is_none())?;
    Some(format!(
        "{} stays text: it holds {plural}, but row {row} has “{}”.",
        column.name(),
        excerpt(cell, 40)
    ))
}

fn serial_days(column: &Column) -> Option<String> {
    let name = column.name().to_lowercase();
    name.split(|c: char| !c.is_alphabetic())
        .find(|word| ["date", "datum", "day", "fecha", "datetime", "timestamp"].contains(word))?;
    let (_, first) = filled(column).next()?;
    let is_day =
        |(_, cell): (usize, &str)| cell.parse().is_ok_and(|days| SERIAL_DAYS.contains(&days));
    filled(column).take(SAMPLE).all(is_day).then(|| {
        format!(
            "{} holds numbers such as {first}, which may be dates as a spreadsheet counts them.",
            column.name()
        )
    })
}
