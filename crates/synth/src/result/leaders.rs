//! A result that is the top of the table in some order. Its rows may be anywhere in a long table,
//! of which the search sees only the start.

use itertools::Itertools;
use reins_script::steps::{KeepColumns, Sort, Top};
use reins_script::{Amount, Columns, Script, SortKey, Step};
use reins_table::{Column, Table};

/// The scripts that keep just those rows, and all rows in that order. None if no order fits.
pub fn sort_scripts(name: &str, table: &Table, after: &Table) -> Option<Vec<Script>> {
    let shown = table.select(&after.names().collect_vec()).ok()?;
    let gives = |order: &[u32]| {
        let same = |(own, wanted): (&Column, &Column)| {
            (0..after.height()).all(|row| {
                order
                    .get(row)
                    .is_some_and(|at| own.cell(*at as usize) == wanted.cell(row))
            })
        };
        shown.columns().iter().zip(after.columns()).all(same)
    };
    if gives(&(0..after.height().min(table.height()) as u32).collect_vec()) {
        return None;
    }
    let is_in_order = |(column, descending): &(&Column, bool)| {
        let values = column.values().iter().collect_vec();
        !values.iter().all_equal()
            && values.is_sorted_by(|a, b| if *descending { b.order(a) } else { a.order(b) }.is_le())
    };
    let keys = after
        .columns()
        .iter()
        .cartesian_product([true, false])
        .filter(is_in_order);
    let mut keys = keys.map(|(column, descending)| vec![SortKey::new(column.name(), descending)]);
    let by =
        keys.find(|by| reins_execution::sort_rows(table, by).is_ok_and(|order| gives(&order)))?;
    let sort = Step::new(name, Sort { by });
    let top = Step::new(
        name,
        Top {
            count: Amount::Count(after.height()),
            ..Top::default()
        },
    );
    let columns = Columns::named(after.names());
    let keep = table
        .names()
        .ne(after.names())
        .then(|| Step::new(name, KeepColumns { columns }));
    let script = |steps: Vec<Step>| Script::new(steps.into_iter().chain(keep.clone()));
    Some(vec![script(vec![sort.clone(), top]), script(vec![sort])])
}
