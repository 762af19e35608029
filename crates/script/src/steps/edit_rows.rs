use serde::{Deserialize, Serialize};

use super::{Action, Definition, Kind};
use crate::lowering::{Lowering, Outcome};
use crate::plan::Op;
use crate::{Problem, RowEdit, Script};

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct EditRows {
    pub list: String,
    pub skip_absent: bool,
}

impl Kind for EditRows {
    const DEFINITION: Definition = Definition {
        op: "edit_rows",
        title: "Make hand edits",
        group: "Cells",
        about: "Types cells, and adds, removes and moves rows, as was done in the grid. Each edit \
            finds its row by what the file held, whatever earlier steps did to it. It stops \
            unless exactly one row of the file fits.",
        sentence: "make the hand edits in the list {list:list} to $tables<skip_absent|false=|\
            true=, skipping those whose row is not in the file>",
        ..Definition::USUAL
    };

    fn lower(&self, to: &mut Lowering<'_>) -> Outcome {
        let edits = RowEdit::read_list(to.list(&self.list)?)?;
        let skipping = EditRows {
            skip_absent: true,
            ..self.clone()
        };
        let stop = (!self.skip_absent).then(|| {
            Box::new(to.replacement_fix("Skip edits whose row is not in the file", skipping))
        });
        to.push(Op::Edit { edits, stop });
        Ok(())
    }
}

impl Script {
    /// The names of the lists that hold hand edits.
    pub fn edit_lists(&self) -> Vec<String> {
        let list = |action: &Action| match action {
            Action::EditRows(step) => Some(step.list.clone()),
            _ => None,
        };
        let mut names: Vec<_> = self
            .steps
            .iter()
            .filter_map(|step| list(&step.action))
            .collect();
        names.sort();
        names.dedup();
        names
    }

    /// Changes the hand edits in a list, and drops those that then do nothing.
    pub fn revise_edits(
        &mut self,
        list: &str,
        revise: impl FnOnce(&mut [RowEdit]),
    ) -> Result<(), Problem> {
        if let Some(pairs) = self.lists.get_mut(list) {
            let mut edits = RowEdit::read_list(pairs)?;
            revise(&mut edits);
            edits.retain(|edit| edit.row.is_none() || edit.change != Default::default());
            *pairs = edits.iter().map(RowEdit::to_pair).collect();
        }
        Ok(())
    }
}
