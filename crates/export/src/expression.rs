//! Formulas on single rows, as code.

use itertools::Itertools;
use reins_script::formula::{Unit, unit_named};
use reins_script::spelling::{DateOrder, DecimalMark};
use reins_script::{Formula, Problem, Type, Value};

use crate::dialect::{Expression, refusal};
use crate::frame::Frame;
use crate::writer::Writer;

pub(crate) type Made = Result<Expression, Problem>;

/// Functions that may give an empty text, which Reins holds as a blank.
const MAY_BE_EMPTY: &[&str] = &[
    "&",
    "CONCAT",
    "TEXTJOIN",
    "STRIP",
    "MID",
    "SUBSTITUTE",
    "TEXTBEFORE",
    "TEXTAFTER",
    "SPLITPART",
    "REPT",
    "REGEXEXTRACT",
    "REGEXEXTRACTALL",
    "REGEXREPLACE",
];

/// How the targets hold a type. A time is a moment on 1 January 1970.
pub(crate) fn held_as(kind: Type) -> &'static str {
    match kind {
        Type::Text => "text",
        Type::Integer => "integer",
        Type::Decimal | Type::Float => "number",
        Type::Boolean => "boolean",
        Type::Date | Type::Time | Type::DateTime => "moment",
    }
}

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

fn chained(function: &str, items: impl Iterator<Item = Formula>) -> Formula {
    items
        .reduce(|a, b| a.then(function, [b]))
        .unwrap_or_default()
}

