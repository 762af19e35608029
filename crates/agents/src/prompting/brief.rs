//! What a model is told of the work at hand. Each part has a budget, in tokens.

use itertools::Itertools;
use reins_script::{Decision, Edit, Script};
use reins_table::Table;
use serde_json::json;

use super::edits::describe_edits;
use super::profile::Profiler;
use super::prompts::note;
use crate::model::estimate_tokens;
use crate::task::{Failing, Task};
use crate::withholding::Mask;
use crate::{Context, Model};

/// For each call about an everyday request, so that a small model on a laptop can read it.
const EVERYDAY_TOKENS: usize = 2_600;
const EVERYDAY_REQUEST_TOKENS: usize = 80;
/// A longer request is a longer job, and each further token of it earns this many.
const GROWTH: usize = 40;
const MOST_TOKENS: usize = 14_000;
const SCRIPT_TOKENS: usize = 4_000;
const PART_TOKENS: usize = 1_200;
const REMINDER_TOKENS: usize = 200;

/// All that is said to a model about one request passes through this, and so through its mask.
pub(crate) struct Brief<'a> {
    pub cx: &'a Context<'a>,
    pub model: &'a Model,
    pub mask: Mask,
    /// For one call.
    pub tokens: usize,
    /// They decide which columns are described most fully.
    words: String,
}

pub(crate) fn section(title: &str, body: &str) -> String {
    match body.trim() {
        "" => String::new(),
        body => format!("## {title}\n\n{body}\n\n"),
    }
}

/// Whole lines up to a budget, and then how many were left out.
pub(crate) fn fit_lines(tokens: usize, lines: impl IntoIterator<Item = String>) -> String {
    let mut lines = lines.into_iter().peekable();
    let mut used = 0;
    let kept = lines.peeking_take_while(|line| {
        used += estimate_tokens(line) + 1;
        used <= tokens
    });
    let kept: Vec<String> = kept.collect();
    let left = lines.count();
    kept.into_iter()
        .chain((left > 0).then(|| format!("and {left} more")))
        .join("\n")
}

pub(crate) fn number_steps(script: &Script, mask: &Mask) -> Vec<String> {
    let steps = script.steps.iter().zip(1..);
    steps
        .map(|(step, number)| {
            let off = if step.off { " (switched off)" } else { "" };
            format!("{number}. {}{off}", mask.sentence(&step.sentence()))
        })
        .collect()
}

/// A section with a note of advice after its body.
pub(super) fn noted_section(title: &str, body: &str, key: &str) -> String {
    match body {
        "" => String::new(),
        _ => section(title, &format!("{body}\n\n{}", note(key))),
    }
}

impl<'a> Brief<'a> {
    /// `said` is in the person's own words.
    pub(crate) fn new(cx: &'a Context<'a>, model: &'a Model, said: &str) -> Brief<'a> {
        let further = estimate_tokens(said).saturating_sub(EVERYDAY_REQUEST_TOKENS);
        let mask = Mask::for_model(cx, model, said);
        let current = mask.name(cx.current.unwrap_or_default());
        Brief {
            cx,
            model,
            mask,
            tokens: (EVERYDAY_TOKENS + GROWTH * further).min(MOST_TOKENS),
            words: format!("{said} {current}"),
        }
    }

    pub(super) fn is_long_job(&self) -> bool {
        self.tokens >= 2 * EVERYDAY_TOKENS
    }

    /// The tokens of one call that these texts leave.
    pub(crate) fn room_after(&self, texts: &[&str]) -> usize {
        let used: usize = texts.iter().map(|text| estimate_tokens(text)).sum();
        self.tokens.saturating_sub(used)
    }

    pub(crate) fn profile<'t>(
        &self,
        tables: impl IntoIterator<Item = (&'t str, &'t Table)>,
        more_words: &str,
        tokens: usize,
    ) -> String {
        let profiler = Profiler {
            words: &format!("{} {more_words}", self.words),
            values: self.mask.shows_cells(),
            tokens,
        };
        profiler.describe(self.mask.tables(tables).iter())
    }

