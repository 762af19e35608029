//! The tables of a web page, a fragment of one, or a web archive. Banks call such files ".xls".

use html5gum::{DefaultEmitter, StartTag, Token, Tokenizer};
use itertools::Itertools;
use polars_buffer::Buffer;
use reins_script::Problem;
use reins_script::wording::unused;

use crate::format::{FileFormat, ReadResult, Reader};
use crate::grid::{Area, GridBuilder};
use crate::message::bad_file;
use crate::request::ReadRequest;
use crate::utf8::Utf8;
use crate::{budget, layout, limits, sheets};

/// HTML's own limits to a span.
const MOST_SPANNED: (u32, u32) = (65_534, 1_000);
const FIRST_TAGS: [&str; 14] = [
    "!doctype html",
    "html",
    "head",
    "body",
    "meta",
    "style",
    "title",
    "table",
    "div",
    "p",
    "h1",
    "h2",
    "link",
    "section",
];
const BREAKS: [&[u8]; 6] = [b"br", b"p", b"div", b"li", b"table", b"hr"];

pub const FORMAT: FileFormat = FileFormat {
    name: "html",
    extensions: &["html", "htm"],
    reader: Reader::Text {
        sniff,
        read: |text: Utf8, request| read_pages(&[&text], request),
    },
    outputs: &[],
};
pub const ARCHIVE: FileFormat = FileFormat {
    name: "web_archive",
    extensions: &["mht", "mhtml"],
    reader: Reader::Binary {
        sniff: sniff_archive,
        read: read_archive,
    },
    outputs: &[],
};

fn sniff(text: &str, request: &ReadRequest) -> bool {
    let start = text[..text.floor_char_boundary(4096)]
        .trim_start_matches('\u{feff}')
        .trim_start()
        .to_ascii_lowercase();
    let is_first = |tag: &str, known: &&str| {
        tag.strip_prefix(*known).is_some_and(|rest| {
            !rest.starts_with(|it: char| it.is_alphanumeric() || "_-:".contains(it))
        })
    };
    let first = start
        .split('<')
        .skip(1)
        .find(|tag| !tag.starts_with('?') && !tag.starts_with("!--"));
    // XML may have a <table> of records, but no cells.
    let is_page = |tag: &str| {
        FIRST_TAGS.iter().any(|known| is_first(tag, known))
            && (!start.starts_with("<?xml") || tag.contains("html") || start.contains("<tr"))
    };
    request.options.delimiter.is_none()
        && start.starts_with('<')
        && (first.is_some_and(is_page) || request.has_extension(FORMAT.extensions))
}

fn sniff_archive(bytes: &[u8]) -> bool {
    let start = String::from_utf8_lossy(&bytes[..bytes.len().min(2048)]).to_ascii_lowercase();
    ["mime-version:", "from: <saved"]
        .iter()
        .any(|it| start.starts_with(it))
        && start.contains("content-type:")
}

fn read_archive(bytes: Buffer<u8>, request: &ReadRequest) -> ReadResult {
    let damaged = |error| bad_file(format!("It is a damaged web archive ({error})."));
    let archive = mailparse::parse_mail(&bytes).map_err(damaged)?;
    let pages = archive
        .parts()
        .filter(|part| part.ctype.mimetype == "text/html")
        .map(|part| {
            // Browsers name no encoding for the page, and the mail's default is ASCII.
            let utf8 = part
                .get_body_raw()
                .ok()
                .and_then(|bytes| String::from_utf8(bytes).ok());
            utf8.map_or_else(|| part.get_body(), Ok)
        });
    let pages: Vec<String> = pages.try_collect().map_err(damaged)?;
    read_pages(&pages.iter().map(String::as_str).collect_vec(), request)
}

struct OpenCell {
    area: Area,
    is_heading: bool,
    text: String,
}

