//! Tables on disk. Cells are written once, in a file for each column, and shared by every version
//! that has them. A sort or filter adds only its list of rows, and an edit only its patch.

mod files;

use std::collections::{BTreeMap, HashMap, HashSet};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, Weak};
use std::{fs, io};

use polars_core::prelude::IdxCa;
use rayon::ThreadPoolBuilder;
use rayon::prelude::*;
use reins_table::{Column, Selection, Table, Values, WeakColumn};
use uuid::Uuid;

use crate::lock::lock;
use files::damaged_error;
pub(super) use files::sync_folder;

use crate::ledger::{Layer, LayerKind, Manifest, StoredColumn};

/// A column with more layers than this is slow to read, and is written out afresh.
const MOST_LAYERS: usize = 32;
const MANY_FILES: usize = 32;
/// So few cells take less time to write than to wait for.
const SHORT_COLUMN: usize = 100_000;

pub(crate) struct ColumnStore {
    folder: PathBuf,
    /// Only this program's own files are mapped into memory, since mapping checks nothing.
    is_own: bool,
    loaded: Mutex<Loaded>,
}

/// What is in memory already, so that versions share it there as they do on disk.
#[derive(Default)]
struct Loaded {
    columns: HashMap<Uuid, WeakColumn>,
    selections: HashMap<Uuid, Weak<IdxCa>>,
    /// Of the files that were written, or found whole, since the project was opened.
    sums: HashMap<Uuid, u32>,
}

/// What one file holds.
enum Content {
    Cells(Column),
    Rows(Selection),
}

impl ColumnStore {
    pub(crate) fn new(folder: PathBuf) -> ColumnStore {
        ColumnStore {
            folder,
            is_own: true,
            loaded: Mutex::default(),
        }
    }

    /// For files from elsewhere, such as an archive. All that is read from them is checked.
    pub(crate) fn foreign(folder: PathBuf) -> ColumnStore {
        ColumnStore {
            is_own: false,
            ..ColumnStore::new(folder)
        }
    }

    pub(crate) fn path(&self, file: Uuid) -> PathBuf {
        self.folder.join(file.to_string())
    }

    /// Writes what the disk lacks of a table. When this returns, it would survive a power cut.
    pub(crate) fn save(&self, table: &Table) -> io::Result<Manifest> {
        lock(&self.loaded)
            .columns
            .retain(|_, column| column.is_alive());
        lock(&self.loaded)
            .selections
            .retain(|_, rows| rows.strong_count() > 0);
        // Decides the columns' types in parallel, before they are asked for one by one.
        table.schema();
        let mut contents = HashMap::new();
        let mut manifest = Manifest {
            sums: BTreeMap::new(),
            height: table.height(),
            headerless: table.headerless,
            total_rows: table.total_rows.clone(),
            row_ids: table
                .row_ids()
                .map(|rows| self.describe_rows(rows, &mut contents)),
            columns: table
                .columns()
                .iter()
                .map(|c| self.describe_column(c, &mut contents))
                .collect(),
        };
        contents.retain(|file, _| !self.path(*file).exists());
        let write = |(file, content): (&Uuid, &Content)| self.write(*file, content);
        // Each file waits for the disk, which serves many such waits at once. A long column is
        // copied to be written, so memory allows only a few.
        let cores = rayon::current_num_threads();
        let threads = if table.height() < SHORT_COLUMN {
            MANY_FILES
        } else {
            2 * cores
        };
        if contents.len() > threads {
            let pool = ThreadPoolBuilder::new()
                .num_threads(threads)
                .build()
                .map_err(io::Error::other)?;
            pool.install(|| contents.par_iter().try_for_each(write))?;
        } else {
            contents.par_iter().try_for_each(write)?;
        }
        files::sync_folder(&self.folder)?;
        let files: HashSet<Uuid> = manifest.files().collect();
        let summed = files
            .par_iter()
            .map(|file| Ok((*file, self.checksum(*file)?)));
        manifest.sums = summed.collect::<io::Result<_>>()?;
        Ok(manifest)
    }

    fn checksum(&self, file: Uuid) -> io::Result<u32> {
        if let Some(known) = lock(&self.loaded).sums.get(&file) {
            return Ok(*known);
        }
        let sum = files::checksum(&self.path(file))?;
        lock(&self.loaded).sums.insert(file, sum);
        Ok(sum)
    }

