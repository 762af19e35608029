//! What a whole script does, in a few words.

use itertools::Itertools;
use reins_execution::{Effect, Run};
use reins_script::wording::{counted, listed};
use reins_table::{Column, Table, Tables};

use super::results::first_difference;

const MOST_CELL_LETTERS: usize = 40;

/// Such as “removes 14 of 200 rows”.
pub(super) fn describe_effect(before: &Tables, run: &Run) -> String {
    let mut parts: Vec<String> = match run.written.len() {
        0..=3 => run
            .written
            .iter()
            .map(|(name, table)| describe_table_effect(before, run, name, table))
            .collect(),
        count => vec![format!("writes {}", counted(count, "table"))],
    };
    let deleted: Vec<&str> = before
        .names()
        .filter(|name| run.tables.get(name).is_none())
        .collect();
    parts.extend((!deleted.is_empty()).then(|| format!("deletes {}", listed(deleted))));
    if parts.is_empty() {
        "changes nothing".to_owned()
    } else {
        parts.join("; ")
    }
}

/// The effects of all the steps that wrote a table, as one.
fn describe_table_effect(before: &Tables, run: &Run, name: &str, table: &Table) -> String {
    let effects = || {
        run.steps
            .iter()
            .flat_map(|step| &step.effects)
            .filter(|effect| effect.table == name)
    };
    let total = |of: fn(&Effect) -> usize| effects().map(of).sum::<usize>();
    let whole = Effect {
        rows_out: table.height(),
        columns_out: table.width(),
        reshaped: before.get(name).is_none() || effects().any(|effect| effect.reshaped),
        cells_changed: total(|effect| effect.cells_changed),
        became_missing: total(|effect| effect.became_missing),
        unmatched: total(|effect| effect.unmatched),
        multiplied: total(|effect| effect.multiplied),
        ..effects().next().cloned().unwrap_or_default()
    };
    let place = if before.get(name).is_some() && before.len() > 1 || run.written.len() > 1 {
        format!(" in {name}")
    } else {
        String::new()
    };
    format!(
        "{}{place}{}",
        whole.summary(),
        describe_inflated_total(run, name).unwrap_or_default()
    )
}

/// Rows that a join repeats count twice in every later sum.
fn describe_inflated_total(run: &Run, name: &str) -> Option<String> {
    let step = run.steps.iter().find(|step| {
        step.effects
            .iter()
            .any(|effect| effect.table == name && effect.multiplied > 0)
    })?;
    let (before, after) = (step.read.iter().next()?.1, step.written.get(name)?);
    let (column, before, after) = reins_explore::changed_totals(before, after).next_back()?;
    Some(format!(
        ", so the total of {column} goes from {before} to {after}"
    ))
}

/// The effects of a question's choices. Those that read the same also show where they differ.
pub(super) fn describe_choices(before: &Tables, runs: &[&Run]) -> Vec<String> {
    let effects: Vec<String> = runs
        .iter()
        .map(|run| describe_effect(before, run))
        .collect();
    let told = |(effect, run): (&String, &&Run)| {
        let alike = runs
            .iter()
            .zip(&effects)
            .filter(|(_, other)| *other == effect);
        let tables: Vec<&Table> = alike
            .filter_map(|(run, _)| Some(run.final_table()?.1))
            .collect();
        match run
            .final_table()
            .and_then(|(_, table)| find_example(table, &tables))
        {
            Some(example) => format!("{effect}; {example}"),
            None => effect.clone(),
        }
    };
    effects.iter().zip(runs).map(told).collect()
}

/// One cell of the table, at a place where it and the others disagree.
fn find_example(table: &Table, all: &[&Table]) -> Option<String> {
    if !all
        .iter()
        .map(|table| table.names().collect::<Vec<_>>())
        .all_equal()
    {
        return None;
    }
    let (first, others) = all.split_first()?;
    let differing = |(index, column): (usize, &Column)| {
        Some((
            index,
            others
                .iter()
                .find_map(|other| first_difference(column, &other.columns()[index]))?,
        ))
    };
    let (index, row) = first
        .columns()
        .iter()
        .enumerate()
        .find_map(differing)
        .filter(|(_, row)| *row < table.height())?;
    let column = &table.columns()[index];
    let cell = match column.cell(row) {
        cell if cell.is_empty() => "blank".to_owned(),
        cell => format!(
            "“{}”",
            cell.chars().take(MOST_CELL_LETTERS).collect::<String>()
        ),
    };
    Some(format!("{} in row {} is {cell}", column.name(), row + 1))
}
