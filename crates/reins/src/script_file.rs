//! Scripts on disk.

use std::io::Write;
use std::path::Path;

use reins_script::{Code, Problem, Script};

pub(crate) fn read(path: &Path) -> Result<Script, Problem> {
    let unreadable = |error| {
        Problem::new(
            Code::BadFile,
            format!("The script {} cannot be read: {error}.", path.display()),
        )
    };
    Script::from_toml(&std::fs::read_to_string(path).map_err(unreadable)?)
}

/// Writes the whole script or none of it, and never over a file that is not a script.
pub(crate) fn save(path: &Path, script: &Script) -> Result<(), Problem> {
    let failed = |why: &dyn std::fmt::Display| {
        Problem::new(
            Code::BadFile,
            format!("The script cannot be saved as {}: {why}.", path.display()),
        )
    };
    let holds_something = path.metadata().is_ok_and(|file| file.len() > 0);
    if holds_something && read(path).is_err() {
        return Err(failed(&"that file holds something else"));
    }
    let text = script.to_toml()?;
    let write = || -> std::io::Result<()> {
        let folder = path
            .parent()
            .filter(|folder| !folder.as_os_str().is_empty())
            .unwrap_or(Path::new("."));
        let mut file =
            tempfile::Builder::new().make_in(folder, |path| std::fs::File::create_new(path))?;
        file.write_all(text.as_bytes())?;
        file.persist(path)?;
        Ok(())
    };
    write().map_err(|error| failed(&error))
}

/// A parameter and its value, from `NAME=VALUE`.
pub(crate) fn parse_assignment(text: &str) -> Result<(String, String), &'static str> {
    let (name, value) = text
        .split_once('=')
        .filter(|(name, _)| !name.is_empty())
        .ok_or("write it as NAME=VALUE")?;
    Ok((name.to_owned(), value.to_owned()))
}
