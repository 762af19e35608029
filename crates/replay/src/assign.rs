//! Says which tables of the files stand for each input. No table like an input is passed over unasked.

use itertools::Itertools;
use reins_formats::read::ReadOptions;
use reins_script::wording::{counted, listed, nearest};
use reins_script::{Input, Problem};

use crate::files::{Files, Part};
use crate::likeness::{Likeness, own_columns};
use crate::question::{Ask, Decisions, Doubt};

/// A table that could stand for an input, read as that input is.
#[derive(Clone)]
struct Offer {
    part: Part,
    likeness: Likeness,
    /// Its file has the input's name, or was given as it.
    is_named: bool,
    /// It is on the sheet that the script read.
    is_in_place: bool,
    /// It was there when the script was saved, and was not used.
    was_passed_over: bool,
}

pub(crate) struct Assignment<'a> {
    files: &'a Files<'a>,
    offers: Vec<Vec<Offer>>,
    /// For each input, the tables that stand for it.
    pub parts: Vec<Vec<Part>>,
    /// For each input, the tables like it that the person chose to leave out.
    pub declined: Vec<Vec<Part>>,
}

fn was_passed_over(input: &Input, before: &ReadOptions, part: &Part) -> bool {
    let now = &part.found.options;
    let Some(layout) = &input.layout else {
        let differs = |a: &Option<String>, b: &Option<String>| a.is_some() && b.is_some() && a != b;
        return differs(&before.sheet, &now.sheet)
            || differs(&before.member, &now.member)
            || before.table.zip(now.table).is_some_and(|(a, b)| a != b);
    };
    let places = part.place();
    let whole = places.join(", ");
    (layout.passed_over.iter())
        .any(|place| places.contains(place) && !place.starts_with("table ") || *place == whole)
}

fn find_offers(files: &Files, inputs: &[Input], input: &Input) -> Result<Vec<Offer>, Problem> {
    let before = ReadOptions::from_map(&input.reading)?;
    let is_picked = before.sheet.is_some() || before.member.is_some() || before.table.is_some();
    let mut offers = Vec::new();
    for source in 0..files.sources.len() {
        let name = files.table_name(source);
        let is_named = name == input.table;
        // One workbook can hold several inputs.
        let is_anothers = files.sources[source].table.is_some()
            || !is_picked && inputs.iter().any(|other| other.table == name);
        if is_anothers && !is_named {
            continue;
        }
        let parts = files.parts_for(input, source)?.into_iter();
        offers.extend(
            parts
                .filter(|part| part.found.table.width() > 0)
                .map(|part| Offer {
                    likeness: Likeness::of(input, &part.found),
                    is_named,
                    is_in_place: is_picked && before.covers(&part.found.options)
                        || part.found.name == input.table && !is_named,
                    was_passed_over: was_passed_over(input, &before, &part),
                    part,
                }),
        );
    }
    Ok(offers)
}

fn likest<'o>(offers: impl Iterator<Item = &'o Offer>) -> Option<&'o Offer> {
    offers.reduce(|best, next| {
        if next.likeness > best.likeness {
            next
        } else {
            best
        }
    })
}

