//! Days, months, quarters and years, as people name them.

use chrono::{Datelike, Months, NaiveDate};
use reins_script::spelling::{DateOrder, Spelling, USUAL_LATEST_YEAR, WEEKDAYS, read_date};
use reins_script::{Formula, Function, Type, Value};

use super::operand::Bounds;
use crate::clause::Clause;
use crate::profile::{Nature, Profile};
use crate::sense::Sense::*;
use crate::token::{Literal, month, singular};

#[derive(Debug, Clone, Default, PartialEq)]
pub(crate) struct Period {
    pub year: Option<i32>,
    quarter: Option<u32>,
    month: Option<u32>,
    day: Option<u32>,
    /// From 1 for Monday, both ends included.
    weekdays: Option<(u32, u32)>,
    /// A date in digits, whose meaning may depend on the column.
    digits: Option<String>,
    /// The first and the last day, where they are known from the words alone.
    days: Option<(NaiveDate, NaiveDate)>,
}

impl Period {
    pub fn year(year: i32) -> Period {
        Period {
            year: Some(year),
            ..Period::default()
        }
    }

    pub fn of_days((first, last): (NaiveDate, NaiveDate)) -> Period {
        // A whole year can be compared with a column of years too.
        if first.ordinal() == 1 && Some(last) == NaiveDate::from_ymd_opt(first.year(), 12, 31) {
            return Period::year(first.year());
        }
        Period {
            days: Some((first, last)),
            ..Period::default()
        }
    }

    pub fn is_day(&self) -> bool {
        self.day.is_some()
            || self.days.is_some_and(|(first, last)| first == last)
            || self.digits.as_ref().is_some_and(|digits| digits.len() > 7)
    }

    /// "April to June 2024" gives the year once.
    pub fn in_year_of(self, later: &Period) -> Period {
        Period {
            year: self.year.or(later.year),
            ..self
        }
    }

    pub fn quarter(quarter: u32) -> Period {
        Period {
            quarter: Some(quarter),
            ..Period::default()
        }
    }
}

impl<'a> Clause<'a> {
    pub fn year_at(&self, at: usize) -> Option<i32> {
        self.count_at(at)
            .filter(|year| (1500..=2100).contains(year) && self.term(at).text.len() == 4)
            .map(|year| year as i32)
    }

    fn day_at(&self, at: usize) -> Option<u32> {
        let day = match self.term(at).literal() {
            Some(Literal::Ordinal(day)) => Some(*day),
            _ if self.term(at).word == "first" => Some(1),
            _ => self.count_at(at),
        };
        day.filter(|day| (1..=31).contains(day))
            .map(|day| day as u32)
    }

    fn month_at(&self, at: usize) -> Option<u32> {
        let (term, before) = (self.term(at), self.term(at.wrapping_sub(1)));
        let is_verb = term.text == "may"
            && before.literal().is_none()
            && !before.is_any(&[
                In, Origin, To, Before, After, AtLeast, AtMost, And, Or, Of, Dash, For, Between,
            ]);
        month(&term.word).filter(|_| self.is_free(at) && !is_verb && !term.is_quoted())
    }

    /// "The first half of 2024".
    fn half_year_at(&self, at: usize) -> Option<(Period, usize)> {
        let half = ["first", "second"]
            .iter()
            .position(|word| *word == self.term(at).word)
            .filter(|_| self.term(at + 1).word.starts_with("half"))?;
        let year = self.skip(at + 2, &[Of]);
        let first = NaiveDate::from_ymd_opt(self.year_at(year)?, 1 + 6 * half as u32, 1)?;
        Some((
            Period::of_days((first, (first + Months::new(6)).pred_opt()?)),
            year + 1,
        ))
    }

    /// The period that starts at this term, and where it ends.
    pub fn period_at(&self, at: usize) -> Option<(Period, usize)> {
        if let Some((days, end)) = self.relative_at(at).filter(|_| self.is_free(at)) {
            return Some((Period::of_days(days), end));
        }
        if let Some(half) = self.half_year_at(at) {
            return Some(half);
        }
        let term = self.term(at);
        let mut period = Period::default();
        let weekday = WEEKDAYS
            .iter()
            .position(|name| name.eq_ignore_ascii_case(&singular(&term.word)))
            .map(|index| index as u32 + 1);
        let named_month = self.skip(at + 1, &[Of]);
        let mut end = at + 1;
        match term.word.as_bytes() {
            _ if !self.is_free(at) => return None,
            _ if term.literal() == Some(&Literal::Date)
                || term.is_quoted()
                    && read_date(&term.text, &order(DateOrder::DayFirst)).is_some() =>
            {
                period.digits = Some(term.text.clone())
            }
            _ if weekday.is_some() => period.weekdays = weekday.zip(weekday),
            _ if term.is(Weekend) => period.weekdays = Some((6, 7)),
            _ if term.is(Workday) && !self.is_name(at) => period.weekdays = Some((1, 5)),
            [b'q', quarter @ b'1'..=b'4'] => period.quarter = Some(u32::from(quarter - b'0')),
            _ if self.is(at + 1, Quarter) && self.day_at(at).is_some_and(|n| n <= 4) => {
                (period.quarter, end) = (self.day_at(at), at + 2)
            }
            _ if self.day_at(at).is_some() && self.month_at(named_month).is_some() => {
                (period.day, period.month, end) =
                    (self.day_at(at), self.month_at(named_month), named_month + 1)
            }
            _ => {
                (period.month, period.day) = (Some(self.month_at(at)?), self.day_at(at + 1));
                end += usize::from(period.day.is_some());
            }
        }
        let year = if self.is_any(end, &[Of, Comma]) {
            end + 1
        } else {
            end
        };
        if period.digits.is_none() && period.weekdays.is_none() && self.year_at(year).is_some() {
            (period.year, end) = (self.year_at(year), year + 1);
        }
        Some((period, end))
    }

