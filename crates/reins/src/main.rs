//! The `reins` command. Each subcommand is a file in `commands/`, and says what it has to say
//! through one `Report`.

mod commands;
mod dialogue;
mod files;
mod html_report;
mod progress;
mod report;
mod results;
mod script_file;
mod spark;

use std::process::ExitCode;

use clap::Parser;

use commands::Command;
use report::Report;

#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

/// Clean tables by showing or saying what you want, and get a script that you can read and run again.
#[derive(Parser)]
#[command(name = "reins", version)]
struct Cli {
    #[command(subcommand)]
    command: Option<Command>,
    /// Print one JSON object in place of everything else
    #[arg(long, global = true)]
    json: bool,
}

fn main() -> ExitCode {
    let cli = Cli::parse();
    if cli.json {
        progress::hide();
    }
    let mut report = Report::new(cli.json);
    let outcome = cli.command.unwrap_or_default().run(&mut report);
    report.finish(outcome)
}
