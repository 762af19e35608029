//! Reads a column with the remembered type and spelling, where its own cells leave that open.

use chrono::{Datelike, NaiveDate};
use itertools::Itertools;
use reins_execution::read_as_before;
use reins_script::spelling::DateOrder::{DayFirst, MonthFirst};
use reins_script::{InputColumn, Spelling};
use reins_table::Column;

use crate::columns::Comparison;
use crate::files::Part;
use crate::question::{Ask, Doubt};

/// Fewer different dates share a day by chance.
const LEAST_DATES: usize = 3;

/// The column with its days and months changed round, if that makes one month of what would be
/// the same day in many.
fn find_turned(column: &Column, read: &Column, before: &InputColumn) -> Option<Column> {
    let dates = read.values().iter().filter_map(|value| value.as_date());
    let dates = dates.unique().collect_vec();
    if dates.len() < LEAST_DATES || !dates.iter().map(NaiveDate::day).all_equal() {
        return None;
    }
    let spelling = Spelling {
        date_order: Some(match before.spelling.date_order? {
            DayFirst => MonthFirst,
            MonthFirst => DayFirst,
        }),
        ..before.spelling
    };
    read_as_before(
        column,
        &InputColumn {
            spelling,
            ..before.clone()
        },
    )
}

impl Comparison<'_, '_> {
    pub fn settle_spellings(&mut self, part: &mut Part) {
        for before in self.input.columns.clone() {
            let Ok(column) = part.found.table.column(&before.name).cloned() else {
                continue;
            };
            let Some(read) = read_as_before(&column, &before) else {
                continue;
            };
            let settled = column
                .describe_doubt()
                .filter(|_| read.reading().doubt.is_none());
            let Some((row, _)) = settled.filter(|_| read.kind().is_day()) else {
                part.found.table = part.found.table.clone().with([read]);
                continue;
            };
            let (name, cell) = (&before.name, column.cell(row));
            let turned = find_turned(&column, &read, &before).filter(|turned| {
                let text = format!(
                    "Read as before, the dates in {name} of {} fall on the same day of different months. What is “{cell}”?",
                    part.label()
                );
                let doubt = Doubt::new(Ask::IfItMatters, format!("dates in {name}"), text)
                    .choice("turned", format!("It is {}", turned.value(row)))
                    .lasting("as before", format!("It is {}, as before", read.value(row)));
                self.decide(doubt) == "turned"
            });
            let read = turned.unwrap_or(read);
            let how = format!("In {name}, “{cell}” is read as {}.", read.value(row));
            part.reread(read, how);
        }
    }
}
