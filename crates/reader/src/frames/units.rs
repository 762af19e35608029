//! Converting a column whose name gives its unit, such as weight_kg, to another unit.

use reins_script::Function;
use reins_script::units::{self, Quantity};
use rust_decimal::Decimal;

use super::Steps;
use super::target::{Target, overwrite};
use crate::clause::Clause;
use crate::condition::number;
use crate::profile::Profile;
use crate::sense::Sense::*;
use crate::token::{singular, words};

/// The kind of measure that a word is a unit of, and the unit's size.
fn unit(word: &str) -> Option<(Quantity, Decimal)> {
    units::named(&singular(word)).map(|unit| (unit.quantity, unit.size))
}

pub(super) fn convert(c: &mut Clause<'_>) -> Steps {
    let is_goal = |at: &usize| {
        c.is_free(*at)
            && c.term(at.wrapping_sub(1)).is_any(&[To, In, As])
            && !c.is_name(*at)
            && c.term(*at).role == crate::term::Role::Request
    };
    let (at, (measure, goal)) = c
        .all()
        .filter(is_goal)
        .rev()
        .find_map(|at| Some((at, unit(&c.term(at).word)?)))?;
    c.mark(at);
    let target = Target::take(c);
    (target.is_new || c.says(&[Convert, Make, Replace, Should, Show])).then_some(())?;
    let column = c.column_in(c.all(), Profile::is_number)?;
    let (_, size) = words(&column.name)
        .iter()
        .filter_map(|word| unit(word))
        .find(|(own, size)| *own == measure && *size != goal)?;
    let formula = match ((size / goal).normalize(), (goal / size).normalize()) {
        (factor, _) if factor.scale() < 12 && factor > Decimal::ONE => {
            column.value().then(Function::Multiply, [number(factor)])
        }
        (_, divisor) if divisor.scale() < 12 => {
            column.value().then(Function::Divide, [number(divisor)])
        }
        _ => column
            .value()
            .then(Function::Multiply, [number(size)])
            .then(Function::Divide, [number(goal)]),
    };
    c.accept(&[Convert, Unit, Instead]);
    if target.is_new {
        target.write(
            c,
            &format!("{} in {}", column.name, c.term(at).word),
            formula,
            None,
        )
    } else {
        overwrite(c, &[column], formula, None)
    }
}
