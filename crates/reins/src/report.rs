//! What a command has to say: as words on standard error, or as one JSON object on standard
//! output. It also decides the exit status.

use std::fmt::Write as _;
use std::io::{self, Write as _};
use std::process::ExitCode;

use reins_agents::Question;
use reins_agents::model::Exchange;
use reins_matching::DoubtfulPair;
use reins_script::wording::counted;
use reins_script::{Code, Origin, Problem};
use serde::Serialize;

#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize)]
#[serde(rename_all = "snake_case")]
enum Status {
    #[default]
    Done,
    Question,
    Unsupported,
    Error,
}

#[derive(Debug, Default, Serialize)]
pub(crate) struct Report {
    #[serde(skip)]
    pub json: bool,
    /// The script ran, and only its result could not be written.
    #[serde(skip)]
    pub could_not_write: bool,
    status: Status,
    /// In the report on one of several files.
    #[serde(skip_serializing_if = "Option::is_none")]
    file: Option<String>,
    pub steps: Vec<String>,
    /// For each step, the code that it came from.
    #[serde(skip_serializing_if = "has_none")]
    pub origins: Vec<Option<Origin>>,
    /// One for each step that ran.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub effects: Vec<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    question: Option<Question>,
    pub checks: Vec<CheckLine>,
    pub notices: Vec<String>,
    /// Pairs to review, the most doubtful first.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub doubtful: Vec<DoubtfulPair>,
    #[serde(skip_serializing_if = "Option::is_none")]
    message: Option<String>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    suggestions: Vec<String>,
    #[serde(skip_serializing_if = "String::is_empty")]
    output: String,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub sent: Vec<Exchange>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    files: Vec<Report>,
}

fn has_none(origins: &[Option<Origin>]) -> bool {
    origins.iter().all(Option::is_none)
}

#[derive(Debug, Serialize)]
pub(crate) struct CheckLine {
    pub text: String,
    pub columns: Vec<String>,
    /// Counted from 1.
    pub step: Option<usize>,
    /// Where that step is in imported code, such as “line 7”.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub line: Option<String>,
    /// `pass`, `warn`, `fail` or `unchecked`.
    pub status: String,
    /// It holds, but is no evidence that the result is what was asked for.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub guard: bool,
    /// What was found, and where a failure comes from.
    pub detail: String,
}

/// Why a command did not come to its end.
#[derive(Debug)]
pub(crate) enum Failure {
    Question(Question),
    Unsupported {
        message: String,
        suggestions: Vec<String>,
    },
    Error(String),
}

impl Failure {
    pub(crate) fn unsupported(message: impl Into<String>) -> Failure {
        Failure::Unsupported {
            message: message.into(),
            suggestions: Vec::new(),
        }
    }
}

impl From<Problem> for Failure {
    fn from(problem: Problem) -> Failure {
        match problem.code {
            Code::Unsupported => Failure::unsupported(problem.to_string()),
            _ => Failure::Error(problem.to_string()),
        }
    }
}

impl From<Vec<Problem>> for Failure {
    fn from(problems: Vec<Problem>) -> Failure {
        Failure::Error(join_problems(&problems))
    }
}

impl From<io::Error> for Failure {
    fn from(error: io::Error) -> Failure {
        Failure::Error(format!("{error}."))
    }
}

pub(crate) fn join_problems(problems: &[Problem]) -> String {
    problems
        .iter()
        .map(Problem::to_string)
        .collect::<Vec<_>>()
        .join("\n")
}

impl Report {
    pub(crate) fn new(json: bool) -> Report {
        Report {
            json,
            ..Report::default()
        }
    }

    /// A line of the command's own result, for standard output.
    pub(crate) fn print(&mut self, text: impl AsRef<str>) {
        self.output += text.as_ref();
        if !self.output.ends_with('\n') {
            self.output.push('\n');
        }
    }

    /// Takes in the report on one of several files.
    pub(crate) fn add_file(&mut self, file: &str, mut part: Report, outcome: Result<(), Failure>) {
        part.record(outcome);
        self.files.push(Report {
            file: Some(file.to_owned()),
            steps: Vec::new(),
            ..part
        });
    }

    pub(crate) fn files_outcome(&self) -> Result<(), Failure> {
        match self
            .files
            .iter()
            .filter(|part| part.status != Status::Done)
            .count()
        {
            0 => Ok(()),
            failed => Err(Failure::Error(format!(
                "The script could not run on {failed} of {}.",
                counted(self.files.len(), "file")
            ))),
        }
    }

    pub(crate) fn has_failed_check(&self) -> bool {
        self.checks.iter().any(|check| check.status == "fail")
            || self.files.iter().any(Report::has_failed_check)
    }

