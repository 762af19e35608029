//! The kinds of check. Each has a file with its fields, its sentence, its lowering and its repairs.

mod allowed;
mod distinct;
mod extremes;
mod forbidden;
mod found;
mod has_format;
mod has_type;
mod judged;
mod kept;
mod order;
mod present;
mod range;
mod relation;
mod rows;
mod same_rows;
mod same_total;
mod stated_total;
mod unique;
mod unread;
mod unrepeated;
mod varied;
mod whole;

use itertools::Itertools;
use serde::{Deserialize, Serialize};

use super::repair::{Addition, Amendment};
use crate::lowering::{Lowering, Outcome};
use crate::steps::{Action, Target};
use crate::{Formula, SortKey};

/// What is known about a kind of check before it has any values.
#[derive(Debug)]
pub struct Definition {
    /// In the notation of `sentence/template.rs`.
    pub sentence: &'static str,
    /// The example sentences that a model is shown. With none, it is not told of the kind.
    pub forms: &'static [&'static str],
    /// Why Reins adds such a check, for the kinds that it adds by itself.
    pub why: Option<&'static str>,
    /// A row counts as checked even where the first column is blank.
    pub sees_blanks: bool,
    /// Later steps may undo a repair, so a new step is tried only after the last one.
    pub repairs_last: bool,
}

impl Definition {
    const USUAL: Definition = Definition {
        sentence: "",
        forms: &[],
        why: None,
        sees_blanks: false,
        repairs_last: false,
    };
}

