//! Puts stand-ins in place of what may be a cell, and the real thing back into what is replied.

use std::cell::RefCell;
use std::collections::HashMap;
use std::hash::{DefaultHasher, Hash, Hasher};

use reins_script::formula::quoted;
use reins_script::sentence::{Part, PartKind};
use reins_script::{Check, Formula, Problem, Script, Sentence, Step, Value};
use reins_table::{Table, Tables};
use serde_json::json;

use super::{GivenNames, pad_words};
use crate::{Context, Model};

const PREFIX: &str = "hidden_";
/// Enough that the 20,000 columns of a table all but never share one.
const HEX_DIGITS: usize = 11;

/// With cells allowed, it changes nothing.
pub(crate) struct Mask {
    given: Option<GivenNames>,
    /// What the other side is told in the person's words, or said itself, is no secret.
    said: String,
    hidden: RefCell<HashMap<String, Value>>,
}

impl Mask {
    /// `given` is `None` if cells are allowed.
    pub(crate) fn new(given: Option<GivenNames>, said: &str) -> Mask {
        Mask {
            given,
            said: pad_words(said),
            hidden: RefCell::default(),
        }
    }

    pub(crate) fn for_model(cx: &Context, model: &Model, said: &str) -> Mask {
        let given = (!model.sends_values()).then(|| {
            let known = model.given_names.clone();
            let mut given = known.unwrap_or_else(|| GivenNames::of_files(cx.tables));
            cx.script.iter().for_each(|script| given.add_script(script));
            given
        });
        Mask::new(given, said)
    }

    /// For telling the other side about a text of its own.
    pub(crate) fn after_hearing(&self, text: &str) -> Mask {
        Mask::new(self.given.clone(), &format!("{} {text}", self.said))
    }

    pub(crate) fn shows_cells(&self) -> bool {
        self.given.is_none()
    }

    pub(crate) fn has_hidden(&self) -> bool {
        !self.hidden.borrow().is_empty()
    }

    fn hide(&self, given: &GivenNames, value: &Value) -> Option<String> {
        let (text, is_number) = (value.to_string(), value.as_f64().is_some());
        let words = pad_words(&text);
        if text.trim().is_empty() || !words.trim().is_empty() && self.said.contains(&words) {
            return None;
        }
        let mut hasher = DefaultHasher::new();
        (given.secret, text, is_number).hash(&mut hasher);
        let stand_in = format!(
            "{PREFIX}{:0HEX_DIGITS$x}",
            hasher.finish() >> (64 - 4 * HEX_DIGITS)
        );
        self.hidden
            .borrow_mut()
            .insert(stand_in.clone(), value.clone());
        Some(stand_in)
    }

    pub(crate) fn name(&self, name: &str) -> String {
        let given = self.given.as_ref().filter(|given| !given.has(name));
        given
            .and_then(|given| self.hide(given, &Value::text(name)))
            .unwrap_or_else(|| name.to_owned())
    }

    fn value(&self, value: &Value) -> Value {
        let given = self
            .given
            .as_ref()
            .filter(|_| !matches!(value, Value::Boolean(_)));
        given
            .and_then(|given| self.hide(given, value))
            .map_or_else(|| value.clone(), Value::text)
    }

    /// The same cells under names that may be shown.
    pub(crate) fn table(&self, table: &Table) -> Table {
        let columns = table.columns().iter();
        table.with_columns(
            columns
                .map(|column| column.with_name(&self.name(column.name())))
                .collect(),
        )
    }

