//! A table's rows as lines of a book: an amount, a day and some words.

use std::hash::BuildHasher;

use foldhash::HashMap;
use foldhash::fast::FixedState;
use itertools::Itertools;
use reins_script::Problem;
use reins_script::plan::Book;
use reins_script::wording::without_accents;
use reins_table::Table;

/// Amounts are counted in millionths, so that decimals which look equal are.
pub(super) const UNITS: f64 = 1e6;

pub(super) struct Line {
    pub row: u32,
    pub amount: i128,
    /// `None` if it has no date, and so can pair with nothing.
    pub day: Option<i32>,
    pub words: Vec<String>,
    /// The same for lines that differ in nothing but their day.
    pub identity: u64,
}

/// What the words of two lines say.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Evidence {
    Disagree,
    Silent,
    SomeWords,
    Name,
    Reference,
}

fn words(text: &str) -> Vec<String> {
    let text = without_accents(text).to_lowercase();
    let runs = text
        .chars()
        .chunk_by(|it| (it.is_alphabetic(), it.is_numeric()));
    let runs = runs
        .into_iter()
        .filter(|((letter, digit), _)| *letter || *digit)
        .map(|(_, run)| run.collect::<String>());
    runs.map(|word| word.trim_start_matches('0').to_owned())
        .filter(|word| word.len() > 1)
        .unique()
        .collect()
}

/// The rows that have an amount.
pub(super) fn read_lines(table: &Table, book: &Book) -> Result<Vec<Line>, Problem> {
    let values = |name: &Option<String>| {
        name.as_ref()
            .map(|name| table.column(name)?.certain_values())
            .transpose()
    };
    let (amounts, less, days) = (
        table.column(&book.amount)?.certain_values()?,
        values(&book.less)?,
        values(&book.date)?,
    );
    // Some banks write what went out with a minus.
    let less_is_signed =
        less.is_some_and(|less| less.iter().all(|it| it.as_f64().is_none_or(|it| it <= 0.0)));
    let texts = book
        .texts
        .iter()
        .map(|name| table.column(name))
        .collect::<Result<Vec<_>, _>>()?;
    let others = table
        .columns()
        .iter()
        .filter(|it| Some(it.name()) != book.date.as_deref())
        .collect_vec();
    let line = |row: usize| {
        let out = less
            .and_then(|it| it.get(row).as_f64())
            .map(|it| if less_is_signed { it } else { -it });
        let amount = amounts
            .get(row)
            .as_f64()
            .into_iter()
            .chain(out)
            .reduce(|a, b| a + b)?;
        Some(Line {
            row: row as u32,
            amount: (amount * if book.is_opposite { -UNITS } else { UNITS }).round() as i128,
            day: days.map_or(Some(0), |days| {
                days.get(row).as_date().map(|day| day.to_epoch_days())
            }),
            words: words(&texts.iter().map(|it| it.cell(row)).join(" ")),
            identity: FixedState::default()
                .hash_one(others.iter().map(|it| it.cell(row)).collect_vec()),
        })
    };
    Ok((0..table.height()).filter_map(line).collect())
}

/// How many lines of each book hold a word.
pub(super) struct Vocabulary<'a>([(HashMap<&'a str, usize>, usize); 2]);

impl<'a> Vocabulary<'a> {
    pub fn new(books: [&'a [Line]; 2]) -> Self {
        Vocabulary(books.map(|lines| {
            (
                lines
                    .iter()
                    .flat_map(|it| &it.words)
                    .map(String::as_str)
                    .counts()
                    .into_iter()
                    .collect(),
                lines.len(),
            )
        }))
    }

    /// Such as “payment” or “ltd”, which many lines have and which tell no two apart.
    fn is_common(&self, word: &str) -> bool {
        self.0.iter().any(|(counts, lines)| {
            counts
                .get(word)
                .is_some_and(|count| *count > (lines / 5).max(3))
        })
    }

    fn is_in_both(&self, word: &str) -> bool {
        self.0.iter().all(|(counts, _)| counts.contains_key(word))
    }

    pub fn evidence(&self, a: &Line, b: &Line) -> Evidence {
        let is_number = |word: &str| word.starts_with(char::is_numeric);
        // Banks cut names short.
        let is_like = |x: &str, y: &str| {
            x == y
                || !is_number(x)
                    && x.len().min(y.len()) > 3
                    && (x.starts_with(y) || y.starts_with(x))
        };
        let shared = a
            .words
            .iter()
            .filter(|x| b.words.iter().any(|y| is_like(x, y)))
            .collect_vec();
        let telling = || shared.iter().filter(|it| !self.is_common(it));
        // A word of its own that the other book knows too points at some other line.
        let points_elsewhere = |line: &Line, number: bool| {
            line.words.iter().any(|it| {
                is_number(it) == number
                    && it.len() > 2
                    && !shared.contains(&it)
                    && self.is_in_both(it)
                    && !self.is_common(it)
            })
        };
        match () {
            _ if a.words.is_empty() || b.words.is_empty() => Evidence::Silent,
            _ if telling().any(|it| is_number(it) && it.len() > 2) => Evidence::Reference,
            _ if points_elsewhere(a, true) && points_elsewhere(b, true) => Evidence::Disagree,
            _ if shared.is_empty() => Evidence::Disagree,
            _ if points_elsewhere(a, false) && points_elsewhere(b, false) => Evidence::Disagree,
            _ if telling().next().is_some() => Evidence::Name,
            _ => Evidence::SomeWords,
        }
    }
}
