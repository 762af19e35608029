//! A column as layers: cells at the bottom, and over them selections of rows and patches of typed
//! cells. Edits add layers, and the store keeps each layer once.

use std::collections::{BTreeMap, HashSet};
use std::ops::Range;
use std::sync::{Arc, Weak};

use polars_buffer::Buffer;
use uuid::Uuid;

use super::{Cells, Column, Origin, Reading, Text};
use crate::TextSource;

/// Typed cells by row. An empty one is a blank.
pub type Patch = BTreeMap<u32, String>;

/// Finds a column's cells again, for as long as something else holds them.
pub struct WeakColumn(Weak<Cells>);

#[derive(Debug)]
struct Patched(Text, Patch);

impl TextSource for Patched {
    fn height(&self) -> usize {
        self.0.len()
    }

    fn cell(&self, row: usize) -> &str {
        let typed = self.1.get(&(row as u32)).map(String::as_str);
        typed.or_else(|| self.0.get(row)).unwrap_or_default()
    }

    fn fetch_range<'a>(&'a self, rows: Range<usize>, cells: &mut Vec<&'a str>) {
        self.0.fetch(rows.clone(), cells);
        for (row, typed) in self.1.range(rows.start as u32..rows.end as u32) {
            cells[*row as usize - rows.start] = typed;
        }
    }

    fn buffers(&self) -> Vec<Buffer<u8>> {
        self.0.buffers()
    }
}

impl Column {
    /// This column with some cells typed over. All its cells must then follow `reading`.
    pub fn with_patch(&self, patch: Patch, reading: Reading) -> Column {
        let origin = Origin::Patched(self.clone(), patch);
        let cells = Cells {
            origin,
            reading: reading.into(),
            ..Cells::default()
        };
        Column {
            cells: Arc::new(cells),
            ..self.clone()
        }
    }

    /// The column under this one and the cells typed over it, if the top layer is a patch.
    pub fn patch(&self) -> Option<(&Column, &Patch)> {
        match &self.cells.origin {
            Origin::Patched(under, patch) => Some((under, patch)),
            _ => None,
        }
    }

    /// The text with some cells typed over.
    pub(super) fn patch_text(&self, patch: &Patch) -> Text {
        Text::new(Patched(self.text().clone(), patch.clone()))
    }

    /// This column, and then each that lies under it.
    pub fn layers(&self) -> impl Iterator<Item = &Column> {
        std::iter::successors(Some(self), |column| match &column.cells.origin {
            Origin::Selected(under, _) | Origin::Patched(under, _) => Some(under),
            _ => None,
        })
    }

    /// Visits the cells of each layer that is not in `seen`, those typed over or filtered out too.
    pub fn for_each_stored_cell(&self, seen: &mut HashSet<Uuid>, visit: &mut dyn FnMut(&str)) {
        for layer in self.layers().filter(|layer| seen.insert(layer.id())) {
            match &layer.cells.origin {
                Origin::Selected(..) => {}
                Origin::Patched(_, patch) => patch.values().for_each(|cell| visit(cell)),
                _ => layer.text().iter().flatten().for_each(&mut *visit),
            }
        }
    }

    /// The bottom layer.
    pub fn root(&self) -> &Column {
        self.layers().last().unwrap_or(self)
    }

    /// A handle that does not keep the cells in memory.
    pub fn downgrade(&self) -> WeakColumn {
        WeakColumn(Arc::downgrade(&self.cells))
    }
}

impl WeakColumn {
    /// Whether some column still holds the cells.
    pub fn is_alive(&self) -> bool {
        self.0.strong_count() > 0
    }

    /// The cells as a column without a name, if they are still held.
    pub fn upgrade(&self) -> Option<Column> {
        Some(Column {
            name: "".into(),
            cells: self.0.upgrade()?,
            order: None,
        })
    }
}
