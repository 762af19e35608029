use serde::{Deserialize, Serialize};

use super::{Definition, Kind};
use crate::lowering::{Lowering, Outcome};
use crate::plan::Scope;
use crate::{Amount, Formula, Function};

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Sample {
    pub count: Amount,
    pub per: Vec<String>,
    pub seed: usize,
}

impl Kind for Sample {
    const DEFINITION: Definition = Definition {
        op: "sample",
        title: "Take a random sample",
        group: "Rows",
        about: "Keeps rows at random. The same seed draws the same rows.",
        sentence: "keep a random {count:amount} of the rows of $tables$per, with seed {seed:count}",
        ..Definition::USUAL
    };

    fn lower(&self, to: &mut Lowering<'_>) -> Outcome {
        let count = self
            .count
            .of(Formula::call(Function::Rows, []))
            .then(Function::Round, []);
        to.filter(
            Formula::count(self.seed)
                .then(Function::Shuffle, [])
                .then(Function::LessOrEqual, [count]),
            Scope::new(&self.per, &[]),
        )
    }
}
