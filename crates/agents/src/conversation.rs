//! One request, from its first words through its questions to a script.

use reins_script::{Candidate, Code, Decision, Edit, Problem, Script};
use serde::{Deserialize, Serialize};

use crate::questions::{self, Asked, Branch, Settled, Topic, Trials};
use crate::sources::{self, Found, Source, Task};
use crate::{Answer, Context, Question, Reply};

/// The version of the stored form.
const FORMAT: u32 = 1;
pub(crate) const MOST_REQUEST_BYTES: usize = 50_000;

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
    asked: Option<Asked>,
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
        self.attempt(|next| {
            *next = Conversation {
                task: next.task.followed_by(text.trim(), edits),
                ..Conversation::default()
            };
            let found = sources::consult(cx, &mut next.task)?;
            next.take(cx, found)
        })
    }

    /// Starts on candidates that came from elsewhere, the likeliest first.
    pub fn choose(&mut self, cx: &Context, candidates: Vec<Candidate>) -> Result<Reply, Problem> {
        self.attempt(|next| {
            *next = Conversation::default();
            next.take(cx, Found::Readings(candidates))
        })
    }

    pub fn answer(&mut self, cx: &Context, answer: Answer) -> Result<Reply, Problem> {
        self.attempt(|next| {
            let asked = next
                .asked
                .take()
                .ok_or_else(|| Problem::new(Code::BadStep, "No question is open."))?;
            match answer {
                Answer::Choice(index) => next.follow(cx, asked, index),
                Answer::Text(text) => match asked.choice_named(&text) {
                    Some(index) => next.follow(cx, asked, index),
                    None => next.hear(cx, &asked, text.trim()),
                },
            }
        })
    }

    /// Another script for the same request, with another result.
    pub fn regenerate(&mut self, cx: &Context) -> Result<Reply, Problem> {
        // The caller's script is by now the one that is being turned down.
        let base = self.task.base.clone();
        let cx = &Context {
            script: base.as_ref(),
            ..cx.clone()
        };
        self.attempt(|next| {
            next.asked = None;
            let others = questions::unlike(&mut Trials::new(cx), &next.readings, &next.task.shown);
            if !others.is_empty() && next.task.source != Source::Model {
                return next.settle(cx, others);
            }
            if cx.model.is_none() || next.task.is_empty() {
                return Ok(Reply::unsupported("I see no other way to read this. Edit a step, or say what should be different."));
            }
            next.task.hand_to_model(cx);
            let found = sources::consult(cx, &mut next.task)?;
            next.take(cx, found)
        })
    }

    pub fn question(&self) -> Option<&Question> {
        self.asked.as_ref().map(|asked| &asked.question)
    }

    /// Whether the open question offers a guess at words that were not understood. Only a person
    /// may accept that.
    pub fn is_guessing(&self) -> bool {
        self.asked
            .as_ref()
            .is_some_and(|asked| asked.topic == Topic::Guess)
    }

    /// The likeliest script after a choice of the open question.
    pub fn preview(&self, choice: usize) -> Option<&Script> {
        self.asked.as_ref()?.branches.get(choice)?.preview.as_ref()
    }

    fn attempt(
        &mut self,
        work: impl FnOnce(&mut Conversation) -> Result<Reply, Problem>,
    ) -> Result<Reply, Problem> {
        let mut next = self.clone();
        let reply = work(&mut next)?;
        *self = next;
        Ok(reply)
    }

    fn take(&mut self, cx: &Context, found: Found) -> Result<Reply, Problem> {
        match found {
            Found::Readings(candidates) => {
                self.readings = questions::told_apart(candidates);
                let remaining = self.task.still_possible(&self.readings);
                self.settle(cx, remaining)
            }
            Found::Written { candidate, summary } => {
                self.summary = Some(summary).filter(|summary| !summary.is_empty());
                self.settle(cx, vec![candidate])
            }
            Found::Guess {
                message,
                candidates,
            } => {
                self.readings.clone_from(&candidates);
                match questions::about_guess(&mut Trials::new(cx), &message, candidates) {
                    Some(asked) => Ok(self.ask(asked)),
                    None => Ok(Reply::unsupported(message)),
                }
            }
            Found::Question(question) => {
                let branches = vec![Branch::default(); question.choices.len()];
                Ok(self.ask(Asked {
                    topic: Topic::Intent,
                    question,
                    branches,
                }))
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

    fn ask(&mut self, asked: Asked) -> Reply {
        Reply::Question(self.asked.insert(asked).question.clone())
    }

    fn settle(&mut self, cx: &Context, candidates: Vec<Candidate>) -> Result<Reply, Problem> {
        (cx.on_stage)("Trying it on your data");
        let settled = questions::settle(&mut Trials::new(cx), candidates);
        cx.go_on()?;
        Ok(match settled {
            None => Reply::unsupported("I found no steps that do this."),
            Some(Settled::Asked(asked)) => self.ask(asked),
            Some(Settled::Ready(mut proposal)) => {
                self.task.shown.push(proposal.script.clone());
                crate::checks::attach(cx, &self.task, &mut proposal);
                if let Some(summary) = &self.summary {
                    proposal.summary.clone_from(summary);
                }
                Reply::Script(proposal)
            }
        })
    }

    fn follow(&mut self, cx: &Context, mut asked: Asked, index: usize) -> Result<Reply, Problem> {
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
        if matches!(asked.topic, Topic::Intent | Topic::Reading) {
            self.task.chosen.push(decision);
        }
        match asked.topic {
            Topic::Intent => {
                let found = sources::consult(cx, &mut self.task)?;
                self.take(cx, found)
            }
            _ if candidates.is_empty() => Ok(Reply::unsupported("Nothing has changed.")),
            _ => self.settle(cx, candidates),
        }
    }

    /// An answer in the person's own words goes back to whoever can read it.
    fn hear(&mut self, cx: &Context, asked: &Asked, text: &str) -> Result<Reply, Problem> {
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
        let private = about_data && cx.model.is_some_and(|model| !model.sends_values());
        let question = if private {
            sources::WITHHELD
        } else {
            &asked.question.text
        };
        self.task.typed.push(Decision {
            question: question.to_owned(),
            choice: text.to_owned(),
        });
        if self.task.is_empty() || about_data && cx.model.is_none() {
            return Err(lost());
        }
        if about_data {
            self.task.hand_to_model(cx);
        }
        match sources::consult(cx, &mut self.task)? {
            Found::Nothing { .. } | Found::Guess { .. } if self.task.source != Source::Model => {
                Err(lost())
            }
            found => self.take(cx, found),
        }
    }
}
