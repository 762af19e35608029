//! From a version's id to its table, and from a new table to its version.

use std::sync::Arc;

use reins_script::Type;
use reins_table::memory::BYTES_PER_CELL;
use reins_table::{Table, Tables};
use serde::Serialize;
use utoipa::ToSchema;
use uuid::Uuid;

use crate::ledger::{Ledger, StoredVersion};
use crate::{Project, Result};

#[derive(Serialize, ToSchema)]
pub struct Version {
    pub id: Uuid,
    pub table: String,
    /// Such as `survey_v2`.
    pub name: String,
    pub rows: usize,
    pub columns: Vec<ColumnInfo>,
    /// What was noticed when its file was read.
    pub notices: Vec<String>,
}

#[derive(Serialize, ToSchema)]
pub struct ColumnInfo {
    pub name: String,
    pub kind: Type,
    /// What its file says of it under the header: a question's text, or a unit.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub label: Option<String>,
}

impl Version {
    pub(crate) fn new(id: Uuid, name: &str, table: &Table) -> Self {
        let fields = table.schema().fields.into_iter();
        let columns = fields.map(|f| ColumnInfo {
            name: f.name,
            kind: f.kind.unwrap_or_default(),
            label: None,
        });
        Self {
            id,
            table: name.to_owned(),
            name: name.to_owned(),
            rows: table.height(),
            columns: columns.collect(),
            notices: Vec::new(),
        }
    }
}

/// A purge narrows a version and keeps its id. Nothing else changes one.
fn cache_key(version: &StoredVersion) -> String {
    format!("table {} {}", version.id, version.cells.width())
}

pub(crate) fn weight(table: &Table) -> usize {
    table.height() * table.width() * BYTES_PER_CELL
}

pub(crate) fn total_weight(tables: &Tables) -> usize {
    tables.iter().map(|(_, table)| weight(table)).sum()
}

impl Ledger {
    /// That of the current tables.
    pub fn weight(&self) -> usize {
        let versions = self
            .head()
            .tables
            .iter()
            .filter_map(|id| self.version(*id).ok());
        let cells = versions.map(|version| version.cells.height() * version.cells.width());
        cells.sum::<usize>() * BYTES_PER_CELL
    }
}

impl Project {
    /// The table of a version, or of a preview.
    pub fn table(&self, id: Uuid) -> Result<Table> {
        match self.previewed(id) {
            Some((_, table)) => Ok(table),
            None => self.stored_table(self.ledger().version(id)?),
        }
    }

    /// The current tables.
    pub fn tables(&self) -> Result<Tables> {
        let ledger = self.ledger();
        self.tables_in(&ledger, &ledger.head().tables)
    }

    pub fn version(&self, id: Uuid) -> Result<Version> {
        match self.previewed(id) {
            Some((name, table)) => Ok(Version::new(id, &name, &table)),
            None => self.stored_version(&self.ledger(), id),
        }
    }

    /// Makes something once, and keeps it while there is room. `make` also gives its size in bytes.
    pub(crate) fn cached<T: Send + Sync + 'static>(
        &self,
        key: &str,
        make: impl FnOnce() -> Result<(T, usize)>,
    ) -> Result<Arc<T>> {
        let cache = &self.workspace.0.cache;
        if let Some(known) = cache.get(self.id(), key) {
            return Ok(known);
        }
        let (made, bytes) = make()?;
        let made = Arc::new(made);
        cache.put(self.id(), key, made.clone(), bytes);
        Ok(made)
    }

    pub(crate) fn stored_table(&self, version: &StoredVersion) -> Result<Table> {
        let load = || {
            let table = self.open.store.load(&version.cells)?;
            let bytes = weight(&table);
            Ok((table, bytes))
        };
        self.cached(&cache_key(version), load)
            .map(Arc::unwrap_or_clone)
    }

    pub(crate) fn tables_in(&self, ledger: &Ledger, versions: &[Uuid]) -> Result<Tables> {
        let named = |id: &Uuid| {
            let version = ledger.version(*id)?;
            let mut table = self.stored_table(version)?;
            if let Some(reading) = ledger.unrun_reading(version) {
                table.stated_totals.clone_from(&reading.totals);
            }
            Ok((version.table.clone(), table))
        };
        versions.iter().map(named).collect()
    }

    pub(crate) fn stored_version(&self, ledger: &Ledger, id: Uuid) -> Result<Version> {
        let stored = ledger.version(id)?;
        let notices = stored.reading.iter().flat_map(|reading| &reading.notices);
        let mut version = Version {
            name: stored.name(),
            notices: notices.map(ToString::to_string).collect(),
            ..Version::new(id, &stored.table, &self.stored_table(stored)?)
        };
        if let Some(reading) = &ledger.first_version(stored).reading {
            for column in &mut version.columns {
                column.label = reading.labels.get(&column.name).cloned();
            }
        }
        Ok(version)
    }

    /// Writes a table's cells. The version exists once a change that holds it is committed.
    pub(crate) fn save(&self, name: &str, table: &Table) -> Result<StoredVersion> {
        Ok(StoredVersion {
            id: Uuid::new_v4(),
            table: name.to_owned(),
            number: None,
            change: 0,
            sources: Vec::new(),
            steps: Vec::new(),
            reading: None,
            cells: self.open.store.save(table)?,
        })
    }

    /// Puts a new version in memory in place of the one before, whose cells it takes over.
    pub(crate) fn succeed(&self, old: Option<&StoredVersion>, new: &StoredVersion) -> Result<()> {
        self.stored_table(new)?;
        if let Some(old) = old {
            self.workspace.0.cache.remove(self.id(), &cache_key(old));
        }
        Ok(())
    }
}
