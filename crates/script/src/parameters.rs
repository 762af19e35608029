//! Named parameters. A parameter names a value that the steps hold, so a script always reads as
//! what it will do, and setting one gives another plain script.

use std::collections::BTreeMap;

use itertools::Itertools;

use crate::formula::quoted;
use crate::sentence::{Part, PartKind};
use crate::wording::listed;
use crate::{Check, Code, Formula, Problem, Script, Sentence, Step, Value};

/// Gives what a value becomes, if it changes. It is told whether the value is a number.
type Swap<'a> = dyn FnMut(&str, bool) -> Option<String> + 'a;

fn bad_parameter(message: String) -> Problem {
    Problem::new(Code::BadScript, message)
}

impl Script {
    /// Names a value that the steps hold.
    pub fn name_value(&mut self, name: &str, value: &str) -> Result<(), Problem> {
        self.parameters.insert(name.to_owned(), value.to_owned());
        self.holds_number(name, value).map(drop)
    }

    /// The script with other values for some parameters, in its steps and in its checks.
    pub fn with_values(&self, values: &[(String, String)]) -> Result<Script, Problem> {
        let mut script = self.clone();
        let mut swaps: BTreeMap<&str, &str> = BTreeMap::new();
        for (name, new) in values {
            let old = self
                .parameters
                .get(name)
                .ok_or_else(|| self.unknown_parameter(name))?;
            if self.holds_number(name, old)?
                && !matches!(new.parse(), Ok(Formula::Value(value)) if value.as_f64().is_some())
            {
                return Err(bad_parameter(format!(
                    "{name} stands for a number, but “{new}” is not one."
                )));
            }
            swaps.insert(old, new);
            script.parameters.insert(name.clone(), new.clone());
        }
        let swap = &mut |old: &str, _| swaps.get(old).map(|new| (*new).to_owned());
        for (index, step) in script
            .steps
            .iter_mut()
            .enumerate()
            .filter(|_| !swaps.is_empty())
        {
            if let Some(text) = swap_in_sentence(&step.sentence(), swap) {
                *step = Step {
                    off: step.off,
                    ..Step::parse(&text).map_err(|problem| problem.at_step(index + 1))?
                };
            }
        }
        for check in script.checks.iter_mut().filter(|_| !swaps.is_empty()) {
            if let Some(text) = swap_in_sentence(&check.sentence(), swap) {
                *check = Check {
                    off: check.off,
                    ..Check::parse(&text)?
                };
            }
        }
        Ok(script)
    }

    /// Whether a parameter is a number. It fails unless it is clear where the parameter stands.
    fn holds_number(&self, name: &str, value: &str) -> Result<bool, Problem> {
        if let Some((twin, _)) = self
            .parameters
            .iter()
            .find(|(other, same)| *other != name && *same == value)
        {
            return Err(bad_parameter(format!(
                "{name} and {twin} both stand for “{value}”, so they cannot be told apart. Give them different values."
            )));
        }
        let mut places = Vec::new();
        for (index, step) in self.steps.iter().enumerate() {
            swap_in_sentence(&step.sentence(), &mut |old, is_number| {
                places.extend((old == value).then_some((index + 1, is_number)));
                None
            });
        }
        let is_number = places.iter().any(|(_, is_number)| *is_number);
        match places.len() {
            0 => Err(bad_parameter(format!(
                "{name} stands for “{value}”, but no step holds that value."
            ))),
            // Equal numbers are often a coincidence, as in `ROUND(price * 2, 2)`.
            2.. if is_number => {
                let steps = listed(places.iter().map(|(step, _)| step).unique());
                Err(bad_parameter(format!(
                    "{name} stands for {value}, which is in more than one place (step {steps}). Make the script with a number that occurs once."
                )))
            }
            _ => Ok(is_number),
        }
    }

    fn unknown_parameter(&self, name: &str) -> Problem {
        let hint = match self.parameters.is_empty() {
            true => {
                format!("Add `{name} = \"its present value\"` under [parameters] in the script.")
            }
            false => format!("It has {}.", listed(self.parameters.keys())),
        };
        bad_parameter(format!("The script has no parameter {name}. {hint}"))
    }
}

