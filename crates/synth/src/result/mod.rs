//! A table from its result: a best-first search over reshaping steps, as in Foofah. Every step is
//! run by the engine, so a script that is found does give the result.

mod alignment;
mod distance;
mod finish;
mod grid;
mod grouping;
mod leaders;
mod reshaping;
mod state;
mod tidying;

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::rc::Rc;

use itertools::Itertools;
use reins_script::{Candidate, Code, Decision, Problem, Script};
use reins_table::{Table, Tables};

use alignment::{Alignment, align};
use distance::Heuristic;
use grid::{Grid, Target};
use state::{Move, State};

use crate::trial::{agrees, outcome};

/// The budget: how many moves are tried, how many tables are finished, and how many of those by formulas.
const MOST_MOVES: usize = 5000;
/// No reshaping makes new words, so a result that has them gets a short search.
const MOST_MOVES_TO_NEW_WORDS: usize = 200;
/// The cells of all the tables that moves make, and of those made once some script has been found.
const MOST_CELLS_MADE: usize = 5_000_000;
const MOST_CELLS_ONCE_FOUND: usize = 250_000;
const MOST_FINISHES: usize = 60;
const MOST_FORMULA_SEARCHES: usize = 5;
/// Of a larger table, the search sees only the start.
const MOST_ROWS: usize = 400;
const MOST_CELLS: usize = 6000;
const ROWS_OF_A_START: usize = 8;
const MOST_COLUMNS: usize = 200;

enum Job {
    Tidy(Rc<State>),
    Reshape(Rc<State>),
    Finish(Rc<State>, Alignment),
    /// Scripts that give the result, cheapest first.
    Done(Vec<Script>),
}

struct Search<'a> {
    tables: &'a Tables,
    after: &'a Table,
    target: &'a Target,
    yardstick: Heuristic<'a>,
    /// By hundredths of the estimated cost, and then the latest first.
    queue: BTreeMap<(u32, Reverse<usize>), Job>,
    seen: foldhash::HashMap<u64, f32>,
    queued: usize,
    moves_left: usize,
    cells_left: usize,
    finishes: usize,
    formula_searches: usize,
}

/// Scripts that turn a table into `after`, which may show only the first rows of the result.
pub fn from_result(tables: &Tables, name: &str, after: &Table) -> Result<Vec<Candidate>, Problem> {
    let table = tables.table(name)?;
    let unsupported = |message: &str| Problem::new(Code::Unsupported, message);
    if table.height() == 0 || after.height() == 0 || table.width() == 0 {
        return Err(unsupported(
            "Learning from a result needs rows in both tables. Give a header and a few rows of what should come out.",
        ));
    } else if table.width().max(after.width()) > MOST_COLUMNS {
        return Err(unsupported(
            "Learning from a result works on tables of up to 200 columns.",
        ));
    }
    let seen = table.head(MOST_ROWS.min(MOST_CELLS / table.width()));
    let is_start = seen.height() < table.height();
    if is_start
        && after.height() < table.height()
        && let Some(scripts) = leaders::sort_scripts(name, table, after)
    {
        return Ok(candidates(&scripts));
    }
    let start = State::new(name, seen);
    let target = Target::new(
        &start.grid,
        Grid::of(&after.head(if is_start {
            ROWS_OF_A_START
        } else {
            MOST_CELLS
        })),
        is_start,
    );
    let moves_left = if target.is_foreign_to(&start.grid) {
        MOST_MOVES_TO_NEW_WORDS
    } else {
        MOST_MOVES
    };
    let mut search = Search {
        tables,
        after,
        target: &target,
        yardstick: Heuristic::new(&target),
        queue: BTreeMap::new(),
        seen: foldhash::HashMap::default(),
        queued: 0,
        moves_left,
        cells_left: MOST_CELLS_MADE,
        finishes: 0,
        formula_searches: 0,
    };
    let scripts = search.run(start).ok_or_else(|| {
        unsupported("No steps within the search's limits give this result. Check that its cells are spelled as in the table, or show a result that is one stage closer.")
    })?;
    if scripts[0].steps.is_empty() {
        return Err(unsupported(
            "The table already starts like this result, so there is nothing to learn.",
        ));
    }
    Ok(candidates(&scripts))
}

