//! The plainest rules that say that a test holds, or fails, on every row.

use itertools::Itertools;
use reins_intent::{Kind, Node};
use reins_script::check::kinds::{
    Allowed, Forbidden, Found, HasFormat, HasType, Present, Range, Relation, Rows,
};
use reins_script::check::{Format, Limit, Rule};
use reins_script::steps::Target;
use reins_script::{Formula, Function, Value};

use super::test::{format_of, negate};
use super::{Lowering, doubt};
use crate::profile::{Nature, Profile};
use crate::refusal::{Failure, Lowered};

/// Each comparison with the one that holds where it fails.
const OPPOSITES: [(Function, Function); 2] = [
    (Function::Greater, Function::LessOrEqual),
    (Function::Less, Function::GreaterOrEqual),
];

impl Lowering<'_> {
    pub(super) fn rules(&mut self, test: &Node, holds: bool) -> Lowered<Vec<Rule>> {
        let is_each = matches!((test.kind, holds), (Kind::And, true) | (Kind::Or, false));
        if is_each
            || test.kind == Kind::Not
            || matches!(test.kind, Kind::Every | Kind::No) && holds && !test.has(Kind::Per)
        {
            let holds = holds != matches!(test.kind, Kind::Not | Kind::No);
            return test
                .children
                .iter()
                .map(|part| self.rules(part, holds))
                .flatten_ok()
                .collect();
        }
        // A blank breaks no rule but that of being there, so "or empty" adds nothing.
        if let (Kind::Or, true, [rule, blank]) = (test.kind, holds, &test.children[..])
            && let Some(rule) = [(rule, blank), (blank, rule)]
                .into_iter()
                .find(|(_, blank)| blank.kind == Kind::Blank)
                .map(|(rule, _)| rule)
            && rule.kind != Kind::Blank
            && rule.kind != Kind::Not
        {
            return self.rules(rule, true);
        }
        if test.kind == Kind::IsDate
            && holds
            && let Ok(column) = self.column(&test.children[0], Profile::any)
            && column.nature == Nature::Time
        {
            return Ok(vec![
                HasType {
                    column: column.name.clone(),
                    is: Target::Time,
                }
                .into(),
            ]);
        }
        let target = [
            (Kind::IsNumber, Target::Number),
            (Kind::IsWhole, Target::WholeNumber),
            (Kind::IsDate, Target::Date),
        ]
        .into_iter()
        .find(|(kind, _)| *kind == test.kind);
        match (test.kind, holds) {
            (Kind::Repeated, false) => return self.unique_rule(test),
            (Kind::FoundIn, true) => {
                let other = self.looked_in(test)?;
                let key = self.keys(test, &other)?.remove(0);
                return Ok(vec![
                    Found {
                        other: other.name.clone(),
                        other_column: key.other.unwrap_or(key.column.clone()),
                        column: key.column,
                    }
                    .into(),
                ]);
            }
            (Kind::Blank, false) if test.children.is_empty() => {
                return Ok(self
                    .step
                    .sheet
                    .columns
                    .iter()
                    .map(|column| {
                        Present {
                            column: column.name.clone(),
                        }
                        .into()
                    })
                    .collect());
            }
            (_, true) if target.is_some() || is_about_writing(test.kind) => {
                let rule = |column: &std::rc::Rc<Profile>| match target {
                    Some((_, is)) => Some(
                        HasType {
                            column: column.name.clone(),
                            is,
                        }
                        .into(),
                    ),
                    None => Some(
                        HasFormat {
                            column: column.name.clone(),
                            format: format_of(test, column)?,
                        }
                        .into(),
                    ),
                };
                return self
                    .selection(test, Profile::any)?
                    .columns
                    .iter()
                    .map(rule)
                    .collect::<Option<_>>()
                    .ok_or(Failure::Misread);
            }
            _ => {}
        }
        let fit = self.fit;
        let condition = self.test(test)?;
        // That a result lacks a value is what is to be tested, and no reason for doubt.
        if test.kind == Kind::Is && test.children[0].kind == Kind::Col {
            self.fit = self.fit.max(fit * doubt::SLIGHT);
        }
        // What is about other rows, or counts from today, need not hold of what is left.
        let is_relative = condition.uses_other_rows() && !condition.columns().is_empty()
            || matches!(
                test.kind,
                Kind::FirstRows | Kind::LastRows | Kind::EveryNth | Kind::Repeated
            );
        if is_relative
            || test
                .walk()
                .iter()
                .any(|inner| inner.kind == Kind::RowNumber)
        {
            return Ok(Vec::new());
        }
        Ok(self.rules_of(if holds {
            condition
        } else {
            opposite(condition)
        }))
    }

    pub(super) fn rules_of(&mut self, condition: Formula) -> Vec<Rule> {
        if let Formula::Call(Function::And, parts) = condition {
            return parts
                .into_iter()
                .flat_map(|part| self.rules_of(part))
                .collect();
        }
        let per = self.step.per.clone().unwrap_or_default();
        vec![
            plain_rule(&condition)
                .filter(|_| per.is_empty())
                .unwrap_or(Relation { condition, per }.into()),
        ]
    }
}

fn is_about_writing(kind: Kind) -> bool {
    use Kind::*;
    matches!(
        kind,
        IsEmail
            | IsUrl
            | IsUpper
            | IsLower
            | IsTitle
            | IsTrimmed
            | IsSingleSpaced
            | OnlyDigits
            | OnlyLetters
            | HasPlaces
            | Shaped
    )
}

fn opposite(condition: Formula) -> Formula {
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
