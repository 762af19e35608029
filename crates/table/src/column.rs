//! A column keeps the text that was read, and parses its values when a step needs them.

mod computed;
mod layers;

use std::borrow::Cow;
use std::sync::{Arc, OnceLock};

use itertools::Itertools;
use polars_core::prelude::IdxCa;
use reins_script::spelling::means_missing;
use reins_script::{Evidence, Field, Order, Problem, Spelling, Type, Unit, Value};
use uuid::Uuid;

use super::selection::positions;
use super::{Doubt, Reading, Selection, Text, Values, standard_types};
pub use layers::{Patch, WeakColumn};

/// So many cells show which order a column of text follows.
const ORDER_SAMPLE: usize = 512;

/// A name and cells. Clones share the cells, and what has been parsed from them.
#[derive(Debug, Clone)]
pub struct Column {
    name: Arc<str>,
    cells: Arc<Cells>,
    /// The order of values that sorts and pivots follow.
    order: Option<Arc<[String]>>,
}

#[derive(Debug, Default)]
struct Cells {
    id: OnceLock<Uuid>,
    origin: Origin,
    text: OnceLock<Text>,
    values: OnceLock<Values>,
    reading: OnceLock<Reading>,
    text_order: OnceLock<Order>,
}

/// Which form is the original. The others are made from it on demand.
#[derive(Debug, Default)]
enum Origin {
    #[default]
    Text,
    Values,
    /// Some rows of a column that is not itself a selection.
    Selected(Column, Selection),
    /// A column with some cells typed over.
    Patched(Column, Patch),
}

/// Like `get_or_init`, without holding a lock. `make` may run on the thread pool, where a waiting
/// thread takes on other work, and that work may ask for the same cell.
fn get_or_make<T>(cell: &OnceLock<T>, make: impl FnOnce() -> T) -> &T {
    cell.get().unwrap_or_else(|| {
        let made = make();
        cell.get_or_init(|| made)
    })
}

impl Column {
    fn new(name: &str, cells: Cells) -> Column {
        Column {
            name: name.into(),
            cells: Arc::new(cells),
            order: None,
        }
    }

    /// Cells as typed, with a null for each empty one. The type is decided when it is first needed.
    pub fn from_text(name: &str, text: Text) -> Column {
        Column::new(
            name,
            Cells {
                text: text.into(),
                ..Cells::default()
            },
        )
    }

    /// Like `from_text`, for cells that are known to follow `reading`.
    pub fn with_reading(name: &str, text: Text, reading: Reading) -> Column {
        Column::new(
            name,
            Cells {
                text: text.into(),
                reading: reading.into(),
                ..Cells::default()
            },
        )
    }

    /// Cells as typed; an empty one is a blank.
    pub fn from_cells<C: AsRef<str>>(name: &str, cells: impl IntoIterator<Item = C>) -> Column {
        Column::from_text(name, cells.into_iter().map(Some).collect())
    }

    /// So many blanks, of no type.
    pub fn blank(name: &str, rows: usize) -> Column {
        Column::from_values(name, Values::blank(rows))
    }

    /// Gives freshly loaded cells the identity that they were stored under.
    pub fn with_id(self, id: Uuid) -> Column {
        self.cells.id.get_or_init(|| id);
        self
    }

    /// The same cells, and the same `id`, under another name.
    pub fn with_name(&self, name: &str) -> Column {
        Column {
            name: name.into(),
            ..self.clone()
        }
    }

    /// The same cells, with the order of values that sorts and pivots are to follow.
    pub fn with_order(self, order: Option<Arc<[String]>>) -> Column {
        Column { order, ..self }
    }

    /// Adds a selection. `compose` gets the one that the column has already, and gives the new one.
    pub fn select_rows(&self, compose: &mut impl FnMut(Option<&Selection>) -> Selection) -> Column {
        let origin = match &self.cells.origin {
            Origin::Selected(source, rows) => Origin::Selected(source.clone(), compose(Some(rows))),
            _ => Origin::Selected(self.clone(), compose(None)),
        };
        Column {
            cells: Arc::new(Cells {
                origin,
                ..Cells::default()
            }),
            ..self.clone()
        }
    }

