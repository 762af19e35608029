//! What crosstabs and frequency tables share: weights, percentages and their spelling.

use crate::lowering::Lowering;
use crate::plan::{Set, Stop};
use crate::{Code, Formula, Function, Problem};

const MOST_PLACES: usize = 10;

pub(super) const BLANKS_QUESTION: (&str, &str) = (
    "blanks",
    "Some rows have no answer. Should they count in the totals?",
);

/// What each row counts for. It stops at a row that meets `counts` and has no usable weight.
pub(super) fn weigh(
    to: &mut Lowering<'_>,
    weight: Option<&str>,
    counts: Formula,
) -> Result<Formula, Problem> {
    let Some(name) = weight else {
        return Ok(Formula::count(1));
    };
    let weight = to
        .column(name)?
        .then(Function::Multiply, [Formula::count(1)]);
    let is_usable = (weight.clone()).then(Function::GreaterOrEqual, [Formula::count(0)]);
    to.stop(Stop {
        condition: Formula::all([counts, is_usable.fails()]),
        column: name.to_owned(),
        code: Code::Stopped,
        expected: format!("Weighting expects a number of 0 or more in {name}"),
        remedy: "Fill in the weight, or remove such rows.".to_owned(),
        fixes: Vec::new(),
    })?;
    Ok(weight)
}

pub(super) fn percent(part: Formula, whole: Formula) -> Formula {
    part.then(Function::Multiply, [Formula::count(100)])
        .then(Function::Divide, [whole])
}

/// A number with exactly so many decimals, which it keeps beside numbers that have others.
pub(super) fn figure(name: &str, number: Formula, places: usize) -> Result<Set, Problem> {
    if places > MOST_PLACES {
        let message = format!("Figures can have at most {MOST_PLACES} decimal places.");
        return Err(Problem::new(Code::BadStep, message));
    }
    let pattern = format!("0.{}", "0".repeat(places));
    let pattern = Formula::value(pattern.trim_end_matches('.'));
    Ok(Set::typed(name, number.then(Function::Text, [pattern])))
}

/// Calls the blanks of a column of answers what a pivot calls them.
pub(super) fn name_blanks(column: &str) -> Set {
    let is_blank = Formula::column(column).then(Function::IsBlank, []);
    Set::typed(column, Formula::value("(blank)")).only(is_blank)
}
