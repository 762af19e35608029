//! Primitives in which cells decide the columns' names or order.

use reins_script::plan::numbered_column;
use reins_script::wording::counted;
use reins_script::{Code, Problem};
use reins_table::{Column, Table};

use super::distinct_names;

fn names_from(cells: impl Iterator<Item = String>) -> Vec<String> {
    let named = |(index, cell): (usize, String)| {
        if cell.trim().is_empty() {
            numbered_column(index + 1)
        } else {
            cell.trim().to_owned()
        }
    };
    distinct_names(cells.enumerate().map(named), std::iter::empty())
}

fn row_index(table: &Table, row: usize) -> Result<usize, Problem> {
    let missing = || {
        Problem::new(
            Code::RowNotFound,
            format!(
                "The step needs row {row}, but the table has {}.",
                counted(table.height(), "row")
            ),
        )
    };
    row.checked_sub(1)
        .filter(|index| *index < table.height())
        .ok_or_else(missing)
}

pub(super) fn transpose(table: &Table, bare: bool) -> Result<Table, Problem> {
    let _room = table.claim_memory(table.width(), table.height() + 1)?;
    let plain: Vec<Column> = table
        .columns()
        .iter()
        .map(Column::standardise_numbers)
        .collect();
    let (heading, body) = match plain.split_first() {
        Some((first, rest)) if !bare => (Some(first), rest),
        _ => (None, plain.as_slice()),
    };
    let headings = (0..table.height()).map(|row| {
        heading
            .map(|column| column.cell(row).into_owned())
            .unwrap_or_default()
    });
    let names = names_from(
        heading
            .map(|column| column.name().to_owned())
            .into_iter()
            .chain(headings),
    );
    let (first, names) = names.split_at(usize::from(heading.is_some()));
    let labels = first
        .iter()
        .map(|name| Column::from_cells(name, body.iter().map(Column::name)));
    let turned = names
        .iter()
        .enumerate()
        .map(|(row, name)| Column::from_cells(name, body.iter().map(|column| column.cell(row))));
    let mut turned = Table::with_height(body.len(), labels.chain(turned).collect());
    turned.headerless = bare && table.headerless;
    Ok(turned)
}

pub(super) fn promote_header(table: &Table, row: usize) -> Result<Table, Problem> {
    let index = row_index(table, row)?;
    let names = names_from(
        table
            .columns()
            .iter()
            .map(|column| column.cell(index).into_owned()),
    );
    let rest = table.take((row as u32..table.height() as u32).collect());
    let mut promoted = rest.with_columns(
        rest.columns()
            .iter()
            .zip(names)
            .map(|(column, name)| column.replace_text(column.text().clone()).with_name(&name))
            .collect(),
    );
    promoted.headerless = false;
    Ok(promoted)
}

pub(super) fn sort_columns(
    table: &Table,
    names: &[String],
    row: usize,
    descending: bool,
) -> Result<Table, Problem> {
    let index = row_index(table, row)?;
    let mut moving = table.select(names)?.columns().to_vec();
    moving.sort_by(|a, b| {
        let (a, b) = (a.value(index), b.value(index));
        if descending && !a.is_blank() && !b.is_blank() {
            b.order(&a)
        } else {
            a.order(&b)
        }
    });
    let mut moving = moving.into_iter();
    let in_place = |column: &Column| {
        if names.iter().any(|name| name == column.name()) {
            moving.next()
        } else {
            Some(column.clone())
        }
    };
    Ok(table.with_columns(table.columns().iter().filter_map(in_place).collect()))
}
