//! Reading an uploaded file again, with other options.

use reins_checks::stated;
use reins_formats::read::{self, FileSource, FoundTable, Notice, ReadOptions};
use reins_script::Check;
use reins_script::check::Rule;
use reins_script::wording::unused;
use serde::Serialize;
use utoipa::ToSchema;
use uuid::Uuid;

use super::TableEditor;
use super::uploads::save_read_table;
use crate::ledger::{Action, FileReading, Ledger};
use crate::project::Snapshot;
use crate::storage::read_contents;
use crate::version::Version;
use crate::{Error, Result};

/// How much of a table the trial of a reading shows.
const SHOWN_ROWS: usize = 40;
const SHOWN_COLUMNS: usize = 60;
const SHOWN_LETTERS: usize = 200;

/// How the file behind a table was read.
#[derive(Serialize, ToSchema)]
pub struct ReadingView {
    pub(crate) file: String,
    pub(crate) options: ReadOptions,
    pub(crate) notices: Vec<Notice>,
    /// The table has been edited or run on since, and reading again starts it afresh.
    pub(crate) changed: bool,
}

/// What some options would give.
#[derive(Serialize, ToSchema)]
pub struct ReadingTrial {
    /// The first table, with the file's own lines.
    pub(crate) version: Version,
    pub(crate) cells: Vec<Vec<String>>,
    pub(crate) source: FileSource,
    pub(crate) notices: Vec<Notice>,
    pub(crate) other_tables: usize,
}

impl TableEditor<'_> {
    /// How a version's file was read. `None` if it came from no file, or the file has been erased.
    pub fn reading(&self, id: Uuid) -> Result<Option<ReadingView>> {
        let ledger = self.project.ledger();
        let changed = ledger.version(id)?.reading.is_none();
        Ok(find_reading(&ledger, id)
            .ok()
            .map(|(file, reading)| ReadingView {
                file: file.to_owned(),
                options: reading.options.clone(),
                notices: reading.notices.clone(),
                changed,
            }))
    }

    /// What reading a version's file with other options would give. Nothing changes.
    pub fn try_reading(&self, id: Uuid, options: &ReadOptions) -> Result<ReadingTrial> {
        let (_, mut tables) = self.read_again(id, options)?;
        let FoundTable {
            name,
            table,
            notices,
            source,
            ..
        } = tables.remove(0);
        let row = |row: usize| {
            table
                .columns()
                .iter()
                .take(SHOWN_COLUMNS)
                .map(|column| column.cell(row).chars().take(SHOWN_LETTERS).collect())
                .collect()
        };
        let cells = (0..table.height().min(SHOWN_ROWS)).map(row).collect();
        Ok(ReadingTrial {
            version: Version::new(id, &name, &table),
            cells,
            source,
            notices,
            other_tables: tables.len(),
        })
    }

    /// Replaces the table, and any untouched ones from the same file whose cells the new reading takes in.
    pub fn reread(&self, id: Uuid, options: &ReadOptions) -> Result<Snapshot> {
        let (upload, tables) = self.read_again(id, options)?;
        let name = self.project.ledger().version(id)?.table.clone();
        let checks = stated::checks(&name, &tables[0].table);
        let mut versions = tables
            .into_iter()
            .map(|found| save_read_table(self.storage, upload, found))
            .collect::<Result<Vec<_>>>()?;
        self.project.commit(|ledger| {
            ledger.refuse_while_recording()?;
            let mut kept = ledger.head().tables.clone();
            if !kept.contains(&id) {
                return Err(Error::Stale);
            }
            let is_taken_in = |reading: &FileReading| {
                reading.upload == upload && options.covers(&reading.options)
            };
            kept.retain(|other| {
                *other == id
                    || !ledger
                        .version(*other)
                        .is_ok_and(|version| version.reading.as_ref().is_some_and(is_taken_in))
            });
            let mut names: Vec<String> = kept
                .iter()
                .filter_map(|id| Some(ledger.version(*id).ok()?.table.clone()))
                .collect();
            versions[0].table.clone_from(&ledger.version(id)?.table);
            for version in &mut versions[1..] {
                version.table = unused(&version.table, |name| {
                    names.iter().any(|known| known == name)
                });
                names.push(version.table.clone());
            }
            let label = format!("Read {} again", find_reading(ledger, id)?.0);
            ledger.push_change(label, Action::Upload, &kept, versions);
            set_total_checks(ledger, &name, checks)
        })
    }

    fn read_again(&self, id: Uuid, options: &ReadOptions) -> Result<(Uuid, Vec<FoundTable>)> {
        let ledger = self.project.ledger();
        let (file, reading) = find_reading(&ledger, id)?;
        let (bytes, _room) = read_contents(file, &self.storage.upload_path(reading.upload))?;
        let tables = read::bytes(file, bytes, options)?;
        if tables[0].table.width() == 0 {
            return Err(Error::Refused(format!(
                "Read this way, {file} has no columns."
            )));
        }
        Ok((reading.upload, tables))
    }
}

/// The file that a version's table came from, and how it was read.
fn find_reading(ledger: &Ledger, id: Uuid) -> Result<(&str, &FileReading)> {
    let reading = ledger.first_version(ledger.version(id)?).reading.as_ref();
    let upload = reading.and_then(|reading| {
        ledger
            .uploads
            .iter()
            .find(|upload| upload.id == reading.upload && !upload.erased)
    });
    upload
        .map(|upload| upload.name.as_str())
        .zip(reading)
        .ok_or(Error::NotFound("file behind this table"))
}

/// Makes `checks` the script's only checks of this table against the totals in its file.
fn set_total_checks(ledger: &mut Ledger, table: &str, checks: Vec<Check>) -> Result<()> {
    let waiting = ledger.working_script().filter(|_| !ledger.script_has_run());
    let known = waiting
        .map(|working| working.script.checks.clone())
        .unwrap_or_default();
    let is_other =
        |check: &&Check| check.table != table || !matches!(check.rule, Rule::StatedTotal(_));
    let all: Vec<Check> = known
        .iter()
        .filter(is_other)
        .cloned()
        .chain(checks)
        .collect();
    if all == known {
        return Ok(());
    }
    ledger.set_checks(&ledger.clone(), all, ledger.script_has_run())
}
