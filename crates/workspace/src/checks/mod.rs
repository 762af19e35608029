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

pub use edits::CheckEdit;
pub use repairs::{RepairRequest, RepairView};
pub use rows::{CheckedRows, CheckedRowsQuery, TraceQuery};
pub use sets::CheckSet;
pub use test_data::{TestData, TestSource};

use crate::versions::total_weight;
use crate::{Project, Result};

#[derive(Serialize, ToSchema)]
pub struct CheckReport {
    pub findings: Vec<Finding>,
    pub chart: Chart,
    /// Why the script cannot run, so that nothing could be checked.
    pub problems: Vec<Problem>,
}

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
pub struct CheckQuery {
    /// Test data to use in place of the project's tables.
    data: Option<Uuid>,
    /// Evaluates the checks anew, which matters for those that a model judges.
    again: Option<bool>,
}

struct Examined {
    script: Script,
    start: Tables,
    run: Run,
    problems: Vec<Problem>,
    findings: Vec<Finding>,
}

impl Examined {
    fn history(&self) -> History<'_> {
        History::new(&self.script, &self.start, &self.run)
    }
}

impl Project {
    pub fn check_report(&self, query: &CheckQuery) -> Result<CheckReport> {
        let examined = self.examined(query.data, query.again == Some(true))?;
        Ok(CheckReport {
            chart: examined.history().chart(&examined.findings),
            findings: examined.findings.clone(),
            problems: examined.problems.clone(),
        })
    }

    fn examined(&self, data: Option<Uuid>, again: bool) -> Result<Arc<Examined>> {
        let ledger = self.ledger();
        let (script, inputs) = self.script_and_inputs(&ledger)?;
        let has_model = self.workspace.model().is_some();
        let mut hasher = DefaultHasher::new();
        (script.to_toml()?, &inputs, data, has_model).hash(&mut hasher);
        let key = format!("checks {:x}", hasher.finish());
        if again {
            self.workspace.0.cache.remove(self.id(), &key);
        }
        self.cached(&key, || {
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
                    let trial = self.trial(&ledger, &script, &inputs)?;
                    (
                        self.tables_in(&ledger, &inputs)?,
                        trial.run.clone(),
                        trial.problems.clone(),
                    )
                }
            };
            let mut examined = Examined {
                script,
                start,
                run,
                problems,
                findings: Vec::new(),
            };
            if examined.problems.is_empty() {
                examined.findings = self.with_model(None, |model| {
                    let cx = Context {
                        model,
                        ..Context::new(&examined.start)
                    };
                    checks::examine(&cx, &examined.history(), Depth::EveryStep)
                });
            }
            let bytes = total_weight(&examined.run.written);
            Ok((examined, bytes))
        })
    }
}
