//! What a saved script records of its inputs, for the next replay to compare with.

use reins_execution::Run;
use reins_formats::read::{FoundTable, LineRole, ReadOptions};
use reins_script::{Input, Layout, Oddity, Script};
use reins_table::{Column, Tables};

use crate::files::place_of;
use crate::needs::Needs;
use crate::variants::{count_sought, find_variants};

/// `None` for a table that came from no file.
pub(crate) fn layout_of(found: &FoundTable) -> Option<Layout> {
    let (source, options) = (&found.source, &found.options);
    let others = |all: &[String], own: &Option<String>| {
        let is_other = |name: &&String| own.as_ref().is_some_and(|own| own != *name);
        all.iter().filter(is_other).cloned().collect::<Vec<_>>()
    };
    let sheets = others(&source.sheets, &options.sheet).into_iter();
    let twin = |number: &usize| {
        place_of(&ReadOptions {
            table: Some(*number),
            ..options.clone()
        })
        .join(", ")
    };
    let first = source
        .lines
        .iter()
        .find(|line| line.role != LineRole::SetAside);
    let mut layout = Layout {
        format: source.format.0.to_owned(),
        encoding: source.encoding.clone(),
        delimiter: source.delimiter.clone(),
        first_line: first.map_or(1, |line| line.number),
        headerless: found.table.headerless,
        rows: found.table.height(),
        passed_over: (sheets.map(|sheet| format!("sheet {sheet}")))
            .chain(others(&source.members, &options.member))
            .chain(source.twins.iter().map(twin))
            .collect(),
        labels: (found.labels.clone().into_iter())
            .filter(|(name, _)| (found.table.column(name)).is_ok_and(|own| own.kind().is_number()))
            .collect(),
        ..Layout::default()
    };
    for (oddity, rows) in found.notices.iter().filter_map(|notice| notice.oddity) {
        let most = layout.oddities.entry(oddity).or_default();
        *most = rows.max(*most);
    }
    // In a file of one column, Reins takes an empty line for a blank cell.
    if let [only] = found.table.columns()
        && source.delimiter.is_some()
        && only.text().null_count() > 0
    {
        layout.oddities.insert(Oddity::Repairs, 1);
    }
    Some(layout).filter(|layout| !layout.format.is_empty())
}

/// What a script is to remember of the file that a table was read from.
pub fn describe(found: &FoundTable) -> Input {
    Input {
        table: found.name.clone(),
        reading: found.options.to_map(),
        layout: layout_of(found),
        ..Input::default()
    }
}

/// A script that only makes one table of any number of files.
pub fn folder_input(table: &str, options: &ReadOptions) -> Script {
    let input = Input {
        table: table.to_owned(),
        several: true,
        source: Some("source".to_owned()),
        reading: ReadOptions {
            stack: false,
            ..options.clone()
        }
        .to_map(),
        ..Input::default()
    };
    Script {
        inputs: vec![input],
        ..Script::default()
    }
}

/// The script with what it must know of this run, to be saved. `origins` describes the tables
/// that came from files.
pub fn remember(script: &Script, tables: &Tables, run: &Run, origins: &[Input]) -> Script {
    let mut script = reins_execution::remember(script, tables, run);
    if script.steps.is_empty() {
        let is_new = |origin: &&Input| {
            origin.several
                && script
                    .inputs
                    .iter()
                    .all(|input| input.table != origin.table)
        };
        let columns = |origin: &Input| {
            tables
                .get(&origin.table)
                .map(reins_execution::describe_columns)
        };
        let folders = origins.iter().filter(is_new).map(|origin| Input {
            columns: columns(origin).unwrap_or_default(),
            ..origin.clone()
        });
        script.inputs.extend(folders.collect::<Vec<_>>());
    }
    let needs = Needs::of(&script);
    for input in &mut script.inputs {
        if let Some(origin) = origins.iter().find(|origin| origin.table == input.table) {
            *input = Input {
                columns: std::mem::take(&mut input.columns),
                ..origin.clone()
            };
        }
        if let Some((layout, table)) = input.layout.as_mut().zip(tables.get(&input.table)) {
            let uneven = table
                .columns()
                .iter()
                .filter(|column| !find_variants(column, &needs).is_empty());
            layout.uneven = uneven.map(|column| column.name().to_owned()).collect();
            let sought = |column: &Column| (column.name().to_owned(), count_sought(column, &needs));
            layout.sought = table
                .columns()
                .iter()
                .map(sought)
                .filter(|(_, rows)| *rows > 0)
                .collect();
            layout.labels.retain(|name, _| needs.used.contains(name));
        }
    }
    script
}
