use serde::{Deserialize, Serialize};

use super::{Definition, Kind};
use crate::lowering::{Lowering, Outcome};
use crate::plan::Scope;
use crate::{Amount, Formula, Function, SortKey};

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Top {
    pub last: bool,
    pub count: Amount,
    pub per: Vec<String>,
    pub order: Vec<SortKey>,
    pub ties: bool,
}

impl Kind for Top {
    const DEFINITION: Definition = Definition {
        op: "top",
        title: "Keep the first or top rows",
        group: "Rows",
        about: "Keeps the first or last rows in some order, also for each group. The rows stay \
            in the order that they had.",
        sentence: "keep the <last|false=first|true=last> {count:amount} rows of \
            $tables$per$order<ties|false=|true=, and any that tie with them>",
        hazards: &[("ties", "Should rows that tie for the last place stay too?")],
        ..Definition::USUAL
    };

    fn lower(&self, to: &mut Lowering<'_>) -> Outcome {
        let (row, rows) = (
            Formula::call(Function::Row, []),
            Formula::call(Function::Rows, []),
        );
        let position = if self.last {
            rows.clone()
                .then(Function::Subtract, [row])
                .then(Function::Add, [Formula::count(1)])
        } else {
            row
        };
        let count = self.count.of(rows).then(Function::Ceiling, []);
        let inside = position
            .clone()
            .then(Function::LessOrEqual, [count.clone()]);
        let at_edge = position.then(Function::Equal, [count]);
        let ties_on = |key: &SortKey| {
            Formula::column(&key.column).then(
                Function::Equal,
                [at_edge
                    .clone()
                    .then(Function::If, [Formula::column(&key.column)])
                    .then(Function::First, [])],
            )
        };
        let tied = (self.ties && !self.order.is_empty())
            .then(|| Formula::all(self.order.iter().map(ties_on)));
        to.filter(
            Formula::any([inside].into_iter().chain(tied)),
            Scope::new(&self.per, &self.order),
        )
    }
}
