//! Reading an uploaded file again, with other options.

use reins_checks::stated;
use reins_formats::read::{self, Found, Notice, ReadOptions, Source};
use reins_script::Check;
use reins_script::check::Rule;
use reins_script::wording::unused;
use serde::Serialize;
use utoipa::ToSchema;
use uuid::Uuid;

use crate::ledger::{Action, FileReading, Ledger, StoredVersion};
use crate::transfer::contents;
use crate::{Error, Project, ProjectState, Result, Version};

/// How much of a table the trial of a reading shows.
const SHOWN_ROWS: usize = 40;
const SHOWN_COLUMNS: usize = 60;
const SHOWN_LETTERS: usize = 200;

/// How the file behind a table was read.
#[derive(Serialize, ToSchema)]
pub struct ReadingView {
    pub file: String,
    pub options: ReadOptions,
    pub notices: Vec<Notice>,
    /// The table has been edited or run on since, and reading again starts it afresh.
    pub changed: bool,
}

/// What some options would give.
#[derive(Serialize, ToSchema)]
pub struct ReadingTrial {
    /// The first table, with the file's own lines.
    pub version: Version,
    pub cells: Vec<Vec<String>>,
    pub source: Source,
    pub notices: Vec<Notice>,
    pub other_tables: usize,
}

impl Ledger {
    /// The file that a version's table came from, and how it was read.
    fn reading_of(&self, id: Uuid) -> Result<(&str, &FileReading)> {
        let reading = self.first_version(self.version(id)?).reading.as_ref();
        let upload = reading.and_then(|reading| {
            self.uploads
                .iter()
                .find(|upload| upload.id == reading.upload && !upload.erased)
        });
        upload
            .map(|upload| upload.name.as_str())
            .zip(reading)
            .ok_or(Error::NotFound("file behind this table"))
    }

    /// How a table was read, while it is as it was read or has only been edited by hand.
    pub(crate) fn unrun_reading<'a>(
        &'a self,
        version: &'a StoredVersion,
    ) -> Option<&'a FileReading> {
        let is_edit = |version: &StoredVersion| {
            matches!(self.changes[version.change].action, Action::Edit { .. })
        };
        let earlier = |version: &&StoredVersion| {
            self.named(&version.sources, &version.table)
                .filter(|_| is_edit(version))
        };
        std::iter::successors(Some(version), earlier)
            .last()?
            .reading
            .as_ref()
    }

    /// Makes `checks` the script's only checks of this table against the totals in its file.
    fn keep_totals(&mut self, table: &str, checks: Vec<Check>) -> Result<()> {
        let waiting = self.draft().filter(|_| !self.draft_ran());
        let known = waiting
            .map(|draft| draft.script.checks.clone())
            .unwrap_or_default();
        let is_other = |check: &&Check| {
            check.table != table || !matches!(check.rule, Rule::StatedTotal { .. })
        };
        let all: Vec<Check> = known
            .iter()
            .filter(is_other)
            .cloned()
            .chain(checks)
            .collect();
        if all == known {
            return Ok(());
        }
        self.set_checks(&self.clone(), all, self.draft_ran())
    }
}

impl Project {
    pub fn reading(&self, id: Uuid) -> Result<Option<ReadingView>> {
        let ledger = self.ledger();
        let changed = ledger.version(id)?.reading.is_none();
        Ok(ledger
            .reading_of(id)
            .ok()
            .map(|(file, reading)| ReadingView {
                file: file.to_owned(),
                options: reading.options.clone(),
                notices: reading.notices.clone(),
                changed,
            }))
    }

    pub fn try_reading(&self, id: Uuid, options: &ReadOptions) -> Result<ReadingTrial> {
        let (_, mut tables) = self.read_again(id, options)?;
        let Found {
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
    pub fn reread(&self, id: Uuid, options: &ReadOptions) -> Result<ProjectState> {
        let (upload, tables) = self.read_again(id, options)?;
        let name = self.ledger().version(id)?.table.clone();
        let checks = stated::checks(&name, &tables[0].table);
        let mut versions = tables
            .into_iter()
            .map(|found| self.save_found(upload, found))
            .collect::<Result<Vec<_>>>()?;
        self.update(|ledger| {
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
            let label = format!("Read {} again", ledger.reading_of(id)?.0);
            ledger.push_change(label, Action::Upload, &kept, versions);
            ledger.keep_totals(&name, checks)
        })
    }

    fn read_again(&self, id: Uuid, options: &ReadOptions) -> Result<(Uuid, Vec<Found>)> {
        let ledger = self.ledger();
        let (file, reading) = ledger.reading_of(id)?;
        let (bytes, _room) = contents(file, &self.upload_path(reading.upload))?;
        let tables = read::bytes(file, bytes, options)?.tables;
        if tables[0].table.width() == 0 {
            return Err(Error::Refused(format!(
                "Read this way, {file} has no columns."
            )));
        }
        Ok((reading.upload, tables))
    }
}
