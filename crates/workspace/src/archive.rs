//! A whole project as one zip file: `project.json`, `cells/<id>` and `uploads/<id>`.

use std::collections::{BTreeSet, HashMap, HashSet};
use std::fs::File;
use std::io::{self, BufReader, BufWriter, Read, Write};
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::Path;
use std::sync::Arc;

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;
use uuid::Uuid;
use zip::write::SimpleFileOptions;
use zip::{ZipArchive, ZipWriter};

use crate::ledger::{Action, Ledger};
use crate::store::{Store, sync_folder};
use crate::{Error, Incoming, Outgoing, Project, ProjectState, Result, Workspace};

/// The version of the archive that this release writes.
const FORMAT: u32 = 1;
const INDEX: &str = "project.json";
const MOST_INDEX_BYTES: u64 = 500_000_000;
const MOST_BYTES: u128 = 32_000_000_000;

type Zip = ZipArchive<BufReader<File>>;

#[derive(Serialize, Deserialize)]
struct Index<L> {
    format: u32,
    project: L,
}

/// Which of a person's data an archive would hold.
#[derive(Serialize, ToSchema)]
pub struct ArchiveContents {
    pub files: Vec<String>,
    pub versions: usize,
    pub messages: usize,
}

impl Ledger {
    fn cell_files(&self) -> BTreeSet<Uuid> {
        self.versions
            .iter()
            .flat_map(|version| version.cells.files())
            .collect()
    }

    /// Whether everything that it points to exists, as the rest of this crate takes for granted.
    fn holds_together(&self) -> bool {
        let made: HashMap<_, _> = self.versions.iter().map(|v| (v.id, v.change)).collect();
        let exist_by = |ids: &[Uuid], change| {
            ids.iter()
                .all(|id| made.get(id).is_some_and(|at| *at <= change))
        };
        let changes = self.changes.iter().enumerate().all(|(id, change)| {
            let inputs = match &change.action {
                Action::Run { inputs, .. } => inputs.as_slice(),
                _ => &[],
            };
            change.parent.is_none_or(|parent| parent < id)
                && exist_by(&change.tables, id)
                && exist_by(inputs, id)
        });
        let versions = self.versions.iter().all(|version| {
            let earlier = self.named(&version.sources, &version.table);
            let names: HashSet<_> = version.cells.roots().map(|(name, _)| name).collect();
            exist_by(&version.sources, version.change)
                && earlier.is_none_or(|earlier| earlier.change < version.change)
                && names.len() == version.cells.width()
        });
        let desk = &self.desk;
        let pointers = desk
            .redo
            .iter()
            .chain([&desk.head])
            .chain(&desk.recording)
            .chain(made.values());
        let run = desk.draft.as_ref().and_then(|draft| draft.run.as_ref());
        changes
            && versions
            && made.len() == self.versions.len()
            && pointers.chain(run).all(|id| *id < self.changes.len())
    }
}

impl Project {
    pub fn archive_contents(&self) -> ArchiveContents {
        let ledger = self.ledger();
        ArchiveContents {
            files: ledger
                .kept_uploads()
                .map(|upload| upload.name.clone())
                .collect(),
            versions: self.graph().nodes.len(),
            messages: ledger.messages.len(),
        }
    }

    pub fn export(&self) -> Result<Outgoing> {
        let ledger = self.ledger();
        let cells = ledger
            .cell_files()
            .into_iter()
            .map(|id| (format!("cells/{id}"), self.open.store.path(id)));
        let uploads = ledger
            .kept_uploads()
            .map(|u| (format!("uploads/{}", u.id), self.upload_path(u.id)));
        self.workspace
            .outgoing(format!("{}.reins.zip", ledger.desk.name), |file| {
                let options = SimpleFileOptions::default()
                    .compression_level(Some(1))
                    .large_file(true);
                let mut zip = ZipWriter::new(BufWriter::new(file));
                zip.start_file(INDEX, options).map_err(io::Error::from)?;
                zip.write_all(&serde_json::to_vec(&Index {
                    format: FORMAT,
                    project: &*ledger,
                })?)?;
                for (name, path) in cells.chain(uploads) {
                    zip.start_file(name, options).map_err(io::Error::from)?;
                    io::copy(&mut File::open(path)?, &mut zip)?;
                }
                Ok(zip.finish().map_err(io::Error::from)?.flush()?)
            })
    }

