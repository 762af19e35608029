//! Matching of texts that are spelt differently: fuzzy joins and fuzzy duplicates.
//!
//! `tokens` reduces a text to weighted words, `index` finds a few candidates for it, and `score` says
//! how alike two texts are. `linkage` compares whole records field by field, and `reconcile` pairs payments.

mod index;
mod linkage;
mod names;
mod reconcile;
mod score;
mod spellings;
mod standard;
mod tokens;

use std::borrow::Cow;

use foldhash::{HashMap, HashSet};
use itertools::Itertools;
use rayon::prelude::*;
use reins_script::plan::{FuzzyJoin, Similarity};
use reins_script::wording::counted;
use reins_script::{Problem, Type, Value};
use reins_table::{Column, Groups, Table, Values, build_text, interrupt};
use rust_decimal::Decimal;
use serde::Serialize;
use utoipa::ToSchema;

use self::index::{Index, Tally};
pub use self::linkage::number_entities;
pub use self::reconcile::{Pairing, reconcile};
use self::score::Likeness;
pub use self::spellings::{cluster_texts, pair_scores};
pub use self::standard::{categorise, rewrite, split_name};

/// A pair is doubtful from this far below the threshold, up to the score that needs no review.
const NEARLY: f64 = 0.2;
const SURE: f64 = 0.85;
/// Two candidates that fit this nearly alike make each other less sure, by the factor.
const TIE: (f32, f32) = (0.015, 0.8);
/// A second candidate with this score would be a match by itself.
const RIVAL: f32 = 0.75;
/// Searches that share one tally.
const BATCH: usize = 512;

/// Two texts that may name one thing.
#[derive(Debug, Clone, PartialEq, Serialize, ToSchema)]
pub struct DoubtfulPair {
    pub text: String,
    pub other: String,
    pub score: f64,
    /// Whether the step takes them as the same.
    pub taken: bool,
    /// For whole records, which fields agree and which do not.
    pub reason: Option<String>,
}

/// A cell as a note shows it.
fn quoted(cell: &str) -> String {
    const LONGEST: usize = 60;
    match cell.char_indices().nth(LONGEST) {
        Some((end, _)) => format!("“{}…”", &cell[..end]),
        None => format!("“{cell}”"),
    }
}

/// The different texts of some columns, each row's cells joined by spaces.
struct Names {
    cells: Values,
    groups: Groups,
}

impl Names {
    fn of<'a>(table: &Table, columns: impl Iterator<Item = &'a String>) -> Result<Names, Problem> {
        let columns = columns.map(|name| Ok(table.column(name)?.text_values()));
        let cells = match columns.collect::<Result<Vec<_>, Problem>>()?.as_slice() {
            [only] => only.clone(),
            several => Values::of_text(build_text(table.height(), |row| {
                let cells: Vec<&str> = several.iter().filter_map(|cells| cells.str(row)).collect();
                Cow::Owned(cells.join(" "))
            })),
        };
        let groups = Groups::of_values(&cells);
        Ok(Names { cells, groups })
    }

    fn distinct(&self) -> Vec<&str> {
        let first = |row: &u32| self.cells.str(*row as usize).unwrap_or_default();
        self.groups.firsts().iter().map(first).collect()
    }
}

/// A similarity, ready for look-ups.
struct Rule<'a> {
    threshold: f64,
    accepted: HashMap<&'a str, &'a str>,
    rejected: HashSet<(&'a str, &'a str)>,
}

/// The best candidate for a text.
#[derive(Clone, Copy)]
struct Best {
    other: u32,
    score: f64,
}

impl<'a> Rule<'a> {
    fn new(similarity: &'a Similarity) -> Rule<'a> {
        let borrowed = |(text, other): &'a (String, String)| (text.as_str(), other.as_str());
        Rule {
            threshold: similarity.threshold,
            accepted: similarity.accepted.iter().map(borrowed).collect(),
            rejected: similarity.rejected.iter().map(borrowed).collect(),
        }
    }

    fn takes(&self, best: &Best) -> bool {
        best.score >= self.threshold
    }

    /// The pairs that a person should look at, those nearest the threshold first.
    fn find_doubtful(
        &self,
        found: &[Option<Best>],
        own: &[&str],
        others: &[&str],
    ) -> Vec<DoubtfulPair> {
        let doubts = self.threshold - NEARLY..SURE.max(self.threshold);
        let pair = |(best, text): (&Option<Best>, &&str)| {
            let best = best.filter(|best| doubts.contains(&best.score))?;
            Some(DoubtfulPair {
                text: (*text).to_owned(),
                other: others[best.other as usize].to_owned(),
                score: best.score,
                taken: self.takes(&best),
                reason: None,
            })
        };
        let mut pairs: Vec<DoubtfulPair> = found.iter().zip(own).filter_map(pair).collect();
        let distance = |pair: &DoubtfulPair| (pair.score - self.threshold).abs();
        pairs.sort_by(|a, b| distance(a).total_cmp(&distance(b)));
        pairs
    }
}

impl Best {
    /// The score is rounded first, so that the one shown is the one compared with the threshold.
    fn new(other: u32, score: f32) -> Best {
        Best {
            other,
            score: (f64::from(score) * 1000.0).round() / 1000.0,
        }
    }
}

fn search_each<T: Send>(
    count: usize,
    search: impl Fn(usize, &mut Tally) -> T + Sync + Send,
) -> Vec<T> {
    let numbers = (0..count).into_par_iter().with_min_len(BATCH);
    numbers
        .inspect(|_| interrupt::check())
        .map_init(Tally::default, |tally, number| search(number, tally))
        .collect()
}

fn index_texts<'a>(texts: &[&'a str]) -> HashMap<&'a str, u32> {
    texts.iter().copied().zip(0..).collect()
}

