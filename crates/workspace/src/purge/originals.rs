//! The uploaded files that held a purged column. A delimited text is written again without it. Any
//! other kind goes, since it may keep a value in places that Reins does not read.

use std::collections::BTreeSet;
use std::io::Write;
use std::sync::Arc;

use csv::{ByteRecord, ReaderBuilder, WriterBuilder};
use reins_formats::read::{self, FoundTable, Notice, ReadOptions};
use reins_script::wording::listed;
use reins_table::Table;
use serde::Serialize;
use utoipa::ToSchema;
use uuid::Uuid;

use super::hashes::ValueHashes;
use super::reach::{PurgedColumns, affected_uploads, first_affected_version};
use crate::Result;
use crate::ledger::{Ledger, Upload};
use crate::storage::{Storage, read_contents};

#[derive(Serialize, ToSchema)]
pub(crate) struct PurgedFile {
    /// It can be downloaded by this until the purge.
    id: Uuid,
    name: String,
    /// It cannot be written again without the column, so all of it goes.
    erased: bool,
}

/// A file without the columns, and what reading it as before says.
struct RewrittenFile {
    bytes: Vec<u8>,
    options: ReadOptions,
    notices: Vec<Notice>,
}

pub(super) fn plan(
    storage: &Storage,
    ledger: &Ledger,
    purged: &PurgedColumns,
    hashes: &ValueHashes,
) -> Result<Vec<PurgedFile>> {
    let planned = |old: Upload| {
        Ok(PurgedFile {
            erased: rewrite(storage, ledger, purged, hashes, &old)?.is_none(),
            id: old.id,
            name: old.name,
        })
    };
    affected_uploads(ledger, purged)
        .into_iter()
        .map(planned)
        .collect()
}

/// Says what became of the files, in sentences that each start with a space.
pub(super) fn replace(
    storage: &Storage,
    ledger: &mut Ledger,
    purged: &PurgedColumns,
    hashes: &ValueHashes,
) -> Result<String> {
    let (mut rewritten, mut erased) = (Vec::new(), Vec::new());
    for old in affected_uploads(ledger, purged) {
        let Some(file) = rewrite(storage, ledger, purged, hashes, &old)? else {
            relink_versions(ledger, purged, old.id, None);
            erased.push(old.name);
            continue;
        };
        let (incoming, mut out) = storage.create_incoming(&old.name)?;
        out.write_all(&file.bytes)?;
        let new = Upload::new(old.name.clone(), &file.bytes);
        storage.keep_upload(incoming, new.id)?;
        relink_versions(ledger, purged, old.id, Some((new.id, &file)));
        ledger.uploads.push(Arc::new(new));
        rewritten.push(old.name);
    }
    let told = [
        (rewritten, "Took it out of"),
        (erased, "Erased the original"),
    ];
    let told = told.iter().filter(|(files, _)| !files.is_empty());
    Ok(told
        .map(|(files, fate)| format!(" {fate} {}.", listed(files)))
        .collect())
}

/// Points the versions that were read from `old` at what takes its place, if anything does.
fn relink_versions(
    ledger: &mut Ledger,
    purged: &PurgedColumns,
    old: Uuid,
    new: Option<(Uuid, &RewrittenFile)>,
) {
    for version in &mut ledger.versions {
        let names = purged.get(&version.id);
        let stays = |name: &String| names.is_none_or(|names| !names.contains(name));
        let reading = Arc::make_mut(version).reading.as_mut();
        // The options stay even without the file, for saved scripts to read the next one.
        if let Some(reading) = reading.filter(|reading| reading.uploads().any(|id| id == old)) {
            // The old notices may quote the column.
            let same = new.filter(|(_, file)| file.options == reading.options);
            reading.notices = same.map_or(Vec::new(), |(_, file)| file.notices.clone());
            reading.labels.retain(|name, _| stays(name));
            reading.totals.retain(|name, _| stays(name));
            for id in [&mut reading.upload]
                .into_iter()
                .chain(&mut reading.others)
                .chain(reading.parts.iter_mut().map(|(id, _)| id))
                .filter(|id| **id == old)
            {
                *id = new.map_or(old, |(id, _)| id);
            }
        }
    }
    for upload in ledger.uploads.iter_mut().filter(|upload| upload.id == old) {
        Arc::make_mut(upload).erased = true;
    }
}