    pub(crate) fn tables<'t>(
        &self,
        tables: impl IntoIterator<Item = (&'t str, &'t Table)>,
    ) -> Tables {
        let mut masked = Tables::default();
        for (name, table) in tables {
            masked.insert(self.name(name), self.table(table));
        }
        masked
    }

    pub(crate) fn sentence(&self, sentence: &Sentence) -> String {
        match self.shows_cells() {
            true => sentence.text.clone(),
            false => rewrite(sentence, &|name| self.name(name), &|value| {
                self.value(value)
            }),
        }
    }

    /// What a run finds wrong quotes cells. The static check of the masked script cannot.
    pub(crate) fn problems(
        &self,
        script: &Script,
        tables: &Tables,
        problems: &[Problem],
    ) -> Vec<String> {
        if self.shows_cells() {
            return problems.iter().map(Problem::to_string).collect();
        }
        let mask_step = |step: &Step| {
            let masked = Step::parse(&self.sentence(&step.sentence())).ok()?;
            Some(Step {
                off: step.off,
                ..masked
            })
        };
        let masked = Script::new(script.steps.iter().map_while(mask_step));
        let (_, safe) = masked.follow(&self.tables(tables.iter()).catalog());
        let describe = |problem: &Problem| {
            let twin = safe
                .iter()
                .find(|safe| (safe.step, safe.code) == (problem.step, problem.code));
            twin.map_or_else(
                || {
                    format!(
                        "Step {} failed on the data, with the code {}.",
                        problem.step.unwrap_or(1),
                        json!(problem.code)
                    )
                },
                Problem::to_string,
            )
        };
        problems.iter().map(describe).collect()
    }

    fn replace_stand_ins(&self, text: &str, write: impl Fn(&Value) -> String) -> String {
        let hidden = self.hidden.borrow();
        let stand_ins = text.match_indices(PREFIX).filter_map(|(start, _)| {
            hidden.get_key_value(text.get(start..start + PREFIX.len() + HEX_DIGITS)?)
        });
        stand_ins.fold(text.to_owned(), |text, (stand_in, value)| {
            text.replace(stand_in, &write(value))
        })
    }

    pub(crate) fn reveal_name(&self, name: &str) -> String {
        self.replace_stand_ins(name, Value::to_string)
    }

    /// For a person to read. The quotes let `conceal_text` find the values again.
    pub(crate) fn reveal_text(&self, text: &str) -> String {
        self.replace_stand_ins(text, |value| format!("“{value}”"))
    }

    /// Undoes `reveal_text`.
    pub(crate) fn conceal_text(&self, text: &str) -> String {
        let hidden = self.hidden.borrow();
        hidden
            .iter()
            .fold(text.to_owned(), |text, (stand_in, value)| {
                text.replace(&format!("“{value}”"), stand_in)
            })
    }

    /// Puts the stand-ins that have been given out wherever their values stand as whole words.
    pub(crate) fn conceal_words(&self, text: &str) -> String {
        let hidden = self.hidden.borrow();
        let spellings = hidden.iter().flat_map(|(stand_in, value)| {
            let plain = value.to_string();
            [plain.replace('"', "\"\""), plain.replace(']', "]]"), plain]
                .map(|spelling| (spelling, stand_in))
        });
        let spellings: Vec<(String, &String)> = spellings.collect();
        let (mut concealed, mut rest) = (String::new(), text);
        while let Some(next) = rest.chars().next() {
            let is_whole = |(spelling, _): &&(String, &String)| {
                let after = rest.strip_prefix(spelling);
                after.is_some_and(|after| !after.starts_with(char::is_alphanumeric))
                    && !concealed.ends_with(char::is_alphanumeric)
            };
            let found = spellings.iter().filter(is_whole);
            match found.max_by_key(|(spelling, _)| spelling.len()) {
                Some((spelling, stand_in)) => {
                    concealed += stand_in;
                    rest = &rest[spelling.len()..];
                }
                None => {
                    concealed.push(next);
                    rest = &rest[next.len_utf8()..];
                }
            }
        }
        concealed
    }

    /// `None` if the sentence has no stand-in.
    fn reveal(&self, sentence: &Sentence) -> Option<String> {
        let value = |value: &Value| {
            let text = value.as_text();
            match self.hidden.borrow().get(&*text) {
                Some(real) => real.clone(),
                None if text.contains(PREFIX) => Value::text(self.reveal_name(&text)),
                None => value.clone(),
            }
        };
        (self.has_hidden() && sentence.text.contains(PREFIX))
            .then(|| rewrite(sentence, &|name| self.reveal_name(name), &value))
    }

    pub(crate) fn reveal_step(&self, step: Step) -> Result<Step, Problem> {
        let revealed = self.reveal(&step.sentence());
        revealed.map_or(Ok(step), |text| Step::parse(&text).map_err(misplaced))
    }

    pub(crate) fn reveal_check(&self, check: Check) -> Result<Check, Problem> {
        let revealed = self.reveal(&check.sentence());
        revealed.map_or(Ok(check), |text| Check::parse(&text).map_err(misplaced))
    }
}

/// The parser's own message would quote the value.
fn misplaced(problem: Problem) -> Problem {
    Problem::new(
        problem.code,
        "A hidden name or value does not fit where it stands.",
    )
}

type Rename<'a> = &'a dyn Fn(&str) -> String;
type Revalue<'a> = &'a dyn Fn(&Value) -> Value;

/// The sentence with other names and values.
fn rewrite(sentence: &Sentence, name: Rename, value: Revalue) -> String {
    let write = |part: &Part| match part.kind {
        PartKind::Word | PartKind::Choice | PartKind::Number => part.text.clone(),
        PartKind::Text => quoted(&value(&Value::text(part.value.as_str())).as_text()),
        PartKind::Formula => {
            let as_text = |_| Formula::Value(Value::text(part.value.as_str()));
            rewrite_formula(&part.value.parse().unwrap_or_else(as_text), name, value).to_string()
        }
        _ => match name(&part.value) {
            same if same == part.value => part.text.clone(),
            other => format!("[{}]", other.replace(']', "]]")),
        },
    };
    sentence.parts.iter().map(write).collect()
}

fn rewrite_formula(formula: &Formula, name: Rename, value: Revalue) -> Formula {
    match formula {
        Formula::Value(own) => Formula::Value(value(own)),
        Formula::Column(own) => Formula::Column(name(own)),
        Formula::Call(function, arguments) => Formula::call(
            *function,
            arguments
                .iter()
                .map(|argument| rewrite_formula(argument, name, value)),
        ),
    }
}
