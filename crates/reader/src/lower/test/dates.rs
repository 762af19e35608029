//! Compares dates with periods. A range of days includes all of its last day.

use chrono::{Datelike, NaiveDate};
use itertools::Itertools;
use reins_intent::{Kind, Node};
use reins_script::spelling::DateOrder;
use reins_script::{Formula, Function, Type, Value};

use super::compare::{is_among, operator};
use crate::literal::count;
use crate::lower::Lowering;
use crate::lower::value::Term;
use crate::period::{Day, Period, duration, today};
use crate::profile::Profile;
use crate::refusal::{Failure, Lowered};

fn day(day: Day) -> Formula {
    day.formula()
}

fn numbers(numbers: impl IntoIterator<Item = u32>) -> Vec<Formula> {
    numbers
        .into_iter()
        .map(|number| Formula::value(i64::from(number)))
        .collect()
}

impl Lowering<'_> {
    pub(super) fn compare_dates(
        &mut self,
        kind: Kind,
        term: &Term,
        leaves: &[&Node],
    ) -> Lowered<Formula> {
        let date = self.readable(term)?;
        let column = term.column.as_deref();
        let mut periods: Vec<Period> = Vec::new();
        for leaf in leaves {
            periods.push(
                match (
                    kind,
                    leaves
                        .last()
                        .and_then(|last| Period::read(&last.text, DateOrder::DayFirst)),
                    count(&leaf.text)
                        .filter(|_| Period::read(&leaf.text, DateOrder::DayFirst).is_none()),
                ) {
                    // In "3 to 9 May", the first day takes its month from the last.
                    (Kind::Between, Some(Period::Days(last, _)), Some(first @ 1..=31)) => last
                        .with_day(first as u32)
                        .map(|first| Period::Days(first, first))
                        .ok_or(Failure::Misread)?,
                    (
                        Kind::Between,
                        Some(Period::Months(month, _, Some(_))),
                        Some(first @ 1..=31),
                    ) => Period::Months(month, month, Some(first as u32)),
                    _ => self.period(leaf, column)?,
                },
            );
        }
        // In "1 March to 30 April 2024", the year is that of both.
        let said_year = periods
            .iter()
            .find_map(|period| Some(period.ends()?.0.date.year()));
        if let (
            Kind::Between,
            [
                Period::Months(first, _, None),
                Period::Months(_, last, None),
            ],
        ) = (kind, &periods[..])
            && first <= last
        {
            return self.within(&date, &Period::Months(*first, *last, None), None, column);
        }
        if kind == Kind::Is {
            let each: Vec<Formula> = periods
                .iter()
                .map(|period| self.within(&date, period, said_year, column))
                .try_collect()?;
            return Ok(Formula::any(each));
        }
        let bounds: Vec<(Day, Day)> = periods
            .iter()
            .map(|period| self.bounds(period, said_year, column))
            .try_collect()?;
        let (first, last) = (bounds[0].0, bounds[bounds.len() - 1].1);
        Ok(match kind {
            Kind::Between if first.date > last.date => return Err(Failure::Misread),
            Kind::Between => between(&date, first, last, column),
            Kind::Ge | Kind::Lt => date.then(operator(kind), [day(first)]),
            _ => whole_days(&date, column).then(operator(kind), [day(last)]),
        })
    }

    fn period(&mut self, leaf: &Node, column: Option<&Profile>) -> Lowered<Period> {
        let [day_first, month_first] = [DateOrder::DayFirst, DateOrder::MonthFirst]
            .map(|order| Period::read(&leaf.text, order));
        let (day_first, month_first) = day_first.zip(month_first).ok_or(Failure::Misread)?;
        let reading = column
            .map(|column| column.column.reading())
            .filter(|reading| reading.doubt.is_none());
        let is_in_digits = column.is_some_and(|column| {
            column.cells.iter().any(|cell| {
                cell.get(..4)
                    .is_some_and(|start| start.contains(['/', '.', '-']))
            })
        });
        match (
            reading
                .and_then(|reading| reading.spelling.date_order)
                .filter(|_| is_in_digits),
            &day_first,
            &month_first,
        ) {
            (None, Period::Days(one, _), Period::Days(other, _)) if one != other => {
                let options = [one, other].map(|date| {
                    (
                        date.format("%-d %B %Y").to_string(),
                        Period::Days(*date, *date),
                    )
                });
                self.choose(&format!("Which day is {}?", leaf.text), options)
            }
            (Some(DateOrder::MonthFirst), ..) => Ok(month_first),
            _ => Ok(day_first),
        }
    }

    /// The day that a literal names.
    pub(in crate::lower) fn day_of(&mut self, leaf: &Node) -> Lowered<Formula> {
        let column = self.step.subject.clone().filter(|column| column.is_date());
        let period = self.period(leaf, column.as_deref())?;
        match self.bounds(&period, None, column.as_deref())? {
            (first, last) if first == last => Ok(day(first)),
            _ => Err(Failure::Misread),
        }
    }

    fn within(
        &mut self,
        date: &Formula,
        period: &Period,
        said_year: Option<i32>,
        column: Option<&Profile>,
    ) -> Lowered<Formula> {
        let year = match (period, said_year) {
            (Period::Weekdays(days), _) => {
                return Ok(is_among(
                    date.clone().then(Function::Weekday, []),
                    numbers(days.iter().copied()),
                ));
            }
            (Period::Months(first, last, None), None) => {
                let has_them = |date: &NaiveDate| (*first..=*last).contains(&date.month());
                let years = years_of(column, has_them)
                    .into_iter()
                    .map(|year| (format!("Only {year}"), Some(year)));
                let Some(year) = self.choose(
                    "Which year do you mean?",
                    [("Every year".to_owned(), None)].into_iter().chain(years),
                )?
                else {
                    let month = date.clone().then(Function::Month, []);
                    return Ok(if first == last {
                        is_among(month, numbers([*first]))
                    } else {
                        month.then(Function::Between, numbers([*first, *last]))
                    });
                };
                Some(year)
            }
            _ => said_year,
        };
        let (first, last) = self.bounds(period, year, column)?;
        Ok(between(date, first, last, column))
    }

    fn bounds(
        &mut self,
        period: &Period,
        said_year: Option<i32>,
        column: Option<&Profile>,
    ) -> Lowered<(Day, Day)> {
        let year = match (period, said_year) {
            (Period::Months(..), None) => {
                let years = Some(years_of(column, |_| true))
                    .filter(|years| !years.is_empty())
                    .unwrap_or_else(|| vec![today().year()]);
                self.choose_or(
                    "Which year do you mean?",
                    years.into_iter().map(|year| (year.to_string(), year)),
                    |answer| answer.trim().parse().ok(),
                )?
            }
            _ => said_year.unwrap_or_default(),
        };
        period
            .in_year(year)
            .and_then(|period| period.ends())
            .ok_or(Failure::Misread)
    }

    /// Of a date, longer ago than that; of a number, such as an age, more than that.
    pub(super) fn older_than(&mut self, node: &Node, said: &str) -> Lowered<Formula> {
        let (length, unit) = duration(said)
            .or_else(|| duration(&format!("{said} years")))
            .ok_or(Failure::Misread)?;
        let column = self.column(node, Profile::tells_age)?;
        let limit = unit
            .away(-length)
            .and_then(Day::live)
            .ok_or(Failure::Misread)?;
        Ok(match () {
            () if column.is_date() => self
                .readable(&Term::of(&column))?
                .then(Function::Less, [day(limit)]),
            () if column.is_year() => column.cell().then(Function::Less, [limit.year()]),
            () => column
                .cell()
                .then(Function::Greater, [Formula::value(length)]),
        })
    }
}

