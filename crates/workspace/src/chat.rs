//! One turn of the conversation. What the person said is stored before any work starts on it.

use reins_agents::{Answer, Context, Conversation, Model, Proposal, Reply};
use reins_script::{Code, Edit, Problem, Script};
use serde::{Deserialize, Serialize};
use uuid::Uuid;

use crate::busy::{Busy, cancellable};
use crate::edits::describe;
use crate::ledger::{Draft, Ledger};
use crate::messages::MessageBody;
use crate::trial::Trial;
use crate::{Error, Project, ProjectState, Result};

const MOST_LETTERS: usize = 20_000;
const SHOWN_EDITS: usize = 50;

pub enum Turn {
    /// `table` is the one in view.
    Request {
        text: String,
        table: Option<String>,
    },
    /// The recorded edits, and any words about them.
    Demonstration {
        text: String,
    },
    /// What a table should look like, pasted as text.
    Result {
        table: String,
        text: String,
        header: bool,
    },
    Choice(usize),
    Other(String),
    Regenerate,
}

/// The conversation, and what its latest request was made against.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Talk {
    conversation: Conversation,
    table: Option<String>,
    waiting: Option<Script>,
    /// The message that holds the open question.
    pub asked: Option<usize>,
}

/// What a turn works from.
struct Setting {
    talk: Talk,
    /// The script that the reply's will replace.
    draft: Draft,
    inputs: Vec<Uuid>,
    edits: Vec<Edit>,
}

impl Project {
    pub async fn chat(&self, turn: Turn) -> Result<ProjectState> {
        self.work("Working it out", move |this, busy| {
            this.take_turn(&turn, busy)
        })
        .await
    }

    fn take_turn(&self, turn: &Turn, busy: Busy) -> Result<()> {
        let heard = self.commit(|ledger| hear(ledger, turn))?.ledger;
        let mut setting = self.setting(&heard, turn)?;
        let reply = self.with_model(Some(heard.messages.len()), |model| {
            self.reply(&heard, turn, &mut setting, &busy, model)
        })?;
        self.commit(|ledger| {
            let is_recording = ledger.desk.recording.or(heard.desk.recording).is_some();
            if ledger.draft_changed_since(&heard)
                || is_recording && ledger.desk.head != heard.desk.head
            {
                return Err(Error::Stale);
            }
            match reply {
                Ok(reply) => self.tell_reply(ledger, reply, setting),
                Err(problem) => ledger.say(failed(&problem, turn)),
            }
            Ok(())
        })?;
        Ok(())
    }

    fn setting(&self, ledger: &Ledger, turn: &Turn) -> Result<Setting> {
        let mut talk = ledger.desk.talk.clone().unwrap_or_default();
        let draft = match turn {
            Turn::Regenerate => self.runnable_draft(ledger)?,
            _ => self.waiting_draft(ledger)?,
        };
        let edits = ledger.recorded();
        if let Turn::Request { .. } | Turn::Demonstration { .. } | Turn::Result { .. } = turn {
            talk.waiting = draft.as_ref().map(|draft| draft.script.clone());
            talk.table = match turn {
                Turn::Request { table, .. } => table.clone(),
                Turn::Result { table, .. } => Some(table.clone()),
                _ => edits.last().map(|edit| edit.target().to_owned()),
            };
        }
        let draft = draft.unwrap_or_default();
        let inputs = match ledger.desk.recording {
            Some(start) => ledger.changes[start].tables.clone(),
            None => ledger.draft_inputs(&draft)?,
        };
        Ok(Setting {
            talk,
            draft,
            inputs,
            edits,
        })
    }

    fn reply(
        &self,
        ledger: &Ledger,
        turn: &Turn,
        setting: &mut Setting,
        busy: &Busy,
        model: Option<&Model>,
    ) -> Result<Result<Reply, Problem>> {
        let tables = self.tables_in(ledger, &setting.inputs)?;
        let Talk {
            conversation,
            table,
            waiting,
            ..
        } = &mut setting.talk;
        let context = Context {
            current: table.as_deref(),
            script: waiting.as_ref(),
            previous: ledger.scripts_that_ran().next_back(),
            model,
            on_stage: &|text| self.stage(text),
            cancel: busy.cancel.clone(),
            ..Context::new(&tables)
        };
        let reply = || match turn {
            Turn::Request { text, .. } | Turn::Demonstration { text } => {
                conversation.send(&context, text, &setting.edits)
            }
            Turn::Result {
                table,
                text,
                header,
            } => crate::learning::from_pasted(&context, table, text, *header)
                .and_then(|candidates| conversation.choose(&context, candidates)),
            Turn::Choice(choice) => conversation.answer(&context, Answer::Choice(*choice)),
            Turn::Other(text) => conversation.answer(&context, Answer::Text(text.clone())),
            Turn::Regenerate => conversation.regenerate(&context),
        };
        Ok(cancellable(&busy.cancel, reply).flatten())
    }

