//! A language model, behind any OpenAI-compatible endpoint. It proposes typed steps and nothing
//! else: what it writes is checked, tried and shown like any other script.

pub(crate) mod brief;
mod catalogue;
pub(crate) mod client;
mod diagnosis;
mod failure;
mod intent;
mod profile;
mod prompts;
pub(crate) mod schema;
mod settings;
mod synthesis;

pub use client::{Exchange, Message, Model};
pub use diagnosis::{Diagnosis, diagnose};
pub(crate) use intent::propose;
pub use settings::{Key, PRESETS, Preset, Settings};
pub(crate) use synthesis::reword;
