//! Gets a large file into memory quickly. Done plainly, that takes longer than all the parsing.

use std::fs::{self, File};
use std::io::{self, Read, Seek, SeekFrom};
use std::ops::Deref;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::SystemTime;

use polars_buffer::Buffer;
use rayon::prelude::*;
use reins_script::Problem;

use super::bad_file;

/// What one core takes at a time.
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

/// A file that is read where the system has it, for work that is soon over. If another program
/// writes to it meanwhile, the result must not be kept.
#[derive(Debug, Clone)]
pub struct Mapped {
    pub(super) bytes: Buffer<u8>,
    path: PathBuf,
    file: Arc<File>,
    stamp: (u64, SystemTime),
}

fn stamp(file: &File) -> Option<(u64, SystemTime)> {
    let about = file.metadata().ok()?;
    Some((about.len(), about.modified().ok()?))
}

impl Mapped {
    /// `None` if the file is better read. Windows would not let an output replace a mapped file.
    #[expect(unsafe_code, reason = "a copy would be a third of a report's time")]
    pub fn open(path: &Path) -> Option<Mapped> {
        (cfg!(unix) && path.metadata().ok()?.len() > SHARE as u64).then_some(())?;
        let file = File::open(path).ok()?;
        let stamp = stamp(&file)?;
        // SAFETY: Reins never writes into a file, but replaces it. Another program might: that ends
        // this process, or is found by `confirm` before any output is kept.
        let map = unsafe { memmap2::Mmap::map(&file) }.ok()?;
        Some(Mapped {
            bytes: Buffer::from_owner(map),
            path: path.to_owned(),
            file: Arc::new(file),
            stamp,
        })
    }

    pub(crate) fn confirm(&self) -> Result<(), Problem> {
        if stamp(&self.file) == Some(self.stamp) {
            return Ok(());
        }
        Err(bad_file(format!(
            "{} changed while it was being read. Run the script again once the file is complete.",
            self.path.display()
        )))
    }
}

/// Text in bytes that columns can share.
#[derive(Debug, Default)]
pub struct Utf8(Buffer<u8>);

impl Utf8 {
    /// `None` if the bytes are not UTF-8. Each share ends before the first byte of a letter.
    pub fn new(bytes: &Buffer<u8>) -> Option<Utf8> {
        let starts_letter = |at: &usize| bytes[*at] & 0xc0 != 0x80;
        let cut = |share: usize| match share {
            0 => 0,
            _ => (share * SHARE..bytes.len())
                .take(4)
                .find(starts_letter)
                .unwrap_or(bytes.len().min(share * SHARE + 4)),
        };
        let is_valid = |share: usize| str::from_utf8(&bytes[cut(share)..cut(share + 1)]).is_ok();
        let shares = (0..bytes.len().div_ceil(SHARE)).into_par_iter();
        shares.all(is_valid).then(|| Utf8(bytes.clone()))
    }

    pub fn bytes(&self) -> Buffer<u8> {
        self.0.clone()
    }
}

impl From<String> for Utf8 {
    fn from(text: String) -> Utf8 {
        Utf8(text.into_bytes().into())
    }
}

impl Deref for Utf8 {
    type Target = str;

    #[inline]
    #[expect(unsafe_code, reason = "the bytes were checked once")]
    fn deref(&self) -> &str {
        // SAFETY: both ways to make a `Utf8` take only valid text.
        unsafe { str::from_utf8_unchecked(&self.0) }
    }
}

#[cfg(test)]
mod tests {
    use std::io::Write;

    use super::*;
    use crate::read::{self, ReadOptions};
    use crate::write::{self, WriteOptions};

    #[test]
    fn a_letter_may_lie_across_two_shares() {
        for before in 0..5 {
            let mut bytes = ("a".repeat(SHARE - before) + "😀").into_bytes();
            assert!(Utf8::new(&bytes.clone().into()).is_some());
            bytes.push(0x80);
            assert!(Utf8::new(&bytes.into()).is_none());
        }
    }

    #[test]
    #[cfg(unix)]
    fn nothing_is_written_from_a_file_that_changed_meanwhile() {
        let folder = tempfile::tempdir().unwrap();
        let (input, output) = (folder.path().join("in.csv"), folder.path().join("out.csv"));
        let text = "id,body\n".to_owned() + &format!("1,{}\n", "x".repeat(9_000)).repeat(1_000);
        fs::write(&input, &text).unwrap();
        assert!(read::contents(&input).unwrap() == text.as_bytes());
        let mapped = Mapped::open(&input).unwrap();
        let opened = read::mapped("in.csv", &mapped, &ReadOptions::default()).unwrap();
        let options = WriteOptions {
            sources: vec![mapped],
            ..WriteOptions::default()
        };
        let write = || write::path(&output, &[("in", &opened.tables[0].table)], &options);
        write().unwrap();
        File::options()
            .append(true)
            .open(&input)
            .unwrap()
            .write_all(b"2,y\n")
            .unwrap();
        assert!(
            write()
                .unwrap_err()
                .message
                .contains("changed while it was being read")
        );
        assert!(fs::read_to_string(&output).unwrap() == text);
    }
}
