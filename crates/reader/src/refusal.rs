//! Why a tree gives no steps, and what to say when no reading is left.

use std::fmt;

use reins_intent::Kind;
use reins_script::wording::{listed, nearest};
use reins_script::{Candidate, Problem};

use crate::scope::Scope;
use crate::suggest::for_sheet;

const MOST_SUGGESTIONS: usize = 4;

pub(crate) type Lowered<T> = Result<T, Failure>;

#[derive(Debug, Clone, PartialEq)]
pub(crate) enum Failure {
    /// The tree makes no sense on these tables, so it is probably not what the words mean.
    Misread,
    /// The steps do not pass the checker, which is as much a sign of a misreading.
    Unfit(Box<Problem>),
    /// The cells do not suit what is asked, which is as much a sign of a misreading.
    Unsuited(String),
    /// The words name something that the table does not have.
    Absent { words: String, table: String },
    /// The request was understood, and this is the reply.
    Cannot(String),
}

impl Failure {
    pub fn cannot(reply: impl Into<String>) -> Failure {
        Failure::Cannot(reply.into())
    }

    /// The reply to a clause that the parser took for something that Reins does not do.
    pub fn of_request(kind: Kind, words: &str) -> Option<Failure> {
        let reason = match kind {
            Kind::NeedsKnowledge => {
                "It seems to need facts that are not in your tables. Add a file that has them, and ask me to look them up."
            }
            Kind::NotTableWork => "Reins only works on the rows and columns of tables.",
            Kind::NoSuchStep => "Reins has no step for it.",
            _ => return None,
        };
        let words = words.trim_end_matches(['.', ',', '!', '?']);
        Some(Failure::cannot(format!("I cannot do “{words}”. {reason}")))
    }

    /// Whether a right tree could fail so.
    pub fn is_answer(&self) -> bool {
        matches!(self, Failure::Absent { .. } | Failure::Cannot(_))
    }

    fn message(&self, scope: &Scope) -> String {
        match self {
            Failure::Misread => {
                "I did not understand that. Say it another way, using the names of the columns."
                    .to_owned()
            }
            Failure::Unfit(problem) => problem.message.clone(),
            Failure::Cannot(reply) | Failure::Unsuited(reply) => reply.clone(),
            Failure::Absent { words, table } => {
                let columns = || {
                    scope
                        .sheet(table)
                        .into_iter()
                        .flat_map(|sheet| &sheet.columns)
                        .map(|column| column.name.as_str())
                };
                let hint = match nearest(words, columns()) {
                    Some(near) => format!(" Did you mean {near}?"),
                    None if columns().count() > 0 => {
                        format!(" Its columns are {}.", listed(columns()))
                    }
                    None => String::new(),
                };
                format!(
                    "I did not understand “{words}”: {table} has no such column or value.{hint}"
                )
            }
        }
    }
}

/// Why a request gave no script that can go ahead.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct NotUnderstood {
    pub message: String,
    /// Requests that would be understood.
    pub suggestions: Vec<String>,
    /// Plausible readings for the person to confirm, each with its ways to settle its open points.
    pub nearest: Vec<Vec<Candidate>>,
    /// In the first of those readings, from 0 to 1.
    pub confidence: f32,
}

impl NotUnderstood {
    pub(crate) fn because(message: impl Into<String>) -> NotUnderstood {
        NotUnderstood {
            message: message.into(),
            ..NotUnderstood::default()
        }
    }

    pub(crate) fn of(failure: &Failure, scope: &Scope) -> NotUnderstood {
        let sheet = scope
            .current
            .iter()
            .find_map(|name| scope.sheet(name))
            .or(scope.sheets.first());
        NotUnderstood {
            suggestions: sheet
                .into_iter()
                .flat_map(|sheet| for_sheet(sheet))
                .take(MOST_SUGGESTIONS)
                .collect(),
            ..NotUnderstood::because(failure.message(scope))
        }
    }
}

impl fmt::Display for NotUnderstood {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.message)
    }
}

impl std::error::Error for NotUnderstood {}
