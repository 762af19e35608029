//! Random tables, saved as people save them, go through every target. The code gives Reins'
//! result on the very file, or the export refuses. `REINS_SEED` gives other tables.

use std::fs;
use std::path::Path;

use fastrand::Rng;
use reins_export::{Target, export};
use reins_formats::read::{self, ReadOptions};
use reins_replay::{describe, remember};
use reins_script::live::today;
use reins_script::{Code, Script};
use reins_table::Tables;

use crate::{expected, run_programs};

const NAMES: [&str; 8] = [
    "Zoe",
    "cafe\u{301}s",
    "Øystein",
    "Ægir",
    "café noir",
    "cafés",
    "#7",
    "a\u{a0}b",
];
const NOTES: [&str; 7] = [
    "=2+2",
    "a, b; c",
    "say \"hi\"",
    "two\nlines",
    "one\rtwo",
    "-",
    " padded ",
];
const STEPS: [&str; 12] = [
    "Keep the rows of t where name is \"cafe\u{301}s\"",
    "Remove duplicate rows from t, comparing the column name",
    "Sort t by name ascending",
    "Summarise t for each name: the sum of price as total",
    "Add a column r to t, computed as MOD(n, k)",
    "Add a column r to t, computed as YEAR(day) * 100000000",
    r#"Add a column r to t, computed as DATEVALUE("01/02/" & (n + 45), "DD/MM/YY")"#,
    r#"Keep the rows of t where name matches "\bcafé\b""#,
    r#"Add a column r to t, computed as REGEXEXTRACT(name, "(?<first>\S+)\s")"#,
    r#"Add a column r to t, computed as DATEDIF(day, TODAY()) + DAY("2000-01-01" (end of last month))"#,
    "Sort t by day descending",
    "Remove duplicate rows from t, comparing the columns name and k",
];

#[derive(Clone, Copy, Debug, PartialEq)]
enum Form {
    Plain,
    European,
    Tabs,
    Title,
    TrailingCommas,
    ShortRows,
    OddHeader,
    EmptyRows,
    Trimmed,
    Total,
    Footnote,
}

const FORMS: [Form; 11] = {
    use Form::*;
    [
        Plain,
        European,
        Tabs,
        Title,
        TrailingCommas,
        ShortRows,
        OddHeader,
        EmptyRows,
        Trimmed,
        Total,
        Footnote,
    ]
};

fn rows(rng: &mut Rng, form: Form) -> Vec<Vec<String>> {
    let mut rows = vec![
        ["name", "n", "k", "price", "day", "note"]
            .map(String::from)
            .to_vec(),
    ];
    for at in 0..14 {
        let name = if at == 3 && form != Form::European {
            "Łukasz"
        } else {
            NAMES[(at + rng.usize(..2)) % NAMES.len()]
        };
        let price = format!("{}.{:02}", rng.u32(..500), rng.u32(..100));
        rows.push(vec![
            name.to_owned(),
            rng.u32(..50).to_string(),
            (at % 3).to_string(),
            if form == Form::European {
                price.replace('.', ",")
            } else {
                price
            },
            if at == 5 {
                "31/12/9999".into()
            } else {
                format!("{}/0{}/2024", rng.u32(13..29), rng.u32(1..10))
            },
            NOTES[at % NOTES.len()].to_owned(),
        ]);
    }
    match form {
        Form::TrailingCommas => rows[1..].iter_mut().for_each(|row| row.push(String::new())),
        Form::ShortRows => rows
            .iter_mut()
            .filter(|row| row[0].starts_with(['#', 'Z']))
            .for_each(|row| row.truncate(5)),
        Form::OddHeader => (rows[0][0], rows[0][5]) = (" name ".into(), "long\nnote".into()),
        Form::EmptyRows => rows.insert(4, vec![String::new(); 6]),
        Form::Total => {
            let sum: u32 = rows[1..]
                .iter()
                .map(|row| row[1].parse::<u32>().unwrap())
                .sum();
            rows.push(
                ["Total", &sum.to_string(), "", "", "", ""]
                    .map(String::from)
                    .to_vec(),
            );
        }
        _ => {}
    }
    rows
}

