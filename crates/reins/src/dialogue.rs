//! A conversation on the command line: answers come from options, or from the terminal.

use std::io::{self, IsTerminal};
use std::path::PathBuf;

use indicatif::ProgressBar;
use reins_agents::model::{Exchange, Settings};
use reins_agents::{Answer, Context, Conversation, Model, Proposal, Question, Reply};
use reins_execution::Run;
use reins_script::wording::counted;
use reins_script::{Code, Problem, Script};

use crate::files::{Asker, Inputs, LoadedTables, Output};
use crate::report::{self, Failure, Report};
use crate::{progress, results, script_file};

/// A model could go on asking for ever, and `--yes` would go on answering.
const MOST_QUESTIONS: usize = 50;

#[derive(clap::Args)]
pub(crate) struct Dialogue {
    /// Answer the next question, by a choice's number or in your own words; repeatable
    #[arg(long, value_name = "N|TEXT", allow_hyphen_values = true)]
    answer: Vec<String>,
    /// Take the first choice of every question
    #[arg(long, short)]
    yes: bool,
    /// Save the script
    #[arg(long, value_name = "SCRIPT.toml")]
    save: Option<PathBuf>,
    /// Name a value of the saved script, for `reins run --set`; repeatable
    #[arg(long, requires = "save", value_name = "NAME=VALUE", value_parser = script_file::parse_assignment)]
    parameter: Vec<(String, String)>,
    /// Send the request to the model even if Reins understands it by itself
    #[arg(long)]
    model_only: bool,
    /// Send the model names, types and counts, and no cells
    #[arg(long)]
    no_values: bool,
    /// Print every request that went to the model, and its reply
    #[arg(long)]
    show_sent: bool,
}

impl Dialogue {
    /// Reads the files. Questions about a folder's files take the first answers.
    pub(crate) fn load(&mut self, inputs: &Inputs) -> Result<LoadedTables, Failure> {
        let mut asker = Asker {
            answers: &mut self.answer,
            takes_first: self.yes,
            progress: &progress::spinner("Reading"),
        };
        inputs.load_asking(&inputs.options(), &mut asker)
    }

    /// Starts a conversation, answers its questions, and saves and delivers the script.
    pub(crate) fn run(
        &self,
        loaded: &LoadedTables,
        output: &Output,
        report: &mut Report,
        start: impl FnOnce(&mut Conversation, &Context) -> Result<Reply, Problem>,
    ) -> Result<(), Failure> {
        report.notices.extend(loaded.notices.iter().cloned());
        let private = |mut settings: Settings| {
            settings.send_values &= !self.no_values;
            settings
        };
        let model = Settings::from_env()?.map(private).map(Model::new);
        let spinner = progress::spinner("Working it out");
        let on_stage = |stage: &str| spinner.set_message(stage.to_owned());
        let cx = Context {
            model: model.as_ref(),
            model_only: self.model_only,
            on_stage: &on_stage,
            ..Context::new(&loaded.tables)
        };
        let outcome = self.converse(&cx, (!report.json).then_some(&spinner), start);
        spinner.finish_and_clear();
        self.report_exchanges(
            model.iter().flat_map(Model::take_exchanges).collect(),
            report,
        );
        let Proposal {
            script,
            notices,
            problems,
            run,
            ..
        } = outcome?;
        report.notices.extend(notices);
        let Some(run) = run else {
            report.steps = script.sentences();
            let is_fault = problems
                .iter()
                .any(|problem| problem.code == Code::Internal);
            return Err(if is_fault {
                problems.into()
            } else {
                Failure::unsupported(report::join_problems(&problems))
            });
        };
        self.deliver((script, &run), loaded, output, model.as_ref(), report)
    }

    /// Saves a script that has run, and delivers its result.
    pub(crate) fn deliver(
        &self,
        (script, run): (Script, &Run),
        loaded: &LoadedTables,
        output: &Output,
        model: Option<&Model>,
        report: &mut Report,
    ) -> Result<(), Failure> {
        let script = output.name_outputs(script)?;
        reins_replay::sheets(&script.outputs, &run.tables)?;
        if let Some(path) = &self.save {
            let mut script = loaded.script_to_save(&script, run);
            for (name, value) in &self.parameter {
                script.name_value(name, value)?;
            }
            script_file::save(path, &script)?;
        }
        results::deliver(&script, run, loaded, output, model, report)
    }

