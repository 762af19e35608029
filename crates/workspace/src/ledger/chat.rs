//! What has been said in a project's chat, and where the conversation stands.

use std::sync::Arc;

use reins_agents::{Choice, Conversation};
use reins_script::Script;
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;
use uuid::Uuid;

use super::{Ledger, StepReport, now};

/// The conversation, and what its latest request was made against.
#[derive(Clone, Default, Serialize, Deserialize)]
pub(crate) struct ChatState {
    pub conversation: Conversation,
    /// The table that was in view.
    pub table: Option<String>,
    /// The script that was waiting to run.
    pub waiting: Option<Script>,
    /// The message that holds the open question.
    pub asked: Option<usize>,
}

#[derive(Clone, Serialize, Deserialize, ToSchema)]
pub(crate) struct Message {
    pub id: usize,
    pub at: String,
    pub role: Role,
    pub body: MessageBody,
}

#[derive(Clone, Copy, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Role {
    User,
    Reins,
}

#[derive(Clone, Serialize, Deserialize, ToSchema)]
#[serde(tag = "type", rename_all = "snake_case")]
pub(crate) enum MessageBody {
    Text {
        text: String,
    },
    /// A demonstration, in words.
    Edits {
        edits: Vec<String>,
    },
    /// Only the latest can be open. The page adds the choice “Other”.
    Question {
        text: String,
        choices: Vec<Choice>,
        open: bool,
    },
    Script {
        summary: String,
        steps: Vec<String>,
    },
    Unsupported {
        message: String,
        suggestions: Vec<String>,
    },
    /// The answer to a failed check's report.
    Repairs {
        check: String,
        cause: String,
        repairs: Vec<RepairView>,
        /// Why the person's words, or the model, gave none.
        setback: Option<String>,
        /// The test data on which it failed.
        data: Option<Uuid>,
    },
    /// A saved script waits for answers about the project's files.
    Replay {
        script: String,
        text: String,
    },
    /// The final table comes last.
    Ran {
        change: usize,
        /// What was found in reading the files that it started from.
        #[serde(default, skip_serializing_if = "Vec::is_empty")]
        notices: Vec<String>,
        steps: Vec<StepReport>,
        versions: Vec<VersionName>,
    },
}

#[derive(Clone, Serialize, Deserialize, ToSchema)]
pub(crate) struct VersionName {
    pub id: Uuid,
    pub name: String,
}

#[derive(Clone, Serialize, Deserialize, ToSchema)]
pub(crate) struct RepairView {
    pub text: String,
    /// What it gives up in order to pass, such as “removes 2 rows”.
    pub loss: Option<String>,
    /// The sentences that it takes out, and those that it puts in.
    pub removed: Vec<String>,
    pub added: Vec<String>,
    /// How all the checks stand after it.
    pub outcome: String,
    /// It changes the check, and not the steps.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub concedes: bool,
}

impl Ledger {
    pub(crate) fn add_reply(&mut self, body: MessageBody) {
        self.add_message(Role::Reins, body);
    }

    pub(crate) fn add_user_message(&mut self, body: MessageBody) {
        self.add_message(Role::User, body);
    }

    fn add_message(&mut self, role: Role, body: MessageBody) {
        let (id, at) = (self.messages.len(), now());
        self.messages.push(Arc::new(Message { id, at, role, body }));
    }

    /// The latest messages, with the question that awaits an answer marked as open.
    pub(crate) fn transcript(&self, most: usize) -> Vec<Message> {
        let latest = &self.messages[self.messages.len().saturating_sub(most)..];
        let mut messages: Vec<_> = latest.iter().map(|m| Message::clone(m)).collect();
        let asked = self.project.chat.as_ref().and_then(|chat| chat.asked);
        let asked = messages.iter_mut().find(|own| Some(own.id) == asked);
        if let Some(Message {
            body: MessageBody::Question { open, .. },
            ..
        }) = asked
        {
            *open = true;
        }
        messages
    }
}
