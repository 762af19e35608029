//! One request, from its first words through its questions to a script.

use reins_script::{Candidate, Code, Decision, Edit, Problem, Script};
use serde::{Deserialize, Serialize};

use crate::hand_changes::HandChanges;
use crate::questions::{self, Branch, OpenQuestion, Resolution, Topic, Trials};
use crate::sources;
use crate::task::{Found, MOST_REQUEST_BYTES, Source, Task};
use crate::{Answer, Context, Proposal, Question, Reply};

/// The version of the stored form.
const FORMAT: u32 = 1;

/// The state of one request, which can be stored between turns.
/// A call that fails leaves the conversation as it was.
#[derive(Debug, Clone, Serialize, Deserialize)]
#[serde(default)]
pub struct Conversation {
    format: u32,
    task: Task,
    /// Every reading of the request, for “regenerate”.
    readings: Vec<Candidate>,
    /// The model's account of the request.
    summary: Option<String>,
    asked: Option<OpenQuestion>,
}

impl Default for Conversation {
    fn default() -> Conversation {
        Conversation {
            format: FORMAT,
            task: Task::default(),
            readings: Vec::new(),
            summary: None,
            asked: None,
        }
    }
}

impl Conversation {
    /// Starts on a request, on recorded edits, or on both.
    pub fn send(&mut self, cx: &Context, text: &str, edits: &[Edit]) -> Result<Reply, Problem> {
        if text.len() > MOST_REQUEST_BYTES {
            return Err(Problem::new(
                Code::TooLarge,
                "A request can be 50,000 characters long. Send it in parts.",
            ));
        }
        if text.trim().is_empty() && edits.is_empty() {
            return Ok(Reply::unsupported(
                "Say what you want to do, or show it in the grid.",
            ));
        }
        let answered = self.asked.as_ref().filter(|_| edits.is_empty());
        if answered.is_some_and(|asked| asked.is_answered_by(text)) {
            return self.answer(cx, Answer::Text(text.to_owned()));
        }
        let mut next = Conversation {
            task: self.task.next_task(text.trim(), edits),
            ..Conversation::default()
        };
        let found = sources::find_candidates(cx, &mut next.task)?;
        let reply = next.reply_to(cx, found)?;
        // Words that lead nowhere may have been meant as an answer, so the question stays open.
        if answered.is_none() || !matches!(reply, Reply::Unsupported { .. }) {
            *self = next;
        }
        Ok(reply)
    }

    /// Starts on candidates that came from elsewhere, the likeliest first.
    pub fn choose(&mut self, cx: &Context, candidates: Vec<Candidate>) -> Result<Reply, Problem> {
        self.try_on_copy(|next| {
            *next = Conversation::default();
            next.reply_to(cx, Found::Readings(candidates))
        })
    }

    /// Goes on from the open question, to another or to a script.
    pub fn answer(&mut self, cx: &Context, answer: Answer) -> Result<Reply, Problem> {
        self.try_on_copy(|next| {
            let asked = next
                .asked
                .take()
                .ok_or_else(|| Problem::new(Code::BadStep, "No question is open."))?;
            match answer {
                Answer::Choice(index) => next.follow_choice(cx, asked, index),
                Answer::Text(text) => match asked.find_choice(&text) {
                    Some(index) => next.follow_choice(cx, asked, index),
                    None => next.follow_words(cx, &asked, text.trim()),
                },
            }
        })
    }

    /// Another script for the same request, with another result. The context's script is the one
    /// that is turned down, and what the person has changed in it carries over.
    pub fn regenerate(&mut self, cx: &Context) -> Result<Reply, Problem> {
        let by_hand = self.task.shown.last().cloned().zip(cx.script.cloned());
        let base = self.task.base.clone();
        let cx = &Context {
            script: base.as_ref(),
            ..cx.clone()
        };
        self.try_on_copy(|next| {
            next.asked = None;
            next.task.by_hand = by_hand.map(|(proposed, edited)| HandChanges { proposed, edited });
            let others = questions::keep_unlike(&mut Trials::new(cx), &next.readings, &next.task.shown);
            if !others.is_empty() && next.task.source != Source::Model {
                return next.resolve(cx, others);
            }
            if cx.model.is_none() || next.task.is_empty() {
                return Ok(Reply::unsupported("I see no other way to read this. Edit a step, or say what should be different."));
            }
            next.task.source = Source::Model;
            let found = sources::find_candidates(cx, &mut next.task)?;
            next.reply_to(cx, found)
        })
    }

    /// The question that awaits an answer.
    pub fn question(&self) -> Option<&Question> {
        self.asked.as_ref().map(|asked| &asked.question)
    }

    pub(crate) fn open_question(&self) -> Option<&OpenQuestion> {
        self.asked.as_ref()
    }

    /// The latest request, in the person's own words.
    pub fn request(&self) -> String {
        self.task.own_words()
    }

    /// Whether the open question offers a guess at words that were not understood. Only a person
    /// may accept that.
    pub fn is_guessing(&self) -> bool {
        self.asked
            .as_ref()
            .filter(|asked| !asked.question.text.starts_with(reins_reader::NEARLY_SURE))
            .is_some_and(|asked| asked.topic == Topic::Guess)
    }

    fn try_on_copy(
        &mut self,
        work: impl FnOnce(&mut Conversation) -> Result<Reply, Problem>,
    ) -> Result<Reply, Problem> {
        let mut next = self.clone();
        let reply = work(&mut next)?;
        *self = next;
        Ok(reply)
    }

