//! Writes a command's tables to a file, a folder or standard output.

use std::collections::HashSet;
use std::fs;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use reins_formats::write::{self, OutputFormat, Sheet, Spool, WriteOptions};
use reins_script::wording::unused;
use reins_script::{Code, Problem, Script};

use super::{Inputs, LoadedTables};
use crate::{progress, script_file};

/// The status that shells give a program that Ctrl-C ended.
const INTERRUPTED: i32 = 130;

#[derive(clap::Args, Clone)]
#[command(next_help_heading = "Writing")]
pub(crate) struct Output {
    /// The file for the final table, in the format of its extension; or DIR/ for every table
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
    #[arg(long, help = format_help(), value_parser = OutputFormat::from_name, value_hint = clap::ValueHint::Other)]
    format: Option<OutputFormat>,
    /// Write CSV cells unchanged, even those that a spreadsheet would run as formulas
    #[arg(long)]
    pub exact: bool,
    /// Let the output replace a file that was read
    #[arg(long)]
    overwrite_input: bool,
    /// Put a table on a sheet of the workbook, in place of the script's own sheets; repeatable
    #[arg(long, value_name = "TABLE[=SHEET]")]
    to_sheet: Vec<String>,
    /// Colour the rows of a sheet's table that meet a condition; repeatable
    #[arg(long, value_name = "TABLE=CONDITION", value_parser = script_file::parse_assignment)]
    highlight: Vec<(String, String)>,
}

fn format_help() -> String {
    let mut names: Vec<String> = OutputFormat::all().map(OutputFormat::name).collect();
    let last = names.pop().unwrap_or_default();
    format!("{} or {last}, whatever the extension", names.join(", "))
}

impl Output {
    fn folder(&self) -> Option<&Path> {
        self.output.as_deref().filter(|path| {
            path.is_dir() || path.to_string_lossy().ends_with(std::path::is_separator)
        })
    }

    fn file(&self) -> Option<&Path> {
        self.output
            .as_deref()
            .filter(|path| self.folder().is_none() && *path != Path::new("-"))
    }

    pub(crate) fn path(&self) -> Option<PathBuf> {
        self.output.clone()
    }

    /// Beside the output, with its name.
    pub(crate) fn log_path(&self) -> PathBuf {
        let output: PathBuf = self
            .output
            .iter()
            .flat_map(|path| path.components())
            .collect();
        output.with_added_extension("log")
    }

    /// The script with the sheets and colours that the options name.
    pub(crate) fn name_outputs(&self, mut script: Script) -> Result<Script, Problem> {
        let output = |table: &str, sheet: Option<&str>| reins_script::Output {
            table: table.to_owned(),
            sheet: sheet.map(str::to_owned),
            highlight: None,
        };
        if !self.to_sheet.is_empty() {
            let named = self.to_sheet.iter().map(|text| match text.split_once('=') {
                Some((table, sheet)) => output(table, Some(sheet)),
                None => output(text, None),
            });
            script.outputs = named.collect();
        }
        for (table, condition) in &self.highlight {
            if script.outputs.iter().all(|known| known.table != *table) {
                script.outputs.push(output(table, None));
            }
            for known in script
                .outputs
                .iter_mut()
                .filter(|known| known.table == *table)
            {
                known.highlight = Some(condition.parse()?);
            }
        }
        Ok(script)
    }

    pub(crate) fn is_folder(&self) -> bool {
        self.folder().is_some()
    }

    pub(crate) fn options(&self) -> Result<WriteOptions, Problem> {
        let of_file = || {
            self.file()
                .map_or(Ok(OutputFormat::default()), OutputFormat::from_path)
        };
        Ok(WriteOptions {
            format: self.format.map_or_else(of_file, Ok)?,
            exact: self.exact,
            ..WriteOptions::default()
        })
    }

