//! The cells by which rows are picked or grouped: new spellings of them, and those that have gone.

use std::cmp::Reverse;
use std::collections::{BTreeMap, HashMap, HashSet};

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
const MOST_ROWS_UNSAMPLED: usize = 1 << 15;

/// A value is missed if chance would leave it out of fewer than this share of files.
const UNLIKELY: f64 = 0.05;

/// The different cells of a column, the commonest first, with their counts.
type Counts = Vec<(String, usize)>;

/// The counts of each column of a table that holds categories. Those of batches add up.
#[derive(Default)]
pub(crate) struct Categories {
    rows: usize,
    columns: BTreeMap<String, Counts>,
}

impl Categories {
    pub fn of(table: &Table, needs: &Needs) -> Categories {
        let counts = |column: &Column| (column.name().to_owned(), count_categories(column, needs));
        let columns = table.columns().iter().map(counts);
        Categories {
            rows: table.height(),
            columns: columns.filter(|(_, counts)| !counts.is_empty()).collect(),
        }
    }

    pub fn add(&mut self, mut later: Categories) {
        if self.rows == 0 {
            *self = later;
            return;
        }
        self.rows += later.rows;
        self.columns.retain(|name, counts| {
            let Some(more) = later.columns.remove(name) else {
                return later.rows == 0;
            };
            let sums = counts.drain(..).chain(more).into_grouping_map().sum();
            counts.extend(sums);
            counts.sort_by(|(a, m), (b, n)| n.cmp(m).then(a.cmp(b)));
            counts.len() <= MOST_CATEGORIES
        });
    }
}

/// Those of a column by which rows are picked or grouped.
fn count_categories(column: &Column, needs: &Needs) -> Counts {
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
    sought_among(&count_categories(column, needs), needs)
}

fn sought_among(counts: &Counts, needs: &Needs) -> usize {
    let texts: HashSet<String> = needs.texts().iter().map(|text| folded(text)).collect();
    let categories = counts.iter();
    let sought =
        categories.filter(|(cell, _)| !cell.trim().is_empty() && texts.contains(&folded(cell)));
    sought.map(|(_, count)| count).sum()
}

/// Each odd spelling of such a column, with its usual one.
pub(crate) fn find_variants(column: &Column, needs: &Needs) -> Vec<(String, String)> {
    variants_among(&count_categories(column, needs), needs)
}

fn variants_among(counts: &Counts, needs: &Needs) -> Vec<(String, String)> {
    let cells = counts.iter().map(|(cell, _)| cell.clone()).collect_vec();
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
    pub fn doubt_lost_texts(&mut self, categories: &Categories) {
        let layout = self.input.layout.clone().unwrap_or_default();
        for (name, rows) in layout.sought {
            let Some(cells) = categories.columns.get(&name) else {
                continue;
            };
            let chance = (1.0 - rows as f64 / layout.rows as f64).powf(categories.rows as f64);
            let is_blank = cells.iter().all(|(cell, _)| cell.is_empty());
            if chance >= UNLIKELY || is_blank || sought_among(cells, self.needs) > 0 {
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
    /// Gives the columns whose odd spellings are to be read as the usual ones, with those.
    pub fn doubt_variants(
        &mut self,
        categories: &Categories,
    ) -> Vec<(String, Vec<(String, String)>)> {
        let uneven = self.input.layout.as_ref().map(|own| own.uneven.clone());
        let mut evened = Vec::new();
        for (name, counts) in &categories.columns {
            let is_watched = uneven.as_ref().is_some_and(|own| !own.contains(name))
                && self.input.source.as_ref() != Some(name);
            let variants = if is_watched {
                variants_among(counts, self.needs)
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
                evened.push((name.clone(), variants));
            }
        }
        evened
    }

    /// Asks about new spellings and lost texts, and rewrites the cells as it is answered.
    pub fn settle_categories(&mut self, found: &mut FoundTable) {
        // A script of format 1 remembers none, and a batch has only some.
        if self.input.layout.is_none() || found.source.head.is_some() {
            return;
        }
        let categories = Categories::of(&found.table, self.needs);
        for (name, variants) in self.doubt_variants(&categories) {
            let (odd, usual) = &variants[0];
            found.notices.push(Notice::new(format!(
                "In {name}, cells such as “{odd}” are read as “{usual}”."
            )));
            let usual: HashMap<String, String> = variants.into_iter().collect();
            let even = |column: &Column| {
                let cell = |row| {
                    let cell = column.cell(row);
                    usual.get(cell.as_ref()).map_or(cell, |usual| usual.into())
                };
                Column::with_reading(&name, build_text(column.len(), cell), Reading::TEXT)
            };
            found.table = found
                .table
                .clone()
                .with(found.table.column(&name).map(even));
        }
        self.doubt_lost_texts(&categories);
    }
}
