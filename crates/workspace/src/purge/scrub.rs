//! Takes a purged column's values out of the words that a project keeps: messages, labels and steps.

use std::collections::{BTreeSet, HashSet};
use std::sync::Arc;

use reins_engine::Column;
use reins_script::Script;
use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::Value as Json;

use crate::Result;
use crate::ledger::{Action, Ledger};
use crate::messages::MessageBody;

const MARK: &str = "purged";
/// A shorter value, such as an age, is taken out only of words that name the column.
const TELLING_LETTERS: usize = 4;
/// Fields that hold the stored format's own words, or the names of tables.
const STRUCTURE: [&str; 6] = ["type", "op", "id", "table", "tables", "into"];

pub struct Scrubber<'a> {
    names: &'a BTreeSet<String>,
    /// The values that occur in the project's words, in lower case, the longest first.
    values: Vec<String>,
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

fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split(|letter: char| !letter.is_alphanumeric())
        .filter(|word| !word.is_empty())
}

fn each_text(json: &mut Json, visit: &mut impl FnMut(&mut String)) {
    match json {
        Json::String(text) => visit(text),
        Json::Array(items) => items.iter_mut().for_each(|item| each_text(item, visit)),
        Json::Object(fields) => {
            let free = fields
                .iter_mut()
                .filter(|(name, _)| !STRUCTURE.contains(&name.as_str()));
            free.for_each(|(_, value)| each_text(value, visit));
        }
        _ => {}
    }
}

impl<'a> Scrubber<'a> {
    /// A column may have millions of values, so they are looked up among the project's words.
    pub fn new(ledger: &Ledger, names: &'a BTreeSet<String>, columns: &[Column]) -> Result<Self> {
        let readings: Vec<_> = ledger
            .versions
            .iter()
            .map(|v| (&v.steps, &v.reading))
            .collect();
        let mut said =
            serde_json::to_value((&ledger.desk, &ledger.changes, &ledger.messages, readings))?;
        let mut corpus = String::new();
        each_text(&mut said, &mut |text| {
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
        Ok(Self { names, values })
    }

    pub fn scrub(&self, ledger: &mut Ledger) -> Result<()> {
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

    /// Steps on other columns are left exactly as they are, since they may run again.
    fn scrub_script(&self, script: &mut Script) -> Result<()> {
        let mut steps = Vec::new();
        for step in std::mem::take(&mut script.steps) {
            if !mentions(&step.sentence().text, self.names) {
                steps.push(step);
                continue;
            }
            let fields = step.to_json();
            if let Some(list) = fields["list"]
                .as_str()
                .and_then(|name| script.lists.get_mut(name))
            {
                list.clear();
            }
            steps.extend(self.cleaned(&step)?);
        }
        script.steps = steps;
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
        Ok(())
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
        each_text(&mut json, &mut |text| {
            is_about_it |= mentions(text, self.names)
        });
        let values = self
            .values
            .iter()
            .filter(|value| is_about_it || value.len() >= TELLING_LETTERS);
        each_text(&mut json, &mut |text| {
            for value in values.clone() {
                let found: Vec<_> = occurrences(&text.to_ascii_lowercase(), value).collect();
                found
                    .into_iter()
                    .rev()
                    .for_each(|at| text.replace_range(at..at + value.len(), MARK));
            }
        });
        Ok(serde_json::from_value(json).ok())
    }
}
