//! Columns that were deleted, renamed and moved. These edits mean just what they say.

use reins_script::steps::{DropColumns, InsertColumn, MoveColumns, NewName, Rename};
use reins_script::{Columns, Place, Step};
use reins_table::Table;

use super::trace::{Origin, Trace};

/// The steps that take `table`, as the rules leave it, to the columns that the person left.
pub fn steps(trace: &Trace, table: &Table) -> Vec<Step> {
    let step = |action: reins_script::Action| Step::new(&trace.name, action);
    let deleted = table.names().filter(|name| trace.column(name).is_none());
    let mut steps: Vec<Step> = deleted
        .map(|name| {
            step(
                DropColumns {
                    columns: Columns::named([name]),
                }
                .into(),
            )
        })
        .collect();
    // The rows that brought a column may have gone again.
    let absent = trace
        .columns
        .iter()
        .filter(|traced| table.position(&traced.working).is_none());
    steps.extend(absent.clone().map(|traced| {
        step(
            InsertColumn {
                name: traced.working.clone(),
                place: Place::Last,
            }
            .into(),
        )
    }));
    let renamed = trace
        .columns
        .iter()
        .filter(|traced| traced.name != traced.working);
    let names: Vec<NewName> = renamed
        .map(|traced| NewName {
            from: traced.working.clone(),
            to: traced.name.clone(),
        })
        .collect();
    steps.extend((!names.is_empty()).then(|| step(Rename { names }.into())));
    let mut order: Vec<String> = table
        .names()
        .filter_map(|name| trace.column(name))
        .chain(absent)
        .map(|traced| traced.name.clone())
        .collect();
    for (index, traced) in trace
        .columns
        .iter()
        .enumerate()
        .filter(|(_, traced)| traced.moved || traced.origin != Origin::Original)
    {
        let place = match index {
            0 => Place::First,
            _ if index + 1 == trace.columns.len() => Place::Last,
            _ => Place::After(trace.columns[index - 1].name.clone()),
        };
        let moved = [traced.name.clone()];
        let arranged: Vec<String> = place
            .arrange(order.iter().map(String::as_str), &moved)
            .into_iter()
            .map(str::to_owned)
            .collect();
        if arranged != order {
            order = arranged;
            steps.push(step(
                MoveColumns {
                    columns: Columns::named(moved),
                    place,
                }
                .into(),
            ));
        }
    }
    steps
}
