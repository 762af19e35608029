//! Takes a purged column's values out of the words that a project keeps: messages, labels and steps.

use std::collections::{BTreeSet, HashSet};
use std::sync::Arc;

use reins_script::sentence::PartKind;
use reins_script::{Script, Step};
use reins_table::Column;
use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::Value as Json;

use super::saved::Saved;
use super::secrets::{Secrets, TELLING_LETTERS, words};
use super::table_names::Renames;
use crate::Result;
use crate::ledger::{Action, Ledger};
use crate::messages::MessageBody;

pub const MARK: &str = "purged";
/// Fields that hold the stored format's own words, or the names of tables.
const STRUCTURE: [&str; 6] = ["type", "op", "id", "table", "tables", "into"];

pub struct Scrubber<'a> {
    names: &'a BTreeSet<String>,
    /// The values that occur in the project's words, in lower case, the longest first.
    values: Vec<String>,
    renames: Renames,
}

pub fn mentions(text: &str, names: &BTreeSet<String>) -> bool {
    let text = text.to_ascii_lowercase();
    names.iter().any(|name| {
        occurrences(&text, &name.to_ascii_lowercase())
            .next()
            .is_some()
    })
}

/// Where `value` stands in `text`, other than as part of a longer word.
fn occurrences<'a>(text: &'a str, value: &'a str) -> impl Iterator<Item = usize> + 'a {
    let is_word = |letter: Option<char>| letter.is_some_and(char::is_alphanumeric);
    let stands_alone = move |at: &usize| {
        !is_word(text[..*at].chars().next_back())
            && !is_word(text[at + value.len()..].chars().next())
    };
    text.match_indices(value)
        .map(|(at, _)| at)
        .filter(stands_alone)
}

pub fn replace(text: &mut String, lower: &str, with: &str) {
    let found: Vec<_> = occurrences(&text.to_ascii_lowercase(), lower).collect();
    for at in found.into_iter().rev() {
        text.replace_range(at..at + lower.len(), with);
    }
}

pub fn each_text(json: &mut Json, spared: &[&str], visit: &mut impl FnMut(&mut String)) {
    match json {
        Json::String(text) => visit(text),
        Json::Array(items) => items
            .iter_mut()
            .for_each(|item| each_text(item, spared, visit)),
        Json::Object(fields) => {
            let free = fields
                .iter_mut()
                .filter(|(name, _)| !spared.contains(&name.as_str()));
            free.for_each(|(_, value)| each_text(value, spared, visit));
        }
        _ => {}
    }
}

impl<'a> Scrubber<'a> {
    /// A column may have millions of values, so they are looked up among the project's words.
    pub fn new(
        ledger: &Ledger,
        saved: &[Saved],
        names: &'a BTreeSet<String>,
        columns: &[Column],
        secrets: &Secrets,
    ) -> Result<Self> {
        let steps: Vec<_> = ledger
            .versions
            .iter()
            .map(|version| &version.steps)
            .collect();
        let saved: Vec<_> = saved.iter().map(|saved| &saved.script).collect();
        let mut said = serde_json::to_value((
            &ledger.desk,
            &ledger.changes,
            &ledger.messages,
            steps,
            saved,
        ))?;
        let mut corpus = String::new();
        each_text(&mut said, &STRUCTURE, &mut |text| {
            corpus += &format!("{}\n", text.to_ascii_lowercase())
        });
        let known: HashSet<&str> = words(&corpus).collect();

        let (mut values, mut seen) = (HashSet::new(), HashSet::new());
        let mut lower = String::new();
        for column in columns {
            column.each_stored_cell(&mut seen, &mut |cell| {
                cell.trim().clone_into(&mut lower);
                lower.make_ascii_lowercase();
                let is_said = words(&lower).next().is_some()
                    && words(&lower).all(|word| known.contains(word));
                if is_said && !values.contains(&lower) {
                    values.insert(lower.clone());
                }
            });
        }
        // Inside a formula, a quote is written twice.
        let quoted: Vec<_> = values
            .iter()
            .map(|value| value.replace('"', "\"\""))
            .collect();
        values.extend(quoted);
        let mut values: Vec<_> = values
            .into_iter()
            .filter(|value| corpus.contains(value))
            .collect();
        values.sort_by_key(|value| std::cmp::Reverse(value.len()));
        Ok(Self {
            names,
            values,
            renames: Renames::new(ledger, secrets),
        })
    }

