//! Reins adds and multiplies decimals exactly, and pandas as floats. That shows only where a number
//! is rounded, cut, compared or written as text. There pandas' own floats are worked out, and the
//! formula is taken that gives the same result.

use itertools::Itertools;
use reins_script::steps::Action;
use reins_script::{Formula, Function, Step, Value};
use reins_table::{Column, Table, Values};

use super::formulas::size;
use super::frame::Frame;
use super::kind::Dtype;
use super::series::Series;
use super::{Interpreter, R};
use crate::flow::{self, ColId, Computed, Def, NodeId, plain};

/// A column with a longer formula is not written out in another.
const LONGEST_INLINE: usize = 12;

fn column_of(numbers: impl Iterator<Item = Option<f64>>) -> Column {
    let values = numbers
        .map(|number| number.map(Value::float).into())
        .collect_vec();
    Column::from_values("", Values::of(&values, None))
}

fn as_float(formula: Formula) -> Formula {
    use Function::*;
    match formula {
        Formula::Call(Divide | Add | Subtract | Multiply | RoundEven | RoundFloat | Average, _) => {
            formula
        }
        other => fx!("a / 1", other),
    }
}

/// Kahan's sum, which pandas uses for groups and windows.
fn add_compensated(sum: &mut f64, lost: &mut f64, number: f64) {
    let corrected = number - *lost;
    let next = *sum + corrected;
    (*lost, *sum) = (next - *sum - corrected, next);
}

/// numpy's sum.
fn pairwise_sum(numbers: &[f64]) -> f64 {
    match numbers.len() {
        0..8 => numbers.iter().sum(),
        8..=128 => {
            let (blocks, rest) = numbers.as_chunks::<8>();
            let lane = |at: usize| blocks.iter().map(|block| block[at]).sum::<f64>();
            let four = |at: usize| (lane(at) + lane(at + 1)) + (lane(at + 2) + lane(at + 3));
            rest.iter()
                .fold(four(0) + four(4), |sum, number| sum + number)
        }
        length => {
            let (first, second) = numbers.split_at(length / 2 - length / 2 % 8);
            pairwise_sum(first) + pairwise_sum(second)
        }
    }
}

fn summary(function: Function, numbers: &[Option<f64>], is_grouped: bool) -> Option<f64> {
    let present = numbers.iter().flatten().copied().collect_vec();
    let last = present.len().checked_sub(1)?;
    let (mut sum, mut lost) = (0.0, 0.0);
    match is_grouped {
        true => present
            .iter()
            .for_each(|number| add_compensated(&mut sum, &mut lost, *number)),
        false => sum = pairwise_sum(&numbers.iter().map(|it| it.unwrap_or(0.0)).collect_vec()),
    }
    Some(match function {
        Function::Sum => sum,
        Function::Average => sum / present.len() as f64,
        _ => {
            let sorted = present.into_iter().sorted_by(f64::total_cmp).collect_vec();
            (sorted[last / 2] + sorted[last.div_ceil(2)]) / 2.0
        }
    })
}

fn rolling_means(numbers: &[Option<f64>], size: usize) -> Vec<Option<f64>> {
    let (mut sum, mut added, mut removed, mut count) = (0.0, 0.0, 0.0, 0);
    let mean = |(row, number): (usize, &Option<f64>)| {
        if let Some(leaving) = row.checked_sub(size).and_then(|row| numbers[row]) {
            add_compensated(&mut sum, &mut removed, -leaving);
            count -= 1;
        }
        if let Some(number) = number {
            add_compensated(&mut sum, &mut added, *number);
            count += 1;
        }
        (count > 0).then(|| sum / f64::from(count))
    };
    numbers.iter().enumerate().map(mean).collect()
}

