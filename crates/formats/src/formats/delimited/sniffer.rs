//! Sniffs the dialect: the delimiter and quoting that make the start of a file most like a table.

use std::cmp::Reverse;

use itertools::Itertools;
use reins_script::Problem;

use super::dialect::Dialect;
use super::tokenizer::{Records, tokenize};
use crate::layout::count_comment_lines;
use crate::message::bad_file;
use crate::options::ReadOptions;
use crate::shape::{Shape, parse_number};

const SAMPLE_LINES: usize = 300;
/// So many lines on each side are the sample for something that shows only late.
const NEIGHBOURS: usize = 5;
const SAMPLE_BYTES: usize = 1 << 18;
/// With how readily each is believed. The last few are also common inside cells.
const DELIMITERS: &[(&str, f64)] = &[
    ("\t", 1.02),
    (",", 1.0),
    (";", 1.0),
    ("|", 0.98),
    ("\u{1f}", 1.0),
    ("\u{1}", 1.0),
    ("¦", 0.9),
    ("^", 0.7),
    ("~", 0.7),
    (":", 0.5),
    (" ", 0.5),
];
const NAMES: &[(&str, &str)] = &[
    ("tab", "\t"),
    ("\\t", "\t"),
    ("space", " "),
    ("comma", ","),
    ("semicolon", ";"),
    ("pipe", "|"),
    ("none", ""),
];

/// The start of the file, read in one dialect.
struct Candidate<'a> {
    text: &'a str,
    dialect: Dialect,
    records: Records,
    /// The usual number of cells in a row.
    width: usize,
}

/// The dialect of the text from `start`, and the usual number of cells in a row.
pub fn sniff_dialect(
    text: &str,
    start: usize,
    stated: Option<&str>,
    options: &ReadOptions,
) -> Result<(Dialect, usize), Problem> {
    let chosen = options.delimiter.as_deref().map(|name| {
        NAMES
            .iter()
            .find(|(known, _)| known.eq_ignore_ascii_case(name))
            .map_or(name, |pair| pair.1)
    });
    if chosen.is_some_and(|delimiter| delimiter.contains(['\n', '\r', '"'])) {
        return Err(bad_file(
            "A line break or a quotation mark cannot be the separator.",
        ));
    }
    let quote = match options.quote.as_deref().map(str::as_bytes) {
        None => None,
        Some(b"none" | b"") => Some(None),
        Some([mark]) if mark.is_ascii_punctuation() => Some(Some(*mark)),
        Some(_) => {
            return Err(bad_file(
                "The quotation mark must be one sign, such as \" or ', or “none”.",
            ));
        }
    };
    let lines = || text[start..].split_inclusive('\n');
    let comments = count_comment_lines(lines().map(str::trim_end));
    let start = start + lines().take(comments).map(str::len).sum::<usize>();
    let end = sample_end(text, start);
    let sample = &text[start..end];
    let candidate = |delimiter: &str| {
        let dialects = quoting_variants(sample, delimiter, quote, chosen.is_none());
        pick_best(
            dialects
                .into_iter()
                .map(|dialect| Candidate::new(text, start..end, dialect))
                .map(|candidate| (candidate.score(), candidate)),
        )
    };
    let found = match chosen.or(stated) {
        Some(delimiter) => candidate(delimiter),
        None => {
            let present = DELIMITERS
                .iter()
                .filter(|(delimiter, _)| sample.contains(delimiter));
            let candidates = present.filter_map(|(delimiter, prior)| {
                let (score, candidate) = candidate(delimiter)?;
                let score = if candidate.is_tabbed() {
                    score * 2.0
                } else {
                    score
                };
                (candidate.is_table() && (*prior > 0.8 || candidate.is_evident()))
                    .then_some((score * prior, candidate))
            });
            pick_best(candidates).or_else(|| candidate(""))
        }
    };
    Ok(
        found.map_or((Dialect::separated_by(","), 0), |(_, candidate)| {
            (candidate.dialect, candidate.width)
        }),
    )
}

