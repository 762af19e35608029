//! The tables that a command has read, and what it remembers of how.

use std::path::PathBuf;

use reins_checks::stated;
use reins_execution::Run;
use reins_formats::read::{FoundTable, MappedFile, ReadOptions};
use reins_script::wording::unused;
use reins_script::{Input, Script};
use reins_table::Tables;

use super::reading::{describe_notice, format_flags};

#[derive(Default)]
pub(crate) struct LoadedTables {
    pub tables: Tables,
    pub notices: Vec<String>,
    /// How each table was read, in the order of `tables`.
    pub found: Vec<FoundTable>,
    pub paths: Vec<PathBuf>,
    /// The files that the tables still read from.
    pub mapped: Vec<MappedFile>,
    given: ReadOptions,
}

impl LoadedTables {
    pub(super) fn new(
        mut all: Vec<FoundTable>,
        paths: Vec<PathBuf>,
        given: &ReadOptions,
    ) -> LoadedTables {
        let mut loaded = LoadedTables {
            paths,
            given: given.clone(),
            ..LoadedTables::default()
        };
        let are_several = all.len() > 1;
        for found in &mut all {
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
            found.name = name;
        }
        LoadedTables {
            found: all,
            ..loaded
        }
    }

    /// The flags that read just this table.
    pub(crate) fn flags(&self, found: &FoundTable) -> String {
        format_flags(&found.options, &self.given)
    }

    /// The script with what it must remember of this run, and of how its tables were read.
    pub(crate) fn script_to_save(&self, script: &Script, run: &Run) -> Script {
        let mut script = reins_execution::remember(script, &self.tables, run);
        let has_options = self
            .found
            .iter()
            .any(|found| found.options != ReadOptions::default());
        // Checks alone read no table in a step, and still need a name for next month's file.
        if script.inputs.is_empty() && (has_options || script.steps.is_empty()) {
            script.inputs.extend(self.tables.names().map(|name| Input {
                table: name.to_owned(),
                ..Input::default()
            }));
        }
        for input in &mut script.inputs {
            if let Some(found) = self.found.iter().find(|found| found.name == input.table) {
                // Only once, so that a check which was removed stays removed.
                if found.options.drop_totals && !input.reading.contains_key("drop_totals") {
                    let mut checks = stated::checks(&found.name, &found.table);
                    checks.retain(|new| !script.checks.iter().any(|known| known.is_like(new)));
                    script.checks.extend(checks);
                }
                input.reading = found.options.to_map();
            }
        }
        script
    }
}
