//! Which files make up a table.

use std::collections::BTreeMap;
use std::sync::Arc;

use reins_script::Unit;
use reins_table::Reading;
use serde::{Deserialize, Serialize};
use uuid::Uuid;

#[derive(Debug, Clone, Serialize, Deserialize)]
pub(crate) struct Manifest {
    pub(crate) height: usize,
    pub(crate) headerless: bool,
    pub(crate) row_ids: Option<Uuid>,
    #[serde(default, skip_serializing_if = "<[u32]>::is_empty")]
    pub(crate) total_rows: Arc<[u32]>,
    pub(crate) columns: Vec<StoredColumn>,
    /// The CRC-32 of each file. The first release kept none.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub(crate) sums: BTreeMap<Uuid, u32>,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub(crate) struct StoredColumn {
    pub name: String,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub order: Option<Arc<[String]>>,
    /// Cells first, then each selection or patch that was laid over them.
    pub layers: Vec<Layer>,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub(crate) struct Layer {
    /// The column's id at this layer, and the name of its file.
    pub id: Uuid,
    #[serde(flatten)]
    pub kind: LayerKind,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
#[serde(tag = "layer", rename_all = "snake_case")]
pub(crate) enum LayerKind {
    Text {
        reading: Reading,
    },
    Values {
        #[serde(default, skip_serializing_if = "Option::is_none")]
        unit: Option<Unit>,
    },
    Patch {
        reading: Reading,
    },
    /// Columns that were selected together share one file.
    Rows {
        file: Uuid,
    },
}

impl Manifest {
    pub(crate) fn height(&self) -> usize {
        self.height
    }

    pub(crate) fn width(&self) -> usize {
        self.columns.len()
    }

    /// Every file that it needs, some more than once.
    pub(crate) fn files(&self) -> impl Iterator<Item = Uuid> {
        let layers = self.columns.iter().flat_map(|column| &column.layers);
        let files = layers.map(|layer| match layer.kind {
            LayerKind::Rows { file } => file,
            _ => layer.id,
        });
        files.chain(self.row_ids)
    }

    /// Each column's name, and the id of the cells at the bottom of it, which a rename, an edit, a
    /// sort and a filter all keep.
    pub(crate) fn roots(&self) -> impl Iterator<Item = (&str, Uuid)> {
        let columns = self.columns.iter();
        columns.filter_map(|column| Some((column.name.as_str(), column.layers.first()?.id)))
    }

    pub(crate) fn remove_column(&mut self, name: &str) {
        self.columns.retain(|column| column.name != name);
        let files: Vec<Uuid> = self.files().collect();
        self.sums.retain(|file, _| files.contains(file));
    }
}
