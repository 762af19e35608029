//! Cuts a large delimited file into batches of whole records. Each is read like a small file.

use std::fs::{File, Metadata};
use std::io::Read;
use std::path::{Path, PathBuf};

use memchr::{memchr_iter, memrchr, memrchr_iter};
use polars_buffer::Buffer;
use reins_script::Problem;

use super::{FoundTable, ReadOptions, cannot_open, has_changed, read_portion};
use crate::formats::delimited;
use crate::portion::{Head, Portion, needs_whole_file};
use crate::{file, limits};

/// A quoted cell that is cut has this far to close.
const AHEAD_BYTES: usize = 1 << 16;
/// The first batch is read several times and by one core, so it is smaller.
const FIRST_BYTES: usize = 1 << 20;

/// The batches of a file, in order.
pub struct Batches {
    path: PathBuf,
    file: File,
    about: Metadata,
    size: usize,
    /// With the header's bytes.
    head: Option<(Head, Vec<u8>)>,
    /// What has been read beyond the last batch; `None` after the end.
    rest: Option<Vec<u8>>,
    lines: u32,
    bytes: u64,
}

/// Some records of a file, under its header.
pub struct Batch {
    file_name: String,
    bytes: Buffer<u8>,
    portion: Portion,
    /// The share of the file that lies before its end.
    pub progress: f64,
}

impl Batch {
    /// Like [`bytes`](super::bytes). Lines are numbered as in the file, and rows from the batch's start.
    pub fn read(&self, options: &ReadOptions) -> Result<Vec<FoundTable>, Problem> {
        let portion = Some(&self.portion);
        read_portion(&self.file_name, self.bytes.clone(), options, portion)
    }

    /// Without its folder.
    pub fn file_name(&self) -> &str {
        &self.file_name
    }

    /// Counted from 1.
    pub fn first_line(&self) -> u32 {
        self.portion.lines_before + 1
    }

    /// Whether it reads the same in every encoding.
    pub fn is_ascii(&self) -> bool {
        self.bytes.is_ascii()
    }
}

impl Batches {
    /// Whether the file's name promises delimited text.
    pub fn suit(path: &Path) -> bool {
        let extension = path.extension().unwrap_or_default().to_ascii_lowercase();
        (delimited::FORMAT.extensions.iter()).any(|known| extension == *known)
    }

    /// Gives the first batch. The others have about `size` bytes, and follow [`Batches::follow`].
    pub fn open(path: &Path, size: usize) -> Result<(Batches, Batch), Problem> {
        let failed = |error| cannot_open(path, &error);
        let file = File::open(path).map_err(failed)?;
        let mut batches = Batches {
            path: path.to_owned(),
            about: file.metadata().map_err(failed)?,
            file,
            size,
            head: None,
            rest: None,
            lines: 0,
            bytes: 0,
        };
        let first = batches.read_batch(Vec::new(), size.min(FIRST_BYTES))?;
        Ok((batches, first))
    }

    /// Has the later batches read like the first, in which this table was `found`.
    pub fn follow(&mut self, first: &Batch, found: &FoundTable) -> Result<(), Problem> {
        let encoding = found.source.encoding.as_deref().unwrap_or_default();
        let picks = found.options.range.is_some() || found.options.table.is_some();
        let head =
            (found.source.head.clone()).filter(|_| !picks && !encoding.starts_with("UTF-16"));
        let head = head.ok_or_else(|| {
            needs_whole_file(
                "It is not one table of delimited text with its rows right under the header, or it is in UTF-16.",
            )
        })?;
        let lines = first.bytes.split_inclusive(|byte| *byte == b'\n');
        let lines = lines.skip(head.lines.start as usize - 1);
        let header = lines.take(head.lines.len()).flatten().copied().collect();
        self.head = Some((head, header));
        Ok(())
    }

    fn read_batch(&mut self, rest: Vec<u8>, size: usize) -> Result<Batch, Problem> {
        let failed = |error| cannot_open(&self.path, &error);
        let (head, header) = self.head.as_ref().map(|(a, b)| (a.clone(), b)).unzip();
        let (start, ahead) = (header.map_or(0, Vec::len), size.min(AHEAD_BYTES));
        let mut bytes = Vec::with_capacity(start + rest.len() + size);
        bytes.extend(header.into_iter().flatten());
        bytes.extend(rest);
        let cut = loop {
            let read = (&self.file).take(size as u64).read_to_end(&mut bytes);
            if read.map_err(failed)? < size {
                break None;
            }
            if let Some(cut) = find_cut(&bytes[start..], ahead) {
                break Some(start + cut);
            }
            if bytes.len() > size + 2 * limits::MOST_CELL_BYTES {
                return Err(needs_whole_file("Its lines do not end in line feeds."));
            }
        };
        if cut.is_none() && file::has_changed(&self.path, &self.about).map_err(failed)? {
            return Err(has_changed(&self.path));
        }
        self.rest = cut.map(|cut| bytes[cut..].to_vec());
        let end = cut.unwrap_or(bytes.len());
        bytes.truncate(end + memrchr(b'\n', &bytes[end..]).map_or(0, |at| at + 1));
        let portion = Portion {
            head,
            lines_before: self.lines,
            lines_ahead: memchr_iter(b'\n', &bytes[end..]).count(),
            is_last: cut.is_none(),
        };
        let lines = memchr_iter(b'\n', &bytes[start..end]).count() as u32;
        self.lines = (self.lines.checked_add(lines))
            .ok_or_else(|| limits::too_large("It has too many lines", "4,000,000,000"))?;
        self.bytes += (end - start) as u64;
        let file_name = self.path.file_name().unwrap_or_default();
        Ok(Batch {
            file_name: file_name.to_string_lossy().into_owned(),
            bytes: bytes.into(),
            portion,
            progress: self.bytes as f64 / self.about.len() as f64,
        })
    }
}

impl Iterator for Batches {
    type Item = Result<Batch, Problem>;

    fn next(&mut self) -> Option<Self::Item> {
        let rest = self.rest.take()?;
        Some(self.read_batch(rest, self.size))
    }
}

/// The start of a line, at least `ahead` bytes before the last line's end. It has no empty line
/// beside it, and an even number of quotation marks before it unless one of them is stray.
fn find_cut(bytes: &[u8], ahead: usize) -> Option<usize> {
    let limit = memrchr(b'\n', bytes)?.checked_sub(ahead)?;
    let count = |bytes: &[u8]| memchr_iter(b'"', bytes).count();
    let (mut quotes, mut counted, mut odd) = (count(&bytes[..limit]), limit, None);
    for at in memrchr_iter(b'\n', &bytes[..limit]) {
        quotes -= count(&bytes[at..counted]);
        counted = at;
        let is_between_records = !matches!(bytes[at + 1], b'\n' | b'\r')
            && !matches!(bytes[..at], [] | [.., b'\n'] | [.., b'\n', b'\r']);
        if is_between_records && quotes % 2 == 0 {
            return Some(at + 1);
        }
        odd = odd.or(is_between_records.then_some(at + 1));
        if odd.is_some() && limit - at > AHEAD_BYTES {
            return odd;
        }
    }
    None
}
