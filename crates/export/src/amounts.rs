//! Amounts, durations and periods, read and written by formulas that every target can run.

use itertools::Itertools;
use reins_script::plan::Scope;
use reins_script::spelling::{
    DecimalMark, MINUS_SIGNS, MONEY_SCALES, SCALES, SIDES, Side, TRIANGLES,
};
use reins_script::units::Quantity;
use reins_script::{Formula, Function, Problem, Spelling, Type, Unit, Value};

use crate::dialect::{Translation, refusal};
use crate::frame::Frame;
use crate::rewrite::apply_rule;
use crate::writer::Writer;

const DIGITS: &str = "[0-9]+(?:[.,][0-9]+|[ \u{a0}\u{202f}'’][0-9]{3})*";
const CLOCK: &str = r#"IF(REGEXMATCH(a, "^-?[0-9]+:[0-5][0-9](?::[0-5][0-9](?:[.][0-9]+)?)?$"), IF(LEFT(a) = "-", -1, 1) * (ABS(VALUE(SPLITPART(a, ":", 1))) + VALUE(SPLITPART(a, ":", 2)) / 60 + COALESCE(VALUE(SPLITPART(a, ":", 3)), 0) / 3600), VALUE(a))"#;
const YEAR: &str = r#"INT(VALUE(REGEXEXTRACT(a, "[0-9]{4}")))"#;
const NUMBER: &str = r#"INT(VALUE(REGEXEXTRACT(REGEXREPLACE(a, "[0-9]{4}", ""), "[0-9]+")))"#;

impl Writer<'_> {
    /// The values of a column that is held as typed. The code stops at a cell that it cannot read.
    pub fn read_in_unit(
        &mut self,
        frame: &mut Frame,
        name: &str,
        spelling: Spelling,
        unit: Unit,
    ) -> Translation {
        let kind = frame.column(name)?.kind;
        let cell = Formula::column(name).then(Function::Strip, []);
        let formula = match unit.quantity() {
            Quantity::Period => read_period(cell.clone(), unit)?,
            _ if unit == Unit::duration() => apply_rule(CLOCK, std::slice::from_ref(&cell))?,
            _ if unit == Unit::short_duration() || unit == Unit::anything() => {
                return Err(refusal(format!("it cannot read the mixed units of {name}")));
            }
            _ => {
                let cell = Formula::column(self.scratch_formula(frame, "cell", &cell)?);
                read_amount(cell, spelling, unit)?
            }
        };
        // The code is written for whole numbers if the script saw only those, and must not cut others.
        let (exact, lost) = match kind {
            Type::Integer => (Type::Float, "IF(ISBLANK(a), not ISNA(b), a <> INT(a))"),
            _ => (kind, "ISBLANK(a) and not ISNA(b)"),
        };
        let value = self.expression_as(frame, &formula, exact)?;
        let value = Formula::column(self.scratch(frame, "value", value)?);
        let is_lost = apply_rule(lost, &[value.clone(), cell])?;
        let message = format!("{name} holds a cell that only Reins itself can read in {unit}.");
        self.stop(frame, &is_lost, &Scope::default(), &message)?;
        self.expression_as(frame, &value, kind)
    }
}

