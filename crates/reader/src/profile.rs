//! What the reader knows about one column: the words of its name, and what its cells are like.

use std::cell::OnceCell;
use std::rc::Rc;

use foldhash::{HashMap, HashSet};
use itertools::Itertools;
use reins_intent::names::{key, name_words, singular, stem, value_key};
use reins_script::spelling::{
    DateOrder, DecimalMark, Spelling, means_missing, read_boolean, read_date_time, read_figure,
};
use reins_script::{Formula, Order, Type, Value, units};
use reins_table::Column;

use crate::lexicon::LEXICON;
use crate::literal::Quantity;

/// A column with more different values than this is free text or a key, and only these are linked.
const MOST_VALUES: usize = 3000;
const LONGEST_VALUE: usize = 80;
const SAMPLED_CELLS: usize = 400;

/// What the cells stand for, which their type does not always tell.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Nature {
    Number,
    /// Numbers with a unit, such as `$1,200`, or numbers that a few other cells keep as text.
    Amount,
    Date,
    /// Dates that are still text, such as a column of mixed spellings.
    DateText,
    Time,
    YesNo,
    Text,
}

impl Nature {
    pub fn is_number(self) -> bool {
        matches!(self, Nature::Number | Nature::Amount)
    }

    pub fn is_date(self) -> bool {
        matches!(self, Nature::Date | Nature::DateText)
    }
}

#[derive(Debug, Clone)]
pub(crate) struct Profile {
    pub name: String,
    pub key: String,
    /// The key without a plural ending.
    pub singular: String,
    /// The stems of the name's words.
    pub words: Vec<String>,
    pub kind: Type,
    pub nature: Nature,
    /// The first cells that are not blank.
    pub cells: Vec<String>,
    pub has_blanks: bool,
    /// Each text value's spellings, by its key in the singular.
    pub values: Rc<HashMap<String, Vec<String>>>,
    /// `values` holds every value of the column.
    pub exhaustive: bool,
    pub column: Column,
    distinct: OnceCell<usize>,
    sorted: OnceCell<Vec<Value>>,
    /// Every known cell in small letters, each ended by a null character.
    lowered: OnceCell<String>,
}

impl Profile {
    pub fn of(column: &Column) -> Profile {
        let (kind, seen) = (column.kind(), column.len().min(SAMPLED_CELLS));
        let is_blank =
            |cell: &str| cell.trim().is_empty() || kind != Type::Text && means_missing(cell);
        let cells: Vec<String> = (0..seen)
            .map(|row| column.cell(row).into_owned())
            .filter(|cell| !is_blank(cell))
            .collect();
        let (values, exhaustive) = if matches!(kind, Type::Text | Type::Boolean) {
            values(column)
        } else {
            (HashMap::default(), true)
        };
        Profile {
            name: column.name().to_owned(),
            key: key(column.name()),
            singular: singular(&key(column.name())),
            words: LEXICON.stems(column.name()),
            kind,
            nature: nature(column, &cells),
            has_blanks: cells.len() < seen,
            cells,
            values: Rc::new(values),
            exhaustive,
            column: column.clone(),
            distinct: OnceCell::new(),
            sorted: OnceCell::new(),
            lowered: OnceCell::new(),
        }
    }

    pub fn any(&self) -> bool {
        true
    }

    pub fn is_number(&self) -> bool {
        self.nature.is_number()
    }

    pub fn is_date(&self) -> bool {
        self.nature.is_date()
    }

    pub fn is_text(&self) -> bool {
        self.kind == Type::Text
    }

    /// Every cell says yes or no, in whatever spelling.
    pub fn is_flag(&self) -> bool {
        !self.cells.is_empty() && self.cells.iter().all(|cell| read_boolean(cell).is_some())
    }

    pub fn is_ordered(&self) -> bool {
        self.is_number() || self.is_date() || self.nature == Nature::Time
    }

    pub fn is_identifier(&self) -> bool {
        let last = self.words.last().map_or("", String::as_str);
        ["id", "cod", "kei", "key", "sku", "ref", "no", "isbn", "zip"].contains(&last)
            || self.words.len() > 1 && ["number", "num"].contains(&last)
            || self.is_serial()
    }

    /// Numbers the rows as 101, 102, 103 do. A count from 1 may as well be a day or a rank, and one from 1990 a year.
    pub fn is_serial(&self) -> bool {
        let number = |cell: &String| cell.trim().parse::<i64>().ok();
        let follows = |pair: &[String]| {
            number(&pair[0]).is_some_and(|one| one.checked_add(1) == number(&pair[1]))
        };
        self.kind == Type::Integer
            && self.cells.len() >= 5
            && number(&self.cells[0])
                .is_some_and(|first| first >= 100 && !(1500..=2100).contains(&first))
            && self.cells.windows(2).all(follows)
    }

    pub fn is_year(&self) -> bool {
        self.kind == Type::Integer
            && self.cells.iter().all(|cell| {
                cell.trim()
                    .parse()
                    .is_ok_and(|year: i32| (1500..=2100).contains(&year))
            })
            && (self.has_word("year")
                || self.has_word("yr")
                || self.words.len() == 1 && self.key.ends_with("ed")
                || self.key == "built")
    }

    /// Numbers that it makes sense to add up or compare.
    pub fn is_measure(&self) -> bool {
        self.is_number() && !self.is_identifier() && !self.is_year()
    }

    pub fn is_when(&self) -> bool {
        self.is_date() || self.is_year()
    }

    /// It can say which row is older.
    pub fn tells_age(&self) -> bool {
        self.is_when() || self.is_number() && self.has_word("age")
    }

