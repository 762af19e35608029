//! Runs scripts on tables.
//!
//! [`run`] checks a script, lowers each step to a plan, and has `plan` carry out its primitives.
//! `evaluate` computes formulas. Polars does the sorting, joining, grouping and windows, on key
//! columns, and gives back row numbers. `replay` holds tables to what a saved script remembers of them.
//! [`batches`] runs the same steps on a table that comes in parts.

pub mod batches;
mod effect;
mod evaluate;
mod plain_edits;
mod plan;
mod remedies;
mod replay;
mod run;
mod sort;

pub use effect::Effect;
pub use evaluate::{evaluate, rows_where};
pub use plain_edits::equals_cell;
pub use plan::{Known, execute, execute_after};
pub use replay::{
    Jump, adapt_inputs, describe_columns, find_jumps, named_columns, read_as_before, remember,
};
pub use run::{Run, StepRun, run, run_after, run_watched};
pub use sort::{sort_rows, state_orders};
