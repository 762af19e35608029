//! Weighs the readings of some words by the table that they describe. A description is mostly true
//! of its table, so a reading that nearly every row obeys is likelier than one that most rows break.

use std::collections::HashMap;
use std::ops::Range;
use std::rc::Rc;
use std::sync::Arc;

use itertools::Itertools;
use reins_checks::History;
use reins_execution::Run;
use reins_intent::{Kind, Node, Parse};
use reins_script::check::Rule;
use reins_script::{Check, Script};
use reins_table::Tables;

use super::Wording;
use crate::choice::explore_choices;
use crate::lower::{Promise, Request};

const TRIED_ROWS: usize = 2000;
/// The parser is never as sure as it says.
const ALWAYS_OPEN: f32 = 0.02;
/// The table chooses only among parses with this share of the likeliest's probability. Otherwise
/// a result that is wrong in most rows would turn the words into their opposite.
const NEAR: f32 = 0.1;
/// Words that say a check this surely mean it, however many rows break it.
const PLAINLY_SAID: f32 = 0.8;
/// Each further option at an open point is this much less likely.
const NEXT_OPTION: f32 = 0.75;

/// How much likelier a right reading is than a wrong one to find the table so.
mod odds {
    pub const HOLDS: f32 = 2.4;
    pub const FEW_BREAK: f32 = 1.6;
    pub const SOME_BREAK: f32 = 0.5;
    /// A whole column may well be spelt or ordered wrongly.
    pub const MOST_MISSPELT: f32 = 0.3;
    pub const MOST_BREAK: f32 = 0.08;
    pub const UNSUITED: f32 = 0.3;
}

/// A step of the likeliest reading.
pub(super) struct Weighed {
    pub kind: Kind,
    pub clause: Range<usize>,
    pub promise: Promise,
    /// For each check, the probability that the words say it. If it is broken, that they say
    /// something which the same rows break.
    pub support: Vec<f32>,
}

/// What a check finds in the first rows.
#[derive(Clone)]
struct Trial {
    is_broken: bool,
    rows: Arc<[u32]>,
    odds: f32,
}

/// One way to settle a step's open points.
struct Variant {
    promise: Promise,
    trials: Vec<Trial>,
    /// By the words alone.
    prior: f32,
    weight: f32,
}

/// A parse, and the variants of each of its steps, the heaviest first.
struct Account<'a> {
    weight: f32,
    steps: Vec<(&'a Node, &'a Node, Rc<[Variant]>)>,
}

pub(super) struct Scales<'a> {
    request: &'a Request<'a>,
    start: &'a Tables,
    result: &'a Tables,
    /// How many parses, and variants of a step, are tried.
    most: usize,
    /// The columns that "it" means.
    focus: Vec<String>,
    trials: HashMap<String, Trial>,
    variants: HashMap<(String, Vec<String>), Rc<[Variant]>>,
}

impl<'a> Scales<'a> {
    pub fn new(
        request: &'a Request<'a>,
        wording: Wording,
        result: &'a Tables,
        start: &'a Tables,
    ) -> Scales<'a> {
        Scales {
            request,
            start,
            result,
            // Somebody waits for a request's steps.
            most: if wording == Wording::Request { 3 } else { 12 },
            focus: Vec::new(),
            trials: HashMap::new(),
            variants: HashMap::new(),
        }
    }

    /// The steps of the reading that suits both the words and the table best.
    pub fn weigh(&mut self, parses: &[Parse]) -> Vec<Weighed> {
        self.variants.clear();
        let parses = &parses[..parses.len().min(self.most)];
        let accounts = parses.iter().map(|parse| self.account(parse)).collect_vec();
        let unreached = 1.0 - parses.iter().map(|parse| parse.probability).sum::<f32>();
        let total = accounts.iter().map(|account| account.weight).sum::<f32>()
            + unreached / 2.0
            + ALWAYS_OPEN;
        let is_near = |parse: &&Parse| parse.probability >= NEAR * parses[0].probability;
        let near = &accounts[..parses.iter().take_while(is_near).count()];
        let Some(best) = near.iter().max_by(|a, b| a.weight.total_cmp(&b.weight)) else {
            return Vec::new();
        };
        let support = |(check, trial): (&Check, &Trial)| {
            let agreeing = accounts
                .iter()
                .map(|account| account.weight * account.agreement(check, trial));
            let said = parses.iter().zip(&accounts);
            let said: f32 = said
                .map(|(parse, account)| parse.probability * account.says(check))
                .sum();
            (agreeing.sum::<f32>() / total).max(if said >= PLAINLY_SAID { said } else { 0.0 })
        };
        let weighed = |(step, clause, variants): &(&Node, &Node, Rc<[Variant]>)| Weighed {
            kind: step.kind,
            clause: clause.span.clone(),
            promise: variants[0].promise.clone(),
            support: variants[0]
                .promise
                .checks
                .iter()
                .zip(&variants[0].trials)
                .map(support)
                .collect(),
        };
        let steps = best.steps.iter().map(weighed).collect_vec();
        if let Some(last) = steps.last() {
            self.focus.clone_from(&last.promise.focus);
        }
        steps
    }

    fn account<'p>(&mut self, parse: &'p Parse) -> Account<'p> {
        let (mut weight, mut steps, mut focus) =
            (parse.probability, Vec::new(), self.focus.clone());
        for clause in &parse.clauses {
            for step in &clause.children {
                let key = (step.to_string(), focus);
                let variants = match self.variants.get(&key) {
                    Some(known) => Rc::clone(known),
                    None => self.settle(step, clause, &key.1),
                };
                focus = variants[0].promise.focus.clone();
                weight *= variants.iter().map(|variant| variant.weight).sum::<f32>();
                self.variants.insert(key, Rc::clone(&variants));
                steps.push((step, clause, variants));
            }
        }
        Account { weight, steps }
    }

    /// The step's variants, among them one with no checks for all that it had to assume.
    fn settle(&mut self, step: &Node, clause: &Node, focus: &[String]) -> Rc<[Variant]> {
        let promises = explore_choices(&[], self.most, |choices| {
            let (promise, points) = self
                .request
                .promise(step, clause, choices, focus, self.start)?;
            Some(((promise, choices.picked.values().sum::<usize>()), points))
        });
        let priors = promises
            .iter()
            .map(|(_, departures)| NEXT_OPTION.powi(*departures as i32))
            .collect_vec();
        let all: f32 = priors.iter().sum();
        let mut nothing = Variant {
            promise: promises
                .first()
                .map_or_else(Promise::default, |(promise, _)| promise.clone()),
            trials: Vec::new(),
            prior: 0.0,
            weight: if promises.is_empty() {
                odds::UNSUITED
            } else {
                0.0
            },
        };
        nothing.promise.checks.clear();
        let mut variants = Vec::new();
        for ((promise, _), prior) in promises.into_iter().zip(priors) {
            let trials = promise
                .checks
                .iter()
                .map(|check| self.try_check(check))
                .collect_vec();
            let least = trials.iter().map(|trial| trial.odds).reduce(f32::min);
            nothing.weight += prior / all * (1.0 - promise.fit) * odds::UNSUITED;
            variants.push(Variant {
                prior: prior / all * promise.fit,
                weight: prior / all * promise.fit * least.unwrap_or(1.0),
                promise,
                trials,
            });
        }
        variants.push(nothing);
        variants.sort_by(|a, b| b.weight.total_cmp(&a.weight));
        variants.into()
    }

    fn try_check(&mut self, check: &Check) -> Trial {
        let (result, start) = (self.result, self.start);
        let known = self.trials.entry(check.sentence().text);
        known
            .or_insert_with(|| Trial::new(check, result, start))
            .clone()
    }
}

