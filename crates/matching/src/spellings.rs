//! Scores and groups of plain texts, for clustering and for headers.

use super::index::Index;
use super::{score, search_each, tokens};

/// For each text, itself or the earlier one that leads its group. `same` sees two texts and their score.
pub fn cluster_texts(texts: &[&str], same: impl Fn(&str, &str, f32) -> bool + Sync) -> Vec<usize> {
    let weighed = tokens::tokenize_all(texts);
    let index = Index::new(&weighed).for_close_matches();
    let candidates = search_each(texts.len(), |number, tally| {
        let mut found = index.search(&weighed[number], |other| (other as usize) < number, tally);
        found.retain(|(other, likeness)| {
            same(texts[number], texts[*other as usize], likeness.score)
        });
        found
            .iter()
            .map(|(other, _)| *other as usize)
            .collect::<Vec<_>>()
    });
    let mut leaders: Vec<usize> = Vec::with_capacity(texts.len());
    for (number, candidates) in candidates.into_iter().enumerate() {
        let leader = candidates
            .into_iter()
            .find(|other| leaders[*other] == *other);
        leaders.push(leader.unwrap_or(number));
    }
    leaders
}

/// Scores any two of a few texts by their positions, forgiving words that one adds to the other.
pub fn pair_scores(texts: &[&str]) -> impl Fn(usize, usize) -> f32 {
    let weighed = tokens::tokenize_all(texts);
    move |a, b| match weighed[a].words.is_empty() || weighed[b].words.is_empty() {
        true => 0.0,
        false => score::likeness(&weighed[a], &weighed[b])
            .fit
            .max(score::likeness(&weighed[b], &weighed[a]).fit),
    }
}