/// The dialect with backslashes, if the text's first `\"` lies beyond the sample and calls for them.
/// `start` is where that sample was taken, if this text had one.
pub fn sniff_late_escapes(text: &str, start: Option<usize>, dialect: &Dialect) -> Option<Dialect> {
    let mark = [b'\\', dialect.quote.filter(|_| !dialect.has_backslashes)?];
    let at = memchr::memmem::find(text.as_bytes(), &mark)?;
    let (before, after) = text.as_bytes().split_at(at);
    let from = (memchr::memrchr_iter(b'\n', before).nth(NEIGHBOURS)).map_or(0, |end| end + 1);
    let to = (memchr::memchr_iter(b'\n', after).nth(NEIGHBOURS)).map_or(text.len(), |end| at + end);
    let escaping = Dialect {
        has_backslashes: true,
        ..dialect.clone()
    };
    let score = |dialect: &Dialect| Candidate::new(text, from..to, dialect.clone()).score();
    (start.is_none_or(|start| at >= sample_end(text, start)) && score(&escaping) > score(dialect))
        .then_some(escaping)
}

/// The first of the highest scores.
fn pick_best<'a>(
    candidates: impl Iterator<Item = (f64, Candidate<'a>)>,
) -> Option<(f64, Candidate<'a>)> {
    candidates.reduce(|best, next| if next.0 > best.0 { next } else { best })
}

fn sample_end(text: &str, start: usize) -> usize {
    let ends = memchr::memchr2_iter(b'\n', b'\r', &text.as_bytes()[start..]).enumerate();
    let mut ends =
        ends.skip_while(|(lines, at)| *lines < SAMPLE_LINES && (*at < SAMPLE_BYTES || *lines < 4));
    ends.next().map_or(text.len(), |(_, at)| start + at)
}

/// The ways of quoting and padding that the sample gives any sign of, the usual one first.
fn quoting_variants(
    sample: &str,
    delimiter: &str,
    quote: Option<Option<u8>>,
    may_pad: bool,
) -> Vec<Dialect> {
    let mut usual = Dialect::separated_by(delimiter);
    usual.quote = quote.unwrap_or(usual.quote);
    let is_padded = |line: &str| {
        // Every other piece lies outside quotes.
        let outside = line
            .trim_end()
            .trim_end_matches(delimiter)
            .split('"')
            .step_by(2);
        let has_space = |after: &str| after.starts_with(' ');
        let bare = outside
            .clone()
            .flat_map(|piece| piece.split(delimiter).skip(1));
        // Writers that pad their cells leave out the space before a quote.
        let unquoted = outside.map(|piece| piece.strip_suffix(delimiter).unwrap_or(piece));
        let mut unquoted = unquoted.flat_map(|piece| piece.split(delimiter).skip(1));
        bare.clone().all(has_space) || bare.clone().any(has_space) && unquoted.all(has_space)
    };
    if may_pad && !delimiter.trim().is_empty() {
        let lines = sample
            .split(['\n', '\r'])
            .filter(|line| line.contains(delimiter))
            .collect_vec();
        let padded = lines.iter().filter(|line| is_padded(line)).count();
        usual.is_padded =
            lines.first().is_some_and(|line| is_padded(line)) && padded * 10 >= lines.len() * 8;
    }
    let mut dialects = vec![usual.clone()];
    if !usual.is_padded && !delimiter.is_empty() && sample.contains(&format!("{delimiter} \"")) {
        dialects.push(Dialect {
            is_padded: true,
            ..usual.clone()
        });
    }
    let wraps = |mark: &str| {
        sample.contains(&format!(
            "{delimiter}{}{mark}",
            if usual.is_padded { " " } else { "" }
        )) || sample.starts_with(mark)
    };
    if quote.is_none() && !delimiter.is_empty() && wraps("'") {
        dialects.push(Dialect {
            quote: Some(b'\''),
            ..usual.clone()
        });
    }
    let escaping = dialects.iter().filter(|dialect| {
        dialect
            .quote
            .is_some_and(|quote| sample.contains(&format!("\\{}", char::from(quote))))
    });
    let escaping = escaping
        .map(|dialect| Dialect {
            has_backslashes: true,
            ..dialect.clone()
        })
        .collect_vec();
    dialects.extend(escaping);
    dialects
}

