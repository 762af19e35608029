//! Stops long work part of the way through. The work unwinds from its next `check`, as from a panic,
//! so loops over rows need no way of their own to fail.

use std::cell::{Cell, OnceCell};
use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::sync::{Arc, LazyLock, Weak};
use std::thread;
use std::time::{Duration, Instant};

use rayon::ThreadPoolBuilder;

/// How often each thread asks, since asking may take a lock.
const PAUSE: Duration = Duration::from_millis(20);

/// The fewest items for a task of a parallel loop that checks each. Without it, idle threads split
/// a stopped loop down to single items, and each of those unwinds.
pub const LEAST_TASK: usize = 256;

/// A call of Polars on fewer rows ends within a pause or two.
const SLOW_ROWS: usize = 500_000;

/// As many as the large jobs that may run at once.
const MOST_WORKERS: usize = 3;

/// Each thread of [`run_opaque`] holds a clone.
static WORKERS: LazyLock<Arc<()>> = LazyLock::new(Arc::default);

struct Watch {
    /// The threads outlive their work by a moment, and must not keep alive what this holds.
    is_unwanted: Weak<dyn Fn() -> bool + Send + Sync>,
    has_stopped: Arc<AtomicBool>,
    asked: Cell<Option<Instant>>,
}

thread_local! {
    static WATCH: OnceCell<Watch> = const { OnceCell::new() };
}

/// Does the work on threads of its own, and gives `None` if it was stopped.
pub fn run_unless<T: Send>(
    is_unwanted: impl Fn() -> bool + Send + Sync + 'static,
    work: impl FnOnce() -> T + Send,
) -> Option<T> {
    let (is_unwanted, has_stopped) = (Arc::new(is_unwanted), Arc::<AtomicBool>::default());
    let (question, answer) = (Arc::downgrade(&is_unwanted), has_stopped.clone());
    let pool = ThreadPoolBuilder::new().start_handler(move |_| {
        let watch = Watch {
            is_unwanted: question.clone(),
            has_stopped: answer.clone(),
            asked: Cell::default(),
        };
        WATCH.with(|own| drop(own.set(watch)));
    });
    let Ok(pool) = pool.build() else {
        return Some(work());
    };
    let outcome = catch_unwind(AssertUnwindSafe(|| pool.install(work)));
    let is_whole = !has_stopped.load(Ordering::Relaxed);
    is_whole.then(|| outcome.unwrap_or_else(|panic| resume_unwind(panic)))
}

/// Cheap enough for each block of rows, or each search. Outside `run_unless` it does nothing.
#[inline]
pub fn check() {
    if WATCH.with(|watch| watch.get().is_some_and(Watch::says_stop)) {
        // Unlike `panic!`, this prints nothing.
        resume_unwind(Box::new(()));
    }
}

/// For loops over rows, of which even one block takes long if its cells are.
#[inline]
pub fn check_at(row: usize) {
    if row.is_multiple_of(256) {
        check();
    }
}

/// For work that cannot `check`, as a call of Polars cannot. On many rows it gets a thread of its
/// own, which is left to finish unheeded if the caller is stopped.
pub fn run_opaque<T: Send + 'static>(rows: usize, work: impl FnOnce() -> T + Send + 'static) -> T {
    check();
    if rows < SLOW_ROWS || WATCH.with(|watch| watch.get().is_none()) {
        return work();
    }
    // Quick edits each stop a preview, and must not pile up the threads that those leave behind.
    while Arc::strong_count(&WORKERS) > MOST_WORKERS {
        thread::sleep(PAUSE);
        check();
    }
    let ((running, ended), counted) = (mpsc::channel::<()>(), Arc::clone(&WORKERS));
    let worker = thread::spawn(move || {
        let _held = (running, counted);
        work()
    });
    while ended.recv_timeout(PAUSE) == Err(RecvTimeoutError::Timeout) {
        check();
    }
    worker.join().unwrap_or_else(|panic| resume_unwind(panic))
}

impl Watch {
    fn says_stop(&self) -> bool {
        if (self.asked.get()).is_none_or(|asked| asked.elapsed() >= PAUSE) {
            self.asked.set(Some(Instant::now()));
            if self.is_unwanted.upgrade().is_some_and(|ask| ask()) {
                self.has_stopped.store(true, Ordering::Relaxed);
            }
        }
        self.has_stopped.load(Ordering::Relaxed)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn opaque_work_is_not_waited_for_once_it_is_unwanted() {
        let has_started = Arc::new(AtomicBool::new(false));
        let (seen, (_release, released)) = (has_started.clone(), mpsc::channel::<()>());
        let endless = move || {
            has_started.store(true, Ordering::Relaxed);
            released.recv()
        };
        let is_unwanted = move || seen.load(Ordering::Relaxed);
        assert!(run_unless(is_unwanted, || run_opaque(SLOW_ROWS, endless)).is_none());
        assert_eq!(
            run_unless(|| false, || run_opaque(SLOW_ROWS, || 7)),
            Some(7)
        );
    }

    #[test]
    #[should_panic(expected = "on purpose")]
    fn a_real_panic_is_passed_on() {
        run_unless(|| false, || panic!("on purpose"));
    }
}
