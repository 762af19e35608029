//! `reins check` tests files against a description.

use std::path::PathBuf;

use reins_agents::model::Settings;
use reins_agents::{Context, Model, checks};
use reins_script::Script;

use crate::files::Inputs;
use crate::report::{Failure, Report};
use crate::{results, script_file};

#[derive(clap::Args)]
pub(crate) struct Args {
    #[command(flatten)]
    inputs: Inputs,
    /// What the tables should be like, in your own words; repeatable
    #[arg(long, value_name = "TEXT", required = true, allow_hyphen_values = true)]
    expect: Vec<String>,
    /// Save the checks, for `reins run`
    #[arg(long, value_name = "SCRIPT.toml")]
    save: Option<PathBuf>,
}

pub(crate) fn run(args: Args, report: &mut Report) -> Result<(), Failure> {
    let loaded = args.inputs.load()?;
    report.notices.extend(loaded.notices.iter().cloned());
    let model = Settings::from_env()?.map(Model::new);
    let cx = Context {
        model: model.as_ref(),
        ..Context::new(&loaded.tables)
    };
    // Where the words fit several files alike, they are about the first.
    let likeliest_last = loaded
        .tables
        .iter()
        .rev()
        .map(|(name, table)| (name, table.clone()))
        .collect();
    let checks = checks::describe(&cx, &args.expect.join("\n"), &likeliest_last)?;
    let script = Script {
        checks,
        ..Script::default()
    };
    let run = reins_execution::run(&script, &loaded.tables)?;
    results::evaluate_checks(&cx, &script, &run, report);
    if let Some(path) = &args.save {
        script_file::save(path, &loaded.script_to_save(&script, &run))?;
    }
    Ok(())
}
