//! Reads a large file on every core: one alone spends longer on it than all the parsing takes.

use std::fs::{self, File};
use std::io::{self, Read, Seek, SeekFrom};
use std::path::Path;

use rayon::prelude::*;

const SHARE: usize = 8 << 20;

/// `length` is what the file system says, which is zero for a pipe.
pub fn read(path: &Path, length: usize) -> io::Result<Vec<u8>> {
    if length <= SHARE {
        return fs::read(path);
    }
    let mut bytes = vec![0; length];
    let shares = bytes.par_chunks_mut(SHARE).enumerate();
    shares.try_for_each(|(index, share)| {
        let mut file = File::open(path)?;
        file.seek(SeekFrom::Start((index * SHARE) as u64))?;
        file.read_exact(share)
    })?;
    Ok(bytes)
}
