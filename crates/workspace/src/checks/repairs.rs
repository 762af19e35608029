//! Sending a failed check to the chat, and taking up one of the repairs that come back.

use std::sync::Arc;

use reins_agents::{Context, checks};
use reins_checks::{Finding, Repair};
use reins_script::Script;
use reins_script::wording::counted;
use serde::Deserialize;
use utoipa::ToSchema;
use uuid::Uuid;

use super::{CheckedRun, Checks};
use crate::ledger::{MessageBody, RepairView};
use crate::project::{Busy, Snapshot, run_cancellable};
use crate::script::ScriptEditor;
use crate::{Error, Result};

const MOST_LETTERS: usize = 5_000;

/// A check that fails, for which repairs are wanted.
#[derive(Deserialize, ToSchema)]
pub struct RepairRequest {
    /// The sentence of the check that fails.
    check: String,
    /// How to repair it, in the person's words.
    words: Option<String>,
    data: Option<Uuid>,
}

/// The scripts behind one message's repairs, and the script that they are for.
struct OfferedRepairs {
    base: Script,
    scripts: Vec<Script>,
}

fn cache_key(message: usize) -> String {
    format!("repairs {message}")
}

fn describe_repair(checked: &CheckedRun, finding: &Finding, repair: &Repair) -> RepairView {
    let base = &checked.script;
    let only_in = |own: &Script, other: &Script| {
        let steps = (own.steps.iter().zip(1..))
            .filter(|(step, _)| !other.steps.contains(step))
            .map(|(step, number)| format!("{number}. {}", step.sentence().text));
        let checks = (own.checks.iter())
            .filter(|check| !check.off && !other.checks.contains(check))
            .map(|check| format!("Check: {}", check.sentence().text));
        steps.chain(checks).collect()
    };
    let left = repair.rows_left(finding);
    let in_way = repair.breaks(&checked.findings);
    let broken = repair.findings.iter().filter(|now| now.status.is_broken());
    let outcome = match broken.count() {
        _ if !in_way.is_empty() && base.steps != repair.script.steps => format!(
            "After it, this no longer holds: {}",
            in_way
                .iter()
                .map(|other| other.sentence.text.as_str())
                .collect::<Vec<_>>()
                .join(" ")
        ),
        _ if left > 0 => format!(
            "It helps, but the check still fails on {}.",
            counted(left, "row")
        ),
        0 => "No check fails after it.".to_owned(),
        count => format!("It leaves {} broken.", counted(count, "other check")),
    };
    RepairView {
        text: repair.text.clone(),
        loss: repair.loss.clone(),
        removed: only_in(base, &repair.script),
        added: only_in(&repair.script, base),
        outcome,
        concedes: base.steps == repair.script.steps,
    }
}

fn describe_cause(checked: &CheckedRun, finding: &Finding) -> String {
    let root = finding.cause.and_then(|cause| checked.findings.get(cause));
    let inherited = root.map(|root| format!(" There, this breaks first: {}", root.sentence.text));
    finding.origin().unwrap_or_else(|| finding.detail.clone()) + &inherited.unwrap_or_default()
}

impl Checks<'_> {
    pub(crate) fn offer_repairs(&self, request: &RepairRequest, busy: Busy) -> Result<()> {
        let words = request.words.as_deref().unwrap_or_default().trim();
        if words.chars().count() > MOST_LETTERS {
            return Err(Error::Refused(format!(
                "Say how in up to {MOST_LETTERS} characters."
            )));
        }
        let checked = self.evaluate(request.data)?;
        let is_it = |finding: &Finding| {
            finding.sentence.text == request.check && finding.status.is_broken()
        };
        let index = checked
            .findings
            .iter()
            .position(is_it)
            .ok_or_else(|| Error::Conflict("That check no longer fails.".into()))?;
        let finding = &checked.findings[index];
        self.project.commit(|ledger| {
            ledger.refuse_while_recording()?;
            let text = if words.is_empty() {
                checks::report(&checked.script, finding)
            } else {
                words.to_owned()
            };
            ledger.add_user_message(MessageBody::Text { text });
            Ok(())
        })?;
        let repairs =
            self.model
                .with_model(Some(self.project.ledger().messages.len()), |model| {
                    let cx = Context {
                        current: Some(&finding.check.table),
                        script: Some(&checked.script),
                        model,
                        on_stage: &|text| self.project.status().report_stage(text),
                        cancel: busy.cancel.clone(),
                        ..Context::new(&checked.start)
                    };
                    run_cancellable(&busy.cancel, || {
                        checks::repairs(&cx, &checked.history(), &checked.findings, index, words)
                    })
                })??;
        self.project
            .commit(|ledger| {
                let scripts = repairs
                    .found
                    .iter()
                    .map(|repair| repair.script.clone())
                    .collect();
                let offered = OfferedRepairs {
                    base: checked.script.clone(),
                    scripts,
                };
                self.cache
                    .put(&cache_key(ledger.messages.len()), Arc::new(offered), 0);
                ledger.add_reply(MessageBody::Repairs {
                    check: request.check.clone(),
                    cause: describe_cause(&checked, finding),
                    repairs: repairs
                        .found
                        .iter()
                        .map(|repair| describe_repair(&checked, finding, repair))
                        .collect(),
                    setback: repairs.setback,
                    data: request.data,
                });
                Ok(())
            })
            .map(drop)
    }

    /// The script gets the repair's steps and checks.
    pub fn take_repair(
        &self,
        editor: &ScriptEditor,
        message: usize,
        repair: usize,
    ) -> Result<Snapshot> {
        let lapsed =
            || Error::Conflict("These repairs are out of date. Ask for a repair again.".into());
        let offered = self
            .cache
            .get::<OfferedRepairs>(&cache_key(message))
            .ok_or_else(lapsed)?;
        let seen = self.project.ledger();
        let (script, _) = self.resolver.script_and_inputs(&seen)?;
        let base = &offered.base;
        if (&script.steps, &script.lists, &script.checks)
            != (&base.steps, &base.lists, &base.checks)
        {
            return Err(lapsed());
        }
        let repaired = offered
            .scripts
            .get(repair)
            .ok_or(Error::NotFound("repair"))?;
        let concedes = repaired.steps == base.steps;
        if !concedes {
            editor.replace(repaired.clone())?;
        }
        self.project.commit(|ledger| {
            if concedes {
                ledger.set_checks(&seen, repaired.checks.clone(), false)?;
            }
            ledger.add_reply(MessageBody::Text {
                text: "The script has the repair now.".into(),
            });
            Ok(())
        })
    }
}
