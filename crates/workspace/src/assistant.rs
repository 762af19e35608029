//! A project as an assistant is told of it.

use itertools::Itertools;
use reins_agents::Context;
use reins_agents::assistant::Briefing;
use reins_script::Problem;

use crate::ledger::Ledger;
use crate::model::given_names;
use crate::project::Status;
use crate::script::{ScriptResolver, Trial, Trials};
use crate::storage::Storage;
use crate::{Error, Result, Turn};

/// Puts the tables, the waiting steps and the open question into words. It cannot change the project.
pub(crate) struct Assistant<'a> {
    status: &'a Status,
    storage: &'a Storage,
    trials: &'a Trials,
    /// Whether cells may be shown.
    values: bool,
}

impl<'a> Assistant<'a> {
    pub(crate) fn new(
        status: &'a Status,
        storage: &'a Storage,
        trials: &'a Trials,
        values: bool,
    ) -> Self {
        Self {
            status,
            storage,
            trials,
            values,
        }
    }

    /// `said` is what the assistant wrote. A briefing's problems are fit for it to read.
    pub(crate) fn brief<T>(
        &self,
        said: &str,
        tell: impl FnOnce(&Briefing) -> Result<T, Problem>,
    ) -> Result<T> {
        self.brief_on_trial(&self.status.ledger(), said, |briefing, _| tell(briefing))
    }

    fn brief_on_trial<T>(
        &self,
        ledger: &Ledger,
        said: &str,
        tell: impl FnOnce(&Briefing, Option<&Trial>) -> Result<T, Problem>,
    ) -> Result<T> {
        let waiting = ScriptResolver::new(self.storage).waiting_script(ledger)?;
        let inputs = ledger.script_inputs(&waiting.clone().unwrap_or_default())?;
        let start = self.storage.load_tables(ledger, &inputs)?;
        let script = waiting.as_ref().map(|waiting| &waiting.script);
        let trial = script
            .map(|script| self.trials.run(ledger, script, &inputs))
            .transpose()?;
        let after = trial.as_ref().map(|trial| &trial.run.tables);
        let cx = Context {
            script,
            ..Context::new(&start)
        };
        let briefing = Briefing::new(
            &cx,
            after.filter(|tables| !tables.is_empty()).unwrap_or(&start),
            (!self.values).then(|| given_names(ledger)),
            said,
        );
        tell(&briefing, trial.as_deref()).map_err(|problem| Error::Refused(problem.to_string()))
    }

    /// The turn that proposes the steps, unless they cannot run.
    pub(crate) fn read_proposal(&self, steps: &[String], keep: Option<usize>) -> Result<Turn> {
        self.brief_on_trial(
            &self.status.ledger(),
            &steps.join(" "),
            |briefing, trial| {
                let candidate = Box::new(briefing.read_steps(steps, keep)?);
                briefing.preview(&candidate)?;
                let seen = trial.map(|trial| Box::new(trial.script.clone()));
                Ok(Turn::Proposal { candidate, seen })
            },
        )
    }

    /// The open question, or else the waiting steps with their result.
    pub(crate) fn describe_script(&self, said: &str) -> Result<String> {
        let ledger = self.status.ledger();
        let chat = ledger
            .project
            .chat
            .as_ref()
            .filter(|chat| chat.asked.is_some());
        self.brief_on_trial(&ledger, said, |briefing, trial| {
            let question = chat.and_then(|chat| briefing.describe_question(&chat.conversation));
            Ok(match (question, trial) {
                (Some(question), _) => question + "The proposed steps join the script once this is answered, here or in the page.",
                (None, Some(trial)) => {
                    briefing.describe_run(&trial.script, &trial.run, &trial.problems)
                        + "These steps wait in the page, where the person runs them."
                }
                (None, None) => "No steps are waiting.".to_owned(),
            })
        })
    }

    /// Whether the open question offers a guess at the person's words, which only they may accept.
    pub(crate) fn is_guess_open(&self) -> bool {
        let ledger = self.status.ledger();
        ledger
            .project
            .chat
            .iter()
            .any(|chat| chat.conversation.is_guessing())
    }

    /// What was noticed when the files were read. It quotes cells.
    pub(crate) fn describe_notices(&self) -> String {
        let ledger = self.status.ledger();
        let tables = ledger.head().tables.iter().filter(|_| self.values);
        let versions = tables.filter_map(|id| ledger.version(*id).ok());
        let mut notices = versions.flat_map(|version| {
            let notices = version.reading.iter().flat_map(|reading| &reading.notices);
            notices.map(|notice| format!("\n\nOn reading {}: {notice}", version.table))
        });
        notices.join("")
    }
}
