//! JSON and JSON Lines: finds the records, wherever they stand.

mod flatten;
mod frames;
mod list;
mod node;
mod repair;
mod write;

use std::cmp::Reverse;

use itertools::Itertools;
use rayon::prelude::*;
use reins_script::wording::{capitalised, listed};
use reins_script::{Oddity, Problem};
use serde_json::value::RawValue;

use crate::format::{FileFormat, OutputFormat, ReadResult, Reader, Writer};
use crate::found::{FoundTable, LineRole, Notice, RawLine};

use crate::limits;
use crate::message::{bad_file, excerpt, list_numbers};
use crate::request::ReadRequest;
use crate::utf8::Utf8;
use flatten::Record;
use list::read_list;

/// How deep in a document its records are looked for.
const DEEPEST: usize = 8;

pub const FORMAT: FileFormat = FileFormat {
    name: "json",
    extensions: &["json", "geojson", "jsonl", "ndjson"],
    reader: Reader::Text { sniff, read },
    outputs: &[JSON, JSON_LINES],
};
const JSON: OutputFormat = OutputFormat {
    name: "json",
    extensions: &["json"],
    writer: Writer::OneTable(|out, table, _| write::write(out, table, false)),
};
const JSON_LINES: OutputFormat = OutputFormat {
    name: "jsonl",
    extensions: &["jsonl", "ndjson"],
    writer: Writer::OneTable(|out, table, _| write::write(out, table, true)),
};

/// Whether the text is meant as JSON. Without a telling name, its first value must be whole.
fn sniff(text: &str, request: &ReadRequest) -> bool {
    let text = text.trim_start_matches('\u{feff}').trim_start();
    let is_whole = || {
        let mut values = serde_json::Deserializer::from_str(text).into_iter::<&RawValue>();
        values.next().is_some_and(|first| first.is_ok())
            && text[values.byte_offset()..]
                .trim_start()
                .chars()
                .next()
                .is_none_or(|next| "{[".contains(next))
    };
    request.has_extension(FORMAT.extensions)
        || request.options.delimiter.is_none() && text.starts_with("```json")
        || request.options.delimiter.is_none() && text.starts_with(['{', '[']) && is_whole()
}

fn read(text: Utf8, request: &ReadRequest) -> ReadResult {
    let text = text.trim_start_matches('\u{feff}');
    let mut tables = parse_tables(text, request, true)?;
    let lines = text
        .lines()
        .take(40)
        .zip(1..)
        .map(|(line, number)| RawLine {
            number,
            text: excerpt(line, 400),
            role: LineRole::Data,
        })
        .collect_vec();
    for found in &mut tables {
        found.source.lines.clone_from(&lines);
        found.stores_fractions = true;
    }
    Ok(tables)
}

pub(super) fn parse_tables(
    text: &str,
    request: &ReadRequest,
    may_repair: bool,
) -> Result<Vec<FoundTable>, Problem> {
    // The commonest kind of file is split in one pass.
    if text.trim_start().starts_with('[')
        && let Ok(items) = serde_json::from_str::<Vec<&RawValue>>(text)
    {
        let paged = frames::read_paged(&items, request)?;
        return Ok(vec![paged.map_or_else(|| read_list(&items, request), Ok)?]);
    }
    let values: Result<Vec<&RawValue>, _> = serde_json::Deserializer::from_str(text)
        .into_iter()
        .collect();
    let is_lines = || {
        request.has_extension(JSON_LINES.extensions)
            || text
                .trim_start()
                .lines()
                .next()
                .is_some_and(|line| serde_json::from_str::<&RawValue>(line).is_ok())
    };
    Ok(match values.as_deref() {
        Ok([]) => vec![FoundTable::empty(request)],
        Ok([root]) if !(request.has_extension(JSON_LINES.extensions) && node::is_object(root)) => {
            read_document(root, request)?
        }
        Ok(values) => vec![read_list(values, request)?],
        Err(_) if may_repair && let Some(repaired) = repair::replace_nonstandard_numbers(text) => {
            parse_tables(&repaired, request, false)?
        }
        Err(_) if let Some(repaired) = repair::strip_comments(text) => {
            let mut tables = parse_tables(&repaired, request, false)?;
            let text =
                "Passed over what JSON does not allow: comments, last commas or a fence of ```.";
            tables[0].notices.insert(0, Notice::new(text));
            tables
        }
        Err(_) if is_lines() => vec![read_broken_lines(text, request)?],
        Err(error) => {
            let line = text
                .split('\n')
                .nth(error.line().saturating_sub(1))
                .unwrap_or_default();
            let near = excerpt(
                line[line.floor_char_boundary(error.column().saturating_sub(20))..].trim(),
                40,
            );
            return Err(bad_file(format!(
                "It is not valid JSON: {error}, near “{near}”."
            )));
        }
    })
}

