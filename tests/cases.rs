//! Loads the cases that README.md describes, for the tests of execution and of the exporters.

use std::fs;
use std::path::{Path, PathBuf};

use reins_formats::read;
use reins_script::Script;
use reins_table::Tables;

pub struct Case {
    pub name: String,

    /// Each script, with the lines that state it.
    pub scripts: Vec<(String, Script)>,
    pub tables: Tables,
}

pub fn root() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../..")
}

fn listed(folder: &Path) -> Vec<PathBuf> {
    let mut paths: Vec<_> = fs::read_dir(folder)
        .unwrap()
        .map(|entry| entry.unwrap().path())
        .collect();
    paths.sort();
    paths
}

fn script(folder: &Path, paragraph: &str) -> (String, Script) {
    let lines: Vec<&str> = paragraph
        .lines()
        .take_while(|line| line.starts_with("> ") || line.starts_with("< "))
        .collect();
    let script = match lines[0].strip_prefix("< ") {
        Some(file) => Script::from_toml(&fs::read_to_string(folder.join(file)).unwrap()),
        None => Script::parse(
            &lines
                .iter()
                .map(|line| &line[2..])
                .collect::<Vec<_>>()
                .join("\n"),
        ),
    };
    (
        lines.join("\n"),
        script.unwrap_or_else(|problem| panic!("{paragraph}\n{problem}")),
    )
}

pub fn all() -> Vec<Case> {
    let stem = |path: &Path| path.file_stem().unwrap().to_str().unwrap().to_owned();
    let case = |folder: PathBuf| {
        let files = [listed(&root().join("tests/tables")), listed(&folder)].concat();
        let tables = files
            .iter()
            .filter(|file| file.extension().is_some_and(|extension| extension == "csv"));
        let text = fs::read_to_string(folder.join("case.txt")).unwrap();
        Case {
            name: stem(&folder),
            scripts: text
                .trim_end()
                .split("\n\n")
                .map(|paragraph| script(&folder, paragraph))
                .collect(),
            tables: tables
                .map(|file| {
                    (
                        stem(file),
                        read::csv(&fs::read_to_string(file).unwrap()).unwrap(),
                    )
                })
                .collect(),
        }
    };
    listed(&root().join("tests/cases"))
        .into_iter()
        .map(case)
        .collect()
}