    /// Whether any of a table's files is missing, or not as they were written.
    pub(crate) fn is_damaged(&self, manifest: &Manifest) -> bool {
        let is_damaged = |file: &Uuid| match manifest.sums.get(file) {
            Some(sum) => self.checksum(*file).ok() != Some(*sum),
            None => !self.path(*file).exists(),
        };
        let files: HashSet<Uuid> = manifest.files().collect();
        files.par_iter().any(is_damaged)
    }

    /// Makes the next look at each file a fresh one.
    pub(crate) fn forget(&self) {
        *lock(&self.loaded) = Loaded::default();
    }

    /// Writes the damaged files of `lost` from `table`, if that gives the bytes that they had.
    pub(crate) fn restore(
        &self,
        lost: &Manifest,
        table: &Table,
        scratch: &Path,
    ) -> io::Result<bool> {
        let folder = tempfile::tempdir_in(scratch)?;
        let spare = ColumnStore::new(folder.path().to_owned());
        let again = spare.save(table)?;
        let pairs = || lost.files().zip(again.files());
        let is_same = lost.height == again.height
            && lost
                .roots()
                .map(|(name, _)| name)
                .eq(again.roots().map(|(name, _)| name))
            && lost.files().count() == again.files().count()
            && pairs().all(|(old, new)| {
                lost.sums
                    .get(&old)
                    .is_none_or(|sum| *sum == again.sums[&new])
            });
        if !is_same {
            return Ok(false);
        }
        for (old, new) in pairs() {
            if files::checksum(&self.path(old)).ok() != Some(again.sums[&new]) {
                let copy = |out: &mut dyn io::Write| {
                    io::copy(&mut fs::File::open(spare.path(new))?, out).map(drop)
                };
                files::write_whole(&self.path(old), copy)?;
                lock(&self.loaded).sums.remove(&old);
            }
        }
        files::sync_folder(&self.folder).map(|()| true)
    }

    fn describe_rows(&self, rows: &Selection, contents: &mut HashMap<Uuid, Content>) -> Uuid {
        let selections = &mut lock(&self.loaded).selections;
        let known = selections
            .iter()
            .find(|(_, known)| known.as_ptr() == Arc::as_ptr(rows));
        let file = known.map_or_else(Uuid::new_v4, |(file, _)| *file);
        selections.insert(file, Arc::downgrade(rows));
        contents.insert(file, Content::Rows(rows.clone()));
        file
    }

    fn describe_column(
        &self,
        column: &Column,
        contents: &mut HashMap<Uuid, Content>,
    ) -> StoredColumn {
        if column.layers().count() > MOST_LAYERS {
            let flat = column.materialise().with_id(column.id());
            return self.describe_column(&flat, contents);
        }
        let mut layers = Vec::new();
        for layer in column.layers() {
            let (id, reading) = (layer.id(), layer.reading());
            lock(&self.loaded).columns.insert(id, layer.downgrade());
            let kind = match (layer.selection(), layer.patch()) {
                (Some((_, rows)), _) => LayerKind::Rows {
                    file: self.describe_rows(rows, contents),
                },
                (_, Some(_)) => LayerKind::Patch { reading },
                _ if layer.is_as_typed() => LayerKind::Text { reading },
                _ => LayerKind::Values { unit: layer.unit() },
            };
            if layer.selection().is_none() {
                contents.insert(id, Content::Cells(layer.clone()));
            }
            layers.push(Layer { id, kind });
        }
        layers.reverse();
        StoredColumn {
            name: column.name().to_owned(),
            order: column.order().cloned(),
            layers,
        }
    }

    fn write(&self, file: Uuid, content: &Content) -> io::Result<()> {
        files::write_whole(&self.path(file), |out| match content {
            Content::Rows(rows) => files::write_rows(out, rows),
            Content::Cells(column) => match column.patch() {
                Some((_, patch)) => Ok(serde_json::to_writer(out, patch)?),
                None if column.is_as_typed() => files::write_text(out, column.text()),
                None => {
                    let series = column.values().series();
                    match series.str() {
                        Ok(text) => files::write_text(out, &text.into()),
                        Err(_) => files::write_series(out, vec![series]),
                    }
                }
            },
        })
    }

