//! The one value that a summary or a pivot makes of a group's rows.

use serde::{Deserialize, Serialize};

use crate::lowering::Lowering;
use crate::plan::Set;
use crate::{Code, Formula, Function, Problem};

pub(crate) const MEASURE: &str = "rows=the number of rows|sum=the sum of {:column}|mean=the mean of {:column}\
    |median=the median of {:column}|min=the smallest {:column}|max=the largest {:column}\
    |count=the number of values in {:column}|distinct=the number of different values in {:column}\
    |first=the first {:column}|last=the last {:column}|mode=the commonest {:column}|only=the only {:column}\
    |stdev=the standard deviation of {:column}|list=the list of {column:column} joined with {separator:text}\
    |weighted_mean=the mean of {column:column} weighted by {weight:column}\
    |weighted_sum=the sum of {column:column} weighted by {weight:column}\
    |rows_where=the number of rows where {:condition}|formula=the formula {:formula}";

/// A summary of a group's rows, mostly of one column.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Measure {
    #[default]
    Rows,
    Sum(String),
    Mean(String),
    Median(String),
    Min(String),
    Max(String),
    Count(String),
    Distinct(String),
    First(String),
    Last(String),
    Mode(String),
    /// Stops if a group has several values.
    Only(String),
    Stdev(String),
    List {
        column: String,
        separator: String,
    },
    WeightedMean {
        column: String,
        weight: String,
    },
    WeightedSum {
        column: String,
        weight: String,
    },
    RowsWhere(Formula),
    Formula(Formula),
}

impl Measure {
    /// The same summary in the formula language.
    pub fn formula(&self) -> Formula {
        let of = |function: Function, column: &str| Formula::column(column).then(function, []);
        match self {
            Measure::Rows => Formula::call(Function::Rows, []),
            Measure::Sum(column) => of(Function::Sum, column),
            Measure::Mean(column) => of(Function::Average, column),
            Measure::Median(column) => of(Function::Median, column),
            Measure::Min(column) => of(Function::Min, column),
            Measure::Max(column) => of(Function::Max, column),
            Measure::Count(column) => of(Function::Count, column),
            Measure::Distinct(column) => of(Function::CountUnique, column),
            Measure::First(column) => of(Function::First, column),
            Measure::Last(column) => of(Function::Last, column),
            Measure::Mode(column) => of(Function::Mode, column),
            Measure::Only(column) => of(Function::Only, column),
            Measure::Stdev(column) => of(Function::Stdev, column),
            Measure::List { column, separator } => Formula::column(column)
                .then(Function::JoinAll, [Formula::value(separator.as_str())]),
            Measure::WeightedMean { column, weight } => {
                Formula::column(column).then(Function::WeightedAverage, [Formula::column(weight)])
            }
            Measure::WeightedSum { column, weight } => Formula::column(column)
                .then(Function::Multiply, [Formula::column(weight)])
                .then(Function::Sum, []),
            Measure::RowsWhere(condition) => condition.clone().then(Function::CountIf, []),
            Measure::Formula(formula) => formula.clone(),
        }
    }

    pub(super) fn set(
        &self,
        to: &Lowering<'_>,
        name: &str,
        keys: &[String],
    ) -> Result<Set, Problem> {
        let set = to.resolve(Set::new(name, self.formula()))?;
        if !set.formula.is_summary(keys) {
            let message = format!(
                "A summary needs one value for each group, but {} has one for each row. Wrap its columns in SUM, FIRST or the like.",
                self.formula()
            );
            return Err(Problem::new(Code::BadFormula, message));
        }
        Ok(set)
    }
}
