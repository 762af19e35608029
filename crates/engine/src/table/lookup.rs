//! Reads a column row by row. A selection is read through its source, so nothing is copied.

use polars_arrow::array::{PrimitiveArray, StaticArray};
use reins_script::{Problem, Value};

use super::{Column, Values};

pub(crate) struct Lookup {
    values: Values,
    rows: Option<PrimitiveArray<u32>>,
}

impl Lookup {
    #[inline]
    fn source_row(&self, row: usize) -> Option<usize> {
        match &self.rows {
            Some(rows) if row < rows.len() => rows.get(row).map(|row| row as usize),
            Some(_) => None,
            None => Some(row).filter(|row| *row < self.values.len()),
        }
    }

    /// A row past the end is blank.
    #[inline]
    pub fn get(&self, row: usize) -> Value {
        self.source_row(row)
            .map_or(Value::Blank, |row| self.values.get(row))
    }

    #[inline]
    pub fn str(&self, row: usize) -> Option<&str> {
        self.values.str(self.source_row(row)?)
    }
}

impl Column {
    fn lookup(&self, values: impl Fn(&Column) -> Values) -> Lookup {
        // Preparing a whole source for a few of its rows would cost more than copying them.
        match self
            .selection()
            .filter(|(source, rows)| rows.len() >= source.len() / 4)
        {
            Some((source, rows)) => Lookup {
                values: values(source),
                rows: Some(rows.rechunk().downcast_as_array().clone()),
            },
            None => Lookup {
                values: values(self),
                rows: None,
            },
        }
    }

    /// The cells as typed.
    pub(crate) fn text_lookup(&self) -> Lookup {
        self.lookup(Column::text_values)
    }

    /// The values, for a step whose result depends on them.
    pub(crate) fn value_lookup(&self) -> Result<Lookup, Problem> {
        if self.reading().doubt.is_some() {
            self.certain_values()?;
        }
        Ok(self.lookup(|column| column.values().clone()))
    }
}
