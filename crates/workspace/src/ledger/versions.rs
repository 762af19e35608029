//! The versions of tables, and the uploaded files that some were read from.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use reins_formats::read::{Notice, ReadOptions};
use reins_script::Edit;
use reins_script::Input;
use reins_table::memory::BYTES_PER_CELL;
use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};
use uuid::Uuid;

use super::{Action, ChangeId, Ledger, Manifest};
use crate::{Error, Result};

#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct StoredVersion {
    pub id: Uuid,
    pub table: String,
    /// Edits in a row share a number. A demonstration has none unless it is kept.
    pub number: Option<u32>,
    pub change: ChangeId,
    /// The versions that it was made from, and how.
    pub sources: Vec<Uuid>,
    pub steps: Vec<String>,
    /// How it was read, if it came from a file.
    pub reading: Option<FileReading>,
    pub cells: Manifest,
}

/// A file kept byte for byte, under its id. Its name never reaches the file system.
#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Upload {
    pub id: Uuid,
    pub name: String,
    pub bytes: u64,
    pub sha256: String,
    /// It held a column that was purged.
    pub erased: bool,
}

#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct FileReading {
    pub upload: Uuid,
    pub options: ReadOptions,
    pub notices: Vec<Notice>,
    /// By column, its question text or unit.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub labels: BTreeMap<String, String>,
    /// By column, the cells of the total rows that were left out.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub totals: BTreeMap<String, Vec<String>>,
    /// The further files of a table that was made of several.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub others: Vec<Uuid>,
    /// The file of each part of a table that takes several, and how that part was read.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub parts: Vec<(Uuid, ReadOptions)>,
    /// What a saved script is to remember of the files. Older readings have none.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub input: Option<Input>,
}

impl FileReading {
    pub(crate) fn uploads(&self) -> impl Iterator<Item = Uuid> {
        [self.upload].into_iter().chain(self.others.clone())
    }

    /// Each upload with how it was read, once for every table that came from it.
    pub(crate) fn parts(&self) -> Vec<(Uuid, ReadOptions)> {
        match self.parts.is_empty() {
            true => self
                .uploads()
                .map(|id| (id, self.options.clone()))
                .collect(),
            false => self.parts.clone(),
        }
    }

    /// Whether its table takes any number of files.
    pub(crate) fn is_folder(&self) -> bool {
        self.input.as_ref().is_some_and(|input| input.several)
    }

    pub(crate) fn is_whole_file(&self) -> bool {
        let ReadOptions {
            member,
            sheet,
            table,
            ..
        } = &self.options;
        !self.is_folder() && member.is_none() && sheet.is_none() && table.is_none()
    }

    /// What a script is to remember of it, as its input `table`.
    pub(crate) fn as_input(&self, table: &str) -> Input {
        Input {
            table: table.to_owned(),
            reading: self.options.to_map(),
            ..self.input.clone().unwrap_or_default()
        }
    }
}

impl StoredVersion {
    pub(crate) fn name(&self) -> String {
        match self.number {
            Some(number) => format!("{}_v{number}", self.table),
            None => format!("{} (recording)", self.table),
        }
    }
}

impl Upload {
    pub(crate) fn new(name: String, bytes: &[u8]) -> Self {
        let digest = Sha256::digest(bytes);
        Self {
            id: Uuid::new_v4(),
            name,
            bytes: bytes.len() as u64,
            sha256: digest.iter().map(|byte| format!("{byte:02x}")).collect(),
            erased: false,
        }
    }
}

impl Ledger {
    pub(crate) fn kept_uploads(&self) -> impl Iterator<Item = &Upload> {
        self.uploads
            .iter()
            .map(Arc::as_ref)
            .filter(|upload| !upload.erased)
    }

    pub(crate) fn version(&self, id: Uuid) -> Result<&StoredVersion> {
        let found = self.versions.iter().rfind(|version| version.id == id);
        found.map(Arc::as_ref).ok_or(Error::NotFound("version"))
    }

    /// The version of `table` among `tables`.
    pub(crate) fn find_version(&self, tables: &[Uuid], table: &str) -> Option<&StoredVersion> {
        let mut versions = tables.iter().filter_map(|id| self.version(*id).ok());
        versions.find(|version| version.table == table)
    }

    /// The version that was read from a file, and from which this one descends under its name.
    pub(crate) fn first_version<'a>(&'a self, version: &'a StoredVersion) -> &'a StoredVersion {
        let earlier =
            |version: &&StoredVersion| self.find_version(&version.sources, &version.table);
        std::iter::successors(Some(version), earlier)
            .last()
            .unwrap_or(version)
    }

    /// The version from before the cells that were typed since a change. It has the same rows.
    pub(crate) fn before_typing(&self, version: Uuid, since: ChangeId) -> Uuid {
        let earlier = |version: &&StoredVersion| {
            let Action::Edit { edits } = &self.changes[version.change].action else {
                return None;
            };
            let is_typed =
                version.change > since && edits.iter().all(|edit| matches!(edit, Edit::Set { .. }));
            self.find_version(&version.sources, &version.table)
                .filter(|_| is_typed)
        };
        let versions = std::iter::successors(self.version(version).ok(), earlier);
        versions.last().map_or(version, |version| version.id)
    }

    /// A name that no other version has: edits in a row share a number, so they are counted too.
    pub(crate) fn unique_name(&self, version: &StoredVersion) -> String {
        let earlier = self
            .versions
            .iter()
            .take_while(|other| other.id != version.id);
        let namesakes =
            earlier.filter(|other| other.table == version.table && other.number == version.number);
        match namesakes.count() {
            0 => version.name(),
            count => format!("{}-{}", version.name(), count + 1),
        }
    }

    /// How a table was read, while it is as it was read or has only been edited by hand.
    pub(crate) fn reading_before_any_run<'a>(
        &'a self,
        version: &'a StoredVersion,
    ) -> Option<&'a FileReading> {
        let is_edit = |version: &StoredVersion| {
            matches!(self.changes[version.change].action, Action::Edit { .. })
        };
        let earlier = |version: &&StoredVersion| {
            self.find_version(&version.sources, &version.table)
                .filter(|_| is_edit(version))
        };
        std::iter::successors(Some(version), earlier)
            .last()?
            .reading
            .as_ref()
    }

    /// What was found in reading those of the versions that came straight from files.
    pub(crate) fn notices_of<'a>(
        &self,
        versions: impl IntoIterator<Item = &'a StoredVersion>,
    ) -> Vec<String> {
        let of_version = |version: &StoredVersion| {
            let notices = self
                .reading_before_any_run(version)
                .into_iter()
                .flat_map(|reading| &reading.notices);
            notices
                .map(|notice| format!("{}: {notice}", version.table))
                .collect::<Vec<_>>()
        };
        versions.into_iter().flat_map(of_version).collect()
    }

    pub(crate) fn cell_files(&self) -> BTreeSet<Uuid> {
        self.versions
            .iter()
            .flat_map(|version| version.cells.files())
            .collect()
    }

    /// The memory that the current tables would take.
    pub(crate) fn estimate_bytes(&self) -> usize {
        let versions = self
            .head()
            .tables
            .iter()
            .filter_map(|id| self.version(*id).ok());
        let cells = versions.map(|version| version.cells.height() * version.cells.width());
        cells.sum::<usize>() * BYTES_PER_CELL
    }
}
