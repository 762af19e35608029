//! Functions that the targets lack, in terms of those that they have.

use itertools::Itertools;
use reins_script::live::LiveDay;
use reins_script::{Formula, Function, Problem, Type};

use crate::frame::Frame;
use crate::writer::Writer;

/// A formula of the shared rules, with `a` to `d` filled in.
pub(crate) fn apply_rule(rule: &str, arguments: &[Formula]) -> Result<Formula, Problem> {
    let argument = |name: &str| {
        "abcd"
            .find(name)
            .and_then(|index| arguments.get(index))
            .cloned()
            .unwrap_or_default()
    };
    Ok(rule.parse::<Formula>()?.map_columns(&argument))
}

/// A balanced tree, because Python and DuckDB refuse deep nesting and a table may have many columns.
fn chain_calls(function: Function, items: Vec<Formula>) -> Formula {
    items
        .into_iter()
        .tree_reduce(|a, b| a.then(function, [b]))
        .unwrap_or_default()
}

/// A summary of the cells of one row, from plain arithmetic and logic.
fn across_row(function: Function, arguments: &[Formula]) -> Result<Option<Formula>, Problem> {
    let each = |rule: &str| -> Result<Vec<Formula>, Problem> {
        arguments
            .iter()
            .map(|argument| apply_rule(rule, std::slice::from_ref(argument)))
            .collect()
    };
    let call = |function: Function| Formula::call(function, arguments.to_vec());
    let if_any = |result: Formula| {
        call(Function::Count)
            .then(Function::Greater, [Formula::count(0)])
            .then(Function::If, [result])
    };
    Ok(Some(match function {
        Function::BlankCount => chain_calls(Function::Add, each("N(ISBLANK(a))")?),
        Function::BlankShare => {
            call(Function::BlankCount).then(Function::Divide, [Formula::count(arguments.len())])
        }
        Function::Count => chain_calls(Function::Add, each("N(NOTBLANK(a))")?),
        Function::CountIf => chain_calls(Function::Add, each("IF(a, 1, 0)")?),
        Function::Sum => if_any(chain_calls(Function::Add, each("COALESCE(a, 0)")?)),
        Function::Product => if_any(chain_calls(Function::Multiply, each("COALESCE(a, 1)")?)),
        Function::Average => call(Function::Sum).then(Function::Divide, [call(Function::Count)]),
        Function::First => call(Function::Coalesce),
        Function::Last => Formula::call(Function::Coalesce, arguments.iter().rev().cloned()),
        Function::Any => Formula::any(each("COALESCE(a, false)")?),
        Function::All => Formula::all(each("COALESCE(a, false)")?),
        _ => return Ok(None),
    }))
}

impl Writer<'_> {
    pub fn shared_rule(
        &self,
        function: Function,
        arguments: &[Formula],
    ) -> Result<Option<Formula>, Problem> {
        self.shared
            .get(format!("{function}/{}", arguments.len()).as_str())
            .map(|rule| apply_rule(rule, arguments))
            .transpose()
    }

    /// The call in terms of simpler functions, if the targets have none for it.
    pub fn rewrite(
        &self,
        frame: &Frame,
        function: Function,
        arguments: &[Formula],
    ) -> Result<Option<Formula>, Problem> {
        if let Some(simpler) = across_row(function, arguments)? {
            return Ok(Some(simpler));
        }
        let call = |function: Function| Formula::call(function, arguments.to_vec());
        let kinds: Vec<Option<Type>> = arguments
            .iter()
            .map(|argument| frame.kind(argument))
            .collect::<Result<_, _>>()?;
        let is_day = |index: usize| {
            kinds
                .get(index)
                .copied()
                .flatten()
                .is_some_and(Type::is_day)
        };
        Ok(Some(match (function, arguments) {
            (Function::IsBlank, [Formula::Column(column)])
                if frame
                    .column(column)
                    .is_ok_and(|held| held.spelling.is_some() && held.kind != Type::Text) =>
            {
                call(Function::IsNa)
            }
            (Function::TextJoin, [separator, texts @ ..])
                if texts.len() > 1 && texts.contains(&Formula::BLANK) =>
            {
                let present = texts
                    .iter()
                    .filter(|text| **text != Formula::BLANK)
                    .cloned();
                separator
                    .clone()
                    .then(function, present.pad_using(1, |_| Formula::BLANK))
            }
            (Function::Live, [date, ..]) => match LiveDay::of(&call(function)) {
                Some(LiveDay::TODAY) => return Ok(None),
                Some(day) => {
                    day.counted_from(date.clone().then(function, [Formula::value("today")]))
                }
                None => date.clone(),
            },
            (Function::NotIn, _) => call(Function::In).fails(),
            (Function::In, [value, choices @ ..])
                if is_day(0)
                    || choices.iter().any(
                        |choice| !matches!(choice, Formula::Value(value) if !value.is_blank()),
                    ) =>
            {
                Formula::any(
                    choices
                        .iter()
                        .map(|choice| value.clone().then(Function::Equal, [choice.clone()])),
                )
            }
            (Function::Switch, [value, cases @ ..]) => {
                let tested = |pair: &[Formula]| match pair {
                    [case, then] => vec![
                        value
                            .clone()
                            .then(Function::NotEqual, [case.clone()])
                            .then(Function::Not, []),
                        then.clone(),
                    ],
                    otherwise => otherwise.to_vec(),
                };
                Formula::call(Function::If, cases.chunks(2).flat_map(tested))
            }

            (Function::Subtract, _) if is_day(0) && is_day(1) => {
                apply_rule(r#"DATEDIF(b, a, "seconds") / 86400"#, arguments)?
            }
            (Function::Subtract, _) if is_day(0) => apply_rule("a + (0 - b)", arguments)?,
            (Function::Add, _) if is_day(1) && !is_day(0) => apply_rule("b + a", arguments)?,
            (Function::Add, _) if kinds[0] == Some(Type::Date) => {
                apply_rule(r#"DATEADD(a, INT(b), "days")"#, arguments)?
            }
            (Function::Add, _) if is_day(0) => {
                apply_rule(r#"DATEADD(a, ROUND(b * 86400), "seconds")"#, arguments)?
            }
            _ => return self.shared_rule(function, arguments),
        }))
    }
}
