//! Primitives that make more rows, or spread a cell's pieces.

use std::sync::Arc;

use itertools::Itertools;
use polars_arrow::array::PrimitiveArray;
use reins_script::plan::{Range, Scope};
use reins_script::wording::listed;
use reins_script::{Code, Formula, Function, Problem, Value};
use reins_table::{Column, Groups, Table, Values, build_text, map_blocks};

use super::distinct_names;
use crate::Effect;
use crate::evaluate::{Evaluator, explain_fault};

/// A longer cell is prose, whose brackets mean nothing.
const LONGEST_LIST: usize = 10_000;

pub(super) fn append(
    first: &Table,
    others: Vec<Table>,
    effect: &mut Effect,
) -> Result<Table, Problem> {
    let parts: Vec<&Table> = [first].into_iter().chain(&others).collect();
    let names: Vec<&str> = parts
        .iter()
        .flat_map(|part| part.names())
        .unique()
        .collect();
    let height = parts.iter().map(|part| part.height()).sum();
    let _room = first.claim_memory(height, names.len())?;
    if names.len() > first.width() {
        effect.notes.push(format!(
            "The first table has no {}, so its rows are blank there.",
            listed(&names[first.width()..])
        ));
    }
    let stacked = |name: &&str| {
        let column = |part: &&Table| {
            part.position(name).map_or_else(
                || Column::blank(name, part.height()),
                |index| part.columns()[index].clone(),
            )
        };
        Column::concat(name, &parts.iter().map(column).collect_vec())
    };
    let ids = (0..height).map(|row| (row < first.height()).then(|| first.row_id(row)).flatten());
    let mut table = Table::with_height(height, names.iter().map(stacked).collect())
        .with_row_ids(Some(Arc::new(ids.collect())))
        .with_stacked_records(&parts);
    table.headerless = first.headerless;
    table.total_rows = Table::stack_total_rows(parts);
    Ok(table)
}

pub(super) fn unpivot(
    table: &Table,
    columns: &[String],
    name: &str,
    value: &str,
) -> Result<Table, Problem> {
    let (height, count) = (table.height(), columns.len());
    let _room = table.claim_memory(height.saturating_mul(count), table.width() - count + 2)?;
    let each = |source: &dyn Fn(usize, usize) -> usize| {
        (0..height * count)
            .map(|cell| source(cell / count, cell % count) as u32)
            .collect_vec()
    };
    let names = Table::new(vec![Column::from_cells(name, columns)]).take(each(&|_, column| column));
    let values = Table::new(vec![Column::concat(
        value,
        table.select(columns)?.columns(),
    )])
    .take(each(&|row, column| column * height + row));
    let mut long = table
        .without(columns)
        .take(each(&|row, _| row))
        .with([names.columns(), values.columns()].concat());
    long.headerless = false;
    Ok(long)
}

/// An answer such as `Chat (Slack, Teams)` stays whole.
fn split_cell<'a>(cell: Option<&'a str>, separator: &'a str) -> impl Iterator<Item = &'a str> {
    let cell = cell.unwrap_or_default();
    // Brackets around the whole cell hold the list itself.
    let is_in_brackets = move |at: usize| {
        let open = cell[..at]
            .rfind(['(', ')'])
            .filter(|open| cell[*open..].starts_with('('));
        let close = || {
            cell[at..]
                .find(['(', ')'])
                .filter(|close| cell[at + close..].starts_with(')'))
        };
        open.and_then(|open| Some((open, at + close()? + 1)))
            .is_some_and(|ends| ends != (0, cell.len()))
    };
    let has_brackets =
        cell.len() <= LONGEST_LIST && cell.contains('(') && !separator.contains(['(', ')']);
    let cuts = cell.match_indices(separator).map(|(at, _)| at);
    let cuts = cuts.filter(move |at| !(has_brackets && is_in_brackets(*at)));
    let piece = move |start: &mut usize, end: usize| {
        Some(&cell[std::mem::replace(start, end + separator.len())..end])
    };
    (cuts.chain([cell.len()]).scan(0, piece))
        .map(str::trim)
        .filter(|piece| !piece.is_empty())
}

pub(super) fn explode(
    table: &Table,
    name: &str,
    separator: &str,
    only: Option<&Formula>,
) -> Result<Table, Problem> {
    let chosen = Evaluator::new(table, &Scope::default()).mask(only)?;
    let cells = table.column(name)?.text_values();
    let count = |row: usize| {
        if chosen[row] {
            split_cell(cells.str(row), separator).count().max(1)
        } else {
            1
        }
    };
    let _room = table.claim_memory((0..table.height()).map(count).sum(), table.width())?;
    let (mut rows, mut found) = (Vec::new(), Vec::new());
    for (row, chosen) in chosen.iter().enumerate() {
        if *chosen {
            found.extend(split_cell(cells.str(row), separator).pad_using(1, |_| ""));
        } else {
            found.push(cells.str(row).unwrap_or_default());
        }
        rows.resize(found.len(), row as u32);
    }
    Ok(table.take(rows).with([Column::from_text(
        name,
        build_text(found.len(), |row| found[row].into()),
    )]))
}

