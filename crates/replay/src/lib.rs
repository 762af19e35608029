//! Runs a saved script on other files, for the page and the command line alike.
//!
//! [`Replay::fit`] matches the files' tables to the script's inputs, and compares each with what the
//! script remembers. Every difference is a choice between ways to go on. Where the script gives the
//! same result either way, it goes through; otherwise it is a [`Question`]. [`remember`] records
//! what the next replay will compare with, and [`sheets`] gives a script's named outputs.
//! [`Replay::fit_in_batches`] does the same with a file that is not to be held in memory.

mod appended;
mod assign;
mod attempt;
mod batches;
mod columns;
mod files;
mod fit;
mod likeness;
mod marks;
mod needs;
mod oddities;
mod outcome;
mod outputs;
mod question;
mod remember;
mod spellings;
mod stack;
mod units;
mod variants;

pub use batches::{Batched, Batching};
pub use files::Source;
pub use fit::{Fit, FittedTable, Replay};
pub use needs::required_inputs;
pub use outputs::sheets;
pub use question::{Answers, ReplayChoice, ReplayQuestion as Question};
pub use remember::{describe, folder_input, remember};
