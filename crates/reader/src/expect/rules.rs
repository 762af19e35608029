//! From a condition that every row is to meet to the plainest rules that say so.

use itertools::Itertools;
use reins_script::check::{Limit, Rule};
use reins_script::{Formula, Value};

use crate::condition::opposite_of;

/// The condition that is false exactly where this one is true. Unknown stays unknown.
pub(super) fn opposite(condition: Formula) -> Formula {
    let Formula::Call(function, arguments) = &condition else {
        return condition.then("NOT", []);
    };

    match (
        function.name,
        arguments.as_slice(),
        opposite_of(function.name),
    ) {
        (_, _, Some(twin)) => Formula::call(twin, arguments.clone()),
        ("OR", ..) => Formula::all(arguments.iter().cloned().map(opposite)),
        ("NOT", [Formula::Call(inner, known)], _) if inner.name == "COALESCE" => known[0].clone(),
        ("NOT", [inner], _) => inner.clone(),
        _ => condition.then("NOT", []),
    }
}

/// The column that a formula reads, if it does no more than take the number or date out of it.
fn column_of(formula: &Formula) -> Option<String> {
    match formula {
        Formula::Column(name) => Some(name.clone()),
        Formula::Call(function, arguments) if function.name == "NUMBERIN" => {
            column_of(arguments.first()?)
        }
        _ => None,
    }
}

fn literals(arguments: &[Formula]) -> Option<Vec<String>> {
    let text = |argument: &Formula| match argument {
        Formula::Value(value)
            if !matches!(value, Value::Boolean(_) | Value::Date(_) | Value::Time(_)) =>
        {
            Some(value.as_text().into_owned())
        }
        _ => None,
    };
    arguments.iter().map(text).collect()
}

pub(super) fn relation(condition: Formula) -> Rule {
    Rule::Relation {
        condition,
        per: Vec::new(),
    }
}

pub(super) fn rules(condition: Formula) -> Vec<Rule> {
    let Formula::Call(function, arguments) = &condition else {
        return vec![relation(condition)];
    };
    match (function.name, arguments.as_slice()) {
        ("AND", _) => {
            return arguments
                .iter()
                .cloned()
                .flat_map(rules)
                .coalesce(merged)
                .collect();
        }
        ("NOT", [Formula::Call(inner, known)]) if inner.name == "COALESCE" => {
            return rules(opposite(known[0].clone()));
        }
        _ => {}
    }
    let Some((column, rest)) = arguments
        .split_first()
        .and_then(|(first, rest)| Some((column_of(first)?, rest)))
    else {
        return vec![relation(condition)];
    };
    let is_fixed = rest
        .iter()
        .all(|argument| matches!(argument, Formula::Value(_)));
    let range = |limits: Vec<Limit>| Rule::Range {
        column: column.clone(),
        limits,
    };
    vec![match (function.name, rest, literals(rest)) {
        ("NOTBLANK", ..) => Rule::Present { column },
        (">=", [limit], _) if is_fixed => range(vec![Limit::AtLeast(limit.clone())]),
        (">", [limit], _) if is_fixed => range(vec![Limit::Above(limit.clone())]),
        ("<", [limit], _) if is_fixed => range(vec![Limit::Below(limit.clone())]),
        ("<=", [limit], _) if is_fixed => range(vec![Limit::AtMost(limit.clone())]),
        ("BETWEEN", [low, high], _) if is_fixed => range(vec![
            Limit::AtLeast(low.clone()),
            Limit::AtMost(high.clone()),
        ]),
        ("=" | "IN", _, Some(values)) => Rule::Allowed { column, values },
        ("<>" | "NOTIN", _, Some(values)) => {
            let any_case = values
                .iter()
                .any(|value| value.contains(char::is_alphabetic));
            Rule::Forbidden {
                column,
                values: values
                    .into_iter()
                    .unique_by(|value| value.trim().to_lowercase())
                    .collect(),
                within: false,
                any_case,
            }
        }
        ("LACKS", _, Some(values)) => Rule::Forbidden {
            column,
            values,
            within: true,
            any_case: true,
        },
        _ => return vec![relation(condition)],
    }]
}

#[expect(clippy::result_large_err, reason = "`coalesce` asks for this shape")]
fn merged(a: Rule, b: Rule) -> Result<Rule, (Rule, Rule)> {
    match (a, b) {
        (
            Rule::Range { column, limits },
            Rule::Range {
                column: other,
                limits: more,
            },
        ) if column == other => Ok(Rule::Range {
            column,
            limits: [limits, more].concat(),
        }),
        pair => Err(pair),
    }
}
