//! New projects: empty, or from files, an archive or a saved script.

use reins_formats::read::{self, ReadOptions};
use reins_replay::{Answers, Replay};
use reins_script::live::today;
use uuid::Uuid;

use super::Workspace;
use super::bin::remove_folder;
use crate::Result;
use crate::ledger::{Ledger, validate_name};
use crate::open_project::OpenProject;
use crate::replay::file_source;
use crate::state::ProjectState;
use crate::storage::archive::{UnpackedArchive, is_archive};
use crate::storage::{IncomingFile, Storage};
use crate::tables::NewFiles;

impl Workspace {
    /// A new project holding `files`. If one cannot be read, no project is made.
    pub fn create(&self, name: Option<String>, files: Vec<IncomingFile>) -> Result<ProjectState> {
        let name = validate_name(name.as_deref().unwrap_or("Untitled project"))?;
        let open = self.create_with(|storage| {
            let mut ledger = Ledger::new(name);
            if !files.is_empty() {
                NewFiles::read(storage, files)?.add_to(&mut ledger)?;
            }
            Ok(ledger)
        })?;
        open.state()
    }

    /// A new project, named after the first of its files, or the one that an archive holds.
    pub fn create_from_files(&self, files: Vec<IncomingFile>) -> Result<ProjectState> {
        if let [only] = files.as_slice()
            && is_archive(only)
        {
            return self.create_from_archive(only);
        }
        let stem = files.first().map(|file| read::table_name(&file.name));
        self.create(stem.and_then(|stem| validate_name(stem).ok()), files)
    }

    /// A new project with all that an exported one held.
    pub fn create_from_archive(&self, file: &IncomingFile) -> Result<ProjectState> {
        let archive = UnpackedArchive::open(file, &self.shared.folder)?;
        self.create_with(|storage| archive.copy_into(storage))?
            .state()
    }

    /// A new project holding the files and a saved script, which has run unless it has problems.
    /// If a question is open, the files are read in the usual way, and the script waits in the chat.
    pub fn create_from_script(&self, id: &str, files: Vec<IncomingFile>) -> Result<ProjectState> {
        let (script_name, script) = self.library().load_script(id)?;
        let stem = files
            .first()
            .map_or("", |file| read::table_name(&file.name));
        let name = validate_name(&format!("{script_name}: {stem}")).unwrap_or(script_name);
        let source =
            |file: &IncomingFile| file_source(&file.name, file.path.to_path_buf(), Vec::new());
        let sources = files.iter().map(source).collect();
        let fit = Replay::new(&script, sources, &ReadOptions::default(), today())?
            .fit(&Answers::new(), &|_| ())?;
        let open = self.create_with(|storage| {
            let mut ledger = Ledger::new(name);
            if let Some(question) = fit.open_question() {
                NewFiles::read(storage, files)?.add_to(&mut ledger)?;
                ledger.add_replay_question(id, question);
            } else {
                NewFiles::fitted(storage, files, &fit.tables)?.add_to(&mut ledger)?;
                ledger.start_replayed_script(fit.script.clone(), Vec::new());
            }
            Ok(ledger)
        })?;
        drop(fit);
        let busy = open.project().status().begin_work("Running the script")?;
        open.script().run_or_explain(busy)?;
        open.state()
    }

    /// `fill` writes the new project's files, and gives the ledger that names them.
    fn create_with(&self, fill: impl FnOnce(&Storage) -> Result<Ledger>) -> Result<OpenProject> {
        let id = Uuid::new_v4();
        let open = OpenProject::new(self.shared.clone(), id, Ledger::default())?;
        let made = fill(open.storage()).and_then(|filled| {
            open.project().commit(|ledger| {
                *ledger = filled;
                Ok(())
            })
        });
        if let Err(error) = made {
            remove_folder(&self.shared.folder.project(id))?;
            return Err(error);
        }
        self.open_project(id)
    }
}
