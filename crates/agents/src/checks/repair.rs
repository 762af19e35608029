//! Repairs for a failed check: the ready ones, and those that the person's words or a model give.

use reins_checks::{Finding, History, Repair};
use reins_script::{Problem, Script};

use crate::questions::{self, Resolution, Trials};
use crate::task::{Failing, Found, Task};
use crate::{Context, sources};

/// What can be offered for one failed check.
#[derive(Debug, Default)]
pub struct Repairs {
    /// Changes of the steps that lose nothing, then of the check, then of the steps that lose data.
    pub found: Vec<Repair>,
    /// Why the person's words, or the model, gave none.
    pub setback: Option<String>,
}

/// The check, the step and the failing rows, in words.
pub fn report(script: &Script, finding: &Finding) -> String {
    let step = finding.step.and_then(|step| {
        Some(format!(
            " Step {step} is: {}",
            script.steps.get(step - 1)?.sentence().text
        ))
    });
    let account = finding.account();
    format!(
        "This check fails: {} {account}{}",
        finding.sentence.text,
        step.unwrap_or_default()
    )
}

/// The context's script is the one that was checked. `words` say how to repair it, or are empty.
pub fn repairs(
    cx: &Context,
    history: &History,
    findings: &[Finding],
    index: usize,
    words: &str,
) -> Result<Repairs, Problem> {
    (cx.on_stage)("Trying repairs");
    let mut repairs = Repairs::default();
    if words.is_empty() {
        repairs.found =
            reins_checks::repairs(history, findings, index, &|| !cx.cancel.is_cancelled());
    }
    cx.stop_if_cancelled()?;
    let wants_more = !words.is_empty()
        || cx.model.is_some() && repairs.found.iter().all(|repair| repair.loss.is_some());
    if let (Some(finding), Some(_), true) = (findings.get(index), cx.script, wants_more) {
        match propose_repair(cx, history, findings, finding, words) {
            Ok(repair) if repair.helps(finding) => repairs.found.insert(0, repair),
            Ok(_) => {
                repairs.setback = Some("I tried a change, but the check still fails.".to_owned())
            }
            Err(setback) => repairs.setback = Some(setback),
        }
    }
    cx.stop_if_cancelled()?;
    if let Some(finding) = findings.get(index).filter(|_| words.is_empty()) {
        repairs
            .found
            .extend(reins_checks::concessions(history, finding));
    }
    repairs.found.sort_by_key(|repair| repair.loss.is_some());
    Ok(repairs)
}

fn propose_repair(
    cx: &Context,
    history: &History,
    findings: &[Finding],
    finding: &Finding,
    words: &str,
) -> Result<Repair, String> {
    let failing = Failing {
        sentence: finding.sentence.clone(),
        account: finding.account(),
        origin: finding.origin().unwrap_or_default(),
    };
    let cx = &Context {
        model_only: cx.model.is_some(),
        ..cx.clone()
    };
    let (candidates, summary) = match sources::find_candidates(
        cx,
        &mut Task {
            text: words.to_owned(),
            failing: Some(failing),
            ..Task::default()
        },
    ) {
        Ok(Found::Readings(candidates)) => (candidates, words.to_owned()),
        Ok(Found::Written { candidate, summary }) => (vec![candidate], summary),
        Ok(Found::Question { question, .. }) => {
            return Err(format!("{} Say so, and I will try again.", question.text));
        }
        Ok(Found::Guess { message, .. } | Found::Nothing { message, .. }) => return Err(message),
        Err(problem) => return Err(problem.message),
    };
    match questions::resolve(&mut Trials::new(cx), candidates) {
        Some(Resolution::Ready(crate::Proposal {
            script,
            run: Some(run),
            ..
        })) => Ok(reins_checks::assess_repair(
            history, findings, summary, script, &run,
        )),
        Some(Resolution::Question(asked)) => Err(format!(
            "{} Say so, and I will try again.",
            asked.question.text
        )),
        _ => Err("I found no steps that do this.".to_owned()),
    }
}
