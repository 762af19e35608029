//! The language model: which one is chosen, and what a project has sent to it.

mod config;
mod names;

use std::sync::Mutex;

use reins_agents::Model;
use reins_agents::model::Exchange;
use serde::Serialize;
use utoipa::ToSchema;

use crate::ledger::now;
use crate::lock::lock;
use crate::project::Status;
pub use config::{ModelChoice, ModelConfig, ModelSettings};
pub(crate) use names::given_names;

const MOST_REMEMBERED: usize = 40;

/// It quotes cells, so it is kept in memory only, and is in no archive.
#[derive(Clone, Serialize, ToSchema)]
pub struct Sent {
    at: String,
    /// The first message that came of it, if it was sent from the chat.
    message: Option<usize>,
    exchange: Exchange,
}

/// A project's only way to the model, so that all that is sent is on record.
pub(crate) struct ModelAccess {
    config: ModelConfig,
    status: Status,
    sent: Mutex<Vec<Sent>>,
}

impl ModelAccess {
    pub(crate) fn new(config: ModelConfig, status: Status) -> Self {
        Self {
            config,
            status,
            sent: Mutex::default(),
        }
    }

    pub(crate) fn has_model(&self) -> bool {
        self.config.model().is_some()
    }

    /// Lends the model, if one is chosen, and remembers what is sent to it.
    pub(crate) fn with_model<T>(
        &self,
        message: Option<usize>,
        work: impl FnOnce(Option<&Model>) -> T,
    ) -> T {
        let model = self.config.model().map(|model| match model.sends_values() {
            true => model,
            false => model.with_given_names(given_names(&self.status.ledger())),
        });
        let outcome = work(model.as_ref());
        let mut sent = lock(&self.sent);
        sent.extend(
            model
                .iter()
                .flat_map(Model::take_exchanges)
                .map(|exchange| Sent {
                    at: now(),
                    message,
                    exchange,
                }),
        );
        let forgotten = sent.len().saturating_sub(MOST_REMEMBERED);
        sent.drain(..forgotten);
        outcome
    }

    /// The latest requests since Reins was started, oldest first.
    pub(crate) fn sent(&self) -> Vec<Sent> {
        lock(&self.sent).clone()
    }

    pub(crate) fn forget_sent(&self) {
        lock(&self.sent).clear();
    }
}
