//! Units in formulas: what unit a result has, and how values in different units meet.

use rust_decimal::Decimal;

use super::{Formula, Function};
use crate::spelling::{DecimalMark, Spelling, USUAL_LATEST_YEAR};
use crate::units::{Quantity, Unit};
use crate::{Code, Problem, Type, Value};

/// A resolved formula, with the type and the unit of its values.
#[derive(Debug, Clone)]
pub struct Measured {
    pub formula: Formula,
    /// `None` if only the data can tell.
    pub kind: Option<Type>,
    pub unit: Option<Unit>,
}

/// What a function does with the units of its arguments.
#[derive(PartialEq)]
enum Treatment {
    /// They are brought to one unit, and the result has none.
    Compares,
    /// They are brought to one unit, which the result has too.
    Combines,
    /// The result is in the unit of the first.
    Follows,
    Drops,
}

fn treatment(function: Function) -> Treatment {
    use Function::*;
    match function {
        Equal | NotEqual | Greater | GreaterOrEqual | Less | LessOrEqual | Between | In | NotIn
        | Divide => Treatment::Compares,
        Add | Subtract | Sum | Average | Median | Min | Max | Mode | Stdev | StdevP | First
        | Last | If | Coalesce => Treatment::Combines,
        Negate | Abs | Round | RoundUp | RoundDown | RoundSig | Only | Percentile
        | WeightedAverage | Previous | Next | RunningSum | RunningMin | RunningMax
        | MovingAverage | FillDown | FillUp | Interpolate => Treatment::Follows,
        _ => Treatment::Drops,
    }
}

impl Measured {
    fn multiply(&mut self, factor: Decimal) {
        let factor = Formula::Value(Value::Decimal(factor.round_dp(18).normalize()));
        self.formula = std::mem::take(&mut self.formula).then(Function::Multiply, [factor]);
        self.kind = self.kind.map(|kind| kind.unify(Type::Decimal));
    }

    /// A time of day as the hours since midnight, which is how `7:30` is meant where it is added up.
    fn count_hours(&mut self) {
        let part = |function: Function, per_hour: usize| {
            let part = self.formula.clone().then(function, []);
            part.then(Function::Divide, [Formula::count(per_hour)])
        };
        let minutes = self
            .formula
            .clone()
            .then(Function::Hour, [])
            .then(Function::Add, [part(Function::Minute, 60)]);
        *self = Measured {
            formula: minutes.then(Function::Add, [part(Function::Second, 3600)]),
            kind: Some(Type::Float),
            unit: Some(Unit::duration()),
        };
    }

    /// A text such as `"1 kg"` or `"10%"`, as a value in this unit.
    fn reread(&mut self, unit: Unit) {
        let Formula::Value(Value::Text(text)) = &self.formula else {
            return;
        };
        let kind = if unit.quantity() == Quantity::Period {
            Type::Date
        } else {
            Type::Decimal
        };
        let read = |mark: DecimalMark| {
            let spelling = Spelling {
                decimal_mark: Some(mark),
                unit: Some(unit),
                latest_year: Some(USUAL_LATEST_YEAR),
                ..Spelling::default()
            };
            spelling.read(
                text,
                if unit.is_duration() {
                    Type::Float
                } else {
                    kind
                },
            )
        };
        if let Some(value) = read(DecimalMark::Point)
            .or_else(|| read(DecimalMark::Comma))
            .filter(|value| !value.is_blank())
        {
            (self.kind, self.unit) = (value.kind(), Some(unit));
            self.formula = Formula::Value(value);
        }
    }
}

