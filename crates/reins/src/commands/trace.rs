//! `reins trace` runs code in the person's own Python, and checks the table after each line.

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::{fs, io};

use reins_agents::Context;
use reins_formats::read::{self, ReadOptions};
use reins_script::steps::CopyTable;
use reins_script::wording::unused;
use reins_script::{Origin, Script, Step};
use reins_table::{Table, Tables};
use reins_workspace::Workspace;
use serde::Deserialize;

use super::import::{add_checks, read_code};
use crate::report::{Failure, Report};
use crate::results;

#[derive(clap::Args)]
pub(crate) struct Args {
    /// A Python script. It really runs, and writes whatever it writes
    #[arg(value_name = "CODE.py")]
    code: PathBuf,
    /// What the code was meant to do, in your own words; repeatable
    #[arg(long, value_name = "TEXT", required = true, allow_hyphen_values = true)]
    expect: Vec<String>,
    /// The Python that has pandas
    #[arg(long, env = "REINS_PYTHON", default_value = if cfg!(windows) { "python" } else { "python3" })]
    python: OsString,
    /// Write a project archive, to see the tables and the chart in the page
    #[arg(long, short, value_name = "FILE.reins")]
    output: Option<PathBuf>,
    /// Arguments for the script, after --
    #[arg(last = true)]
    arguments: Vec<OsString>,
}

/// A table as a line left it.
#[derive(Deserialize)]
struct Recorded {
    line: usize,
    variable: String,
    file: String,
    saved: bool,
    #[serde(skip)]
    table: Table,
}

fn record(args: &Args, folder: &Path, report: &mut Report) -> Result<Vec<Recorded>, Failure> {
    let mut python = Command::new(&args.python);
    python
        .arg("-c")
        .arg(include_str!("trace.py"))
        .arg(folder)
        .arg(&args.code)
        .args(&args.arguments);
    // Standard output is for the report.
    let status = python.stdout(io::stderr()).status();
    let status = status.map_err(|error| {
        Failure::Error(format!(
            "{} did not start: {error}. Name your Python with --python.",
            args.python.display()
        ))
    })?;
    let listed = fs::read(folder.join("tables.json"))
        .ok()
        .and_then(|json| serde_json::from_slice::<Vec<Recorded>>(&json).ok());
    let Some(mut all) = listed.filter(|all| !all.is_empty()) else {
        return Err(Failure::Error(
            "The code made no table of pandas.".to_owned(),
        ));
    };
    if !status.success() {
        report.notices.push(
            "The code stopped with an error, so these are the tables up to there.".to_owned(),
        );
    }
    let options = ReadOptions {
        delimiter: Some(",".to_owned()),
        header_row: Some(1),
        keep_empty_rows: true,
        keep_empty_columns: true,
        ..ReadOptions::default()
    };
    for recorded in &mut all {
        // A table with no columns leaves a file with nothing in it.
        recorded.table = read::path(&folder.join(&recorded.file), &options)
            .map(|mut found| found.swap_remove(0).table)
            .unwrap_or_default();
    }
    Ok(all)
}

/// The tables that led to the result. Each comes of its variable's last, or else of the one most like it.
fn ancestry(mut all: Vec<Recorded>) -> Vec<Recorded> {
    all.truncate(
        all.iter()
            .rposition(|it| it.saved)
            .map_or(all.len(), |at| at + 1),
    );
    let mut line: Vec<Recorded> = all.pop().into_iter().collect();
    while let Some(later) = line.last() {
        let shared = |it: &Recorded| {
            it.table
                .names()
                .filter(|name| later.table.position(name).is_some())
                .count()
        };
        let earlier = all.iter().enumerate().filter(|(_, it)| shared(it) > 0);
        let Some((at, _)) =
            earlier.max_by_key(|(_, it)| (it.variable == later.variable, shared(it)))
        else {
            break;
        };
        all.truncate(at + 1);
        line.extend(all.pop());
    }
    line.reverse();
    line
}

pub(crate) fn run(args: Args, report: &mut Report) -> Result<(), Failure> {
    let (code, folder) = (read_code(&args.code)?, tempfile::tempdir()?);
    let line = ancestry(record(&args, folder.path(), report)?);
    let name = line
        .iter()
        .map(|it| &it.variable)
        .find(|name| !name.is_empty())
        .map_or("result", String::as_str);
    let (mut tables, mut script, mut files) = (Tables::default(), Script::default(), Vec::new());
    for (at, recorded) in line.iter().enumerate() {
        let own = if at == 0 {
            name.to_owned()
        } else {
            unused(&format!("line_{}", recorded.line), |it| {
                tables.get(it).is_some()
            })
        };
        tables.insert(&own, recorded.table.clone());
        files.push((format!("{own}.csv"), folder.path().join(&recorded.file)));
        let code = code
            .lines()
            .nth(recorded.line - 1)
            .unwrap_or_default()
            .trim()
            .to_owned();
        let origin = Some(Box::new(Origin {
            line: recorded.line,
            code,
            ..Origin::default()
        }));
        script.steps.extend((at > 0).then(|| Step {
            origin,
            ..Step::new(&own, CopyTable {}).into_table(name)
        }));
    }
    let run = reins_execution::run(&script, &tables)?;
    let start = tables
        .iter()
        .take(1)
        .map(|(name, table)| (name, table.clone()))
        .collect();
    add_checks(&mut script, &run, &start, &args.expect)?;
    results::evaluate_checks(&Context::new(&tables), &script, &run, report);
    match &args.output {
        Some(path) => tokio::runtime::Runtime::new()?
            .block_on(write_archive(files, script, path))
            .map_err(|error| Failure::Error(error.to_string())),
        None => Ok(()),
    }
}

async fn write_archive(
    files: Vec<(String, PathBuf)>,
    script: Script,
    path: &Path,
) -> reins_workspace::Result<()> {
    let folder = tempfile::tempdir()?;
    let workspace = Workspace::open(folder.path()).await?;
    let make = move |workspace: &Workspace| {
        let copy = |(name, path): &(String, PathBuf)| {
            let (incoming, mut file) = workspace.create_incoming(name)?;
            io::copy(&mut fs::File::open(path)?, &mut file)?;
            Ok(incoming)
        };
        let files = files
            .iter()
            .map(copy)
            .collect::<reins_workspace::Result<_>>()?;
        let project =
            workspace.open_project(workspace.create(Some("Trace".to_owned()), files)?.id)?;
        project.script().replace(script)?;
        project.exporter().archive()
    };
    let mut archive = workspace.quick(make).await?;
    io::copy(&mut archive.file, &mut fs::File::create(path)?)?;
    Ok(())
}
