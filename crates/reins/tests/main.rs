//! The built command, run in a folder of its own.

mod ask;
mod batches;
mod check;
mod convert;
#[cfg(target_os = "linux")]
mod databases;
#[cfg(unix)]
mod docs;
mod export;
mod import;
mod mcp;
mod months;
mod run;
#[cfg(unix)]
mod serve;
mod tidy;
mod units;
mod watch;

use std::fs;
use std::process::Command;

use serde_json::Value;
use tempfile::TempDir;

struct Folder(TempDir);

impl Folder {
    fn with(files: &[(&str, &str)]) -> Folder {
        let folder = TempDir::new().unwrap();
        for (name, text) in files {
            fs::write(folder.path().join(name), text).unwrap();
        }
        Folder(folder)
    }

    fn command(&self, arguments: &[&str]) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_reins"));
        command
            .current_dir(self.0.path())
            .env_remove("REINS_MODEL")
            .env_remove("REINS_API_KEY")
            .args(arguments);
        command
    }

    /// The exit status and the JSON report.
    fn reins(&self, arguments: &[&str]) -> (i32, Value) {
        let output = self.command(arguments).arg("--json").output().unwrap();
        (
            output.status.code().unwrap(),
            serde_json::from_slice(&output.stdout).unwrap_or_default(),
        )
    }

    #[track_caller]
    fn done(&self, arguments: &[&str]) {
        let (status, report) = self.reins(arguments);
        assert_eq!(status, 0, "{report}");
    }

    fn read(&self, name: &str) -> Option<String> {
        Some(
            fs::read_to_string(self.0.path().join(name))
                .ok()?
                .replace("\r\n", "\n"),
        )
    }
}
