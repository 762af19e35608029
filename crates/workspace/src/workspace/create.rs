//! New projects: empty, or from files, an archive or a saved script.

use reins_formats::read;
use reins_script::Problem;
use uuid::Uuid;

use super::Workspace;
use super::bin::remove_folder;
use crate::ledger::{Ledger, MessageBody, WorkingScript, validate_name};
use crate::library::inputs::{inputs_for_file, read_as_inputs, required_inputs};
use crate::open_project::OpenProject;
use crate::state::ProjectState;
use crate::storage::archive::UnpackedArchive;
use crate::storage::{IncomingFile, Storage};
use crate::tables::NewFiles;
use crate::{Error, Result};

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

    /// A new project, named after the first of its files.
    pub fn create_from_files(&self, files: Vec<IncomingFile>) -> Result<ProjectState> {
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
    pub fn create_from_script(&self, id: &str, files: Vec<IncomingFile>) -> Result<ProjectState> {
        let (script_name, script) = self.library().load_script(id)?;
        let names: Vec<_> = files.iter().map(|file| file.name.clone()).collect();
        let stem = names.first().map_or("", |name| read::table_name(name));
        let name = validate_name(&format!("{script_name}: {stem}")).unwrap_or(script_name);
        let inputs = required_inputs(&script);
        let open = self.create_with(|storage| {
            let mut ledger = Ledger::new(name);
            let read = |file: &str, bytes| {
                read_as_inputs(&inputs_for_file(file, &names, &inputs), file, bytes)
            };
            NewFiles::read_with(storage, files, read)?.add_to(&mut ledger)?;
            ledger.start_script(Some(WorkingScript {
                script,
                ..WorkingScript::default()
            }));
            Ok(ledger)
        })?;
        let busy = open.project().status().begin_work("Running the script")?;
        match open.script().run(busy) {
            Err(Error::Problems(problems)) => open.describe(open.project().commit(|ledger| {
                let first = problems.first().map(Problem::to_string).unwrap_or_default();
                ledger.add_reply(MessageBody::Unsupported {
                    message: format!("The script has not run. {first}"),
                    suggestions: Vec::new(),
                });
                Ok(())
            })?),
            outcome => outcome.and_then(|()| open.state()),
        }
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
