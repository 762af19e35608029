//! Questions come from the data. Readings, remedies and lossy options are tried on the real
//! tables, and the person is asked only where the results differ.

mod effects;
mod hazards;
mod keys;
mod readings;
mod remedies;
mod results;
mod trials;

use itertools::Itertools;
use reins_execution::Run;
use reins_script::wording::capitalised;
use reins_script::{Action, Candidate, Script};
use serde::{Deserialize, Serialize};

use effects::describe_effect;
pub(crate) use readings::{
    ask_about_guess, describe_change, keep_unlike, label_candidates, offer_reading,
};
pub(crate) use results::same_in_substance;
pub(crate) use trials::Trials;

use crate::{Choice, Proposal, Question};
use remedies::Remedy;

pub(crate) const MOST_CHOICES: usize = 6;
/// Words that an answer may have beside those of a choice.
const FILLERS: &[&str] = &[
    "please", "just", "them", "they", "it", "the", "are", "is", "should", "be", "use", "treat",
    "treating", "counting",
];

#[expect(clippy::large_enum_variant, reason = "there is one for each request")]
pub(crate) enum Resolution {
    Ready(Proposal),
    Question(OpenQuestion),
}

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Topic {
    /// The model asks, before there is a script.
    Intent,
    /// Which reading of the request is meant.
    Reading,
    /// Whether a reading that is only plausible is the right one.
    Guess,
    /// What to do about something in the tables.
    Data,
}

/// An open question, with where each choice leads.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub(crate) struct OpenQuestion {
    pub topic: Topic,
    pub question: Question,
    pub branches: Vec<Branch>,
}

#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub(crate) struct Branch {
    /// None at all, for a choice that gives up.
    pub candidates: Vec<Candidate>,
    /// The likeliest script after this choice.
    pub preview: Option<Script>,
}

/// A choice that has been tried.
struct TriedChoice {
    text: String,
    candidates: Vec<Candidate>,
    /// With the likeliest remedy for each problem.
    script: Script,
    run: Run,
}

impl OpenQuestion {
    fn new(topic: Topic, text: &str, trials: &Trials, tried: Vec<TriedChoice>) -> OpenQuestion {
        let runs: Vec<&Run> = tried.iter().map(|tried| &tried.run).collect();
        let effects = effects::describe_choices(trials.tables(), &runs);
        let mut asked = OpenQuestion {
            topic,
            question: Question {
                text: text.to_owned(),
                choices: Vec::new(),
            },
            branches: Vec::new(),
        };
        for (tried, effect) in tried.into_iter().zip(effects).take(MOST_CHOICES) {
            asked.offer(
                tried.text,
                effect,
                Branch {
                    candidates: tried.candidates,
                    preview: Some(tried.script),
                },
            );
        }
        asked
    }

    fn offer(&mut self, text: impl Into<String>, effect: impl Into<String>, branch: Branch) {
        self.question.choices.push(Choice {
            text: text.into(),
            effect: effect.into(),
        });
        self.branches.push(branch);
    }

    /// Whether words typed in the chat answer this, where others start a new request.
    pub(crate) fn is_answered_by(&self, text: &str) -> bool {
        let word = text.trim().trim_end_matches(['.', '!', '%']).to_lowercase();
        let is_bare = word.parse::<f64>().is_ok() || ["yes", "no"].contains(&word.as_str());
        self.find_choice(text).is_some() || is_bare && self.topic != Topic::Guess
    }

