//! xlsx, xlsb, xls and ods, through calamine.

mod display;
mod footprint;
mod metadata;
mod number_format;
mod write;

use std::collections::BTreeMap;
use std::io::Cursor;

use calamine::{Data, Ods, Reader as _, Sheet, SheetType, SheetVisible, Sheets, Xls, Xlsb, Xlsx};
use itertools::Itertools;
use polars_buffer::Buffer;
use reins_script::spelling::DecimalMark;
use reins_script::wording::{counted, listed};
use reins_script::{Oddity, Problem, Spelling};
use reins_table::memory::Claim;
use reins_table::{Column, Reading};

use crate::archive::{self, Zip};
use crate::format::{FileFormat, OutputFormat, ReadResult, Reader, Writer};
use crate::found::{FoundTable, Notice};
use crate::grid::{Area, Grid, GridBuilder, column_letters};
use crate::message::bad_file;
use crate::request::ReadRequest;
use crate::shape::parse_number;
use crate::{budget, layout, limits};
use metadata::{SheetMetadata, ods, xls, xlsx};
pub(super) use number_format::NumberFormat;

const COVER_ROWS: usize = 30;
const COVER_NAMES: &[&str] = &[
    "about",
    "contents",
    "cover",
    "cover sheet",
    "index",
    "inhalt",
    "metadata",
    "notes",
    "read me",
    "readme",
    "table of contents",
];

/// How the container of an xls file begins.
const COMPOUND_FILE: &[u8] = b"\xd0\xcf\x11\xe0";
/// A zip archive with any of these files is a workbook.
const ZIPPED_PARTS: &[&str] = &[
    "xl/workbook.xml",
    "xl/workbook.bin",
    "content.xml",
    "[Content_Types].xml",
];

pub const FORMAT: FileFormat = FileFormat {
    name: "workbook",
    extensions: &["xlsx", "xlsm", "xlsb", "xls", "ods"],
    reader: Reader::Binary { sniff, read },
    outputs: &[XLSX],
};
pub const XLSX: OutputFormat = OutputFormat {
    name: "xlsx",
    extensions: &["xlsx"],
    writer: Writer::SeveralTables(write::write),
};

fn sniff(bytes: &[u8]) -> bool {
    let is_workbook = |zip: Zip| {
        ZIPPED_PARTS
            .iter()
            .any(|name| zip.index_for_name(name).is_some())
    };
    bytes.starts_with(COMPOUND_FILE)
        || archive::is_zip(bytes) && archive::open(bytes).is_ok_and(is_workbook)
}

type Book<'a> = Sheets<Cursor<&'a [u8]>>;

/// The cells of one sheet, and which of them are errors such as `#DIV/0!`.
#[derive(Default)]
struct SheetCells {
    builder: GridBuilder,
    errors: Vec<(u32, usize)>,
    /// Some number is written with three decimals, and must not be taken for thousands.
    has_fractions: bool,
    /// By column, one such number that has a unit.
    prices: BTreeMap<u32, String>,
    /// By column, the last row with a number that is stored as text.
    numbers_as_text: BTreeMap<usize, u32>,
    claim: Claim,
}

impl SheetCells {
    fn add(
        &mut self,
        at: (u32, u32),
        value: &Data,
        number_format: &NumberFormat,
    ) -> Result<(), Problem> {
        self.errors.extend(
            matches!(value, Data::Error(_)).then_some((at.0.saturating_add(1), at.1 as usize)),
        );
        if matches!(value, Data::String(text) if text.len() < 32 && text.ends_with(|c: char| c.is_ascii_digit()) && parse_number(text).is_some())
        {
            self.numbers_as_text
                .insert(at.1 as usize, at.0.saturating_add(1));
        }
        self.builder.add(at, |text| {
            let start = text.len();
            number_format.write(value, text);
            let cell = &text[start..];
            let digits = cell.trim_end_matches(|letter: char| !letter.is_ascii_digit());
            if matches!(
                (value, digits.as_bytes()),
                (Data::Float(_), [.., b'.', _, _, _])
            ) {
                self.has_fractions = true;
                if number_format.has_unit() {
                    self.prices.entry(at.1).or_insert_with(|| cell.to_owned());
                }
            }
        })?;
        let subject = || format!("Up to row {}, it", u64::from(at.0) + 1);
        self.claim.grow(self.builder.remaining_memory(), subject)
    }
}

