//! Running a script on a project's files: a saved script, or the project's own steps once more.

mod sources;

use chrono::NaiveDate;
use reins_formats::read::ReadOptions;
use reins_replay::{Answers, Fit, Question, Replay, folder_input, remember};
use reins_script::live::today;
use reins_script::wording::listed;
use reins_script::{Problem, Script};
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;
use uuid::Uuid;

use crate::export::Exporter;
use crate::ledger::{Action, ChangeId, Ledger, MessageBody, WorkingScript, validate_name};
use crate::library::Library;
use crate::project::{Busy, Project};
use crate::script::{ScriptEditor, ScriptResolver};
use crate::storage::Storage;
use crate::{Error, Result};
pub(crate) use sources::{Origin, file_source, save_fitted_table};

/// What to run, and the answers so far.
#[derive(Deserialize, ToSchema)]
pub struct ReplayRequest {
    subject: ReplaySubject,
    /// The id of a choice, by the key of its question.
    #[serde(default)]
    #[schema(value_type = std::collections::BTreeMap<String, String>)]
    answers: Answers,
    /// The day that live dates count from, if not today.
    #[schema(value_type = Option<String>)]
    today: Option<NaiveDate>,
    /// Have the saved script remember these files and answers.
    #[serde(default)]
    keep: bool,
}

#[derive(Deserialize, ToSchema)]
#[serde(tag = "kind", rename_all = "snake_case")]
enum ReplaySubject {
    /// A script of the library, on the current tables.
    Saved { script: String },
    /// All the steps so far, on their files and on those added since.
    Steps,
    /// No steps: some tables become one that takes any number of files.
    Gather { name: String, tables: Vec<String> },
}

/// How the files would be used.
#[derive(Serialize, ToSchema)]
pub struct ReplayView {
    pub(crate) questions: Vec<Question>,
    /// What was found in reading.
    pub(crate) notices: Vec<String>,
    /// What keeps the steps from running, whatever is answered.
    pub(crate) problems: Vec<Problem>,
    /// The day that live dates count from, if the script has any.
    pub(crate) today: Option<String>,
}

/// A script, and the tables to fit to it.
struct Job {
    script: Script,
    /// The project's tables before the fitted ones join them.
    base: Vec<Uuid>,
    origins: Vec<Origin>,
    /// The changes whose steps the script holds.
    replaces: Vec<ChangeId>,
}

/// Fits a project's files to a script, and runs it.
pub struct Replayer<'a> {
    pub(crate) project: &'a Project,
    pub(crate) storage: &'a Storage,
    pub(crate) library: &'a Library,
    pub(crate) editor: ScriptEditor<'a>,
    pub(crate) exporter: Exporter<'a>,
}

