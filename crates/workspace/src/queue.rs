//! Work leaves the async threads here. Heavy jobs share one budget of memory, and wait until their
//! part of it is free. The grid never waits for them, nor a small job for a large one.

use std::sync::Arc;

use reins_table::memory;
use tokio::sync::{OwnedSemaphorePermit, Semaphore};

use crate::storage::Cache;
use crate::{Error, Result};

const MEGABYTE: usize = 1 << 20;
/// A job on more bytes than this is large.
const MOST_SMALL: usize = 16 * MEGABYTE;

pub(crate) struct Queue {
    small: Lane,
    large: Lane,
    cache: Arc<Cache>,
}

/// A part of the budget, with a permit for each megabyte.
struct Lane {
    permits: Arc<Semaphore>,
    megabytes: usize,
    most_jobs: usize,
}

/// A job's place. It is kept for as long as the job runs, even if its caller stops waiting.
pub(crate) struct Reservation {
    _permit: OwnedSemaphorePermit,
}

impl Lane {
    fn new(bytes: usize, most_jobs: usize) -> Self {
        let megabytes = (bytes / MEGABYTE).clamp(most_jobs, u32::MAX as usize);
        Self {
            permits: Arc::new(Semaphore::new(megabytes)),
            megabytes,
            most_jobs,
        }
    }

    /// A job that is larger than the lane has it to itself.
    async fn enter(&self, bytes: usize) -> Result<OwnedSemaphorePermit> {
        let share = (bytes / MEGABYTE).clamp(self.megabytes / self.most_jobs, self.megabytes);
        let permit = self.permits.clone().acquire_many_owned(share as u32).await;
        permit.map_err(|_| Error::Fault)
    }
}

impl Queue {
    /// The rest of `budget` is for the cache, and for what jobs need beyond their tables.
    pub(crate) fn new(budget: usize, cache: Arc<Cache>) -> Self {
        Self {
            small: Lane::new(budget / 16, 8),
            large: Lane::new(budget / 2, 3),
            cache,
        }
    }

    pub(crate) async fn quick<T: Send + 'static>(
        job: impl FnOnce() -> Result<T> + Send + 'static,
    ) -> Result<T> {
        let outcome = tokio::task::spawn_blocking(job).await;
        outcome.unwrap_or(Err(Error::Fault))
    }

    /// Waits for a place for a job on so many bytes, and makes room in memory if there is little.
    pub(crate) async fn enter(&self, bytes: usize) -> Result<Reservation> {
        let lane = if bytes > MOST_SMALL {
            &self.large
        } else {
            &self.small
        };
        let permit = lane.enter(bytes).await?;
        if memory::free() < (2 * bytes).max(memory::budget() / 4) {
            self.cache.shrink(0);
        }
        Ok(Reservation { _permit: permit })
    }
}

impl Reservation {
    pub(crate) async fn run<T: Send + 'static>(
        self,
        job: impl FnOnce() -> Result<T> + Send + 'static,
    ) -> Result<T> {
        Queue::quick(move || {
            let _place = self;
            // In the common pool, an edit's few tasks would wait behind all of this job's.
            let own = rayon::ThreadPoolBuilder::new().build();
            own.map_err(|_| Error::Fault)?.install(job)
        })
        .await
    }
}

#[cfg(test)]
mod tests {
    use std::time::Duration;

    use super::*;

    async fn at_once(queue: &Queue, megabytes: usize) -> Option<Reservation> {
        let place = tokio::time::timeout(Duration::ZERO, queue.enter(megabytes * MEGABYTE));
        place.await.ok().map(Result::unwrap)
    }

    #[tokio::test]
    async fn jobs_wait_for_their_part_of_the_budget_and_small_ones_pass() {
        let queue = Queue::new(1800 * MEGABYTE, Arc::default());
        let first = at_once(&queue, 500).await.unwrap();
        assert!(at_once(&queue, 500).await.is_none());
        assert!(at_once(&queue, 400).await.is_some());
        drop(first);
        let _whole = at_once(&queue, 5000).await.unwrap();
        assert!(at_once(&queue, 20).await.is_none());
        assert!(at_once(&queue, 1).await.is_some());
    }
}