    fn record(&mut self, outcome: Result<(), Failure>) {
        match outcome {
            Ok(()) => {}
            Err(Failure::Question(question)) => {
                (self.status, self.question) = (Status::Question, Some(question))
            }
            Err(Failure::Unsupported {
                message,
                suggestions,
            }) => {
                (self.status, self.message, self.suggestions) =
                    (Status::Unsupported, Some(message), suggestions)
            }
            Err(Failure::Error(message)) => {
                (self.status, self.message) = (Status::Error, Some(message))
            }
        }
    }

    pub(crate) fn finish(mut self, outcome: Result<(), Failure>) -> ExitCode {
        self.record(outcome);
        // A reader that closes the pipe early, as `head` does, is no fault.
        if self.json {
            let _ = writeln!(
                io::stdout(),
                "{}",
                serde_json::to_string(&self).unwrap_or_default()
            );
        } else {
            let _ = io::stdout().write_all(self.output.as_bytes());
            let _ = io::stderr().write_all(replace_control_characters(&self.to_text()).as_bytes());
        }
        ExitCode::from(match self.status {
            Status::Done if self.has_failed_check() => 4,
            Status::Done => 0,
            Status::Error => 1,
            Status::Question | Status::Unsupported => 3,
        })
    }

    /// What `finish` would say, for a log.
    pub(crate) fn to_log(&self, outcome: &Result<(), Failure>) -> String {
        let ending = match outcome {
            Ok(()) => String::new(),
            Err(Failure::Question(question)) => format_question(question),
            Err(Failure::Error(message) | Failure::Unsupported { message, .. }) => {
                format!("{message}\n")
            }
        };
        replace_control_characters(&(self.to_text() + &ending))
    }

    fn to_text(&self) -> String {
        let mut words = String::new();
        for exchange in &self.sent {
            let _ = writeln!(
                words,
                "{}",
                serde_json::to_string_pretty(exchange).unwrap_or_default()
            );
        }
        for (index, step) in self.steps.iter().enumerate() {
            let effect = self
                .effects
                .get(index)
                .map(|effect| format!(" ({effect})"))
                .unwrap_or_default();
            let _ = writeln!(words, "{}. {step}{effect}", index + 1);
            if let Some(Some(origin)) = self.origins.get(index) {
                let _ = writeln!(
                    words,
                    "   {origin}: {}",
                    origin.code.lines().next().unwrap_or_default()
                );
                origin
                    .warnings
                    .iter()
                    .for_each(|warning| words += &format!("   Warning: {warning}\n"));
            }
        }
        for part in &self.files {
            let _ = writeln!(
                words,
                "{}: {}",
                part.file.as_deref().unwrap_or_default(),
                if part.status == Status::Done {
                    part.effects.join("; ")
                } else {
                    "not written".to_owned()
                }
            );
            part.to_text()
                .lines()
                .for_each(|line| words += &format!("  {line}\n"));
        }
        for check in &self.checks {
            let status = if check.guard { "guard" } else { &check.status };
            let is_broken = ["warn", "fail"].contains(&status);
            let line = check
                .line
                .as_ref()
                .filter(|_| is_broken)
                .map_or(String::new(), |line| {
                    format!(" That is {line} of the code.")
                });
            let _ = writeln!(words, "[{status}] {} {}{line}", check.text, check.detail);
        }
        for notice in &self.notices {
            let _ = writeln!(words, "Note: {notice}");
        }
        for pair in self.doubtful.iter().take(20) {
            let verdict = if pair.taken {
                "Taken as the same"
            } else {
                "Kept apart"
            };
            let reason = pair.reason.as_deref().unwrap_or_default();
            let _ = writeln!(
                words,
                "{verdict} ({:.2}): “{}” and “{}”. {reason}",
                pair.score, pair.text, pair.other
            );
        }
        if let Some(question) = &self.question {
            let _ = writeln!(
                words,
                "{}Run it again with your answer, such as --answer 1.",
                format_question(question)
            );
        }
        if let Some(message) = &self.message {
            let _ = writeln!(
                words,
                "{}{message}",
                if self.status == Status::Error {
                    "Error: "
                } else {
                    ""
                }
            );
        }
        for suggestion in &self.suggestions {
            let _ = writeln!(words, "Try: {suggestion}");
        }
        words
    }
}

pub(crate) fn format_question(question: &Question) -> String {
    let mut words = format!("{}\n", question.text);
    for (index, choice) in question.choices.iter().enumerate() {
        let effect = if choice.effect.is_empty() {
            String::new()
        } else {
            format!(" ({})", choice.effect)
        };
        let _ = writeln!(words, "  {}. {}{effect}", index + 1, choice.text);
    }
    replace_control_characters(&words)
}

/// Messages quote cells, and a cell must not be able to steer the terminal.
fn replace_control_characters(text: &str) -> String {
    text.replace(
        |c: char| c.is_control() && c != '\n' && c != '\t',
        "\u{fffd}",
    )
}
