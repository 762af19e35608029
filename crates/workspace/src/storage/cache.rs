//! What is kept in memory to answer quickly: open tables, previews, views and differences. All
//! projects share one budget.

use std::any::Any;
use std::collections::VecDeque;
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use reins_table::memory::{self, BYTES_PER_CELL};
use reins_table::{Table, Tables};
use uuid::Uuid;

use crate::Result;
use crate::lock::lock;

const MOST_BYTES: usize = 3 << 30;
const MOST_ENTRIES: usize = 1024;
/// What was used so lately is on somebody's screen, and stays even over the budget.
const IN_USE: Duration = Duration::from_secs(20);

/// The least recently used comes first.
#[derive(Default)]
pub(crate) struct Cache(Mutex<VecDeque<Entry>>);

struct Entry {
    project: Uuid,
    key: String,
    value: Arc<dyn Any + Send + Sync>,
    bytes: usize,
    used: Instant,
}

impl Cache {
    /// Lets go of idle entries until no more than `budget` bytes are kept.
    pub(crate) fn shrink(&self, budget: usize) {
        // Declared first, so that large values are freed after the lock is released.
        let mut evicted = Vec::new();
        let mut entries = lock(&self.0);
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
}

/// One project's entries in the cache. It cannot reach another project's.
#[derive(Clone)]
pub(crate) struct ProjectCache {
    shared: Arc<Cache>,
    project: Uuid,
}

impl ProjectCache {
    pub(crate) fn new(shared: Arc<Cache>, project: Uuid) -> Self {
        Self { shared, project }
    }

    pub(crate) fn get<T: Send + Sync + 'static>(&self, key: &str) -> Option<Arc<T>> {
        let mut entries = lock(&self.shared.0);
        let position = entries
            .iter()
            .rposition(|e| e.project == self.project && e.key == key)?;
        let entry = entries.remove(position)?;
        let value = entry.value.clone();
        entries.push_back(Entry {
            used: Instant::now(),
            ..entry
        });
        value.downcast().ok()
    }

    pub(crate) fn put(&self, key: &str, value: Arc<dyn Any + Send + Sync>, bytes: usize) {
        self.remove(key);
        let (key, used) = (key.to_owned(), Instant::now());
        lock(&self.shared.0).push_back(Entry {
            project: self.project,
            key,
            value,
            bytes,
            used,
        });
        self.shared.shrink(MOST_BYTES.min(memory::budget() / 4));
    }

    /// Makes something once, and keeps it while there is room. `make` also gives its size in bytes.
    pub(crate) fn get_or_make<T: Send + Sync + 'static>(
        &self,
        key: &str,
        make: impl FnOnce() -> Result<(T, usize)>,
    ) -> Result<Arc<T>> {
        if let Some(known) = self.get(key) {
            return Ok(known);
        }
        let (made, bytes) = make()?;
        let made = Arc::new(made);
        self.put(key, made.clone(), bytes);
        Ok(made)
    }

    pub(crate) fn remove(&self, key: &str) {
        lock(&self.shared.0).retain(|entry| entry.project != self.project || entry.key != key);
    }

    pub(crate) fn clear(&self) {
        lock(&self.shared.0).retain(|entry| entry.project != self.project);
    }
}

pub(crate) fn estimate_table_bytes(table: &Table) -> usize {
    table.height() * table.width() * BYTES_PER_CELL
}

pub(crate) fn estimate_tables_bytes(tables: &Tables) -> usize {
    tables
        .iter()
        .map(|(_, table)| estimate_table_bytes(table))
        .sum()
}
