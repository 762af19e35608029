//! CSV and its relatives: sniffs the dialect, and tokenizes the text into a grid of cells.

mod aligned;
mod dialect;
mod injection;
mod ragged;
mod simd;
mod sniffer;
mod tokenizer;
mod write;

use std::ops::Range;

use itertools::Itertools;
use rayon::prelude::*;
use reins_script::wording::{capitalised, counted};
use reins_script::{Oddity, Problem};

use crate::format::{FileFormat, OutputFormat, ReadResult, Reader, Writer};
use crate::found::{FoundTable, Notice};
use crate::grid::{Chunk, Grid, RegularRows};
use crate::message::{bad_file, list_numbers};
use crate::options::ReadOptions;
use crate::portion::{Portion, needs_whole_file};
use crate::request::ReadRequest;
use crate::shape::Shape;
use crate::utf8::Utf8;
use crate::{layout, limits};
pub use dialect::Dialect;
use tokenizer::{Records, tokenize};

/// The bytes that one thread reads at a time.
const CHUNK_BYTES: usize = 1 << 20;

pub const FORMAT: FileFormat = FileFormat {
    name: "delimited",
    extensions: &["csv", "tsv", "tab", "txt", "psv", "dat"],
    reader: Reader::Text {
        sniff: |_, _| true,
        read,
    },
    outputs: &[CSV, EXCEL_CSV, TSV],
};
pub const CSV: OutputFormat = OutputFormat {
    name: "csv",
    extensions: &["csv", "txt"],
    writer: Writer::OneTable(write::csv),
};
const EXCEL_CSV: OutputFormat = OutputFormat {
    name: "excel_csv",
    extensions: &["csv"],
    writer: Writer::OneTable(write::excel_csv),
};
const TSV: OutputFormat = OutputFormat {
    name: "tsv",
    extensions: &["tsv"],
    writer: Writer::OneTable(write::tsv),
};

fn read(text: Utf8, request: &ReadRequest) -> ReadResult {
    let (grid, notices) = parse_grid(text, request.options, request.portion)?;
    let mut tables = match grid.height() {
        0 => vec![FoundTable::empty(request)],
        _ => layout::find_tables(&grid, request)?,
    };
    for found in &mut tables {
        found.notices.splice(0..0, notices.iter().cloned());
    }
    Ok(tables)
}

fn parse_grid(
    text: Utf8,
    options: &ReadOptions,
    portion: Option<&Portion>,
) -> Result<(Grid, Vec<Notice>), Problem> {
    let mark = text.len() - text.trim_start_matches('\u{feff}').len();
    if let Some((portion, head)) = portion.and_then(|own| Some((own, own.head.as_ref()?))) {
        let lines = portion.lines_before - head.lines.len() as u32;
        let (start, dialect) = ((mark, lines), (head.dialect.clone(), head.width));
        let (mut grid, mut notices) = parse_dialect(text, start, dialect, options, Some(portion))?;
        notices.extend(ragged::realign(&mut grid, head.width, options));
        return Ok((grid, notices));
    }
    let (stated, start) = stated_delimiter(&text[mark..])
        .map_or((None, mark), |(delimiter, length)| {
            (Some(delimiter), mark + length)
        });
    if options.delimiter.as_deref() == Some(aligned::CHOICE) {
        let uneven = || bad_file("Its columns do not line up. Choose another separator.");
        let lines = aligned::split_on_spaces(&text[start..]).ok_or_else(uneven)?;
        return parse_aligned(text, lines, options);
    }
    let (dialect, width) = sniffer::sniff_dialect(&text, start, stated, options)?;
    let detected = options
        .delimiter
        .is_none()
        .then_some(dialect.delimiter.as_str());
    if let Some("|" | "") = detected
        && let Some(lines) = aligned::split_on_bars(&text[start..])
    {
        return parse_aligned(text, lines, options);
    }
    if let Some(delimiter) = detected.filter(|_| stated.is_none())
        && let Some(lines) = aligned::find_columns(&text[start..], delimiter, width)
    {
        return parse_aligned(text, lines, options);
    }
    let start = (start, u32::from(stated.is_some()));
    let (mut grid, mut notices) = parse_dialect(text, start, (dialect, width), options, portion)?;
    if let Some(lines) = options
        .delimiter
        .is_none()
        .then(|| unwrap_quoted_lines(&grid))
        .flatten()
    {
        let notice = Notice::repair(
            "Each line was wrapped in quotation marks as a whole, and was split inside them.",
        );
        let (grid, mut notices) = self::parse_grid(lines.into(), options, None)?;
        notices.insert(
            0,
            notice.offering(
                "Keep one column",
                options.with(|options| options.delimiter = Some("none".into())),
            ),
        );
        return Ok((grid, notices));
    }
    notices.extend(ragged::realign(&mut grid, width, options));
    Ok((grid, notices))
}

