//! Finds the records that are of one person or thing, within a table or between two.

mod blocking;
mod clusters;
mod fields;
mod model;
mod roles;

use std::borrow::Cow;

use foldhash::{HashMap, HashSet};
use itertools::Itertools;
use rayon::prelude::*;
use reins_script::plan::{Entities, FuzzyJoin, Similarity};
use reins_script::wording::counted;
use reins_script::{Problem, Type, Value};
use reins_table::{Column, Table, Values, interrupt};

use self::blocking::{Pair, find_pairs};
use self::clusters::Clusters;
use self::fields::Field;
use self::model::{Model, Odds, probability};
use crate::{Best, DoubtfulPair, Report, Rule};

/// A pair that decides something is reviewed if its probability lies here.
const DOUBTFUL: std::ops::Range<f32> = 0.1..0.95;
/// Pairs below this have no bearing.
const LEAST: f32 = 0.02;
/// So many members speak for a cluster, and have this share of the say.
const SPEAKERS: usize = 5;
const OTHERS_SAY: f32 = 0.6;
const MOST_DOUBTFUL: usize = 10_000;

/// The different rows of some columns.
struct Records<'a> {
    /// For each table, its compared columns.
    columns: Vec<Vec<&'a Column>>,
    fields: Vec<Field>,
    /// For each row of the tables, one after another, its record; and each record's first row.
    of_row: Vec<u32>,
    firsts: Vec<u32>,
}