    /// Reads each version with every check, and writes it anew, so that no file from outside is
    /// ever mapped into memory.
    fn take_in(&self, ledger: &mut Ledger, unpacked: &Store) -> Result<()> {
        // Each table's latest version stays in memory, since the next shares most of it.
        let mut latest = HashMap::new();
        for version in &mut ledger.versions {
            let table = catch_unwind(AssertUnwindSafe(|| unpacked.load(&version.cells).ok()));
            let table = table.ok().flatten().ok_or_else(damaged)?;
            Arc::make_mut(version).cells = self.open.store.save(&table)?;
            latest.insert(version.table.clone(), table);
        }
        Ok(())
    }
}

impl Workspace {
    /// Makes a new project. Entries are looked up by id, so their names never choose a path.
    pub fn import(&self, file: &Incoming) -> Result<ProjectState> {
        let mut zip =
            ZipArchive::new(BufReader::new(File::open(&file.path)?)).map_err(|_| damaged())?;
        if zip
            .decompressed_size()
            .is_none_or(|bytes| bytes > MOST_BYTES)
        {
            return Err(Error::Refused(
                "An archive may unpack to 32 GB, and this one is larger.".into(),
            ));
        }
        let mut ledger = read_index(&mut zip)?;
        ledger.desk.deleted = false;
        let unpacked = tempfile::tempdir_in(self.0.folder.scratch())?;
        let cells = Store::foreign(unpacked.path().to_owned());
        for id in ledger.cell_files() {
            unpack(&mut zip, &format!("cells/{id}"), &cells.path(id))?;
        }
        let project = self.create_with(|project| {
            project.take_in(&mut ledger, &cells)?;
            for upload in ledger.kept_uploads() {
                let name = format!("uploads/{}", upload.id);
                unpack(&mut zip, &name, &project.upload_path(upload.id))?.sync_all()?;
            }
            sync_folder(&project.open.uploads)?;
            Ok(ledger)
        })?;
        project.state()
    }
}

fn damaged() -> Error {
    Error::Refused("This is not a whole Reins archive. Export the project again.".into())
}

fn read_index(zip: &mut Zip) -> Result<Ledger> {
    let mut text = Vec::new();
    let entry = zip.by_name(INDEX).map_err(|_| damaged())?;
    entry
        .take(MOST_INDEX_BYTES)
        .read_to_end(&mut text)
        .map_err(|_| damaged())?;
    let index: Index<Box<serde_json::value::RawValue>> =
        serde_json::from_slice(&text).map_err(|_| damaged())?;
    if index.format > FORMAT {
        return Err(Error::Refused(format!(
            "This archive has format {}, from a newer Reins. Update Reins to open it.",
            index.format
        )));
    }
    let ledger = serde_json::from_str(index.project.get()).ok();
    ledger.filter(Ledger::holds_together).ok_or_else(damaged)
}

fn unpack(zip: &mut Zip, name: &str, path: &Path) -> Result<File> {
    let entry = zip.by_name(name).map_err(|_| damaged())?;
    let (size, mut file) = (entry.size(), File::create(path)?);
    // One byte more than it claims, so that the entry's end, and so its checksum, is reached.
    match io::copy(&mut entry.take(size + 1), &mut file).map_err(Error::from) {
        Ok(copied) if copied == size => Ok(file),
        Err(Error::DiskFull) => Err(Error::DiskFull),
        _ => Err(damaged()),
    }
}
