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

use crate::{Error, Project, ProjectState, Result};

#[derive(Serialize, ToSchema)]
pub struct OpenView {
    /// For windows and downloads of any version. It is kept in memory only.
    pub id: Uuid,
    pub rows: usize,
}

#[derive(Deserialize, ToSchema)]
pub struct DetailsQuery {
    pub view: ViewSpec,
    pub column: String,
    /// Lists only the values that hold this.
    pub find: String,
}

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

fn id_of(part: &impl Serialize) -> Uuid {
    let mut hasher = DefaultHasher::new();
    serde_json::to_string(part)
        .unwrap_or_default()
        .hash(&mut hasher);
    Uuid::from_u64_pair(0, hasher.finish())
}

impl Project {
    pub fn open_view(&self, version: Uuid, spec: ViewSpec) -> Result<OpenView> {
        let id = id_of(&spec);
        self.cached(&format!("view {id}"), || Ok((spec, 0)))?;
        Ok(OpenView {
            id,
            rows: self.view(version, id)?.len(),
        })
    }

    pub(crate) fn view(&self, version: Uuid, id: Uuid) -> Result<Arc<Vec<u32>>> {
        let spec =
            self.cached::<ViewSpec>(&format!("view {id}"), || Err(Error::NotFound("view")))?;
        self.cached(&format!("view {id} of {version}"), || {
            let table = self.table(version)?;
            let shown = spec.shown(&table, &|column| self.census(column), None)?;
            let is_shown = |row: &u32| shown.as_ref().is_none_or(|shown| shown[*row as usize]);
            let rows: Vec<u32> = self
                .order(&table, &spec)?
                .iter()
                .copied()
                .filter(is_shown)
                .collect();
            let bytes = size_of_val(rows.as_slice());
            Ok((rows, bytes))
        })
    }

    /// Kept apart from the facets, and by the sorted columns' cells, so that most changes reuse it.
    fn order(&self, table: &Table, spec: &ViewSpec) -> Result<Arc<Vec<u32>>> {
        let key = |key: &reins_script::SortKey| {
            let column = table.column(&key.column).ok()?;
            Some((column.id(), column.order().cloned(), key.descending))
        };
        let keys: Vec<_> = spec.sort_keys(table).iter().map(key).collect();
        let bytes = table.height() * size_of::<u32>();
        self.cached(&format!("order {}", id_of(&(keys, table.height()))), || {
            Ok((spec.order(table)?, bytes))
        })
    }

    /// A column among the rows that the other columns' facets allow.
    pub fn column_details(&self, version: Uuid, query: &DetailsQuery) -> Result<ColumnDetails> {
        let table = self.table(version)?;
        let shown = query
            .view
            .shown(&table, &|column| self.census(column), Some(&query.column))?;
        Ok(self
            .census(table.column(&query.column)?)
            .details(shown.as_deref(), &query.find))
    }

    pub fn chart(&self, version: Uuid, spec: &ChartSpec) -> Result<QuickChart> {
        Ok(spec.chart(&self.table(version)?, &|column| self.census(column))?)
    }

    /// Adds the steps that do to the table what the action says of the view.
    pub fn use_view(
        &self,
        version: Uuid,
        spec: &ViewSpec,
        action: &ViewAction,
    ) -> Result<ProjectState> {
        let (table, name) = (self.table(version)?, self.version(version)?.table);
        let steps: Script = match action {
            ViewAction::Keep => spec.steps(&name, &table, false)?,
            ViewAction::Remove => spec.steps(&name, &table, true)?,
            ViewAction::Replace { with } => {
                spec.replacement(&name, &table, with, &|column| self.census(column))?
            }
            ViewAction::FollowSort => {
                let ledger = self.ledger();
                let draft = self
                    .waiting_draft(&ledger)?
                    .filter(|draft| ledger.redone_by(draft).is_empty());
                let sorted = draft
                    .and_then(|draft| follow_sort(&draft.script, &name, spec.sort_keys(&table)));
                return sorted.map_or_else(|| self.state(), |script| self.replace_script(script));
            }
        };
        self.add_steps(steps)
    }
}
