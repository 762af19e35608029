//! Unpacks gzip and zip, within the limits on size and memory.

use std::io::{Cursor, Read};

use flate2::read::MultiGzDecoder;
use rayon::prelude::*;
use reins_script::Problem;
use reins_script::wording::listed;
use reins_table::memory::{self, Claim};
use zip::ZipArchive;

use crate::formats::names_of_tables;
use crate::message::bad_file;
use crate::request::table_name;
use crate::{budget, limits};

pub type Zip<'a> = ZipArchive<Cursor<&'a [u8]>>;

const UNPACKED_AT_ONCE: u64 = 4 << 20;

pub fn is_gzip(bytes: &[u8]) -> bool {
    bytes.starts_with(b"\x1f\x8b")
}

pub fn is_zip(bytes: &[u8]) -> bool {
    bytes.starts_with(b"PK\x03\x04") || bytes.starts_with(b"PK\x05\x06")
}

fn damaged(error: impl std::fmt::Display) -> Problem {
    bad_file(format!(
        "The archive is damaged, cut short or locked with a password ({error})."
    ))
}

fn unpack(reader: impl Read, most: u64) -> Result<Vec<u8>, Problem> {
    let (mut reader, mut bytes, mut held) = (reader.take(most + 1), Vec::new(), Claim::default());
    loop {
        let piece = (&mut reader).take(UNPACKED_AT_ONCE).read_to_end(&mut bytes);
        if piece.map_err(damaged)? == 0 {
            return limits::check_unpacked_size(bytes.len() as u64, most).map(|()| bytes);
        }
        // The next time that it grows, it moves to a place of twice the size.
        if held.grow(2 * bytes.len(), String::new).is_err() {
            break;
        }
    }
    // gzip does not state its size, so the rest is counted.
    let start = std::mem::take(&mut bytes).len() as u64;
    let size = start + std::io::copy(&mut reader, &mut std::io::sink()).map_err(damaged)?;
    limits::check_unpacked_size(size, most)?;
    Err(memory::out_of_memory(
        size as usize * budget::TEXT_FACTOR,
        "It",
    ))
}

pub fn gunzip(bytes: &[u8]) -> Result<Vec<u8>, Problem> {
    unpack(
        MultiGzDecoder::new(bytes),
        limits::unpacked_size_limit(bytes.len()),
    )
}

/// Refuses an archive by the sizes that it states, before anything is unpacked.
pub fn open(bytes: &[u8]) -> Result<Zip<'_>, Problem> {
    let mut zip = ZipArchive::new(Cursor::new(bytes)).map_err(damaged)?;
    let sizes = (0..zip.len()).map(|index| zip.by_index_raw(index).map_or(0, |file| file.size()));
    limits::check_unpacked_size(
        sizes.fold(0, u64::saturating_add),
        limits::unpacked_size_limit(bytes.len()),
    )
    .map(|()| zip)
}

/// Holds every file to the size that it states, for a library that would not.
pub fn verify_sizes(zip: &Zip) -> Result<(), Problem> {
    (0..zip.len()).into_par_iter().try_for_each(|index| {
        let mut zip = zip.clone();
        let file = zip.by_index(index).map_err(damaged)?;
        let stated = file.size();
        let size =
            std::io::copy(&mut file.take(stated + 1), &mut std::io::sink()).map_err(damaged)?;
        if size > stated {
            Err(damaged("a file in it is larger than it states"))
        } else {
            Ok(())
        }
    })
}

/// The files of a zip archive, apart from folders and hidden ones.
pub struct Members {
    /// Those to read, each after its index in the archive.
    pub selected: Vec<(usize, String)>,
    /// The others, as a phrase.
    pub left_out: String,
}

/// Selects the `wanted` file, or else those that may hold tables. Fails if there is none.
pub fn select_members(zip: &Zip, wanted: Option<&str>) -> Result<Members, Problem> {
    let is_clutter = |name: &str| {
        name.ends_with('/')
            || name
                .split('/')
                .any(|part| part.len() > 2 && part.starts_with('.') || part == "__MACOSX")
    };
    let names = zip
        .file_names()
        .map(|name| name.unwrap_or_default().into_owned())
        .enumerate()
        .filter(|(_, name)| !is_clutter(name));
    let names: Vec<(usize, String)> = names.collect();
    let is_about = |name: &str| {
        let stem = table_name(name).to_lowercase();
        ["readme", "license", "licence"]
            .iter()
            .any(|word| stem.starts_with(word))
    };
    let tables = names_of_tables(
        names
            .iter()
            .map(|(_, name)| name.as_str())
            .filter(|name| !is_about(name)),
        &["gz"],
    );
    let (selected, others): (Vec<_>, Vec<_>) = names.into_iter().partition(|(_, name)| {
        wanted.map_or_else(|| tables.contains(name), |wanted| wanted == name)
    });
    let left_out = listed(others.iter().map(|(_, name)| name));
    if selected.is_empty() {
        let wanted = wanted.unwrap_or("table");
        let held = if left_out.is_empty() {
            "nothing"
        } else {
            &left_out
        };
        return Err(bad_file(format!(
            "The archive has no {wanted}. It holds {held}."
        )));
    }
    limits::check_table_count(selected.len())?;
    Ok(Members { selected, left_out })
}

pub fn unpack_member(zip: &mut Zip, index: usize) -> Result<Vec<u8>, Problem> {
    let file = zip.by_index(index).map_err(damaged)?;
    let size = file.size();
    unpack(file, size)
}