/// How a rule is tested.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Evaluation<'a> {
    /// Its plan gives the rows that break it.
    Rows,
    /// If it is broken, its plan gives one row of `found` and perhaps `expected`. This names the figure.
    Figure(&'static str),
    /// This column is added up as it was read, and compared with its file's row of totals.
    StatedTotal(&'a str),
    /// A model judges this statement.
    Model(&'a str),
    /// Each step's cells are compared with those that it started from.
    LostValues,
    /// Each step's rows are compared with those that it started from.
    RepeatedRows,
    /// The values that went into a pivot are compared with those that came out.
    LostInReshape,
    /// It is not tested.
    Never,
}

/// A second table that a rule's plan reads.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum OtherTable<'a> {
    /// As it was before the first step. The plan calls it by the name that `at_start` gives.
    AtStart(&'a str),
    /// As the script leaves it.
    AtEnd(&'a str),
}

/// Something that a table can tell quickly, and that proves a rule without its plan.
#[derive(Debug, Clone, Copy)]
pub enum Shortcut<'a> {
    NoBlanks(&'a str),
    HasType(&'a str, Target),
    UniqueKeys(&'a [String]),
    UniqueRows,
    Sorted(&'a [SortKey]),
}

/// The methods of `Rule` say what each of these means.
trait Kind {
    const DEFINITION: Definition;

    fn columns(&self) -> Vec<&str>;

    fn lower(&self, to: &mut Lowering<'_>) -> Outcome;

    fn evaluation(&self) -> Evaluation<'_> {
        Evaluation::Rows
    }

    fn other_table(&self) -> Option<OtherTable<'_>> {
        None
    }

    fn shortcut(&self) -> Option<Shortcut<'_>> {
        None
    }

    fn comparisons(&self) -> Vec<Formula> {
        Vec::new()
    }

    fn is_aim_of(&self, _action: &Action, uses_columns: bool) -> bool {
        uses_columns
    }

    fn additions(&self) -> Vec<Addition> {
        Vec::new()
    }

    fn amendments(&self, _action: &Action, usual: Vec<Amendment>) -> Vec<Amendment> {
        usual
    }
}

macro_rules! kinds {
    ($($tag:literal => $file:ident::$kind:ident,)*) => {
        $(pub use $file::$kind;)*

        /// What a check demands. A blank cell breaks only `Present`.
        #[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
        #[serde(tag = "kind")]
        pub enum Rule {
            $(#[serde(rename = $tag)] $kind($kind),)*
        }

        /// Every kind, with its name in a script file.
        pub const DEFINITIONS: &[(&str, &Definition)] = &[$(($tag, &$kind::DEFINITION),)*];

        $(impl From<$kind> for Rule {
            fn from(rule: $kind) -> Rule {
                Rule::$kind(rule)
            }
        })*

        impl Rule {
            /// What all the rules of its kind have in common.
            pub fn definition(&self) -> &'static Definition {
                match self {
                    $(Rule::$kind(_) => &$kind::DEFINITION,)*
                }
            }
        }

        /// Evaluates an expression on the kind inside a `Rule`.
        macro_rules! with_kind {
            ($rule:expr, $name:ident => $body:expr) => {
                match $rule {
                    $(Rule::$kind($name) => $body,)*
                }
            };
        }
    };
}

kinds! {
    "type" => has_type::HasType,
    "format" => has_format::HasFormat,
    "range" => range::Range,
    "order" => order::Order,
    "present" => present::Present,
    "unique" => unique::Unique,
    "distinct" => distinct::Distinct,
    "forbidden" => forbidden::Forbidden,
    "allowed" => allowed::Allowed,
    "relation" => relation::Relation,
    "rows" => rows::Rows,
    "same_rows" => same_rows::SameRows,
    "same_total" => same_total::SameTotal,
    "stated_total" => stated_total::StatedTotal,
    "extremes" => extremes::Extremes,
    "found" => found::Found,
    "judged" => judged::Judged,
    "kept" => kept::Kept,
    "unrepeated" => unrepeated::Unrepeated,
    "varied" => varied::Varied,
    "whole" => whole::Whole,
    "unread" => unread::Unread,
}

impl Rule {
    /// The columns of its own table that it is about; none if it is about whole rows.
    pub fn columns(&self) -> Vec<&str> {
        let names = with_kind!(self, kind => kind.columns());
        names.into_iter().unique().collect()
    }

    /// Writes the plan that its `Evaluation` asks for, if it asks for one.
    pub(super) fn lower(&self, to: &mut Lowering<'_>) -> Outcome {
        with_kind!(self, kind => kind.lower(to))
    }

    /// Whether a plan tests it, or else what does.
    pub fn evaluation(&self) -> Evaluation<'_> {
        with_kind!(self, kind => kind.evaluation())
    }

    /// Whether it is about one figure for the table, so that no single row is at fault.
    pub fn is_summary(&self) -> bool {
        match self.evaluation() {
            Evaluation::Figure(_) | Evaluation::StatedTotal(_) | Evaluation::LostInReshape => true,
            Evaluation::Rows
            | Evaluation::Model(_)
            | Evaluation::LostValues
            | Evaluation::RepeatedRows
            | Evaluation::Never => false,
        }
    }

    /// The table that its plan needs besides the check's own.
    pub fn other_table(&self) -> Option<OtherTable<'_>> {
        with_kind!(self, kind => kind.other_table())
    }

    /// Most checks pass, and this may tell so much faster than the plan.
    pub fn shortcut(&self) -> Option<Shortcut<'_>> {
        with_kind!(self, kind => kind.shortcut())
    }

    /// Its comparisons of columns with fixed values. Test data is made at and beside those values.
    pub fn comparisons(&self) -> Vec<Formula> {
        with_kind!(self, kind => kind.comparisons())
    }

    /// Whether a step was meant to make it hold, and so is blamed for a fault that came with the
    /// file. `uses_columns` says that the step writes the check's columns, or filters rows by them.
    pub fn is_aim_of(&self, action: &Action, uses_columns: bool) -> bool {
        with_kind!(self, kind => kind.is_aim_of(action, uses_columns))
    }

    /// The new steps that may make it hold, the likeliest first.
    pub fn additions(&self) -> Vec<Addition> {
        with_kind!(self, kind => kind.additions())
    }

    /// The changes to a step that may make it hold. `usual` are those that any rule would try.
    pub fn amendments(&self, action: &Action, usual: Vec<Amendment>) -> Vec<Amendment> {
        with_kind!(self, kind => kind.amendments(action, usual))
    }
}
