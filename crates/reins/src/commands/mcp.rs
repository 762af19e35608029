//! `reins mcp` lets an assistant work in the app's projects.

use std::path::PathBuf;

use reins_agents::model::Settings;

use super::serve::DataDir;
use crate::report::Failure;

#[derive(clap::Args)]
pub(crate) struct Args {
    /// The folders in which the assistant may open files and save scripts
    #[arg(value_name = "FOLDER")]
    folders: Vec<PathBuf>,
    #[command(flatten)]
    data_dir: DataDir,
    /// Show the assistant names, types and counts, and no cells
    #[arg(long)]
    no_values: bool,
}

pub(crate) fn run(args: Args) -> Result<(), Failure> {
    let settings = reins_mcp::Settings {
        data_dir: args.data_dir.path()?,
        folders: args.folders,
        no_values: args.no_values || !Settings::env_allows_values(),
    };
    let runtime = tokio::runtime::Runtime::new()?;
    let outcome = runtime.block_on(reins_mcp::serve(settings));
    runtime.shutdown_background();
    outcome.map_err(|error| Failure::Error(error.to_string()))
}
