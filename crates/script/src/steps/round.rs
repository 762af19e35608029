use rust_decimal::Decimal;
use serde::{Deserialize, Serialize};

use super::{Definition, Kind};
use crate::lowering::{Lowering, Outcome};
use crate::plan::Set;
use crate::{Columns, Formula, Function, Type, Value};

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Round {
    pub columns: Columns,
    pub direction: Direction,
    pub places: i8,
}

/// Which way a number is rounded.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Direction {
    #[default]
    Nearest,
    /// Toward larger numbers.
    Up,
    Down,
}

impl Kind for Round {
    const DEFINITION: Definition = Definition {
        op: "round",
        title: "Round numbers",
        group: "Cells",
        about: "Rounds numbers. Halves go away from zero, and negative places give tens or hundreds.",
        sentence: "round {columns:columns} of $tables<direction|nearest=|up= up|down= down> to \
            {places:count} places",
        ..Definition::USUAL
    };

    fn lower(&self, to: &mut Lowering<'_>) -> Outcome {
        let places = i32::from(self.places).clamp(-18, 27);
        let unit = if places < 0 {
            Decimal::from(10i64.pow(places.unsigned_abs()))
        } else {
            Decimal::new(1, places.unsigned_abs())
        };
        let unit = Formula::Value(Value::Decimal(unit));
        let (function, argument) = match self.direction {
            Direction::Nearest => (Function::Round, Formula::value(i64::from(places))),
            Direction::Up => (Function::Ceiling, unit),
            Direction::Down => (Function::Floor, unit),
        };
        let names = to.select_suitable(&self.columns, Type::is_number)?;
        to.rewrite(&names, |name, cell| {
            Set::new(
                name,
                cell.then(function, (places != 0).then(|| argument.clone())),
            )
        })
    }
}
