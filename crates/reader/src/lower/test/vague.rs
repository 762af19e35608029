//! "Old", "long" and "expensive" give a direction but no limit, so the limit is a question.

use itertools::Itertools;
use reins_intent::{Kind, Node};
use reins_script::{Amount, Formula, Function, Value};
use rust_decimal::Decimal;
use rust_decimal::prelude::FromPrimitive;

use crate::literal::{Quantity, number_formula, quantity_in};
use crate::lower::value::Term;
use crate::lower::{Lowering, doubt};
use crate::profile::Profile;
use crate::refusal::{Failure, Lowered};

impl Lowering<'_> {
    pub(super) fn vague_test(&mut self, node: &Node) -> Lowered<Formula> {
        let subject = &node.children[0];
        let of_age = matches!(node.kind, Kind::Old | Kind::Recent);
        if subject.kind == Kind::Blanks {
            let cells = self.blank_cells(subject)?;
            let function = if node.kind == Kind::Low {
                Function::LessOrEqual
            } else {
                Function::Greater
            };
            return Ok(match self.too_many_blanks("row")? {
                Amount::Count(count) => Formula::call(Function::BlankCount, cells)
                    .then(function, [Formula::count(count)]),
                share @ Amount::Percent(_) => Formula::call(Function::BlankShare, cells)
                    .then(function, [share.of(Formula::count(1))]),
            });
        }
        let term = self.value(
            subject,
            if of_age {
                Profile::tells_age
            } else {
                Profile::is_measure
            },
        )?;
        let column = match &term.column {
            Some(column) => column.clone(),
            None => {
                let name = self.add_scaffolding("figure", term.formula)?;
                self.step
                    .sheet
                    .column(&name)
                    .cloned()
                    .ok_or(Failure::Misread)?
            }
        };
        let (upward, word) = match node.kind {
            Kind::Old => (!column.is_when(), "old"),
            Kind::Recent => (column.is_when(), "recent"),
            Kind::High => (true, "high"),
            _ => (false, "low"),
        };
        let (question, limits) = (format!("What counts as “{word}”?"), limits(&column, upward));
        let value = self.readable(&Term::of(&column))?;
        if column.is_date() && limits.len() < 2 {
            return self.month_limit(&question, &column, value, upward);
        }
        // With one option nobody is asked.
        self.doubt(if limits.len() < 2 { doubt::REAL } else { 1.0 });
        let label = |(function, limit): (Function, Decimal)| {
            (
                format!(
                    "{} {} {limit}",
                    column.name,
                    phrase(function, column.is_when())
                ),
                (function, limit),
            )
        };
        let typed =
            |answer: &str| Some((comparison_in(answer, upward), quantity_in(answer)?.number));
        let (function, limit) = self.choose_or(&question, limits.into_iter().map(label), typed)?;
        let value = if column.is_date() {
            value.then(Function::Year, [])
        } else {
            value
        };
        Ok(value.then(function, [number_formula(limit)]))
    }

    /// Dates within a year or two are cut at the start of a month.
    fn month_limit(
        &mut self,
        question: &str,
        column: &Profile,
        date: Formula,
        upward: bool,
    ) -> Lowered<Formula> {
        let starts = column
            .sorted()
            .iter()
            .filter_map(|value| chrono::Datelike::with_day(&value.as_date()?, 1));
        let mut days = starts.dedup().skip(1).collect_vec();
        if upward {
            days.reverse();
        }
        self.doubt(if days.len() < 2 { doubt::REAL } else { 1.0 });
        let function = if upward {
            Function::GreaterOrEqual
        } else {
            Function::Less
        };
        let label = |day: chrono::NaiveDate| {
            (
                format!(
                    "{} {} {}",
                    column.name,
                    phrase(function, true),
                    day.format("%B %Y")
                ),
                day,
            )
        };
        let day = self.choose_or(question, days.into_iter().map(label), |answer| {
            answer.trim().parse().ok()
        })?;
        Ok(date.then(function, [Formula::Value(Value::Date(day))]))
    }

    pub(in crate::lower) fn too_many_blanks(&mut self, part: &str) -> Lowered<Amount> {
        let options = [30, 50, 20, 40, 10, 75].map(|percent| {
            (
                format!("More than {percent}%"),
                Amount::Percent(percent.into()),
            )
        });
        self.choose_or(
            &format!("How many missing values are too many for a {part}?"),
            options,
            |answer| quantity_in(answer)?.as_amount(),
        )
    }

    pub(super) fn near_test(&mut self, subject: &Node, said: &str) -> Lowered<Formula> {
        let (value, middle) = (
            self.number(subject)?,
            Quantity::read(said).ok_or(Failure::Misread)?.number,
        );
        let around = |percent: i64| {
            let margin = (middle.abs() / Decimal::ONE_HUNDRED * Decimal::from(percent)).normalize();
            let (low, high) = (middle.checked_sub(margin)?, middle.checked_add(margin)?);
            Some((format!("From {low} to {high}"), [low, high]))
        };
        let limits = self.choose(
            &format!("How near to {said}?"),
            [10, 5, 25, 50].into_iter().filter_map(around),
        )?;
        Ok(value.then(Function::Between, limits.map(number_formula)))
    }

    pub(super) fn outlier_test(&mut self, subject: &Node) -> Lowered<Formula> {
        let value = self.number(subject)?;
        self.set_groups(Vec::new())?;
        let of = |function: Function| value.clone().then(function, []);
        let distance = value
            .clone()
            .then(Function::Subtract, [of(Function::Average)])
            .then(Function::Abs, []);
        let deviations = |times: usize| {
            distance.clone().then(
                Function::Greater,
                [Formula::count(times).then(Function::Multiply, [of(Function::Stdev)])],
            )
        };
        let [low, high] = [25, 75].map(|percent| {
            value.clone().then(
                Function::Percentile,
                [number_formula(Decimal::new(percent, 2))],
            )
        });
        let reach = number_formula(Decimal::new(15, 1)).then(
            Function::Multiply,
            [high.clone().then(Function::Subtract, [low.clone()])],
        );
        let fences = Formula::any([
            value.clone().then(
                Function::Less,
                [low.then(Function::Subtract, [reach.clone()])],
            ),
            value
                .clone()
                .then(Function::Greater, [high.then(Function::Add, [reach])]),
        ]);
        let options = [
            (
                "Over 1.5 times the interquartile range outside the middle half",
                fences,
            ),
            ("Over 3 standard deviations from the mean", deviations(3)),
            ("Over 2 standard deviations from the mean", deviations(2)),
        ];
        self.choose("What counts as an outlier?", options)
    }
}

