//! Tables that were laid out for the eye: drawn with bars and dashes, or lined up with spaces.

use std::ops::Range;

use itertools::Itertools;

/// What stands between the cells of a table once its layout is taken away.
pub const SEPARATOR: &str = "\u{1f}";
/// Longer lines are not meant to be looked at.
const LONGEST_LINE: usize = 2000;

/// How far down, under titles and comments, a table is looked for.
const DEEPEST: usize = 100;
const BARS: [char; 4] = ['|', '│', '┆', '║'];

/// The choice of separator that splits where spaces line up.
pub const CHOICE: &str = "aligned";

fn sample(text: &str) -> &str {
    &text[..text.floor_char_boundary(LONGEST_LINE * 3)]
}

/// The lines with `SEPARATOR` between bare cells, if the table is drawn.
pub fn split_on_bars(text: &str) -> Option<String> {
    let top = sample(text).lines().filter(|line| !line.trim().is_empty());
    (top.take(4).tuple_windows())
        .any(|(header, rule)| header.contains(BARS) && is_rule(rule))
        .then(|| text.lines().map(split_line_on_bars).join("\n"))
}

fn is_rule(line: &str) -> bool {
    let is_drawn = |sign: char| "-+|: ".contains(sign) || ('─'..='╿').contains(&sign);
    ["--", "──", "══"]
        .iter()
        .any(|dashes| line.contains(dashes))
        && line.chars().all(is_drawn)
}

/// As Markdown and the shells of databases write a row.
fn split_line_on_bars(line: &str) -> String {
    if is_rule(line) {
        return line.replace(|sign: char| !sign.is_ascii(), "-");
    }
    let line = line.trim().replace("\\|", "\0");
    let inner = line
        .strip_prefix(BARS)
        .and_then(|rest| rest.strip_suffix(BARS));
    // Among drawn bars, a typed one belongs to its cell.
    let bars = &BARS[usize::from(line.starts_with(&BARS[1..]))..];
    let mut cells = inner.unwrap_or(&line).split(bars).map(str::trim);
    cells.join(SEPARATOR).replace('\0', "|")
}

/// The columns that a line such as `---- ------ --` gives under a header.
fn ruled_columns(line: &str) -> Option<Vec<Range<usize>>> {
    let is_drawn = line.len() <= LONGEST_LINE
        && line.contains(' ')
        && line.trim_end().chars().all(|sign| "-= ".contains(sign));
    let places = line.match_indices(['-', '=']).map(|(at, _)| at..at + 1);
    let join = |left: Range<usize>, right: Range<usize>| match left.end == right.start {
        true => Ok(left.start..right.end),
        false => Err((left, right)),
    };
    let columns = places.take_while(|_| is_drawn).coalesce(join).collect_vec();
    (columns.len() > 1 && columns.iter().all(|column| column.len() > 1)).then_some(columns)
}

/// The lines with `SEPARATOR` between their cells, if a rule gives the widths. A line with
/// letters between the columns is a title or a note, and stays whole.
fn split_under_rule(text: &str) -> Option<String> {
    let mut top = sample(text).lines().take(DEEPEST).tuple_windows();
    let (header, mut columns) =
        top.find_map(|(header, rule)| Some((header, ruled_columns(rule)?)))?;
    columns.last_mut()?.end = usize::MAX;
    columns[0].start = 0;
    let cells = |line: &str| {
        let letters = line.chars().collect_vec();
        let within = |from: usize, to: usize| {
            letters
                .iter()
                .take(to)
                .skip(from)
                .collect::<String>()
                .trim()
                .to_owned()
        };
        let fits = columns
            .iter()
            .tuple_windows()
            .all(|(left, right)| within(left.end, right.start).is_empty());
        fits.then(|| {
            columns
                .iter()
                .map(|column| within(column.start, column.end))
                .collect_vec()
        })
    };
    cells(header).filter(|names| names[1..].iter().all(|name| !name.is_empty()))?;
    let line = |line: &str| cells(line).map_or(line.to_owned(), |cells| cells.join(SEPARATOR));
    // A rule that is only roughly drawn cuts through the rows.
    let cut = text
        .lines()
        .filter(|line| cells(line).is_none())
        .collect_vec();
    let are_notes =
        cut.len() * 3 < text.lines().count() && cut.iter().all(|line| !line.trim().contains("  "));
    are_notes.then(|| text.lines().map(line).join("\n"))
}

