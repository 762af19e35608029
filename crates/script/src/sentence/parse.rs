//! From a sentence to a step or a check. Every template is tried, keeping all the ways that it can go on.

use itertools::Itertools;
use serde_json::{Value as Json, json};

use super::template::{self, Node};
use super::{FieldKind, PartKind};
use crate::formula::{Cursor, formula_at};
use crate::steps::DEFINITIONS;
use crate::{Check, Code, Problem, Step};

const MOST_BYTES: usize = 1 << 20;

/// What a template looked for at some point of the text.
pub(super) enum Expected {
    Words(&'static str),
    Slot(FieldKind),
}

#[derive(Clone)]
struct State<'a> {
    at: Cursor<'a>,
    value: Json,
}

#[derive(Default)]
pub(super) struct Parser<'a> {
    /// Each with the text that was unread at the time.
    pub wanted: Vec<(&'a str, Expected)>,
    problems: Vec<(&'a str, Problem)>,
}

pub(crate) fn parse(text: &str) -> Result<Step, Problem> {
    let hint =
        "No step starts like this. Start with a word such as Keep, Remove, Sort, Fill or Add.";
    read(text, hint, Parser::step)
}

pub(crate) fn parse_check(text: &str) -> Result<Check, Problem> {
    let hint = "A check starts with its table, as in “In orders, amount must be above 0.”";
    read(text, hint, Parser::check)
}

fn read<'a, T>(
    text: &'a str,
    hint: &str,
    attempt: fn(&mut Parser<'a>, &'a str) -> Option<T>,
) -> Result<T, Problem> {
    if text.len() > MOST_BYTES {
        return Err(Problem::new(
            Code::TooLarge,
            "A sentence can be 1 MB long. Put long lists in a named list.",
        ));
    }
    let mut reader = Parser::default();
    attempt(&mut reader, text).ok_or_else(|| reader.problem(text, hint))
}

fn with<'a>(state: &State<'a>, at: Cursor<'a>, field: &str, value: Json) -> State<'a> {
    let mut whole = state.value.clone();
    if field.is_empty() {
        whole = value;
    } else {
        whole[field] = value;
    }
    State { at, value: whole }
}

impl<'a> Parser<'a> {
    pub fn step(&mut self, text: &'a str) -> Option<Step> {
        let templates = DEFINITIONS
            .iter()
            .map(|d| (json!({ "op": d.op }), template::step_template(d)));
        self.first(text, templates, Step::from_json)
    }

    fn check(&mut self, text: &'a str) -> Option<Check> {
        let templates = template::check_templates().iter();
        let templates = templates.map(|(kind, nodes)| (json!({ "kind": kind }), nodes.as_slice()));
        self.first(text, templates, Check::from_json)
    }

    /// What the first template that reads the whole text gives. Each starts from its own JSON.
    fn first<T>(
        &mut self,
        text: &'a str,
        templates: impl Iterator<Item = (Json, &'static [Node])>,
        build: fn(Json) -> Result<T, Problem>,
    ) -> Option<T> {
        for (value, nodes) in templates {
            let at = Cursor(text);
            for mut end in self.sequence(nodes, State { at, value }) {
                end.at.take(".");
                if !end.at.0.trim().is_empty() {
                    self.wanted.push((end.at.0, Expected::Words(".")));
                    continue;
                }
                match build(end.value) {
                    Ok(built) => return Some(built),
                    Err(problem) => self.problems.push(("", problem)),
                }
            }
        }
        None
    }

    /// Explains the attempt that got furthest.
    fn problem(mut self, text: &str, hint: &str) -> Problem {
        let unread = |rest: &str| rest.trim_start().len();
        let least = self
            .wanted
            .iter()
            .map(|(rest, _)| unread(rest))
            .min()
            .unwrap_or(text.len());
        if let Some(index) = self
            .problems
            .iter()
            .position(|(rest, _)| unread(rest) <= least)
        {
            return self.problems.swap_remove(index).1;
        }
        let read = text[..text.len() - least].trim();
        if read.is_empty() {
            return Problem::new(Code::BadSentence, hint);
        }
        let wanted = self
            .wanted
            .iter()
            .filter(|(rest, _)| unread(rest) == least)
            .map(|(_, wanted)| match wanted {
                Expected::Words(".") => "the end of the sentence".to_owned(),
                Expected::Words(words) => format!("“{}”", words.trim()),
                Expected::Slot(kind) => kind.description().to_owned(),
            });
        let message = format!(
            "After “{read}” should come {}. A name with spaces goes in square brackets.",
            wanted.unique().take(5).join(" or ")
        );
        Problem::new(Code::BadSentence, message)
    }

    fn sequence(&mut self, nodes: &'static [Node], start: State<'a>) -> Vec<State<'a>> {
        nodes.iter().fold(vec![start], |states, node| {
            states
                .into_iter()
                .flat_map(|state| self.node(node, state))
                .collect()
        })
    }