fn phrase(function: Function, is_when: bool) -> &'static str {
    match (function, is_when) {
        (Function::Greater, _) => "above",
        (Function::GreaterOrEqual, true) => "in or after",
        (Function::GreaterOrEqual, false) => "at least",
        (_, true) => "before",
        (_, false) => "below",
    }
}

fn comparison_in(answer: &str, upward: bool) -> Function {
    let answer = answer.to_lowercase();
    let inclusive = ["at least", "at most", " or ", " and ", "from", "up to", "="]
        .iter()
        .any(|sign| answer.contains(sign));
    [
        [Function::Less, Function::LessOrEqual],
        [Function::Greater, Function::GreaterOrEqual],
    ][usize::from(upward)][usize::from(inclusive)]
}

/// Round numbers that cut the column at different places, the roundest first.
pub(in crate::lower) fn limits(column: &Profile, upward: bool) -> Vec<(Function, Decimal)> {
    let as_number = |value: &Value| {
        value
            .as_f64()
            .or_else(|| Some(chrono::Datelike::year(&value.as_date()?).into()))
    };
    let values = column.sorted().iter().filter_map(as_number).collect_vec();
    let Some((low, high)) = values
        .first()
        .zip(values.last())
        .filter(|(low, high)| low < high)
    else {
        return Vec::new();
    };
    let function = if !upward {
        Function::Less
    } else if column.is_when() {
        Function::GreaterOrEqual
    } else {
        Function::Greater
    };
    let kept = |limit: f64| {
        values
            .iter()
            .filter(|value| {
                if !upward {
                    **value < limit
                } else {
                    **value > limit || function == Function::GreaterOrEqual && **value == limit
                }
            })
            .count()
    };
    let magnitude = 10f64.powf((high - low).log10().ceil());
    let steps = [1.0, 0.5, 0.1, 0.05, 0.01, 0.005, 0.001]
        .map(|share| share * magnitude)
        .into_iter()
        .filter(|step| *step >= 1.0 || values.iter().any(|value| value.fract() != 0.0));
    let multiples = |step: f64| {
        ((low / step).ceil() as i64..=(high / step).floor() as i64)
            .map(move |times| times as f64 * step)
    };
    let useful = steps
        .flat_map(multiples)
        .filter(|limit| kept(*limit) > 0 && kept(*limit) * 10 <= values.len() * 7);
    let chosen = useful
        .unique_by(|limit| kept(*limit))
        .take(6)
        .sorted_by_key(|limit| (kept(*limit) * 3).abs_diff(values.len()));
    chosen
        .filter_map(|limit| Some((function, Decimal::from_f64(limit)?.round_dp(8).normalize())))
        .collect()
}
