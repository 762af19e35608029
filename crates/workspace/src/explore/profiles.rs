//! Profiles, suggestions and clusters, over all rows.

use std::collections::HashMap;
use std::sync::{Arc, Mutex};

use rayon::prelude::*;
use reins_explore::{
    Census, ClusterMethod, Clusters, Profile, Suggestion, column_suggestions, rank_suggestions,
    suggest_rejoining, table_suggestions,
};
use reins_table::Column;
use tokio_util::sync::CancellationToken;
use uuid::Uuid;

use super::Explorer;
use crate::Result;
use crate::lock::lock;
use crate::project::run_cancellable;

/// A smaller column is counted again sooner than its census would be missed in the cache.
const LEAST_CACHED_ROWS: usize = 20_000;
const MOST_REMEMBERED: usize = 10_000;

/// Small findings about many columns, in one entry of the cache.
type Findings<T> = Mutex<HashMap<String, T>>;

impl Explorer<'_> {
    pub(super) fn census(&self, column: &Column) -> Arc<Census> {
        let count = || {
            let census = Census::of(column);
            let bytes = census.bytes();
            Ok((census, bytes))
        };
        let cached = (column.len() >= LEAST_CACHED_ROWS).then(|| {
            self.cache
                .get_or_make(&format!("census {}", column.id()), count)
        });
        cached
            .and_then(Result::ok)
            .unwrap_or_else(|| Arc::new(Census::of(column)))
    }

    fn memoize<T: Clone + Send + 'static>(
        &self,
        kind: &str,
        key: String,
        find: impl FnOnce() -> T,
    ) -> T {
        let findings = self
            .cache
            .get_or_make(kind, || Ok((Findings::<T>::default(), 0)))
            .unwrap_or_default();
        if let Some(known) = lock(&findings).get(&key) {
            return known.clone();
        }
        let found = find();
        let mut findings = lock(&findings);
        if findings.len() >= MOST_REMEMBERED {
            findings.clear();
        }
        findings.insert(key, found.clone());
        found
    }

    fn profile(&self, column: &Column) -> Profile {
        self.memoize("profiles", column.id().to_string(), || {
            self.census(column).profile()
        })
    }

    /// The profiles of `count` columns, from the position `first`.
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

    /// Steps that a table seems to need, the most useful first.
    pub fn suggestions(&self, version: Uuid) -> Result<Vec<Suggestion>> {
        let (table, name) = (self.table(version)?, self.version(version)?.table);
        let of_column = |column: &Column| {
            let key = format!("{} {name:?} {:?}", column.id(), column.name());
            self.memoize("suggestions", key, || {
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
            &self.current_tables()?,
            &|column| self.census(column),
            &|column| self.profile(column),
        );
        found.extend(of_columns);
        let ledger = self.status.ledger();
        let waiting = self
            .resolver
            .waiting_script(&ledger)
            .ok()
            .flatten()
            .filter(|_| self.trials.find_table(version).is_some());
        let scripts = ledger
            .scripts_that_ran()
            .chain(waiting.as_ref().map(|working| &working.script));
        let steps: Vec<_> = scripts.flat_map(|script| &script.steps).collect();
        found.extend(suggest_rejoining(&name, &table, &steps));
        Ok(rank_suggestions(found))
    }

    /// Groups of a column's values that may be spellings of one value.
    pub fn clusters(
        &self,
        version: Uuid,
        column: &str,
        method: ClusterMethod,
        cancel: &CancellationToken,
    ) -> Result<Clusters> {
        let census = self.census(self.table(version)?.column(column)?);
        Ok(run_cancellable(cancel, || census.clusters(method))?)
    }
}
