//! What a sheet says besides its values, and calamine does not pass on: merged cells, hidden rows,
//! formulas never worked out, and the number formats of xls and ods.

pub mod ods;
pub mod xls;
pub mod xlsx;

use std::io::{BufRead, BufReader};

use quick_xml::Reader;
use quick_xml::events::{BytesStart, Event};

use super::cell::Look;
use crate::archive::Zip;
use crate::grid::Area;

#[derive(Default)]
pub struct Outline {
    pub merged: Vec<Area>,
    pub hidden_rows: Vec<u32>,
    pub hidden_columns: Vec<std::ops::Range<usize>>,
    /// Formulas with no stored result, by row from 1 and column from 0.
    pub uncomputed: Vec<(u32, usize)>,
    /// The cells whose format adds meaning, in reading order.
    looks: Vec<(Area, Look)>,
}

impl Outline {
    /// The format of a cell, by row from 1 and column from 0.
    pub fn look(&self, row: u32, column: usize) -> Option<&Look> {
        let above = &self.looks[..self
            .looks
            .partition_point(|(area, _)| area.rows.start <= row)];
        let top = above.last()?.0.rows.start;
        let before = above
            .partition_point(|(area, _)| area.rows.start < top || area.columns.start <= column);
        let (area, look) = above[..before].last()?;
        (area.rows.contains(&row) && area.columns.contains(&column)).then_some(look)
    }

    fn add_look(&mut self, area: Area, look: Look) {
        if look != Look::default() {
            self.looks.push((area, look));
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

pub fn visit(zip: &mut Zip, part: &str, see: impl FnMut(&Event)) -> Option<()> {
    visit_xml(BufReader::new(zip.by_name(part).ok()?), see)
}

/// The XML may be a stretch out of a document.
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
