//! Ways to take a part out of a text.

use itertools::Itertools;

use reins_script::Function;

use super::term::{Template, X, call, int, text};
use super::tokens::{common_start, separators, shared_stretches, splits, tokens};

pub const NUMBER: &str = r"(?:\B-)?\d+(?:,\d{3})*(?:\.\d+)?";

/// A pattern, a test for whether a text is worth trying it on, its cost, and how many matches count.
type Class = (&'static str, fn(char) -> bool, f32, i64);

const CLASSES: &[Class] = &[
    (r"\d+", char::is_numeric, 2.2, 6),
    (r"\d+(?:\.\d+)?", char::is_numeric, 2.3, 4),
    (NUMBER, char::is_numeric, 2.5, 2),
    (r"\d+\.\d+", |sign| sign == '.', 2.4, 2),
    (r"\p{L}+", char::is_alphabetic, 2.4, 4),
    (r"[\p{L}\d]+", char::is_alphanumeric, 2.7, 4),
    (r"\S+", char::is_whitespace, 2.8, 3),
    (r"\p{Lu}+", char::is_uppercase, 3.2, 2),
    (r"\b[A-Z]{2,}\b", char::is_uppercase, 3.0, 2),
    (r"\p{Lu}\p{Ll}+", char::is_uppercase, 3.1, 3),
    (r"\p{Lu}", char::is_uppercase, 3.8, 3),
    (r"\p{Ll}+", char::is_lowercase, 3.8, 1),
    (r"\D+", char::is_numeric, 3.0, 2),
    (r"[^,;()\[\]]+", |sign| "([".contains(sign), 3.0, 3),
    (r"\p{L}+(?: \p{L}+)*", char::is_whitespace, 3.2, 2),
    (r"\d.*", char::is_numeric, 3.6, 0),
    (r"\p{L}.*", char::is_alphabetic, 3.6, 0),
    (r".*\d", char::is_numeric, 3.9, 0),
    (r".*\p{L}", char::is_alphabetic, 3.9, 0),
    (r"[\w.+-]+@[\w-]+(?:\.[\w-]+)+", |sign| sign == '@', 2.4, 1),
];

const MOST_PIECES: i64 = 16;
const FARTHEST_POSITION: usize = 48;

/// The cuts worth trying on `cell` when `output` is wanted.
pub fn cuts(cell: &str, output: &str) -> Vec<Template> {
    let mut ops = at_separators(cell);
    ops.extend(of_classes(cell));
    ops.extend(at_positions(cell, output));
    ops
}

/// Counting far, or from the end, is less likely than taking the first.
fn occurrence_cost(occurrence: i64) -> f32 {
    match occurrence {
        1 => 0.0,
        -1 => 0.15,
        2.. => 0.3 + 0.15 * occurrence.min(8) as f32,
        _ => 0.5 - 0.2 * occurrence as f32,
    }
}

fn occurrences(forward: i64, backward: i64) -> impl Iterator<Item = i64> {
    (1..=forward).chain((1..=backward).map(|count| -count))
}

fn at_separators(cell: &str) -> Vec<Template> {
    let mut ops = Vec::new();
    for separator in separators(cell) {
        let count = cell.matches(separator).count() as i64;
        let base = if separator.len() > 1 { 1.95 } else { 2.0 };
        for piece in occurrences((count + 1).min(MOST_PIECES), (count + 1).min(4)) {
            ops.push(Template::of(
                Function::SplitPart,
                [text(separator), int(piece)],
                base + 0.05 + occurrence_cost(piece),
            ));
        }
        for occurrence in occurrences(count.min(4), count.min(3)) {
            let arguments = || {
                std::iter::once(text(separator)).chain((occurrence != 1).then(|| int(occurrence)))
            };
            // Of two words, the second is more often meant as the last word than as the rest.
            let rest = if separator == " " && occurrence == 1 {
                0.25
            } else {
                0.0
            };
            ops.push(Template::of(
                Function::TextBefore,
                arguments(),
                base + occurrence_cost(occurrence),
            ));
            ops.push(Template::of(
                Function::TextAfter,
                arguments(),
                base + rest + occurrence_cost(occurrence),
            ));
        }
    }
    ops
}

fn extract(pattern: &str, occurrence: i64, cost: f32) -> Template {
    Template::of(
        Function::RegexExtract,
        std::iter::once(text(pattern)).chain((occurrence != 1).then(|| int(occurrence))),
        cost + occurrence_cost(occurrence),
    )
}

fn of_classes(cell: &str) -> Vec<Template> {
    let room = tokens(cell).len().div_ceil(2) as i64 + 1;
    let classes = CLASSES
        .iter()
        .filter(|(_, needs, ..)| cell.contains(*needs));
    let each = |(pattern, _, cost, most): &'static Class| {
        occurrences(room.min(*most).max(1), (*most).min(2))
            .map(move |occurrence| extract(pattern, occurrence, *cost))
    };
    classes.flat_map(each).collect()
}