/// The years in which a column has such dates, the latest first.
fn years_of(column: Option<&Profile>, fits: impl Fn(&NaiveDate) -> bool) -> Vec<i32> {
    let dates = column
        .into_iter()
        .flat_map(Profile::sorted)
        .filter_map(Value::as_date);
    dates
        .filter(fits)
        .map(|date| date.year())
        .rev()
        .dedup()
        .collect()
}

fn whole_days(date: &Formula, column: Option<&Profile>) -> Formula {
    match column.is_some_and(|column| column.kind == Type::DateTime) {
        true => date
            .clone()
            .then(Function::StartOf, [Formula::value("day")]),
        false => date.clone(),
    }
}

fn between(date: &Formula, first: Day, last: Day, column: Option<&Profile>) -> Formula {
    let is_whole_year = first.is_fixed()
        && last.is_fixed()
        && first.date.year() == last.date.year()
        && first.date.ordinal() == 1
        && (last.date.month(), last.date.day()) == (12, 31);
    let days = whole_days(date, column);
    match () {
        () if is_whole_year => date
            .clone()
            .then(Function::Year, [])
            .then(Function::Equal, [first.year()]),
        () if first.date == NaiveDate::MIN => days.then(Function::LessOrEqual, [day(last)]),
        () if last.date == NaiveDate::MAX => days.then(Function::GreaterOrEqual, [day(first)]),
        () if first == last => days.then(Function::Equal, [day(first)]),
        () => days.then(Function::Between, [day(first), day(last)]),
    }
}
