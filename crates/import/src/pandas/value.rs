//! What a Python expression can stand for.

use std::cell::RefCell;
use std::rc::Rc;

use chrono::NaiveDateTime;
use reins_script::Formula;

use super::frame::Frame;
use super::groups::Grouped;
use super::series::Series;
use super::{R, Refused, unknown};
use crate::flow::{LEVEL, NUMBERED};
use crate::python::Def;

/// A frame can be changed through any variable that holds it, also by a line that was refused.
pub(super) type FrameRef = Rc<RefCell<R<Frame>>>;
pub(super) type Shared<T> = Rc<RefCell<Vec<T>>>;

#[derive(Clone)]
pub(super) enum Val {
    /// An argument that was left out.
    Absent,
    None,
    Bool(bool),
    Int(i64),
    Float(f64),
    Str(String),
    Moment(NaiveDateTime),
    /// A length of time, in seconds.
    Span(i64),
    /// `DateOffset(months=…)`.
    Months(i64),
    Path(String),
    List(Shared<Val>),
    Tuple(Vec<Val>),
    /// Its order is not Python's, so it cannot be gone through.
    Set(Vec<Val>),
    Dict(Shared<(Val, Val)>),
    Slice(Box<[Val; 3]>),
    /// A function, with the scope that it was made in and its parameters' defaults.
    Function(Rc<Def>, usize, Vec<Val>),
    /// A module, a built-in or a function of a library, by its dotted path.
    Named(String),
    /// A method or an accessor, such as `df.loc` or `s.str.strip`.
    Member(Box<Val>, String),
    /// A compiled pattern, with its flags in it.
    Pattern(String),
    /// The result of looking for a pattern in a cell.
    Match(Rc<Series>, String),
    Frame(FrameRef),
    Series(Rc<Series>),
    Groups(Rc<Grouped>),
    /// `df.columns`.
    Labels(Vec<Val>),
    /// A row, or a value for each column.
    Record(Vec<(String, Val)>),
    /// A column as a Python list.
    Listed(Rc<Series>),
    /// A column's different values.
    Distinct(Rc<Series>),
    /// A dictionary from a series' index to its values.
    Mapping(Rc<Series>),
    /// A `Listed` or a `Distinct`, in order.
    Sorted(Box<Val>),
    /// A column's commonest values.
    Modes(Rc<Series>),
    /// The labels of a frame's rows.
    Index(Frame),
    /// The rows that `idxmax` or `idxmin` chose from each group.
    Chosen(Frame),
    /// Rolling over a series or groups: its size, unless it expands, and the fewest values.
    Window(Box<Val>, Option<usize>, usize),
    /// The options that `argparse` has been told of, with their defaults.
    Options(Shared<(Val, Val)>),
    /// Something that gives one item for each row of the frame.
    EachRow(Frame, Box<Val>),
    /// An item of a list or a dictionary that only the rows which meet the condition have.
    Sometimes(Formula, Box<Val>),
    /// A list that a loop over rows is filling, and may not read.
    Filling(Shared<Val>),
    /// A workbook that is being written.
    Workbook(String),
    /// The value of a line that was refused.
    Unknown(Refused),
}

impl From<Series> for Val {
    fn from(series: Series) -> Val {
        Val::Series(Rc::new(series))
    }
}

impl From<Frame> for Val {
    fn from(frame: Frame) -> Val {
        Val::Frame(Rc::new(RefCell::new(Ok(frame))))
    }
}

impl From<&str> for Val {
    fn from(text: &str) -> Val {
        Val::Str(text.to_owned())
    }
}

impl Val {
    pub const NAN: Val = Val::Float(f64::NAN);

    pub fn list(items: impl IntoIterator<Item = Val>) -> Val {
        Val::List(Rc::new(RefCell::new(items.into_iter().collect())))
    }

    pub fn dict(pairs: impl IntoIterator<Item = (Val, Val)>) -> Val {
        Val::Dict(Rc::new(RefCell::new(pairs.into_iter().collect())))
    }

    pub fn member(self, name: &str) -> Val {
        Val::Member(Box::new(self), name.to_owned())
    }

    pub fn of_label(label: &str) -> Val {
        if label.contains(LEVEL) {
            return Val::Tuple(label.split(LEVEL).map(Val::of_label).collect());
        }
        match label.strip_prefix(NUMBERED) {
            Some(flag @ ("True" | "False")) => Val::Bool(flag == "True"),
            Some(number) => number
                .parse()
                .map_or_else(|_| number.parse().map_or(Val::NAN, Val::Float), Val::Int),
            None => label.into(),
        }
    }

