//! Works on batches on every core, and takes the results in the file's order.

use std::collections::BTreeMap;
use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
use std::sync::mpsc::channel;
use std::sync::{Mutex, PoisonError};

use rayon::ThreadPoolBuilder;

/// Each of the `workers` fetches an item and does all the work on it, so that it stays in that
/// core's cache. `take` runs on the caller's thread, and ends the work by failing.
pub(super) fn map_in_order<T, R: Send, E>(
    items: impl Iterator<Item = T> + Send,
    workers: usize,
    work: impl Fn(T) -> R + Sync,
    mut take: impl FnMut(R) -> Result<(), E>,
) -> Result<(), E> {
    // Not the shared pool, which `take` may need while the workers wait for it.
    let pool = ThreadPoolBuilder::new().num_threads(workers).build();
    let work = &work;
    let pool = pool.expect("threads can be started");
    // Each item takes a permit, so that few results wait for a slow one before them.
    let (permit, permits) = channel();
    let items = &Mutex::new(permits.into_iter().zip(items.enumerate()));
    pool.in_place_scope(move |scope| {
        let (sender, results) = channel();
        scope.spawn_broadcast(move |_, _| {
            let next = || items.lock().unwrap_or_else(PoisonError::into_inner).next();
            while let Some(((), (at, item))) = next()
                && (sender.send((at, catch_unwind(AssertUnwindSafe(|| work(item)))))).is_ok()
            {
            }
        });
        let allow = move || _ = permit.send(());
        (0..2 * workers).for_each(|_| allow());
        let (mut waiting, mut due) = (BTreeMap::new(), 0);
        for (at, result) in results {
            waiting.insert(at, result);
            while let Some(result) = waiting.remove(&due) {
                take(result.unwrap_or_else(|panic| resume_unwind(panic)))?;
                due += 1;
                allow();
            }
        }
        Ok(())
    })
}
