//! Files that leave a project: tables, uploads, the script, its code and report, and the archive.

mod script;

use std::fs::File;
use std::io::{BufWriter, Write};

use reins_formats::write::{self, OutputFormat, Sheet, WriteOptions};
use serde::{Deserialize, Serialize};
use utoipa::{IntoParams, ToSchema};
use uuid::Uuid;

use crate::explore::Explorer;
use crate::history::Graph;
use crate::project::Status;
use crate::script::{ScriptResolver, Trials};
use crate::storage::{OutgoingFile, Storage, archive};
use crate::{Error, Result};

/// The format of a download, and its rows.
#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
pub struct DownloadQuery {
    #[param(inline)]
    format: Option<OutputFormat>,
    /// Only these rows, in this order.
    view: Option<Uuid>,
}

/// Which of a person's data an archive would hold.
#[derive(Serialize, ToSchema)]
pub struct ArchiveContents {
    pub(crate) files: Vec<String>,
    pub(crate) versions: usize,
    pub(crate) messages: usize,
}

/// Writes files for the person to save. It cannot change the project.
pub struct Exporter<'a> {
    status: &'a Status,
    storage: &'a Storage,
    resolver: ScriptResolver<'a>,
    trials: &'a Trials,
    explorer: Explorer<'a>,
}

impl<'a> Exporter<'a> {
    pub(crate) fn new(
        status: &'a Status,
        storage: &'a Storage,
        trials: &'a Trials,
        explorer: Explorer<'a>,
    ) -> Self {
        Self {
            status,
            storage,
            resolver: ScriptResolver::new(storage),
            trials,
            explorer,
        }
    }

    /// A version or a preview's table, or the rows of a view of it.
    pub fn table(&self, id: Uuid, query: &DownloadQuery) -> Result<OutgoingFile> {
        let (version, mut table) = (self.explorer.version(id)?, self.explorer.table(id)?);
        if let Some(view) = query.view {
            table = table.take(self.explorer.view_rows(id, view)?.to_vec());
        }
        let options = WriteOptions {
            format: query.format.unwrap_or_default(),
            ..WriteOptions::default()
        };
        let sheet = self.labelled(Sheet::new(&version.table, &table));
        let ledger = self.status.ledger();
        let stem = ledger
            .version(version.id)
            .map_or(version.name.clone(), |stored| ledger.unique_name(stored));
        let name = format!("{stem}.{}", options.format.extension());
        self.storage.create_outgoing(name, |file| {
            let mut out = BufWriter::new(file);
            write::sheets_to(&mut out, &[sheet], &options)?;
            Ok(out.flush()?)
        })
    }

    /// The project's outputs, or else the current tables, each on a sheet.
    pub fn workbook(&self) -> Result<OutgoingFile> {
        let (tables, ledger) = (self.explorer.current_tables()?, self.status.ledger());
        let sheets = match ledger.project.outputs.as_slice() {
            [] => tables
                .iter()
                .map(|(name, table)| Sheet::new(name, table))
                .collect(),
            outputs => reins_replay::sheets(outputs, &tables)?,
        };
        let sheets: Vec<Sheet> = sheets
            .into_iter()
            .map(|sheet| self.labelled(sheet))
            .collect();
        let options = WriteOptions {
            format: OutputFormat::XLSX,
            ..WriteOptions::default()
        };
        let name = format!("{}.xlsx", ledger.project.name);
        self.storage
            .create_outgoing(name, |file| Ok(write::sheets_to(file, &sheets, &options)?))
    }

    /// The sheet with the labels that its columns had in their files.
    fn labelled(&self, mut sheet: Sheet) -> Sheet {
        let ledger = self.status.ledger();
        let versions = ledger
            .head()
            .tables
            .iter()
            .flat_map(|id| ledger.version(*id));
        let readings =
            versions.filter_map(|version| ledger.first_version(version).reading.as_ref());
        sheet
            .labels
            .extend(readings.rev().flat_map(|reading| reading.labels.clone()));
        sheet
    }

    /// An uploaded file, as it is kept.
    pub fn original(&self, id: Uuid) -> Result<OutgoingFile> {
        let ledger = self.status.ledger();
        let upload = ledger.kept_uploads().find(|upload| upload.id == id);
        Ok(OutgoingFile {
            name: upload.ok_or(Error::NotFound("file"))?.name.clone(),
            file: File::open(self.storage.upload_path(id))?,
        })
    }

    /// The whole project, which another Reins can import.
    pub fn archive(&self) -> Result<OutgoingFile> {
        archive::write(self.storage, &self.status.ledger())
    }

    /// What the archive would hold, for the person to see before sharing it.
    pub fn archive_contents(&self) -> ArchiveContents {
        let ledger = self.status.ledger();
        ArchiveContents {
            files: ledger
                .kept_uploads()
                .map(|upload| upload.name.clone())
                .collect(),
            versions: Graph::new(&ledger).nodes.len(),
            messages: ledger.messages.len(),
        }
    }
}
