use serde::{Deserialize, Serialize};

use super::fuzzy_join::similarity;
use super::{Definition, Kind};
use crate::Columns;
use crate::lowering::{Lowering, Outcome};
use crate::plan::{Entities, Op};

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct SamePerson {
    pub name: String,
    pub by: Sameness,
    pub columns: Columns,
    pub threshold: Option<f64>,
    /// Lists of pairs that a person has reviewed.
    pub accepted: Option<String>,
    pub rejected: Option<String>,
}

/// What makes two rows one.
#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Sameness {
    #[default]
    Likeness,
    AnyColumn,
}

impl Kind for SamePerson {
    const DEFINITION: Definition = Definition {
        op: "same_person",
        title: "Find the same person",
        group: "Rows",
        about: "Gives the rows of one person or thing one number, and removes nothing. It learns from \
            the table how much agreement in each column tells, and copes with slips, nicknames, \
            swapped columns and blanks. Two rows need a probability of 0.5 unless the step says \
            otherwise. A plain rule can be used instead, such as the same email or the same phone.",
        sentence: "number the rows of $tables that are the same person or thing in {name:new_column}\
            <by|likeness=, weighing|any_column=, if they share any of> {columns:columns}[, with a \
            probability of at least {threshold:number}][, accepting the pairs in {accepted:list}]\
            [, rejecting the pairs in {rejected:list}]",
        ..Definition::USUAL
    };

    fn lower(&self, to: &mut Lowering<'_>) -> Outcome {
        to.apply_only()?;
        to.require_new_names(&[&self.name])?;
        let similarity = similarity(
            to,
            self.threshold.or(Some(0.5)),
            &self.accepted,
            &self.rejected,
        )?;
        to.push(Op::Entities(Entities {
            columns: to.select(&self.columns)?,
            similarity: (self.by == Sameness::Likeness).then_some(similarity),
            name: self.name.clone(),
        }));
        Ok(())
    }
}
