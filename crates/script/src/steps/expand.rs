use serde::{Deserialize, Serialize};

use super::{Definition, Kind};
use crate::lowering::{Lowering, Outcome};
use crate::plan::{Op, Range};
use crate::{Formula, Function, Value};

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Expand {
    pub name: String,
    pub from: Formula,
    pub to: Formula,
    pub by: Option<Formula>,
    pub unit: Stride,
}

pub(crate) const RANGE: &str = "{name:new_column} from {from:formula} to {to:formula}[ in steps of {by:formula}]\
    <unit|plain=|weeks=, counting weeks|months=, counting months|years=, counting years|hours=, counting hours|minutes=, counting minutes>";

/// What a step counts in. Plain steps are numbers, or days.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Stride {
    #[default]
    Plain,
    Weeks,
    Months,
    Years,
    Hours,
    Minutes,
}

impl Kind for Expand {
    const DEFINITION: Definition = Definition {
        op: "expand",
        title: "Repeat rows over a range",
        group: "Reshape",
        about: "Repeats each row for every number or date in a range, both ends included. A row \
            whose range is empty stays, with a blank.",
        sentence: "repeat each row of $tables for every $range",
        ..Definition::USUAL
    };

    fn lower(&self, to: &mut Lowering<'_>) -> Outcome {
        to.apply_only()?;
        to.require_new_names(&[&self.name])?;
        let day = |formula: &Formula| match formula {
            Formula::Value(Value::Text(_)) => {
                formula.clone().then(Function::Add, [Formula::count(0)])
            }
            _ => formula.clone(),
        };
        let (from, until, by) = (
            day(&self.from),
            day(&self.to),
            self.by.clone().unwrap_or(Formula::count(1)),
        );
        to.formula(&until.clone().then(Function::Subtract, [from.clone()]))?;
        let unit = self.unit.name();
        let next = match unit {
            Some(unit) => from
                .clone()
                .then(Function::DateAdd, [by.clone(), Formula::value(unit)]),
            None => from
                .clone()
                .then(Function::Add, [by.clone().then(Function::Abs, [])]),
        };
        let (_, kind) = to.formula(&next)?;
        let (from, until, by) = (
            to.formula(&from)?.0,
            to.formula(&until)?.0,
            to.formula(&by)?.0,
        );
        to.push(Op::Range(Range {
            name: self.name.clone(),
            from,
            to: until,
            by,
            unit: unit.map(str::to_owned),
            kind,
        }));
        Ok(())
    }
}

impl Stride {
    fn name(self) -> Option<&'static str> {
        [
            None,
            Some("weeks"),
            Some("months"),
            Some("years"),
            Some("hours"),
            Some("minutes"),
        ][self as usize]
    }
}
