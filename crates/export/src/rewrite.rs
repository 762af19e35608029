//! Functions that the targets lack, in terms of those that they have.

use itertools::Itertools;
use reins_script::{Formula, Problem, Type};

use crate::frame::Frame;
use crate::writer::Writer;

/// A formula of the shared rules, with `a`, `b` and `c` filled in.
pub(crate) fn applied(rule: &str, arguments: &[Formula]) -> Result<Formula, Problem> {
    let argument = |name: &str| {
        "abc"
            .find(name)
            .and_then(|index| arguments.get(index))
            .cloned()
            .unwrap_or_default()
    };
    Ok(rule.parse::<Formula>()?.map_columns(&argument))
}

/// A balanced tree, because Python and DuckDB refuse deep nesting and a table may have many columns.
fn chained(function: &str, items: Vec<Formula>) -> Formula {
    items
        .into_iter()
        .tree_reduce(|a, b| a.then(function, [b]))
        .unwrap_or_default()
}

/// A summary of the cells of one row, from plain arithmetic and logic.
fn across_row(name: &str, arguments: &[Formula]) -> Result<Option<Formula>, Problem> {
    let each = |rule: &str| -> Result<Vec<Formula>, Problem> {
        arguments
            .iter()
            .map(|argument| applied(rule, std::slice::from_ref(argument)))
            .collect()
    };
    let call = |name: &str| Formula::call(name, arguments.to_vec());
    let if_any = |result: Formula| {
        call("COUNT")
            .then(">", [Formula::count(0)])
            .then("IF", [result])
    };
    Ok(Some(match name {
        "BLANKCOUNT" => chained("+", each("N(ISBLANK(a))")?),
        "BLANKSHARE" => call("BLANKCOUNT").then("/", [Formula::count(arguments.len())]),
        "COUNT" => chained("+", each("N(NOTBLANK(a))")?),
        "COUNTIF" => chained("+", each("IF(a, 1, 0)")?),
        "SUM" => if_any(chained("+", each("COALESCE(a, 0)")?)),
        "PRODUCT" => if_any(chained("*", each("COALESCE(a, 1)")?)),
        "AVERAGE" => call("SUM").then("/", [call("COUNT")]),
        "FIRST" => call("COALESCE"),
        "LAST" => Formula::call("COALESCE", arguments.iter().rev().cloned()),
        "ANY" => Formula::any(each("COALESCE(a, false)")?),
        "ALL" => Formula::all(each("COALESCE(a, false)")?),
        _ => return Ok(None),
    }))
}

impl Writer<'_> {
    pub fn shared_rule(
        &self,
        name: &str,
        arguments: &[Formula],
    ) -> Result<Option<Formula>, Problem> {
        self.shared
            .get(format!("{name}/{}", arguments.len()).as_str())
            .map(|rule| applied(rule, arguments))
            .transpose()
    }

    /// The call in terms of simpler functions, if the targets have none for it.
    pub fn rewritten(
        &self,
        frame: &Frame,
        name: &str,
        arguments: &[Formula],
    ) -> Result<Option<Formula>, Problem> {
        if let Some(simpler) = across_row(name, arguments)? {
            return Ok(Some(simpler));
        }
        let call = |name: &str| Formula::call(name, arguments.to_vec());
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
        Ok(Some(match (name, arguments) {
            ("ISBLANK", [Formula::Column(column)])
                if frame
                    .column(column)
                    .is_ok_and(|held| held.spelling.is_some() && held.kind != Type::Text) =>
            {
                call("ISNA")
            }
            ("TEXTJOIN", [separator, texts @ ..])
                if texts.len() > 1 && texts.contains(&Formula::BLANK) =>
            {
                let present = texts
                    .iter()
                    .filter(|text| **text != Formula::BLANK)
                    .cloned();
                separator
                    .clone()
                    .then(name, present.pad_using(1, |_| Formula::BLANK))
            }
            ("NOTIN", _) => call("IN").fails(),
            ("IN", [value, choices @ ..])
                if is_day(0)
                    || choices.iter().any(
                        |choice| !matches!(choice, Formula::Value(value) if !value.is_blank()),
                    ) =>
            {
                Formula::any(
                    choices
                        .iter()
                        .map(|choice| value.clone().then("=", [choice.clone()])),
                )
            }
            ("SWITCH", [value, cases @ ..]) => {
                let tested = |pair: &[Formula]| match pair {
                    [case, then] => vec![
                        value.clone().then("<>", [case.clone()]).then("NOT", []),
                        then.clone(),
                    ],
                    otherwise => otherwise.to_vec(),
                };
                Formula::call("IF", cases.chunks(2).flat_map(tested))
            }

            ("-", _) if is_day(0) && is_day(1) => {
                applied(r#"DATEDIF(b, a, "seconds") / 86400"#, arguments)?
            }
            ("-", _) if is_day(0) => applied("a + (0 - b)", arguments)?,
            ("+", _) if is_day(1) && !is_day(0) => applied("b + a", arguments)?,
            ("+", _) if kinds[0] == Some(Type::Date) => {
                applied(r#"DATEADD(a, INT(b), "days")"#, arguments)?
            }
            ("+", _) if is_day(0) => {
                applied(r#"DATEADD(a, ROUND(b * 86400), "seconds")"#, arguments)?
            }
            _ => return self.shared_rule(name, arguments),
        }))
    }
}
