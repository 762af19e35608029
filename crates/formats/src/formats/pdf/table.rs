//! Finds a table among lines of text, by the white space that runs down between its columns.

use std::ops::Range;

use itertools::Itertools;

use super::text::{Line, Piece};

/// A line this many letters' heights from the table is no part of it.
const FAR: f64 = 2.6;

/// From left to right.
#[derive(Default, Clone)]
struct Columns(Vec<Range<f64>>);

impl Columns {
    fn under(&self, piece: &Piece) -> Range<usize> {
        self.0.partition_point(|it| it.end <= piece.left)
            ..self.0.partition_point(|it| it.start < piece.right)
    }

    fn fit(&self, line: &Line) -> bool {
        line.pieces.iter().all(|piece| self.under(piece).len() <= 1)
    }

    /// Widens the columns to a line, and adds those that are new.
    fn take_in(&mut self, line: &Line) {
        for piece in &line.pieces {
            match self.under(piece) {
                none if none.is_empty() => self.0.insert(none.start, piece.left..piece.right),
                one => {
                    self.0[one.start] = self.0[one.start].start.min(piece.left)
                        ..self.0[one.start].end.max(piece.right)
                }
            }
        }
    }

    fn cells(&self, line: &Line) -> Vec<String> {
        let mut cells = vec![String::new(); self.0.len()];
        line.pieces.iter().for_each(|piece| {
            append(
                &mut cells[self.under(piece).start.min(self.0.len() - 1)],
                &piece.text,
            )
        });
        cells
    }
}

fn append(cell: &mut String, text: &str) {
    cell.extend((!cell.is_empty() && !text.is_empty()).then_some(' '));
    cell.push_str(text);
}

/// A line that was broken after a hyphen had no space there.
fn append_line(cell: &mut String, text: &str) {
    match cell.strip_suffix('-') {
        Some(start) if start.ends_with(char::is_alphanumeric) => cell.push_str(text),
        _ => append(cell, text),
    }
}

fn is_figure(text: &str) -> bool {
    text.chars().filter(char::is_ascii_digit).count() * 2 > text.chars().count()
}

/// As the lines of one row do, where its cells are centred on it.
fn overlap(a: &Line, b: &Line) -> bool {
    (a.y - b.y).abs() < 0.8 * a.size
}

/// The lines of one page from its first full row to its last, with those that go on from them.
fn extent(page: &[Line], columns: &Columns, least: usize) -> Range<usize> {
    let is_full = |line: &Line| line.pieces.len() >= least && columns.fit(line);
    let Some((first, last)) = page.iter().positions(is_full).minmax().into_option() else {
        return 0..0;
    };
    let goes_on = |at: usize, from: usize| {
        let own = &page[at];
        let is_inside = own
            .pieces
            .iter()
            .all(|piece| columns.under(piece).len() == 1);
        (own.y - page[from].y).abs() < if own.pieces.len() > 1 { FAR } else { 1.4 } * own.size
            && (is_inside || overlap(own, &page[from]))
    };
    let above = (0..first)
        .rev()
        .take_while(|at| goes_on(*at, at + 1))
        .count();
    first - above
        ..last
            + 1
            + (last + 1..page.len())
                .take_while(|at| goes_on(*at, at - 1))
                .count()
}

