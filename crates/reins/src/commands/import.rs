//! `reins import` takes over someone else's code without running it.

use std::path::{Path, PathBuf};

use reins_agents::model::Settings;
use reins_agents::{Context, Model, checks};
use reins_execution::Run;
use reins_formats::read;
use reins_script::{Code, Problem, Script};
use reins_table::Tables;

use crate::dialogue::Dialogue;
use crate::files::{CodeFiles, Inputs, Output};
use crate::report::{Failure, Report};

#[derive(clap::Args)]
pub(crate) struct Args {
    /// A .py or .ipynb file, or the JSON of a recipe
    #[arg(value_name = "CODE")]
    code: PathBuf,
    #[command(flatten)]
    inputs: Inputs,
    /// What the code was meant to do, in your own words; repeatable
    #[arg(long, value_name = "TEXT", allow_hyphen_values = true)]
    expect: Vec<String>,
    #[command(flatten)]
    output: Output,
    #[command(flatten)]
    dialogue: Dialogue,
}

pub(super) fn read_code(path: &Path) -> Result<String, Problem> {
    String::from_utf8(read::contents(path)?).map_err(|_| {
        Problem::new(
            Code::BadFile,
            format!("{} is not text in UTF-8.", path.display()),
        )
    })
}

/// Gives the script the checks of a description of its result.
pub(super) fn add_checks(
    script: &mut Script,
    run: &Run,
    start: &Tables,
    description: &[String],
) -> Result<(), Problem> {
    if description.is_empty() {
        return Ok(());
    }
    let model = Settings::from_env()?.map(Model::new);
    let cx = Context {
        model: model.as_ref(),
        ..Context::new(start)
    };
    let result = run
        .final_table()
        .into_iter()
        .map(|(name, table)| (name, table.clone()))
        .collect();
    script.checks = checks::describe_or_keep(&cx, &description.join("\n"), &result)?;
    Ok(())
}

pub(crate) fn run(mut args: Args, report: &mut Report) -> Result<(), Failure> {
    let (code, mut files) = (read_code(&args.code)?, CodeFiles::new(&args.inputs));
    let imported = match reins_import::import(&code, &mut files) {
        Err(refused) if refused.code == Code::Unsupported && Settings::from_env()?.is_some() => {
            report.notices.push(format!(
                "{}\nSo the model wrote the steps. Compare them with the code.",
                refused.message
            ));
            let loaded = args.dialogue.load(&args.inputs)?;
            return args
                .dialogue
                .run(&loaded, &args.output, report, |conversation, cx| {
                    conversation.send(
                        &Context {
                            model_only: true,
                            ..cx.clone()
                        },
                        &reins_import::as_request(&code),
                        &[],
                    )
                });
        }
        imported => imported?,
    };
    let (loaded, mut script) = (files.into_loaded(), imported.script);
    report.notices.extend(imported.notices);
    let run = reins_execution::run(&script, &loaded.tables)?;
    add_checks(&mut script, &run, &loaded.tables, &args.expect)?;
    args.dialogue
        .deliver((script, &run), &loaded, &args.output, None, report)
}
