//! One function for each kind of step in a tree.

mod blanks;
mod cells;
mod columns;
mod contacts;
mod join;
mod lookups;
mod new_columns;
mod replace;
mod reshape;
mod rows;
mod statistics;
mod summary;
mod survey;
mod tables;
mod tidy;

use reins_intent::{Kind, Node};

pub(super) use self::cells::suited_to;
pub(super) use self::join::{join_kind, likely_keys};
pub(super) use self::rows::survivor;
use super::Lowering;
use crate::refusal::{Failure, Lowered};

impl Lowering<'_> {
    pub(super) fn dispatch(&mut self, node: &Node) -> Lowered<()> {
        match node.kind {
            Kind::Drop | Kind::KeepCols | Kind::Move | Kind::Swap | Kind::SortCols => {
                self.arrange_columns(node)
            }
            Kind::DropColsIf => self.drop_sparse_columns(node),
            Kind::Rename => self.rename(node),
            Kind::RenameAll => self.rename_all(node),
            Kind::Add => self.add_column(node),
            Kind::Split => self.split(node),
            Kind::Set => self.set(node),
            Kind::Tidy => self.tidy(node),
            Kind::ReadAs | Kind::OrderValues => self.explain_cells(node),
            Kind::Fill => self.fill(node),
            Kind::Replace => self.replace(node),
            Kind::Keep | Kind::Remove => self.filter(node),
            Kind::Expect => self.enforce(node),
            Kind::Dedupe | Kind::UniqueValues => self.dedupe(node),
            Kind::Top => self.top(node),
            Kind::Sample | Kind::Shuffle | Kind::Reverse | Kind::Sort => self.order_rows(node),
            Kind::InsertRow | Kind::MoveRow | Kind::SwapRows | Kind::CopyRows => {
                self.place_rows(node)
            }
            Kind::Summarise => self.summarise(node),
            Kind::TotalRow => self.total_row(node),
            Kind::Pivot => self.pivot(node),
            Kind::Unpivot
            | Kind::SplitRows
            | Kind::Indicators
            | Kind::JoinRows
            | Kind::Transpose
            | Kind::PromoteHeader
            | Kind::DemoteHeader
            | Kind::FoldRows
            | Kind::Expand => self.reshape(node),
            Kind::Generate
            | Kind::CreateTable
            | Kind::CopyTable
            | Kind::RenameTable
            | Kind::DeleteTable
            | Kind::Divide
            | Kind::DivideBy => self.table_step(node),
            Kind::Append => self.append(node),
            Kind::Join => self.join(node),
            Kind::Combine => self.combine(node),
            Kind::Compare | Kind::Reconcile => self.compare_tables(node),
            Kind::Test => self.statistical_test(node),
            Kind::Undo | Kind::Instead | Kind::Also => self.follow_up(node),
            Kind::Phones => self.phones(node),
            Kind::Countries => self.countries(node),
            Kind::NameParts => self.name_parts(node),
            Kind::SamePerson => self.same_person(node).map(drop),
            Kind::MergeRecords => self.merge_records(node),
            Kind::Categorise => self.categorise(node),
            Kind::JoinByDate => self.join_by_date(node),
            Kind::Crosstab => self.crosstab(node),
            Kind::Frequencies => self.frequencies(node),
            Kind::ReverseScale => self.reverse_scale(node),
            Kind::Reliability | Kind::Codebook => self.describe_columns(node),
            Kind::MakeRelational | Kind::UnpivotGroups => self.make_relational(node),
            Kind::Highlight => self.highlight(node),
            Kind::Nothing => Ok(()),
            _ => Err(Failure::Misread),
        }
    }
}
