//! The memory that calamine will take for a workbook, found before it is given the file.

use quick_xml::events::{BytesStart, Event};

use super::metadata::xls::{self as biff, read_u16, records};
use super::metadata::{attribute, visit_part};
use crate::archive::Zip;

/// A sheet is held as a rectangle of values and one of formulas, blanks included, and then copied.
const AREA_CELL: usize = 96;
/// For each byte of a part that is kept, such as the shared texts, and of one that is only passed through.
const KEPT_FACTOR: usize = 5;
const PASSED_FACTOR: usize = 2;
const MOST_ROWS: usize = 1 << 20;
const MOST_COLUMNS: usize = 1 << 14;

const SHARED_TEXTS: u16 = 0x00fc;
const CONTINUED: u16 = 0x003c;
const SHARED_TEXT_CELL: u16 = 0x00fd;
/// A text, a formatted text, and a truth or an error.
const OTHER_CELLS: [u16; 3] = [0x0204, 0x00d6, 0x0205];

/// From the sizes that a zipped workbook states.
pub fn of_parts(zip: &Zip) -> usize {
    let (mut zip, mut kept, mut passed) = (zip.clone(), 0, 0);
    for index in 0..zip.len() {
        let Ok(part) = zip.by_index_raw(index) else {
            continue;
        };
        let name = part.name().unwrap_or_default().to_lowercase();
        if name.contains("sharedstrings") || name.contains("styles") {
            kept += part.size() as usize;
        } else {
            passed = passed.max(part.size() as usize);
        }
    }
    KEPT_FACTOR * kept + PASSED_FACTOR * passed
}

/// The cells of a workbook's sheets so far.
#[derive(Default)]
struct Tally {
    bytes: usize,
    /// How far the filled cells of the current sheet reach.
    rows: usize,
    columns: usize,
}

impl Tally {
    fn reach(&mut self, rows: usize, columns: usize) {
        self.rows = self.rows.max(rows.min(MOST_ROWS));
        self.columns = self.columns.max(columns.min(MOST_COLUMNS));
    }

    fn add_text(&mut self, bytes: usize, cells: usize) {
        self.bytes = self.bytes.saturating_add(bytes.saturating_mul(2 * cells));
    }

    fn end_sheet(&mut self) {
        let area = std::mem::take(&mut self.rows) * std::mem::take(&mut self.columns);
        self.bytes = self.bytes.saturating_add(area * AREA_CELL);
    }
}

/// A cell or a row may say that it is repeated, and each repeat becomes a copy. Other formats give 0.
pub fn of_ods(zip: &mut Zip) -> usize {
    let count = |element: &BytesStart, name: &str, most: usize| {
        let count = attribute(element, name).and_then(|count| count.parse().ok());
        count.unwrap_or(1usize).min(most)
    };
    let mut tally = Tally::default();
    let (mut rows, mut height, mut columns, mut copies) = (0, 0, 0, 0);
    visit_part(zip, "content.xml", |event| match event {
        Event::Start(element) => match element.local_name().as_ref() {
            "table" => {
                tally.end_sheet();
                rows = 0;
            }
            "table-row" => {
                height = count(element, "number-rows-repeated", MOST_ROWS);
                (rows, columns, copies) = (rows + height, 0, 0);
            }
            "table-cell" | "covered-table-cell" => {
                let width = count(element, "number-columns-repeated", MOST_COLUMNS);
                (columns, copies) = (columns + width, 0);
                let typed = element.attributes_raw();
                if typed.contains("value") || typed.contains("formula=") {
                    copies = height * width;
                    tally.reach(rows, columns);
                    for name in ["string-value", "date-value", "time-value", "formula"] {
                        let text = typed.contains(name).then(|| attribute(element, name));
                        tally.add_text(text.flatten().map_or(0, |text| text.len()), copies);
                    }
                }
            }
            "s" => tally.add_text(count(element, "c", 1 << 15), copies),
            _ => {}
        },
        Event::Text(text) => tally.add_text(text.len(), copies),
        Event::GeneralRef(_) => tally.add_text(1, copies),
        _ => {}
    });
    tally.end_sheet();
    tally.bytes
}

