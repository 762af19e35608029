//! GREL's common expressions as formulas. It is so like Python that the same parser reads it.

use std::sync::LazyLock;

use regex::{Captures, Regex};
use reins_script::{Formula, Function};

use super::{Outcome, unknown};
use crate::python::{Expr, parse_expression};

/// A text, a pattern as an argument, or a function whose name Python keeps for itself.
static SPECIAL: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r#""(?:[^"\\]|\\.)*"|'(?:[^'\\]|\\.)*'|([(,]\s*)/((?:[^/\\]|\\.)+)/(i?)|\b(if|and|or|not)\s*\("#).expect("it is a pattern")
});

/// Name, formula and the kind of its result. `a.f(b)` is `f(a, b)`.
const FUNCTIONS: [(&str, usize, &str, Kind); 30] = [
    ("trim", 1, "STRIP(a)", Kind::Text),
    ("strip", 1, "STRIP(a)", Kind::Text),
    ("toUppercase", 1, "UPPER(a)", Kind::Text),
    ("toLowercase", 1, "LOWER(a)", Kind::Text),
    ("toTitlecase", 1, "PROPER(a)", Kind::Text),
    ("toString", 1, "TEXT(a)", Kind::Text),
    ("toNumber", 1, "VALUE(a)", Kind::Number),
    ("toDate", 1, "DATEVALUE(a, \"MDY\")", Kind::Date),
    ("toDate", 2, "DATEVALUE(a, b)", Kind::Date),
    ("toString", 2, "TEXT(a, b)", Kind::Text),
    ("length", 1, "LEN(a)", Kind::Number),
    ("replace", 3, "SUBSTITUTE(a, b, c)", Kind::Text),
    (
        "chomp",
        2,
        "IF(RIGHT(a, LEN(b)) = b, LEFT(a, LEN(a) - LEN(b)), a)",
        Kind::Text,
    ),
    ("contains", 2, "FIND(b, a) > 0", Kind::Flag),
    ("startsWith", 2, "LEFT(a, LEN(b)) = b", Kind::Flag),
    ("endsWith", 2, "RIGHT(a, LEN(b)) = b", Kind::Flag),
    ("isBlank", 1, "ISBLANK(a)", Kind::Flag),
    ("isNull", 1, "ISBLANK(a)", Kind::Flag),
    ("isNonBlank", 1, "NOTBLANK(a)", Kind::Flag),
    ("isNotNull", 1, "NOTBLANK(a)", Kind::Flag),
    ("isNumeric", 1, "ISNUMBER(a)", Kind::Flag),
    ("coalesce", 2, "COALESCE(a, b)", Kind::Text),
    ("round", 1, "INT(a + 0.5)", Kind::Number),
    ("floor", 1, "INT(a)", Kind::Number),
    ("ceil", 1, "CEILING(a)", Kind::Number),
    ("abs", 1, "ABS(a)", Kind::Number),
    ("if_", 3, "IF(a, b, c)", Kind::Text),
    ("and_", 2, "a and b", Kind::Flag),
    ("or_", 2, "a or b", Kind::Flag),
    ("not_", 1, "NOT(COALESCE(a, false))", Kind::Flag),
];

#[derive(Clone, Copy, PartialEq)]
enum Kind {
    /// A text or a number, as OpenRefine happened to read the file.
    Cell,
    Text,
    Number,
    Date,
    Flag,
}

/// The formula, and whether OpenRefine can meet an error in it where Reins has a blank.
pub(super) fn formula(expression: &str, column: &str) -> Outcome<(Formula, bool)> {
    let python = SPECIAL.replace_all(
        expression.trim_start_matches("grel:"),
        |found: &Captures| match (found.get(2), found.get(4)) {
            (Some(pattern), _) => {
                let flags = if found[3].is_empty() { "" } else { "(?i)" };
                format!(
                    "{}pattern({:?})",
                    &found[1],
                    format!("{flags}{}", pattern.as_str().replace(r"\/", "/"))
                )
            }
            (_, Some(name)) => format!("{}_(", name.as_str()),
            _ => found[0].to_owned(),
        },
    );
    let expr = parse_expression(python.replace('\n', " ").trim())
        .map_or_else(|| unknown(format!("the expression {expression}")), Ok)?;
    let mut can_fail = false;
    expr.walk(&mut |part| {
        can_fail |= matches!(part, Expr::Index(_, key) if !matches!(**key, Expr::Str(_)))
            || name_of(part).is_some_and(|it| ["toNumber", "toDate"].contains(&it))
    });
    Ok((translate(&expr, column)?.0, can_fail))
}

fn name_of(expr: &Expr) -> Option<&str> {
    match expr {
        Expr::Name(name) | Expr::Attribute(_, name) => Some(name),
        _ => None,
    }
}

/// A call's name and its arguments, the receiver first.
fn call(expr: &Expr) -> Option<(&str, Vec<&Expr>)> {
    let Expr::Call(callee, arguments) = expr else {
        return None;
    };
    let receiver = if let Expr::Attribute(owner, _) = &**callee {
        Some(&**owner)
    } else {
        None
    };
    Some((
        name_of(callee)?,
        receiver
            .into_iter()
            .chain(arguments.iter().map(|(_, it)| it))
            .collect(),
    ))
}

fn pattern(expr: &Expr) -> Option<Formula> {
    match call(expr)? {
        ("pattern", arguments) => translate(arguments.first()?, "")
            .ok()
            .map(|(formula, _)| formula),
        _ => None,
    }
}

fn whole_number(expr: &Expr) -> Outcome<i64> {
    match expr {
        Expr::Int(number) => Ok(*number),
        Expr::Unary(sign, inner) if sign == "-" => whole_number(inner).map(i64::saturating_neg),
        _ => unknown("a position that is not a fixed number"),
    }
}

