//! The secret that a server asks of every request.

use std::fs;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use tempfile::NamedTempFile;
use uuid::Uuid;

const FILE: &str = "token";

/// A token travels in a link and a cookie, so it holds only what both carry unchanged.
pub(crate) fn validate(token: String) -> io::Result<String> {
    let plain = |letter: char| letter.is_ascii_alphanumeric() || "-_.~".contains(letter);
    if token.len() >= 16 && token.chars().all(plain) {
        return Ok(token);
    }
    Err(io::Error::other(
        "A token needs 16 or more letters, digits or - _ . ~ signs. Unset it to have one made.",
    ))
}

/// The data folder's own token, made on first use, so that a restart signs nobody out.
pub(crate) fn load_or_create(data_dir: &Path) -> io::Result<String> {
    if let Ok(token) = fs::read_to_string(data_dir.join(FILE)).and_then(validate) {
        return Ok(token);
    }
    let token = Uuid::new_v4().simple().to_string();
    write_private(data_dir, FILE, token.as_bytes())?;
    Ok(token)
}

/// Writes a file that its owner alone can read.
pub(crate) fn write_private(folder: &Path, name: &str, bytes: &[u8]) -> io::Result<PathBuf> {
    let (mut file, path) = (NamedTempFile::new_in(folder)?, folder.join(name));
    file.write_all(bytes)?;
    file.persist(&path)?;
    Ok(path)
}
