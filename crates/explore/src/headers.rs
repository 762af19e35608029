//! Which table of an append has which column, and which names probably mean the same.

use itertools::Itertools;
use reins_script::Type;
use reins_table::Tables;
use serde::Serialize;
use utoipa::ToSchema;

use crate::cluster::is_typo;

/// Names are compared in pairs, so past this many that drift, only the first are.
const MOST_COMPARED: usize = 200;

/// How the columns of tables that are to be appended differ.
#[derive(Debug, Clone, Serialize, ToSchema)]
pub struct HeaderReview {
    pub tables: Vec<String>,
    /// The columns that some table lacks.
    pub columns: Vec<DriftingColumn>,
}

/// A column that only some of the tables have.
#[derive(Debug, Clone, Serialize, ToSchema)]
pub struct DriftingColumn {
    pub name: String,
    /// One for each table.
    pub present: Vec<bool>,
    /// An earlier column that is probably the same.
    pub same_as: Option<String>,
}

struct Header<'a> {
    name: &'a str,
    kind: Option<Type>,
    /// In each table.
    positions: Vec<Option<usize>>,
}

impl HeaderReview {
    /// `same` holds the names that the step already takes as another. None if nothing drifts.
    pub fn of(tables: &Tables, same: &[(String, String)]) -> Option<HeaderReview> {
        let mut headers: Vec<Header> = Vec::new();
        for (index, (_, table)) in tables.iter().enumerate() {
            for (position, column) in table.columns().iter().enumerate() {
                let alias = same
                    .iter()
                    .find(|(from, to)| from == column.name() && table.position(to).is_none());
                let name = alias.map_or(column.name(), |(_, to)| to);
                let at = headers
                    .iter()
                    .position(|header| header.name == name)
                    .unwrap_or_else(|| {
                        headers.push(Header {
                            name,
                            kind: column.reading().kind,
                            positions: vec![None; tables.len()],
                        });
                        headers.len() - 1
                    });
                headers[at].positions[index] = Some(position);
            }
        }
        headers.retain(|header| header.positions.contains(&None));
        let column = |(header, same_as): (&Header, Option<usize>)| DriftingColumn {
            name: header.name.to_owned(),
            present: header.positions.iter().map(Option::is_some).collect(),
            same_as: same_as.map(|other| headers[other].name.to_owned()),
        };
        let columns: Vec<_> = headers
            .iter()
            .zip(propose_matches(&headers))
            .map(column)
            .collect();
        (!columns.is_empty()).then(|| HeaderReview {
            tables: tables.names().map(str::to_owned).collect(),
            columns,
        })
    }
}

/// The likeliest pairs go first, and two columns of one table are never the same.
fn propose_matches(headers: &[Header]) -> Vec<Option<usize>> {
    let names: Vec<&str> = headers
        .iter()
        .take(MOST_COMPARED)
        .map(|header| header.name)
        .collect();
    let alike = reins_matching::pair_scores(&names);
    let score = |(a, b): (usize, usize)| {
        let (first, second) = (&headers[a], &headers[b]);
        let clash = first
            .kind
            .zip(second.kind)
            .is_some_and(|(a, b)| a != b && a.unify(b) == Type::Text);
        let same_place = first
            .positions
            .iter()
            .flatten()
            .any(|at| second.positions.contains(&Some(*at)));
        (
            alike(a, b) + if same_place { 0.15 } else { 0.0 } - if clash { 0.15 } else { 0.0 },
            a,
            b,
        )
    };
    let pairs = (0..names.len())
        .tuple_combinations()
        .filter(|(a, b)| can_mean_the_same(names[*a], names[*b]))
        .map(score)
        .filter(|(score, ..)| *score >= 0.5);
    let mut taken: Vec<Vec<bool>> = headers
        .iter()
        .map(|header| header.positions.iter().map(Option::is_some).collect())
        .collect();
    let (mut same_as, mut leads) = (vec![None; headers.len()], vec![false; headers.len()]);
    for (_, a, b) in pairs.sorted_by(|a, b| b.0.total_cmp(&a.0)) {
        let meet = taken[a].iter().zip(&taken[b]).any(|(a, b)| *a && *b);
        if !meet && same_as[a].is_none() && same_as[b].is_none() && !leads[b] {
            taken[a] = taken[a]
                .iter()
                .zip(&taken[b])
                .map(|(a, b)| *a || *b)
                .collect();
            (same_as[b], leads[a]) = (Some(a), true);
        }
    }
    same_as
}

/// One name may add words, or shorten or misspell them. “Start date” and “End date” each have a
/// word of their own.
fn can_mean_the_same(a: &str, b: &str) -> bool {
    let words = |name: &str| -> Vec<String> {
        let words = name.split(|letter: char| !letter.is_alphanumeric());
        words
            .filter(|word| !word.is_empty())
            .map(str::to_lowercase)
            .collect()
    };
    let shortens = |short: &str, long: &str| {
        let mut letters = long.chars();
        short.chars().next() == long.chars().next()
            && short.chars().all(|letter| letters.contains(&letter))
    };
    let are_alike = |a: &str, b: &str| shortens(a, b) || shortens(b, a) || is_typo(a, b);
    let is_within = |some: &[String], all: &[String]| {
        some.iter()
            .all(|word| all.iter().any(|other| are_alike(word, other)))
    };
    let (a, b) = (words(a), words(b));
    is_within(&a, &b) || is_within(&b, &a) || are_alike(&a.concat(), &b.concat())
}
