//! Other names for the tables that a run named after a purged column's values, as dividing does.

use std::collections::{BTreeSet, HashSet};

use reins_script::Step;
use reins_script::sentence::PartKind;
use reins_script::wording::unused;
use serde::Serialize;
use serde::de::DeserializeOwned;

use super::hashes::ValueHashes;
use super::text::{PLACEHOLDER, replace, visit_texts};
use crate::Result;
use crate::ledger::{Action, Ledger};

/// Each old name comes before any that it starts with.
#[derive(Clone)]
pub(crate) struct TableRenames(Vec<(String, String)>);

impl TableRenames {
    pub(crate) fn new(ledger: &Ledger, hashes: &ValueHashes) -> Self {
        let mut named = BTreeSet::new();
        for version in &ledger.versions {
            if let Action::Run { script, inputs, .. } = &ledger.changes[version.change].action {
                let is_typed =
                    |step: &Step| step.names(PartKind::NewTable).contains(&version.table);
                let is_new = ledger.find_version(inputs, &version.table).is_none();
                if is_new && hashes.occur_in(&version.table) && !script.steps.iter().any(is_typed) {
                    named.insert(version.table.clone());
                }
            }
        }
        let mut taken: HashSet<_> = ledger
            .versions
            .iter()
            .map(|version| version.table.clone())
            .collect();
        let rename = |old| {
            let new = unused(PLACEHOLDER, |name| taken.contains(name));
            taken.insert(new.clone());
            (old, new)
        };
        Self(named.into_iter().rev().map(rename).collect())
    }

    pub(crate) fn apply<T: Serialize + DeserializeOwned>(&self, item: &mut T) -> Result<()> {
        if self.0.is_empty() {
            return Ok(());
        }
        let mut json = serde_json::to_value(&*item)?;
        visit_texts(&mut json, &[], &mut |text| {
            for (old, new) in &self.0 {
                if text.contains(old) {
                    replace(text, &old.to_ascii_lowercase(), new);
                }
            }
        });
        *item = serde_json::from_value(json)?;
        Ok(())
    }
}
