//! Learning a script from a pasted result.

use reins_agents::Context;
use reins_formats::read::{self, ReadOptions};
use reins_script::{Candidate, Problem};

/// Scripts that make a table look like the pasted text. They go on from the script that is waiting.
pub(super) fn find_candidates(
    context: &Context,
    table: &str,
    text: &str,
    header: bool,
) -> Result<Vec<Candidate>, Problem> {
    let options = ReadOptions {
        header_row: Some(header.into()),
        ..ReadOptions::default()
    };
    let after = read::bytes("The pasted text", text.into(), &options)?
        .swap_remove(0)
        .table;
    let waiting = context.script.cloned().unwrap_or_default();
    let run = reins_execution::run(&waiting, context.tables)
        .map_err(|mut problems| problems.swap_remove(0))?;
    let mut candidates = reins_synth::from_result(&run.tables, table, &after)?;
    for candidate in &mut candidates {
        let learned = std::mem::replace(&mut candidate.script, waiting.clone());
        candidate.script.steps.extend(learned.steps);
    }
    Ok(candidates)
}