/// Reads the records from the byte `start`, which so many `lines` come before.
fn parse_dialect(
    text: Utf8,
    (start, lines): (usize, u32),
    (dialect, width): (Dialect, usize),
    options: &ReadOptions,
    portion: Option<&Portion>,
) -> Result<(Grid, Vec<Notice>), Problem> {
    let end = portion.map_or(text.len(), |portion| portion.end(&text));
    let (tokenized, reached) = tokenize_chunks(&text, start..end, &dialect, width);
    let is_regular = (tokenized.iter()).all(|own| matches!(own, Tokenized::Regular(_)));
    let sampled = portion
        .is_none_or(|own| own.head.is_none())
        .then_some(start);
    if !is_regular && let Some(escaping) = sniffer::sniff_late_escapes(&text, sampled, &dialect) {
        if sampled.is_none() {
            return Err(needs_whole_file(
                "Only its later rows escape quotation marks with a backslash.",
            ));
        }
        drop(tokenized);
        return parse_dialect(text, (start, lines), (escaping, width), options, portion);
    }
    let (mut grid, mut notices) = build_grid(text, tokenized, lines, options)?;
    if portion.is_some() && reached != end {
        return Err(needs_whole_file(
            "It has both stray quotation marks and cells of several lines.",
        ));
    }
    let is_other_quote = options.quote.is_none() && dialect.quote != Some(b'"');
    if sampled.is_some() && (dialect.is_padded || dialect.has_backslashes || is_other_quote) {
        notices.push(Notice::repair(
            "Spaces after separators, or unusual quotation marks, were left out of the cells.",
        ));
    }
    grid.delimiter = Some(dialect.delimiter.clone());
    grid.batch = portion.map(|portion| (portion.clone(), dialect, width));
    Ok((grid, notices))
}

fn parse_aligned(
    file: Utf8,
    lines: String,
    options: &ReadOptions,
) -> Result<(Grid, Vec<Notice>), Problem> {
    let separated = options.with(|options| {
        (options.delimiter, options.quote) = (Some(aligned::SEPARATOR.into()), Some("none".into()))
    });
    let (mut grid, mut notices) = parse_grid(lines.into(), &separated, None)?;
    (grid.delimiter, grid.original_text) = (Some("|".into()), Some(file));
    let text =
        "The columns are lined up for reading, and the spaces that line them up were left out.";
    let whole = options.with(|options| options.delimiter = Some("none".into()));
    notices.insert(0, Notice::repair(text).offering("Keep one column", whole));
    Ok((grid, notices))
}

/// The lines of a table that a spreadsheet opened as one column, and saved again.
fn unwrap_quoted_lines(grid: &Grid) -> Option<String> {
    if grid.height() < 2 || grid.width != 1 || !grid.is_quoted(0, 0) {
        return None;
    }
    let lines = || (0..grid.height() as u32).map(|row| grid.cell(row, 0));
    let header = grid.cell(0, 0);
    let is_header =
        Shape::of(header) == Shape::Word && !header.contains(", ") && !header.contains("; ");
    let splits_evenly = |delimiter: char| {
        let count = |line: &str| {
            line.split('"')
                .step_by(2)
                .map(|outside| outside.matches(delimiter).count())
                .sum::<usize>()
        };
        count(header) > 0 && lines().map(count).all_equal()
    };
    (is_header && [',', ';', '\t'].into_iter().any(splits_evenly)).then(|| lines().join("\n"))
}

/// Excel's `sep=;` line, and its length.
fn stated_delimiter(text: &str) -> Option<(&str, usize)> {
    let line = &text[..text
        .bytes()
        .take(limits::MOST_COLUMNS)
        .position(|byte| matches!(byte, b'\n' | b'\r'))?];
    let (key, rest) = line.trim_start_matches('"').split_at_checked(4)?;
    let (delimiter, rest) = rest.split_at_checked(1)?;
    let is_stated = key.eq_ignore_ascii_case("sep=")
        && delimiter != "\""
        && rest.trim_matches(['"', ' ', ',', ';', '\t']).is_empty();
    is_stated.then(|| {
        (
            delimiter,
            line.len()
                + if text[line.len()..].starts_with("\r\n") {
                    2
                } else {
                    1
                },
        )
    })
}

