//! Lays the pairs of a reconciliation out side by side.

use reins_script::plan::Reconcile;
use reins_script::{Problem, Type, Value};
use reins_table::{Column, Table, Values};

use crate::Effect;

/// The first table's rows keep their order, and the second's that are left over follow. A line that
/// stands against several is shown once, so that the columns keep their totals.
pub(super) fn reconcile(
    left: &Table,
    right: &Table,
    plan: &Reconcile,
    effect: &mut Effect,
) -> Result<Table, Problem> {
    let (pairings, notes) = reins_matching::reconcile(left, right, plan)?;
    effect.notes.extend(notes);
    let mut of_row = [vec![None; left.height()], vec![None; right.height()]];
    for (at, pairing) in pairings.iter().enumerate() {
        for (side, rows) in pairing.rows.iter().enumerate() {
            rows.iter()
                .for_each(|row| of_row[side][*row as usize] = Some(at));
        }
    }
    effect.unmatched += of_row[0].iter().filter(|it| it.is_none()).count();
    let mut rows: Vec<(Option<u32>, Option<u32>, Option<usize>)> = Vec::new();
    for (row, at) in (0..).zip(&of_row[0]) {
        let partners = at
            .map(|at| &pairings[at].rows)
            .filter(|rows| rows[0][0] == row)
            .map_or(&[][..], |rows| &rows[1]);
        rows.push((Some(row), partners.first().copied(), *at));
        rows.extend(
            partners
                .iter()
                .skip(1)
                .map(|other| (None, Some(*other), *at)),
        );
    }
    rows.extend(
        (0..)
            .zip(&of_row[1])
            .filter(|(_, at)| at.is_none())
            .map(|(row, _)| (None, Some(row), None)),
    );
    let alone = plan
        .books
        .each_ref()
        .map(|book| format!("only in {}", book.name));
    let status = rows.iter().map(|(own, _, at)| match at {
        Some(at) if pairings[*at].is_doubtful => "doubtful",
        Some(_) => "matched",
        None => &alone[usize::from(own.is_none())],
    });
    let group = plan.group.as_ref().map(|name| {
        let numbers: Vec<Value> = rows
            .iter()
            .map(|it| it.2.map(|at| Value::count(at + 1)).into())
            .collect();
        Column::from_values(name, Values::of(&numbers, Some(Type::Integer)))
    });
    let added = right.take_or_blank(rows.iter().map(|it| it.1));
    let added = added
        .columns()
        .iter()
        .cloned()
        .chain([Column::from_cells(&plan.status, status)])
        .chain(group);
    Ok(left.take_or_blank(rows.iter().map(|it| it.0)).with(added))
}