#[derive(Default)]
struct HtmlTable {
    caption: String,
    is_in_caption: bool,
    cells: GridBuilder,
    merged: Vec<Area>,
    /// Counted from 1.
    row: u32,
    column: usize,
    is_in_row: bool,
    has_data: bool,
    /// For each column, the last row that a cell covers there.
    covered: Vec<u32>,
    open: Option<OpenCell>,
    filled: usize,
    /// The row's cells that span rows. Only its end shows whether it is a row of data.
    undecided: Vec<(Area, String)>,
    /// Texts that reach down over rows of data.
    reaching: Vec<(Area, String)>,
}

fn attribute<'a>(tag: &'a StartTag<()>, name: &str) -> Option<std::borrow::Cow<'a, str>> {
    tag.attributes
        .get(name.as_bytes())
        .map(|value| String::from_utf8_lossy(value))
}

impl HtmlTable {
    fn start_row(&mut self) -> Result<(), Problem> {
        self.end_cell()?;
        for (area, text) in self.undecided.drain(..) {
            // A cell that spans rows of data holds for each of them.
            match self.has_data {
                true => self.reaching.push((area, text)),
                false => self.merged.push(area),
            }
        }
        (self.row, self.column, self.is_in_row) = (self.row + 1, 0, true);
        self.reaching
            .retain(|(area, _)| area.rows.contains(&self.row));
        for (area, text) in &self.reaching {
            self.cells
                .add((self.row - 1, area.columns.start as u32), |cell| {
                    cell.push_str(text)
                })?;
        }
        Ok(())
    }

    fn start_cell(&mut self, tag: &StartTag<()>) -> Result<(), Problem> {
        if self.is_in_row {
            self.end_cell()?
        } else {
            self.start_row()?
        }
        let span = |name, most: u32| {
            attribute(tag, name)
                .and_then(|it| it.trim().parse().ok())
                .unwrap_or(1)
                .clamp(1, most)
        };
        self.column += self
            .covered
            .iter()
            .skip(self.column)
            .take_while(|last| **last >= self.row)
            .count();
        let area = Area {
            rows: self.row..self.row + span("rowspan", MOST_SPANNED.0),
            columns: self.column..self.column + span("colspan", MOST_SPANNED.1) as usize,
        };
        limits::check_dimensions(1, area.columns.end, 0)?;
        self.covered
            .resize(self.covered.len().max(area.columns.end), 0);
        self.covered[area.columns.clone()].fill(area.rows.end - 1);
        self.column = area.columns.end;
        self.open = Some(OpenCell {
            area,
            is_heading: tag.name.as_slice() == b"th",
            text: String::new(),
        });
        Ok(())
    }

    fn end_cell(&mut self) -> Result<(), Problem> {
        let Some(OpenCell {
            area,
            is_heading,
            text,
        }) = self.open.take()
        else {
            return Ok(());
        };
        let text = text
            .split(|it: char| it.is_ascii_whitespace())
            .filter(|it| !it.is_empty())
            .join(" ");
        let text = text.trim();
        self.filled += usize::from(!text.is_empty());
        self.has_data |= !is_heading && self.row > 1 && !text.is_empty();
        self.cells
            .add((self.row - 1, area.columns.start as u32), |cell| {
                cell.push_str(text)
            })?;
        if area.rows.len() > 1 {
            self.undecided.push((area, text.to_owned()));
        } else if area.columns.len() > 1 {
            self.merged.push(area);
        }
        Ok(())
    }

    fn write(&mut self, text: &str) {
        match &mut self.open {
            Some(cell) => cell.text += text,
            None if self.is_in_caption => self.caption += text,
            None => {}
        }
    }
}

fn is_hidden(tag: &StartTag<()>) -> bool {
    let is_styled = attribute(tag, "style")
        .is_some_and(|style| style.replace(' ', "").contains("display:none"));
    // A hidden cell or row is data all the same, as in a workbook. LibreOffice writes a note as <comment>.
    [&b"script"[..], b"style", b"template", b"comment"].contains(&tag.name.as_slice())
        || is_styled && [&b"span"[..], b"sup"].contains(&tag.name.as_slice())
}