    /// The same cells, no longer holding on to the column that they were selected from.
    pub fn materialise(&self) -> Column {
        self.merge_layers(|text| Text::concat(&[text]))
    }

    /// The same cells as a column of their own, which the store keeps without those around them.
    pub fn flatten(&self) -> Column {
        self.merge_layers(Text::clone)
    }

    fn merge_layers(&self, text: fn(&Text) -> Text) -> Column {
        let column = match self.is_as_typed() {
            true => Column::with_reading(&self.name, text(self.text()), self.reading()),
            false => Column::in_unit(&self.name, self.values().clone(), self.unit()),
        };
        column.with_order(self.order.clone())
    }

    /// Its header, which is unique within its table.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// The same for every column that shares these cells, whatever its name.
    pub fn id(&self) -> Uuid {
        *self.cells.id.get_or_init(Uuid::new_v4)
    }

    /// The order of values that a step has stated, if one has.
    pub fn order(&self) -> Option<&Arc<[String]>> {
        self.order.as_ref()
    }

    /// The column and the rows of it that this one is a selection of, if it is one.
    pub fn selection(&self) -> Option<(&Column, &Arc<IdxCa>)> {
        match &self.cells.origin {
            Origin::Selected(source, rows) => Some((source, rows)),
            _ => None,
        }
    }

    /// Whether the cells are text as somebody typed it, not values that a step computed.
    pub fn is_as_typed(&self) -> bool {
        match &self.cells.origin {
            Origin::Selected(source, _) => source.is_as_typed(),
            origin => !matches!(origin, Origin::Values),
        }
    }

    /// How many rows it has, blanks included.
    pub fn len(&self) -> usize {
        match &self.cells.origin {
            Origin::Text => self.text().len(),
            Origin::Values => self.values().len(),
            Origin::Selected(_, rows) => rows.len(),
            Origin::Patched(under, _) => under.len(),
        }
    }

    /// Whether it has no rows. A column of blanks is not empty.
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// Its type and spelling. The first call may read every cell.
    pub fn reading(&self) -> Reading {
        *get_or_make(&self.cells.reading, || {
            self.selection().map_or_else(
                || Reading::infer(self.text()),
                |(source, _)| source.reading(),
            )
        })
    }

    /// Decides in one pass the types of those columns that are plain to see.
    pub(super) fn infer_standard_types(columns: &[Column]) {
        let is_open = |column: &&Column| {
            matches!(column.cells.origin, Origin::Text) && column.cells.reading.get().is_none()
        };
        let open: Vec<&Column> = columns.iter().filter(is_open).collect();
        let texts: Vec<&Text> = open.iter().map(|column| column.text()).collect();
        for (column, reading) in open.iter().zip(standard_types::infer_readings(&texts)) {
            reading.map(|reading| column.cells.reading.get_or_init(|| reading));
        }
    }

    /// An empty column counts as text.
    pub fn kind(&self) -> Type {
        self.reading().kind.unwrap_or_default()
    }

    /// What its values are in: a currency, a measure, percent or a kind of period.
    pub fn unit(&self) -> Option<Unit> {
        self.reading().spelling.named_unit()
    }

    /// The order that its text follows, where that is not the alphabet's.
    pub fn text_order(&self) -> Order {
        if self.reading().kind != Some(Type::Text) {
            return Order::Usual;
        }
        *get_or_make(&self.cells.text_order, || {
            let rows = (0..self.len()).step_by(self.len().div_ceil(ORDER_SAMPLE).max(1));
            let cells = rows.map(|row| self.cell(row)).collect_vec();
            let cells = cells
                .iter()
                .map(|cell| cell.trim())
                .filter(|cell| !means_missing(cell));
            Some(Order::infer(&cells.unique().collect_vec()))
                .filter(|order| order.has_meaning())
                .unwrap_or_default()
        })
    }

    /// What a script may know of it.
    pub fn field(&self) -> Field {
        Field {
            name: self.name().to_owned(),
            kind: self.reading().kind,
            unit: self.unit(),
            order: self.text_order(),
        }
    }

    /// Like `Field::is_sequence`, if it can be sorted with no question.
    pub fn is_sequence(&self) -> bool {
        self.reading().doubt.is_none() && self.field().is_sequence()
    }