impl<'a> Assignment<'a> {
    pub fn new(
        files: &'a Files<'a>,
        inputs: &mut [Input],
        decisions: &mut Decisions,
    ) -> Result<Assignment<'a>, Problem> {
        let offers = inputs.iter().map(|input| find_offers(files, inputs, input));
        let mut this = Assignment {
            files,
            offers: offers.try_collect()?,
            parts: vec![Vec::new(); inputs.len()],
            declined: vec![Vec::new(); inputs.len()],
        };
        let mut open = (0..inputs.len()).collect_vec();
        while let Some(&first) = open.first() {
            let evident = |at: &usize| Some((*at, this.evident_offer(*at, &open)?.part.label()));
            let (at, evident) = open.iter().find_map(evident).unzip();
            let at = at.unwrap_or(first);
            this.choose_table(at, &mut inputs[at], evident, decisions);
            open.retain(|other| *other != at);
        }
        for at in 0..inputs.len() {
            let rivals = this.find_rivals(inputs, at);
            this.settle_rivals(at, &mut inputs[at], rivals, decisions);
        }
        for at in inputs.iter().positions(|input| input.several).collect_vec() {
            this.settle_unlike_files(at, &mut inputs[at], decisions);
            this.parts[at].sort_by_key(|part| part.source);
        }
        Ok(this)
    }

    fn is_taken(&self, part: &Part) -> bool {
        self.parts
            .iter()
            .flatten()
            .any(|taken| taken.overlaps(part))
    }

    fn free_offers(&self, at: usize) -> impl Iterator<Item = &Offer> + Clone {
        self.offers[at]
            .iter()
            .filter(|offer| !self.is_taken(&offer.part))
    }

    fn likeness_to(&self, at: usize, part: &Part) -> Option<Likeness> {
        let same = self.offers[at]
            .iter()
            .find(|offer| offer.part.overlaps(part));
        same.map(|offer| offer.likeness)
    }

    /// The table that is surely this input, among the `open` ones that have none yet.
    fn evident_offer(&self, at: usize, open: &[usize]) -> Option<&Offer> {
        let has_name = self.free_offers(at).any(|offer| offer.is_named);
        let pool = self
            .free_offers(at)
            .filter(move |offer| offer.is_named == has_name);
        let close = pool.clone().filter(|offer| offer.likeness.is_close());
        let is_wanted_elsewhere = |offer: &Offer| {
            let mut others = open.iter().filter(|other| **other != at);
            others.any(|other| self.likeness_to(*other, &offer.part) >= Some(offer.likeness))
        };
        let in_place = close.clone().filter(|offer| offer.is_in_place);
        let fresh = close.filter(|offer| !offer.was_passed_over);
        let is_alone = has_name || open.len() == 1;
        (in_place.clone().exactly_one().ok())
            .or_else(|| likest(in_place.filter(|offer| has_name || !is_wanted_elsewhere(offer))))
            .or_else(|| likest(fresh.filter(|offer| has_name || !is_wanted_elsewhere(offer))))
            .or_else(|| {
                pool.exactly_one()
                    .ok()
                    .filter(|only| is_alone && !only.was_passed_over)
            })
    }

    fn choose_table(
        &mut self,
        at: usize,
        input: &mut Input,
        evident: Option<String>,
        decisions: &mut Decisions,
    ) {
        let mut offers = self.free_offers(at).cloned().collect_vec();
        let names = offers.iter().map(|offer| offer.part.found.name.as_str());
        let near = nearest(&input.table, names).map(str::to_owned);
        offers.sort_by_key(|offer| {
            let is_evident = evident == Some(offer.part.label());
            let is_near = near.as_ref() == Some(&offer.part.found.name);
            (!is_evident, !offer.likeness.is_close(), !is_near)
        });
        if evident.is_some() && input.several {
            return self.parts[at].push(offers.remove(0).part);
        }
        let (table, names) = (&input.table, listed(own_columns(input).map(|c| &c.name)));
        let described = match names.is_empty() {
            true => table.clone(),
            false => format!("{table} ({names})"),
        };
        let (ask, text) = match (&evident, offers.is_empty()) {
            (Some(_), _) => (Ask::Never, table.clone()),
            (None, true) => (
                Ask::Always,
                format!("The script reads {described}, and no file is left for it. Add one."),
            ),
            (None, false) => (Ask::Always, format!("Which table is {described}?")),
        };
        let doubt = offers
            .iter()
            .fold(Doubt::new(ask, "table", text), |doubt, offer| {
                doubt.choice(&offer.part.label(), offer.part.label())
            });
        let chosen = decisions.decide(input, doubt);
        let part = offers
            .into_iter()
            .map(|offer| offer.part)
            .find(|part| part.label() == chosen);
        self.parts[at].extend(part);
    }

    /// The free tables that are more like this input than like any other.
    fn find_rivals(&self, inputs: &[Input], at: usize) -> Vec<Part> {
        let is_rival = |offer: &&Offer| {
            let is_beside = self.parts[at]
                .iter()
                .any(|part| part.source == offer.part.source);
            let is_better = |other: usize| {
                let rank = |at: usize| (self.likeness_to(at, &offer.part), inputs[at].several);
                !inputs[other].columns.is_empty() && rank(other) > rank(at)
            };
            (offer.likeness.is_close() || is_beside && offer.likeness.has_same_shape)
                && !offer.was_passed_over
                && (offer.is_named || !(0..inputs.len()).any(is_better))
        };
        // An input that remembers no columns is like every table, so the chosen one stands for it.
        let is_like_chosen = |offer: &&Offer| {
            let is_chosen = |it: &&Offer| self.parts[at].iter().any(|part| part.overlaps(&it.part));
            self.offers[at].iter().filter(is_chosen).any(|chosen| {
                chosen.is_named == offer.is_named
                    && (chosen.part.found.table.names()).eq(offer.part.found.table.names())
            })
        };
        self.free_offers(at)
            .filter(|offer| !inputs[at].columns.is_empty() || is_like_chosen(offer))
            .filter(is_rival)
            .map(|offer| offer.part.clone())
            .collect()
    }

    fn settle_rivals(
        &mut self,
        at: usize,
        input: &mut Input,
        rivals: Vec<Part>,
        decisions: &mut Decisions,
    ) {
        let mut all = [self.parts[at].clone(), rivals].concat();
        if input.several || all.len() < 2 {
            self.parts[at] = all;
            return;
        }
        let text = format!(
            "The script reads one table as {}, but {} are alike. Which should it use?",
            input.table,
            listed(all.iter().map(Part::label))
        );
        let together = format!("Use all {} as one", counted(all.len(), "table"));
        let mut doubt = Doubt::new(Ask::Always, "several tables", text).choice("all", together);
        for part in &all {
            doubt = doubt.choice(&part.label(), format!("Use only {}", part.label()));
        }
        let modified = |part: &Part| self.files.sources[part.source].modified;
        let newest = all
            .iter()
            .max_by_key(|part| modified(part))
            .map(Part::label);
        if all.iter().all(|part| modified(part).is_some())
            && all.iter().map(|part| part.source).all_unique()
        {
            doubt = doubt.lasting("newest", "Use the file that was changed last");
        }
        let chosen = match decisions.decide(input, doubt).as_str() {
            "all" => None,
            "newest" => newest,
            label => Some(label.to_owned()),
        };
        input.several = chosen.is_none();
        all.sort_by_key(|part| (part.source, part.found.options.table));
        let is_used = |part: &Part| chosen.as_ref().is_none_or(|label| *label == part.label());
        (self.parts[at], self.declined[at]) = all.into_iter().partition(is_used);
    }

    /// Beside an input that takes every file, one with other columns may still belong to it.
    fn settle_unlike_files(&mut self, at: usize, input: &mut Input, decisions: &mut Decisions) {
        let is_untouched = |offer: &&Offer| {
            let mut used = self.parts.iter().chain(&self.declined).flatten();
            used.all(|part| part.source != offer.part.source)
        };
        let firsts = self
            .free_offers(at)
            .filter(is_untouched)
            .unique_by(|offer| offer.part.source);
        for part in firsts.map(|offer| offer.part.clone()).collect_vec() {
            let text = format!(
                "{} has other columns than {}: {}. Does it belong there?",
                part.label(),
                input.table,
                listed(part.found.table.names())
            );
            let doubt = Doubt::new(Ask::Always, format!("file {}", part.file), text)
                .lasting("take in", "Take it in, and match its columns")
                .lasting("leave out", "Leave it out");
            if decisions.decide(input, doubt) == "take in" {
                self.parts[at].push(part);
            }
        }
    }

    /// The tables that stand for no input. A file that cannot be read at all is a problem.
    pub fn leftovers(&self) -> Result<Vec<Part>, Problem> {
        let mut parts = Vec::new();
        for source in 0..self.files.sources.len() {
            let is_own = |part: &&Part| part.source == source;
            let user = self
                .parts
                .iter()
                .position(|parts| parts.iter().any(|part| is_own(&part)));
            match user {
                Some(at) => parts.extend(
                    self.offers[at]
                        .iter()
                        .map(|o| &o.part)
                        .filter(is_own)
                        .cloned(),
                ),
                None => {
                    let mut all = self.files.read(source, &ReadOptions::default())?;
                    if let Some(name) = &self.files.sources[source].table {
                        all[0].found.name.clone_from(name);
                    }
                    parts.extend(all);
                }
            }
        }
        parts.retain(|part| !self.is_taken(part));
        Ok(parts)
    }
}
