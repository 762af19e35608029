use serde::{Deserialize, Serialize};

use super::{Definition, Evaluation, Kind};
use crate::check::repair::Amendment;
use crate::lowering::{Lowering, Outcome};
use crate::steps::{Action, Measure, Pivot};

/// No pivot has several different values for a cell, and shows only one of them.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Whole {}

impl Kind for Whole {
    const DEFINITION: Definition = Definition {
        sentence: "a pivot $must leave out no value",
        why: Some("A pivot that picks one of several values loses rows and totals."),
        ..Definition::USUAL
    };

    fn columns(&self) -> Vec<&str> {
        Vec::new()
    }

    fn lower(&self, _: &mut Lowering<'_>) -> Outcome {
        Ok(())
    }

    fn evaluation(&self) -> Evaluation<'_> {
        Evaluation::LostInReshape
    }

    fn amendments(&self, action: &Action, _: Vec<Amendment>) -> Vec<Amendment> {
        let Action::Pivot(pivot) = action else {
            return Vec::new();
        };
        let (Measure::First(column) | Measure::Last(column)) = pivot.of.clone() else {
            return Vec::new();
        };
        let separator = ", ".to_owned();
        [
            ("Add the values up", Measure::Sum(column.clone())),
            ("List the values", Measure::List { column, separator }),
        ]
        .map(|(text, of)| {
            Amendment::new(
                text,
                Pivot {
                    of,
                    ..pivot.clone()
                },
            )
        })
        .into()
    }
}