fn translate(expr: &Expr, column: &str) -> Outcome<(Formula, Kind)> {
    let part = |expr: &Expr| translate(expr, column).map(|(formula, _)| formula);
    Ok(match expr {
        Expr::Str(text) => (Formula::value(text.as_str()), Kind::Text),
        Expr::Int(_) | Expr::Unary(..) => (Formula::value(whole_number(expr)?), Kind::Number),
        Expr::Float(number) => (
            number
                .to_string()
                .parse()
                .map_err(|_| format!("{number} is no number."))?,
            Kind::Number,
        ),
        Expr::Name(name) => match name.as_str() {
            "value" => (Formula::column(column), Kind::Cell),
            "null" => (Formula::BLANK, Kind::Text),
            "true" | "false" => (Formula::value(name == "true"), Kind::Flag),
            other => return unknown(format!("{other} in an expression")),
        },
        Expr::Attribute(cell, field) if field == "value" => match &**cell {
            Expr::Attribute(cells, name) if name_of(cells) == Some("cells") => {
                (Formula::column(name), Kind::Cell)
            }
            Expr::Index(cells, name)
                if name_of(cells) == Some("cells")
                    && let Expr::Str(name) = &**name =>
            {
                (Formula::column(name), Kind::Cell)
            }
            _ => return unknown("this kind of cell"),
        },
        Expr::Index(list, at) => match (call(list), whole_number(at)?) {
            // GREL's split leaves out empty pieces.
            (Some(("split", arguments)), at)
                if let [text, Expr::Str(mark)] = arguments[..]
                    && mark.chars().count() == 1 =>
            {
                let piece = Formula::value(format!("[^{}]+", regex::escape(mark)).as_str());
                (
                    fx!(
                        "REGEXEXTRACT(a, b, c)",
                        part(text)?,
                        piece,
                        Formula::value(if at < 0 { at } else { at.saturating_add(1) })
                    ),
                    Kind::Text,
                )
            }
            (Some(("split", arguments)), at)
                if arguments.len() == 2 && pattern(arguments[1]).is_none() =>
            {
                (
                    fx!(
                        "SPLITPART(a, b, c)",
                        part(arguments[0])?,
                        part(arguments[1])?,
                        Formula::value(if at < 0 { at } else { at.saturating_add(1) })
                    ),
                    Kind::Text,
                )
            }
            _ => return unknown("an item of this list"),
        },
        Expr::Binary(operator, left, right) => {
            let ((a, own), (b, other)) = (translate(left, column)?, translate(right, column)?);
            match operator.as_str() {
                "+" if own == Kind::Text || other == Kind::Text => {
                    (a.then(Function::Ampersand, [b]), Kind::Text)
                }
                "+" if own == Kind::Cell && other == Kind::Cell => {
                    return unknown("+ on two cells, which may be texts or numbers");
                }
                // Whole numbers would be divided with no fraction.
                "/" if !matches!(**right, Expr::Float(_)) => {
                    return unknown("/ by anything but a number with a point");
                }
                "+" | "-" | "*" | "/" => (fx!(&format!("a {operator} b"), a, b), Kind::Number),
                "==" | "!=" | "<" | "<=" | ">" | ">=" => (
                    fx!(&format!("a {} b", operator.replace("==", "=")), a, b),
                    Kind::Flag,
                ),
                other => return unknown(format!("the operator {other}")),
            }
        }
        _ => {
            return call(expr).map_or_else(
                || unknown("this expression"),
                |(name, arguments)| function(name, &arguments, column),
            );
        }
    })
}

fn function(name: &str, arguments: &[&Expr], column: &str) -> Outcome<(Formula, Kind)> {
    let part = |at: usize| translate(arguments[at], column).map(|(formula, _)| formula);
    match (
        name,
        arguments.len(),
        arguments.get(1).and_then(|it| pattern(it)),
    ) {
        ("replace", 3, Some(pattern)) => Ok((
            fx!("REGEXREPLACE(a, b, c)", part(0)?, pattern, part(2)?),
            Kind::Text,
        )),
        ("contains", 2, Some(pattern)) => {
            Ok((fx!("REGEXMATCH(a, b)", part(0)?, pattern), Kind::Flag))
        }
        ("substring" | "slice", 2 | 3, _) => {
            let place = |at: i64| {
                Ok::<_, String>(if at < 0 {
                    fx!("MAX(LEN(a) + b, 0)", part(0)?, Formula::value(at))
                } else {
                    Formula::value(at)
                })
            };
            let start = place(whole_number(arguments[1])?)?;
            let text = arguments.get(2).map_or_else(
                || part(0),
                |end| Ok(fx!("LEFT(a, b)", part(0)?, place(whole_number(end)?)?)),
            )?;
            Ok((
                if start == Formula::value(0) {
                    text
                } else {
                    fx!("MID(a, b + 1)", text, start)
                },
                Kind::Text,
            ))
        }
        (_, count, _) => {
            let found = FUNCTIONS
                .iter()
                .find(|(known, arity, ..)| *known == name && *arity == count);
            let (.., template, kind) = found.map_or_else(
                || unknown(format!("the function {name} with these arguments")),
                Ok,
            )?;
            let parts = arguments
                .iter()
                .map(|it| translate(it, column))
                .collect::<Outcome<Vec<_>>>()?;
            let (formulas, kinds): (Vec<Formula>, Vec<Kind>) = parts.into_iter().unzip();
            let kind = if ["if_", "coalesce"].contains(&name) {
                kinds[1]
            } else {
                *kind
            };
            Ok((crate::fill_template(template, &formulas), kind))
        }
    }
}
