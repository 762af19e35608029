//! "Old", "long" and "expensive" give a direction but no limit, so the limit is a question.

use itertools::Itertools;
use reins_script::{Function, Value};
use rust_decimal::Decimal;
use rust_decimal::prelude::FromPrimitive;

use super::Window;
use super::atom::{Atom, Test};
use super::operand::number;
use crate::choice::literal_in;
use crate::clause::Clause;
use crate::profile::Profile;
use crate::sense::Sense::*;
use crate::token::Literal;

impl<'a> Clause<'a> {
    pub(super) fn vague(&mut self, at: usize, window: &Window<'a>) -> Option<Atom<'a>> {
        let sense = [Old, Recent, Large, Small, Much]
            .into_iter()
            .find(|sense| self.is(at, *sense) && !self.is_name(at))?;
        if self.term(at).word == "top"
            && (self.term(at + 1).literal().is_some() || self.is(at + 1, Few))
            || self.is_any(self.next(at), &[To, First])
        {
            return None;
        }
        let (of_age, word) = (matches!(sense, Old | Recent), &self.term(at).text);
        let suggested = self
            .linked(at)
            .into_iter()
            .filter(|column| column.is_ordered())
            .collect_vec();
        self.mark(at);
        let column = match self.column_in(window.range.clone(), Profile::is_ordered) {
            Some(column) => column,
            None if self.has_unknown() => return None,
            None => {
                let fitting = self.sheet().such(if of_age {
                    Profile::is_when
                } else {
                    Profile::is_measure
                });
                self.pick(
                    &format!("Which column tells what is “{word}”?"),
                    if suggested.is_empty() {
                        fitting
                    } else {
                        suggested
                    },
                )?
            }
        };
        self.accept(&[Deed]);
        let upward = if of_age {
            (sense == Recent) == column.is_when()
        } else {
            sense != Small
        };
        let question = format!("What counts as “{word}”?");
        let limits = limits(column, upward);
        let test = if column.is_date() && limits.len() < 2 {
            self.month_limit(&question, column, upward)?
        } else {
            self.guessed.extend((limits.len() < 2).then_some(at));
            self.number_limit(&question, column, upward, limits)?
        };
        Some(Atom::new(column, test))
    }

    /// Dates within a year or two are cut at the start of a month.
    fn month_limit(&mut self, question: &str, column: &Profile, upward: bool) -> Option<Test> {
        let starts = column
            .sorted()
            .iter()
            .filter_map(|value| chrono::Datelike::with_day(&value.as_date()?, 1));
        let mut days = starts.dedup().skip(1).collect_vec();
        if upward {
            days.reverse();
        }
        let function = if upward {
            Function::GreaterOrEqual
        } else {
            Function::Less
        };
        let label = |day: &chrono::NaiveDate| {
            format!(
                "{} {} {}",
                column.name,
                phrase(function, true),
                day.format("%B %Y")
            )
        };
        let day = self.choose_or(
            question,
            days.into_iter().map(|day| (label(&day), day)),
            |answer| answer.trim().parse().ok(),
        )?;
        self.strain += 40;
        Some(Test::Compare(
            function,
            self.dates(column)?,
            reins_script::Formula::Value(Value::Date(day)),
        ))
    }

    fn number_limit(
        &mut self,
        question: &str,
        column: &Profile,
        upward: bool,
        limits: Vec<(Function, Decimal)>,
    ) -> Option<Test> {
        let key = if column.is_date() {
            self.dates(column)?.then(Function::Year, [])
        } else {
            column.value()
        };
        let options = limits.into_iter().map(|(function, limit)| {
            (
                format!(
                    "{} {} {limit}",
                    column.name,
                    phrase(function, column.is_when())
                ),
                (function, limit),
            )
        });
        let typed = |answer: &str| match literal_in(answer)? {
            Literal::Number(limit) | Literal::Percent(limit) => {
                Some((comparison_in(answer, upward), limit))
            }
            _ => None,
        };
        let (function, limit) = self.choose_or(question, options, typed)?;
        self.strain += 20;
        Some(Test::Compare(function, key, number(limit)))
    }
}

fn phrase(function: Function, is_when: bool) -> &'static str {
    match (function, is_when) {
        (Function::Greater, _) => "above",
        (Function::GreaterOrEqual, true) => "in or after",
        (Function::GreaterOrEqual, false) => "at least",
        (_, true) => "before",
        (_, false) => "below",
    }
}

fn comparison_in(answer: &str, upward: bool) -> Function {
    let tokens = crate::token::tokenise(answer);
    let pairs = tokens
        .windows(2)
        .map(|pair| format!("{} {}", pair[0].word, pair[1].word));
    let phrases = pairs
        .chain(tokens.iter().map(|token| token.word.clone()))
        .filter_map(|phrase| crate::lexicon::LEXICON.entry(&phrase));
    let inclusive = phrases
        .flat_map(|entry| &entry.senses)
        .any(|sense| matches!(sense, AtLeast | AtMost | OrMore | OrLess));
    [
        [Function::Less, Function::LessOrEqual],
        [Function::Greater, Function::GreaterOrEqual],
    ][usize::from(upward)][usize::from(inclusive)]
}

/// Round numbers that cut the column at different places, the roundest first.
fn limits(column: &Profile, upward: bool) -> Vec<(Function, Decimal)> {
    let as_number = |value: &Value| {
        value
            .as_f64()
            .or_else(|| Some(chrono::Datelike::year(&value.as_date()?).into()))
    };
    let values = column.sorted().iter().filter_map(as_number).collect_vec();
    let Some((low, high)) = values
        .first()
        .zip(values.last())
        .filter(|(low, high)| low < high)
    else {
        return Vec::new();
    };
    let function = if !upward {
        Function::Less
    } else if column.is_when() {
        Function::GreaterOrEqual
    } else {
        Function::Greater
    };
    let kept = |limit: f64| {
        values
            .iter()
            .filter(|value| {
                if !upward {
                    **value < limit
                } else {
                    **value > limit || function == Function::GreaterOrEqual && **value == limit
                }
            })
            .count()
    };
    let magnitude = 10f64.powf((high - low).log10().ceil());
    let steps = [1.0, 0.5, 0.1, 0.05, 0.01, 0.005, 0.001]
        .map(|share| share * magnitude)
        .into_iter()
        .filter(|step| *step >= 1.0 || values.iter().any(|value| value.fract() != 0.0));
    let multiples = |step: f64| {
        ((low / step).ceil() as i64..=(high / step).floor() as i64)
            .map(move |times| times as f64 * step)
    };
    let useful = steps
        .flat_map(multiples)
        .filter(|limit| kept(*limit) > 0 && kept(*limit) * 10 <= values.len() * 7);
    let chosen = useful
        .unique_by(|limit| kept(*limit))
        .take(6)
        .sorted_by_key(|limit| (kept(*limit) * 3).abs_diff(values.len()));
    chosen
        .filter_map(|limit| Some((function, Decimal::from_f64(limit)?.round_dp(8).normalize())))
        .collect()
}
