//! Gets a large file into memory quickly. Done plainly, that takes longer than all the parsing.

use std::fs::{self, File, Metadata};
use std::io::{self, Read, Seek, SeekFrom};
use std::path::Path;

use rayon::prelude::*;

/// What one core takes at a time.
pub const CHUNK_BYTES: usize = 8 << 20;

/// `before` is what the file system said of it. `None` if it was written to meanwhile.
pub fn read(path: &Path, before: &Metadata) -> io::Result<Option<Vec<u8>>> {
    let bytes = read_in_chunks(path, before.len() as usize);
    if has_changed(path, before)? {
        return Ok(None);
    }
    bytes.map(Some)
}

pub fn has_changed(path: &Path, before: &Metadata) -> io::Result<bool> {
    let stamp = |about: &Metadata| (about.len(), about.modified().ok());
    // A pipe changes by being read.
    Ok(before.is_file() && stamp(&path.metadata()?) != stamp(before))
}

fn read_in_chunks(path: &Path, length: usize) -> io::Result<Vec<u8>> {
    if length <= CHUNK_BYTES {
        return fs::read(path);
    }
    let mut bytes = vec![0; length];
    let chunks = bytes.par_chunks_mut(CHUNK_BYTES).enumerate();
    chunks.try_for_each(|(index, chunk)| {
        let mut file = File::open(path)?;
        file.seek(SeekFrom::Start((index * CHUNK_BYTES) as u64))?;
        file.read_exact(chunk)
    })?;
    Ok(bytes)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_file_that_grew_or_shrank_meanwhile_gives_nothing() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("in.csv");
        let whole = b"0123456789\n".repeat(CHUNK_BYTES / 10);
        for later in [100, whole.len() + 1] {
            fs::write(&path, &whole).unwrap();
            let before = path.metadata().unwrap();
            assert!(read(&path, &before).unwrap().unwrap() == whole);
            File::options()
                .write(true)
                .open(&path)
                .unwrap()
                .set_len(later as u64)
                .unwrap();
            assert!(read(&path, &before).unwrap().is_none());
        }
    }
}
