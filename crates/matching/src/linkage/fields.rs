//! Columns as fields: each cell in a plain form and by a number, and how two of them compare.

use std::borrow::Cow;

use foldhash::HashMap;
use itertools::Itertools;
use rayon::prelude::*;
use reins_script::NameParts;
use reins_script::wording::without_accents;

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

/// What a field's name says of it.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(super) enum Role {
    FirstName,
    LastName,
    /// A whole name, of a person or a thing.
    Name,
    /// Relatives do not share it.
    Personal,
    Phone,
    Other,
}

const ROLES: [(Role, &[&str]); 5] = [
    (
        Role::FirstName,
        &[
            "first",
            "firstname",
            "fname",
            "given",
            "givenname",
            "forename",
            "vorname",
            "prenom",
            "nombre",
        ],
    ),
    (
        Role::LastName,
        &[
            "last", "lastname", "lname", "surname", "family", "nachname", "apellido",
        ],
    ),
    (
        Role::Personal,
        &[
            "dob",
            "birthdate",
            "birthday",
            "born",
            "email",
            "mail",
            "ssn",
            "sec",
            "passport",
        ],
    ),
    (
        Role::Phone,
        &["phone", "telephone", "tel", "mobile", "cell"],
    ),
    (
        Role::Name,
        &[
            "name", "fullname", "contact", "donor", "customer", "patient", "person", "member",
        ],
    ),
];

impl Role {
    fn of(name: &str) -> Role {
        let words = NameParts::of(&without_accents(name))
            .parts
            .iter()
            .map(|it| it.to_lowercase())
            .collect_vec();
        let has = |wanted: &[&str]| words.iter().any(|word| wanted.contains(&word.as_str()));
        if has(&["birth"]) && has(&["date", "year"]) {
            return Role::Personal;
        }
        // “last contact” and “customer id” are no names.
        let is_name = words.len() == 1
            || has(&["name", "names"]) && !has(&["company", "street", "user", "middle"]);
        let fits = |(role, names): &&(Role, &[&str])| {
            has(names) && (is_name || matches!(role, Role::Personal | Role::Phone))
        };
        ROLES
            .iter()
            .find(fits)
            .map_or(Role::Other, |(role, _)| *role)
    }
}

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
    let is_kept = |letter: &char| {
        letter.is_alphanumeric()
            || role == Role::Personal && !letter.is_whitespace() && cell.contains('@')
    };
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
        let plain: Vec<String> = cells.par_iter().map(|cell| plain(cell, role)).collect();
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
        Field::new(name, Role::of(name), cells)
    }

    /// A column of people's whole names gives a field for each part.
    pub fn of_column(name: &str, cells: &[Cow<'_, str>]) -> Vec<Field> {
        let role = Role::of(name);
        let sample = cells
            .iter()
            .filter(|it| !it.is_empty())
            .take(200)
            .collect_vec();
        if role != Role::Name
            || sample
                .iter()
                .filter(|it| PersonName::parse(it).is_some())
                .count()
                * 10
                < sample.len() * 7
        {
            return vec![Field::new(name, role, cells)];
        }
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
        fields
            .map(|(at, name, role)| {
                Field::new(
                    name,
                    role,
                    &parts.iter().map(|it| Cow::from(&it[at])).collect_vec(),
                )
            })
            .into()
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

    pub fn is_name(&self) -> bool {
        matches!(self.role, Role::FirstName | Role::LastName | Role::Name)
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

pub(super) fn compare_texts(a: &str, b: &str, role: Role) -> Level {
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
        _ if is_word
            && (long.starts_with(short) && (short.len() > 2 || role == Role::FirstName)
                || short.len() > 3 && long.ends_with(short)) =>
        {
            Level::Loose
        }
        _ => Level::Different,
    }
}
