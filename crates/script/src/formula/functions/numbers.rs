//! Arithmetic. Sums and products of decimals are exact; quotients are floats.

use chrono::TimeDelta;
use rust_decimal::{Decimal, RoundingStrategy};

use super::{
    BOOLEAN, Body, COMMON, Computed, DECIMAL, Definition, FIRST, FLOAT, Fault, Function, Gives,
    INTEGER, at, integer_argument, on_text,
};
use crate::spelling::{DecimalMark, read_figure, read_number, read_number_within};
use crate::{Spelling, Type, Unit, Value};

pub(super) const DEFINITIONS: &[Definition] = &[
    Definition {
        function: Function::Add,
        name: "+",
        signature: "a:amount b:amount",
        gives: SUM_OF,
        about: "Adds numbers, or days to a date.",
        example: "0.1 + 0.2",
        body: Body::Row(|a| add(at(a, 0), at(a, 1))),
    },
    Definition {
        function: Function::Subtract,
        name: "-",
        signature: "a:amount b:amount",
        gives: DIFFERENCE_OF,
        about: "Subtracts numbers, or days from a date; two dates give the days between them.",
        example: r#""2024-03-01" - "2024-02-01""#,
        body: Body::Row(|a| subtract(at(a, 0), at(a, 1))),
    },
    Definition {
        function: Function::Multiply,
        name: "*",
        signature: "a:number b:number",
        gives: COMMON,
        about: "Multiplies.",
        example: "1.10 * 3",
        body: Body::Row(|a| multiply(at(a, 0), at(a, 1))),
    },
    Definition {
        function: Function::Divide,
        name: "/",
        signature: "a:number b:number",
        gives: FLOAT,
        about: "Divides. Dividing by zero gives a blank.",
        example: "1 / 8",
        body: Body::Row(|a| floats(a, |x, y| x / y)),
    },
    Definition {
        function: Function::Caret,
        name: "^",
        signature: "a:number b:number",
        gives: FLOAT,
        about: "Raises to a power.",
        example: "2 ^ 10",
        body: Body::Row(|a| floats(a, f64::powf)),
    },
    Definition {
        function: Function::Power,
        name: "POWER",
        signature: "number power:number",
        gives: FLOAT,
        about: "Raises to a power.",
        example: "POWER(9, 0.5)",
        body: Body::Row(|a| floats(a, f64::powf)),
    },
    Definition {
        function: Function::Negate,
        name: "NEGATE",
        signature: "number",
        gives: FIRST,
        about: "Changes the sign; also written with a minus.",
        example: "NEGATE(4)",
        body: Body::Row(|a| multiply(at(a, 0), &Value::Integer(-1))),
    },
    Definition {
        function: Function::Abs,
        name: "ABS",
        signature: "number",
        gives: FIRST,
        about: "The number without its sign.",
        example: "ABS(-4.5)",
        body: Body::Row(|a| multiply(at(a, 0), &sign(at(a, 0)))),
    },
    Definition {
        function: Function::Sign,
        name: "SIGN",
        signature: "number",
        gives: INTEGER,
        about: "1, 0 or -1.",
        example: "SIGN(-4.5)",
        body: Body::Row(|a| Ok(sign(at(a, 0)))),
    },
    Definition {
        function: Function::Round,
        name: "ROUND",
        signature: "number places:number?",
        gives: ROUNDED,
        about: "Rounds, with halves going away from zero.",
        example: "ROUND(2.675, 2)",
        body: Body::Row(|a| round(a, RoundingStrategy::MidpointAwayFromZero)),
    },
    Definition {
        function: Function::RoundUp,
        name: "ROUNDUP",
        signature: "number places:number?",
        gives: ROUNDED,
        about: "Rounds away from zero.",
        example: "ROUNDUP(2.01)",
        body: Body::Row(|a| round(a, RoundingStrategy::AwayFromZero)),
    },
    Definition {
        function: Function::RoundDown,
        name: "ROUNDDOWN",
        signature: "number places:number?",
        gives: ROUNDED,
        about: "Rounds toward zero.",
        example: "ROUNDDOWN(2.99, 1)",
        body: Body::Row(|a| round(a, RoundingStrategy::ToZero)),
    },
    Definition {
        function: Function::RoundEven,
        name: "ROUNDEVEN",
        signature: "number places:number?",
        gives: FLOAT,
        about: "Rounds as pandas does: as a float, with halves going to the even neighbour.",
        example: "ROUNDEVEN(2.5)",
        body: Body::Row(|a| Ok(round_to_even(a).into())),
    },
    Definition {
        function: Function::RoundFloat,
        name: "ROUNDFLOAT",
        signature: "number places:number",
        gives: FLOAT,
        about: "Rounds as Python does: by the float's binary value, which may lie just under a half.",
        example: "ROUNDFLOAT(1.115, 2)",
        body: Body::Row(|a| Ok(round_binary(a).into())),
    },
    Definition {
        function: Function::RoundSig,
        name: "ROUNDSIG",
        signature: "number digits:number",
        gives: FLOAT,
        about: "Rounds to so many significant digits.",
        example: "ROUNDSIG(0.012345, 3)",
        body: Body::Row(|a| Ok(to_digits(a).into())),
    },
    Definition {
        function: Function::Int,
        name: "INT",
        signature: "number",
        gives: INTEGER,
        about: "The whole number at or below.",
        example: "INT(-2.5)",
        body: Body::Row(|a| round(a, RoundingStrategy::ToNegativeInfinity)),
    },
    Definition {
        function: Function::Floor,
        name: "FLOOR",
        signature: "number multiple:number?",
        gives: MULTIPLE,
        about: "The multiple at or below.",
        example: "FLOOR(47, 10)",
        body: Body::Row(|a| to_multiple(a, RoundingStrategy::ToNegativeInfinity)),
    },
    Definition {
        function: Function::Ceiling,
        name: "CEILING",
        signature: "number multiple:number?",
        gives: MULTIPLE,
        about: "The multiple at or above.",
        example: "CEILING(47, 10)",
        body: Body::Row(|a| to_multiple(a, RoundingStrategy::ToPositiveInfinity)),
    },
    Definition {
        function: Function::MRound,
        name: "MROUND",
        signature: "number multiple:number",
        gives: MULTIPLE,
        about: "The nearest multiple.",
        example: "MROUND(47, 5)",
        body: Body::Row(|a| to_multiple(a, RoundingStrategy::MidpointAwayFromZero)),
    },
    Definition {
        function: Function::Mod,
        name: "MOD",
        signature: "number divisor:number",
        gives: COMMON,
        about: "The remainder, with the sign of the divisor.",
        example: "MOD(-7, 3)",
        body: Body::Row(|a| {
            subtract(
                at(a, 0),
                &to_multiple(a, RoundingStrategy::ToNegativeInfinity)?,
            )
        }),
    },
    Definition {
        function: Function::Sqrt,
        name: "SQRT",
        signature: "number",
        gives: FLOAT,
        about: "The square root.",
        example: "SQRT(16)",
        body: Body::Row(|a| float(a, f64::sqrt)),
    },
    Definition {
        function: Function::Exp,
        name: "EXP",
        signature: "number",
        gives: FLOAT,
        about: "e raised to a power.",
        example: "EXP(0)",
        body: Body::Row(|a| float(a, f64::exp)),
    },
    Definition {
        function: Function::Ln,
        name: "LN",
        signature: "number",
        gives: FLOAT,
        about: "The natural logarithm.",
        example: "LN(1)",
        body: Body::Row(|a| float(a, f64::ln)),
    },
    Definition {
        function: Function::Log10,
        name: "LOG10",
        signature: "number",
        gives: FLOAT,
        about: "The logarithm to base 10.",
        example: "LOG10(1000)",
        body: Body::Row(|a| float(a, f64::log10)),
    },
    Definition {
        function: Function::Sin,
        name: "SIN",
        signature: "radians:number",
        gives: FLOAT,
        about: "The sine.",
        example: "SIN(0)",
        body: Body::Row(|a| float(a, f64::sin)),
    },
    Definition {
        function: Function::Cos,
        name: "COS",
        signature: "radians:number",
        gives: FLOAT,
        about: "The cosine.",
        example: "COS(0)",
        body: Body::Row(|a| float(a, f64::cos)),
    },
    Definition {
        function: Function::Asin,
        name: "ASIN",
        signature: "number",
        gives: FLOAT,
        about: "The angle with this sine, in radians.",
        example: "ASIN(0)",
        body: Body::Row(|a| float(a, f64::asin)),
    },
    Definition {
        function: Function::Acos,
        name: "ACOS",
        signature: "number",
        gives: FLOAT,
        about: "The angle with this cosine, in radians.",
        example: "ACOS(1)",
        body: Body::Row(|a| float(a, f64::acos)),
    },
    Definition {
        function: Function::Radians,
        name: "RADIANS",
        signature: "degrees:number",
        gives: FLOAT,
        about: "Degrees as radians.",
        example: "RADIANS(180)",
        body: Body::Row(|a| float(a, f64::to_radians)),
    },
    Definition {
        function: Function::Value,
        name: "VALUE",
        signature: "text decimal_mark:text?",
        gives: DECIMAL,
        about: "Reads text as a number, or gives a blank. The decimal mark is a point unless given.",
        example: r#"VALUE("1.234,5", ",")"#,
        body: Body::Row(|a| on_text(a, |text| read_number(text, decimal_mark(a)))),
    },
    Definition {
        function: Function::NumberIn,
        name: "NUMBERIN",
        signature: "text decimal_mark:text?",
        gives: DECIMAL,
        about: "The one number in a text, without the signs and units around it.",
        example: r#"NUMBERIN("about $1,200")"#,
        body: Body::Row(|a| on_text(a, |text| read_number_within(text, decimal_mark(a)))),
    },
    Definition {
        function: Function::Amount,
        name: "AMOUNT",
        signature: "text unit:text decimal_mark:text?",
        gives: DECIMAL,
        about: "An amount with its sign and scale, counted in a unit. It is blank if it does not convert. In the unit \"anything\", each number stands as it is.",
        example: r#"AMOUNT("300 g", "kg")"#,
        body: Body::Row(|a| {
            on_text(a, |text| {
                let spelling = Spelling {
                    unit: Some(Unit::spelt(&at(a, 1).as_text())?),
                    decimal_mark: decimal_mark(&a[1..]),
                    ..Spelling::default()
                };
                spelling.read(text, Type::Decimal)
            })
        }),
    },
    Definition {
        function: Function::IsNumber,
        name: "ISNUMBER",
        signature: "text",
        gives: BOOLEAN,
        about: "Whether the text reads as a number.",
        example: r#"ISNUMBER("12a")"#,
        body: Body::Row(|a| {
            Ok(read_number(&at(a, 0).as_text(), decimal_mark(a))
                .is_some()
                .into())
        }),
    },
    Definition {
        function: Function::UnitOf,
        name: "UNITOF",
        signature: "text",
        gives: super::TEXT,
        about: "The currency or unit of an amount, in one spelling.",
        example: r#"UNITOF("12,50 EUR")"#,
        body: Body::Row(|a| {
            on_text(a, |text| {
                let figure = read_figure(text, DecimalMark::Point)
                    .or_else(|| read_figure(text, DecimalMark::Comma));
                figure.and_then(|figure| figure.unit).map(Unit::symbol)
            })
        }),
    },
];