fn find_best_matches(own: &[&str], others: &[&str], rule: &Rule<'_>) -> Vec<Option<Best>> {
    let weighed = tokens::tokenize_all(&[others, own].concat());
    let (known, sought) = weighed.split_at(others.len());
    let (index, numbers) = rayon::join(|| Index::new(known), || index_texts(others));
    search_each(own.len(), |number, tally| {
        let text = Some(own[number]).filter(|text| !text.trim().is_empty())?;
        let allowed = |other: u32| {
            rule.rejected.is_empty() || !rule.rejected.contains(&(text, others[other as usize]))
        };
        let decided = rule.accepted.get(text).and_then(|other| numbers.get(other));
        if let Some(other) = decided.or_else(|| numbers.get(text).filter(|same| allowed(**same))) {
            return Some(Best::new(*other, 1.0));
        }
        let found = index.search(&sought[number], allowed, tally);
        let (other, best) = *found.first()?;
        let is_rival = |(rival, likeness): &(u32, Likeness)| {
            let fits_too = likeness.score >= RIVAL.max(best.score - 0.08) && best.score < 0.95;
            (best.fit - likeness.fit < TIE.0 || fits_too)
                && known[*rival as usize].letters != known[other as usize].letters
        };
        let is_tied = best.score < 1.0 && found.iter().any(is_rival);
        Some(Best::new(
            other,
            best.score * if is_tied { TIE.1 } else { 1.0 },
        ))
    })
}

/// For each text, the earlier one that it is most like. A text that repeats another is passed
/// over, so that a chain of small differences cannot tie unlike texts together.
fn find_earlier_duplicates(own: &[&str], rule: &Rule<'_>) -> Vec<Option<Best>> {
    let weighed = tokens::tokenize_all(own);
    let (index, numbers) = (Index::new(&weighed).for_close_matches(), index_texts(own));
    let candidates = search_each(own.len(), |number, tally| {
        let allowed = |other: u32| {
            (other as usize) < number
                && !rule.rejected.contains(&(own[number], own[other as usize]))
        };
        let mut found = index.search(&weighed[number], allowed, tally);
        found.retain(|(_, likeness)| f64::from(likeness.score) >= rule.threshold - NEARLY);
        found.sort_by(|a, b| b.1.score.total_cmp(&a.1.score));
        found
            .iter()
            .map(|(other, likeness)| Best::new(*other, likeness.score))
            .collect::<Vec<_>>()
    });
    let mut twins: Vec<Option<Best>> = Vec::with_capacity(own.len());
    for (text, candidates) in own.iter().zip(candidates) {
        let stays = |best: &Best| !twins[best.other as usize].is_some_and(|twin| rule.takes(&twin));
        twins.push(
            match rule.accepted.get(text).and_then(|other| numbers.get(other)) {
                Some(other) if (*other as usize) < twins.len() => Some(Best::new(*other, 1.0)),
                _ => candidates.into_iter().find(stays),
            },
        );
    }
    // A later file may hold an accepted pair in the other order.
    for (text, other) in &rule.accepted {
        if let (Some(text), Some(other)) = (numbers.get(text), numbers.get(other))
            && text < other
        {
            twins[*other as usize] = Some(Best::new(*text, 1.0));
        }
    }
    twins
}

/// What a person should know about a fuzzy match.
#[derive(Debug, Default)]
pub struct Report {
    /// How many rows of the first table found no match.
    pub unmatched: usize,
    /// Whole sentences.
    pub notes: Vec<String>,
    /// The pairs to review, the most doubtful first.
    pub doubtful: Vec<DoubtfulPair>,
}

