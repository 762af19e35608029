//! `reins export` prints a script as code for another tool.

use std::path::PathBuf;

use clap::builder::{PossibleValuesParser, TypedValueParser};
use indicatif::ProgressBar;
use reins_export::{Target, export};
use reins_script::live::today;

use crate::files::{Asker, Inputs};
use crate::report::{Failure, Report};
use crate::script_file;

const TARGETS: [&str; 4] = ["pandas", "notebook", "duckdb", "pyspark"];

#[derive(clap::Args)]
pub(crate) struct Args {
    /// A saved script
    script: PathBuf,
    /// Files to take the columns from, in place of those that the script remembers
    #[arg(value_name = "FILE")]
    files: Vec<PathBuf>,
    /// Answer the next question about those files; repeatable
    #[arg(long, value_name = "N|NAME")]
    answer: Vec<String>,
    /// The kind of code
    #[arg(long, value_parser = PossibleValuesParser::new(TARGETS).try_map(parse_target))]
    to: Target,
    /// Give a parameter of the script another value; repeatable
    #[arg(long, value_name = "NAME=VALUE", value_parser = script_file::parse_assignment)]
    set: Vec<(String, String)>,
}

fn parse_target(name: String) -> serde_json::Result<Target> {
    serde_json::from_value(name.into())
}

pub(crate) fn run(mut args: Args, report: &mut Report) -> Result<(), Failure> {
    let mut script = script_file::read(&args.script)?.with_values(&args.set)?;
    if !args.files.is_empty() {
        let mut asker = Asker {
            answers: &mut args.answer,
            takes_first: false,
            progress: &ProgressBar::hidden(),
        };
        let (loaded, fitted, run) =
            Inputs::from_paths(args.files).replay(&script, today(), None, &mut asker)?;
        script = loaded.script_to_save(&fitted, &run);
    }
    report.print(export(&script, args.to)?);
    Ok(())
}
