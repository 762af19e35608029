//! Work leaves the async threads here. Heavy jobs wait their turn; the grid never waits for them.

use std::sync::Arc;

use tokio::sync::Semaphore;

use crate::{Error, Result};

/// One job already uses every core. A second lets a small job pass a long one.
const HEAVY_JOBS: usize = 2;

#[derive(Clone)]
pub struct Queue(Arc<Semaphore>);

impl Default for Queue {
    fn default() -> Self {
        Self(Arc::new(Semaphore::new(HEAVY_JOBS)))
    }
}

impl Queue {
    pub async fn quick<T: Send + 'static>(
        job: impl FnOnce() -> Result<T> + Send + 'static,
    ) -> Result<T> {
        let outcome = tokio::task::spawn_blocking(job).await;
        outcome.unwrap_or(Err(Error::Fault))
    }

    pub async fn heavy<T: Send + 'static>(
        &self,
        job: impl FnOnce() -> Result<T> + Send + 'static,
    ) -> Result<T> {
        let turn = self.0.clone().acquire_owned().await;
        // The job holds its turn, since it runs on even if its caller stops waiting.
        Self::quick(move || {
            let _turn = turn;
            job()
        })
        .await
    }
}
