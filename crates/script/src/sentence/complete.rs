//! Ways to go on with a half-typed sentence.

use itertools::Itertools;
use serde::Serialize;
use utoipa::ToSchema;

use super::parse::{Expected, Parser};
use super::{FieldKind, PartKind};
use crate::Catalog;
use crate::formula::written_name;
use crate::wording::capitalised;

const MOST_COMPLETIONS: usize = 40;
const MOST_BYTES: usize = 10_000;

/// One way to go on with a sentence.
#[derive(Debug, Clone, PartialEq, Serialize, ToSchema)]
pub struct Completion {
    /// The words or the name that come next.
    pub label: String,
    /// The whole sentence so far, with them.
    pub text: String,
    pub kind: PartKind,
}

/// What may follow the typed text, with the catalog's tables and columns as names.
pub fn complete(typed: &str, catalog: &Catalog) -> Vec<Completion> {
    let mut reader = Parser::default();
    if typed.len() <= MOST_BYTES {
        reader.step(typed);
    }
    // Columns of a table that the sentence has named come first.
    let tables = catalog
        .tables
        .iter()
        .sorted_by_key(|(name, _)| !typed.contains(name.as_str()));
    let columns: Vec<String> = tables
        .flat_map(|(_, schema)| schema.names())
        .unique()
        .map(written_name)
        .collect();
    let tables: Vec<String> = catalog
        .tables
        .iter()
        .map(|(name, _)| written_name(name))
        .collect();
    let mut found = Vec::new();
    for (rest, wanted) in reader.wanted {
        let (labels, kind) = match wanted {
            Expected::Words(words) => (&vec![words.trim().to_owned()], PartKind::Word),
            Expected::Slot(FieldKind::Table) => (&tables, PartKind::Table),
            Expected::Slot(FieldKind::Column | FieldKind::Formula | FieldKind::Condition) => {
                (&columns, PartKind::Column)
            }
            Expected::Slot(_) => continue,
        };
        let (read, begun) = (
            typed[..typed.len() - rest.len()].trim_end(),
            rest.trim_start().to_lowercase(),
        );
        for label in labels
            .iter()
            .filter(|label| !label.is_empty() && label.to_lowercase() != begun.trim_end())
        {
            let lower = label.to_lowercase();
            let word_is_unfinished =
                rest.is_empty() && kind == PartKind::Word && typed.ends_with(char::is_alphanumeric);
            if lower.starts_with(&begun) || lower.trim_start_matches('[').starts_with(&begun) {
                let gap = if read.is_empty() || label.starts_with([',', ';', ':', '.']) {
                    ""
                } else {
                    " "
                };
                let text = capitalised(&format!("{read}{gap}{label} "));
                found.push((
                    word_is_unfinished,
                    Completion {
                        label: label.clone(),
                        text,
                        kind,
                    },
                ));
            }
        }
    }
    found.sort_by_key(|(later, _)| *later);
    found
        .into_iter()
        .map(|(_, completion)| completion)
        .unique_by(|completion| completion.text.clone())
        .take(MOST_COMPLETIONS)
        .collect()
}
