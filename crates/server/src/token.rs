//! The secret that a server asks for when other computers can reach it.

use std::fs;
use std::io::{self, Write};
use std::path::Path;

use tempfile::NamedTempFile;
use uuid::Uuid;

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
    let path = data_dir.join("token");
    if let Ok(token) = fs::read_to_string(&path).and_then(validate) {
        return Ok(token);
    }
    let token = Uuid::new_v4().simple().to_string();
    // Made readable by its owner alone.
    let mut file = NamedTempFile::new_in(data_dir)?;
    file.write_all(token.as_bytes())?;
    file.persist(path)?;
    Ok(token)
}
