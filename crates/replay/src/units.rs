//! Compares what a column's values are in with what they were in: units, currencies, sides and zones.

use reins_script::units::Quantity;
use reins_script::{InputColumn, Spelling, Type, Unit};
use reins_table::{Column, Reading};

use crate::columns::Comparison;
use crate::files::Part;
use crate::likeness::folded;
use crate::question::{Ask, Doubt};

/// Completes “amount was …”.
fn describe(spelling: Spelling, kind: Type) -> String {
    match spelling.named_unit() {
        Some(unit) if unit.quantity() == Quantity::Share => "in percent".to_owned(),
        Some(unit) if unit.quantity() == Quantity::Period => format!("periods such as {unit}"),
        Some(unit) => format!("in {unit}"),
        None if spelling.zones.is_some() => "times with a zone".to_owned(),
        None => format!("plain {}", kind.plural()),
    }
}

fn read_in(column: &Column, unit: Unit) -> Option<Column> {
    let reading = Reading::in_unit(column.text(), column.certain_spelling(), unit)?;
    Some(Column::with_reading(
        column.name(),
        column.text().clone(),
        reading,
    ))
}

fn first_cell(column: &Column, is_telling: impl Fn(&str) -> bool + Sync) -> Option<String> {
    let row = column.text().position(is_telling)?;
    Some(column.cell(row).trim().to_owned())
}

/// A number other than zero with nothing around it.
fn find_bare_cell(column: &Column) -> Option<String> {
    let bare = Spelling {
        unit: None,
        ..column.reading().spelling
    };
    let number = |cell: &str| bare.read(cell, Type::Float)?.as_f64();
    first_cell(column, |cell| number(cell).is_some_and(|own| own != 0.0))
}

impl Comparison<'_, '_> {
    /// The steps go on counting in the remembered units. What does not convert is asked about.
    pub fn settle_units(&mut self, part: &mut Part) {
        // A script of format 1 remembers no units.
        if self.input.layout.is_none() {
            return;
        }
        for before in self.input.columns.clone() {
            let column = part.found.table.column(&before.name).cloned();
            if let Some(column) = column
                .ok()
                .filter(|_| self.needs.used.contains(&before.name))
            {
                let column = self.settle_unit(part, &before, &column).unwrap_or(column);
                let column = self.settle_sides(part, &before, &column).unwrap_or(column);
                part.found.table = part.found.table.clone().with([column]);
            }
        }
    }

