//! Computes formulas on every row of a table, with the functions that the script language defines.

mod totals;

use std::ops::Range;
use std::sync::OnceLock;
use std::sync::atomic::{AtomicUsize, Ordering};

use itertools::Itertools;
use polars_arrow::bitmap::Bitmap;
use rayon::prelude::*;
use reins_script::formula::{Body, Bound, Computed, Fault, Function, Rewrites, mean_of};
use reins_script::plan::Scope;
use reins_script::{Code, Formula, Problem, Type, Value};

use crate::groups::{Groups, Keys};
use crate::plan::sorted_rows;
use crate::table::{Lookup, in_blocks};
use crate::{Column, Table, Text, Values, memory};

/// The text of shorter cells is not counted.
const LONG_CELL: usize = 200;
const ASK_PRESENCE: [&str; 5] = ["ISBLANK", "NOTBLANK", "BLANKCOUNT", "BLANKSHARE", "COUNT"];
/// So few stay in the cache, where looking one up is quicker than the cheapest formula.
const FEW_VALUES: usize = 1 << 13;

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

/// A formula with everything that it reads at hand.
pub(crate) struct Prepared<'a> {
    bound: Bound,
    inputs: Vec<Input<'a>>,
    /// The one column that the result depends on, if there is just one.
    only_column: Option<&'a Column>,
    text_bytes: AtomicUsize,
}

enum Input<'a> {
    Column(Lookup),
    Presence(Bitmap),
    OfGroup(Vec<Value>, &'a [u32]),
    OfRow(Vec<Value>),
}

impl Input<'_> {
    fn fixed(&self) -> Option<&Value> {
        match self {
            Input::OfGroup(values, _) if values.len() == 1 => values.first(),
            _ => None,
        }
    }

    fn presence(&self) -> Option<&Bitmap> {
        match self {
            Input::Presence(present) => Some(present),
            _ => None,
        }
    }
}

