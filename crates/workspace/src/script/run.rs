//! Running the script for good. Its tables are written first, and one commit then names them all.

use std::collections::{BTreeSet, HashMap};

use reins_script::Problem;
use reins_script::wording::counted;
use uuid::Uuid;

use super::{ScriptEditor, Trial};
use crate::ledger::{Action, Ledger, MessageBody, StoredVersion, VersionName, WorkingScript};
use crate::project::Busy;
use crate::{Error, Result};

impl ScriptEditor<'_> {
    pub(crate) fn run(&self, busy: Busy) -> Result<()> {
        let ledger = self.project.ledger();
        let working = self.script_to_run(&ledger)?;
        let inputs = ledger.script_inputs(&working)?;
        let trial = self.trials.run(&ledger, &working.script, &inputs)?;
        if !trial.problems.is_empty() {
            return Err(trial.problems.clone().into());
        }
        self.project.status().report_stage("Saving the tables");
        let written = trial
            .run
            .written
            .iter()
            .map(|(name, table)| self.storage.save_table(name, table));
        let mut written = written.collect::<Result<Vec<_>>>()?;
        record_lineage(&trial, &ledger, &inputs, &mut written);
        for version in &written {
            self.storage
                .replace_cached_table(ledger.find_version(&inputs, &version.table), version)?;
        }

        self.project.commit(|now| {
            if busy.cancel.is_cancelled() {
                return Err(Problem::cancelled().into());
            }
            // Other tables may have been edited meanwhile, but not the script or its own.
            let working = self.script_to_run(now)?;
            let inputs_now = now.script_inputs(&working)?;
            let id_in = |tables, name| now.find_version(tables, name).map(|version| version.id);
            let steps = trial.run.steps.iter();
            let mut touched = steps.flat_map(|step| step.read.names().chain(step.written.names()));
            if working.script != trial.script
                || touched.any(|name| id_in(&inputs, name) != id_in(&inputs_now, name))
            {
                return Err(Error::Stale);
            }
            record_run(now, working, &trial, inputs_now, written)
        })?;
        Ok(())
    }

    /// Runs the steps that wait, if any do. A problem is told in the chat, and they go on waiting.
    pub(crate) fn run_or_explain(&self, busy: Busy) -> Result<()> {
        let waiting = self.resolver.waiting_script(&self.project.ledger())?;
        if waiting.is_none_or(|working| working.script.steps.is_empty()) {
            return Ok(());
        }
        let problems = match self.run(busy) {
            Err(Error::Problems(problems)) => problems,
            outcome => return outcome,
        };
        self.project.commit(|ledger| {
            let first = problems.first().map(Problem::to_string).unwrap_or_default();
            ledger.add_reply(MessageBody::Unsupported {
                message: format!("The script has not run. {first}"),
                suggestions: Vec::new(),
            });
            Ok(())
        })?;
        Ok(())
    }

    fn script_to_run(&self, ledger: &Ledger) -> Result<WorkingScript> {
        ledger.refuse_while_recording()?;
        let nothing = "No steps are waiting to run. Ask for something, or add or change a step.";
        self.resolver
            .waiting_script(ledger)?
            .ok_or_else(|| Error::Conflict(nothing.into()))
    }
}

fn record_run(
    ledger: &mut Ledger,
    working: WorkingScript,
    trial: &Trial,
    inputs: Vec<Uuid>,
    written: Vec<StoredVersion>,
) -> Result<()> {
    let deleted = trial.run.steps.iter().flat_map(|step| &step.deleted);
    let deleted: Vec<_> = deleted
        .filter_map(|name| Some(ledger.find_version(&inputs, name)?.id))
        .collect();
    let kept: Vec<_> = inputs
        .iter()
        .copied()
        .filter(|id| !deleted.contains(id))
        .collect();
    let ids: Vec<_> = written.iter().map(|version| version.id).collect();
    let is_read = |version: &&StoredVersion| {
        trial
            .run
            .steps
            .iter()
            .any(|step| step.read.get(&version.table).is_some())
    };
    let notices = ledger.notices_of(
        inputs
            .iter()
            .flat_map(|id| ledger.version(*id))
            .filter(is_read),
    );
    let (steps, replaces) = (trial.reports(), ledger.changes_redone_by(&working));
    let label = match steps.as_slice() {
        [only] if replaces.is_empty() => only.text.trim_end_matches('.').to_owned(),
        _ if replaces.is_empty() => format!("Run {}", counted(steps.len(), "step")),
        _ => format!("Run {} again", counted(steps.len(), "step")),
    };
    let action = Action::Run {
        script: working.script.clone(),
        steps: steps.clone(),
        inputs,
        replaces,
    };
    ledger.push_change(label, action, &kept, written);
    ledger.finish_change()?;

    let change = ledger.project.head;
    let named = |id| {
        Ok(VersionName {
            id,
            name: ledger.version(id)?.name(),
        })
    };
    let versions = ids.into_iter().map(named).collect::<Result<_>>()?;
    ledger.add_reply(MessageBody::Ran {
        change,
        notices,
        steps,
        versions,
    });
    ledger.set_script(Some(WorkingScript {
        run: Some(change),
        ..working
    }));
    Ok(())
}

/// What a table rests on at some point of a run: versions, and the steps taken since them.
#[derive(Clone, Default)]
struct Lineage {
    sources: BTreeSet<Uuid>,
    steps: BTreeSet<usize>,
}

/// Gives each new version its sources and steps, for the provenance graph.
fn record_lineage(trial: &Trial, ledger: &Ledger, inputs: &[Uuid], written: &mut [StoredVersion]) {
    let steps = &trial.run.steps;
    let new_id = |name: &str| {
        written
            .iter()
            .find(|v| v.table == name)
            .map(|version| version.id)
    };
    let mut lineages: HashMap<&str, Lineage> = HashMap::new();
    for (index, step) in steps.iter().enumerate() {
        let is_final = |name: &str| steps[index..].iter().all(|s| s.written.get(name).is_none());
        let lineage_of = |target: &str| {
            let mut lineage = Lineage {
                steps: [index].into(),
                ..Lineage::default()
            };
            // A step on several tables works on each by itself.
            let is_sibling = |name: &str| name != target && step.written.get(name).is_some();
            for name in step.read.names().filter(|name| !is_sibling(name)) {
                match (lineages.get(name), new_id(name)) {
                    (Some(_), Some(id)) if is_final(name) => drop(lineage.sources.insert(id)),
                    (Some(earlier), _) => {
                        lineage.sources.extend(&earlier.sources);
                        lineage.steps.extend(&earlier.steps);
                    }
                    (None, _) => lineage
                        .sources
                        .extend(ledger.find_version(inputs, name).map(|v| v.id)),
                }
            }
            lineage
        };
        let made: Vec<_> = step
            .written
            .names()
            .map(|name| (name, lineage_of(name)))
            .collect();
        lineages.extend(made);
    }
    let sentences = trial.script.sentences();
    for version in written {
        let lineage = lineages.remove(version.table.as_str()).unwrap_or_default();
        version.sources = lineage.sources.into_iter().collect();
        version.steps = lineage
            .steps
            .into_iter()
            .map(|step| sentences[step].clone())
            .collect();
    }
}
