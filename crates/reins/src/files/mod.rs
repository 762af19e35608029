//! The files that a command reads and writes, and the options that all commands share for them.

mod inputs;
mod output;
mod reading;

pub use inputs::{Inputs, Loaded};
pub use output::Output;