    /// The unit of measure that all its cells end in, or else that its name does.
    pub fn unit(&self) -> Option<String> {
        let in_cells = self
            .cells
            .iter()
            .map(|cell| Some(Quantity::read(cell)?.unit()?.to_owned()))
            .all_equal_value()
            .ok()
            .flatten();
        let in_name = name_words(&self.name)
            .into_iter()
            .map(|word| singular(&word))
            .next_back();
        in_cells.or(in_name).filter(|word| {
            units::named(word).is_some()
                || ["c", "f", "celsiu", "fahrenheit"].contains(&word.as_str())
        })
    }

    /// Few values, each of which several rows share.
    pub fn is_category(&self) -> bool {
        !self.is_date()
            && self.distinct() > 1
            && self.distinct() * 4 <= self.cells.len() * 3
            && self.distinct() <= 50
    }

    /// Each row has its own value, so that people call the rows by this column: "the routes".
    pub fn names_rows(&self) -> bool {
        self.is_text()
            && !self.is_ordered()
            && !self.has_blanks
            && self.distinct() * 10 >= self.cells.len() * 9
    }

    pub fn has_word(&self, word: &str) -> bool {
        self.words.contains(&stem(word))
    }

    pub fn distinct(&self) -> usize {
        *self
            .distinct
            .get_or_init(|| self.cells.iter().collect::<HashSet<_>>().len())
    }

    /// The sampled values, in order.
    pub fn sorted(&self) -> &[Value] {
        self.sorted.get_or_init(|| self.read_in_order())
    }

    fn read_in_order(&self) -> Vec<Value> {
        let reading = self.column.reading();
        let read = |cell: &String| match self.nature == Nature::Amount && self.is_text() {
            true => {
                read_figure(cell, DecimalMark::Point).map(|figure| Value::Decimal(figure.number))
            }
            false => reading.read(cell),
        };
        let values = self.cells.iter().filter_map(read);
        values
            .filter(|value| !value.is_blank())
            .sorted_by(Value::order)
            .collect()
    }

    pub fn cell(&self) -> Formula {
        Formula::column(&self.name)
    }

    /// Half of its cells or more are amounts, or counts such as `5 boxes`.
    pub fn has_numbers(&self) -> bool {
        let is_count = |cell: &str| {
            cell.split_once(' ').is_some_and(|(number, noun)| {
                is_amount(number) && noun.chars().all(char::is_lowercase)
            })
        };
        let numbers = self
            .cells
            .iter()
            .filter(|cell| is_amount(cell) || is_count(cell.trim()));
        numbers.count() * 2 >= self.cells.len().max(1)
    }

    /// Its values are fractions, shown with a percent sign.
    pub fn is_percent(&self) -> bool {
        self.column
            .unit()
            .is_some_and(|unit| unit.quantity() == units::Quantity::Share)
    }

    /// The spellings of the value that these words name.
    pub fn spellings(&self, said: &str) -> Option<&Vec<String>> {
        self.values.get(&value_key(said))
    }

    pub fn holds_part(&self, part: &str) -> bool {
        let lowered = self.lowered.get_or_init(|| {
            let known = self.cells.iter().chain(self.values.values().flatten());
            known.map(|cell| cell.to_lowercase() + "\0").collect()
        });
        !lowered.is_empty() && lowered.contains(&part.to_lowercase())
    }
}

fn values(column: &Column) -> (HashMap<String, Vec<String>>, bool) {
    let mut seen: HashSet<&str> = HashSet::default();
    let fresh = column
        .text()
        .iter()
        .flatten()
        .filter(|cell| seen.insert(cell));
    let distinct: Vec<&str> = fresh.take(MOST_VALUES + 1).collect();
    let mut values: HashMap<String, Vec<String>> = HashMap::default();
    for cell in distinct
        .iter()
        .filter(|cell| cell.len() <= LONGEST_VALUE && !cell.trim().is_empty())
    {
        values
            .entry(value_key(cell))
            .or_default()
            .push((*cell).to_owned());
    }
    (values, distinct.len() <= MOST_VALUES)
}

fn nature(column: &Column, cells: &[String]) -> Nature {
    let given = || cells.iter().filter(|cell| !means_missing(cell));
    let count = given().count();
    let mostly = |fits: &dyn Fn(&str) -> bool| {
        count > 0 && given().filter(|cell| !fits(cell)).nth(count / 3).is_none()
    };
    let spelling = Spelling {
        date_order: Some(DateOrder::DayFirst),
        latest_year: Some(2049),
        ..Spelling::default()
    };
    let other = Spelling {
        date_order: Some(DateOrder::MonthFirst),
        ..spelling
    };
    match column.kind() {
        kind if kind.is_number() && column.reading().spelling.unit.is_some() => Nature::Amount,
        Type::Integer | Type::Decimal | Type::Float => Nature::Number,
        Type::Date | Type::DateTime => Nature::Date,
        Type::Time => Nature::Time,
        Type::Boolean => Nature::YesNo,
        Type::Text
            if mostly(&|cell| {
                read_date_time(cell, &spelling)
                    .or_else(|| read_date_time(cell, &other))
                    .is_some()
            }) =>
        {
            Nature::DateText
        }
        Type::Text
            if column.text_order() != Order::Natural
                && mostly(&is_amount)
                && !given().any(|cell| {
                    cell.starts_with('0')
                        && cell.len() > 1
                        && cell.bytes().all(|b| b.is_ascii_digit())
                }) =>
        {
            Nature::Amount
        }
        Type::Text => Nature::Text,
    }
}

fn is_amount(cell: &str) -> bool {
    [DecimalMark::Point, DecimalMark::Comma]
        .iter()
        .any(|mark| read_figure(cell, *mark).is_some())
}
