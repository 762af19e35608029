//! A column as layers: cells at the bottom, and over them selections of rows and patches of typed
//! cells. Edits add layers, and the store keeps each layer once.

use std::collections::{BTreeMap, HashSet};
use std::sync::{Arc, Weak};

use uuid::Uuid;

use super::{Cells, Column, Origin, Reading};

/// Typed cells by row. An empty one is a blank.
pub(crate) type Patch = BTreeMap<u32, String>;

/// Finds a column's cells again, for as long as something else holds them.
pub(crate) struct WeakColumn(Weak<Cells>);

impl Column {
    /// This column with some cells typed over. All its cells must then follow `reading`.
    pub(crate) fn patched(&self, patch: Patch, reading: Reading) -> Column {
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

    pub(crate) fn patch(&self) -> Option<(&Column, &Patch)> {
        match &self.cells.origin {
            Origin::Patched(under, patch) => Some((under, patch)),
            _ => None,
        }
    }

    /// This column, and then each that lies under it.
    pub(crate) fn layers(&self) -> impl Iterator<Item = &Column> {
        std::iter::successors(Some(self), |column| match &column.cells.origin {
            Origin::Selected(under, _) | Origin::Patched(under, _) => Some(under),
            _ => None,
        })
    }

    /// Visits the cells of each layer that is not in `seen`, those typed over or filtered out too.
    pub fn each_stored_cell(&self, seen: &mut HashSet<Uuid>, visit: &mut dyn FnMut(&str)) {
        for layer in self.layers().filter(|layer| seen.insert(layer.id())) {
            match &layer.cells.origin {
                Origin::Selected(..) => {}
                Origin::Patched(_, patch) => patch.values().for_each(|cell| visit(cell)),
                _ => layer.text().iter().flatten().for_each(&mut *visit),
            }
        }
    }

    /// The bottom layer.
    pub(crate) fn root(&self) -> &Column {
        self.layers().last().unwrap_or(self)
    }

    pub(crate) fn downgrade(&self) -> WeakColumn {
        WeakColumn(Arc::downgrade(&self.cells))
    }
}

impl WeakColumn {
    pub fn is_alive(&self) -> bool {
        self.0.strong_count() > 0
    }

    pub fn upgrade(&self) -> Option<Column> {
        Some(Column {
            name: "".into(),
            cells: self.0.upgrade()?,
            order: None,
        })
    }
}
