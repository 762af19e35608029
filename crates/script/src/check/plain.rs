//! The plainest rules that say that a condition holds on every row.

use itertools::Itertools;

use super::kinds::{Allowed, Forbidden, HasFormat, Present, Range, Relation, Rows};
use super::{Format, Limit, Rule};
use crate::{Formula, Function, Value};

impl Rule {
    /// One rule for each part of an `AND`. Summaries in the condition are over each group of `per`.
    pub fn of_condition(condition: Formula, per: &[String]) -> Vec<Rule> {
        if let Formula::Call(Function::And, parts) = condition {
            let rules = |part| Rule::of_condition(part, per);
            return parts.into_iter().flat_map(rules).collect();
        }
        let plain = plain_rule(&condition).filter(|_| per.is_empty());
        let per = per.to_vec();
        vec![plain.unwrap_or(Relation { condition, per }.into())]
    }
}

fn plain_rule(condition: &Formula) -> Option<Rule> {
    let Formula::Call(function, arguments) = condition else {
        return None;
    };
    let (subject, values) = arguments.split_first()?;
    let literals: Vec<&Value> = values
        .iter()
        .map(|value| {
            if let Formula::Value(value) = value {
                Some(value)
            } else {
                None
            }
        })
        .collect::<Option<_>>()?;
    let texts = literals
        .iter()
        .all(|value| matches!(value, Value::Text(_)))
        .then(|| {
            literals
                .iter()
                .map(|value| value.as_text().into_owned())
                .collect_vec()
        });
    let limits = match (function, values) {
        (Function::Greater, [limit]) => vec![Limit::Above(limit.clone())],
        (Function::GreaterOrEqual, [limit]) => vec![Limit::AtLeast(limit.clone())],
        (Function::Less, [limit]) => vec![Limit::Below(limit.clone())],
        (Function::LessOrEqual, [limit]) => vec![Limit::AtMost(limit.clone())],
        (Function::Between, [low, high]) => {
            vec![Limit::AtLeast(low.clone()), Limit::AtMost(high.clone())]
        }
        (Function::Equal, [limit]) if texts.is_none() && !matches!(subject, Formula::Column(_)) => {
            vec![Limit::Exactly(limit.clone())]
        }
        _ => Vec::new(),
    };
    let column = subject
        .columns()
        .first()
        .map(|name| (*name).to_owned())
        .unwrap_or_default();
    Some(match (subject, function, texts) {
        (Formula::Call(Function::Rows, _), ..) if !limits.is_empty() => Rows { limits }.into(),
        (Formula::Call(Function::Len, inner), ..)
            if matches!(inner[..], [Formula::Column(_)]) && limits.len() == 1 =>
        {
            let length = u16::try_from(literals[0].as_i64()?).ok()?;
            let format = match limits[0] {
                Limit::Exactly(_) => Format::Length(length),
                Limit::AtMost(_) => Format::Longest(length),
                Limit::AtLeast(_) => Format::Shortest(length),
                _ => return None,
            };
            HasFormat { column, format }.into()
        }
        (Formula::Column(_), ..) if !limits.is_empty() => Range { column, limits }.into(),
        (Formula::Column(_), Function::NotBlank, _) => Present { column }.into(),
        (Formula::Column(_), Function::Equal | Function::In, Some(values)) => {
            Allowed { column, values }.into()
        }
        (Formula::Column(_), Function::NotEqual | Function::NotIn, Some(values)) => Forbidden {
            column,
            values,
            within: false,
            any_case: true,
        }
        .into(),
        (Formula::Column(_), Function::Lacks, Some(values)) => Forbidden {
            column,
            values,
            within: true,
            any_case: false,
        }
        .into(),
        _ => return None,
    })
}
