//! Who proposes candidates: the built-in reader, the learner, or the model.

use reins_script::{Candidate, Code, Decision, Edit, Problem, Script};
use serde::{Deserialize, Serialize};

use crate::{Context, Question, model};

/// How many earlier requests the model is reminded of.
const MOST_EARLIER: usize = 5;
pub(crate) const WITHHELD: &str = "(A question about the cells.)";

#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Source {
    #[default]
    BuiltIn,
    Model,
}

/// All that the person has said about one request.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Task {
    pub text: String,
    pub edits: Vec<Edit>,
    pub earlier: Vec<String>,
    /// The script that was waiting when the request came.
    pub base: Option<Script>,
    pub source: Source,
    /// Answers that were picked from the choices.
    pub chosen: Vec<Decision>,
    /// Answers in the person's own words.
    pub typed: Vec<Decision>,
    /// The scripts that were proposed already.
    pub shown: Vec<Script>,
}

pub(crate) enum Found {
    Readings(Vec<Candidate>),
    Written {
        candidate: Candidate,
        summary: String,
    },
    /// Readings that leave some of the words out.
    Guess {
        message: String,
        candidates: Vec<Candidate>,
    },
    Question(Question),
    Nothing {
        message: String,
        suggestions: Vec<String>,
    },
}

impl Task {
    pub fn followed_by(&self, text: &str, edits: &[Edit]) -> Task {
        let mut earlier = self.earlier.clone();
        earlier.extend(Some(self.text.clone()).filter(|text| !text.is_empty()));
        earlier.drain(..earlier.len().saturating_sub(MOST_EARLIER));
        Task {
            text: text.to_owned(),
            edits: edits.to_vec(),
            earlier,
            ..Task::default()
        }
    }

    /// The questions that Reins asked by itself quote cells, which the model may not be allowed.
    pub fn hand_to_model(&mut self, cx: &Context) {
        if self.source != Source::Model && cx.model.is_some_and(|model| !model.sends_values()) {
            self.chosen.clear();
            self.typed
                .iter_mut()
                .for_each(|typed| typed.question = WITHHELD.to_owned());
        }
        self.source = Source::Model;
    }

    pub fn is_empty(&self) -> bool {
        self.text.is_empty() && self.edits.is_empty()
    }

    /// The candidates that agree with the answers so far, without the points that those settled.
    pub fn still_possible(&self, candidates: &[Candidate]) -> Vec<Candidate> {
        let contradicts = |decision: &Decision| {
            self.chosen
                .iter()
                .any(|chosen| chosen.question == decision.question && chosen != decision)
        };
        let mut possible = candidates.to_vec();
        possible.retain(|candidate| !candidate.decisions.iter().any(contradicts));
        for candidate in &mut possible {
            candidate
                .decisions
                .retain(|decision| !self.chosen.contains(decision));
        }
        possible
    }
}

/// Nothing is sent to a model that Reins can work out by itself.
pub(crate) fn consult(cx: &Context, task: &mut Task) -> Result<Found, Problem> {
    task.base = cx.script.cloned();
    let Some(model) = cx.model else {
        return match cx.model_only || task.source == Source::Model {
            true => Err(Problem::new(
                Code::BadStep,
                "No model is chosen. Choose one in the settings, or set REINS_MODEL.",
            )),
            false => built_in(cx, task),
        };
    };
    // The learner takes words only as hints, and could pass over what they ask for.
    let explained = !task.edits.is_empty() && (!task.text.is_empty() || !task.typed.is_empty());
    if !cx.model_only && !explained && task.source == Source::BuiltIn {
        let found = built_in(cx, task)?;
        if matches!(found, Found::Readings(_)) {
            return Ok(found);
        }
    }
    task.hand_to_model(cx);
    model::propose(cx, model, task)
}

fn built_in(cx: &Context, task: &Task) -> Result<Found, Problem> {
    if task.edits.is_empty() {
        return Ok(read(cx, &task.text, &task.typed));
    }
    let words: Vec<&str> = std::iter::once(task.text.as_str())
        .chain(task.typed.iter().map(|typed| typed.choice.as_str()))
        .collect();
    match reins_synth::from_edits(
        cx.tables,
        &task.edits,
        Some(words.join(" ").trim()).filter(|words| !words.is_empty()),
    ) {
        Ok(candidates) => Ok(Found::Readings(
            candidates
                .into_iter()
                .map(|candidate| appended(cx.script, candidate))
                .collect(),
        )),
        Err(problem) if problem.code == Code::Unsupported => Ok(Found::Nothing {
            message: problem.message,
            suggestions: Vec::new(),
        }),
        Err(problem) => Err(problem),
    }
}

/// The learner knows nothing of the script that is waiting, whose steps must not be lost.
fn appended(waiting: Option<&Script>, mut candidate: Candidate) -> Candidate {
    if let Some(waiting) = waiting {
        candidate
            .open
            .iter_mut()
            .for_each(|(step, _)| *step += waiting.steps.len());
        let learned = std::mem::replace(&mut candidate.script, waiting.clone());
        candidate.script.steps.extend(learned.steps);
        candidate.script.lists.extend(learned.lists);
    }
    candidate
}

pub(crate) fn read(cx: &Context, text: &str, answers: &[Decision]) -> Found {
    let context = reins_reader::Context {
        tables: cx.tables,
        current: cx.current,
        script: cx.script,
        previous: cx.previous,
        answers,
    };
    match reins_reader::read(text, &context) {
        Ok(candidates) => Found::Readings(candidates),
        Err(reins_reader::NotUnderstood {
            message,
            suggestions,
            nearest,
        }) if nearest.is_empty() => Found::Nothing {
            message,
            suggestions,
        },
        Err(missed) => Found::Guess {
            message: missed.message,
            candidates: missed.nearest,
        },
    }
}
