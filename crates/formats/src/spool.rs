//! A file that is written beside its place and renamed when it is complete.

use std::fs::{self, File};
use std::io::{self, Seek, Write};
use std::path::{Path, PathBuf};
use std::sync::{Mutex, MutexGuard, PoisonError};

use reins_script::Problem;
use tempfile::TempDir;

use crate::message::bad_file;

const NAME: &str = "output";

/// An unfinished file. It is removed when it is dropped.
pub struct Spool {
    file: File,
    /// Private, so that the file has the usual permissions and yet nobody reads it half done.
    folder: TempDir,
}

fn cannot_write(path: &Path, error: &io::Error) -> Problem {
    let (path, cause) = (path.display(), error.kind());
    bad_file(format!("{path} cannot be written: {cause}."))
}

/// What a rename must replace to write to `path`. `None` for a pipe or a device, which is only written to.
fn target_of(path: &Path) -> io::Result<Option<PathBuf>> {
    match fs::metadata(path) {
        Ok(earlier) if !earlier.is_file() => Ok(None),
        Ok(earlier) if earlier.permissions().readonly() => {
            Err(io::ErrorKind::PermissionDenied.into())
        }
        Ok(_) => fs::canonicalize(path).map(Some),
        Err(_) => std::path::absolute(path).map(Some),
    }
}

impl Spool {
    /// One that can be moved to this path, or to another in its folder.
    pub fn for_path(path: &Path) -> Result<Spool, Problem> {
        let within = |target: Option<PathBuf>| match target.as_deref().and_then(Path::parent) {
            Some(folder) => Spool::in_folder(folder),
            None => Spool::temporary(),
        };
        (target_of(path).and_then(within)).map_err(|error| cannot_write(path, &error))
    }

    /// One that is to be copied.
    pub fn temporary() -> io::Result<Spool> {
        Spool::in_folder(&std::env::temp_dir())
    }

    fn in_folder(folder: &Path) -> io::Result<Spool> {
        let mut builder = tempfile::Builder::new();
        #[cfg(unix)]
        builder.permissions(std::os::unix::fs::PermissionsExt::from_mode(0o700));
        let mut known = unfinished();
        let folder = builder.prefix(".reins-").tempdir_in(folder)?;
        known.retain(|path| path.exists());
        known.push(folder.path().to_owned());
        let file = File::create_new(folder.path().join(NAME))?;
        Ok(Spool { file, folder })
    }

    /// A file that was there before hands on its permissions.
    pub fn move_to(self, path: &Path) -> Result<(), Problem> {
        let moved = target_of(path).and_then(|target| {
            let Some(target) = target else {
                return self.copy_to(&mut File::create(path)?);
            };
            if let Ok(earlier) = target.metadata() {
                self.file.set_permissions(earlier.permissions())?;
            }
            drop(self.file);
            let _not_ending = unfinished();
            fs::rename(self.folder.path().join(NAME), target)
        });
        moved.map_err(|error| cannot_write(path, &error))
    }

    /// All that has been written to it.
    pub fn copy_to(mut self, out: &mut impl Write) -> io::Result<()> {
        self.file.rewind()?;
        io::copy(&mut self.file, out)?;
        out.flush()
    }
}

impl Write for Spool {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.file.write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.file.flush()
    }
}

fn unfinished() -> MutexGuard<'static, Vec<PathBuf>> {
    static FOLDERS: Mutex<Vec<PathBuf>> = Mutex::new(Vec::new());
    FOLDERS.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Removes the files that are still being written, and then lets `end` stop the process.
pub fn abandon_and(end: impl FnOnce()) {
    let folders = unfinished();
    folders
        .iter()
        .for_each(|folder| drop(fs::remove_dir_all(folder)));
    end();
}
