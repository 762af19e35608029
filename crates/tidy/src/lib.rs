//! Sees that a table is laid out for the eye, and offers the steps that would make it relational.
//!
//! One measure says how far a table is from a relation: the evidence for each of its flaws, added
//! up. A search tries each flaw's remedy on the first rows, measures again, and offers the chains
//! that gain most.

mod flaws;
mod headers;
mod measure;
mod sample;
mod search;
mod shape;

pub use flaws::find_separator;
pub use search::{Offer, offers};
