//! Whole numbers written in other ways: as ordinals, in Roman numerals and in other bases.

use super::{Body, Definition, Function, INTEGER, TEXT, at, integer_argument, on_text};
use crate::Value;

pub(super) const DEFINITIONS: &[Definition] = &[
    Definition {
        function: Function::Ordinal,
        name: "ORDINAL",
        signature: "number",
        gives: TEXT,
        about: "A whole number with its English ending.",
        example: "ORDINAL(22)",
        body: Body::Row(|a| Ok(integer(at(a, 0)).map(ordinal).into())),
    },
    Definition {
        function: Function::Roman,
        name: "ROMAN",
        signature: "number",
        gives: TEXT,
        about: "A number from 1 to 3999 in Roman numerals.",
        example: "ROMAN(1984)",
        body: Body::Row(|a| Ok(integer(at(a, 0)).and_then(roman).map(Value::text).into())),
    },
    Definition {
        function: Function::Arabic,
        name: "ARABIC",
        signature: "text",
        gives: INTEGER,
        about: "Reads Roman numerals, or gives a blank.",
        example: r#"ARABIC("xiv")"#,
        body: Body::Row(|a| on_text(a, arabic)),
    },
    Definition {
        function: Function::Base,
        name: "BASE",
        signature: "number base:number width:number?",
        gives: TEXT,
        about: "A whole number in a base from 2 to 36, padded with zeros to a width.",
        example: "BASE(255, 16, 4)",
        body: Body::Row(|a| Ok(in_base(a).into())),
    },
    Definition {
        function: Function::Decimal,
        name: "DECIMAL",
        signature: "text base:number",
        gives: INTEGER,
        about: "Reads a whole number in a base from 2 to 36, or gives a blank.",
        example: r#"DECIMAL("FF", 16)"#,
        body: Body::Row(|a| on_text(a, |text| i64::from_str_radix(text.trim(), base(a)?).ok())),
    },
];

const NUMERALS: [(&str, i64); 13] = [
    ("M", 1000),
    ("CM", 900),
    ("D", 500),
    ("CD", 400),
    ("C", 100),
    ("XC", 90),
    ("L", 50),
    ("XL", 40),
    ("X", 10),
    ("IX", 9),
    ("V", 5),
    ("IV", 4),
    ("I", 1),
];

fn integer(value: &Value) -> Option<i64> {
    value
        .as_i64()
        .filter(|number| Value::Integer(*number) == *value)
}

fn ordinal(number: i64) -> Value {
    let ending = match (number.unsigned_abs() % 100, number.unsigned_abs() % 10) {
        (11..=13, _) => "th",
        (_, 1) => "st",
        (_, 2) => "nd",
        (_, 3) => "rd",
        _ => "th",
    };
    Value::text(format!("{number}{ending}"))
}

fn roman(number: i64) -> Option<String> {
    let mut rest = Some(number).filter(|number| (1..4000).contains(number))?;
    let mut text = String::new();
    for (letters, worth) in NUMERALS {
        text.push_str(&letters.repeat((rest / worth) as usize));
        rest %= worth;
    }
    Some(text)
}

fn arabic(text: &str) -> Option<i64> {
    let text = text.trim().to_ascii_uppercase();
    let (mut rest, mut number) = (text.as_str(), 0);
    for (letters, worth) in NUMERALS {
        while let Some(after) = rest.strip_prefix(letters) {
            (rest, number) = (after, number + worth);
        }
    }
    (roman(number)? == text).then_some(number)
}

fn base(arguments: &[Value]) -> Option<u32> {
    integer_argument(arguments, 1, 10)
        .filter(|base| (2..=36).contains(base))
        .map(|base| base as u32)
}

fn in_base(arguments: &[Value]) -> Option<Value> {
    let (number, base) = (
        u64::try_from(integer(at(arguments, 0))?).ok()?,
        base(arguments)?,
    );
    let rests = std::iter::successors(Some(number), |rest| {
        Some(rest / u64::from(base)).filter(|rest| *rest > 0)
    });
    let digits: Vec<char> = rests
        .filter_map(|rest| char::from_digit((rest % u64::from(base)) as u32, base))
        .collect();
    let (digits, width) = (
        digits.iter().rev().collect::<String>().to_uppercase(),
        integer_argument(arguments, 2, 0)?.clamp(0, 255) as usize,
    );
    Some(Value::text(format!("{digits:0>width$}")))
}