/// A sheet that has cells.
struct FilledSheet<'a> {
    sheet: &'a Sheet,
    grid: Grid,
    metadata: SheetMetadata,
    errors: Vec<(u32, usize)>,
    has_fractions: bool,
    prices: Vec<String>,
}

impl FilledSheet<'_> {
    fn find_tables(&self, request: &ReadRequest, all_sheets: &[String]) -> ReadResult {
        let mut tables = layout::find_tables(&self.grid, request)?;
        for found in &mut tables {
            if self.sheet.visible != SheetVisible::Visible {
                found
                    .notices
                    .push(Notice::new("This sheet is hidden in the workbook."));
            }
            if let Some(area) = found.source.range.as_deref().and_then(Area::parse) {
                found
                    .notices
                    .extend(sheet_notices(&area, &self.metadata, &self.errors));
            }
            found.stores_fractions = self.has_fractions;
            found.source.sheets = all_sheets.to_vec();
            if !self.prices.is_empty() {
                let columns = found.table.columns().iter();
                found.replace_columns(columns.filter_map(|own| self.with_point(own)).collect());
            }
        }
        Ok(tables)
    }

    /// A typed `1.659 €` may be over a thousand. One that the sheet stores as a number is not.
    fn with_point(&self, column: &Column) -> Option<Column> {
        let is_stored = |cell: &str| self.prices.iter().any(|price| price == cell);
        column.reading().doubt?;
        column.text().position(is_stored)?;
        let spelling = Spelling {
            decimal_mark: Some(DecimalMark::Point),
            ..Spelling::default()
        };
        let reading = Reading::infer_with(column.text(), spelling);
        Some(Column::with_reading(
            column.name(),
            column.text().clone(),
            reading,
        ))
    }
}

fn damaged(error: impl std::fmt::Display) -> Problem {
    bad_file(format!(
        "It is not a workbook, or it is damaged or locked with a password ({error})."
    ))
}

/// calamine holds shared texts in memory, and for xls and ods every cell, so room is claimed first.
fn open<'a>(bytes: &'a [u8], zip: Option<&Zip>) -> Result<Book<'a>, Problem> {
    let has = |name: &str| zip.is_some_and(|zip| zip.index_for_name(name).is_some());
    let _parts = budget::claim(zip.map_or(0, footprint::of_parts))?;
    zip.into_iter().try_for_each(archive::verify_sizes)?;
    let _cells = budget::claim(match zip {
        None => footprint::of_xls(bytes).unwrap_or(0),
        Some(zip) => footprint::of_ods(&mut zip.clone()),
    })?;
    let bytes = Cursor::new(bytes);
    match zip {
        None => Xls::new(bytes).map(Sheets::Xls).map_err(damaged),
        Some(_) if has("content.xml") => Ods::new(bytes).map(Sheets::Ods).map_err(damaged),
        Some(_) if has("xl/workbook.bin") => Xlsb::new(bytes).map(Sheets::Xlsb).map_err(damaged),
        Some(_) => Xlsx::new(bytes).map(Sheets::Xlsx).map_err(damaged),
    }
}

