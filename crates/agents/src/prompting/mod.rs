//! What a model is asked, and how its replies are read. It proposes typed steps and nothing else:
//! what it writes is checked, tried and shown like any other script.

pub(crate) mod brief;
pub(crate) mod catalogue;
mod edits;
mod feedback;
mod intent;
pub(crate) mod profile;
pub(crate) mod prompts;
pub(crate) mod schema;
mod synthesis;

pub(crate) use intent::{propose, reword};
