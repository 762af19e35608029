//! Checks a formula's names and types against a table, and makes its conversions explicit.

use super::functions::{Parameter, Takes};
use super::ordering::follow_order;
use super::units::{Measured, reconcile, round_share};
use super::{Formula, Function, pattern};
use crate::spelling::{DecimalMark, Spelling};
use crate::steps::Convert;
use crate::{Change, Code, Problem, Schema, Step, Type, Value};

/// The table that a formula is about.
#[derive(Clone, Copy)]
pub struct Context<'a> {
    pub table: &'a str,
    pub schema: &'a Schema,
}

type Typed = (Formula, Option<Type>);

impl Formula {
    /// The formula as the engine runs it, and its type; `None` if only the data can tell.
    pub fn resolve(&self, context: Context<'_>) -> Result<(Formula, Option<Type>), Problem> {
        self.measure(context)
            .map(|measured| (measured.formula, measured.kind))
    }

    /// Like `resolve`, with the unit of its values.
    pub fn measure(&self, context: Context<'_>) -> Result<Measured, Problem> {
        let ((formula, kind), unit) = match self {
            Formula::Value(value) => ((self.clone(), value.kind()), None),
            Formula::Column(name) => {
                let field = context.schema.field(context.table, name)?;
                ((self.clone(), field.kind), field.unit)
            }
            Formula::Call(function @ (Function::BlankCount | Function::BlankShare), arguments)
                if arguments.is_empty() =>
            {
                let cells = context.schema.names().map(Formula::column).collect();
                (
                    (Formula::Call(*function, cells), function.result_type(&[])),
                    None,
                )
            }
            Formula::Call(function, arguments) => {
                if let Some(on_keys) = follow_order(*function, arguments, context.schema)? {
                    return on_keys.measure(context);
                }
                let measured = arguments.iter().map(|argument| argument.measure(context));
                let mut measured: Vec<Measured> = measured.collect::<Result<_, _>>()?;
                let unit = reconcile(*function, &mut measured)?;
                let typed = match round_share(*function, &measured) {
                    Some(rounded) => rounded.resolve(context)?,
                    None => {
                        let typed = measured.into_iter().map(|own| (own.formula, own.kind));
                        context.call(*function, typed.collect())?
                    }
                };
                let is_text = typed.1 == Some(Type::Text);
                (typed, unit.filter(|_| !is_text))
            }
        };
        Ok(Measured {
            formula,
            kind,
            unit,
        })
    }

    /// Like `resolve`, for a formula that must be true or false.
    pub fn resolve_condition(&self, context: Context<'_>) -> Result<Formula, Problem> {
        match self.resolve(context)? {
            (formula, None | Some(Type::Boolean)) => Ok(formula),
            (_, Some(kind)) => {
                let message = format!(
                    "A condition must be true or false, but {self} gives {}. Compare it with something.",
                    kind.plural()
                );
                Err(Problem::new(Code::WrongType, message))
            }
        }
    }
}