impl<'a> Records<'a> {
    fn new(columns: Vec<Vec<&'a Column>>) -> Records<'a> {
        let cells = |at: usize| {
            columns
                .iter()
                .flat_map(|own| (0..own[at].len()).map(move |row| own[at].cell(row)))
                .collect::<Vec<Cow<'_, str>>>()
        };
        let headers = columns[0].iter().map(|it| it.name()).collect_vec();
        let mut fields = Field::of_columns(&headers, cells);
        let heights = columns
            .iter()
            .map(|own| own.first().map_or(0, |it| it.len()))
            .collect_vec();
        let (mut known, mut firsts) = (HashMap::default(), Vec::new());
        let record = |row: u32| {
            let ids = fields
                .iter()
                .map(|field| field.ids[row as usize])
                .collect_vec();
            // Rows that say too little stay apart, however alike they are.
            let is_sparse = ids.iter().filter(|id| **id != 0).count() * 2 <= ids.len();
            *known
                .entry((ids, row as usize >= heights[0], is_sparse.then_some(row)))
                .or_insert_with(|| {
                    firsts.push(row);
                    firsts.len() as u32 - 1
                })
        };
        let of_row = (0..heights.iter().sum::<usize>() as u32)
            .map(record)
            .collect();
        fields.iter_mut().for_each(|field| field.keep(&firsts));
        Records {
            columns,
            fields,
            of_row,
            firsts,
        }
    }

    /// A row, as a review shows it and as a decision names it.
    fn text(&self, row: usize) -> String {
        let height = self.columns[0][0].len();
        let (columns, row) = if row < height {
            (&self.columns[0], row)
        } else {
            (&self.columns[1], row - height)
        };
        columns.iter().map(|column| column.cell(row)).join(" · ")
    }

    /// The records that reviewed pairs name among some rows. Next month, any of its rows may come first.
    fn named(
        &self,
        similarity: &Similarity,
        among: std::ops::Range<usize>,
    ) -> HashMap<String, u32> {
        let pairs = similarity.accepted.iter().chain(&similarity.rejected);
        let wanted: HashSet<&String> = pairs.flat_map(|(a, b)| [a, b]).collect();
        let all = among
            .filter(|_| !wanted.is_empty())
            .map(|row| (self.text(row), self.of_row[row]));
        all.filter(|(text, _)| wanted.contains(text)).collect()
    }

    /// The most doubtful first.
    fn report(&self, model: &Model, mut doubts: Vec<(Pair, f32, bool)>) -> Report {
        doubts.sort_by(|a, b| {
            (a.1 - 0.5)
                .abs()
                .total_cmp(&(b.1 - 0.5).abs())
                .then(a.0.cmp(&b.0))
        });
        let describe = |(pair, chance, taken): (Pair, f32, bool)| DoubtfulPair {
            text: self.text(self.firsts[pair.0 as usize] as usize),
            other: self.text(self.firsts[pair.1 as usize] as usize),
            score: Best::new(0, chance).score,
            taken,
            reason: Some(model.reason(pair)),
        };
        Report::new(
            doubts
                .into_iter()
                .take(MOST_DOUBTFUL)
                .map(describe)
                .collect(),
        )
    }
}

/// The pairs that may be one, the likeliest first, with their log odds.
fn score(model: &Model, pairs: Vec<Pair>) -> Vec<(Pair, f32)> {
    let scored = pairs.into_par_iter().filter_map(|pair| {
        interrupt::check();
        let odds = model.odds(pair).overall();
        (probability(odds) >= LEAST).then_some((pair, odds))
    });
    let mut scored: Vec<(Pair, f32)> = scored.collect();
    scored.par_sort_unstable_by(|a, b| b.1.total_cmp(&a.1).then(a.0.cmp(&b.0)));
    scored
}

fn cluster_by_likeness(records: &Records, similarity: &Similarity) -> (Clusters, Report) {
    let (count, pairs) = (records.firsts.len(), find_pairs(&records.fields));
    let model = Model::learn(
        &records.fields,
        &pairs,
        (count * count.saturating_sub(1) / 2) as f64,
    );
    let named = records.named(similarity, 0..records.of_row.len());
    let decided = |pairs: &[(String, String)]| {
        pairs
            .iter()
            .filter_map(|(a, b)| Some((*named.get(a)?, *named.get(b)?)))
            .collect_vec()
    };
    let (mut clusters, rejected) = (Clusters::new(count), decided(&similarity.rejected));
    decided(&similarity.accepted)
        .into_iter()
        .for_each(|(a, b)| clusters.merge(a, b));
    let (mut taken, mut left) = (Vec::new(), Vec::new());
    for ((a, b), odds) in score(&model, pairs) {
        interrupt::check();
        let (own, other) = (clusters.of(a), clusters.of(b));
        if own == other
            || rejected.iter().any(|(x, y)| {
                [(own, other), (other, own)].contains(&(clusters.of(*x), clusters.of(*y)))
            })
        {
            continue;
        }
        // Their other records speak too, so that one which fits two people does not tie them together.
        let speakers = |record: u32| clusters.members(record).iter().copied().take(SPEAKERS);
        let all = speakers(a)
            .cartesian_product(speakers(b))
            .map(|pair| model.odds(pair))
            .collect_vec();
        let alone = model.odds((a, b));
        let with_others = |of: fn(&Odds) -> f32, say: f32| {
            of(&alone) + say * (all.iter().map(of).sum::<f32>() / all.len() as f32 - of(&alone))
        };
        let together = Odds {
            strangers: with_others(|it| it.strangers, OTHERS_SAY),
            housemates: with_others(|it| it.housemates, 1.0),
        };
        let chance = probability(together.overall());
        if f64::from(chance) >= similarity.threshold {
            clusters.merge(a, b);
            taken.extend(DOUBTFUL.contains(&chance).then_some(((a, b), chance, true)));
        } else if chance >= DOUBTFUL.start || odds > 0.0 {
            left.push(((a, b), chance, false));
        }
    }
    let sides = |((a, b), ..): &(Pair, f32, bool)| {
        (
            clusters.of(*a).min(clusters.of(*b)),
            clusters.of(*a).max(clusters.of(*b)),
        )
    };
    taken.extend(
        left.into_iter()
            .filter(|it| sides(it).0 != sides(it).1)
            .unique_by(sides),
    );
    let report = records.report(&model, taken);
    (clusters, report)
}

/// Such numbers say nothing of a person, and those of neighbouring rows look alike.
fn numbers_rows(column: &Column) -> bool {
    let cells = || (0..column.len()).map(|row| column.cell(row));
    let number = |cell: Cow<'_, str>| {
        cell.trim_start_matches(|it: char| !it.is_ascii_digit())
            .parse::<u64>()
            .ok()
    };
    let span = cells()
        .map(number)
        .collect::<Option<Vec<_>>>()
        .and_then(|all| all.into_iter().minmax().into_option());
    span.is_some_and(|(least, most)| most - least < 20 * column.len() as u64)
        && cells().all_unique()
}

fn cluster_by_rule(columns: &[&Column], height: usize) -> Clusters {
    let mut clusters = Clusters::new(height);
    for column in columns {
        let field = Field::whole(
            column.name(),
            &(0..height).map(|row| column.cell(row)).collect_vec(),
        );
        let mut firsts = vec![None; field.values.len()];
        for (row, id) in (0..).zip(field.ids).filter(|(_, id)| *id != 0) {
            clusters.merge(*firsts[id as usize].get_or_insert(row), row);
        }
    }
    clusters
}

