//! The metadata of the sheets of an Excel 97 workbook, from the records that [MS-XLS] describes.

use std::collections::HashMap;
use std::io::{Cursor, Read};

use super::{NumberFormat, SheetMetadata};
use crate::grid::Area;

const BEGIN: u16 = 0x0809;
const END: u16 = 0x000a;
pub const SHEET: u16 = 0x0085;
const FORMAT: u16 = 0x041e;
const STYLE: u16 = 0x00e0;
const ROW: u16 = 0x0208;
const COLUMNS: u16 = 0x007d;
pub const NUMBER: u16 = 0x0203;
pub const SHORT_NUMBER: u16 = 0x027e;
pub const SHORT_NUMBERS: u16 = 0x00bd;
pub const FORMULA: u16 = 0x0006;
const EXCEL_97: u16 = 0x0600;
/// The formats that a file need not spell out, as far as they add meaning.
const BUILT_IN: [(&[u16], &str); 5] = [
    (&[9], "0%"),
    (&[10], "0.00%"),
    (&[2, 4, 7, 8, 39, 40, 43, 44], "0.00"),
    (&[18, 20, 22], "h:mm"),
    (&[19, 21], "h:mm:ss"),
];

pub fn read_u16(bytes: &[u8], at: usize) -> Option<u16> {
    Some(u16::from_le_bytes(*bytes.get(at..)?.first_chunk()?))
}

/// The kind and the content of each record of the part that starts here, without the charts in it.
pub fn records(mut bytes: &[u8]) -> impl Iterator<Item = (u16, &[u8])> {
    let mut depth = 0;
    std::iter::from_fn(move || {
        loop {
            let (kind, length) = (read_u16(bytes, 0)?, read_u16(bytes, 2)?);
            let content;
            (content, bytes) = bytes[4..].split_at_checked(length.into())?;
            depth += i32::from(kind == BEGIN) - i32::from(kind == END);
            match depth {
                ..=0 => return None,
                1 => return Some((kind, content)),
                _ => {}
            }
        }
    })
}

/// The records of the whole workbook.
pub fn read_stream(file: &[u8]) -> Option<Vec<u8>> {
    let (mut file, mut book) = (cfb::CompoundFile::open(Cursor::new(file)).ok()?, Vec::new());
    let stream = (file.open_stream("Workbook")).or_else(|_| file.open_stream("Book"));
    stream.ok()?.read_to_end(&mut book).ok()?;
    Some(book)
}

/// `None` for an older or a damaged file, whose values are read all the same.
pub fn read_sheets(file: &[u8]) -> Option<Vec<SheetMetadata>> {
    let book = read_stream(file)?;
    read_u16(&book, 4).filter(|version| *version == EXCEL_97)?;
    let built_in = BUILT_IN
        .iter()
        .flat_map(|(ids, code)| ids.iter().map(|id| (*id, NumberFormat::of(code))));
    let (mut by_id, mut number_formats, mut starts) =
        (built_in.collect::<HashMap<_, _>>(), Vec::new(), Vec::new());
    for (kind, record) in records(&book) {
        match kind {
            FORMAT => {
                _ = by_id.insert(
                    read_u16(record, 0)?,
                    NumberFormat::of(&format_code(record)?),
                )
            }
            STYLE => number_formats.push(
                by_id
                    .get(&read_u16(record, 2)?)
                    .cloned()
                    .unwrap_or_default(),
            ),
            SHEET => starts.push(u32::from_le_bytes(*record.first_chunk()?) as usize),
            _ => {}
        }
    }
    starts
        .iter()
        .map(|start| read_sheet(book.get(*start..)?, &number_formats))
        .collect()
}

fn format_code(format: &[u8]) -> Option<String> {
    let (flags, letters) = format.get(4..)?.split_first()?;
    Some(match flags & 1 {
        0 => encoding_rs::mem::decode_latin1(letters).into_owned(),
        _ => encoding_rs::UTF_16LE.decode(letters).0.into_owned(),
    })
}

fn read_sheet(bytes: &[u8], number_formats: &[NumberFormat]) -> Option<SheetMetadata> {
    let mut metadata = SheetMetadata::default();
    for (kind, record) in records(bytes) {
        let at = |offset| read_u16(record, offset).map(usize::from);
        let count = match kind {
            NUMBER | SHORT_NUMBER | FORMULA => 1,
            SHORT_NUMBERS => record.len().saturating_sub(6) / 6,
            _ => 0,
        };
        for index in 0..count {
            let (row, column) = (at(0)? as u32 + 1, at(2)? + index);
            let area = Area {
                rows: row..row + 1,
                columns: column..column + 1,
            };
            metadata.add_number_format(area, number_formats.get(at(4 + index * 6)?)?.clone());
        }
        match kind {
            ROW if at(12)? & 0x20 != 0 => metadata.hidden_rows.push(at(0)? as u32 + 1),
            COLUMNS if at(8)? & 1 != 0 => metadata.hidden_columns.push(at(0)?..at(2)? + 1),
            _ => {}
        }
    }
    metadata.hidden_rows.sort_unstable();
    (metadata.number_formats).sort_by_key(|(area, _)| (area.rows.start, area.columns.start));
    Some(metadata)
}