impl<'a> Candidate<'a> {
    fn new(text: &'a str, bytes: std::ops::Range<usize>, dialect: Dialect) -> Candidate<'a> {
        let usual = |records: &Records| {
            let counts = records
                .chunk
                .rows
                .iter()
                .map(|row| row.cells as usize)
                .filter(|cells| *cells > 1)
                .counts();
            counts
                .into_iter()
                .max_by_key(|(cells, rows)| {
                    (
                        *rows,
                        Reverse(
                            records
                                .chunk
                                .rows
                                .iter()
                                .position(|row| row.cells as usize == *cells),
                        ),
                    )
                })
                .map_or(1, |(cells, _)| cells)
        };
        let mut records = tokenize(text, bytes.clone(), &dialect, 0);
        let width = usual(&records);
        if !records.stray_quotes.is_empty() {
            records = tokenize(text, bytes, &dialect, width);
        }
        Candidate {
            text,
            dialect,
            records,
            width,
        }
    }

    fn cells(&self, row: usize) -> impl Iterator<Item = &str> {
        let chunk = &self.records.chunk;
        chunk
            .spans(row)
            .iter()
            .map(|span| span.text(self.text, &chunk.own))
    }

    fn share_of_rows(&self, fits: impl Fn(usize) -> bool) -> f64 {
        let rows = self.records.chunk.rows.len();
        (0..rows).filter(|row| fits(*row)).count() as f64 / rows.max(1) as f64
    }

    /// How many cells of a row are numbers, dates or the like.
    fn count_values(&self, row: usize) -> usize {
        let is_value = |cell: &&str| Shape::of(cell).value_class().is_some();
        self.cells(row).filter(is_value).count()
    }

    fn width_of(&self, row: usize) -> usize {
        self.records.chunk.rows[row].cells as usize
    }

    /// High when rows are equally long, and cells hold no remains of quoting or of another separator.
    fn score(&self) -> f64 {
        let even = self.share_of_rows(|row| self.width_of(row) == self.width);
        let split = self.share_of_rows(|row| self.width_of(row) > 1);
        let cells =
            (0..self.records.chunk.rows.len().min(50)).flat_map(|row| self.cells(row).take(100));
        let (mess, count) = cells.fold((0.0, 1.0), |(mess, count), cell| {
            (mess + self.cell_penalty(cell), count + 1.0)
        });
        let repaired =
            self.records.stray_quotes.len() as f64 / self.records.chunk.rows.len().max(1) as f64;
        let breadth = 1.0 - 0.2 / self.width as f64;
        (even + split * 0.5 + 0.01) * (1.0 - 0.6 * mess / count) * (1.0 - 0.4 * repaired) * breadth
    }

    fn cell_penalty(&self, cell: &str) -> f64 {
        let cell = cell.trim();
        let has_other = |mark: &str| {
            mark != self.dialect.delimiter
                && cell
                    .match_indices(mark)
                    .any(|(at, _)| !cell[at + 1..].starts_with(' '))
        };
        let is_wrapped =
            |mark: char| cell.len() > 1 && cell.starts_with(mark) && cell.ends_with(mark);
        let is_torn =
            cell.starts_with('"') != cell.ends_with('"') && cell.matches('"').count() % 2 == 1;
        // Double quotes are the rule, so finding them around a cell says less than apostrophes do.
        if is_torn
            || is_wrapped('\'')
            || is_wrapped('"') && self.dialect.quote != Some(b'"')
            || has_other("\t")
        {
            1.0
        } else if has_other(";") || has_other("|") || has_other(",") && parse_number(cell).is_none()
        {
            0.6
        } else {
            0.0
        }
    }

    /// Whether this is a table at all, rather than one column whose cells hold the separator.
    fn is_table(&self) -> bool {
        let rows = self.records.chunk.rows.len();
        let Some(first) = (0..rows).find(|row| self.width_of(*row) > 1) else {
            return false;
        };
        if first == 0 {
            return true;
        }
        let last = (0..rows)
            .rfind(|row| self.width_of(*row) > 1)
            .unwrap_or(first);
        let line = |row: usize| {
            self.cells(row)
                .join(if self.dialect.is_padded { ", " } else { "," })
        };
        let is_comma = self.dialect.delimiter == ",";
        let is_one_value = |row: usize| {
            matches!(
                Shape::of(&line(row)),
                Shape::Number | Shape::Year | Shape::Temporal | Shape::Missing
            )
        };
        if is_comma && (first..=last).filter(|row| is_one_value(*row)).count() * 2 > last - first {
            return false;
        }
        // Lines without the separator are then titles, so what follows must look like a table.
        let even = (first..=last)
            .filter(|row| self.width_of(*row) == self.width)
            .count();
        let has_value = |row: usize| self.count_values(row) > 0;
        let is_headed = !has_value(first) && first < last && has_value(first + 1);
        let is_set_off = self.records.chunk.rows[first].gap > 0;
        let is_prose =
            self.dialect.is_padded || self.cells(first).skip(1).all(|cell| cell.starts_with(' '));
        let is_regular =
            even >= 2 && even * 10 >= (last + 1 - first) * 7 && even * 2 >= rows - first;
        let is_name = |title: &str| {
            !title.contains([' ', '#'])
                && (self.width == 2
                    || self.dialect.delimiter == "|"
                    || title.starts_with(char::is_lowercase))
        };
        let is_list = first == 1 && self.cells(0).all(is_name);
        // Many notes around a table say nothing against its names over two rows of values.
        let has_body = |row: usize| {
            let is_record = |below: usize| {
                self.width_of(below) == self.width_of(row)
                    && has_value(below)
                    && !is_one_value(below)
            };
            let is_label = |cell: &str| !cell.starts_with(' ') && Shape::of(cell) != Shape::Number;
            self.width_of(row) > 1
                && self.cells(row).all(is_label)
                && is_record(row + 1)
                && is_record(row + 2)
        };
        // Prose has a space after its commas too, but is not mostly numbers.
        let is_figures =
            |row: usize| self.width_of(row) > 2 && self.count_values(row) + 1 >= self.width_of(row);
        let is_credible = !self.dialect.is_padded || self.share_of_rows(is_figures) > 0.5;
        !is_list && is_credible && (first..rows.saturating_sub(2)).any(has_body)
            || is_headed && even >= 2 && (is_regular || !is_prose)
            || is_set_off && (is_regular || first == last)
            || is_regular && !is_prose && (!is_list || self.dialect.delimiter == "\t")
    }

    /// For separators that text is full of: every row agrees, and there are values under names.
    fn is_evident(&self) -> bool {
        let rows = self.records.chunk.rows.len();
        let is_one_value = |row: usize| {
            Shape::of(&self.cells(row).join(&self.dialect.delimiter))
                .value_class()
                .is_some()
        };
        let needed = if self.dialect.is_aligned() {
            self.width.div_ceil(2).max(2)
        } else {
            1
        };
        // R quotes every name, and gives the column of row names none.
        let quoted = format!("\"{}\"", self.cells(0).join("\" \""));
        let is_from_r = self.width_of(0) > 1 && self.text.lines().next() == Some(&quoted);
        rows >= 2
            && (usize::from(is_from_r)..rows).all(|row| self.width_of(row) == self.width)
            && (is_from_r
                || (1..rows.min(20))
                    .all(|row| self.count_values(row) >= needed && !is_one_value(row)))
    }

    /// Whether tabs split every line alike, the header too. Commas are then the cells' own, however many.
    fn is_tabbed(&self) -> bool {
        const EDGES: [char; 4] = [',', ';', '|', '"'];
        let is_whole = |cell: &str| !cell.is_empty() && cell.trim_matches(EDGES) == cell;
        self.dialect.delimiter == "\t"
            && self.width > 1
            && self.share_of_rows(|row| self.width_of(row) == self.width) == 1.0
            && self.cells(0).map(str::trim).all(is_whole)
    }
}
