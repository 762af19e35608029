//! Runs a formula over rows, by the quickest way that gives what a pass row by row would.

use std::ops::Range;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Mutex, PoisonError};

use polars_arrow::bitmap::Bitmap;
use rayon::prelude::*;
use reins_script::formula::{Bound, Fault, Rewrites};
use reins_script::{Code, Problem, Type, Value};
use reins_table::{Column, Groups, Lookup, Text, Values, map_blocks, memory};

use crate::effect::Changes;

/// The text of shorter cells is not counted.
const LONG_CELL: usize = 200;
/// So few stay in the cache, where looking one up is quicker than the cheapest formula.
const FEW_VALUES: usize = 1 << 13;

/// A formula with everything that it reads at hand.
pub(crate) struct Prepared<'a> {
    bound: Bound,
    inputs: Vec<Input<'a>>,
    /// The one column that the result depends on, if there is just one.
    only_column: Option<&'a Column>,
    text_bytes: AtomicUsize,
}

#[expect(
    clippy::large_enum_variant,
    reason = "a formula has few, and reads them for each row"
)]
pub(super) enum Input<'a> {
    Column(Lookup),
    Presence(Bitmap),
    Fixed(Value),
    OfGroup(Vec<Value>, &'a Groups),
    OfRow(Vec<Value>),
}

