//! Tables as a model sees them, in a bounded number of tokens however large they are.

use std::borrow::Cow;
use std::cmp::Reverse;
use std::collections::BTreeMap;

use itertools::Itertools;
use reins_script::Type;
use reins_script::wording::counted;
use reins_table::{Column, Table};
use serde_json::json;

use super::prompts::note;
use crate::model::estimate_tokens;
use crate::withholding::pad_words;

/// A table up to this long is shown whole, if there is room.
const SHORT_TABLE: usize = 25;
const FIRST_ROWS: usize = 8;
const MOST_SAMPLED: usize = 5_000;
const MOST_LISTED: usize = 30;
const MOST_EXAMPLES: usize = 10;
const MOST_CELL_LETTERS: usize = 160;

/// Names may take this many tokens whatever the budget, since a model cannot guess one.
const NAME_TOKENS: usize = 5_000;
/// So may the details of the columns that the words are about.
const LEAST_DETAIL_TOKENS: usize = 250;
/// How far the words are looked for among the cells.
const SEARCHED_COLUMNS: usize = 200;
const SEARCHED_ROWS: usize = 200;

#[derive(Clone, Copy)]
pub(crate) struct Profiler<'a> {
    /// The tables and columns that these words name come first.
    pub words: &'a str,
    pub values: bool,
    pub tokens: usize,
}

/// What has been written of a table so far.
struct Profile<'t> {
    name: &'t str,
    table: &'t Table,
    /// By the column's position.
    lines: BTreeMap<usize, String>,
    rows: Vec<String>,
}

/// A column, by its table's index and its position.
type Place = (usize, usize);

/// Takes room for a text, if there is enough.
fn take_room(room: &mut usize, text: &str) -> bool {
    room.checked_sub(estimate_tokens(text) + 1)
        .map(|left| *room = left)
        .is_some()
}

impl Profiler<'_> {
    /// Names come first, then the cells of short tables, then details, then the first rows.
    pub(crate) fn describe<'t>(self, tables: impl Iterator<Item = (&'t str, &'t Table)>) -> String {
        let words = pad_words(self.words);
        let mut profiles: Vec<Profile> = tables.map(Profile::new).collect();
        let count = profiles.len();
        profiles.sort_by_cached_key(|profile| Reverse(relevance(profile.name, &words)));
        let most = self.tokens.max(NAME_TOKENS);
        let mut room = most / 3;
        profiles.retain(|profile| take_room(&mut room, &heading(profile.name, profile.table)));
        room += most - most / 3;
        let mut places = self.rank_columns(&profiles, &words);
        places.retain(|(_, (index, position))| {
            let profile = &mut profiles[*index];
            let line = (room > 0).then(|| name_and_type(&profile.table.columns()[*position]));
            let line = line.filter(|line| take_room(&mut room, line));
            line.map(|line| profile.lines.insert(*position, line))
                .is_some()
        });
        let notes = write_notes(&profiles);
        room = self
            .tokens
            .saturating_sub(most - room + estimate_tokens(&notes.concat()))
            .max(LEAST_DETAIL_TOKENS);
        if self.values {
            // A short table must leave room for the others.
            let share = room / profiles.len().clamp(1, 2);
            for profile in profiles
                .iter_mut()
                .filter(|profile| profile.table.height() <= SHORT_TABLE)
            {
                profile.add_whole(&mut room, share);
            }
        }
        places.retain(|(_, (index, _))| profiles[*index].rows.is_empty());
        self.add_details(&mut profiles, &places, &mut room);
        for row in (0..FIRST_ROWS).filter(|_| self.values) {
            profiles
                .iter_mut()
                .for_each(|profile| profile.add_row(row, &mut room));
        }
        let more = (count > profiles.len())
            .then(|| format!("and {}", counted(count - profiles.len(), "more table")));
        profiles
            .into_iter()
            .map(Profile::write)
            .chain(more)
            .chain(notes)
            .join("\n\n")
    }

    /// Each column with whether the words are about it. Those come first, and then the first
    /// columns of every table before the last of any.
    fn rank_columns(self, profiles: &[Profile], words: &str) -> Vec<(bool, Place)> {
        let mut ranked = Vec::new();
        for (index, profile) in profiles.iter().enumerate() {
            let is_named = relevance(profile.name, words) == 2;
            for (position, column) in profile.table.columns().iter().enumerate() {
                let is_searched = self.values && ranked.len() < SEARCHED_COLUMNS;
                let relevance = match relevance(column.name(), words) {
                    0 => u8::from(is_searched && holds_word(column, words)),
                    named => named,
                };
                ranked.push((Reverse(relevance), !is_named, position, index));
            }
        }
        ranked.sort_unstable();
        let place = |(Reverse(relevance), _, position, index)| (relevance > 0, (index, position));
        ranked.into_iter().map(place).collect()
    }

    /// Every column gets an example before any but the relevant ones gets all its details.
    fn add_details(self, profiles: &mut [Profile], places: &[(bool, Place)], room: &mut usize) {
        let mut added: BTreeMap<Place, String> = BTreeMap::new();
        for is_first_round in [true, false] {
            for (is_relevant, place) in places {
                let column = &profiles[place.0].table.columns()[place.1];
                let texts = match (is_first_round, is_relevant) {
                    (true, true) => {
                        vec![details(column, self.values), example(column, self.values)]
                    }
                    (true, false) => vec![example(column, self.values)],
                    (false, false) => vec![details(column, self.values)],
                    (false, true) => continue,
                };
                let mut with_own = *room + added.get(place).map_or(0, |own| estimate_tokens(own));
                match texts
                    .into_iter()
                    .find(|text| take_room(&mut with_own, text))
                {
                    Some(text) => drop(added.insert(*place, text)),
                    None => break,
                }
                *room = with_own;
            }
        }
        for ((index, position), text) in added {
            profiles[index]
                .lines
                .entry(position)
                .and_modify(|line| *line += &text);
        }
    }
}

