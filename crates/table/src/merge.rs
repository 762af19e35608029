//! Makes one column from the cells of several, keeping each cell as it was typed where it can.

use std::borrow::Cow;

use itertools::Itertools;
use reins_script::spelling::{DecimalMark, Zones, means_missing};
use reins_script::{Spelling, Type};

use super::{Column, Reading, Text, Values, build_text, map_blocks};

impl Column {
    /// New text for a column like this one. It keeps the type if every cell still fits it, so that
    /// a settled spelling stays settled; otherwise, and for text, the type is decided anew.
    pub fn replace_text(&self, text: Text) -> Column {
        let reading = self.reading();
        let cells = Values::of_text(text.clone());
        let fits = |row: usize| {
            cells
                .str(row)
                .is_none_or(|cell| reading.read(cell).is_some())
        };
        let is_firm =
            reading.doubt.is_none() && !self.kind().is_number() && self.kind() != Type::Text;
        let column = if is_firm
            && map_blocks(cells.len(), |mut rows| rows.all(fits))
                .into_iter()
                .all(|all| all)
        {
            Column::with_reading(self.name(), text, reading)
        } else if reading.certain_spelling() == Spelling::default() {
            Column::from_text(self.name(), text)
        } else {
            let reading = Reading::infer_with(&text, reading.certain_spelling());
            Column::with_reading(self.name(), text, reading)
        };
        column.with_order(self.order().cloned())
    }

    /// The column with a decimal point and no thousands marks, if it holds bare numbers written with others.
    pub fn standardise_numbers(&self) -> Column {
        let reading = self.reading();
        if reading.spelling.decimal_mark.is_none()
            || reading.spelling.unit.is_some()
            || reading.doubt.is_some()
            || reading.is_stored_as_text
        {
            self.clone()
        } else {
            self.standardise()
        }
    }

    /// Every value in its standard spelling, with as many decimals as it was typed with.
    fn standardise(&self) -> Column {
        let (reading, cells) = (self.reading(), self.text_values());
        let standard = |row: usize| {
            let cell = cells.str(row).unwrap_or_default();
            reading
                .read(cell)
                .filter(|value| !value.is_blank())
                .map_or(Cow::Borrowed(cell), |value| value.to_string().into())
        };
        let reading = Reading {
            kind: reading.kind,
            spelling: Spelling {
                zones: reading.spelling.zones,
                ..Spelling::default()
            },
            ..Reading::default()
        };
        Column::with_reading(self.name(), build_text(self.len(), standard), reading)
            .with_order(self.order().cloned())
    }

    /// The cells of all the parts, one under another.
    pub fn concat(name: &str, parts: &[Column]) -> Column {
        // A part with nothing but N/A is text by itself, and missing beside numbers or dates.
        let beside_values = parts.iter().any(|part| part.kind() != Type::Text);
        let is_missing = |part: &Column| {
            beside_values
                && part.kind() == Type::Text
                && part.text().iter().flatten().all(means_missing)
        };
        let readings: Vec<Reading> = parts
            .iter()
            .filter(|part| !is_missing(part))
            .map(Column::reading)
            .filter(|reading| reading.kind.is_some())
            .collect();
        let kind = readings
            .iter()
            .filter_map(|reading| reading.kind)
            .reduce(Type::unify);
        let order = parts.iter().find_map(Column::order).cloned();
        let is_computed = |part: &Column| !part.is_as_typed() || part.reading().kind.is_none();
        if kind != Some(Type::Text) && parts.iter().all(is_computed) {
            let values: Vec<Values> = parts.iter().map(|part| part.values().clone()).collect();
            let unit = parts.iter().filter_map(Column::unit).all_equal_value().ok();
            return Column::in_unit(name, Values::concat(&values), unit).with_order(order);
        }
        let has_unit = |reading: &Reading| reading.spelling.unit.is_some();
        if kind != Some(Type::Text) && readings.iter().any(has_unit) {
            return stack_amounts(name, parts, &readings).with_order(order);
        }
        let spellings = || readings.iter().map(Reading::certain_spelling);
        let shared = Spelling {
            decimal_mark: spellings().find_map(|spelling| spelling.decimal_mark),
            date_order: spellings().find_map(|spelling| spelling.date_order),
            latest_year: spellings().find_map(|spelling| spelling.latest_year),
            zones: spellings()
                .filter_map(|spelling| spelling.zones)
                .max_by_key(|zones| *zones == Zones::Offsets),
            ..Spelling::default()
        };
        let is_comma =
            |reading: &Reading| reading.spelling.decimal_mark == Some(DecimalMark::Comma);
        let agree = readings.iter().map(is_comma).all_equal()
            && spellings()
                .filter_map(|spelling| spelling.date_order)
                .all_equal()
            && spellings()
                .filter_map(|spelling| spelling.latest_year)
                .all_equal();
        let column = if kind == Some(Type::Text) {
            Column::with_reading(
                name,
                stack_text(parts.iter().map(Column::standardise_numbers)),
                Reading::TEXT,
            )
        } else if readings.iter().any(|reading| reading.doubt.is_some())
            || !spellings()
                .map(|spelling| spelling.zones.is_some())
                .all_equal()
        {
            let text = stack_text(parts.iter().cloned());
            let reading =
                Reading::infer_with(&text, if agree { shared } else { Spelling::default() });
            Column::with_reading(name, text, reading)
        } else if agree {
            Column::with_reading(
                name,
                stack_text(parts.iter().cloned()),
                Reading {
                    kind,
                    spelling: shared,
                    doubt: None,
                    is_stored_as_text: readings.iter().any(|reading| reading.is_stored_as_text),
                },
            )
        } else {
            Column::with_reading(
                name,
                stack_text(parts.iter().map(Column::standardise)),
                Reading {
                    kind,
                    spelling: Spelling {
                        zones: shared.zones,
                        ..Spelling::default()
                    },
                    ..Reading::default()
                },
            )
        };
        column.with_order(order)
    }
}

