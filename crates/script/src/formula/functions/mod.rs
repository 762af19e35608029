//! Every function of the formula language: its signature, its documentation and its meaning.

mod dates;
mod handle;
mod logic;
mod numbers;
mod numerals;
mod patterns;
mod strings;
mod summaries;
mod text;
mod windows;

use std::collections::HashMap;
use std::fmt;
use std::sync::LazyLock;

use compact_str::CompactString;
use itertools::Itertools;

pub(super) use dates::require_zone;
pub use dates::{TimeUnit, unit_named};
pub use handle::Function;
pub use patterns::{pattern, replacement};
pub use summaries::mean_of;

use crate::{Type, Value};

/// The functions by topic, as the reference lists them.
const TOPICS: &[(&str, &[Definition])] = &[
    ("Logic and missing values", logic::DEFINITIONS),
    ("Numbers", numbers::DEFINITIONS),
    ("Numerals", numerals::DEFINITIONS),
    ("Text", text::DEFINITIONS),
    ("Regular expressions", patterns::DEFINITIONS),
    ("Dates and times", dates::DEFINITIONS),
    ("Summaries", summaries::DEFINITIONS),
    ("Neighbouring rows", windows::DEFINITIONS),
];

/// Each function's definition, at the index of its handle.
static BY_HANDLE: [&Definition; handle::COUNT] = {
    let mut found = [&logic::DEFINITIONS[0]; handle::COUNT];
    let mut is_defined = [false; handle::COUNT];
    let (mut topic, mut count) = (0, 0);
    while topic < TOPICS.len() {
        let mut rest = TOPICS[topic].1;
        while let [definition, others @ ..] = rest {
            let index = definition.function as usize;
            assert!(!is_defined[index], "a function is defined twice");
            (found[index], is_defined[index]) = (definition, true);
            (rest, count) = (others, count + 1);
        }
        topic += 1;
    }
    assert!(count == handle::COUNT, "a function has no definition");
    found
};

/// Other names that spreadsheet users know.
const ALIASES: &[(&str, Function)] = &[
    ("AVG", Function::Average),
    ("MEAN", Function::Average),
    ("CONCATENATE", Function::Concat),
    ("IFS", Function::If),
    ("IFERROR", Function::Coalesce),
    ("COUNTA", Function::Count),
    ("COUNTBLANK", Function::BlankCount),
    ("ISOWEEKNUM", Function::WeekNum),
    ("NUMBERVALUE", Function::Value),
    ("REGEXTEST", Function::RegexMatch),
    ("TRUNC", Function::RoundDown),
];

/// What stops a computation. A value that has no answer, such as `1 / 0`, is blank instead.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Fault {
    Overflow,
    TooLong,
    BadPattern,
    SeveralValues,
}

/// A value, or the fault that stops the script.
pub type Computed = Result<Value, Fault>;

type OverRows = fn(&[Vec<Value>], usize) -> Result<Vec<Value>, Fault>;

/// From a text that is not empty, and the other arguments in their usual places. It gives a part of
/// the text, or what it wrote into the empty scratch space.
pub type Rewrite = for<'a> fn(&'a str, &[Value], &'a mut CompactString) -> Result<&'a str, Fault>;

/// A function's implementation, by the rows and arguments that it needs.
#[derive(Clone, Copy)]
pub enum Body {
    Row(fn(&[Value]) -> Computed),
    /// Makes a text from its first argument. A blank stays blank.
    Text(Rewrite),
    /// Computes only the arguments that it needs.
    Lazy(Lazy),
    /// With one argument it goes down the rows, and with several across them.
    Fold(fn(&[Value]) -> Computed),
    /// One value from each argument's values in a group, and the number of rows.
    Summary(fn(&[Vec<Value>], usize) -> Computed),
    /// A value for each row of a group.
    Window(Window),
}

/// How a window function gets its values. All but `Computed` rank or pick its first argument's.
#[derive(Clone, Copy)]
pub enum Window {
    Rank,
    DenseRank,
    Previous,
    Next,
    RunningMin,
    RunningMax,
    FillDown,
    FillUp,
    /// From each argument's values in a group, and the number of rows.
    Computed(OverRows),
}

/// The functions that choose among their arguments.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Lazy {
    If,
    Switch,
    Coalesce,
}

struct Definition {
    function: Function,
    name: &'static str,
    /// Each is `name:kind`; `?` marks an optional one, and `…` those that repeat.
    signature: &'static str,
    gives: Gives,
    about: &'static str,
    example: &'static str,
    body: Body,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Takes {
    Any,
    /// Compared with the other parameters of this kind.
    Alike,
    /// May become the result.
    Result,
    Text,
    Pattern,
    Unit,
    Zone,
    Number,
    /// A number or a date.
    Amount,
    Date,
    /// A date or a time.
    Moment,
    Condition,
}

#[derive(Debug, Clone, Copy)]
pub(super) struct Parameter {
    pub takes: Takes,
    optional: bool,
    repeats: bool,
}

impl Function {
    /// Every function, in the order of the reference.
    pub fn all() -> impl Iterator<Item = Function> {
        Function::by_topic().flat_map(|(_, functions)| functions)
    }

    /// The reference's headings, each with its functions.
    pub fn by_topic() -> impl Iterator<Item = (&'static str, Vec<Function>)> {
        TOPICS.iter().map(|(topic, definitions)| {
            let functions = definitions.iter().map(|definition| definition.function);
            (*topic, functions.collect())
        })
    }

