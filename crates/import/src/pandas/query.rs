//! The expressions of `query` and `eval`, in which columns are variables.

use std::sync::LazyLock;

use regex::{Captures, Regex};

use super::frame::Frame;
use super::value::Val;
use super::{Interpreter, R, unknown};
use crate::python::{Expr, parse_expression};

/// A text, a name in backticks, a variable, or an operator that binds as `and` or `or` here.
static SPECIAL: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r#""[^"]*"|'[^']*'|`([^`]*)`|@(\w+)|[&|]"#).expect("it is a pattern")
});

impl Interpreter<'_> {
    pub(super) fn query(&mut self, frame: &Frame, text: &str) -> R {
        let mut names: Vec<(String, Val)> = vec![("index".to_owned(), Val::Index(frame.clone()))];
        for label in self.labels(frame) {
            names.push((
                label.clone(),
                self.column(frame, &label)
                    .map_or_else(Val::Unknown, Val::from),
            ));
        }
        let python = SPECIAL.replace_all(text, |found: &Captures| {
            let value = match (found.get(1), found.get(2), &found[0]) {
                (Some(label), ..) => self.column(frame, label.as_str()).map(Val::from),
                (_, Some(name), _) => self
                    .variable(name.as_str())
                    .map_or_else(|| unknown(&found[0]), Ok),
                (.., "&") => return " and ".to_owned(),
                (.., "|") => return " or ".to_owned(),
                (.., text) => return text.to_owned(),
            };
            let name = format!("__{}", names.len());
            names.push((name.clone(), value.unwrap_or_else(Val::Unknown)));
            name
        });
        let Some(expr) = parse_expression(python.replace('\n', " ").trim()) else {
            return unknown(format!("the expression {text}"));
        };
        self.scoped(self.scope, |it| {
            it.scopes[it.scope].variables.extend(names);
            it.query_value(&expr)
        })
    }

    fn query_value(&mut self, expr: &Expr) -> R {
        match expr {
            Expr::Unary(operator, inner) => {
                let inner = self.deeper(|it| it.query_value(inner))?;
                self.unary(if operator == "not" { "~" } else { operator }, &inner)
            }
            Expr::Binary(operator, left, right) => {
                let (left, right) =
                    self.deeper(|it| Ok((it.query_value(left)?, it.query_value(right)?)))?;
                match (operator.as_str(), right.is_sequence()) {
                    ("and", _) => self.binary("&", &left, &right),
                    ("or", _) => self.binary("|", &left, &right),
                    ("in", _) | ("==", true) => self.call_method(&left, "isin", [right]),
                    ("not in", _) | ("!=", true) => self
                        .call_method(&left, "isin", [right])
                        .and_then(|it| self.unary("~", &it)),
                    _ => self.binary(operator, &left, &right),
                }
            }
            _ => self.eval(expr),
        }
    }
}
