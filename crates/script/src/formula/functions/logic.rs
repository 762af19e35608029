//! Comparisons, conditions and missing values. A blank result of a comparison means unknown.

use std::cmp::Ordering;

use super::{BOOLEAN, Body, COMMON, Computed, Definition, FLOAT, Function, INTEGER, Lazy, at};
use crate::Value;

pub(super) const DEFINITIONS: &[Definition] = &[
    Definition {
        function: Function::Equal,
        name: "=",
        signature: "a:alike b:alike",
        gives: BOOLEAN,
        about: "Whether two values are the same. Letter case counts.",
        example: r#""EU" = "EU""#,
        body: Body::Row(|a| Ok(is_same(at(a, 0), at(a, 1)).into())),
    },
    Definition {
        function: Function::NotEqual,
        name: "<>",
        signature: "a:alike b:alike",
        gives: BOOLEAN,
        about: "Whether two values differ. A blank differs from every value.",
        example: r#""" <> "closed""#,
        body: Body::Row(|a| Ok((at(a, 0) != at(a, 1)).into())),
    },
    Definition {
        function: Function::Greater,
        name: ">",
        signature: "a:alike b:alike",
        gives: BOOLEAN,
        about: "Whether the first is larger or later.",
        example: "3 > 2",
        body: Body::Row(|a| compare_by(a, Ordering::is_gt)),
    },
    Definition {
        function: Function::GreaterOrEqual,
        name: ">=",
        signature: "a:alike b:alike",
        gives: BOOLEAN,
        about: "Whether the first is at least the second.",
        example: "2 >= 2",
        body: Body::Row(|a| compare_by(a, Ordering::is_ge)),
    },
    Definition {
        function: Function::Less,
        name: "<",
        signature: "a:alike b:alike",
        gives: BOOLEAN,
        about: "Whether the first is smaller or earlier.",
        example: "3 < 2",
        body: Body::Row(|a| compare_by(a, Ordering::is_lt)),
    },
    Definition {
        function: Function::LessOrEqual,
        name: "<=",
        signature: "a:alike b:alike",
        gives: BOOLEAN,
        about: "Whether the first is at most the second.",
        example: "2 <= 3",
        body: Body::Row(|a| compare_by(a, Ordering::is_le)),
    },
    Definition {
        function: Function::Between,
        name: "BETWEEN",
        signature: "value:alike low:alike high:alike",
        gives: BOOLEAN,
        about: "Whether a value is in a range, both ends included.",
        example: "BETWEEN(5, 1, 5)",
        body: Body::Row(between),
    },
    Definition {
        function: Function::In,
        name: "IN",
        signature: "value:alike choice:alike…",
        gives: BOOLEAN,
        about: "Whether a value is one of the choices.",
        example: r#"IN("b", "a", "b")"#,
        body: Body::Row(|a| Ok(is_among(a).into())),
    },
    Definition {
        function: Function::NotIn,
        name: "NOTIN",
        signature: "value:alike choice:alike…",
        gives: BOOLEAN,
        about: "Whether a value is none of the choices. A blank is none of them.",
        example: r#"NOTIN("c", "a", "b")"#,
        body: Body::Row(|a| Ok((is_among(a) != Some(true)).into())),
    },
    Definition {
        function: Function::And,
        name: "AND",
        signature: "condition…",
        gives: BOOLEAN,
        about: "Whether all the conditions hold.",
        example: "AND(1 < 2, 2 < 3)",
        body: Body::Row(|a| combine_conditions(a, false)),
    },
    Definition {
        function: Function::Or,
        name: "OR",
        signature: "condition…",
        gives: BOOLEAN,
        about: "Whether any condition holds.",
        example: "OR(1 > 2, 2 < 3)",
        body: Body::Row(|a| combine_conditions(a, true)),
    },
    Definition {
        function: Function::Not,
        name: "NOT",
        signature: "condition",
        gives: BOOLEAN,
        about: "The opposite. Unknown stays unknown.",
        example: "NOT(1 > 2)",
        body: Body::Row(|a| Ok((!at(a, 0).is_blank()).then(|| !at(a, 0).is_true()).into())),
    },
    Definition {
        function: Function::If,
        name: "IF",
        signature: "condition… then:result… otherwise:result?",
        gives: COMMON,
        about: "The value after the first condition that holds, else the last value.",
        example: r#"IF(7 > 9, "high", 7 > 5, "mid", "low")"#,
        body: Body::Lazy(Lazy::If),
    },
    Definition {
        function: Function::Switch,
        name: "SWITCH",
        signature: "value:alike case:alike… then:result… otherwise:result?",
        gives: COMMON,
        about: "The value after the case that equals the first value, else the last value.",
        example: r#"SWITCH("N", "Y", "Yes", "N", "No")"#,
        body: Body::Lazy(Lazy::Switch),
    },
    Definition {
        function: Function::Coalesce,
        name: "COALESCE",
        signature: "value:result…",
        gives: COMMON,
        about: "The first value that is not blank.",
        example: r#"COALESCE("", "none")"#,
        body: Body::Lazy(Lazy::Coalesce),
    },
    Definition {
        function: Function::IsBlank,
        name: "ISBLANK",
        signature: "value",
        gives: BOOLEAN,
        about: "Whether a value is missing.",
        example: r#"ISBLANK("")"#,
        body: Body::Row(|a| Ok(at(a, 0).is_blank().into())),
    },
    Definition {
        function: Function::NotBlank,
        name: "NOTBLANK",
        signature: "value",
        gives: BOOLEAN,
        about: "Whether a value is present.",
        example: "NOTBLANK(0)",
        body: Body::Row(|a| Ok((!at(a, 0).is_blank()).into())),
    },
    Definition {
        function: Function::IsNa,
        name: "ISNA",
        signature: "text",
        gives: BOOLEAN,
        about: "Whether a text is blank, or stands for a missing value as N/A and null do.",
        example: r#"ISNA("n/a")"#,
        body: Body::Row(|a| Ok(crate::spelling::means_missing(&at(a, 0).as_text()).into())),
    },
    Definition {
        function: Function::BlankCount,
        name: "BLANKCOUNT",
        signature: "value…",
        gives: INTEGER,
        about: "How many of the values are missing. With no values, it looks at the whole row.",
        example: r#"BLANKCOUNT(1, "", "")"#,
        body: Body::Row(|a| Ok(Value::count(count_blanks(a)))),
    },
    Definition {
        function: Function::BlankShare,
        name: "BLANKSHARE",
        signature: "value…",
        gives: FLOAT,
        about: "The share of the values that are missing. With no values, it looks at the whole row.",
        example: r#"BLANKSHARE(1, "")"#,
        body: Body::Row(|a| Ok(Value::float(count_blanks(a) as f64 / a.len() as f64))),
    },
    Definition {
        function: Function::N,
        name: "N",
        signature: "condition",
        gives: INTEGER,
        about: "1 for true and 0 for false.",
        example: "N(2 > 1)",
        body: Body::Row(|a| {
            Ok((!at(a, 0).is_blank())
                .then(|| i64::from(at(a, 0).is_true()))
                .into())
        }),
    },
    Definition {
        function: Function::YesNo,
        name: "YESNO",
        signature: "text",
        gives: BOOLEAN,
        about: "Reads yes, no, true, false, y, n, t, f, 1 or 0; anything else is blank.",
        example: r#"YESNO("No")"#,
        body: Body::Row(|a| super::on_text(a, crate::spelling::read_boolean)),
    },
];

