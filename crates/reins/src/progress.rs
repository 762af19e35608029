//! Progress on standard error. It is drawn only on a terminal.

use std::time::Duration;

use indicatif::{ProgressBar, ProgressFinish};

const TICK: Duration = Duration::from_millis(120);

pub fn spinner(hidden: bool) -> ProgressBar {
    shown(ProgressBar::new_spinner(), hidden)
}

fn shown(bar: ProgressBar, hidden: bool) -> ProgressBar {
    if hidden || bar.is_hidden() {
        return ProgressBar::hidden();
    }
    bar.enable_steady_tick(TICK);
    bar.with_finish(ProgressFinish::AndClear)
}
