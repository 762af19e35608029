//! Tables and everything that touches their rows. This is the only crate that uses Polars.

pub mod checks;
pub mod diff;
pub mod edit;
mod effect;
mod evaluate;
pub mod explore;
mod groups;
pub mod interrupt;
mod matching;
pub mod memory;
mod plan;
pub mod read;
mod replay;
mod run;
pub mod store;
mod table;
pub mod write;

pub use effect::Effect;
pub use evaluate::{evaluate, rows_where};
pub use matching::DoubtfulPair;
pub use replay::{as_before, remember};
pub use run::{Run, StepRun, run, run_watched};
pub use table::{Column, Doubt, Reading, Table, Tables, Text, Values};
