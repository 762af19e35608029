//! All the checks of a run, stored and automatic.

use rayon::prelude::*;
use reins_execution::Run;
use reins_script::{Check, Script};
use reins_table::Tables;

use super::{Depth, Finding, History, Judge};

/// The script's checks in their order, then the automatic ones.
pub fn examine(script: &Script, start: &Tables, run: &Run, judge: Option<Judge>) -> Vec<Finding> {
    History::new(script, start, run).examine(Depth::Result, judge)
}

impl History<'_> {
    /// The stored checks, each with its position, and then the automatic ones.
    pub(super) fn all_checks(&self) -> Vec<(Option<usize>, Check)> {
        let stored = &self.script.checks;
        let mut checks: Vec<(Option<usize>, Check)> = stored
            .iter()
            .cloned()
            .enumerate()
            .map(|(index, check)| (Some(index), check))
            .collect();
        // A stored check takes the place of its automatic twin: that is how one is switched off.
        let is_new = |check: &Check| !stored.iter().any(|known| known.is_like(check));
        checks.extend(
            self.automatic_checks()
                .into_iter()
                .filter(is_new)
                .map(|check| (None, check)),
        );
        checks
    }

    /// The findings of the stored checks and then the automatic ones, each followed to its cause.
    pub fn examine(&self, depth: Depth, judge: Option<Judge>) -> Vec<Finding> {
        let checks = self.all_checks();
        let find = |(index, check)| self.finding(index, check, depth, judge);
        // A model is asked from the caller's thread, and one question at a time.
        let mut findings: Vec<Finding> = match judge {
            Some(_) => checks.into_iter().map(find).collect(),
            None => checks.into_par_iter().map(find).collect(),
        };
        self.spread_losses(&mut findings);
        self.link_causes(&mut findings);
        findings.iter_mut().for_each(Finding::discount_guard);
        findings
    }
}
