//! Fellegi and Sunter's weights, learned from the table alone.
//!
//! A field's weight is the log of how much likelier its level of agreement is between records of one
//! entity (m) than between any two (u). u is counted on random pairs, and for an exact match on the
//! value itself. m comes from expectation and maximisation over the candidate pairs.
//!
//! Relatives and colleagues agree in much, and would pass for one person. So each is a further class
//! of pairs, which is learned beside that of one entity.

use itertools::Itertools;
use rayon::prelude::*;
use reins_table::interrupt;

use super::blocking::Pair;
use super::fields::{Field, LEVELS, Level, compare_texts};
use super::roles::Role;

const RANDOM_PAIRS: usize = 60_000;
const LEARNING_PAIRS: usize = 150_000;
const ROUNDS: usize = 12;
/// Where learning starts, by level. It counts as so many pairs, which is all that a small table has.
const USUAL: [f32; LEVELS] = [0.0, 0.1, 0.04, 0.09, 0.02, 0.75];
const USUAL_PAIRS: f32 = 20.0;
/// One entity's records mostly have one name. Without this limit, learning may find households.
const MOST_OTHER_NAMES: f32 = 0.25;
/// The emails of two who live or work together.
const HOUSEMATES_EMAILS: Shares = [0.0, 0.8, 0.06, 0.02, 0.0, 0.12];
/// The highest log odds of two who may be relatives: 45%, or 90% in a table which shows that people
/// go by several first names. Either way the pair is reviewed.
const UNDECIDED: f32 = -0.2;
const LIKELY: f32 = 2.2;

type Shares = [f32; LEVELS];

/// Pairs of different people who share a home or an office.
struct Housemates {
    /// For each field, how they compare. It has none where they are no more alike than strangers.
    shares: Vec<Option<Shares>>,
    prior: f32,
}

/// The log odds that two records are of one entity, against each other account of them.
#[derive(Clone, Copy)]
pub(super) struct Odds {
    pub strangers: f32,
    pub housemates: f32,
}

impl Odds {
    pub fn overall(self) -> f32 {
        against_all([self.strangers, self.housemates])
    }
}

/// The log odds against several rivals together, from those against each.
fn against_all(each: impl IntoIterator<Item = f32>) -> f32 {
    let both = |a: f32, b: f32| a.min(b) - (-(a - b).abs()).exp().ln_1p();
    each.into_iter().reduce(both).unwrap_or(100.0)
}

pub(super) struct Model<'a> {
    fields: &'a [Field],
    m: Vec<Shares>,
    u: Vec<Shares>,
    housemates: Vec<Housemates>,
    /// A field, and one whose agreement mostly brings its own, as a postcode's does a town's.
    implied: Vec<(usize, usize)>,
    /// The log odds that any two records are of one entity.
    prior: f32,
    most_for_other_name: f32,
}

pub(super) fn probability(log_odds: f32) -> f32 {
    1.0 / (1.0 + (-log_odds).exp())
}

fn shares(counts: Shares) -> Shares {
    let total: f32 = counts[1..].iter().sum();
    counts.map(|count| count / total)
}

/// The shares that some pairs, each with its probability, show beside those that were expected.
fn count_levels(
    field: &Field,
    expected: Shares,
    seen: impl Iterator<Item = (Level, f32)>,
) -> Shares {
    let mut counts = expected.map(|share| share * USUAL_PAIRS + 0.01);
    seen.for_each(|(level, chance)| counts[level as usize] += chance);
    if field.role.is_name() {
        let alike: f32 = counts[Level::Loose as usize..].iter().sum();
        let different = &mut counts[Level::Different as usize];
        *different = different.min(alike * MOST_OTHER_NAMES / (1.0 - MOST_OTHER_NAMES));
    }
    shares(counts)
}

impl Housemates {
    /// Relatives, who have their own first names, and colleagues, who have their own names altogether.
    fn kinds(fields: &[Field], prior: f32) -> Vec<Housemates> {
        let kinds: [fn(Role) -> bool; 2] = [|role| role == Role::FirstName, Role::is_name];
        let kind = |is_own: fn(Role) -> bool| {
            let is_shared = |it: &Field| !is_own(it.role) && it.role != Role::Personal;
            let shares = |it: &Field| is_shared(it).then(|| Housemates::expected(it, USUAL));
            fields.iter().any(|it| is_own(it.role)).then(|| Housemates {
                shares: fields.iter().map(shares).collect(),
                prior: prior - 2.0,
            })
        };
        kinds.into_iter().filter_map(kind).collect()
    }

