//! Finds the other table that typed values come from.

use itertools::Itertools;
use reins_script::steps::{DropColumns, Fill, Filler, Join, Key, Matches, NewName, Rename};
use reins_script::wording::nearest;
use reins_script::{Columns, Formula, Step};
use reins_table::{Column, Table, Tables};

use crate::rules::Examples;
use crate::trial::{holds, outcome};

const MOST_TRIED: usize = 6;
const MOST_HITS: usize = 40;

/// A join that brings one column.
pub struct Lookup {
    pub label: String,
    pub cost: f32,
    join: Step,
    /// What the join calls the column.
    brought: String,
}

/// A column of another table, and the pair of keys that leads to it.
struct Route<'a> {
    other: &'a str,
    column: &'a str,
    key: (&'a str, &'a str),
}

impl Route<'_> {
    fn doubt(&self) -> u8 {
        let (own, theirs) = self.key;
        if own.eq_ignore_ascii_case(theirs) {
            0
        } else {
            1 + u8::from(nearest(own, [theirs]).is_none())
        }
    }

    fn try_examples(&self, tables: &Tables, table: &str, examples: &Examples) -> Option<Lookup> {
        let Route { other, column, key } = *self;
        [(Matches::Stop, 0.0), (Matches::First, 4.0)]
            .into_iter()
            .find_map(|(matches, repeats)| {
                let join = Join {
                    other: other.to_owned(),
                    on: vec![Key::new(key.0, key.1)],
                    columns: Columns::named([column]),
                    matches,
                    ..Join::default()
                };
                let join = Step::new(table, join).into_table(table);
                let joined = outcome(tables, table, std::slice::from_ref(&join))?;
                let brought = joined
                    .columns()
                    .get(tables.get(table)?.width())
                    .filter(|brought| holds(brought, examples))?;
                let unmatched = brought.text().null_count() as f32 / brought.len().max(1) as f32;
                let label = format!("Look {column} up in {other}, by {}", key.0);
                (unmatched < 1.0).then(|| Lookup {
                    label,
                    cost: 1.5 + f32::from(self.doubt()) + repeats + 6.0 * unmatched,
                    join,
                    brought: brought.name().to_owned(),
                })
            })
    }
}

/// The lookups that give the examples, cheapest first.
pub fn from_examples(tables: &Tables, table: &str, examples: &Examples) -> Vec<Lookup> {
    let (Some(own), Some((row, typed))) = (
        tables.get(table),
        examples.iter().find(|(_, typed)| !typed.is_empty()),
    ) else {
        return Vec::new();
    };
    let mut routes = Vec::new();
    for (other, theirs) in tables.iter().filter(|(other, _)| *other != table) {
        for column in theirs.columns() {
            let hits: Vec<usize> = column
                .text()
                .iter()
                .positions(|cell| cell == Some(typed))
                .take(MOST_HITS)
                .collect();
            let meets = |(a, b): &(&Column, &Column)| {
                b.name() != column.name()
                    && !a.cell(*row).is_empty()
                    && hits.iter().any(|hit| b.cell(*hit) == a.cell(*row))
            };
            let keys = own
                .columns()
                .iter()
                .cartesian_product(theirs.columns())
                .filter(meets);
            routes.extend(keys.map(|(a, b)| Route {
                other,
                column: column.name(),
                key: (a.name(), b.name()),
            }));
        }
    }
    best(routes, tables, table, examples)
}

/// The ways to bring a column of another table by a key that both have.
pub fn of_column(tables: &Tables, table: &str, other: &str, column: &str) -> Vec<Lookup> {
    let (Some(own), Some(theirs)) = (tables.get(table), tables.get(other)) else {
        return Vec::new();
    };
    let keys = own
        .columns()
        .iter()
        .cartesian_product(theirs.columns())
        .filter(|(a, b)| b.name() != column && a.kind() == b.kind());
    let routes = keys.map(|(a, b)| Route {
        other,
        column,
        key: (a.name(), b.name()),
    });
    let routes = routes.filter(|route| route.doubt() < 2 || overlap(own, theirs, route.key));
    best(routes.collect(), tables, table, &[])
}

/// Whether most of the first few codes of one column are among those of the other.
fn overlap(own: &Table, theirs: &Table, key: (&str, &str)) -> bool {
    let (Ok(own), Ok(theirs)) = (own.column(key.0), theirs.column(key.1)) else {
        return false;
    };
    let found = |row: &usize| {
        !own.cell(*row).is_empty()
            && (0..theirs.len().min(500)).any(|other| theirs.cell(other) == own.cell(*row))
    };
    !own.kind().is_number() && 2 * (0..own.len().min(10)).filter(found).count() > own.len().min(10)
}

fn best(routes: Vec<Route<'_>>, tables: &Tables, table: &str, examples: &Examples) -> Vec<Lookup> {
    let tried = routes
        .iter()
        .sorted_by_key(|route| route.doubt())
        .take(MOST_TRIED)
        .filter_map(|route| route.try_examples(tables, table, examples));
    tried.sorted_by(|a, b| a.cost.total_cmp(&b.cost)).collect()
}

impl Lookup {
    /// The steps that add the column at the end, under this name.
    pub fn add_steps(&self, table: &str, name: &str) -> Vec<Step> {
        let rename = Rename {
            names: vec![NewName {
                from: self.brought.clone(),
                to: name.to_owned(),
            }],
        };
        std::iter::once(self.join.clone())
            .chain((self.brought != name).then(|| Step::new(table, rename)))
            .collect()
    }

    /// The steps that fill the blanks of a column.
    pub fn fill_steps(&self, table: &str, column: &str) -> Vec<Step> {
        let fill = Fill {
            columns: Columns::named([column]),
            with: Filler::Formula(Formula::column(&self.brought)),
            ..Fill::default()
        };
        vec![
            self.join.clone(),
            Step::new(table, fill),
            Step::new(
                table,
                DropColumns {
                    columns: Columns::named([&self.brought]),
                },
            ),
        ]
    }
}
