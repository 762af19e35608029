//! Lookups that need no equal keys: by keyword, and by date.

use std::rc::Rc;

use itertools::Itertools;
use reins_intent::{Kind, Node};
use reins_script::steps::{Categorise, JoinByDate, Key};

use super::likely_keys;
use crate::lower::tables::linked;
use crate::lower::{Draft, Lowering, option};
use crate::profile::Profile;
use crate::refusal::{Failure, Lowered};
use crate::scope::Sheet;

impl Lowering<'_> {
    /// The table that has the step's own column, or else the wider one, and the other.
    fn table_and_list(&mut self, node: &Node) -> Lowered<[Rc<Sheet>; 2]> {
        let mut pair = self.two_tables(node)?;
        let rank = |sheet: &Sheet| (linked(&node.children[0], sheet), sheet.columns.len());
        if !node.has(Kind::Bring) && rank(&pair[1]) > rank(&pair[0]) {
            pair.reverse();
            self.step = Draft {
                when: self.step.when.take(),
                ..Draft::on(&pair[0])
            };
        }
        Ok(pair)
    }

    pub(super) fn categorise(&mut self, node: &Node) -> Lowered<()> {
        let [own, rules] = self.table_and_list(node)?;
        let hits = |texts: &Profile, words: &Profile| {
            (words.cells.iter().filter(|word| texts.holds_part(word))).count()
        };
        let (texts, lists) = (own.such(Profile::is_text), rules.such(Profile::is_text));
        let texts = match node.children[0].kind {
            Kind::Unsaid => texts,
            _ => vec![self.column(&node.children[0], Profile::is_text)?],
        };
        // The keywords are the column whose cells turn up in the texts.
        let pairs = (texts.iter().cartesian_product(&lists))
            .max_set_by_key(|(texts, words)| hits(texts, words))
            .into_iter()
            .map(|pair| (format!("Those of {} in {}", pair.1.name, pair.0.name), pair));
        let (column, keyword) = self.choose("Which words are looked for?", pairs)?;
        let others = rules.such(|other| other.name != keyword.name);
        let category = self.pick("Which column holds the categories?", others)?;
        let name = node.child(Kind::Name).map(|leaf| self.literal(leaf));
        self.emit(Categorise {
            column: column.name.clone(),
            other: rules.name.clone(),
            keyword: keyword.name.clone(),
            category: category.name.clone(),
            name: self.new_column_name(name.as_deref().unwrap_or(&category.name)),
            otherwise: option(node, Kind::Else).map(|leaf| self.literal(leaf)),
            ..Default::default()
        })
    }

    pub(super) fn join_by_date(&mut self, node: &Node) -> Lowered<()> {
        let [own, other] = self.table_and_list(node)?;
        let date = self.column(&node.children[0], Profile::is_date)?;
        let question = format!("From which date does a row of {} apply?", other.name);
        let from = self.pick(&question, other.such(Profile::is_date))?;
        let undated = |sheet: &Sheet| sheet.such(|it| !it.is_date() && !it.is_measure());
        let on = match node.has(Kind::On) {
            true => self.keys(node, &other)?,
            false => {
                let keys = likely_keys(&undated(&own), &undated(&other)).into_iter();
                let keys = keys.map(|key| (format!("The same {}", key.column), vec![key]));
                let none = ("Nothing".to_owned(), Vec::new());
                self.choose("What else must match?", keys.chain([none]))?
            }
        };
        if !date.is_date() {
            return Err(Failure::Misread);
        }
        self.step.sheet = Rc::clone(&other);
        let brought = (node.child(Kind::Bring))
            .map(|bring| self.selection(bring, Profile::any))
            .transpose()?;
        self.step.sheet = Rc::clone(&own);
        let dates = Key::new(&date.name, &from.name);
        self.emit(JoinByDate {
            other: other.name.clone(),
            on,
            date: dates.column,
            other_date: dates.other,
            ..Default::default()
        })?;
        // The step brings every column.
        let Some(wanted) = brought.map(|brought| brought.names()) else {
            return Ok(());
        };
        let is_new = |column: &Profile| own.column(&column.name).is_none();
        let (kept, spare): (Vec<_>, Vec<_>) = (self.step.sheet.such(is_new).iter())
            .map(|column| column.name.clone())
            .partition(|name| wanted.contains(name));
        if kept.len() == wanted.len() {
            self.step.scaffolding.extend(spare);
            self.focus = kept;
        }
        Ok(())
    }
}
