//! Which primitives give the same rows batch by batch as on the whole table.

use reins_script::Formula;
use reins_script::plan::{Op, Plan};
use reins_script::steps::JoinKind;

/// Whether every primitive works on single rows, and takes in only tables that are `is_small`.
pub fn is_row_wise(ops: &[Op], is_small: &dyn Fn(&str) -> bool) -> bool {
    let has_small_sides =
        |op: &Op| (op.access().sides.iter()).all(|side| reads_only(side, is_small));
    (ops.iter()).all(|op| works_on_single_rows(op) && has_small_sides(op))
}

/// Whether `is_allowed` holds for every table that the plan takes in.
pub(super) fn reads_only(plan: &Plan, is_allowed: &dyn Fn(&str) -> bool) -> bool {
    let mut sides = plan.ops.iter().flat_map(|op| op.access().sides);
    plan.from.as_deref().is_none_or(is_allowed) && sides.all(|side| reads_only(side, is_allowed))
}

/// Whether it can leave rows out.
pub(super) fn picks_rows(op: &Op) -> bool {
    match op {
        Op::Join(join) => join.kind != JoinKind::Left,
        _ => matches!(op, Op::Filter { .. }),
    }
}

fn works_on_single_rows(op: &Op) -> bool {
    let is_local = |formula: &Formula| !formula.uses_other_rows();
    match op {
        Op::Keep(_)
        | Op::Drop(_)
        | Op::Rename(_)
        | Op::Move { .. }
        | Op::Interpret { .. }
        | Op::Order { .. }
        | Op::Totals(_)
        | Op::Unpivot { .. } => true,
        Op::Compute { .. } | Op::Filter { .. } => op.access().formulas.into_iter().all(is_local),
        Op::Recode { only, .. }
        | Op::Explode { only, .. }
        | Op::Rewrite { only, .. }
        | Op::SplitName { only, .. } => only.iter().all(is_local),
        Op::Categorise(plan) => plan.only.iter().all(is_local),
        Op::Stop(stop) => is_local(&stop.condition),
        Op::Range(range) => [&range.from, &range.to, &range.by]
            .into_iter()
            .all(is_local),
        Op::Join(join) => !matches!(join.kind, JoinKind::Right | JoinKind::Full),
        Op::Dedupe { .. }
        | Op::FuzzyDedupe { .. }
        | Op::Entities(_)
        | Op::Sort(_)
        | Op::ExpectOne(_)
        | Op::Edit { .. }
        | Op::Identity(_)
        | Op::Rows(_)
        | Op::Group { .. }
        | Op::Pivot { .. }
        | Op::Indicators { .. }
        | Op::Transpose { .. }
        | Op::Header(_)
        | Op::DropWhere(_)
        | Op::SortColumns { .. }
        | Op::FuzzyJoin(_)
        | Op::Append(_)
        | Op::Reconcile(_)
        | Op::Test { .. } => false,
    }
}