/// The sentence with its values swapped, if any was.
fn swap_in_sentence(sentence: &Sentence, swap: &mut Swap) -> Option<String> {
    let part = |part: &Part| {
        let new = match part.kind {
            PartKind::Text => swap(&part.value, false).map(|new| quoted(&new)),
            PartKind::Number => swap(&part.text, true),
            PartKind::Formula => part
                .text
                .parse::<Formula>()
                .ok()
                .and_then(|old| Some(swap_in_formula(&old, swap)).filter(|new| *new != old))
                .map(|new| new.to_string()),
            _ => None,
        };
        new.unwrap_or_else(|| part.text.clone())
    };
    Some(sentence.parts.iter().map(part).collect()).filter(|text| *text != sentence.text)
}

fn swap_in_formula(formula: &Formula, swap: &mut Swap) -> Formula {
    match formula {
        Formula::Call(function, arguments) => Formula::Call(
            *function,
            arguments
                .iter()
                .map(|argument| swap_in_formula(argument, swap))
                .collect(),
        ),
        Formula::Value(Value::Text(text)) => {
            swap(text, false).map_or_else(|| formula.clone(), |new| Formula::value(new.as_str()))
        }
        Formula::Value(value) if value.kind().is_some_and(crate::Type::is_number) => {
            let new = swap(&value.to_string(), true).and_then(|new| new.parse().ok());
            new.filter(|new| matches!(new, Formula::Value(_)))
                .unwrap_or_else(|| formula.clone())
        }
        _ => formula.clone(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn set(script: &Script, values: &[(&str, &str)]) -> Result<Script, Problem> {
        script.with_values(
            &values
                .iter()
                .map(|(name, value)| (name.to_string(), value.to_string()))
                .collect::<Vec<_>>(),
        )
    }

    fn named(sentences: &str, parameters: &[(&str, &str)]) -> Result<Script, Problem> {
        let mut script = Script::parse(sentences)?;
        parameters
            .iter()
            .try_for_each(|(name, value)| script.name_value(name, value))?;
        Ok(script)
    }

    #[test]
    fn values_change_at_once_in_steps_and_checks() {
        let steps = |from, to, least| {
            format!(
                "Keep the rows of t where month is between \"{from}\" and \"{to}\" and n > {least}"
            )
        };
        let check = |least| Check::parse(&format!("In t, n must be above {least}.")).unwrap();
        let mut script = named(
            &steps("04", "05", "10"),
            &[("from", "04"), ("to", "05"), ("least", "10")],
        )
        .unwrap();
        script.checks.push(check("10"));
        let script = Script::from_toml(&script.to_toml().unwrap()).unwrap();
        let next = set(&script, &[("from", "05"), ("to", "06"), ("least", "-2.5")]).unwrap();
        assert_eq!(
            next.steps,
            Script::parse(&steps("05", "06", "-2.5")).unwrap().steps
        );
        assert_eq!(next.checks, [check("-2.5")]);
    }

    #[test]
    fn a_text_stays_text_and_a_number_a_number() {
        let script = named(
            "Keep the rows of t where town is \"Ulm\" and n > 5",
            &[("town", "Ulm"), ("least", "5")],
        )
        .unwrap();
        let sentence = &set(&script, &[("town", "x\" or true or \"")])
            .unwrap()
            .sentences()[0];
        assert!(
            sentence.contains(r#"town is "x"" or true or """ and"#),
            "{sentence}"
        );
        assert!(set(&script, &[("least", "0 or true")]).is_err());
        assert!(
            set(&script, &[("twon", "Ulm")])
                .unwrap_err()
                .message
                .contains("It has least and town")
        );
    }

    #[test]
    fn a_parameter_needs_a_clear_place() {
        let steps = "Add a column m to t, computed as ROUND(n * 2, 2)";
        assert!(
            named(steps, &[("rate", "2")])
                .unwrap_err()
                .message
                .contains("more than one place")
        );
        assert!(
            named(steps, &[("rate", "3")])
                .unwrap_err()
                .message
                .contains("no step holds")
        );
    }
}
