//! A language model behind any OpenAI-compatible endpoint: its settings, calls and failures.

mod client;
mod connection;
mod diagnosis;
mod failure;
mod settings;

pub(crate) use client::Message;
pub use client::{Exchange, Model};
pub use diagnosis::{Diagnosis, diagnose};
pub use settings::{Key, PRESETS, Preset, Settings};
