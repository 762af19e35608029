//! Reads the files named on the command line into tables.

use std::cell::OnceCell;
use std::ffi::OsString;
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use chrono::NaiveDate;
use indicatif::ProgressBar;
use reins_databases::Source as Database;
use reins_execution::Run;
use reins_formats::read::{self, FoundTable, Notice, ReadOptions};
use reins_replay::{Replay, Source, describe, folder_input};
use reins_script::live::today;
use reins_script::wording::listed;
use reins_script::{Code, Input, Problem, Script};

use super::batches::LargeFile;
use super::reading::ReadingFlags;
use super::{Asker, Destination, LoadedTables, folders};
use crate::progress;
use crate::report::Failure;

#[derive(clap::Args)]
pub(crate) struct Inputs {
    /// A table is named after its file or folder; NAME=FILE names it otherwise, - is standard input, and postgres://user@host/name#table is a database
    #[arg(required = true, value_name = "FILE")]
    files: Vec<PathBuf>,
    #[command(flatten)]
    reading: ReadingFlags,
    /// Files of the command's own, which a folder may hold too.
    #[arg(skip)]
    own: Vec<PathBuf>,
}

/// One run of `--each`.
pub(crate) struct Batch {
    pub file: String,
    pub stem: String,
    pub inputs: Inputs,
}

pub(super) struct InputFile {
    name: Option<String>,
    path: PathBuf,
    /// A pipe gives its bytes only once.
    piped: OnceCell<Vec<u8>>,
}

impl InputFile {
    /// A file that exists is never taken for `NAME=FILE`.
    fn new(argument: &Path) -> InputFile {
        match argument.to_str().and_then(|text| text.split_once('=')) {
            Some((name, path))
                if !name.is_empty() && !name.contains(['/', '\\']) && !argument.exists() =>
            {
                InputFile::at(path.into(), Some(name.to_owned()))
            }
            _ => InputFile::at(argument.to_owned(), None),
        }
    }

    pub(super) fn at(path: PathBuf, name: Option<String>) -> InputFile {
        InputFile {
            name,
            path,
            piped: OnceCell::new(),
        }
    }

    fn is_piped(&self) -> bool {
        self.path == Path::new("-")
    }

    fn database(&self) -> Option<Result<Database, Problem>> {
        let address = self
            .path
            .to_str()
            .filter(|it| reins_databases::is_address(it))?;
        // Other users of the computer can read a command line.
        let password = std::env::var("REINS_DATABASE_PASSWORD").unwrap_or_default();
        Some(Database::parse(address).map(|it| it.with_password(&password)))
    }

    pub(super) fn file_name(&self) -> String {
        if let Some(database) = self.database() {
            database.map_or("database".to_owned(), |it| it.file_name())
        } else if self.is_piped() {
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
        let of_folder = || {
            Some(
                self.path
                    .canonicalize()
                    .ok()?
                    .file_name()?
                    .to_string_lossy()
                    .into_owned(),
            )
        };
        (self.name.clone())
            .or_else(|| self.path.is_dir().then(of_folder)?)
            .unwrap_or_else(|| read::table_name(&self.file_name()).to_owned())
    }

    /// As one of several that a replay may read more than once.
    fn source(&self) -> Source<'_> {
        let read = move |options: &ReadOptions| {
            if self.path.is_file() && !self.is_piped() {
                return self.read(options, None);
            }
            let bytes = self
                .piped
                .get()
                .cloned()
                .map_or_else(|| self.contents(), Ok)?;
            self.piped.get_or_init(|| bytes.clone());
            read::bytes(&self.file_name(), bytes, options)
        };
        Source {
            name: self.file_name(),
            table: self.name.clone(),
            modified: self.path.metadata().and_then(|file| file.modified()).ok(),
            read: Box::new(read),
        }
    }

