//! Reading an uploaded file again, with other options.

use reins_checks::stated;
use reins_formats::read::{self, FileSource, FoundTable, Notice, ReadOptions};
use reins_replay::{Answers, Replay};
use reins_script::check::Rule;
use reins_script::live::today;
use reins_script::wording::unused;
use reins_script::{Check, Input, Script};
use serde::Serialize;
use utoipa::ToSchema;
use uuid::Uuid;

use super::TableEditor;
use super::uploads::save_read_table;
use crate::ledger::{Action, FileReading, Ledger, WorkingScript};
use crate::replay::Origin;
use crate::script::ScriptResolver;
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
    /// The table has been edited or run on since, and reading again redoes that.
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

    /// Replaces the table, and any untouched ones from the same file whose cells the new reading
    /// takes in. If steps were taken on it, their results go, and the steps wait to run again.
    /// Gives whether they do.
    pub(crate) fn reread(&self, current: Uuid, options: &ReadOptions) -> Result<bool> {
        let seen = self.project.ledger();
        let (before, tables) = self.read_again(current, options)?;
        let (upload, name) = (before.upload, seen.version(current)?.table.clone());
        let checks = stated::checks(&name, &tables[0].table);
        let mut versions = tables
            .into_iter()
            .map(|found| save_read_table(self.storage, upload, found))
            .collect::<Result<Vec<_>>>()?;
        if let Some(reading) = versions[0].reading.as_mut().filter(|_| before.is_folder()) {
            (reading.others, reading.input) = (before.others, before.input);
        }
        let redone = self.steps_to_redo(&seen, current)?;
        let base = seen.script_inputs(&redone.clone().unwrap_or_default())?;
        let id = seen.find_version(&base, &name).ok_or(Error::Stale)?.id;
        self.project.commit(|ledger| {
            ledger.refuse_while_recording()?;
            let is_current =
                ledger.head().tables.contains(&current) && ledger.project.head == seen.project.head;
            if !is_current || ledger.script_changed_since(&seen) {
                return Err(Error::Stale);
            }
            let mut kept = base;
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
            let replaces = redone
                .iter()
                .flat_map(|working| working.replaces.clone())
                .collect();
            ledger.push_change(label, Action::Reread { replaces }, &kept, versions);
            if redone.is_some() {
                ledger.start_script(redone.clone());
            }
            set_total_checks(ledger, &name, checks)
        })?;
        Ok(redone.is_some())
    }

    /// All the steps so far, if one that has been taken worked on this table.
    fn steps_to_redo(&self, ledger: &Ledger, id: Uuid) -> Result<Option<WorkingScript>> {
        let version = ledger.version(id)?;
        let reads_it = |script: &Script| {
            script
                .steps
                .iter()
                .any(|step| step.tables_read().contains(&version.table))
        };
        if version.reading.is_some() && !ledger.scripts_that_ran().any(reads_it) {
            return Ok(None);
        }
        let mut whole = ScriptResolver::new(self.storage).whole_script(ledger)?;
        // What the script remembers of the table would undo the new reading.
        whole
            .script
            .inputs
            .retain(|input| input.table != version.table);
        Ok(Some(whole))
    }

    /// The files of a table that takes several, read as one again.
    pub(super) fn gather_again(
        &self,
        ledger: &Ledger,
        reading: &FileReading,
        table: &str,
        options: &ReadOptions,
    ) -> Result<FoundTable> {
        let input = Input {
            reading: options.to_map(),
            ..reading.as_input(table)
        };
        let script = Script {
            inputs: vec![input],
            ..Script::default()
        };
        let sources = reading
            .uploads()
            .map(|id| Origin::whole_file(id).source(self.storage, ledger));
        let replay = Replay::new(
            &script,
            sources.collect::<Result<_>>()?,
            &ReadOptions::default(),
            today(),
        )?;
        let mut fit = replay.fit(&Answers::new(), &|_| ())?;
        match fit.open_question() {
            Some(open) => Err(Error::Refused(format!(
                "Read this way, the files do not fit together. {}",
                open.text
            ))),
            None => Ok(fit.tables.swap_remove(0).found),
        }
    }

    /// The earlier reading, and the tables of the new one.
    fn read_again(
        &self,
        id: Uuid,
        options: &ReadOptions,
    ) -> Result<(FileReading, Vec<FoundTable>)> {
        let ledger = self.project.ledger();
        let (file, reading) = find_reading(&ledger, id)?;
        if reading.is_folder() {
            let found = self.gather_again(&ledger, reading, &ledger.version(id)?.table, options)?;
            return Ok((reading.clone(), vec![found]));
        }
        let (bytes, _room) = read_contents(file, &self.storage.upload_path(reading.upload))?;
        let tables = read::bytes(file, bytes, options)?;
        if tables[0].table.width() == 0 {
            return Err(Error::Refused(format!(
                "Read this way, {file} has no columns."
            )));
        }
        Ok((reading.clone(), tables))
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