enum Tokenized {
    Regular(RegularRows),
    Irregular(Records),
}

/// Reads chunks in parallel, each from a line's start. Where that proves to lie inside a quoted
/// cell, the chunk is read again from the end of the record before it.
/// Also gives where the last record ends.
fn tokenize_chunks(
    text: &str,
    Range { start, end }: Range<usize>,
    dialect: &Dialect,
    width: usize,
) -> (Vec<Tokenized>, usize) {
    let mut cuts = vec![start];
    while let Some(&last) = cuts.last().filter(|last| **last < end) {
        let from = end.min(last + CHUNK_BYTES);
        let line_end = memchr::memchr(b'\n', &text.as_bytes()[from..end]);
        cuts.push(line_end.map_or(end, |at| from + at + 1));
    }
    let read = |bytes: Range<usize>| match simd::tokenize(text, bytes.clone(), dialect, width) {
        Some(regular) => Tokenized::Regular(regular),
        None => Tokenized::Irregular(tokenize(text, bytes, dialect, width)),
    };
    let mut tokenized: Vec<Tokenized> = cuts
        .par_windows(2)
        .map(|cut| read(cut[0]..cut[1]))
        .collect();
    let mut at = start;
    for (tokens, cut) in tokenized.iter_mut().zip(cuts.windows(2)) {
        if cut[0] != at {
            *tokens = Tokenized::Irregular(tokenize(text, at..cut[1], dialect, width));
        }
        at = match tokens {
            Tokenized::Regular(..) => cut[1],
            Tokenized::Irregular(records) if records.too_large.is_some() => break,
            Tokenized::Irregular(records) => records.bytes.end,
        };
    }
    (tokenized, at)
}

fn build_grid(
    text: Utf8,
    tokenized: Vec<Tokenized>,
    mut lines: u32,
    options: &ReadOptions,
) -> Result<(Grid, Vec<Notice>), Problem> {
    let (mut chunks, mut gap) = (Vec::new(), 0);
    let mut add = |mut chunk: Chunk, lines: u32, last_gap: u32| {
        if chunk.len() > 0 {
            chunk.offset_lines(lines, std::mem::take(&mut gap));
            chunks.push(chunk);
        }
        gap += last_gap;
    };
    let (mut stray_quotes, mut swallowed_rows, mut unescaped_formulas) =
        (Vec::new(), Vec::new(), 0);
    for tokens in tokenized {
        let tokens = match tokens {
            Tokenized::Irregular(records) => records,
            Tokenized::Regular(regular) => {
                let count = regular.starts.len() as u32;
                add(Chunk::Regular(regular), lines, 0);
                lines += count;
                continue;
            }
        };
        if let Some(line) = tokens.too_large {
            let place = format!("line {}", lines + line);
            return Err(match tokens.chunk.rows.last() {
                Some(row) if row.cells as usize <= limits::MOST_COLUMNS => {
                    limits::cell_too_long(&place)
                }
                _ => limits::too_large(
                    &format!("{} has too many cells", capitalised(&place)),
                    &counted(limits::MOST_COLUMNS, "column"),
                ),
            });
        }
        add(Chunk::Irregular(tokens.chunk), lines, tokens.last_gap);
        stray_quotes.extend(tokens.stray_quotes.iter().map(|line| lines + line));
        swallowed_rows.extend(tokens.swallowed_rows.iter().map(|line| lines + line));
        unescaped_formulas += tokens.unescaped_formulas;
        lines += tokens.lines;
    }
    let mut grid = Grid::new(text, chunks);
    grid.last_gap = gap;
    let mut notices = Vec::new();
    if !stray_quotes.is_empty() {
        notices.push(Notice::repair(format!(
            "A quotation mark on {} does not close its cell, and was kept as text.",
            list_numbers("line", stray_quotes)
        )));
    }
    if !swallowed_rows.is_empty() {
        let text = format!(
            "A quoted cell on {} takes in further lines that look like rows of their own.",
            list_numbers("line", swallowed_rows)
        );
        notices.push(Notice::new(text).about(Oddity::SwallowedRows, 1).offering(
            "Read quotation marks as text",
            options.with(|options| options.quote = Some("none".into())),
        ));
    }
    if unescaped_formulas > 0 {
        let cells = counted(unescaped_formulas, "cell");
        notices.push(Notice::repair(format!("Removed from {cells} the marks that only make a spreadsheet treat a cell as text, as in '=1 or =\"007\".")));
    }
    Ok((grid, notices))
}
