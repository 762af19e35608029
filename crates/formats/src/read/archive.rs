//! gzip and zip.

use std::io::{Cursor, Read};

use flate2::read::MultiGzDecoder;
use rayon::prelude::*;
use reins_script::Problem;
use reins_script::wording::listed;
use reins_table::memory::{self, Claim};
use zip::ZipArchive;

use super::{Found, Notice, Request, about, bad_file, limits, room, table_name};

pub type Zip<'a> = ZipArchive<Cursor<&'a [u8]>>;

const EXTENSIONS: &[&str] = &[
    "csv", "tsv", "tab", "txt", "psv", "dat", "xlsx", "xlsm", "xlsb", "xls", "ods", "parquet",
    "json", "jsonl", "ndjson", "geojson", "gz",
];

const UNPACKED_AT_ONCE: u64 = 4 << 20;

fn damaged(error: impl std::fmt::Display) -> Problem {
    bad_file(format!(
        "The archive is damaged, cut short or locked with a password ({error})."
    ))
}

fn unpacked(reader: impl Read, most: u64) -> Result<Vec<u8>, Problem> {
    let (mut reader, mut bytes, mut held) = (reader.take(most + 1), Vec::new(), Claim::default());
    loop {
        let piece = (&mut reader).take(UNPACKED_AT_ONCE).read_to_end(&mut bytes);
        if piece.map_err(damaged)? == 0 {
            return limits::allow_unpacked(bytes.len() as u64, most).map(|()| bytes);
        }
        // The next time that it grows, it moves to a place of twice the size.
        if held.grow(2 * bytes.len(), String::new).is_err() {
            break;
        }
    }
    // gzip does not state its size, so the rest is counted.
    let start = std::mem::take(&mut bytes).len() as u64;
    let size = start + std::io::copy(&mut reader, &mut std::io::sink()).map_err(damaged)?;
    limits::allow_unpacked(size, most)?;
    Err(memory::refusal(size as usize * room::TEXT_FACTOR, "It"))
}

pub fn gunzip(bytes: &[u8]) -> Result<Vec<u8>, Problem> {
    unpacked(
        MultiGzDecoder::new(bytes),
        limits::most_unpacked(bytes.len()),
    )
}

/// Refuses an archive by the sizes that it states, before anything is unpacked.
pub fn open(bytes: &[u8]) -> Result<Zip<'_>, Problem> {
    let mut zip = ZipArchive::new(Cursor::new(bytes)).map_err(damaged)?;
    let sizes = (0..zip.len()).map(|index| zip.by_index_raw(index).map_or(0, |file| file.size()));
    limits::allow_unpacked(
        sizes.fold(0, u64::saturating_add),
        limits::most_unpacked(bytes.len()),
    )
    .map(|()| zip)
}

/// Holds every file to the size that it states, for a reader that would not.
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

pub fn is_workbook(zip: &Zip) -> bool {
    [
        "xl/workbook.xml",
        "xl/workbook.bin",
        "content.xml",
        "[Content_Types].xml",
    ]
    .iter()
    .any(|name| zip.index_for_name(name).is_some())
}

/// The tables of every file in the archive.
pub fn tables(mut zip: Zip, request: &Request) -> Result<Vec<Found>, Problem> {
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
    let is_data = |name: &str| {
        let is_about = ["readme", "license", "licence"]
            .iter()
            .any(|word| table_name(name).to_lowercase().starts_with(word));
        !is_about
            && name.rsplit_once('.').is_some_and(|(_, extension)| {
                EXTENSIONS
                    .iter()
                    .any(|known| known.eq_ignore_ascii_case(extension))
            })
    };
    let (members, others): (Vec<_>, Vec<_>) = names.partition(|(_, name)| {
        request
            .options
            .member
            .as_ref()
            .map_or_else(|| is_data(name), |member| member == name)
    });
    let others = listed(others.iter().map(|(_, name)| name));
    if members.is_empty() {
        let wanted = request.options.member.as_deref().unwrap_or("table");
        return Err(bad_file(format!(
            "The archive has no {wanted}. It holds {}.",
            if others.is_empty() {
                "nothing"
            } else {
                &others
            }
        )));
    }
    limits::allow_tables(members.len())?;
    let is_chosen = request.options.member.is_some();
    let mut tables = Vec::new();
    for (index, member) in &members {
        let file = zip.by_index(*index).map_err(damaged)?;
        let size = file.size();
        let options = request.options.with(|options| {
            options.member = (is_chosen || members.len() > 1).then(|| member.clone())
        });
        let name = if members.len() > 1 || is_chosen {
            table_name(member)
        } else {
            request.name
        };
        let inner = Request {
            file_name: member,
            name,
            options: &options,
            depth: request.depth + 1,
            ..*request
        };
        tables.extend(
            super::tables(unpacked(file, size)?.into(), &inner)
                .map_err(|problem| about(member, problem))?,
        );
    }
    if !others.is_empty() && !is_chosen {
        tables[0].notices.push(Notice::new(format!(
            "Left out {others} from the archive, as not being tables."
        )));
    }
    Ok(tables)
}
