//! What has been said in a project's chat.

use std::sync::Arc;

use reins_agents::Choice;
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;
use uuid::Uuid;

use crate::ledger::{Ledger, StepReport, now};

#[derive(Clone, Serialize, Deserialize, ToSchema)]
pub struct Message {
    pub id: usize,
    pub at: String,
    pub role: Role,
    pub body: MessageBody,
}

#[derive(Clone, Copy, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "snake_case")]
pub enum Role {
    User,
    Reins,
}

#[derive(Clone, Serialize, Deserialize, ToSchema)]
#[serde(tag = "type", rename_all = "snake_case")]
pub enum MessageBody {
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
        repairs: Vec<crate::checks::RepairView>,
        /// Why the person's words, or the model, gave none.
        setback: Option<String>,
        /// The test data on which it failed.
        data: Option<Uuid>,
    },
    /// The final table comes last.
    Ran {
        change: usize,
        steps: Vec<StepReport>,
        versions: Vec<VersionName>,
    },
}

#[derive(Clone, Serialize, Deserialize, ToSchema)]
pub struct VersionName {
    pub id: Uuid,
    pub name: String,
}

impl Ledger {
    pub fn say(&mut self, body: MessageBody) {
        self.add_message(Role::Reins, body);
    }

    pub fn hear(&mut self, body: MessageBody) {
        self.add_message(Role::User, body);
    }

    fn add_message(&mut self, role: Role, body: MessageBody) {
        let (id, at) = (self.messages.len(), now());
        self.messages.push(Arc::new(Message { id, at, role, body }));
    }

    pub fn chat(&self) -> Vec<Message> {
        let mut messages: Vec<_> = self.messages.iter().map(|m| Message::clone(m)).collect();
        let asked = self
            .desk
            .talk
            .as_ref()
            .and_then(|talk| messages.get_mut(talk.asked?));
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
