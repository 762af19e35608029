//! The order of text that stands for something: months, weekdays, dates, bands and numbered labels.

use itertools::Itertools;
use rust_decimal::prelude::ToPrimitive;
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use crate::Value;
use crate::spelling::{
    DateOrder, DecimalMark, Spelling, USUAL_LATEST_YEAR, read_band, read_instant, read_period,
    read_time_of_year, weekday_name,
};

/// Numbers in a label are compared as if they had so many digits.
pub const NUMBER_WIDTH: usize = 12;
const LONGEST_LABEL: usize = 80;
const MOST_NUMBERS: usize = 4;
/// Months that are also first names.
const FIRST_NAMES: [&str; 8] = [
    "jan", "april", "may", "mai", "june", "juli", "julio", "august",
];

/// In the notation of `sentence/template.rs`.
pub(crate) const WORDS: &str = "usual=|alphabet= by the alphabet|natural= with its numbers in order\
    |calendar= by the calendar|weekday= by the day of the week|date= by date|day_first= by date with the day first\
    |month_first= by date with the month first|size= by size|size_with_comma= by size with a decimal comma";

/// How a column of text is put in order. Cells that do not fit come after those that do.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "snake_case")]
pub enum Order {
    /// Whichever of the others suits the cells.
    #[default]
    Usual,
    Alphabet,
    /// `A2` before `A10`.
    Natural,
    /// Months, and days that have no year.
    Calendar,
    Weekday,
    /// Dates and periods that need no order of day and month.
    Date,
    DayFirst,
    MonthFirst,
    /// Amounts and bands.
    Size,
    SizeWithComma,
    /// Dates that could be day first or month first, so that a person must say.
    Undecided,
}

impl Order {
    /// The order that these different cells follow. None is blank.
    pub fn infer(cells: &[&str]) -> Order {
        let fitting = |order: Order| -> Option<Vec<Option<String>>> {
            let (mut spare, mut keys) = (
                (cells.len() / 3).max(usize::from(cells.len() > 2)),
                Vec::new(),
            );
            for cell in cells {
                keys.push(order.key(cell));
                // A word such as Pending may stand among them, and another spelling of a value may not.
                if keys.last()?.is_none() {
                    spare = spare
                        .checked_sub(1)
                        .filter(|_| !cell.contains(|c: char| c.is_ascii_digit()))?;
                }
            }
            Some(keys).filter(|keys| keys.iter().any(Option::is_some))
        };
        let are_people = |keys: &Vec<Option<String>>| {
            let mut months = cells.iter().zip(keys).filter(|(_, key)| key.is_some());
            keys.contains(&None)
                && months
                    .all(|(cell, _)| FIRST_NAMES.contains(&cell.trim().to_lowercase().as_str()))
        };
        // `CA`, `WA`, `MO` and `TH` are places.
        let are_days = |keys: &Vec<Option<String>>| {
            let is_code =
                |cell: &&str| cell.len() == 2 && cell.bytes().all(|byte| byte.is_ascii_uppercase());
            let is_short = cells.iter().all(|cell| cell.trim().chars().count() <= 4);
            !is_short || !keys.contains(&None) && (cells.len() > 3 || !cells.iter().any(is_code))
        };
        match (fitting(Order::DayFirst), fitting(Order::MonthFirst)) {
            (Some(day), Some(month)) if day == month => Order::Date,
            (Some(_), Some(_)) => Order::Undecided,
            (Some(_), None) => Order::DayFirst,
            (None, Some(_)) => Order::MonthFirst,
            _ if fitting(Order::Calendar).is_some_and(|keys| !are_people(&keys)) => Order::Calendar,
            _ if fitting(Order::Weekday).is_some_and(|keys| are_days(&keys)) => Order::Weekday,
            _ => {
                let sizes = [Order::Size, Order::SizeWithComma].into_iter();
                let mut sizes = sizes.filter(|order| fitting(*order).is_some());
                sizes.next().unwrap_or_else(|| Order::of_labels(cells))
            }
        }
    }

