//! The files that a command reads and writes, and the options that all commands share for them.

mod inputs;
mod loaded;
mod output;
mod reading;

pub use inputs::Inputs;
pub use loaded::Loaded;
pub use output::Output;