/// A line with nothing in the first column and no figure is the rest of the nearest row's text.
fn to_rows(lines: &[Line], columns: &Columns) -> Vec<Vec<String>> {
    let mut cells = lines.iter().map(|line| columns.cells(line)).collect_vec();
    let is_row = |at: usize| {
        let own = &cells[at];
        lines[at].pieces.len() > 1 && (!own[0].is_empty() || own.iter().any(|it| is_figure(it)))
            || lines[at].pieces.len() * 2 > own.len()
    };
    // Of lines that overlap, the middle one or the fullest stands for their row.
    let beside = |at: usize| {
        let near = at.saturating_sub(1)..lines.len().min(at + 2);
        near.filter(move |it| overlap(&lines[*it], &lines[at]))
    };
    let rank = |at: usize| (beside(at).count(), lines[at].pieces.len());
    let is_beside_fuller = |at: usize| beside(at).any(|it| rank(it) > rank(at));
    let rows = (0..lines.len())
        .filter(|at| is_row(*at) && !is_beside_fuller(*at))
        .collect_vec();
    let is_close = |at: usize| lines[at + 1].y - lines[at].y < 1.45 * lines[at].size;
    let owner = |at: usize| {
        let next = rows.partition_point(|row| *row < at);
        let above = next.checked_sub(1).map(|it| rows[it]).filter(|row| {
            (*row..at).all(is_close) && (cells[at][0].is_empty() || !is_figure(&cells[*row][0]))
        });
        let below = rows
            .get(next)
            .copied()
            .filter(|row| (at..*row).all(is_close));
        // Text starts above its row only where the row's cells are centred on it.
        let is_centred = |row: &usize| {
            lines[*row].y - lines[row - 1].y < 0.9 * lines[*row].size
                || above.is_none() && cells[at][0].is_empty()
        };
        let is_nearer = |row: &usize| {
            *row == at
                || is_centred(row)
                    && above
                        .is_none_or(|it| lines[*row].y - lines[at].y < lines[at].y - lines[it].y)
        };
        below.filter(is_nearer).or(above).unwrap_or(at)
    };
    let owners = (0..lines.len()).map(owner).collect_vec();
    let mut merged: Vec<Vec<String>> = Vec::new();
    for (at, own) in cells.drain(..).enumerate() {
        match merged.last_mut().filter(|_| owners[at - 1] == owners[at]) {
            Some(row) => row
                .iter_mut()
                .zip(&own)
                .for_each(|(cell, text)| append_line(cell, text)),
            None => merged.push(own),
        }
    }
    merged
}

/// A heading may stand beside its figures, and not over them.
fn join_headings(rows: &mut [Vec<String>]) {
    let mut at = 1;
    while let Some(header) = rows.first().filter(|it| at < it.len()) {
        let is_bare = |at: usize| {
            rows.iter()
                .all(|row| row[at].is_empty() || row[at] == header[at])
        };
        let is_split = |heading: usize, body: usize| is_bare(heading) && header[body].is_empty();
        if is_split(at - 1, at) || is_split(at, at - 1) {
            for row in rows.iter_mut() {
                let text = row.remove(at);
                append(&mut row[at - 1], &text);
            }
        }
        at += 1;
    }
}

/// Takes the lines of the largest table, over all pages, and gives its rows.
pub fn take_table(lines: &mut Vec<Line>) -> Option<Vec<Vec<String>>> {
    let counts = lines
        .iter()
        .map(|line| line.pieces.len())
        .filter(|count| *count > 1)
        .counts();
    let (usual, _) = counts
        .into_iter()
        .filter(|(_, lines)| *lines > 1)
        .max_by_key(|(count, lines)| (count * lines, *count))?;
    let full = lines
        .iter()
        .filter(|line| line.pieces.len() == usual)
        .collect_vec();
    // Of a few lines, the one that most others agree with starts the columns.
    let start = |line: &&Line| Columns(line.pieces.iter().map(|it| it.left..it.right).collect());
    let agrees = |columns: &Columns, line: &Line| {
        line.pieces
            .iter()
            .all(|piece| columns.under(piece).len() == 1)
    };
    let mut columns = full
        .iter()
        .step_by(full.len().div_ceil(9))
        .map(start)
        .max_by_key(|it| full.iter().filter(|line| agrees(it, line)).count())?;
    let least = (usual - 1).max(2) + usize::from(usual == 3);
    for line in lines
        .iter()
        .filter(|line| line.pieces.len() >= least)
        .sorted_by_key(|line| line.pieces.len() != usual)
    {
        if columns.fit(line) {
            columns.take_in(line);
        }
    }
    let (mut rows, mut taken, mut start) = (Vec::new(), vec![false; lines.len()], 0);
    for page in lines.chunk_by(|a, b| a.page == b.page) {
        let within = extent(page, &columns, least);
        rows.extend(to_rows(&page[within.clone()], &columns));
        taken[start + within.start..start + within.end].fill(true);
        start += page.len();
    }
    let mut taken = taken.into_iter();
    let own = lines
        .extract_if(.., |_| taken.next() == Some(true))
        .collect_vec();
    // What stands on every page in the same words is its head or foot.
    let words = |row: &Vec<String>| {
        row.concat()
            .replace(|letter: char| letter.is_ascii_digit(), "")
    };
    let pages = own.iter().map(|line| line.page).dedup().count();
    if pages > 1
        && rows.len() <= 2 * pages
        && rows.iter().map(words).unique().count() * pages <= rows.len()
    {
        let next = take_table(lines);
        lines.extend(own);
        lines.sort_by(|a, b| a.page.cmp(&b.page).then(a.y.total_cmp(&b.y)));
        return next;
    }
    join_headings(&mut rows);
    (rows.len() > 1).then_some(rows)
}
