//! Runs the exported code of every case through real pandas, DuckDB and Spark.
//!
//! REINS_PYTHON names a Python that has tests/requirements.txt installed; scripts/test sets it up.

#[path = "../../../tests/cases.rs"]
mod cases;
mod files;

use std::collections::BTreeSet;
use std::fs;
use std::path::Path;
use std::process::Command;

use reins_execution::{remember, run};
use reins_export::{Target, export};
use reins_formats::write;
use reins_script::{Check, Code, Function, Input, InputColumn, Script};
use reins_table::{Column, Table, Tables};

/// The steps that docs/export.md lists as refused.
const REFUSED: &[&str] = &[
    "categorise",
    "replace_words",
    "split_name",
    "standardise",
    "change_zone",
    "edit_rows",
    "fuzzy_dedupe",
    "fuzzy_join",
    "join_rows",
    "reconcile",
    "same_person",
    "test",
    "totals",
];
/// The cases whose tables hold what docs/export.md lists as refused.
const REFUSED_CASES: [&str; 2] = ["bands", "change_zone"];

const REFUSED_FUNCTIONS: [Function; 9] = [
    Function::Amount,
    Function::RoundFloat,
    Function::Title,
    Function::InZone,
    Function::UnitOf,
    Function::Arabic,
    Function::Base,
    Function::Decimal,
    Function::Roman,
];

const HOSTILE: [&str; 9] = [
    "it's",
    "say \"hi\"",
    "back\\slash",
    "line\nbreak",
    "'); DROP TABLE t; --",
    "a.b`c",
    "$0 {x} %s",
    "\"\"\"",
    "self",
];

fn tables(table: Table) -> Tables {
    [("t", table)].into_iter().collect()
}

fn hostile() -> (String, Script, Tables) {
    let rows: Vec<Vec<&str>> = (0..3)
        .map(|row| {
            HOSTILE
                .iter()
                .cycle()
                .skip(row)
                .take(HOSTILE.len())
                .copied()
                .collect()
        })
        .collect();
    let (name, text) = (
        reins_script::formula::written_name,
        reins_script::formula::quoted,
    );
    let sentences = HOSTILE.iter().flat_map(|odd| {
        let (column, copy, value) = (name(odd), name(&format!("{odd}2")), text(odd));
        [
            format!("Add a column {copy} to t, computed as IF({column} = {value}, {value} & \"!\", {column})"),
            format!("Recode {copy} of t: {value} to \"same\""),
            format!("Rename {copy} to {} in t", name(&format!("{odd}3"))),
        ]
    });
    let last = [format!("Sort t by {} descending", name(HOSTILE[5])), "Turn the columns from number 9 on of t into rows, with their names in k and their values in v".to_owned()];
    let steps = sentences
        .chain(last)
        .map(|sentence| reins_script::Step::parse(&sentence).unwrap());
    (
        "hostile".to_owned(),
        Script::new(steps),
        tables(Table::from_rows(&HOSTILE, &rows)),
    )
}

/// Each function's own example, with its first constant moved into a column so that the target computes it.
fn functions() -> Vec<(String, Script, Tables)> {
    use reins_script::Formula;
    let example = |function: Function| {
        let Formula::Call(called, mut arguments) = function.example().parse().unwrap() else {
            panic!("{function} has no example")
        };
        let first = match arguments.first_mut() {
            Some(first @ Formula::Value(_))
                if ![Function::TextJoin, Function::Shuffle].contains(&function) =>
            {
                std::mem::replace(first, Formula::column("first"))
                    .evaluate(|_| Default::default())
                    .unwrap()
                    .to_string()
            }
            _ => String::new(),
        };
        let script = Script::parse(&format!(
            "Add a column result to t, computed as {}",
            Formula::Call(called, arguments)
        ))
        .unwrap();
        let rows = [["10", &first], ["", ""], ["40", &first], ["20", &first]];
        (
            format!("function {function}"),
            script,
            tables(Table::from_rows(&["x", "first"], &rows)),
        )
    };
    // These take several numbers in a way that only their form down the rows is exported.
    let across_only = [
        Function::Median,
        Function::Mode,
        Function::CountUnique,
        Function::Stdev,
        Function::StdevP,
        Function::Var,
    ];
    let down = |function: &Function| {
        let script = Script::parse(&format!(
            "Add a column result to t, computed as {function}(x)"
        ))
        .unwrap();
        (
            format!("function {function}"),
            script,
            tables(Table::from_rows(
                &["x"],
                &[["10"], [""], ["40"], ["20"], ["40"]],
            )),
        )
    };
    Function::all()
        .filter(|function| !across_only.contains(function) && !REFUSED_FUNCTIONS.contains(function))
        .map(example)
        .chain(across_only.iter().map(down))
        .collect()
}

/// Digits and signs as East Asian keyboards type them, and those of other scripts.
fn full_width() -> (String, Script, Tables) {
    let sentences = [
        "Add a column sum to t, computed as whole + part",
        "Add a column plain to t, computed as VALUE(text)",
        "Add a column within to t, computed as NUMBERIN(text)",
        "Sort t by whole descending",
    ];
    let rows = [
        ["１２", "１，２３４．５", "１２ kg"],
        ["－３", "2.5", "１2kg"],
        ["7", "（０．５）", "－４．５ m"],
        ["१\u{200b}00", "", "٣٤"],
        ["", "８", "５６"],
    ];
    let script = Script::parse(&sentences.join("\n")).unwrap();
    let start = tables(Table::from_rows(&["whole", "part", "text"], &rows));
    let done = run(&script, &start).unwrap();
    let result = done.final_table().unwrap().1.to_rows();
    let within: Vec<Option<f64>> = result.iter().map(|row| row[5].parse().ok()).collect();
    assert_eq!(
        within,
        [Some(34.0), Some(12.0), Some(-4.5), Some(12.0), Some(56.0)]
    );
    ("full width".to_owned(), script, start)
}