fn read(bytes: Buffer<u8>, request: &ReadRequest) -> ReadResult {
    let bytes = bytes.as_slice();
    let zip = archive::is_zip(bytes).then(|| archive::open(bytes));
    let mut zip = zip.transpose()?;
    let mut book = open(bytes, zip.as_ref())?;
    let (parts, mut all_metadata) = match (&book, zip.as_mut()) {
        (Sheets::Xlsx(_), Some(zip)) => (xlsx::sheet_parts(zip), Vec::new()),
        (Sheets::Ods(_), Some(zip)) => (Vec::new(), ods::read_sheets(zip)),
        (Sheets::Xls(_), _) => (Vec::new(), xls::read_sheets(bytes).unwrap_or_default()),
        _ => Default::default(),
    };
    let awaits_calculation =
        !parts.is_empty() && zip.as_mut().is_some_and(xlsx::awaits_calculation);
    let sheets = book
        .sheets_metadata()
        .iter()
        .cloned()
        .enumerate()
        .filter(|(_, sheet)| sheet.typ == SheetType::WorkSheet);
    // Hidden sheets come last, so that the first table is one that the person sees.
    let sheets = sheets
        .sorted_by_key(|(_, sheet)| sheet.visible != SheetVisible::Visible)
        .collect_vec();
    limits::check_table_count(sheets.len())?;
    let names = sheets
        .iter()
        .map(|(_, sheet)| sheet.name.clone())
        .collect_vec();
    let wanted = request.options.sheet.as_ref();
    let is_wanted = |name: &str| {
        wanted.is_none_or(|wanted| wanted.trim().to_lowercase() == name.trim().to_lowercase())
    };
    if let Some(wanted) = wanted.filter(|_| !names.iter().any(|name| is_wanted(name))) {
        return Err(bad_file(format!(
            "It has no sheet called {wanted}. Its sheets are {}.",
            listed(&names)
        )));
    }
    let mut filled = Vec::new();
    for (index, sheet) in sheets.iter().filter(|(_, sheet)| is_wanted(&sheet.name)) {
        let known = all_metadata
            .get_mut(*index)
            .map(std::mem::take)
            .unwrap_or_default();
        let own = || {
            (zip.as_mut().zip(parts.get(*index)))
                .map(|(zip, part)| xlsx::read_sheet(zip, part, awaits_calculation))
        };
        let (cells, own) = rayon::join(|| read_cells(&mut book, &sheet.name, &known), own);
        let (cells, mut metadata) = (cells?, own.unwrap_or(known));
        metadata
            .merged
            .extend(read_merged_areas(&mut book, &sheet.name));
        drop(cells.claim);
        let mut builder = cells.builder;
        builder.remove(&metadata.uncomputed);
        let mut grid = builder.into_grid()?;
        grid.uncomputed.clone_from(&metadata.uncomputed);
        grid.numbers_as_text = (cells.numbers_as_text.into_iter())
            .map(|(column, row)| (row, column))
            .collect();
        (grid.merged, grid.hidden) = (
            std::mem::take(&mut metadata.merged),
            std::mem::take(&mut metadata.hidden_rows),
        );
        filled.extend((grid.height() > 0).then_some(FilledSheet {
            sheet,
            grid,
            metadata,
            errors: cells.errors,
            has_fractions: cells.has_fractions,
            prices: cells.prices.into_values().collect(),
        }));
    }
    let (mut tables, are_several) = (Vec::new(), filled.len() > 1);
    for filled in &filled {
        let name = &filled.sheet.name;
        let options = request.options.with(|options| {
            options.sheet = (wanted.is_some() || are_several).then(|| name.clone())
        });
        let request = ReadRequest {
            name: if are_several {
                name.trim()
            } else {
                request.name
            },
            options: &options,
            ..*request
        };
        tables.extend(filled.find_tables(&request, &names)?);
        limits::check_table_count(tables.len())?;
    }
    // A command takes the first table, which should not be a cover sheet.
    tables.sort_by_cached_key(|found| is_cover(found, &names));
    Ok(tables)
}

/// Whether a table only introduces the others: by its sheet's name, its size, or by listing the sheets.
fn is_cover(found: &FoundTable, sheets: &[String]) -> bool {
    let (table, own) = (
        &found.table,
        found.options.sheet.as_deref().unwrap_or_default(),
    );
    let lists_sheets = |column: &Column| {
        let is_other = |cell: &str| cell != own && sheets.iter().any(|sheet| sheet == cell);
        (0..column.len()).all(|row| is_other(&column.cell(row)))
    };
    let has_figures = || {
        table
            .columns()
            .iter()
            .any(|column| column.kind().is_number())
    };
    COVER_NAMES.contains(&own.trim().to_lowercase().replace('_', " ").as_str())
        || table.height() == 0
        || table.width() == 1 && table.height() < COVER_ROWS
        || table.height() < sheets.len()
            && table.columns().iter().any(lists_sheets)
            && !has_figures()
}

