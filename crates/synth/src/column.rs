//! A column from examples: the filled cells teach a formula for the blank ones.

use itertools::Itertools;
use reins_script::steps::{Fill, Filler, SetColumns};
use reins_script::wording::{capitalised, counted};
use reins_script::{Candidate, Code, Columns, Decision, Formula, Problem, Script, Step};
use reins_table::{Column, Table, Tables};

use crate::rules::{self, MARGIN, Rule};
use crate::{lookup, wording};

const MOST_CHOICES: usize = 4;
const MOST_UNASKED_EXAMPLES: usize = 12;
/// For each example. A dearer formula is not suggested unasked.
const CONVINCING: f32 = 24.0;

/// The likeliest formula for a column, to show before it is accepted.
#[derive(Debug, Clone, PartialEq)]
pub struct Suggestion {
    pub formula: Formula,
    /// What it does in words, with an example.
    pub words: String,
    /// The same, but blank on every row that it does not fit.
    pub cautious: Formula,
    /// The step that accepts it.
    pub step: Step,
    /// The row where another example would tell the most.
    pub doubtful_row: Option<usize>,
}

impl Suggestion {
    /// What a cautious formula gives on these rows.
    pub fn cells(table: &Table, cautious: &Formula, rows: &[usize]) -> Vec<Option<String>> {
        let values = rules::cells_at(table, cautious, rows).unwrap_or_default();
        values
            .iter()
            .map(|value| (!value.is_blank()).then(|| value.to_string()))
            .collect()
    }
}

fn unsupported(message: String) -> Problem {
    Problem::new(Code::Unsupported, message)
}

fn examples(column: &Column) -> Result<Vec<(usize, String)>, Problem> {
    let filled = column.text().iter().enumerate().filter_map(|(row, cell)| {
        Some((row, cell.filter(|cell| !cell.trim().is_empty())?.to_owned()))
    });
    let (examples, name): (Vec<_>, _) = (filled.collect(), column.name());
    match examples.len() {
        0 => Err(unsupported(format!(
            "{name} has no example to learn from. Type what one or two of its cells should hold."
        ))),
        count if count == column.len() => {
            Err(unsupported(format!("{name} has no blank cell to fill.")))
        }
        _ => Ok(examples),
    }
}

fn likely_rules(table: &Table, column: &str, examples: &[(usize, String)]) -> Vec<Rule> {
    let mut rules = rules::learn(table, column, false, examples);

    rules.truncate(MOST_CHOICES);
    rules
}

fn nothing_found(column: &str, examples: usize) -> Problem {
    unsupported(format!(
        "No formula within the search's limits gives the {} in {column}. Check for a typing slip, or make the column in two simpler stages.",
        counted(examples, "example")
    ))
}

/// A row that the best rule does not fit although it has cells, or else one on which the rules differ.
fn doubtful_row(table: &Table, rules: &[Rule]) -> Option<usize> {
    let best = rules.first()?;
    let has_cells = |row: usize| {
        best.formula.columns().iter().any(|name| {
            table
                .column(name)
                .is_ok_and(|column| !column.cell(row).is_empty())
        })
    };
    let unfit = best
        .sampled
        .iter()
        .find(|(row, value)| value.is_blank() && has_cells(*row));
    unfit
        .map(|(row, _)| *row)
        .or_else(|| rules::disputed_row(rules))
}

fn fill_step(table: &str, column: &str, formula: Formula) -> Step {
    Step::new(
        table,
        Fill {
            columns: Columns::named([column]),
            with: Filler::Formula(formula),
            ..Fill::default()
        },
    )
}

/// In a column that holds nothing but examples, the formula takes their place, so that they do not
/// go stale when an earlier step changes.
fn accept_step(table: &str, column: &Column, examples: usize, formula: Formula) -> Step {
    if examples > MOST_UNASKED_EXAMPLES || column.root().reading().kind.is_some() {
        return fill_step(table, column.name(), formula);
    }
    let columns = Columns::named([column.name()]);
    Step::new(
        table,
        SetColumns {
            columns,
            formula,
            ..SetColumns::default()
        },
    )
}

/// Unless it was `asked` for, a suggestion is made only for a column that has just been begun, and
/// only if its examples look computed.
pub fn suggest(
    name: &str,
    table: &Table,
    column: &str,
    asked: bool,
) -> Result<Suggestion, Problem> {
    let cells = table.column(column)?;
    if !asked && cells.len() - cells.text().null_count() > MOST_UNASKED_EXAMPLES {
        return Err(unsupported(format!("{column} is mostly filled already.")));
    }
    let examples = examples(cells)?;
    let rules = rules::learn(table, column, false, &examples);
    let convinces =
        |best: &&Rule| asked || !best.is_fixed() && best.cost < CONVINCING * examples.len() as f32;
    let best = rules
        .first()
        .filter(convinces)
        .ok_or_else(|| nothing_found(column, examples.len()))?;
    Ok(Suggestion {
        words: wording::offer(table, best, None),
        formula: best.formula.clone(),
        cautious: best.guarded(),
        step: accept_step(name, cells, examples.len(), best.guarded()),
        doubtful_row: doubtful_row(table, &rules),
    })
}

/// Scripts that fill the blanks of a column, the likeliest first. Rows that a formula does not fit stay blank.
pub fn from_column(tables: &Tables, name: &str, column: &str) -> Result<Vec<Candidate>, Problem> {
    let table = tables.table(name)?;
    let examples = examples(table.column(column)?)?;
    let rules = likely_rules(table, column, &examples);
    let computed = rules
        .iter()
        .zip(wording::offers(table, &rules))
        .map(|(rule, words)| {
            (
                rule.cost,
                capitalised(&words),
                vec![fill_step(name, column, rule.guarded())],
            )
        });
    let found = lookup::from_examples(tables, name, &examples)
        .into_iter()
        .map(|lookup| {
            (
                lookup.cost,
                lookup.label.clone(),
                lookup.fill_steps(name, column),
            )
        });
    let all: Vec<_> = computed
        .chain(found)
        .sorted_by(|a, b| a.0.total_cmp(&b.0))
        .collect();
    let least = all
        .first()
        .ok_or_else(|| nothing_found(column, examples.len()))?
        .0;
    let question = format!("Several rules give your examples in {column}. Which do you mean?");
    let candidate = |(_, choice, steps): (f32, String, Vec<Step>)| Candidate {
        script: Script::new(steps),
        decisions: vec![Decision {
            question: question.clone(),
            choice,
        }],
        ..Candidate::default()
    };
    Ok(all
        .into_iter()
        .filter(|(cost, ..)| *cost <= least + MARGIN)
        .map(candidate)
        .collect())
}