fn checked() -> (String, Script, Tables) {
    let checks = ["In t, x must be above 15.", "In t, x must be unique."]
        .map(|sentence| Check::parse(sentence).unwrap())
        .to_vec();
    let script = Script {
        checks,
        ..Script::parse("Sort t by x descending").unwrap()
    };
    (
        "failed check".to_owned(),
        script,
        tables(Table::from_rows(&["x"], &[["10"], ["20"]])),
    )
}

/// Python writes a file, in which formulas are guarded. SQL only selects.
fn expected(table: &Table, target: Target) -> Vec<u8> {
    let options = write::WriteOptions {
        exact: target == Target::Duckdb,
        ..Default::default()
    };
    let (mut bytes, mut table) = (Vec::new(), table.clone());
    table.headerless = false;
    write::to(&mut bytes, &[("t", &table)], &options).unwrap();
    bytes
}

fn run_programs(target: Target, root: &Path) -> bool {
    let python =
        std::env::var_os("REINS_PYTHON").expect("REINS_PYTHON is not set: run scripts/test");
    let mut command = Command::new(python);
    command
        .arg(cases::root().join("tests/run_exports.py"))
        .arg(format!("{target:?}"))
        .arg(root);
    command.status().unwrap().success()
}

/// Writes a folder with the code, its inputs and, unless the script must stop, the expected table.
fn prepare(
    folder: &Path,
    script: &Script,
    tables: &Tables,
    target: Target,
) -> Result<(), reins_script::Problem> {
    let outcome = run(script, tables);
    // A script is exported once its questions have been answered.
    if outcome.as_ref().is_err_and(|problems| {
        problems[0].code == Code::Ambiguous && !problems[0].message.contains("Converting")
    }) {
        return Ok(());
    }
    let input = |(name, table): (&str, &Table)| {
        let column = |column: &Column| InputColumn {
            name: column.name().to_owned(),
            kind: column.reading().kind,
            spelling: column.reading().certain_spelling(),
        };
        Input {
            table: name.to_owned(),
            columns: table.columns().iter().map(column).collect(),
            ..Input::default()
        }
    };
    let read: Vec<String> = script
        .steps
        .iter()
        .flat_map(|step| step.tables_read())
        .chain(script.steps.iter().filter_map(|step| step.into.clone()))
        .collect();
    let inputs = tables
        .iter()
        .filter(|(name, _)| read.iter().any(|read| read == name))
        .map(input)
        .collect();
    let script = outcome.as_ref().map_or(
        Script {
            inputs,
            ..script.clone()
        },
        |run| remember(script, tables, run),
    );
    let code = match export(&script, target) {
        Err(problem) if outcome.is_err() && problem.code != Code::Unsupported => return Ok(()),
        code => code?,
    };
    fs::create_dir(folder).unwrap();
    fs::write(folder.join(format!("program.{}", target.extension())), code).unwrap();
    for input in &script.inputs {
        let as_typed = |column: &Column| Column::from_values(column.name(), column.text_values());
        let table = Table::new(
            tables
                .get(&input.table)
                .unwrap()
                .columns()
                .iter()
                .map(as_typed)
                .collect(),
        );
        fs::write(
            folder.join(format!("{}.csv", input.table)),
            write::csv(&table),
        )
        .unwrap();
    }
    if let Ok(run) = outcome {
        fs::write(
            folder.join("expected.txt"),
            expected(run.final_table().unwrap().1, target),
        )
        .unwrap();
    }
    Ok(())
}

fn gives_the_same_tables(target: Target, others: bool) {
    let scratch = tempfile::tempdir().unwrap();
    let root = std::env::var_os("REINS_KEEP_EXPORTS").map_or(scratch.path().to_owned(), |kept| {
        Path::new(&kept).join(format!("{target:?}"))
    });
    fs::create_dir_all(&root).unwrap();
    let cases = cases::all()
        .into_iter()
        .filter(|_| others)
        .flat_map(|case| {
            case.scripts
                .into_iter()
                .map(move |(_, script)| (case.name.clone(), script, case.tables.clone()))
        });
    let (mut refused, mut surprises) = (BTreeSet::new(), Vec::new());
    for (index, (name, script, tables)) in cases
        .chain(functions().into_iter().filter(|_| others))
        .chain([hostile(), checked(), full_width()])
        .enumerate()
    {
        let folder = root.join(format!("{index:03} {}", name.replace('/', "divide")));
        if let Err(problem) = prepare(&folder, &script, &tables, target) {
            let op = problem
                .step
                .map(|step| script.steps[step - 1].action.definition().op)
                .filter(|op| REFUSED.contains(op));
            refused.extend(op);
            surprises.extend(
                (op.is_none() && !REFUSED_CASES.contains(&name.as_str()))
                    .then(|| format!("{name}: {problem}")),
            );
        }
    }
    let all_agree = run_programs(target, &root);
    assert_eq!(surprises, Vec::<String>::new());
    assert!(all_agree);
    assert_eq!(refused.len(), if others { REFUSED.len() } else { 0 });
}

#[test]
fn pandas_gives_the_same_tables() {
    gives_the_same_tables(Target::Pandas, true);
}

#[test]
fn the_notebook_gives_the_same_tables() {
    gives_the_same_tables(Target::Notebook, false);
}

#[test]
fn duckdb_gives_the_same_tables() {
    gives_the_same_tables(Target::Duckdb, true);
}

#[test]
fn spark_gives_the_same_tables() {
    gives_the_same_tables(Target::Pyspark, true);
}
