//! Projects that outlive the process: their tables' versions, history, script and chat. Records are
//! in SQLite and cells in files. A change is on disk, whole, before anyone is told of it.

mod cache;
mod chat;
mod database;
mod download;
mod draft;
mod edits;
mod error;
mod folder;
mod graph;
mod history;
mod ledger;
mod messages;
mod model;
mod project;
mod queue;
mod recording;
mod runs;
mod samples;
mod state;
mod step_edits;
mod trial;
mod uploads;
mod versions;
mod window;
mod workspace;

pub use chat::Turn;
pub use download::DownloadQuery;
pub use draft::{ScriptView, StepView};
pub use error::{Error, Result};
pub use graph::Graph;
pub use history::ChangeView;
pub use model::{ModelChoice, ModelSettings, Sent};
pub use project::{Busy, Event, Project};
pub use recording::Ending;
pub use reins_agents::model::Diagnosis;
pub use samples::Sample;
pub use state::ProjectState;
pub use step_edits::ScriptEdit;
pub use trial::Preview;
pub use versions::Version;
pub use window::{DiffQuery, Rows, RowsQuery};
pub use workspace::{Incoming, Outgoing, ProjectSummary, Workspace};