impl Interpreter<'_> {
    fn numbers_of(&mut self, frame: &Frame, formula: &Formula) -> R<Vec<Option<f64>>> {
        Ok(self
            .evaluate(frame, formula)?
            .values()
            .iter()
            .map(|value| value.as_f64())
            .collect())
    }

    /// The floats that pandas has.
    pub(super) fn floats(&mut self, series: &Series) -> R<Vec<Option<f64>>> {
        let formula = self.in_floats(&series.frame, &series.formula, true)?;
        self.numbers_of(&series.frame, &formula)
    }

    /// The series' formula, and then the same with floats if that is another.
    pub(super) fn float_forms(&mut self, series: &Series) -> R<Vec<Formula>> {
        let floated = self.in_floats(&series.frame, &series.formula, false)?;
        Ok([series.formula.clone(), floated]
            .into_iter()
            .dedup()
            .collect())
    }

    /// The first of the templates, around the series, that gives what `wanted` does for pandas' floats.
    pub(super) fn fit_floats(
        &mut self,
        series: &Series,
        templates: &[&str],
        wanted: impl Fn(f64) -> Value,
    ) -> R<Formula> {
        let wanted = self
            .floats(series)?
            .into_iter()
            .map(|it| it.map(&wanted).into())
            .collect_vec();
        let forms = self.float_forms(series)?;
        let formulas = templates
            .iter()
            .flat_map(|template| forms.iter().map(move |form| fx!(template, form)));
        let found = self.fitting(&series.frame, &wanted, formulas, "");
        found.or_else(|_| super::refuse("The result hangs on the last binary digit of a float, which Reins computes otherwise."))
    }

    /// With `is_shadow`, the formula may read columns that no step can make.
    fn in_floats(&mut self, frame: &Frame, formula: &Formula, is_shadow: bool) -> R<Formula> {
        use Function::*;
        let Formula::Call(function, arguments) = formula else {
            return ColId::of(formula).map_or(Ok(formula.clone()), |id| self.twin(id, is_shadow));
        };
        if formula.typed_text().is_some() {
            return Ok(formula.clone());
        }
        let mut arguments = arguments
            .iter()
            .map(|it| self.in_floats(frame, it, is_shadow))
            .collect::<R<Vec<_>>>()?;
        if is_shadow
            && formula.spans_rows()
            && matches!(function, Sum | Average | Median | MovingAverage)
        {
            return self.shadow_summary(frame, *function, &arguments);
        }
        match function {
            Add | Subtract | Multiply if as_float(arguments[1].clone()) == arguments[1] => {}
            Add | Subtract | Multiply | Sum | Average | RunningSum => {
                arguments[0] = as_float(arguments[0].clone())
            }
            _ => {}
        }
        Ok(Formula::Call(*function, arguments))
    }

    fn shadow_summary(
        &mut self,
        frame: &Frame,
        function: Function,
        arguments: &[Formula],
    ) -> R<Formula> {
        let mut numbers = self.numbers_of(frame, &arguments[0])?;
        for rows in self.flow.groups(frame.node, &frame.per)? {
            let own = rows.iter().map(|row| numbers[*row]).collect_vec();
            let results = match arguments.get(1) {
                Some(Formula::Value(size)) => {
                    rolling_means(&own, size.as_i64().unwrap_or(1) as usize)
                }
                _ => vec![summary(function, &own, !frame.per.is_empty()); rows.len()],
            };
            rows.iter()
                .zip(results)
                .for_each(|(row, result)| numbers[*row] = result);
        }
        Ok(self
            .flow
            .given(frame.node, column_of(numbers.into_iter()))
            .formula())
    }

    fn twin(&mut self, id: ColId, is_shadow: bool) -> R<Formula> {
        if !self
            .kinds
            .get(&id)
            .is_some_and(|kind| matches!(kind.dtype, Dtype::Float | Dtype::Number))
        {
            return Ok(id.formula());
        }
        if let Some(known) = self.twins.get(&(id, is_shadow)) {
            return Ok(known.clone());
        }
        let rows = self.flow[id].rows;
        let twin = match (self.flow[id].def.clone(), &self.flow[rows].kind) {
            (Def::Computed(it), _) => {
                let frame = Frame {
                    per: it.per.clone(),
                    ..Frame::new(rows)
                };
                match self.deeper(|own| own.in_floats(&frame, &it.formula, is_shadow))? {
                    same if same == it.formula => id.formula(),
                    short if !short.uses_other_rows() && size(&short) <= LONGEST_INLINE => short,
                    formula => self
                        .flow
                        .define(rows, Def::Computed(Computed { formula, ..it }), "float")
                        .formula(),
                }
            }
            (Def::Given, flow::Kind::Reshape(inputs, step)) if is_shadow => {
                let (inputs, step) = (inputs.clone(), step.clone());
                let at = self.flow[rows]
                    .columns
                    .iter()
                    .position(|(_, own)| *own == id)
                    .unwrap_or_default();
                let cells = self.shadow_reshape(&inputs, &step)?.columns()[at].clone();
                self.flow.given(rows, cells).formula()
            }
            _ => id.formula(),
        };
        self.twins.insert((id, is_shadow), twin.clone());
        Ok(twin)
    }

    /// What a reshape gives for pandas' floats.
    fn shadow_reshape(&mut self, inputs: &[NodeId], step: &Step) -> R<Table> {
        let (mut step, mut tables) = (step.clone(), Vec::new());
        let (keys, measures) = match &mut step.action {
            Action::Summarise(it) => (
                it.by.clone(),
                it.measures.iter_mut().map(|it| &mut it.of).collect(),
            ),
            Action::Pivot(it) => (
                [it.rows.clone(), vec![it.column.clone()]].concat(),
                vec![&mut it.of],
            ),
            Action::Join(it) => (
                it.on
                    .iter()
                    .flat_map(|key| [Some(key.column.clone()), key.other.clone()])
                    .flatten()
                    .collect(),
                Vec::new(),
            ),
            _ => Default::default(),
        };
        for input in inputs {
            let mut table = self.flow.table(*input)?;
            for (label, id) in self.flow[*input]
                .columns
                .clone()
                .into_iter()
                .filter(|(label, _)| measures.is_empty() && !keys.contains(&plain(label)))
            {
                let twin = self.twin(id, true)?;
                table = table.with([self
                    .flow
                    .evaluate(*input, &twin, &[])?
                    .with_name(&plain(&label))]);
            }
            tables.push(table);
        }
        for (at, measure) in measures.into_iter().enumerate() {
            let shown = self.flow[inputs[0]].columns.clone();
            let id = |name: &str| {
                shown
                    .iter()
                    .find(|(label, _)| plain(label) == name)
                    .map(|(_, id)| *id)
            };
            let frame = Frame {
                per: keys.iter().filter_map(|key| id(key)).collect(),
                ..Frame::new(inputs[0])
            };
            let formula = measure
                .formula()
                .map_columns(&|name| id(name).map_or(Formula::BLANK, ColId::formula));
            let (formula, name) = (
                self.in_floats(&frame, &formula, true)?,
                format!("#shadow {at}"),
            );
            tables[0] = tables[0]
                .clone()
                .with([self.evaluate(&frame, &formula)?.with_name(&name)]);
            *measure = reins_script::steps::Measure::First(name);
        }
        Ok(flow::run_on(&step, tables)?)
    }
}
