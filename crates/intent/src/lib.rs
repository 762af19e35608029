//! Parses a request in free words into intent trees, with a small trained network.
//!
//! An encoder, fine-tuned from a public one, reads the words together with clues from the tables,
//! and marks where clauses start. A decoder writes each clause's tree, held to the grammar in
//! `kinds`, and points at the words behind each leaf. Nothing here touches data: `reins-reader`
//! links the leaves and makes the steps. `training/README.md` says how to teach it a phrase.

mod grammar;
mod input;
mod kinds;
pub mod names;
mod network;
mod partial;
mod search;
#[cfg(test)]
mod tests;
pub mod training;
mod tree;
mod words;

pub use input::{Holds, Names};
pub use kinds::Kind;
pub use network::similarity;
pub use search::{Parse, parse};
pub use tree::Node;
pub use words::split_words;
