//! What to say when a request was not understood, or not all of it.

use std::fmt;

use itertools::Itertools;
use reins_script::Candidate;
use reins_script::wording::{listed, nearest};

use crate::gap::Gap;
use crate::scope::Scope;
use crate::suggest::for_sheet;

/// With more stretches than this left over, what was read is hardly what was meant.
const MOST_GAPS: usize = 3;

#[derive(Debug, Clone, Default, PartialEq)]
pub struct NotUnderstood {
    pub message: String,
    /// Requests that would be understood.
    pub suggestions: Vec<String>,
    /// Readings of the rest, if only a few words found no place. They are for the person to confirm.
    pub nearest: Vec<Candidate>,
}

impl NotUnderstood {
    pub(crate) fn because(message: impl Into<String>) -> NotUnderstood {
        NotUnderstood {
            message: message.into(),
            ..NotUnderstood::default()
        }
    }
}

impl fmt::Display for NotUnderstood {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.message)
    }
}

impl std::error::Error for NotUnderstood {}

pub(crate) fn of(gaps: &[Gap], rest: Vec<Candidate>, scope: &Scope) -> NotUnderstood {
    let name = gaps
        .first()
        .map(|gap| &gap.table)
        .into_iter()
        .chain(&scope.current)
        .find_map(|name| scope.position(name));
    let sheet = scope.sheets.get(name.unwrap_or(0));
    let understood = rest
        .first()
        .map(|rest| rest.script.sentences().split_off(scope.script.steps.len()))
        .unwrap_or_default();
    let suggestions = understood
        .into_iter()
        .chain(sheet.into_iter().flat_map(|sheet| for_sheet(sheet)))
        .take(4)
        .collect();
    let quoted = listed(gaps.iter().map(|gap| format!("“{}”", gap.words)).unique());
    let message = match (gaps.iter().find_map(|gap| gap.problem.as_ref()), gaps.iter().find(|gap| gap.absent).zip(sheet)) {
        (Some(problem), _) => problem.message.clone(),
        (_, Some((gap, sheet))) => {
            let columns = || sheet.columns.iter().map(|column| column.name.as_str());
            let hint = nearest(&gap.words, columns()).map_or_else(|| format!("Its columns are {}.", listed(columns())), |near| format!("Did you mean {near}?"));
            format!("I did not understand “{}”: {} has no such column or value. {hint}", gap.words, gap.table)
        }
        _ if gaps.is_empty() => "I did not find anything to do in that. Say what should happen to which columns or rows.".to_owned(),
        _ if !rest.is_empty() && gaps.len() <= MOST_GAPS && !gaps.iter().any(|gap| gap.unread) => {
            return NotUnderstood { message: format!("I did not understand {quoted}."), suggestions, nearest: rest };
        }
        _ => format!("I did not understand {quoted}. Say it another way, using the names of the columns."),
    };
    NotUnderstood {
        message,
        suggestions,
        nearest: Vec::new(),
    }
}
