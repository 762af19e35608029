//! Projects that outlive the process: their tables' versions, history, script and chat. Records are
//! in SQLite and cells in files. A change is on disk, whole, before anyone is told of it.
//!
//! A [`Workspace`] is one data folder, and gives out an [`OpenProject`] for each project in it. That
//! lends the project's parts: [`History`], [`TableEditor`], [`ScriptEditor`], [`Chat`], [`Checks`],
//! [`Explorer`], [`Exporter`], [`Replayer`] and [`Purger`]. A part's fields are all that it can reach.

// What is kept. Each of these imports only those above it.
mod error;

mod lock;

mod ledger;

mod storage;

mod library;
mod model;
mod project;
mod queue;
mod version;

// The parts of a project.
mod assistant;
mod chat;
mod checks;
mod explore;
mod export;
mod history;
mod purge;
mod replay;
mod script;
mod tables;

// What puts the parts together. No part imports these.
mod open_project;
mod state;
mod tools;
mod workspace;

pub use chat::{Chat, Ending, Turn};
pub use checks::{
    CheckEdit, CheckQuery, CheckReport, CheckedRows, CheckedRowsQuery, Checks, RepairRequest,
    TestData, TestSource, TraceQuery,
};
pub use error::{Error, Result};
pub use explore::{
    ColumnSuggestion, DetailsQuery, DiffQuery, Explorer, OpenView, Rows, RowsQuery, SuggestedQuery,
    SuggestionQuery, ViewAction, ViewRequest,
};
pub use export::{ArchiveContents, DownloadQuery, Exporter};
pub use history::{ChangeView, Graph, History, Transcript};
pub use library::{CheckSet, Library, SavedScript};
pub use model::{ModelChoice, ModelConfig, ModelSettings, Sent};
pub use open_project::OpenProject;
pub use project::{Event, Snapshot};
pub use purge::{Purge, PurgePlan, Purger};
pub use reins_agents::model::{Diagnosis, LocalServer};
pub use replay::{ReplayRequest, ReplayView, Replayer};
pub use script::{Preview, ScriptEdit, ScriptEditor, StepReview, StepView};
pub use state::ProjectState;
pub use storage::{IncomingFile, OutgoingFile};
pub use tables::{ReadingTrial, ReadingView, TableEditor};
pub use tools::{ToolCall, ToolReply};
pub use version::Version;
pub use workspace::{Checkup, ProjectSummary, Sample, Workspace};
