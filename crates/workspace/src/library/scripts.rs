//! Saved scripts. Each is the text of a script file, in the database.

use std::fs;
use std::io::Write;

use reins_formats::read;
use reins_replay::required_inputs;
use reins_script::Script;
use reins_script::wording::unused;
use serde::Serialize;
use utoipa::ToSchema;
use uuid::Uuid;

use super::Library;
use crate::ledger::{now, validate_name};
use crate::storage::{IncomingFile, OutgoingFile, ScriptRow};
use crate::{Error, Result};

/// A script in the library, as its sentences.
#[derive(Serialize, ToSchema)]
pub struct SavedScript {
    pub(crate) id: String,
    pub(crate) name: String,
    pub(crate) steps: Vec<String>,
    /// The tables that it starts from.
    pub(crate) inputs: Vec<String>,
    pub(crate) saved_at: String,
}

impl TryFrom<ScriptRow> for SavedScript {
    type Error = Error;

    fn try_from(row: ScriptRow) -> Result<Self> {
        let script = Script::from_toml(&row.source)?;
        Ok(Self {
            id: row.id,
            name: row.name,
            steps: script.sentences(),
            inputs: required_inputs(&script)
                .into_iter()
                .map(|input| match input.several {
                    true => format!("{} (any number of files)", input.table),
                    false => input.table,
                })
                .collect(),
            saved_at: row.saved_at,
        })
    }
}

impl Library {
    /// The latest saved comes first.
    pub fn scripts(&self) -> Result<Vec<SavedScript>> {
        self.database
            .scripts()?
            .into_iter()
            .map(SavedScript::try_from)
            .collect()
    }

    /// A saved script's name, and the script.
    pub(crate) fn load_script(&self, id: &str) -> Result<(String, Script)> {
        let row = self.database.script(id)?;
        Ok((row.name, Script::from_toml(&row.source)?))
    }

    /// A name that is taken gets a number, so that saving never replaces a script.
    pub(crate) fn save_script(&self, name: &str, source: String) -> Result<SavedScript> {
        Script::from_toml(&source)?.allow_length()?;
        let saved = self.database.scripts()?;
        let row = ScriptRow {
            id: Uuid::new_v4().to_string(),
            name: unused(&validate_name(name)?, |name| {
                saved.iter().any(|row| row.name == name)
            }),
            source,
            saved_at: now(),
        };
        self.database.save_script(&row)?;
        row.try_into()
    }

    /// Puts a later form of a saved script in its place.
    pub(crate) fn replace_script(&self, id: &str, script: &Script) -> Result<()> {
        self.database.save_script(&ScriptRow {
            source: script.to_toml()?,
            saved_at: now(),
            ..self.database.script(id)?
        })
    }

    /// Saves a script file under the file's name.
    pub fn import_script(&self, file: &IncomingFile) -> Result<SavedScript> {
        let source = String::from_utf8(fs::read(&file.path)?).map_err(|_| {
            Error::Refused(format!(
                "{} is not a script. Choose a .toml file from Reins.",
                file.name
            ))
        })?;
        self.save_script(read::table_name(&file.name), source)
    }

    /// The script file, as it was saved.
    pub fn export_script(&self, id: &str) -> Result<OutgoingFile> {
        let row = self.database.script(id)?;
        self.folder
            .create_outgoing(format!("{}.toml", row.name), |file| {
                Ok(file.write_all(row.source.as_bytes())?)
            })
    }

    /// Deletes a saved script for good. Projects that loaded it keep their copies.
    pub fn delete_script(&self, id: &str) -> Result<()> {
        self.database.delete_script(id)
    }
}
