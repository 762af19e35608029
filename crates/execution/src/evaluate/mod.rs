//! Computes formulas on every row of a table, with the functions that the script language defines.

mod prepared;
mod totals;

use std::sync::OnceLock;

use itertools::Itertools;
use rayon::prelude::*;
use reins_script::formula::{Body, Bound, Computed, Fault, Function, mean_of};
use reins_script::plan::Scope;
use reins_script::{Code, Formula, Problem, Type, Value};
use reins_table::groups::{Groups, Keys};
use reins_table::{Table, Values};

use crate::plan::sort_rows;
use prepared::{Input, Prepared};

const ASK_PRESENCE: [Function; 5] = [
    Function::IsBlank,
    Function::NotBlank,
    Function::BlankCount,
    Function::BlankShare,
    Function::Count,
];

/// A formula's value on every row.
pub fn evaluate(table: &Table, formula: &Formula) -> Result<Values, Problem> {
    let (formula, kind) = formula.resolve(reins_script::formula::Context {
        table: "The table",
        schema: &table.schema(),
    })?;
    Evaluator::new(table, &Scope::default()).values(&formula, kind)
}

/// The positions of the rows that meet a condition.
pub fn rows_where(table: &Table, condition: &Formula) -> Result<Vec<u32>, Problem> {
    let condition = condition.resolve_condition(reins_script::formula::Context {
        table: "The table",
        schema: &table.schema(),
    })?;
    Evaluator::new(table, &Scope::default()).rows_where(&condition)
}

/// Takes resolved formulas.
pub(crate) struct Evaluator<'a> {
    table: &'a Table,
    scope: &'a Scope,
    groups: OnceLock<Groups>,
}

impl<'a> Evaluator<'a> {
    pub fn new(table: &'a Table, scope: &'a Scope) -> Evaluator<'a> {
        Evaluator {
            table,
            scope,
            groups: OnceLock::new(),
        }
    }

    pub fn values(&self, formula: &Formula, kind: Option<Type>) -> Result<Values, Problem> {
        Ok(self
            .prepare(formula)?
            .evaluate_column(self.table.height(), kind)?
            .0)
    }

    pub fn rows_where(&self, condition: &Formula) -> Result<Vec<u32>, Problem> {
        self.prepare(condition)?.rows_where(self.table.height())
    }

    /// For each row, whether the condition holds; with none, it does.
    pub fn mask(&self, condition: Option<&Formula>) -> Result<Vec<bool>, Problem> {
        let mut mask = vec![condition.is_none(); self.table.height()];
        condition
            .map(|condition| self.rows_where(condition))
            .transpose()?
            .into_iter()
            .flatten()
            .for_each(|row| mask[row as usize] = true);
        Ok(mask)
    }

    pub fn groups(&self) -> Result<&Groups, Problem> {
        if let Some(groups) = self.groups.get() {
            return Ok(groups);
        }
        let whole = Scope::default();
        let key = |formula: &Formula| match formula {
            Formula::Column(name) => Ok(self.table.column(name)?.keys().into_owned()),
            _ => Evaluator::new(self.table, &whole).values(formula, None),
        };
        let values: Vec<Values> = self
            .scope
            .per
            .par_iter()
            .map(key)
            .collect::<Result<_, _>>()?;
        let keys = Keys::of(&values.iter().collect::<Vec<_>>(), self.table.height());
        let groups = match self.scope.order.as_slice() {
            [] => keys.groups(),
            order => keys.grouped(sort_rows(self.table, order)?.iter().copied()),
        };
        Ok(self.groups.get_or_init(|| groups))
    }

    pub fn prepare(&self, formula: &Formula) -> Result<Prepared<'_>, Problem> {
        self.prepare_for(formula, false)
    }

    /// With `asks_presence`, it only matters whether the result is blank.
    fn prepare_for(&self, formula: &Formula, asks_presence: bool) -> Result<Prepared<'_>, Problem> {
        let mut reads = Vec::new();
        let bound = formula.bind(&mut reads);
        let input = |(index, read): (usize, &Formula)| match read {
            // That shows in a cell's text, so it need not be parsed, nor a doubtful spelling settled.
            Formula::Column(name) if !needs_value(&bound, index, asks_presence) => {
                Ok(Input::Presence(self.table.column(name)?.presence()))
            }
            _ => self.input(read),
        };
        let inputs: Vec<Input> = reads
            .into_iter()
            .enumerate()
            .map(input)
            .collect::<Result<_, _>>()?;
        let only = formula
            .columns()
            .into_iter()
            .exactly_one()
            .ok()
            .filter(|_| !formula.uses_other_rows());
        let only = only.and_then(|name| self.table.column(name).ok());
        Ok(Prepared::new(bound, inputs, only))
    }

    fn input(&self, read: &Formula) -> Result<Input<'_>, Problem> {
        match (read, read.typed_text()) {
            (_, Some(name)) => Ok(Input::Column(self.table.column(name)?.text_values().into())),
            (Formula::Column(name), _) => {
                Ok(Input::Column(self.table.column(name)?.certain_lookup()?))
            }
            (Formula::Call(function, arguments), _) => self.over_groups(*function, arguments),
            (Formula::Value(value), _) => Ok(Input::OfGroup(vec![value.clone()], &[])),
        }
    }

    fn over_groups(&self, function: Function, arguments: &[Formula]) -> Result<Input<'_>, Problem> {
        let groups = self.groups()?;
        let arguments: Vec<Prepared> = arguments
            .iter()
            .map(|argument| self.prepare_for(argument, ASK_PRESENCE.contains(&function)))
            .collect::<Result<_, _>>()?;
        if let Some(totals) = added_up(function, &arguments, groups) {
            return Ok(Input::OfGroup(totals, &groups.keys.of_row));
        }
        let summaries = |summarise: &(dyn Fn(&[Vec<Value>], usize) -> Computed + Sync)| {
            Ok(Input::OfGroup(
                map_groups(groups, &arguments, summarise)?,
                &groups.keys.of_row,
            ))
        };
        match function.body() {
            Body::Row(compute) | Body::Fold(compute) => summaries(&|values, _| compute(&values[0])),
            Body::Summary(compute) => summaries(&compute),
            Body::Lazy(_) | Body::Text(_) => summaries(&|_, _| Ok(Value::Blank)),
            Body::Window(compute) => {
                let mut of_row = vec![Value::Blank; self.table.height()];
                for (group, values) in map_groups(groups, &arguments, &compute)?
                    .into_iter()
                    .enumerate()
                {
                    groups
                        .rows(group)
                        .iter()
                        .zip(values)
                        .for_each(|(row, value)| of_row[*row as usize] = value);
                }
                Ok(Input::OfRow(of_row))
            }
        }
    }
}

