//! The files that a command reads and writes, and the options that all commands share for them.

mod asking;
mod batches;
mod code;
mod folders;
mod inputs;
mod loaded;
mod output;
mod reading;

pub(crate) use asking::Asker;
pub(crate) use batches::Destination;
pub(crate) use code::CodeFiles;
pub(crate) use inputs::Inputs;
pub(crate) use loaded::LoadedTables;
pub(crate) use output::Output;
