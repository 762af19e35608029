//! Progress on standard error. It is drawn only on a terminal.

use std::time::Duration;

use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};

const TICK: Duration = Duration::from_millis(120);

pub fn spinner(hidden: bool) -> ProgressBar {
    shown(ProgressBar::new_spinner(), hidden)
}

pub fn bar(length: usize, hidden: bool) -> ProgressBar {
    let style = ProgressStyle::with_template("{bar:24} {pos}/{len} {wide_msg}")
        .unwrap_or_else(|_| ProgressStyle::default_bar());
    shown(ProgressBar::new(length as u64).with_style(style), hidden)
}

fn shown(bar: ProgressBar, hidden: bool) -> ProgressBar {
    if hidden || bar.is_hidden() {
        return ProgressBar::hidden();
    }
    bar.enable_steady_tick(TICK);
    bar.with_finish(ProgressFinish::AndClear)
}