impl Replayer<'_> {
    /// The matches and questions under the answers so far. Nothing changes.
    pub fn look(&self, request: &ReplayRequest) -> Result<ReplayView> {
        let (_, fit) = self.fit(&self.project.ledger(), request)?;
        let notices = fit.tables.iter().flat_map(|table| {
            let notices = table.found.notices.iter();
            notices.map(|notice| format!("{}: {notice}", table.found.name))
        });
        Ok(ReplayView {
            notices: notices.collect(),
            problems: (fit
                .run
                .as_ref()
                .err()
                .filter(|_| fit.open_question().is_none()))
            .map_or(Vec::new(), Vec::clone),
            today: fit.today.map(|day| day.to_string()),
            questions: fit.questions,
        })
    }

    /// Puts the fitted tables in the project, and runs the script on them.
    pub(crate) fn run(&self, request: &ReplayRequest, busy: Busy) -> Result<()> {
        let seen = self.project.ledger();
        seen.refuse_while_recording()?;
        let (job, fit) = self.fit(&seen, request)?;
        if let Some(open) = fit.open_question() {
            return Err(Error::Conflict(format!(
                "A question is open. {}",
                open.text
            )));
        }
        let (mut kept, mut versions) = (job.base.clone(), Vec::new());
        for table in fit.tables.iter().filter(|table| table.is_input) {
            if !sources::is_at_hand(&job.origins, table) {
                kept.retain(|id| !sources::is_taken_in(&seen, &job.origins, table, *id));
                versions.push(save_fitted_table(self.storage, &job.origins, table)?);
            }
        }
        let label = format!(
            "Read the files for {}",
            listed(versions.iter().map(|version| &version.table))
        );
        self.project.commit(|ledger| {
            if ledger.project.head != seen.project.head || ledger.script_changed_since(&seen) {
                return Err(Error::Stale);
            }
            let replaces = job.replaces.clone();
            if !versions.is_empty() {
                ledger.push_change(label, Action::Reread { replaces }, &kept, versions);
            }
            if !matches!(request.subject, ReplaySubject::Gather { .. }) {
                ledger.start_replayed_script(fit.script.clone(), job.replaces);
            }
            Ok(())
        })?;
        if let (ReplaySubject::Saved { script: id }, true, Ok(run)) =
            (&request.subject, request.keep, &fit.run)
        {
            let origins: Vec<_> = fit.tables.iter().map(|table| table.input.clone()).collect();
            self.library
                .replace_script(id, &remember(&fit.script, &fit.start(), run, &origins))?;
        }
        match request.subject {
            ReplaySubject::Gather { .. } => Ok(()),
            _ => self.editor.run_or_explain(busy),
        }
    }

    fn fit(&self, ledger: &Ledger, request: &ReplayRequest) -> Result<(Job, Fit)> {
        let job = self.job(ledger, &request.subject)?;
        let sources = job
            .origins
            .iter()
            .map(|origin| origin.source(self.storage, ledger));
        let day = request.today.unwrap_or_else(today);
        let replay = Replay::new(
            &job.script,
            sources.collect::<Result<_>>()?,
            &ReadOptions::default(),
            day,
        )?;
        let fit = replay.fit(&request.answers, &|_| ())?;
        drop(replay);
        Ok((job, fit))
    }

    fn job(&self, ledger: &Ledger, subject: &ReplaySubject) -> Result<Job> {
        let (mut base, mut replaces) = (ledger.head().tables.clone(), Vec::new());
        let (script, offered) = match subject {
            ReplaySubject::Saved { script } => (self.library.load_script(script)?.1, base.clone()),
            ReplaySubject::Steps => {
                let whole = ScriptResolver::new(self.storage).whole_script(ledger)?;
                (base, replaces) = (ledger.script_inputs(&whole)?, whole.replaces);
                (
                    self.exporter.remembering(ledger, whole.script, &base)?,
                    base.clone(),
                )
            }
            ReplaySubject::Gather { name, tables } => {
                let name = validate_name(name)?;
                if ledger.project.tables.contains(&name) && !tables.contains(&name) {
                    return Err(Error::Refused(format!(
                        "There is a table {name} already. Choose another name."
                    )));
                }
                let id =
                    |table: &String| ledger.find_version(&base, table).map(|version| version.id);
                let ids = tables.iter().map(id).collect::<Option<_>>();
                (
                    folder_input(&name, &ReadOptions::default()),
                    ids.ok_or(Error::NotFound("table"))?,
                )
            }
        };
        let bound = script
            .inputs
            .iter()
            .filter(|_| matches!(subject, ReplaySubject::Steps));
        let bound: Vec<&str> = bound.map(|input| input.table.as_str()).collect();
        Ok(Job {
            origins: sources::find_origins(ledger, &offered, &bound)?,
            script,
            base,
            replaces,
        })
    }
}

impl Ledger {
    /// Makes a fitted script the current one. Its outputs become the project's.
    pub(crate) fn start_replayed_script(&mut self, mut script: Script, replaces: Vec<ChangeId>) {
        if !script.outputs.is_empty() {
            self.project.outputs = std::mem::take(&mut script.outputs);
        }
        let has_work = !script.steps.is_empty() || !script.checks.is_empty();
        self.start_script(has_work.then_some(WorkingScript {
            script,
            replaces,
            ..WorkingScript::default()
        }));
    }

    /// Says that a saved script waits for an answer about these files.
    pub(crate) fn add_replay_question(&mut self, script: &str, question: &Question) {
        self.add_reply(MessageBody::Replay {
            script: script.to_owned(),
            text: format!("The script has not run. {}", question.text),
        });
    }
}
