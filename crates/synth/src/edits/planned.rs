//! The steps that a choice of readings gives, each with where it came from.

use itertools::Itertools;
use reins_script::{Action, Columns, Script, Step};

use super::trace::Topic;

#[derive(Debug, Clone)]
pub struct PlannedStep {
    pub table: String,
    pub topic: Option<Topic>,
    pub step: Step,
    /// It makes sense for a twin table too.
    pub general: bool,
}

/// The plan as a script, in which neighbours that say the same are one step.
#[expect(
    clippy::result_large_err,
    reason = "`coalesce` hands back both steps as its error"
)]
pub fn to_script(plan: &[PlannedStep]) -> Script {
    let across_tables =
        plan.iter()
            .map(|planned| planned.step.clone())
            .coalesce(|mut first, second| {
                if first.action == second.action
                    && first.only == second.only
                    && first.into.is_none()
                    && !first
                        .tables
                        .iter()
                        .any(|table| second.tables.contains(table))
                {
                    first.tables.extend(second.tables);
                    return Ok(first);
                }
                Err((first, second))
            });
    Script::new(across_tables.coalesce(|mut first, second| {
        match (&mut first.action, &second.action) {
            (Action::DropColumns(earlier), Action::DropColumns(later))
                if first.tables == second.tables =>
            {
                if let (Columns::Named(names), Columns::Named(more)) =
                    (&mut earlier.columns, &later.columns)
                {
                    names.extend(more.iter().cloned());
                }
                Ok(first)
            }
            _ => Err((first, second)),
        }
    }))
}