    pub fn scrub(&self, ledger: &mut Ledger) -> Result<()> {
        self.renames.apply(ledger)?;
        for message in &mut ledger.messages {
            let erased = MessageBody::Text {
                text: "This message was purged.".into(),
            };
            Arc::make_mut(message).body = self.cleaned(&message.body)?.unwrap_or(erased);
        }
        for change in &mut ledger.changes {
            let change = Arc::make_mut(change);
            change.label = self.cleaned(&change.label)?.unwrap_or_default();
            if let Action::Run { script, steps, .. } = &mut change.action {
                self.scrub_script(script)?;
                *steps = self.each_cleaned(steps)?;
            }
        }
        for version in &mut ledger.versions {
            Arc::make_mut(version).steps = self.each_cleaned(&version.steps)?;
        }
        if let Some(draft) = &mut ledger.desk.draft {
            draft.summary = self.cleaned(&draft.summary)?.unwrap_or_default();
            self.scrub_script(&mut draft.script)?;
        }
        Ok(())
    }

    /// Those that change. They serve other tables too, so they lose only values that tell.
    pub fn scrub_saved(&self, saved: Vec<Saved>) -> Result<Vec<Saved>> {
        let values = self
            .values
            .iter()
            .filter(|value| value.len() >= TELLING_LETTERS);
        let telling = Scrubber {
            names: self.names,
            values: values.cloned().collect(),
            renames: self.renames.clone(),
        };
        let mut changed = Vec::new();
        for mut saved in saved {
            let before = saved.script.clone();
            telling.renames.apply(&mut saved.script)?;
            telling.remove_values(&mut saved.script)?;
            changed.extend((saved.script != before).then_some(saved));
        }
        Ok(changed)
    }

    fn scrub_script(&self, script: &mut Script) -> Result<()> {
        // A list may hold spellings that are in no cell.
        for name in self.lists_about_it(script) {
            script.lists.entry(name).and_modify(Vec::clear);
        }
        script
            .checks
            .retain(|check| !mentions(&check.sentence().text, self.names));
        for check in &mut script.checks {
            check.asked = self.cleaned(&check.asked)?.flatten();
        }
        for input in &mut script.inputs {
            input
                .columns
                .retain(|column| !self.names.contains(&column.name));
        }
        self.remove_values(script)
    }

    fn is_about_it(&self, step: &Step) -> bool {
        mentions(&step.sentence().text, self.names)
    }

    /// The lists that no step on other columns needs.
    fn lists_about_it(&self, script: &Script) -> Vec<String> {
        let others = script.steps.iter().filter(|step| !self.is_about_it(step));
        let needed: Vec<_> = others.flat_map(|step| step.names(PartKind::List)).collect();
        script
            .lists
            .keys()
            .filter(|name| !needed.contains(name))
            .cloned()
            .collect()
    }

    /// Steps on other columns are left exactly as they are, since they may run again.
    fn remove_values(&self, script: &mut Script) -> Result<()> {
        for name in self.lists_about_it(script) {
            script
                .lists
                .entry(name)
                .and_modify(|pairs| pairs.retain(|pair| self.is_clean(pair)));
        }
        script
            .checks
            .retain(|check| !mentions(&check.sentence().text, self.names) || self.is_clean(check));
        let own: Vec<_> = script
            .steps
            .iter()
            .map(|step| self.is_about_it(step))
            .collect();
        if !own.contains(&true) {
            return Ok(());
        }
        script.parameters.retain(|_, value| self.is_clean(value));
        script.seen.retain(|seen| self.is_clean(seen));
        for (step, is_own) in std::mem::take(&mut script.steps).into_iter().zip(own) {
            script.steps.extend(if is_own {
                self.cleaned(&step)?
            } else {
                Some(step)
            });
        }
        Ok(())
    }

    fn is_clean<T: Serialize + DeserializeOwned + PartialEq>(&self, item: &T) -> bool {
        self.cleaned(item)
            .is_ok_and(|cleaned| cleaned.as_ref() == Some(item))
    }

    fn each_cleaned<T: Serialize + DeserializeOwned>(&self, items: &[T]) -> Result<Vec<T>> {
        items
            .iter()
            .filter_map(|item| self.cleaned(item).transpose())
            .collect()
    }

    /// `None` if it makes no sense without the values.
    fn cleaned<T: Serialize + DeserializeOwned>(&self, item: &T) -> Result<Option<T>> {
        let mut json = serde_json::to_value(item)?;
        let mut is_about_it = false;
        each_text(&mut json, &STRUCTURE, &mut |text| {
            is_about_it |= mentions(text, self.names)
        });
        let values = self
            .values
            .iter()
            .filter(|value| is_about_it || value.len() >= TELLING_LETTERS);
        each_text(&mut json, &STRUCTURE, &mut |text| {
            values.clone().for_each(|value| replace(text, value, MARK));
        });
        Ok(serde_json::from_value(json).ok())
    }
}