const SUM_OF: Gives = |kinds| {
    kinds
        .iter()
        .flatten()
        .copied()
        .find(|kind| kind.is_day())
        .or_else(|| COMMON(kinds))
};
const DIFFERENCE_OF: Gives = |kinds| match kinds {
    [Some(Type::Date), Some(Type::Date)] => Some(Type::Integer),
    [Some(a), Some(b)] if a.is_day() && b.is_day() => Some(Type::Float),
    [None, _] | [_, None] => None,
    _ => SUM_OF(kinds),
};
const ROUNDED: Gives = |kinds| match kinds {
    [_] | [Some(Type::Integer), _] => Some(Type::Integer),
    _ => Some(Type::Decimal),
};
const MULTIPLE: Gives = |kinds| kinds.get(1).copied().unwrap_or(Some(Type::Integer));

const DAY_MILLISECONDS: f64 = 86_400_000.0;

fn arithmetic(
    (a, b): (&Value, &Value),
    integers: fn(i64, i64) -> Option<i64>,
    decimals: fn(Decimal, Decimal) -> Option<Decimal>,
    floats: fn(f64, f64) -> f64,
) -> Computed {
    let result = match (a, b) {
        (Value::Integer(a), Value::Integer(b)) => integers(*a, *b).map(Value::Integer),
        (Value::Integer(_) | Value::Decimal(_), Value::Integer(_) | Value::Decimal(_)) => a
            .as_decimal()
            .zip(b.as_decimal())
            .and_then(|(a, b)| decimals(a, b))
            .map(Value::Decimal),
        _ => match a.as_f64().zip(b.as_f64()) {
            Some((a, b)) => Some(Value::float(floats(a, b))).filter(|result| !result.is_blank()),
            None => Some(Value::Blank),
        },
    };
    result.ok_or(Fault::Overflow)
}

