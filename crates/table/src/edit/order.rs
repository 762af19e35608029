//! The order of a table's rows during edits, as runs of keys, so that an edit's cost does not grow
//! with the table.

use std::collections::VecDeque;
use std::ops::Range;

use crate::Patch;

pub(super) struct RowOrder {
    runs: VecDeque<Range<u32>>,
    len: usize,
    /// Keys from here on belong to new rows.
    height: u32,
    next_key: u32,
}

impl RowOrder {
    pub fn new(rows: usize) -> RowOrder {
        let height = rows as u32;
        let runs = std::iter::once(0..height).collect();
        RowOrder {
            runs,
            len: rows,
            height,
            next_key: height,
        }
    }

    pub fn len(&self) -> usize {
        self.len
    }

    pub fn is_unchanged(&self) -> bool {
        self.runs.len() == 1 && self.runs[0] == (0..self.height)
    }

    /// The run that holds a position, and the key there.
    fn locate(&self, mut row: usize) -> Option<(usize, u32)> {
        for (index, run) in self.runs.iter().enumerate() {
            if row < run.len() {
                return Some((index, run.start + row as u32));
            }
            row -= run.len();
        }
        None
    }

    pub fn key(&self, row: usize) -> Option<u32> {
        Some(self.locate(row)?.1)
    }

    /// Makes a run start at `row`, and gives its index.
    fn split(&mut self, row: usize) -> usize {
        let Some((index, key)) = self.locate(row) else {
            return self.runs.len();
        };
        if key == self.runs[index].start {
            return index;
        }
        let end = std::mem::replace(&mut self.runs[index].end, key);
        self.runs.insert(index + 1, key..end);
        index + 1
    }

    pub fn remove(&mut self, row: usize) {
        let index = self.split(row);
        self.runs[index].start += 1;
        if self.runs[index].is_empty() {
            self.runs.remove(index);
        }
        self.len -= 1;
    }

    pub fn insert(&mut self, row: usize, key: u32) {
        let index = self.split(row);
        match index.checked_sub(1).map(|before| &mut self.runs[before]) {
            Some(before) if before.end == key => before.end += 1,
            _ => self.runs.insert(index, key..key + 1),
        }
        self.len += 1;
    }

    pub fn insert_new(&mut self, row: usize) {
        self.insert(row, self.next_key);
        self.next_key += 1;
    }

    /// Every row's key, from the top.
    pub fn keys(&self) -> impl Iterator<Item = u32> {
        self.runs.iter().flat_map(Range::clone)
    }

    /// For each row, where it was at the start.
    pub fn rows(&self) -> impl Iterator<Item = Option<u32>> {
        self.keys().map(|key| (key < self.height).then_some(key))
    }

    /// Cells by key become cells by position. Those of removed rows are left out.
    pub fn positions(&self, cells: &Patch) -> Vec<(u32, String)> {
        let (mut moved, mut position) = (Vec::new(), 0);
        for run in &self.runs {
            let within = cells.range(run.clone());
            moved.extend(within.map(|(key, cell)| (position + (key - run.start), cell.clone())));
            position += run.len() as u32;
        }
        moved
    }
}
