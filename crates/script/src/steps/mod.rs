//! The actions of steps. Each has a file with its fields, its sentence and its lowering.
//! The `about` of its `Definition` says what it does.

mod add_column;
mod append;
mod bin;
mod categorise;
mod change_case;
mod change_zone;
mod codebook;
mod compare;
mod concatenate;
mod convert;
mod copy_column;
mod copy_rows;
mod copy_table;
mod create_table;
mod crosstab;
mod dedupe;
mod delete_row;
mod delete_table;
mod demote_header;
mod divide;
mod divide_by_conditions;
mod drop_columns;
mod drop_sparse;
mod drop_sparse_columns;
mod edit_rows;
mod expand;
mod extract;
mod fill;
mod filter;
mod fold_rows;
mod format;
mod frequencies;
mod fuzzy_dedupe;
mod fuzzy_join;
mod generate;
mod indicators;
mod insert_column;
mod insert_row;
mod interpret;
mod join;
mod join_by_date;
mod join_rows;
mod keep_columns;
mod loose_keys;
mod measure;
mod merge_records;
mod move_columns;
mod move_row;
mod order_values;
mod pad;
mod pivot;
mod promote_header;
mod recode;
mod reconcile;
mod reliability;
mod rename;
mod rename_by;
mod rename_table;
mod replace;
mod replace_words;
mod reverse_scale;
mod round;
mod same_person;
mod sample;
mod scale_mean;
mod set;
mod set_cell;
mod sort;
mod sort_columns;
mod split;
mod split_name;
mod split_rows;
mod standardise;
mod summarise;
mod swap_columns;
mod swap_rows;
mod tally;
mod test;
mod top;
mod total_row;
mod totals;
mod transpose;
mod trim;
mod unpivot;
mod unpivot_groups;
mod window;

use serde::de::Error;
use serde_json::{Map, Value as Json};

pub use add_column::AddColumn;
pub use append::Append;
pub use bin::{Band, Bin};
pub use categorise::{Categorise, KeywordFit};
pub use change_case::{Case, ChangeCase};
pub use change_zone::ChangeZone;
pub use codebook::Codebook;
pub use compare::Compare;
pub use concatenate::Concatenate;
pub use convert::{Convert, DateForm, Target, Unconverted};
pub use copy_column::CopyColumn;
pub use copy_rows::CopyRows;
pub use copy_table::CopyTable;
pub use create_table::CreateTable;
pub use crosstab::{Crosstab, Shown};
pub use dedupe::{Dedupe, Survivor};
pub use delete_row::DeleteRow;
pub use delete_table::DeleteTable;
pub use demote_header::DemoteHeader;
pub use divide::Divide;
pub use divide_by_conditions::{DivideByConditions, Division};
pub use drop_columns::DropColumns;
pub use drop_sparse::DropSparse;
pub use drop_sparse_columns::DropSparseColumns;
pub use edit_rows::EditRows;
pub use expand::{Expand, Stride};
pub use extract::{Extract, Piece};
pub use fill::{Fill, Filler};
pub use filter::Filter;
pub use fold_rows::FoldRows;
pub use format::Format;
pub use frequencies::{Answers, Frequencies};
pub use fuzzy_dedupe::FuzzyDedupe;
pub use fuzzy_join::FuzzyJoin;
pub use generate::Generate;
pub use indicators::Indicators;
pub use insert_column::InsertColumn;
pub use insert_row::{Cell, InsertRow};
pub use interpret::{Interpret, Meaning};
pub use join::{Join, JoinKind, Key, Matches, renamed_in};
pub use join_by_date::{JoinByDate, Nearest, Ties};
pub use join_rows::JoinRows;
pub use keep_columns::KeepColumns;
pub use loose_keys::Difference;
pub use measure::Measure;
pub(crate) use merge_records::PREFERENCE;
pub use merge_records::{Choice, MergeRecords, Preference};
pub use move_columns::MoveColumns;
pub use move_row::MoveRow;
pub use order_values::OrderValues;
pub use pad::Pad;
pub use pivot::Pivot;
pub use promote_header::PromoteHeader;
pub use recode::{Pair, Recode, Unlisted};
pub use reconcile::{DateWindow, Reconcile};
pub use reliability::Reliability;
pub use rename::{NewName, Rename};
pub use rename_by::RenameBy;
pub use rename_table::RenameTable;
pub use replace::Replace;
pub use replace_words::ReplaceWords;
pub use reverse_scale::ReverseScale;
pub use round::{Direction, Round};
pub use same_person::{SamePerson, Sameness};
pub use sample::Sample;
pub use scale_mean::ScaleMean;
pub use set::SetColumns;
pub use set_cell::SetCell;
pub use sort::Sort;
pub use sort_columns::{ColumnOrder, SortColumns};
pub use split::{Cut, ExtraPieces, Split};
pub use split_name::SplitName;
pub use split_rows::SplitRows;
pub use standardise::{Standard, Standardise};
pub use summarise::{Summarise, Summary};
pub use swap_columns::SwapColumns;
pub use swap_rows::SwapRows;
pub use test::{Test, TestKind};
pub use top::Top;
pub use total_row::{Total, TotalRow};
pub use totals::Totals;
pub use transpose::Transpose;
pub use trim::Trim;
pub use unpivot::Unpivot;
pub use unpivot_groups::{ColumnGroup, UnpivotGroups};
pub use window::{Running, Window};
pub(crate) use {expand::RANGE, measure::MEASURE};

