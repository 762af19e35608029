//! Runs a script on an input that comes in batches, with the ordinary steps and primitives.
//!
//! A [`Schedule`] says when each step runs. One that works on single rows runs on every batch.
//! Any other runs at the end, on what a [`Gather`] has kept of the batches: partial summaries if
//! it can, and otherwise rows. [`Forms`] gives each column the same type in every batch.

mod forms;
mod gather;
mod row_wise;
mod schedule;
mod sum;

pub use forms::Forms;
pub use gather::Gather;
pub use row_wise::is_row_wise;
pub use schedule::{BatchRun, Part, Schedule, State, Version};
pub use sum::{Finished, Sum};
