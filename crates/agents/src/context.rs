//! What a conversation is about, and how it reports to its caller.

use reins_execution::Run;
use reins_script::{Problem, Script};
use reins_table::Tables;
use tokio_util::sync::CancellationToken;

use crate::model::{Message, Model};

/// The tables and the script must stay the same while a question is open.
#[derive(Clone)]
pub struct Context<'a> {
    /// What the script starts from. For recorded edits, the tables before them.
    pub tables: &'a Tables,
    /// The table in view.
    pub current: Option<&'a str>,
    /// The script that has not run yet. A reply's script takes its place.
    pub script: Option<&'a Script>,
    /// The last script that ran.
    pub previous: Option<&'a Script>,
    /// Without one, only the built-in reader and the learner are asked.
    pub model: Option<&'a Model>,
    /// Asks the model even what Reins can work out by itself.
    pub model_only: bool,
    /// Told of each stage of the work, in words for the person.
    pub on_stage: &'a (dyn Fn(&str) + Sync),
    /// Given the built-in reader's steps and their trial, while the model reads the request too.
    pub on_draft: &'a (dyn Fn(&Script, &Run) + Sync),
    pub cancel: CancellationToken,
}

impl<'a> Context<'a> {
    /// With no script, no model and nobody to report to.
    pub fn new(tables: &'a Tables) -> Context<'a> {
        Context {
            tables,
            current: None,
            script: None,
            previous: None,
            model: None,
            model_only: false,
            on_stage: &|_| {},
            on_draft: &|_, _| {},
            cancel: CancellationToken::new(),
        }
    }

    /// Tells the caller of the stage, and gives the text of the model's reply.
    pub(crate) fn ask_model(
        &self,
        model: &Model,
        stage: &str,
        messages: &[Message],
        schema: Option<&serde_json::Value>,
    ) -> Result<String, Problem> {
        (self.on_stage)(stage);
        model.ask(&self.cancel, stage, messages, schema)
    }

    pub(crate) fn stop_if_cancelled(&self) -> Result<(), Problem> {
        match self.cancel.is_cancelled() {
            true => Err(Problem::cancelled()),
            false => Ok(()),
        }
    }
}