/// The titles and comments above the first three lines that have wide gaps, and the lines from there.
fn split_off_preamble(text: &str) -> Option<(&str, &str)> {
    let lines = text.split_inclusive('\n').take(DEEPEST).collect_vec();
    let is_top = |three: &[&str]| {
        let has_gap = |line: &&str| line.trim().contains("  ");
        has_gap(&three[0]) && three[1..].iter().any(has_gap) && !three[1].starts_with('#')
    };
    let top = lines.windows(3).position(is_top).unwrap_or(0);
    let (titles, text) = text.split_at(lines[..top].iter().map(|line| line.len()).sum());
    (lines.get(top)?.trim().contains("  ")).then_some((titles, text))
}

/// Like `split_on_spaces`, unless the delimiter that was sniffed, with so many cells, explains the file.
pub fn find_columns(text: &str, delimiter: &str, width: usize) -> Option<String> {
    if let Some(ruled) = split_under_rule(text) {
        return Some(ruled);
    }
    let (titles, table) = split_off_preamble(sample(text))?;
    // One word over names with doubled spaces is their header.
    if titles.split_whitespace().count() == 1 && !table.contains(|c: char| c.is_ascii_digit()) {
        return None;
    }
    let mut lines = table
        .lines()
        .filter(|line| !line.trim().is_empty() && !is_rule(line));
    let is_explained = match delimiter {
        "" => false,
        " " => lines
            .take(DEEPEST)
            .all(|line| line.split_whitespace().count() == width),
        _ => lines.next()?.contains(delimiter),
    };
    (!is_explained).then(|| split_at_gaps(text))?
}

/// The lines with `SEPARATOR` between their cells, if those are lined up.
pub fn split_on_spaces(text: &str) -> Option<String> {
    split_under_rule(text).or_else(|| split_at_gaps(text))
}

/// Columns are where two spaces run through every line, or one does between two names and most
/// lines have more. The first line names all, or all but one.
fn split_at_gaps(text: &str) -> Option<String> {
    let (titles, text) = split_off_preamble(text)?;
    let (mut inked, mut padded, mut height) = (vec![false; LONGEST_LINE], vec![0; LONGEST_LINE], 0);
    for line in text.lines().filter(|line| !line.trim().is_empty()) {
        let letters = line.chars().collect_vec();
        for (at, letter) in letters.iter().enumerate() {
            *inked.get_mut(at)? |= *letter != ' ';
            let is_space = |at: usize| letters.get(at) == Some(&' ');
            padded[at] += usize::from(is_space(at.wrapping_sub(1)) || is_space(at + 1));
        }
        height += 1;
    }
    let header = text.lines().next()?.chars().collect_vec();
    let is_named = |column: &Range<usize>| {
        header
            .iter()
            .take(column.end)
            .skip(column.start)
            .any(|letter| *letter != ' ')
    };
    let join_within = |gap: usize| {
        let (is_named, padded) = (&is_named, &padded);
        move |left: Range<usize>, right: Range<usize>| {
            let is_edge = padded[left.end] * 2 > height && is_named(&left) && is_named(&right);
            match right.start - left.end {
                0 => Ok(left.start..right.end),
                own if own <= gap && !is_edge => Ok(left.start..right.end),
                _ => Err((left, right)),
            }
        }
    };
    let places = inked
        .iter()
        .positions(|is_inked| *is_inked)
        .map(|at| at..at + 1);
    let columns = places
        .coalesce(join_within(0))
        .coalesce(join_within(1))
        .collect_vec();
    let cells = |line: &str| {
        let letters = line.chars().collect_vec();
        let cell = |column: &Range<usize>| {
            let within = letters.iter().take(column.end).skip(column.start);
            within.collect::<String>().trim().to_owned()
        };
        columns.iter().map(cell).collect_vec()
    };
    let is_full = |line: &&str| {
        let filled = cells(line).iter().filter(|cell| !cell.is_empty()).count();
        filled >= 2.max(columns.len() - 1)
    };
    let is_table = columns.len() > 1
        && text.lines().next().iter().all(is_full)
        && text.lines().filter(is_full).nth(2).is_some();
    let rows = text.lines().map(|line| cells(line).join(SEPARATOR));
    is_table.then(|| titles.lines().map(str::to_owned).chain(rows).join("\n"))
}
