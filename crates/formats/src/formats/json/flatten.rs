//! Records to columns. A nested key gets a dotted name, such as `address.city`.

use std::borrow::Cow;

use foldhash::{HashMap, HashMapExt};
use itertools::Itertools;
use reins_table::{Column, Table, Text};

use polars_arrow::array::MutableBinaryViewArray;
use rayon::prelude::*;
use reins_script::Problem;
use serde_json::value::RawValue;

use super::node;
use crate::found::{FoundTable, Notice};
use crate::layout::names;
use crate::request::ReadRequest;
use crate::{budget, limits};

const BLOCK: usize = 4096;

/// A record, with the key that it stood under if it was in an object.
pub type Record<'a> = (Option<Cow<'a, str>>, &'a RawValue);

struct Field<'a> {
    name: String,
    /// By row of the whole table. Blanks are left out.
    cells: Vec<(usize, Cow<'a, str>)>,
    last_row: Option<usize>,
    /// The field that takes a second value of this name in the same record.
    twin: Option<usize>,
    has_lists: bool,
}

#[derive(Default)]
struct Fields<'a> {
    fields: Vec<Field<'a>>,
    positions: HashMap<String, usize>,
    splits_lists: bool,
}

impl<'a> Fields<'a> {
    fn add_field(&mut self, name: &str) -> Result<usize, Problem> {
        limits::check_dimensions(1, self.fields.len() + 1, 0)?;
        self.fields.push(Field {
            name: name.to_owned(),
            cells: Vec::new(),
            last_row: None,
            twin: None,
            has_lists: false,
        });
        Ok(self.fields.len() - 1)
    }

    fn put(
        &mut self,
        name: &str,
        row: usize,
        cell: Cow<'a, str>,
        is_list: bool,
    ) -> Result<(), Problem> {
        if cell.len() > limits::MOST_CELL_BYTES {
            return Err(limits::cell_too_long(&format!("record {}", row + 1)));
        }
        let mut at = match self.positions.get(name) {
            Some(at) => *at,
            None => self
                .add_field(name)
                .inspect(|at| _ = self.positions.insert(name.to_owned(), *at))?,
        };
        while self.fields[at].last_row == Some(row) {
            let twin = self.fields[at]
                .twin
                .map_or_else(|| self.add_field(name), Ok)?;
            self.fields[at].twin = Some(twin);
            at = twin;
        }
        let field = &mut self.fields[at];
        (field.last_row, field.has_lists) = (Some(row), field.has_lists || is_list);
        field
            .cells
            .extend((!cell.is_empty()).then_some((row, cell)));
        Ok(())
    }

    fn flatten(
        &mut self,
        path: &mut String,
        row: usize,
        value: &'a RawValue,
        depth: usize,
    ) -> Result<(), Problem> {
        if depth > limits::MOST_NESTING {
            return Err(limits::too_large(
                &format!("Record {} is nested too deeply", row + 1),
                &format!("{} levels", limits::MOST_NESTING),
            ));
        }
        let numbered = |items: Vec<&'a RawValue>| {
            items
                .into_iter()
                .enumerate()
                .map(|(index, item)| ((index + 1).to_string().into(), item))
                .collect()
        };
        let members = node::members(value).or_else(|| {
            self.splits_lists
                .then(|| node::items(value))
                .flatten()
                .map(numbered)
        });
        match members {
            None => self.put(
                if depth == 0 { "value" } else { path },
                row,
                node::cell(value),
                node::is_list(value),
            ),
            Some(members) if members.is_empty() && depth > 0 => {
                self.put(path, row, "".into(), false)
            }
            Some(members) => members.into_iter().try_for_each(|(key, value)| {
                let length = path.len();
                path.extend([if depth == 0 { "" } else { "." }, &key]);
                self.flatten(path, row, value, depth + 1)
                    .map(|()| path.truncate(length))
            }),
        }
    }
}

pub fn read_records(records: &[Record], request: &ReadRequest) -> Result<FoundTable, Problem> {
    let blocks = records
        .par_chunks(BLOCK)
        .enumerate()
        .map(|(index, records)| {
            let (mut fields, mut path) = (
                Fields {
                    splits_lists: request.options.split_lists,
                    ..Fields::default()
                },
                String::new(),
            );
            for (row, (key, value)) in (index * BLOCK..).zip(records) {
                key.iter()
                    .try_for_each(|key| fields.put("key", row, key.clone(), false))?;
                fields.flatten(&mut path, row, value, 0)?;
            }
            Ok(fields.fields)
        });
    let columns = merge_blocks(blocks.collect::<Result<_, Problem>>()?)?;
    let stored = columns
        .iter()
        .flatten()
        .map(|field| field.cells.len())
        .sum();
    limits::check_dimensions(records.len(), columns.len(), stored)?;
    let blanks = (records.len() * columns.len()).saturating_sub(stored);
    let _claim = budget::claim_blanks(blanks)?;
    let (names, renamed) = names::make_unique(
        &columns
            .iter()
            .map(|parts| parts[0].name.clone())
            .collect_vec(),
    );
    let with_lists = names
        .iter()
        .zip(&columns)
        .filter(|(_, parts)| parts.iter().any(|part| part.has_lists))
        .map(|(name, _)| name)
        .collect_vec();
    let lists = (!with_lists.is_empty()).then(|| {
        let text = format!(
            "The lists in {} are kept whole, each in one cell.",
            reins_script::wording::listed(with_lists)
        );
        Notice::new(text).offering(
            "Give each item a column",
            request.options.with(|options| options.split_lists = true),
        )
    });
    let columns = columns
        .par_iter()
        .zip(&names)
        .map(|(parts, name)| Column::from_text(name, build_column(parts, records.len())));
    let table = Table::with_height(records.len(), columns.collect());
    Ok(FoundTable {
        notices: renamed.into_iter().chain(lists).collect(),
        ..FoundTable::new(request.name, table, request.options)
    })
}

/// The blocks' fields by column, in the order in which they first appear.
fn merge_blocks<'a>(blocks: Vec<Vec<Field<'a>>>) -> Result<Vec<Vec<Field<'a>>>, Problem> {
    let mut columns: Vec<Vec<Field>> = Vec::new();
    let mut positions: HashMap<(String, usize), usize> = HashMap::new();
    for fields in blocks {
        let mut repeats: HashMap<String, usize> = HashMap::new();
        for field in fields {
            let repeat = *repeats
                .entry(field.name.clone())
                .and_modify(|count| *count += 1)
                .or_default();
            let at = *positions
                .entry((field.name.clone(), repeat))
                .or_insert(columns.len());
            columns.resize_with(columns.len().max(at + 1), Vec::new);
            columns[at].push(field);
        }
        limits::check_dimensions(1, columns.len(), 0)?;
    }
    // A null in place of an object is no column of its own.
    let parents: std::collections::HashSet<&str> = positions
        .keys()
        .flat_map(|(name, _)| name.match_indices('.').map(|(at, _)| &name[..at]))
        .collect();
    columns.retain(|parts| {
        !parents.contains(parts[0].name.as_str()) || parts.iter().any(|part| !part.cells.is_empty())
    });
    Ok(columns)
}

fn build_column(parts: &[Field], rows: usize) -> Text {
    let mut array = MutableBinaryViewArray::<str>::with_capacity(rows);
    for (row, cell) in parts.iter().flat_map(|part| &part.cells) {
        (array.len()..*row).for_each(|_| array.push_null());
        array.push_value(cell);
    }
    (array.len()..rows).for_each(|_| array.push_null());
    Text::new(array.freeze())
}
