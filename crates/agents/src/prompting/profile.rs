//! Tables as a model sees them, in a bounded number of characters however large they are.

use std::borrow::Cow;
use std::cmp::Reverse;
use std::collections::BTreeMap;

use itertools::Itertools;
use reins_script::Type;
use reins_script::wording::counted;
use reins_table::{Column, Table};
use serde_json::json;

/// A table up to this long is shown whole, if there is room.
const SHORT_TABLE: usize = 25;
const FIRST_ROWS: usize = 8;
const MOST_SAMPLED: usize = 5_000;
const MOST_LISTED: usize = 30;
const MOST_EXAMPLES: usize = 10;
const MOST_CELL_LETTERS: usize = 160;

#[derive(Clone, Copy)]
pub(super) struct Profiler<'a> {
    /// The tables and columns that these words name come first.
    pub words: &'a str,
    pub values: bool,
    /// In bytes.
    pub budget: usize,
}

/// Takes room for a text, if there is enough.
fn take_room(room: &mut usize, text: &str) -> bool {
    room.checked_sub(text.len() + 1)
        .map(|left| *room = left)
        .is_some()
}

impl Profiler<'_> {
    pub(crate) fn describe<'t>(self, tables: impl Iterator<Item = (&'t str, &'t Table)>) -> String {
        let words = pad_words(self.words);
        let mut tables: Vec<(&str, &Table)> = tables.collect();
        let count = tables.len();
        tables.sort_by_cached_key(|(name, _)| Reverse(relevance(name, &words)));
        let mut room = self.budget / 4;
        tables.retain(|(name, table)| {
            take_room(
                &mut room,
                &format!("{}\nand 10,000 more columns\n", heading(name, table)),
            )
        });
        room += self.budget - self.budget / 4;
        let columns = self.columns(&tables, &words, &mut room);
        let mut sections = Vec::new();
        for ((name, table), lines) in tables.iter().zip(columns) {
            let hidden = table.width() - lines.len();
            let rest = match hidden {
                0 => Some(rows(table)).filter(|rows| self.values && take_room(&mut room, rows)),
                _ => Some(format!("and {}", counted(hidden, "more column"))),
            };
            sections.push(
                [heading(name, table)]
                    .into_iter()
                    .chain(lines.into_values())
                    .chain(rest)
                    .join("\n"),
            );
        }
        sections.extend(
            (count > tables.len())
                .then(|| format!("and {}", counted(count - tables.len(), "more table"))),
        );
        sections.join("\n\n")
    }

    /// For each table, the lines of the columns that there is room for, by position. Names come
    /// before details, and the first columns of every table before the last of any.
    fn columns(
        self,
        tables: &[(&str, &Table)],
        words: &str,
        room: &mut usize,
    ) -> Vec<BTreeMap<usize, String>> {
        let mut places: Vec<(usize, usize)> = tables
            .iter()
            .enumerate()
            .flat_map(|(index, (_, table))| {
                (0..table.width()).map(move |position| (index, position))
            })
            .collect();
        let column = |(index, position): (usize, usize)| &tables[index].1.columns()[position];
        let named: Vec<bool> = tables
            .iter()
            .map(|(name, _)| relevance(name, words) == 2)
            .collect();
        places.sort_by_cached_key(|place| {
            (
                Reverse(relevance(column(*place).name(), words)),
                !named[place.0],
                place.1,
            )
        });
        let mut lines = vec![BTreeMap::new(); tables.len()];
        let for_details = *room / 3;
        *room -= for_details;
        places.retain(|place| {
            let line = (*room > 0)
                .then(|| name_and_type(column(*place)))
                .filter(|line| take_room(room, line));
            line.map(|line| lines[place.0].insert(place.1, line))
                .is_some()
        });
        *room += for_details;
        // The rows of a short table say it all, as long as there is room for them.
        let terse = places.len() <= 60;
        for place in places
            .into_iter()
            .filter(|place| !(self.values && terse && tables[place.0].1.height() <= SHORT_TABLE))
        {
            let details = details(column(place), self.values);
            if !take_room(room, &details) {
                break;
            }
            lines[place.0]
                .entry(place.1)
                .and_modify(|line| *line += &details);
        }
        lines
    }
}