    pub(super) fn contents(&self) -> Result<Vec<u8>, Problem> {
        let mut bytes = Vec::new();
        if let Some(database) = self.database() {
            let runtime = tokio::runtime::Runtime::new()
                .map_err(|error| Problem::new(Code::Internal, error.to_string()))?;
            return runtime
                .block_on(database?.fetch(&mut bytes))
                .map(|()| bytes);
        }
        if !self.is_piped() {
            return read::contents(&self.path);
        }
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
    pub(super) fn read(
        &self,
        options: &ReadOptions,
        name: Option<&str>,
    ) -> Result<Vec<FoundTable>, Problem> {
        let _spinner = progress::spinner("Reading");
        let mut tables = read::bytes(&self.file_name(), self.contents()?, options)?;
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

    /// Every file, with those of each folder.
    pub(crate) fn paths(&self) -> Vec<PathBuf> {
        let within = |file: InputFile| match folders::list(&file.path, &self.own) {
            Ok(listing) => listing.tables,
            Err(_) if file.database().is_some() => Vec::new(),
            Err(_) => vec![file.path],
        };
        self.files().into_iter().flat_map(within).collect()
    }

    /// Keeps a folder from offering these files as tables.
    pub(crate) fn pass_over(&mut self, paths: impl IntoIterator<Item = PathBuf>) {
        self.own.extend(paths);
    }

    /// Refuses a file or folder that is not there.
    pub(crate) fn require_present(&self) -> Result<(), Problem> {
        let missing = self
            .files()
            .into_iter()
            .find(|file| !file.path.exists() && file.database().is_none());
        missing.map_or(Ok(()), |file| {
            let message = format!("There is no file or folder {}.", file.path.display());
            Err(Problem::new(Code::BadFile, message))
        })
    }

    /// The files of a folder, and a notice of what else it holds.
    fn open_folder(&self, folder: &InputFile) -> Result<(Vec<InputFile>, Option<Notice>), Problem> {
        let listing = folders::list(&folder.path, &self.own)?;
        if listing.tables.is_empty() {
            let message = format!(
                "The folder {} holds no file with a table.",
                folder.path.display()
            );
            return Err(Problem::new(Code::BadFile, message));
        }
        let others = listed(&listing.others);
        let notice = (!others.is_empty()).then(|| {
            Notice::new(format!(
                "Left out {others} from the folder {}, where only files with tables are read.",
                folder.path.display()
            ))
        });
        let file = |path| InputFile::at(path, folder.name.clone());
        Ok((listing.tables.into_iter().map(file).collect(), notice))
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
        let within = |argument: &PathBuf| match argument.is_dir() {
            true => folders::list(argument, &self.own).map(|listing| listing.tables),
            false => Ok(vec![argument.clone()]),
        };
        let turns = turns
            .into_iter()
            .map(within)
            .collect::<Result<Vec<_>, _>>()?
            .concat();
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
        let batch = |argument: &PathBuf| {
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
                file: file
                    .database()
                    .map_or_else(|| file.path.display().to_string(), |_| file.file_name()),
                stem: file.table_name(),
                inputs: Inputs {
                    files,
                    reading: self.reading.clone(),
                    own: self.own.clone(),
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
            own: Vec::new(),
        }
    }

    pub(crate) fn options(&self) -> ReadOptions {
        self.reading.options()
    }

    pub(crate) fn load(&self) -> Result<LoadedTables, Problem> {
        self.load_with(&self.options())
    }

    /// For a command that takes no answers. A question about a folder is then a problem.
    pub(crate) fn load_with(&self, options: &ReadOptions) -> Result<LoadedTables, Problem> {
        let mut asker = Asker {
            answers: &mut Vec::new(),
            takes_first: false,
            progress: &ProgressBar::hidden(),
        };
        self.load_asking(options, &mut asker).map_err(|failure| {
            let message = match failure {
                Failure::Question(question) => format!(
                    "{} Mend the folder, or use reins ask, which takes an answer.",
                    question.text
                ),
                Failure::Error(message) | Failure::Unsupported { message, .. } => message,
            };
            Problem::new(Code::BadFile, message)
        })
    }

    /// The tables of each file, and one for each folder.
    pub(crate) fn load_asking(
        &self,
        options: &ReadOptions,
        asker: &mut Asker,
    ) -> Result<LoadedTables, Failure> {
        let files = self.files();
        let stacks_files =
            options.stack && files.len() > 1 && !files.iter().any(|file| file.path.is_dir());
        let each = ReadOptions {
            stack: options.stack && files.len() == 1,
            ..options.clone()
        };
        let (mut found, mut gathered) = (Vec::new(), Vec::new());
        for file in &files {
            if file.path.is_dir() {
                let (table, input) = self.gather(file, options, asker)?;
                gathered.push((found.len(), input));
                found.push(table);
            } else {
                found.extend(file.read(&each, file.name.as_deref().filter(|_| !stacks_files))?);
            }
        }
        if stacks_files {
            found = vec![FoundTable {
                options: options.clone(),
                ..read::stack(&files[0].table_name(), found)?
            }];
        }
        let mut origins: Vec<Input> = found.iter().map(describe).collect();
        gathered
            .into_iter()
            .for_each(|(at, input)| origins[at] = input);
        Ok(LoadedTables::new(found, origins, self.paths(), options))
    }

    /// The files of a folder as one table, and what a script is to remember of them.
    fn gather(
        &self,
        folder: &InputFile,
        options: &ReadOptions,
        asker: &mut Asker,
    ) -> Result<(FoundTable, Input), Failure> {
        let (files, notice) = self.open_folder(folder)?;
        let script = folder_input(&folder.table_name(), options);
        let given = ReadOptions {
            stack: false,
            ..options.clone()
        };
        let replay = Replay::new(
            &script,
            files.iter().map(InputFile::source).collect(),
            &given,
            today(),
        )?;
        let mut tables = asker
            .settle(&mut |answers| replay.fit(answers, &|_| ()))?
            .tables;
        let mut table = tables.remove(0);
        let unused = tables
            .into_iter()
            .filter_map(|other| other.found.notices.into_iter().next());
        table.found.notices.extend(unused.chain(notice));
        Ok((table.found, table.input))
    }

    /// Fits the files to a saved script and runs it. Flags override what it remembers.
    /// With a destination, a large file may be read in batches.
    pub(crate) fn replay(
        &self,
        script: &Script,
        day: NaiveDate,
        to: Option<&Destination>,
        asker: &mut Asker,
    ) -> Result<(LoadedTables, Script, Run), Failure> {
        let (mut files, mut notices) = (Vec::new(), Vec::new());
        for file in self.files() {
            if file.path.is_dir() {
                let (within, notice) = self.open_folder(&file)?;
                files.extend(within);
                notices.extend(notice.map(|notice| notice.text));
            } else {
                files.push(file);
            }
        }
        let (given, bar) = (self.options(), asker.progress);
        let sources = || files.iter().map(InputFile::source).collect::<Vec<_>>();
        let mut in_batches = None;
        if let Some((to, large)) =
            to.zip(LargeFile::find(files.iter().map(|own| own.path.as_path())))
        {
            let mut sources = sources();
            let replay = (large.shorten(&mut sources))
                .and_then(|()| Replay::new(script, sources, &given, day));
            in_batches = large.replay(replay, script, to, asker)?;
        }
        let (fit, batched) = match in_batches {
            Some((fit, batched)) => (fit, Some(batched)),
            None => {
                if let Some(to) = to {
                    let mut rooms = files.iter().filter(|file| file.path.is_file());
                    (rooms.try_for_each(|file| read::claim_room(&file.path).map(drop)))
                        .map_err(|cause| to.advise(cause.to_string()))?;
                }
                let replay = Replay::new(script, sources(), &given, day)?;
                let watch = |step| bar.set_position(step as u64 - 1);
                (
                    asker.settle(&mut |answers| replay.fit(answers, &watch))?,
                    None,
                )
            }
        };
        let start = fit.start();
        let (found, origins) = fit
            .tables
            .into_iter()
            .map(|table| (table.found, table.input))
            .unzip();
        let mut loaded = LoadedTables::new(found, origins, self.paths(), &given);
        loaded.tables = start;
        loaded.notices.extend(notices);
        loaded.set_batched(batched);
        Ok((loaded, fit.script, fit.run?))
    }
}
