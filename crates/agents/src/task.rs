//! One request: all that the person has said about it, and what a source may find for it.

use reins_script::{Candidate, Decision, Edit, Script, Sentence};
use serde::{Deserialize, Serialize};

use crate::Question;
use crate::hand_changes::HandChanges;

/// How many earlier requests the model is reminded of.
const MOST_EARLIER: usize = 5;
pub(crate) const MOST_REQUEST_BYTES: usize = 50_000;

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
    /// The questions that the model wrote, which quote no cell that it may not see.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub asked_by_model: Vec<String>,
    /// The model did not share the built-in reader's reading.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub is_disputed: bool,
    /// What the person changed in the proposal before asking for another.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub by_hand: Option<HandChanges>,
    /// For a repair.
    #[serde(skip)]
    pub failing: Option<Failing>,
}

/// A check that fails.
#[derive(Debug, Clone)]
pub(crate) struct Failing {
    pub sentence: Sentence,
    /// It quotes cells, and `origin` does not.
    pub account: String,
    pub origin: String,
}

impl Task {
    pub(crate) fn next_task(&self, text: &str, edits: &[Edit]) -> Task {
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

    /// The request and the answers that were typed.
    pub(crate) fn own_words(&self) -> String {
        let typed = self.typed.iter().map(|typed| typed.choice.as_str());
        let words: Vec<&str> = std::iter::once(self.text.as_str()).chain(typed).collect();
        words.join(" ").trim().to_owned()
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.text.is_empty() && self.edits.is_empty()
    }

    /// The candidates that agree with the answers so far, without the points that those settled.
    pub(crate) fn filter_by_answers(&self, candidates: &[Candidate]) -> Vec<Candidate> {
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

/// What a source makes of a task.
pub(crate) enum Found {
    Readings(Vec<Candidate>),
    Written {
        candidate: Candidate,
        summary: String,
    },
    /// Readings that are only plausible, each with its ways to settle its open points.
    Guess {
        message: String,
        readings: Vec<Vec<Candidate>>,
    },
    /// The model's question, and the built-in reader's reading if it has one.
    Question {
        question: Question,
        rival: Vec<Candidate>,
    },
    Nothing {
        message: String,
        suggestions: Vec<String>,
    },
}

impl Found {
    pub(crate) fn nothing(message: String) -> Found {
        Found::Nothing {
            message,
            suggestions: Vec::new(),
        }
    }
}
