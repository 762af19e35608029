mod joins;
mod suggestions;
mod views;

use std::sync::Arc;

use reins_execution::run;
use reins_formats::read;
use reins_script::{Script, SortKey};
use reins_table::{Column, Table, Tables};
use serde_json::json;

use super::*;

fn census(column: &Column) -> Arc<Census> {
    Arc::new(Census::of(column))
}

fn csv(lines: &str) -> Table {
    read::csv(&lines.replace(" / ", "\n")).unwrap()
}

fn column(cells: &[&str]) -> Census {
    Census::of(&Column::from_cells("x", cells))
}

fn named(tables: &[(&str, &str)]) -> Tables {
    tables
        .iter()
        .map(|(name, lines)| (*name, csv(lines)))
        .collect()
}

fn result(script: &Script, tables: &Tables) -> Vec<String> {
    let run = run(script, tables).unwrap();
    run.final_table()
        .unwrap()
        .1
        .to_rows()
        .iter()
        .map(|row| row.join(","))
        .collect()
}
