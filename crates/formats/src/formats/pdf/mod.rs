//! Tables in a PDF that holds text. A PDF knows only where its letters stand, so the result is to be looked at.

mod table;
mod text;

use hayro_interpret::hayro_syntax::Pdf;
use itertools::Itertools;
use polars_buffer::Buffer;
use reins_script::Oddity;
use reins_script::wording::counted;

use crate::format::{FileFormat, ReadResult, Reader};
use crate::found::Notice;
use crate::grid::GridBuilder;
use crate::message::{bad_file, excerpt};
use crate::request::ReadRequest;
use crate::{layout, limits, sheets};

const MOST_PAGES: usize = 5_000;
const MOST_TABLES: usize = 20;

pub const FORMAT: FileFormat = FileFormat {
    name: "pdf",
    extensions: &["pdf"],
    reader: Reader::Binary {
        sniff: |bytes| bytes.starts_with(b"%PDF-"),
        read,
    },
    outputs: &[],
};

fn read(bytes: Buffer<u8>, request: &ReadRequest) -> ReadResult {
    let pdf = Pdf::new(bytes.to_vec())
        .map_err(|_| bad_file("It is a damaged PDF, or it is locked with a password."))?;
    if pdf.pages().len() > MOST_PAGES {
        return Err(limits::too_large(
            &format!("It has {}", counted(pdf.pages().len(), "page")),
            &counted(MOST_PAGES, "page"),
        ));
    }
    let mut lines = text::read_lines(&pdf);
    let letters = || {
        lines
            .iter()
            .flat_map(|line| &line.pieces)
            .flat_map(|piece| piece.text.chars())
    };
    if letters().filter(|it| *it == '\u{fffd}').count() * 20 >= letters().count() {
        return Err(bad_file(
            "It holds no text that can be read, as with a scan. Run text recognition on it first, or ask for the data as CSV.",
        ));
    }
    let blank_pages = pdf.pages().len() - lines.iter().map(|line| line.page).dedup().count();
    let found = std::iter::from_fn(|| table::take_table(&mut lines))
        .take(MOST_TABLES)
        .collect_vec();
    if found.is_empty() {
        return Err(bad_file("It holds text, but none that stands in columns."));
    }
    let names = (1..=found.len())
        .map(|number| format!("table {number}"))
        .collect_vec();
    let mut tables = sheets::read_each(&names, request, |at, request| {
        let mut cells = GridBuilder::default();
        for (row, own) in (0..).zip(&found[at]) {
            (0..).zip(own).try_for_each(|(column, text)| {
                cells.add((row, column), |cell| cell.push_str(text))
            })?;
        }
        layout::find_tables(&cells.into_grid()?, request)
    })?;
    let example = |line: &text::Line| excerpt(&line.pieces.iter().map(|it| &it.text).join(" "), 60);
    let said = [
        Some(
            "The columns were found from where the text stands. Compare the table with the PDF."
                .to_owned(),
        ),
        lines.first().map(|line| {
            format!(
                "Left out {} of text outside the table, such as “{}”.",
                counted(lines.len(), "line"),
                example(line)
            )
        }),
    ];
    let unread = (blank_pages > 0).then(|| {
        let pages = counted(blank_pages, "page");
        Notice::new(format!("Found no text on {pages}, which may be scanned."))
            .about(Oddity::DamagedText, blank_pages)
    });
    if let Some(first) = tables.first_mut() {
        first
            .notices
            .extend(said.iter().flatten().map(Notice::new).chain(unread));
    }
    Ok(tables)
}