pub(super) fn add(a: &Value, b: &Value) -> Computed {
    match (a, b) {
        (day @ (Value::Date(_) | Value::DateTime(_) | Value::Zoned(_)), days)
        | (days, day @ (Value::Date(_) | Value::DateTime(_) | Value::Zoned(_))) => {
            let Some(days) = days.as_f64() else {
                return Ok(Value::Blank);
            };
            let shift = TimeDelta::try_milliseconds((days * DAY_MILLISECONDS).round() as i64);
            let moment = day
                .as_date_time()
                .zip(shift)
                .and_then(|(moment, shift)| moment.checked_add_signed(shift));
            let moment = moment.ok_or(Fault::Overflow)?;
            Ok(if matches!(day, Value::Date(_)) {
                Value::Date(moment.date())
            } else {
                super::dates::with_offset_of(day, moment)
            })
        }
        _ => arithmetic((a, b), i64::checked_add, Decimal::checked_add, |x, y| x + y),
    }
}

pub(super) fn subtract(a: &Value, b: &Value) -> Computed {
    match (a, b, a.as_date_time(), a.on_one_clock(b)) {
        (Value::Date(a), Value::Date(b), ..) => Ok(Value::Integer((*a - *b).num_days())),
        (.., Some((a, b))) => Ok(Value::float(
            (a - b).num_milliseconds() as f64 / DAY_MILLISECONDS,
        )),
        (.., Some(_), None) => add(a, &multiply(b, &Value::Integer(-1))?),
        _ => arithmetic((a, b), i64::checked_sub, Decimal::checked_sub, |x, y| x - y),
    }
}