impl Prepared<'_> {
    #[inline]
    pub fn at(&self, row: usize, stack: &mut Vec<Value>) -> Result<Value, Problem> {
        let input = |index: usize| match &self.inputs[index] {
            Input::Column(values) => values.get(row),
            Input::Presence(present) => present.get(row).filter(|is| *is).into(),
            Input::OfGroup(values, group) => {
                values[group.get(row).map_or(0, |group| *group as usize)].clone()
            }
            Input::OfRow(values) => values[row].clone(),
        };
        self.bound
            .evaluate(&input, stack)
            .map_err(|fault| problem(fault, row))
    }

    pub fn over(&self, rows: impl ExactSizeIterator<Item = usize>) -> Result<Vec<Value>, Problem> {
        let (mut stack, mut values) = (Vec::new(), Vec::with_capacity(rows.len()));
        for row in rows {
            let value = self.at(row, &mut stack)?;
            if let Value::Text(text) = &value {
                self.allow(text)?;
            }
            values.push(value);
        }
        Ok(values)
    }

    #[inline]
    fn allow(&self, text: &str) -> Result<(), Problem> {
        if text.len() >= LONG_CELL {
            let earlier = self.text_bytes.fetch_add(text.len(), Ordering::Relaxed);
            memory::allow_text(earlier, text.len())?;
        }
        Ok(())
    }

    /// The rows that give the same result, if the formula reads one column that repeats itself, or
    /// only which cells are blank.
    fn repeats(&self) -> Option<Keys> {
        let varying = self.inputs.iter().filter(|input| input.fixed().is_none());
        if let Some(flags) = varying.map(Input::presence).collect::<Option<Vec<_>>>() {
            return Keys::of_flags(&flags);
        }
        let column = self.only_column?;
        let is_cheap = Rewrites::of(&self.bound).is_some() || column.kind().is_number();
        let cells = match column.is_as_typed() {
            true => column.text_values().into(),
            false => column.lookup(),
        };
        Keys::if_few(
            &cells,
            if is_cheap {
                FEW_VALUES
            } else {
                column.len() / 8
            },
        )
    }

    fn at_firsts(&self, keys: &Keys, kind: Option<Type>) -> Result<Values, Problem> {
        Values::computed(keys.len(), kind, |block| {
            self.over(keys.firsts[block].iter().map(|row| *row as usize))
        })
    }

    fn column(&self, rows: usize, kind: Option<Type>) -> Result<Values, Problem> {
        if let Some(keys) = self.repeats() {
            let values = self.at_firsts(&keys, kind)?;
            // Long cells are counted on every row, so that their limit holds.
            if self.text_bytes.swap(0, Ordering::Relaxed) == 0 {
                return Ok(keys.spread(&values));
            }
        }
        match self.rewritten() {
            Some(text) => text.map(Values::of_text),
            None => Values::computed(rows, kind, |rows| self.over(rows)),
        }
    }

    /// The whole column, if the formula only rewrites a column of text. No value is made on the way.
    fn rewritten(&self) -> Option<Result<Text, Problem>> {
        let rewrites = Rewrites::of(&self.bound)?;
        let [Input::Column(Lookup { values, .. })] = self.inputs.as_slice() else {
            return None;
        };
        let text = values.typed()?;
        Some(Text::built(text.len(), &[text], |rows, built| {
            let (mut row, mut scratch) = (rows.start, rewrites.scratch());
            text.try_each(rows, |cell| {
                let new = rewrites.apply(values.meant(cell), &mut scratch);
                let new = new.map_err(|fault| problem(fault, row))?;
                row += 1;
                self.allow(new).map(|()| built.push(new))
            })
        }))
    }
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
        self.prepare(formula)?.column(self.table.height(), kind)
    }

    pub fn rows_where(&self, condition: &Formula) -> Result<Vec<u32>, Problem> {
        let prepared = self.prepare(condition)?;
        if let Some(keys) = prepared.repeats() {
            let holds: Vec<bool> = prepared
                .at_firsts(&keys, None)?
                .iter()
                .map(|value| value.is_true())
                .collect();
            let is_kept = |row: &usize| holds[keys.of_row[*row] as usize];
            let kept = |rows: Range<usize>| {
                rows.filter(is_kept)
                    .map(|row| row as u32)
                    .collect::<Vec<_>>()
            };
            return Ok(in_blocks(self.table.height(), kept).concat());
        }
        let blocks = in_blocks(self.table.height(), |rows| {
            let (mut stack, mut kept) = (Vec::new(), Vec::new());
            for row in rows {
                if prepared.at(row, &mut stack)?.is_true() {
                    kept.push(row as u32);
                }
            }
            Ok(kept)
        });
        Ok(blocks
            .into_iter()
            .collect::<Result<Vec<_>, Problem>>()?
            .concat())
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
            order => keys.grouped(sorted_rows(self.table, order)?.iter().copied()),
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
        Ok(Prepared {
            only_column: only.and_then(|name| self.table.column(name).ok()),
            text_bytes: AtomicUsize::new(0),
            bound: bound.settled(&|index| inputs[index].fixed().cloned()),
            inputs,
        })
    }

    fn input(&self, read: &Formula) -> Result<Input<'_>, Problem> {
        match (read, read.typed_text()) {
            (_, Some(name)) => Ok(Input::Column(self.table.column(name)?.text_values().into())),
            (Formula::Column(name), _) => {
                Ok(Input::Column(self.table.column(name)?.certain_lookup()?))
            }
            (Formula::Call(function, arguments), _) => self.over_groups(function, arguments),
            (Formula::Value(value), _) => Ok(Input::OfGroup(vec![value.clone()], &[])),
        }
    }

    fn over_groups(
        &self,
        function: &Function,
        arguments: &[Formula],
    ) -> Result<Input<'_>, Problem> {
        let groups = self.groups()?;
        let arguments: Vec<Prepared> = arguments
            .iter()
            .map(|argument| self.prepare_for(argument, ASK_PRESENCE.contains(&function.name)))
            .collect::<Result<_, _>>()?;
        if let Some(totals) = added_up(function, &arguments, groups) {
            return Ok(Input::OfGroup(totals, &groups.keys.of_row));
        }
        let summaries = |summarise: &(dyn Fn(&[Vec<Value>], usize) -> Computed + Sync)| {
            Ok(Input::OfGroup(
                each_group(groups, &arguments, summarise)?,
                &groups.keys.of_row,
            ))
        };
        match function.body {
            Body::Row(compute) | Body::Fold(compute) => summaries(&|values, _| compute(&values[0])),
            Body::Summary(compute) => summaries(&compute),
            Body::Lazy(_) | Body::Text(_) => summaries(&|_, _| Ok(Value::Blank)),
            Body::Window(compute) => {
                let mut of_row = vec![Value::Blank; self.table.height()];
                for (group, values) in each_group(groups, &arguments, &compute)?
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
            .any(|argument| needs_value(argument, input, ASK_PRESENCE.contains(&function.name))),
    }
}

/// The sum or the mean of each group, where that is of a column of exact numbers.
fn added_up(function: &Function, arguments: &[Prepared], groups: &Groups) -> Option<Vec<Value>> {
    let finish = match function.name {
        "SUM" => |total, _| total,
        "AVERAGE" => |total: Value, count| mean_of(total.as_f64(), count),
        _ => return None,
    };
    let [
        Prepared {
            bound: Bound::Input(_),
            inputs,
            ..
        },
    ] = arguments
    else {
        return None;
    };
    let [Input::Column(numbers)] = inputs.as_slice() else {
        return None;
    };
    let totals = totals::totals(numbers, groups)?.into_iter();
    Some(totals.map(|(total, count)| finish(total, count)).collect())
}

type OnGroup<'a, T> = &'a (dyn Fn(&[Vec<Value>], usize) -> Result<T, Fault> + Sync);

fn each_group<T: Send>(
    groups: &Groups,
    arguments: &[Prepared],
    compute: OnGroup<'_, T>,
) -> Result<Vec<T>, Problem> {
    let of_group = |group: usize| {
        let rows = groups.rows(group);
        let values = arguments
            .iter()
            .map(|argument| argument.over(rows.iter().map(|row| *row as usize)));
        let first = rows.first().map_or(0, |row| *row as usize);
        compute(&values.collect::<Result<Vec<_>, _>>()?, rows.len())
            .map_err(|fault| problem(fault, first))
    };
    // Collecting in order reports the first row's problem, whichever thread met one first.
    (0..groups.len())
        .into_par_iter()
        .map(of_group)
        .collect::<Vec<_>>()
        .into_iter()
        .collect()
}

pub(crate) fn problem(fault: Fault, row: usize) -> Problem {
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
