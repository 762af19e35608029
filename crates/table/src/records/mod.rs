//! Which record each row stands for, however steps have changed, moved or repeated it.
//!
//! A run starts by making each row of its input tables a record. Selections carry that along, and
//! rows that a step makes become records in turn. Nothing of this is stored.

mod search;

use std::sync::Arc;

use crate::{Selection, Table};
pub use search::Found;

/// Rows as they were when they became records.
#[derive(Debug)]
struct Source {
    /// The input table, unless a step made the rows.
    file: Option<String>,
    cells: Table,
}

#[derive(Debug, Clone, Default)]
pub(crate) struct Records {
    sources: Vec<Arc<Source>>,
    /// Each row's record, counted through all the sources; `None` while that is its position.
    rows: Option<Selection>,
    /// The columns in which the rows that steps made of one record differ.
    parts: Vec<String>,
}

impl Records {
    fn of(file: Option<&str>, mut cells: Table) -> Records {
        cells.records = None;
        let file = file.map(str::to_owned);
        Records {
            sources: vec![Arc::new(Source { file, cells })],
            ..Records::default()
        }
    }

    pub(crate) fn select(&self, compose: impl FnOnce(Option<&Selection>) -> Selection) -> Records {
        Records {
            rows: Some(compose(self.rows.as_ref())),
            ..self.clone()
        }
    }

    fn record(&self, row: usize) -> Option<u32> {
        self.rows
            .as_ref()
            .map_or(Some(row as u32), |rows| rows.get(row))
    }

    /// Each source, with the number of its first record.
    fn numbered(&self) -> impl Iterator<Item = (u32, &Arc<Source>)> {
        self.sources.iter().scan(0, |next, source| {
            let first = *next;
            *next += source.cells.height() as u32;
            Some((first, source))
        })
    }

    /// The number of the source's first record. A source that is new joins the others.
    fn include(&mut self, source: &Arc<Source>) -> u32 {
        if !self.sources.iter().any(|known| Arc::ptr_eq(known, source)) {
            self.sources.push(source.clone());
        }
        let found = self
            .numbered()
            .find(|(_, known)| Arc::ptr_eq(known, source));
        found.map_or(0, |(first, _)| first)
    }
}

impl Table {
    /// The table as a script's input of this name. Rows that are records already stay so.
    pub fn into_input(mut self, name: &str) -> Table {
        if self.records.is_none() {
            self.records = Some(Records::of(Some(name), self.clone()));
        }
        self
    }

    /// Each row becomes a new record, known by these columns, or by all if there are none.
    pub fn with_new_records(mut self, keys: &[String]) -> Table {
        let cells = self.select(keys).ok().filter(|_| !keys.is_empty());
        self.records = Some(Records::of(None, cells.unwrap_or_else(|| self.clone())));
        self
    }

    /// Notes that a step has made several rows of each record, which differ in this column.
    pub fn with_parts(mut self, column: &str) -> Table {
        if let Some(records) = &mut self.records {
            records.parts.push(column.to_owned());
        }
        self
    }

    /// Follows the columns of `with_parts` through a renaming, given old and new names.
    pub fn with_renamed_parts(mut self, pairs: &[(String, String)]) -> Table {
        for part in self.records.iter_mut().flat_map(|own| &mut own.parts) {
            if let Some((_, new)) = pairs.iter().find(|(old, _)| old == part) {
                part.clone_from(new);
            }
        }
        self
    }

    /// Whether records shared these columns' cells before steps picked among them.
    pub fn had_repeated_keys(&self, keys: &[&str]) -> bool {
        let picked = self.records.iter().filter(|own| own.rows.is_some());
        picked.flat_map(|own| &own.sources).any(|source| {
            let distinct = source.cells.distinct_rows(keys);
            distinct.is_ok_and(|rows| rows.len() < source.cells.height())
        })
    }

    /// Rows that are no record yet, such as those just inserted, become records as they are.
    pub fn with_all_records(mut self) -> Table {
        let Some(records) = &self.records else {
            return self.with_new_records(&[]);
        };
        let Some(rows) = records.rows.clone().filter(|rows| rows.null_count() > 0) else {
            return self;
        };
        let new = (0..)
            .zip(rows.iter())
            .filter(|(_, record)| record.is_none());
        let new = Records::of(None, self.take(new.map(|(row, _)| row).collect()));
        let mut records = records.clone();
        let mut numbers = records.include(&new.sources[0])..;
        let numbered = rows.iter().map(|record| record.or_else(|| numbers.next()));
        records.rows = Some(Arc::new(numbered.collect()));
        self.records = Some(records);
        self
    }

    /// The records of `parts`, whose rows this table holds one after another.
    pub fn with_stacked_records(mut self, parts: &[&Table]) -> Table {
        let (mut all, mut rows) = (Records::default(), Vec::with_capacity(self.height()));
        for part in parts {
            let Some(own) = &part.records else {
                rows.resize(rows.len() + part.height(), None);
                continue;
            };
            let firsts: Vec<_> = own
                .numbered()
                .map(|(old, source)| (old, all.include(source)))
                .collect();
            let renumber = |record: u32| {
                let (old, new) = firsts[firsts.partition_point(|(old, _)| *old <= record) - 1];
                record - old + new
            };
            rows.extend((0..part.height()).map(|row| own.record(row).map(renumber)));
            all.parts.extend_from_slice(&own.parts);
        }
        all.rows = Some(Arc::new(rows.into_iter().collect()));
        self.records = Some(all);
        self
    }

    /// The records of a table that was made the same way. If its rows are others, none is known.
    pub fn with_records_of(mut self, other: Option<&Table>) -> Table {
        let has_same_rows = |other: &&Table| {
            other.height() == self.height()
                && (0..self.height()).all(|row| other.row_id(row) == self.row_id(row))
        };
        let known = other
            .filter(has_same_rows)
            .and_then(|other| other.records.clone());
        self.records =
            Some(known.unwrap_or_else(|| Records::of(None, self.with_columns(Vec::new()))));
        self
    }
}
