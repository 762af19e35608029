//! Places on a sheet, as a spreadsheet writes them.

use std::ops::Range;

/// A rectangle on a sheet: row numbers from 1, and column positions from 0.
#[derive(Debug, Clone, PartialEq)]
pub struct Area {
    pub rows: Range<u32>,
    pub columns: Range<usize>,
}

/// `A`, `B`, … `AA`.
pub fn column_letters(column: usize) -> String {
    let last = char::from(b'A' + (column % 26) as u8);
    if column < 26 {
        last.into()
    } else {
        format!("{}{last}", column_letters(column / 26 - 1))
    }
}

impl Area {
    /// `B9:F19`, or with ends left open: `B9:F`, `B:F`, `9:19`, `B9`.
    pub fn parse(text: &str) -> Option<Area> {
        let corner = |text: &str| {
            let text = text.trim().replace('$', "").to_ascii_uppercase();
            let (letters, digits) = text.split_at(
                text.find(|c: char| !c.is_ascii_uppercase())
                    .unwrap_or(text.len()),
            );
            let row = if digits.is_empty() {
                None
            } else {
                Some(digits.parse::<u32>().ok()?)
            };
            let column = letters
                .bytes()
                .take(5)
                .fold(0, |sum, letter| sum * 26 + usize::from(letter - b'A') + 1);
            (letters.len() <= 4).then_some((row, Some(column).filter(|column| *column > 0)))
        };
        let (from, to) = text.split_once(':').unwrap_or((text, ""));
        let ((top, left), (bottom, right)) = (corner(from)?, corner(to)?);
        let rows = top.unwrap_or(1)..bottom.unwrap_or(u32::MAX).saturating_add(1);
        let columns = left.unwrap_or(1) - 1..right.unwrap_or(usize::MAX);
        (!rows.is_empty() && !columns.is_empty()).then_some(Area { rows, columns })
    }
}

impl std::fmt::Display for Area {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let (left, right) = (
            column_letters(self.columns.start),
            column_letters(self.columns.end.saturating_sub(1)),
        );
        write!(
            f,
            "{left}{}:{right}{}",
            self.rows.start,
            self.rows.end.saturating_sub(1)
        )
    }
}
