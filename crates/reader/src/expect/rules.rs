//! From a condition that every row is to meet to the plainest rules that say so.

use itertools::Itertools;
use reins_script::check::{Limit, Rule, kinds};
use reins_script::{Formula, Function, Value};

use crate::condition::opposite_of;

/// The condition that is false exactly where this one is true. Unknown stays unknown.
pub(super) fn opposite(condition: Formula) -> Formula {
    let Formula::Call(function, arguments) = &condition else {
        return condition.then(Function::Not, []);
    };

    match (*function, arguments.as_slice(), opposite_of(*function)) {
        (_, _, Some(twin)) => Formula::call(twin, arguments.clone()),
        (Function::Or, ..) => Formula::all(arguments.iter().cloned().map(opposite)),
        (Function::Not, [Formula::Call(Function::Coalesce, known)], _) => known[0].clone(),
        (Function::Not, [inner], _) => inner.clone(),
        _ => condition.then(Function::Not, []),
    }
}

/// The column that a formula reads, if it does no more than take the number or date out of it.
fn column_of(formula: &Formula) -> Option<String> {
    match formula {
        Formula::Column(name) => Some(name.clone()),
        Formula::Call(Function::NumberIn, arguments) => column_of(arguments.first()?),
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
    Rule::Relation(kinds::Relation {
        condition,
        per: Vec::new(),
    })
}

pub(super) fn rules(condition: Formula) -> Vec<Rule> {
    let Formula::Call(function, arguments) = &condition else {
        return vec![relation(condition)];
    };
    match (*function, arguments.as_slice()) {
        (Function::And, _) => {
            return arguments
                .iter()
                .cloned()
                .flat_map(rules)
                .coalesce(merged)
                .collect();
        }
        (Function::Not, [Formula::Call(Function::Coalesce, known)]) => {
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
    let range = |limits: Vec<Limit>| {
        Rule::Range(kinds::Range {
            column: column.clone(),
            limits,
        })
    };
    vec![match (*function, rest, literals(rest)) {
        (Function::NotBlank, ..) => Rule::Present(kinds::Present { column }),
        (Function::GreaterOrEqual, [limit], _) if is_fixed => {
            range(vec![Limit::AtLeast(limit.clone())])
        }
        (Function::Greater, [limit], _) if is_fixed => range(vec![Limit::Above(limit.clone())]),
        (Function::Less, [limit], _) if is_fixed => range(vec![Limit::Below(limit.clone())]),
        (Function::LessOrEqual, [limit], _) if is_fixed => {
            range(vec![Limit::AtMost(limit.clone())])
        }
        (Function::Between, [low, high], _) if is_fixed => range(vec![
            Limit::AtLeast(low.clone()),
            Limit::AtMost(high.clone()),
        ]),
        (Function::Equal | Function::In, _, Some(values)) => {
            Rule::Allowed(kinds::Allowed { column, values })
        }
        (Function::NotEqual | Function::NotIn, _, Some(values)) => {
            let any_case = values
                .iter()
                .any(|value| value.contains(char::is_alphabetic));
            Rule::Forbidden(kinds::Forbidden {
                column,
                values: values
                    .into_iter()
                    .unique_by(|value| value.trim().to_lowercase())
                    .collect(),
                within: false,
                any_case,
            })
        }
        (Function::Lacks, _, Some(values)) => Rule::Forbidden(kinds::Forbidden {
            column,
            values,
            within: true,
            any_case: true,
        }),
        _ => return vec![relation(condition)],
    }]
}

#[expect(clippy::result_large_err, reason = "`coalesce` asks for this shape")]
fn merged(a: Rule, b: Rule) -> Result<Rule, (Rule, Rule)> {
    match (a, b) {
        (
            Rule::Range(kinds::Range { column, limits }),
            Rule::Range(kinds::Range {
                column: other,
                limits: more,
            }),
        ) if column == other => Ok(Rule::Range(kinds::Range {
            column,
            limits: [limits, more].concat(),
        })),
        pair => Err(pair),
    }
}
