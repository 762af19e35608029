//! `reins explain` prints a script's sentences.

use std::path::PathBuf;

use crate::report::{Failure, Report};
use crate::script_file;

#[derive(clap::Args)]
pub(crate) struct Args {
    /// A saved script
    script: PathBuf,
}

pub(crate) fn run(args: Args, report: &mut Report) -> Result<(), Failure> {
    let script = script_file::read(&args.script)?.on_day(reins_script::live::today())?;
    if report.json {
        report.steps = script.sentences();
        return Ok(());
    }
    for (index, step) in script.steps.iter().enumerate() {
        let off = if step.off { " (switched off)" } else { "" };
        report.print(format!("{}. {}{off}", index + 1, step.sentence().text));
    }
    for output in &script.outputs {
        report.print(output.sentence());
    }
    Ok(())
}
