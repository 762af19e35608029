//! Writes formulas: comparisons in words, except inside a function's brackets.

use itertools::Itertools;

use super::parse::{ARITHMETIC, COMPARISONS, KEYWORDS, Operands, is_word_letter};
use super::{Formula, Function};
use crate::Value;
use crate::live::LiveDay;

const EITHER: usize = 0;
const BOTH: usize = 1;
const NEGATION: usize = 2;
const COMPARISON: usize = 3;
const SUMS: usize = 4;
const OPERAND: usize = SUMS + ARITHMETIC.len();

/// A text as formulas and sentences write it: in double quotes, with its own doubled.
pub fn quoted(text: &str) -> String {
    format!("\"{}\"", text.replace('"', "\"\""))
}

pub(crate) fn bracket_name(name: &str) -> String {
    format!("[{}]", name.replace(']', "]]"))
}

/// A name as formulas and sentences write it: in square brackets unless it is one plain word.
pub fn written_name(name: &str) -> String {
    let word = name.starts_with(|c: char| !c.is_numeric()) && name.chars().all(is_word_letter);
    let keyword = KEYWORDS
        .iter()
        .any(|keyword| keyword.eq_ignore_ascii_case(name));
    if word && !keyword {
        name.to_owned()
    } else {
        bracket_name(name)
    }
}

pub(super) fn print_formula(formula: &Formula) -> String {
    print_at_level(formula, EITHER, true)
}

/// The formula, in brackets if it binds more loosely than `level`.
fn print_at_level(formula: &Formula, level: usize, worded: bool) -> String {
    let (text, binds) = match formula {
        Formula::Value(value) => (literal(value), OPERAND),
        Formula::Column(name) => (written_name(name), OPERAND),
        Formula::Call(_, arguments) if let Some(day) = LiveDay::of(formula) => {
            (format!("{} ({day})", arguments[0]), OPERAND)
        }
        Formula::Call(function, arguments) => operation(*function, arguments, worded)
            .unwrap_or_else(|| (format!("{function}({})", list(arguments)), OPERAND)),
    };
    if binds < level {
        format!("({text})")
    } else {
        text
    }
}

fn literal(value: &Value) -> String {
    match value {
        // Spelled as empty text, so that “is blank” keeps one meaning.
        Value::Blank => quoted(""),
        Value::Integer(_) | Value::Decimal(_) | Value::Float(_) | Value::Boolean(_) => {
            value.to_string()
        }
        _ => quoted(&value.as_text()),
    }
}

fn list(items: &[Formula]) -> String {
    items
        .iter()
        .map(|item| print_at_level(item, EITHER, false))
        .join(", ")
}

fn operation(function: Function, arguments: &[Formula], worded: bool) -> Option<(String, usize)> {
    let at = |formula: &Formula, level: usize| print_at_level(formula, level, worded);
    let arithmetic = ARITHMETIC
        .iter()
        .position(|operators| operators.contains(&function));
    Some(match (function, arguments, arithmetic) {
        (Function::Or, [_, _, ..], _) => (
            arguments.iter().map(|a| at(a, NEGATION)).join(" or "),
            EITHER,
        ),
        (Function::And, [_, _, ..], _) => (
            arguments.iter().map(|a| at(a, NEGATION)).join(" and "),
            BOTH,
        ),
        (Function::Not, [inner], _) => (format!("not {}", at(inner, OPERAND)), NEGATION),
        (Function::Negate, [inner @ (Formula::Column(_) | Formula::Call(..))], _) => {
            (format!("-{}", at(inner, OPERAND)), OPERAND)
        }
        (_, [left, right], Some(level)) => (
            format!(
                "{} {function} {}",
                at(left, SUMS + level),
                at(right, SUMS + level + 1)
            ),
            SUMS + level,
        ),
        (_, [left, rest @ ..], None) => {
            let (phrase, _, operands) = COMPARISONS.iter().find(|(phrase, own, _)| {
                *own == function && (worded || *phrase == function.name())
            })?;
            let rest = match (operands, rest) {
                (Operands::None, []) => String::new(),
                (Operands::One, [right]) => format!(" {}", at(right, SUMS)),
                (Operands::Range, [low, high]) => {
                    format!(" {} and {}", at(low, SUMS), at(high, SUMS))
                }
                (Operands::List, _) => format!(" ({})", list(rest)),
                _ => return None,
            };
            (format!("{} {phrase}{rest}", at(left, SUMS)), COMPARISON)
        }
        _ => return None,
    })
}