/// A table inside another is one of its own.
fn find_tables(page: &str, done: &mut Vec<HtmlTable>) -> Result<(), Problem> {
    let mut emitter = DefaultEmitter::default();
    emitter.naively_switch_states(true);
    let (mut open, mut hidden, mut is_raised) = (Vec::<HtmlTable>::new(), (Vec::new(), 0), false);
    for Ok(token) in Tokenizer::new_with_emitter(page, emitter) {
        match (&token, open.last_mut()) {
            (Token::StartTag(tag), _) if hidden.1 > 0 => {
                hidden.1 += usize::from(*tag.name == hidden.0)
            }
            (Token::EndTag(tag), _) if hidden.1 > 0 => {
                hidden.1 -= usize::from(*tag.name == hidden.0)
            }
            _ if hidden.1 > 0 => {}
            (Token::StartTag(tag), _) if is_hidden(tag) && !tag.self_closing => {
                hidden = (tag.name.to_vec(), 1)
            }
            (Token::StartTag(tag), _) if tag.name.as_slice() == b"table" => {
                open.push(HtmlTable::default())
            }
            (Token::StartTag(tag), Some(table)) => match tag.name.as_slice() {
                b"tr" => table.start_row()?,
                b"td" | b"th" => table.start_cell(tag)?,
                b"caption" => table.is_in_caption = true,
                b"sup" => is_raised = true,
                name if BREAKS.contains(&name) => table.write(" "),
                _ => {}
            },
            (Token::EndTag(tag), Some(table)) => match tag.name.as_slice() {
                b"td" | b"th" => table.end_cell()?,
                b"tr" | b"thead" | b"tbody" => table.is_in_row = false,
                b"caption" => table.is_in_caption = false,
                b"sup" => is_raised = false,
                b"table" => done.extend(open.pop()),
                name if BREAKS.contains(&name) => table.write(" "),
                _ => {}
            },
            (Token::String(text), Some(table)) => {
                // The mark of a footnote must not become a digit of its number.
                if std::mem::take(&mut is_raised) && text.first().is_some_and(u8::is_ascii_digit) {
                    table.write("^");
                }
                table.write(&String::from_utf8_lossy(text));
            }
            _ => {}
        }
        limits::check_table_count(open.len())?;
    }
    done.append(&mut open);
    done.iter_mut().try_for_each(HtmlTable::end_cell)
}

fn read_pages(pages: &[&str], request: &ReadRequest) -> ReadResult {
    let (_room, mut tables) = (
        budget::claim(pages.iter().map(|page| 2 * page.len()).sum())?,
        Vec::new(),
    );
    pages
        .iter()
        .try_for_each(|page| find_tables(page, &mut tables))?;
    // A page may be laid out with tables of a cell or two.
    let is_real = |table: &HtmlTable| table.row > 1 && table.filled > table.row as usize;
    let has_real = tables.iter().any(is_real);
    tables.retain(|table| table.filled > 0 && (is_real(table) || !has_real));
    if tables.is_empty() {
        return Err(bad_file(
            "It is a web page with no table in it. If a browser shows one, copy it there and paste it.",
        ));
    }
    let mut names: Vec<String> = Vec::new();
    for (number, table) in (1..).zip(&tables) {
        let caption = Some(table.caption.split_whitespace().join(" "))
            .filter(|it| (1..60).contains(&it.len()));
        names.push(unused(
            &caption.unwrap_or(format!("table {number}")),
            |name| names.iter().any(|it| it == name),
        ));
    }
    let mut found = sheets::read_each(&names, request, |at, request| {
        let table = std::mem::take(&mut tables[at]);
        let mut grid = table.cells.into_grid()?;
        grid.merged = table.merged;
        layout::find_tables(&grid, request)
    })?;
    found.sort_by_key(|found| std::cmp::Reverse(found.table.height() * found.table.width()));
    Ok(found)
}
