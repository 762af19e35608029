//! Finds the texts that are most like one, without trying all of them.

use rayon::prelude::*;
use reins_table::interrupt;

use super::score::{Likeness, likeness};
use super::tokens::{Tokens, hash};

/// A search reads this many entries of the index, and scores this many texts. It starts small.
const ROUNDS: [(usize, usize); 3] = [(150, 4), (1000, 10), (6000, 32)];
/// The scores that make a search wider than each round needless.
const CONVINCING: [f32; 3] = [0.83, 0.78, 0.0];

/// For each word and letter group, the texts that have it.
pub(super) struct Index<'a> {
    texts: &'a [Tokens],
    starts: Vec<u32>,
    entries: Vec<u32>,
    rounds: usize,
}

/// Memory that one thread reuses from search to search.
#[derive(Default)]
pub(super) struct Tally {
    votes: Vec<f32>,
    voted: Vec<u32>,
}

/// Long groups are rare even in a huge table; short ones survive more typos.
fn features(text: &Tokens) -> impl Iterator<Item = u32> {
    let words = text.words.iter().map(|word| word.hash.rotate_left(7));
    let initials: Vec<char> = text
        .words
        .iter()
        .map(|word| text.spelling(word))
        .filter(|word| word.len() > 3)
        .map(|word| word[0])
        .collect();
    let acronym = (initials.len() > 2).then(|| hash(&initials).rotate_left(7));
    let trigrams = text.trigrams.iter().map(|(gram, _)| *gram);
    words
        .chain(acronym)
        .chain(trigrams)
        .chain(text.grams(6))
        .chain([hash(&text.letters)])
}

impl<'a> Index<'a> {
    pub fn new(texts: &'a [Tokens]) -> Index<'a> {
        let letters: usize = texts.iter().map(|text| text.letters.len()).sum();
        let slots = letters.next_power_of_two().clamp(1 << 12, 1 << 26);
        let slots_of = |text: &Tokens| {
            interrupt::check();
            let mut found: Vec<u32> = features(text)
                .map(|feature| feature & (slots as u32 - 1))
                .collect();
            found.sort_unstable();
            found.dedup();
            found
        };
        let tasks = texts.par_iter().with_min_len(interrupt::LEAST_TASK);
        let of_text: Vec<Vec<u32>> = tasks.map(slots_of).collect();
        let mut starts = vec![0u32; slots + 1];
        of_text
            .iter()
            .flatten()
            .for_each(|slot| starts[*slot as usize] += 1);
        (1..=slots).for_each(|slot| starts[slot] += starts[slot - 1]);
        let mut entries = vec![0; starts[slots] as usize];
        for (text, slots) in of_text.iter().enumerate().rev() {
            interrupt::check();
            for slot in slots {
                starts[*slot as usize] -= 1;
                entries[starts[*slot as usize] as usize] = text as u32;
            }
        }
        Index {
            texts,
            starts,
            entries,
            rounds: ROUNDS.len(),
        }
    }

    /// For twins within one list. Most texts have none, and the widest round finds only distant ones.
    pub fn for_close_matches(self) -> Index<'a> {
        Index {
            rounds: ROUNDS.len() - 1,
            ..self
        }
    }

    /// The likeliest of the texts that `allowed` accepts, each with its score, the best first.
    pub fn search(
        &self,
        text: &Tokens,
        allowed: impl Fn(u32) -> bool,
        tally: &mut Tally,
    ) -> Vec<(u32, Likeness)> {
        let mut found: Vec<(u32, Likeness)> = Vec::new();
        if text.words.is_empty() {
            return found;
        }
        let list = |feature: u32| {
            let slot = feature as usize & (self.starts.len() - 2);
            &self.entries[self.starts[slot] as usize..self.starts[slot + 1] as usize]
        };
        let mut lists: Vec<&[u32]> = features(text)
            .map(list)
            .filter(|list| !list.is_empty())
            .collect();
        lists.sort_by_key(|list| list.len());
        for ((budget, scored), convincing) in ROUNDS.into_iter().zip(CONVINCING).take(self.rounds) {
            for other in self.find_candidates(&lists, budget, scored, &allowed, tally) {
                if found.iter().all(|(known, _)| *known != other) {
                    found.push((other, likeness(text, &self.texts[other as usize])));
                }
            }
            found.sort_by(|a, b| b.1.fit.total_cmp(&a.1.fit).then(a.0.cmp(&b.0)));
            if found
                .first()
                .is_some_and(|(_, best)| best.score >= convincing)
            {
                break;
            }
        }
        found
    }

    /// The texts that are on most of the shortest lists.
    fn find_candidates(
        &self,
        lists: &[&[u32]],
        mut budget: usize,
        count: usize,
        allowed: &impl Fn(u32) -> bool,
        tally: &mut Tally,
    ) -> Vec<u32> {
        tally.votes.resize(self.texts.len(), 0.0);
        for list in lists {
            let weight = (1.0 + self.texts.len() as f32 / list.len() as f32).ln();
            for other in &list[..list.len().min(budget)] {
                let votes = &mut tally.votes[*other as usize];
                if *votes == 0.0 {
                    tally.voted.push(*other);
                }
                *votes += weight;
            }
            budget = budget.saturating_sub(list.len());
            if budget == 0 {
                break;
            }
        }
        let take = |other: u32| (std::mem::take(&mut tally.votes[other as usize]), other);
        let mut voted: Vec<(f32, u32)> = tally
            .voted
            .drain(..)
            .map(take)
            .filter(|(_, other)| allowed(*other))
            .collect();
        let keep_best = |count: usize, voted: &mut Vec<(f32, u32)>| {
            if voted.len() > count {
                voted.select_nth_unstable_by(count, |a, b| b.0.total_cmp(&a.0).then(a.1.cmp(&b.1)));
                voted.truncate(count);
            }
        };
        // A long text gathers votes by its length alone. Lengths are looked up for the best few.
        keep_best(count * 6, &mut voted);
        for (votes, other) in &mut voted {
            *votes /= (self.texts[*other as usize].letters.len() as f32).sqrt();
        }
        keep_best(count, &mut voted);
        voted.into_iter().map(|(_, other)| other).collect()
    }
}
