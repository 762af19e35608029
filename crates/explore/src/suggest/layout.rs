//! A table that is laid out for the eye, and what each reshaping would make of it.

use reins_table::{Column, Table};
use serde::Serialize;
use utoipa::ToSchema;

use super::{Suggestion, SuggestionKind};
use crate::{Remedy, clip_cell};

const PREVIEW_ROWS: usize = 4;
const PREVIEW_COLUMNS: usize = 30;

/// The corner of the table that a remedy would give.
#[derive(Debug, Clone, Serialize, ToSchema)]
pub struct RemedyPreview {
    pub columns: Vec<String>,
    pub rows: Vec<Vec<String>>,
}

impl RemedyPreview {
    fn of(table: &Table) -> RemedyPreview {
        let columns = || table.columns().iter().take(PREVIEW_COLUMNS);
        let row = |row: usize| {
            columns()
                .map(|column| clip_cell(&column.cell(row)))
                .collect()
        };
        RemedyPreview {
            columns: columns().map(Column::name).map(clip_cell).collect(),
            rows: (0..table.height().min(PREVIEW_ROWS)).map(row).collect(),
        }
    }
}

pub(super) fn suggest_reshaping(name: &str, table: &Table) -> Option<Suggestion> {
    let offers = reins_tidy::offers(name, table);
    let count = offers.len();
    (count > 0).then(|| Suggestion {
        previews: offers
            .iter()
            .map(|offer| RemedyPreview::of(&offer.preview))
            .collect(),
        remedies: (offers.into_iter())
            .map(|offer| Remedy {
                text: offer.text,
                source: offer.script,
            })
            .collect(),
        ..Suggestion::new(
            SuggestionKind::Layout,
            "A layout that is hard to sort, filter and sum",
            count,
            "reshaping",
        )
    })
}