    /// The conventions that are certain, as a script remembers them.
    pub fn certain_spelling(&self) -> Spelling {
        Spelling {
            order: Some(self.text_order()).filter(|order| order.has_meaning()),
            ..self.reading().certain_spelling()
        }
    }

    /// Every cell as it is shown.
    pub fn text(&self) -> &Text {
        get_or_make(&self.cells.text, || match self.selection() {
            Some((source, rows)) if source.is_as_typed() => source.text().take(&positions(rows)),
            None if let Some((under, patch)) = self.patch() => under.patch_text(patch),
            _ => {
                let values = self.values();
                Text::from_values(values.len(), |row| values.get(row))
            }
        })
    }

    /// Every cell's meaning. While the spelling is in doubt, that is its likelier meaning.
    pub fn values(&self) -> &Values {
        get_or_make(&self.cells.values, || match self.selection() {
            Some((source, rows)) if self.kind() != Type::Text => {
                source.values().take(&positions(rows))
            }
            _ => Values::parse(self.text(), self.reading()),
        })
    }

    /// The values, for a step whose result depends on them.
    pub fn certain_values(&self) -> Result<&Values, Problem> {
        match self.doubt() {
            Some((_, problem)) => Err(problem),
            None => Ok(self.values()),
        }
    }

    /// Like `certain_values`, for putting them in order. That is the same in every unit.
    pub fn ordered_values(&self) -> Result<&Values, Problem> {
        match self.reading().doubt {
            Some(Doubt::Unit) => Ok(self.values()),
            _ => self.certain_values(),
        }
    }

    /// The cells as typed, as text values.
    pub fn text_values(&self) -> Values {
        Values::of_text(self.text().clone())
    }

    /// What tells equal cells from different ones. That needs no meaning for a doubtful spelling.
    pub fn keys(&self) -> Cow<'_, Values> {
        let values = self.stored_values();
        values.compose().map_or(values, Cow::Owned)
    }

    /// The values for a file that has types. Where a value would say less than its cell, that stays text.
    pub fn stored_values(&self) -> Cow<'_, Values> {
        let reading = self.reading();
        if reading.doubt.is_some_and(|doubt| doubt != Doubt::Formulas)
            || reading.is_stored_as_text
            || reading.spelling.unit == Some(Unit::anything())
        {
            Cow::Owned(self.text_values())
        } else {
            Cow::Borrowed(self.values())
        }
    }

    /// One cell as it is shown; a blank is empty. It reads no other cell.
    pub fn cell(&self, row: usize) -> Cow<'_, str> {
        match &self.cells.origin {
            _ if row >= self.len() => Cow::Borrowed(""),
            Origin::Text => Cow::Borrowed(self.text().get(row).unwrap_or_default()),
            Origin::Values => Cow::Owned(self.values().get(row).to_string()),
            Origin::Patched(under, patch) => patch
                .get(&(row as u32))
                .map_or_else(|| under.cell(row), Cow::from),
            Origin::Selected(source, rows) => rows
                .get(row)
                .map_or(Cow::Borrowed(""), |row| source.cell(row as usize)),
        }
    }

    /// One cell as it travels to the page; a blank is `None`.
    pub fn optional_cell(&self, row: usize) -> Option<String> {
        Some(self.cell(row).into_owned()).filter(|cell| !cell.is_empty())
    }

    /// One cell's meaning. For many cells, use `values`.
    pub fn value(&self, row: usize) -> Value {
        match (&self.cells.origin, self.cells.values.get()) {
            _ if row >= self.len() => Value::Blank,
            (_, Some(values)) => values.get(row),
            (Origin::Selected(source, rows), _) => {
                rows.get(row).map(|row| source.value(row as usize)).into()
            }
            _ => self.reading().read(&self.cell(row)).unwrap_or_default(),
        }
    }

    /// One cell, cut short, for a problem to point at.
    pub fn evidence(&self, row: usize) -> Evidence {
        Evidence {
            row: row + 1,
            column: self.name().to_owned(),
            cell: self.cell(row).chars().take(200).collect(),
        }
    }
}
