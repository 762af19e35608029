//! How the script's checks stand, on the project's tables or on test data.

mod edits;
mod repairs;
mod rows;
mod sets;
mod test_data;

use std::hash::{DefaultHasher, Hash, Hasher};
use std::sync::Arc;

use reins_agents::{Context, checks};
use reins_checks::{Chart, Depth, Finding, History};
use reins_execution::Run;
use reins_script::{Problem, Script};
use reins_table::Tables;
use serde::{Deserialize, Serialize};
use utoipa::{IntoParams, ToSchema};
use uuid::Uuid;

use crate::Result;
use crate::model::ModelAccess;
use crate::project::Project;
use crate::script::{ScriptResolver, Trials};
use crate::storage::{ProjectCache, Storage, estimate_tables_bytes};
pub use edits::CheckEdit;
pub use repairs::RepairRequest;
pub use rows::{CheckedRows, CheckedRowsQuery, TraceQuery};
pub use test_data::{TestData, TestSource};

/// What each check found, at each step.
#[derive(Serialize, ToSchema)]
pub struct CheckReport {
    pub(crate) findings: Vec<Finding>,
    pub(crate) chart: Chart,
    /// Why the script cannot run, so that nothing could be checked.
    pub(crate) problems: Vec<Problem>,
    /// A model is chosen, and has not yet judged the checks that are in free words.
    pub(crate) awaits_model: bool,
}

/// What to evaluate the checks on.
#[derive(Default, Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
pub struct CheckQuery {
    /// Test data to use in place of the project's tables.
    data: Option<Uuid>,
    /// Evaluates the checks anew, which matters for those that a model judges.
    again: Option<bool>,
    /// With `false`, does not wait for a model to judge the checks that are in free words.
    judge: Option<bool>,
}

/// A run of the script in memory, and what its checks found.
#[derive(Clone)]
struct CheckedRun {
    script: Script,
    start: Tables,
    run: Run,
    problems: Vec<Problem>,
    findings: Vec<Finding>,
    is_judged: bool,
}

fn judged_key(key: &str) -> String {
    format!("judged {key}")
}

impl CheckedRun {
    fn history(&self) -> History<'_> {
        History::new(&self.script, &self.start, &self.run)
    }
}

/// Evaluates, edits and repairs the checks of the project's script.
pub struct Checks<'a> {
    project: &'a Project,
    storage: &'a Storage,
    cache: &'a ProjectCache,
    resolver: ScriptResolver<'a>,
    trials: &'a Trials,
    model: &'a ModelAccess,
}

impl<'a> Checks<'a> {
    pub(crate) fn new(
        project: &'a Project,
        storage: &'a Storage,
        cache: &'a ProjectCache,
        trials: &'a Trials,
        model: &'a ModelAccess,
    ) -> Self {
        Self {
            project,
            storage,
            cache,
            resolver: ScriptResolver::new(storage),
            trials,
            model,
        }
    }

    /// Evaluates every check after every step, unless that has just been done.
    pub fn report(&self, query: &CheckQuery) -> Result<CheckReport> {
        let (key, _, _) = self.identify(query.data)?;
        if query.again == Some(true) {
            self.cache.remove(&key);
            self.cache.remove(&judged_key(&key));
        }
        let mut checked = self.evaluate(query.data)?;
        let waits = |finding: &Finding| finding.needs_model && !finding.off;
        let wants_model = self.model.has_model() && checked.findings.iter().any(waits);
        if wants_model && query.judge != Some(false) && !checked.is_judged {
            checked = self.judge(&checked)?;
            self.cache.put(&judged_key(&key), checked.clone(), 0);
        }
        Ok(CheckReport {
            chart: checked.history().chart(&checked.findings),
            findings: checked.findings.clone(),
            problems: checked.problems.clone(),
            awaits_model: wants_model && !checked.is_judged,
        })
    }

    /// The script, its inputs, and the name under which their findings are cached.
    fn identify(&self, data: Option<Uuid>) -> Result<(String, Script, Vec<Uuid>)> {
        let (script, inputs) = self.resolver.script_and_inputs(&self.project.ledger())?;
        let mut hasher = DefaultHasher::new();
        (script.to_toml()?, &inputs, data).hash(&mut hasher);
        Ok((format!("checks {:x}", hasher.finish()), script, inputs))
    }

    /// A model can take long, so every tab sees this work, and can cancel it.
    fn judge(&self, checked: &CheckedRun) -> Result<Arc<CheckedRun>> {
        let busy = self
            .project
            .status()
            .begin_work("Asking the model to judge the checks")?;
        let findings = self.model.with_model(None, |model| {
            let cx = Context {
                model,
                cancel: busy.cancel.clone(),
                ..Context::new(&checked.start)
            };
            checks::examine(&cx, &checked.history(), Depth::EveryStep)
        });
        Ok(Arc::new(CheckedRun {
            findings,
            is_judged: true,
            ..checked.clone()
        }))
    }

    /// With the model's verdicts if it has given them. It is not asked.
    fn evaluate(&self, data: Option<Uuid>) -> Result<Arc<CheckedRun>> {
        let ledger = self.project.ledger();
        let (key, script, inputs) = self.identify(data)?;
        if let Some(judged) = self.cache.get(&judged_key(&key)) {
            return Ok(judged);
        }
        self.cache.get_or_make(&key, || {
            let (start, run, problems) = match data {
                Some(id) => {
                    let start = self.test_tables(id)?;
                    let run = reins_execution::run(&script, &start);
                    (
                        start,
                        run.clone().unwrap_or_default(),
                        run.err().unwrap_or_default(),
                    )
                }
                None => {
                    let trial = self.trials.run(&ledger, &script, &inputs)?;
                    (
                        self.storage.load_tables(&ledger, &inputs)?,
                        trial.run.clone(),
                        trial.problems.clone(),
                    )
                }
            };
            let mut checked = CheckedRun {
                script,
                start,
                run,
                problems,
                findings: Vec::new(),
                is_judged: false,
            };
            if checked.problems.is_empty() {
                checked.findings = checked.history().examine(Depth::EveryStep, None);
            }
            let bytes = estimate_tables_bytes(&checked.run.written);
            Ok((checked, bytes))
        })
    }
}