    /// The column's cells as dates.
    pub fn dates(&mut self, column: &Profile) -> Option<Formula> {
        if column.nature != Nature::DateText {
            return Some(column.cell());
        }
        let orders = [("Day first", "DMY"), ("Month first", "MDY")];
        let order = self.choose(
            &format!("Does the day or the month come first in {}?", column.name),
            orders,
        )?;
        Some(
            column
                .cell()
                .then(Function::DateValue, [Formula::value(order)]),
        )
    }

    pub fn period_bounds(&mut self, period: &Period, column: &Profile) -> Option<Bounds> {
        let numbered = |key: Formula, low: u32, high: u32| {
            Some(Bounds {
                key,
                low: Formula::value(i64::from(low)),
                high: Formula::value(i64::from(high)),
            })
        };
        let whole_year = period
            .year
            .filter(|year| *period == Period::year(*year))
            .map(i32::unsigned_abs);
        if !column.is_date() {
            return numbered(column.value(), whole_year?, whole_year?);
        }
        let cell = self.dates(column)?;
        let (first, last) = match *period {
            _ if whole_year.is_some() => {
                return numbered(cell.then(Function::Year, []), whole_year?, whole_year?);
            }
            Period {
                weekdays: Some((low, high)),
                ..
            } => return numbered(cell.then(Function::Weekday, []), low, high),
            Period {
                quarter: Some(quarter),
                year: None,
                ..
            } => return numbered(cell.then(Function::Quarter, []), quarter, quarter),
            Period {
                month: Some(month),
                day: None,
                year: None,
                ..
            } => return numbered(cell.then(Function::Month, []), month, month),
            Period {
                days: Some(days), ..
            } => days,
            _ => self.days(period, column)?,
        };
        let key = if column.kind == Type::DateTime {
            cell.then(Function::StartOf, [Formula::value("day")])
        } else {
            cell
        };
        Some(Bounds {
            key,
            low: Formula::Value(Value::Date(first)),
            high: Formula::Value(Value::Date(last)),
        })
    }

    fn days(&mut self, period: &Period, column: &Profile) -> Option<(NaiveDate, NaiveDate)> {
        let span = |first: NaiveDate, months: u32| {
            Some((
                first,
                first.checked_add_months(Months::new(months))?.pred_opt()?,
            ))
        };
        if let Some(digits) = &period.digits {
            if let Ok(first) = format!("{digits}-01").parse() {
                return span(first, 1);
            }
            let mut meanings: Vec<NaiveDate> = [DateOrder::DayFirst, DateOrder::MonthFirst]
                .into_iter()
                .filter_map(|way| read_date(digits, &order(way)))
                .collect();
            meanings.dedup();
            let as_column = column
                .column
                .reading()
                .certain_spelling()
                .date_order
                .and_then(|way| read_date(digits, &order(way)));
            let options = meanings
                .into_iter()
                .map(|day| (day.format("%-d %B %Y").to_string(), day));
            let day =
                as_column.or_else(|| self.choose(&format!("Which day is {digits}?"), options))?;
            return Some((day, day));
        }
        let mut years: Vec<i32> = column
            .sorted()
            .iter()
            .rev()
            .filter_map(|value| Some(value.as_date()?.year()))
            .collect();
        years.dedup();
        let year = period.year.or_else(|| {
            self.choose_or(
                "Which year do you mean?",
                years.into_iter().map(|year| (year.to_string(), year)),
                |answer| answer.trim().parse().ok(),
            )
        })?;
        let first = NaiveDate::from_ymd_opt(
            year,
            period
                .month
                .or(period.quarter.map(|quarter| quarter * 3 - 2))?,
            period.day.unwrap_or(1),
        )?;
        if period.day.is_some() {
            Some((first, first))
        } else {
            span(first, if period.quarter.is_some() { 3 } else { 1 })
        }
    }
}

fn order(order: DateOrder) -> Spelling {
    Spelling {
        date_order: Some(order),
        latest_year: Some(USUAL_LATEST_YEAR),
        ..Spelling::default()
    }
}