/// Each cell that names a shared text gets a copy of it. `None` if the file is no xls.
pub fn of_xls(file: &[u8]) -> Option<usize> {
    let book = biff::read_stream(file)?;
    let (lengths, mut tally) = (shared_lengths(&book), Tally::default());
    let long = |bytes: &[u8], at: usize| {
        Some(usize::from(read_u16(bytes, at)?) | usize::from(read_u16(bytes, at + 2)?) << 16)
    };
    let sheets = records(&book).filter(|(kind, _)| *kind == biff::SHEET);
    for sheet in sheets.filter_map(|(_, record)| book.get(long(record, 0)?..)) {
        for (kind, record) in records(sheet) {
            let width = match kind {
                biff::SHORT_NUMBERS => record.len() / 6,
                biff::NUMBER | biff::SHORT_NUMBER | biff::FORMULA | SHARED_TEXT_CELL => 1,
                _ if OTHER_CELLS.contains(&kind) => 1,
                _ => continue,
            };
            let at = |offset| read_u16(record, offset).map_or(0, usize::from);
            tally.reach(at(0) + 1, at(2) + width);
            let shared = long(record, 6).filter(|_| kind == SHARED_TEXT_CELL);
            let length = shared.and_then(|index| lengths.get(index));
            tally.add_text(length.copied().unwrap_or(record.len()), 1);
        }
        tally.end_sheet();
    }
    Some(tally.bytes)
}

/// The bytes of each shared text. One may go on in the next record, which then says anew whether
/// its letters have one byte or two.
fn shared_lengths(book: &[u8]) -> Vec<usize> {
    let mut pieces = records(book)
        .skip_while(|(kind, _)| *kind != SHARED_TEXTS)
        .take_while(|(kind, _)| matches!(*kind, SHARED_TEXTS | CONTINUED))
        .map(|(_, record)| record);
    let mut rest = (pieces.next().and_then(|first| first.get(8..))).unwrap_or_default();
    let next = || {
        if rest.is_empty() {
            rest = pieces.next()?;
        }
        let (letters, mut flags) = (usize::from(read_u16(rest, 0)?), *rest.get(2)?);
        rest = &rest[3..];
        let mut number = |flag: u8, bytes: usize| {
            let number = rest.split_off(..if flags & flag == 0 { 0 } else { bytes })?;
            Some((number.iter().rev()).fold(0, |all, byte| all << 8 | usize::from(*byte)))
        };
        let mut extras = 4 * number(8, 2)? + number(4, 4)?;
        let (mut left, mut length) = (letters, 0);
        loop {
            let size = 1 + usize::from(flags & 1);
            let here = left.min(rest.len() / size);
            (left, length, rest) = (left - here, length + here * size, &rest[here * size..]);
            if left == 0 {
                break;
            }
            (flags, rest) = (pieces.next()?.split_first()).map(|(flags, rest)| (*flags, rest))?;
        }
        while extras > rest.len() {
            (extras, rest) = (extras - rest.len(), pieces.next()?);
        }
        rest = &rest[extras..];
        Some(length)
    };
    std::iter::from_fn(next).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn record(kind: u16, content: &[u8]) -> Vec<u8> {
        let length = content.len() as u16;
        [&kind.to_le_bytes(), &length.to_le_bytes(), content].concat()
    }

    #[test]
    fn a_shared_text_is_measured_across_records() {
        let book = [
            record(0x0809, &[]),
            record(
                SHARED_TEXTS,
                b"\0\0\0\0\0\0\0\0\x02\0\x08\x01\0abRUNS\x04\0\0cd",
            ),
            record(CONTINUED, b"\x01e\0f\0\x01\0\0g"),
        ];
        assert_eq!(shared_lengths(&book.concat()), [2, 6, 1]);
    }
}