    /// A demonstration from which nothing was learnt goes on recording, so its edits are not lost.
    fn tell_reply(&self, ledger: &mut Ledger, reply: Reply, setting: Setting) {
        let Setting {
            mut talk,
            draft,
            inputs,
            ..
        } = setting;
        match reply {
            Reply::Unsupported {
                message,
                suggestions,
            } => {
                talk.asked = talk
                    .asked
                    .filter(|_| talk.conversation.question().is_some());
                ledger.say(MessageBody::Unsupported {
                    message,
                    suggestions,
                });
            }
            Reply::Question(question) => {
                ledger.rewind_recording();
                talk.asked = Some(ledger.messages.len());
                let (text, choices) = (question.text, question.choices);
                ledger.say(MessageBody::Question {
                    text,
                    choices,
                    open: false,
                });
            }
            Reply::Script(Proposal {
                script,
                summary,
                notices,
                run,
                ..
            }) => {
                ledger.rewind_recording();
                talk.asked = None;
                if let Some(run) = run {
                    self.keep_trial(Trial::new(script.clone(), inputs, run, Vec::new()));
                }
                notices
                    .into_iter()
                    .for_each(|text| ledger.say(MessageBody::Text { text }));
                ledger.say(MessageBody::Script {
                    summary: summary.clone(),
                    steps: script.sentences(),
                });
                ledger.desk.draft = Some(Draft {
                    script,
                    summary,
                    ..draft
                });
            }
        }
        ledger.desk.talk = Some(talk);
    }
}

/// After a model's failure, the request is offered again as it was typed.
fn failed(problem: &Problem, turn: &Turn) -> MessageBody {
    MessageBody::Unsupported {
        message: problem.to_string(),
        suggestions: match turn {
            Turn::Request { text, .. } if matches!(problem.code, Code::Model | Code::Stopped) => {
                vec![text.clone()]
            }
            _ => Vec::new(),
        },
    }
}

/// Adds the person's side of a turn to the chat, or says why it is not their turn.
fn hear(ledger: &mut Ledger, turn: &Turn) -> Result<()> {
    let conflict = |message: &str| Error::Conflict(message.into());
    if !matches!(turn, Turn::Demonstration { .. }) {
        ledger.refuse_while_recording()?;
    }
    let talk = ledger.desk.talk.as_ref();
    let question = talk.and_then(|talk| talk.asked.and(talk.conversation.question()));
    let question = question.ok_or_else(|| conflict("That question is no longer open. Ask again."));
    let text = match turn {
        Turn::Request { text, .. } => text.clone(),
        Turn::Result { table, .. } => format!("Make {table} look like the rows that I pasted."),
        Turn::Other(text) => question.map(|_| text.clone())?,
        Turn::Choice(choice) => question?
            .choices
            .get(*choice)
            .ok_or(Error::NotFound("choice"))?
            .text
            .clone(),
        Turn::Regenerate => {
            let draft = talk.and(ledger.draft());
            let draft = draft.ok_or_else(|| conflict("This script did not come from the chat."))?;
            if ledger.draft_ran() && draft.run != Some(ledger.desk.head) {
                return Err(conflict(
                    "The tables have changed since this script ran. Ask again.",
                ));
            }
            return Ok(());
        }
        Turn::Demonstration { text } => {
            hear_edits(ledger)?;
            if text.trim().is_empty() {
                return Ok(());
            }
            text.clone()
        }
    };
    if text.trim().is_empty() || text.chars().count() > MOST_LETTERS {
        return Err(Error::Refused(format!(
            "Say what you want, in up to {MOST_LETTERS} characters."
        )));
    }
    ledger.hear(MessageBody::Text { text });
    Ok(())
}

fn hear_edits(ledger: &mut Ledger) -> Result<()> {
    let recorded = ledger.recorded();
    if recorded.is_empty() {
        let message = "No edits have been recorded. Change the table to show what you want.";
        return Err(Error::Conflict(message.into()));
    }
    let mut edits: Vec<_> = recorded.iter().take(SHOWN_EDITS).map(describe).collect();
    if recorded.len() > SHOWN_EDITS {
        edits.push(format!("And {} more", recorded.len() - SHOWN_EDITS));
    }
    ledger.hear(MessageBody::Edits { edits });
    Ok(())
}
