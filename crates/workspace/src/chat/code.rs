//! Taking over code that was pasted or dropped. It is read, and never run.

use std::path::PathBuf;

use reins_agents::{Context, Conversation, Proposal, Reply};
use reins_formats::read;
use reins_import::{Files, Opened, Reading};
use reins_script::{Code, Problem};
use reins_table::Tables;
use uuid::Uuid;

use crate::ledger::Ledger;
use crate::storage::Storage;

/// A table, as the file that code may name.
pub(super) struct TableFile {
    name: String,
    table: String,
    /// The upload, while the table is just what was read from it.
    upload: Option<PathBuf>,
}

struct ProjectFiles<'a> {
    files: &'a [TableFile],
    tables: &'a Tables,
    has_waiting_steps: bool,
}

pub(super) fn table_files(ledger: &Ledger, storage: &Storage, versions: &[Uuid]) -> Vec<TableFile> {
    let file = |id: &Uuid| {
        let version = ledger.version(*id).ok()?;
        let reading = ledger
            .first_version(version)
            .reading
            .as_ref()
            .filter(|it| it.is_whole_file());
        let upload =
            reading.and_then(|reading| ledger.kept_uploads().find(|it| it.id == reading.upload));
        Some(TableFile {
            name: upload.map_or_else(|| format!("{}.csv", version.table), |it| it.name.clone()),
            table: version.table.clone(),
            upload: upload
                .filter(|_| version.reading.is_some())
                .map(|it| storage.upload_path(it.id)),
        })
    };
    versions.iter().filter_map(file).collect()
}

impl ProjectFiles<'_> {
    fn file(&self, name: &str) -> Result<&TableFile, Problem> {
        let found = self.files.iter().find(|file| file.name == name);
        found.ok_or_else(|| Problem::new(Code::BadFile, format!("There is no file {name}.")))
    }
}

impl Files for ProjectFiles<'_> {
    fn names(&self) -> Vec<String> {
        self.files.iter().map(|file| file.name.clone()).collect()
    }

    fn tables(&self) -> Vec<String> {
        self.tables.names().map(str::to_owned).collect()
    }

    fn bytes(&mut self, name: &str) -> Result<Option<Vec<u8>>, Problem> {
        self.file(name)?
            .upload
            .as_deref()
            .filter(|_| !self.has_waiting_steps)
            .map(read::contents)
            .transpose()
    }

    fn open(&mut self, name: &str, reading: &Reading) -> Result<Opened, Problem> {
        let is_sheet = |table: &&String| self.tables.get(table).is_some();
        let name = reading
            .sheet
            .as_ref()
            .filter(is_sheet)
            .map_or_else(|| self.file(name).map(|it| &it.table), Ok)?;
        Ok(Opened {
            name: name.clone(),
            table: self.tables.table(name)?.clone(),
        })
    }
}

/// The code's steps go on from the script that is waiting.
pub(super) fn take_over(
    conversation: &mut Conversation,
    context: &Context,
    files: &[TableFile],
    code: &str,
) -> Result<Reply, Problem> {
    let mut script = context.script.cloned().unwrap_or_default();
    let run = |script: &_| {
        reins_execution::run(script, context.tables).map_err(|mut problems| problems.swap_remove(0))
    };
    let tables = run(&script)?.tables;
    let mut files = ProjectFiles {
        files,
        tables: &tables,
        has_waiting_steps: !script.steps.is_empty(),
    };
    let imported = match reins_import::import(code, &mut files) {
        Err(refused) if refused.code == Code::Unsupported && context.model.is_some() => {
            let mut reply = conversation.send(
                &Context {
                    model_only: true,
                    ..context.clone()
                },
                &reins_import::as_request(code),
                &[],
            )?;
            if let Reply::Script(proposal) = &mut reply {
                proposal.notices.push(format!(
                    "{}\nSo the model wrote the steps. Compare them with the code.",
                    refused.message
                ));
            }
            return Ok(reply);
        }
        imported => imported?,
    };
    *conversation = Conversation::default();
    script.append(imported.script);
    let mut notices = imported.notices;
    notices.push("These steps do what the code does, faults included. To find those, add a check that says what you had asked for.".to_owned());
    Ok(Reply::Script(Proposal {
        run: Some(run(&script)?),
        script,
        summary: "The code, as steps".to_owned(),
        notices,
        problems: Vec::new(),
    }))
}
