//! From rows to the keys that name them, and back. Any number of keys takes one pass over the table.

use std::borrow::Cow;
use std::rc::Rc;

use foldhash::{HashMap, HashSet};
use itertools::Itertools;
use reins_script::{NamedCells, Nth, RowKey};

use super::Records;
use crate::{Column, Table};

/// What became of the record that a key names.
#[derive(Debug, Clone, PartialEq)]
pub enum Found {
    /// Its rows: none if a step has removed it, and several if one has repeated it.
    Rows(Vec<u32>),
    /// The file does not single it out: so many of its rows fit.
    NotInFile(usize),
}

fn cell_of(column: &Column, row: u32) -> (String, String) {
    (
        column.name().to_owned(),
        column.cell(row as usize).into_owned(),
    )
}

fn cells_of(table: &Table, row: u32) -> NamedCells {
    table
        .columns()
        .iter()
        .map(|column| cell_of(column, row))
        .collect()
}

fn holds(table: &Table, row: u32, cells: &[(String, String)]) -> bool {
    cells.iter().all(|(name, cell)| {
        table
            .position(name)
            .is_some_and(|at| table.columns()[at].cell(row as usize) == *cell)
    })
}

/// For each of `wanted`, the rows that hold its cells, counted from `first`. A file may have lost
/// or renamed a few columns since, which `is_lenient` allows for.
fn rows_holding(
    table: &Table,
    wanted: &[&NamedCells],
    first: u32,
    is_lenient: bool,
) -> Vec<Rc<[u32]>> {
    let mut found = vec![Rc::from([]); wanted.len()];
    let names = |index: &usize| wanted[*index].iter().map(|(name, _)| name).collect_vec();
    for (names, indices) in (0..wanted.len()).into_group_map_by(names) {
        let columns = names.iter().enumerate();
        let columns = columns
            .filter_map(|(at, name)| Some((at, &table.columns()[table.position(name)?])))
            .collect_vec();
        if columns.len()
            < if is_lenient {
                names.len() / 2 + 1
            } else {
                names.len().max(1)
            }
        {
            continue;
        }
        let mut rows = (0..table.height() as u32).collect_vec();
        for (at, column) in &columns {
            let cells: HashSet<&str> = indices
                .iter()
                .map(|index| &*wanted[*index][*at].1)
                .collect();
            rows.retain(|row| cells.contains(&*column.cell(*row as usize)));
        }
        let content = |row: u32| {
            columns
                .iter()
                .map(|(_, column)| column.cell(row as usize))
                .collect_vec()
        };
        let alike = rows
            .into_iter()
            .map(|row| (content(row), first + row))
            .into_group_map();
        let alike: HashMap<_, Rc<[u32]>> = alike
            .into_iter()
            .map(|(cells, rows)| (cells, rows.into()))
            .collect();
        for index in indices {
            let cells = columns
                .iter()
                .map(|(at, _)| Cow::from(&wanted[index][*at].1));
            found[index] = alike.get(&cells.collect_vec()).cloned().unwrap_or_default();
        }
    }
    found
}

fn place_among(rows: &[u32], row: u32) -> Option<Nth> {
    (rows.len() > 1).then(|| Nth(rows.partition_point(|other| *other < row) + 1, rows.len()))
}

fn pick(rows: &[u32], nth: Option<Nth>) -> Option<u32> {
    let Nth(place, count) = nth.unwrap_or(Nth(1, 1));
    rows.get(place.checked_sub(1)?)
        .copied()
        .filter(|_| rows.len() == count)
}

impl Records {
    fn key(&self, record: u32) -> Option<RowKey> {
        let (first, source) = self
            .numbered()
            .take_while(|(first, _)| *first <= record)
            .last()?;
        Some(RowKey {
            file: source.file.clone(),
            cells: cells_of(&source.cells, record - first),
            ..RowKey::default()
        })
    }

    /// For each key, the records that have its cells.
    fn alike(&self, keys: &[&RowKey]) -> Vec<Rc<[u32]>> {
        let mut found: Vec<Rc<[u32]>> = vec![Rc::from([]); keys.len()];
        for (first, source) in self.numbered() {
            let own = keys
                .iter()
                .positions(|key| key.file == source.file)
                .collect_vec();
            let wanted = own.iter().map(|index| &keys[*index].cells).collect_vec();
            let records = rows_holding(&source.cells, &wanted, first, source.file.is_some());
            for (index, records) in own.into_iter().zip(records) {
                found[index] = match &*found[index] {
                    [] => records,
                    earlier => [earlier, &records].concat().into(),
                };
            }
        }
        found
    }

