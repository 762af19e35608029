//! What the two sides of a conversation say.

use reins_execution::Run;
use reins_script::{Problem, Script};
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

/// Reins' side of a turn: a script, a question, or that it cannot help.
#[derive(Debug, Clone)]
#[expect(clippy::large_enum_variant, reason = "there is one for each request")]
pub enum Reply {
    Script(Proposal),
    Question(Question),
    Unsupported {
        message: String,
        suggestions: Vec<String>,
    },
}

/// A script that has been tried on the tables, and raises no more questions.
#[derive(Debug, Clone)]
pub struct Proposal {
    pub script: Script,
    pub summary: String,
    /// What was settled without asking.
    pub notices: Vec<String>,
    /// With any, the script is to be shown, and cannot run.
    pub problems: Vec<Problem>,
    /// The trial run on the context's tables.
    pub run: Option<Run>,
}

/// An answer in one's own words is always possible too.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct Question {
    pub text: String,
    /// The likeliest first.
    pub choices: Vec<Choice>,
}

/// One way to answer a question, and what it would do.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct Choice {
    pub text: String,
    /// Such as “removes 14 of 200 rows”. Empty if there is no script to try yet.
    pub effect: String,
}

/// The person's answer to a question: one of its choices, or their own words.
#[derive(Debug, Clone, PartialEq)]
pub enum Answer {
    /// Counted from 0.
    Choice(usize),
    Text(String),
}

impl Reply {
    pub(crate) fn unsupported(message: impl Into<String>) -> Reply {
        Reply::Unsupported {
            message: message.into(),
            suggestions: Vec::new(),
        }
    }
}
