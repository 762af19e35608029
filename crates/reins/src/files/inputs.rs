//! Reads the files named on the command line into tables.

use std::ffi::OsString;
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use reins_formats::read::{self, FoundTable, MappedFile, ReadOptions};
use reins_script::wording::listed;
use reins_script::{Code, Input, Problem, Script};

use super::LoadedTables;
use super::reading::ReadingFlags;
use crate::progress;

#[derive(clap::Args)]
pub(crate) struct Inputs {
    /// A table is named after its file; NAME=FILE names it otherwise, and - is standard input
    #[arg(required = true, value_name = "FILE")]
    files: Vec<PathBuf>,
    #[command(flatten)]
    reading: ReadingFlags,
}

/// One run of `--each`.
pub(crate) struct Batch {
    pub file: String,
    pub stem: String,
    pub inputs: Inputs,
}

struct InputFile {
    name: Option<String>,
    path: PathBuf,
    mapped: Option<MappedFile>,
}

impl InputFile {
    /// A file that exists is never taken for `NAME=FILE`.
    fn new(argument: &Path) -> InputFile {
        match argument.to_str().and_then(|text| text.split_once('=')) {
            Some((name, path))
                if !name.is_empty() && !name.contains(['/', '\\']) && !argument.exists() =>
            {
                InputFile {
                    name: Some(name.to_owned()),
                    path: path.into(),
                    mapped: None,
                }
            }
            _ => InputFile {
                name: None,
                path: argument.to_owned(),
                mapped: None,
            },
        }
    }

    fn is_piped(&self) -> bool {
        self.path == Path::new("-")
    }

    fn file_name(&self) -> String {
        if self.is_piped() {
            "input".to_owned()
        } else {
            self.path
                .file_name()
                .unwrap_or_default()
                .to_string_lossy()
                .into_owned()
        }
    }

    fn table_name(&self) -> String {
        self.name
            .clone()
            .unwrap_or_else(|| read::table_name(&self.file_name()).to_owned())
    }

    fn contents(&self) -> Result<Vec<u8>, Problem> {
        if !self.is_piped() {
            return read::contents(&self.path);
        }
        let mut bytes = Vec::new();
        let piped = io::stdin()
            .take(read::MOST_BYTES as u64 + 1)
            .read_to_end(&mut bytes);
        piped.map(|_| bytes).map_err(|error| {
            Problem::new(
                Code::BadFile,
                format!("Standard input cannot be read: {error}."),
            )
        })
    }

    /// Its tables; the first takes `name`, if there is one.
    fn read(&self, options: &ReadOptions, name: Option<&str>) -> Result<Vec<FoundTable>, Problem> {
        let _spinner = progress::spinner("Reading");
        let opened = match &self.mapped {
            Some(mapped) => read::mapped_file(&self.file_name(), mapped, options),
            None => read::bytes(&self.file_name(), self.contents()?, options),
        };
        let mut tables = opened?;
        if let Some(name) = name {
            tables[0].name = name.to_owned();
        }
        Ok(tables)
    }
}

impl Inputs {
    fn files(&self) -> Vec<InputFile> {
        self.files
            .iter()
            .map(|argument| InputFile::new(argument))
            .collect()
    }

    /// The arguments as they were given.
    pub(crate) fn arguments(&self) -> &[PathBuf] {
        &self.files
    }

    pub(super) fn paths(&self) -> Vec<PathBuf> {
        self.files().into_iter().map(|file| file.path).collect()
    }

