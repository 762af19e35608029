use serde::{Deserialize, Serialize};

use super::{Definition, Kind, Shortcut};
use crate::check::repair::Addition;
use crate::lowering::{Lowering, Outcome};
use crate::plan::Scope;
use crate::steps::{Convert, Target, Unconverted};
use crate::{Columns, Formula, Function, Type};

/// Every cell can be read as a value of one type.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct HasType {
    pub column: String,
    pub is: Target,
}

impl Kind for HasType {
    const DEFINITION: Definition = Definition {
        sentence: "{column:column} $must hold <is|number=numbers|whole_number=whole numbers|text=text|date=dates|date_time=dates with times|time=times|yes_no=yes-or-no values>",
        forms: &[
            "In t, c must hold numbers. (Or: whole numbers, dates, times, yes-or-no values, email addresses, only digits.)",
        ],
        ..Definition::USUAL
    };

    fn columns(&self) -> Vec<&str> {
        vec![&self.column]
    }

    fn lower(&self, to: &mut Lowering<'_>) -> Outcome {
        let broken = is_mistyped(&self.column, to.schema.kind(&self.column), self.is);
        to.filter(broken, Scope::default())
    }

    fn shortcut(&self) -> Option<Shortcut<'_>> {
        Some(Shortcut::HasType(&self.column, self.is))
    }

    fn additions(&self) -> Vec<Addition> {
        propose_conversions(&self.column, self.is)
    }
}

fn is_mistyped(column: &str, kind: Option<Type>, wanted: Target) -> Formula {
    let cell = Formula::column(column);
    let text = cell.clone().then(Function::Text, []);
    let as_day = |reader: Function| {
        let in_order = |order: &str| text.clone().then(reader, [Formula::value(order)]);
        Formula::call(Function::Coalesce, [in_order("DMY"), in_order("MDY")])
    };
    let is_number = kind.is_some_and(Type::is_number);
    let number = if is_number {
        cell.clone()
    } else {
        text.clone().then(Function::Value, [])
    };
    let read = match (wanted, kind) {
        (Target::Text, _) => return Formula::value(false),
        (Target::Date | Target::DateTime, Some(Type::Date | Type::DateTime))
        | (Target::WholeNumber, Some(Type::Integer))
        | (Target::Time, Some(Type::Time)) => cell,
        (Target::Number, _) => number,
        (Target::WholeNumber, _) => {
            let is_whole = number
                .clone()
                .then(Function::Equal, [number.then(Function::Int, [])]);
            is_whole.then(Function::If, [Formula::value(true)])
        }
        (Target::Date | Target::DateTime, _) => as_day(Function::DateTimeValue),
        (Target::Time, _) => text.clone().then(Function::TimeValue, []),
        (Target::YesNo, _) => text.clone().then(Function::YesNo, []),
    };
    let is_filled = text.then(Function::RegexMatch, [Formula::value(r"\S")]);
    read.then(Function::IsBlank, [])
        .then(Function::If, [is_filled, Formula::value(false)])
}

fn propose_conversions(column: &str, to: Target) -> Vec<Addition> {
    let plain = Convert {
        columns: Columns::named([column]),
        to,
        ..Convert::default()
    };
    let mut all = vec![Addition::new(format!("Convert {column}"), plain.clone())];
    if matches!(to, Target::Number | Target::WholeNumber) {
        all.push(Addition::new(
            "Strip the signs and units around the numbers",
            Convert {
                strip: true,
                ..plain.clone()
            },
        ));
    }
    all.push(Addition::new(
        "Leave those cells blank",
        Convert {
            unconverted: Unconverted::Blank,
            ..plain
        },
    ));
    all
}
