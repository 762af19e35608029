use serde::{Deserialize, Serialize};

use super::{Definition, Kind};
use crate::lowering::{Lowering, Outcome};
use crate::plan::Op;
use crate::{Columns, Problem};

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Recode {
    pub columns: Columns,
    /// A long recoding is one of the script's lists.
    pub list: Option<String>,
    pub pairs: Vec<Pair>,
    pub unlisted: Unlisted,
}

/// A value, and what it becomes.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Pair {
    pub from: String,
    pub to: String,
}

impl Pair {
    /// A step's own pairs, and then those of the list that it names.
    pub(super) fn with_list(
        pairs: &[Pair],
        list: &Option<String>,
        to: &Lowering<'_>,
    ) -> Result<Vec<(String, String)>, Problem> {
        let own = pairs
            .iter()
            .map(|pair| (pair.from.clone(), pair.to.clone()));
        let listed = list.as_ref().map(|list| to.list(list)).transpose()?;
        Ok(own.chain(listed.into_iter().flatten().cloned()).collect())
    }
}

/// What happens to a value that the recoding does not name.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Unlisted {
    #[default]
    Keep,
    Blank,
    Stop,
}

impl Kind for Recode {
    const DEFINITION: Definition = Definition {
        op: "recode",
        title: "Recode values",
        group: "Cells",
        about: "Replaces whole values, as they were typed. An empty text stands for a blank.",
        sentence: "recode {columns:columns} of $tables[ by the list {list:list}][: (pairs|, |\
            {from:text} to {to:text})]<unlisted|keep=, leaving other values as they are|\
            blank=, making other values blank|stop=, stopping at any other value>",
        ..Definition::USUAL
    };

    fn lower(&self, to: &mut Lowering<'_>) -> Outcome {
        let pairs = Pair::with_list(&self.pairs, &self.list, to)?;
        let only = to.take_only()?;
        let mut columns = to.select(&self.columns)?;
        // The condition must see its own columns unchanged, so they go last.
        columns.sort_by_key(|column| {
            only.as_ref()
                .is_some_and(|only| only.columns().contains(&column.as_str()))
        });
        for column in columns {
            to.push(Op::Recode {
                column,
                pairs: pairs.clone(),
                unlisted: self.unlisted,
                only: only.clone(),
            });
        }
        Ok(())
    }

    fn keeps_values(&self) -> bool {
        self.list.is_none() && self.pairs.iter().all(|pair| !pair.to.is_empty())
    }
}
