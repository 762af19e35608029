//! How much memory this process may use, and who has spoken for it. An allocation that fails ends
//! the process, so work that grows asks here first.

use std::sync::LazyLock;
use std::sync::atomic::{AtomicUsize, Ordering};

use reins_script::{Code, Problem};
use sysinfo::{Process, ProcessRefreshKind, ProcessesToUpdate, System};

/// A cell's place in its column, and some text.
pub const BYTES_PER_CELL: usize = 24;
/// Less is not worth the time that measuring takes.
const LEAST_MEASURED: usize = 32 << 20;
/// As much text as the largest file holds.
const MOST_TEXT_BYTES: usize = 2_000_000_000;

static CLAIMED: AtomicUsize = AtomicUsize::new(0);

/// Memory that is about to be used. Hold it until it is.
#[must_use]
#[derive(Debug, Default)]
pub struct Claim(usize);

impl Claim {
    /// For work whose size shows only as it goes. Memory is measured again after each eighth more.
    #[inline]
    pub fn grow(&mut self, bytes: usize, subject: impl FnOnce() -> String) -> Result<(), Problem> {
        if bytes > self.0.max(LEAST_MEASURED) {
            *self = Claim::default();
            *self = claim(bytes + bytes / 8, subject)?;
        }
        Ok(())
    }
}

impl Drop for Claim {
    fn drop(&mut self) {
        CLAIMED.fetch_sub(self.0, Ordering::Relaxed);
    }
}

/// Most of the computer's memory, or of a container's limit or a `ulimit`. The rest is for what no
/// estimate covers.
pub fn budget() -> usize {
    static BUDGET: LazyLock<usize> = LazyLock::new(|| {
        let mut system = System::new();
        system.refresh_memory();
        let container = inspect_process(Process::cgroup_limits).flatten();
        let limits = [
            container.map(|limits| limits.total_memory),
            read_proc_number("/proc/self/limits", "Max data size"),
            // The program, its threads' stacks and mapped files count towards this one.
            read_proc_number("/proc/self/limits", "Max address space").map(|bytes| bytes / 3 * 2),
            Some(system.total_memory()).filter(|bytes| *bytes > 0),
        ];
        let least = limits.into_iter().flatten().min().unwrap_or(u64::MAX);
        usize::try_from(least / 5 * 4).unwrap_or(usize::MAX)
    });
    *BUDGET
}

/// What is left of the budget. Linux ends a process when memory runs out where others page, so
/// there other programs count too.
pub fn free() -> usize {
    let kilobytes = |file, label| read_proc_number(file, label).map(|count| count as usize * 1024);
    // Mapped files are left out, since the system takes them back when it needs to.
    let used = kilobytes("/proc/self/status", "RssAnon:")
        .or_else(|| inspect_process(Process::memory).map(|bytes| bytes as usize));
    let system = kilobytes("/proc/meminfo", "MemAvailable:")
        .zip(kilobytes("/proc/meminfo", "SwapFree:"))
        .map_or(usize::MAX, |(memory, swap)| memory + swap);
    budget().saturating_sub(used.unwrap_or(0)).min(system)
}

/// `subject` says what needs the memory, as in “A column of 9 rows”.
pub fn claim(bytes: usize, subject: impl FnOnce() -> String) -> Result<Claim, Problem> {
    if bytes < LEAST_MEASURED {
        return Ok(Claim::default());
    }
    let free = free();
    let fits = |claimed: usize| claimed.checked_add(bytes).filter(|all| *all <= free);
    match CLAIMED.fetch_update(Ordering::Relaxed, Ordering::Relaxed, fits) {
        Ok(_) => Ok(Claim(bytes)),
        Err(_) => Err(out_of_memory(bytes, &subject())),
    }
}

/// The problem that says how much `subject` would need, and how much is free.
pub fn out_of_memory(bytes: usize, subject: &str) -> Problem {
    let (free, claimed) = (free(), CLAIMED.load(Ordering::Relaxed));
    let remedy = match claimed > 0 && bytes <= free {
        true => "Try again when other work has finished.",
        false => "Work on fewer rows or columns, or give Reins more memory.",
    };
    let (needed, left) = (
        format_size(bytes),
        format_size(free.saturating_sub(claimed)),
    );
    let message = match needed == left {
        true => {
            format!("{subject} would need more than the {left} of memory that is free. {remedy}")
        }
        false => {
            format!("{subject} would need about {needed} of memory, but {left} is free. {remedy}")
        }
    };
    Problem::new(Code::TooLarge, message)
}

/// For a column whose size shows only as it is computed, and that has `earlier` bytes so far.
pub fn check_text_size(earlier: usize, more: usize) -> Result<(), Problem> {
    let bytes = earlier + more;
    if bytes > MOST_TEXT_BYTES {
        let message = "The column would hold over 2 GB of text. Make its cells shorter.";
        return Err(Problem::new(Code::TooLarge, message));
    }
    if bytes / LEAST_MEASURED > earlier / LEAST_MEASURED {
        // The cells are copied once more when they become a column.
        drop(claim(bytes, || "The column's text".to_owned())?);
    }
    Ok(())
}

fn format_size(bytes: usize) -> String {
    match bytes {
        ..1_000_000_000 => format!("{} MB", bytes / 1_000_000),
        _ => format!("{:.1} GB", bytes as f64 / 1e9),
    }
}

fn inspect_process<T>(look: impl FnOnce(&Process) -> T) -> Option<T> {
    let (mut system, own) = (System::new(), sysinfo::get_current_pid().ok()?);
    let wanted = ProcessRefreshKind::nothing().with_memory();
    system.refresh_processes_specifics(ProcessesToUpdate::Some(&[own]), false, wanted);
    system.process(own).map(look)
}

/// The number after a label in one of Linux's reports.
fn read_proc_number(file: &str, label: &str) -> Option<u64> {
    let report = std::fs::read_to_string(file).ok()?;
    let rest = report.lines().find_map(|line| line.strip_prefix(label))?;
    rest.split_whitespace().next()?.parse().ok()
}