impl Writer<'_> {
    pub fn call(
        &self,
        frame: &Frame,
        key: &str,
        arguments: &[Expression],
        kind: Option<Type>,
    ) -> Made {
        Ok(Expression {
            column: self.dialect.fill(key, arguments, &[('t', &frame.name)])?,
            bare: None,
            kind,
        })
    }

    /// A column as the code holds it.
    pub fn reference(&self, frame: &Frame, name: &str) -> Made {
        let held = frame.column(name)?;
        self.call(
            frame,
            "column",
            &[self.name(name)],
            Some(if held.spelling.is_some() {
                Type::Text
            } else {
                held.kind
            }),
        )
    }

    fn constant(&self, frame: &Frame, bare: String, kind: Type) -> Made {
        let column = self.call(
            frame,
            "constant",
            &[
                bare.clone().into(),
                self.dialect.word(&format!("type.{}", held_as(kind))).into(),
            ],
            Some(kind),
        )?;
        Ok(Expression {
            bare: Some(bare),
            ..column
        })
    }

    pub fn quoted(&self, frame: &Frame, text: &str) -> Made {
        self.constant(frame, self.dialect.text(text), Type::Text)
    }

    pub fn literal(&self, frame: &Frame, value: &Value) -> Made {
        let Some(kind) = value.kind() else {
            return self
                .constant(frame, self.dialect.word("blank"), Type::Float)
                .map(|blank| Expression {
                    kind: None,
                    ..blank
                });
        };
        let number = || {
            if value.as_f64() < Some(0.0) {
                format!("({value})")
            } else {
                value.to_string()
            }
        };
        let bare = match (value, value.as_time()) {
            (Value::Text(text), _) => self.dialect.text(text),
            (Value::Boolean(flag), _) => self.dialect.word(&flag.to_string()),
            (_, Some(time)) => {
                let moment = self.call(
                    frame,
                    "moment",
                    &[self.text(
                        &value
                            .as_date()
                            .unwrap_or_default()
                            .and_time(time)
                            .to_string(),
                    )],
                    None,
                )?;
                moment.column
            }
            _ => self.dialect.fill(held_as(kind), &[number().into()], &[])?,
        };
        self.constant(frame, bare, kind)
    }

    /// The value as the targets hold the type `wanted`.
    pub fn coerced(&self, frame: &Frame, value: Expression, wanted: Type) -> Made {
        let Some(kind) = value.kind else {
            return self.call(
                frame,
                "blank.as",
                &[self
                    .dialect
                    .word(&format!("type.{}", held_as(wanted)))
                    .into()],
                Some(wanted),
            );
        };
        match (held_as(kind), held_as(wanted)) {
            (held, asked) if held == asked => Ok(Expression {
                kind: Some(wanted),
                ..value
            }),
            (_, "text") => self.shown(frame, value),
            (_, asked) => self.call(frame, &format!("as.{asked}"), &[value], Some(wanted)),
        }
    }

    /// A value as text, in the standard spelling.
    pub fn shown(&self, frame: &Frame, value: Expression) -> Made {
        match value.kind {
            None | Some(Type::Text) => self.coerced(frame, value, Type::Text),
            Some(Type::Date) => self.moment_as(frame, value, "YYYY-MM-DD"),
            Some(Type::Time) => self.moment_as(frame, value, "hh:mm:ss"),
            Some(Type::DateTime) => self.moment_as(frame, value, "YYYY-MM-DD hh:mm:ss"),
            Some(kind) => self.call(
                frame,
                &format!("show.{}", held_as(kind)),
                &[value],
                Some(Type::Text),
            ),
        }
    }

    fn read(&mut self, frame: &mut Frame, name: &str) -> Made {
        let (held, cells) = (frame.column(name)?.clone(), self.reference(frame, name)?);
        let (Some(spelling), kind) = (held.spelling, Some(held.kind)) else {
            return Ok(cells);
        };
        match held.kind {
            Type::Text => Ok(cells),
            Type::Integer if spelling.decimal_mark.is_none() => {
                self.call(frame, "read.whole", &[cells], kind)
            }
            Type::Integer | Type::Decimal | Type::Float => {
                let mark = self.text(if spelling.decimal_mark == Some(DecimalMark::Comma) {
                    ","
                } else {
                    "."
                });
                self.call(
                    frame,
                    &format!("read.{}", held_as(held.kind)),
                    &[cells, mark],
                    kind,
                )
            }
            Type::Date | Type::DateTime => {
                let order = spelling.date_order.map_or("", |order| {
                    if order == DateOrder::DayFirst {
                        "DMY"
                    } else {
                        "MDY"
                    }
                });
                let latest = self.literal(frame, &spelling.latest_year.map(i64::from).into())?;
                self.call(
                    frame,
                    "read.moment",
                    &[cells, self.text(order), latest],
                    kind,
                )
            }
            Type::Time => self.expression(frame, &Formula::column(name).then("TIMEVALUE", [])),
            Type::Boolean => self.expression(frame, &Formula::column(name).then("YESNO", [])),
        }
    }

    /// The formula must not look at other rows; `value` takes care of that.
    pub fn expression(&mut self, frame: &mut Frame, formula: &Formula) -> Made {
        let (formula, kind) = frame.resolve(formula)?;
        let made = match &formula {
            Formula::Value(value) => self.literal(frame, value)?,
            Formula::Column(name) => self.read(frame, name)?,
            Formula::Call(function, arguments) => {
                match self.rewritten(frame, function.name, arguments)? {
                    Some(simpler) => self.expression(frame, &simpler)?,
                    None => self.function(frame, function.name, arguments, kind)?,
                }
            }
        };
        kind.map_or(Ok(made.clone()), |kind| self.coerced(frame, made, kind))
    }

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
    fn rewritten(
        &self,
        frame: &Frame,
        name: &str,
        arguments: &[Formula],
    ) -> Result<Option<Formula>, Problem> {
        let each = |rule: &str| {
            arguments
                .iter()
                .map(|argument| applied(rule, std::slice::from_ref(argument)))
                .collect::<Result<Vec<_>, _>>()
        };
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
            ("BLANKCOUNT", _) => chained("+", each("N(ISBLANK(a))")?.into_iter()),
            ("BLANKSHARE", _) => call("BLANKCOUNT").then("/", [Formula::count(arguments.len())]),
            ("COUNT", _) => chained("+", each("N(NOTBLANK(a))")?.into_iter()),
            ("COUNTIF", _) => chained("+", each("IF(a, 1, 0)")?.into_iter()),
            ("SUM", _) => call("COUNT")
                .then(">", [Formula::count(0)])
                .then("IF", [chained("+", each("COALESCE(a, 0)")?.into_iter())]),
            ("PRODUCT", _) => call("COUNT")
                .then(">", [Formula::count(0)])
                .then("IF", [chained("*", each("COALESCE(a, 1)")?.into_iter())]),
            ("AVERAGE", _) => call("SUM").then("/", [call("COUNT")]),
            ("FIRST", _) => call("COALESCE"),
            ("LAST", _) => Formula::call("COALESCE", arguments.iter().rev().cloned()),
            ("ANY", _) => Formula::any(each("COALESCE(a, false)")?),
            ("ALL", _) => Formula::all(each("COALESCE(a, false)")?),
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

    fn function(
        &mut self,
        frame: &mut Frame,
        name: &str,
        arguments: &[Formula],
        kind: Option<Type>,
    ) -> Made {
        let made = match (name, arguments) {
            ("TEXT", [Formula::Column(column)]) if frame.column(column)?.spelling.is_some() => {
                self.reference(frame, column)?
            }
            ("TEXT", [value]) => self
                .expression(frame, value)
                .and_then(|value| self.shown(frame, value))?,
            ("TEXT", [value, Formula::Value(pattern)]) => {
                self.formatted(frame, value, &pattern.as_text())?
            }
            ("DATETIMEVALUE", [text, Formula::Value(Value::Text(pattern)), _])
                if !["DMY", "MDY"].contains(&pattern.as_str()) =>
            {
                self.parsed(frame, text, pattern)?
            }
            ("DATEADD" | "DATEDIF" | "STARTOF", [rest @ .., Formula::Value(unit)]) => {
                self.in_units(frame, name, rest, unit_named(&unit.as_text())?)?
            }
            ("TEXT" | "DATEADD" | "DATEDIF" | "STARTOF", _) => {
                return Err(refusal(format!("its {name} takes a fixed pattern or unit")));
            }
            ("IF" | "COALESCE" | "MIN" | "MAX", _) => {
                self.choice(frame, name, arguments, kind.unwrap_or_default())?
            }
            ("=" | "<>" | "<" | "<=" | ">" | ">=", [left, right]) => {
                self.comparison(frame, name, [left, right])?
            }
            ("AND" | "OR", _) => {
                let conditions = arguments
                    .iter()
                    .map(|condition| self.typed(frame, condition, Type::Boolean))
                    .collect::<Result<Vec<_>, _>>()?;
                let mut conditions = conditions.into_iter();
                let first = conditions.next().unwrap_or_default();
                conditions.try_fold(first, |a, b| self.call(frame, name, &[a, b], kind))?
            }
            _ if name.starts_with("REGEX") => self.regex(frame, name, arguments, kind)?,
            _ => {
                let takes_text = |index: usize| {
                    kind == Some(Type::Text) || (name, index) == ("DATETIMEVALUE", 1)
                };
                let argument = |(index, argument): (usize, &Formula)| {
                    if takes_text(index) {
                        self.text_argument(frame, argument)
                    } else {
                        self.expression(frame, argument)
                    }
                };
                let arguments: Vec<Expression> = arguments
                    .iter()
                    .enumerate()
                    .map(argument)
                    .collect::<Result<_, _>>()?;
                let sized = format!("{name}/{}", arguments.len());
                self.call(
                    frame,
                    if self.dialect.has(&sized) {
                        &sized
                    } else if name == "&" {
                        "CONCAT"
                    } else {
                        name
                    },
                    &arguments,
                    kind,
                )?
            }
        };
        if MAY_BE_EMPTY.contains(&name) {
            self.call(frame, "or_blank", &[made], kind)
        } else {
            Ok(made)
        }
    }

    pub fn typed(&mut self, frame: &mut Frame, formula: &Formula, kind: Type) -> Made {
        self.expression(frame, formula)
            .and_then(|value| self.coerced(frame, value, kind))
    }

    /// To a text function, a blank constant is an empty text.
    pub fn text_argument(&mut self, frame: &mut Frame, argument: &Formula) -> Made {
        if *argument == Formula::BLANK {
            self.quoted(frame, "")
        } else {
            self.expression(frame, argument)
        }
    }

    fn choice(&mut self, frame: &mut Frame, name: &str, arguments: &[Formula], kind: Type) -> Made {
        if name != "IF" {
            let values: Vec<Expression> = arguments
                .iter()
                .map(|argument| self.typed(frame, argument, kind))
                .collect::<Result<_, _>>()?;
            let key = [("MIN", "LEAST"), ("MAX", "GREATEST")]
                .into_iter()
                .find(|(own, _)| *own == name)
                .map_or(name, |(_, key)| key);
            return self.call(frame, key, &values, Some(kind));
        }
        let mut cases = String::new();
        for (condition, value) in arguments.iter().tuples() {
            let case = [
                self.typed(frame, condition, Type::Boolean)?,
                self.typed(frame, value, kind)?,
            ];
            cases += &self.call(frame, "IF.case", &case, None)?.column;
        }
        let otherwise = self.typed(
            frame,
            arguments
                .last()
                .filter(|_| arguments.len() % 2 == 1)
                .unwrap_or(&Formula::BLANK),
            kind,
        )?;
        self.call(frame, "IF", &[cases.into(), otherwise], Some(kind))
    }

    fn comparison(&mut self, frame: &mut Frame, name: &str, sides: [&Formula; 2]) -> Made {
        let kind = frame
            .kind(sides[0])?
            .or(frame.kind(sides[1])?)
            .unwrap_or_default();
        let mut values = Vec::new();
        for side in sides {
            let side = if ["=", "<>"].contains(&name) {
                side.clone()
            } else {
                self.sortable(frame, side)?
            };
            let value = self.expression(frame, &side)?;
            values.push(match (value.kind, &side) {
                (None, _) => self.coerced(frame, value, kind)?,
                // Floats stand in for exact decimals, so 0.1 + 0.2 must be made 0.3 again.
                (Some(Type::Decimal | Type::Float), Formula::Call(..)) if value.bare.is_none() => {
                    self.call(frame, "exact", &[value], Some(Type::Float))?
                }
                _ => value,
            });
        }
        let compared = self.call(frame, name, &values, Some(Type::Boolean))?;
        let masks_blanks =
            held_as(kind) == "moment" && name != "<>" && self.dialect.has("compare.moment");
        if masks_blanks {
            self.call(
                frame,
                "compare.moment",
                &[vec![compared], values].concat(),
                Some(Type::Boolean),
            )
        } else {
            Ok(compared)
        }
    }

    fn in_units(
        &mut self,
        frame: &mut Frame,
        name: &str,
        arguments: &[Formula],
        unit: Unit,
    ) -> Made {
        let (Unit::Months(size) | Unit::Seconds(size)) = unit;
        let sized = [arguments, &[Formula::value(size)]].concat();
        let (first, kind) = (
            self.expression(frame, &arguments[0])?,
            frame.kind(&arguments[0])?,
        );
        match (name, unit) {
            ("DATEADD", _) => {
                let amount = self.typed(frame, &applied("INT(b) * c", &sized)?, Type::Integer)?;
                self.call(
                    frame,
                    if matches!(unit, Unit::Months(_)) {
                        "ADD.months"
                    } else {
                        "ADD.seconds"
                    },
                    &[first, amount],
                    kind,
                )
            }
            ("STARTOF", _) => self.call(frame, name, &[first, self.text(unit.name())], kind),
            (_, Unit::Months(_)) => {
                let months = "(YEAR(b) - YEAR(a)) * 12 + MONTH(b) - MONTH(a)";
                self.expression(frame, &applied(&format!("ROUNDDOWN(({months} - N(a < b and DAY(b) < DAY(a)) + N(b < a and DAY(a) < DAY(b))) / c)"), &sized)?)
            }
            (_, Unit::Seconds(_)) => {
                let last = self.expression(frame, &arguments[1])?;
                let seconds = self.call(frame, "SECONDS", &[first, last], Some(Type::Float))?;
                let seconds = Formula::column(self.scratch(frame, "seconds", seconds)?);
                self.expression(
                    frame,
                    &applied(
                        if size == 1 { "a" } else { "ROUNDDOWN(a / b)" },
                        &[seconds, Formula::value(size)],
                    )?,
                )
            }
        }
    }
}
