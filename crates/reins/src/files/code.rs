//! The files that imported code may read: those on the command line, and no others.

use reins_formats::read::{FoundTable, ReadOptions};
use reins_import::{Files, Opened, Reading};
use reins_replay::describe;
use reins_script::wording::unused;
use reins_script::{Code, Problem};

use super::inputs::InputFile;
use super::{Inputs, LoadedTables};

pub(crate) struct CodeFiles<'a> {
    inputs: &'a Inputs,
    files: Vec<InputFile>,
    opened: Vec<(String, Reading, FoundTable)>,
}

impl CodeFiles<'_> {
    pub(crate) fn new(inputs: &Inputs) -> CodeFiles<'_> {
        let files = inputs
            .paths()
            .into_iter()
            .map(|path| InputFile::at(path, None))
            .collect();
        CodeFiles {
            inputs,
            files,
            opened: Vec::new(),
        }
    }

    fn file(&self, name: &str) -> Result<&InputFile, Problem> {
        let found = self.files.iter().find(|file| file.file_name() == name);
        found.ok_or_else(|| Problem::new(Code::BadFile, format!("There is no file {name}.")))
    }

    /// The tables as the code read them.
    pub(crate) fn into_loaded(self) -> LoadedTables {
        let found: Vec<FoundTable> = self.opened.into_iter().map(|(.., found)| found).collect();
        let origins = found.iter().map(describe).collect();
        LoadedTables::new(found, origins, self.inputs.paths(), &self.inputs.options())
    }
}

impl Files for CodeFiles<'_> {
    fn names(&self) -> Vec<String> {
        self.files.iter().map(InputFile::file_name).collect()
    }

    fn tables(&self) -> Vec<String> {
        Vec::new()
    }

    fn bytes(&mut self, name: &str) -> Result<Option<Vec<u8>>, Problem> {
        self.file(name)?.contents().map(Some)
    }

    fn open(&mut self, name: &str, reading: &Reading) -> Result<Opened, Problem> {
        let known = self
            .opened
            .iter()
            .position(|(file, how, _)| file == name && how == reading);
        if known.is_none() {
            let options = if reading.is_detected {
                self.inputs.options()
            } else {
                ReadOptions::from_map(&reading.to_map())?
            };
            let mut found = self.file(name)?.read(&options, None)?.swap_remove(0);
            found.name = unused(&found.name, |name| {
                self.opened.iter().any(|(.., it)| it.name == name)
            });
            self.opened.push((name.to_owned(), reading.clone(), found));
        }
        let (.., found) = &self.opened[known.unwrap_or(self.opened.len() - 1)];
        Ok(Opened {
            name: found.name.clone(),
            table: found.table.clone(),
        })
    }
}
