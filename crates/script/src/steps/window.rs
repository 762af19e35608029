use serde::{Deserialize, Serialize};

use super::{Definition, Kind};
use crate::lowering::{Lowering, Outcome};
use crate::plan::{Scope, Set};
use crate::{Formula, Function, Place, SortKey};

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Window {
    pub name: String,
    pub of: Running,
    pub per: Vec<String>,
    pub order: Vec<SortKey>,
    pub place: Place,
}

/// What is computed for a row from the other rows of its group.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Running {
    #[default]
    RowNumber,
    Rank {
        column: String,
        #[serde(default)]
        smallest_first: bool,
        #[serde(default)]
        dense: bool,
    },
    RunningTotal(String),
    Previous(String),
    Next(String),
    MovingAverage {
        column: String,
        rows: usize,
    },
    Share(String),
}

impl Kind for Window {
    const DEFINITION: Definition = Definition {
        op: "window",
        title: "Number, rank or accumulate",
        group: "Columns",
        about: "Adds a column that looks at other rows. The rows stay where they are.",
        sentence: "add a column {name:new_column} to $tables with <of|row_number=the row number|\
            rank=the rank of {column:column}<smallest_first|false=, largest first|true=, \
            smallest first><dense|false=|true=, with no gaps after ties>|running_total=the \
            running total of {:column}|previous=the previous {:column}|next=the next \
            {:column}|moving_average=the mean of the last {rows:count} values of \
            {column:column}|share=the share of {:column} in its total>$per$order$place",
        ..Definition::USUAL
    };

    fn lower(&self, to: &mut Lowering<'_>) -> Outcome {
        let formula = match &self.of {
            Running::RowNumber => Formula::call(Function::Row, []),
            Running::Rank {
                column,
                smallest_first,
                dense,
            } => to.column(column)?.then(
                if *dense {
                    Function::DenseRank
                } else {
                    Function::Rank
                },
                [Formula::value(*smallest_first)],
            ),
            Running::RunningTotal(column) => to.column(column)?.then(Function::RunningSum, []),
            Running::Previous(column) => to.column(column)?.then(Function::Previous, []),
            Running::Next(column) => to.column(column)?.then(Function::Next, []),
            Running::MovingAverage { column, rows } => to
                .column(column)?
                .then(Function::MovingAverage, [Formula::count(*rows)]),
            Running::Share(column) => to.column(column)?.then(
                Function::Divide,
                [to.column(column)?.then(Function::Sum, [])],
            ),
        };
        to.add(
            vec![Set::new(&self.name, formula)],
            Scope::new(&self.per, &self.order),
            &self.place,
        )
    }
}
