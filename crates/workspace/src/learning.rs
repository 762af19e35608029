//! Learning in the page: a column's suggested cells, and a script from a pasted result.

use reins_agents::Context;
use reins_formats::read::{self, ReadOptions};
use reins_script::{Candidate, Code, Problem, Step};
use reins_synth::Suggestion;
use serde::{Deserialize, Serialize};
use utoipa::{IntoParams, ToSchema};
use uuid::Uuid;

use crate::{Project, Result};

const MOST_CELLS: usize = 1000;

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
pub struct SuggestionQuery {
    column: String,
    /// The person asked for a suggestion, and did not just type in the column.
    asked: bool,
}

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
pub struct SuggestedQuery {
    /// A suggestion's `cautious` formula.
    formula: String,
    start: usize,
    count: usize,
}

#[derive(Serialize, ToSchema)]
#[serde(tag = "type", rename_all = "snake_case")]
pub enum ColumnSuggestion {
    Found {
        formula: String,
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

impl Project {
    pub fn column_suggestion(
        &self,
        version: Uuid,
        query: &SuggestionQuery,
    ) -> Result<ColumnSuggestion> {
        let (name, table) = (self.version(version)?.table, self.table(version)?);
        match reins_synth::suggest(&name, &table, &query.column, query.asked) {
            Ok(Suggestion {
                formula,
                cautious,
                step,
                doubtful_row,
            }) => Ok(ColumnSuggestion::Found {
                formula: formula.to_string(),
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

/// Scripts that make a table look like the pasted text. They go on from the script that is waiting.
pub(crate) fn from_pasted(
    context: &Context,
    table: &str,
    text: &str,
    header: bool,
) -> Result<Vec<Candidate>, Problem> {
    let options = ReadOptions {
        header_row: Some(header.into()),
        ..ReadOptions::default()
    };
    let after = read::bytes("The pasted text", text.into(), &options)?
        .tables
        .swap_remove(0)
        .table;
    let waiting = context.script.cloned().unwrap_or_default();
    let run = reins_execution::run(&waiting, context.tables)
        .map_err(|mut problems| problems.swap_remove(0))?;
    let mut candidates = reins_synth::from_result(&run.tables, table, &after)?;
    for candidate in &mut candidates {
        let learned = std::mem::replace(&mut candidate.script, waiting.clone());
        candidate.script.steps.extend(learned.steps);
    }
    Ok(candidates)
}