    /// Where numbers have one length, their order is the alphabet's.
    fn of_labels(cells: &[&str]) -> Order {
        let lengths = |cell: &str| {
            let numbers = cell.split(|letter: char| !letter.is_ascii_digit());
            numbers
                .map(str::len)
                .filter(|length| *length > 0)
                .collect_vec()
        };
        let numbered = cells
            .iter()
            .map(|cell| lengths(cell))
            .filter(|lengths| !lengths.is_empty());
        let numbered = numbered.collect_vec();
        let is_label = |cell: &&str| cell.len() <= LONGEST_LABEL && !cell.contains('@');
        let are_labels = numbered.len() * 2 >= cells.len()
            && cells.iter().all(is_label)
            && numbered.iter().all(|lengths| lengths.len() <= MOST_NUMBERS);
        let differ = |at: usize| {
            !numbered
                .iter()
                .filter_map(|lengths| lengths.get(at))
                .all_equal()
        };
        if are_labels && (0..MOST_NUMBERS).any(differ) {
            Order::Natural
        } else {
            Order::Alphabet
        }
    }

    /// Whether it is more than the alphabet.
    pub fn has_meaning(self) -> bool {
        !matches!(self, Order::Usual | Order::Alphabet)
    }

    /// Completes “sorted …”, as a sentence says it.
    pub fn words(self) -> &'static str {
        let mut alternatives = WORDS
            .split('|')
            .filter_map(|alternative| alternative.split_once("= "));
        alternatives
            .find(|(name, _)| *name == self.name())
            .map_or("", |(_, words)| words)
    }

    /// Its name in a formula and a script file.
    pub fn name(self) -> String {
        let name = serde_json::to_value(self).unwrap_or_default();
        name.as_str().unwrap_or_default().to_owned()
    }

    /// The reverse of `name`.
    pub fn named(name: &str) -> Option<Order> {
        Order::deserialize(serde::de::value::StrDeserializer::<serde::de::value::Error>::new(name))
            .ok()
    }

    /// A text that sorts by the alphabet as the cell does in this order. `None` if the cell does not fit.
    pub fn key(self, cell: &str) -> Option<String> {
        let cell = cell.trim();
        let moment = |date_order: Option<DateOrder>| {
            let spelling = Spelling {
                date_order,
                latest_year: Some(USUAL_LATEST_YEAR),
                ..Spelling::default()
            };
            let period = || {
                read_period(
                    cell.trim_start_matches("FY").replace(" FY", " ").as_str(),
                    spelling.latest_year,
                )
            };
            let moment = read_instant(cell, &spelling).map(|moment| moment.naive_utc());
            Some(moment.or_else(|| Some(period()?.0.into()))?.to_string())
        };
        let size = |mark: DecimalMark| {
            let bounds = read_band(cell, mark)?;
            bounds
                .iter()
                .map(|bound| bound.to_f64().map(sortable))
                .collect()
        };
        match self {
            Order::Usual | Order::Alphabet => Some(Value::sort_key(cell).into_owned()),
            Order::Natural => Some(pad_numbers(&Value::sort_key(cell))),
            Order::Calendar => {
                read_time_of_year(cell).map(|(month, day)| format!("{month:02}{day:02}"))
            }
            Order::Weekday => weekday_name(cell).map(|day| day.to_string()),
            Order::Date | Order::Undecided => moment(None),
            Order::DayFirst => moment(Some(DateOrder::DayFirst)),
            Order::MonthFirst => moment(Some(DateOrder::MonthFirst)),
            Order::Size => size(DecimalMark::Point),
            Order::SizeWithComma => size(DecimalMark::Comma),
        }
    }
}

/// A float's bits sort as it does, once the negative ones are turned round.
fn sortable(number: f64) -> String {
    let bits = (number + 0.0).to_bits();
    format!("{:016x}", if number < 0.0 { !bits } else { bits | 1 << 63 })
}

fn pad_numbers(text: &str) -> String {
    let mut key = String::with_capacity(text.len() + NUMBER_WIDTH);
    let mut rest = text;
    while let Some(start) = rest.find(|letter: char| letter.is_ascii_digit()) {
        let length = rest[start..].bytes().take_while(u8::is_ascii_digit).count();
        key.push_str(&rest[..start]);
        key.extend(std::iter::repeat_n(
            '0',
            NUMBER_WIDTH.saturating_sub(length),
        ));
        key.push_str(&rest[start..start + length]);
        rest = &rest[start + length..];
    }
    key + rest
}
