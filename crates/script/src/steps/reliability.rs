use serde::{Deserialize, Serialize};

use super::scale_mean::select_items;
use super::{Definition, Kind};
use crate::lowering::{Lowering, Outcome};
use crate::plan::{Op, Scope, Set};
use crate::{Columns, Formula, Function};

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Reliability {
    pub columns: Columns,
}

/// For each item, from a row for each of its values, with the total of the row that gave it.
const MOMENTS: [(&str, &str); 5] = [
    ("n", "ROWS()"),
    ("mean", "AVERAGE(score)"),
    ("of_item", "VAR(score)"),
    ("of_total", "VAR(total)"),
    ("of_rest", "VAR(total - score)"),
];
/// The rest of the result, from those variances.
const FIGURES: [(&str, &str); 4] = [
    ("stdev", "SQRT(of_item)"),
    (
        "item_rest_correlation",
        "(of_total - of_item - of_rest) / (2 * SQRT(of_item * of_rest))",
    ),
    (
        "alpha_without_item",
        "(ROWS() - 1) / (ROWS() - 2) * (1 - (SUM(of_item) - of_item) / of_rest)",
    ),
    (
        "alpha",
        "ROWS() / (ROWS() - 1) * (1 - SUM(of_item) / of_total)",
    ),
];

impl Kind for Reliability {
    const DEFINITION: Definition = Definition {
        op: "reliability",
        title: "Cronbach's alpha",
        group: "Report",
        about: "Measures how well the items of a scale agree, in the rows that answered them all. \
            Each item gets its correlation with the sum of the others, which is negative if it \
            needs reversing, and the alpha that the scale would have without it.",
        sentence: "work out Cronbach's alpha for {columns:columns} of $tables",
        makes: Some("alpha"),
        ..Definition::USUAL
    };

    fn lower(&self, to: &mut Lowering<'_>) -> Outcome {
        to.apply_only()?;
        let items = select_items(to, &self.columns)?;
        let cells = || items.iter().map(Formula::column);
        let is_complete = Formula::all(cells().map(|cell| cell.then(Function::NotBlank, [])));
        to.filter(is_complete, Scope::default())?;
        to.push(Op::Keep(items.clone()));
        to.rewrite(&items, |name, cell| {
            Set::new(name, cell.then(Function::Multiply, [Formula::count(1)]))
        })?;
        let total = to.scratch("total");
        to.set(&total, Formula::call(Function::Sum, cells()))?;
        to.push(Op::Unpivot {
            columns: items,
            name: "item".to_owned(),
            value: "score".to_owned(),
        });
        to.push(Op::Rename(vec![(total, "total".to_owned())]));
        to.group(&["item".to_owned()], Set::parse_all(&MOMENTS)?)?;
        to.compute(Set::parse_all(&FIGURES)?, Scope::default())?;
        to.push(Op::Drop(
            ["of_item", "of_total", "of_rest"]
                .map(str::to_owned)
                .to_vec(),
        ));
        Ok(())
    }
}