pub(super) fn multiply(a: &Value, b: &Value) -> Computed {
    arithmetic((a, b), i64::checked_mul, Decimal::checked_mul, |x, y| x * y)
}

fn float(arguments: &[Value], compute: fn(f64) -> f64) -> Computed {
    Ok(at(arguments, 0)
        .as_f64()
        .map(compute)
        .map(Value::float)
        .into())
}

fn floats(arguments: &[Value], compute: fn(f64, f64) -> f64) -> Computed {
    Ok(at(arguments, 0)
        .as_f64()
        .zip(at(arguments, 1).as_f64())
        .map(|(a, b)| Value::float(compute(a, b)))
        .into())
}

fn sign(number: &Value) -> Value {
    number
        .compare(&Value::Integer(0))
        .map(|order| order as i64)
        .into()
}

fn decimal_mark(arguments: &[Value]) -> Option<DecimalMark> {
    Some(if at(arguments, 1).as_text() == "," {
        DecimalMark::Comma
    } else {
        DecimalMark::Point
    })
}

/// A whole result is an integer, where it fits one.
fn exact(number: Decimal) -> Value {
    let whole = Value::Decimal(number)
        .as_i64()
        .filter(|_| number.scale() == 0);
    whole.map_or(Value::Decimal(number), Value::Integer)
}

fn round(arguments: &[Value], strategy: RoundingStrategy) -> Computed {
    let value = at(arguments, 0);
    match (value.as_decimal(), integer_argument(arguments, 1, 0)) {
        (_, None) => Ok(Value::Blank),
        (_, Some(places @ -18..0)) => to_multiple(
            &[value.clone(), Value::Integer(10i64.pow(-places as u32))],
            strategy,
        ),
        (_, Some(..0)) => Err(Fault::Overflow),
        (Some(number), Some(places)) if !matches!(value, Value::Integer(_)) => Ok(exact(
            number.round_dp_with_strategy(places.min(28) as u32, strategy),
        )),
        _ => Ok(value.clone()),
    }
}

fn round_to_even(arguments: &[Value]) -> Option<Value> {
    let number = at(arguments, 0).as_f64()?;
    let places = integer_argument(arguments, 1, 0)?.clamp(-22, 22) as i32;
    let scale = 10f64.powi(places.abs());
    Some(Value::float(match places {
        0.. => (number * scale).round_ties_even() / scale,
        _ => (number / scale).round_ties_even() * scale,
    }))
}

fn round_binary(arguments: &[Value]) -> Option<Value> {
    let number = at(arguments, 0).as_f64()?;
    let places = usize::try_from(integer_argument(arguments, 1, 0)?.min(22)).ok()?;
    format!("{number:.places$}").parse().ok().map(Value::float)
}

fn to_digits(arguments: &[Value]) -> Option<Value> {
    let digits = integer_argument(arguments, 1, 0)
        .filter(|digits| *digits > 0)?
        .min(15) as u32;
    let rounded = at(arguments, 0)
        .as_decimal()?
        .round_sf_with_strategy(digits, RoundingStrategy::MidpointAwayFromZero)?;
    Value::Decimal(rounded).as_f64().map(Value::float)
}

fn to_multiple(arguments: &[Value], strategy: RoundingStrategy) -> Computed {
    let multiple = arguments
        .get(1)
        .map_or(Some(Decimal::ONE), Value::as_decimal)
        .filter(|multiple| !multiple.is_zero());
    let Some((number, multiple)) = at(arguments, 0).as_decimal().zip(multiple) else {
        return Ok(Value::Blank);
    };
    let times = number
        .checked_div(multiple)
        .map(|times| times.round_dp_with_strategy(0, strategy));
    times
        .and_then(|times| times.checked_mul(multiple))
        .map(exact)
        .ok_or(Fault::Overflow)
}