    pub(crate) fn load(&self, manifest: &Manifest) -> io::Result<Table> {
        Table::check_size(manifest.height, manifest.columns.len()).map_err(damaged_error)?;
        if self.is_damaged(manifest) {
            return Err(damaged_error("a file is missing or changed"));
        }
        let row_ids = manifest
            .row_ids
            .map(|file| self.load_rows(file))
            .transpose()?;
        let columns = manifest.columns.iter().map(|stored| {
            let mut layers = stored.layers.iter();
            let column =
                layers.try_fold(None, |under, layer| self.load_layer(layer, under).map(Some))?;
            let column = column.ok_or_else(|| damaged_error("a column has no cells"))?;
            Ok(column
                .with_name(&stored.name)
                .with_order(stored.order.clone()))
        });
        let columns = columns.collect::<io::Result<Vec<_>>>()?;
        let mut lengths = columns
            .iter()
            .map(Column::len)
            .chain(row_ids.as_ref().map(|r| r.len()));
        if lengths.any(|length| length != manifest.height) {
            return Err(damaged_error("its columns differ in length"));
        }
        let mut table = Table::with_height(manifest.height, columns).with_row_ids(row_ids);
        table.headerless = manifest.headerless;
        let total_rows = manifest.total_rows.iter().copied();
        table.total_rows = total_rows
            .filter(|row| (*row as usize) < manifest.height)
            .collect();
        Ok(table)
    }

    fn load_layer(&self, layer: &Layer, under: Option<Column>) -> io::Result<Column> {
        if let Some(column) = lock(&self.loaded)
            .columns
            .get(&layer.id)
            .and_then(WeakColumn::upgrade)
        {
            return Ok(column);
        }
        let path = self.path(layer.id);
        let column = match (&layer.kind, under) {
            (LayerKind::Text { reading }, None) => {
                let series = files::read_one(&path, self.is_own)?;
                Column::with_reading("", series.str().map_err(damaged_error)?.into(), *reading)
            }
            (LayerKind::Values { unit }, None) => {
                let series = files::read_one(&path, self.is_own)?;
                let is_blank = series.str().is_ok() && series.null_count() == series.len();
                let values = if is_blank {
                    Values::blank(series.len())
                } else {
                    Values::from_series(series)
                };
                Column::in_unit("", values, *unit)
            }
            (LayerKind::Patch { reading }, Some(under)) => {
                under.with_patch(serde_json::from_slice(&fs::read(path)?)?, *reading)
            }
            (LayerKind::Rows { file }, Some(under)) => {
                let rows = self.load_rows(*file)?;
                if !self.is_own && rows.iter().flatten().any(|row| row as usize >= under.len()) {
                    return Err(damaged_error("it names a row that does not exist"));
                }
                under.select_rows(&mut |_| rows.clone())
            }
            _ => return Err(damaged_error("a column's layers are out of order")),
        };
        let column = column.with_id(layer.id);
        lock(&self.loaded)
            .columns
            .insert(layer.id, column.downgrade());
        Ok(column)
    }

    fn load_rows(&self, file: Uuid) -> io::Result<Selection> {
        if let Some(rows) = lock(&self.loaded)
            .selections
            .get(&file)
            .and_then(Weak::upgrade)
        {
            return Ok(rows);
        }
        let rows = Arc::new(files::read_rows(&self.path(file), self.is_own)?);
        if !self.is_own {
            let last = rows.iter().flatten().max().unwrap_or(0);
            Table::check_size(last as usize, 1).map_err(damaged_error)?;
        }
        lock(&self.loaded)
            .selections
            .insert(file, Arc::downgrade(&rows));
        Ok(rows)
    }

    /// Deletes every file that none of the manifests needs. No table may be being saved.
    pub(crate) fn retain<'a>(
        &self,
        manifests: impl Iterator<Item = &'a Manifest>,
    ) -> io::Result<()> {
        let needed: HashSet<Uuid> = manifests.flat_map(Manifest::files).collect();
        for entry in fs::read_dir(&self.folder)? {
            let entry = entry?;
            let file = entry
                .file_name()
                .to_str()
                .and_then(|name| name.parse().ok());
            if !file.is_some_and(|file| needed.contains(&file)) {
                fs::remove_file(entry.path())?;
            }
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests;