use crate::lowering::{Lowering, Outcome};

/// What is known about a kind of step before it has any values.
#[derive(Debug)]
pub struct Definition {
    /// Its name in a script file.
    pub op: &'static str,
    pub title: &'static str,
    pub group: &'static str,
    pub about: &'static str,
    /// In the notation of `sentence/template.rs`.
    pub sentence: &'static str,
    /// The fields that are lossy choices, each with its question.
    pub hazards: &'static [(&'static str, &'static str)],
    /// How the name of its new table usually ends, if it makes one.
    pub makes: Option<&'static str>,
    pub reads: Reads,
}

/// How a step takes the tables that it names.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Reads {
    Each,
    Together,
    Nothing,
}

impl Definition {
    const USUAL: Definition = Definition {
        op: "",
        title: "",
        group: "",
        about: "",
        sentence: "",
        hazards: &[],
        makes: None,
        reads: Reads::Each,
    };
}

trait Kind {
    const DEFINITION: Definition;

    /// Checks the step against one table, and writes its plan.
    fn lower(&self, to: &mut Lowering<'_>) -> Outcome;

    /// Whether a blank that it leaves is an accident, which an automatic check then looks for.
    fn keeps_values(&self) -> bool {
        false
    }
}

macro_rules! actions {
    ($($kind:ident,)*) => {
        /// What a step does to its tables.
        #[derive(Debug, Clone, PartialEq)]
        pub enum Action {
            $($kind($kind),)*
        }

        /// Every kind of step, in the order of the reference.
        pub const DEFINITIONS: &[&Definition] = &[$(&$kind::DEFINITION,)*];

        $(impl From<$kind> for Action {
            fn from(action: $kind) -> Action {
                Action::$kind(action)
            }
        })*

        impl Action {
            /// What all the actions of its kind have in common.
            pub fn definition(&self) -> &'static Definition {
                match self {
                    $(Action::$kind(_) => &$kind::DEFINITION,)*
                }
            }

            pub(crate) fn lower(&self, to: &mut Lowering<'_>) -> Outcome {
                match self {
                    $(Action::$kind(action) => action.lower(to),)*
                }
            }

            /// Whether a blank that it leaves is an accident.
            pub fn keeps_values(&self) -> bool {
                match self {
                    $(Action::$kind(action) => action.keeps_values(),)*
                }
            }

            pub(crate) fn fields(&self) -> Map<String, Json> {
                let fields = match self {
                    $(Action::$kind(action) => serde_json::to_value(action),)*
                };
                fields.and_then(serde_json::from_value).unwrap_or_default()
            }

            pub(crate) fn from_fields(op: &str, fields: Map<String, Json>) -> serde_json::Result<Action> {
                $(if op == $kind::DEFINITION.op {
                    return serde_json::from_value(Json::Object(fields)).map(Action::$kind);
                })*
                let near = crate::wording::nearest(op, DEFINITIONS.iter().map(|definition| definition.op));
                let hint = near.map(|near| format!("; did you mean {near}")).unwrap_or_default();
                Err(Error::custom(format!("there is no op “{op}”{hint}")))
            }
        }
    };
}

actions! {
    DropColumns,
    KeepColumns,
    Rename,
    RenameBy,
    MoveColumns,
    SwapColumns,
    SortColumns,
    InsertColumn,
    CopyColumn,
    AddColumn,
    Window,
    Filter,
    DropSparse,
    DropSparseColumns,
    Dedupe,
    FuzzyDedupe,
    SamePerson,
    MergeRecords,
    Totals,
    Top,
    Sample,
    Sort,
    InsertRow,
    DeleteRow,
    MoveRow,
    SwapRows,
    CopyRows,
    SetCell,
    EditRows,
    SetColumns,
    Fill,
    Trim,
    ChangeCase,
    Replace,
    Recode,
    ReplaceWords,
    Standardise,
    Extract,
    Pad,
    Round,
    Format,
    Bin,
    Convert,
    Interpret,
    ChangeZone,
    OrderValues,
    Split,
    SplitName,
    Concatenate,
    Indicators,
    Categorise,
    Summarise,
    TotalRow,
    Pivot,
    Unpivot,
    UnpivotGroups,
    SplitRows,
    JoinRows,
    Transpose,
    PromoteHeader,
    DemoteHeader,
    FoldRows,
    Expand,
    Generate,
    CreateTable,
    CopyTable,
    RenameTable,
    DeleteTable,
    Divide,
    DivideByConditions,
    Append,
    Join,
    JoinByDate,
    FuzzyJoin,
    Compare,
    Reconcile,
    Test,
    Crosstab,
    Frequencies,
    ReverseScale,
    ScaleMean,
    Reliability,
    Codebook,
}
