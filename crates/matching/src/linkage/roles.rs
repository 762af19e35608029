//! What a column says of a person, judged by its name and by its cells.

use std::borrow::Cow;

use chrono::{Datelike, NaiveDate};
use itertools::Itertools;
use reins_script::spelling::{DateOrder, USUAL_LATEST_YEAR, read_date};
use reins_script::wording::without_accents;
use reins_script::{NameParts, Spelling};

use crate::names::{PersonName, is_first_name};

const SAMPLED: usize = 300;
/// The middle half of the dates of birth in a table span at least so many years. Those of sales seldom do.
const GENERATION: i32 = 12;

#[derive(Debug, Clone, Copy, PartialEq)]
pub(super) enum Role {
    FirstName,
    LastName,
    /// A whole name, of a person or a thing.
    Name,
    /// Relatives do not share it.
    Personal,
    Email,
    Phone,
    Other,
}

const WORDS: [(Role, &str); 5] = [
    (
        Role::FirstName,
        "first firstname fname given givenname forename forenames vorname prenom voornaam",
    ),
    (
        Role::LastName,
        "last lastname lname surname family familyname nachname achternaam apellido apellidos \
        cognome sobrenome",
    ),
    (
        Role::Personal,
        "dob birthdate birthday dateofbirth born ssn sec passport geburtsdatum geboortedatum",
    ),
    (
        Role::Phone,
        "phone telephone tel mobile cell telefon telefono telefoon",
    ),
    (
        Role::Name,
        "name fullname contact donor customer patient person member nom nombre nome naam",
    ),
];

/// Filled cells from all over a column.
pub(super) struct Sample<'a>(Vec<&'a str>);

impl<'a> Sample<'a> {
    pub fn of(cells: &'a [Cow<'_, str>]) -> Sample<'a> {
        let filled = || cells.iter().map(|it| it.trim()).filter(|it| !it.is_empty());
        Sample(filled().step_by(filled().count() / SAMPLED + 1).collect())
    }

    fn share(&self, such: impl Fn(&str) -> bool) -> f32 {
        self.0.iter().filter(|it| such(it)).count() as f32 / self.0.len().max(1) as f32
    }

    fn mostly(&self, such: impl Fn(&str) -> bool) -> bool {
        self.share(such) >= 0.7
    }

    fn is_varied(&self) -> bool {
        self.0.iter().unique().count() * 3 >= self.0.len()
    }

    pub fn has_full_names(&self) -> bool {
        self.mostly(|it| PersonName::parse(it).is_some())
    }

    /// `None` unless the cells are dates.
    pub fn date_order(&self) -> Option<DateOrder> {
        let share = |order: DateOrder| self.share(|it| date(it, order).is_some());
        let [day, month] = [DateOrder::DayFirst, DateOrder::MonthFirst];
        let order = if share(month) > share(day) {
            month
        } else {
            day
        };
        self.mostly(|it| date(it, order).is_some()).then_some(order)
    }

    fn has_birth_dates(&self) -> bool {
        self.date_order().is_some_and(|order| {
            let years = self.0.iter().filter_map(|it| Some(date(it, order)?.year()));
            let years = years.sorted().collect_vec();
            years[years.len() * 3 / 4] - years[years.len() / 4] >= GENERATION
        })
    }
}

pub(super) fn date(cell: &str, order: DateOrder) -> Option<NaiveDate> {
    let spelling = Spelling {
        date_order: Some(order),
        latest_year: Some(USUAL_LATEST_YEAR),
        ..Spelling::default()
    };
    read_date(cell, &spelling)
}

impl Role {
    /// `headers` are the names of all the compared columns.
    pub fn of(name: &str, sample: &Sample<'_>, headers: &[&str]) -> Role {
        let named = headers.iter().map(|it| Role::of_name(it)).collect_vec();
        let is_known = |name: &str| is_first_name(&without_accents(name).to_lowercase());
        let starts_known =
            |cell: &str| PersonName::parse(cell).is_some_and(|it| is_known(&it.first));
        let is_dialled = |cell: &str| {
            cell.chars()
                .all(|it| it.is_ascii_digit() || " +-.()/".contains(it))
                && (10..=15).contains(&cell.matches(char::is_numeric).count())
        };
        match Role::of_name(name) {
            _ if sample.mostly(|it| it.contains('@')) => Role::Email,
            Role::Name if named.contains(&Role::LastName) && !sample.has_full_names() => {
                Role::FirstName
            }
            Role::Other if sample.has_birth_dates() => Role::Personal,
            Role::Other
                if sample.mostly(is_dialled) && sample.0.iter().any(|it| it.starts_with('+')) =>
            {
                Role::Phone
            }
            // Further names, and a few that recur, are of someone else, such as an account's manager.
            Role::Other if named.iter().any(|it| it.is_name()) => Role::Other,
            Role::Other if sample.share(is_known) > 0.3 => Role::FirstName,
            Role::Other if sample.is_varied() && sample.share(starts_known) > 0.3 => Role::Name,
            role => role,
        }
    }

    fn of_name(name: &str) -> Role {
        let words = NameParts::of(&without_accents(name)).parts;
        let has = |wanted: &str| {
            (wanted.split(' ')).any(|it| words.iter().any(|word| word.eq_ignore_ascii_case(it)))
        };
        if has("birth") && has("date year") {
            return Role::Personal;
        }
        // “last contact” and “customer id” are no names.
        let is_name = words.len() == 1 || has("name names") && !has("company street user middle");
        let fits = |(role, names): &&(Role, &str)| {
            has(names) && (is_name || matches!(role, Role::Personal | Role::Phone))
        };
        WORDS.iter().find(fits).map_or(Role::Other, |it| it.0)
    }

    pub fn is_name(self) -> bool {
        matches!(self, Role::FirstName | Role::LastName | Role::Name)
    }
}