    fn reply_to(&mut self, cx: &Context, found: Found) -> Result<Reply, Problem> {
        match found {
            Found::Readings(candidates) => {
                self.readings = questions::label_candidates(candidates);
                let remaining = self.task.filter_by_answers(&self.readings);
                self.resolve(cx, remaining)
            }
            Found::Written { candidate, summary } => {
                self.summary = Some(summary).filter(|summary| !summary.is_empty());
                self.resolve(cx, vec![candidate])
            }
            Found::Guess { message, readings } => {
                self.readings = readings.concat();
                match questions::ask_about_guess(&mut Trials::new(cx), &message, readings) {
                    Some(asked) => Ok(self.ask(asked)),
                    None => Ok(Reply::unsupported(message)),
                }
            }
            Found::Question { question, rival } => {
                self.task.asked_by_model.push(question.text.clone());
                let mut asked = OpenQuestion {
                    topic: Topic::Intent,
                    branches: vec![Branch::default(); question.choices.len()],
                    question,
                };
                questions::offer_reading(&mut Trials::new(cx), &mut asked, rival);
                Ok(self.ask(asked))
            }
            Found::Nothing {
                message,
                suggestions,
            } => Ok(Reply::Unsupported {
                message,
                suggestions,
            }),
        }
    }

    fn ask(&mut self, asked: OpenQuestion) -> Reply {
        Reply::Question(self.asked.insert(asked).question.clone())
    }

    fn resolve(&mut self, cx: &Context, candidates: Vec<Candidate>) -> Result<Reply, Problem> {
        (cx.on_stage)("Trying it on your data");
        let resolution = questions::resolve(&mut Trials::new(cx), candidates);
        cx.stop_if_cancelled()?;
        Ok(match resolution {
            None => Reply::unsupported("I found no steps that do this."),
            Some(Resolution::Question(asked)) => self.ask(asked),
            Some(Resolution::Ready(mut proposal)) => {
                self.task.shown.push(proposal.script.clone());
                if self.task.source == Source::Model {
                    proposal
                        .notices
                        .extend(announce_removals(cx, &proposal.script));
                }
                if let Some(by_hand) = &self.task.by_hand {
                    keep_hand_changes(cx, by_hand, &mut proposal);
                }
                crate::checks::attach(cx, &self.task, &mut proposal);
                if let Some(summary) = &self.summary {
                    proposal.summary.clone_from(summary);
                }
                Reply::Script(proposal)
            }
        })
    }

    fn follow_choice(
        &mut self,
        cx: &Context,
        mut asked: OpenQuestion,
        index: usize,
    ) -> Result<Reply, Problem> {
        let Some(choice) = asked.question.choices.get(index) else {
            let message = format!(
                "This question has choices from 1 to {}.",
                asked.question.choices.len()
            );
            return Err(Problem::new(Code::BadStep, message));
        };
        let decision = Decision {
            question: asked.question.text.clone(),
            choice: choice.text.clone(),
        };
        let candidates = asked.branches.swap_remove(index).candidates;
        let is_for_model = asked.topic == Topic::Intent && candidates.is_empty();
        if is_for_model || asked.topic == Topic::Reading {
            self.task.chosen.push(decision);
        }
        match asked.topic {
            _ if is_for_model => {
                let found = sources::find_candidates(cx, &mut self.task)?;
                self.reply_to(cx, found)
            }
            _ if candidates.is_empty() => Ok(Reply::unsupported("Nothing has changed.")),
            _ => self.resolve(cx, candidates),
        }
    }

    /// An answer in the person's own words goes back to whoever can read it.
    fn follow_words(
        &mut self,
        cx: &Context,
        asked: &OpenQuestion,
        text: &str,
    ) -> Result<Reply, Problem> {
        let lost = || {
            Problem::new(
                Code::Unsupported,
                format!(
                    "I did not understand “{text}” as an answer. Pick a choice, or put it another way."
                ),
            )
        };
        if asked.topic == Topic::Guess {
            return self.send(cx, text, &[]);
        }
        let about_data = asked.topic == Topic::Data;
        self.task.typed.push(Decision {
            question: asked.question.text.clone(),
            choice: text.to_owned(),
        });
        if self.task.is_empty() || about_data && cx.model.is_none() {
            return Err(lost());
        }
        if about_data {
            self.task.source = Source::Model;
        }
        match sources::find_candidates(cx, &mut self.task)? {
            Found::Nothing { .. } | Found::Guess { .. } if self.task.source != Source::Model => {
                Err(lost())
            }
            found => self.reply_to(cx, found),
        }
    }
}

fn announce_removals(cx: &Context, script: &Script) -> Vec<String> {
    let waiting = cx.script.into_iter().flat_map(|waiting| &waiting.steps);
    waiting
        .filter(|step| !script.steps.contains(step))
        .map(|step| {
            format!(
                "This changes or removes a step that was waiting: {}",
                step.sentence().text
            )
        })
        .collect()
}

fn keep_hand_changes(cx: &Context, by_hand: &HandChanges, proposal: &mut Proposal) {
    let script = by_hand.apply_to(proposal.script.clone());
    if script.steps != proposal.script.steps {
        let outcome = Trials::new(cx).run(&script);
        proposal.summary = "Another reading, with your own changes kept.".to_owned();
        proposal.problems = outcome.clone().err().unwrap_or_default();
        proposal.run = outcome.ok();
    }
    proposal.script = script;
}
