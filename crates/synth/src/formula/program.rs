//! A learned formula, with the rows that it applies to.

use reins_script::{Formula, Value};

use super::term::Term;

#[derive(Debug, Clone)]
pub struct Program {
    /// Its values are blank on the rows that it does not fit.
    pub term: Term,
    /// The conditions that a row must meet for the formula to mean anything there.
    pub needs: Vec<Term>,
}

impl Program {
    pub(super) fn new(mut term: Term, needs: Vec<Term>) -> Program {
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
