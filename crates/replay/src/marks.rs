//! Settles numbers such as `3.000`, which one month's cells alone may leave open.

use reins_formats::read::Notice;
use reins_script::spelling::DecimalMark::{self, Comma, Point};
use reins_script::{InputColumn, Spelling, Type};
use reins_table::{Column, Reading};

use crate::columns::Comparison;
use crate::files::Part;
use crate::question::{Ask, Doubt};

fn reading_with(column: &Column, mark: DecimalMark) -> Reading {
    let spelling = Spelling {
        decimal_mark: Some(mark),
        ..Spelling::default()
    };
    Reading::infer_with(column.text(), spelling)
}

fn has_marks(column: &Column) -> bool {
    let reading = column.reading();
    column.is_as_typed()
        && column.kind().is_number()
        && (column.kind() != Type::Integer || reading.spelling.decimal_mark.is_some())
}

/// A cell whose value depends on the mark, if every cell can be read with either.
fn find_ambiguous_cell(column: &Column) -> Option<String> {
    if !has_marks(column) {
        return None;
    }
    let [point, comma] = [Point, Comma].map(|mark| {
        let spelling = Spelling {
            decimal_mark: Some(mark),
            ..column.reading().spelling
        };
        move |cell: &str| spelling.read(cell, Type::Decimal)
    });
    let mut telling = None;
    for cell in column.text().iter().flatten() {
        if point(cell)? != comma(cell)? {
            telling = telling.or(Some(cell));
        }
    }
    telling.map(str::to_owned)
}

/// The mark that a column's own cells prove.
fn evident_mark(column: &Column) -> Option<DecimalMark> {
    let is_evident = has_marks(column)
        && find_ambiguous_cell(column).is_none()
        && column
            .text()
            .iter()
            .flatten()
            .any(|cell| cell.contains(['.', ',']));
    is_evident.then(|| column.reading().spelling.decimal_mark.unwrap_or(Point))
}

impl Comparison<'_, '_> {
    /// Reads each ambiguous column of `parts[at]` by what the script, its file and the other files
    /// show. Where they disagree, it asks.
    pub fn settle_marks(&mut self, parts: &mut [Part], at: usize) {
        if parts[at].found.stores_fractions || parts[at].found.has_declared_types {
            return;
        }
        for before in self.input.columns.clone() {
            let found = &parts[at].found;
            let column = found.table.column(&before.name).ok();
            let column = column.filter(|_| before.kind.is_none_or(Type::is_number));
            let Some((column, cell)) =
                column.and_then(|column| Some((column, find_ambiguous_cell(column)?)))
            else {
                continue;
            };
            let Some(mark) = self.choose_mark(parts, at, &before, &cell) else {
                continue;
            };
            let read = Column::with_reading(
                column.name(),
                column.text().clone(),
                reading_with(column, mark),
            );
            let value = read.reading().read(&cell).unwrap_or_default();
            let text = format!("In {}, “{cell}” is read as {value}.", before.name);
            let has_changed =
                column.reading().read(&cell) != Some(value) || column.reading().doubt.is_some();
            if has_changed {
                // The reader may have said how it took the marks.
                let is_outdated =
                    |notice: &Notice| notice.oddity.is_none() && notice.text.contains(&before.name);
                parts[at]
                    .found
                    .notices
                    .retain(|notice| !is_outdated(notice));
                parts[at].reread(read, text);
            }
        }
    }

    fn choose_mark(
        &mut self,
        parts: &[Part],
        at: usize,
        before: &InputColumn,
        cell: &str,
    ) -> Option<DecimalMark> {
        let found = &parts[at].found;
        if found.options.decimal_comma {
            return None;
        }
        let delimiter = &found.source.delimiter;
        let in_file = found.table.columns().iter().find_map(evident_mark);
        let in_others = (parts
            .iter()
            .filter(|part| part.found.source.delimiter == *delimiter))
        .find_map(|part| evident_mark(part.found.table.column(&before.name).ok()?));
        let remembered = (before.decimal_mark()).or_else(|| {
            self.input
                .columns
                .iter()
                .find_map(InputColumn::decimal_mark)
        });
        let is_same_kind = self
            .input
            .layout
            .as_ref()
            .is_none_or(|layout| layout.delimiter == *delimiter);
        let is_open = found
            .table
            .column(&before.name)
            .ok()?
            .reading()
            .doubt
            .is_some();
        let likelier = match (in_file.or(in_others), remembered) {
            (Some(now), before) if before.is_none_or(|before| before == now) => return Some(now),
            (None, Some(before)) if is_same_kind => return Some(before),
            // A step that needs the meaning asks by itself.
            (None, None) if is_open || delimiter.as_deref() != Some(";") => return None,
            (now, before) => now.or(before).unwrap_or(Comma),
        };
        let text = format!(
            "{} holds “{cell}” in {}, which can be read in two ways.",
            parts[at].label(),
            before.name
        );
        let mut doubt = Doubt::new(
            Ask::IfItMatters,
            format!("decimal mark of {}", before.name),
            text,
        );
        for mark in [likelier, if likelier == Point { Comma } else { Point }] {
            let value = reading_with(found.table.column(&before.name).ok()?, mark).read(cell)?;
            doubt = doubt.choice(
                if mark == Point { "point" } else { "comma" },
                format!("It is {value}"),
            );
        }
        Some(if self.decide(doubt) == "point" {
            Point
        } else {
            Comma
        })
    }
}
