//! `reins run` runs a saved script and its checks.

use std::io::{self, IsTerminal};
use std::ops::ControlFlow;
use std::path::PathBuf;

use indicatif::ProgressBar;
use reins_agents::model::Settings;
use reins_agents::{Choice, Model, Question};
use reins_script::check::Rule;
use reins_script::wording::listed;
use reins_script::{Check, Code, Fix, Input, Problem, Script};
use reins_table::Table;

use crate::files::{Inputs, LoadedTables, Output};
use crate::report::{Failure, Report, format_question};
use crate::{dialogue, html_report, progress, results, script_file, spark};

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
    /// Say which column stands for a missing one, by its number or its name; repeatable
    #[arg(long, value_name = "N|COLUMN")]
    answer: Vec<String>,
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

pub(crate) fn run(args: Args, report: &mut Report) -> Result<(), Failure> {
    let script = script_file::read(&args.script)?.with_values(&args.set)?;
    if let Some(master) = &args.spark {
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
    let loaded = inputs.load_for(script)?;
    refuse_unread_files(script, &loaded)?;
    report.notices.extend(loaded.notices.iter().cloned());
    let (mut script, mut answers) = (script.clone(), args.answer.iter().cloned());
    let run = loop {
        let outcome = reins_execution::run_watched(&script, &loaded.tables, &mut |step| {
            bar.set_position(step as u64 - 1);
            bar.set_message(script.steps[step - 1].action.definition().title);
            ControlFlow::Continue(())
        });
        match outcome {
            Ok(run) => break run,
            Err(problems) => {
                script = replace_missing_column(&script, problems, answers.next(), bar)?
            }
        }
    };
    // The table may go to the same terminal.
    bar.finish_and_clear();
    if let Some(path) = &args.save {
        script_file::save(path, &loaded.script_to_save(&script, &run))?;
    }
    if let Some(path) = &args.report {
        html_report::write(path, &script, &loaded, &run, report)?;
    }
    // Only a check in free words has any use for a model.
    let is_judged = |check: &Check| matches!(check.rule, Rule::Judged(_));
    let settings = script
        .checks
        .iter()
        .any(is_judged)
        .then(Settings::from_env)
        .transpose()?;
    let model = settings.flatten().map(Model::new);
    results::deliver(&script, &run, &loaded, output, model.as_ref(), report)
}

/// The script with another column in the place of a missing one. Only a person can say which, so
/// there is no `--yes`.
fn replace_missing_column(
    script: &Script,
    problems: Vec<Problem>,
    answer: Option<String>,
    bar: &ProgressBar,
) -> Result<Script, Failure> {
    let can_be_mapped =
        |problem: &Problem| problem.code == Code::UnknownColumn && !problem.fixes.is_empty();
    let Some(problem) = problems
        .first()
        .filter(|_| problems.iter().all(can_be_mapped))
    else {
        return Err(problems.into());
    };
    let choices = problem.fixes.iter().map(|fix| Choice {
        text: fix.text.clone(),
        effect: String::new(),
    });
    let question = Question {
        text: problem.message.clone(),
        choices: choices.collect(),
    };
    let answer = match answer {
        None if !bar.is_hidden() && io::stdin().is_terminal() => dialogue::read_line(
            &format!(
                "{}A number, or nothing to stop: ",
                format_question(&question)
            ),
            bar,
        )?,
        answer => answer,
    };
    let is_meant = |(index, fix): &(usize, &Fix)| {
        answer.as_ref().is_some_and(|answer| {
            *answer == (index + 1).to_string() || fix.text.starts_with(&format!("Use {answer} as "))
        })
    };
    let (_, fix) = problem
        .fixes
        .iter()
        .enumerate()
        .find(is_meant)
        .ok_or(Failure::Question(question))?;
    Ok(script.with_change(problem.step.unwrap_or(1), &fix.change))
}

/// `reins run totals.toml *.csv` must not quietly give the totals of one month.
fn refuse_unread_files(script: &Script, loaded: &LoadedTables) -> Result<(), Failure> {
    let is_input = |name: &str| script.inputs.iter().any(|input| input.table == name);
    let has_its_columns = |table: &Table, input: &Input| {
        !input.columns.is_empty()
            && input
                .columns
                .iter()
                .all(|column| table.position(&column.name).is_some())
    };
    let is_stray = |(name, table): &(&str, &Table)| {
        !is_input(name)
            && script
                .inputs
                .iter()
                .any(|input| has_its_columns(table, input))
    };
    let strays: Vec<&str> = loaded
        .tables
        .iter()
        .filter(is_stray)
        .map(|(name, _)| name)
        .collect();
    if strays.is_empty() {
        return Ok(());
    }
    Err(Failure::Error(format!(
        "The script reads {}, and would pass over {}. Use --each to run it on each file, --stack to run it on all as one table, or NAME=FILE to say which file is which.",
        listed(script.inputs.iter().map(|input| &input.table)),
        listed(strays)
    )))
}