    fn inner(&mut self, nodes: &'static [Node], at: Cursor<'a>) -> Vec<State<'a>> {
        self.sequence(
            nodes,
            State {
                at,
                value: Json::Null,
            },
        )
    }

    fn words(&mut self, at: &mut Cursor<'a>, words: &'static str) -> bool {
        // A noun before a list may be singular or plural, whatever the list's length.
        let found = at.take(words)
            || words.ends_with("column") && at.take(&format!("{words}s"))
            || template::singular(words).is_some_and(|words| at.take(&words));
        if !found {
            self.wanted.push((at.0, Expected::Words(words)));
        }
        found
    }

    fn node(&mut self, node: &'static Node, mut state: State<'a>) -> Vec<State<'a>> {
        match node {
            Node::Plural => vec![state],
            Node::Words(words) => self
                .words(&mut state.at, words)
                .then_some(state)
                .into_iter()
                .collect(),
            Node::Slot { field, kind } => {
                let mut at = state.at;
                self.slot(*kind, &mut at)
                    .map(|value| with(&state, at, field, value))
                    .into_iter()
                    .collect()
            }
            Node::Optional(inner) => self
                .sequence(inner, state.clone())
                .into_iter()
                .chain([state])
                .collect(),
            Node::Choice {
                field,
                alternatives,
            } => {
                let mut ends = Vec::new();
                for alternative in alternatives {
                    let found = self.inner(&alternative.nodes, state.at);
                    ends.extend(
                        found
                            .into_iter()
                            .map(|end| with(&state, end.at, field, alternative.value(end.value))),
                    );
                }
                // People leave out what they take for granted, such as “ascending” or “the column”.
                match alternatives.as_slice() {
                    [first, ..]
                        if first
                            .words()
                            .is_some_and(|words| words.starts_with([',', ';', ' '])) =>
                    {
                        ends.push(state)
                    }
                    [.., last] if last.tag.is_empty() => {
                        let found = self.inner(&last.nodes[1..], state.at);
                        ends.extend(
                            found
                                .into_iter()
                                .map(|end| with(&state, end.at, field, end.value)),
                        );
                    }
                    _ => {}
                }
                ends
            }
            Node::List {
                field,
                separator,
                item,
            } => self.list(&state, field, separator, item),
        }
    }

    /// Takes as many items as it can. Only the last may turn out to belong to what follows.
    fn list(
        &mut self,
        state: &State<'a>,
        field: &str,
        separator: &'static str,
        item: &'static [Node],
    ) -> Vec<State<'a>> {
        let mut items: Vec<Json> = Vec::new();
        let (mut before_last, mut last) = (None, self.inner(item, state.at));
        while let Some(longest) = last.iter().min_by_key(|end| end.at.0.len()).cloned() {
            let mut at = longest.at;
            let goes_on = separator == " and " && (at.take(", and") || at.take(","))
                || self.words(&mut at, separator);
            let next = if goes_on {
                self.inner(item, at)
            } else {
                Vec::new()
            };
            if next.is_empty() {
                break;
            }
            items.push(longest.value);
            (before_last, last) = (Some(longest.at), next);
        }
        let whole = last
            .into_iter()
            .map(|end| (end.at, items.iter().cloned().chain([end.value]).collect()));
        let shorter = before_last.map(|at| (at, items.clone()));
        whole
            .chain(shorter)
            .map(|(at, items)| with(state, at, field, Json::Array(items)))
            .collect()
    }

    fn slot(&mut self, kind: FieldKind, at: &mut Cursor<'a>) -> Option<Json> {
        self.wanted.push((at.0, Expected::Slot(kind)));
        match kind.part() {
            PartKind::Formula => {
                let formula = formula_at(at).map_err(|problem| self.problems.push((at.0, problem)));
                formula.ok().map(|formula| json!(formula))
            }
            PartKind::Text => at
                .take_quoted()
                .or_else(|| at.digits().map(str::to_owned))
                .map(Json::from),
            PartKind::Number if kind == FieldKind::Amount => {
                let digits = at.digits()?;
                Some(json!(if at.take("%") || at.take("percent") {
                    format!("{digits}%")
                } else {
                    digits.to_owned()
                }))
            }
            PartKind::Number => at
                .digits()?
                .parse::<serde_json::Number>()
                .ok()
                .map(Json::Number),
            _ => at
                .take_bracketed()
                .or_else(|| at.take_quoted())
                .or_else(|| at.word().map(str::to_owned))
                .map(Json::from),
        }
    }
}