/// The scripts differ in what becomes of the rows that the result does not show.
fn candidates(scripts: &[Script]) -> Vec<Candidate> {
    let several = scripts.len() > 1;
    let decision = |script: &Script| {
        let own = script
            .steps
            .iter()
            .filter(|step| !scripts.iter().all(|other| other.steps.contains(step)))
            .map(|step| step.sentence().text)
            .join(" ");
        let choice = if own.is_empty() {
            "Keep them: the result shows only the first rows".to_owned()
        } else {
            own
        };
        Decision {
            question:
                "The table has more rows than your result accounts for. What should happen to them?"
                    .to_owned(),
            choice,
        }
    };
    scripts
        .iter()
        .map(|script| Candidate {
            script: script.clone(),
            decisions: several.then(|| decision(script)).into_iter().collect(),
            ..Candidate::default()
        })
        .collect()
}

impl Search<'_> {
    fn run(&mut self, start: State) -> Option<Vec<Script>> {
        self.reach(start);
        loop {
            match self.queue.pop_first()?.1 {
                Job::Done(scripts) => return Some(scripts),
                Job::Tidy(state) => self.expand(&state, tidying::moves),
                Job::Reshape(state) => self.expand(&state, reshaping::moves),
                Job::Finish(state, alignment) => self.finish(&state, &alignment),
            }
        }
    }

    fn push(&mut self, cost: f32, job: Job) {
        self.queued += 1;
        self.queue
            .insert(((100.0 * cost) as u32, Reverse(self.queued)), job);
    }

    fn reach(&mut self, state: State) {
        let known = self
            .seen
            .entry(state.grid.fingerprint())
            .or_insert(f32::MAX);
        if *known <= state.cost || self.target.is_lost_in(&state.grid) {
            return;
        }
        *known = state.cost;
        let state = Rc::new(state);
        if let Some(alignment) = align(&state.grid, &self.target.grid) {
            self.push(
                state.cost + finish::estimate(&state, self.target, &alignment).0,
                Job::Finish(Rc::clone(&state), alignment),
            );
        }
        // One reshaping can close any distance, so that says little about a table before its first.
        let distance = self.yardstick.distance(&state.grid);
        let cost = state.cost + 5.0 * self.target.missing_share(&state.grid);
        let (tidying, reshaping) = [(0.3, 0.1), (0.35, 0.35), (1.0, 0.9)][state.reshapings.min(2)];
        self.push(
            cost + 1.0 + tidying * distance,
            Job::Tidy(Rc::clone(&state)),
        );
        self.push(cost + 2.0 + reshaping * distance, Job::Reshape(state));
    }

    fn expand(&mut self, state: &State, moves: fn(&State, &Target) -> Vec<Move>) {
        if self.moves_left == 0 || self.cells_left == 0 {
            return;
        }
        for made in moves(state, self.target) {
            self.moves_left = self.moves_left.saturating_sub(1);
            if let Some(next) = state.after(&made, 4 * MOST_CELLS) {
                let cells = next.grid.height() * next.grid.width();
                self.cells_left = self.cells_left.saturating_sub(cells);
                self.reach(next);
            }
        }
    }

    fn finish(&mut self, state: &State, alignment: &Alignment) {
        let computes = finish::estimate(state, self.target, alignment).1;
        if self.finishes >= MOST_FINISHES
            || computes && self.formula_searches >= MOST_FORMULA_SEARCHES
        {
            return;
        }
        self.finishes += 1;
        self.formula_searches += usize::from(computes);
        let moves = finish::moves(state, self.target, alignment)
            .into_iter()
            .sorted_by(|a, b| a.cost.total_cmp(&b.cost));
        let scripts = moves.map(|made| {
            (
                state.cost + made.cost,
                Script::new([&state.steps[..], &made.steps].concat()),
            )
        });
        let (costs, scripts): (Vec<f32>, Vec<Script>) = scripts
            .filter(|(_, script)| self.gives_result(&state.name, script))
            .unzip();
        if let Some(cost) = costs.first() {
            self.cells_left = self.cells_left.min(MOST_CELLS_ONCE_FOUND);
            self.push(*cost, Job::Done(scripts));
        }
    }

    /// Whether the whole table comes out starting with the rows that were shown.
    fn gives_result(&self, name: &str, script: &Script) -> bool {
        let Some(result) = outcome(self.tables, name, &script.steps) else {
            return false;
        };
        let same = |(own, wanted): (&reins_table::Column, &reins_table::Column)| {
            (0..wanted.len()).all(|row| agrees(&own.cell(row), &wanted.cell(row)))
        };
        result.width() == self.after.width()
            && result.height() >= self.after.height()
            && result.columns().iter().zip(self.after.columns()).all(same)
    }
}
