//! The person's side of a turn.

use reins_script::{Candidate, Script};

use crate::ledger::{Ledger, MessageBody};
use crate::tables::describe_edit;
use crate::{Error, Result};

const MOST_LETTERS: usize = 20_000;
const SHOWN_EDITS: usize = 50;

/// What the person says or does, to which Reins replies in the chat.
pub enum Turn {
    /// `table` is the one in view.
    Request { text: String, table: Option<String> },
    /// The recorded edits, and any words about them.
    Demonstration { text: String },
    /// What a table should look like, pasted as text.
    PastedResult {
        table: String,
        text: String,
        header: bool,
    },
    /// One of the open question's choices, counted from 0.
    Choice(usize),
    /// An answer in the person's own words.
    Other(String),
    /// Asks for another script for the same request.
    Regenerate,
    /// An assistant's script, to take the place of the one that it saw waiting.
    Proposal {
        candidate: Box<Candidate>,
        seen: Option<Box<Script>>,
    },
}

/// Adds the person's side of a turn to the chat, or says why it is not their turn.
pub(super) fn record_turn(ledger: &mut Ledger, turn: &Turn) -> Result<()> {
    let conflict = |message: &str| Error::Conflict(message.into());
    if !matches!(turn, Turn::Demonstration { .. }) {
        ledger.refuse_while_recording()?;
    }
    let chat = ledger.project.chat.as_ref();
    let question = chat.and_then(|chat| chat.asked.and(chat.conversation.question()));
    let question = question.ok_or_else(|| conflict("That question is no longer open. Ask again."));
    let text = match turn {
        Turn::Request { text, .. } if reins_import::is_code(text) => {
            "Take over this code.".to_owned()
        }
        Turn::Request { text, .. } => text.clone(),
        Turn::PastedResult { table, .. } => {
            format!("Make {table} look like the rows that I pasted.")
        }
        Turn::Other(text) => question.map(|_| text.clone())?,
        Turn::Choice(choice) => question?
            .choices
            .get(*choice)
            .ok_or(Error::NotFound("choice"))?
            .text
            .clone(),
        Turn::Regenerate => {
            let working = chat.and(ledger.working_script());
            let working =
                working.ok_or_else(|| conflict("This script did not come from the chat."))?;
            if ledger.script_has_run() && working.run != Some(ledger.project.head) {
                return Err(conflict(
                    "The tables have changed since this script ran. Ask again.",
                ));
            }
            return Ok(());
        }
        Turn::Proposal { .. } => {
            let text = "Your assistant proposes steps.".to_owned();
            ledger.add_reply(MessageBody::Text { text });
            return Ok(());
        }
        Turn::Demonstration { text } => {
            record_demonstration(ledger)?;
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
    ledger.add_user_message(MessageBody::Text { text });
    Ok(())
}

fn record_demonstration(ledger: &mut Ledger) -> Result<()> {
    let recorded = ledger.recorded_edits();
    if recorded.is_empty() {
        let message = "No edits have been recorded. Change the table to show what you want.";
        return Err(Error::Conflict(message.into()));
    }
    let mut edits: Vec<_> = recorded
        .iter()
        .take(SHOWN_EDITS)
        .map(describe_edit)
        .collect();
    if recorded.len() > SHOWN_EDITS {
        edits.push(format!("And {} more", recorded.len() - SHOWN_EDITS));
    }
    ledger.add_user_message(MessageBody::Edits { edits });
    Ok(())
}
