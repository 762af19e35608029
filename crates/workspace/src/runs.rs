//! Running the script for good. Its tables are written first, and one commit then names them all.

use std::collections::{BTreeSet, HashMap};

use reins_script::wording::counted;
use uuid::Uuid;

use crate::busy::{Busy, cancelled};
use crate::ledger::{Action, Draft, Ledger, StoredVersion};
use crate::messages::{MessageBody, VersionName};
use crate::trial::Trial;
use crate::{Error, Project, ProjectState, Result};

impl Project {
    pub async fn run(&self) -> Result<ProjectState> {
        self.work("Running the script", Self::run_draft).await
    }

    pub(crate) fn run_draft(&self, busy: Busy) -> Result<()> {
        let ledger = self.ledger();
        let draft = self.draft_to_run(&ledger)?;
        let inputs = ledger.draft_inputs(&draft)?;
        let trial = self.trial(&ledger, &draft.script, &inputs)?;
        if !trial.problems.is_empty() {
            return Err(trial.problems.clone().into());
        }
        self.stage("Saving the tables");
        let written = trial
            .run
            .written
            .iter()
            .map(|(name, table)| self.save(name, table));
        let mut written = written.collect::<Result<Vec<_>>>()?;
        trace(&trial, &ledger, &inputs, &mut written);
        for version in &written {
            self.succeed(ledger.named(&inputs, &version.table), version)?;
        }

        self.commit(|now| {
            if busy.cancel.is_cancelled() {
                return Err(cancelled().into());
            }
            // Other tables may have been edited meanwhile, but not the script or its own.
            let draft = self.draft_to_run(now)?;
            let inputs_now = now.draft_inputs(&draft)?;
            let id_in = |tables, name| now.named(tables, name).map(|version| version.id);
            let steps = trial.run.steps.iter();
            let mut touched = steps.flat_map(|step| step.read.names().chain(step.written.names()));
            if draft.script != trial.script
                || touched.any(|name| id_in(&inputs, name) != id_in(&inputs_now, name))
            {
                return Err(Error::Stale);
            }
            land(now, draft, &trial, inputs_now, written)
        })?;
        Ok(())
    }

    fn draft_to_run(&self, ledger: &Ledger) -> Result<Draft> {
        ledger.refuse_while_recording()?;
        let nothing = "No steps are waiting to run. Ask for something, or add or change a step.";
        self.waiting_draft(ledger)?
            .ok_or_else(|| Error::Conflict(nothing.into()))
    }
}

fn land(
    ledger: &mut Ledger,
    draft: Draft,
    trial: &Trial,
    inputs: Vec<Uuid>,
    written: Vec<StoredVersion>,
) -> Result<()> {
    let deleted = trial.run.steps.iter().flat_map(|step| &step.deleted);
    let deleted: Vec<_> = deleted
        .filter_map(|name| Some(ledger.named(&inputs, name)?.id))
        .collect();
    let kept: Vec<_> = inputs
        .iter()
        .copied()
        .filter(|id| !deleted.contains(id))
        .collect();
    let ids: Vec<_> = written.iter().map(|version| version.id).collect();
    let (steps, replaces) = (trial.reports(), ledger.redone_by(&draft));
    let label = match steps.as_slice() {
        [only] if replaces.is_empty() => only.text.trim_end_matches('.').to_owned(),
        _ if replaces.is_empty() => format!("Run {}", counted(steps.len(), "step")),
        _ => format!("Run {} again", counted(steps.len(), "step")),
    };
    let action = Action::Run {
        script: draft.script.clone(),
        steps: steps.clone(),
        inputs,
        replaces,
    };
    ledger.push_change(label, action, &kept, written);
    ledger.settle()?;

    let change = ledger.desk.head;
    let named = |id| {
        Ok(VersionName {
            id,
            name: ledger.version(id)?.name(),
        })
    };
    let versions = ids.into_iter().map(named).collect::<Result<_>>()?;
    ledger.say(MessageBody::Ran {
        change,
        steps,
        versions,
    });
    ledger.set_draft(Some(Draft {
        run: Some(change),
        ..draft
    }));
    Ok(())
}

/// What a table rests on at some point of a run: versions, and the steps taken since them.
#[derive(Clone, Default)]
struct Descent {
    sources: BTreeSet<Uuid>,
    steps: BTreeSet<usize>,
}

/// Gives each new version its sources and steps, for the provenance graph.
fn trace(trial: &Trial, ledger: &Ledger, inputs: &[Uuid], written: &mut [StoredVersion]) {
    let steps = &trial.run.steps;
    let new_id = |name: &str| {
        written
            .iter()
            .find(|v| v.table == name)
            .map(|version| version.id)
    };
    let mut descents: HashMap<&str, Descent> = HashMap::new();
    for (index, step) in steps.iter().enumerate() {
        let is_final = |name: &str| steps[index..].iter().all(|s| s.written.get(name).is_none());
        let descent_of = |target: &str| {
            let mut descent = Descent {
                steps: [index].into(),
                ..Descent::default()
            };
            // A step on several tables works on each by itself.
            let is_sibling = |name: &str| name != target && step.written.get(name).is_some();
            for name in step.read.names().filter(|name| !is_sibling(name)) {
                match (descents.get(name), new_id(name)) {
                    (Some(_), Some(id)) if is_final(name) => drop(descent.sources.insert(id)),
                    (Some(earlier), _) => {
                        descent.sources.extend(&earlier.sources);
                        descent.steps.extend(&earlier.steps);
                    }
                    (None, _) => descent
                        .sources
                        .extend(ledger.named(inputs, name).map(|v| v.id)),
                }
            }
            descent
        };
        let made: Vec<_> = step
            .written
            .names()
            .map(|name| (name, descent_of(name)))
            .collect();
        descents.extend(made);
    }
    let sentences = trial.script.sentences();
    for version in written {
        let descent = descents.remove(version.table.as_str()).unwrap_or_default();
        version.sources = descent.sources.into_iter().collect();
        version.steps = descent
            .steps
            .into_iter()
            .map(|step| sentences[step].clone())
            .collect();
    }
}
