use serde::{Deserialize, Serialize};

use super::{Definition, Kind};
use crate::lowering::{Lowering, Outcome};
use crate::plan::Op;
use crate::{Columns, Place, Value};

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct SortColumns {
    pub columns: Columns,
    pub by: ColumnOrder,
    pub descending: bool,
}

/// Columns are sorted by their names, or by their cells in one row.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum ColumnOrder {
    #[default]
    Name,
    Row(usize),
}

impl Kind for SortColumns {
    const DEFINITION: Definition = Definition {
        op: "sort_columns",
        title: "Sort columns",
        group: "Columns",
        about: "Orders columns by their names, or by their cells in one row. They take the \
            places that they had together.",
        sentence: "order {columns:columns} of $tables <by|name=by name|row=by their cells in row \
            {:count}><descending|false= ascending|true= descending>",
        ..Definition::USUAL
    };

    fn lower(&self, to: &mut Lowering<'_>) -> Outcome {
        let mut columns = to.select(&self.columns)?;
        if let ColumnOrder::Row(row) = self.by {
            to.push(Op::SortColumns {
                columns,
                row,
                descending: self.descending,
            });
            return Ok(());
        }
        columns.sort_by_cached_key(|name| Value::sort_key(name).into_owned());
        if self.descending {
            columns.reverse();
        }
        let mut sorted = columns.iter();
        let in_place = |name: &str| {
            if columns.iter().any(|moved| moved == name) {
                sorted.next().cloned()
            } else {
                Some(name.to_owned())
            }
        };
        to.place(
            to.schema.names().filter_map(in_place).collect(),
            &Place::First,
        )
    }
}
