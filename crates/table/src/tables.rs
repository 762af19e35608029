//! Tables by name, in the order in which they came.

use reins_script::{Catalog, Problem, Schema};

use super::Table;

/// The tables that a script can name.
#[derive(Debug, Clone, Default)]
pub struct Tables(Vec<(String, Table)>);

impl Tables {
    /// The table of exactly this name.
    pub fn get(&self, name: &str) -> Option<&Table> {
        self.iter()
            .find(|(known, _)| *known == name)
            .map(|(_, table)| table)
    }

    /// The table, or a problem that offers the nearest name.
    pub fn table(&self, name: &str) -> Result<&Table, Problem> {
        self.get(name).ok_or_else(|| {
            Catalog::new(
                self.names()
                    .map(|name| (name.to_owned(), Schema::default())),
            )
            .unknown_table(name)
        })
    }

    /// Replaces the table of this name, or adds it at the end.
    pub fn insert(&mut self, name: impl Into<String>, table: Table) {
        let name = name.into();
        match self.0.iter_mut().find(|(known, _)| *known == name) {
            Some((_, known)) => *known = table,
            None => self.0.push((name, table)),
        }
    }

    /// Does nothing if there is no such table.
    pub fn remove(&mut self, name: &str) {
        self.0.retain(|(known, _)| known != name);
    }

    /// Each name with its table, the oldest first.
    pub fn iter(&self) -> impl DoubleEndedIterator<Item = (&str, &Table)> + Clone {
        self.0.iter().map(|(name, table)| (name.as_str(), table))
    }

    /// In the order of `iter`.
    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.iter().map(|(name, _)| name)
    }

    /// How many tables there are.
    pub fn len(&self) -> usize {
        self.0.len()
    }

    /// Whether there is no table.
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// Every table's schema, for checking a script against.
    pub fn catalog(&self) -> Catalog {
        Catalog::new(
            self.iter()
                .map(|(name, table)| (name.to_owned(), table.schema())),
        )
    }
}

impl<N: Into<String>> FromIterator<(N, Table)> for Tables {
    fn from_iter<I: IntoIterator<Item = (N, Table)>>(named: I) -> Tables {
        let mut tables = Tables::default();
        named
            .into_iter()
            .for_each(|(name, table)| tables.insert(name, table));
        tables
    }
}
