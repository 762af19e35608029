//! What a conversation is about, and how it reports to its caller.

use reins_script::{Code, Problem, Script};
use reins_table::Tables;
use tokio_util::sync::CancellationToken;

use crate::Model;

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
    pub model: Option<&'a Model>,
    /// Asks the model even what Reins can work out by itself.
    pub model_only: bool,
    pub on_stage: &'a (dyn Fn(&str) + Sync),
    pub cancel: CancellationToken,
}

impl<'a> Context<'a> {
    pub fn new(tables: &'a Tables) -> Context<'a> {
        Context {
            tables,
            current: None,
            script: None,
            previous: None,
            model: None,
            model_only: false,
            on_stage: &|_| {},
            cancel: CancellationToken::new(),
        }
    }

    pub(crate) fn go_on(&self) -> Result<(), Problem> {
        match self.cancel.is_cancelled() {
            true => Err(cancelled()),
            false => Ok(()),
        }
    }
}

pub(crate) fn cancelled() -> Problem {
    Problem::new(Code::Stopped, "Cancelled. Nothing has changed.")
}
