use std::path::PathBuf;

use crate::files::{Inputs, Output};
use crate::report::{Failure, Report};
use crate::{finish, script_file};

#[derive(clap::Args)]
pub struct Args {
    /// A script that was saved with --save, or downloaded from the app
    script: PathBuf,
    #[command(flatten)]
    inputs: Inputs,
    #[command(flatten)]
    output: Output,
}

pub fn run(args: Args, report: &mut Report) -> Result<(), Failure> {
    let script = script_file::read(&args.script)?;
    let loaded = args.inputs.load_for(&script)?;
    report.notices.extend(loaded.notices.iter().cloned());
    let run = reins_engine::run(&script, &loaded.tables)?;
    finish::deliver(&script, &run, &loaded, &args.output, report)
}