/// The new file is kept only if it reads as the same table, less the columns.
fn rewrite(
    storage: &Storage,
    ledger: &Ledger,
    purged: &PurgedColumns,
    hashes: &ValueHashes,
    old: &Upload,
) -> Result<Option<RewrittenFile>> {
    let holder = first_affected_version(ledger, purged, old);
    let Some((version, reading)) =
        holder.and_then(|version| Some((version, version.reading.as_ref()?)))
    else {
        return Ok(None);
    };
    let names = &purged[&version.id];
    let read = |bytes: &[u8]| {
        let tables = read::bytes(&old.name, bytes.to_vec(), &reading.options).ok()?;
        <[FoundTable; 1]>::try_from(tables)
            .ok()
            .map(|[found]| found)
    };
    let (bytes, _room) = read_contents(&old.name, &storage.upload_path(old.id))?;
    // A replay may have given the column another name than this file has for it.
    let source = reading
        .input
        .as_ref()
        .and_then(|input| input.source.as_ref());
    let has_them = |found: &FoundTable| {
        names
            .iter()
            .all(|name| found.table.position(name).is_some() || Some(name) == source)
    };
    Ok(read(&bytes).filter(has_them).and_then(|found| {
        let bytes = without_columns(&bytes, &found, names, hashes)?;
        let (rest, again) = (found.table.without(&Vec::from_iter(names)), read(&bytes)?);
        is_same_table(&again.table, &rest).then(|| RewrittenFile {
            bytes,
            options: reading.options.clone(),
            notices: again.notices,
        })
    }))
}

fn is_same_table(a: &Table, b: &Table) -> bool {
    let mut pairs = a.columns().iter().zip(b.columns());
    (a.height(), a.width()) == (b.height(), b.width())
        && (a.headerless || a.names().eq(b.names()))
        && pairs.all(|(a, b)| (0..a.len()).all(|row| a.cell(row) == b.cell(row)))
}

/// `None` if it is not plain delimited text, or a title or a note holds one of the values.
fn without_columns(
    bytes: &[u8],
    found: &FoundTable,
    names: &BTreeSet<String>,
    hashes: &ValueHashes,
) -> Option<Vec<u8>> {
    let &[delimiter] = found.source.delimiter.as_ref()?.as_bytes() else {
        return None;
    };
    let table = &found.table;
    let gone: Vec<_> = names
        .iter()
        .filter_map(|name| table.position(name))
        .collect();
    let mut reader = ReaderBuilder::new()
        .delimiter(delimiter)
        .has_headers(false)
        .flexible(true)
        .from_reader(bytes);
    let mut writer = WriterBuilder::new()
        .delimiter(delimiter)
        .flexible(true)
        .from_writer(Vec::new());
    let (mut record, mut row) = (ByteRecord::new(), 0);
    while reader.read_byte_record(&mut record).ok()? {
        let is_title = record.len() == 1;
        let kept = || {
            record
                .iter()
                .enumerate()
                .filter(|(at, _)| is_title || !gone.contains(at))
        };
        let is_cell = |(at, field): (usize, &[u8])| {
            let cell = table.columns().get(at).map(|column| column.cell(row));
            cell.unwrap_or_default().as_bytes() == field
        };
        if row < table.height() && !is_title && kept().all(is_cell) {
            row += 1;
        } else if kept().any(|(_, field)| hashes.occur_in(&String::from_utf8_lossy(field))) {
            return None;
        }
        writer.write_record(kept().map(|(_, field)| field)).ok()?;
    }
    writer.into_inner().ok().filter(|_| row == table.height())
}
