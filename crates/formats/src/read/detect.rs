//! Hands a file to the format that recognises it, unpacking and decoding it as needed.

use std::panic::{AssertUnwindSafe, catch_unwind};

use polars_buffer::Buffer;
use reins_script::Problem;

use super::{decode, unsupported};
use crate::archive::{self, Members};
use crate::format::{FileFormat, ReadResult, Reader};
use crate::formats::{FORMATS, delimited};
use crate::found::{FormatName, FoundTable, Notice};
use crate::message::{bad_file, in_file};
use crate::request::{ReadRequest, table_name};
use crate::{budget, limits};

const MOST_ARCHIVES: usize = 2;

/// Gives at least one table.
pub fn read_tables(bytes: Buffer<u8>, request: &ReadRequest) -> ReadResult {
    limits::check_bytes(bytes.len() as u64)?;
    if request.portion.is_some_and(|own| own.head.is_some()) {
        return read_text(&bytes, request);
    }
    for format in FORMATS.iter().rev() {
        if let Reader::Binary { sniff, read } = format.reader
            && sniff(&bytes)
        {
            let tables = catch_panic(|| read(bytes, request))?;
            return finish_tables(tables, format, request);
        }
    }
    unsupported::refuse_binary(&bytes)?;
    if archive::is_gzip(&bytes) {
        read_gzip(&bytes, request)
    } else if archive::is_zip(&bytes) {
        read_zip(&bytes, request)
    } else {
        read_text(&bytes, request)
    }
}

/// The libraries for binary formats panic on some damaged files.
fn catch_panic(read: impl FnOnce() -> ReadResult) -> ReadResult {
    catch_unwind(AssertUnwindSafe(read)).unwrap_or_else(|_| {
        Err(bad_file(
            "It is damaged, or holds something that Reins does not read. Try saving it as CSV.",
        ))
    })
}

/// Holds what a format gave to at least one table and at most the limit, and names the format.
fn finish_tables(
    mut tables: Vec<FoundTable>,
    format: &FileFormat,
    request: &ReadRequest,
) -> ReadResult {
    limits::check_table_count(tables.len())?;
    if tables.is_empty() {
        tables.push(FoundTable::empty(request));
    }
    for found in &mut tables {
        found.source.format = FormatName(format.name);
    }
    Ok(tables)
}

fn read_text(bytes: &Buffer<u8>, request: &ReadRequest) -> ReadResult {
    // For a file that is not packed, the caller claims the memory.
    let claim = (request.depth > 0).then(|| budget::claim_text(bytes));
    let _claim = claim.transpose()?;
    let decoded = decode::decode(bytes, request.options)?;
    let is_known = request.portion.is_some_and(|own| own.head.is_some());
    if !is_known {
        unsupported::refuse_text(&decoded.text, request)?;
    }
    let recognise = |format: &'static FileFormat| match format.reader {
        Reader::Text { sniff, read } if sniff(&decoded.text, request) => Some((format, read)),
        _ => None,
    };
    let recognised = match is_known {
        true => recognise(&delimited::FORMAT),
        false => FORMATS.iter().rev().find_map(recognise),
    };
    let (format, read) = recognised.expect("any text can be read as delimited");
    let mut tables = finish_tables(read(decoded.text, request)?, format, request)?;
    for found in &mut tables {
        found.source.encoding = Some(decoded.encoding.name().to_owned());
        found.notices.splice(0..0, decoded.notice.clone());
    }
    Ok(tables)
}

fn nested_too_deeply() -> Problem {
    limits::too_large("It is an archive inside others", "two archives deep")
}

fn read_gzip(bytes: &[u8], request: &ReadRequest) -> ReadResult {
    if request.depth >= MOST_ARCHIVES {
        return Err(nested_too_deeply());
    }
    let inner = ReadRequest {
        depth: request.depth + 1,
        ..*request
    };
    read_tables(archive::gunzip(bytes)?.into(), &inner)
}

/// The tables of every file in the archive, or of the chosen one.
fn read_zip(bytes: &[u8], request: &ReadRequest) -> ReadResult {
    let mut zip = archive::open(bytes)?;
    let chosen = request.options.member.as_deref();
    if request.depth > 0 && chosen.is_some() || request.depth >= MOST_ARCHIVES {
        return Err(nested_too_deeply());
    }
    let Members { selected, left_out } = archive::select_members(&zip, chosen)?;
    let names_members = chosen.is_some() || selected.len() > 1;
    let mut tables = Vec::new();
    for (index, member) in &selected {
        let options = request
            .options
            .with(|options| options.member = names_members.then(|| member.clone()));
        let inner = ReadRequest {
            file_name: member,
            name: if names_members {
                table_name(member)
            } else {
                request.name
            },
            options: &options,
            depth: request.depth + 1,
            ..*request
        };
        let bytes = archive::unpack_member(&mut zip, *index)?;
        tables
            .extend(read_tables(bytes.into(), &inner).map_err(|problem| in_file(member, problem))?);
    }
    for found in &mut tables {
        found.source.members = zip.file_names().flatten().map(Into::into).collect();
    }
    if !left_out.is_empty() && chosen.is_none() {
        tables[0].notices.push(Notice::new(format!(
            "Left out {left_out} from the archive, as not being tables."
        )));
    }
    Ok(tables)
}
