//! The opposites of conditions.

use super::{Formula, Function};
use crate::Value;

/// Each comparison with the one that holds where it fails.
const OPPOSITES: [(Function, Function); 2] = [
    (Function::Greater, Function::LessOrEqual),
    (Function::Less, Function::GreaterOrEqual),
];

/// True wherever the condition is not, blanks included, in its plainest words.
pub fn negate(condition: Formula) -> Formula {
    const OPPOSITES: [(Function, Function); 4] = [
        (Function::Equal, Function::NotEqual),
        (Function::In, Function::NotIn),
        (Function::IsBlank, Function::NotBlank),
        (Function::Contains, Function::Lacks),
    ];
    let Formula::Call(function, arguments) = &condition else {
        return condition.then(Function::NotEqual, [Formula::value(true)]);
    };
    let opposite = OPPOSITES
        .iter()
        .flat_map(|(a, b)| [(a, b), (b, a)])
        .find(|(own, _)| *own == function);
    match (opposite, function, &arguments[..]) {
        (Some((_, opposite)), ..) => Formula::call(*opposite, arguments.clone()),
        (_, Function::Or, _) => Formula::all(arguments.iter().cloned().map(negate)),
        (_, Function::Not, [Formula::Call(Function::Coalesce, inner)])
            if inner.last() == Some(&Formula::Value(Value::Boolean(false))) =>
        {
            inner[0].clone()
        }
        _ => condition.fails(),
    }
}

/// Like `negate`, but a comparison with a blank stays unknown.
pub fn opposite(condition: Formula) -> Formula {
    let Formula::Call(function, arguments) = &condition else {
        return negate(condition);
    };
    match OPPOSITES
        .iter()
        .flat_map(|(a, b)| [(a, b), (b, a)])
        .find(|(own, _)| *own == function)
    {
        Some((_, other)) => Formula::call(*other, arguments.clone()),
        None => negate(condition),
    }
}