impl Report {
    fn new(doubtful: Vec<DoubtfulPair>) -> Report {
        let mut notes = Vec::new();
        if !doubtful.is_empty() {
            let taken = doubtful.iter().filter(|pair| pair.taken).count();
            let pairs = counted(doubtful.len(), "doubtful pair");
            notes.push(format!("Found {pairs}, and took {taken} as the same."));
        }
        Report {
            unmatched: 0,
            notes,
            doubtful,
        }
    }
}

/// For each row of `left`, the row of `right` whose text is most like its own.
fn match_texts(
    left: &Table,
    right: &Table,
    join: &FuzzyJoin,
) -> Result<(Vec<Option<Best>>, Report), Problem> {
    let own = Names::of(left, join.keys.iter().map(|(own, _)| own))?;
    let others = Names::of(right, join.keys.iter().map(|(_, other)| other))?;
    let (rule, texts, other_texts) = (
        Rule::new(&join.similarity),
        own.distinct(),
        others.distinct(),
    );
    let found = find_best_matches(&texts, &other_texts, &rule);
    let taken = |key: usize| found[key].filter(|best| rule.takes(best));
    let matches: Vec<Option<Best>> = (own.groups.of_row().iter())
        .map(|key| taken(*key as usize))
        .collect();
    // Namesakes in the other table fit equally well, however sure the text is.
    let of_several = (0..texts.len()).filter_map(|key| {
        let best = taken(key).filter(|_| !rule.accepted.contains_key(texts[key]))?;
        let rows = others.groups.rows(best.other as usize).len();
        (rows > 1).then(|| DoubtfulPair {
            text: texts[key].to_owned(),
            other: other_texts[best.other as usize].to_owned(),
            score: best.score,
            taken: true,
            reason: Some(format!(
                "It is on {rows} rows of the other table, and the first was taken."
            )),
        })
    });
    let doubtful = of_several.chain(rule.find_doubtful(&found, &texts, &other_texts));
    let report = Report::new(doubtful.unique_by(|pair| pair.text.clone()).collect());
    let first_row = |best: Best| Best {
        other: others.groups.firsts()[best.other as usize],
        ..best
    };
    Ok((
        matches
            .into_iter()
            .map(|best| best.map(first_row))
            .collect(),
        report,
    ))
}

/// Gives each row of `left` the columns of the most similar row of `right`.
pub fn join(left: &Table, right: &Table, join: &FuzzyJoin) -> Result<(Table, Report), Problem> {
    let find = if join.by_field {
        linkage::link
    } else {
        match_texts
    };
    let (matches, mut report) = find(left, right, join)?;
    report.unmatched += matches.iter().filter(|best| best.is_none()).count();
    let rows = matches.iter().map(|best| Some((*best)?.other));
    let score = |best: &Option<Best>| {
        best.map_or(Value::Blank, |best| {
            Value::Decimal(Decimal::new((best.score * 1000.0).round() as i64, 3))
        })
    };
    let scores = join.score.as_ref().map(|name| {
        let scores: Vec<Value> = matches.iter().map(score).collect();
        Column::from_values(name, Values::of(&scores, Some(Type::Decimal)))
    });
    let added = right.take_or_blank(rows);
    let joined = left
        .clone()
        .with(added.columns().iter().cloned().chain(scores));
    let stays = |row: &u32| join.keep_unmatched || matches[*row as usize].is_some();
    Ok((
        joined.take((0..left.height() as u32).filter(stays).collect()),
        report,
    ))
}

/// Removes the rows, of those that `among` allows, that are spelt like an earlier one.
pub fn dedupe(
    table: &Table,
    columns: &[String],
    similarity: &Similarity,
    among: &[bool],
) -> Result<(Table, Report), Problem> {
    let rows = || 0..table.height() as u32;
    let compared: Vec<u32> = rows().filter(|row| among[*row as usize]).collect();
    let names = Names::of(&table.take(compared.clone()), columns.iter())?;
    let (mut rule, texts) = (Rule::new(similarity), names.distinct());
    let reversed: Vec<_> = rule
        .rejected
        .iter()
        .map(|(text, other)| (*other, *text))
        .collect();
    rule.rejected.extend(reversed);
    let twins = find_earlier_duplicates(&texts, &rule);
    let report = Report::new(rule.find_doubtful(&twins, &texts, &texts));
    let mut stays = vec![true; table.height()];
    for (position, (row, key)) in compared.iter().zip(names.groups.of_row()).enumerate() {
        let key = *key as usize;
        let is_first = names.groups.firsts()[key] as usize == position;
        stays[*row as usize] = texts[key].trim().is_empty()
            || is_first && !twins[key].is_some_and(|twin| rule.takes(&twin));
    }
    Ok((
        table.take(rows().filter(|row| stays[*row as usize]).collect()),
        report,
    ))
}
