//! What the built-in reader, the learner and the model propose.

use serde::{Deserialize, Serialize};

use crate::Script;

/// One plausible reading. Proposers return them likeliest first; the conversation tries them on
/// the data, and asks only where the results differ.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Candidate {
    pub script: Script,
    /// How this reading settles each point that the request left open.
    pub decisions: Vec<Decision>,
    /// The lossy options that the request did not settle: a step's index from 0, and the option's
    /// field (see [`crate::Step::hazards`]).
    pub open: Vec<(usize, String)>,
}

/// Candidates that differ on one point give the same `question`, and each its own `choice`.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Decision {
    pub question: String,
    pub choice: String,
}
