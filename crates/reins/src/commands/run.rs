//! `reins run` runs a saved script and its checks.

use std::path::PathBuf;

use chrono::NaiveDate;
use indicatif::ProgressBar;
use reins_agents::Model;
use reins_agents::model::Settings;
use reins_script::check::Rule;
use reins_script::live::today;
use reins_script::{Check, Script};

use crate::files::{Asker, Destination, Inputs, Output};
use crate::report::{Failure, Report};
use crate::{html_report, progress, results, script_file, spark};

#[derive(clap::Args)]
pub(crate) struct Args {
    /// A script that was saved with --save, or downloaded from the app
    script: PathBuf,
    /// Run once for each file, and write each final table to -o DIR/ under its file's name
    #[arg(long, conflicts_with = "stack")]
    each: bool,
    /// Give a parameter of the script another value; repeatable
    #[arg(long, value_name = "NAME=VALUE", value_parser = script_file::parse_assignment)]
    set: Vec<(String, String)>,
    /// Answer the next question, by a choice's number or the name of its column or file; repeatable
    #[arg(long, value_name = "N|NAME")]
    answer: Vec<String>,
    /// The day that “today” and “last month” count from
    #[arg(long, value_name = "YYYY-MM-DD")]
    today: Option<NaiveDate>,
    /// Also write a report of the run, as one HTML file
    #[arg(long, value_name = "FILE.html", conflicts_with = "each")]
    report: Option<PathBuf>,
    /// Save the script again, remembering these files and any answers
    #[arg(long, value_name = "SCRIPT.toml", conflicts_with_all = ["each", "spark"])]
    save: Option<PathBuf>,
    /// Run on a Spark cluster, with spark-submit; the files are paths that the cluster can read
    #[arg(long, value_name = "MASTER_URL", requires = "output", conflicts_with_all = ["each", "report"])]
    spark: Option<String>,
    #[command(flatten)]
    inputs: Inputs,
    #[command(flatten)]
    output: Output,
}

pub(crate) fn run(mut args: Args, report: &mut Report) -> Result<(), Failure> {
    let script = script_file::read(&args.script)?.with_values(&args.set)?;
    let script = args.output.name_outputs(script)?;
    args.inputs.pass_over(args.output.path());
    if let Some(master) = &args.spark {
        let script = script.with_fixed_dates(args.today.unwrap_or_else(today))?;
        return spark::run(&script, master, &args.inputs, &args.output, report);
    }
    if !args.each {
        let bar = progress::bar(script.steps.len());
        return run_once(&script, &args, &args.inputs, &args.output, &bar, report);
    }
    let batches = args.inputs.split_into_batches(&script)?;
    let outputs = args.output.split_for_batches(
        &args.inputs,
        batches.iter().map(|batch| batch.stem.as_str()),
    )?;
    let bar = progress::bar(batches.len());
    report.steps = script.sentences();
    for (batch, output) in batches.iter().zip(outputs) {
        bar.set_message(batch.file.clone());
        let mut part = Report::new(report.json);
        let outcome = run_once(
            &script,
            &args,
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

fn run_once(
    script: &Script,
    args: &Args,
    inputs: &Inputs,
    output: &Output,
    bar: &ProgressBar,
    report: &mut Report,
) -> Result<(), Failure> {
    let mut asker = Asker {
        answers: &mut args.answer.clone(),
        takes_first: false,
        progress: bar,
    };
    let judge = judge_for(script)?;
    let to = Destination {
        output,
        json: report.json,
        judge: judge.as_ref(),
        saves: args.save.is_some(),
        script: &args.script,
    };
    // A report shows rows of every table.
    let to = args.report.is_none().then_some(&to);
    let replayed = inputs.replay(script, args.today.unwrap_or_else(today), to, &mut asker);
    if matches!(replayed, Err(Failure::Question(_))) && args.save.is_none() && !args.each {
        let hint = format!(
            "To keep an answer for later runs, add --save {}.",
            args.script.display()
        );
        report.notices.push(hint);
    }
    let remembered = &script.inputs;
    let (loaded, script, run) = replayed?;
    report.notices.extend(loaded.notices.iter().cloned());
    // The table may go to the same terminal.
    bar.finish_and_clear();
    if let Some(path) = &args.save {
        let saved = match loaded.findings {
            Some(_) => loaded.script_with_answers(&script, remembered),
            None => loaded.script_to_save(&script, &run),
        };
        script_file::save(path, &saved)?;
    }
    if let Some(path) = &args.report {
        html_report::write(path, &script, &loaded, &run, report)?;
    }
    results::deliver(&script, &run, &loaded, output, judge.as_ref(), report)
}

/// Only a check in free words has any use for a model.
pub(super) fn judge_for(script: &Script) -> Result<Option<Model>, Failure> {
    let is_judged = |check: &Check| matches!(check.rule, Rule::Judged(_));
    let settings = script.checks.iter().any(is_judged).then(Settings::from_env);
    Ok(settings.transpose()?.flatten().map(Model::new))
}