    /// Looks up a name or alias that a person typed, in any letter case.
    pub fn named(name: &str) -> Option<Function> {
        static BY_NAME: LazyLock<HashMap<&str, Function>> = LazyLock::new(|| {
            Function::all()
                .map(|function| (function.name(), function))
                .chain(ALIASES.iter().copied())
                .collect()
        });
        BY_NAME
            .get(name)
            .or_else(|| BY_NAME.get(name.to_ascii_uppercase().as_str()))
            .copied()
    }

    #[inline]
    fn definition(self) -> &'static Definition {
        BY_HANDLE[self as usize]
    }

    /// As formulas write it: in capitals, or an operator's symbol.
    pub fn name(self) -> &'static str {
        self.definition().name
    }

    /// Whether it is written as a symbol between two values.
    pub fn is_operator(self) -> bool {
        !self.name().starts_with(char::is_alphabetic)
    }

    /// What it gives, in a sentence for users.
    pub fn about(self) -> &'static str {
        self.definition().about
    }

    /// A formula that the reference computes, and the exporters' tests run.
    pub fn example(self) -> &'static str {
        self.definition().example
    }

    /// How it is computed, and over which rows.
    #[inline]
    pub fn body(self) -> Body {
        self.definition().body
    }

    /// Whether it computes with the numbers that it is given.
    pub(super) fn takes_numbers(self) -> bool {
        let first = self.definition().signature.split_whitespace().next();
        first.is_some_and(|first| {
            matches!(Parameter::parse(first).takes, Takes::Number | Takes::Amount)
        })
    }

    pub(super) fn result_type(self, arguments: &[Option<Type>]) -> Option<Type> {
        (self.definition().gives)(arguments)
    }

    /// Such as `LEFT(text, [count])`.
    pub fn usage(self) -> String {
        let parameter = |parameter: &str| {
            let name = parameter.split(':').next().unwrap_or_default();
            let name = if parameter.contains('…') {
                format!("{}…", name.trim_end_matches('…'))
            } else {
                name.to_owned()
            };
            if parameter.ends_with('?') {
                format!("[{name}]")
            } else {
                name
            }
        };
        format!(
            "{}({})",
            self.name(),
            self.definition()
                .signature
                .split_whitespace()
                .map(parameter)
                .join(", ")
        )
    }

    /// The parameter of each of `count` arguments, or `None` if that is too few or too many.
    pub(super) fn parameters_for(self, count: usize) -> Option<Vec<Parameter>> {
        let declared: Vec<Parameter> = self
            .definition()
            .signature
            .split_whitespace()
            .map(Parameter::parse)
            .collect();
        let mut parameters: Vec<Parameter> =
            declared.iter().filter(|p| !p.optional).copied().collect();
        let repeated: Vec<Parameter> = declared.iter().filter(|p| p.repeats).copied().collect();
        while !repeated.is_empty() && parameters.len() + repeated.len() <= count {
            parameters.extend(&repeated);
        }
        let spare = count.checked_sub(parameters.len())?;
        parameters.extend(declared.iter().filter(|p| p.optional).take(spare));
        (parameters.len() == count).then_some(parameters)
    }
}

impl Parameter {
    fn parse(text: &str) -> Parameter {
        let kind = text.rsplit(':').next().unwrap_or(text);
        let takes = match kind.trim_end_matches(['?', '…']) {
            "alike" => Takes::Alike,
            "result" => Takes::Result,
            "text" => Takes::Text,
            "pattern" => Takes::Pattern,
            "unit" => Takes::Unit,
            "zone" => Takes::Zone,
            "number" => Takes::Number,
            "amount" => Takes::Amount,
            "date" => Takes::Date,
            "moment" => Takes::Moment,
            "condition" => Takes::Condition,
            _ => Takes::Any,
        };
        Parameter {
            takes,
            optional: kind.ends_with('?'),
            repeats: kind.contains('…'),
        }
    }
}

impl fmt::Display for Function {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.name())
    }
}

type Gives = fn(&[Option<Type>]) -> Option<Type>;

const TEXT: Gives = |_| Some(Type::Text);
const INTEGER: Gives = |_| Some(Type::Integer);
const DECIMAL: Gives = |_| Some(Type::Decimal);
const FLOAT: Gives = |_| Some(Type::Float);
const BOOLEAN: Gives = |_| Some(Type::Boolean);
const DATE: Gives = |_| Some(Type::Date);
const FIRST: Gives = |kinds| *kinds.first()?;
const COMMON: Gives = |kinds| kinds.iter().copied().reduce(|a, b| Some(a?.unify(b?)))?;

/// An argument, or a blank if it was left out.
#[inline]
fn at(arguments: &[Value], index: usize) -> &Value {
    arguments.get(index).unwrap_or(&Value::Blank)
}

/// A whole-number argument, or `usual` if it was left out. `None` if it is blank.
#[inline]
fn integer_argument(arguments: &[Value], index: usize, usual: i64) -> Option<i64> {
    arguments.get(index).map_or(Some(usual), Value::as_i64)
}

/// Applies `compute` to the first argument as text; a blank stays blank.
fn on_text<T: Into<Value>>(arguments: &[Value], compute: impl FnOnce(&str) -> T) -> Computed {
    Ok(match at(arguments, 0) {
        Value::Blank => Value::Blank,
        value => compute(&value.as_text()).into(),
    })
}
