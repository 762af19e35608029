//! Runs scripts on tables.

mod effect;
mod evaluate;
mod plan;
mod replay;
mod run;
mod sort;

pub use effect::Effect;
pub use evaluate::{evaluate, rows_where};
pub use plan::execute;
pub use replay::{adapt_inputs, remember};
pub use run::{Run, StepRun, run, run_watched};
pub use sort::sort_rows;
