use serde::{Deserialize, Serialize};

use super::{Definition, Kind};
use crate::lowering::{Lowering, Outcome};
use crate::plan::{Scope, Set, Stop};
use crate::units::Quantity;
use crate::{Code, Columns, Formula, Function, Type, Unit};

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Convert {
    pub columns: Columns,
    pub to: Target,
    pub strip: bool,
    pub decimal_comma: bool,
    pub order: DateForm,
    pub latest_year: Option<u16>,
    pub unconverted: Unconverted,
}

/// A type as people name it: a number may be whole, exact or a float.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Target {
    #[default]
    Number,
    WholeNumber,
    Text,
    Date,
    DateTime,
    Time,
    YesNo,
}

/// How the dates to convert are written.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum DateForm {
    #[default]
    Unstated,
    DayFirst,
    MonthFirst,
    Pattern(String),
}

/// What happens at a cell that cannot be read as the new type.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Unconverted {
    #[default]
    Stop,
    Blank,
}

/// A reason to stop at a cell, with the conversions that would not.
struct Doubt {
    code: Code,
    condition: Formula,
    needs: &'static str,
    remedy: &'static str,
    fixes: Vec<(&'static str, Convert)>,
}

impl Kind for Convert {
    const DEFINITION: Definition = Definition {
        op: "convert",
        title: "Convert the type",
        group: "Cells",
        about: "Converts values to a type, and writes them in its standard spelling. N/A and \
            the like become blank.",
        sentence: "convert {columns:columns} of $tables to <to|number=numbers|whole_number=whole \
            numbers|text=text|date=dates|date_time=dates with times|time=times|\
            yes_no=yes-or-no values><strip|false=|true=, ignoring signs and units around \
            them><decimal_comma|false=|true=, with a decimal comma><order|unstated=|\
            day_first=, day first|month_first=, month first|pattern=, written as {:text}>[, \
            taking two-digit years as no later than {latest_year:count}]<unconverted|stop=, \
            stopping if one does not convert|blank=, leaving blank those that do not \
            convert>",
        ..Definition::USUAL
    };

    fn lower(&self, to: &mut Lowering<'_>) -> Outcome {
        let mut sets = Vec::new();
        for name in to.select(&self.columns)? {
            let converted = match (self.to, to.schema.unit(&name)) {
                (Target::Number | Target::WholeNumber, Some(unit))
                    if unit.quantity() != Quantity::Period =>
                {
                    self.without_unit(&name, unit)
                }
                _ => self.formula(Formula::column(&name), to.schema.kind(&name)),
            };
            if self.to != Target::Text {
                let lost = converted.clone().then(Function::IsBlank, []).then(
                    Function::If,
                    [Formula::column(&name)
                        .then(Function::IsNa, [])
                        .then(Function::Not, [])],
                );
                self.stops(to, &name, &lost)
                    .into_iter()
                    .try_for_each(|stop| to.stop(stop))?;
            }
            sets.push(Set::new(name, converted));
        }
        to.compute(sets, Scope::default())
    }

    fn keeps_values(&self) -> bool {
        true
    }
}

impl Convert {
    /// Converts one column, and stops at a cell that does not convert.
    pub fn new(column: &str, kind: Type) -> Convert {
        let to = match kind {
            Type::Text => Target::Text,
            Type::Integer => Target::WholeNumber,
            Type::Decimal | Type::Float => Target::Number,
            Type::Boolean => Target::YesNo,
            Type::Date => Target::Date,
            Type::Time => Target::Time,
            Type::DateTime => Target::DateTime,
        };
        Convert {
            columns: Columns::named([column]),
            to,
            ..Convert::default()
        }
    }

    /// Amounts are numbers already. Without its sign, `8%` is 8.
    fn without_unit(&self, column: &str, unit: Unit) -> Formula {
        let factor = if self.strip && unit.quantity() == Quantity::Share {
            100
        } else {
            1
        };
        let number = Formula::column(column).then(Function::Multiply, [Formula::count(factor)]);
        let plain = Convert {
            decimal_comma: false,
            ..self.clone()
        };
        plain.formula(number, Some(Type::Decimal))
    }

