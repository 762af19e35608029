//! The script as the page shows it.

use reins_execution::adapt_inputs;
use reins_script::{Code, Origin, Problem, Script, Sentence, Step};
use serde::Serialize;
use utoipa::ToSchema;

use super::ScriptResolver;
use crate::ledger::{Ledger, WorkingScript};
use crate::{Error, Result};

#[derive(Serialize, ToSchema)]
pub(crate) struct ScriptView {
    pub summary: String,
    /// The current tables hold its results.
    pub ran: bool,
    /// The first of the earlier changes that it holds. It runs on the tables from before that.
    pub revises: Option<usize>,
    /// Other steps or edits came between the uploaded files and its own.
    pub has_earlier_steps: bool,
    pub steps: Vec<StepView>,
    /// What the static check found.
    pub problems: Vec<Problem>,
    #[schema(value_type = Object)]
    pub source: Script,
}

/// A step with its sentence.
#[derive(Serialize, ToSchema)]
pub struct StepView {
    #[schema(value_type = Object)]
    pub(crate) step: Step,
    pub(crate) sentence: Sentence,
    pub(crate) off: bool,
    /// The imported code that it came from, and where that is, such as “line 7”.
    pub(crate) origin: Option<Origin>,
    pub(crate) place: Option<String>,
}

impl From<Step> for StepView {
    fn from(step: Step) -> Self {
        Self {
            sentence: step.sentence(),
            off: step.off,
            origin: step.origin.as_deref().cloned(),
            place: step.origin.as_ref().map(ToString::to_string),
            step,
        }
    }
}

impl ScriptView {
    /// `None` if the project has no script.
    pub(crate) fn new(resolver: ScriptResolver, ledger: &Ledger) -> Result<Option<ScriptView>> {
        let Some(stored) = ledger.working_script() else {
            return Ok(None);
        };
        let ran = ledger.script_has_run();
        let checked = |working: WorkingScript| {
            let problems =
                match adapt_inputs(&working.script, &resolver.start_tables(ledger, &working)?) {
                    Ok(tables) => working.script.follow(&tables.catalog()).1,
                    Err(problems) => problems,
                };
            Ok((working, problems))
        };
        let waiting = resolver.waiting_script(ledger);
        let (working, problems) = match waiting.and_then(|working| working.map(checked).transpose())
        {
            Ok(Some(checked)) => checked,
            Err(error @ Error::Damaged(_)) => (
                stored.clone(),
                vec![Problem::new(Code::BadFile, error.to_string())],
            ),
            Ok(None) => (stored.clone(), Vec::new()),
            Err(Error::Problems(problems)) => (stored.clone(), problems),
            Err(error) => return Err(error),
        };
        Ok(Some(ScriptView {
            ran,
            has_earlier_steps: !ledger.changes_before_script().is_empty(),
            revises: ledger
                .changes_redone_by(&working)
                .first()
                .copied()
                .filter(|_| !ran),
            steps: working
                .script
                .steps
                .iter()
                .cloned()
                .map(StepView::from)
                .collect(),
            problems,
            summary: working.summary,
            source: working.script,
        }))
    }
}
