//! The two sides of a comparison: what is compared with, and the column that it is about.

use std::ops::Range;

use itertools::Itertools;
use reins_script::{Formula, Function, Value};
use rust_decimal::Decimal;
use rust_decimal::prelude::ToPrimitive;

use super::period::Period;
use super::relative::today;
use crate::clause::Clause;
use crate::mention::Suits;
use crate::profile::{Nature, Profile};
use crate::sense::Sense::*;
use crate::token::Literal;

#[derive(Debug, Clone)]
pub(crate) enum Operand<'a> {
    Number(Decimal),
    /// A number that may be a year.
    Year(i32),
    Percent(Decimal),
    Period(Period),
    Time(Value),
    Column(&'a Profile),
    /// A function of the whole column, as in "above average".
    Summary(Function),
    Computed(Formula),
}

/// An operand as the range of `key` that it covers: one value, or all the days of a month.
pub(crate) struct Bounds {
    pub key: Formula,
    pub low: Formula,
    pub high: Formula,
}

pub(crate) fn number(number: Decimal) -> Formula {
    let whole = number.to_i64().filter(|_| number.is_integer());
    Formula::Value(whole.map_or(Value::Decimal(number), Value::Integer))
}

impl Operand<'_> {
    pub fn suits(&self) -> Suits {
        match self {
            Operand::Year(_) => |column| column.is_number() || column.is_date(),
            Operand::Period(period) if period.year.map(Period::year).as_ref() == Some(period) => {
                Profile::is_when
            }
            Operand::Period(_) => Profile::is_date,
            Operand::Column(other) if other.is_date() => Profile::is_date,
            Operand::Column(other) if !other.is_ordered() => |column| !column.is_ordered(),
            Operand::Time(_) => |column| {
                column.nature == Nature::Time || column.kind == reins_script::Type::DateTime
            },
            Operand::Column(other) if other.nature == Nature::Time => {
                |column| column.nature == Nature::Time
            }
            _ => Profile::is_number,
        }
    }

    /// Whether a column that nobody named might be the one meant.
    fn is_likely_for(&self, column: &Profile) -> bool {
        let near = |number: Decimal| {
            let values = column
                .sorted()
                .iter()
                .filter_map(Value::as_f64)
                .collect_vec();
            let number = number.to_f64().unwrap_or(0.0);
            values
                .first()
                .zip(values.last())
                .is_some_and(|(low, high)| {
                    number >= low.min(low / 2.0) && number <= high.max(high * 2.0)
                })
        };
        match self {
            Operand::Year(year) => column.is_when() || column.is_measure() && near((*year).into()),
            Operand::Number(number) => column.is_measure() && (near(*number) || number.is_zero()),
            Operand::Percent(_) | Operand::Summary(_) => column.is_measure(),
            Operand::Computed(formula) => {
                column.is_measure() && !formula.columns().contains(&column.name.as_str())
            }
            Operand::Column(other) => {
                other.name != column.name && other.is_date() && column.is_date()
            }
            Operand::Period(_) | Operand::Time(_) => self.suits()(column),
        }
    }
}

impl<'a> Clause<'a> {
    /// The number, date or time that starts at this term, and where it ends.
    pub fn literal_operand(&self, at: usize) -> Option<(Operand<'a>, usize)> {
        let dated = self.sheet().columns.iter().any(|column| column.is_date());
        if let Some((period, end)) = self.period_at(at).filter(|(_, end)| {
            dated && (*end > at + 1 || !self.is_name(at) || self.term(at).literal().is_some())
        }) {
            return Some((Operand::Period(period), end));
        }
        let operand = match self.term(at).literal().filter(|_| self.is_free(at))? {
            Literal::Number(number) => self
                .year_at(at)
                .map_or(Operand::Number(*number), Operand::Year),
            Literal::Percent(percent) => Operand::Percent(*percent),
            Literal::Time(time) => Operand::Time(Value::Time(*time)),
            Literal::Quoted => Operand::Number(self.term(at).text.parse().ok()?),
            _ => return None,
        };
        Some((operand, at + 1))
    }

    /// Takes what a comparison is with.
    pub fn take_operand(&mut self, at: usize) -> Option<(Operand<'a>, usize)> {
        if let Some((formula, end)) = self.arithmetic(at) {
            return Some((Operand::Computed(formula), end));
        }
        let at = if self.is_any(at, &[Year, Month, Age])
            && self.literal_operand(self.skip(at + 1, &[Of])).is_some()
            && !self.is_column(at)
        {
            self.mark(at);
            self.skip(at + 1, &[Of])
        } else {
            at
        };
        let summary = self
            .meaning(at, &[(Mean, Function::Average), (Median, Function::Median)])
            .filter(|_| self.is_free(at) && !self.is_name(at));
        let now = || {
            self.is(at, Today)
                .then(|| (Operand::Period(Period::of_days((today(), today()))), at + 1))
        };

        let (operand, end) = match self
            .literal_operand(at)
            .or(summary.map(|function| (Operand::Summary(function), at + 1)))
            .or_else(now)
        {
            Some(found) => found,
            None if self.is_column(at) => {
                (Operand::Column(self.column_at(at, Profile::any)?), at + 1)
            }
            None => return None,
        };
        self.mark_all(at..end);
        Some((operand, end))
    }

