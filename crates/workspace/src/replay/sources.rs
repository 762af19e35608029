//! A project's tables as the sources of a replay, and what it fits as versions again.

use std::path::PathBuf;

use reins_formats::read::{self, FoundTable, ReadOptions};
use reins_replay::{FittedTable, Source};
use reins_script::{Code, Problem};
use uuid::Uuid;

use crate::ledger::{FileReading, Ledger, StoredVersion};
use crate::storage::{Storage, read_contents};
use crate::tables::save_read_table;
use crate::{Error, Result};

pub(crate) enum Origin {
    /// A file whose tables nothing has changed, so that it can be read as a script reads it.
    File {
        upload: Uuid,
        /// How each of its tables in the project was read. With none, all of it counts.
        readings: Vec<ReadOptions>,
        /// The input that it is known to stand for.
        table: Option<String>,
    },
    /// A table that is taken as it is.
    Version { id: Uuid, table: String },
}

impl Origin {
    pub(crate) fn whole_file(upload: Uuid) -> Origin {
        Origin::File {
            upload,
            readings: Vec::new(),
            table: None,
        }
    }

    fn upload(&self) -> Option<Uuid> {
        match self {
            Origin::File { upload, .. } => Some(*upload),
            Origin::Version { .. } => None,
        }
    }

    pub(crate) fn source(&self, storage: &Storage, ledger: &Ledger) -> Result<Source<'static>> {
        match self {
            Origin::File {
                upload,
                readings,
                table,
            } => {
                let file = ledger.kept_uploads().find(|file| file.id == *upload);
                let name = &file.ok_or(Error::NotFound("file"))?.name;
                Ok(Source {
                    table: table.clone(),
                    ..file_source(name, storage.upload_path(*upload), readings.clone())
                })
            }
            Origin::Version { id, table } => {
                let loaded = storage.load_tables(ledger, &[*id])?;
                let found =
                    FoundTable::new(table, loaded.table(table)?.clone(), &ReadOptions::default());
                Ok(Source {
                    name: format!("{table}.table"),
                    table: None,
                    modified: None,
                    read: Box::new(move |_| Ok(vec![found.clone()])),
                })
            }
        }
    }
}

/// What the person chose about reading the file goes before what a script remembers, and a table
/// of it that they removed or changed is not offered again.
pub(crate) fn file_source(
    name: &str,
    path: PathBuf,
    readings: Vec<ReadOptions>,
) -> Source<'static> {
    let file = name.to_owned();
    let read = move |options: &ReadOptions| {
        let options = match readings.as_slice() {
            [only] => ReadOptions {
                stack: false,
                ..options.override_with(only)?
            },
            _ => options.clone(),
        };
        let (bytes, _room) = read_contents(&file, &path)
            .map_err(|error| Problem::new(Code::BadFile, error.to_string()))?;
        let mut tables = read::bytes(&file, bytes, &options)?;
        let is_offered =
            |found: &FoundTable| readings.iter().any(|own| own.overlaps(&found.options));
        if tables.iter().any(is_offered) {
            tables.retain(is_offered);
        }
        Ok(tables)
    };
    Source {
        name: name.to_owned(),
        table: None,
        modified: None,
        read: Box::new(read),
    }
}

fn untouched_reading<'l>(ledger: &Ledger, version: &'l StoredVersion) -> Option<&'l FileReading> {
    let is_kept = |id: Uuid| ledger.kept_uploads().any(|file| file.id == id);
    version
        .reading
        .as_ref()
        .filter(|reading| reading.uploads().all(is_kept))
}

/// A file that holds just one of the `bound` tables goes on standing for it.
pub(super) fn find_origins(
    ledger: &Ledger,
    versions: &[Uuid],
    bound: &[&str],
) -> Result<Vec<Origin>> {
    let mut origins = Vec::new();
    for id in versions {
        let version = ledger.version(*id)?;
        let Some(reading) = untouched_reading(ledger, version) else {
            origins.push(Origin::Version {
                id: *id,
                table: version.table.clone(),
            });
            continue;
        };
        for (upload, options) in reading.parts() {
            match origins
                .iter_mut()
                .find(|origin| origin.upload() == Some(upload))
            {
                Some(Origin::File {
                    readings, table, ..
                }) => {
                    readings.push(options);
                    table.take_if(|table| *table != version.table);
                }
                _ => origins.push(Origin::File {
                    upload,
                    readings: vec![options],
                    table: bound
                        .contains(&version.table.as_str())
                        .then(|| version.table.clone()),
                }),
            }
        }
    }
    Ok(origins)
}

/// Whether the project has this very table already.
pub(super) fn is_at_hand(origins: &[Origin], fitted: &FittedTable) -> bool {
    let is_itself = |origin: &Origin| matches!(origin, Origin::Version { table, .. } if *table == fitted.found.name);
    fitted.found.notices.is_empty()
        && matches!(fitted.parts[..], [(only, _)] if is_itself(&origins[only]))
}

/// Whether a version is one of the plain readings that a fitted table takes the place of.
pub(super) fn is_taken_in(
    ledger: &Ledger,
    origins: &[Origin],
    fitted: &FittedTable,
    id: Uuid,
) -> bool {
    let reading = ledger
        .version(id)
        .ok()
        .and_then(|version| version.reading.as_ref());
    reading.is_some_and(|reading| {
        let is_part = |(source, options): &(usize, ReadOptions)| {
            origins[*source].upload() == Some(reading.upload) && options.overlaps(&reading.options)
        };
        fitted.parts.iter().any(is_part)
    })
}

pub(crate) fn save_fitted_table(
    storage: &Storage,
    origins: &[Origin],
    fitted: &FittedTable,
) -> Result<StoredVersion> {
    let (mut uploads, mut sources) = (Vec::new(), Vec::new());
    for (source, _) in &fitted.parts {
        match &origins[*source] {
            Origin::File { upload, .. } if uploads.contains(upload) => {}
            Origin::File { upload, .. } => uploads.push(*upload),
            Origin::Version { id, .. } => sources.push(*id),
        }
    }
    // A table with an edited part cannot be read from its files again.
    let Some((first, others)) = uploads.split_first().filter(|_| sources.is_empty()) else {
        let version = storage.save_table(&fitted.found.name, &fitted.found.table)?;
        return Ok(StoredVersion { sources, ..version });
    };
    let mut version = save_read_table(storage, *first, fitted.found.clone())?;
    if let Some(reading) = &mut version.reading {
        (reading.others, reading.input) = (others.to_vec(), Some(fitted.input.clone()));
        let part = |(at, how): &(usize, ReadOptions)| Some((origins[*at].upload()?, how.clone()));
        if fitted.input.several {
            reading.parts = fitted.parts.iter().filter_map(part).collect();
        }
    }
    Ok(StoredVersion { sources, ..version })
}
