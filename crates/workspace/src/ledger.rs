//! Everything a project remembers apart from its cells. These types are the stored format.

use std::collections::BTreeMap;
use std::sync::Arc;

use reins_formats::read::{Notice, ReadOptions};
use reins_script::{Edit, Script};
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;
use uuid::Uuid;

use crate::chat::Talk;
use crate::messages::Message;
use crate::store::Manifest;
use crate::{Error, Result};

/// A change's position in the ledger.
pub type ChangeId = usize;

/// Cheap to copy, so a change is made on a copy, which replaces the original once it is on disk.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Ledger {
    pub desk: Desk,
    pub changes: Vec<Arc<Change>>,
    pub versions: Vec<Arc<StoredVersion>>,
    pub messages: Vec<Arc<Message>>,
    pub uploads: Vec<Arc<Upload>>,
}

/// The part that is overwritten. The rest only grows.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Desk {
    pub name: String,
    pub updated_at: String,
    pub deleted: bool,
    /// The current tables' names, so that listing projects need not open them.
    pub tables: Vec<String>,
    pub head: ChangeId,
    /// What was undone, the latest last.
    pub redo: Vec<ChangeId>,
    /// The head when recording started.
    pub recording: Option<ChangeId>,
    pub draft: Option<Draft>,
    pub talk: Option<Talk>,
}

/// The script being worked on.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Draft {
    pub script: Script,
    pub summary: String,
    /// Earlier changes whose steps it holds, and which it redoes when it runs.
    pub replaces: Vec<ChangeId>,
    /// Its run, if it has not been changed since.
    pub run: Option<ChangeId>,
}

/// One step of undo. Changes form a tree, so going back and on again loses nothing.
#[derive(Clone, Serialize, Deserialize)]
pub struct Change {
    pub parent: Option<ChangeId>,
    pub label: String,
    pub action: Action,
    /// The version of each table afterwards, in tab order.
    pub tables: Vec<Uuid>,
    pub at: String,
}

#[derive(Clone, Serialize, Deserialize)]
#[serde(tag = "kind", rename_all = "snake_case")]
pub enum Action {
    Start,
    Upload,
    Blank,
    Remove,
    Edit {
        edits: Vec<Edit>,
    },
    Run {
        script: Script,
        steps: Vec<StepReport>,
        /// The tables that it started from: its parent's, less the changes that it replaces.
        inputs: Vec<Uuid>,
        replaces: Vec<ChangeId>,
    },
}

#[derive(Clone, Serialize, Deserialize, ToSchema)]
pub struct StepReport {
    pub text: String,
    pub effect: String,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct StoredVersion {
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
pub struct Upload {
    pub id: Uuid,
    pub name: String,
    pub bytes: u64,
    pub sha256: String,
    /// It held a column that was purged.
    pub erased: bool,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct FileReading {
    pub upload: Uuid,
    pub options: ReadOptions,
    pub notices: Vec<Notice>,
    /// By column, its question text or unit.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub labels: BTreeMap<String, String>,
    /// By column, the cells of the total rows that were left out.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub totals: BTreeMap<String, Vec<String>>,
}

pub fn now() -> String {
    chrono::Utc::now().to_rfc3339_opts(chrono::SecondsFormat::Millis, true)
}

impl StoredVersion {
    pub fn name(&self) -> String {
        match self.number {
            Some(number) => format!("{}_v{number}", self.table),
            None => format!("{} (recording)", self.table),
        }
    }
}

impl Ledger {
    pub fn new(name: String) -> Self {
        let mut ledger = Self::default();
        ledger.desk.name = name;
        ledger.changes.push(Arc::new(Change {
            parent: None,
            label: "Start the project".into(),
            action: Action::Start,
            tables: Vec::new(),
            at: now(),
        }));
        ledger
    }

    pub fn kept_uploads(&self) -> impl Iterator<Item = &Upload> {
        self.uploads
            .iter()
            .map(Arc::as_ref)
            .filter(|upload| !upload.erased)
    }

    pub fn head(&self) -> &Change {
        &self.changes[self.desk.head]
    }

    pub fn version(&self, id: Uuid) -> Result<&StoredVersion> {
        let found = self.versions.iter().rfind(|version| version.id == id);
        found.map(Arc::as_ref).ok_or(Error::NotFound("version"))
    }

    /// The version of `table` among `tables`.
    pub fn named(&self, tables: &[Uuid], table: &str) -> Option<&StoredVersion> {
        let mut versions = tables.iter().filter_map(|id| self.version(*id).ok());
        versions.find(|version| version.table == table)
    }

    /// The changes from the start to the head.
    pub fn lineage(&self) -> Vec<ChangeId> {
        let parents = std::iter::successors(Some(self.desk.head), |id| self.changes[*id].parent);
        let mut lineage: Vec<_> = parents.collect();
        lineage.reverse();
        lineage
    }

    /// The lineage without the changes that a later run redid.
    pub fn in_effect(&self) -> Vec<ChangeId> {
        let mut changes = Vec::new();
        for id in self.lineage() {
            if let Action::Run { replaces, .. } = &self.changes[id].action {
                changes.retain(|earlier| !replaces.contains(earlier));
            }
            changes.push(id);
        }
        changes
    }

    /// Makes a change the head. Its tables are `base`, with `written` replacing or joining them.
    pub fn push_change(
        &mut self,
        label: String,
        action: Action,
        base: &[Uuid],
        written: Vec<StoredVersion>,
    ) {
        let mut tables = base.to_vec();
        for mut version in written {
            version.change = self.changes.len();
            let replaced = self.named(&tables, &version.table).map(|old| old.id);
            match tables.iter_mut().find(|id| Some(**id) == replaced) {
                Some(id) => *id = version.id,
                None => tables.push(version.id),
            }
            self.versions.push(Arc::new(version));
        }
        let parent = Some(self.desk.head);
        self.desk.head = self.changes.len();
        self.desk.redo.clear();
        self.changes.push(Arc::new(Change {
            parent,
            label,
            action,
            tables,
            at: now(),
        }));
    }

    /// An open question was about the script as it stood, so it lapses when that changes.
    pub fn set_draft(&mut self, draft: Option<Draft>) {
        self.desk.draft = draft;
        if let Some(talk) = &mut self.desk.talk {
            talk.asked = None;
        }
    }

    /// Sets a script that owes nothing to the conversation, and so cannot be regenerated by it.
    pub fn start_draft(&mut self, draft: Option<Draft>) {
        (self.desk.draft, self.desk.talk) = (draft, None);
    }

    pub fn refuse_while_recording(&self) -> Result<()> {
        match self.desk.recording {
            Some(_) => Err(Error::Conflict("Stop recording first.".into())),
            None => Ok(()),
        }
    }

    /// Brings what follows from a change up to date, just before it is stored.
    pub fn settle(&mut self) -> Result<()> {
        let mut names = Vec::new();
        for id in self.head().tables.clone() {
            let version = self.version(id)?;
            names.push(version.table.clone());
            if version.number.is_none() && self.desk.recording.is_none() {
                let number = self.next_number(&version.table);
                if let Some(version) = self.versions.iter_mut().rfind(|version| version.id == id) {
                    Arc::make_mut(version).number = Some(number);
                }
            }
        }
        self.desk.tables = names;
        self.desk.updated_at = now();
        Ok(())
    }

    fn next_number(&self, table: &str) -> u32 {
        let versions = self
            .versions
            .iter()
            .filter(|version| version.table == table);
        versions
            .filter_map(|version| version.number)
            .max()
            .unwrap_or(0)
            + 1
    }
}
