use serde::{Deserialize, Serialize};

use super::{Definition, Kind};
use crate::lowering::{Lowering, Outcome};
use crate::plan::{Op, Set, TotalRows};
use crate::{Columns, Formula, Function, Type};

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct TotalRow {
    pub of: Total,
    pub columns: Columns,
    pub label: String,
}

/// How the last row sums each column up.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Total {
    #[default]
    Sum,
    Mean,
    Median,
    Min,
    Max,
}

impl Kind for TotalRow {
    const DEFINITION: Definition = Definition {
        op: "total_row",
        title: "Add a row of totals",
        group: "Reshape",
        about: "Adds a last row that sums up the number columns. The label goes in the first \
            column, unless that is summed too.",
        sentence: "add a row to $tables with the <of|sum=sum|mean=mean|median=median|min=smallest \
            value|max=largest value> of {columns:columns}, labelled {label:text}",
        ..Definition::USUAL
    };

    fn lower(&self, to: &mut Lowering<'_>) -> Outcome {
        let function = match self.of {
            Total::Sum => Function::Sum,
            Total::Mean => Function::Average,
            Total::Median => Function::Median,
            Total::Min => Function::Min,
            Total::Max => Function::Max,
        };
        let mut totals = to.clone();
        to.only = None;
        totals.apply_only()?;
        let names = to.select_suitable(&self.columns, Type::is_number)?;
        let label = to
            .schema
            .names()
            .take(1)
            .filter(|first| !names.iter().any(|name| name == first));
        let label = label.map(|first| Set::new(first, Formula::value(self.label.as_str())));
        let values = names
            .iter()
            .map(|name| Set::new(name, Formula::column(name).then(function, [])))
            .chain(label);
        totals.push(Op::Group {
            by: Vec::new(),
            values: values
                .map(|set| to.resolve(set))
                .collect::<Result<_, _>>()?,
        });
        totals.push(Op::Totals(TotalRows::Mark));
        to.insert_rows(totals, None)
    }
}