    /// A column that already holds such values is not read again, unless the step says how.
    fn formula(&self, cell: Formula, kind: Option<Type>) -> Formula {
        let number = || match kind.is_some_and(Type::is_number) && !self.decimal_comma {
            true => cell.clone().then(Function::Add, [Formula::count(0)]),
            false => cell.clone().then(
                if self.strip {
                    Function::NumberIn
                } else {
                    Function::Value
                },
                self.decimal_comma.then(|| Formula::value(",")),
            ),
        };
        let is_day = kind.is_some_and(Type::is_day)
            && self.order == DateForm::Unstated
            && self.latest_year.is_none();
        let order = Formula::value(match &self.order {
            DateForm::Unstated => "",
            DateForm::DayFirst => "DMY",
            DateForm::MonthFirst => "MDY",
            DateForm::Pattern(pattern) => pattern,
        });
        let how = [order, Formula::value(self.latest_year.map(i64::from))];
        match self.to {
            Target::Text => cell.then(Function::Text, []),
            Target::Number => number(),
            Target::WholeNumber => number()
                .then(Function::Equal, [number().then(Function::Int, [])])
                .then(Function::If, [number().then(Function::Int, [])]),
            Target::Date if is_day => Formula::call(
                Function::Date,
                [Function::Year, Function::Month, Function::Day]
                    .map(|part| cell.clone().then(part, [])),
            ),
            Target::DateTime if is_day => cell.clone().then(Function::DateTime, [cell]),
            Target::Date => cell.then(Function::DateValue, how),
            Target::DateTime => cell.then(Function::DateTimeValue, how),
            Target::Time => cell.then(Function::TimeValue, []),
            Target::YesNo => cell.then(Function::YesNo, []),
        }
    }

    /// A value that is only ambiguous always stops the script: it must not pass for a bad one.
    fn stops(&self, to: &Lowering<'_>, column: &str, lost: &Formula) -> Vec<Stop> {
        let is_date = matches!(self.to, Target::Date | Target::DateTime);
        let doubts = [
            (is_date && self.latest_year.is_none()).then(|| self.century(column, lost)),
            (is_date && self.order == DateForm::Unstated).then(|| self.day_or_month(column, lost)),
            (self.unconverted == Unconverted::Stop).then(|| self.failure(lost)),
        ];
        let stop = |doubt: Doubt| Stop {
            condition: doubt.condition,
            column: column.to_owned(),
            code: doubt.code,
            expected: format!("Converting {column} needs {}", doubt.needs),
            remedy: doubt.remedy.to_owned(),
            fixes: doubt
                .fixes
                .into_iter()
                .map(|(text, convert)| to.replacement_fix(text, convert))
                .collect(),
        };
        doubts.into_iter().flatten().map(stop).collect()
    }

    /// Whether this converts a cell that was `lost`.
    fn saves(&self, column: &str, lost: &Formula) -> Formula {
        lost.clone().then(
            Function::If,
            [self
                .formula(Formula::column(column), None)
                .then(Function::NotBlank, [])],
        )
    }

    fn until(&self, year: u16) -> Convert {
        Convert {
            latest_year: Some(year),
            ..self.clone()
        }
    }

    fn in_order(&self, order: DateForm) -> Convert {
        Convert {
            order,
            ..self.clone()
        }
    }

    fn century(&self, column: &str, lost: &Formula) -> Doubt {
        let ordered = match self.order {
            DateForm::Unstated => self.in_order(DateForm::DayFirst),
            _ => self.clone(),
        };
        let by_both = Formula::all([
            ordered.until(2049).saves(column, lost),
            ordered.saves(column, lost).fails(),
        ]);
        Doubt {
            code: Code::Ambiguous,
            condition: Formula::any([by_both, self.until(2049).saves(column, lost)]),
            needs: "years with a century",
            remedy: "Say which years are meant.",
            fixes: vec![
                ("From 1950 to 2049", self.until(2049)),
                ("From 1930 to 2029", self.until(2029)),
                ("In the 1900s", self.until(1999)),
                ("In the 2000s", self.until(2099)),
            ],
        }
    }

    fn day_or_month(&self, column: &str, lost: &Formula) -> Doubt {
        Doubt {
            code: Code::Ambiguous,
            condition: self.in_order(DateForm::DayFirst).saves(column, lost),
            needs: "dates with one meaning",
            remedy: "Say whether the day or the month comes first.",
            fixes: vec![
                ("Day first", self.in_order(DateForm::DayFirst)),
                ("Month first", self.in_order(DateForm::MonthFirst)),
            ],
        }
    }

    fn failure(&self, lost: &Formula) -> Doubt {
        let can_strip = matches!(self.to, Target::Number | Target::WholeNumber) && !self.strip;
        let strip = (
            "Take the number in each cell, whatever stands around it",
            Convert {
                strip: true,
                ..self.clone()
            },
        );
        let blank = (
            "Leave those cells blank",
            Convert {
                unconverted: Unconverted::Blank,
                ..self.clone()
            },
        );
        Doubt {
            code: Code::Unconverted,
            condition: lost.clone(),
            needs: "values that convert",
            remedy: "Correct them first, or leave them blank.",
            fixes: can_strip
                .then_some(strip)
                .into_iter()
                .chain([blank])
                .collect(),
        }
    }
}
