//! The conversation in a project: requests, answers and demonstrations.

mod code;
mod pasted;
mod recording;
mod request;

use reins_agents::{Answer, Context, Model, Proposal, Reply};
use reins_execution::Run;
use reins_script::{Code, Edit, Problem, Script};
use uuid::Uuid;

use crate::ledger::{ChatState, Ledger, MessageBody, WorkingScript};
use crate::model::ModelAccess;
use crate::project::{Busy, Draft, Project, run_cancellable};
use crate::script::{ScriptResolver, Trial, Trials};
use crate::storage::Storage;
use crate::{Error, Result};
pub use recording::Ending;
pub use request::Turn;

/// Turns what the person says or shows into a question or a script. It never runs one for good.
pub struct Chat<'a> {
    project: &'a Project,
    storage: &'a Storage,
    resolver: ScriptResolver<'a>,
    trials: &'a Trials,
    model: &'a ModelAccess,
}

/// What a turn works from.
struct TurnInputs {
    chat: ChatState,
    /// The script that the reply's will replace.
    working: WorkingScript,
    inputs: Vec<Uuid>,
    edits: Vec<Edit>,
}

impl<'a> Chat<'a> {
    pub(crate) fn new(
        project: &'a Project,
        storage: &'a Storage,
        trials: &'a Trials,
        model: &'a ModelAccess,
    ) -> Self {
        Self {
            project,
            storage,
            resolver: ScriptResolver::new(storage),
            trials,
            model,
        }
    }

    /// What the person said is stored before any work starts on it.
    pub(crate) fn take_turn(&self, turn: &Turn, busy: Busy) -> Result<()> {
        let seen = self
            .project
            .commit(|ledger| request::record_turn(ledger, turn))?
            .ledger;
        let mut turn_inputs = self.gather_inputs(&seen, turn)?;
        let reply = self.model.with_model(Some(seen.messages.len()), |model| {
            self.find_reply(&seen, turn, &mut turn_inputs, &busy, model)
        })?;
        self.project.commit(|ledger| {
            let is_recording = ledger
                .project
                .recording
                .or(seen.project.recording)
                .is_some();
            if ledger.script_changed_since(&seen)
                || is_recording && ledger.project.head != seen.project.head
            {
                return Err(Error::Stale);
            }
            match reply {
                Ok(reply) => self.record_reply(ledger, reply, turn_inputs),
                Err(problem) => ledger.add_reply(describe_failure(&problem, turn)),
            }
            Ok(())
        })?;
        Ok(())
    }

    fn gather_inputs(&self, ledger: &Ledger, turn: &Turn) -> Result<TurnInputs> {
        let mut chat = ledger.project.chat.clone().unwrap_or_default();
        let working = match turn {
            Turn::Regenerate => self.resolver.runnable_script(ledger)?,
            _ => self.resolver.waiting_script(ledger)?,
        };
        if let Turn::Proposal { seen, .. } = turn
            && seen.as_deref() != working.as_ref().map(|working| &working.script)
        {
            return Err(Error::Superseded);
        }
        let edits = ledger.recorded_edits();
        if let Turn::Request { .. }
        | Turn::Demonstration { .. }
        | Turn::PastedResult { .. }
        | Turn::Proposal { .. } = turn
        {
            chat.waiting = working.as_ref().map(|working| working.script.clone());
            chat.table = match turn {
                Turn::Request { table, .. } => table.clone(),
                Turn::PastedResult { table, .. } => Some(table.clone()),
                _ => edits.last().map(|edit| edit.target().to_owned()),
            };
        }
        let working = working.unwrap_or_default();
        let inputs = match ledger.project.recording {
            Some(start) => ledger.changes[start].tables.clone(),
            None => ledger.script_inputs(&working)?,
        };
        Ok(TurnInputs {
            chat,
            working,
            inputs,
            edits,
        })
    }

