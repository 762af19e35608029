//! Repairs for when the steps are right and the check is wrong.

use std::mem::discriminant;

use reins_script::{Check, Script};

use super::Repair;
use crate::{Finding, History, examine};

/// Making the check say what its step does, and doing without it.
pub fn concessions(history: &History, finding: &Finding) -> Vec<Repair> {
    let check = &finding.check;
    let with = |text: &str, new: Option<Check>| {
        let mut script = Script::clone(history.script);
        let place = finding.stored.map_or(0..0, |at| at..at + 1);
        script.checks.splice(place, new);
        Repair {
            text: text.to_owned(),
            loss: None,
            findings: examine(&script, history.start, history.run, None),
            script,
        }
    };
    let step = finding
        .step
        .and_then(|step| history.script.steps.get(step - 1));
    let is_akin = |new: &Check| {
        discriminant(&new.rule) == discriminant(&check.rule)
            && new.columns().first() == check.columns().first()
    };
    let fitted = (step.iter().flat_map(|step| step.restatements()))
        .filter(is_akin)
        .map(|new| {
            let asked = check.asked.clone();
            with(
                "Change the check to say what the step does",
                Some(Check { asked, ..new }),
            )
        })
        .find(|repair| repair.helps(finding));
    // An automatic check would come back, unless a stored one stands in its place.
    let dropped = match finding.stored {
        Some(_) => with("Drop the check", None),
        None => with(
            "Switch the check off",
            Some(Check {
                off: true,
                ..check.clone()
            }),
        ),
    };
    fitted.into_iter().chain([dropped]).collect()
}
