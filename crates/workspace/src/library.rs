//! Scripts saved for use in any project, and on next month's files.

use std::collections::HashSet;
use std::fs;
use std::io::Write;

use reins_engine::read::{self, Found, ReadOptions};
use reins_engine::remember;
use reins_script::wording::{nearest, unused};
use reins_script::{Input, Problem, Script};
use serde::Serialize;
use utoipa::ToSchema;
use uuid::Uuid;

use crate::database::ScriptRow;
use crate::draft::extend;
use crate::ledger::{Draft, Ledger, StoredVersion, now};
use crate::messages::MessageBody;
use crate::workspace::checked_name;
use crate::{Error, Incoming, Outgoing, Project, ProjectState, Result, Workspace};

#[derive(Serialize, ToSchema)]
pub struct SavedScript {
    pub id: String,
    pub name: String,
    pub steps: Vec<String>,
    /// The tables that it starts from.
    pub inputs: Vec<String>,
    pub saved_at: String,
}

impl TryFrom<ScriptRow> for SavedScript {
    type Error = Error;

    fn try_from(row: ScriptRow) -> Result<Self> {
        let script = Script::from_toml(&row.source)?;
        Ok(Self {
            id: row.id,
            name: row.name,
            steps: script.sentences(),
            inputs: inputs(&script)
                .into_iter()
                .map(|input| input.table)
                .collect(),
            saved_at: row.saved_at,
        })
    }
}

impl Workspace {
    /// The latest saved comes first.
    pub fn scripts(&self) -> Result<Vec<SavedScript>> {
        self.0
            .database
            .scripts()?
            .into_iter()
            .map(SavedScript::try_from)
            .collect()
    }

    /// A name that is taken gets a number, so that saving never replaces a script.
    fn shelve(&self, name: &str, source: String) -> Result<SavedScript> {
        Script::from_toml(&source)?;
        let shelved = self.0.database.scripts()?;
        let row = ScriptRow {
            id: Uuid::new_v4().to_string(),
            name: unused(&checked_name(name)?, |name| {
                shelved.iter().any(|row| row.name == name)
            }),
            source,
            saved_at: now(),
        };
        self.0.database.save_script(&row)?;
        row.try_into()
    }

    pub fn import_script(&self, file: &Incoming) -> Result<SavedScript> {
        let source = String::from_utf8(fs::read(&file.path)?).map_err(|_| {
            Error::Refused(format!(
                "{} is not a script. Choose a .toml file from Reins.",
                file.name
            ))
        })?;
        self.shelve(read::table_name(&file.name), source)
    }

    pub fn export_script(&self, id: &str) -> Result<Outgoing> {
        let row = self.0.database.script(id)?;
        self.script_download(&row.name, &row.source)
    }

    fn script_download(&self, name: &str, source: &str) -> Result<Outgoing> {
        self.outgoing(format!("{name}.toml"), |file| {
            Ok(file.write_all(source.as_bytes())?)
        })
    }

    pub fn delete_script(&self, id: &str) -> Result<()> {
        self.0.database.delete_script(id)
    }

    /// A new project holding the files and the script, which has run unless it has problems.
    pub fn run_script(&self, id: &str, files: Vec<Incoming>) -> Result<ProjectState> {
        let row = self.0.database.script(id)?;
        let script = Script::from_toml(&row.source)?;
        let names: Vec<_> = files.iter().map(|file| file.name.clone()).collect();
        let name = format!(
            "{}: {}",
            row.name,
            names.first().map_or("", |n| read::table_name(n))
        );
        let inputs = inputs(&script);
        let project = self.create_with(|project| {
            let mut ledger = Ledger::new(checked_name(&name).unwrap_or(row.name));
            let read =
                |file: &str, bytes| read_as(&inputs_from(file, &names, &inputs), file, bytes);
            project.read_files_with(files, read)?.land(&mut ledger)?;
            ledger.start_draft(Some(Draft {
                script,
                ..Draft::default()
            }));
            Ok(ledger)
        })?;
        match project.run_draft(project.busy("Running the script")?) {
            Err(Error::Problems(problems)) => project.update(|ledger| {
                let message = format!("The script has not run. {}", first_of(&problems));
                ledger.say(MessageBody::Unsupported {
                    message,
                    suggestions: Vec::new(),
                });
                Ok(())
            }),
            outcome => outcome.and_then(|()| project.state()),
        }
    }
}

fn first_of(problems: &[Problem]) -> String {
    problems.first().map(Problem::to_string).unwrap_or_default()
}

/// What a script starts from. One written by hand may not say, and its steps are asked instead.
fn inputs(script: &Script) -> Vec<Input> {
    if !script.inputs.is_empty() {
        return script.inputs.clone();
    }
    let (mut tables, mut known) = (Vec::new(), HashSet::new());
    for step in &script.steps {
        tables.extend(
            step.tables_read()
                .into_iter()
                .filter(|table| known.insert(table.clone())),
        );
        known.extend(step.into.clone());
    }
    tables
        .into_iter()
        .map(|table| Input {
            table,
            ..Input::default()
        })
        .collect()
}

