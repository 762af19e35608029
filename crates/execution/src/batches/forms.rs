//! A column's type, spelling and scale come from all of its cells, so batches must agree on them.

use std::collections::HashMap;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Mutex, MutexGuard, PoisonError};

use reins_script::{Spelling, Type};
use reins_table::{Column, Reading, Table, Text, Values};

/// A step, and one of its tables.
pub(super) type Place = (usize, String);

/// For each column of each version of a table, cells that show the widest form it has had.
/// Where a batch widens one, the batches before it were read wrongly, and must be run again.
#[derive(Default)]
pub struct Forms {
    witnesses: Mutex<HashMap<(Place, String), Column>>,
    /// The earliest step whose cells have taken another meaning in this pass.
    reread_step: Mutex<Option<usize>>,
    has_widened: AtomicBool,
    has_reread: AtomicBool,
}

impl Forms {
    /// Starts a pass over the batches.
    pub fn begin(&self) {
        self.has_widened.store(false, Relaxed);
        // What later steps made of the old meaning says nothing any more.
        if let Some(step) = lock(&self.reread_step).take() {
            lock(&self.witnesses).retain(|((own, _), _), _| *own <= step);
        }
    }

    /// Whether this pass is void.
    pub fn has_widened(&self) -> bool {
        self.has_widened.load(Relaxed)
    }

    /// Whether cells have been read or written anew after notices and effects were made of them.
    pub fn has_reread(&self) -> bool {
        self.has_reread.load(Relaxed)
    }

    /// The batch's table with the forms that its columns have in the whole file, as far as is known.
    pub(super) fn conform(&self, place: &Place, table: Table) -> Table {
        let conformed = |column: &Column| {
            let witnesses = || lock(&self.witnesses);
            let key = (place.clone(), column.name().to_owned());
            // A selection has the form of all that it was selected from.
            let own = column.selection().map_or(column, |(source, _)| source);
            let witness = (witnesses().entry(key.clone()))
                .or_insert_with(|| own.clone())
                .clone();
            if is_alike(&witness, own) {
                return None;
            }
            let both = stack_pair(&witness, own);
            let is_rewritten = !own.is_as_typed() && !is_alike(own, &both);
            let is_reread = widen(witness.reading(), both.reading()).is_none();
            self.has_reread.fetch_or(is_rewritten || is_reread, Relaxed);
            if is_reread {
                let mut step = lock(&self.reread_step);
                *step = Some(step.map_or(place.0, |step| step.min(place.0)));
            }
            if !is_alike(&witness, &both) {
                self.has_widened.store(true, Relaxed);
                witnesses().insert(key, both.clone());
            }
            Some(in_form_of(&both, column).with_order(column.order().cloned()))
        };
        let columns: Vec<Column> = table.columns().iter().filter_map(conformed).collect();
        table.with(columns)
    }
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

fn is_alike(one: &Column, other: &Column) -> bool {
    one.reading() == other.reading()
        && one.is_as_typed() == other.is_as_typed()
        && (one.is_as_typed() || one.values().exact() == other.values().exact())
}

/// The reading that takes in both, if no cell need be looked at for it.
fn widen(one: Reading, other: Reading) -> Option<Reading> {
    let (Some(first), Some(second)) = (one.kind, other.kind) else {
        return Some(if one.kind.is_some() { one } else { other });
    };
    let kind = Some(first.unify(second)).filter(|kind| *kind != Type::Text || first == second);
    let both = Reading { kind, ..one };
    (kind.is_some() && both == Reading { kind, ..other }).then_some(both)
}

/// The cells of both, read as one column.
fn stack_pair(first: &Column, second: &Column) -> Column {
    let is_computed = |column: &Column| !column.is_as_typed() || column.reading().kind.is_none();
    if is_computed(first) && is_computed(second) {
        let values = Values::concat(&[first.values().clone(), second.values().clone()]);
        return Column::in_unit("", values, first.unit().or(second.unit()));
    }
    let text = Text::concat(&[first.text(), second.text()]);
    let reading = widen(first.reading(), second.reading()).unwrap_or_else(|| {
        let [one, other] = [first, second].map(|column| column.reading().certain_spelling());
        let known = Spelling {
            decimal_mark: one.decimal_mark.or(other.decimal_mark),
            date_order: one.date_order.or(other.date_order),
            latest_year: one.latest_year.or(other.latest_year),
            ..Spelling::default()
        };
        let is_settled = [first, second]
            .iter()
            .all(|own| own.reading().doubt.is_none());
        let unit = first
            .unit()
            .filter(|unit| is_settled && second.unit() == Some(*unit));
        (unit.and_then(|unit| {
            Reading::in_unit(
                &text,
                Spelling {
                    unit: Some(unit),
                    ..known
                },
                unit,
            )
        }))
        .unwrap_or_else(|| Reading::infer_with(&text, known))
    });
    Column::with_reading("", text, reading)
}

fn in_form_of(model: &Column, column: &Column) -> Column {
    if model.is_as_typed() {
        return Column::with_reading(column.name(), column.text().clone(), model.reading());
    }
    let own = (model.len()..model.len() + column.len()).map(|row| row as u32);
    let both = Table::new(vec![stack_pair(model, column)]);
    both.take(own.collect()).columns()[0]
        .flatten()
        .with_name(column.name())
}

/// The same cells, holding on to nothing else of their batch.
pub(super) fn detach(table: &Table) -> Table {
    let copy = |column: &Column| match column.is_as_typed() {
        true => Column::with_reading(column.name(), column.text().copy_cells(), column.reading())
            .with_order(column.order().cloned()),
        false => column.flatten(),
    };
    let mut own = Table::with_height(table.height(), table.columns().iter().map(copy).collect());
    (own.headerless, own.total_rows) = (table.headerless, table.total_rows.clone());
    own
}

/// Tables with the same columns, one under another. Each column is freed once it has been copied.
pub(super) fn stack(parts: Vec<Table>) -> Table {
    let height = parts.iter().map(Table::height).sum();
    let total_rows = Table::stack_total_rows(&parts);
    let headerless = parts.iter().all(|part| part.headerless);
    let mut columns = vec![Vec::new(); parts.first().map_or(0, Table::width)];
    for part in parts {
        (columns.iter_mut().zip(part.columns())).for_each(|(all, own)| all.push(own.clone()));
    }
    let column = |parts: Vec<Column>| {
        let first = &parts[0];
        if !parts
            .iter()
            .all(|own| own.is_as_typed() && is_alike(first, own))
        {
            return Column::concat(first.name(), &parts);
        }
        let text = Text::concat(&parts.iter().map(Column::text).collect::<Vec<_>>());
        Column::with_reading(first.name(), text, first.reading()).with_order(first.order().cloned())
    };
    let mut table = Table::with_height(height, columns.into_iter().map(column).collect());
    (table.headerless, table.total_rows) = (headerless, total_rows);
    table
}
