//! `reins learn` learns a script from edits, cells or a result.

use std::path::{Path, PathBuf};

use reins_agents::{Context, Conversation};
use reins_formats::read;
use reins_script::{Code, Edit, Problem};

use crate::dialogue::Dialogue;
use crate::files::{Inputs, Output};
use crate::report::{Failure, Report};

#[derive(clap::Args)]
pub(crate) struct Args {
    #[command(flatten)]
    inputs: Inputs,
    #[command(flatten)]
    demonstration: Demonstration,
    /// What the edits are meant to do, in your own words
    #[arg(long, value_name = "TEXT", requires = "edits")]
    words: Option<String>,
    #[command(flatten)]
    output: Output,
    #[command(flatten)]
    dialogue: Dialogue,
}

#[derive(clap::Args)]
#[group(required = true, multiple = false)]
struct Demonstration {
    /// Generalise the grid edits in this JSON file
    #[arg(long, value_name = "EDITS.json")]
    edits: Option<PathBuf>,
    /// Fill the blanks of this column by the rule that its filled cells follow
    #[arg(long, value_name = "NAME")]
    column: Option<String>,
    /// Find the steps that turn the first table into this file, which may hold only the first rows
    #[arg(long, value_name = "AFTER")]
    result: Option<PathBuf>,
}

pub(crate) fn run(args: Args, report: &mut Report) -> Result<(), Failure> {
    let loaded = args.inputs.load()?;
    let first = loaded.tables.names().next().unwrap_or_default();
    let start = |conversation: &mut Conversation, cx: &Context| match &args.demonstration {
        Demonstration {
            edits: Some(path), ..
        } => conversation.send(
            cx,
            args.words.as_deref().unwrap_or_default(),
            &read_edits(path)?,
        ),
        Demonstration {
            result: Some(path), ..
        } => {
            let after = read::path(path, &args.inputs.options())?
                .swap_remove(0)
                .table;
            conversation.choose(cx, reins_synth::from_result(cx.tables, first, &after)?)
        }
        Demonstration { column, .. } => {
            let candidates =
                reins_synth::from_column(cx.tables, first, column.as_deref().unwrap_or_default());
            conversation.choose(cx, candidates.map_err(mark_unsupported)?)
        }
    };
    args.dialogue.run(&loaded, &args.output, report, start)
}

fn read_edits(path: &Path) -> Result<Vec<Edit>, Problem> {
    let bad = |why: String| {
        Problem::new(
            Code::BadFile,
            format!(
                "{} should hold a JSON list of edits: {why}.",
                path.display()
            ),
        )
    };
    let text = std::fs::read_to_string(path).map_err(|error| bad(error.to_string()))?;
    let edits: Vec<Edit> = serde_json::from_str(text.trim_start_matches('\u{feff}'))
        .map_err(|error| bad(error.to_string()))?;
    if edits.is_empty() {
        Err(bad("the list is empty".to_owned()))
    } else {
        Ok(edits)
    }
}

/// Naming a column that is not there is no fault of the file.
fn mark_unsupported(problem: Problem) -> Problem {
    match problem.code {
        Code::UnknownColumn => Problem {
            code: Code::Unsupported,
            ..problem
        },
        _ => problem,
    }
}
