//! The files in `prompts/`, filled in. The system prompts never vary, so endpoints can cache them.

use std::sync::LazyLock;

use super::catalogue;

macro_rules! prompt {
    ($name:literal) => {
        include_str!(concat!("../../../../prompts/", $name, ".md"))
    };
}

pub(super) static INTENT: LazyLock<String> = LazyLock::new(|| {
    fill_slots(
        prompt!("intent"),
        &[
            ("topics", &catalogue::topics().join("; ")),
            ("operations", &catalogue::operation_names()),
        ],
    )
});

pub(super) const STEPS: &str = prompt!("steps");

/// The text under a heading of `notes.md`, if it has that heading.
pub(crate) fn note(key: &str) -> &'static str {
    let mut notes = prompt!("notes").split("\n## ");
    let body = notes.find_map(|note| note.strip_prefix(key)?.strip_prefix('\n'));
    body.unwrap_or_default().trim()
}

pub(super) fn repair(problems: &str) -> String {
    fill_slots(prompt!("repair"), &[("problems", problems)])
}

pub(super) fn review(trial: &str) -> String {
    fill_slots(prompt!("review"), &[("trial", trial)])
}

pub(super) fn reword(change: &str, sentence: &str) -> String {
    fill_slots(
        prompt!("reword"),
        &[("change", change), ("sentence", sentence)],
    )
}

/// Values go in last to first, so that braces in a person's text are never taken for a slot.
fn fill_slots(template: &str, slots: &[(&str, &str)]) -> String {
    slots
        .iter()
        .rev()
        .fold(template.trim_end().to_owned(), |text, (name, value)| {
            text.replacen(&format!("{{{{{name}}}}}"), value, 1)
        })
}
