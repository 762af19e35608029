//! `reins match` joins each row to its most similar row in another file.

use std::path::PathBuf;

use reins_script::steps::{FuzzyJoin, Key};
use reins_script::wording::{counted, unused};
use reins_script::{Code, Problem, Script, Step};

use crate::files::{Inputs, Output};
use crate::report::{Failure, Report};
use crate::{progress, results, script_file};

#[derive(clap::Args)]
pub(crate) struct Args {
    #[command(flatten)]
    inputs: Inputs,
    /// A column of the first file and its counterpart in the second, or one name for both; repeatable
    #[arg(long, value_name = "A=B", required = true)]
    on: Vec<String>,
    /// Weigh each pair of columns by itself, as for people's records
    #[arg(long)]
    by_field: bool,
    /// The least score of a match, from 0 to 1 [default: 0.8]
    #[arg(long, value_name = "T")]
    threshold: Option<f64>,
    /// Save the script
    #[arg(long, value_name = "SCRIPT.toml")]
    save: Option<PathBuf>,
    #[command(flatten)]
    output: Output,
}

pub(crate) fn run(args: Args, report: &mut Report) -> Result<(), Failure> {
    let loaded = args.inputs.load()?;
    report.notices.extend(loaded.notices.iter().cloned());
    let [(name, table), (other_name, other)] = loaded.tables.iter().collect::<Vec<_>>()[..] else {
        let found = counted(loaded.tables.len(), "table");
        let message = format!(
            "Matching needs two tables, but got {found}. Give a file, then the reference to look in."
        );
        return Err(Problem::new(Code::BadFile, message).into());
    };
    // A column's own name may hold an equals sign.
    let key = |on: &String| {
        let splits = || {
            on.match_indices('=')
                .map(|(at, _)| (&on[..at], &on[at + 1..]))
                .chain([(on.as_str(), on.as_str())])
        };
        let known = splits()
            .find(|(own, theirs)| table.position(own).and(other.position(theirs)).is_some());
        let (own, theirs) = known.or_else(|| splits().next()).unwrap_or_default();
        Key::new(own, theirs)
    };
    let join = FuzzyJoin {
        other: other_name.to_owned(),
        on: args.on.iter().map(key).collect(),
        by_field: args.by_field,
        threshold: args.threshold,
        score: Some(unused("score", |name| {
            table.position(name).or(other.position(name)).is_some()
        })),
        ..FuzzyJoin::default()
    };
    let script = Script::new([Step::new(name, join)]);
    let spinner = progress::spinner("Matching");
    let run = reins_execution::run(&script, &loaded.tables)?;
    drop(spinner);
    if let Some(path) = &args.save {
        script_file::save(path, &loaded.script_to_save(&script, &run))?;
    }
    results::deliver(&script, &run, &loaded, &args.output, None, report)
}
