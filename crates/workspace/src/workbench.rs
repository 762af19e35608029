//! Profiles, suggestions, clusters and the review of a script's joins, over all rows.

use std::collections::HashMap;
use std::sync::{Arc, Mutex};

use rayon::prelude::*;
use reins_execution::StepRun;
use reins_explore::{
    Census, ClusterMethod, Clusters, HeaderReview, JoinReview, Profile, Suggestion,
    column_suggestions, ranked, rejoining, table_suggestions,
};
use reins_matching::DoubtfulPair;
use reins_script::{Action, Script};
use reins_table::Column;
use serde::Serialize;
use tokio_util::sync::CancellationToken;
use utoipa::ToSchema;
use uuid::Uuid;

use crate::busy::cancellable;
use crate::draft::extend;
use crate::workspace::locked;
use crate::{Error, Project, ProjectState, Result};

/// A smaller column is counted again sooner than its census would be missed in the cache.
const LEAST_CACHED_ROWS: usize = 20_000;
const MOST_REMEMBERED: usize = 10_000;
const MOST_PAIRS: usize = 200;

/// Small findings about many columns, in one entry of the cache.
type Findings<T> = Mutex<HashMap<String, T>>;

/// What a person should see of a waiting step before it runs.
#[derive(Serialize, ToSchema)]
pub struct StepReview {
    /// Counted from 0.
    pub step: usize,
    pub join: Option<JoinReview>,
    pub headers: Option<HeaderReview>,
    /// The most doubtful pairs of a fuzzy step, and how many there are.
    pub pairs: Vec<DoubtfulPair>,
    pub doubtful: usize,
}

impl Project {
    pub(crate) fn census(&self, column: &Column) -> Arc<Census> {
        let count = || {
            let census = Census::of(column);
            let bytes = census.bytes();
            Ok((census, bytes))
        };
        let cached = (column.len() >= LEAST_CACHED_ROWS)
            .then(|| self.cached(&format!("census {}", column.id()), count));
        cached
            .and_then(Result::ok)
            .unwrap_or_else(|| Arc::new(Census::of(column)))
    }

    fn remembered<T: Clone + Send + 'static>(
        &self,
        kind: &str,
        key: String,
        find: impl FnOnce() -> T,
    ) -> T {
        let findings = self
            .cached(kind, || Ok((Findings::<T>::default(), 0)))
            .unwrap_or_default();
        if let Some(known) = locked(&findings).get(&key) {
            return known.clone();
        }
        let found = find();
        let mut findings = locked(&findings);
        if findings.len() >= MOST_REMEMBERED {
            findings.clear();
        }
        findings.insert(key, found.clone());
        found
    }

    fn profile(&self, column: &Column) -> Profile {
        self.remembered("profiles", column.id().to_string(), || {
            self.census(column).profile()
        })
    }

    /// Those of `count` columns, from the position `first`.
    pub fn profiles(&self, version: Uuid, first: usize, count: usize) -> Result<Vec<Profile>> {
        let table = self.table(version)?;
        Ok(table
            .columns()
            .par_iter()
            .skip(first)
            .take(count)
            .map(|column| self.profile(column))
            .collect())
    }

    pub fn suggestions(&self, version: Uuid) -> Result<Vec<Suggestion>> {
        let (table, name) = (self.table(version)?, self.version(version)?.table);
        let of_column = |column: &Column| {
            let key = format!("{} {name:?} {:?}", column.id(), column.name());
            self.remembered("suggestions", key, || {
                column_suggestions(&name, column.name(), &self.census(column))
            })
        };
        // These come first, and on every core, since they also make each column's census.
        let of_columns: Vec<Suggestion> = table
            .columns()
            .par_iter()
            .flat_map_iter(of_column)
            .collect();
        let mut found = table_suggestions(
            &name,
            &table,
            &self.tables()?,
            &|column| self.census(column),
            &|column| self.profile(column),
        );
        found.extend(of_columns);
        let ledger = self.ledger();
        let waiting = self
            .waiting_draft(&ledger)
            .ok()
            .flatten()
            .filter(|_| self.previewed(version).is_some());
        let scripts = ledger
            .scripts_that_ran()
            .chain(waiting.as_ref().map(|draft| &draft.script));
        let steps: Vec<_> = scripts.flat_map(|script| &script.steps).collect();
        found.extend(rejoining(&name, &table, &steps));
        Ok(ranked(found))
    }

    pub fn clusters(
        &self,
        version: Uuid,
        column: &str,
        method: ClusterMethod,
        cancel: &CancellationToken,
    ) -> Result<Clusters> {
        let census = self.census(self.table(version)?.column(column)?);
        Ok(cancellable(cancel, || census.clusters(method))?)
    }

    /// Adds steps, with their lists, to the script that is waiting, or else starts a new one.
    pub fn add_steps(&self, steps: Script) -> Result<ProjectState> {
        if steps.steps.is_empty() {
            return Err(Error::Refused("There is no step to add.".into()));
        }
        self.update(|ledger| {
            ledger.refuse_while_recording()?;
            let waiting = self.waiting_draft(ledger)?;
            if waiting.is_none() {
                ledger.start_draft(None);
            }
            let mut draft = waiting.unwrap_or_default();
            extend(&mut draft.script, steps);
            draft.script.allow_length()?;
            ledger.set_edited_draft(draft);
            Ok(())
        })
    }

    pub fn reviews(&self) -> Result<Vec<StepReview>> {
        let ledger = self.ledger();
        let (script, inputs) = self.script_and_inputs(&ledger)?;
        let trial = self.trial(&ledger, &script, &inputs)?;
        let mut reviews = Vec::new();
        for (step, done) in trial.run.steps.iter().enumerate() {
            let doubtful = || done.effects.iter().flat_map(|effect| &effect.doubtful);
            reviews.push(StepReview {
                step,
                join: JoinReview::of(&script, step, done)?,
                headers: headers(&script, step, done),
                pairs: doubtful().take(MOST_PAIRS).cloned().collect(),
                doubtful: doubtful().count(),
            });
        }
        reviews.retain(|review| {
            review.join.is_some() || review.headers.is_some() || review.doubtful > 0
        });
        Ok(reviews)
    }
}

fn headers(script: &Script, step: usize, done: &StepRun) -> Option<HeaderReview> {
    let Action::Append(append) = &script.steps[step].action else {
        return None;
    };
    let same = append.list.as_ref().and_then(|name| script.lists.get(name));
    HeaderReview::of(&done.read, same.map_or(&[], Vec::as_slice))
}
