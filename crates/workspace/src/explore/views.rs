//! Filtered and sorted views. A view's id stands for its facets and not for its rows, so the grid
//! can keep one id while edits make new versions.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::sync::Arc;

use reins_explore::{ChartSpec, ColumnDetails, QuickChart, ViewSpec, follow_sort};
use reins_script::Script;
use reins_table::Table;
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;
use uuid::Uuid;

use super::Explorer;
use crate::ledger::ChangeId;
use crate::project::Snapshot;
use crate::script::ScriptEditor;
use crate::{Error, Result};

/// A view that is ready to be read.
#[derive(Serialize, ToSchema)]
pub struct OpenView {
    /// For windows and downloads of any version. It is kept in memory only.
    pub(crate) id: Uuid,
    pub(crate) rows: usize,
    /// Cells were typed since it was set, and setting it again would show other rows.
    pub(crate) outdated: bool,
}

/// A view, and when it was set.
#[derive(Serialize, Deserialize, ToSchema)]
pub struct ViewRequest {
    #[serde(flatten)]
    view: ViewSpec,
    /// The head at that time. Cells that are typed later take no row away from under the cursor.
    since: Option<ChangeId>,
}

/// A column to describe, among the rows of a view.
#[derive(Deserialize, ToSchema)]
pub struct DetailsQuery {
    pub(crate) view: ViewSpec,
    pub(crate) column: String,
    /// Lists only the values that hold this.
    pub(crate) find: String,
}

/// What to make steps of.
#[derive(Deserialize, ToSchema)]
#[serde(tag = "action", rename_all = "snake_case")]
pub enum ViewAction {
    /// Keeps the rows in view, in their order.
    Keep,
    Remove,
    /// Replaces what the view's search finds.
    Replace {
        with: String,
    },
    /// Puts the view's sort before a waiting step that goes by the order of the rows, if there is one.
    FollowSort,
}

fn hash_to_id(part: &impl Serialize) -> Uuid {
    let mut hasher = DefaultHasher::new();
    serde_json::to_string(part)
        .unwrap_or_default()
        .hash(&mut hasher);
    Uuid::from_u64_pair(0, hasher.finish())
}

impl Explorer<'_> {
    /// Finds a view's rows, and gives the id by which to ask for them.
    pub fn open_view(&self, version: Uuid, request: ViewRequest) -> Result<OpenView> {
        let (id, applied_now) = (
            hash_to_id(&request),
            self.apply_view(version, &request.view)?,
        );
        self.cache
            .get_or_make(&format!("view {id}"), || Ok((request, 0)))?;
        let rows = self.view_rows(version, id)?;
        Ok(OpenView {
            id,
            rows: rows.len(),
            outdated: rows != applied_now,
        })
    }

    /// The positions of a view's rows in a version, in the view's order.
    pub(crate) fn view_rows(&self, version: Uuid, id: Uuid) -> Result<Arc<Vec<u32>>> {
        let request = self
            .cache
            .get_or_make::<ViewRequest>(&format!("view {id}"), || Err(Error::NotFound("view")))?;
        let ledger = self.status.ledger();
        let set_on = request
            .since
            .map_or(version, |since| ledger.before_typing(version, since));
        self.apply_view(set_on, &request.view)
    }

    fn apply_view(&self, version: Uuid, spec: &ViewSpec) -> Result<Arc<Vec<u32>>> {
        self.cache
            .get_or_make(&format!("view {} of {version}", hash_to_id(spec)), || {
                let table = self.table(version)?;
                let shown = spec.visible_rows(&table, &|column| self.census(column), None)?;
                let is_shown = |row: &u32| shown.as_ref().is_none_or(|shown| shown[*row as usize]);
                let rows: Vec<u32> = self
                    .sort_order(&table, spec)?
                    .iter()
                    .copied()
                    .filter(is_shown)
                    .collect();
                let bytes = size_of_val(rows.as_slice());
                Ok((rows, bytes))
            })
    }

    /// Kept apart from the facets, and by the sorted columns' cells, so that most changes reuse it.
    fn sort_order(&self, table: &Table, spec: &ViewSpec) -> Result<Arc<Vec<u32>>> {
        let key = |key: &reins_script::SortKey| {
            let column = table.column(&key.column).ok()?;
            Some((column.id(), column.order().cloned(), key.descending))
        };
        let keys: Vec<_> = spec.sort_keys(table).iter().map(key).collect();
        let bytes = table.height() * size_of::<u32>();
        self.cache.get_or_make(
            &format!("order {}", hash_to_id(&(keys, table.height()))),
            || Ok((spec.order(table)?, bytes)),
        )
    }

    /// A column among the rows that the other columns' facets allow.
    pub fn column_details(&self, version: Uuid, query: &DetailsQuery) -> Result<ColumnDetails> {
        let table = self.table(version)?;
        let shown =
            query
                .view
                .visible_rows(&table, &|column| self.census(column), Some(&query.column))?;
        Ok(self.census(table.column(&query.column)?).details(
            shown.as_deref(),
            &table.total_rows,
            &query.find,
        ))
    }

    /// The marks of a quick chart, computed over all rows.
    pub fn chart(&self, version: Uuid, spec: &ChartSpec) -> Result<QuickChart> {
        Ok(spec.chart(&self.table(version)?, &|column| self.census(column))?)
    }

    /// Adds the steps that do to the table what the action says of the view.
    pub fn use_view(
        &self,
        editor: &ScriptEditor,
        version: Uuid,
        spec: &ViewSpec,
        action: &ViewAction,
    ) -> Result<Snapshot> {
        let (table, name) = (self.table(version)?, self.version(version)?.table);
        let steps: Script = match action {
            ViewAction::Keep => spec.steps(&name, &table, false)?,
            ViewAction::Remove => spec.steps(&name, &table, true)?,
            ViewAction::Replace { with } => {
                spec.replacement(&name, &table, with, &|column| self.census(column))?
            }
            ViewAction::FollowSort => {
                let ledger = self.status.ledger();
                let working = self
                    .resolver
                    .waiting_script(&ledger)?
                    .filter(|working| ledger.changes_redone_by(working).is_empty());
                let sorted = working.and_then(|working| {
                    follow_sort(&working.script, &name, spec.sort_keys(&table))
                });
                return sorted.map_or_else(
                    || Ok(self.status.snapshot()),
                    |script| editor.replace(script),
                );
            }
        };
        match self.trials.find_table(version) {
            Some(_) => editor.add_steps(steps),
            None => editor.add_steps_on_stored(&name, steps),
        }
    }
}
