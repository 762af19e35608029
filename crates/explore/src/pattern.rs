//! The shapes of cells, such as `AA-999`: A is a capital, a some small letters, and 9 a digit.

use foldhash::HashMap;
use itertools::Itertools;

const MOST_SYMBOLS: usize = 24;
const CUT: char = '…';

pub(super) struct Patterns {
    pub shapes: Vec<String>,
    pub of_cell: Vec<u32>,
}

impl Patterns {
    pub fn of<'a>(cells: impl Iterator<Item = &'a str>) -> Patterns {
        let (mut shapes, mut shape) = (Vec::new(), String::new());
        let mut numbers: HashMap<String, u32> = HashMap::default();
        let number = |cell: &str| {
            write_shape(cell, &mut shape);
            numbers.get(&shape).copied().unwrap_or_else(|| {
                numbers.insert(shape.clone(), shapes.len() as u32);
                shapes.push(shape.clone());
                shapes.len() as u32 - 1
            })
        };
        let of_cell = cells.map(number).collect();
        Patterns { shapes, of_cell }
    }
}

fn write_shape(cell: &str, shape: &mut String) {
    let symbol = |letter: char| match letter {
        '0'..='9' => '9',
        _ if letter.is_uppercase() => 'A',
        _ if letter.is_lowercase() => 'a',
        _ if letter.is_alphabetic() => 'x',
        _ => letter,
    };
    let mut symbols = cell
        .chars()
        .map(symbol)
        .dedup_by(|a, b| a == b && matches!(a, 'a' | 'x'));
    shape.clear();
    shape.extend(symbols.by_ref().take(MOST_SYMBOLS));
    shape.extend(symbols.next().map(|_| CUT));
}

/// The regular expression for the cells of a shape.
pub(super) fn to_regex(shape: &str) -> String {
    let part = |(count, symbol): (usize, char)| {
        let class = match symbol {
            '9' => "[0-9]".to_owned(),
            'A' => r"\p{Upper}".to_owned(),
            'a' => r"\p{Lower}+".to_owned(),
            'x' => r"[\p{Alpha}--\p{Upper}--\p{Lower}]+".to_owned(),
            _ => regex::escape(symbol.encode_utf8(&mut [0; 4])),
        };
        if count > 1 {
            format!("{class}{{{count}}}")
        } else {
            class
        }
    };
    let parts = shape
        .chars()
        .take(MOST_SYMBOLS)
        .dedup_with_count()
        .map(part)
        .join("");
    // A shape that was cut goes on with anything but more of its last run.
    let rest = match shape.chars().skip(MOST_SYMBOLS - 1).collect_tuple() {
        Some(('a', _)) => r"\P{Lower}",
        Some(_) => "(?s:.)",
        None => "$",
    };
    format!("^{parts}{rest}")
}
