use std::path::{Path, PathBuf};

use reins_engine::Tables;
use reins_script::{Candidate, Code, Edit, Problem};

use crate::dialogue::Dialogue;
use crate::files::{Inputs, Output};
use crate::report::{Failure, Report};

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    inputs: Inputs,
    #[command(flatten)]
    shown: Shown,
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
struct Shown {
    /// Generalise the grid edits in this JSON file
    #[arg(long, value_name = "EDITS.json")]
    edits: Option<PathBuf>,
    /// Fill the blanks of this column by the rule that its filled cells follow
    #[arg(long, value_name = "NAME")]
    column: Option<String>,
}

pub fn run(args: Args, report: &mut Report) -> Result<(), Failure> {
    let loaded = args.inputs.load()?;
    let edits = args.shown.edits.as_deref().map(read_edits).transpose()?;
    let Shown { column, .. } = &args.shown;
    args.dialogue
        .hold(&loaded, &args.output, report, |conversation, cx| {
            match (edits, column) {
                (Some(edits), _) => {
                    conversation.send(cx, args.words.as_deref().unwrap_or_default(), &edits)
                }
                (_, column) => conversation.choose(
                    cx,
                    from_column(cx.tables, column.as_deref().unwrap_or_default())?,
                ),
            }
        })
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

/// The column is looked for in the first table. The others serve for lookups.
fn from_column(tables: &Tables, column: &str) -> Result<Vec<Candidate>, Problem> {
    reins_synth::from_column(tables, tables.names().next().unwrap_or_default(), column).map_err(
        |problem| match problem.code {
            Code::UnknownColumn => Problem {
                code: Code::Unsupported,
                ..problem
            },
            _ => problem,
        },
    )
}
