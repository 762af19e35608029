//! Tables that were laid out for the eye: drawn with bars and dashes, or lined up with spaces.

use std::ops::Range;

use itertools::Itertools;

/// What stands between the cells of a table once its layout is taken away.
pub const SEPARATOR: &str = "\u{1f}";
/// Longer lines are not meant to be looked at.
const LONGEST_LINE: usize = 2000;

/// The choice of separator that splits where spaces line up.
pub const CHOICE: &str = "aligned";

fn start(text: &str) -> &str {
    &text[..text.floor_char_boundary(LONGEST_LINE * 3)]
}

/// The lines with `SEPARATOR` between bare cells, if the table is drawn.
pub fn drawn(text: &str) -> Option<String> {
    let top = start(text).lines().filter(|line| !line.trim().is_empty());
    (top.take(3).tuple_windows())
        .any(|(header, rule)| header.contains('|') && is_rule(rule))
        .then(|| text.lines().map(between_bars).join("\n"))
}

fn is_rule(line: &str) -> bool {
    line.contains("--") && line.bytes().all(|byte| b"-+|: ".contains(&byte))
}

/// As Markdown and the shells of databases write a row.
fn between_bars(line: &str) -> String {
    if is_rule(line) {
        return line.to_owned();
    }
    let line = line.trim().replace("\\|", "\0");
    let inner = line
        .strip_prefix('|')
        .and_then(|rest| rest.strip_suffix('|'));
    let mut cells = inner.unwrap_or(&line).split('|').map(str::trim);
    cells.join(SEPARATOR).replace('\0', "|")
}

/// Columns are where two or more spaces run through every line, and the first line names them all.
pub fn lined_up(text: &str) -> Option<String> {
    start(text)
        .lines()
        .next()?
        .trim()
        .contains("  ")
        .then_some(())?;
    let mut inked = vec![false; LONGEST_LINE];
    for line in text.lines() {
        for (at, letter) in line.chars().enumerate() {
            *inked.get_mut(at)? |= letter != ' ';
        }
    }
    let join = |left: Range<usize>, right: Range<usize>| match right.start - left.end {
        0 | 1 => Ok(left.start..right.end),
        _ => Err((left, right)),
    };
    let places = inked.iter().positions(|is_inked| *is_inked);
    let columns = places.map(|at| at..at + 1).coalesce(join).collect_vec();
    let cells = |line: &str| {
        let letters = line.chars().collect_vec();
        let cell = |column: &Range<usize>| {
            let within = letters.iter().take(column.end).skip(column.start);
            within.collect::<String>().trim().to_owned()
        };
        columns.iter().map(cell).collect_vec()
    };
    let is_full = |line: &&str| cells(line).iter().all(|cell| !cell.is_empty());
    let is_table = columns.len() > 1
        && text.lines().next().iter().all(is_full)
        && text.lines().filter(is_full).nth(2).is_some();
    is_table.then(|| {
        text.lines()
            .map(|line| cells(line).join(SEPARATOR))
            .join("\n")
    })
}
