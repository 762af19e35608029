//! Primitives that write cells.

use std::borrow::Cow;

use foldhash::HashMap;
use itertools::Itertools;
use rayon::prelude::*;
use reins_script::plan::{Rewriting, Scope, Set};
use reins_script::steps::Unlisted;
use reins_script::wording::{composed, listed};
use reins_script::{Code, Formula, Problem, Spelling};
use reins_table::{Column, Reading, Table, Text, Values, batches, map_blocks};

use crate::Effect;
use crate::effect::{Changes, MOST_UNLISTED};
use crate::evaluate::Evaluator;

pub(super) fn compute(
    table: Table,
    sets: &[Set],
    scope: &Scope,
    effect: &mut Effect,
) -> Result<Table, Problem> {
    Table::check_size(
        table.height(),
        table.width()
            + sets
                .iter()
                .filter(|set| table.position(&set.name).is_none())
                .count(),
    )?;
    let evaluator = Evaluator::new(&table, scope);
    let computed = |set: &Set| {
        let _room = table.claim_column_memory()?;
        let old = table.column(&set.name).ok();
        let (new, known) = match (&set.formula, &set.only) {
            (Formula::Column(source), None) if !set.typed => {
                (table.column(source)?.with_name(&set.name), None)
            }
            (formula, None) => {
                let kind = set.kind.filter(|_| !set.typed);
                let (values, changes) = evaluator
                    .prepare(formula)?
                    .evaluate_column(table.height(), kind)?;
                let is_in_place = formula.columns() == [&set.name];
                (
                    finish_column(old, set, values),
                    changes.filter(|_| is_in_place),
                )
            }
            (_, Some(only)) => {
                let rows = Evaluator::new(&table, &Scope::default()).rows_where(only)?;
                compute_some_rows(&evaluator, old, set, (&rows, table.height()))?
            }
        };
        let changes = match old {
            Some(old) => known.unwrap_or_else(|| count_changes(old, &new)),
            None => Changes {
                cells: 0,
                // A step's working columns start with `__`, and their blanks are no loss.
                lost: if set.only.is_none() && !set.name.starts_with("__") {
                    count_lost(&table, &set.formula, &new)
                } else {
                    0
                },
            },
        };
        Ok((new, changes))
    };
    let made: Vec<Result<_, Problem>> = sets.par_iter().map(computed).collect();
    let mut columns = Vec::new();
    for made in made {
        let (new, changes) = made?;
        effect.add(changes);
        columns.push(new);
    }
    Ok(table.with(columns))
}

fn finish_column(old: Option<&Column>, set: &Set, values: Values) -> Column {
    let column = Column::in_unit(&set.name, values, set.unit);
    match old {
        Some(old) if set.typed => old.replace_text(column.text().clone()),
        None if set.typed => Column::from_text(&set.name, column.text().clone()),
        _ => column,
    }
}

/// Only the chosen rows are computed; the others keep their cells.
fn compute_some_rows(
    evaluator: &Evaluator<'_>,
    old: Option<&Column>,
    set: &Set,
    (rows, height): (&[u32], usize),
) -> Result<(Column, Option<Changes>), Problem> {
    if let (Some(old), []) = (old, rows) {
        return Ok((old.clone(), None));
    }
    let prepared = evaluator.prepare(&set.formula)?;
    let values = Values::compute(rows.len(), None, |block| {
        prepared.evaluate_rows(rows[block].iter().map(|row| *row as usize))
    })?;
    let new = Column::in_unit(&set.name, values, set.unit);
    let kept = old
        .cloned()
        .unwrap_or_else(|| Column::blank(&set.name, height));
    let both = if set.typed {
        Column::concat(
            &set.name,
            &[
                Column::with_reading("", kept.text().clone(), Reading::TEXT),
                new,
            ],
        )
    } else {
        Column::concat(&set.name, &[kept.clone(), new])
    };
    let mut sources: Vec<u32> = (0..height as u32).collect();
    rows.iter()
        .enumerate()
        .for_each(|(index, row)| sources[*row as usize] = (height + index) as u32);
    let merged = Table::new(vec![both]).take(sources).columns()[0].clone();
    let new = if set.typed {
        kept.replace_text(merged.text().clone())
    } else {
        merged.flatten()
    };
    // Other rows change only if they must take on the spelling or the scale of the new cells.
    let is_kept = kept.is_as_typed()
        && new.is_as_typed()
        && kept.reading().kind.is_some()
        && kept.reading().spelling == Spelling::default();
    let chosen = |column: &Column| {
        Table::new(vec![column.clone()])
            .take(rows.to_vec())
            .columns()[0]
            .clone()
    };
    let changes = is_kept.then(|| count_changes(&chosen(&kept), &chosen(&new)));
    Ok((new, changes))
}

