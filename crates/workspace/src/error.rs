//! The one error of this crate.

use std::io;

use reins_script::Problem;

/// Fails with this crate's [`Error`] unless another is named.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// Why something was not done. Each message is written for the person.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("There is no such {0}. It may have been deleted; reload the page.")]
    NotFound(&'static str),
    #[error("The tables changed meanwhile, so nothing was done. Look at them, and try again.")]
    Stale,
    /// Not possible in the project's present state.
    #[error("{0}")]
    Conflict(String),
    #[error("The script changed meanwhile, so this was stopped. Try again.")]
    Superseded,
    /// Not possible with what was given.
    #[error("{0}")]
    Refused(String),
    #[error("{}", .0.first().map_or("", |problem| &problem.message))]
    Problems(Vec<Problem>),
    #[error("The disk is full, so nothing was changed. Free some space, or empty the bin.")]
    DiskFull,
    #[error("Another Reins is using {0}. Stop it, or choose another folder with --data-dir.")]
    InUse(String),
    /// It names the version.
    #[error(
        "The stored cells of {0} are damaged. Its banner, or reins doctor, computes them again."
    )]
    Damaged(String),
    #[error(
        "The project list is damaged or missing. Stop Reins and run reins doctor, which has a recent copy."
    )]
    DamagedDatabase,
    #[error("The data folder could not be read or written: {0}")]
    Storage(String),
    #[error("Reins hit a fault of its own, and stopped this request. Your saved work is safe.")]
    Fault,
}

impl From<Problem> for Error {
    fn from(problem: Problem) -> Self {
        Self::Problems(vec![problem])
    }
}

impl From<Vec<Problem>> for Error {
    fn from(problems: Vec<Problem>) -> Self {
        Self::Problems(problems)
    }
}

impl From<io::Error> for Error {
    fn from(error: io::Error) -> Self {
        match error.kind() {
            io::ErrorKind::StorageFull | io::ErrorKind::QuotaExceeded => Self::DiskFull,
            _ => Self::Storage(error.to_string()),
        }
    }
}

impl From<sqlx::Error> for Error {
    fn from(error: sqlx::Error) -> Self {
        const SQLITE_FULL: &str = "13";
        const SQLITE_CORRUPT: &str = "11";
        const SQLITE_NOTADB: &str = "26";
        let code = error.as_database_error().and_then(|error| error.code());
        match code.as_deref() {
            Some(SQLITE_FULL) => Self::DiskFull,
            Some(SQLITE_CORRUPT | SQLITE_NOTADB) => Self::DamagedDatabase,
            _ => Self::Storage(error.to_string()),
        }
    }
}

impl From<serde_json::Error> for Error {
    fn from(error: serde_json::Error) -> Self {
        Self::Storage(error.to_string())
    }
}
