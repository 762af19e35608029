//! Files on their way into the data folder and out of it.

use std::fs::{self, File};
use std::path::Path;

use reins_formats::read;
use reins_table::memory::{self, Claim};
use tempfile::{NamedTempFile, TempPath};

use crate::{Result, Workspace};

/// A file that has arrived, and is deleted unless a project keeps it.
pub struct Incoming {
    pub(crate) name: String,
    pub(crate) path: TempPath,
}

/// A finished file, and the name to offer for it.
pub struct Outgoing {
    pub name: String,
    pub file: File,
}

fn reading_weight(path: &Path) -> usize {
    fs::metadata(path).map_or(0, |found| found.len() as usize * read::TEXT_FACTOR)
}

pub(crate) fn weight(files: &[Incoming]) -> usize {
    files.iter().map(|file| reading_weight(&file.path)).sum()
}

/// A file's bytes, and the memory to make tables of them. One that is packed claims more as it opens.
pub(crate) fn contents(name: &str, path: &Path) -> Result<(Vec<u8>, Claim)> {
    let claim = |bytes| memory::claim(bytes, || format!("Reading {name}"));
    let room = claim(reading_weight(path))?;
    let bytes = read::contents(path)?;
    drop(room);
    let room = claim(read::text_weight(&bytes) - bytes.len())?;
    Ok((bytes, room))
}

impl Workspace {
    /// A place for a file to arrive in. Of `name`, only what follows its last slash is kept.
    pub fn incoming(&self, name: &str) -> Result<(Incoming, File)> {
        let (file, path) = NamedTempFile::new_in(self.0.folder.scratch())?.into_parts();
        let name = name.rsplit(['/', '\\']).next().unwrap_or_default();
        let name = name.replace(char::is_control, " ");
        Ok((Incoming { name, path }, file))
    }

    /// A file for the person to save. It has no name on disk, so it goes when it is closed.
    pub fn outgoing(
        &self,
        name: String,
        write: impl FnOnce(&mut File) -> Result<()>,
    ) -> Result<Outgoing> {
        let mut file = tempfile::tempfile_in(self.0.folder.scratch())?;
        write(&mut file)?;
        Ok(Outgoing { name, file })
    }
}
