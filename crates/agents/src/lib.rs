//! The conversation: from words or recorded edits to a script, asking where the data makes the
//! answer matter. Candidates come from the built-in reader, the learner or a language model, and
//! share everything after that. Every call blocks.

pub mod assistant;
pub mod checks;
mod context;
mod conversation;
mod hand_changes;
pub mod model;
mod prompting;
mod questions;
mod reply;
mod reword;
mod second_opinion;
mod sources;
mod task;
mod withholding;

pub use context::Context;
pub use conversation::Conversation;
pub use model::Model;

pub use reply::{Answer, Choice, Proposal, Question, Reply};
pub use reword::{Place, reword};
pub use withholding::GivenNames;
