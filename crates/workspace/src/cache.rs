//! What is kept in memory to answer quickly: open tables, previews, views and differences. All
//! projects share one budget.

use std::any::Any;
use std::collections::VecDeque;
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use reins_table::memory;
use uuid::Uuid;

use crate::workspace::locked;

const MOST_BYTES: usize = 3 << 30;
const MOST_ENTRIES: usize = 1024;
/// What was used so lately is on somebody's screen, and stays even over the budget.
const IN_USE: Duration = Duration::from_secs(20);

/// The least recently used comes first.
#[derive(Default)]
pub struct Cache(Mutex<VecDeque<Entry>>);

struct Entry {
    project: Uuid,
    key: String,
    value: Arc<dyn Any + Send + Sync>,
    bytes: usize,
    used: Instant,
}

impl Cache {
    pub fn get<T: Send + Sync + 'static>(&self, project: Uuid, key: &str) -> Option<Arc<T>> {
        let mut entries = locked(&self.0);
        let position = entries
            .iter()
            .rposition(|e| e.project == project && e.key == key)?;
        let entry = entries.remove(position)?;
        let value = entry.value.clone();
        entries.push_back(Entry {
            used: Instant::now(),
            ..entry
        });
        value.downcast().ok()
    }

    pub fn put(&self, project: Uuid, key: &str, value: Arc<dyn Any + Send + Sync>, bytes: usize) {
        self.remove(project, key);
        let (key, used) = (key.to_owned(), Instant::now());
        locked(&self.0).push_back(Entry {
            project,
            key,
            value,
            bytes,
            used,
        });
        self.shrink(MOST_BYTES.min(memory::budget() / 4));
    }

    /// Lets go of idle entries until no more than `budget` bytes are kept.
    pub fn shrink(&self, budget: usize) {
        // Declared first, so that large values are freed after the lock is released.
        let mut evicted = Vec::new();
        let mut entries = locked(&self.0);
        let mut total: usize = entries.iter().map(|entry| entry.bytes).sum();
        while let Some(oldest) = entries.front() {
            let is_over = total > budget && oldest.used.elapsed() > IN_USE;
            if !is_over && entries.len() <= MOST_ENTRIES {
                break;
            }
            total -= oldest.bytes;
            evicted.push(entries.pop_front());
        }
    }

    pub fn remove(&self, project: Uuid, key: &str) {
        locked(&self.0).retain(|entry| entry.project != project || entry.key != key);
    }

    pub fn forget(&self, project: Uuid) {
        locked(&self.0).retain(|entry| entry.project != project);
    }
}