    /// Completes “Reins does not take over … here”.
    pub fn describe(&self) -> String {
        match self {
            Val::Absent => "a missing argument",
            Val::None => "None",
            Val::Bool(_) => "True or False",
            Val::Int(_) | Val::Float(_) => "a number",
            Val::Str(_) | Val::Path(_) => "a text",
            Val::Moment(_) => "a date",
            Val::List(_) | Val::Tuple(_) | Val::Listed(_) | Val::Labels(_) => "a list",
            Val::Set(_) | Val::Distinct(_) => "a set of values",
            Val::Dict(_) | Val::Mapping(_) => "a dictionary",
            Val::Function(..) => "a function",
            Val::Frame(_) => "a table",
            Val::Series(_) => "a value that depends on the data",
            Val::Groups(_) => "groups",
            Val::Filling(_) => "a list that depends on earlier rows",
            Val::Named(name) | Val::Member(_, name) => name,
            _ => "such a value",
        }
        .to_owned()
    }

    pub fn unexpected<T>(&self) -> R<T> {
        match self {
            Val::Unknown(refused) => Err(refused.clone()),
            other => unknown(format!("{} here", other.describe())),
        }
    }

    pub fn is_given(&self) -> bool {
        !matches!(self, Val::Absent | Val::None)
    }

    pub fn or(self, usual: Val) -> Val {
        if self.is_given() { self } else { usual }
    }

    /// None, NaN, NaT or NA.
    pub fn is_missing(&self) -> bool {
        matches!(self, Val::None) || matches!(self, Val::Float(number) if number.is_nan())
    }

    pub fn is_text(&self, text: &str) -> bool {
        matches!(self, Val::Str(own) if own == text)
    }

    pub fn is_sequence(&self) -> bool {
        matches!(self, Val::List(_) | Val::Tuple(_) | Val::Labels(_))
    }

    pub fn is_callable(&self) -> bool {
        matches!(self, Val::Function(..) | Val::Named(_) | Val::Member(..))
    }

    pub fn flag(&self, usual: bool) -> R<bool> {
        match self {
            Val::Absent | Val::None => Ok(usual),
            Val::Bool(flag) => Ok(*flag),
            Val::Int(number) => Ok(*number != 0),
            other => other.unexpected(),
        }
    }

    pub fn int(&self) -> R<i64> {
        match self {
            Val::Int(number) => Ok(*number),
            other => other.unexpected(),
        }
    }

    pub fn count(&self) -> R<usize> {
        usize::try_from(self.int()?).or_else(|_| unknown("a negative number here"))
    }

    pub fn number(&self) -> Option<f64> {
        match self {
            Val::Int(number) => Some(*number as f64),
            Val::Float(number) => Some(*number),
            Val::Bool(flag) => Some(f64::from(u8::from(*flag))),
            _ => None,
        }
    }

    pub fn text(&self) -> R<&str> {
        match self {
            Val::Str(text) | Val::Path(text) => Ok(text),
            other => other.unexpected(),
        }
    }

