//! The plainest rules that say that a test holds, or fails, on every row.

use itertools::Itertools;
use reins_intent::{Kind, Node};
use reins_script::check::Rule;
use reins_script::check::kinds::{Found, HasFormat, HasType, Present};
use reins_script::formula::opposite;
use reins_script::steps::Target;
use reins_script::{Formula, Function};
use rust_decimal::Decimal;

use super::test::format_of;
use super::{Lowering, doubt};
use crate::literal::number_formula;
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
        if let (Kind::Is, true, [subject, values @ ..]) = (test.kind, holds, &test.children[..])
            && matches!(subject.kind, Kind::Col | Kind::It)
            && let Ok(column) = self.column(subject, Profile::any)
        {
            // "Y or N" is about the spelling, since every such cell says yes or no.
            if column.is_flag() && values.len() > 1 && values.iter().all(|it| it.kind == Kind::Val)
            {
                let spelt = |leaf: &Node| {
                    let own = column
                        .cells
                        .iter()
                        .find(|cell| cell.eq_ignore_ascii_case(&leaf.text));
                    Formula::value(own.unwrap_or(&leaf.text).as_str())
                };
                let listed = column.cell().then(Function::In, values.iter().map(spelt));
                return Ok(self.rules_of(listed));
            }
            if let [value] = values
                && column.is_number()
                && is_inexact(value)
            {
                let formula = self.number(value)?;
                return Ok(self.rules_of(nearly(&column, formula)));
            }
        }
        let fit = self.fit;
        let condition = self.test(test)?;
        // That a result lacks a value is what is to be tested, and no reason for doubt.
        if test.kind == Kind::Is && matches!(test.children[0].kind, Kind::Col | Kind::It) {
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
        let mut rules = Rule::of_condition(condition, self.step.per.as_deref().unwrap_or_default());
        for rule in &mut rules {
            // A word that is ruled out may start a sentence.
            if let Rule::Forbidden(forbidden) = rule {
                forbidden.any_case |= forbidden.values.concat().contains(char::is_alphabetic);
            }
        }
        rules
    }
}

/// Whether a value may have more decimals than anybody would write down.
pub(super) fn is_inexact(value: &Node) -> bool {
    let is_share = |factor: &Node| factor.kind == Kind::Val && factor.text.contains(['%', '.']);
    let has_decimals = |inner: &&Node| {
        matches!(
            inner.kind,
            Kind::Over | Kind::Percent | Kind::PercentChange | Kind::Mean | Kind::InUnit
        ) || is_share(inner)
    };
    !matches!(value.kind, Kind::Rounded | Kind::Val | Kind::If)
        && value.walk().iter().any(has_decimals)
}

/// The column equals the formula, but for rounding to the places that its cells have.
pub(super) fn nearly(column: &Profile, formula: Formula) -> Formula {
    let places = column
        .sorted()
        .iter()
        .filter_map(|value| Some(value.as_decimal()?.scale()));
    let half = Decimal::new(5, places.max().unwrap_or(2).min(2) + 1);
    let gap = column
        .cell()
        .then(Function::Subtract, [formula])
        .then(Function::Abs, []);
    gap.then(Function::LessOrEqual, [number_formula(half)])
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
            | MadeOf
    )
}