impl Context<'_> {
    fn call(self, function: Function, arguments: Vec<Typed>) -> Result<Typed, Problem> {
        let parameters = function.parameters_for(arguments.len()).ok_or_else(|| {
            let message = format!(
                "{function} is written {}, but has {} here.",
                function.usage(),
                crate::wording::counted(arguments.len(), "value")
            );
            Problem::new(Code::BadFormula, message)
        })?;
        let mut fitted: Vec<Typed> = (arguments.into_iter().zip(&parameters))
            .map(|(argument, parameter)| self.fit(argument, parameter, function))
            .collect::<Result<_, _>>()?;
        let alike: Vec<usize> = (0..fitted.len())
            .filter(|index| parameters[*index].takes == Takes::Alike)
            .collect();
        let ends_on_a_day = fitted.last().is_some_and(is_whole_day);
        self.align(function, &mut fitted, &alike)?;
        // A range of days includes all of its last day.
        if let [
            (moment, Some(Type::DateTime)),
            ..,
            (_, Some(Type::Date | Type::DateTime)),
        ] = &mut fitted[..]
            && matches!(
                function,
                Function::Between | Function::LessOrEqual | Function::Greater
            )
            && ends_on_a_day
            && !matches!(moment, Formula::Call(Function::StartOf, _))
        {
            let day = moment
                .clone()
                .then(Function::StartOf, [Formula::value("day")]);
            if let [(moment, _), (first, _), (last, _)] = &fitted[..] {
                let from = moment
                    .clone()
                    .then(Function::GreaterOrEqual, [first.clone()]);
                return Formula::all([from, day.then(Function::LessOrEqual, [last.clone()])])
                    .resolve(self);
            }
            fitted[0].0 = day;
        }
        let results: Vec<Option<Type>> = (fitted.iter().zip(&parameters))
            .filter(|(_, parameter)| parameter.takes == Takes::Result)
            .filter(|((formula, _), _)| *formula != Formula::BLANK)
            .map(|((_, kind), _)| *kind)
            .collect();
        let kinds: Vec<Option<Type>> = fitted.iter().map(|(_, kind)| *kind).collect();
        let kind = function.result_type(if results.is_empty() { &kinds } else { &results });
        for (argument, parameter) in fitted.iter_mut().zip(&parameters) {
            if parameter.takes == Takes::Result && kind == Some(Type::Text) {
                *argument = as_text(argument.clone());
            }
        }
        Ok((
            Formula::Call(
                function,
                fitted.into_iter().map(|(formula, _)| formula).collect(),
            ),
            kind,
        ))
    }

    fn fit(
        self,
        argument: Typed,
        parameter: &Parameter,
        function: Function,
    ) -> Result<Typed, Problem> {
        let wanted: &[Type] = match parameter.takes {
            Takes::Any | Takes::Alike | Takes::Result => return Ok(argument),
            Takes::Text => return Ok(as_text(argument)),
            Takes::Pattern => {
                if let Formula::Value(text) = &argument.0 {
                    pattern(&text.as_text())?;
                }
                return Ok(as_text(argument));
            }
            Takes::Unit => {
                if let Formula::Value(unit) = &argument.0 {
                    super::functions::unit_named(&unit.as_text())?;
                }
                return Ok(argument);
            }
            Takes::Zone => {
                if let Formula::Value(zone) = &argument.0 {
                    super::functions::require_zone(&zone.as_text())?;
                }
                return Ok(as_text(argument));
            }
            Takes::Number => &[Type::Integer, Type::Decimal, Type::Float],
            Takes::Amount => &[
                Type::Integer,
                Type::Decimal,
                Type::Float,
                Type::Date,
                Type::DateTime,
            ],
            Takes::Date => &[Type::Date, Type::DateTime],
            Takes::Moment => &[Type::Date, Type::DateTime, Type::Time],
            Takes::Condition => &[Type::Boolean],
        };
        match argument {
            (_, None) => Ok(argument),
            (_, Some(kind)) if wanted.contains(&kind) => Ok(argument),
            (formula, Some(Type::Boolean)) if wanted[0].is_number() => {
                Ok((formula.then(Function::N, []), Some(Type::Integer)))
            }
            (ref formula, Some(kind)) => wanted
                .iter()
                .find_map(|wanted| reread(formula, *wanted))
                .ok_or_else(|| {
                    let wanted = if wanted[0].is_number() {
                        Type::Decimal
                    } else {
                        wanted[0]
                    };
                    self.mismatch(
                        &format!("{function} needs {}", wanted.plural()),
                        formula,
                        kind,
                        wanted,
                    )
                }),
        }
    }

    /// Makes the values that are compared with each other of one kind.
    fn align(
        self,
        function: Function,
        arguments: &mut [Typed],
        alike: &[usize],
    ) -> Result<(), Problem> {
        let is_literal = |index: &usize| matches!(arguments[*index].0, Formula::Value(_));
        let leader = alike
            .iter()
            .find(|index| !is_literal(index))
            .or(alike.first());
        let Some((leader, Some(kind))) = leader.map(|index| arguments[*index].clone()) else {
            return Ok(());
        };
        for index in alike {
            let (formula, Some(own)) = arguments[*index].clone() else {
                continue;
            };
            if own == kind || own.unify(kind) != Type::Text {
                continue;
            }
            if let Some(literal) = reread(&formula, kind) {
                arguments[*index] = literal;
            } else if [
                Function::Equal,
                Function::NotEqual,
                Function::In,
                Function::NotIn,
                Function::Switch,
            ]
            .contains(&function)
            {
                alike
                    .iter()
                    .for_each(|index| arguments[*index] = as_text(arguments[*index].clone()));
                return Ok(());
            } else if kind == Type::Text {
                return Err(self.mismatch(
                    &format!("Comparing with {formula} needs {}", own.plural()),
                    &leader,
                    kind,
                    own,
                ));
            } else {
                return Err(self.mismatch(
                    &format!("Comparing with {leader} needs {}", kind.plural()),
                    &formula,
                    own,
                    kind,
                ));
            }
        }
        Ok(())
    }

    fn mismatch(self, need: &str, formula: &Formula, found: Type, wanted: Type) -> Problem {
        let Formula::Column(column) = formula else {
            return Problem::new(
                Code::WrongType,
                format!("{need}, but {formula} gives {}.", found.plural()),
            );
        };
        let message = format!(
            "{need}, but {column} holds {}. Convert it first.",
            found.plural()
        );
        let convert = Step::new(
            self.table,
            Convert::new(
                column,
                if wanted.is_number() {
                    Type::Decimal
                } else {
                    wanted
                },
            ),
        );
        Problem::new(Code::WrongType, message).with_fix(
            format!("Convert {column} to {}", wanted.plural()),
            Change::InsertBefore(convert),
        )
    }
}

fn is_whole_day((formula, kind): &Typed) -> bool {
    match formula {
        Formula::Value(Value::Text(text)) => !text.contains(':'),
        _ => *kind == Some(Type::Date),
    }
}

fn as_text((formula, kind): Typed) -> Typed {
    let formula = match formula {
        Formula::Value(value) => Formula::Value(Value::text(value.as_text())),
        formula if kind == Some(Type::Text) => formula,
        formula => formula.then(Function::Text, []),
    };
    (formula, Some(Type::Text))
}

/// A text in quotes, read as a value of the type that its place needs.
fn reread(formula: &Formula, kind: Type) -> Option<Typed> {
    let Formula::Value(Value::Text(text)) = formula else {
        return None;
    };
    let spelling = Spelling {
        decimal_mark: Some(DecimalMark::Point),
        ..Spelling::default()
    };
    let kinds = [
        kind,
        if kind.is_number() {
            Type::Decimal
        } else {
            kind.unify(Type::DateTime)
        },
    ];
    let value = kinds
        .iter()
        .filter(|kind| **kind != Type::Text)
        .find_map(|kind| spelling.read(text, *kind))?;
    value.kind().map(|kind| (Formula::Value(value), Some(kind)))
}
