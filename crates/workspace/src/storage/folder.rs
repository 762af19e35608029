//! The data folder: where things are in it, and who may use it.

use std::fs::{self, File, TryLockError};
use std::path::{Path, PathBuf};

use uuid::Uuid;

use crate::{Error, Result};

/// Enough for the records of moving some projects to the bin.
const RESERVE_BYTES: usize = 512 << 10;

pub(crate) struct DataFolder {
    root: PathBuf,
    /// The system lets go of this when the process ends, however it ends.
    _lock: File,
}

impl DataFolder {
    pub(super) const SCRATCH: &str = "unfinished.reins";

    pub(crate) fn open(root: &Path) -> Result<Self> {
        fs::create_dir_all(root)?;
        // A folder that holds other things too is not ours to close, so only our part of it is.
        if fs::read_dir(root)?.next().is_none() {
            make_private(root, 0o700)?;
        }
        let lock = File::create(root.join("reins.lock"))?;
        lock.try_lock().map_err(|error| match error {
            TryLockError::WouldBlock => Error::InUse(root.display().to_string()),
            TryLockError::Error(error) => error.into(),
        })?;
        let folder = Self {
            root: root.to_owned(),
            _lock: lock,
        };
        if folder.scratch().exists() {
            fs::remove_dir_all(folder.scratch())?;
        }
        fs::create_dir(folder.scratch())?;
        fs::create_dir_all(root.join("projects"))?;
        File::options()
            .create(true)
            .append(true)
            .open(folder.database())?;
        make_private(&folder.scratch(), 0o700)?;
        make_private(&root.join("projects"), 0o700)?;
        make_private(&folder.database(), 0o600)?;
        folder.keep_reserve();
        Ok(folder)
    }

    /// Sets some disk aside if it can, because on a full disk even making room takes a little.
    pub(crate) fn keep_reserve(&self) {
        let _ = fs::write(self.scratch().join("reserve"), vec![0; RESERVE_BYTES]);
    }

    /// Does something that leads to more room, with the reserve if the disk is full.
    pub(crate) fn retry_with_reserve<T>(&self, act: impl Fn() -> Result<T>) -> Result<T> {
        match act() {
            Err(Error::DiskFull) if fs::remove_file(self.scratch().join("reserve")).is_ok() => {
                act()
            }
            outcome => outcome,
        }
    }

    pub(crate) fn root(&self) -> &Path {
        &self.root
    }

    pub(crate) fn database(&self) -> PathBuf {
        self.root.join("reins.db")
    }

    /// Unfinished files, on the same disk so that a rename can finish them. Emptied at each start.
    pub(crate) fn scratch(&self) -> PathBuf {
        self.root.join(Self::SCRATCH)
    }

    /// Whether its database is empty though it holds projects.
    pub(crate) fn has_lost_database(&self) -> Result<bool> {
        Ok(self.database().metadata()?.len() == 0 && !self.projects()?.is_empty())
    }

    /// Every project that has files here.
    pub(crate) fn projects(&self) -> Result<Vec<Uuid>> {
        let entries = fs::read_dir(self.root.join("projects"))?.flatten();
        Ok(entries
            .filter_map(|entry| entry.file_name().to_str()?.parse().ok())
            .collect())
    }

    pub(crate) fn project(&self, id: Uuid) -> PathBuf {
        self.root.join("projects").join(id.to_string())
    }
}

/// On Windows, a folder has the permissions of the one that it is in.
#[cfg_attr(not(unix), expect(unused_variables))]
pub(super) fn make_private(path: &Path, mode: u32) -> Result<()> {
    #[cfg(unix)]
    fs::set_permissions(path, std::os::unix::fs::PermissionsExt::from_mode(mode))?;
    Ok(())
}

/// The size of everything under `path`, leaving out what vanishes while it is being counted.
pub(crate) fn bytes_under(path: &Path) -> u64 {
    let entries = fs::read_dir(path).into_iter().flatten().flatten();
    entries
        .filter_map(|entry| Some((entry.path(), entry.metadata().ok()?)))
        .map(|(path, found)| {
            if found.is_dir() {
                bytes_under(&path)
            } else {
                found.len()
            }
        })
        .sum()
}