impl Account<'_> {
    /// How far its words alone say a check.
    fn says(&self, check: &Check) -> f32 {
        // The story of a fault, such as "some were born after their visit", reads as rows to keep.
        let steps = self
            .steps
            .iter()
            .filter(|(step, ..)| step.kind != Kind::Keep);
        let variants = steps.flat_map(|(_, _, variants)| variants.iter());
        let saying = variants.filter(|own| own.promise.checks.iter().any(|it| it.is_like(check)));
        saying.map(|own| own.prior).sum::<f32>().min(1.0)
    }

    /// How far it says the same as a check, or finds fault with the same rows.
    fn agreement(&self, check: &Check, trial: &Trial) -> f32 {
        let agrees = |(own, found): (&Check, &Trial)| {
            let is_akin = own
                .columns()
                .iter()
                .any(|name| check.columns().contains(name));
            own.is_like(check)
                || is_akin && !trial.is_broken && !found.is_broken
                || found
                    .rows
                    .iter()
                    .any(|row| trial.rows.binary_search(row).is_ok())
        };
        let share = |variants: &[Variant]| {
            let agreeing = variants
                .iter()
                .filter(|own| own.promise.checks.iter().zip(&own.trials).any(agrees));
            agreeing.map(|own| own.weight).sum::<f32>()
                / variants.iter().map(|own| own.weight).sum::<f32>()
        };
        self.steps
            .iter()
            .map(|(_, _, variants)| share(variants))
            .fold(0.0, f32::max)
    }
}

impl Trial {
    fn new(check: &Check, result: &Tables, start: &Tables) -> Trial {
        let mut trial = Trial {
            is_broken: false,
            rows: Arc::default(),
            odds: 1.0,
        };
        // The first rows tell nothing of these.
        let is_of_all = check.rule.is_summary() || check.rule.other_table().is_some();
        let table = result.get(&check.table).or(start.get(&check.table));
        let Some(table) = table.filter(|_| !is_of_all) else {
            return trial;
        };
        let tables = Tables::from_iter([(check.table.as_str(), table.head(TRIED_ROWS))]);
        let script = Script {
            checks: vec![check.clone()],
            ..Script::default()
        };
        let findings = History::new(&script, &tables, &Run::default())
            .examine(reins_checks::Depth::Result, None);
        trial.is_broken = findings[0].status.is_broken();
        let Some(stage) = findings[0].stages.last() else {
            // It cannot be tested, or it waits for an answer, such as whether the day comes first.
            trial.odds = if trial.is_broken { 0.0 } else { 1.0 };
            return trial;
        };
        trial.rows = stage.rows.clone();
        let is_of_form = matches!(
            check.rule,
            Rule::HasFormat(_) | Rule::HasType(_) | Rule::Order(_) | Rule::Forbidden(_)
        );
        trial.odds = match stage.failing {
            _ if stage.seen == 0 => odds::UNSUITED,
            0 => odds::HOLDS,
            failing if failing * 4 <= stage.seen.max(8) && failing < stage.seen.max(2) => {
                odds::FEW_BREAK
            }
            failing if failing * 2 <= stage.seen => odds::SOME_BREAK,
            _ if is_of_form => odds::MOST_MISSPELT,
            _ => odds::MOST_BREAK,
        };
        trial
    }
}