/// In small letters, with a space on both sides of each word.
fn pad_words(text: &str) -> String {
    format!(
        " {} ",
        text.to_lowercase()
            .split(|c: char| !c.is_alphanumeric())
            .filter(|word| !word.is_empty())
            .join(" ")
    )
}

/// 2 if the words hold the whole name, and 1 if they hold a word of it.
fn relevance(name: &str, words: &str) -> u8 {
    let name = pad_words(name);
    match words.contains(&name) {
        true => 2,
        false => name
            .split(' ')
            .any(|word| word.len() > 3 && words.contains(word))
            .into(),
    }
}

fn heading(name: &str, table: &Table) -> String {
    format!("Table {}: {}", json!(name), counted(table.height(), "row"))
}

fn name_and_type(column: &Column) -> String {
    let reading = column.reading();
    let doubt = reading
        .doubt
        .map(|doubt| format!(", and nothing shows {}", doubt.question()))
        .unwrap_or_default();
    format!(
        "- {}: {}{doubt}",
        json!(column.name()),
        reading.kind.map_or("empty", Type::plural)
    )
}

pub(super) fn quote_cell(cell: &str) -> String {
    match cell.char_indices().nth(MOST_CELL_LETTERS) {
        Some((end, _)) => format!("{}…", json!(cell[..end])),
        None => json!(cell).to_string(),
    }
}

fn rows(table: &Table) -> String {
    let (title, count) = if table.height() <= SHORT_TABLE {
        ("Rows:", table.height())
    } else {
        ("First rows:", FIRST_ROWS)
    };
    let row = |row: usize| {
        format!(
            "[{}]",
            table
                .columns()
                .iter()
                .map(|column| quote_cell(&column.cell(row)))
                .join(",")
        )
    };
    [title.to_owned()]
        .into_iter()
        .chain((0..count).map(row))
        .join("\n")
}

fn details(column: &Column, values: bool) -> String {
    let stride = column.len().div_ceil(MOST_SAMPLED).max(1);
    let sampled = || (0..column.len()).step_by(stride);
    let cells: Vec<Cow<str>> = sampled().map(|row| column.cell(row)).collect();
    let different: Vec<&str> = cells
        .iter()
        .map(AsRef::as_ref)
        .filter(|cell: &&str| !cell.is_empty())
        .unique()
        .collect();
    let blanks = cells.iter().filter(|cell| cell.is_empty()).count();
    let mut text = if stride > 1 {
        format!("; in a sample of {}", cells.len())
    } else {
        String::new()
    };
    text += &format!("; {} different", different.len());
    if blanks > 0 {
        text += &format!(", {blanks} blank");
    }
    if !values || different.is_empty() {
        return text;
    }
    if different.len() <= MOST_LISTED && column.kind() == Type::Text
        || different.len() <= MOST_EXAMPLES
    {
        return format!(
            "{text}: {}",
            different.iter().map(|cell| quote_cell(cell)).join(" ")
        );
    }
    let known = sampled()
        .map(|row| (column.value(row), row))
        .filter(|(value, _)| !value.is_blank());
    if let Some(((_, low), (_, high))) = known
        .minmax_by(|a, b| a.0.order(&b.0))
        .into_option()
        .filter(|_| column.kind() != Type::Text)
    {
        return format!(
            "{text}, from {} to {}",
            quote_cell(&column.cell(low)),
            quote_cell(&column.cell(high))
        );
    }
    // One cell of each shape shows the oddities that the first rows miss.
    let examples = different
        .iter()
        .unique_by(|cell| shape(cell))
        .take(MOST_EXAMPLES);
    format!(
        "{text}, such as {}",
        examples.map(|cell| quote_cell(cell)).join(" ")
    )
}

/// `AB-12` and `XYZ-7` have one shape.
fn shape(cell: &str) -> String {
    let class = |c: char| match c {
        _ if c.is_numeric() => '9',
        _ if c.is_uppercase() => 'A',
        _ if c.is_alphabetic() => 'a',
        _ => c,
    };
    cell.chars()
        .take(MOST_CELL_LETTERS)
        .map(class)
        .dedup()
        .collect()
}
