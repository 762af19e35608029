//! Questions about keys that would put rows in other groups than a person sees in them.

use std::collections::HashMap;

use itertools::Itertools;
use reins_execution::Run;
use reins_script::steps::{Measure, SplitRows, Summarise, Trim};
use reins_script::wording::{composed, is_unseen, unused};
use reins_script::{Action, Candidate, Change, Columns, Step, Type};
use reins_table::{Column, Tables};

use super::{OpenQuestion, Topic, Trials};

const SPACES: &str = "spaces_settled";
const LISTS: &str = "lists_settled";
/// These mark, among a candidate's open options, a step whose keys have been asked about.
pub(super) const SETTLED: [&str; 2] = [SPACES, LISTS];
/// Lists are looked for in this many cells.
const SAMPLE: usize = 2_000;

/// A column of text with the name of its table.
type Key<'a> = (&'a str, &'a Column);

/// A question, its two answers, and the steps that the first puts in place of the one asked about.
struct Offer {
    text: String,
    choices: [&'static str; 2],
    steps: Vec<Step>,
}

pub(super) fn find_question(
    trials: &mut Trials,
    candidate: &Candidate,
    run: &Run,
    index: usize,
) -> Option<OpenQuestion> {
    let step = Some(&candidate.script.steps[index]).filter(|step| !trials.was_waiting(step))?;
    let keys = find_keys(step, &run.steps[index].read);
    let is_open = |mark: &str| !candidate.open.contains(&(index, mark.to_owned()));
    let spaces = || {
        Some((
            SPACES,
            keys.iter().find_map(|key| offer_trimming(step, key))?,
        ))
    };
    let lists = || {
        Some((
            LISTS,
            offer_splitting(step, keys.iter().flatten(), trials.tables())?,
        ))
    };
    let (mark, offer) =
        (is_open(SPACES).then(spaces).flatten()).or_else(|| is_open(LISTS).then(lists)?)?;

    let mut unchanged = candidate.clone();
    unchanged.open.push((index, mark.to_owned()));
    let mut changed = candidate.clone();
    let later = changed.open.iter_mut().filter(|(step, _)| *step >= index);
    later.for_each(|(step, _)| *step += offer.steps.len() - 1);
    changed.script = (candidate.script).with_change(index + 1, &Change::Expand(offer.steps));
    let choices = offer.choices.into_iter().zip([changed, unchanged]);
    let tried = choices
        .map(|(text, own)| trials.try_choice(text, vec![own]))
        .collect::<Option<_>>()?;
    Some(OpenQuestion::new(Topic::Data, &offer.text, trials, tried))
}

/// For each key of text, the columns whose cells are compared with one another.
fn find_keys<'a>(step: &'a Step, read: &'a Tables) -> Vec<Vec<Key<'a>>> {
    let column = |table: &'a str, name: &str| {
        let column = read.get(table)?.column(name).ok()?;
        (column.kind() == Type::Text).then_some((table, column))
    };
    let [own] = step.tables.as_slice() else {
        return Vec::new();
    };
    let names = match &step.action {
        Action::Summarise(summary) => {
            let counted = summary.measures.iter().filter_map(|it| match &it.of {
                Measure::Distinct(name) => Some(name),
                _ => None,
            });
            summary.by.iter().chain(counted).cloned().collect()
        }
        Action::Pivot(pivot) => [pivot.rows.clone(), vec![pivot.column.clone()]].concat(),
        Action::Dedupe(dedupe) => (read.get(own))
            .and_then(|table| dedupe.columns.resolve(own, &table.schema()).ok())
            .unwrap_or_default(),
        Action::Join(join) if join.ignoring.is_empty() => {
            let both = join.on.iter().filter_map(|key| {
                let other = key.other.as_ref().unwrap_or(&key.column);
                Some(vec![column(own, &key.column)?, column(&join.other, other)?])
            });
            return both.collect();
        }
        _ => Vec::new(),
    };
    names
        .iter()
        .filter_map(|name| Some(vec![column(own, name)?]))
        .collect()
}

/// The cell as it looks, if it has a space that does not show.
fn as_seen(cell: &str) -> Option<String> {
    let is_hidden = |sign: char| is_unseen(sign) || sign.is_whitespace() && !" \n".contains(sign);
    (cell.trim() != cell || cell.contains("  ") || cell.contains(is_hidden))
        .then(|| cell.replace(is_unseen, "").split_whitespace().join(" "))
}

fn offer_trimming(step: &Step, key: &[Key]) -> Option<Offer> {
    let is_odd = |(_, column): &&Key| {
        column
            .text()
            .position(|cell| as_seen(cell).is_some())
            .is_some()
    };
    let odd = key.iter().filter(is_odd).collect_vec();
    let name = odd.first()?.1.name();
    let mut spellings = HashMap::new();
    let mut cells = key
        .iter()
        .flat_map(|(_, column)| column.text().iter().flatten());
    let twin = cells.find_map(|cell| {
        let cell = composed(cell);
        let seen = as_seen(&cell).map_or(cell.clone(), Into::into);
        let first = spellings.entry(seen.clone()).or_insert(cell.clone());
        (*first != cell && !seen.is_empty()).then_some(seen)
    })?;
    let trim = |(table, column): &&Key| {
        Step::new(
            table,
            Trim {
                inside: true,
                columns: Columns::named([column.name()]),
            },
        )
    };
    Some(Offer {
        text: format!(
            "{name} holds “{twin}” in spellings that differ only in spaces that do not show. Are they the same?"
        ),
        choices: ["Yes, trim the spaces first", "No, keep them apart"],
        steps: odd.iter().map(trim).chain([step.clone()]).collect(),
    })
}

fn offer_splitting<'a>(
    step: &Step,
    keys: impl Iterator<Item = &'a Key<'a>>,
    tables: &Tables,
) -> Option<Offer> {
    let Action::Summarise(Summarise { by, .. }) = &step.action else {
        return None;
    };
    keys.filter(|(_, column)| by.iter().any(|name| name == column.name()))
        .find_map(|(table, column)| {
            let cells = || column.text().iter().take(SAMPLE).flatten();
            let separator = reins_tidy::find_separator(cells())?;
            let (name, list) = (
                column.name(),
                cells().find(|cell| cell.contains(separator))?,
            );
            let split = SplitRows {
                column: name.to_owned(),
                separator: separator.to_owned(),
            };
            // The table itself keeps its rows.
            let long = unused(&format!("{table}_split"), |name| tables.get(name).is_some());
            let summary = Step {
                tables: vec![long.clone()],
                ..step.clone()
            };
            Some(Offer {
                text: format!(
                    "{name} holds lists such as “{list}”. Does a row count for each of its items?"
                ),
                choices: [
                    "Yes, take each item by itself",
                    "No, take each list as a whole",
                ],
                steps: vec![Step::new(table, split).into_table(long), summary],
            })
        })
}
