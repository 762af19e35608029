//! The script made to stand on its own: as a script file, as code for another tool, or as a report.

use std::io::Write;

use reins_export::report::{Report, Source};
use reins_export::{Target, export};
use reins_replay::remember;
use reins_script::{Input, Script};
use uuid::Uuid;

use super::Exporter;
use crate::Result;
use crate::ledger::{Ledger, now};
use crate::library::{Library, SavedScript};
use crate::storage::OutgoingFile;

impl Exporter<'_> {
    /// The script file. `from_files` puts first the steps that led from the uploads to its tables.
    pub fn script_file(&self, from_files: bool) -> Result<OutgoingFile> {
        self.write_text("toml", &self.standalone_script(from_files)?.to_toml()?)
    }

    /// Puts the script file in the library.
    pub fn save_script(
        &self,
        library: &Library,
        name: &str,
        from_files: bool,
    ) -> Result<SavedScript> {
        library.save_script(name, self.standalone_script(from_files)?.to_toml()?)
    }

    /// The code starts from the uploaded files, so it holds every step since then.
    pub fn code(&self, target: Target) -> Result<OutgoingFile> {
        self.write_text(
            target.extension(),
            &export(&self.standalone_script(true)?, target)?,
        )
    }

    /// A page that tells what each step did, from the uploaded files on.
    pub fn report(&self) -> Result<OutgoingFile> {
        self.write_text("html", &self.with_report(|report| report.html())?)
    }

    /// The original data that the report would quote.
    pub fn report_contents(&self) -> Result<Vec<String>> {
        self.with_report(|report| report.quoted())
    }

    /// The script with what it must remember of its tables to run on others.
    fn standalone_script(&self, from_files: bool) -> Result<Script> {
        let ledger = self.status.ledger();
        let (script, versions) = self.resolver.script_to_export(&ledger, from_files)?;
        self.remembering(&ledger, script, &versions)
    }

    /// A script that starts from `versions`, with the project's outputs and what it knows of its files.
    pub(crate) fn remembering(
        &self,
        ledger: &Ledger,
        script: Script,
        versions: &[Uuid],
    ) -> Result<Script> {
        let trial = self.trials.run(ledger, &script, versions)?;
        let mut origins: Vec<Input> = Vec::new();
        for id in versions {
            let version = ledger.version(*id)?;
            let reading = ledger.first_version(version).reading.as_ref();
            origins.extend(reading.map(|reading| reading.as_input(&version.table)));
        }
        let mut script = Script {
            outputs: ledger.project.outputs.clone(),
            ..script
        };
        if trial.problems.is_empty() {
            // An output of a table that has gone since would stop every later run.
            let is_made = |output: &_| {
                reins_replay::sheets(std::slice::from_ref(output), &trial.run.tables).is_ok()
            };
            script.outputs.retain(is_made);
            return Ok(remember(
                &script,
                &self.storage.load_tables(ledger, versions)?,
                &trial.run,
                &origins,
            ));
        }
        for input in &mut script.inputs {
            if let Some(origin) = origins.iter().find(|origin| origin.table == input.table) {
                input.reading.clone_from(&origin.reading);
            }
        }
        Ok(script)
    }

    fn with_report<T>(&self, look: impl FnOnce(&Report<'_>) -> T) -> Result<T> {
        let ledger = self.status.ledger();
        let (script, versions) = self.resolver.script_to_export(&ledger, true)?;
        let trial = self.trials.run(&ledger, &script, &versions)?;
        if !trial.problems.is_empty() {
            return Err(trial.problems.clone().into());
        }
        let sources = ledger.uploads.iter().map(|upload| Source {
            name: upload.name.clone(),
            bytes: upload.bytes,
            sha256: upload.sha256.clone(),
        });
        let (sources, start) = (
            sources.collect::<Vec<_>>(),
            self.storage.load_tables(&ledger, &versions)?,
        );
        Ok(look(&Report {
            title: &ledger.project.name,
            made_at: &now(),
            sources: &sources,
            notices: &ledger.notices_of(versions.iter().flat_map(|id| ledger.version(*id))),
            script: &script,
            start: &start,
            run: &trial.run,
        }))
    }

    fn write_text(&self, extension: &str, text: &str) -> Result<OutgoingFile> {
        let name = format!("{}.{extension}", self.status.ledger().project.name);
        self.storage
            .create_outgoing(name, |file| Ok(file.write_all(text.as_bytes())?))
    }
}
