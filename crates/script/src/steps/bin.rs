use serde::{Deserialize, Serialize};

use super::{Definition, Kind};
use crate::lowering::{Lowering, Outcome};
use crate::plan::{Op, Scope, Set};
use crate::{Formula, Function, Place};

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Bin {
    pub column: String,
    pub name: String,
    pub bands: Vec<Band>,
    pub place: Place,
}

/// `from` and `up_to` include their limit; `above` and `below` do not.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Band {
    pub label: String,
    pub from: Option<Formula>,
    pub above: Option<Formula>,
    pub below: Option<Formula>,
    pub up_to: Option<Formula>,
}

impl Kind for Bin {
    const DEFINITION: Definition = Definition {
        op: "bin",
        title: "Put values in bands",
        group: "Cells",
        about: "Labels each value by the first band that it falls in. A value in no band gets a blank.",
        sentence: "band {column:column} of $tables as {name:new_column}: (bands|; |{label:text}[ \
            from {from:formula}][ above {above:formula}][ below {below:formula}][ up to \
            {up_to:formula}])$place",
        ..Definition::USUAL
    };

    fn lower(&self, to: &mut Lowering<'_>) -> Outcome {
        let cell = to.column(&self.column)?;
        let case = |band: &Band| {
            let limits = [
                (Function::GreaterOrEqual, &band.from),
                (Function::Greater, &band.above),
                (Function::Less, &band.below),
                (Function::LessOrEqual, &band.up_to),
            ];
            let tests: Vec<Formula> = limits
                .into_iter()
                .filter_map(|(test, limit)| Some(cell.clone().then(test, [limit.clone()?])))
                .collect();
            let inside = if tests.is_empty() {
                cell.clone().then(Function::NotBlank, [])
            } else {
                Formula::all(tests)
            };
            [inside, Formula::value(band.label.as_str())]
        };
        let formula = Formula::call(Function::If, self.bands.iter().flat_map(case));
        to.add(
            vec![Set::new(&self.name, formula)],
            Scope::default(),
            &self.place,
        )?;
        to.push(Op::Order {
            column: self.name.clone(),
            values: self.bands.iter().map(|band| band.label.clone()).collect(),
        });
        Ok(())
    }

    fn keeps_values(&self) -> bool {
        true
    }
}
