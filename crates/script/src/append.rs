//! Joining two scripts into one.

use crate::wording::unused;
use crate::{Script, Step};

impl Script {
    /// Puts `more` after this script. Where both have a list of one name, the later one is renamed.
    pub fn append(&mut self, more: Script) {
        if self.steps.is_empty() && self.checks.is_empty() {
            *self = more;
            return;
        }
        let mut steps = more.steps;
        for (name, pairs) in &more.lists {
            let clashes = |name: &str| self.lists.get(name).is_some_and(|known| known != pairs);
            let is_sibling = |other: &str| other != name && more.lists.contains_key(other);
            let fresh = unused(name, |other| clashes(other) || is_sibling(other));
            if fresh != *name {
                steps
                    .iter_mut()
                    .for_each(|step| rename_list(step, name, &fresh));
            }
            self.lists.insert(fresh, pairs.clone());
        }
        self.steps.extend(steps);
        let known = |check: &_| self.checks.contains(check);
        let checks: Vec<_> = more
            .checks
            .into_iter()
            .filter(|check| !known(check))
            .collect();
        self.checks.extend(checks);
    }
}

fn rename_list(step: &mut Step, old: &str, new: &str) {
    let mut fields = step.to_json();
    for field in ["list", "accepted", "rejected"] {
        if let Some(list) = fields.get_mut(field).filter(|list| *list == old) {
            *list = new.into();
            *step = Step::from_json(fields.clone()).unwrap_or_else(|_| step.clone());
        }
    }
}