fn file(rng: &mut Rng, form: Form) -> Vec<u8> {
    let (separator, ending) = match form {
        Form::European => (";", "\r\n"),
        Form::Tabs => ("\t", "\n"),
        Form::OddHeader => (",", "\r\n"),
        _ => (",", "\n"),
    };
    let cell = |cell: &String| match cell.contains(separator) || cell.contains(['"', '\r', '\n']) {
        true => format!("\"{}\"", cell.replace('"', "\"\"")),
        false => cell.clone(),
    };
    let line =
        |row: &Vec<String>| row.iter().map(cell).collect::<Vec<_>>().join(separator) + ending;
    let text: String = rows(rng, form).iter().map(line).collect();
    match form {
        Form::European => text.chars().map(|letter| letter as u8).collect(),
        Form::Title => format!("Prices in June\n\n{text}").into(),
        Form::Footnote => format!("{text}\nSource: the tills\n").into(),
        _ => text.into(),
    }
}

fn prepare(folder: &Path, target: Target, code: &str, file: &[u8]) {
    fs::create_dir(folder).unwrap();
    fs::write(folder.join(format!("program.{}", target.extension())), code).unwrap();
    fs::write(folder.join("t.csv"), file).unwrap();
}

/// A total that the script's own file lacked stops a sum, and no sort. With no `expected.txt`, the code must stop.
fn add_new_totals(root: &Path, target: Target) {
    let (sum, sort) = ("Summarise t: the sum of n as s", "Sort t by n descending");
    let cases = [
        (sum, ",TOTAL:,3", None),
        (sum, "Subtotal North,,3", None),
        (sum, "c,Total Care Ltd,4", Some("s\n7\n")),
        (
            sort,
            "Total,,3",
            Some("id,shop,n\nTotal,,3\nb,y,2\na,x,1\n"),
        ),
    ];
    let may = "id,shop,n\na,x,1\nb,y,2\n";
    let found = read::bytes("t.csv", may.into(), &ReadOptions::default())
        .unwrap()
        .remove(0);
    let tables: Tables = [("t", found.table.clone())].into_iter().collect();
    for (index, (step, last, result)) in cases.into_iter().enumerate() {
        let script = Script::parse(step).unwrap();
        let run = reins_execution::run(&script, &tables).unwrap();
        let code = export(
            &remember(&script, &tables, &run, &[describe(&found)]),
            target,
        )
        .unwrap();
        let folder = root.join(format!("totals {index}"));
        prepare(&folder, target, &code, format!("{may}{last}\n").as_bytes());
        result.inspect(|result| fs::write(folder.join("expected.txt"), result).unwrap());
    }
}

fn reads_as_reins_does(target: Target, rounds: usize) {
    let mut rng =
        Rng::with_seed(std::env::var("REINS_SEED").map_or(1, |seed| seed.parse().unwrap()));
    let (root, mut refused) = (tempfile::tempdir().unwrap(), Vec::new());
    let mut steps = STEPS;
    rng.shuffle(&mut steps);
    let mut steps = steps.iter().cycle().peekable();
    for (index, form) in FORMS.repeat(rounds).into_iter().enumerate() {
        let bytes = file(&mut rng, form);
        let options = ReadOptions {
            trim: form == Form::Trimmed,
            drop_totals: form == Form::Total,
            ..ReadOptions::default()
        };
        let found = read::bytes("t.csv", bytes.clone(), &options)
            .unwrap()
            .remove(0);
        let tables: Tables = [("t", found.table.clone())].into_iter().collect();
        let step = steps.peek().unwrap();
        let script = Script::parse(step).unwrap().on_day(today()).unwrap();
        let run = reins_execution::run(&script, &tables).unwrap();
        match export(
            &remember(&script, &tables, &run, &[describe(&found)]),
            target,
        ) {
            Ok(code) => {
                let name = step.replace(|c: char| !c.is_ascii_alphanumeric(), "_");
                let folder = root.path().join(format!("{index:02} {form:?} {name}"));
                prepare(&folder, target, &code, &bytes);
                let result = expected(run.final_table().unwrap().1, target);
                fs::write(folder.join("expected.txt"), result).unwrap();
                steps.next();
            }
            Err(problem) => refused.push((form, problem)),
        }
    }
    add_new_totals(root.path(), target);
    assert!(run_programs(target, root.path()));
    let is_documented = |form| {
        [Form::Total, Form::Footnote].contains(&form)
            || (form, target) == (Form::Title, Target::Pyspark)
    };
    refused.retain(|(form, problem)| problem.code != Code::Unsupported || !is_documented(*form));
    assert_eq!(refused, []);
}

#[test]
fn pandas_reads_as_reins_does() {
    reads_as_reins_does(Target::Pandas, 10);
}

#[test]
fn duckdb_reads_as_reins_does() {
    reads_as_reins_does(Target::Duckdb, 10);
}

#[test]
fn spark_reads_as_reins_does() {
    reads_as_reins_does(Target::Pyspark, 2);
}
