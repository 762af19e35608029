use serde::{Deserialize, Serialize};

use super::{Definition, Kind};
use crate::lowering::{Lowering, Outcome};
use crate::plan::{Scope, Set, Stop};
use crate::{Code, Columns, Formula, Type};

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

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum DateForm {
    #[default]
    Unstated,
    DayFirst,
    MonthFirst,
    Pattern(String),
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Unconverted {
    #[default]
    Stop,
    Blank,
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
            let converted = self.formula(Formula::column(&name), to.schema.kind(&name));
            if self.to != Target::Text {
                let lost = converted.clone().then("ISBLANK", []).then(
                    "IF",
                    [Formula::column(&name).then("ISNA", []).then("NOT", [])],
                );
                self.stops(to, &name, &lost)
                    .into_iter()
                    .try_for_each(|stop| to.stop(stop))?;
            }
            sets.push(Set::new(name, converted));
        }
        to.compute(sets, Scope::default())
    }
}

impl Convert {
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

    /// A column that already holds such values is not read again, unless the step says how.
    fn formula(&self, cell: Formula, kind: Option<Type>) -> Formula {
        let number = || match kind.is_some_and(Type::is_number) && !self.decimal_comma {
            true => cell.clone().then("+", [Formula::count(0)]),
            false => cell.clone().then(
                if self.strip { "NUMBERIN" } else { "VALUE" },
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
            Target::Text => cell.then("TEXT", []),
            Target::Number => number(),
            Target::WholeNumber => number()
                .then("=", [number().then("INT", [])])
                .then("IF", [number().then("INT", [])]),
            Target::Date if is_day => Formula::call(
                "DATE",
                ["YEAR", "MONTH", "DAY"].map(|part| cell.clone().then(part, [])),
            ),
            Target::DateTime if is_day => cell.clone().then("DATETIME", [cell]),
            Target::Date => cell.then("DATEVALUE", how),
            Target::DateTime => cell.then("DATETIMEVALUE", how),
            Target::Time => cell.then("TIMEVALUE", []),
            Target::YesNo => cell.then("YESNO", []),
        }
    }

    /// A value that is only ambiguous always stops the script: it must not pass for a bad one.
    fn stops(&self, to: &Lowering<'_>, column: &str, lost: &Formula) -> Vec<Stop> {
        let stop = |code: Code,
                    condition: Formula,
                    expected: &str,
                    remedy: &str,
                    fixes: Vec<(&str, Convert)>| Stop {
            condition,
            column: column.to_owned(),
            code,
            expected: format!("Converting {column} needs {expected}"),
            remedy: remedy.to_owned(),
            fixes: fixes
                .into_iter()
                .map(|(text, convert)| to.instead(text, convert))
                .collect(),
        };
        let saved_by = |other: &Convert| {
            lost.clone().then(
                "IF",
                [other
                    .formula(Formula::column(column), None)
                    .then("NOTBLANK", [])],
            )
        };
        let year = |year: u16| Convert {
            latest_year: Some(year),
            ..self.clone()
        };
        let order = |order: DateForm| Convert {
            order,
            ..self.clone()
        };
        let mut stops = Vec::new();
        if matches!(self.to, Target::Date | Target::DateTime) {
            let any_year = Convert {
                order: if self.order == DateForm::Unstated {
                    DateForm::DayFirst
                } else {
                    self.order.clone()
                },
                ..year(2049)
            };
            if self.latest_year.is_none() {
                let century = Formula::all([
                    saved_by(&any_year),
                    saved_by(&order(any_year.order.clone())).fails(),
                ]);
                let fixes = vec![
                    ("From 1950 to 2049", year(2049)),
                    ("From 1930 to 2029", year(2029)),
                    ("In the 1900s", year(1999)),
                    ("In the 2000s", year(2099)),
                ];
                stops.push(stop(
                    Code::Ambiguous,
                    Formula::any([century, saved_by(&year(2049))]),
                    "years with a century",
                    "Say which years are meant.",
                    fixes,
                ));
            }
            if self.order == DateForm::Unstated {
                let fixes = vec![
                    ("Day first", order(DateForm::DayFirst)),
                    ("Month first", order(DateForm::MonthFirst)),
                ];
                stops.push(stop(
                    Code::Ambiguous,
                    saved_by(&order(DateForm::DayFirst)),
                    "dates with one meaning",
                    "Say whether the day or the month comes first.",
                    fixes,
                ));
            }
        }
        if self.unconverted == Unconverted::Stop {
            let mut fixes = vec![(
                "Leave those cells blank",
                Convert {
                    unconverted: Unconverted::Blank,
                    ..self.clone()
                },
            )];
            if matches!(self.to, Target::Number | Target::WholeNumber) && !self.strip {
                fixes.insert(
                    0,
                    (
                        "Strip the signs and units around the numbers",
                        Convert {
                            strip: true,
                            ..self.clone()
                        },
                    ),
                );
            }
            stops.push(stop(
                Code::Unconverted,
                lost.clone(),
                "values that convert",
                "Correct them first, or leave them blank.",
                fixes,
            ));
        }
        stops
    }
}
