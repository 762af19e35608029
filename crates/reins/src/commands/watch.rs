//! `reins watch` runs a saved script whenever the files of a folder have changed and come to rest.

use std::fs::File;
use std::io::{self, Write};
use std::path::PathBuf;
use std::thread::sleep;
use std::time::{Duration, SystemTime};

use chrono::{Local, NaiveDate};
use indicatif::ProgressBar;
use reins_script::live::today;

use crate::files::{Asker, Destination, Inputs, Output};
use crate::report::{Failure, Report};
use crate::{progress, results, script_file};

/// How often the files are looked at. Events of the file system do not come from network drives.
const PAUSE: Duration = Duration::from_millis(500);

#[derive(clap::Args)]
#[command(mut_arg("output", |output| output.required(true)))]
pub(crate) struct Args {
    /// A script that was saved with --save, or downloaded from the app
    script: PathBuf,
    /// How long every file must have been unchanged before a run
    #[arg(long, value_name = "SECONDS", default_value_t = 5)]
    settle: u64,
    /// The file to add each run's report to; by default, the output's name with .log after it
    #[arg(long, value_name = "FILE")]
    log: Option<PathBuf>,
    /// Run once and exit, for cron or Task Scheduler
    #[arg(long)]
    once: bool,
    #[command(flatten)]
    inputs: Inputs,
    #[command(flatten)]
    output: Output,
}

/// All that a run depends on, as far as the file system tells.
#[derive(Clone, PartialEq)]
struct State {
    files: Vec<(PathBuf, Option<(u64, SystemTime)>)>,
    /// Set if the script has live dates.
    day: Option<NaiveDate>,
}

pub(crate) fn run(mut args: Args, report: &mut Report) -> Result<(), Failure> {
    progress::hide();
    let log = args.log.clone().unwrap_or_else(|| args.output.log_path());
    args.inputs.pass_over([args.script.clone(), log.clone()]);
    args.inputs.pass_over(args.output.path());
    // A slip in the command should stop it now, and not when a file arrives.
    script_file::read(&args.script)?;
    args.inputs.require_present()?;
    args.output.options()?;
    args.output.external_path(&args.inputs)?;
    let log = File::options()
        .create(true)
        .append(true)
        .open(&log)
        .map_err(|error| {
            Failure::Error(format!(
                "The log {} cannot be written: {error}.",
                log.display()
            ))
        })?;
    let mut last = None;
    loop {
        let state = args.wait_for_rest(last.as_ref());
        let mut part = Report::new(report.json);
        let Some(outcome) = args.run_on(&state, &mut part).transpose() else {
            continue;
        };
        let verdict = match &outcome {
            Ok(()) if !part.has_failed_check() => "Wrote the result.",
            Ok(()) => "A check failed, so the last result stays in place.",
            Err(Failure::Question(_)) => {
                "A question is open, so the last result stays in place. Answer it with reins run --save."
            }
            Err(_) => "The script could not run, so the last result stays in place.",
        };
        let time = Local::now().format("%Y-%m-%d %H:%M:%S");
        let entry = format!("{time} {verdict}\n{}\n", part.to_log(&outcome));
        (&log).write_all(entry.as_bytes())?;
        if args.once {
            *report = part;
            report.notices.push(verdict.to_owned());
            return outcome;
        }
        let _ = io::stderr().write_all(entry.as_bytes());
        // A result that could not be written, as when it is open in a spreadsheet, is tried again.
        last = Some(state).filter(|_| !part.could_not_write);
        if part.could_not_write {
            sleep(Duration::from_secs(60));
        }
    }
}

impl Args {
    fn state(&self) -> State {
        let stamp = |path: PathBuf| {
            let about = path
                .metadata()
                .and_then(|file| Ok((file.len(), file.modified()?)));
            (path, about.ok())
        };
        let paths = self.inputs.paths().into_iter().chain([self.script.clone()]);
        State {
            files: paths.map(stamp).collect(),
            day: None,
        }
    }

    /// Waits until something differs from `last`, and nothing has changed for a while.
    fn wait_for_rest(&self, last: Option<&State>) -> State {
        let is_stale = |last: &State| {
            last.files != self.state().files || last.day.is_some_and(|day| day != today())
        };
        while !last.is_none_or(is_stale) {
            sleep(PAUSE);
        }
        let (mut state, mut quiet) = (self.state(), Duration::ZERO);
        while quiet.as_secs() < self.settle {
            sleep(PAUSE);
            let before = std::mem::replace(&mut state, self.state());
            quiet = if before == state {
                quiet + PAUSE
            } else {
                Duration::ZERO
            };
        }
        let is_live = script_file::read(&self.script).is_ok_and(|script| script.has_live_dates());
        State {
            day: is_live.then(today),
            ..state
        }
    }

    /// `None` if a file changed meanwhile, so that the run says nothing.
    fn run_on(&self, state: &State, report: &mut Report) -> Result<Option<()>, Failure> {
        let script = self.output.name_outputs(script_file::read(&self.script)?)?;
        let mut asker = Asker {
            answers: &mut Vec::new(),
            takes_first: false,
            progress: &ProgressBar::hidden(),
        };
        let judge = super::run::judge_for(&script)?;
        let to = Destination {
            output: &self.output,
            json: report.json,
            judge: judge.as_ref(),
            saves: false,
            script: &self.script,
        };
        let replayed = self.inputs.replay(&script, today(), Some(&to), &mut asker);
        if self.state().files != state.files {
            return Ok(None);
        }
        let (loaded, script, run) = replayed?;
        report.notices.extend(loaded.notices.iter().cloned());
        results::examine(&script, &run, &loaded, judge.as_ref(), report);
        if !report.has_failed_check() {
            let written = results::write(&script, &run, &loaded, &self.output, report);
            report.could_not_write = written.is_err();
            written?;
        }
        Ok(Some(()))
    }
}
