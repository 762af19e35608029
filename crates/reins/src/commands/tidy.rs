//! `reins tidy` asks which reshaping makes a table relational.

use reins_script::{Candidate, Decision, Script};

use crate::dialogue::Dialogue;
use crate::files::{Inputs, Output};
use crate::report::{Failure, Report};

#[derive(clap::Args)]
pub(crate) struct Args {
    #[command(flatten)]
    inputs: Inputs,
    #[command(flatten)]
    output: Output,
    #[command(flatten)]
    dialogue: Dialogue,
}

pub(crate) fn run(mut args: Args, report: &mut Report) -> Result<(), Failure> {
    let loaded = args.dialogue.load(&args.inputs)?;
    let (name, table) = loaded.only_table("Tidying")?;
    let offers = reins_tidy::offers(name, table);
    if offers.is_empty() {
        report.notices.push(format!("{name} needs no reshaping."));
    }
    // With this beside it, even a single offer is a question.
    let leave = ("Leave it as it is".to_owned(), Script::default());
    let choices = offers.into_iter().map(|offer| (offer.text, offer.script));
    let candidate = |(choice, script): (String, Script)| Candidate {
        script,
        decisions: vec![Decision {
            question: format!("How should {name} be reshaped?"),
            choice,
        }],
        ..Candidate::default()
    };
    let candidates = choices.chain([leave]).map(candidate).collect();
    (args.dialogue).run(&loaded, &args.output, report, |conversation, cx| {
        conversation.choose(cx, candidates)
    })
}
