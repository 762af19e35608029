//! Questions about the lossy options that a request left open.

use reins_execution::{Effect, Run};
use reins_script::steps::{AddColumn, Dedupe, Join, JoinKind, Matches, SetColumns, Survivor};
use reins_script::wording::{capitalised, counted, grouped, listed};
use reins_script::{Action, Candidate, Change, Formula, Function, Step};

use super::results::{dedupe_by_result, same_result, same_result_in_any_order};
use super::{Branch, OpenQuestion, Topic, Trials, keys};

/// Marks, among a candidate's open options, a sum whose blanks have been asked about.
const BLANKS_SETTLED: &str = "blanks_settled";

/// Closes the open options of the candidate up to the first that matters.
pub(super) fn find_question(
    trials: &mut Trials,
    candidate: &mut Candidate,
    run: &Run,
) -> Option<OpenQuestion> {
    while let Some(position) = candidate
        .open
        .iter()
        .position(|(_, field)| field != BLANKS_SETTLED && !keys::SETTLED.contains(&field.as_str()))
    {
        let (index, field) = candidate.open.remove(position);
        if let Some(asked) = ask_about_option(trials, candidate, run, index, &field) {
            return Some(asked);
        }
    }
    (0..candidate.script.steps.len()).find_map(|index| {
        ask_about_blanks(trials, candidate, run, index)
            .or_else(|| keys::find_question(trials, candidate, run, index))
    })
}

fn replace_step(candidate: &Candidate, index: usize, step: Step) -> Vec<Candidate> {
    vec![Candidate {
        script: candidate
            .script
            .with_change(index + 1, &Change::Replace(step)),
        ..candidate.clone()
    }]
}

fn ask_about_option(
    trials: &mut Trials,
    candidate: &Candidate,
    run: &Run,
    index: usize,
    field: &str,
) -> Option<OpenQuestion> {
    let step = candidate.script.steps.get(index)?;
    let hazard = step
        .hazards()
        .into_iter()
        .find(|hazard| hazard.field == field)?;
    let count = |of: fn(&Effect) -> usize| run.steps[index].effects.iter().map(of).sum::<usize>();
    if field == "kind" && count(|effect| effect.unmatched) == 0 {
        return None;
    }
    let options = hazard
        .options
        .iter()
        .filter(|(_, option)| option == step || is_plausible(&option.action, field));
    let tried = options.filter_map(|(text, option)| {
        trials.try_choice(
            &to_imperative(text),
            replace_step(candidate, index, option.clone()),
        )
    });
    // Which of two equal rows stays shows only in the order, and nobody wants to be asked that.
    let alike = if matches!(step.action, Action::Dedupe(_)) {
        same_result_in_any_order
    } else {
        same_result
    };
    let tried = dedupe_by_result(tried.collect(), alike);
    if tried.len() < 2 {
        return None;
    }
    let mut asked = OpenQuestion::new(Topic::Data, hazard.question, trials, tried);
    let stops = |option: &Step| {
        field == "matches"
            && matches!(
                option.action,
                Action::Join(Join {
                    matches: Matches::Stop,
                    ..
                })
            )
    };
    if let Some((text, option)) = hazard.options.into_iter().find(|(_, option)| stops(option)) {
        let branch = Branch {
            candidates: replace_step(candidate, index, option),
            preview: None,
        };
        asked.offer(to_imperative(&text), "stops, and names the rows", branch);
    }
    Some(asked)
}

/// Some options of a step make another job of it, which would have been asked for by name.
fn is_plausible(option: &Action, field: &str) -> bool {
    match (option, field) {
        (Action::Join(Join { kind, .. }), "kind") => {
            matches!(kind, JoinKind::Left | JoinKind::Inner | JoinKind::Full)
        }
        (Action::Dedupe(Dedupe { keep, .. }), _) => *keep != Survivor::None,
        _ => true,
    }
}

/// A clause of a sentence, such as “Keeping the last of each”, as a choice.
fn to_imperative(clause: &str) -> String {
    const OPENINGS: &[(&str, &str)] = &[
        ("Keeping ", "keep "),
        ("Discarding ", "discard "),
        ("Stopping ", "stop "),
        ("With ", "keep "),
        ("And ", "yes, keep "),
    ];
    let reworded = OPENINGS
        .iter()
        .find_map(|(opening, instead)| Some(format!("{instead}{}", clause.strip_prefix(opening)?)));
    capitalised(
        reworded
            .as_deref()
            .unwrap_or(if clause.is_empty() { "no" } else { clause }),
    )
}

/// `credit - debit` is blank wherever either is, which in a ledger is everywhere.
fn ask_about_blanks(
    trials: &mut Trials,
    candidate: &Candidate,
    run: &Run,
    index: usize,
) -> Option<OpenQuestion> {
    let step = &candidate.script.steps[index];
    let settled = (index, BLANKS_SETTLED.to_owned());
    let (sum, target) = match &step.action {
        Action::AddColumn(AddColumn { formula, name, .. }) => (formula, name.as_str()),
        Action::SetColumns(SetColumns { formula, .. }) => (formula, "the result"),
        _ => return None,
    };
    let emptied = run.steps[index]
        .effects
        .iter()
        .find(|effect| effect.became_missing * 2 >= effect.rows_out.max(1))?;
    if !is_sum(sum) || candidate.open.contains(&settled) || trials.was_waiting(step) {
        return None;
    }
    let mut zeroed = step.clone();
    if let Action::AddColumn(AddColumn { formula, .. })
    | Action::SetColumns(SetColumns { formula, .. }) = &mut zeroed.action
    {
        *formula = sum.map_columns(&|name| {
            Formula::column(name).then(Function::Coalesce, [Formula::count(0)])
        });
    }
    let is_number = |name: &&str| {
        run.steps[index].read.iter().all(|(_, table)| {
            // What is no column is `cell`, the one being set.
            table
                .column(name)
                .ok()
                .is_none_or(|column| column.kind().is_number())
        })
    };
    if !sum.columns().iter().all(is_number) {
        return None;
    }
    let mut unchanged = candidate.clone();
    unchanged.open.push(settled);
    let tried = [
        (
            "Yes, count blanks as zero",
            replace_step(candidate, index, zeroed),
        ),
        ("No, leave the result blank", vec![unchanged]),
    ];
    let tried = dedupe_by_result(
        tried
            .into_iter()
            .filter_map(|(text, candidates)| trials.try_choice(text, candidates))
            .collect(),
        same_result,
    );
    let (blanks, rows) = (
        grouped(&emptied.became_missing.to_string()),
        counted(emptied.rows_out, "row"),
    );
    let text = format!(
        "Blanks in {} leave {target} blank in {blanks} of {rows}. Do they count as zero?",
        listed(sum.columns())
    );
    (tried.len() > 1).then(|| OpenQuestion::new(Topic::Data, &text, trials, tried))
}

fn is_sum(formula: &Formula) -> bool {
    let is_term = |term: &Formula| matches!(term, Formula::Column(_)) || is_sum(term);
    matches!(formula, Formula::Call(function, terms) if [Function::Add, Function::Subtract].contains(function) && terms.iter().all(is_term))
}
