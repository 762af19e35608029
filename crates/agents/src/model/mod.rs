//! A language model at any provider: its settings, calls and failures.

mod client;
mod connection;
mod diagnosis;
mod failure;
mod local;
mod protocol;
mod provider;
mod refusals;
mod settings;
mod tokens;

pub use client::{Exchange, Model};
pub use diagnosis::{Diagnosis, diagnose};
pub use local::{LocalServer, find_local_servers, local_addresses};
pub(crate) use protocol::Message;
pub use provider::{PRESETS, Preset, Provider};
pub use refusals::Refusals;
pub use settings::{Key, Settings};
pub use tokens::estimate_tokens;