    /// The choice that a typed answer spells out or numbers. For a question about the data, some of
    /// its words will do, if no other choice has them.
    pub(crate) fn find_choice(&self, answer: &str) -> Option<usize> {
        let words = |text: &str| -> Vec<String> {
            text.split_whitespace()
                .map(|word| word.trim_matches([',', '.', '!']).to_lowercase())
                .collect()
        };
        let answer = words(answer);
        let choices: Vec<Vec<String>> = self
            .question
            .choices
            .iter()
            .map(|choice| words(&choice.text))
            .collect();
        // Where the choices differ in their numbers, a number may be an amount and no position.
        let numbers = choices.iter().map(|choice| {
            let numbers = choice.iter().filter(|word| word.contains(char::is_numeric));
            numbers.collect_vec()
        });
        let are_numbers = match self.topic {
            Topic::Guess => false,
            Topic::Data => numbers.flatten().contains(&&answer.concat()),
            Topic::Intent | Topic::Reading => !{ numbers }.all_equal(),
        };
        match (self.topic, answer.concat().as_str()) {
            (Topic::Guess, "yes" | "y" | "ok" | "yesplease") => return Some(0),
            (Topic::Guess, "no" | "n" | "none" | "neither") => return choices.len().checked_sub(1),
            (_, number)
                if !are_numbers
                    && answer.len() == 1
                    && number
                        .parse()
                        .is_ok_and(|number| (1..=choices.len()).contains(&number)) =>
            {
                return number.parse::<usize>().ok().map(|number| number - 1);
            }
            _ => {}
        }
        choices
            .iter()
            .position(|choice| *choice == answer)
            .or_else(|| {
                let answer: Vec<&String> = answer
                    .iter()
                    .filter(|word| !FILLERS.contains(&word.as_str()))
                    .collect();
                let mut holding = (0..choices.len())
                    .filter(|index| answer.iter().all(|word| choices[*index].contains(word)));
                holding.next().filter(|_| {
                    self.topic == Topic::Data && !answer.is_empty() && holding.next().is_none()
                })
            })
    }
}

/// The next question that matters, or else the script. `None` if there are no candidates.
pub(crate) fn resolve(trials: &mut Trials, candidates: Vec<Candidate>) -> Option<Resolution> {
    let leader = candidates
        .iter()
        .position(|candidate| trials.run_with_fixes(candidate).is_some());
    if let Some(asked) =
        leader.and_then(|leader| readings::find_question(trials, &candidates[leader..]))
    {
        return Some(Resolution::Question(asked));
    }
    let mut candidate = Candidate {
        decisions: Vec::new(),
        ..candidates.into_iter().nth(leader.unwrap_or(0))?
    };
    let mut notices = Vec::new();
    loop {
        let problems = match trials.run(&candidate.script) {
            Ok(run) => {
                if state_orders(trials, &mut candidate.script, &run) {
                    continue;
                }
                if let Some(asked) = hazards::find_question(trials, &mut candidate, &run) {
                    return Some(Resolution::Question(asked));
                }
                let summary = format!("{}.", capitalised(&describe_effect(trials.tables(), &run)));
                return Some(Resolution::Ready(Proposal {
                    script: candidate.script,
                    summary,
                    notices,
                    problems: Vec::new(),
                    run: Some(run),
                }));
            }
            Err(problems) => problems,
        };
        match remedies::find(trials, &candidate, &problems) {
            Some(Remedy::Ask(asked)) => return Some(Resolution::Question(asked)),
            Some(Remedy::Apply { fixed, notice }) => {
                candidate = fixed;
                notices.extend(notice);
            }
            None => {
                let summary = "These steps cannot run as they are.".to_owned();
                return Some(Resolution::Ready(Proposal {
                    script: candidate.script,
                    summary,
                    notices,
                    problems,
                    run: None,
                }));
            }
        }
    }
}

/// Has each new sort say which order its text follows. False if none had to.
fn state_orders(trials: &Trials, script: &mut Script, run: &Run) -> bool {
    let mut has_changed = false;
    for (step, done) in script.steps.iter_mut().zip(&run.steps) {
        let is_new = !trials.was_waiting(step);
        if let (Action::Sort(sort), Ok((_, table)), true) =
            (&mut step.action, done.read.iter().exactly_one(), is_new)
        {
            let stated = reins_execution::state_orders(table, &sort.by);
            has_changed |= std::mem::replace(&mut sort.by, stated) != sort.by;
        }
    }
    has_changed
}
