use serde::{Deserialize, Serialize};

use super::{Definition, JoinKind, Kind, Matches};
use crate::lowering::{Lowering, Outcome};
use crate::plan::{Op, Scope, Set};
use crate::{Formula, Function, Place, plan};

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct CopyColumn {
    pub column: String,
    pub from: Option<String>,
    pub name: String,
    pub place: Place,
}

impl Kind for CopyColumn {
    const DEFINITION: Definition = Definition {
        op: "copy_column",
        title: "Copy a column",
        group: "Columns",
        about: "Copies a column. From another table it goes row by row, by position; to match \
            rows by a key, join.",
        sentence: "copy the column {column:column}[ from {from:table}] into $tables as \
            {name:new_column}$place",
        ..Definition::USUAL
    };

    fn lower(&self, to: &mut Lowering<'_>) -> Outcome {
        let Some(from) = &self.from else {
            return to.add(
                vec![Set::new(&self.name, to.column(&self.column)?)],
                Scope::default(),
                &self.place,
            );
        };
        to.require_new_names(&[&self.name])?;
        beside(to, from, &self.column, &self.name)?;
        to.place(vec![self.name.clone()], &self.place)
    }
}

/// Adds another table's column, by row position. The longer side decides the height.
pub(super) fn beside(to: &mut Lowering<'_>, from: &str, column: &str, name: &str) -> Outcome {
    let mut right = to.other(Some(from))?;
    let row = to.scratch("position");
    right.require_columns([column])?;
    right.push(Op::Keep(vec![column.to_owned()]));
    right.push(Op::Rename(vec![(column.to_owned(), name.to_owned())]));
    right.set(&row, Formula::call(Function::Row, []))?;
    to.set(&row, Formula::call(Function::Row, []))?;
    let keys = vec![(row.clone(), row.clone())];
    to.push(Op::Join(plan::Join {
        right: right.plan,
        kind: JoinKind::Full,
        keys,
        condition: None,
        matches: Matches::All,
    }));
    to.push(Op::Drop(vec![row]));
    Ok(())
}
