//! `reins ask` turns words into a script, and runs it.

use crate::dialogue::Dialogue;
use crate::files::{Inputs, Output};
use crate::report::{Failure, Report};

#[derive(clap::Args)]
pub(crate) struct Args {
    /// What to do, in your own words
    request: String,
    #[command(flatten)]
    inputs: Inputs,
    #[command(flatten)]
    output: Output,
    #[command(flatten)]
    dialogue: Dialogue,
}

pub(crate) fn run(mut args: Args, report: &mut Report) -> Result<(), Failure> {
    args.inputs.pass_over(args.output.path());
    let loaded = args.dialogue.load(&args.inputs)?;
    args.dialogue
        .run(&loaded, &args.output, report, |conversation, cx| {
            conversation.send(cx, &args.request, &[])
        })
}
