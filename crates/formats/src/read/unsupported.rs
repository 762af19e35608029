//! Recognises files that no format reads, in order to say what to do with them.

use reins_script::Problem;

use crate::message::bad_file;
use crate::request::ReadRequest;

/// How files that hold no table begin, and what to say of them.
const OTHER_FILES: &[(&[u8], &str)] = &[
    (
        b"%PDF-",
        "It is a PDF, not a table. Copy the table out of it, and paste that.",
    ),
    (
        b"\x89PNG",
        "It is a picture. Choose a table, such as a CSV file or a workbook.",
    ),
    (
        b"\xff\xd8\xff",
        "It is a picture. Choose a table, such as a CSV file or a workbook.",
    ),
    (
        b"SQLite format 3",
        "It is a database. Export one of its tables as CSV.",
    ),
    (
        b"7z\xbc\xaf",
        "It is a 7z archive. Unpack it first, or use zip or gzip.",
    ),
    (
        b"Rar!\x1a",
        "It is a RAR archive. Unpack it first, or use zip or gzip.",
    ),
    (
        b"\xfd7zXZ",
        "It is an xz archive. Unpack it first, or use zip or gzip.",
    ),
    (
        b"\x28\xb5\x2f\xfd",
        "It is a Zstandard archive. Unpack it first, or use zip or gzip.",
    ),
];
const MARKUP: &[&str] = &["<!doctype html", "<html", "<?xml", "<table"];

pub fn refuse_binary(bytes: &[u8]) -> Result<(), Problem> {
    let known = OTHER_FILES
        .iter()
        .find(|(start, _)| bytes.starts_with(start));
    known.map_or(Ok(()), |(_, message)| Err(bad_file(*message)))
}

/// Refuses text that is plainly no table, unless a separator was chosen for it.
pub fn refuse_text(text: &str, request: &ReadRequest) -> Result<(), Problem> {
    let start = text[..text.floor_char_boundary(4096)]
        .trim_start_matches('\u{feff}')
        .trim_start()
        .to_ascii_lowercase();
    let controls = start
        .bytes()
        .filter(|byte| matches!(byte, 0 | 2..=8 | 14..=25))
        .count();
    match request.options.delimiter {
        None if MARKUP.iter().any(|markup| start.starts_with(markup)) => Err(bad_file(
            "It is a web page or XML, whatever its name says. Open it in a spreadsheet, and save it as CSV or xlsx.",
        )),
        None if controls > 2 && controls * 25 > start.len() => Err(bad_file(
            "It is not text. If it is UTF-16 with no byte-order mark, choose the encoding utf-16le.",
        )),
        _ => Ok(()),
    }
}
