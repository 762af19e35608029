//! Computes formulas on every row of a table, with the functions that the script language defines.

mod aggregates;
mod prepared;
mod windows;

use std::sync::OnceLock;

use itertools::Itertools;
use rayon::prelude::*;
use reins_script::formula::{Body, Bound, Function};
use reins_script::plan::Scope;
use reins_script::spelling::{is_figure, means_missing};
use reins_script::{Code, Formula, Order, Problem, Type, Value};
use reins_table::{Column, Groups, Table, Values};

use crate::sort::sort_rows;
pub(crate) use prepared::explain_fault;
use prepared::{Input, Prepared, map_groups};

/// So many cells show whether a column of text is meant to hold numbers.
const ODD_SAMPLE: usize = 100;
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
        let mut groups = Groups::of_columns(values.iter(), self.table.height());
        if !self.scope.order.is_empty() {
            groups = groups.sort_rows(&sort_rows(self.table, &self.scope.order)?);
        }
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
            (Formula::Call(function, arguments), _) => {
                self.evaluate_over_groups(*function, arguments)
            }
            (Formula::Value(value), _) => Ok(Input::Fixed(value.clone())),
        }
    }

    fn evaluate_over_groups(
        &self,
        function: Function,
        arguments: &[Formula],
    ) -> Result<Input<'_>, Problem> {
        if let (Function::Min | Function::Max, [compared]) = (function, arguments)
            && matches!(
                compared,
                Formula::Column(_) | Formula::Call(Function::OrderKey, _)
            )
            && let [name] = compared.columns()[..]
        {
            refuse_numbers_as_text(self.table.column(name)?)?;
        }
        let groups = self.groups()?;
        let arguments: Vec<Prepared> = arguments
            .iter()
            .map(|argument| self.prepare_for(argument, ASK_PRESENCE.contains(&function)))
            .collect::<Result<_, _>>()?;
        if let Some(values) = aggregates::aggregate(function, &arguments, groups) {
            return Ok(Input::of_groups(values, groups));
        }
        let values = match function.body() {
            Body::Row(compute) | Body::Fold(compute) => {
                map_groups(groups, &arguments, &|values, _| compute(&values[0]))
            }
            Body::Summary(compute) => map_groups(groups, &arguments, &compute),
            Body::Lazy(_) | Body::Text(_) => {
                map_groups(groups, &arguments, &|_, _| Ok(Value::Blank))
            }
            Body::Window(window) => {
                return windows::compute_window(window, &arguments, groups).map(Input::OfRow);
            }
        };
        Ok(Input::of_groups(values?, groups))
    }
}

/// One odd cell makes a column of numbers text, where that cell or 100 may come before 9.
fn refuse_numbers_as_text(column: &Column) -> Result<(), Problem> {
    if column.kind() != Type::Text || !matches!(column.text_order(), Order::Usual | Order::Natural)
    {
        return Ok(());
    }
    let first = (0..column.len().min(ODD_SAMPLE)).map(|row| column.cell(row));
    let first = first.filter(|cell| !means_missing(cell)).collect_vec();
    let is_mostly_numbers = 2 * first.iter().filter(|cell| is_figure(cell)).count() > first.len();
    let Some(odd) = is_mostly_numbers.then(|| column.odd_cells()).flatten() else {
        return Ok(());
    };
    let evidence = column.evidence(odd[0]);
    let message = format!(
        "{} holds numbers, but also “{}” in row {}, so it would be compared as text. Convert it to numbers first.",
        column.name(),
        evidence.cell,
        evidence.row
    );
    Err(Problem::new(Code::WrongType, message).with_evidence(vec![evidence]))
}

fn needs_value(formula: &Bound, input: usize, asks_presence: bool) -> bool {
    match formula {
        Bound::Value(_) => false,
        Bound::Input(index) => *index == input && !asks_presence,
        Bound::Call(function, arguments) => (arguments.iter())
            .any(|argument| needs_value(argument, input, ASK_PRESENCE.contains(function))),
    }
}

#[cfg(test)]
mod tests;