    fn find_reply(
        &self,
        ledger: &Ledger,
        turn: &Turn,
        turn_inputs: &mut TurnInputs,
        busy: &Busy,
        model: Option<&Model>,
    ) -> Result<Result<Reply, Problem>> {
        let tables = self.storage.load_tables(ledger, &turn_inputs.inputs)?;
        let ChatState {
            conversation,
            table,
            waiting,
            ..
        } = &mut turn_inputs.chat;
        let context = Context {
            current: table.as_deref(),
            script: match turn {
                Turn::Regenerate => Some(&turn_inputs.working.script),
                _ => waiting.as_ref(),
            },
            previous: ledger.scripts_that_ran().next_back(),
            model,
            on_stage: &|text| self.project.status().report_stage(text),
            on_draft: &|script, run| self.show_draft(script, &turn_inputs.inputs, run),
            cancel: busy.cancel.clone(),
            ..Context::new(&tables)
        };
        let reply = || match turn {
            Turn::Request { text, .. } if reins_import::is_code(text) => {
                let files = code::table_files(ledger, self.storage, &turn_inputs.inputs);
                code::take_over(conversation, &context, &files, text)
            }
            Turn::Request { text, .. } | Turn::Demonstration { text } => {
                conversation.send(&context, text, &turn_inputs.edits)
            }
            Turn::PastedResult {
                table,
                text,
                header,
            } => pasted::find_candidates(&context, table, text, *header)
                .and_then(|candidates| conversation.choose(&context, candidates)),
            Turn::Choice(choice) => conversation.answer(&context, Answer::Choice(*choice)),
            Turn::Other(text) => conversation.answer(&context, Answer::Text(text.clone())),
            Turn::Regenerate => conversation.regenerate(&context),
            Turn::Proposal { candidate, .. } => {
                conversation.choose(&context, vec![*candidate.clone()])
            }
        };
        Ok(run_cancellable(&busy.cancel, reply).flatten())
    }

    /// The built-in reader's steps and their result can be looked at while the model reads too.
    fn show_draft(&self, script: &Script, inputs: &[Uuid], run: &Run) {
        let trial = Trial::new(script.clone(), inputs.to_vec(), run.clone(), Vec::new());
        let trial = self.trials.keep(trial);
        self.project.status().report_draft(Draft {
            steps: trial.reports(),
            result: trial.ids.iter().flatten().next_back().copied(),
        });
    }

    /// A demonstration from which nothing was learnt goes on recording, so its edits are not lost.
    fn record_reply(&self, ledger: &mut Ledger, reply: Reply, turn_inputs: TurnInputs) {
        let TurnInputs {
            mut chat,
            working,
            inputs,
            ..
        } = turn_inputs;
        match reply {
            Reply::Unsupported {
                message,
                suggestions,
            } => {
                chat.asked = chat
                    .asked
                    .filter(|_| chat.conversation.question().is_some());
                ledger.add_reply(MessageBody::Unsupported {
                    message,
                    suggestions,
                });
            }
            Reply::Question(question) => {
                ledger.rewind_recording();
                chat.asked = Some(ledger.messages.len());
                let (text, choices) = (question.text, question.choices);
                ledger.add_reply(MessageBody::Question {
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
                chat.asked = None;
                if let Some(run) = run {
                    self.trials
                        .keep(Trial::new(script.clone(), inputs, run, Vec::new()));
                }
                notices
                    .into_iter()
                    .for_each(|text| ledger.add_reply(MessageBody::Text { text }));
                ledger.add_reply(MessageBody::Script {
                    summary: summary.clone(),
                    steps: script.sentences(),
                });
                ledger.project.script = Some(WorkingScript {
                    script,
                    summary,
                    ..working
                });
            }
        }
        ledger.project.chat = Some(chat);
    }
}

/// After a model's failure, the request is offered again as it was typed.
fn describe_failure(problem: &Problem, turn: &Turn) -> MessageBody {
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
