//! Questions about which reading of a request is meant.

use itertools::Itertools;
use reins_script::wording::listed;
use reins_script::{Candidate, Decision, Script};

use super::effects::describe_effect;
use super::results::{dedupe_by_result, same_result};
use super::{Branch, OpenQuestion, Topic, Trials};

/// Candidates that came with no decisions are told apart by their sentences.
pub(crate) fn label_candidates(mut candidates: Vec<Candidate>) -> Vec<Candidate> {
    if candidates.len() > 1
        && candidates
            .iter()
            .all(|candidate| candidate.decisions.is_empty())
    {
        for candidate in &mut candidates {
            let choice = candidate.script.sentences().join(" ");
            candidate.decisions.push(Decision {
                question: "Which do you mean?".to_owned(),
                choice,
            });
        }
    }
    candidates
}

/// The first open point of the leading candidate on which the results differ. Each choice is
/// tried with its likeliest candidate alone; the other points come up again after the answer.
pub(super) fn find_question(trials: &mut Trials, candidates: &[Candidate]) -> Option<OpenQuestion> {
    candidates
        .first()?
        .decisions
        .iter()
        .find_map(|Decision { question, .. }| {
            let on_point = candidates
                .iter()
                .flat_map(|candidate| &candidate.decisions)
                .filter(|decision| decision.question == *question);
            let decisions: Vec<&Decision> =
                on_point.unique_by(|decision| &decision.choice).collect();
            let tried = decisions.into_iter().filter_map(|decision| {
                trials.try_choice(&decision.choice, filter_by_decision(candidates, decision))
            });
            let tried = dedupe_by_result(tried.collect(), same_result);
            (tried.len() > 1).then(|| OpenQuestion::new(Topic::Reading, question, trials, tried))
        })
}

/// The candidates that make this decision, with that point now closed.
fn filter_by_decision(candidates: &[Candidate], decision: &Decision) -> Vec<Candidate> {
    let mut having: Vec<Candidate> = candidates
        .iter()
        .filter(|candidate| candidate.decisions.contains(decision))
        .cloned()
        .collect();
    having
        .iter_mut()
        .for_each(|candidate| candidate.decisions.retain(|own| own != decision));
    having
}

/// The sentences of a script's new steps, and which waiting steps it drops.
pub(crate) fn describe_change(trials: &Trials, script: &Script) -> String {
    let new = script.steps.iter().filter(|step| !trials.was_waiting(step));
    let mut sentences = new.map(|step| step.sentence().text).collect_vec();
    let waiting = trials.waiting().iter().zip(1..);
    let dropped = waiting.filter(|(step, _)| !script.steps.contains(step));
    let dropped = listed(dropped.map(|(_, number)| format!("step {number}")));
    match (sentences.is_empty(), dropped.is_empty()) {
        (true, true) => sentences = script.sentences(),
        (true, false) => sentences.push(format!("Remove {dropped}.")),
        (false, false) => sentences.push(format!("This replaces {dropped}.")),
        (false, true) => {}
    }
    sentences.join(" ")
}

/// Adds a reading that is ready to the choices of a question, if it runs.
pub(crate) fn offer_reading(
    trials: &mut Trials,
    asked: &mut OpenQuestion,
    candidates: Vec<Candidate>,
) {
    if let Some(tried) = trials.try_choice("", candidates) {
        asked.offer(
            describe_change(trials, &tried.script),
            describe_effect(trials.tables(), &tried.run),
            Branch {
                candidates: tried.candidates,
                preview: Some(tried.script),
            },
        );
    }
}

/// Offers the plausible readings of a request, of which only a person may accept one.
pub(crate) fn ask_about_guess(
    trials: &mut Trials,
    message: &str,
    readings: Vec<Vec<Candidate>>,
) -> Option<OpenQuestion> {
    let try_reading = |candidates: Vec<Candidate>| {
        let mut tried = trials.try_choice("", candidates)?;
        tried.text = describe_change(trials, &tried.script);
        Some(tried)
    };
    let tried = dedupe_by_result(
        readings.into_iter().filter_map(try_reading).collect(),
        same_result,
    );
    let (question, refusal) = match tried.len() {
        0 => return None,
        1 => ("Is this what you want?", "No"),
        _ => ("Is one of these what you want?", "None of these"),
    };
    let mut asked = OpenQuestion::new(
        Topic::Guess,
        &format!("{message} {question}"),
        trials,
        tried,
    );
    asked.offer(refusal, "changes nothing", Branch::default());
    Some(asked)
}

/// The candidates whose results are not those of any of the scripts.
pub(crate) fn keep_unlike(
    trials: &mut Trials,
    candidates: &[Candidate],
    scripts: &[Script],
) -> Vec<Candidate> {
    let seen: Vec<_> = scripts
        .iter()
        .filter_map(|script| trials.run(script).ok())
        .collect();
    let is_new = |candidate: &&Candidate| {
        trials
            .run_with_fixes(candidate)
            .is_some_and(|(_, run)| !seen.iter().any(|seen| same_result(seen, &run)))
    };
    candidates.iter().filter(is_new).cloned().collect()
}
