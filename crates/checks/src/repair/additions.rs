//! Repairs that add a step.

use itertools::Itertools;
use reins_script::check::Addition;
use reins_script::{Action, Step};

use super::Proposal;
use crate::{Finding, History};

/// Each addition is tried where the failure starts, so that later steps work on the mended cells,
/// and then after the last step.
pub(super) fn add_steps(history: &History, finding: &Finding) -> Vec<Proposal> {
    let check = &finding.check;
    let (Some(first), Some(last)) = (finding.first_failure(), finding.stages.last()) else {
        return Vec::new();
    };
    let repairs_last = check.rule.definition().repairs_last;
    let early = Some(first).filter(|first| first.columns == last.columns && !repairs_last);
    let places = early
        .into_iter()
        .chain([last])
        .map(|stage| (stage.step, &stage.table))
        .unique()
        .collect_vec();
    let idea = |(addition, (after, table)): (&Addition, &(usize, &String))| {
        let step = |action: &Action| Step {
            only: check.only.clone(),
            ..Step::new(table, action.clone())
        };
        let mut steps = history.script.steps.clone();
        steps.splice(*after..*after, addition.actions.iter().map(step));
        Proposal {
            text: addition.text.clone(),
            steps,
            clamps: addition.clamps,
        }
    };
    check
        .rule
        .additions()
        .iter()
        .cartesian_product(&places)
        .map(idea)
        .collect()
}
