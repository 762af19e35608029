//! Tables that JSON holds in another form than a list of records.

use std::borrow::Cow;

use itertools::Itertools;
use reins_script::Problem;
use reins_script::wording::listed;
use reins_table::{Column, Table};
use serde_json::value::RawValue;

use super::list::read_list;
use super::node;
use crate::found::{FoundTable, Notice};
use crate::message::excerpt;
use crate::request::ReadRequest;
use crate::{layout, limits};

/// The keys under which a document describes its columns, and holds its rows.
pub const NAMES: &[&str] = &["columns", "headers", "fields"];
const ROWS: &[&str] = &["data", "rows", "values", "records"];

fn find_member<'a>(value: &'a RawValue, keys: &[&str]) -> Option<(Cow<'a, str>, &'a RawValue)> {
    let mut members = node::members(value)?.into_iter();
    members.find(|(key, _)| keys.contains(&key.as_ref()))
}

/// The names of the columns as a list of JSON, and the key of the document that they are under.
fn find_header(root: &RawValue) -> Option<(Cow<'_, str>, Box<RawValue>)> {
    let in_view = || {
        let (key, meta) = find_member(root, &["meta"])?;
        Some((key, find_member(find_member(meta, &["view"])?.1, NAMES)?.1))
    };
    let (key, columns) = find_member(root, NAMES).or_else(in_view)?;
    let name = |column| match node::is_object(column) {
        true => (find_member(column, &["name"]).or_else(|| find_member(column, &["id"])))
            .map(|(_, name)| name),
        false => Some(column),
    };
    let names: Vec<&RawValue> = node::items(columns)?
        .into_iter()
        .map(name)
        .collect::<Option<_>>()?;
    Some((key, serde_json::value::to_raw_value(&names).ok()?))
}

/// `{"columns": [names], "data": [rows]}`, as pandas and open-data portals write a table.
pub fn read_split(root: &RawValue, request: &ReadRequest) -> Result<Option<FoundTable>, Problem> {
    let rows = || find_member(root, ROWS).and_then(|(key, rows)| Some((key, node::items(rows)?)));
    let Some(((header, names), (body, rows))) =
        find_header(root).and_then(|header| Some((header, rows()?)))
    else {
        return Ok(None);
    };
    if !rows.iter().all(|row| node::is_list(row)) {
        return Ok(None);
    }
    let rows = [&*names].into_iter().chain(rows).collect_vec();
    let options = request
        .options
        .with(|options| options.header_row = options.header_row.or(Some(1)));
    let mut found = FoundTable {
        options: request.options.clone(),
        ..read_list(
            &rows,
            &ReadRequest {
                options: &options,
                ..*request
            },
        )?
    };
    let others = (node::members(root).into_iter().flatten())
        .map(|(key, _)| key)
        .filter(|key| *key != body && (*key != header || header == "meta"))
        .collect_vec();
    found.notices.extend((!others.is_empty()).then(|| {
        Notice::new(format!(
            "Read the rows under {body}, and set aside {}.",
            listed(others)
        ))
    }));
    Ok(Some(found))
}

/// `[{about the page}, [records]]`.
pub fn read_paged(
    items: &[&RawValue],
    request: &ReadRequest,
) -> Result<Option<FoundTable>, Problem> {
    let [about, records] = items else {
        return Ok(None);
    };
    let Some(records) = node::items(records).filter(|records| {
        node::is_object(about) && records.first().is_some_and(|first| node::is_object(first))
    }) else {
        return Ok(None);
    };
    let mut found = read_list(&records, request)?;
    let text = format!(
        "Set aside what stands before the records: {}.",
        excerpt(&node::cell(about), 200)
    );
    found.notices.insert(0, Notice::new(text));
    Ok(Some(found))
}

/// The values of a list, or of an object whose keys count from 0, which is how pandas writes a column.
fn column_values(column: &RawValue) -> Option<Vec<&RawValue>> {
    let counted =
        |(row, (key, value)): (usize, (Cow<str>, _))| (key.parse() == Ok(row)).then_some(value);
    node::items(column).or_else(|| {
        let members = node::members(column).filter(|members| !members.is_empty())?;
        members.into_iter().enumerate().map(counted).collect()
    })
}

/// An object of equally long columns.
pub fn read_columns(root: &RawValue, request: &ReadRequest) -> Result<Option<FoundTable>, Problem> {
    let members = node::members(root).unwrap_or_default();
    let lists: Option<Vec<_>> = members
        .iter()
        .map(|(_, value)| column_values(value))
        .collect();
    let Some(lists) =
        lists.filter(|lists| !lists.is_empty() && lists.iter().map(Vec::len).all_equal())
    else {
        return Ok(None);
    };
    limits::check_dimensions(1, lists.len(), 0)?;
    let (names, renamed) =
        layout::names::make_unique(&members.iter().map(|(key, _)| key.to_string()).collect_vec());
    let columns = names
        .iter()
        .zip(lists)
        .map(|(name, items)| Column::from_cells(name, items.into_iter().map(node::cell)));
    let table = Table::new(columns.collect());
    Ok(Some(FoundTable {
        notices: renamed.into_iter().collect(),
        ..FoundTable::new(request.name, table, request.options)
    }))
}
