//! Primitives that change nothing, and stop the script if the data is not as a step expects.

use reins_script::plan::{Scope, Stop};
use reins_script::wording::{counted, listed};
use reins_script::{Code, Formula, Problem};
use reins_table::Table;

use crate::evaluate::Evaluator;

const MOST_EVIDENCE: usize = 20;

pub(super) fn stop_if(table: &Table, stop: &Stop) -> Result<(), Problem> {
    let rows = Evaluator::new(table, &Scope::default()).rows_where(&stop.condition)?;
    let column = table.column(&stop.column)?;
    let evidence: Vec<_> = rows
        .iter()
        .take(MOST_EVIDENCE)
        .map(|row| column.evidence(*row as usize))
        .collect();
    let Some(first) = evidence.first() else {
        return Ok(());
    };
    let others = if rows.len() > 1 {
        format!(", one of {} like it", counted(rows.len(), "row"))
    } else {
        String::new()
    };
    let message = format!(
        "{}, but row {} holds “{}”{others}. {}",
        stop.expected, first.row, first.cell, stop.remedy
    );
    Err(Problem {
        fixes: stop.fixes.clone(),
        ..Problem::new(stop.code, message).with_evidence(evidence)
    })
}

pub(super) fn expect_one(table: &Table, condition: &Formula) -> Result<(), Problem> {
    let found = match Evaluator::new(table, &Scope::default())
        .rows_where(condition)?
        .as_slice()
    {
        [_] => return Ok(()),
        [] => "there is none".to_owned(),
        rows => format!("rows {} fit", listed(rows.iter().map(|row| row + 1))),
    };
    let message = format!(
        "The step expects one row where {condition}, but {found}. Change the condition, or remove the step."
    );
    Err(Problem::new(Code::RowNotFound, message))
}
