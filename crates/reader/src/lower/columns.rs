//! Finds the column that a part of a tree means.

use std::rc::Rc;

use itertools::Itertools;
use reins_intent::names::{key, name_words, singular};
use reins_intent::{Kind, Node, similarity};
use reins_script::steps::{Join, Summarise};
use reins_script::{Action, Columns, Step};

use super::steps::likely_keys;
use super::{Lowering, doubt};
use crate::lexicon::LEXICON;
use crate::link::{self, Fit};
use crate::literal::ordinal;
use crate::profile::{Nature, Profile};
use crate::refusal::{Failure, Lowered};

/// The kind of column that suits a place in a step.
pub(crate) type Want = fn(&Profile) -> bool;

/// Words this alike in meaning may name one thing, as "salary" and "earnings" do.
const ALIKE: f32 = 0.36;
/// Where no more columns than this suit a place, they are offered for words that name none.
const FEW: usize = 3;
/// Meaning is compared with no more names than this.
const MOST_COMPARED: usize = 300;

impl Lowering<'_> {
    pub fn column(&mut self, node: &Node, want: Want) -> Lowered<Rc<Profile>> {
        let column = match node.kind {
            Kind::Col => self.named_column(&node.text, want)?,
            Kind::Of => self.named_column(&node.children[0].text, want)?,
            Kind::Hint => self.hinted_column(&node.children[0].text, want)?,
            Kind::This if self.step.this.is_some() => {
                return self.step.this.clone().ok_or(Failure::Misread);
            }
            Kind::ColAt => self.column_at(&node.children[0].text)?,
            Kind::It | Kind::This => {
                let meant = self.step.subject.iter().cloned().collect_vec();
                let meant = if self.focus.is_empty() {
                    meant
                } else {
                    self.focused()
                };
                match narrowed(meant, want) {
                    meant if meant.is_empty() => self.unsaid_column(want)?,
                    meant => self.pick("Which column do you mean?", meant)?,
                }
            }
            Kind::Unsaid => self.unsaid_column(want)?,
            _ => return Err(Failure::Misread),
        };
        // Different words in one step, such as "nights" and "nightly rate", are for different columns.
        if node.kind == Kind::Col {
            let stems = LEXICON.stems(&node.text);
            let is_other = |(own, name): &(Vec<String>, String)| {
                *name == column.name && own.iter().all(|stem| !stems.contains(stem))
            };
            self.doubt(if self.step.links.iter().any(is_other) {
                doubt::REAL
            } else {
                1.0
            });
            self.step.links.push((stems, column.name.clone()));
        }
        self.step.subject = Some(Rc::clone(&column));
        Ok(column)
    }

    pub(super) fn pick(
        &mut self,
        question: &str,
        columns: Vec<Rc<Profile>>,
    ) -> Lowered<Rc<Profile>> {
        self.choose(
            question,
            columns
                .into_iter()
                .map(|column| (column.name.clone(), column)),
        )
    }

    pub(super) fn focused(&self) -> Vec<Rc<Profile>> {
        self.focus
            .iter()
            .filter_map(|name| self.step.sheet.column(name))
            .cloned()
            .collect()
    }

    /// The summary that made the table at hand, if the script did.
    pub(super) fn last_summary(&self) -> Option<&Summarise> {
        let made_it = |step: &&Step| {
            step.into
                .as_ref()
                .is_some_and(|into| self.scope.current.contains(into))
        };
        match &self.scope.script.steps.iter().rfind(made_it)?.action {
            Action::Summarise(summary) => Some(summary),
            _ => None,
        }
    }

    /// The figures of that summary.
    fn measures(&self) -> Vec<Rc<Profile>> {
        let names = self
            .last_summary()
            .into_iter()
            .flat_map(|summary| &summary.measures);
        names
            .filter_map(|measure| self.step.sheet.column(&measure.name))
            .cloned()
            .collect()
    }

    pub(super) fn unsaid_column(&mut self, want: Want) -> Lowered<Rc<Profile>> {
        if let Some(column) = self
            .step
            .subject
            .clone()
            .or(self.step.this.clone())
            .filter(|column| want(column))
        {
            return Ok(column);
        }
        // What the last step made is what a bare "highest first" is about.
        let last = self.scope.script.steps.last();
        let made = last
            .map(|step| step.names(reins_script::sentence::PartKind::NewColumn))
            .unwrap_or_default();
        let made = self
            .step
            .sheet
            .such(|column| made.contains(&column.name) && want(column));
        let measures = self
            .measures()
            .into_iter()
            .filter(|column| want(column))
            .collect_vec();
        let mut fitting = self.step.sheet.such(want);
        fitting.sort_by_key(|column| (!self.focus.contains(&column.name), column.is_identifier()));
        if fitting.iter().any(|column| column.is_measure()) {
            fitting.retain(|column| !column.is_number() || !column.is_identifier());
        }
        let options = [measures, made, fitting]
            .into_iter()
            .find(|options| !options.is_empty());
        self.pick(
            "Which column do you mean?",
            options.ok_or(Failure::Misread)?,
        )
    }

    /// The columns that words link to best, of those that suit if any do.
    pub(super) fn linked_columns(&mut self, said: &str, want: Want) -> Vec<Rc<Profile>> {
        let mut links = link::columns(said, &self.step.sheet);
        if links.iter().any(|(_, column)| want(column))
            && !links.iter().any(|(fit, _)| *fit == Fit::Exact)
        {
            links.retain(|(_, column)| want(column));
        }
        let Some((best, _)) = links.first().cloned() else {
            return Vec::new();
        };
        if best >= Fit::Synonym {
            self.doubt(doubt::SLIGHT);
        }
        links
            .into_iter()
            .take_while(|(fit, _)| *fit == best)
            .map(|(_, column)| column)
            .collect()
    }

    fn named_column(&mut self, said: &str, want: Want) -> Lowered<Rc<Profile>> {
        let question = format!("Which column do you mean by “{said}”?");
        let mut linked = self.linked_columns(said, want);
        // In "jobs over 100", the column that numbers the jobs only names the rows.
        let is_plural = singular(&key(said)) != key(said);
        let numbers_rows = is_plural
            && linked
                .iter()
                .any(|column| column.is_serial() && column.key != key(said))
            && !self
                .step
                .sheet
                .such(|column| want(column) && !column.is_number())
                .iter()
                .any(|column| column.is_text());
        if numbers_rows {
            linked.clear();
        }
        let is_rows = numbers_rows || self.names_rows(said);
        if let Some(options) = self.beside_a_weak_link(said, &linked, want) {
            return self.pick(&question, options);
        }
        // After "which shops have…", the names are those of the shops.
        if singular(&key(said)) == "name"
            && let [group] = &self.last_groups()[..]
            && let Some(group) = self.step.sheet.column(group).filter(|it| it.is_text())
        {
            return Ok(Rc::clone(group));
        }
        // In "donations over 100", the word names the rows, even if a column is called donation_id.
        if linked.iter().any(|column| want(column))
            || !linked.is_empty() && !is_rows && self.measures().is_empty()
        {
            return self.pick(&question, linked);
        }
        if let Some(measures) =
            Some(narrowed(self.measures(), want)).filter(|measures| !measures.is_empty())
        {
            let source = self
                .step
                .sheet
                .sources
                .iter()
                .filter_map(|name| self.scope.sheet(name));
            let is_lost = linked.is_empty()
                && !is_rows
                && source
                    .flat_map(|sheet| link::columns(said, sheet))
                    .any(|(fit, _)| fit <= Fit::Inflected);
            self.doubt(if is_lost { doubt::GRAVE } else { doubt::SLIGHT });
            return self.pick(&question, measures);
        }
        if is_rows {
            let fitting = self
                .step
                .sheet
                .such(|column| want(column) && (column.is_measure() || column.is_date()));
            let naming = self.step.sheet.such(Profile::names_rows);
            if naming.iter().any(|column| want(column)) {
                self.doubt(doubt::REAL);
                return self.pick(&question, naming.into_iter().chain(fitting).collect());
            }
            return self.pick(&question, fitting);
        }
        if let Some(column) = self.looked_up(said)? {
            return Ok(column);
        }
        let mut near = self.near_columns(said, want);
        // Any event may be what a date column is about, and any column of different texts a name.
        let fitting = self.step.sheet.such(want);
        let are_few = fitting.len() <= FEW && fitting.len() < self.step.sheet.columns.len();
        if near.is_empty() && (are_few || fitting.iter().all(|column| column.is_when())) {
            near = fitting;
        } else if near.is_empty() && singular(&said.to_lowercase()) == "name" {
            near = self
                .step
                .sheet
                .such(|column| column.nature == Nature::Text && !column.is_identifier());
        }
        if near.is_empty() {
            return Err(self.absent(said));
        }
        self.doubt(doubt::REAL);
        self.caveat = Some(format!("{} has no column “{said}”.", self.step.sheet.name));
        self.pick(&question, near)
    }

    /// Where a quantity is wanted, "gifts" is not Gift Aid for sure, "ordered" not Order No, and
    /// "payments" not Paid On. Gives the figures that may be meant, and then those columns.
    fn beside_a_weak_link(
        &self,
        said: &str,
        linked: &[Rc<Profile>],
        want: Want,
    ) -> Option<Vec<Rc<Profile>>> {
        let sheet = &self.step.sheet;
        let is_plural = singular(&key(said)) != key(said);
        let is_no_figure = |column: &Rc<Profile>| {
            !want(column)
                || column.is_identifier()
                || column.is_date() && is_plural && !key(said).contains("date")
        };
        let is_weak = link::columns(said, sheet).first()?.0 >= Fit::Respelt;
        let wants_figure = sheet.such(want).iter().all(|column| column.is_ordered());
        let mut options = sheet.such(|column| want(column) && column.is_measure());
        let applies = is_weak
            && wants_figure
            && linked.iter().all(is_no_figure)
            && self.measures().is_empty();
        (applies && !options.is_empty()).then(|| {
            options.extend(linked.iter().filter(|column| want(column)).cloned());
            options
        })
    }

    /// The groups that the last step kept or removed whole.
    pub(super) fn last_groups(&self) -> Vec<String> {
        match self.scope.script.steps.last().map(|step| &step.action) {
            Some(Action::Filter(filter)) if filter.order.is_empty() => filter.per.clone(),
            _ => Vec::new(),
        }
    }

    pub(super) fn absent(&self, said: &str) -> Failure {
        Failure::Absent {
            words: said.to_owned(),
            table: self.step.sheet.name.clone(),
        }
    }

    /// Whether words are what the rows of the table at hand are called.
    pub(super) fn names_rows(&self, said: &str) -> bool {
        let sheet = &self.step.sheet;
        let is_own = |name: &String| *name == sheet.name || sheet.sources.contains(name);
        let word = singular(&said.to_lowercase());
        [
            "row", "record", "line", "entry", "one", "value", "number", "figure",
        ]
        .contains(&word.as_str())
            || link::tables(said, &self.scope)
                .iter()
                .any(|named| is_own(&named.name))
    }

    /// Columns that only some of the words name, or whose names mean much the same.
    fn near_columns(&mut self, said: &str, want: Want) -> Vec<Rc<Profile>> {
        let words = name_words(said);
        // The last word of "delivery postcode" says what it is, so it counts before the first.
        let tails =
            (1..words.len()).map(|start| self.linked_columns(&words[start..].join(" "), want));
        if let Some(by_tail) = tails.into_iter().find(|linked| !linked.is_empty()) {
            return by_tail;
        }
        let mut near = self.alike_columns(words.last().map_or(said, String::as_str), want);
        let heads = (1..words.len())
            .flat_map(|end| link::columns(&words[..end].join(" "), &self.step.sheet));
        let heads = heads.filter(|(fit, column)| *fit <= Fit::Respelt && want(column));
        near.splice(0..0, heads.map(|(_, column)| column));
        near.into_iter()
            .unique_by(|column| column.name.clone())
            .collect()
    }

    fn alike_columns(&self, said: &str, want: Want) -> Vec<Rc<Profile>> {
        let columns = self.step.sheet.such(want).into_iter().take(MOST_COMPARED);
        let scored = columns.map(|column| {
            (
                similarity(said, &name_words(&column.name).join(" ")),
                column,
            )
        });
        let alike = scored
            .filter(|(score, _)| *score >= ALIKE)
            .sorted_by(|a, b| b.0.total_cmp(&a.0));
        alike.take(3).map(|(_, column)| column).collect()
    }

    fn hinted_column(&mut self, said: &str, want: Want) -> Lowered<Rc<Profile>> {
        let mut linked = self.linked_columns(said, want);
        linked.retain(|column| want(column) && !column.is_identifier());
        if linked.is_empty() {
            linked = self.measures();
        }
        if linked.is_empty() {
            let others = self
                .step
                .sheet
                .such(|column| want(column) && !column.is_identifier() && column.is_ordered());
            linked = self
                .alike_columns(said, want)
                .into_iter()
                .chain(others)
                .unique_by(|column| column.name.clone())
                .collect();
            // With one option nobody is asked, and the words may be about something else.
            self.doubt(if linked.len() == 1 {
                doubt::SLIGHT
            } else {
                1.0
            });
        }
        if linked.is_empty() {
            return Err(self.absent(said));
        }
        self.pick(&format!("Which column tells what is “{said}”?"), linked)
    }

    /// Brings a column from the one other table that has it, if the two have a key.
    fn looked_up(&mut self, said: &str) -> Lowered<Option<Rc<Profile>>> {
        let own = Rc::clone(&self.step.sheet);
        let mut others = self.given_sheets();
        others.retain(|other| other.name != own.name && !own.sources.contains(&other.name));
        let found = others.iter().filter_map(|other| {
            let (_, column) = link::columns(said, other)
                .into_iter()
                .find(|(fit, _)| *fit <= Fit::Respelt)?;
            Some((
                other,
                column,
                likely_keys(&own.columns, &other.columns)
                    .into_iter()
                    .next()?,
            ))
        });
        let Some((other, column, key)) = found
            .exactly_one()
            .ok()
            .filter(|_| self.step.tables.len() == 1)
        else {
            return Ok(None);
        };
        self.doubt(doubt::REAL);
        let only = self.step.only.clone();
        self.prepare(Join {
            other: other.name.clone(),
            on: vec![key],
            columns: Columns::named([&column.name]),
            ..Default::default()
        })?;
        self.leave_open("matches");
        self.step.only = only;
        Ok(self.step.sheet.column(&column.name).cloned())
    }

    fn column_at(&mut self, said: &str) -> Lowered<Rc<Profile>> {
        let (columns, words) = (&self.step.sheet.columns, name_words(said));
        let is_last =
            |word: &String| ["last", "final", "rightmost", "end", "right"].contains(&word.as_str());
        let at = match (said.as_bytes(), words.iter().any(is_last)) {
            (_, true) => columns
                .len()
                .checked_sub(words.first().and_then(|word| ordinal(word)).unwrap_or(1)),
            ([letter], _) if letter.is_ascii_alphabetic() => {
                Some(usize::from(letter.to_ascii_lowercase() - b'a'))
            }
            _ if words.iter().any(|word| word.starts_with("left")) => Some(0),
            _ => ordinal(said).and_then(|place| place.checked_sub(1)),
        };
        // "Column B" may be the one that is called so.
        let named = self
            .step
            .sheet
            .column(said)
            .filter(|_| ordinal(said).is_none());
        named
            .or(at.and_then(|at| columns.get(at)))
            .cloned()
            .ok_or_else(|| self.absent(said))
    }
}

/// Those that suit, if any do.
pub(super) fn narrowed(mut columns: Vec<Rc<Profile>>, want: Want) -> Vec<Rc<Profile>> {
    if columns.iter().any(|column| want(column)) {
        columns.retain(|column| want(column));
    }
    columns
}
