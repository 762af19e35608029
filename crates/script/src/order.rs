//! The order of text that stands for something: months, weekdays, dates, bands and numbered labels.

use itertools::Itertools;
use rust_decimal::prelude::ToPrimitive;
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use crate::Value;
use crate::spelling::{
    DateOrder, DecimalMark, Spelling, USUAL_LATEST_YEAR, may_be_slot, read_band, read_instant,
    read_slot_start, read_start, read_start_in_year, read_time_of_year, split_leading_number,
    weekday_name,
};

/// Numbers in a label are compared as if they had so many digits.
pub const NUMBER_WIDTH: usize = 12;
const LONGEST_LABEL: usize = 80;
const MOST_NUMBERS: usize = 4;
/// Months and seasons that are also first names.
const FIRST_NAMES: [&str; 12] = [
    "jan", "april", "may", "mai", "june", "juli", "julio", "august", "julius", "summer", "autumn",
    "winter",
];
/// Among bands, these come first.
const NOTHING: [&str; 9] = [
    "none", "never", "zero", "keine", "nie", "aucun", "jamais", "ninguno", "nunca",
];

/// In the notation of `sentence/template.rs`.
pub(crate) const WORDS: &str = "usual=|alphabet= by the alphabet|natural= with its numbers in order\
    |calendar= by the calendar|weekday= by the day of the week|date= by date|day_first= by date with the day first\
    |month_first= by date with the month first|clock= by the time of day|size= by size|size_with_comma= by size with a decimal comma\
    |unicode= with capitals before small letters";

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
    /// Times of day, and slots by their start.
    Clock,
    /// Amounts and bands.
    Size,
    SizeWithComma,
    /// By the number of each character, as programs sort.
    Unicode,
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
                keys.push(order.exact_key(cell));
                // A word such as Pending may stand among them, and another spelling of a value may not.
                if keys.last()?.is_none() && !order.takes_as_year(cell) {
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
            _ if fitting(Order::Calendar).is_some_and(|keys| !are_people(&keys)) => {
                if have_years(cells) {
                    Order::Date
                } else {
                    Order::Calendar
                }
            }
            _ if fitting(Order::Weekday).is_some_and(|keys| are_days(&keys)) => Order::Weekday,
            _ if fitting(Order::Clock).is_some() => Order::Clock,
            _ => match (fitting(Order::Size), fitting(Order::SizeWithComma)) {
                // Every mark has three digits after it, and so is likelier to group thousands.
                (Some(_), Some(_)) if cells.iter().any(|cell| has_mark(cell, '.')) => {
                    Order::SizeWithComma
                }
                (Some(_), _) => Order::Size,
                (_, Some(_)) => Order::SizeWithComma,
                _ => Order::of_measures(cells).unwrap_or_else(|| Order::of_labels(cells)),
            },
        }
    }

    /// Numbers with signs or decimals in one unit that Reins does not know, such as `-3.5 dB`.
    fn of_measures(cells: &[&str]) -> Option<Order> {
        let numbered = cells
            .iter()
            .filter(|cell| cell.contains(|c: char| c.is_ascii_digit()));
        let fits = |(_, mark): &(Order, DecimalMark)| {
            let parts: Option<Vec<_>> = numbered
                .clone()
                .map(|cell| split_leading_number(cell, *mark))
                .collect();
            parts.is_some_and(|parts| {
                parts.iter().map(|(_, unit)| unit).all_equal()
                    && parts
                        .iter()
                        .any(|(number, _)| number.scale() > 0 || number.is_sign_negative())
            })
        };
        let orders = [
            (Order::Size, DecimalMark::Point),
            (Order::SizeWithComma, DecimalMark::Comma),
        ];
        orders.into_iter().find(fits).map(|(order, _)| order)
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
        let measure = |mark| {
            let (number, _) = split_leading_number(cell.trim(), mark)?;
            self.exact_key(
                &number
                    .to_string()
                    .replace('.', if mark == DecimalMark::Comma { "," } else { "." }),
            )
        };
        self.exact_key(cell).or_else(|| match self {
            _ if self.takes_as_year(cell) => self.exact_key(&format!("{}-01-01", cell.trim())),
            Order::Date => read_time_of_year(cell).and_then(|(month, year)| {
                self.exact_key(&format!("20{year:02}-{month:02}-01"))
                    .filter(|_| year > 0)
            }),
            Order::Size | Order::SizeWithComma
                if NOTHING.contains(&cell.trim().to_lowercase().as_str()) =>
            {
                self.exact_key("0")
            }
            Order::Size => measure(DecimalMark::Point),
            Order::SizeWithComma => measure(DecimalMark::Comma),
            _ => None,
        })
    }

    /// Among dates, four digits are a year.
    fn takes_as_year(self, cell: &str) -> bool {
        matches!(self, Order::Date | Order::DayFirst | Order::MonthFirst)
            && cell
                .trim()
                .parse()
                .is_ok_and(|year: u32| (1500..2200).contains(&year))
    }

    /// Like `key`, for the spellings that by themselves speak for this order.
    fn exact_key(self, cell: &str) -> Option<String> {
        let (whole, cell) = (cell, cell.trim());
        let moment = |date_order: Option<DateOrder>| {
            let spelling = Spelling {
                date_order,
                latest_year: Some(USUAL_LATEST_YEAR),
                ..Spelling::default()
            };
            let start = cell.rsplit_once('-').filter(|_| may_be_slot(cell));
            let moment = read_instant(start.map_or(cell, |(start, _)| start), &spelling)
                .map(|moment| moment.naive_utc());
            // `1 Jan 2024 9am`, or a slot after its day.
            let with_hour = || {
                let (day, time) = cell.rsplit_once(' ')?;
                let time = read_slot_start(time)?;
                Some(read_start(day, &spelling)?.and_time(time))
            };
            Some(
                moment
                    .or_else(|| Some(read_start(cell, &spelling)?.into()))
                    .or_else(with_hour)?
                    .to_string(),
            )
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
                let (month, day) = read_time_of_year(cell).or_else(|| read_start_in_year(cell))?;
                Some(format!("{month:02}{day:02}"))
            }
            Order::Weekday => weekday_name(cell).map(|day| day.to_string()).or_else(|| {
                let (day, time) = cell.split_once(' ')?;
                let day = weekday_name(day.trim_end_matches(','))?;
                // A bare AM or PM starts at twelve.
                let time =
                    read_slot_start(time).or_else(|| read_slot_start(&format!("12:00 {time}")))?;
                Some(format!("{day} {time}"))
            }),
            Order::Date | Order::Undecided => moment(None),
            Order::DayFirst => moment(Some(DateOrder::DayFirst)),
            Order::MonthFirst => moment(Some(DateOrder::MonthFirst)),
            Order::Clock => read_slot_start(cell).map(|start| start.to_string()),
            Order::Unicode => Some(whole.bytes().map(|byte| format!("{byte:02x}")).collect()),
            Order::Size => size(DecimalMark::Point),
            Order::SizeWithComma => size(DecimalMark::Comma),
        }
    }
}

fn has_mark(cell: &str, mark: char) -> bool {
    let mut letters = cell.chars().tuple_windows();
    letters.any(|(before, own, after)| {
        own == mark && before.is_ascii_digit() && after.is_ascii_digit()
    })
}

/// `Dec 23`, `Jan 24` and `Feb 24` have a few neighbouring numbers among them, as days seldom do.
fn have_years(cells: &[&str]) -> bool {
    let parts = cells
        .iter()
        .filter_map(|cell| read_time_of_year(cell))
        .collect_vec();
    let Some((first, last)) = parts
        .iter()
        .map(|(_, number)| *number)
        .minmax()
        .into_option()
    else {
        return false;
    };
    let months = parts.iter().map(|(month, _)| month).unique().count();
    first >= 15 && last - first <= 4 && months > (last - first + 1) as usize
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
