use crate::dialogue::Dialogue;
use crate::files::{Inputs, Output};
use crate::report::{Failure, Report};

#[derive(clap::Args)]
pub struct Args {
    /// What to do, in your own words
    request: String,
    #[command(flatten)]
    inputs: Inputs,
    #[command(flatten)]
    output: Output,
    #[command(flatten)]
    dialogue: Dialogue,
}

pub fn run(args: Args, report: &mut Report) -> Result<(), Failure> {
    let loaded = args.inputs.load()?;
    args.dialogue
        .hold(&loaded, &args.output, report, |conversation, cx| {
            conversation.send(cx, &args.request, &[])
        })
}
