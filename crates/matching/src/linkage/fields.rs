//! Columns as fields: each cell in a plain form and by a number, and how two of them compare.

use std::borrow::Cow;

use foldhash::HashMap;
use itertools::Itertools;
use rayon::prelude::*;
use reins_script::wording::without_accents;

use super::roles::{Role, Sample, date};
use crate::names::{PersonName, are_forms_of_one_name, may_be_two_names};

/// Longer texts are the same or different.
const LONGEST: usize = 60;

/// How two cells compare.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) enum Level {
    Blank,
    Different,
    Loose,
    Close,
    /// Each stands in the other's neighbouring field.
    Swapped,
    Same,
}

pub(super) const LEVELS: usize = 6;

pub(super) struct Field {
    pub name: String,
    pub role: Role,
    /// For each record the number of its value. 0 is a blank, and the numbers follow the alphabet.
    pub ids: Vec<u32>,
    pub values: Vec<String>,
    pub counts: Vec<u32>,
    pub filled: usize,
}

/// Without letter case, accents, punctuation and spaces.
fn plain(cell: &str, role: Role) -> String {
    if reins_script::spelling::means_missing(cell) {
        return String::new();
    }
    // In an email address, every mark counts.
    let is_kept =
        |letter: &char| letter.is_alphanumeric() || role == Role::Email && !letter.is_whitespace();
    let letters: String = without_accents(cell)
        .chars()
        .filter(is_kept)
        .flat_map(char::to_lowercase)
        .collect();
    match role {
        // Without the country's code and the trunk's zero.
        Role::Phone if letters.is_ascii() => letters[letters.len().saturating_sub(9)..].to_owned(),
        _ => letters,
    }
}

impl Field {
    fn new(name: &str, role: Role, cells: &[Cow<'_, str>]) -> Field {
        let order = Sample::of(cells).date_order();
        let plain = |cell: &Cow<'_, str>| match order.and_then(|order| date(cell, order)) {
            Some(day) => plain(&day.to_string(), role),
            None => plain(cell, role),
        };
        let plain: Vec<String> = cells.par_iter().map(plain).collect();
        let mut values: Vec<&str> = plain.iter().map(String::as_str).chain([""]).collect();
        values.par_sort_unstable();
        values.dedup();
        let numbers: HashMap<&str, u32> = values.iter().copied().zip(0..).collect();
        let ids: Vec<u32> = plain
            .par_iter()
            .map(|value| numbers[value.as_str()])
            .collect();
        let values = values.into_iter().map(str::to_owned).collect();
        Field {
            name: name.to_owned(),
            role,
            ids,
            values,
            counts: Vec::new(),
            filled: 0,
        }
    }

    pub fn whole(name: &str, cells: &[Cow<'_, str>]) -> Field {
        Field::new(name, Role::of(name, &Sample::of(cells), &[name]), cells)
    }

    /// The fields of some columns. The first that holds people's whole names gives one for each part.
    pub fn of_columns<'a>(
        headers: &[&str],
        cells: impl Fn(usize) -> Vec<Cow<'a, str>>,
    ) -> Vec<Field> {
        let mut fields: Vec<Field> = Vec::new();
        for (at, name) in headers.iter().enumerate() {
            let cells = cells(at);
            let sample = Sample::of(&cells);
            let has_first_name = fields.iter().any(|it| it.role == Role::FirstName);
            match Role::of(name, &sample, headers) {
                // A later name is a middle name, or someone else's.
                Role::FirstName if has_first_name => {
                    fields.push(Field::new(name, Role::Other, &cells))
                }
                Role::Name if !has_first_name && sample.has_full_names() => {
                    fields.extend(Field::of_full_names(&cells))
                }
                role => fields.push(Field::new(name, role, &cells)),
            }
        }
        fields
    }

