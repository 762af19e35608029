//! Fellegi and Sunter's weights, learned from the table alone.
//!
//! A field's weight is the log of how much likelier its level of agreement is between records of one
//! entity (m) than between any two (u). u is counted on random pairs, and for an exact match on the
//! value itself. m comes from expectation and maximisation over the candidate pairs.

use itertools::Itertools;
use rayon::prelude::*;
use reins_table::interrupt;

use super::blocking::Pair;
use super::fields::{Field, LEVELS, Level, Role, compare_texts};

const RANDOM_PAIRS: usize = 60_000;
const LEARNING_PAIRS: usize = 150_000;
const ROUNDS: usize = 12;
/// Where learning starts, by level. It counts as so many pairs, which is all that a small table has.
const USUAL: [f32; LEVELS] = [0.0, 0.1, 0.04, 0.09, 0.02, 0.75];
const USUAL_PAIRS: f32 = 20.0;
/// One entity's records mostly have one name. Without this limit, learning may find households.
const MOST_OTHER_NAMES: f32 = 0.25;

type Shares = [f32; LEVELS];

pub(super) struct Model<'a> {
    fields: &'a [Field],
    m: Vec<Shares>,
    u: Vec<Shares>,
    /// A field, and one whose agreement mostly brings its own, as a postcode's does a town's.
    implied: Vec<(usize, usize)>,
    /// The log odds that any two records are of one entity.
    prior: f32,
}

pub(super) fn probability(log_odds: f32) -> f32 {
    1.0 / (1.0 + (-log_odds).exp())
}

fn shares(counts: Shares) -> Shares {
    let total: f32 = counts[1..].iter().sum();
    counts.map(|count| count / total)
}

