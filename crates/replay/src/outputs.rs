//! A script's named outputs, as the sheets of a workbook.

use reins_execution::rows_where;
use reins_formats::write::Sheet;
use reins_script::wording::listed;
use reins_script::{Code, Output, Problem};
use reins_table::Tables;

/// A sheet for each output, in order. A family has one for each of its members.
pub fn sheets(outputs: &[Output], tables: &Tables) -> Result<Vec<Sheet>, Problem> {
    let mut sheets = Vec::new();
    for output in outputs {
        let members: Vec<(String, _)> = match tables.get(&output.table) {
            Some(table) => vec![(output.sheet.clone().unwrap_or(output.table.clone()), table)],
            None => (tables.iter())
                .filter_map(|(name, table)| {
                    let own = name.strip_prefix(&output.table)?.strip_prefix('_')?;
                    let start = output.sheet.iter().map(|sheet| format!("{sheet} "));
                    Some((start.chain([own.to_owned()]).collect(), table))
                })
                .collect(),
        };
        if members.is_empty() {
            let message = format!(
                "The workbook is to hold {}, but there is no such table. The tables are {}.",
                output.table,
                listed(tables.names())
            );
            return Err(Problem::new(Code::UnknownTable, message));
        }
        for (name, table) in members {
            let marked = output
                .highlight
                .as_ref()
                .map(|condition| rows_where(table, condition));
            sheets.push(Sheet {
                highlighted: marked.transpose()?.unwrap_or_default(),
                ..Sheet::new(&name, table)
            });
        }
    }
    Ok(sheets)
}
