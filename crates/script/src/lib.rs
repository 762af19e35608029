//! The script language: steps and formulas as typed data, their sentences both ways, the static
//! checker, lowering to a plan of few primitives, and the script file. It does no I/O.

mod amount;
mod candidate;
pub mod check;
mod checker;
mod edit;
mod file;
pub mod formula;
mod layout;
pub mod limits;
pub mod live;
mod lowering;
mod order;
mod output;
mod parameters;
pub mod plan;
mod problem;
mod schema;
mod script;
mod selector;
pub mod sentence;
pub mod spelling;
mod step;
pub mod steps;
pub mod units;
mod value;
pub mod wording;

pub use amount::Amount;
pub use candidate::{Candidate, Decision};
pub use check::Check;
pub use checker::{CheckedScript, Guard, Lowered, Write};
pub use edit::Edit;
pub use formula::{Formula, Function};
pub use layout::{Layout, Oddity};
pub use order::{NUMBER_WIDTH, Order};
pub use output::Output;
pub use problem::{Change, Code, Evidence, Fix, Problem};
pub use schema::{Catalog, Field, Schema};
pub use script::{Input, InputColumn, Lists, Script, Seen};
pub use selector::{Columns, Place, SortKey};
pub use sentence::Sentence;
pub use spelling::Spelling;
pub use step::{Hazard, Step};
pub use steps::Action;
pub use units::Unit;
pub use value::{Type, Value};