fn needs_value(formula: &Bound, input: usize, asks_presence: bool) -> bool {
    match formula {
        Bound::Value(_) => false,
        Bound::Input(index) => *index == input && !asks_presence,
        Bound::Call(function, arguments) => (arguments.iter())
            .any(|argument| needs_value(argument, input, ASK_PRESENCE.contains(function))),
    }
}

/// The sum or the mean of each group, where that is of a column of exact numbers.
fn added_up(function: Function, arguments: &[Prepared], groups: &Groups) -> Option<Vec<Value>> {
    let finish = match function {
        Function::Sum => |total, _| total,
        Function::Average => |total: Value, count| mean_of(total.as_f64(), count),
        _ => return None,
    };
    let numbers = arguments.iter().exactly_one().ok()?.as_column()?;
    let totals = totals::totals(numbers, groups)?.into_iter();
    Some(totals.map(|(total, count)| finish(total, count)).collect())
}

type OnGroup<'a, T> = &'a (dyn Fn(&[Vec<Value>], usize) -> Result<T, Fault> + Sync);

fn map_groups<T: Send>(
    groups: &Groups,
    arguments: &[Prepared],
    compute: OnGroup<'_, T>,
) -> Result<Vec<T>, Problem> {
    let of_group = |group: usize| {
        let rows = groups.rows(group);
        let values = arguments
            .iter()
            .map(|argument| argument.evaluate_rows(rows.iter().map(|row| *row as usize)));
        let first = rows.first().map_or(0, |row| *row as usize);
        compute(&values.collect::<Result<Vec<_>, _>>()?, rows.len())
            .map_err(|fault| explain_fault(fault, first))
    };
    // Collecting in order reports the first row's problem, whichever thread met one first.
    (0..groups.len())
        .into_par_iter()
        .map(of_group)
        .collect::<Vec<_>>()
        .into_iter()
        .collect()
}

pub(crate) fn explain_fault(fault: Fault, row: usize) -> Problem {
    let row = row + 1;
    let (code, message) = match fault {
        Fault::Overflow => (
            Code::Overflow,
            format!(
                "The result on row {row} is too large to hold exactly. Divide or round the values first."
            ),
        ),
        Fault::TooLong => (
            Code::TooLarge,
            format!(
                "The text for row {row} would be longer than 16 MB. Make the formula's result shorter."
            ),
        ),
        Fault::BadPattern => (
            Code::BadFormula,
            format!("The pattern on row {row} is not a regular expression. Correct that cell."),
        ),
        Fault::SeveralValues => (
            Code::RepeatedKey,
            format!(
                "One value was expected for each cell of the result, but row {row} shares its cell with another row. Say how to combine them."
            ),
        ),
    };
    Problem::new(code, message)
}

#[cfg(test)]
mod tests;
