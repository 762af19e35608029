//! Sets of checks, saved for other projects. Each is a script file without steps.

use std::fs;
use std::io::Write;
use std::path::PathBuf;

use reins_formats::write::safe_name;
use reins_script::{Check, Script};
use serde::Serialize;
use tempfile::NamedTempFile;
use utoipa::ToSchema;

use crate::workspace::checked_name;
use crate::{Error, Project, ProjectState, Result, Workspace};

#[derive(Serialize, ToSchema)]
pub struct CheckSet {
    pub name: String,
    pub checks: Vec<String>,
}

impl Workspace {
    fn sets_folder(&self) -> Result<PathBuf> {
        let folder = self.data_dir().join("checks");
        fs::create_dir_all(&folder)?;
        Ok(folder)
    }

    fn set_path(&self, name: &str) -> Result<PathBuf> {
        Ok(self
            .sets_folder()?
            .join(format!("{}.toml", safe_name(name))))
    }

    pub(crate) fn checks_of(&self, name: &str) -> Result<Vec<Check>> {
        let text = fs::read_to_string(self.set_path(name)?)
            .map_err(|_| Error::NotFound("set of checks"))?;
        Ok(Script::from_toml(&text)?.checks)
    }

    pub fn check_sets(&self) -> Result<Vec<CheckSet>> {
        let set = |entry: fs::DirEntry| {
            let name = entry
                .file_name()
                .to_str()?
                .strip_suffix(".toml")?
                .to_owned();
            let checks = self
                .checks_of(&name)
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
    fn set_file(&self, checks: Vec<Check>) -> Result<NamedTempFile> {
        let script = Script {
            checks,
            ..Script::default()
        };
        let mut file = NamedTempFile::new_in(self.0.folder.scratch())?;
        file.write_all(script.to_toml()?.as_bytes())?;
        file.as_file().sync_all()?;
        Ok(file)
    }

    pub(crate) fn replace_check_set(&self, name: &str, checks: Vec<Check>) -> Result<()> {
        let replaced = self.set_file(checks)?.persist(self.set_path(name)?);
        replaced.map(drop).map_err(|failed| failed.error.into())
    }

    pub fn delete_check_set(&self, name: &str) -> Result<Vec<CheckSet>> {
        fs::remove_file(self.set_path(name)?).map_err(|_| Error::NotFound("set of checks"))?;
        self.check_sets()
    }
}

impl Project {
    pub fn save_check_set(&self, name: &str) -> Result<Vec<CheckSet>> {
        let (script, _) = self.script_and_inputs(&self.ledger())?;
        let checks: Vec<Check> = script
            .checks
            .into_iter()
            .map(|check| Check {
                asked: None,
                ..check
            })
            .collect();
        if checks.is_empty() {
            return Err(Error::Conflict("There are no checks to save yet.".into()));
        }
        let path = self.workspace.set_path(&checked_name(name)?)?;
        self.workspace
            .set_file(checks)?
            .persist_noclobber(path)
            .map_err(|error| match error.error.kind() {
                std::io::ErrorKind::AlreadyExists => Error::Conflict(format!(
                    "A set is named {name} already. Choose another name."
                )),
                _ => error.error.into(),
            })?;
        self.workspace.check_sets()
    }

    /// A check on a table that this project lacks is put on `table`, or else on the final table.
    pub fn load_check_set(&self, name: &str, table: Option<&str>) -> Result<ProjectState> {
        let seen = self.ledger();
        let is_new = table.is_some() && seen.draft_ran();
        let draft = seen.desk.draft.as_ref().filter(|_| !is_new);
        let (_, result) = self.checked_tables(table, draft.is_some())?;
        let last = result.names().last().ok_or(Error::NotFound("table"))?;
        let mut more = self.workspace.checks_of(name)?;
        for check in more
            .iter_mut()
            .filter(|check| result.get(&check.table).is_none())
        {
            last.clone_into(&mut check.table);
        }
        let mut checks = draft
            .map(|draft| draft.script.checks.clone())
            .unwrap_or_default();
        super::edits::add(&mut checks, more)?;
        self.update(|ledger| ledger.set_checks(&seen, checks, is_new))
    }
}