/// The number, times what the letters around it stand for. Other letters leave it blank.
fn read_amount(cell: Formula, spelling: Spelling, unit: Unit) -> Result<Formula, Problem> {
    let pattern = |words: Vec<String>| {
        let words = words
            .iter()
            .map(|word| regex_text(&word.to_lowercase()))
            .unique();
        words
            .sorted_by_key(|word| std::cmp::Reverse(word.len()))
            .join("|")
    };
    let side = |wanted: Side| {
        SIDES
            .iter()
            .filter(|(side, _)| *side == wanted)
            .flat_map(|(_, words)| words.split(' ').map(str::to_owned))
            .collect_vec()
    };
    let minus: String = MINUS_SIGNS.iter().chain(&TRIANGLES).rev().collect();
    let letters = apply_rule(
        r#"CONCAT("=", LOWER(REGEXREPLACE(a, b, "")))"#,
        &[
            cell.clone(),
            Formula::value(format!("{DIGITS}|[()+.,: \u{a0}\u{202f}{minus}]").as_str()),
        ],
    )?;
    let is_money = matches!(unit.quantity(), Quantity::Money | Quantity::Number);
    let (own, sides) = (
        pattern(unit.spellings().collect()),
        pattern([side(Side::Debit), side(Side::Credit)].concat()),
    );
    let matches = |pattern: String| {
        letters
            .clone()
            .then(Function::RegexMatch, [Formula::value(pattern.as_str())])
    };
    let around = |middle: &str| {
        matches(format!(
            "^=(?:{sides})?(?:{own})?(?:{middle})(?:{own})?(?:{sides})?$"
        ))
    };
    let value = |number| Formula::Value(Value::Decimal(number));
    let mut cases = Vec::new();
    if is_money {
        cases.extend([around(""), Formula::count(1)]);
        for (power, words) in SCALES.iter().chain(MONEY_SCALES) {
            cases.extend([
                around(&pattern(words.split(' ').map(str::to_owned).collect())),
                Formula::value(10i64.pow(*power)),
            ]);
        }
    } else {
        for other in Unit::all().filter(|other| other.quantity() == unit.quantity()) {
            let factor = if unit.quantity() == Quantity::Share {
                other.size()
            } else {
                other.convert(1.into(), unit)
            };
            let words = pattern(other.spellings().collect());
            let bare = if other == unit { "?" } else { "" };
            cases.extend(
                factor
                    .map(|factor| {
                        [
                            matches(format!("^=(?:{words}){bare}$")),
                            value(factor.round_dp(18)),
                        ]
                    })
                    .into_iter()
                    .flatten(),
            );
        }
    }
    let negative = pattern(side(if spelling.negative_credits {
        Side::Credit
    } else {
        Side::Debit
    }));
    let has_minus = cell.clone().then(
        Function::RegexMatch,
        [Formula::value(
            format!("[({minus}].*[0-9]|[^.,:-][{minus}][^0-9]*$").as_str(),
        )],
    );
    let on_negative_side = is_money.then(|| {
        let rest = letters.clone().then(
            Function::RegexReplace,
            [Formula::value(own.as_str()), Formula::BLANK],
        );
        rest.then(
            Function::RegexMatch,
            [Formula::value(format!("^=(?:{negative})$").as_str())],
        )
    });
    let mark = if spelling.decimal_mark == Some(DecimalMark::Comma) {
        ","
    } else {
        "."
    };
    let digits = apply_rule(
        "IF(REGEXCOUNT(a, b) = 1, VALUE(REGEXEXTRACT(a, c), d))",
        &[
            cell,
            Formula::value(DIGITS),
            Formula::value(format!("(?:\\B[.])?{DIGITS}").as_str()),
            Formula::value(mark),
        ],
    )?;
    apply_rule(
        "a * b * IF(c, -1, 1)",
        &[
            digits,
            Formula::call(Function::If, cases),
            Formula::any([has_minus].into_iter().chain(on_negative_side)),
        ],
    )
}

/// The text as a pattern that matches only itself.
fn regex_text(text: &str) -> String {
    text.replace('$', "[$]")
}

pub fn read_period(cell: Formula, unit: Unit) -> Result<Formula, Problem> {
    let rule = match unit {
        _ if unit == Unit::month() => format!(
            r#"COALESCE(DATE({YEAR}, {NUMBER}, 1), DATEVALUE("1 " & REGEXEXTRACT(a, "[A-Za-z]+") & " " & {YEAR}))"#
        ),
        _ if unit == Unit::quarter() => format!("DATE({YEAR}, {NUMBER} * 3 - 2, 1)"),
        _ if unit == Unit::half_year() => format!("DATE({YEAR}, {NUMBER} * 6 - 5, 1)"),
        _ => format!(r#"STARTOF(DATE({YEAR}, 1, 4), "week") + ({NUMBER} - 1) * 7"#),
    };
    apply_rule(&rule, &[cell])
}

/// The value as the text that Reins writes for it in this unit.
pub fn write_in_unit(value: Formula, kind: Type, unit: Option<Unit>) -> Result<Formula, Problem> {
    let rule = match unit.filter(|unit| unit.is_written() && kind != Type::Text) {
        None => "TEXT(a)",
        Some(unit) if unit.is_duration() => {
            let seconds = apply_rule("ROUND(ABS(a) * 3600)", std::slice::from_ref(&value))?;
            let rule = r#"IF(NOTBLANK(a), IF(a < 0, "-") & INT(b / 3600) & ":" & PADLEFT(MOD(INT(b / 60), 60), 2) & IF(ANY(MOD(b, 60) > 0), ":" & PADLEFT(MOD(b, 60), 2)))"#;
            return apply_rule(rule, &[value, seconds]);
        }
        Some(unit) if unit == Unit::month() => r#"TEXT(a, "YYYY-MM")"#,
        Some(unit) if unit == Unit::quarter() => r#"IF(NOTBLANK(a), YEAR(a) & "-Q" & QUARTER(a))"#,
        Some(unit) if unit == Unit::half_year() => {
            r#"IF(NOTBLANK(a), YEAR(a) & "-H" & CEILING(MONTH(a) / 6))"#
        }
        Some(unit) if unit == Unit::week() => {
            r#"IF(NOTBLANK(a), WEEKYEAR(a) & "-W" & PADLEFT(WEEKNUM(a), 2))"#
        }
        Some(_) => r#"IF(NOTBLANK(a), a * 100 & "%")"#,
    };
    apply_rule(rule, &[value])
}