    /// The column that a comparison, which stands at `place` in `window`, is about.
    pub fn compared(
        &mut self,
        operand: &Operand<'a>,
        place: &Range<usize>,
        window: &Range<usize>,
        usual: Option<&'a Profile>,
    ) -> Option<&'a Profile> {
        let suits = operand.suits();
        let unit = Some(place.end).filter(|at| {
            window.contains(at) && !matches!(operand, Operand::Period(_) | Operand::Column(_))
        });
        let around = || {
            unit.into_iter()
                .chain((window.start..place.start).rev())
                .chain(place.end..window.end)
        };
        let clear = around().find(|at| self.is_column(*at) && self.can_name(*at, suits));
        let faint = || {
            around()
                .filter(|at| {
                    self.can_name(*at, suits) && !self.term(*at).is_grammar() && !self.is_rows(*at)
                })
                .min_by_key(|at| self.fit(*at))
        };
        let named = clear.or_else(faint);
        let column = match named {
            Some(at) => Some(self.column_at(at, suits)?),
            None => self.suggested_by(place.clone(), suits),
        };
        if column.is_some() || usual.is_some_and(suits) {
            window
                .clone()
                .filter(|at| self.is(*at, Deed) && !self.is_name(*at))
                .collect_vec()
                .into_iter()
                .for_each(|at| self.mark(at));
        }
        if let Some(unit) = unit.filter(|at| {
            !self.is_name(*at) && (column.is_some() || usual.is_some() || self.is(*at, Currency))
        }) {
            self.take_at(unit, &[Unit]);
        }
        column
            .or(usual.filter(|column| suits(column)))
            .or_else(|| self.inferred(operand, place))
    }

    /// "cheaper than" is about the price, if there is one.
    fn suggested_by(&mut self, place: Range<usize>, suits: Suits) -> Option<&'a Profile> {
        let is_word = |at: &usize| self.term(*at).is_any(&[Above, Below, Older, Younger]);
        let options = place
            .filter(is_word)
            .flat_map(|at| self.linked(at))
            .filter(|column| suits(column))
            .collect_vec();
        self.pick("Which column should be compared?", options)
    }

    fn inferred(&mut self, operand: &Operand<'a>, place: &Range<usize>) -> Option<&'a Profile> {
        let suits = operand.suits();
        let is_other = |column: &&Profile| {
            suits(column) && !matches!(operand, Operand::Column(other) if other.name == column.name)
        };
        // "Rows 2 to 5" are positions, and a number in a column's name more likely means that column.
        let is_position = self.term(place.start.wrapping_sub(1)).is(RowWord)
            && self.term(place.start).number().is_some();
        let names_column = |at: usize| self.term(at).literal().is_some() && self.fit(at).is_some();
        self.guessed
            .extend(place.clone().find(|at| is_position || names_column(*at)));
        let spoken = self
            .named
            .iter()
            .rev()
            .filter_map(|name| self.sheet().column(name))
            .find(is_other);
        let is_when = matches!(operand, Operand::Year(_) | Operand::Period(_));
        let recent = self
            .scope
            .focus
            .iter()
            .filter_map(|name| self.sheet().column(name))
            .filter(is_other)
            .filter(|column| !is_when || operand.is_likely_for(column))
            .collect_vec();
        let options = match spoken.filter(|column| !is_when || operand.is_likely_for(column)) {
            Some(spoken) => vec![spoken],
            None if !recent.is_empty() => recent,
            // "More than 3 orders" counts rows, which no column does.
            None if self.is_own_table(place.end) && !is_when => Vec::new(),
            None => self.sheet().such(|column| operand.is_likely_for(column)),
        };
        self.strain += 15;
        self.pick(
            &format!("Which column is “{}” about?", self.typed(place.clone())),
            options,
        )
    }

    pub fn bounds(&mut self, operand: &Operand<'a>, column: &'a Profile) -> Option<Bounds> {
        let fractions = || {
            column.nature == Nature::Number
                && column
                    .sorted()
                    .last()
                    .and_then(Value::as_f64)
                    .is_some_and(|most| most <= 1.0)
        };
        let mut key = column.value();
        let value = match operand {
            Operand::Period(period) => return self.period_bounds(period, column),
            Operand::Year(year) => return self.period_bounds(&Period::year(*year), column),
            Operand::Number(value) => number(*value),
            Operand::Percent(percent) if fractions() => {
                number((percent / Decimal::ONE_HUNDRED).normalize())
            }
            Operand::Percent(percent) => number(*percent),
            Operand::Time(time) => {
                if column.is_date() {
                    key = Formula::call(
                        Function::Time,
                        [Function::Hour, Function::Minute].map(|part| column.cell().then(part, [])),
                    );
                }
                Formula::Value(time.clone())
            }
            Operand::Column(other) if other.is_date() => {
                key = self.dates(column)?;
                self.dates(other)?
            }
            Operand::Column(other) => other.value(),
            Operand::Summary(function) => column.value().then(*function, []),
            Operand::Computed(formula) => formula.clone(),
        };
        Some(Bounds {
            key,
            low: value.clone(),
            high: value,
        })
    }
}
