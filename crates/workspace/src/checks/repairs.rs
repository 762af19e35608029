//! Sending a failed check to the chat, and taking up one of the repairs that come back.

use reins_agents::{Context, checks};
use reins_checks::{Finding, Repair};
use reins_script::Script;
use reins_script::wording::counted;
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;
use uuid::Uuid;

use super::Examined;
use crate::busy::{Busy, cancellable};
use crate::messages::MessageBody;
use crate::{Error, Project, ProjectState, Result};

const MOST_LETTERS: usize = 5_000;

#[derive(Deserialize, ToSchema)]
pub struct RepairRequest {
    /// The sentence of the check that fails.
    check: String,
    /// How to repair it, in the person's words.
    words: Option<String>,
    data: Option<Uuid>,
}

#[derive(Clone, Serialize, Deserialize, ToSchema)]
pub struct RepairView {
    pub text: String,
    /// What it gives up in order to pass, such as “removes 2 rows”.
    pub loss: Option<String>,
    /// The sentences that it takes out, and those that it puts in.
    pub removed: Vec<String>,
    pub added: Vec<String>,
    /// How all the checks stand after it.
    pub outcome: String,
}

/// The scripts behind one message's repairs, and the script that they are for.
struct Offered {
    base: Script,
    scripts: Vec<Script>,
}

fn key(message: usize) -> String {
    format!("repairs {message}")
}

fn view(base: &Script, finding: &Finding, repair: &Repair) -> RepairView {
    let only_in = |own: &Script, other: &Script| {
        let steps = own
            .steps
            .iter()
            .zip(1..)
            .filter(|(step, _)| !other.steps.contains(step));
        steps
            .map(|(step, number)| format!("{number}. {}", step.sentence().text))
            .collect()
    };
    let left = repair.rows_left(finding);
    let outcome = match repair
        .findings
        .iter()
        .filter(|finding| finding.status.is_broken())
        .count()
    {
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
    }
}

fn cause(examined: &Examined, finding: &Finding) -> String {
    let root = finding.cause.and_then(|cause| examined.findings.get(cause));
    let inherited = root.map(|root| format!(" There, this breaks first: {}", root.sentence.text));
    finding.origin().unwrap_or_else(|| finding.detail.clone()) + &inherited.unwrap_or_default()
}

impl Project {
    pub async fn ask_for_repairs(&self, request: RepairRequest) -> Result<ProjectState> {
        self.work("Looking for a repair", move |this, busy| {
            this.offer_repairs(&request, busy)
        })
        .await
    }

    fn offer_repairs(&self, request: &RepairRequest, busy: Busy) -> Result<()> {
        let words = request.words.as_deref().unwrap_or_default().trim();
        if words.chars().count() > MOST_LETTERS {
            return Err(Error::Refused(format!(
                "Say how in up to {MOST_LETTERS} characters."
            )));
        }
        let examined = self.examined(request.data, false)?;
        let is_it = |finding: &Finding| {
            finding.sentence.text == request.check && finding.status.is_broken()
        };
        let index = examined
            .findings
            .iter()
            .position(is_it)
            .ok_or_else(|| Error::Conflict("That check no longer fails.".into()))?;
        let finding = &examined.findings[index];
        self.commit(|ledger| {
            ledger.refuse_while_recording()?;
            let text = if words.is_empty() {
                checks::report(&examined.script, finding, true)
            } else {
                words.to_owned()
            };
            ledger.hear(MessageBody::Text { text });
            Ok(())
        })?;
        let repairs = self.with_model(Some(self.ledger().messages.len()), |model| {
            let cx = Context {
                current: Some(&finding.check.table),
                script: Some(&examined.script),
                model,
                on_stage: &|text| self.stage(text),
                cancel: busy.cancel.clone(),
                ..Context::new(&examined.start)
            };
            cancellable(&busy.cancel, || {
                checks::repairs(&cx, &examined.history(), &examined.findings, index, words)
            })
        })??;
        self.commit(|ledger| {
            let scripts = repairs
                .found
                .iter()
                .map(|repair| repair.script.clone())
                .collect();
            let offered = Offered {
                base: examined.script.clone(),
                scripts,
            };
            self.workspace.0.cache.put(
                self.id(),
                &key(ledger.messages.len()),
                std::sync::Arc::new(offered),
                0,
            );
            ledger.say(MessageBody::Repairs {
                check: request.check.clone(),
                cause: cause(&examined, finding),
                repairs: repairs
                    .found
                    .iter()
                    .map(|repair| view(&examined.script, finding, repair))
                    .collect(),
                setback: repairs.setback,
                data: request.data,
            });
            Ok(())
        })
        .map(drop)
    }

    /// The script gets the repair's steps, and keeps its checks.
    pub fn take_repair(&self, message: usize, repair: usize) -> Result<ProjectState> {
        let lapsed =
            || Error::Conflict("These repairs are out of date. Ask for a repair again.".into());
        let offered = self
            .workspace
            .0
            .cache
            .get::<Offered>(self.id(), &key(message))
            .ok_or_else(lapsed)?;
        let (script, _) = self.script_and_inputs(&self.ledger())?;
        if (&script.steps, &script.lists) != (&offered.base.steps, &offered.base.lists) {
            return Err(lapsed());
        }
        let repaired = offered
            .scripts
            .get(repair)
            .ok_or(Error::NotFound("repair"))?;
        self.replace_script(Script {
            checks: script.checks,
            ..repaired.clone()
        })?;
        self.update(|ledger| {
            ledger.say(MessageBody::Text {
                text: "The script has the repair now.".into(),
            });
            Ok(())
        })
    }
}
