//! Python's ways of writing a value in a text: f-strings, `format` and `%`.

use std::sync::LazyLock;

use regex::Regex;
use reins_script::{Formula, Value};

use super::arguments::Args;
use super::formulas::lit;
use super::kind::Dtype;
use super::series::Series;
use super::value::Val;
use super::{Interpreter, R, stops, unknown};

fn pattern(text: &str) -> Regex {
    Regex::new(text).expect("it is a pattern")
}

/// Sign, width with zeros, thousands mark, places and type.
static SPECIFICATION: LazyLock<Regex> =
    LazyLock::new(|| pattern(r"^(\+?)(?:0([0-9]{1,2}))?(,?)(?:\.([0-9]{1,2}))?([fd%]?)$"));
static FIELD: LazyLock<Regex> = LazyLock::new(|| pattern(r"\{\{|\}\}|\{([^{}:]*)(?::([^{}]*))?\}"));
static PERCENT: LazyLock<Regex> = LazyLock::new(|| pattern(r"%([+0-9.]*)(.?)"));

impl Interpreter<'_> {
    pub(super) fn formatted(&mut self, value: &Val, format: &str) -> R {
        match value {
            _ if format.is_empty() => self.str_of(value),
            Val::Series(it) if !it.is_single() => unknown("a whole column in a text"),
            _ => self.on_values(value, &mut |it, cell| it.format_cell(cell, format)),
        }
    }

    pub(super) fn format_cell(&mut self, cell: &Series, format: &str) -> R<Series> {
        if cell.dtype().is_date() {
            self.reject_missing(cell, "ValueError")?;
            return self.strftime(cell, format);
        }
        let Some(parts) = SPECIFICATION.captures(format) else {
            return unknown(format!("the format “{format}”"));
        };
        let part = |at: usize| parts.get(at).map_or("", |it| it.as_str());
        let mut number = self.numeric(cell, "a format for numbers")?;
        self.require_finite(&number)?;
        let places: usize = match (part(5), part(4), number.dtype()) {
            ("" | "d", "", Dtype::Int) => 0,
            ("f" | "%", places, _) => places.parse().unwrap_or(6),
            _ => return unknown(format!("the format “{format}” for such numbers")),
        };
        if part(5) == "%" {
            number = number.of_type(fx!("a * 100", number.formula), Dtype::Float);
        }
        let rounded = self.round(&number, places as i64, false)?.formula;
        let digits = if part(3).is_empty() { "0" } else { "#,##0" };
        let digits = lit(format!(
            "{digits}{}{}",
            if places > 0 { "." } else { "" },
            "0".repeat(places)
        )
        .as_str());
        let plus = if part(1).is_empty() {
            Formula::BLANK
        } else {
            lit("+")
        };
        let (sign, size) = (
            fx!(r#"IF(a < 0, "-", a >= 0, b)"#, number.formula, plus),
            fx!("TEXT(ABS(a), b)", rounded, digits),
        );
        let mut formula = match part(2).parse::<i64>() {
            Ok(width) if part(3).is_empty() && part(5) != "%" => {
                let exact = fx!(
                    "a & PADLEFT(b, c - LEN(a & \"0\") + 1)",
                    sign,
                    size,
                    lit(width)
                );
                self.shorter(
                    &cell.frame,
                    fx!("PADLEFT(TEXT(a, b), c)", rounded, digits, lit(width)),
                    exact,
                )?
            }
            Ok(_) => return unknown(format!("the format “{format}”")),
            Err(_) => self.shorter(
                &cell.frame,
                fx!("TEXT(a, b)", rounded, digits),
                fx!("a & b", sign, size),
            )?,
        };
        if cell.is_single()
            && self
                .first_reaching(&cell.frame, &cell.missing()?)?
                .is_some()
        {
            if cell.kind.null != Default::default() || !part(2).is_empty() {
                return unknown("a format for a missing value");
            }
            formula = fx!(
                "COALESCE(a, b)",
                formula,
                Formula::Value(Value::text(format!("{}nan", part(1))))
            );
        }
        if part(5) == "%" {
            formula = fx!(r#"a & "%""#, formula);
        }
        Ok(cell.of_type(formula, Dtype::Text))
    }

    fn fill_fields(
        &mut self,
        template: &str,
        field: &Regex,
        mut fill: impl FnMut(&mut Self, regex::Captures) -> R,
    ) -> R {
        let (mut whole, mut start) = (Val::from(""), 0);
        for found in field.captures_iter(template) {
            let place = found.get_match().range();
            whole = self.binary("+", &whole, &template[start..place.start].into())?;
            whole = fill(self, found).and_then(|piece| self.binary("+", &whole, &piece))?;
            start = place.end;
        }
        self.binary("+", &whole, &template[start..].into())
    }

    pub(super) fn format_method(&mut self, template: &str, args: &Args) -> R {
        let mut next = args.positional.iter();
        self.fill_fields(template, &FIELD, |it, found| {
            let value = match found.get(1).map(|name| name.as_str()) {
                None => return Ok(found[0][1..].into()),
                Some("") => next.next(),
                Some(name) => match name.parse::<usize>() {
                    Ok(at) => args.positional.get(at),
                    Err(_) => args
                        .named
                        .iter()
                        .find(|(known, _)| known == name)
                        .map(|(_, value)| value),
                },
            };
            let format = found.get(2).map_or("", |format| format.as_str());
            value.map_or_else(
                || unknown(format!("the field {}", &found[0])),
                |value| it.formatted(value, format),
            )
        })
    }

    pub(super) fn percent_format(&mut self, template: &str, values: &Val) -> R {
        let mut next = if let Val::Tuple(all) = values {
            all.clone()
        } else {
            vec![values.clone()]
        }
        .into_iter();
        self.fill_fields(template, &PERCENT, |it, found| {
            if &found[0] == "%%" {
                return Ok("%".into());
            }
            let value = next
                .next()
                .map_or_else(|| stops("a value is lacking for the text"), Ok)?;
            match &found[2] {
                "s" if found[1].is_empty() => it.str_of(&value),
                "f" => it.formatted(&value, &format!("{}f", &found[1])),
                "d" | "i" => it
                    .builtin("int", Args::of([value]))
                    .and_then(|whole| it.formatted(&whole, &format!("{}d", &found[1]))),
                _ => unknown(format!("the format “{}”", &found[0])),
            }
        })
    }
}
