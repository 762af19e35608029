//! Scripts saved for use in any project, and on next month's files.

use std::fs;
use std::io::Write;

use reins_formats::read;
use reins_script::wording::unused;
use reins_script::{Problem, Script};
use serde::Serialize;
use utoipa::ToSchema;
use uuid::Uuid;

use crate::database::ScriptRow;
use crate::draft::extend;
use crate::ledger::{Draft, Ledger, now};
use crate::messages::MessageBody;
use crate::script_inputs::{inputs, inputs_from, read_as};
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
        Script::from_toml(&source)?.allow_length()?;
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

impl Project {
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