fn at_positions(cell: &str, output: &str) -> Vec<Template> {
    let offsets: Vec<usize> = cell
        .char_indices()
        .map(|(offset, _)| offset)
        .chain([cell.len()])
        .collect();
    let length = offsets.len() - 1;
    let targets: Vec<usize> = output
        .char_indices()
        .map(|(offset, _)| offset)
        .take(FARTHEST_POSITION)
        .collect();
    let mut spans = Vec::new();
    for start in (0..length).filter(|start| *start < FARTHEST_POSITION || length - start <= 16) {
        for target in &targets {
            let (rest, wanted) = (&cell[offsets[start]..], &output[*target..]);
            let most = rest[..common_start(rest, wanted)].chars().count();
            let inside = splits(output, *target);
            for (count, (offset, letter)) in (1..=most).zip(wanted.char_indices()) {
                let ends = !splits(output, target + offset + letter.len_utf8());
                let at_edge = start == 0 || start + count == length;
                if !inside && ends
                    || (count == most || count <= 4) && at_edge
                    || count == most && count > 1
                {
                    spans.push((start, count));
                }
            }
        }
    }
    spans
        .into_iter()
        .unique()
        .take(60)
        .flat_map(|(start, count)| {
            // An initial is common, and one digit of a number is not.
            let part = &cell[offsets[start]..offsets[start + count]];
            let digit = if count == 1 && part.starts_with(char::is_numeric) {
                2.0
            } else {
                0.0
            };
            span(start as i64, count as i64, length as i64)
                .into_iter()
                .map(move |op| Template::new(op.template, op.cost + digit))
        })
        .collect()
}

fn span(start: i64, count: i64, length: i64) -> Vec<Template> {
    let after = length - start - count;
    // Long stretches of a fixed length are rare.
    let long = 0.3 * (count - 8).max(0) as f32;
    let all_but = |dropped: i64| call(Function::Subtract, [call(Function::Len, [X]), int(dropped)]);
    match (start, after) {
        (0, 0) => vec![
            Template::of(Function::Left, [int(count)], 4.0),
            Template::of(Function::Right, [int(count)], 4.2),
        ],
        (0, _) => vec![
            Template::of(
                Function::Left,
                [int(count)],
                if count == 1 { 1.5 } else { 2.9 + long },
            ),
            Template::of(Function::Left, [all_but(after)], 3.6 + 0.1 * after as f32),
        ],
        (_, 0) => vec![
            Template::of(Function::Right, [int(count)], 3.0 + long),
            Template::of(Function::Mid, [int(start + 1)], 3.2 + 0.05 * start as f32),
        ],
        _ => vec![
            Template::of(
                Function::Mid,
                [int(start + 1), int(count)],
                if count == 1 { 5.5 } else { 4.2 + long },
            ),
            Template::new(
                call(
                    Function::Left,
                    [call(Function::Right, [X, int(length - start)]), int(count)],
                ),
                if count == 1 { 6.0 } else { 4.8 + long },
            ),
            Template::of(
                Function::Mid,
                [int(start + 1), all_but(start + after)],
                5.0 + 0.1 * (start + after) as f32,
            ),
        ],
    }
}

/// Cuts at the words next to what is wanted, and patterns in the likeness of what is wanted.
pub fn landmarks(cell: &str, output: &str) -> Vec<Template> {
    let mut ops = Vec::new();
    for (rank, (start, end)) in shared_stretches(cell, output)
        .into_iter()
        .take(4)
        .enumerate()
    {
        // The signs that the output starts with are wanted too.
        let signs = &output[..output.len()
            - output
                .trim_start_matches(|sign: char| !sign.is_alphanumeric())
                .len()];
        let start = cell[..start].strip_suffix(signs).map_or(start, str::len);
        for (reach, (offset, _)) in tokens(&cell[..start]).into_iter().rev().enumerate().take(6) {
            let mark = &cell[offset..start];
            ops.push(Template::of(
                Function::TextAfter,
                [text(mark)],
                2.6 + 0.1 * reach as f32,
            ));
            ops.push(Template::of(
                Function::TextAfter,
                [text(mark), int(-1)],
                2.9 + 0.1 * reach as f32,
            ));
        }
        for (reach, (offset, token)) in tokens(&cell[end..]).into_iter().enumerate().take(4) {
            let mark = &cell[end..end + offset + token.len()];
            ops.push(Template::of(
                Function::TextBefore,
                [text(mark)],
                2.7 + 0.1 * reach as f32,
            ));
            ops.push(Template::of(
                Function::SplitPart,
                [text(mark), int(1)],
                2.9 + 0.1 * reach as f32,
            ));
        }
        if rank < 2 && end - start < cell.len() {
            let patterns = code_patterns(&cell[start..end]).into_iter();
            ops.extend(patterns.flat_map(|(pattern, cost)| {
                [1, -1].map(|occurrence| extract(&pattern, occurrence, cost))
            }));
        }
    }
    ops
}

/// Patterns for codes like this one: `\d{3}-\d{4}` and `\d+-\d+` for `555-0141`.
fn code_patterns(code: &str) -> Vec<(String, f32)> {
    let parts = tokens(code);
    if parts.len() > 9
        || code.len() < 2
        || code.contains(char::is_lowercase) && !code.contains(char::is_numeric)
    {
        return Vec::new();
    }
    let pattern = |exact: bool| {
        let part = |(_, token): &(usize, &str)| {
            let class = match token.chars().next() {
                Some('0'..='9') => r"\d",
                Some('A'..='Z') if !token.contains(char::is_lowercase) => "[A-Z]",
                Some(letter) if letter.is_alphabetic() => return "[A-Za-z]+".to_owned(),
                _ => return regex::escape(token).replace(r"\-", "-"),
            };
            if exact {
                format!("{class}{{{}}}", token.len())
            } else {
                format!("{class}+")
            }
        };
        parts.iter().map(part).join("")
    };
    vec![
        (format!(r"\b{}\b", pattern(true)), 3.1),
        (pattern(true), 3.5),
        (pattern(false), 3.3),
    ]
}
