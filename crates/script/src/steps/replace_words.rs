use serde::{Deserialize, Serialize};

use super::{Definition, Kind, Pair};
use crate::lowering::{Lowering, Outcome};
use crate::plan::{Op, Rewriting};
use crate::{Columns, Type};

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct ReplaceWords {
    pub columns: Columns,
    pub list: Option<String>,
    pub pairs: Vec<Pair>,
}

impl Kind for ReplaceWords {
    const DEFINITION: Definition = Definition {
        op: "replace_words",
        title: "Replace whole words",
        group: "Cells",
        about: "Replaces whole words or phrases, in any letter case and with or without accents. \
            The longest that fits is taken, and what was put in is not replaced again.",
        sentence: "replace whole words in {columns:columns} of $tables[ by the list {list:list}]\
            [: (pairs|, |{from:text} with {to:text})]",
        ..Definition::USUAL
    };

    fn lower(&self, to: &mut Lowering<'_>) -> Outcome {
        let rewriting = Rewriting::Words(Pair::with_list(&self.pairs, &self.list, to)?);
        let columns = to.select_suitable(&self.columns, |kind| kind == Type::Text)?;
        let only = to.take_only()?;
        to.push(Op::Rewrite {
            columns,
            rewriting,
            only,
        });
        Ok(())
    }
}
