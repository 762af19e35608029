//! What a search is given: a few rows of the sources, and the results wanted on the first of them.

use reins_script::{Type, Value};

use super::term::Term;

/// A column, or something computed over rows, that a formula may read.
#[derive(Debug, Clone)]
pub struct Source {
    pub kind: Type,
    pub value: Term,
    /// The cells as they were typed. What is computed has none.
    pub text: Option<Term>,
}

#[derive(Debug, Clone)]
pub struct Task {
    pub sources: Vec<Source>,
    /// The results for the first rows. The other rows have none, and serve to rank formulas.
    pub outputs: Vec<String>,
    pub height: usize,
    /// The results are plain numbers, so any spelling of the same number will do.
    pub numeric: bool,
}

impl Task {
    pub fn texts(&self) -> impl Iterator<Item = &Term> {
        self.sources
            .iter()
            .filter_map(|source| source.text.as_ref())
    }

    /// A value as it is compared with the results.
    pub fn as_output(&self, value: &Value) -> String {
        match value {
            Value::Decimal(number) if self.numeric => number.normalize().to_string(),
            other => other.as_text().into_owned(),
        }
    }
}

/// The rows of a task that one formula without branches must serve.
pub struct Goal<'a> {
    pub task: &'a Task,
    /// The one with the longest result leads.
    pub examples: Vec<usize>,
    pub others: Vec<usize>,
    lowered: Vec<String>,
}

impl<'a> Goal<'a> {
    pub fn new(task: &'a Task, mut examples: Vec<usize>, others: Vec<usize>) -> Goal<'a> {
        examples.sort_by_key(|row| std::cmp::Reverse(task.outputs[*row].len()));
        let lowered = examples
            .iter()
            .map(|row| task.outputs[*row].to_lowercase())
            .collect();
        Goal {
            task,
            examples,
            others,
            lowered,
        }
    }

    pub fn lead(&self) -> usize {
        self.examples[0]
    }

    pub fn output(&self) -> &'a str {
        &self.task.outputs[self.lead()]
    }

    pub fn lowered(&self) -> &str {
        &self.lowered[0]
    }

    /// What `value` gives on each example, if in some letter case it is part of every result.
    pub fn admits(&self, value: impl Fn(usize) -> Value) -> Option<Vec<String>> {
        let part = |(row, output): (&usize, &String)| {
            let shown = self.task.as_output(&value(*row));
            let fits = shown.len() <= output.len() + 8 && output.contains(&shown.to_lowercase());
            (fits && !(shown.is_empty() && *row == self.lead())).then_some(shown)
        };
        self.examples.iter().zip(&self.lowered).map(part).collect()
    }
}
