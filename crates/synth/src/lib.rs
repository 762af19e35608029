//! Learns scripts from what a person shows: edits in the grid, a few cells of a column, or the
//! table that should come out. Every search is bounded by work, so the same input always gives the
//! same candidates.

mod column;
mod edits;
mod formula;
mod lookup;
mod needs;
mod result;
mod rules;
mod sample;
mod trial;
mod wording;

pub use column::{Suggestion, from_column, suggest};
pub use edits::from_edits;
pub use result::from_result;