fn is_same(a: &Value, b: &Value) -> Option<bool> {
    (!a.is_blank() && !b.is_blank()).then(|| a == b)
}

fn compare_by(arguments: &[Value], holds: fn(Ordering) -> bool) -> Computed {
    Ok(at(arguments, 0).compare(at(arguments, 1)).map(holds).into())
}

fn between(arguments: &[Value]) -> Computed {
    let side = |index: usize, holds: fn(Ordering) -> bool| {
        at(arguments, 0)
            .compare(at(arguments, index))
            .map(holds)
            .into()
    };
    combine_conditions(&[side(1, Ordering::is_ge), side(2, Ordering::is_le)], false)
}

fn is_among(arguments: &[Value]) -> Option<bool> {
    let (value, choices) = arguments.split_first()?;
    (!value.is_blank()).then(|| choices.contains(value))
}

/// One `decisive` answer settles it; short of that, an unknown leaves it unknown.
fn combine_conditions(conditions: &[Value], decisive: bool) -> Computed {
    if conditions
        .iter()
        .any(|value| matches!(value, Value::Boolean(flag) if *flag == decisive))
    {
        return Ok(decisive.into());
    }
    Ok((count_blanks(conditions) == 0).then_some(!decisive).into())
}

fn count_blanks(values: &[Value]) -> usize {
    values.iter().filter(|value| value.is_blank()).count()
}