impl<'a> Input<'a> {
    pub fn of_groups(values: Vec<Value>, groups: &'a Groups) -> Input<'a> {
        match <[Value; 1]>::try_from(values) {
            Ok([only]) => Input::Fixed(only),
            Err(values) => Input::OfGroup(values, groups),
        }
    }

    fn fixed(&self) -> Option<&Value> {
        match self {
            Input::Fixed(value) => Some(value),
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

impl<'a> Prepared<'a> {
    pub(super) fn new(
        bound: Bound,
        inputs: Vec<Input<'a>>,
        only_column: Option<&'a Column>,
    ) -> Self {
        Prepared {
            bound: bound.fold_constants(&|index| inputs[index].fixed().cloned()),
            inputs,
            only_column,
            text_bytes: AtomicUsize::new(0),
        }
    }

    /// What the formula reads, if it does nothing else.
    pub(super) fn as_input(&self) -> Option<&Input<'a>> {
        match (&self.bound, self.inputs.as_slice()) {
            (Bound::Input(_), [input]) => Some(input),
            _ => None,
        }
    }

    #[inline]
    pub fn evaluate_row(&self, row: usize, stack: &mut Vec<Value>) -> Result<Value, Problem> {
        reins_table::interrupt::check_at(row);
        let input = |index: usize| match &self.inputs[index] {
            Input::Column(values) => values.get(row),
            Input::Presence(present) => present.get(row).filter(|is| *is).into(),
            Input::Fixed(value) => value.clone(),
            Input::OfGroup(values, groups) => values[groups.group_of(row)].clone(),
            Input::OfRow(values) => values[row].clone(),
        };
        self.bound
            .evaluate(&input, stack)
            .map_err(|fault| explain_fault(fault, row))
    }

    pub fn evaluate_rows(
        &self,
        rows: impl ExactSizeIterator<Item = usize>,
    ) -> Result<Vec<Value>, Problem> {
        let (mut stack, mut values) = (Vec::new(), Vec::with_capacity(rows.len()));
        for row in rows {
            let value = self.evaluate_row(row, &mut stack)?;
            if let Value::Text(text) = &value {
                self.check_text_size(text)?;
            }
            values.push(value);
        }
        Ok(values)
    }

    pub fn rows_where(&self, height: usize) -> Result<Vec<u32>, Problem> {
        if let Some(groups) = self.group_repeats() {
            let holds: Vec<bool> = self
                .evaluate_firsts(&groups, None)?
                .iter()
                .map(|value| value.is_true())
                .collect();
            let of_row = groups.of_row();
            let is_kept = |row: &usize| holds[of_row[*row] as usize];
            let kept = |rows: Range<usize>| {
                rows.filter(is_kept)
                    .map(|row| row as u32)
                    .collect::<Vec<_>>()
            };
            return Ok(map_blocks(height, kept).concat());
        }
        let blocks = map_blocks(height, |rows| {
            let (mut stack, mut kept) = (Vec::new(), Vec::new());
            for row in rows {
                if self.evaluate_row(row, &mut stack)?.is_true() {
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

    #[inline]
    fn check_text_size(&self, text: &str) -> Result<(), Problem> {
        if text.len() >= LONG_CELL {
            let earlier = self.text_bytes.fetch_add(text.len(), Ordering::Relaxed);
            memory::check_text_size(earlier, text.len())?;
        }
        Ok(())
    }

    /// The rows that give the same result, if the formula reads one column that repeats itself, or
    /// only which cells are blank.
    fn group_repeats(&self) -> Option<Groups> {
        let varying = self.inputs.iter().filter(|input| input.fixed().is_none());
        if let Some(flags) = varying.map(Input::presence).collect::<Option<Vec<_>>>() {
            return Groups::of_flags(&flags);
        }
        let column = self.only_column?;
        let is_cheap = Rewrites::of(&self.bound).is_some() || column.kind().is_number();
        let cells = match column.is_as_typed() {
            true => column.text_values().into(),
            false => column.lookup(),
        };
        Groups::if_few(
            &cells,
            if is_cheap {
                FEW_VALUES
            } else {
                column.len() / 8
            },
        )
    }

    fn evaluate_firsts(&self, groups: &Groups, kind: Option<Type>) -> Result<Values, Problem> {
        Values::compute(groups.len(), kind, |block| {
            self.evaluate_rows(groups.firsts()[block].iter().map(|row| *row as usize))
        })
    }

    /// Its value on every row and, where that came for free, how they differ from the one column read.
    pub fn evaluate_column(
        &self,
        rows: usize,
        kind: Option<Type>,
    ) -> Result<(Values, Option<Changes>), Problem> {
        if let Some(groups) = self.group_repeats() {
            let values = self.evaluate_firsts(&groups, kind)?;
            // Long cells are counted on every row, so that their limit holds.
            if self.text_bytes.swap(0, Ordering::Relaxed) == 0 {
                return Ok((groups.broadcast(&values), None));
            }
        }
        match self.rewrite_text() {
            Some(text) => text.map(|(text, changes)| (Values::of_text(text), Some(changes))),
            None => Ok((
                Values::compute(rows, kind, |rows| self.evaluate_rows(rows))?,
                None,
            )),
        }
    }

    /// The whole column, if the formula only rewrites a column of text. No value is made on the way.
    fn rewrite_text(&self) -> Option<Result<(Text, Changes), Problem>> {
        let rewrites = Rewrites::of(&self.bound)?;
        let [Input::Column(Lookup { values, .. })] = self.inputs.as_slice() else {
            return None;
        };
        let text = values.as_text()?;
        let counts = Mutex::new(Vec::new());
        let built = Text::build(text.len(), &[text], |rows, built| {
            let (mut row, mut scratch, mut changes) =
                (rows.start, rewrites.scratch(), Changes::default());
            text.try_for_each(rows, |cell| {
                reins_table::interrupt::check_at(row);
                let new = rewrites.apply(values.text_value(cell), &mut scratch);
                let new = new.map_err(|fault| explain_fault(fault, row))?;
                row += 1;
                changes.count(cell, new);
                self.check_text_size(new).map(|()| built.push(new))
            })?;
            counts
                .lock()
                .unwrap_or_else(PoisonError::into_inner)
                .push(changes);
            Ok(())
        });
        let counts = counts.into_inner().unwrap_or_else(PoisonError::into_inner);
        Some(built.map(|text| (text, counts.into_iter().sum())))
    }
}

/// Each argument's values on some rows.
pub(super) fn evaluate_arguments(
    arguments: &[Prepared],
    rows: &[u32],
) -> Result<Vec<Vec<Value>>, Problem> {
    let evaluate =
        |argument: &Prepared| argument.evaluate_rows(rows.iter().map(|row| *row as usize));
    arguments.iter().map(evaluate).collect()
}

type OnGroup<'a, T> = &'a (dyn Fn(&[Vec<Value>], usize) -> Result<T, Fault> + Sync);

/// A table without rows has one group all the same, which holds none.
pub(super) fn map_groups<T: Send>(
    groups: &Groups,
    arguments: &[Prepared],
    compute: OnGroup<'_, T>,
) -> Result<Vec<T>, Problem> {
    let of_group = |group: usize| {
        let rows = groups.rows(group);
        let first = rows.first().map_or(0, |row| *row as usize);
        compute(&evaluate_arguments(arguments, rows)?, rows.len())
            .map_err(|fault| explain_fault(fault, first))
    };
    // Collecting in order reports the first row's problem, whichever thread met one first.
    let results: Vec<_> = (0..groups.len().max(1))
        .into_par_iter()
        .map(of_group)
        .collect();
    results.into_iter().collect()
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
