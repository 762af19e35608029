//! One test on one column, and its formula.

use itertools::Itertools;
use reins_script::{Formula, Function};

use crate::profile::Profile;

#[derive(Debug, Clone, PartialEq)]
pub(crate) enum Test {
    /// A key, which is the cell or a part of it, equals a value.
    Equal(Formula, Formula),
    /// The key lies between two values.
    Within(Formula, Formula, Formula),
    Compare(Function, Formula, Formula),
    /// A function such as CONTAINS, and its text.
    Text(Function, String),
    Blank,
    Other(Formula),
}

#[derive(Debug, Clone)]
pub(crate) struct Atom<'a> {
    pub column: &'a Profile,
    /// Any of these will do.
    pub tests: Vec<Test>,
    pub negated: bool,
    /// It was only a value, as the "B" of "not A or B" is, and goes on with the atom before it.
    pub bare: bool,
}

const OPPOSITES: [(Function, Function); 6] = [
    (Function::Greater, Function::LessOrEqual),
    (Function::Less, Function::GreaterOrEqual),
    (Function::Equal, Function::NotEqual),
    (Function::In, Function::NotIn),
    (Function::IsBlank, Function::NotBlank),
    (Function::Contains, Function::Lacks),
];

/// The function that is false of a value exactly where this one is true.
pub(crate) fn opposite_of(function: Function) -> Option<Function> {
    OPPOSITES
        .into_iter()
        .flat_map(|(a, b)| [(a, b), (b, a)])
        .find_map(|(own, other)| (own == function).then_some(other))
}

impl<'a> Atom<'a> {
    pub fn new(column: &'a Profile, test: Test) -> Atom<'a> {
        Atom {
            column,
            tests: vec![test],
            negated: false,
            bare: false,
        }
    }

    /// Whether it lists what the cell may be, so that no row can meet two such atoms.
    pub fn is_choice(&self) -> bool {
        self.tests.iter().all(|test| {
            matches!(
                test,
                Test::Equal(..)
                    | Test::Within(..)
                    | Test::Blank
                    | Test::Text(Function::StartsWith | Function::EndsWith, _)
            )
        })
    }

    /// "under 18" and "over 65" cannot both hold.
    pub fn excludes(&self, other: &Atom<'_>) -> bool {
        let apart = |low: &Formula, high: &Formula| matches!((low, high), (Formula::Value(low), Formula::Value(high)) if low.order(high).is_lt());
        let opposed = match (&self.tests[..], &other.tests[..]) {
            (
                [Test::Compare(Function::Less | Function::LessOrEqual, _, low)],
                [Test::Compare(Function::Greater | Function::GreaterOrEqual, _, high)],
            )
            | (
                [Test::Compare(Function::Greater | Function::GreaterOrEqual, _, high)],
                [Test::Compare(Function::Less | Function::LessOrEqual, _, low)],
            ) => apart(low, high),
            (
                [Test::Equal(a, _) | Test::Within(a, ..), ..],
                [Test::Equal(b, _) | Test::Within(b, ..), ..],
            ) => a == b,
            _ => {
                self.is_choice()
                    && other.is_choice()
                    && (self.tests.contains(&Test::Blank) || other.tests.contains(&Test::Blank))
            }
        };
        opposed && self.column.name == other.column.name && !self.negated && !other.negated
    }

    /// Whether two tests of one number, with no "and" between them, are one test that was missed.
    /// Only two plain limits can stand so: "over 5 under 10".
    pub fn clashes(&self, next: &Atom<'_>) -> bool {
        let is_limit = |atom: &Atom<'_>| {
            atom.negated || matches!(atom.tests[..], [Test::Compare(_, _, Formula::Value(_))])
        };
        self.column.name == next.column.name
            && self.column.is_number()
            && !(is_limit(self) && is_limit(next))
    }

    pub fn formula(&self) -> Formula {
        let equal = |test: &Test| match test {
            Test::Equal(key, value) => Some((key.clone(), value.clone())),
            _ => None,
        };
        let pairs: Option<Vec<_>> = self.tests.iter().map(equal).collect();
        if let Some(pairs) = pairs.filter(|pairs| pairs.iter().map(|(key, _)| key).all_equal())
            && let Some((key, _)) = pairs.first()
        {
            let function = [
                [Function::Equal, Function::NotEqual],
                [Function::In, Function::NotIn],
            ][usize::from(pairs.len() > 1)][usize::from(self.negated)];
            return key
                .clone()
                .then(function, pairs.iter().map(|(_, value)| value.clone()));
        }
        let each = self.tests.iter().map(|test| self.single(test));
        if self.negated {
            Formula::all(each.map(|formula| self.opposite(formula)))
        } else {
            Formula::any(each)
        }
    }

    fn single(&self, test: &Test) -> Formula {
        match test.clone() {
            Test::Equal(key, value) => key.then(Function::Equal, [value]),
            Test::Within(key, low, high) => key.then(Function::Between, [low, high]),
            Test::Compare(function, key, value) => key.then(function, [value]),
            Test::Text(function, text) => self
                .column
                .cell()
                .then(function, [Formula::value(text.as_str())]),
            Test::Blank => self.column.cell().then(Function::IsBlank, []),
            Test::Other(formula) => formula,
        }
    }

    /// A blank "is not" any value, so it passes the opposite of every test that it fails.
    fn opposite(&self, formula: Formula) -> Formula {
        let Formula::Call(function, arguments) = &formula else {
            return formula.fails();
        };
        let is_comparison = function.is_operator();
        match opposite_of(*function) {
            Some(opposite) if !(is_comparison && self.column.has_blanks) => {
                Formula::call(opposite, arguments.clone())
            }
            _ => formula.fails(),
        }
    }
}
