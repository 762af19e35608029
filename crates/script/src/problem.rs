//! A problem is data, so that the same value reaches a person, a question and a repair prompt.

use std::fmt;

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use crate::Step;

/// The kind of a problem, for code that reacts to it.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "snake_case")]
pub enum Code {
    UnknownTable,
    UnknownColumn,
    NameTaken,
    WrongType,
    BadFormula,
    BadSentence,
    BadStep,
    BadScript,
    BadFile,
    /// A column's spelling has two meanings, such as `03/04/2024`.
    Ambiguous,
    Unconverted,
    RepeatedKey,
    RowNotFound,
    /// The data holds something that a step was told to stop at.
    Stopped,
    Overflow,
    TooLarge,
    Unsupported,
    /// A language model could not be reached, or its reply could not be used.
    Model,
    /// A fault of Reins itself.
    Internal,
}

/// The message says what was expected, what was found and what to do.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct Problem {
    pub code: Code,
    /// Counted from 1.
    pub step: Option<usize>,
    pub message: String,
    pub evidence: Vec<Evidence>,
    /// Ready remedies, the likeliest first.
    pub fixes: Vec<Fix>,
}

/// A cell that shows the problem.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct Evidence {
    /// Counted from 1, in the table as the step found it.
    pub row: usize,
    pub column: String,
    pub cell: String,
}

/// A remedy that can be applied as it is, with the words that offer it.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct Fix {
    pub text: String,
    #[schema(value_type = Object)]
    pub change: Change,
}

/// A change to a script, at the step of the problem.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Change {
    InsertBefore(Step),
    Replace(Step),
    /// Several steps take the place of the one.
    Expand(Vec<Step>),
}

impl Problem {
    /// What the person is told after cancelling.
    pub fn cancelled() -> Problem {
        Problem::new(Code::Stopped, "Cancelled. Nothing has changed.")
    }

    /// A problem with no step, evidence or fixes yet.
    pub fn new(code: Code, message: impl Into<String>) -> Problem {
        Problem {
            code,
            step: None,
            message: message.into(),
            evidence: Vec::new(),
            fixes: Vec::new(),
        }
    }

    /// Blames a step, counted from 1.
    pub fn at_step(self, step: usize) -> Problem {
        Problem {
            step: Some(step),
            ..self
        }
    }

    /// Replaces the cells that it points at.
    pub fn with_evidence(self, evidence: Vec<Evidence>) -> Problem {
        Problem { evidence, ..self }
    }

    /// Adds a remedy after those that it has.
    pub fn with_fix(mut self, text: impl Into<String>, change: Change) -> Problem {
        self.fixes.push(Fix {
            text: text.into(),
            change,
        });
        self
    }
}

impl fmt::Display for Problem {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.step {
            Some(step) => write!(f, "Step {step}: {}", self.message),
            None => f.write_str(&self.message),
        }
    }
}

impl std::error::Error for Problem {}
