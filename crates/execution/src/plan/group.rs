//! Primitives that bring rows with the same key together.

use itertools::Itertools;
use polars_arrow::bitmap::{Bitmap, and_not};
use reins_script::formula::Fault;
use reins_script::plan::{Scope, Set};
use reins_script::{Code, Formula, Function, Problem, SortKey};
use reins_table::{Column, Groups, Table, Tables, Values};

use super::distinct_names;
use crate::evaluate::{Evaluator, explain_fault};
use crate::sort::sort_rows;

const MOST_TABLES: usize = 1_000;

pub(super) fn dedupe(
    table: &Table,
    columns: &[String],
    blank_keys: bool,
) -> Result<Table, Problem> {
    let firsts = table.distinct_rows(columns)?;
    let key_columns = table.select(columns)?;
    let mut blanks = Bitmap::new_with_value(!blank_keys, table.height());
    for column in key_columns.columns() {
        if blanks.set_bits() > 0 {
            blanks = and_not(&blanks, &column.presence());
        }
    }
    if blanks.set_bits() == 0 {
        return Ok(table.take(firsts));
    }
    // A row whose key is all blank is no duplicate.
    let rows = firsts
        .into_iter()
        .merge(blanks.true_idx_iter().map(|row| row as u32));
    Ok(table.take(rows.dedup().collect()))
}

pub(super) fn group(table: &Table, by: &[String], values: &[Set]) -> Result<Table, Problem> {
    let scope = Scope::new(by, &[]);
    let evaluator = Evaluator::new(table, &scope);
    let firsts = if by.is_empty() {
        vec![0]
    } else {
        evaluator.groups()?.firsts().to_vec()
    };
    let mut columns = if by.is_empty() {
        Vec::new()
    } else {
        table.select(by)?.take(firsts.clone()).columns().to_vec()
    };
    for set in values {
        if let Some(picked) = pick_cells(table, &set.formula, evaluator.groups()?, firsts.len())? {
            columns.push(picked.with_name(&set.name));
            continue;
        }
        let prepared = evaluator.prepare(&set.formula)?;
        let values = Values::compute(firsts.len(), set.kind, |groups| {
            prepared.evaluate_rows(firsts[groups].iter().map(|row| *row as usize))
        })?;
        columns.push(Column::in_unit(&set.name, values, set.unit));
    }
    Ok(Table::with_height(firsts.len(), columns))
}

/// `FIRST`, `LAST` and `ONLY` of a column pick one of its cells, which stays as it was typed.
fn pick_cells(
    table: &Table,
    formula: &Formula,
    groups: &Groups,
    count: usize,
) -> Result<Option<Column>, Problem> {
    let Some((function, name)) = formula.picks_cell() else {
        return Ok(None);
    };
    let source = table.select(&[name])?;
    let cells = source.columns()[0].keys();
    let pick = |group: usize| {
        let mut present = groups
            .rows(group)
            .iter()
            .copied()
            .filter(|row| !cells.is_blank(*row as usize));
        match if function == Function::Last {
            present.next_back()
        } else {
            present.next()
        } {
            Some(row) if function == Function::Only && present.next().is_some() => {
                Err(explain_fault(Fault::SeveralValues, row as usize))
            }
            row => Ok(row),
        }
    };
    let rows: Vec<Option<u32>> = (0..count).map(pick).collect::<Result<_, _>>()?;
    Ok(source.take_or_blank(rows).columns().first().cloned())
}

/// What a value is called when it names a column or a table.
fn label(column: &Column, row: u32, blank: &str) -> String {
    if column.value(row as usize).is_blank() {
        blank.to_owned()
    } else {
        column.cell(row as usize).into_owned()
    }
}

pub(super) fn pivot(
    table: &Table,
    (rows, column): (&[String], &String),
    value: &Set,
    empty: &Formula,
    sorted: bool,
) -> Result<Table, Problem> {
    let cells = group(
        table,
        &[rows, std::slice::from_ref(column)].concat(),
        std::slice::from_ref(value),
    )?;
    let (down, across) = (cells.group_by(rows)?, cells.group_by(&[column])?);
    let _room = table.claim_memory(down.len(), rows.len() + across.len())?;
    // The cell after the last stands for those that no row reaches.
    let nothing = [empty.evaluate(|_| Default::default()).unwrap_or_default()];
    let nothing = Column::in_unit("", Values::of(&nothing, None), value.unit);
    let values = Table::new(vec![Column::concat(
        "",
        &[cells.column(&value.name)?.clone(), nothing],
    )]);
    let mut sources = vec![vec![cells.height() as u32; down.len()]; across.len()];
    (0..cells.height()).for_each(|cell| {
        sources[across.of_row()[cell] as usize][down.of_row()[cell] as usize] = cell as u32
    });

    let ordered = |table: &Table, names: &[String], sorted: bool| {
        let follows = |name: &&String| {
            sorted
                || table
                    .column(name)
                    .is_ok_and(|column| column.order().is_some())
        };
        sort_rows(
            table,
            &names
                .iter()
                .take_while(follows)
                .map(|name| SortKey::new(name, false))
                .collect::<Vec<_>>(),
        )
    };
    let headings = cells.take(across.firsts().to_vec());
    let heading = headings.column(column)?;
    let order = ordered(
        &headings,
        std::slice::from_ref(column),
        sorted || heading.is_sequence(),
    )?;
    let names = distinct_names(
        order.iter().map(|row| label(heading, *row, "(blank)")),
        rows.iter().map(String::as_str),
    );
    let new = order.iter().zip(names).map(|(index, name)| {
        values
            .take(std::mem::take(&mut sources[*index as usize]))
            .columns()[0]
            .with_name(&name)
    });
    let result = cells.select(rows)?.take(down.firsts().to_vec()).with(new);
    Ok(result
        .take(ordered(&result, rows, sorted)?)
        .with_row_ids(None))
}

/// A table for each value of the column. None takes the name of a table that exists.
pub(crate) fn divide(
    table: &Table,
    column: &str,
    family: &str,
    tables: &Tables,
) -> Result<Tables, Problem> {
    let groups = table.group_by(&[column])?;
    if groups.len() > MOST_TABLES {
        let count = reins_script::wording::counted(groups.len(), "different value");
        return Err(Problem::new(
            Code::TooLarge,
            format!(
                "Dividing can make {MOST_TABLES} tables, but {column} has {count}. Summarise for each {column} instead."
            ),
        ));
    }
    let values = table.column(column)?;
    let wanted = groups
        .firsts()
        .iter()
        .map(|row| format!("{family}_{}", label(values, *row, "blank")));
    let names = distinct_names(wanted, tables.names());
    Ok(names
        .into_iter()
        .enumerate()
        .map(|(group, name)| (name, table.take(groups.rows(group).to_vec())))
        .collect())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_missing_date_is_no_key_even_while_the_order_of_dates_is_in_doubt() {
        let days = ["01/02/2020", "N/A", "N/A", "", "", "01/02/2020"];
        let table = Table::new(vec![Column::from_cells("day", days)]);
        let kept = dedupe(&table, &["day".to_owned()], false).unwrap();
        assert_eq!(kept.to_rows().concat(), days[..5]);
    }
}
