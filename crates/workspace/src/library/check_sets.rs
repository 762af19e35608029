//! Saved sets of checks. Each is a script file without steps.

use std::fs;
use std::io::{self, Write};
use std::path::PathBuf;

use reins_formats::write::safe_name;
use reins_script::{Check, Script};
use serde::Serialize;
use tempfile::NamedTempFile;
use utoipa::ToSchema;

use super::Library;
use crate::ledger::validate_name;
use crate::{Error, Result};

/// A saved set of checks, as its sentences.
#[derive(Serialize, ToSchema)]
pub struct CheckSet {
    pub(crate) name: String,
    pub(crate) checks: Vec<String>,
}

impl Library {
    fn sets_folder(&self) -> Result<PathBuf> {
        let folder = self.folder.root().join("checks");
        fs::create_dir_all(&folder)?;
        Ok(folder)
    }

    fn check_set_path(&self, name: &str) -> Result<PathBuf> {
        Ok(self
            .sets_folder()?
            .join(format!("{}.toml", safe_name(name))))
    }

    pub(crate) fn load_check_set(&self, name: &str) -> Result<Vec<Check>> {
        let text = fs::read_to_string(self.check_set_path(name)?)
            .map_err(|_| Error::NotFound("set of checks"))?;
        Ok(Script::from_toml(&text)?.checks)
    }

    /// Every set that can be read, by name.
    pub fn check_sets(&self) -> Result<Vec<CheckSet>> {
        let set = |entry: fs::DirEntry| {
            let name = entry
                .file_name()
                .to_str()?
                .strip_suffix(".toml")?
                .to_owned();
            let checks = self
                .load_check_set(&name)
                .ok()?
                .iter()
                .map(|check| check.sentence().text)
                .collect();
            Some(CheckSet { name, checks })
        };
        let mut sets: Vec<CheckSet> = fs::read_dir(self.sets_folder()?)?
            .flatten()
            .filter_map(set)
            .collect();
        sets.sort_by_key(|set| set.name.to_lowercase());
        Ok(sets)
    }

    /// A finished file, for the caller to give its name.
    fn write_check_set(&self, checks: Vec<Check>) -> Result<NamedTempFile> {
        let script = Script {
            checks,
            ..Script::default()
        };
        let mut file = NamedTempFile::new_in(self.folder.scratch())?;
        file.write_all(script.to_toml()?.as_bytes())?;
        file.as_file().sync_all()?;
        Ok(file)
    }

    /// Refuses a name that is taken.
    pub(crate) fn save_check_set(&self, name: &str, checks: Vec<Check>) -> Result<()> {
        let path = self.check_set_path(&validate_name(name)?)?;
        let saved = self.write_check_set(checks)?.persist_noclobber(path);
        saved.map(drop).map_err(|failed| match failed.error.kind() {
            io::ErrorKind::AlreadyExists => Error::Conflict(format!(
                "A set is named {name} already. Choose another name."
            )),
            _ => failed.error.into(),
        })
    }

    pub(super) fn replace_check_set(&self, name: &str, checks: Vec<Check>) -> Result<()> {
        let replaced = self
            .write_check_set(checks)?
            .persist(self.check_set_path(name)?);
        replaced.map(drop).map_err(|failed| failed.error.into())
    }

    /// Deletes a set, and lists those that are left.
    pub fn delete_check_set(&self, name: &str) -> Result<Vec<CheckSet>> {
        fs::remove_file(self.check_set_path(name)?)
            .map_err(|_| Error::NotFound("set of checks"))?;
        self.check_sets()
    }
}