/// Rewrites the arguments so that the function may take their numbers as they are, and gives the
/// unit of its result.
pub(super) fn reconcile(
    function: Function,
    arguments: &mut [Measured],
) -> Result<Option<Unit>, Problem> {
    let treatment = treatment(function);
    let has_duration = arguments
        .iter()
        .any(|argument| argument.unit.is_some_and(Unit::is_duration));
    let is_arithmetic =
        function.takes_numbers() || has_duration && treatment == Treatment::Compares;
    for argument in arguments
        .iter_mut()
        .filter(|argument| is_arithmetic && argument.kind == Some(Type::Time))
    {
        argument.count_hours();
    }
    let Some(unit) = arguments.iter().find_map(|argument| argument.unit) else {
        return Ok(None);
    };
    let is_sum = matches!(function, Function::Add | Function::Subtract);
    if is_sum
        && arguments
            .iter()
            .any(|argument| argument.kind.is_some_and(Type::is_day))
    {
        return count_days(arguments).map(|()| None);
    }
    match treatment {
        Treatment::Drops => Ok(None),
        Treatment::Follows => Ok(arguments[0].unit),
        Treatment::Compares | Treatment::Combines => {
            for argument in arguments.iter_mut() {
                argument.reread(unit);
                convert(function, argument, unit)?;
            }
            // A period beside a plain date is a date, and a label beside amounts is text.
            let fits = |argument: &Measured| match argument.kind {
                None | Some(Type::Boolean) => true,
                Some(kind) => {
                    argument.unit.is_some()
                        || kind.is_number() && unit.quantity() != Quantity::Period
                }
            };
            Ok((treatment == Treatment::Combines && arguments.iter().all(fits)).then_some(unit))
        }
    }
}

/// What is added to a date counts days, and a part of a day gives the date a time.
fn count_days(arguments: &mut [Measured]) -> Result<(), Problem> {
    let is_length = |argument: &&mut Measured| {
        argument
            .unit
            .is_some_and(|unit| unit.quantity() == Quantity::Time)
    };
    let Some(length) = arguments.iter_mut().find(is_length) else {
        return Ok(());
    };
    let days = length
        .unit
        .and_then(|unit| unit.convert(Decimal::ONE, Unit::day()));
    let Some(days) = days.filter(|days| *days <= Decimal::from(7)) else {
        let message = format!(
            "{} is in months or years, which differ in length. Add it with DATEADD.",
            length.formula
        );
        return Err(Problem::new(Code::WrongType, message));
    };
    length.multiply(days);
    for date in arguments
        .iter_mut()
        .filter(|own| days < Decimal::ONE && own.kind == Some(Type::Date))
    {
        date.formula = date
            .formula
            .clone()
            .then(Function::DateTime, [date.formula.clone()]);
        date.kind = Some(Type::DateTime);
    }
    Ok(())
}

fn convert(function: Function, argument: &mut Measured, unit: Unit) -> Result<(), Problem> {
    let Some(own) = argument.unit else {
        return check_share(function, argument, unit);
    };
    let is_alike = own.quantity() == unit.quantity();
    // A price for each kilogram, or a rate of exchange.
    let is_rate = function == Function::Divide && !(is_alike && own.size().is_some());
    if is_rate || is_alike && matches!(own.quantity(), Quantity::Share | Quantity::Period) {
        return Ok(());
    }
    match own.convert(Decimal::ONE, unit) {
        Some(factor) if factor == Decimal::ONE => {}
        Some(factor) => argument.multiply(factor),
        None => {
            let message = format!(
                "{} is in {own}, and {function} would mix it with {unit}. Multiply one by its rate first.",
                argument.formula
            );
            return Err(Problem::new(Code::WrongType, message));
        }
    }
    Ok(())
}

/// Beside percentages, `10` would be 1000%, which nobody means.
fn check_share(function: Function, argument: &Measured, unit: Unit) -> Result<(), Problem> {
    let is_compared = treatment(function) == Treatment::Compares && function != Function::Divide;
    match &argument.formula {
        Formula::Value(number)
            if is_compared
                && unit.quantity() == Quantity::Share
                && number.as_f64().is_some_and(|n| n.abs() > 1.0) =>
        {
            let message = format!(
                "{number} is compared with percentages. Write it with its sign, in quotes, such as \"{number}%\"."
            );
            Err(Problem::new(Code::WrongType, message))
        }
        _ => Ok(()),
    }
}

/// A percentage is rounded as it is shown: 12.34% to one place is 12.3%.
pub(super) fn round_share(function: Function, arguments: &[Measured]) -> Option<Formula> {
    let (share, places) = arguments.split_first()?;
    let is_rounding = matches!(
        function,
        Function::Round | Function::RoundUp | Function::RoundDown
    );
    (is_rounding && share.unit?.quantity() == Quantity::Share).then(|| {
        let points = share
            .formula
            .clone()
            .then(Function::Multiply, [Formula::count(100)]);
        let rounded = points.then(function, places.iter().map(|places| places.formula.clone()));
        rounded.then(
            Function::Multiply,
            [Formula::Value(Value::Decimal(Decimal::new(1, 2)))],
        )
    })
}