fn read_cells(
    book: &mut Book,
    name: &str,
    metadata: &SheetMetadata,
) -> Result<SheetCells, Problem> {
    let (mut cells, plain) = (SheetCells::default(), NumberFormat::default());
    if let Sheets::Xlsx(book) = book {
        let mut reader = book.worksheet_cells_reader(name).map_err(damaged)?;
        let number_formats = reader
            .styles()
            .iter()
            .map(|style| {
                style
                    .number_format
                    .as_ref()
                    .map(|format| NumberFormat::of(&format.format_code))
                    .unwrap_or_default()
            })
            .collect_vec();
        while let Some((cell, style)) = reader.next_cell_with_style_id().map_err(damaged)? {
            cells.add(
                cell.get_position(),
                &cell.get_value().clone().into(),
                number_formats.get(style).unwrap_or(&plain),
            )?;
        }
    } else if let Sheets::Xlsb(book) = book {
        let mut reader = book.worksheet_cells_reader(name).map_err(damaged)?;
        while let Some(cell) = reader.next_cell().map_err(damaged)? {
            let value = cell.get_value().clone().into();
            cells.add(cell.get_position(), &value, &plain)?;
        }
    } else {
        let range = book.worksheet_range(name).map_err(damaged)?;
        let (top, left) = range.start().unwrap_or_default();
        range.used_cells().try_for_each(|(row, column, value)| {
            let at = (top + row as u32, left + column as u32);
            let number_format = metadata.number_format(at.0.saturating_add(1), at.1 as usize);
            cells.add(at, value, number_format.unwrap_or(&plain))
        })?;
    }
    Ok(cells)
}

fn read_merged_areas(book: &mut Book, name: &str) -> Vec<Area> {
    let merged = match book {
        Sheets::Xls(book) => book.merge_cells_by_sheet_name(name).unwrap_or_default(),
        Sheets::Xlsb(book) => book.merge_cells_by_sheet_name(name).unwrap_or_default(),
        _ => Vec::new(),
    };
    merged
        .iter()
        .map(|cells| Area {
            rows: cells.start.0 + 1..cells.end.0 + 2,
            columns: cells.start.1 as usize..cells.end.1 as usize + 1,
        })
        .collect()
}

fn sheet_notices(area: &Area, metadata: &SheetMetadata, errors: &[(u32, usize)]) -> Vec<Notice> {
    let within = |cells: &[(u32, usize)], rows: &std::ops::Range<u32>| {
        let inside = cells
            .iter()
            .filter(|(row, column)| rows.contains(row) && area.columns.contains(column));
        Some(
            inside
                .map(|(row, column)| format!("{}{row}", column_letters(*column)))
                .collect_vec(),
        )
        .filter(|cells| !cells.is_empty())
    };
    let errors = within(errors, &area.rows).map(|cells| {
        format!(
            "Found a spreadsheet error in {}, and kept it as written: {}.",
            counted(cells.len(), "cell"),
            listed(cells)
        )
    });
    let uncomputed = within(&metadata.uncomputed, &(area.rows.start..area.rows.end + 1))
        .map(|cells| format!("A formula has no stored result in {}, so it is blank. Open and save the workbook in a spreadsheet to work it out.", listed(cells)));
    let hidden = area
        .columns
        .clone()
        .filter(|column| {
            metadata
                .hidden_columns
                .iter()
                .any(|hidden| hidden.contains(column))
        })
        .map(column_letters)
        .collect_vec();
    let hidden = (!hidden.is_empty()).then(|| {
        format!(
            "The table includes {} hidden on the sheet: {}.",
            counted(hidden.len(), "column"),
            listed(hidden)
        )
    });
    let uncomputed = uncomputed.map(|text| Notice::new(text).about(Oddity::UncomputedFormulas, 1));
    [errors.map(Notice::new), uncomputed, hidden.map(Notice::new)]
        .into_iter()
        .flatten()
        .collect()
}
