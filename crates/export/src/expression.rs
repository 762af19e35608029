//! Formulas on single rows, as code.

use itertools::Itertools;
use reins_script::formula::{TimeUnit, unit_named};
use reins_script::plan::Scope;
use reins_script::{Formula, Function, Order, Type, Unit, Value};

use crate::amounts::write_in_unit;
use crate::dialect::{Expression, Translation, refusal};
use crate::frame::Frame;
use crate::rewrite::apply_rule;
use crate::values::storage_type;
use crate::writer::Writer;

/// Functions that may give an empty text, which Reins holds as a blank.
const MAY_BE_EMPTY: &[Function] = &[
    Function::Ampersand,
    Function::Concat,
    Function::TextJoin,
    Function::Strip,
    Function::Mid,
    Function::Substitute,
    Function::TextBefore,
    Function::TextAfter,
    Function::SplitPart,
    Function::Rept,
    Function::RegexExtract,
    Function::RegexExtractAll,
    Function::RegexReplace,
];

impl Writer<'_> {
    pub fn call(
        &self,
        frame: &Frame,
        key: &str,
        arguments: &[Expression],
        kind: Option<Type>,
    ) -> Translation {
        Ok(Expression {
            column: self.dialect.fill(key, arguments, &[('t', &frame.name)])?,
            bare: None,
            kind,
        })
    }

    /// The formula must not look at other rows; `value` takes care of that.
    pub fn expression(&mut self, frame: &mut Frame, formula: &Formula) -> Translation {
        let (formula, kind) = frame.resolve(formula)?;
        let made = match &formula {
            Formula::Value(value) => self.literal(frame, value)?,
            Formula::Column(name) => self.read(frame, name)?,
            Formula::Call(function, arguments) => {
                match self.rewrite(frame, *function, arguments)? {
                    Some(simpler) => self.expression(frame, &simpler)?,
                    None => self.function(frame, *function, arguments, kind)?,
                }
            }
        };
        kind.map_or(Ok(made.clone()), |kind| self.coerce(frame, made, kind))
    }

    fn function(
        &mut self,
        frame: &mut Frame,
        function: Function,
        arguments: &[Formula],
        kind: Option<Type>,
    ) -> Translation {
        let made = match (function, arguments) {
            (Function::Text, [Formula::Column(column)])
                if frame.column(column)?.spelling.is_some() =>
            {
                self.reference(frame, column)?
            }
            (Function::Text, [Formula::Column(column)])
                if frame.column(column)?.unit.is_some_and(Unit::is_written) =>
            {
                let held = frame.column(column)?.clone();
                let text = write_in_unit(
                    Formula::column(column).then(Function::Coalesce, [Formula::BLANK]),
                    held.kind,
                    held.unit,
                )?;
                self.value(frame, &text, &Scope::default())?
            }
            (Function::OrderKey, [text, Formula::Value(order)]) => {
                let key = self.order_key(
                    frame,
                    text,
                    Order::named(&order.as_text()).unwrap_or_default(),
                )?;
                self.expression(frame, &key)?
            }
            (Function::Text, [value]) => self
                .expression(frame, value)
                .and_then(|value| self.to_text(frame, value))?,
            (Function::Text, [value, Formula::Value(pattern)]) => {
                self.format_value(frame, value, &pattern.as_text())?
            }
            (Function::DateTimeValue, [text, Formula::Value(Value::Text(pattern)), _])
                if !["DMY", "MDY"].contains(&pattern.as_str()) =>
            {
                self.parse_moment(frame, text, pattern)?
            }
            (
                Function::DateAdd | Function::DateDif | Function::StartOf,
                [rest @ .., Formula::Value(unit)],
            ) => self.in_units(frame, function, rest, unit_named(&unit.as_text())?)?,
            (Function::Text | Function::DateAdd | Function::DateDif | Function::StartOf, _) => {
                return Err(refusal(format!(
                    "its {function} takes a fixed pattern or unit"
                )));
            }
            (Function::If | Function::Coalesce | Function::Min | Function::Max, _) => {
                self.choice(frame, function, arguments, kind.unwrap_or_default())?
            }
            (
                Function::Equal
                | Function::NotEqual
                | Function::Less
                | Function::LessOrEqual
                | Function::Greater
                | Function::GreaterOrEqual,
                [left, right],
            ) => self.comparison(frame, function, [left, right])?,
            (Function::And | Function::Or, _) => {
                self.connect_conditions(frame, function, arguments)?
            }
            (
                Function::RegexMatch
                | Function::RegexExtract
                | Function::RegexExtractAll
                | Function::RegexReplace
                | Function::RegexCount,
                _,
            ) => self.regex(frame, function, arguments, kind)?,
            _ => self.by_template(frame, function, arguments, kind)?,
        };
        if MAY_BE_EMPTY.contains(&function) {
            self.call(frame, "or_blank", &[made], kind)
        } else {
            Ok(made)
        }
    }

    fn by_template(
        &mut self,
        frame: &mut Frame,
        function: Function,
        arguments: &[Formula],
        kind: Option<Type>,
    ) -> Translation {
        let argument = |(index, argument): (usize, &Formula)| match kind == Some(Type::Text)
            || (function, index) == (Function::DateTimeValue, 1)
        {
            true => self.text_argument(frame, argument),
            false => self.expression(frame, argument),
        };
        let arguments: Vec<Expression> = arguments
            .iter()
            .enumerate()
            .map(argument)
            .collect::<Result<_, _>>()?;
        let sized = format!("{function}/{}", arguments.len());
        let key = match function {
            _ if self.dialect.has(&sized) => &sized,
            Function::Ampersand => Function::Concat.name(),
            _ => function.name(),
        };
        self.call(frame, key, &arguments, kind)
    }

    fn connect_conditions(
        &mut self,
        frame: &mut Frame,
        function: Function,
        conditions: &[Formula],
    ) -> Translation {
        let each: Vec<Translation> = conditions
            .iter()
            .map(|condition| self.expression_as(frame, condition, Type::Boolean))
            .collect();
        let both = |a: Translation, b: Translation| {
            self.call(frame, function.name(), &[a?, b?], Some(Type::Boolean))
        };
        each.into_iter()
            .tree_reduce(both)
            .unwrap_or(Ok(Expression::default()))
    }

    pub fn expression_as(
        &mut self,
        frame: &mut Frame,
        formula: &Formula,
        kind: Type,
    ) -> Translation {
        self.expression(frame, formula)
            .and_then(|value| self.coerce(frame, value, kind))
    }

    /// To a text function, a blank constant is an empty text.
    pub fn text_argument(&mut self, frame: &mut Frame, argument: &Formula) -> Translation {
        if *argument == Formula::BLANK {
            self.text_constant(frame, "")
        } else {
            self.expression(frame, argument)
        }
    }

    fn choice(
        &mut self,
        frame: &mut Frame,
        function: Function,
        arguments: &[Formula],
        kind: Type,
    ) -> Translation {
        if function != Function::If {
            let values: Vec<Expression> = arguments
                .iter()
                .map(|argument| self.expression_as(frame, argument, kind))
                .collect::<Result<_, _>>()?;
            let key = match function {
                Function::Min => "LEAST",
                Function::Max => "GREATEST",
                _ => function.name(),
            };
            return self.call(frame, key, &values, Some(kind));
        }
        let mut cases = String::new();
        for (condition, value) in arguments.iter().tuples() {
            let case = [
                self.expression_as(frame, condition, Type::Boolean)?,
                self.expression_as(frame, value, kind)?,
            ];
            cases += &self.call(frame, "IF.case", &case, None)?.column;
        }
        let otherwise = self.expression_as(
            frame,
            arguments
                .last()
                .filter(|_| arguments.len() % 2 == 1)
                .unwrap_or(&Formula::BLANK),
            kind,
        )?;
        self.call(frame, "IF", &[cases.into(), otherwise], Some(kind))
    }

    fn comparison(
        &mut self,
        frame: &mut Frame,
        function: Function,
        sides: [&Formula; 2],
    ) -> Translation {
        let kind = frame
            .kind(sides[0])?
            .or(frame.kind(sides[1])?)
            .unwrap_or_default();
        let mut values = Vec::new();
        for side in sides {
            let side = if [Function::Equal, Function::NotEqual].contains(&function) {
                side.clone()
            } else {
                self.sortable(frame, side)?
            };
            let value = self.expression(frame, &side)?;
            values.push(match (value.kind, &side) {
                (None, _) => self.coerce(frame, value, kind)?,
                // Floats stand in for exact decimals, so 0.1 + 0.2 must be made 0.3 again.
                (Some(Type::Decimal | Type::Float), Formula::Call(..)) if value.bare.is_none() => {
                    self.call(frame, "exact", &[value], Some(Type::Float))?
                }
                _ => value,
            });
        }
        let compared = self.call(frame, function.name(), &values, Some(Type::Boolean))?;
        let masks_blanks = storage_type(kind) == "moment"
            && function != Function::NotEqual
            && self.dialect.has("compare.moment");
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
        function: Function,
        arguments: &[Formula],
        unit: TimeUnit,
    ) -> Translation {
        let (TimeUnit::Months(size) | TimeUnit::Seconds(size)) = unit;
        let sized = [arguments, &[Formula::value(size)]].concat();
        let (first, kind) = (
            self.expression(frame, &arguments[0])?,
            frame.kind(&arguments[0])?,
        );
        match (function, unit) {
            (Function::DateAdd, _) => {
                let amount =
                    self.expression_as(frame, &apply_rule("INT(b) * c", &sized)?, Type::Integer)?;
                self.call(
                    frame,
                    if matches!(unit, TimeUnit::Months(_)) {
                        "ADD.months"
                    } else {
                        "ADD.seconds"
                    },
                    &[first, amount],
                    kind,
                )
            }
            (Function::StartOf, _) => self.call(
                frame,
                function.name(),
                &[first, self.text(unit.name())],
                kind,
            ),
            (_, TimeUnit::Months(_)) => {
                let months = "(YEAR(b) - YEAR(a)) * 12 + MONTH(b) - MONTH(a)";
                self.expression(frame, &apply_rule(&format!("ROUNDDOWN(({months} - N(a < b and DAY(b) < DAY(a)) + N(b < a and DAY(a) < DAY(b))) / c)"), &sized)?)
            }
            (_, TimeUnit::Seconds(_)) => {
                let last = self.expression(frame, &arguments[1])?;
                let seconds = self.call(frame, "SECONDS", &[first, last], Some(Type::Float))?;
                let seconds = Formula::column(self.scratch(frame, "seconds", seconds)?);
                self.expression(
                    frame,
                    &apply_rule(
                        if size == 1 { "a" } else { "ROUNDDOWN(a / b)" },
                        &[seconds, Formula::value(size)],
                    )?,
                )
            }
        }
    }
}
