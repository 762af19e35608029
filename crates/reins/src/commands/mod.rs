//! The subcommands.

mod ask;
mod check;
mod cluster;
mod completions;
mod convert;
mod doctor;
mod explain;
mod export;
mod import;
mod learn;
mod matching;
mod mcp;
mod openapi;
mod run;
mod serve;
mod tidy;
mod trace;
mod watch;

use crate::report::{Failure, Report};

#[derive(clap::Subcommand)]
pub(crate) enum Command {
    /// Serve the app; `reins` alone does this and opens the browser
    Serve(serve::Args),
    /// Turn words into a script, and run it
    Ask(ask::Args),
    /// Read a file as the app would, and write it
    Convert(convert::Args),
    /// Learn a script from grid edits, from a few cells of a column, or from its result
    Learn(learn::Args),
    /// Offer the reshapings that would give a table a row for each record
    Tidy(tidy::Args),
    /// Turn a pandas script, a notebook or an OpenRefine recipe into a script, and run that
    Import(import::Args),
    /// Run Python code in your own Python, and find the line at which its tables go wrong
    Trace(trace::Args),
    /// Run a saved script and its checks
    Run(run::Args),
    /// Run a saved script whenever a file arrives in a folder
    Watch(watch::Args),
    /// Test files against a description, whatever made them
    Check(check::Args),
    /// Give each row of a file its most similar row in a reference file
    Match(matching::Args),
    /// Number the rows that are one person or thing
    Cluster(cluster::Args),
    /// Print a script's steps as sentences
    Explain(explain::Args),
    /// Print a script as pandas, DuckDB or PySpark code
    Export(export::Args),
    /// Let an assistant work in the app's projects, by the Model Context Protocol
    Mcp(mcp::Args),
    /// Check the data folder for damage, and mend what can be mended
    Doctor(doctor::Args),
    /// Print completions for a shell
    Completions(completions::Args),
    /// Print the OpenAPI document of the app's API
    Openapi,
}

impl Default for Command {
    fn default() -> Command {
        // Parsed, so that it gets its defaults and the environment's settings.
        Command::Serve(clap::Parser::parse_from(["reins", "--open"]))
    }
}

impl Command {
    pub(crate) fn run(self, report: &mut Report) -> Result<(), Failure> {
        match self {
            Command::Serve(args) => serve::run(args),
            Command::Mcp(args) => mcp::run(args),
            Command::Openapi => openapi::run(report),
            Command::Ask(args) => ask::run(args, report),
            Command::Convert(args) => convert::run(args, report),
            Command::Learn(args) => learn::run(args, report),
            Command::Tidy(args) => tidy::run(args, report),
            Command::Import(args) => import::run(args, report),
            Command::Trace(args) => trace::run(args, report),
            Command::Check(args) => check::run(args, report),
            Command::Run(args) => run::run(args, report),
            Command::Watch(args) => watch::run(args, report),
            Command::Match(args) => matching::run(args, report),
            Command::Cluster(args) => cluster::run(args, report),
            Command::Explain(args) => explain::run(args, report),
            Command::Export(args) => export::run(args, report),
            Command::Doctor(args) => doctor::run(args, report),
            Command::Completions(args) => completions::run(args, report),
        }
    }
}
