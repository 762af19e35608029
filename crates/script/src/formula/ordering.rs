//! Comparisons, extremes and ranks of text follow the same order as a sort does.

use super::{Formula, Function};
use crate::{Code, Order, Problem, Schema};

/// The call on the keys of its text, if it puts in order a column whose order has a meaning.
pub(super) fn follow_order(
    function: Function,
    arguments: &[Formula],
    schema: &Schema,
) -> Result<Option<Formula>, Problem> {
    use Function::*;
    if !matches!(
        function,
        Greater | GreaterOrEqual | Less | LessOrEqual | Between | Min | Max | Rank | DenseRank
    ) {
        return Ok(None);
    }
    let ordered = |argument: &Formula| match argument {
        Formula::Column(name) => {
            Some((name.clone(), schema.order(name))).filter(|(_, order)| order.has_meaning())
        }
        _ => None,
    };
    let Some((name, order)) = arguments.iter().find_map(ordered) else {
        return Ok(None);
    };
    let key = |text: &Formula| {
        text.clone()
            .then(OrderKey, [Formula::value(order.name().as_str())])
    };
    // Beside a number or a date, the column is asked to be converted.
    let fits = |argument: &Formula| match argument {
        Formula::Value(crate::Value::Text(text)) => order.key(text).is_some(),
        Formula::Value(_) => false,
        Formula::Column(name) => schema.order(name).has_meaning(),
        call => call.columns() == [&name],
    };
    let formula = match (function, arguments) {
        (Rank | DenseRank, [text, rest @ ..]) => key(text).then(function, rest.to_vec()),
        (Min | Max, [text]) => {
            let is_extreme = key(text).then(Equal, [key(text).then(function, [])]);
            is_extreme.then(If, [text.clone()]).then(First, [])
        }
        (Min | Max, _) => return Ok(None),
        _ if arguments.iter().all(fits) => Formula::call(function, arguments.iter().map(key)),
        _ => return Ok(None),
    };
    match order {
        Order::Undecided => Err(undecided(&name)),
        _ => Ok(Some(formula)),
    }
}

/// For a column of text whose dates could be day first or month first.
pub fn undecided(column: &str) -> Problem {
    let message = format!(
        "{column} holds dates among other text, and nothing in it shows whether the day or the month comes first. Say which is meant."
    );
    Problem::new(Code::Ambiguous, message)
}