impl<'t> Profile<'t> {
    fn new((name, table): (&'t str, &'t Table)) -> Profile<'t> {
        Profile {
            name,
            table,
            lines: BTreeMap::new(),
            rows: Vec::new(),
        }
    }

    fn has_every_column(&self) -> bool {
        self.lines.len() == self.table.width()
    }

    fn add_whole(&mut self, room: &mut usize, most: usize) {
        if self.has_every_column() {
            let rows: Vec<String> = (0..self.table.height())
                .map(|row| quote_row(self.table, row))
                .collect();
            let text = rows.join("\n");
            if estimate_tokens(&text) <= most && take_room(room, &text) {
                self.rows = rows;
            }
        }
    }

    fn add_row(&mut self, row: usize, room: &mut usize) {
        if self.has_every_column() && row == self.rows.len() && row < self.table.height() {
            let text = quote_row(self.table, row);
            self.rows.extend(take_room(room, &text).then_some(text));
        }
    }

    fn write(self) -> String {
        let after_columns = match (self.table.width() - self.lines.len(), self.rows.len()) {
            (0, 0) => None,
            (0, rows) if rows == self.table.height() => Some("Rows:".to_owned()),
            (0, _) => Some("First rows:".to_owned()),
            (hidden, _) => Some(format!("and {}", counted(hidden, "more column"))),
        };
        [heading(self.name, self.table)]
            .into_iter()
            .chain(self.lines.into_values())
            .chain(after_columns)
            .chain(self.rows)
            .join("\n")
    }
}

/// Whether the words have a text of the column, as “the cancelled orders” has one of `status`.
fn holds_word(column: &Column, words: &str) -> bool {
    let is_said =
        |cell: Cow<str>| (3..40).contains(&cell.len()) && words.contains(&pad_words(&cell));
    column.kind() == Type::Text
        && (0..column.len().min(SEARCHED_ROWS)).any(|row| is_said(column.cell(row)))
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

/// What a model would get wrong if it went by the look of the cells.
fn write_notes(profiles: &[Profile]) -> Vec<String> {
    let mut tables = profiles.iter().map(|profile| profile.table);
    let is_amount =
        |column: &Column| column.kind().is_number() && column.reading().spelling.unit.is_some();
    let has_amounts = tables.clone().flat_map(Table::columns).any(is_amount);
    let has_totals = tables.any(|table| !table.total_rows.is_empty());
    [(has_amounts, "amounts"), (has_totals, "totals")]
        .into_iter()
        .filter(|(applies, _)| *applies)
        .map(|(_, key)| note(key).to_owned())
        .collect()
}

fn heading(name: &str, table: &Table) -> String {
    let totals = match table.total_rows.len() {
        0 => String::new(),
        rows => format!(", with {} of totals", counted(rows, "row")),
    };
    let rows = counted(table.height(), "row");
    format!("Table {}: {rows}{totals}", json!(name))
}

fn name_and_type(column: &Column) -> String {
    let reading = column.reading();
    let doubt = reading
        .doubt
        .map(|doubt| format!(", and nothing shows {}", doubt.question()))
        .unwrap_or_default();
    let unit = match column.unit() {
        Some(unit) if unit.is_duration() => " in hours".to_owned(),
        Some(unit) => format!(" in {unit}"),
        None => String::new(),
    };
    format!(
        "- {}: {}{unit}{doubt}",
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

pub(crate) fn quote_row(table: &Table, row: usize) -> String {
    let mut cells = table
        .columns()
        .iter()
        .map(|column| quote_cell(&column.cell(row)));
    format!("[{}]", cells.join(","))
}

fn example(column: &Column, values: bool) -> String {
    let mut cells = (0..column.len().min(SEARCHED_ROWS)).map(|row| column.cell(row));
    let cell = cells.find(|cell| values && !cell.is_empty());
    cell.map(|cell| format!(" like {}", quote_cell(&cell)))
        .unwrap_or_default()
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
