//! Takes a purged column's values out of the words that a project keeps: messages, labels and steps.

use std::collections::{BTreeSet, HashSet};
use std::sync::Arc;

use reins_script::sentence::{Part, PartKind};
use reins_script::{NamedCells, Output, Script, Step};
use reins_table::Column;
use serde::Serialize;
use serde::de::DeserializeOwned;

use super::hashes::{MIN_IDENTIFYING_LETTERS, ValueHashes};
use super::table_names::TableRenames;
use super::text::{PLACEHOLDER, fold, mentions, replace, visit_texts, words};
use crate::Result;
use crate::ledger::{Action, Ledger, MessageBody, Role};
use crate::library::LibraryEntry;

/// Fields that hold the stored format's own words, or the names of tables.
const STRUCTURE: [&str; 6] = ["type", "op", "id", "table", "tables", "into"];

pub(crate) struct Scrubber<'a> {
    names: &'a BTreeSet<String>,
    /// The values that occur in the project's words, in lower case, the longest first.
    values: Vec<String>,
    renames: TableRenames,
}

impl<'a> Scrubber<'a> {
    /// A column may have millions of values, so they are looked up among the project's words.
    pub(crate) fn new(
        ledger: &Ledger,
        saved: &[LibraryEntry],
        own: &BTreeSet<String>,
        names: &'a BTreeSet<String>,
        columns: &[Column],
        hashes: &ValueHashes,
    ) -> Result<Self> {
        let steps: Vec<_> = ledger
            .versions
            .iter()
            .map(|version| &version.steps)
            .collect();
        let saved: Vec<_> = saved.iter().map(|saved| &saved.script).collect();
        let mut said = serde_json::to_value((
            &ledger.project,
            &ledger.changes,
            &ledger.messages,
            steps,
            &saved,
        ))?;
        let mut corpus = String::new();
        visit_texts(&mut said, &STRUCTURE, &mut |text| {
            corpus += &format!("{}\n", fold(text))
        });
        let (mut quoted, mut asked) = (
            quoted_in_steps(ledger, &saved, names),
            words_of_requests(ledger, names),
        );
        // A pattern or a list holds several values.
        let within = quoted.iter().flat_map(|text| words(text));
        asked.extend(
            within
                .filter(|word| word.len() >= MIN_IDENTIFYING_LETTERS)
                .map(str::to_owned),
        );
        let known: HashSet<&str> = words(&corpus).collect();

        let (mut values, mut seen) = (HashSet::new(), HashSet::new());
        for column in columns {
            column.for_each_stored_cell(&mut seen, &mut |cell| {
                let lower = fold(cell.trim());
                values.extend(quoted.extract_if(|part| lower.contains(part)));
                values.extend(words(&lower).filter_map(|word| asked.take(word)));
                let is_said = words(&lower).next().is_some()
                    && words(&lower).all(|word| known.contains(word));
                if is_said && !values.contains(&lower) {
                    values.insert(lower.clone());
                }
            });
        }
        // A cell may repeat the name of its column, which is no secret.
        let uploaded = ledger
            .versions
            .iter()
            .filter(|version| version.reading.is_some());
        let headers = uploaded.flat_map(|version| version.cells.roots().map(|(name, _)| name));
        for name in headers.chain(own.iter().map(String::as_str)) {
            values.remove(&fold(name));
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
            renames: TableRenames::new(ledger, hashes),
        })
    }

    pub(crate) fn scrub(&self, ledger: &mut Ledger) -> Result<()> {
        self.renames.apply(ledger)?;
        for message in &mut ledger.messages {
            let erased = MessageBody::Text {
                text: "This message was purged.".into(),
            };
            Arc::make_mut(message).body = self.scrub_values(&message.body)?.unwrap_or(erased);
        }
        for change in &mut ledger.changes {
            let change = Arc::make_mut(change);
            change.label = self.scrub_values(&change.label)?.unwrap_or_default();
            if let Action::Run { script, steps, .. } = &mut change.action {
                self.scrub_script(script)?;
                *steps = self.scrub_each(steps)?;
            }
        }
        for version in &mut ledger.versions {
            Arc::make_mut(version).steps = self.scrub_each(&version.steps)?;
        }
        self.scrub_outputs(&mut ledger.project.outputs);
        if let Some(working) = &mut ledger.project.script {
            working.summary = self.scrub_values(&working.summary)?.unwrap_or_default();
            self.scrub_script(&mut working.script)?;
        }
        Ok(())
    }

    /// Those that change. They serve other tables too, so they lose only values that tell.
    pub(crate) fn scrub_saved(&self, saved: Vec<LibraryEntry>) -> Result<Vec<LibraryEntry>> {
        let values = self
            .values
            .iter()
            .filter(|value| value.len() >= MIN_IDENTIFYING_LETTERS);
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
        for name in self.lists_about_column(script) {
            script.lists.entry(name).and_modify(Vec::clear);
        }
        script
            .checks
            .retain(|check| !mentions(&check.sentence().text, self.names));
        for check in &mut script.checks {
            check.asked = self.scrub_values(&check.asked)?.flatten();
        }
        for input in &mut script.inputs {
            input
                .columns
                .retain(|column| !self.names.contains(&column.name));
            if let Some(layout) = &mut input.layout {
                layout.labels.retain(|name, _| !self.names.contains(name));
                layout.sought.retain(|name, _| !self.names.contains(name));
            }
        }
        self.remove_values(script)?;
        // They could not run again, and would keep all the others from it.
        for step in &mut script.steps {
            step.off |= uses(step, self.names);
        }
        Ok(())
    }

    /// Only what was typed into a step changes, never its own words. `None` if it makes no sense so.
    fn redact(&self, step: &Step) -> Option<Step> {
        let without = |text: &str, is_telling: &dyn Fn(&String) -> bool, with: &str| {
            let mut text = text.to_owned();
            self.values
                .iter()
                .filter(|value| is_telling(value))
                .for_each(|value| replace(&mut text, value, with));
            text
        };
        // A pivot's columns are named after values.
        let is_name = |value: &String| self.names.iter().any(|name| fold(name) == *value);
        let is_number = |value: &String| !value.contains(char::is_alphabetic);
        let piece = |(at, piece): (usize, &str)| match at % 2 {
            0 => without(
                &without(piece, &is_name, PLACEHOLDER),
                &is_number,
                &format!("\"{PLACEHOLDER}\""),
            ),
            _ => without(piece, &|_| true, PLACEHOLDER),
        };
        let part = |part: &Part| match part.kind {
            PartKind::Formula => part
                .text
                .split('"')
                .enumerate()
                .map(piece)
                .collect::<Vec<_>>()
                .join("\""),
            PartKind::Column | PartKind::NewColumn => without(&part.text, &is_name, PLACEHOLDER),
            PartKind::Text | PartKind::Number => without(&part.text, &|_| true, PLACEHOLDER),
            _ => part.text.clone(),
        };
        let sentence = step.sentence();
        let text: String = sentence.parts.iter().map(part).collect();
        let redacted = match text == sentence.text {
            true => step.clone(),
            false => Step::parse(&text).ok()?,
        };
        // Imported code quotes whatever its step does.
        Some(Step {
            off: step.off,
            origin: None,
            ..redacted
        })
    }

    /// A condition on the column may quote its values.
    fn scrub_outputs(&self, outputs: &mut [Output]) {
        for output in outputs {
            output
                .highlight
                .take_if(|condition| mentions(&condition.to_string(), self.names));
        }
    }

    fn is_about_column(&self, step: &Step) -> bool {
        mentions(&step.sentence().text, self.names)
    }

    /// The lists that no step on other columns needs.
    fn lists_about_column(&self, script: &Script) -> Vec<String> {
        let others = script
            .steps
            .iter()
            .filter(|step| !self.is_about_column(step));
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
        for output in &mut script.outputs {
            output.highlight.take_if(|condition| {
                mentions(&condition.to_string(), self.names) && !self.is_clean(condition)
            });
        }
        self.remove_from_edits(script)?;
        for name in self.lists_about_column(script) {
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
            .map(|step| self.is_about_column(step))
            .collect();
        if !own.contains(&true) {
            return Ok(());
        }
        script.parameters.retain(|_, value| self.is_clean(value));
        script.seen.retain(|seen| self.is_clean(seen));
        for (step, is_own) in std::mem::take(&mut script.steps).into_iter().zip(own) {
            script.steps.extend(if is_own {
                self.redact(&step)
            } else {
                Some(step)
            });
        }
        Ok(())
    }

    /// A hand edit names its row by all that the file held there.
    fn remove_from_edits(&self, script: &mut Script) -> Result<()> {
        let remove = |cells: &mut NamedCells| cells.retain(|(name, _)| !self.names.contains(name));
        for list in script.edit_lists() {
            script.revise_edits(&list, |edits| {
                for edit in edits {
                    remove(&mut edit.change.set);
                    if let Some(key) = &mut edit.row {
                        remove(&mut key.cells);
                        remove(&mut key.now);
                    }
                }
            })?;
        }
        for seen in &mut script.seen {
            seen.plain_steps
                .take_if(|steps| steps.iter().any(|step| self.is_about_column(step)));
        }
        Ok(())
    }

    fn is_clean<T: Serialize + DeserializeOwned + PartialEq>(&self, item: &T) -> bool {
        self.scrub_values(item)
            .is_ok_and(|scrub_values| scrub_values.as_ref() == Some(item))
    }

    fn scrub_each<T: Serialize + DeserializeOwned>(&self, items: &[T]) -> Result<Vec<T>> {
        items
            .iter()
            .filter_map(|item| self.scrub_values(item).transpose())
            .collect()
    }

    /// `None` if it makes no sense without the values.
    fn scrub_values<T: Serialize + DeserializeOwned>(&self, item: &T) -> Result<Option<T>> {
        let mut json = serde_json::to_value(item)?;
        let mut is_about_column = false;
        visit_texts(&mut json, &STRUCTURE, &mut |text| {
            is_about_column |= mentions(text, self.names)
        });
        let values = self
            .values
            .iter()
            .filter(|value| is_about_column || value.len() >= MIN_IDENTIFYING_LETTERS);
        visit_texts(&mut json, &STRUCTURE, &mut |text| {
            values
                .clone()
                .for_each(|value| replace(text, value, PLACEHOLDER));
        });
        Ok(serde_json::from_value(json).ok())
    }
}

