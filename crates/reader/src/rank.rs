//! Decides among a request's parses: go ahead, offer a few readings, or refuse.

use itertools::Itertools;
use reins_intent::{Node, Parse};
use reins_script::{Candidate, Decision};

use crate::NotUnderstood;
use crate::choice::{Choices, explore_choices};
use crate::lower::{Reading, Request, doubt};
use crate::refusal::Failure;

/// With this confidence a reading goes ahead unasked. `training/README.md` says how it was set.
pub(crate) const SURE: f32 = 0.95;
/// From here up, a reading that leaves nothing out is confirmed like any other open point.
const LIKELY: f32 = 0.85;
/// How the question about such a reading starts.
pub const NEARLY_SURE: &str = "I think that I read that correctly, but I am not sure.";
/// With less than this a reading is not offered, and with less than `PLAUSIBLE` it is not offered alone.
const OFFERED: f32 = 0.02;
const PLAUSIBLE: f32 = 0.05;
const MOST_OFFERED: usize = 4;
/// How often a tree that the tables rule out is right all the same, and the request at fault.
const RULED_OUT: f32 = 0.4;
const MOST_TREES: usize = 16;
const MOST_CANDIDATES: usize = 48;

/// The parses that come to one result.
struct Pool<'a> {
    /// Those of the likeliest parse.
    clauses: &'a [Node],
    outcome: Result<Reading, Failure>,
    confidence: f32,
}

pub(crate) fn decide(
    request: &Request<'_>,
    parses: &[Parse],
    answers: &[Decision],
    sure: f32,
) -> Result<Vec<Candidate>, NotUnderstood> {
    let pools = pool(request, parses);
    let refuse = |failure: &Failure| Err(NotUnderstood::of(failure, &request.waiting));
    let Some(best) = pools.first() else {
        return refuse(&Failure::Misread);
    };
    let offered = pools
        .iter()
        .filter(|pool| pool.outcome.is_ok() && pool.confidence >= OFFERED)
        .take(MOST_OFFERED)
        .collect_vec();
    if offered
        .first()
        .is_none_or(|first| first.confidence < PLAUSIBLE)
    {
        return refuse(best.outcome.as_ref().err().unwrap_or(&Failure::Misread));
    }
    let mut readings = offered
        .iter()
        .map(|pool| settle_points(request, pool.clauses, answers));
    if let Some(answer) = answers.last() {
        // The question was about one of the readings, which the person had accepted.
        let takes_answer = |candidates: &Vec<Candidate>| {
            candidates
                .iter()
                .any(|candidate| candidate.decisions.contains(answer))
        };
        let lost = format!(
            "I did not understand the answer “{}”. Pick a choice, or say it another way.",
            answer.choice
        );
        return readings
            .find(takes_answer)
            .ok_or_else(|| NotUnderstood::because(lost));
    }
    let message = match &best.outcome {
        Ok(reading) if best.confidence >= sure && reading.fit > doubt::REAL => {
            return Ok(readings.next().unwrap_or_default());
        }
        Ok(reading) => reading.caveat.clone().unwrap_or_else(|| {
            match best.confidence >= LIKELY && reading.fit > doubt::REAL {
                true => NEARLY_SURE.to_owned(),
                false => "I am not sure that I read that correctly.".to_owned(),
            }
        }),
        Err(failure) => NotUnderstood::of(failure, &request.waiting).message,
    };
    Err(NotUnderstood {
        nearest: readings.collect(),
        confidence: offered[0].confidence,
        ..NotUnderstood::because(message)
    })
}

/// The results of the parses, the likeliest first. What the tables rule out makes the others likelier.
fn pool<'a>(request: &Request<'_>, parses: &'a [Parse]) -> Vec<Pool<'a>> {
    let (mut pools, mut ruled_out): (Vec<Pool<'a>>, f32) = (Vec::new(), 0.0);
    for parse in parses.iter().take(MOST_TREES) {
        let outcome = request.lower(&parse.clauses, &Choices::default());
        let fit = match &outcome {
            Ok(reading) => reading.fit,
            Err(Failure::Absent { .. } | Failure::Unsuited(_)) => RULED_OUT,
            Err(failure) if failure.is_answer() => 1.0,
            Err(_) => 0.01,
        };
        ruled_out += parse.probability * (1.0 - fit);
        let is_same = |pool: &&mut Pool<'_>| match (&pool.outcome, &outcome) {
            (Ok(ours), Ok(theirs)) => ours.has_same_result(theirs),
            (Err(ours), Err(theirs)) => ours == theirs,
            _ => false,
        };
        match pools.iter_mut().find(is_same) {
            Some(pool) => pool.confidence += parse.probability * fit,
            None => pools.push(Pool {
                clauses: &parse.clauses,
                outcome,
                confidence: parse.probability * fit,
            }),
        }
    }
    for pool in &mut pools {
        pool.confidence /= 1.0 - ruled_out * (1.0 - RULED_OUT);
    }
    pools.sort_by(|a, b| b.confidence.total_cmp(&a.confidence));
    pools
}

fn settle_points(request: &Request<'_>, clauses: &[Node], answers: &[Decision]) -> Vec<Candidate> {
    explore_choices(answers, MOST_CANDIDATES, |choices| {
        let reading = request.lower(clauses, choices).ok()?;
        Some((reading.candidate(), reading.points))
    })
}