    /// A text that must be one of these. The first is the usual one.
    pub fn choice(&self, choices: &[&'static str]) -> R<&'static str> {
        if !self.is_given() {
            return Ok(choices[0]);
        }
        let text = self.text()?;
        let found = choices.iter().find(|choice| **choice == text);
        found.map_or_else(
            || unknown(format!("the option “{text}” here")),
            |choice| Ok(*choice),
        )
    }

    /// Whether an `axis` argument names the columns.
    pub fn is_across(&self) -> R<bool> {
        match self {
            Val::Int(axis @ (0 | 1)) => Ok(*axis == 1),
            other => Ok(other.choice(&["index", "rows", "columns"])? == "columns"),
        }
    }

    /// The items of something that has an order.
    pub fn items(&self) -> R<Vec<Val>> {
        let items = match self {
            Val::List(items) => items.borrow().clone(),
            Val::Tuple(items) | Val::Labels(items) => items.clone(),
            Val::Dict(pairs) => {
                let key = |(key, value): &(Val, Val)| {
                    key.clone().sometimes(value.clone().split_sometimes().0)
                };
                pairs.borrow().iter().map(key).collect()
            }
            Val::Record(fields) => fields.iter().map(|(_, value)| value.clone()).collect(),
            Val::Str(text) => text
                .chars()
                .map(|letter| Val::Str(letter.to_string()))
                .collect(),
            other => return other.unexpected(),
        };
        match items.iter().any(|item| matches!(item, Val::Sometimes(..))) {
            true => unknown("a list whose length depends on the row"),
            false => Ok(items),
        }
    }

    /// The items, where their order has no bearing.
    pub fn members(&self) -> R<Vec<Val>> {
        match self {
            Val::Set(items) => Ok(items.clone()),
            other => other.items(),
        }
    }

    pub fn pairs(&self) -> R<Vec<(Val, Val)>> {
        match self {
            Val::Dict(pairs) => Ok(pairs.borrow().clone()),
            Val::Record(fields) => Ok(fields
                .iter()
                .map(|(key, value)| (Val::of_label(key), value.clone()))
                .collect()),
            other => other.unexpected(),
        }
    }

    pub fn one_or_several(&self) -> R<Vec<Val>> {
        if self.is_sequence() {
            self.items()
        } else {
            Ok(vec![self.clone()])
        }
    }

    pub fn label(&self) -> R<String> {
        match self {
            Val::Str(text) if !text.contains([NUMBERED, LEVEL]) => Ok(text.clone()),
            Val::Int(number) => Ok(format!("{NUMBERED}{number}")),
            Val::Float(number) => Ok(format!("{NUMBERED}{number:?}")),
            Val::Bool(flag) => Ok(format!(
                "{NUMBERED}{}",
                if *flag { "True" } else { "False" }
            )),
            Val::Tuple(parts) => {
                let parts = parts.iter().map(Val::label).collect::<R<Vec<_>>>()?;
                Ok(parts.join(&LEVEL.to_string()))
            }
            other => other.unexpected(),
        }
    }

    pub fn labels(&self) -> R<Vec<String>> {
        self.one_or_several()?.iter().map(Val::label).collect()
    }

    pub fn frame(&self) -> R<Frame> {
        match self {
            Val::Frame(frame) => frame.borrow().clone(),
            other => other.unexpected(),
        }
    }

    pub fn series(&self) -> R<Series> {
        match self {
            Val::Series(series) => Ok((**series).clone()),
            other => other.unexpected(),
        }
    }

    /// Python's `==`, for values that do not depend on the data.
    pub fn equals(&self, other: &Val) -> R<bool> {
        let all_equal = |a: &[Val], b: &[Val]| -> R<bool> {
            let pairs = a.iter().zip(b).map(|(a, b)| a.equals(b));
            Ok(a.len() == b.len() && pairs.collect::<R<Vec<_>>>()?.into_iter().all(|same| same))
        };
        let is_plain = |value: &Val| {
            value.number().is_some()
                || matches!(
                    value,
                    Val::None | Val::Str(_) | Val::Tuple(_) | Val::Moment(_)
                )
        };
        match (self, other) {
            (Val::Int(a), Val::Int(b)) => Ok(a == b),
            (Val::Str(a), Val::Str(b)) | (Val::Path(a), Val::Path(b)) => Ok(a == b),
            (Val::None, Val::None) => Ok(true),
            (Val::Moment(a), Val::Moment(b)) => Ok(a == b),
            (Val::Tuple(a), Val::Tuple(b)) => all_equal(a, b),
            (Val::List(_), Val::List(_)) => all_equal(&self.items()?, &other.items()?),
            (a, b) if is_plain(a) && is_plain(b) => {
                Ok(a.number().is_some() && a.number() == b.number())
            }
            (a, b) => if is_plain(a) { b } else { a }.unexpected(),
        }
    }

    pub fn position_in<'v>(&self, items: impl IntoIterator<Item = &'v Val>) -> R<Option<usize>> {
        for (at, item) in items.into_iter().enumerate() {
            if self.equals(item)? {
                return Ok(Some(at));
            }
        }
        Ok(None)
    }

    /// Whether both are surely the same, with no look at the data.
    pub fn is_identical(&self, other: &Val) -> bool {
        match (self, other) {
            (Val::Series(a), Val::Series(b)) | (Val::Match(a, _), Val::Match(b, _)) => {
                Rc::ptr_eq(a, b)
            }
            (Val::Listed(a), Val::Listed(b)) | (Val::Distinct(a), Val::Distinct(b)) => {
                Rc::ptr_eq(a, b)
            }
            (Val::Mapping(a), Val::Mapping(b)) => Rc::ptr_eq(a, b),
            (Val::Frame(a), Val::Frame(b)) => Rc::ptr_eq(a, b),
            (Val::List(a), Val::List(b)) | (Val::Filling(a), Val::Filling(b)) => Rc::ptr_eq(a, b),
            (Val::Dict(a), Val::Dict(b)) => Rc::ptr_eq(a, b),
            (Val::Function(a, ..), Val::Function(b, ..)) => Rc::ptr_eq(a, b),
            (Val::Named(a), Val::Named(b)) | (Val::Pattern(a), Val::Pattern(b)) => a == b,
            (Val::Float(a), Val::Float(b)) => a.to_bits() == b.to_bits(),
            (Val::Span(a), Val::Span(b)) => a == b,
            (Val::Set(a), Val::Set(b)) | (Val::Labels(a), Val::Labels(b)) => {
                a.len() == b.len() && a.iter().zip(b).all(|(a, b)| a.is_identical(b))
            }
            (a, b) => {
                std::mem::discriminant(a) == std::mem::discriminant(b) && a.equals(b) == Ok(true)
            }
        }
    }
}
