//! The cells by which rows are picked or grouped: new spellings of them, and those that have gone.

use std::cmp::Reverse;
use std::collections::{HashMap, HashSet};

use itertools::Itertools;
use reins_formats::read::{FoundTable, Notice};
use reins_script::Type;
use reins_script::wording::{composed, counted, listed};
use reins_table::{Column, Groups, Lookup, Reading, Table, build_text};

use crate::columns::Comparison;
use crate::likeness::folded;
use crate::needs::Needs;
use crate::question::{Ask, Doubt};

/// A column with more different cells holds no categories.
const MOST_CATEGORIES: usize = 1_000;
/// Of a longer column, a sample shows whether it holds categories.
const MOST_ROWS_UNSAMPLED: usize = 100_000;

/// A value is missed if chance would leave it out of fewer than this share of files.
const UNLIKELY: f64 = 0.05;

/// The different cells of a column by which rows are picked or grouped, the commonest first, with their counts.
fn count_categories(column: &Column, needs: &Needs) -> Vec<(String, usize)> {
    let is_key = needs.keys.contains(column.name()) && column.kind() == Type::Text;
    let groups = is_key.then(|| match column.len() <= MOST_ROWS_UNSAMPLED {
        true => Some(Groups::of_values(&column.text_values()))
            .filter(|groups| groups.len() <= MOST_CATEGORIES),
        false => Groups::if_few(&Lookup::from(column.text_values()), MOST_CATEGORIES),
    });
    let Some(groups) = groups.flatten() else {
        return Vec::new();
    };
    let mut counts = vec![0; groups.len()];
    groups
        .of_row()
        .iter()
        .for_each(|group| counts[*group as usize] += 1);
    let commonest_first = groups
        .firsts()
        .iter()
        .zip(counts)
        .sorted_by_key(|(_, count)| Reverse(*count));
    commonest_first
        .map(|(row, count)| (column.cell(*row as usize).into_owned(), count))
        .collect()
}

/// How many rows hold one of the steps' texts, in whatever letter case.
pub(crate) fn count_sought(column: &Column, needs: &Needs) -> usize {
    let texts: HashSet<String> = needs.texts().iter().map(|text| folded(text)).collect();
    let categories = count_categories(column, needs).into_iter();
    let sought =
        categories.filter(|(cell, _)| !cell.trim().is_empty() && texts.contains(&folded(cell)));
    sought.map(|(_, count)| count).sum()
}

/// Each odd spelling of such a column, with its usual one.
pub(crate) fn find_variants(column: &Column, needs: &Needs) -> Vec<(String, String)> {
    let (cells, _): (Vec<String>, Vec<usize>) = count_categories(column, needs).into_iter().unzip();
    let texts = needs.texts();
    let mut usual: HashMap<String, &str> = HashMap::new();
    let (bare, padded): (Vec<_>, Vec<_>) = cells.iter().partition(|cell| cell.trim() == *cell);
    for text in texts.iter().chain(bare).chain(padded) {
        usual.entry(folded(text)).or_insert(text);
    }
    let written: HashSet<&String> = texts.iter().collect();
    let odd = cells
        .iter()
        .filter(|cell| !written.contains(cell) && !cell.trim().is_empty());
    let pairs = odd.map(|cell| (cell.clone(), usual[&folded(cell)].to_owned()));
    pairs
        .filter(|(cell, usual)| composed(cell) != composed(usual))
        .collect()
}

impl Comparison<'_, '_> {
    /// Where `paid` has become `settled`, a filter would keep nothing, or remove nothing.
    pub fn doubt_lost_texts(&mut self, table: &Table) {
        let layout = self.input.layout.clone().unwrap_or_default();
        for (name, rows) in layout.sought {
            let Ok(column) = table.column(&name) else {
                continue;
            };
            let chance = (1.0 - rows as f64 / layout.rows as f64).powf(table.height() as f64);
            if chance >= UNLIKELY || count_sought(column, self.needs) > 0 {
                continue;
            }
            let cells = count_categories(column, self.needs);
            if cells.iter().all(|(cell, _)| cell.is_empty()) {
                continue;
            }
            let text = format!(
                "{name} in {} no longer holds what the steps look for, as it did in {rows} of {}. It holds {}.",
                self.input.table,
                counted(layout.rows, "row"),
                listed(cells.iter().map(|(cell, _)| format!("“{cell}”")))
            );
            let doubt = Doubt::new(Ask::Always, format!("values of {name}"), text)
                .choice("go on", "Go on")
                .or_always("lost values", "Go on, and never stop for this");
            self.decide(doubt);
        }
    }

    /// `Paid` among cells that were all `paid` would slip past a filter, or form a group of its own.
    pub fn settle_variants(&mut self, found: &mut FoundTable) {
        let Some(uneven) = self
            .input
            .layout
            .as_ref()
            .map(|layout| layout.uneven.clone())
        else {
            return;
        };
        for column in found.table.columns().to_vec() {
            let name = column.name();
            let is_watched = !uneven.iter().any(|known| known == name)
                && self.input.source.as_deref() != Some(name);
            let variants = if is_watched {
                find_variants(&column, self.needs)
            } else {
                Vec::new()
            };
            let Some((odd, usual)) = variants.first() else {
                continue;
            };
            let text = format!(
                "{name} in {} now holds “{odd}”, which the steps would tell apart from “{usual}”.",
                self.input.table
            );
            let doubt = Doubt::new(Ask::IfItMatters, format!("spellings in {name}"), text)
                .choice("apart", "Keep them apart")
                .lasting(
                    "same",
                    "Treat cells as the same if only letter case or spaces differ",
                );
            if self.decide(doubt) == "same" {
                found.notices.push(Notice::new(format!(
                    "In {name}, cells such as “{odd}” are read as “{usual}”."
                )));
                let usual: HashMap<String, String> = variants.into_iter().collect();
                let cell = |row| {
                    let cell = column.cell(row);
                    usual.get(cell.as_ref()).map_or(cell, |usual| usual.into())
                };
                let even =
                    Column::with_reading(name, build_text(column.len(), cell), Reading::TEXT);
                found.table = found.table.clone().with([even]);
            }
        }
    }
}
