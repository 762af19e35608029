//! Files on their way into the data folder and out of it.

use std::fs::{self, File};
use std::path::Path;

use reins_formats::read;
use reins_table::memory::{self, Claim};
use tempfile::{NamedTempFile, TempPath};

use super::DataFolder;
use crate::Result;

/// A file that has arrived, and is deleted unless a project keeps it.
pub struct IncomingFile {
    pub(crate) name: String,
    pub(crate) path: TempPath,
}

/// A finished file, and the name to offer for it.
pub struct OutgoingFile {
    pub name: String,
    pub file: File,
}

fn estimate_file_bytes(path: &Path) -> usize {
    fs::metadata(path).map_or(0, |found| found.len() as usize * read::TEXT_FACTOR)
}

/// The memory that reading some files would take.
pub(crate) fn estimate_files_bytes(files: &[IncomingFile]) -> usize {
    files
        .iter()
        .map(|file| estimate_file_bytes(&file.path))
        .sum()
}

/// A file's bytes, and the memory to make tables of them. One that is packed claims more as it opens.
pub(crate) fn read_contents(name: &str, path: &Path) -> Result<(Vec<u8>, Claim)> {
    let claim = |bytes| memory::claim(bytes, || format!("Reading {name}"));
    let room = claim(estimate_file_bytes(path))?;
    let bytes = read::contents(path)?;
    drop(room);
    let room = claim(read::estimate_text_memory(&bytes) - bytes.len())?;
    Ok((bytes, room))
}

impl DataFolder {
    /// A place for a file to arrive in. Of `name`, only what follows its last slash is kept.
    pub(crate) fn create_incoming(&self, name: &str) -> Result<(IncomingFile, File)> {
        let (file, path) = NamedTempFile::new_in(self.scratch())?.into_parts();
        let name = name.rsplit(['/', '\\']).next().unwrap_or_default();
        let name = name.replace(char::is_control, " ");
        Ok((IncomingFile { name, path }, file))
    }

    /// A file for the person to save. It has no name on disk, so it goes when it is closed.
    pub(crate) fn create_outgoing(
        &self,
        name: String,
        write: impl FnOnce(&mut File) -> Result<()>,
    ) -> Result<OutgoingFile> {
        let mut file = tempfile::tempfile_in(self.scratch())?;
        write(&mut file)?;
        std::io::Seek::rewind(&mut file)?;
        Ok(OutgoingFile { name, file })
    }
}