/// Amounts keep their cells. Parts that were read in different ways are read anew together, so
/// that a mix of units brings its question.
fn stack_amounts(name: &str, parts: &[Column], readings: &[Reading]) -> Column {
    let is_typed = |part: &&Column| part.is_as_typed() && part.reading().spelling.unit.is_some();
    let mut marks = parts
        .iter()
        .filter(is_typed)
        .filter_map(|part| part.reading().certain_spelling().decimal_mark);
    let mark = marks.all_equal_value().ok();
    // Only the decimal mark follows the other parts, and a computed amount names a unit that differs.
    let respell = |part: &Column| {
        let reading = part.reading();
        let unit = part.unit().filter(|_| !part.is_as_typed());
        let own = reading.spelling.decimal_mark.unwrap_or(DecimalMark::Point);
        let swaps = part.kind().is_number()
            && reading.doubt.is_none()
            && own != mark.unwrap_or(DecimalMark::Point);
        let is_other = unit.is_some()
            && !readings
                .iter()
                .filter_map(|own| own.spelling.unit)
                .all_equal();
        let cell = |row: usize| {
            let cell = part.cell(row);
            let cell = if swaps {
                cell.chars().map(swap_mark).collect()
            } else {
                cell
            };
            unit.filter(|_| is_other && !cell.is_empty())
                .map_or(cell.clone(), |unit| format!("{cell} {unit}").into())
        };
        if swaps || is_other {
            build_text(part.len(), cell)
        } else {
            part.text().clone()
        }
    };
    let texts = parts.iter().map(respell).collect_vec();
    let text = Text::concat(&texts.iter().collect_vec());
    let spelling = |reading: &Reading| Spelling {
        decimal_mark: mark,
        ..reading.spelling
    };
    let kind = readings
        .iter()
        .filter_map(|reading| reading.kind)
        .reduce(Type::unify);
    let mut typed = parts
        .iter()
        .filter(is_typed)
        .map(|part| spelling(&part.reading()));
    let shared = typed.all_equal_value().ok().filter(|shared| {
        let fits =
            |reading: &Reading| reading.doubt.is_none() && reading.spelling.unit == shared.unit;
        readings.iter().all(fits)
    });
    let reading = match kind.zip(shared) {
        Some((kind, shared)) => Reading::new(kind, shared),
        None => Reading::infer_with(&text, spelling(&Reading::default())),
    };
    Column::with_reading(name, text, reading)
}

fn swap_mark(letter: char) -> char {
    match letter {
        '.' => ',',
        ',' => '.',
        other => other,
    }
}

fn stack_text(parts: impl Iterator<Item = Column>) -> Text {
    let parts = parts.collect_vec();
    Text::concat(&parts.iter().map(Column::text).collect_vec())
}
