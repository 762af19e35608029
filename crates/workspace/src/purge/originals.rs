//! The uploaded files that held a purged column. A delimited text is written again without it. Any
//! other kind goes, since it may keep a value in places that Reins does not read.

use std::collections::BTreeSet;
use std::io::Write;
use std::sync::Arc;

use csv::{ByteRecord, ReaderBuilder, WriterBuilder};
use reins_formats::read::{self, Found, Notice, ReadOptions};
use reins_script::wording::listed;
use reins_table::Table;
use serde::Serialize;
use utoipa::ToSchema;
use uuid::Uuid;

use super::reach::Doomed;
use super::secrets::Secrets;
use crate::ledger::{Ledger, StoredVersion, Upload};
use crate::transfer::contents;
use crate::{Project, Result};

#[derive(Serialize, ToSchema)]
pub struct PurgedFile {
    /// It can be downloaded by this until the purge.
    id: Uuid,
    name: String,
    /// It cannot be written again without the column, so all of it goes.
    erased: bool,
}

/// A file without the columns, and what reading it as before says.
struct Rewritten {
    bytes: Vec<u8>,
    options: ReadOptions,
    notices: Vec<Notice>,
}

fn first_holder<'a>(
    ledger: &'a Ledger,
    doomed: &Doomed,
    upload: &Upload,
) -> Option<&'a StoredVersion> {
    let mut versions = ledger.versions.iter().map(Arc::as_ref);
    versions.find(|version| {
        doomed
            .get(&version.id)
            .is_some_and(|names| !names.is_empty())
            && version
                .reading
                .as_ref()
                .is_some_and(|reading| reading.upload == upload.id)
    })
}

pub fn holders(ledger: &Ledger, doomed: &Doomed) -> Vec<Upload> {
    let holds = |upload: &&Upload| first_holder(ledger, doomed, upload).is_some();
    ledger.kept_uploads().filter(holds).cloned().collect()
}

/// Points the versions that were read from `old` at what takes its place, if anything does.
fn repoint(ledger: &mut Ledger, doomed: &Doomed, old: Uuid, new: Option<(Uuid, &Rewritten)>) {
    for version in &mut ledger.versions {
        let names = doomed.get(&version.id);
        let stays = |name: &String| names.is_none_or(|names| !names.contains(name));
        let reading = Arc::make_mut(version).reading.as_mut();
        // The options stay even without the file, for saved scripts to read the next one.
        if let Some(reading) = reading.filter(|reading| reading.upload == old) {
            // The old notices may quote the column.
            let same = new.filter(|(_, file)| file.options == reading.options);
            reading.notices = same.map_or(Vec::new(), |(_, file)| file.notices.clone());
            reading.labels.retain(|name, _| stays(name));
            reading.totals.retain(|name, _| stays(name));
            reading.upload = new.map_or(old, |(id, _)| id);
        }
    }
    for upload in ledger.uploads.iter_mut().filter(|upload| upload.id == old) {
        Arc::make_mut(upload).erased = true;
    }
}

impl Project {
    pub(super) fn plan_originals(
        &self,
        ledger: &Ledger,
        doomed: &Doomed,
        secrets: &Secrets,
    ) -> Result<Vec<PurgedFile>> {
        let planned = |old: Upload| {
            Ok(PurgedFile {
                erased: self.rewrite(ledger, doomed, secrets, &old)?.is_none(),
                id: old.id,
                name: old.name,
            })
        };
        holders(ledger, doomed).into_iter().map(planned).collect()
    }

    /// Says what became of the files, in sentences that each start with a space.
    pub(super) fn replace_originals(
        &self,
        ledger: &mut Ledger,
        doomed: &Doomed,
        secrets: &Secrets,
    ) -> Result<String> {
        let (mut rewritten, mut erased) = (Vec::new(), Vec::new());
        for old in holders(ledger, doomed) {
            let Some(file) = self.rewrite(ledger, doomed, secrets, &old)? else {
                repoint(ledger, doomed, old.id, None);
                erased.push(old.name);
                continue;
            };
            let (incoming, mut out) = self.workspace.incoming(&old.name)?;
            out.write_all(&file.bytes)?;
            let new = Upload::new(old.name.clone(), &file.bytes);
            self.keep_upload(incoming, new.id)?;
            repoint(ledger, doomed, old.id, Some((new.id, &file)));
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

    /// The new file is kept only if it reads as the same table, less the columns.
    fn rewrite(
        &self,
        ledger: &Ledger,
        doomed: &Doomed,
        secrets: &Secrets,
        old: &Upload,
    ) -> Result<Option<Rewritten>> {
        let holder = first_holder(ledger, doomed, old);
        let Some((version, reading)) =
            holder.and_then(|version| Some((version, version.reading.as_ref()?)))
        else {
            return Ok(None);
        };
        let names = &doomed[&version.id];
        let read = |bytes: &[u8]| {
            let tables = read::bytes(&old.name, bytes.to_vec(), &reading.options)
                .ok()?
                .tables;
            <[Found; 1]>::try_from(tables).ok().map(|[found]| found)
        };
        let (bytes, _room) = contents(&old.name, &self.upload_path(old.id))?;
        Ok(read(&bytes).and_then(|found| {
            let bytes = without_columns(&bytes, &found, names, secrets)?;
            let (rest, again) = (found.table.without(&Vec::from_iter(names)), read(&bytes)?);
            is_same(&again.table, &rest).then(|| Rewritten {
                bytes,
                options: reading.options.clone(),
                notices: again.notices,
            })
        }))
    }
}

fn is_same(a: &Table, b: &Table) -> bool {
    let mut pairs = a.columns().iter().zip(b.columns());
    (a.height(), a.width()) == (b.height(), b.width())
        && (a.headerless || a.names().eq(b.names()))
        && pairs.all(|(a, b)| (0..a.len()).all(|row| a.cell(row) == b.cell(row)))
}

/// `None` if it is not plain delimited text, or a title or a note holds one of the values.
fn without_columns(
    bytes: &[u8],
    found: &Found,
    names: &BTreeSet<String>,
    secrets: &Secrets,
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
        } else if kept().any(|(_, field)| secrets.are_in(&String::from_utf8_lossy(field))) {
            return None;
        }
        writer.write_record(kept().map(|(_, field)| field)).ok()?;
    }
    writer.into_inner().ok().filter(|_| row == table.height())
}