    /// A run for each file. Where a script has several inputs, the files that are named after one
    /// go with every run, and the others take turns as the one that is left.
    pub(crate) fn split_into_batches(&self, script: &Script) -> Result<Vec<Batch>, Problem> {
        let is_shared = |argument: &&PathBuf| {
            script.inputs.len() > 1
                && script
                    .inputs
                    .iter()
                    .any(|input| input.table == InputFile::new(argument).table_name())
        };
        let (shared, turns): (Vec<&PathBuf>, Vec<&PathBuf>) =
            self.files.iter().partition(is_shared);
        let left: Vec<&Input> = script
            .inputs
            .iter()
            .filter(|input| {
                !shared
                    .iter()
                    .any(|argument| InputFile::new(argument).table_name() == input.table)
            })
            .collect();
        let is_workbook = shared.is_empty()
            && script
                .inputs
                .iter()
                .all(|input| input.reading.contains_key("sheet"));
        if turns.is_empty() || left.len() != 1 && !is_workbook {
            let names = listed(script.inputs.iter().map(|input| &input.table));
            let message = format!(
                "The script reads {names}. With --each, give all but one of them as NAME=FILE, and the other files take turns as that one."
            );
            return Err(Problem::new(Code::BadFile, message));
        }
        let batch = |argument: &&PathBuf| {
            let file = InputFile::new(argument);
            let mut turn = OsString::from(
                left.first()
                    .filter(|_| !is_workbook)
                    .map(|input| format!("{}=", input.table))
                    .unwrap_or_default(),
            );
            turn.push(&file.path);
            let files = shared
                .iter()
                .map(|shared| (*shared).clone())
                .chain([turn.into()])
                .collect();
            Batch {
                file: file.path.display().to_string(),
                stem: file.table_name(),
                inputs: Inputs {
                    files,
                    reading: self.reading.clone(),
                },
            }
        };
        Ok(turns.iter().map(batch).collect())
    }

    /// These files, read with no flags.
    pub(crate) fn from_paths(files: Vec<PathBuf>) -> Inputs {
        Inputs {
            files,
            reading: ReadingFlags::default(),
        }
    }

    pub(crate) fn options(&self) -> ReadOptions {
        self.reading.options()
    }

    pub(crate) fn load(&self) -> Result<LoadedTables, Problem> {
        self.load_with(&self.options())
    }

    pub(crate) fn load_with(&self, options: &ReadOptions) -> Result<LoadedTables, Problem> {
        let files = self.files();
        let stacks_files = options.stack && files.len() > 1;
        let each = ReadOptions {
            stack: options.stack && !stacks_files,
            ..options.clone()
        };
        let mut found = Vec::new();
        for file in &files {
            found.extend(file.read(&each, file.name.as_deref().filter(|_| !stacks_files))?);
        }
        if stacks_files {
            found = vec![FoundTable {
                options: options.clone(),
                ..read::stack(&files[0].table_name(), found)?
            }];
        }
        Ok(LoadedTables::new(found, self.paths(), options))
    }

    /// Reads each of the script's inputs as it was read before. Flags override what it remembers.
    pub(crate) fn load_for(&self, script: &Script) -> Result<LoadedTables, Problem> {
        let (mut files, given) = (self.files(), self.options());
        let remembered =
            |input: &Input| ReadOptions::from_map(&input.reading)?.override_with(&given);
        if let [input] = script.inputs.as_slice()
            && remembered(input)?.stack
        {
            let mut loaded = self.load_with(&remembered(input)?)?;
            loaded.found[0].name.clone_from(&input.table);
            return Ok(LoadedTables::new(loaded.found, self.paths(), &given));
        }
        for file in files.iter_mut().filter(|file| !file.is_piped()) {
            file.mapped = MappedFile::open(&file.path);
        }
        let is_named = |file: &InputFile| {
            script
                .inputs
                .iter()
                .any(|input| input.table == file.table_name())
        };
        let (mut found, mut used) = (Vec::new(), vec![false; files.len()]);
        for input in &script.inputs {
            let options = remembered(input)?;
            let is_part =
                options.member.is_some() || options.sheet.is_some() || options.table.is_some();
            let is_alone = files.len() == 1 && (script.inputs.len() == 1 || is_part);
            if let Some(at) = files
                .iter()
                .position(|file| file.table_name() == input.table)
                .or(is_alone.then_some(0))
            {
                found.extend(files[at].read(&options, Some(&input.table))?);
                used[at] = true;
            } else if is_part {
                let mut unnamed = files
                    .iter()
                    .enumerate()
                    .filter(|(_, file)| !is_named(file) && !file.is_piped());
                if let Some((at, tables)) = unnamed.find_map(|(at, file)| {
                    Some((at, file.read(&options, Some(&input.table)).ok()?))
                }) {
                    found.extend(tables);
                    used[at] = true;
                }
            }
        }
        for (file, _) in files.iter().zip(used).filter(|(_, is_used)| !is_used) {
            found.extend(file.read(&given, file.name.as_deref())?);
        }
        let mut loaded = LoadedTables::new(found, self.paths(), &given);
        loaded
            .mapped
            .extend(files.into_iter().filter_map(|file| file.mapped));
        Ok(loaded)
    }
}