fn count_changes(old: &Column, new: &Column) -> Changes {
    if old.id() == new.id() {
        return Changes::default();
    }
    let (old, new) = (old.text(), new.text());
    let counts = map_blocks(old.len(), |rows| {
        let (mut before, mut after, mut changes) = (Vec::new(), Vec::new(), Changes::default());
        for rows in batches(rows) {
            old.fetch(rows.clone(), &mut before);
            new.fetch(rows, &mut after);
            for (before, after) in before.iter().zip(&after) {
                changes.count(before, after);
            }
        }
        changes
    });
    counts.into_iter().sum()
}

/// The rows where a new column is blank although a cell that it was made from is not.
fn count_lost(table: &Table, formula: &Formula, new: &Column) -> usize {
    let values = if new.is_as_typed() {
        new.text_values()
    } else {
        new.values().clone()
    };
    if values.blanks() == 0 || formula.uses_other_rows() {
        return 0;
    }
    let sources: Vec<&Column> = formula
        .columns()
        .into_iter()
        .filter_map(|name| table.column(name).ok())
        .collect();
    let is_lost = |row: &usize| {
        values.is_blank(*row) && sources.iter().any(|source| !source.value(*row).is_blank())
    };
    map_blocks(new.len(), |rows| rows.filter(is_lost).count())
        .into_iter()
        .sum()
}

pub(super) fn rewrite(
    table: &Table,
    names: &[String],
    rewriting: &Rewriting,
    among: &[bool],
    effect: &mut Effect,
) -> Result<Table, Problem> {
    let mut columns = Vec::new();
    for name in names {
        let _room = table.claim_column_memory()?;
        let new = effect.add_matching(reins_matching::rewrite(table, name, rewriting, among)?);
        effect.add(count_changes(table.column(name)?, &new));
        columns.push(new);
    }
    Ok(table.clone().with(columns))
}

pub(super) fn recode(
    table: Table,
    name: &str,
    pairs: &[(String, String)],
    unlisted: Unlisted,
    only: Option<&Formula>,
    effect: &mut Effect,
) -> Result<Table, Problem> {
    let old = table.column(name)?;
    let chosen = Evaluator::new(&table, &Scope::default()).mask(only)?;
    let mapping: HashMap<Cow<str>, &str> = pairs
        .iter()
        .rev()
        .map(|(from, to)| (composed(from), to.as_str()))
        .collect();
    let cells = old.text_values();
    let cell = |row: usize| cells.str(row).unwrap_or_default();
    let is_unlisted = |row: &usize| {
        chosen[*row] && !cell(*row).is_empty() && !mapping.contains_key(&composed(cell(*row)))
    };
    let strangers: Vec<usize> = (0..old.len())
        .filter(is_unlisted)
        .unique_by(|row| cell(*row))
        .take(MOST_UNLISTED)
        .collect();
    if unlisted == Unlisted::Stop && !strangers.is_empty() {
        let values = listed(
            strangers
                .iter()
                .map(|row| format!("“{}”", old.evidence(*row).cell)),
        );
        let message = format!(
            "The recoding of {name} does not list {values}. Add each to it, or leave other values as they are."
        );
        return Err(Problem::new(Code::Stopped, message)
            .with_evidence(strangers.iter().map(|row| old.evidence(*row)).collect()));
    }
    effect
        .unlisted
        .extend(strangers.iter().map(|row| old.evidence(*row).cell));
    let recoded = |row: usize| match mapping.get(&composed(cell(row))) {
        Some(new) if chosen[row] => Cow::Borrowed(*new),
        None if chosen[row] && unlisted == Unlisted::Blank => Cow::Borrowed(""),
        _ => Cow::Borrowed(cell(row)),
    };
    let new = old.replace_text(Text::from_fn(old.len(), &[old.text()], recoded));
    effect.add(count_changes(old, &new));
    Ok(table.with([new]))
}
