//! Learns a formula from examples. Pieces of the results are found among the texts, numbers and
//! dates of a row, and chained together; where one chain cannot serve all the examples, a condition
//! chooses among several. Every list that the search goes through has a fixed length, which is its
//! budget: the same task always gives the same formulas.

mod arithmetic;
mod branches;
mod chain;
mod conditions;
mod cuts;
mod dates;
mod fit;
mod moments;
mod numbers;
mod rewrites;
mod task;
mod term;
mod text;
mod tokens;

use itertools::Itertools;
use reins_script::{Formula, Value};

pub use conditions::separating;
pub use task::{Source, Task};
pub use term::Term;
pub use tokens::{separators, shape, words};

use task::Goal;

/// Above this cost, a deeper search or a condition may well do better.
const DOUBTFUL: f32 = 14.0;
const LONGEST_RESULT: usize = 2000;
const MOST_PROGRAMS: usize = 8;

#[derive(Debug, Clone)]
pub struct Program {
    /// Its values are blank on the rows that it does not fit.
    pub term: Term,
    /// The conditions that a row must meet for the formula to mean anything there.
    pub needs: Vec<Term>,
}

impl Program {
    fn new(mut term: Term, needs: Vec<Term>) -> Program {
        for (row, value) in term.values.iter_mut().enumerate() {
            if !needs.iter().all(|need| need.values[row].is_true()) {
                *value = Value::Blank;
            }
        }
        Program { term, needs }
    }

    pub fn is_fixed(&self) -> bool {
        matches!(self.term.formula, Formula::Value(_))
    }
}

/// The formulas that give the task's results and differ on its other rows, the likeliest first.
pub fn learn(task: &Task) -> Vec<Program> {
    let examples = task.outputs.len();
    if examples == 0
        || task
            .outputs
            .iter()
            .any(|output| output.len() > LONGEST_RESULT)
    {
        return Vec::new();
    }
    let goal = Goal::new(
        task,
        (0..examples).collect(),
        (examples..task.height).collect(),
    );
    let doubtful =
        |programs: &[Program]| programs.iter().all(|program| program.term.cost > DOUBTFUL);
    let mut programs = straight(&goal, false);
    if doubtful(&programs) {
        programs.extend(straight(&goal, true));
    }
    if doubtful(&programs) && examples > 1 {
        programs.extend(branches::conditional(task));
    }
    programs.extend(branches::mappings(task));
    programs.retain(|program| {
        program
            .term
            .values
            .iter()
            .zip(&task.outputs)
            .all(|(value, output)| task.shown(value) == *output)
    });
    programs.sort_by(|a, b| a.term.cost.total_cmp(&b.term.cost));
    programs
        .into_iter()
        .unique_by(|program| program.term.behaviour())
        .take(MOST_PROGRAMS)
        .collect()
}

/// The formulas without a condition.
fn straight(goal: &Goal<'_>, deep: bool) -> Vec<Program> {
    let moments = moments::moments(goal);
    let mut pieces = text::pieces(goal, deep);
    pieces.extend(dates::pieces(goal, &moments));
    pieces.extend(numbers::pieces(goal, dates::numbers(goal, &moments)));
    let mut programs = chain::programs(goal, pieces);
    programs.sort_by(|a, b| a.term.cost.total_cmp(&b.term.cost));
    programs
}
