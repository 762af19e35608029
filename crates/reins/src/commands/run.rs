use std::ops::ControlFlow;
use std::path::PathBuf;

use indicatif::ProgressBar;
use reins_script::Script;

use crate::files::{Inputs, Output};
use crate::report::{Failure, Report};
use crate::{finish, progress, script_file};

#[derive(clap::Args)]
pub struct Args {
    /// A script that was saved with --save, or downloaded from the app
    script: PathBuf,
    /// Run once for each file, and write each final table to -o DIR/ under its file's name
    #[arg(long, conflicts_with = "stack")]
    each: bool,
    /// Give a parameter of the script another value; repeatable
    #[arg(long, value_name = "NAME=VALUE", value_parser = script_file::assignment)]
    set: Vec<(String, String)>,
    #[command(flatten)]
    inputs: Inputs,
    #[command(flatten)]
    output: Output,
}

pub fn run(args: Args, report: &mut Report) -> Result<(), Failure> {
    let script = script_file::read(&args.script)?.with_values(&args.set)?;
    if !args.each {
        let bar = progress::bar(script.steps.len(), report.json);
        return once(&script, &args.inputs, &args.output, &bar, report);
    }
    let batches = args.inputs.one_at_a_time(&script)?;
    let outputs = args.output.for_each(
        &args.inputs,
        batches.iter().map(|batch| batch.stem.as_str()),
    )?;
    let bar = progress::bar(batches.len(), report.json);
    report.steps = script.sentences();
    for (batch, output) in batches.iter().zip(outputs) {
        bar.set_message(batch.file.clone());
        let mut part = Report::new(report.json);
        let outcome = once(
            &script,
            &batch.inputs,
            &output,
            &ProgressBar::hidden(),
            &mut part,
        );
        report.add_file(&batch.file, part, outcome);
        bar.inc(1);
    }
    report.files_outcome()
}

fn once(
    script: &Script,
    inputs: &Inputs,
    output: &Output,
    bar: &ProgressBar,
    report: &mut Report,
) -> Result<(), Failure> {
    bar.set_message("Reading");
    let loaded = inputs.load_for(script)?;
    report.notices.extend(loaded.notices.iter().cloned());
    let run = reins_engine::run_watched(script, &loaded.tables, &mut |step| {
        bar.set_position(step as u64 - 1);
        bar.set_message(script.steps[step - 1].action.definition().title);
        ControlFlow::Continue(())
    })?;
    // The table may go to the same terminal.
    bar.finish_and_clear();
    finish::deliver(script, &run, &loaded, output, report)
}
