//! The metadata of the sheets of an OpenDocument workbook.

use quick_xml::events::{BytesStart, Event};

use super::{NumberFormat, SheetMetadata, attribute, visit_part};
use crate::archive::Zip;
use crate::grid::Area;

const MOST_ROWS: u32 = 1 << 20;

/// Where the walk through a sheet has got to.
#[derive(Default)]
struct Walk {
    sheets: Vec<SheetMetadata>,
    /// The current row and its repeats, from 1.
    rows: std::ops::Range<u32>,
    /// The columns that have been described, and the cells of this row that have been passed.
    columns: usize,
    cells: usize,
    /// A number, and the text that is shown for it.
    shown: Option<(Area, String)>,
}

pub fn read_sheets(zip: &mut Zip) -> Vec<SheetMetadata> {
    let mut walk = Walk::default();
    visit_part(zip, "content.xml", |event| match event {
        Event::Start(element) => _ = walk.enter(element),
        Event::Text(text) => (walk.shown.iter_mut()).for_each(|(_, shown)| shown.push_str(text)),
        Event::End(element) if element.local_name().as_ref() == "table-cell" => {
            if let Some(((area, shown), sheet)) = walk.shown.take().zip(walk.sheets.last_mut()) {
                sheet.add_number_format(area, NumberFormat::of_shown(&shown));
            }
        }
        _ => {}
    });
    walk.sheets
}

impl Walk {
    fn enter(&mut self, element: &BytesStart) -> Option<()> {
        let count = |name: &str| {
            let count = attribute(element, name).and_then(|count| count.parse().ok());
            count.unwrap_or(1u32).min(MOST_ROWS)
        };
        let is_hidden = || attribute(element, "visibility").is_some_and(|state| state != "visible");
        let kind = element.local_name();
        if kind.as_ref() == "table" {
            self.sheets.push(SheetMetadata::default());
            (self.rows, self.columns) = (1..1, 0);
        }
        let sheet = self.sheets.last_mut()?;
        match kind.as_ref() {
            "table-column" => {
                let columns =
                    self.columns..self.columns + count("number-columns-repeated") as usize;
                self.columns = columns.end;
                sheet.hidden_columns.extend(is_hidden().then_some(columns));
            }
            "table-row" => {
                let end = (self.rows.end + count("number-rows-repeated")).min(MOST_ROWS + 1);
                (self.rows, self.cells) = (self.rows.end..end, 0);
                // A run of hidden rows this long is the empty rest of the sheet.
                if self.rows.len() < 1000 && is_hidden() {
                    sheet.hidden_rows.extend(self.rows.clone());
                }
            }
            "table-cell" | "covered-table-cell" => {
                let (top, left) = (self.rows.start, self.cells);
                self.cells += count("number-columns-repeated") as usize;
                let merged = Area {
                    rows: top..top + count("number-rows-spanned"),
                    columns: left..left + count("number-columns-spanned") as usize,
                };
                if merged.rows.len() > 1 || merged.columns.len() > 1 {
                    sheet.merged.push(merged);
                }
                let area = Area {
                    rows: self.rows.clone(),
                    columns: left..self.cells,
                };
                self.shown = attribute(element, "value").map(|_| (area, String::new()));
            }
            _ => {}
        }
        Some(())
    }
}
