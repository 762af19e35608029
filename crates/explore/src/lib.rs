//! The workbench: what a table holds, what is wrong with it, and the steps that would mend it.
//!
//! Profiles, clusters, charts and most suggestions start from a column's [`Census`], which counts each
//! different cell once. A [`ViewSpec`] filters and sorts the grid. Nothing here changes a table.

mod census;
mod chart;
mod cluster;
mod headers;
mod join_review;
mod pattern;
mod profile;
mod suggest;
mod view;

pub use census::{Census, Censuses};
pub use chart::{ChartSpec, QuickChart};
pub use cluster::{ClusterMethod, Clusters};
pub use headers::HeaderReview;
pub use join_review::{JoinReview, changed_totals};
pub use profile::{ColumnDetails, Profile};
pub use suggest::{
    Suggestion, column_suggestions, rank_suggestions, suggest_rejoining, table_suggestions,
};
pub use view::{Facet, ViewSpec, follow_sort};

use reins_script::{Script, Step};
use serde::Serialize;
use utoipa::ToSchema;

/// Steps that a person can take with one click.
#[derive(Debug, Clone, Serialize, ToSchema)]
pub struct Remedy {
    pub text: String,
    #[schema(value_type = Object)]
    pub source: Script,
}

impl Remedy {
    fn new(text: impl Into<String>, step: Step) -> Remedy {
        Remedy {
            text: text.into(),
            source: Script::new([step]),
        }
    }
}

/// A long cell cut to what a list can show.
fn clip_cell(cell: &str) -> String {
    match cell.char_indices().nth(200) {
        Some((end, _)) => format!("{}…", &cell[..end]),
        None => cell.to_owned(),
    }
}

#[cfg(test)]
mod tests;
