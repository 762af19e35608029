use serde::{Deserialize, Serialize};

use super::fuzzy_join::similarity;
use super::{Definition, Kind};
use crate::Columns;
use crate::lowering::{Lowering, Outcome};
use crate::plan::Op;

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct FuzzyDedupe {
    pub columns: Columns,
    pub threshold: Option<f64>,
    /// Lists of pairs that a person has reviewed.
    pub accepted: Option<String>,
    pub rejected: Option<String>,
}

impl Kind for FuzzyDedupe {
    const DEFINITION: Definition = Definition {
        op: "fuzzy_dedupe",
        title: "Remove near duplicates",
        group: "Rows",
        about: "Removes each row whose text is like that of an earlier row which stays. A score \
            runs from 0 to 1, and a duplicate needs 0.8 unless the step says otherwise. Rows \
            whose compared cells are all blank stay.",
        sentence: "remove near duplicates from $tables, comparing {columns:columns}[, scoring at \
            least {threshold:number}][, accepting the pairs in {accepted:list}][, rejecting the \
            pairs in {rejected:list}]",
        ..Definition::USUAL
    };

    fn lower(&self, to: &mut Lowering<'_>) -> Outcome {
        let only = to.take_only()?;
        to.push(Op::FuzzyDedupe {
            columns: to.select(&self.columns)?,
            similarity: similarity(to, self.threshold, &self.accepted, &self.rejected)?,
            only,
        });
        Ok(())
    }
}