    /// Until the table shows otherwise, they agree as much as one person's records do.
    fn expected(field: &Field, m: Shares) -> Shares {
        match field.role {
            Role::Email => HOUSEMATES_EMAILS.map(|share| share.max(0.001)),
            _ => m,
        }
    }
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
            housemates: Housemates::kinds(fields, prior),
            implied: Vec::new(),
            prior,
            most_for_other_name: UNDECIDED,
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
        if model.has_many_aliases(&sample) {
            model.most_for_other_name = LIKELY;
        }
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
            let has_name =
                pair[0].role == Role::FirstName || pair.iter().all(|it| it.role.is_name());
            let across = |x: u32, y: u32| match (pair[0].value(x), pair[1].value(y)) {
                ("", _) | (_, "") => Level::Blank,
                (own, other) if own == other && own.len() > 2 => Level::Same,
                (own, other) if has_name => compare_texts(own, other, Role::FirstName),
                _ => Level::Different,
            };
            if levels[at].max(levels[at + 1]) > Level::Different || across(a, b) == Level::Different
            {
                continue;
            }
            match [across(a, b), across(b, a)] {
                [x, y] if x.min(y) >= Level::Loose && x.max(y) >= Level::Close => {
                    levels[at..at + 2].fill(Level::Swapped)
                }
                // A name that stands alone may have slipped into the other field.
                [Level::Blank, level] | [level, Level::Blank]
                    if has_name && level >= Level::Close =>
                {
                    let filled = usize::from(levels[at] == Level::Blank);
                    levels[at + filled] = Level::Blank;
                    levels[at + 1 - filled] = Level::Close;
                }
                _ => {}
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
            .filter(|(pair, levels)| self.odds_against_each(*pair, levels)[0] < 0.0)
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
        // The probability of one entity, and then of each kind of housemates.
        let classify = |(pair, levels): &(Pair, Vec<Level>)| {
            let mut each = self.odds_against_each(*pair, levels);
            let one = -against_all([0.0].into_iter().chain(each.iter().copied()));
            each[0] = 0.0;
            each.into_iter()
                .map(|odds| (-odds - one).exp())
                .collect_vec()
        };
        let chances: Vec<Vec<f32>> = sample.par_iter().map(classify).collect();
        let seen = |class: usize, at: usize| {
            (sample.iter().zip(&chances)).map(move |((_, levels), own)| (levels[at], own[class]))
        };
        let prior = |class: usize| {
            let pairs = chances.iter().map(|own| own[class]).sum::<f32>() + 0.5;
            (f64::from(pairs) * share_of_all).min(0.3).ln() as f32
        };
        for (at, field) in self.fields.iter().enumerate() {
            self.m[at] = count_levels(field, USUAL, seen(0, at));
            for (class, kind) in (1..).zip(&mut self.housemates) {
                let expected = Housemates::expected(field, self.m[at]);
                kind.shares[at] =
                    kind.shares[at].map(|_| count_levels(field, expected, seen(class, at)));
            }
        }
        self.prior = prior(0);
        (1..)
            .zip(&mut self.housemates)
            .for_each(|(class, kind)| kind.prior = prior(class));
    }

    fn weight(&self, at: usize, (a, b): Pair, levels: &[Level]) -> f32 {
        let (field, level) = (&self.fields[at], levels[at] as usize);
        // Among the other records.
        let share = |record: u32, own: f32| match field.ids[record as usize] {
            0 => 0.0,
            id => (field.counts[id as usize] as f32 - own + 0.5) / field.filled as f32,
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
            Level::Close | Level::Loose | Level::Swapped => {
                self.u[at][level].max(share(a, 1.0).max(share(b, 1.0)) * self.m[at][level])
            }
            _ => self.u[at][level],
        };
        (self.m[at][level] / chance).ln()
    }

    /// The log odds of one entity against strangers, and then against each kind of housemates.
    fn odds_against_each(&self, pair: Pair, levels: &[Level]) -> Vec<f32> {
        let priors = self.housemates.iter().map(|kind| self.prior - kind.prior);
        let mut each = [self.prior].into_iter().chain(priors).collect_vec();
        for (at, level) in levels.iter().enumerate().filter(|it| *it.1 != Level::Blank) {
            let (weight, level) = (self.weight(at, pair, levels), *level as usize);
            each[0] += weight;
            for (odds, kind) in each[1..].iter_mut().zip(&self.housemates) {
                *odds +=
                    kind.shares[at].map_or(weight, |own| (self.m[at][level] / own[level]).ln());
            }
        }
        each
    }

    pub fn odds(&self, pair: Pair) -> Odds {
        let levels = self.compare(pair);
        let each = self.odds_against_each(pair, &levels);
        let housemates = against_all(each[1..].iter().copied());
        Odds {
            strangers: each[0],
            housemates: match self.has_other_name(pair, &levels)
                && self.personal(&levels) < Level::Close
            {
                true => housemates.min(self.most_for_other_name),
                false => housemates,
            },
        }
    }

    fn of_role(&self, role: Role, levels: &[Level]) -> impl Iterator<Item = (&Field, Level)> {
        (self.fields.iter().zip(levels.iter().copied()))
            .filter(move |(field, _)| field.role == role)
    }

    fn has_other_name(&self, (a, b): Pair, levels: &[Level]) -> bool {
        self.of_role(Role::FirstName, levels)
            .any(|(field, level)| match level {
                Level::Loose => crate::names::may_be_two_names(field.value(a), field.value(b)),
                level => level == Level::Different,
            })
    }

    /// The best agreement in what relatives do not share. They may share an email.
    fn personal(&self, levels: &[Level]) -> Level {
        let all = self.of_role(Role::Personal, levels).map(|(_, level)| level);
        all.max().unwrap_or(Level::Blank)
    }

    /// Whether like records with another first name nearly always prove to be one person's.
    fn has_many_aliases(&self, sample: &[(Pair, Vec<Level>)]) -> bool {
        let proofs = sample.iter().filter(|(pair, levels)| {
            self.odds_against_each(*pair, levels)[0] > 0.0 && self.has_other_name(*pair, levels)
        });
        let proofs = proofs.map(|(_, levels)| self.personal(levels)).counts();
        let count = |level: Level| proofs.get(&level).copied().unwrap_or(0);
        count(Level::Same) > 20 + 10 * count(Level::Different)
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
