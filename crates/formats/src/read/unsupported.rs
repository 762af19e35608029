//! Recognises files that no format reads, in order to say what to do with them.

use reins_script::Problem;

use crate::message::bad_file;
use crate::request::ReadRequest;

/// How files that hold no table begin, and what to say of them.
const OTHER_FILES: &[(&[u8], &str)] = &[
    (
        b"\x89PNG",
        "It is a picture. Choose a table, such as a CSV file or a workbook.",
    ),
    (
        b"\xff\xd8\xff",
        "It is a picture. Choose a table, such as a CSV file or a workbook.",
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
        .trim_start();
    let controls = start
        .bytes()
        .filter(|byte| matches!(byte, 0 | 2..=8 | 14..=25))
        .count();
    match request.options.delimiter {
        None if controls > 2 && controls * 25 > start.len() => Err(bad_file(
            "It is not text. If it is UTF-16 with no byte-order mark, choose the encoding utf-16le.",
        )),
        _ => Ok(()),
    }
}
