//! Evaluates checks on a run, names the step at which each failure first arises, follows a cell
//! back to its source rows, and finds repairs. What each kind of check means is in
//! `reins_script::check::kinds`.

mod apply;
mod automatic;
mod blame;
mod causes;
mod chart;
mod edge_cases;
mod examine;
mod finding;
mod flow;
mod history;
mod judge;
mod lineage;
mod repair;
pub mod stated;
mod tally;
#[cfg(test)]
mod tests;
mod trace;

pub use blame::Depth;
pub use chart::Chart;
pub use edge_cases::edge_cases;
pub use examine::examine;
pub use finding::{Finding, Stage, State, Status};
pub use history::History;
pub use judge::Judge;
pub use lineage::ColumnsByTable;
pub use repair::{Repair, assess_repair, concessions, repairs};
pub use tally::{Counts, Tally};
pub use trace::Trace;
