//! XML. Its records are found and flattened as those of JSON are.

mod spreadsheet;
mod tree;

use foldhash::HashSet;
use itertools::Itertools;
use serde_json::{Map, Value};

use self::tree::Element;
use crate::budget;
use crate::format::{FileFormat, ReadResult, Reader};
use crate::request::ReadRequest;
use crate::utf8::Utf8;

/// The memory that an element takes, in the tree and as JSON.
const ELEMENT_BYTES: usize = 200;

pub const FORMAT: FileFormat = FileFormat {
    name: "xml",
    extensions: &["xml"],
    reader: Reader::Text { sniff, read },
    outputs: &[],
};

/// The names of an element and of a child that it may have several of.
type Repeated<'a> = HashSet<(&'a str, &'a str)>;

fn sniff(text: &str, request: &ReadRequest) -> bool {
    let text = text.trim_start_matches('\u{feff}').trim();
    let root = text
        .strip_prefix('<')
        .and_then(|rest| rest.split([' ', '>', '\n', '\r']).next());
    let is_whole = root.is_some_and(|name| {
        text.strip_suffix('>')
            .and_then(|it| it.strip_suffix(name))
            .is_some_and(|it| it.ends_with("</"))
    });
    request.options.delimiter.is_none()
        && (text.starts_with("<?xml")
            || is_whole
            || root.is_some() && request.has_extension(FORMAT.extensions))
}

fn find_repeated<'a>(element: &'a Element, repeated: &mut Repeated<'a>) {
    repeated.extend(
        element
            .children
            .iter()
            .map(|child| (element.name.as_str(), child.name.as_str()))
            .duplicates(),
    );
    element
        .children
        .iter()
        .for_each(|child| find_repeated(child, repeated));
}

fn to_json(element: &Element, repeated: &Repeated) -> Value {
    let has_text = !element.text.trim().is_empty();
    if element.attributes.is_empty() && (has_text || element.children.is_empty()) {
        return element.whole_text().trim().into();
    }
    let mut members: Map<String, Value> = element
        .attributes
        .iter()
        .map(|(name, value)| (name.clone(), value.as_str().into()))
        .collect();
    if has_text {
        members.insert(
            reins_script::wording::unused("text", |name| members.contains_key(name)),
            element.whole_text().trim().into(),
        );
        return members.into();
    }
    for child in &element.children {
        let name =
            reins_script::wording::unused(&child.name, |name| element.attribute(name).is_some());
        let value = to_json(child, repeated);
        match members.get_mut(&name) {
            Some(Value::Array(items)) => items.push(value),
            _ if repeated.contains(&(&element.name, &child.name)) => {
                drop(members.insert(name, vec![value].into()))
            }
            _ => drop(members.insert(name, value)),
        }
    }
    members.into()
}

/// With one record, only its place tells that it is one: alone in its parent, and with fields of its own.
fn only_record(root: &Element) -> Option<(&str, &str)> {
    let wrappers = std::iter::successors(Some(root), |it| {
        it.children
            .iter()
            .exactly_one()
            .ok()
            .filter(|child| !child.children.is_empty() || !child.attributes.is_empty())
    });
    wrappers
        .tuple_windows()
        .last()
        .map(|(parent, record)| (parent.name.as_str(), record.name.as_str()))
}

fn read(text: Utf8, request: &ReadRequest) -> ReadResult {
    let _room = budget::claim(
        2 * text.len() + memchr::memchr_iter(b'<', text.as_bytes()).count() * ELEMENT_BYTES,
    )?;
    let root = tree::parse(text.trim_start_matches('\u{feff}'))?;
    let mut tables = if root.name == "Workbook" && root.named("Worksheet").next().is_some() {
        spreadsheet::read(&root, request)?
    } else {
        let mut repeated = Repeated::default();
        find_repeated(&root, &mut repeated);
        repeated.extend(only_record(&root).filter(|_| repeated.is_empty()));
        super::json::parse_tables(&to_json(&root, &repeated).to_string(), request, false)?
    };
    tables
        .iter_mut()
        .for_each(|found| found.stores_fractions = true);
    Ok(tables)
}
