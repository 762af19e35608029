//! Runs a script's PySpark form with the user's `spark-submit`, and reports in our own terms.

use std::io::{BufRead, BufReader, Write};
use std::process::{Command, Stdio};

use reins_export::{Target, export};
use reins_script::{Code, Problem, Script};
use serde::Deserialize;

use crate::files::{Inputs, Output};
use crate::progress;
use crate::report::{CheckLine, Failure, Report};

/// What the exported code prints after `reins:`.
#[derive(Deserialize)]
#[serde(untagged)]
enum Event {
    Step { step: usize },
    Check { check: String, status: String },
    Problem { problem: String },
}

/// Signs of Spark's own failures, with what each means here.
const CAUSES: &[(&str, &str)] = &[
    (
        "PATH_NOT_FOUND",
        "A file is not where the cluster looks for it. Give a path that every worker can read.",
    ),
    (
        "PATH_ALREADY_EXISTS",
        "The output exists already. Remove it, or choose another name.",
    ),
    (
        "header does not conform",
        "The files of a folder do not all have the same columns in the same order.",
    ),
    (
        "UNRESOLVED_COLUMN",
        "A file lacks a column that the script needs.",
    ),
    (
        "not of its column's type",
        "A cell is not of the type that its column had when the script was saved.",
    ),
    (
        "ARITHMETIC_OVERFLOW",
        "A result is too large to hold exactly.",
    ),
    (
        "masters are unresponsive",
        "The Spark master does not answer. Check its address.",
    ),
    (
        "Master must either be",
        "That is not the address of a Spark master, which looks like spark://host:7077.",
    ),
    (
        "OutOfMemoryError",
        "Spark ran out of memory. Give its workers more.",
    ),
];

pub(crate) fn run(
    script: &Script,
    master: &str,
    inputs: &Inputs,
    output: &Output,
    report: &mut Report,
) -> Result<(), Failure> {
    let mut code = tempfile::Builder::new()
        .prefix("reins")
        .suffix(".py")
        .tempfile()?;
    code.write_all(export(script, Target::Pyspark)?.as_bytes())?;
    let (lines, sink) = std::io::pipe()?;
    let mut submit = Command::new("spark-submit")
        .args(["--master", master])
        .arg(code.path())
        .arg("-o")
        .arg(output.external_path(inputs)?)
        .arg("--")
        .args(inputs.arguments())
        .stdin(Stdio::null())
        .stdout(sink.try_clone()?)
        .stderr(sink)
        .spawn()
        .map_err(|error| Problem::new(Code::BadFile, format!("spark-submit cannot be started: {error}. Install Spark, and put it on the PATH.")))?;

    report.steps = script.sentences();
    let bar = progress::bar(script.steps.len());
    let (mut step, mut problem, mut last_error) = (0, None, String::new());
    for line in BufReader::new(lines).split(b'\n') {
        let line = String::from_utf8_lossy(&line?).into_owned();
        match line
            .strip_prefix("reins:")
            .and_then(|event| serde_json::from_str(event).ok())
        {
            Some(Event::Step { step: begun }) => {
                step = begun;
                bar.set_position(step as u64);
                bar.set_message(if step == script.steps.len() {
                    "Spark is computing the result"
                } else {
                    "Planning"
                });
            }
            Some(Event::Check { check, status }) => {
                let own = (script.checks.iter()).find(|own| own.sentence().text == check);
                let columns = own.into_iter().flat_map(|own| own.columns());
                let guard = status == "pass" && own.is_some_and(|own| own.restates);
                let status = if guard {
                    "unchecked".to_owned()
                } else {
                    status
                };
                report.checks.push(CheckLine {
                    line: None,
                    guard,
                    detail: String::new(),
                    columns: columns.map(|name| name.to_string()).collect(),
                    text: check,
                    step: None,
                    status,
                });
            }
            Some(Event::Problem { problem: message }) => {
                problem = Some(Problem::new(Code::Stopped, message).at_step(step))
            }
            None if problem.is_none() => {
                let cause = CAUSES.iter().find(|(sign, _)| line.contains(sign));
                problem = cause.map(|(_, cause)| {
                    Problem::new(
                        Code::Stopped,
                        format!("{cause} Spark said: {}", shorten(&line)),
                    )
                });
                if line.contains("Exception") || line.contains("Error") {
                    last_error = shorten(&line);
                }
            }
            None => {}
        }
    }
    match submit.wait()?.code() {
        Some(0 | 4) => Ok(()),
        _ => Err(problem
            .unwrap_or_else(|| {
                Problem::new(
                    Code::Stopped,
                    format!("Spark could not finish the run. It said: {last_error}"),
                )
            })
            .into()),
    }
}

fn shorten(line: &str) -> String {
    line.trim().chars().take(400).collect()
}
