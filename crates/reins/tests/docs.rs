//! The commands in the README and the manual work as they are written.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use crate::Folder;

const ROOT: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../..");

/// Commands that build, measure, or need a service. Any other command in a block is run.
const NOT_RUN: [&str; 10] = [
    "cargo ",
    "scripts/",
    "docker ",
    "start-",
    "--spark",
    "bench/",
    "run bench",
    "tests/",
    "reins serve",
    "reins trace",
];

const SALES: &str = "id,month,region,category,status,qty,amount,town\n\
    1,2024-05,North,Tea,shipped,2,10,Ely\n\
    2,2024-06,South,Cocoa,cancelled,1,25,Wells\n";

/// A folder with the samples, and with every file that a page takes for granted.
fn example_folder() -> Folder {
    let folder = Folder::with(&[
        (
            "places.csv",
            "town,county\nEly,Cambridgeshire\nWells,Somerset\n",
        ),
        ("customers.csv", "id,customer\n1,Ada\n2,Bo\n"),
        ("signups.csv", "typed\nada lovelace\n"),
        ("roster.csv", "name\nAda Lovelace\n"),
        (
            "clean.py",
            "import pandas as pd\ndf = pd.read_csv('sales.csv')\ndf = df.dropna()\ndf.to_csv('out.csv', index=False)\n",
        ),
        ("may.csv", &SALES.replace("amount", "amount_usd")),
    ]);
    let path = folder.0.path();
    fs::create_dir(path.join("2024")).unwrap();
    std::os::unix::fs::symlink(Path::new(ROOT).join("examples"), path.join("examples")).unwrap();
    for name in [
        "result", "january", "february", "jan", "feb", "sales", "orders", "2024/a",
    ] {
        fs::write(path.join(format!("{name}.csv")), SALES).unwrap();
    }
    fs::write(
        path.join("2024/b.csv"),
        SALES.replace("-05", "-07").replace("-06", "-08"),
    )
    .unwrap();
    assert_runs(&folder, "gzip -c sales.csv > may.csv.gz");
    fs::write(path.join("export.txt"), SALES).unwrap();
    folder.done(&["convert", "sales.csv", "-o", "sales.xlsx"]);
    for (script, request, files) in [
        ("clean.toml", "sort by amount", &["sales.csv"][..]),
        (
            "join.toml",
            "join sales with towns on town",
            &["sales.csv", "towns=places.csv"],
        ),
        (
            "monthly.toml",
            "join orders with customers on id",
            &["orders.csv", "customers.csv"],
        ),
    ] {
        folder.done(&[&["ask", request, "--yes", "--save", script], files].concat());
    }
    folder
}

/// Each line of a `sh` block, and each command of Reins in running text, in their order.
fn commands(page: &str) -> Vec<String> {
    let of_part = |(index, part): (usize, &str)| -> Vec<String> {
        if index % 2 == 0 {
            let spans = part.split('`').skip(1).step_by(2);
            return spans
                .filter(|span| span.starts_with("reins ") || span.contains("| reins "))
                .map(|span| span.replace("\\|", "|"))
                .collect();
        }
        let block = part
            .strip_prefix("sh\n")
            .unwrap_or_default()
            .replace("\\\n", "");
        block.lines().map(str::to_owned).collect()
    };
    page.split("```").enumerate().flat_map(of_part).collect()
}

/// It has a placeholder such as `FILE`, or names no file.
fn is_outline(command: &str) -> bool {
    let is_placeholder =
        |word: &str| word.len() > 3 && word.chars().all(|letter| letter.is_ascii_uppercase());
    command
        .split(|letter: char| !letter.is_alphabetic())
        .any(is_placeholder)
        || !command.contains('.')
}

fn assert_options_exist(folder: &Folder, command: &str) {
    let mut words = command.split([' ', '[', ']', '=']).skip(1);
    let name = words.next().unwrap();
    let help = folder.command(&["help", name]).output().unwrap();
    assert!(help.status.success(), "{command}");
    let help = String::from_utf8(help.stdout).unwrap();
    for option in words.filter(|word| word.starts_with("--")) {
        assert!(
            help.split_whitespace().any(|word| word == option),
            "{command}: {option}"
        );
    }
}

fn assert_runs(folder: &Folder, command: &str) {
    let programs = r#"reins() { "$REINS" "$@"; }; python() { "${REINS_PYTHON:-true}" "$@"; }"#;
    let output = Command::new("sh")
        .args(["-ec", &format!("{programs}; {command}")])
        .current_dir(folder.0.path())
        .env("REINS", env!("CARGO_BIN_EXE_reins"))
        .env_remove("REINS_MODEL")
        .stdin(Stdio::null())
        .output()
        .unwrap();
    assert!(
        output.status.success(),
        "{command}\n{}",
        String::from_utf8_lossy(&output.stderr)
    );
}

#[test]
fn every_command_runs_or_has_real_options() {
    let manual = fs::read_dir(Path::new(ROOT).join("docs"))
        .unwrap()
        .map(|entry| entry.unwrap().path());
    let pages = manual
        .filter(|path| path.is_file())
        .chain([PathBuf::from(ROOT).join("README.md")]);
    let mut count = 0;
    for page in pages {
        let commands = commands(&fs::read_to_string(page).unwrap());
        let folder = if commands.is_empty() {
            continue;
        } else {
            example_folder()
        };
        for command in commands {
            let is_reins = command.starts_with("reins ");
            if is_reins {
                assert_options_exist(&folder, &command);
            }
            if !(is_reins && is_outline(&command)
                || NOT_RUN.iter().any(|sign| command.contains(sign)))
            {
                assert_runs(&folder, &command);
                count += 1;
            }
        }
    }
    assert!(count >= 20, "Only {count} commands were found.");
}
