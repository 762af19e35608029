//! What became of one check.

use std::sync::Arc;

use reins_script::check::Evaluation;
use reins_script::{Check, Sentence};
use serde::Serialize;
use utoipa::ToSchema;

/// The verdict on a check, the mildest first.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, ToSchema)]
#[serde(rename_all = "snake_case")]
#[schema(as = CheckStatus)]
pub enum Status {
    /// It holds, but nobody claimed it, or it only restates its step. It is no evidence.
    Guard,
    Pass,
    Unchecked,
    Warn,
    Fail,
}

/// How a check stands after one step, the least telling first.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, ToSchema)]
#[serde(rename_all = "snake_case")]
#[schema(as = CheckState)]
pub enum State {
    Holds,
    /// Not met, but a later step is meant to see to it.
    NotYet,
    Unchecked,
    Inherits,
    Arises,
}

/// A check on one version of its table.
#[derive(Debug, Clone, Serialize, ToSchema)]
#[schema(as = CheckStage)]
pub struct Stage {
    /// Counted from 1; 0 is the table as it was read.
    pub step: usize,
    pub table: String,
    /// The check's columns, as they are named at this point.
    pub columns: Vec<String>,
    pub state: State,
    pub seen: usize,
    pub failing: usize,
    /// The positions of the failing rows, in order. A rule about the whole table has none.
    #[serde(skip)]
    pub rows: Arc<[u32]>,
}

/// The verdict on one check, and the steps through which it was followed.
#[derive(Debug, Clone, Serialize, ToSchema)]
pub struct Finding {
    #[serde(skip)]
    pub check: Check,
    /// Its position among the script's checks; an automatic check has none.
    pub stored: Option<usize>,
    pub sentence: Sentence,
    pub why: String,
    pub off: bool,
    pub warns: bool,
    /// It is in free words, which a model judges.
    pub needs_model: bool,
    pub status: Status,
    /// The step at which a failure first arises, or which left nothing to check.
    pub step: Option<usize>,
    /// What was found, such as “2 of 40 rows break it”.
    pub detail: String,
    /// The finding whose failure this one only inherits.
    pub cause: Option<usize>,
    /// The earliest first.
    pub stages: Vec<Stage>,
}

impl Status {
    /// It fails or warns.
    pub fn is_broken(self) -> bool {
        self >= Status::Warn
    }

    /// It was tested, and no row breaks it.
    pub fn holds(self) -> bool {
        self <= Status::Pass
    }

    /// As the command line and the report write it.
    pub fn word(self) -> &'static str {
        match self {
            Status::Guard => "guard",
            Status::Pass => "pass",
            Status::Unchecked => "unchecked",
            Status::Warn => "warn",
            Status::Fail => "fail",
        }
    }
}

impl Finding {
    pub(super) fn unchecked(stored: Option<usize>, check: Check) -> Finding {
        Finding {
            stored,
            sentence: check.sentence(),
            why: why(&check, stored),
            off: check.off,
            warns: check.warn,
            needs_model: matches!(check.rule.evaluation(), Evaluation::Model(_)),
            status: Status::Unchecked,
            step: None,
            detail: String::new(),
            cause: None,
            stages: Vec::new(),
            check,
        }
    }

    /// A check that nobody claimed is no evidence when it holds.
    pub(super) fn discount_guard(&mut self) {
        let is_claim = self.stored.is_some() && !self.check.restates;
        if self.status == Status::Pass && !is_claim {
            self.status = Status::Guard;
        }
    }

    pub(super) fn broken_status(&self) -> Status {
        if self.check.warn {
            Status::Warn
        } else {
            Status::Fail
        }
    }

    /// The first stage that is to blame, or that takes the failure over from another column.
    pub fn first_failure(&self) -> Option<&Stage> {
        self.stages
            .iter()
            .find(|stage| stage.state >= State::Inherits)
    }

    /// Where a failure comes from, as a sentence. A table that no step made needs none.
    pub fn origin(&self) -> Option<String> {
        let has_steps = self.stages.iter().any(|stage| stage.step > 0);
        self.first_failure().filter(|_| has_steps)?;
        let was_there = self
            .stages
            .first()
            .is_some_and(|first| first.step == 0 && first.failing > 0);
        Some(match (self.step, self.cause) {
            (Some(step), Some(_)) => format!("It is inherited from step {step}."),
            (Some(step), None) if was_there => format!("Step {step} does not put it right."),
            (Some(step), None) => format!("It first arises at step {step}."),
            (None, _) => "It is in the file already, and no step puts it right.".to_owned(),
        })
    }

    /// The detail and the origin together.
    pub fn account(&self) -> String {
        self.origin().map_or_else(
            || self.detail.clone(),
            |origin| format!("{} {origin}", self.detail),
        )
    }
}

fn why(check: &Check, stored: Option<usize>) -> String {
    match (&check.asked, check.rule.definition().why) {
        (Some(words), _) if check.restates => {
            format!("It restates the step for “{words}”, and guards later steps and later runs.")
        }
        (Some(words), _) => format!("You asked: “{words}”"),
        (_, Some(why)) => why.to_owned(),
        _ if stored.is_none() => "A step should not empty a table unnoticed.".to_owned(),
        _ => "You added it.".to_owned(),
    }
}