    fn settle_unit(
        &mut self,
        part: &mut Part,
        before: &InputColumn,
        column: &Column,
    ) -> Option<Column> {
        let (name, now) = (&before.name, column.reading());
        let kinds = before.kind.zip(now.kind)?;
        let (old, new) = (before.spelling.named_unit(), column.unit());
        let is_hours = old.is_some_and(Unit::is_duration) && kinds.1 == Type::Time;
        let is_mixed = now.doubt == Some(reins_table::Doubt::Unit);
        // Mixed currencies are the question of the step that meets them.
        if kinds.0.unify(kinds.1) == Type::Text && !is_hours
            || [before.spelling.unit, now.spelling.unit].contains(&Some(Unit::anything()))
            || old == new
                && !is_mixed
                && before.spelling.zones.is_some() == now.spelling.zones.is_some()
        {
            return None;
        }
        let (was, is) = (
            describe(before.spelling, kinds.0),
            describe(now.spelling, kinds.1),
        );
        let text = format!("{name} was {was}, and in {} it is {is}.", part.label());
        let doubt = |ask| Doubt::new(ask, format!("{name} {is}"), &text);
        let converts = |from: Unit, to| from.convert(1.into(), to).is_some();
        let quantities = (old.map(Unit::quantity), new.map(Unit::quantity));
        let unit = match quantities {
            // A currency's sign comes and goes with the format of the file.
            (None, Some(Quantity::Money)) | (Some(Quantity::Share), Some(Quantity::Share)) => {
                return None;
            }
            (Some(Quantity::Money), None) => old?,
            (None, Some(Quantity::Share)) => {
                let units = [Unit::anything(), Unit::percent()];
                let cell = first_cell(column, |cell| cell.contains('%'))?;
                self.choose_unit(doubt(Ask::IfItMatters), column, &cell, units)?
            }
            (Some(Quantity::Share), None) => {
                let mut units = [Unit::fraction(), Unit::percent()];
                let is_large = column.values().iter().any(|own| own.as_f64() > Some(1.0));
                units.rotate_left(usize::from(is_large));
                self.choose_unit(
                    doubt(Ask::IfItMatters),
                    column,
                    &find_bare_cell(column)?,
                    units,
                )?
            }
            _ if is_hours => old?,
            (Some(_), _)
                if kinds.1.is_number()
                    && new.is_none_or(|new| old.is_some_and(|old| converts(new, old))) =>
            {
                if let Some(cell) = find_bare_cell(column) {
                    let text = format!(
                        "{name} was {was}, and {} holds “{cell}” with no unit.",
                        part.label()
                    );
                    let doubt = Doubt::new(Ask::Always, format!("{name} with no unit"), text);
                    self.decide(doubt.lasting("as before", format!("Such a number is {was}")));
                }
                old?
            }
            _ => {
                self.decide(
                    doubt(Ask::Always).lasting("go on", "Go on with the values as they stand"),
                );
                return None;
            }
        };
        let read = read_in(column, unit)?;
        let counted = describe(read.reading().spelling, read.kind());
        let how = format!("The values of {name} are taken to be {counted}.");
        part.reread(read.clone(), how);
        Some(read)
    }

    /// A unit may stand under the column's name, and not in its cells.
    pub fn doubt_labels(&mut self, part: &Part) {
        let labels = self
            .input
            .layout
            .as_ref()
            .map(|layout| layout.labels.clone());
        for (name, before) in labels.unwrap_or_default() {
            let now = part.found.labels.get(&name);
            let now = now.filter(|now| folded(now) != folded(&before));
            if let Some(now) = now.filter(|_| self.needs.used.contains(&name)) {
                let text = format!(
                    "{name} had the label “{before}”, and in {} it has “{now}”.",
                    part.label()
                );
                let doubt = Doubt::new(Ask::Always, format!("{name} as {now}"), text);
                self.decide(doubt.lasting("go on", "Go on with the values as they stand"));
            }
        }
    }

    /// Each choice says what one cell is then worth.
    fn choose_unit(
        &mut self,
        mut doubt: Doubt,
        column: &Column,
        cell: &str,
        units: [Unit; 2],
    ) -> Option<Unit> {
        for unit in units {
            let value = read_in(column, unit)?.reading().read(cell)?.as_decimal()?;
            doubt = doubt.lasting(unit.symbol(), format!("“{cell}” is {}", value.normalize()));
        }
        Unit::spelt(&self.decide(doubt))
    }

    /// Whether `CR` is negative follows from the other cells, and one month's may not show it.
    fn settle_sides(
        &mut self,
        part: &Part,
        before: &InputColumn,
        column: &Column,
    ) -> Option<Column> {
        let now = column.reading();
        let mut as_before = now;
        as_before.spelling.negative_credits = before.spelling.negative_credits;
        if as_before == now || before.spelling.unit.is_none() {
            return None;
        }
        let cell = first_cell(column, |cell| now.read(cell) != as_before.read(cell))?;
        let text = format!(
            "{} holds “{cell}” in {}, which can be read in two ways.",
            part.label(),
            before.name
        );
        let doubt = Doubt::new(Ask::IfItMatters, format!("sides of {}", before.name), text)
            .lasting(
                "as before",
                format!("It is {}, as before", as_before.read(&cell)?),
            )
            .choice("anew", format!("It is {}", now.read(&cell)?));
        (self.decide(doubt) == "as before")
            .then(|| Column::with_reading(column.name(), column.text().clone(), as_before))
    }
}