    /// The rows that stand for each of some records.
    fn copies(&self, height: usize, records: impl Iterator<Item = u32>) -> HashMap<u32, Vec<u32>> {
        let mut copies: HashMap<_, _> = records.map(|record| (record, Vec::new())).collect();
        for row in 0..height {
            if let Some(rows) = self.record(row).and_then(|record| copies.get_mut(&record)) {
                rows.push(row as u32);
            }
        }
        copies
    }
}

impl Table {
    /// Keys with which `find_rows` finds these rows again, also if earlier steps have changed.
    pub fn row_keys(&self, rows: &[u32]) -> Vec<RowKey> {
        let records = self.records.clone().unwrap_or_default();
        let own = rows
            .iter()
            .map(|row| records.record(*row as usize))
            .collect_vec();
        let by_content = |row: u32| RowKey {
            now: cells_of(self, row),
            ..RowKey::default()
        };
        let key = |(row, record): (&u32, &Option<u32>)| {
            record
                .and_then(|record| records.key(record))
                .filter(|key| !key.cells.is_empty())
                .unwrap_or_else(|| by_content(*row))
        };
        let mut keys = rows.iter().zip(&own).map(key).collect_vec();
        let twins = records.alike(&keys.iter().collect_vec());
        let look_alikes = rows_holding(
            self,
            &keys.iter().map(|key| &key.now).collect_vec(),
            0,
            false,
        );
        let copies = records.copies(self.height(), own.iter().flatten().copied());
        for (index, key) in keys.iter_mut().enumerate() {
            match own[index].filter(|_| !key.cells.is_empty()) {
                Some(record) => {
                    key.twin = place_among(&twins[index], record);
                    self.tell_apart(key, rows[index], &copies[&record], &records.parts);
                }
                None => key.copy = place_among(&look_alikes[index], rows[index]),
            }
        }
        keys
    }

    /// Adds to a key what singles out a row among the copies of its record.
    fn tell_apart(&self, key: &mut RowKey, row: u32, copies: &[u32], parts: &[String]) {
        let is_part = |column: &&Column| parts.iter().any(|part| part == column.name());
        let mut alike = copies.to_vec();
        for column in self
            .columns()
            .iter()
            .sorted_by_key(|column| !is_part(column))
        {
            let (before, cell) = (alike.len(), column.cell(row as usize));
            alike.retain(|other| column.cell(*other as usize) == cell);
            if alike.len() < before || is_part(&column) {
                key.now.push(cell_of(column, row));
            }
        }
        key.copy = place_among(&alike, row);
    }

    /// Where the rows that the keys name are now.
    pub fn find_rows(&self, keys: &[&RowKey]) -> Vec<Found> {
        let records = self.records.clone().unwrap_or_default();
        let twins = records.alike(keys);
        let own = keys
            .iter()
            .zip(&twins)
            .map(|(key, twins)| pick(twins, key.twin))
            .collect_vec();
        let copies = records.copies(self.height(), own.iter().flatten().copied());
        let nothing = NamedCells::new();
        let unknown = keys.iter().map(|key| {
            if key.cells.is_empty() {
                &key.now
            } else {
                &nothing
            }
        });
        let look_alikes = rows_holding(self, &unknown.collect_vec(), 0, false);
        let is_from_file = |key: &RowKey| {
            key.file.is_some() && records.sources.iter().any(|source| source.file == key.file)
        };
        let found = |(index, key): (usize, &&RowKey)| match own[index] {
            _ if key.cells.is_empty() => {
                Found::Rows(Vec::from_iter(pick(&look_alikes[index], key.copy)))
            }
            None if is_from_file(key) => Found::NotInFile(twins[index].len()),
            None => Found::Rows(Vec::new()),
            Some(record) => {
                let mut rows = copies[&record].clone();
                rows.retain(|row| holds(self, *row, &key.now));
                Found::Rows(if key.copy.is_some() {
                    Vec::from_iter(pick(&rows, key.copy))
                } else {
                    rows
                })
            }
        };
        keys.iter().enumerate().map(found).collect()
    }
}