fn uses(step: &Step, columns: &BTreeSet<String>) -> bool {
    step.sentence().parts.iter().any(|part| {
        matches!(
            part.kind,
            PartKind::Column | PartKind::NewColumn | PartKind::Formula
        ) && mentions(&part.text, columns)
    })
}

/// The texts in quotes in the steps about these columns, which may be parts of values.
fn quoted_in_steps(
    ledger: &Ledger,
    saved: &[&Script],
    columns: &BTreeSet<String>,
) -> HashSet<String> {
    let ran = ledger
        .changes
        .iter()
        .filter_map(|change| match &change.action {
            Action::Run { script, .. } => Some(script),
            _ => None,
        });
    let waiting = ledger.project.script.iter().map(|working| &working.script);
    let scripts = ran.chain(waiting).chain(saved.iter().copied());
    let mut typed = HashSet::new();
    for step in scripts
        .flat_map(|script| &script.steps)
        .filter(|step| uses(step, columns))
    {
        let sentence = fold(&step.sentence().text);
        typed.extend(
            sentence
                .split('"')
                .skip(1)
                .step_by(2)
                .map(|text| text.trim().to_owned()),
        );
    }
    typed.retain(|text| words(text).next().is_some());
    typed
}

/// The words that the person typed about these columns, which may be parts of values too.
fn words_of_requests(ledger: &Ledger, columns: &BTreeSet<String>) -> HashSet<String> {
    let requests =
        ledger
            .messages
            .iter()
            .filter_map(|message| match (message.role, &message.body) {
                (Role::User, MessageBody::Text { text }) if mentions(text, columns) => {
                    Some(fold(text))
                }
                _ => None,
            });
    let requests: Vec<String> = requests.collect();
    let all = requests.iter().flat_map(|text| words(text));
    all.filter(|word| word.len() >= MIN_IDENTIFYING_LETTERS)
        .map(str::to_owned)
        .collect()
}
