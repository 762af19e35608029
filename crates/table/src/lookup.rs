//! Reads a column's values row by row. A selection is read through its source, so nothing is copied.

use polars_arrow::array::{PrimitiveArray, StaticArray};
use polars_arrow::bitmap::Bitmap;
use reins_script::spelling::means_missing;
use reins_script::{Problem, Type, Value};

use super::blocks::fill_array;
use super::selection::positions;
use super::values::is_spaces;
use super::{Column, Values};

/// A column's values, read through its selection of rows.
pub struct Lookup {
    pub values: Values,
    rows: Option<PrimitiveArray<u32>>,
    len: usize,
}

impl Lookup {
    /// How many rows the column has, which `values` need not.
    pub fn len(&self) -> usize {
        self.len
    }

    /// Whether the column has no rows.
    pub fn is_empty(&self) -> bool {
        self.len == 0
    }

    /// The values of its rows, copied out in order.
    pub fn gather(&self) -> Values {
        self.rows
            .as_ref()
            .map_or_else(|| self.values.clone(), |rows| self.values.take(rows))
    }

    /// Where a row is in `values`. One past the end is blank.
    #[inline]
    pub fn source_row(&self, row: usize) -> Option<usize> {
        match &self.rows {
            _ if row >= self.len => None,
            Some(rows) => rows.get(row).map(|row| row as usize),
            None => Some(row),
        }
    }

    /// One row's value. A row past the end is blank.
    #[inline(always)]
    pub fn get(&self, row: usize) -> Value {
        self.source_row(row)
            .map_or(Value::Blank, |row| self.values.get(row))
    }
}

impl From<Values> for Lookup {
    fn from(values: Values) -> Lookup {
        Lookup {
            len: values.len(),
            values,
            rows: None,
        }
    }
}

impl Column {
    /// Like `values`. Text is a selection in itself, so its rows are always those of the column.
    pub fn lookup(&self) -> Lookup {
        match self.selection().filter(|_| self.kind() != Type::Text) {
            Some((source, rows)) => Lookup {
                values: source.values().clone(),
                rows: Some(positions(rows)),
                len: rows.len(),
            },
            None => self.values().clone().into(),
        }
    }

    /// Which cells hold a value.
    pub fn presence(&self) -> Bitmap {
        let rows = self.len();
        let present = if self.is_as_typed() {
            let (text, is_text) = (self.text(), self.kind() == Type::Text);
            let is_present = |cell: &str| match cell.as_bytes().first() {
                None => false,
                Some(b'0'..=b'9') => true,
                Some(_) if is_text => !is_spaces(cell),
                Some(_) => !means_missing(cell),
            };
            fill_array(rows, |rows, slots| {
                text.for_each(rows, |cell| slots.push(is_present(cell).then_some(())))
            })
        } else {
            let values = self.lookup();
            fill_array(rows, |rows, slots| {
                rows.for_each(|row| slots.push((!values.get(row).is_blank()).then_some(())))
            })
        };
        present
            .present
            .unwrap_or_else(|| Bitmap::new_with_value(true, rows))
    }

    /// The values, for a step whose result depends on them.
    pub fn certain_lookup(&self) -> Result<Lookup, Problem> {
        if self.reading().doubt.is_some() {
            self.certain_values()?;
        }
        Ok(self.lookup())
    }
}