    /// A file in the folder for each run of `--each`. No run may replace what a later one reads.
    pub(crate) fn split_for_batches<'a>(
        &self,
        inputs: &Inputs,
        names: impl Iterator<Item = &'a str>,
    ) -> Result<Vec<Output>, Problem> {
        let folder = self.folder().ok_or_else(|| {
            Problem::new(
                Code::BadFile,
                "With --each, name a folder for the results: -o DIR/.",
            )
        })?;
        let (paths, inputs) = (
            paths_in(folder, names, self.options()?.format),
            inputs.paths(),
        );
        paths
            .iter()
            .try_for_each(|path| self.refuse_overwriting_input(&inputs, path))?;
        create_folder(folder)?;
        Ok(paths
            .into_iter()
            .map(|path| Output {
                output: Some(path),
                ..self.clone()
            })
            .collect())
    }

    /// The path, for a program other than Reins to write to.
    pub(crate) fn external_path(&self, inputs: &Inputs) -> Result<&Path, Problem> {
        let path = self.output.as_deref().unwrap_or(Path::new("-"));
        self.refuse_overwriting_input(&inputs.paths(), path)
            .map(|()| path)
    }

    pub(crate) fn takes_several(&self) -> bool {
        self.folder().is_some()
            || self
                .options()
                .is_ok_and(|options| options.format.holds_several_tables())
    }

    /// Whether a table that a run leaves is to be written.
    pub(super) fn takes(&self, script: &Script, table: &str, is_last: bool, json: bool) -> bool {
        match self.folder() {
            Some(_) => true,
            None if json && self.file().is_none() => false,
            None if self.takes_several() && !script.outputs.is_empty() => {
                script.outputs.iter().any(|output| output.table == table)
            }
            None => is_last,
        }
    }

    /// A place for a table that is written as it comes.
    pub(super) fn spool(&self) -> Result<Spool, Problem> {
        clean_up_on_interrupt();
        match (self.folder(), self.file()) {
            (Some(folder), _) => {
                create_folder(folder).and_then(|()| Spool::for_path(&folder.join(".table")))
            }
            (_, Some(path)) => Spool::for_path(path),
            _ => Spool::temporary().map_err(write::cannot_write),
        }
    }

    /// With `json`, nothing goes to standard output.
    pub(crate) fn write(
        &self,
        loaded: &LoadedTables,
        sheets: Vec<Sheet>,
        json: bool,
    ) -> Result<(), Problem> {
        self.write_all(loaded, sheets, &self.options()?, json)
    }

    pub(crate) fn write_all(
        &self,
        loaded: &LoadedTables,
        sheets: Vec<Sheet>,
        options: &WriteOptions,
        json: bool,
    ) -> Result<(), Problem> {
        let sheets: Vec<Sheet> = sheets
            .into_iter()
            .map(|sheet| loaded.labelled(sheet))
            .collect();
        let tables = sheets.as_slice();
        clean_up_on_interrupt();
        let spool = |tables: &[Sheet]| loaded.take_spool(&tables.first()?.name);
        let write_to = |path: &Path, tables: &[Sheet]| match spool(tables) {
            Some(spool) => spool.move_to(path),
            None => write::path(path, tables, options),
        };
        // Standard output may be the same terminal.
        let _spinner = self
            .file()
            .or(self.folder())
            .map(|_| progress::spinner("Writing"));
        if let Some(folder) = self.folder() {
            let paths = paths_in(
                folder,
                tables.iter().map(|sheet| sheet.name.as_str()),
                options.format,
            );
            paths
                .iter()
                .try_for_each(|path| self.refuse_overwriting_input(&loaded.paths, path))?;
            create_folder(folder)?;
            return paths
                .iter()
                .zip(tables)
                .try_for_each(|(path, table)| write_to(path, std::slice::from_ref(table)));
        }
        match self.file() {
            _ if tables.is_empty() => Ok(()),
            Some(path) => self
                .refuse_overwriting_input(&loaded.paths, path)
                .and_then(|()| write_to(path, tables)),
            None if json => Ok(()),
            None => {
                let mut pipe = Pipe { is_closed: false };
                let written = match spool(tables) {
                    Some(spool) => spool.copy_to(&mut pipe).map_err(write::cannot_write),
                    None => write::sheets_to(&mut pipe, tables, options),
                };
                written.or_else(|problem| if pipe.is_closed { Ok(()) } else { Err(problem) })
            }
        }
    }

    fn refuse_overwriting_input(&self, inputs: &[PathBuf], path: &Path) -> Result<(), Problem> {
        let target = fs::canonicalize(path)
            .ok()
            .filter(|target| target.is_file());
        if !self.overwrite_input
            && target.is_some()
            && inputs
                .iter()
                .any(|input| fs::canonicalize(input).ok() == target)
        {
            let message = format!(
                "{} is one of the files that were read. Choose another name, or pass --overwrite-input.",
                path.display()
            );
            return Err(Problem::new(Code::BadFile, message));
        }
        Ok(())
    }
}

fn clean_up_on_interrupt() {
    // It fails only if it has been set before.
    let _ = ctrlc::set_handler(|| write::abandon_and(|| std::process::exit(INTERRUPTED)));
}

fn create_folder(folder: &Path) -> Result<(), Problem> {
    fs::create_dir_all(folder).map_err(|error| {
        Problem::new(
            Code::BadFile,
            format!("{} cannot be made: {error}.", folder.display()),
        )
    })
}

/// A path for each table. They differ in more than letter case, which some systems ignore.
fn paths_in<'a>(
    folder: &Path,
    names: impl Iterator<Item = &'a str>,
    format: OutputFormat,
) -> Vec<PathBuf> {
    let mut taken = HashSet::new();
    let path = |name: &str| {
        let stem = unused(&write::safe_name(name), |stem| {
            taken.contains(&stem.to_lowercase())
        });
        taken.insert(stem.to_lowercase());
        folder.join(format!("{stem}.{}", format.extension()))
    };
    names.map(path).collect()
}

/// Standard output. A reader that closes it early, as `head` does, is no fault.
struct Pipe {
    is_closed: bool,
}

impl Write for Pipe {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        io::stdout()
            .write(bytes)
            .inspect_err(|error| self.is_closed = error.kind() == io::ErrorKind::BrokenPipe)
    }

    fn flush(&mut self) -> io::Result<()> {
        io::stdout()
            .flush()
            .inspect_err(|error| self.is_closed = error.kind() == io::ErrorKind::BrokenPipe)
    }
}
