//! Builds formulas and conditions in their shortest form.

use reins_script::{Formula, Function, Value};

use super::{Interpreter, R, unknown};

pub(super) fn size(formula: &Formula) -> usize {
    match formula {
        Formula::Call(_, arguments) => 1 + arguments.iter().map(size).sum::<usize>(),
        Formula::Column(_) => 1,
        Formula::Value(_) => 0,
    }
}

pub(super) fn number_literal(number: f64) -> R<Formula> {
    match reins_script::spelling::read_number(&number.to_string(), None) {
        Some(value) if number.is_finite() => Ok(Formula::Value(value)),
        _ => unknown(format!("the number {number} here")),
    }
}

pub(super) fn lit(value: impl Into<Value>) -> Formula {
    Formula::value(value)
}

pub(super) fn all_of(parts: impl IntoIterator<Item = Formula>) -> Formula {
    connect(Function::And, true, parts)
}

pub(super) fn any_of(parts: impl IntoIterator<Item = Formula>) -> Formula {
    connect(Function::Or, false, parts)
}

/// The value where the condition holds, and a blank elsewhere.
pub(super) fn only(condition: Formula, value: Formula) -> Formula {
    if condition == lit(true) {
        value
    } else {
        fx!("IF(a, b)", condition, value)
    }
}

fn connect(function: Function, idle: bool, parts: impl IntoIterator<Item = Formula>) -> Formula {
    let inner = |part: Formula| match part {
        Formula::Call(own, parts) if own == function => parts,
        other => vec![other],
    };
    let mut kept: Vec<Formula> = Vec::new();
    for part in parts.into_iter().flat_map(inner) {
        if part == lit(!idle) {
            return part;
        }
        if part != lit(idle) && !kept.contains(&part) {
            kept.push(part);
        }
    }
    if idle {
        Formula::all(kept)
    } else {
        Formula::any(kept)
    }
}

impl Interpreter<'_> {
    /// True where the condition is false or blank.
    pub(super) fn negation(&self, condition: &Formula) -> Formula {
        let Formula::Call(function, arguments) = condition else {
            return match condition {
                Formula::Value(value) => Formula::value(!value.is_true()),
                column => column.clone().fails(),
            };
        };
        let is_constant =
            |part: &Formula| matches!(part, Formula::Value(value) if !value.is_blank());
        let opposite = match (function, arguments.as_slice()) {
            (Function::IsBlank, _) => Function::NotBlank,
            (Function::NotBlank, _) => Function::IsBlank,
            (Function::Coalesce, [inner, Formula::Value(Value::Boolean(false))]) => {
                return self.negation(inner);
            }
            (Function::In, _) => Function::NotIn,
            (Function::NotIn, _) => Function::In,
            (Function::Equal, [_, other]) if is_constant(other) => Function::NotEqual,
            (Function::NotEqual, [_, other]) if is_constant(other) => Function::Equal,
            (Function::Not, [Formula::Call(Function::Coalesce, inner)])
                if inner[1..] == [Formula::value(false)] =>
            {
                return inner[0].clone();
            }
            _ => return condition.clone().fails(),
        };
        Formula::Call(opposite, arguments.clone())
    }
}