pub(super) fn add_indicators(table: Table, name: &str, separator: &str) -> Result<Table, Problem> {
    let cells = table.column(name)?.text_values();
    let cells = cells.compose().unwrap_or(cells);
    let groups = Groups::of_values(&cells);
    let cell = |key: usize| cells.str(groups.firsts()[key] as usize);
    let answers: Vec<&str> = (0..groups.len())
        .flat_map(|key| split_cell(cell(key), separator))
        .unique()
        .collect();
    let _room = table.claim_memory(table.height(), table.width() + answers.len())?;
    let names = distinct_names(
        answers.iter().map(|answer| format!("{name}_{answer}")),
        table.names(),
    );
    let (mut columns, of_row) = (Vec::new(), PrimitiveArray::from_slice(groups.of_row()));
    for (answer, name) in answers.iter().zip(names) {
        let chose = |key: usize| {
            split_cell(cell(key), separator)
                .map(|piece| piece == *answer)
                .reduce(|a, b| a || b)
                .into()
        };
        let of_key =
            Values::compute::<Problem>(groups.len(), None, |keys| Ok(keys.map(chose).collect()))?;
        columns.push(Column::from_values(&name, of_key.take(&of_row)));
    }
    Ok(table.with(columns))
}

pub(super) fn expand_range(table: &Table, range: &Range) -> Result<Table, Problem> {
    let whole = Scope::default();
    let evaluator = Evaluator::new(table, &whole);
    let [from, to, by] =
        [&range.from, &range.to, &range.by].map(|formula| evaluator.values(formula, None));
    let (from, to, by) = (from?, to?, by?);
    // Each value is computed from the start, so that months keep their day and decimals stay exact.
    let distance = Formula::column("by").then(Function::Multiply, [Formula::column("index")]);
    let shifted = match &range.unit {
        Some(unit) => Formula::column("from")
            .then(Function::DateAdd, [distance, Formula::value(unit.as_str())]),
        None => Formula::column("from").then(Function::Add, [distance]),
    };
    let bound = shifted.bind(&mut Vec::new());
    let nth = |row: usize, index: usize| {
        let input = |input: usize| {
            [&from, &by]
                .get(input)
                .map_or(Value::count(index), |values| values.get(row))
        };
        bound.evaluate(&input, &mut Vec::new())
    };
    let count = |row: usize| {
        let Some(direction) = by
            .get(row)
            .compare(&Value::Integer(0))
            .filter(|direction| direction.is_ne())
        else {
            return Err(Problem::new(
                Code::BadStep,
                format!(
                    "A range needs a step other than zero, but row {} has none.",
                    row + 1
                ),
            ));
        };
        Ok(first_outside(|index| {
            nth(row, index)
                .ok()
                .and_then(|value| value.compare(&to.get(row)))
                .is_some_and(|order| order != direction)
        }))
    };
    let blocks = map_blocks(table.height(), |rows| {
        rows.map(count).collect::<Result<Vec<_>, _>>()
    });
    let counts = blocks.into_iter().collect::<Result<Vec<_>, _>>()?.concat();
    let _room = table.claim_memory(
        counts.iter().fold(0, |total: usize, count| {
            total.saturating_add(*count.max(&1))
        }),
        table.width() + 1,
    )?;
    let cells: Vec<(u32, u32)> = (counts.iter().enumerate())
        .flat_map(|(row, count)| (0..*count.max(&1) as u32).map(move |index| (row as u32, index)))
        .collect();
    let value = |(row, index): &(u32, u32)| match counts[*row as usize] {
        0 => Ok(Value::Blank),
        _ => {
            nth(*row as usize, *index as usize).map_err(|fault| explain_fault(fault, *row as usize))
        }
    };
    let values = Values::compute(cells.len(), range.kind, |block| {
        cells[block].iter().map(value).collect()
    })?;
    Ok(table
        .take(cells.iter().map(|(row, _)| *row).collect())
        .with([Column::from_values(&range.name, values)]))
}

/// The length of a range, found by doubling and halving so that a huge one is refused at once.
fn first_outside(inside: impl Fn(usize) -> bool) -> usize {
    let (mut low, mut high) = (0, 0);
    while high < 1 << 60 && inside(high) {
        (low, high) = (high + 1, high * 2 + 1);
    }
    while low < high {
        let middle = low + (high - low) / 2;
        if inside(middle) {
            low = middle + 1
        } else {
            high = middle
        }
    }
    low
}
