//! What a sheet says besides its values, and calamine does not pass on: merged cells, hidden rows,
//! formulas never worked out, and the number formats of xls and ods.

pub mod ods;
pub mod xls;
pub mod xlsx;

use std::io::{BufRead, BufReader};

use quick_xml::Reader;
use quick_xml::events::{BytesStart, Event};

use super::number_format::NumberFormat;
use crate::archive::Zip;
use crate::grid::Area;

#[derive(Default)]
pub struct SheetMetadata {
    pub merged: Vec<Area>,
    pub hidden_rows: Vec<u32>,
    pub hidden_columns: Vec<std::ops::Range<usize>>,
    /// Formulas with no stored result, by row from 1 and column from 0.
    pub uncomputed: Vec<(u32, usize)>,
    /// The cells whose format adds meaning, in reading order.
    number_formats: Vec<(Area, NumberFormat)>,
}

impl SheetMetadata {
    /// The format of a cell, by row from 1 and column from 0.
    pub fn number_format(&self, row: u32, column: usize) -> Option<&NumberFormat> {
        let above = &self.number_formats[..self
            .number_formats
            .partition_point(|(area, _)| area.rows.start <= row)];
        let top = above.last()?.0.rows.start;
        let before = above
            .partition_point(|(area, _)| area.rows.start < top || area.columns.start <= column);
        let (area, number_format) = above[..before].last()?;
        (area.rows.contains(&row) && area.columns.contains(&column)).then_some(number_format)
    }

    fn add_number_format(&mut self, area: Area, number_format: NumberFormat) {
        if number_format != NumberFormat::default() {
            self.number_formats.push((area, number_format));
        }
    }
}

pub fn attribute(element: &BytesStart, name: &str) -> Option<String> {
    element
        .attributes()
        .with_checks(false)
        .flatten()
        .find(|attribute| attribute.key.local_name().as_ref() == name)
        .map(|attribute| attribute.value.to_string())
}

pub fn visit_part(zip: &mut Zip, part: &str, see: impl FnMut(&Event)) -> Option<()> {
    visit_xml(BufReader::new(zip.by_name(part).ok()?), see)
}

/// The XML may be a fragment of a document.
fn visit_xml(xml: impl BufRead, mut see: impl FnMut(&Event)) -> Option<()> {
    let mut reader = Reader::from_reader(xml);
    let config = reader.config_mut();
    (config.expand_empty_elements, config.allow_unmatched_ends) = (true, true);
    let mut buffer = Vec::new();
    loop {
        match reader.read_event_into(&mut buffer).ok()? {
            Event::Eof => return Some(()),
            event => see(&event),
        }
        buffer.clear();
    }
}