/// The inputs that a file stands for. Next month's file seldom has exactly the same name.
fn inputs_from<'a>(file: &str, files: &[String], inputs: &'a [Input]) -> Vec<&'a Input> {
    let tables = || files.iter().map(|file| read::table_name(file));
    let is_input = |table: &&str| inputs.iter().any(|input| input.table == *table);
    let spare: Vec<_> = tables().filter(|table| !is_input(table)).collect();
    let missing: Vec<_> = inputs
        .iter()
        .filter(|i| tables().all(|table| table != i.table))
        .collect();
    let source = |input: &'a Input| match spare.as_slice() {
        _ if !missing.contains(&input) => Some(input.table.as_str()),
        // Several inputs can come from one workbook.
        [only] if missing.len() == 1 || input.reading.contains_key("sheet") => Some(*only),
        _ => nearest(&input.table, spare.iter().copied()).filter(|table| {
            nearest(table, missing.iter().map(|input| input.table.as_str())) == Some(&input.table)
        }),
    };
    inputs
        .iter()
        .filter(|input| source(input) == Some(read::table_name(file)))
        .collect()
}

fn read_as(inputs: &[&Input], file: &str, bytes: Vec<u8>) -> Result<Vec<Found>> {
    if inputs.is_empty() {
        return Ok(read::bytes(file, bytes, &ReadOptions::default())?.tables);
    }
    let mut tables = Vec::new();
    for (input, bytes) in inputs.iter().zip(std::iter::repeat_n(bytes, inputs.len())) {
        let found = read::bytes(file, bytes, &ReadOptions::from_map(&input.reading)?)?.tables;
        let name = input.table.clone();
        tables.extend(found.into_iter().take(1).map(|found| Found {
            name: name.clone(),
            ..found
        }));
    }
    Ok(tables)
}

impl Ledger {
    /// The changes in effect whose steps came before the script's own.
    pub fn steps_before_draft(&self) -> Vec<usize> {
        let Some(draft) = self.draft() else {
            return Vec::new();
        };
        let is_own = |change: &usize| draft.run == Some(*change) || draft.replaces.contains(change);
        self.steps_since(0)
            .into_iter()
            .take_while(|change| !is_own(change))
            .collect()
    }

    /// The version that was read from a file, and from which this one descends under its name.
    pub(crate) fn first_version<'a>(&'a self, version: &'a StoredVersion) -> &'a StoredVersion {
        let earlier = |version: &&StoredVersion| self.named(&version.sources, &version.table);
        std::iter::successors(Some(version), earlier)
            .last()
            .unwrap_or(version)
    }
}

impl Project {
    /// The script with what it must remember of its tables to run on others. `from_files` puts
    /// before it the steps that led from the uploaded files to those tables.
    pub fn remembered_script(&self, from_files: bool) -> Result<Script> {
        let ledger = self.ledger();
        let (mut script, versions) = self.script_from(&ledger, from_files)?;
        let trial = self.trial(&ledger, &script, &versions, |_| true)?;
        if trial.problems.is_empty() {
            script = remember(&script, &self.tables_in(&ledger, &versions)?, &trial.run);
        }
        for input in &mut script.inputs {
            let version = ledger.named(&versions, &input.table);
            if let Some(reading) = version.and_then(|v| ledger.first_version(v).reading.as_ref()) {
                input.reading = reading.options.to_map();
            }
        }
        Ok(script)
    }

    pub(crate) fn script_from(
        &self,
        ledger: &Ledger,
        from_files: bool,
    ) -> Result<(Script, Vec<uuid::Uuid>)> {
        let (mut script, mut versions) = self.script_and_inputs(ledger)?;
        let earlier = ledger.steps_before_draft();
        if from_files && !earlier.is_empty() {
            let own = std::mem::replace(&mut script, self.steps_of(ledger, &earlier)?);
            extend(&mut script, own);
            versions = ledger.without(&ledger.steps_since(0))?;
        }
        Ok((script, versions))
    }

    pub fn download_script(&self, from_files: bool) -> Result<Outgoing> {
        self.workspace.script_download(
            &self.ledger().desk.name,
            &self.remembered_script(from_files)?.to_toml()?,
        )
    }

    pub fn save_script(&self, name: &str, from_files: bool) -> Result<SavedScript> {
        self.workspace
            .shelve(name, self.remembered_script(from_files)?.to_toml()?)
    }

    /// Makes a saved script the current one. Steps that were waiting stay, ahead of it.
    pub fn load_script(&self, id: &str) -> Result<ProjectState> {
        let ScriptRow { name, source, .. } = self.workspace.0.database.script(id)?;
        let script = Script::from_toml(&source)?;
        self.update(|ledger| {
            ledger.refuse_while_recording()?;
            let draft = match self.waiting_draft(ledger)? {
                Some(mut waiting) => {
                    extend(&mut waiting.script, script);
                    waiting
                }
                None => Draft {
                    script,
                    summary: name,
                    ..Draft::default()
                },
            };
            ledger.start_draft(Some(draft));
            Ok(())
        })
    }
}
