//! Learns a formula from examples. Pieces of the results are found among the texts, numbers and
//! dates of a row, and chained together; where one chain cannot serve all the examples, a condition
//! chooses among several. Every list that the search goes through has a fixed length, which is its
//! budget: the same task always gives the same formulas.

mod arithmetic;
mod bands;
mod branches;
mod calendars;
mod chain;
mod conditions;
mod cuts;
mod dates;
mod fit;
mod moments;
mod numbers;
mod program;
mod rewrites;
mod task;
mod term;
mod text;
mod tokens;
mod written;

use itertools::Itertools;

pub use conditions::find_conditions;
pub use cuts::NUMBER;
pub use program::Program;
pub use task::{Source, Task};
pub use term::Term;
pub use tokens::{separators, shape, words};

use chain::learn_unbranched;
use task::Goal;

/// Above this cost, a deeper search or a condition may well do better.
const DOUBTFUL: f32 = 14.0;
const LONGEST_RESULT: usize = 2000;
const MOST_PROGRAMS: usize = 8;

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
    let mut programs = learn_unbranched(&goal, false);
    if doubtful(&programs) {
        programs.extend(learn_unbranched(&goal, true));
    }
    if doubtful(&programs) && examples > 1 {
        programs.extend(branches::learn_conditional(task));
    }
    programs.extend(branches::mappings(task));
    programs.extend(bands::learn_bands(task));
    programs.retain(|program| {
        program
            .term
            .values
            .iter()
            .zip(&task.outputs)
            .all(|(value, output)| task.as_output(value) == *output)
    });
    programs.sort_by(|a, b| a.term.cost.total_cmp(&b.term.cost));
    programs
        .into_iter()
        .unique_by(|program| program.term.behaviour())
        .take(MOST_PROGRAMS)
        .collect()
}
