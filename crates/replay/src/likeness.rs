//! How much a table is like one that a script remembers.

use std::collections::HashSet;

use reins_formats::read::FoundTable;
use reins_script::wording::composed;
use reins_script::{Input, InputColumn, Type};

/// A name or a cell without its letter case and stray spaces.
pub(crate) fn folded(text: &str) -> String {
    let words: Vec<&str> = text.split_whitespace().collect();
    composed(&words.join(" ")).to_lowercase()
}

/// A column's name as it is compared: `Order_ID` is `order id`.
pub(crate) fn folded_name(name: &str) -> String {
    folded(&name.replace('_', " "))
}

/// The remembered columns that come from the files themselves.
pub(crate) fn own_columns(input: &Input) -> impl Iterator<Item = &InputColumn> + Clone {
    let is_own = |column: &&InputColumn| input.source.as_ref() != Some(&column.name);
    input.columns.iter().filter(is_own)
}

#[derive(Debug, Clone, Copy, PartialEq, PartialOrd)]
pub(crate) struct Likeness {
    /// Of the names that either has, the share that both have.
    overlap: f64,
    /// Of the remembered names, the share that the table has.
    kept: f64,
    /// It has as many columns, with the same types in the same places.
    pub has_same_shape: bool,
}

impl Likeness {
    /// An input that remembers no columns is like any table.
    pub fn of(input: &Input, found: &FoundTable) -> Likeness {
        let table = &found.table;
        let before: HashSet<String> = own_columns(input).map(|c| folded_name(&c.name)).collect();
        let now: HashSet<String> = table.names().map(folded_name).collect();
        let shared = before.intersection(&now).count();
        let share = |of: usize| match before.is_empty() {
            true => 1.0,
            false => shared as f64 / of as f64,
        };
        let fits = |(before, now): (Option<Type>, Option<Type>)| {
            (before.zip(now)).is_none_or(|(a, b)| a == b || a.unify(b) != Type::Text)
        };
        let kinds = own_columns(input).map(|column| column.kind);
        Likeness {
            overlap: share(before.len() + now.len() - shared),
            kept: share(before.len()),
            has_same_shape: own_columns(input).count() == table.width()
                && kinds
                    .zip(table.columns().iter().map(|c| c.reading().kind))
                    .all(fits),
        }
    }

    /// Whether it is likely the same kind of table.
    pub fn is_close(self) -> bool {
        self.kept > 0.5 || self.kept == 0.5 && self.has_same_shape
    }
}
