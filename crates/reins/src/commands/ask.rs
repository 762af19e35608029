//! `reins ask` turns words into a script, and runs it.

use crate::dialogue::Dialogue;
use crate::files::{Inputs, Output};
use crate::report::{Failure, Report};

#[derive(clap::Args)]
pub(crate) struct Args {
    /// What to do, in your own words
    #[arg(allow_hyphen_values = true, value_parser = parse_request)]
    request: String,
    #[command(flatten)]
    inputs: Inputs,
    #[command(flatten)]
    output: Output,
    #[command(flatten)]
    dialogue: Dialogue,
}

/// “-99 means missing” is a request, but `--yess` is a mistyped option.
fn parse_request(text: &str) -> Result<String, String> {
    match text.starts_with('-') && !text.contains(char::is_whitespace) {
        true => Err("there is no such option".to_owned()),
        false => Ok(text.to_owned()),
    }
}

pub(crate) fn run(mut args: Args, report: &mut Report) -> Result<(), Failure> {
    args.inputs.pass_over(args.output.path());
    let loaded = args.dialogue.load(&args.inputs)?;
    args.dialogue
        .run(&loaded, &args.output, report, |conversation, cx| {
            conversation.send(cx, &args.request, &[])
        })
}