fn read_broken_lines(text: &str, request: &ReadRequest) -> Result<FoundTable, Problem> {
    let lines = (1..)
        .zip(text.split('\n'))
        .filter(|(_, line)| !line.trim().is_empty())
        .collect_vec();
    let parsed: Vec<_> = lines
        .par_iter()
        .map(|(number, line)| serde_json::from_str::<&RawValue>(line).map_err(|_| (*number, *line)))
        .collect();
    let (values, broken): (Vec<_>, Vec<_>) = parsed.into_iter().partition_result();
    let place = list_numbers("line", broken.iter().map(|(number, _)| *number));
    let first = broken
        .first()
        .map(|(_, line)| excerpt(line.trim(), 80))
        .unwrap_or_default();
    if !request.skips_broken || values.is_empty() {
        let remedy = if values.is_empty() {
            ""
        } else {
            " To read the other lines, pass --skip-broken."
        };
        return Err(bad_file(format!(
            "{} cannot be read as JSON: “{first}”.{remedy}",
            capitalised(&place)
        )));
    }
    let mut found = read_list(&values, request)?;
    found.options.skip_broken = true;
    found.notices.insert(
        0,
        Notice::new(format!(
            "Left out {place}, which cannot be read as JSON: “{first}”."
        ))
        .about(Oddity::BrokenLines, 1),
    );
    Ok(found)
}

fn read_document(root: &RawValue, request: &ReadRequest) -> Result<Vec<FoundTable>, Problem> {
    if request.options.records.is_none()
        && let Some(found) = frames::read_split(root, request)?
    {
        return Ok(vec![found]);
    }
    let (mut lists, mut others) = (Vec::new(), Vec::new());
    find_record_lists(root, String::new(), 0, &mut lists, &mut others);
    lists.sort_by_key(|(path, items)| {
        let describes = frames::NAMES.iter().any(|name| path.ends_with(name));
        (describes, Reverse(items.len()))
    });
    match request.options.records.as_deref() {
        Some(".") => return Ok(vec![flatten::read_records(&[(None, root)], request)?]),
        Some(wanted) if !lists.iter().any(|(path, _)| path == wanted) => {
            let known = if lists.is_empty() {
                "It has none".to_owned()
            } else {
                format!("It has {}", listed(lists.iter().map(|(path, _)| path)))
            };
            return Err(bad_file(format!(
                "It has no list of records at {wanted}. {known}."
            )));
        }
        Some(wanted) => lists.retain(|(path, _)| path == wanted),
        None => {}
    }
    let members = node::members(root).unwrap_or_default();
    let is_keyed = request.options.records.is_none() && is_keyed(&members);
    if lists.is_empty() || is_keyed {
        let records: Vec<Record> = if is_keyed {
            members
                .into_iter()
                .map(|(key, value)| (Some(key), value))
                .collect()
        } else {
            vec![(None, root)]
        };
        return Ok(vec![
            frames::read_columns(root, request)?
                .map_or_else(|| flatten::read_records(&records, request), Ok)?,
        ]);
    }
    limits::check_table_count(lists.len())?;
    let table = |(path, items): &(String, Vec<&RawValue>)| {
        let options = request.options.with(|options| {
            options.records = options
                .records
                .take()
                .or((lists.len() > 1).then(|| path.clone()))
        });
        let mut found = read_list(
            items,
            &ReadRequest {
                name: if lists.len() > 1 { path } else { request.name },
                options: &options,
                ..*request
            },
        )?;
        if !others.is_empty() {
            let notice = Notice::new(format!(
                "Read the records under {path}, and set aside {}.",
                listed(&others)
            ));
            found.notices.insert(
                0,
                notice.offering(
                    "Read the whole file as one record",
                    options.with(|options| options.records = Some(".".into())),
                ),
            );
        }
        Ok(found)
    };
    lists.iter().map(table).collect()
}

/// Sorts the paths of a document into its lists of records, and the rest.
fn find_record_lists<'a>(
    value: &'a RawValue,
    path: String,
    depth: usize,
    lists: &mut Vec<(String, Vec<&'a RawValue>)>,
    others: &mut Vec<String>,
) {
    let is_records = |items: &Vec<&RawValue>| {
        items
            .first()
            .is_some_and(|first| node::is_object(first) || node::is_list(first))
    };
    if let Some(items) = node::items(value).filter(is_records) {
        lists.push((path, items));
    } else if let Some(members) = node::members(value).filter(|_| depth < DEEPEST) {
        let (known_lists, known_others) = (lists.len(), others.len());
        for (key, value) in members {
            find_record_lists(
                value,
                if depth == 0 {
                    key.into_owned()
                } else {
                    format!("{path}.{key}")
                },
                depth + 1,
                lists,
                others,
            );
        }
        if lists.len() == known_lists {
            others.splice(known_others.., [path]);
        }
    } else {
        others.push(path);
    }
}

/// Whether an object holds like records, each under its own key.
fn is_keyed(members: &node::Members) -> bool {
    let keys = |(_, value): &(_, &RawValue)| {
        node::members(value)
            .map(|members| {
                members
                    .into_iter()
                    .map(|(key, _)| key.into_owned())
                    .collect_vec()
            })
            .unwrap_or_default()
    };
    matches!(members.as_slice(), [a, b, ..] if keys(a).iter().take(100).any(|key| keys(b).contains(key)))
        && members.iter().all(|(_, value)| node::is_object(value))
}
