//! The HTML report of `reins run --report`.

use std::path::Path;

use reins_execution::Run;
use reins_export::report::{Report as Page, Source};
use reins_formats::read;
use reins_script::wording::listed;
use reins_script::{Code, Problem, Script};
use sha2::{Digest, Sha256};

use crate::files::LoadedTables;
use crate::report::{Failure, Report};

fn describe_source(path: &Path) -> Result<Source, Problem> {
    let name = path
        .file_name()
        .unwrap_or_default()
        .to_string_lossy()
        .into_owned();
    if !path.is_file() {
        return Ok(Source {
            name,
            bytes: 0,
            sha256: "read from a pipe, and not kept".to_owned(),
        });
    }
    let contents = read::contents(path)?;
    let sha256 = Sha256::digest(&contents)
        .iter()
        .map(|byte| format!("{byte:02x}"))
        .collect();
    Ok(Source {
        name,
        bytes: contents.len() as u64,
        sha256,
    })
}

pub(crate) fn write(
    path: &Path,
    script: &Script,
    loaded: &LoadedTables,
    run: &Run,
    report: &mut Report,
) -> Result<(), Failure> {
    // The ending also keeps a slip of the hand from writing over a table.
    if path.extension().is_none_or(|extension| extension != "html") {
        return Err(Problem::new(Code::BadFile, "The name of a report must end in .html.").into());
    }
    let sources: Vec<Source> = loaded
        .paths
        .iter()
        .map(|path| describe_source(path))
        .collect::<Result<_, _>>()?;
    let made_at = chrono::Utc::now().format("%Y-%m-%d %H:%M UTC").to_string();
    let title = path.file_stem().unwrap_or_default().to_string_lossy();
    let page = Page {
        title: &title,
        made_at: &made_at,
        sources: &sources,
        notices: &loaded.notices,
        script,
        start: &loaded.tables,
        run,
    };
    std::fs::write(path, page.html())?;
    let quoted = page.quoted();
    let quoted = if quoted.is_empty() {
        String::new()
    } else {
        format!(" It quotes {}.", listed(quoted))
    };
    report.notices.push(format!(
        "The report holds the names of files, tables and columns, and no rows.{quoted}"
    ));
    Ok(())
}
