//! Progress on standard error. It is drawn only on a terminal, and goes when it is dropped.

use std::sync::LazyLock;
use std::time::Duration;

use indicatif::{MultiProgress, ProgressBar, ProgressDrawTarget, ProgressFinish, ProgressStyle};

const TICK: Duration = Duration::from_millis(120);

static LINES: LazyLock<MultiProgress> = LazyLock::new(MultiProgress::new);

pub(crate) fn hide() {
    LINES.set_draw_target(ProgressDrawTarget::hidden());
}

pub(crate) fn spinner(text: &'static str) -> ProgressBar {
    show(ProgressBar::new_spinner().with_message(text))
}

pub(crate) fn bar(length: usize) -> ProgressBar {
    let style = ProgressStyle::with_template("{bar:24} {pos}/{len} {wide_msg}")
        .unwrap_or_else(|_| ProgressStyle::default_bar());
    show(ProgressBar::new(length as u64).with_style(style))
}

fn show(bar: ProgressBar) -> ProgressBar {
    if LINES.is_hidden() {
        return ProgressBar::hidden();
    }
    let bar = LINES.add(bar.with_finish(ProgressFinish::AndClear));
    bar.enable_steady_tick(TICK);
    bar
}
