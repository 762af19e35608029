//! Gets a large file into memory quickly. Done plainly, that takes longer than all the parsing.

use std::fs::{self, File};
use std::io::{self, Read, Seek, SeekFrom};

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::SystemTime;

use polars_buffer::Buffer;
use rayon::prelude::*;
use reins_script::Problem;

use crate::message::bad_file;

/// What one core takes at a time.
pub const CHUNK_BYTES: usize = 8 << 20;

/// `length` is what the file system says, which is zero for a pipe.
pub fn read(path: &Path, length: usize) -> io::Result<Vec<u8>> {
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

/// A memory-mapped file, for work that is soon over. If another program
/// writes to it meanwhile, the result must not be kept.
#[derive(Debug, Clone)]
pub struct MappedFile {
    pub(crate) bytes: Buffer<u8>,
    path: PathBuf,
    file: Arc<File>,
    stamp: (u64, SystemTime),
}

fn size_and_time(file: &File) -> Option<(u64, SystemTime)> {
    let about = file.metadata().ok()?;
    Some((about.len(), about.modified().ok()?))
}

impl MappedFile {
    /// `None` if the file is better read. Windows would not let an output replace a mapped file.
    #[expect(unsafe_code, reason = "a copy would be a third of a report's time")]
    pub fn open(path: &Path) -> Option<MappedFile> {
        if !cfg!(unix) || path.metadata().ok()?.len() <= CHUNK_BYTES as u64 {
            return None;
        }
        let file = File::open(path).ok()?;
        let stamp = size_and_time(&file)?;
        // SAFETY: Reins never writes into a file, but replaces it. Another program might: that ends
        // this process, or is found by `check_unchanged` before any output is kept.
        let map = unsafe { memmap2::Mmap::map(&file) }.ok()?;
        Some(MappedFile {
            bytes: Buffer::from_owner(map),
            path: path.to_owned(),
            file: Arc::new(file),
            stamp,
        })
    }

    pub(crate) fn check_unchanged(&self) -> Result<(), Problem> {
        if size_and_time(&self.file) == Some(self.stamp) {
            return Ok(());
        }
        Err(bad_file(format!(
            "{} changed while it was being read. Run the script again once the file is complete.",
            self.path.display()
        )))
    }
}
