//! Many tables with the same columns as one.

use itertools::Itertools;
use reins_script::Problem;
use reins_script::wording::{counted, listed, unused};
use reins_table::{Column, Reading, Table, build_text};

use crate::found::{FileSource, FoundTable, Notice};
use crate::message::bad_file;

/// Whether the tables have the same columns, in any order.
pub fn can_stack(tables: &[FoundTable]) -> bool {
    tables.len() > 1
        && tables[0].table.width() > 0
        && tables
            .iter()
            .map(|found| found.table.names().sorted().collect_vec())
            .all_equal()
}

/// The tables under one another, after a column that names the source of each row.
pub fn stack(name: &str, mut tables: Vec<FoundTable>) -> Result<FoundTable, Problem> {
    let notices = tables
        .iter()
        .flat_map(|found| {
            found.notices.iter().map(|notice| Notice {
                oddity: notice.oddity,
                ..Notice::new(format!("{}: {notice}", found.name))
            })
        })
        .collect_vec();
    tables.retain(|found| found.table.width() > 0);
    let first = tables
        .first()
        .ok_or_else(|| bad_file("There are no tables to put together."))?;
    for other in &tables {
        let only_in = |a: &Table, b: &Table| {
            a.names()
                .filter(|name| b.position(name).is_none())
                .map(str::to_owned)
                .collect_vec()
        };
        let different = [
            only_in(&first.table, &other.table),
            only_in(&other.table, &first.table),
        ]
        .concat();
        if !different.is_empty() {
            let (a, b) = (&first.name, &other.name);
            return Err(bad_file(format!(
                "{a} and {b} cannot open as one table: only one of them has {}. Open them apart, and append them.",
                listed(different)
            )));
        }
    }
    let ends = tables
        .iter()
        .scan(0, |end, found| {
            Some(std::mem::replace(end, *end + found.table.height()) + found.table.height())
        })
        .collect_vec();
    let rows = ends[ends.len() - 1];
    Table::check_size(rows, first.table.width() + 1)?;
    let source = unused("source", |name| first.table.position(name).is_some());
    let sources = build_text(rows, |row| {
        tables[ends.partition_point(|end| *end <= row)]
            .name
            .as_str()
            .into()
    });
    let mut columns = vec![Column::with_reading(&source, sources, Reading::TEXT)];
    for name in first.table.names() {
        let parts = tables
            .iter()
            .map(|found| found.table.column(name).cloned())
            .collect::<Result<Vec<_>, _>>()?;
        columns.push(Column::concat(name, &parts));
    }
    let mut found = FoundTable::new(name, Table::new(columns), &Default::default());
    found.source = FileSource {
        sheets: Vec::new(),
        members: Vec::new(),
        twins: Vec::new(),
        ..first.source.clone()
    };
    found.table.total_rows = Table::stack_total_rows(tables.iter().map(|found| &found.table));
    found.notices.push(Notice::new(format!(
        "Put {} under one another. The column {source} says where each row is from.",
        counted(tables.len(), "table")
    )));
    found.notices.extend(notices);
    found.labels.clone_from(&first.labels);
    Ok(found)
}