    fn of_full_names(cells: &[Cow<'_, str>]) -> [Field; 3] {
        let parts = |cell: &Cow<'_, str>| match PersonName::parse(cell) {
            Some(it) => [it.first, it.middle + &it.suffix, it.last],
            None => [String::new(), String::new(), cell.to_string()],
        };
        let parts: Vec<[String; 3]> = cells.par_iter().map(parts).collect();
        let fields = [
            (0, "first name", Role::FirstName),
            (2, "last name", Role::LastName),
            (1, "middle name", Role::Other),
        ];
        fields.map(|(at, name, role)| {
            Field::new(
                name,
                role,
                &parts.iter().map(|it| Cow::from(&it[at])).collect_vec(),
            )
        })
    }

    /// Keeps these records, and counts their values.
    pub fn keep(&mut self, records: &[u32]) {
        self.ids = records
            .iter()
            .map(|record| self.ids[*record as usize])
            .collect();
        self.counts = vec![0; self.values.len()];
        self.ids
            .iter()
            .for_each(|id| self.counts[*id as usize] += 1);
        self.filled = self.ids.len() - self.counts[0] as usize;
    }

    pub fn value(&self, record: u32) -> &str {
        &self.values[self.ids[record as usize] as usize]
    }

    pub fn compare(&self, a: u32, b: u32) -> Level {
        match (self.ids[a as usize], self.ids[b as usize]) {
            (0, _) | (_, 0) => Level::Blank,
            (x, y) if x == y => Level::Same,
            _ => compare_texts(self.value(a), self.value(b), self.role),
        }
    }
}

/// A bit for each character. One slip changes at most two of them.
fn letters(text: &str) -> u64 {
    text.bytes().fold(0, |bits, byte| bits | 1 << (byte % 48))
}

/// Strangers' addresses have the same ending, and namesakes' differ only by a number.
fn compare_emails(a: &str, b: &str) -> Level {
    let digits = |text: &str| text.bytes().filter(u8::is_ascii_digit).collect_vec();
    match compare_texts(a, b, Role::Other) {
        Level::Close if digits(a) == digits(b) => Level::Close,
        _ => Level::Different,
    }
}

/// Whether a long text is mostly the start and the end of another, as an address that lacks its town is.
fn shares_its_ends(short: &str, long: &str) -> bool {
    let is_same = |(a, b): &(u8, u8)| a == b;
    let start = short.bytes().zip(long.bytes()).take_while(is_same).count();
    let ends = short.bytes().rev().zip(long.bytes().rev());
    short.len() > 11
        && start > 3
        && (start + ends.take_while(is_same).count()) * 10 >= short.len() * 7
}

pub(super) fn compare_texts(a: &str, b: &str, role: Role) -> Level {
    if role == Role::Email {
        return compare_emails(a, b);
    }
    let (short, long) = if a.len() <= b.len() { (a, b) } else { (b, a) };
    let is_word = long.starts_with(char::is_alphabetic);
    if role == Role::FirstName && are_forms_of_one_name(a, b) {
        return Level::Close;
    }
    let allowed = (long.len() / 3).clamp(1, 2 + long.len() / 10);
    let is_in_reach = long.len() - short.len() <= allowed
        && (letters(a) ^ letters(b)).count_ones() as usize <= 2 * allowed;
    let slips = if is_in_reach && long.len() <= LONGEST {
        strsim::osa_distance(a, b)
    } else {
        usize::MAX
    };
    match slips {
        _ if role == Role::FirstName && slips <= allowed && may_be_two_names(a, b) => Level::Loose,
        1 if long.len() > 2 => Level::Close,
        2 if long.len() > 11 && is_word => Level::Close,
        _ if slips <= allowed && long.len() > 2 => Level::Loose,
        _ if role == Role::Other && shares_its_ends(short, long) => Level::Loose,
        _ if is_word
            && (long.starts_with(short) && (short.len() > 2 || role == Role::FirstName)
                || short.len() > 3 && long.ends_with(short)) =>
        {
            Level::Loose
        }
        _ => Level::Different,
    }
}
