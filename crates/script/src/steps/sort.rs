use serde::{Deserialize, Serialize};

use super::{Definition, Kind};
use crate::formula::undecided;
use crate::lowering::{Lowering, Outcome};
use crate::plan::Op;
use crate::{Order, Problem, SortKey};

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Sort {
    pub by: Vec<SortKey>,
}

impl Kind for Sort {
    const DEFINITION: Definition = Definition {
        op: "sort",
        title: "Sort",
        group: "Rows",
        about: "Sorts the rows. Ties keep their order, blanks come last, and letter case and \
            accents do not count. Months, weekdays, dates, bands and numbered labels go by what \
            they mean, unless the step names another order.",
        sentence: "sort $tables by (by|, then |$key)",
        ..Definition::USUAL
    };

    fn lower(&self, to: &mut Lowering<'_>) -> Outcome {
        to.require_columns(self.by.iter().map(|key| &key.column))?;
        let is_undecided = |key: &SortKey| {
            key.text_order == Order::Usual && to.schema.order(&key.column) == Order::Undecided
        };
        if let Some(at) = self.by.iter().position(is_undecided) {
            let fix = |(text, order): (&str, Order)| {
                let mut sort = self.clone();
                sort.by[at].text_order = order;
                to.replacement_fix(text, sort)
            };
            return Err(Problem {
                fixes: [
                    ("Day first", Order::DayFirst),
                    ("Month first", Order::MonthFirst),
                ]
                .map(fix)
                .into(),
                ..undecided(&self.by[at].column)
            });
        }
        to.push(Op::Sort(self.by.clone()));
        Ok(())
    }
}
