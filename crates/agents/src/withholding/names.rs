//! The names that are known not to be cells.

use std::collections::HashSet;
use std::hash::{BuildHasher, DefaultHasher, Hash, Hasher, RandomState};
use std::sync::LazyLock;

use reins_script::plan::TEST_COLUMNS;
use reins_script::sentence::PartKind;
use reins_script::{Formula, Script, Step};
use reins_table::Tables;

use super::split_words;

/// What steps call columns by themselves, and the names that formulas have without a column.
const OWN_NAMES: &[&str] = &[
    "column",
    "changed_columns",
    "change",
    "status",
    "(blank)",
    "cell",
    "name",
    "position",
];

/// The names that files, people and steps gave to tables and columns. A name made of their words,
/// such as `price_regions` after a join, counts too.
#[derive(Debug, Clone)]
pub struct GivenNames {
    words: HashSet<String>,
    /// Keeps a stand-in from being traced to its value by trying values.
    pub(super) secret: u64,
}

impl GivenNames {
    /// With the same secret, a value gets the same stand-in.
    pub fn new(secret: impl Hash) -> GivenNames {
        let mut hasher = DefaultHasher::new();
        secret.hash(&mut hasher);
        let mut names = GivenNames {
            words: HashSet::new(),
            secret: hasher.finish(),
        };
        let of_tests = TEST_COLUMNS.iter().map(|(name, _)| name);
        OWN_NAMES
            .iter()
            .chain(of_tests)
            .for_each(|name| names.add(name));
        names
    }

    /// For tables that are as they were read.
    pub(crate) fn of_files(tables: &Tables) -> GivenNames {
        static SECRET: LazyLock<u64> = LazyLock::new(|| RandomState::new().hash_one(()));
        let mut names = GivenNames::new(*SECRET);
        for (name, table) in tables.iter() {
            names.add(name);
            table.names().for_each(|column| names.add(column));
        }
        names
    }

    /// Adds a name that a file has, or that a person typed.
    pub fn add(&mut self, name: &str) {
        self.words.extend(split_words(name));
        self.words.insert(name.to_owned());
    }

    /// Adds the names that the steps give, except those that they may have taken from cells.
    pub fn add_script(&mut self, script: &Script) {
        for step in &script.steps {
            let quoted = self.find_doubtful_words(step);
            let new = [PartKind::NewColumn, PartKind::NewTable].map(|kind| step.names(kind));
            let words = new.iter().flatten().flat_map(|name| split_words(name));
            self.words
                .extend(words.filter(|word| !quoted.contains(word)));
        }
    }

    /// The words of a step's values, and of the names that it reads and that nobody gave.
    fn find_doubtful_words(&self, step: &Step) -> HashSet<String> {
        let mut doubtful = step.names(PartKind::Text);
        let mut read = [step.names(PartKind::Column), step.tables_read()].concat();
        let formulas = step.names(PartKind::Formula);
        let mut waiting: Vec<Formula> = formulas.iter().flat_map(|text| text.parse()).collect();
        while let Some(formula) = waiting.pop() {
            match formula {
                Formula::Value(value) => doubtful.push(value.to_string()),
                Formula::Column(name) => read.push(name),
                Formula::Call(_, arguments) => waiting.extend(arguments),
            }
        }
        doubtful.extend(read.into_iter().filter(|name| !self.has(name)));
        doubtful.iter().flat_map(|text| split_words(text)).collect()
    }

    pub(super) fn has(&self, name: &str) -> bool {
        let mut words = split_words(name).peekable();
        self.words.contains(name)
            || words.peek().is_some() && words.all(|word| self.words.contains(&word))
    }
}