impl<'a> Model<'a> {
    /// `possible` is how many pairs there are in all, candidates or not.
    pub fn learn(fields: &'a [Field], pairs: &[Pair], possible: f64) -> Model<'a> {
        let records = fields.first().map_or(0, |field| field.ids.len()).max(2);
        let prior = (records as f64 / 10.0 / possible.max(1.0)).min(0.1).ln() as f32;
        let mut model = Model {
            fields,
            m: vec![USUAL; fields.len()],
            u: Vec::new(),
            implied: Vec::new(),
            prior,
        };
        if pairs.is_empty() {
            return model;
        }
        let mut random = fastrand::Rng::with_seed(1);
        let drawn = (0..RANDOM_PAIRS.min(records * records))
            .map(|_| (random.u32(..records as u32), random.u32(..records as u32)));
        let drawn = model.compare_all(drawn.filter(|(a, b)| a != b).collect());
        model.count_chance(&drawn, records);
        model.find_implied(&drawn);
        let stride = pairs.len().div_ceil(LEARNING_PAIRS);
        let sample = model.compare_all(pairs.iter().step_by(stride).copied().collect());
        (0..ROUNDS).for_each(|_| model.improve(&sample, stride as f64 / possible));
        model
    }

    fn compare_all(&self, pairs: Vec<Pair>) -> Vec<(Pair, Vec<Level>)> {
        pairs
            .into_par_iter()
            .map(|pair| (pair, self.compare(pair)))
            .collect()
    }

    pub fn compare(&self, (a, b): Pair) -> Vec<Level> {
        let mut levels = self
            .fields
            .iter()
            .map(|field| field.compare(a, b))
            .collect_vec();
        for (at, pair) in self.fields.windows(2).enumerate() {
            let is_crossed = |x: u32, y: u32| {
                let (own, other) = (pair[0].value(x), pair[1].value(y));
                own.len() > 2
                    && (own == other
                        || pair[0].is_name()
                            && compare_texts(own, other, Role::Other) == Level::Close)
            };
            if levels[at].max(levels[at + 1]) <= Level::Different
                && is_crossed(a, b)
                && is_crossed(b, a)
            {
                levels[at..at + 2].fill(Level::Swapped);
            }
        }
        levels
    }

    fn count_chance(&mut self, drawn: &[(Pair, Vec<Level>)], records: usize) {
        // A small table is drawn from again and again, which tells nothing new.
        let worth = ((records * records / 2) as f32 / drawn.len().max(1) as f32).min(1.0);
        let of_field = |at: usize| {
            let mut counts = [0.0, 100.0, 1.0, 0.5, 0.1, 0.5];
            drawn
                .iter()
                .for_each(|(_, levels)| counts[levels[at] as usize] += worth);
            shares(counts)
        };
        self.u = (0..self.fields.len()).map(of_field).collect();
    }

    fn find_implied(&mut self, drawn: &[(Pair, Vec<Level>)]) {
        let strangers = drawn
            .iter()
            .filter(|(pair, levels)| self.log_odds(*pair, levels) < 0.0)
            .map(|it| &it.1)
            .collect_vec();
        for (finer, coarser) in (0..self.fields.len()).cartesian_product(0..self.fields.len()) {
            let agreeing = strangers
                .iter()
                .filter(|levels| levels[finer] == Level::Same && levels[coarser] != Level::Blank);
            let (all, both) = agreeing.fold((0, 0), |(all, both), levels| {
                (all + 1, both + usize::from(levels[coarser] == Level::Same))
            });
            let is_finer = (self.fields[finer].values.len(), finer)
                > (self.fields[coarser].values.len(), coarser);
            if is_finer && all >= 12 && both * 10 >= all * 8 {
                self.implied.push((coarser, finer));
            }
        }
    }

    fn improve(&mut self, sample: &[(Pair, Vec<Level>)], share_of_all: f64) {
        interrupt::check();
        let chances: Vec<f32> = sample
            .par_iter()
            .map(|(pair, levels)| probability(self.log_odds(*pair, levels)))
            .collect();
        let mut counts = vec![USUAL.map(|share| share * USUAL_PAIRS); self.fields.len()];
        for ((_, levels), chance) in sample
            .iter()
            .zip(&chances)
            .filter(|(_, chance)| **chance > 0.001)
        {
            counts
                .iter_mut()
                .zip(levels)
                .for_each(|(counts, level)| counts[*level as usize] += chance);
        }
        for ((m, mut counts), field) in self.m.iter_mut().zip(counts).zip(self.fields) {
            if field.is_name() {
                let alike: f32 = counts[Level::Loose as usize..].iter().sum();
                counts[Level::Different as usize] = counts[Level::Different as usize]
                    .min(alike * MOST_OTHER_NAMES / (1.0 - MOST_OTHER_NAMES));
            }
            *m = shares(counts);
        }
        let matches = f64::from(chances.iter().sum::<f32>() + 0.5);
        self.prior = (matches * share_of_all).min(0.3).ln() as f32;
    }

    fn weight(&self, at: usize, (a, b): Pair, levels: &[Level]) -> f32 {
        let (field, level) = (&self.fields[at], levels[at] as usize);
        // Among the other records.
        let share = |record: u32, own: f32| {
            (field.counts[field.ids[record as usize] as usize] as f32 - own + 0.5)
                / field.filled as f32
        };
        let chance = match levels[at] {
            Level::Blank => return 0.0,
            Level::Same
                if self
                    .implied
                    .iter()
                    .any(|(own, finer)| *own == at && levels[*finer] == Level::Same) =>
            {
                return 0.0;
            }
            Level::Same => share(a, 2.0),
            // A slip in a common value tells no more than the value would.
            Level::Close | Level::Loose => {
                self.u[at][level].max(share(a, 1.0).max(share(b, 1.0)) * self.m[at][level])
            }
            _ => self.u[at][level],
        };
        (self.m[at][level] / chance).ln()
    }

    pub fn log_odds(&self, pair: Pair, levels: &[Level]) -> f32 {
        self.prior
            + (0..levels.len())
                .map(|at| self.weight(at, pair, levels))
                .sum::<f32>()
    }

    /// How far the fields alone speak for the pair.
    pub fn evidence(&self, pair: Pair) -> f32 {
        self.log_odds(pair, &self.compare(pair)) - self.prior
    }

    /// Whether the two may be relatives, who share a surname, an address, a phone and even an email.
    pub fn may_be_relatives(&self, (a, b): Pair, levels: &[Level]) -> bool {
        let of_role = |role: Role| {
            self.fields
                .iter()
                .zip(levels)
                .filter(move |(field, _)| field.role == role)
        };
        let has_other_name = of_role(Role::FirstName).any(|(field, level)| match level {
            Level::Loose => crate::names::may_be_two_names(field.value(a), field.value(b)),
            level => *level == Level::Different,
        });
        let mut personal = of_role(Role::Personal);
        has_other_name
            && personal.all(|(field, level)| *level < Level::Close || field.value(a).contains('@'))
    }

    /// Such as “Same surname and town. Similar first name. Different phone.”
    pub fn reason(&self, pair: Pair) -> String {
        let levels = self.compare(pair);
        let kinds: [(&str, &[Level]); 4] = [
            ("Same", &[Level::Same]),
            ("Swapped", &[Level::Swapped]),
            ("Similar", &[Level::Close, Level::Loose]),
            ("Different", &[Level::Different]),
        ];
        let sentence = |(word, wanted): (&str, &[Level])| {
            let names = self
                .fields
                .iter()
                .zip(&levels)
                .filter(|(_, level)| wanted.contains(level))
                .map(|(field, _)| &field.name)
                .collect_vec();
            (!names.is_empty()).then(|| format!("{word} {}.", reins_script::wording::listed(names)))
        };
        kinds.into_iter().filter_map(sentence).join(" ")
    }
}