/// Adds a column that gives the rows of one person or thing one number.
pub fn number_entities(table: &Table, plan: &Entities) -> Result<(Table, Report), Problem> {
    let columns = plan
        .columns
        .iter()
        .map(|name| table.column(name))
        .collect::<Result<Vec<_>, _>>()?;
    let _room = table.claim_memory(table.height(), 4 * columns.len())?;
    let (of_row, mut report): (Vec<u32>, Report) = match &plan.similarity {
        Some(similarity) => {
            let telling = columns
                .iter()
                .copied()
                .filter(|it| !numbers_rows(it))
                .collect_vec();
            let records = Records::new(vec![if telling.is_empty() { columns } else { telling }]);
            let (clusters, report) = cluster_by_likeness(&records, similarity);
            (
                records
                    .of_row
                    .iter()
                    .map(|record| clusters.of(*record))
                    .collect(),
                report,
            )
        }
        None => {
            let clusters = cluster_by_rule(&columns, table.height());
            (
                (0..table.height() as u32)
                    .map(|row| clusters.of(row))
                    .collect(),
                Report::default(),
            )
        }
    };
    let mut numbers = HashMap::default();
    let number = |cluster: u32| {
        let next = numbers.len() + 1;
        Value::count(*numbers.entry(cluster).or_insert(next))
    };
    let values = of_row.into_iter().map(number).collect_vec();
    report.notes.insert(
        0,
        format!(
            "Found {} among {}.",
            counted(numbers.len(), "group"),
            counted(table.height(), "row")
        ),
    );
    Ok((
        table.clone().with([Column::from_values(
            &plan.name,
            Values::of(&values, Some(Type::Integer)),
        )]),
        report,
    ))
}

/// For each row of `left`, the row of `right` that is of the same person or thing.
pub(crate) fn link(
    left: &Table,
    right: &Table,
    join: &FuzzyJoin,
) -> Result<(Vec<Option<Best>>, Report), Problem> {
    let own = join
        .keys
        .iter()
        .map(|(own, _)| left.column(own))
        .collect::<Result<_, _>>()?;
    let records = Records::new(vec![
        own,
        join.keys
            .iter()
            .map(|(_, other)| right.column(other))
            .collect::<Result<_, _>>()?,
    ]);
    let (count, lefts) = (
        records.firsts.len(),
        records
            .firsts
            .partition_point(|row| (*row as usize) < left.height()),
    );
    let mut pairs = find_pairs(&records.fields);
    pairs.retain(|(a, b)| (*a as usize) < lefts && *b as usize >= lefts);
    let (model, rule) = (
        Model::learn(&records.fields, &pairs, (lefts * (count - lefts)) as f64),
        Rule::new(&join.similarity),
    );
    let [own, others] = [0..left.height(), left.height()..records.of_row.len()]
        .map(|among| records.named(&join.similarity, among));
    let decided = |pairs: &[(String, String)]| {
        pairs
            .iter()
            .filter_map(|(a, b)| Some((*own.get(a)?, *others.get(b)?)))
            .collect_vec()
    };
    let rejected: HashSet<Pair> = decided(&join.similarity.rejected).into_iter().collect();
    let accepted = decided(&join.similarity.accepted)
        .into_iter()
        .map(|pair| (pair, f32::MAX));
    let scored = accepted.chain(
        score(&model, pairs)
            .into_iter()
            .filter(|(pair, _)| !rejected.contains(pair)),
    );
    let (mut found, mut doubts) = (vec![None; lefts], Vec::new());
    for (record, candidates) in scored.into_group_map_by(|((record, _), _)| *record) {
        let (pair, odds) = candidates[0];
        // The candidates share what probability there is.
        let rivals: f32 = candidates[1..]
            .iter()
            .filter(|(rival, _)| *rival != pair)
            .map(|(_, own)| (own - odds).exp())
            .sum();
        let chance = 1.0 / (1.0 + (-odds).exp() + rivals);
        let best = Best::new(
            records.firsts[pair.1 as usize] - left.height() as u32,
            chance,
        );
        found[record as usize] = Some(best).filter(|best| rule.takes(best));
        doubts.extend(
            DOUBTFUL
                .contains(&chance)
                .then_some((pair, chance, rule.takes(&best))),
        );
    }
    Ok((
        records.of_row[..left.height()]
            .iter()
            .map(|record| found[*record as usize])
            .collect(),
        records.report(&model, doubts),
    ))
}
