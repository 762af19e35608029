//! A version of a table as the page shows it, without its cells.

use reins_script::Type;
use reins_table::{Column, Table};
use serde::Serialize;
use utoipa::ToSchema;
use uuid::Uuid;

use crate::ledger::{FileReading, Ledger};
use crate::storage::Storage;
use crate::{Error, Result};

/// A table at one point of the history, or in a preview, without its cells.
#[derive(Serialize, ToSchema)]
pub struct Version {
    pub(crate) id: Uuid,
    pub(crate) table: String,
    /// Such as `survey_v2`.
    pub(crate) name: String,
    pub(crate) rows: usize,
    pub(crate) columns: Vec<ColumnInfo>,
    /// What was noticed when its file was read.
    pub(crate) notices: Vec<String>,
    /// It is the one table of one file, and nothing has changed it.
    pub(crate) is_whole_file: bool,
    /// The columns of its files, if it takes any number of them.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) gathers: Option<Vec<String>>,
    /// Its stored cells cannot be read, and it stands here with no rows.
    pub(crate) is_damaged: bool,
}

#[derive(Serialize, ToSchema)]
pub(crate) struct ColumnInfo {
    pub name: String,
    pub kind: Type,
    /// What its values are in, such as `€`, `kg` or `%`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub unit: Option<String>,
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
            unit: f.unit.map(|unit| unit.to_string()),
            label: None,
        });
        Self {
            id,
            table: name.to_owned(),
            name: name.to_owned(),
            rows: table.height(),
            columns: columns.collect(),
            notices: Vec::new(),
            is_whole_file: false,
            gathers: None,
            is_damaged: false,
        }
    }

    pub(crate) fn load(storage: &Storage, ledger: &Ledger, id: Uuid) -> Result<Version> {
        let stored = ledger.version(id)?;
        let notices = stored.reading.iter().flat_map(|reading| &reading.notices);
        let (table, is_damaged) = match storage.load_table(stored) {
            Err(Error::Damaged(_)) => {
                let columns = stored.cells.roots().map(|(name, _)| Column::blank(name, 0));
                (Table::new(columns.collect()), true)
            }
            table => (table?, false),
        };
        let mut version = Version {
            is_damaged,
            name: stored.name(),
            is_whole_file: stored
                .reading
                .as_ref()
                .is_some_and(FileReading::is_whole_file),
            notices: notices.map(ToString::to_string).collect(),
            ..Version::new(id, &stored.table, &table)
        };
        let first = ledger.first_version(stored);
        if let Some(reading) = &first.reading {
            let source = reading
                .input
                .as_ref()
                .and_then(|input| input.source.as_deref());
            let own = first
                .cells
                .roots()
                .map(|(name, _)| name)
                .filter(|name| Some(*name) != source);
            version.gathers = reading
                .is_folder()
                .then(|| own.map(str::to_owned).collect());
            for column in &mut version.columns {
                column.label = reading.labels.get(&column.name).cloned();
            }
        }
        Ok(version)
    }
}
