//! Keeps what a person changed in a proposed script when another proposal takes its place.

use reins_script::{Script, Step};
use serde::{Deserialize, Serialize};

/// A proposal, and the script as the person has left it since.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub(crate) struct HandChanges {
    pub proposed: Script,
    pub edited: Script,
}

impl HandChanges {
    /// Makes the same changes to another proposal. Only an edit of a step that it no longer has is
    /// left out, since that step is what was turned down.
    pub(crate) fn apply_to(&self, mut fresh: Script) -> Script {
        let (proposed, edited) = (&self.proposed, &self.edited);
        let op = |step: &Step| step.action.definition().op;
        let is_gone = |step: &Step| proposed.steps.contains(step) && !edited.steps.contains(step);
        let mut rewritten: Vec<&str> = proposed
            .steps
            .iter()
            .filter(|step| is_gone(step) && !fresh.steps.contains(step))
            .map(op)
            .collect();
        fresh.steps.retain(|step| !is_gone(step));
        let mut at = 0;
        for step in &edited.steps {
            if let Some(found) = fresh.steps.iter().position(|known| known == step) {
                at = found + 1;
            } else if proposed.steps.contains(step) {
                at = fresh.steps.len();
            } else if let Some(index) = rewritten.iter().position(|own| *own == op(step)) {
                rewritten.remove(index);
                at = fresh.steps.len();
            } else {
                fresh.steps.insert(at, step.clone());
                at += 1;
            }
        }
        fresh.lists.extend(edited.lists.clone());
        for check in edited.checks.iter().filter(|check| check.asked.is_none()) {
            fresh.checks.retain(|known| !known.is_like(check));
            fresh.checks.push(check.clone());
        }
        fresh
    }
}
