//! Reads the corpus: requests with their intent trees, in blocks that share some tables.

use crate::names::value_key;
use crate::{Holds, Names, Node};

/// What the requests of a block are about, and the requests.
#[derive(Debug, Default)]
pub struct Block {
    pub tables: Vec<TableSketch>,
    pub requests: Vec<Vec<Clause>>,
}

#[derive(Debug, Clone)]
pub struct TableSketch {
    pub name: String,
    pub columns: Vec<ColumnSketch>,
}

#[derive(Debug, Clone)]
pub struct ColumnSketch {
    pub name: String,
    pub holds: Holds,
    pub values: Vec<String>,
}

#[derive(Debug, Clone)]
pub struct Clause {
    pub words: String,
    pub tree: Node,
}

impl Block {
    pub(crate) fn columns(&self) -> impl Iterator<Item = &ColumnSketch> {
        self.tables.iter().flat_map(|table| &table.columns)
    }

    pub(crate) fn names(&self) -> Names {
        let mut names = Names::default();
        self.tables
            .iter()
            .for_each(|table| names.add_table(&table.name));
        for column in self.columns() {
            names.add_column(&column.name, column.holds);
            column
                .values
                .iter()
                .for_each(|value| names.add_value(value_key(value)));
        }
        names
    }
}

/// The blocks of a file, or what is wrong with each bad line.
pub fn parse_corpus(file: &str) -> Result<Vec<Block>, Vec<String>> {
    let mut blocks = vec![Block::default()];
    let mut faults = Vec::new();
    for (at, line) in file.lines().enumerate() {
        let line = line.trim();
        if line.is_empty() || line.starts_with("# ") {
            continue;
        }
        if line.starts_with("@ ") && blocks.last().is_some_and(|last| !last.requests.is_empty()) {
            blocks.push(Block::default());
        }
        let block = blocks.last_mut().expect("there is a first block");
        let read = match line.strip_prefix("@ ") {
            Some(table) => parse_table(table).map(|table| block.tables.push(table)),
            None => parse_request(line).map(|request| block.requests.push(request)),
        };
        if let Err(fault) = read {
            faults.push(format!("{}: {fault}\n    {line}", at + 1));
        }
    }
    if faults.is_empty() {
        Ok(blocks)
    } else {
        Err(faults)
    }
}

fn parse_table(line: &str) -> Result<TableSketch, String> {
    let (name, columns) = line
        .split_once(':')
        .ok_or("a table's name ends in a colon")?;
    let column = |column: &str| {
        let (name, values) = column.split_once('=').unwrap_or((column, ""));
        let typed = [
            (":n", Holds::Numbers),
            (":d", Holds::Dates),
            (":b", Holds::YesNo),
        ]
        .into_iter()
        .find_map(|(ending, holds)| Some((name.trim().strip_suffix(ending)?, holds)));
        let (name, holds) = typed.unwrap_or((name, Holds::Text));
        let values = values
            .split('|')
            .map(str::trim)
            .filter(|value| !value.is_empty());
        ColumnSketch {
            name: name.trim().to_owned(),
            holds,
            values: values.map(str::to_owned).collect(),
        }
    };
    Ok(TableSketch {
        name: name.trim().to_owned(),
        columns: columns.split("; ").map(column).collect(),
    })
}

/// Reads `words || words ==> tree || tree`.
pub(super) fn parse_request(line: &str) -> Result<Vec<Clause>, String> {
    let (words, trees) = line.split_once(" ==> ").ok_or("there is no ==>")?;
    if words.matches("||").count() != trees.matches("||").count() {
        return Err("the two sides have different numbers of clauses".to_owned());
    }
    let clause = |(words, tree): (&str, &str)| {
        let words = words.trim();
        Ok(Clause {
            words: words.to_owned(),
            tree: Node::parse_clause(tree.trim(), words)?,
        })
    };
    words
        .split("||")
        .zip(trees.split("||"))
        .map(clause)
        .collect()
}
