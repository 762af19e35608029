//! A table that some steps lead to.

use itertools::Itertools;
use reins_script::steps::AddColumn;
use reins_script::wording::unused;
use reins_script::{Action, Formula, Function, Step};
use reins_table::{Table, Tables};

use super::grid::Grid;
use crate::formula::find_conditions;
use crate::{sample, trial};

/// Steps that belong together, such as the three that lay a group's rows side by side.
#[derive(Clone)]
pub struct Move {
    pub steps: Vec<Step>,
    pub cost: f32,
    /// It changes which cells share a row.
    pub reshapes: bool,
    /// The data decides which new columns there are.
    pub widens: bool,
}

#[derive(Clone)]
pub struct State {
    pub name: String,
    pub table: Table,
    pub grid: Grid,
    pub steps: Vec<Step>,
    pub cost: f32,
    pub reshapings: usize,
    /// The columns that another file may lack, or have more of.
    pub unsteady: Vec<String>,
}

impl Move {
    pub fn tidying(steps: Vec<Step>, cost: f32) -> Move {
        Move {
            steps,
            cost,
            reshapes: false,
            widens: false,
        }
    }

    pub fn reshaping(steps: Vec<Step>, cost: f32) -> Move {
        Move {
            reshapes: true,
            ..Move::tidying(steps, cost)
        }
    }

    pub fn widening(steps: Vec<Step>, cost: f32) -> Move {
        Move {
            widens: true,
            ..Move::reshaping(steps, cost)
        }
    }
}

impl State {
    pub fn new(name: &str, table: Table) -> State {
        State {
            name: name.to_owned(),
            grid: Grid::of(&table),
            table,
            steps: Vec::new(),
            cost: 0.0,
            reshapings: 0,
            unsteady: Vec::new(),
        }
    }

    /// A step that makes the next version of the table, even if it usually makes a new one.
    pub fn step(&self, action: impl Into<Action>) -> Step {
        let step = Step::new(&self.name, action);
        if step.into.is_some() {
            step.into_table(&self.name)
        } else {
            step
        }
    }

    pub fn unused_name(&self, wanted: &str) -> String {
        unused(wanted, |name| self.table.position(name).is_some())
    }

    pub fn after(&self, made: &Move, most_cells: usize) -> Option<State> {
        let tables: Tables = [(self.name.as_str(), self.table.clone())]
            .into_iter()
            .collect();
        let table = trial::outcome(&tables, &self.name, &made.steps)
            .filter(|table| (1..=most_cells).contains(&(table.height() * table.width())))?;
        let is_new = |name: &str| self.table.position(name).is_none();
        let renumbered = table.width() == self.table.width() && table.names().all(is_new);
        let unsteady = |(index, name): &(usize, &str)| {
            let inherited = if renumbered {
                self.grid.names[*index].as_str()
            } else {
                name
            };
            made.widens && is_new(name) || self.unsteady.iter().any(|known| known == inherited)
        };
        Some(State {
            name: self.name.clone(),
            grid: Grid::of(&table),
            steps: [&self.steps[..], &made.steps].concat(),
            cost: self.cost + made.cost,
            reshapings: self.reshapings + usize::from(made.reshapes),
            unsteady: table
                .names()
                .enumerate()
                .filter(unsteady)
                .map(|(_, name)| name.to_owned())
                .collect(),
            table,
        })
    }

    /// The cheapest condition that holds on the rows `yes` and not on the rows `no`.
    pub fn condition(&self, yes: &[usize], no: &[usize]) -> Option<(Formula, f32)> {
        let rows = [yes, no].concat();
        let cost = |name: &str| {
            if self.unsteady.iter().any(|known| known == name) {
                1.0
            } else {
                0.0
            }
        };
        let sources = self
            .table
            .columns()
            .iter()
            .take(24)
            .map(|column| sample::source(column, &rows, cost(column.name())))
            .collect_vec();
        let found = find_conditions(
            &sources,
            &(0..yes.len()).collect_vec(),
            &(yes.len()..rows.len()).collect_vec(),
        );
        // The layout of a file comes back next month; the words and numbers of a row or two do not.
        let names_content = |formula: &Formula| matches!(formula, Formula::Call(function, arguments) if *function != Function::RegexMatch && arguments.iter().any(|argument| matches!(argument, Formula::Value(value) if value.as_text().contains(char::is_alphanumeric))));
        let rated = found.into_iter().map(|term| {
            (
                term.cost
                    + if names_content(&term.formula) {
                        3.0 / yes.len() as f32
                    } else {
                        0.0
                    },
                term.formula,
            )
        });
        rated
            .min_by(|a, b| a.0.total_cmp(&b.0))
            .map(|(cost, formula)| (formula, cost))
    }
}

pub fn add_column(state: &State, name: &str, formula: Formula, per: &[String]) -> Step {
    state.step(AddColumn {
        name: name.to_owned(),
        formula,
        per: per.to_vec(),
        ..AddColumn::default()
    })
}

pub fn row_number() -> Formula {
    Formula::call(Function::Row, [])
}