    fn report_exchanges(&self, exchanges: Vec<Exchange>, report: &mut Report) {
        if exchanges.is_empty() {
            return;
        }
        let tokens: u64 = exchanges
            .iter()
            .flat_map(|exchange| [exchange.prompt_tokens, exchange.reply_tokens])
            .flatten()
            .sum();
        let tokens = if tokens > 0 {
            format!(", and counted {}", counted(tokens as usize, "token"))
        } else {
            String::new()
        };
        report.notices.push(format!(
            "The model got {}{tokens}.",
            counted(exchanges.len(), "request")
        ));
        if self.show_sent {
            report.sent = exchanges;
        }
    }

    /// Without a terminal's spinner, nobody is asked.
    fn converse(
        &self,
        cx: &Context,
        spinner: Option<&ProgressBar>,
        start: impl FnOnce(&mut Conversation, &Context) -> Result<Reply, Problem>,
    ) -> Result<Proposal, Failure> {
        let mut conversation = Conversation::default();
        let mut reply = start(&mut conversation, cx)?;
        let mut given = self.answer.iter();
        for _ in 0..MOST_QUESTIONS {
            let question = match reply {
                Reply::Script(proposal) => return Ok(proposal),
                Reply::Unsupported {
                    message,
                    suggestions,
                } => {
                    return Err(Failure::Unsupported {
                        message,
                        suggestions,
                    });
                }
                Reply::Question(question) => question,
            };
            reply = match given.next() {
                Some(text) => conversation.answer(cx, parse_answer(text, &question))?,
                None if self.yes && conversation.is_guessing() => {
                    return Err(decline_guess(question));
                }
                None if self.yes => conversation.answer(cx, Answer::Choice(0))?,
                None => match spinner.filter(|_| io::stdin().is_terminal()) {
                    Some(spinner) => ask_at_terminal(&mut conversation, cx, question, spinner)?,
                    None => return Err(Failure::Question(question)),
                },
            };
        }
        Err(Failure::unsupported(
            "The questions did not come to an end. Say more exactly what you want.",
        ))
    }
}

/// A number beyond the choices is an amount, as in the answer to “how old?”.
fn parse_answer(text: &str, question: &Question) -> Answer {
    match text.trim().parse::<usize>() {
        Ok(number) if (1..=question.choices.len()).contains(&number) => Answer::Choice(number - 1),
        _ => Answer::Text(text.to_owned()),
    }
}

/// `--yes` settles what a request left open. It does not agree to ignoring part of the request.
fn decline_guess(guess: Question) -> Failure {
    let message = guess
        .text
        .trim_end_matches("Is this what you want?")
        .trim_end()
        .to_owned();
    Failure::Unsupported {
        message,
        suggestions: guess
            .choices
            .into_iter()
            .map(|choice| choice.text)
            .collect(),
    }
}

fn ask_at_terminal(
    conversation: &mut Conversation,
    cx: &Context,
    question: Question,
    spinner: &ProgressBar,
) -> Result<Reply, Failure> {
    let mut said = report::format_question(&question);
    while let Some(line) = read_line(&format!("{said}A number, or your own words: "), spinner)? {
        match conversation.answer(cx, parse_answer(&line, &question)) {
            Ok(reply) => return Ok(reply),
            Err(problem) => said = format!("{problem}\n"),
        }
    }
    Err(Failure::Question(question))
}

/// A line from the terminal, unless it is empty.
pub(crate) fn read_line(prompt: &str, progress: &ProgressBar) -> io::Result<Option<String>> {
    let mut line = String::new();
    progress.suspend(|| {
        eprint!("{prompt}");
        io::stdin().read_line(&mut line)
    })?;
    Ok(Some(line.trim().to_owned()).filter(|line| !line.is_empty()))
}
