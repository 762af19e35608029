//! `reins cluster` numbers the rows that are one person or thing.

use reins_script::steps::SamePerson;
use reins_script::wording::unused;
use reins_script::{Columns, Script, Step};

use crate::dialogue::Dialogue;
use crate::files::{Inputs, Output};
use crate::progress;
use crate::report::{Failure, Report};

#[derive(clap::Args)]
pub(crate) struct Args {
    #[command(flatten)]
    inputs: Inputs,
    /// The columns to compare [default: all]
    #[arg(long, value_name = "A,B", value_delimiter = ',')]
    on: Vec<String>,
    /// The least probability at which two rows are one [default: 0.5]
    #[arg(long, value_name = "T")]
    threshold: Option<f64>,
    #[command(flatten)]
    output: Output,
    #[command(flatten)]
    dialogue: Dialogue,
}

pub(crate) fn run(mut args: Args, report: &mut Report) -> Result<(), Failure> {
    let loaded = args.dialogue.load(&args.inputs)?;
    report.notices.extend(loaded.notices.iter().cloned());
    let (name, table) = loaded.only_table("Clustering")?;
    let step = SamePerson {
        name: unused("group", |name| table.position(name).is_some()),
        columns: if args.on.is_empty() {
            Columns::All
        } else {
            Columns::Named(args.on)
        },
        threshold: args.threshold,
        ..SamePerson::default()
    };
    let (script, spinner) = (
        Script::new([Step::new(name, step)]),
        progress::spinner("Comparing"),
    );
    let run = reins_execution::run(&script, &loaded.tables)?;
    drop(spinner);
    args.dialogue
        .deliver((script, &run), &loaded, &args.output, None, report)
}
