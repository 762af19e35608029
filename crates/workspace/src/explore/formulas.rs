//! A formula for the blanks of a column, learnt from its filled cells.

use reins_script::{Code, Problem, Step};
use reins_synth::Suggestion;
use serde::{Deserialize, Serialize};
use utoipa::{IntoParams, ToSchema};
use uuid::Uuid;

use super::Explorer;
use crate::Result;

const MOST_CELLS: usize = 1000;

/// The column to find a formula for.
#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
pub struct SuggestionQuery {
    column: String,
    /// The person asked for a suggestion, and did not just type in the column.
    asked: bool,
}

/// A suggested formula, and the rows to try it on.
#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
pub struct SuggestedQuery {
    /// A suggestion's `cautious` formula.
    formula: String,
    start: usize,
    count: usize,
}

/// The likeliest formula for a column, or why there is none.
#[derive(Serialize, ToSchema)]
#[serde(tag = "type", rename_all = "snake_case")]
pub enum ColumnSuggestion {
    Found {
        formula: String,
        /// What it does in words, with an example.
        words: String,
        /// The formula, but blank on the rows that it does not fit.
        cautious: String,
        /// The step that accepts it.
        #[schema(value_type = Object)]
        step: Box<Step>,
        /// The position of the row where another example would tell the most.
        doubtful_row: Option<usize>,
    },
    Nothing {
        message: String,
    },
}

impl Explorer<'_> {
    /// The likeliest formula for the blanks of a column, given its filled cells.
    pub fn suggest_formula(
        &self,
        version: Uuid,
        query: &SuggestionQuery,
    ) -> Result<ColumnSuggestion> {
        let (name, table) = (self.version(version)?.table, self.table(version)?);
        match reins_synth::suggest(&name, &table, &query.column, query.asked) {
            Ok(Suggestion {
                formula,
                words,
                cautious,
                step,
                doubtful_row,
            }) => Ok(ColumnSuggestion::Found {
                formula: formula.to_string(),
                words,
                cautious: cautious.to_string(),
                step: Box::new(step),
                doubtful_row,
            }),
            Err(Problem {
                code: Code::Unsupported,
                message,
                ..
            }) => Ok(ColumnSuggestion::Nothing { message }),
            Err(problem) => Err(problem.into()),
        }
    }

    /// What a suggested formula gives on some rows; `None` where it does not fit.
    pub fn suggested_cells(
        &self,
        version: Uuid,
        query: &SuggestedQuery,
    ) -> Result<Vec<Option<String>>> {
        let table = self.table(version)?;
        let rows: Vec<usize> = (query.start..table.height())
            .take(query.count.min(MOST_CELLS))
            .collect();
        Ok(Suggestion::cells(&table, &query.formula.parse()?, &rows))
    }
}
