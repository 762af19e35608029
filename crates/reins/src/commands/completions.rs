//! `reins completions` prints completions for a shell.

use clap::CommandFactory;
use clap_complete::Shell;

use crate::Cli;
use crate::report::{Failure, Report};

#[derive(clap::Args)]
pub(crate) struct Args {
    shell: Shell,
}

pub(crate) fn run(args: Args, report: &mut Report) -> Result<(), Failure> {
    let mut code = Vec::new();
    clap_complete::generate(args.shell, &mut Cli::command(), "reins", &mut code);
    report.print(String::from_utf8_lossy(&code));
    Ok(())
}
