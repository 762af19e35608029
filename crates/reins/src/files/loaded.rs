//! The tables that a command has read, and what it remembers of how.

use std::cell::RefCell;
use std::path::PathBuf;

use reins_checks::{Finding, stated};
use reins_execution::Run;
use reins_formats::read::{FoundTable, ReadOptions};
use reins_formats::write::{Sheet, Spool};
use reins_replay::Batched;
use reins_script::wording::{counted, unused};
use reins_script::{Code, Input, Problem, Script};
use reins_table::{Table, Tables};

use super::reading::{describe_notice, format_flags};

#[derive(Default)]
pub(crate) struct LoadedTables {
    pub tables: Tables,
    pub notices: Vec<String>,
    /// How each table was read, in the order of `tables`.
    pub found: Vec<FoundTable>,
    pub paths: Vec<PathBuf>,
    /// What a script is to remember of each.
    origins: Vec<Input>,
    given: ReadOptions,
    /// Those of a run in batches, of whose larger tables there is only the first batch.
    pub findings: Option<Vec<Finding>>,
    /// The tables that such a run has written already.
    spools: RefCell<Vec<(String, Spool)>>,
}

impl LoadedTables {
    pub(super) fn new(
        mut all: Vec<FoundTable>,
        mut origins: Vec<Input>,
        paths: Vec<PathBuf>,
        given: &ReadOptions,
    ) -> LoadedTables {
        let mut loaded = LoadedTables {
            paths,
            given: given.clone(),
            ..LoadedTables::default()
        };
        let are_several = all.len() > 1;
        for (found, origin) in all.iter_mut().zip(&mut origins) {
            let name = unused(&found.name, |name| loaded.tables.get(name).is_some());
            if name != found.name {
                loaded.notices.push(format!(
                    "Two tables are called {}, so the later one is {name}.",
                    found.name
                ));
            }
            let about = if are_several {
                format!("{name}: ")
            } else {
                String::new()
            };
            loaded.notices.extend(
                found
                    .notices
                    .iter()
                    .map(|notice| format!("{about}{}", describe_notice(notice, given))),
            );
            loaded.tables.insert(&name, found.table.clone());
            origin.table.clone_from(&name);
            found.name = name;
        }
        LoadedTables {
            found: all,
            origins,
            ..loaded
        }
    }

    pub(super) fn set_batched(&mut self, batched: Option<Batched>) {
        if let Some(batched) = batched {
            self.notices.extend(batched.notices);
            (self.findings, self.spools) = (Some(batched.findings), batched.spools.into());
        }
    }

    pub(super) fn take_spool(&self, table: &str) -> Option<Spool> {
        let mut spools = self.spools.borrow_mut();
        let at = spools.iter().position(|(name, _)| name == table)?;
        Some(spools.remove(at).1)
    }

    /// For a command that takes just one.
    pub(crate) fn only_table(&self, work: &str) -> Result<(&str, &Table), Problem> {
        let only = self.tables.iter().next().filter(|_| self.tables.len() == 1);
        only.ok_or_else(|| {
            let found = counted(self.tables.len(), "table");
            Problem::new(Code::BadFile, format!("{work} takes one table, but got {found}. Give one file, or pick a sheet with --sheet."))
        })
    }

    /// The flags that read just this table.
    pub(crate) fn flags(&self, found: &FoundTable) -> String {
        format_flags(&found.options, &self.given)
    }

    /// The script with what it must remember of this run, and of how its tables were read.
    pub(crate) fn script_to_save(&self, script: &Script, run: &Run) -> Script {
        let mut saved = reins_replay::remember(script, &self.tables, run, &self.origins);
        // A script with no steps reads no table, and still needs a name for next month's file.
        if saved.inputs.is_empty() && saved.steps.is_empty() {
            saved.inputs.clone_from(&self.origins);
        }
        for found in self.found.iter().filter(|found| found.options.drop_totals) {
            let is_own = |input: &&Input| input.table == found.name;
            let before = script.inputs.iter().find(is_own);
            // Only once, so that a check which was removed stays removed.
            let is_new = before.is_none_or(|input| !input.reading.contains_key("drop_totals"));
            if is_new && saved.inputs.iter().any(|input| is_own(&input)) {
                let mut checks = stated::checks(&found.name, &found.table);
                checks.retain(|new| !saved.checks.iter().any(|known| known.is_like(new)));
                saved.checks.extend(checks);
            }
        }
        saved
    }

    /// After a run in batches, a script keeps what it `remembered`, and gains only the answers.
    pub(crate) fn script_with_answers(&self, script: &Script, remembered: &[Input]) -> Script {
        let mut inputs = remembered.to_vec();
        for input in &mut inputs {
            let origins = self.origins.iter().filter(|own| own.table == input.table);
            input
                .answers
                .extend(origins.flat_map(|own| own.answers.clone()));
        }
        Script {
            inputs,
            ..script.clone()
        }
    }

    /// The sheet with the labels that its columns had in their files.
    pub(crate) fn labelled(&self, mut sheet: Sheet) -> Sheet {
        sheet.labels.extend(
            self.found
                .iter()
                .rev()
                .flat_map(|found| found.labels.clone()),
        );
        sheet
    }
}
