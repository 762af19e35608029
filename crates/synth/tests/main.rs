mod bands;
mod columns;
mod edits;
mod results;

use reins_script::Script;
use reins_table::{Table, Tables};

/// A table whose lines are separated by ` / ` and whose cells by `|`.
fn table(text: &str) -> Table {
    let lines: Vec<Vec<&str>> = text
        .split(" / ")
        .map(|line| line.split('|').collect())
        .collect();
    Table::from_rows(&lines[0], &lines[1..])
}

fn tables(named: &[(&str, &str)]) -> Tables {
    named
        .iter()
        .map(|(name, text)| (*name, table(text)))
        .collect()
}

fn written(table: &Table) -> String {
    let names = table.names().map(str::to_owned).collect();
    let lines: Vec<String> = std::iter::once(names)
        .chain(table.to_rows())
        .map(|line| line.join("|"))
        .collect();
    lines.join(" / ")
}

/// Runs the script as its sentences read, so that those must parse back too.
fn ran(script: &Script, tables: &Tables) -> Tables {
    let script = Script {
        lists: script.lists.clone(),
        ..Script::parse(&script.sentences().join("\n")).unwrap()
    };
    reins_execution::run(&script, tables)
        .unwrap_or_else(|problems| panic!("{:?}: {problems:?}", script.sentences()))
        .tables
}

fn result(script: &Script, tables: &Tables, name: &str) -> String {
    written(ran(script, tables).get(name).unwrap())
}
