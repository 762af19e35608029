//! The metadata of an xlsx sheet.

use std::io::Read;
use std::sync::LazyLock;

use quick_xml::events::{BytesStart, Event};
use regex::bytes::Regex;

use super::{SheetMetadata, attribute, visit_part, visit_xml};
use crate::archive::Zip;
use crate::grid::Area;

const CHUNK_BYTES: u64 = 1 << 18;
/// A formula, something hidden or merged, or a row that is numbered only by counting.
static HAS_METADATA: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r#"(?-u)[<:]f[\s/>]|hidden\s*=\s*["'][1t]|mergeCell|[<:]row(/|\s[^r])|<row>"#)
        .expect("the pattern is valid")
});

/// The part of the archive that holds each sheet, in the workbook's order.
pub fn sheet_parts(zip: &mut Zip) -> Vec<String> {
    let (mut ids, mut targets) = (Vec::new(), std::collections::HashMap::new());
    visit_part(zip, "xl/workbook.xml", |event| match event {
        Event::Start(element) if element.local_name().as_ref() == "sheet" => {
            ids.push(attribute(element, "id"))
        }
        _ => {}
    });
    visit_part(zip, "xl/_rels/workbook.xml.rels", |event| {
        if let Event::Start(element) = event {
            targets.extend(
                attribute(element, "Target").map(|target| (attribute(element, "Id"), target)),
            );
        }
    });
    let part = |target: &String| {
        target
            .strip_prefix('/')
            .map_or_else(|| format!("xl/{target}"), str::to_owned)
    };
    ids.iter()
        .map(|id| targets.get(id).map(part).unwrap_or_default())
        .collect()
}

/// Whether the program that wrote the workbook left its formulas for a spreadsheet to work out.
pub fn awaits_calculation(zip: &mut Zip) -> bool {
    let mut awaits = false;
    visit_part(zip, "xl/workbook.xml", |event| {
        if let Event::Start(element) = event {
            awaits |= matches!(
                attribute(element, "fullCalcOnLoad").as_deref(),
                Some("1" | "true")
            );
        }
    });
    awaits
}

/// Parses only the chunks of whole rows that say more than their values, which calamine parses too.
fn visit_metadata(zip: &mut Zip, part: &str, mut see: impl FnMut(&Event)) -> Option<()> {
    let (mut file, mut xml) = (zip.by_name(part).ok()?, Vec::new());
    loop {
        let start = xml.len();
        let is_last = (&mut file).take(CHUNK_BYTES).read_to_end(&mut xml).ok()? == 0;
        let end = match memchr::memmem::rfind(&xml[start..], b"row>") {
            Some(at) => start + at + "row>".len(),
            None if is_last => xml.len(),
            None => continue,
        };
        if HAS_METADATA.is_match(&xml[..end]) {
            visit_xml(&xml[..end], &mut see)?;
        }
        if is_last {
            return Some(());
        }
        xml.drain(..end);
    }
}

/// A sheet that is not well formed gives what came before the fault, which reading its values reports.
pub fn read_sheet(zip: &mut Zip, part: &str, awaits_calculation: bool) -> SheetMetadata {
    let mut metadata = SheetMetadata::default();
    let is_hidden = |element: &BytesStart| {
        matches!(attribute(element, "hidden").as_deref(), Some("1" | "true"))
    };
    let number = |element: &BytesStart, name: &str| {
        attribute(element, name).and_then(|text| text.parse::<u32>().ok())
    };
    let (mut row, mut cell) = (0u32, String::new());
    let (mut is_pending, mut is_in_value) = (false, false);
    let (mut is_zero, mut has_results, mut zeros) = (false, false, Vec::new());
    visit_metadata(zip, part, |event| match event {
        Event::Start(element) => match element.local_name().as_ref() {
            "c" => element.attributes_raw().clone_into(&mut cell),
            "f" => is_pending = true,
            "v" | "is" => is_in_value = true,
            "row" => {
                row = number(element, "r").unwrap_or(row.saturating_add(1));
                metadata
                    .hidden_rows
                    .extend(is_hidden(element).then_some(row));
            }
            "col" if is_hidden(element) => {
                metadata.hidden_columns.extend(
                    number(element, "min")
                        .zip(number(element, "max"))
                        .map(|(first, last)| first.saturating_sub(1) as usize..last as usize),
                );
            }
            "mergeCell" => metadata.merged.extend(
                attribute(element, "ref")
                    .filter(|cells| cells.contains(':'))
                    .and_then(|cells| Area::parse(&cells)),
            ),
            _ => {}
        },
        Event::Text(value) if is_in_value && is_pending => {
            is_zero = &**value == "0";
            is_pending = is_zero && awaits_calculation;
            has_results |= !is_zero;
        }
        Event::End(element) if element.local_name().as_ref() == "c" => {
            if is_pending {
                let element = BytesStart::from_content(format!("c{cell}"), 1);
                // A formula whose result is an empty text has been worked out.
                let is_empty_text =
                    is_in_value && attribute(&element, "t").as_deref() == Some("str");
                let at = attribute(&element, "r")
                    .filter(|_| !is_empty_text)
                    .and_then(|cell| Area::parse(&cell));
                let cells = if is_zero {
                    &mut zeros
                } else {
                    &mut metadata.uncomputed
                };
                cells.extend(at.map(|at| (row, at.columns.start)));
            }
            (is_pending, is_in_value, is_zero) = (false, false, false);
        }
        _ => {}
    });
    // XlsxWriter stores 0 for each formula that it is given no result for.
    metadata
        .uncomputed
        .extend(zeros.into_iter().filter(|_| !has_results));
    metadata.uncomputed.sort_unstable();
    metadata.hidden_rows.sort_unstable();
    metadata
}
