//! The script as code for another tool, and a report of its run.

use std::io::Write;

use reins_export::report::{Report, Source};
use reins_export::{Target, export};

use crate::ledger::now;
use crate::{Outgoing, Project, Result};

impl Project {
    /// The code starts from the uploaded files, so it holds every step since then.
    pub fn export_code(&self, target: Target) -> Result<Outgoing> {
        self.text_file(
            target.extension(),
            &export(&self.remembered_script(true)?, target)?,
        )
    }

    pub fn run_report(&self) -> Result<Outgoing> {
        self.text_file("html", &self.with_report(|report| report.html())?)
    }

    /// The original data that the report would quote.
    pub fn report_contents(&self) -> Result<Vec<String>> {
        self.with_report(|report| report.quoted())
    }

    fn with_report<T>(&self, look: impl FnOnce(&Report<'_>) -> T) -> Result<T> {
        let ledger = self.ledger();
        let (script, versions) = self.script_from(&ledger, true)?;
        let trial = self.trial(&ledger, &script, &versions)?;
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
            self.tables_in(&ledger, &versions)?,
        );
        Ok(look(&Report {
            title: &ledger.desk.name,
            made_at: &now(),
            sources: &sources,
            script: &script,
            start: &start,
            run: &trial.run,
        }))
    }

    fn text_file(&self, extension: &str, text: &str) -> Result<Outgoing> {
        let name = format!("{}.{extension}", self.ledger().desk.name);
        self.workspace
            .outgoing(name, |file| Ok(file.write_all(text.as_bytes())?))
    }
}
