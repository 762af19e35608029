//! The plainest rules that say that a test holds, or fails, on every row.

use itertools::Itertools;
use reins_intent::{Kind, Node};
use reins_script::Formula;
use reins_script::check::Rule;
use reins_script::check::kinds::{Found, HasFormat, HasType, Present};
use reins_script::formula::opposite;
use reins_script::steps::Target;

use super::test::format_of;
use super::{Lowering, doubt};
use crate::profile::{Nature, Profile};
use crate::refusal::{Failure, Lowered};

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
            self.step.is_partly_checked = true;
            return Ok(Vec::new());
        }
        Ok(self.rules_of(if holds {
            condition
        } else {
            opposite(condition)
        }))
    }

    pub(super) fn rules_of(&self, condition: Formula) -> Vec<Rule> {
        Rule::of_condition(condition, self.step.per.as_deref().unwrap_or_default())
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
