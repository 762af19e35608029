//! Which of some new files stand for the tables that a saved script starts from.

use std::collections::HashSet;

use reins_formats::read::{self, FoundTable, ReadOptions};
use reins_script::wording::nearest;
use reins_script::{Input, Script};

use crate::Result;

/// What a script starts from. One written by hand may not say, and its steps are asked instead.
pub(crate) fn required_inputs(script: &Script) -> Vec<Input> {
    if !script.inputs.is_empty() {
        return script.inputs.clone();
    }
    let (mut tables, mut known) = (Vec::new(), HashSet::new());
    for step in &script.steps {
        tables.extend(
            step.tables_read()
                .into_iter()
                .filter(|table| known.insert(table.clone())),
        );
        known.extend(step.into.clone());
    }
    tables
        .into_iter()
        .map(|table| Input {
            table,
            ..Input::default()
        })
        .collect()
}

/// The inputs that a file stands for. Next month's file seldom has exactly the same name.
pub(crate) fn inputs_for_file<'a>(
    file: &str,
    files: &[String],
    inputs: &'a [Input],
) -> Vec<&'a Input> {
    let tables = || files.iter().map(|file| read::table_name(file));
    let is_input = |table: &&str| inputs.iter().any(|input| input.table == *table);
    let spare: Vec<_> = tables().filter(|table| !is_input(table)).collect();
    let missing: Vec<_> = inputs
        .iter()
        .filter(|i| tables().all(|table| table != i.table))
        .collect();
    let source = |input: &'a Input| match spare.as_slice() {
        _ if !missing.contains(&input) => Some(input.table.as_str()),
        // Several inputs can come from one workbook.
        [only] if missing.len() == 1 || input.reading.contains_key("sheet") => Some(*only),
        _ => nearest(&input.table, spare.iter().copied()).filter(|table| {
            nearest(table, missing.iter().map(|input| input.table.as_str())) == Some(&input.table)
        }),
    };
    inputs
        .iter()
        .filter(|input| source(input) == Some(read::table_name(file)))
        .collect()
}

/// Reads a file as the inputs that it stands for, or in the usual way if it stands for none.
pub(crate) fn read_as_inputs(
    inputs: &[&Input],
    file: &str,
    bytes: Vec<u8>,
) -> Result<Vec<FoundTable>> {
    if inputs.is_empty() {
        return Ok(read::bytes(file, bytes, &ReadOptions::default())?);
    }
    let mut tables = Vec::new();
    for (input, bytes) in inputs.iter().zip(std::iter::repeat_n(bytes, inputs.len())) {
        let found = read::bytes(file, bytes, &ReadOptions::from_map(&input.reading)?)?;
        let name = input.table.clone();
        tables.extend(found.into_iter().take(1).map(|found| FoundTable {
            name: name.clone(),
            ..found
        }));
    }
    Ok(tables)
}