    pub(super) fn describe_tables(&self, more_words: &str, tokens: usize) -> String {
        let mut text = self.profile(self.cx.tables.iter(), more_words, tokens);
        if let Some(name) = self.cx.current.filter(|_| self.cx.tables.len() > 1) {
            text += &format!(
                "\n\nThe person is looking at {}.",
                json!(self.mask.name(name))
            );
        }
        if self.mask.has_hidden() {
            text += &format!("\n\n{}", note("hidden"));
        }
        section("Tables", &text)
    }

    fn describe_script(&self, script: Option<&Script>, tokens: usize) -> String {
        fit_lines(
            tokens,
            script
                .into_iter()
                .flat_map(|script| number_steps(script, &self.mask)),
        )
    }

    /// All but the tables.
    pub(super) fn describe_task(&mut self, task: &Task) -> String {
        let edited = task.edits.iter().map(Edit::target).unique();
        self.words += &edited
            .map(|name| format!(" {}", self.mask.name(name)))
            .join("");
        // Earlier requests may never have been sent, and suggested ones quote cells.
        let earlier = task.earlier.iter().filter(|_| self.mask.shows_cells());
        let earlier = fit_lines(
            REMINDER_TOKENS,
            earlier.rev().map(|text| format!("- {text}")),
        );
        let edits = describe_edits(self.cx.tables, &task.edits, &self.mask);
        let turned_down = task.shown.iter().rev().map(|script| {
            let mut steps = script
                .steps
                .iter()
                .map(|step| self.mask.sentence(&step.sentence()));
            format!("- {}", steps.join(" "))
        });
        let turned_down = fit_lines(PART_TOKENS, turned_down);
        let failing = task
            .failing
            .as_ref()
            .map(|failing| self.describe_failing(failing));
        [
            section("Earlier requests, the latest first", &earlier),
            section(
                "The last script, which has run already",
                &self.describe_script(self.cx.previous, 2 * REMINDER_TOKENS),
            ),
            noted_section(
                "The script that is waiting, and has not run",
                &self.describe_script(self.cx.script, SCRIPT_TOKENS),
                "waiting",
            ),
            noted_section(
                "Edits made in the grid, in order, with positions from 0",
                &fit_lines(PART_TOKENS, edits),
                "edits",
            ),
            noted_section("A check that fails", &failing.unwrap_or_default(), "repair"),
            section("Today", &chrono::Local::now().date_naive().to_string()),
            section("Request", &task.text),
            section(
                "Questions answered",
                &fit_lines(PART_TOKENS, self.describe_answers(task)),
            ),
            section(
                "Scripts that the person turned down; find a reading with another result",
                &turned_down,
            ),
        ]
        .concat()
    }

    fn describe_failing(&self, failing: &Failing) -> String {
        let account = match self.mask.shows_cells() {
            true => &failing.account,
            false => &failing.origin,
        };
        format!("{} {account}", self.mask.sentence(&failing.sentence))
    }

    /// The questions that Reins asks by itself quote cells, and so do their choices.
    fn describe_answers(&self, task: &Task) -> Vec<String> {
        let is_shown = |answer: &Decision| {
            self.mask.shows_cells() || task.asked_by_model.contains(&answer.question)
        };
        // The model's own questions may have had stand-ins for any of the names.
        self.mask.tables(self.cx.tables.iter());
        let chosen = task.chosen.iter().filter(|answer| is_shown(answer));
        let line = |answer: &Decision| {
            let question = match is_shown(answer) {
                true => &answer.question,
                false => "(A question about the cells.)",
            };
            self.mask
                .conceal_text(&format!("{question} Answer: {}", answer.choice))
        };
        chosen.chain(&task.typed).map(line).collect()
    }
}
