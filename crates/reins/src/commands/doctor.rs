//! `reins doctor` checks the data folder, and mends what it can.

use reins_workspace::Checkup;

use super::serve::DataDir;
use crate::report::{Failure, Report};

#[derive(clap::Args)]
pub(crate) struct Args {
    #[command(flatten)]
    data_dir: DataDir,
}

pub(crate) fn run(args: Args, report: &mut Report) -> Result<(), Failure> {
    let folder = args.data_dir.path()?;
    if !folder.is_dir() {
        return Err(Failure::Error(format!(
            "There is no data folder {}.",
            folder.display()
        )));
    }
    let checkup = tokio::runtime::Runtime::new()?.block_on(Checkup::of(&folder));
    let Checkup { mended, left } = checkup.map_err(|error| Failure::Error(error.to_string()))?;
    mended.into_iter().for_each(|line| report.print(line));
    if !left.is_empty() {
        return Err(Failure::Error(left.join("\n")));
    }
    report.print(format!("Everything in {} is whole.", folder.display()));
    Ok(())
}
