//! The repairs that a kind of check proposes. They are tried on the tables before one is offered.

use crate::steps::{Action, Dedupe, Filter, SetColumns};
use crate::{Columns, Formula, Function};

/// Steps to add to a script.
#[derive(Debug, Clone)]
pub struct Addition {
    /// How it is offered to the person.
    pub text: String,
    pub actions: Vec<Action>,
    /// It forces values to fit, which counting rows and blanks would not show.
    pub clamps: bool,
}

/// An action to put in the place of a step's own.
#[derive(Debug, Clone)]
pub struct Amendment {
    /// How it is offered to the person.
    pub text: String,
    pub action: Action,
}

impl Addition {
    pub(super) fn new(text: impl Into<String>, action: impl Into<Action>) -> Addition {
        Addition {
            text: text.into(),
            actions: vec![action.into()],
            clamps: false,
        }
    }

    pub(super) fn remove_rows(condition: Formula) -> Addition {
        let filter = Filter {
            remove: true,
            condition,
            ..Default::default()
        };
        Addition::new("Remove those rows", filter)
    }

    pub(super) fn blank_cells(column: &str, condition: Formula) -> Addition {
        let formula = condition.then(Function::If, [Formula::BLANK, Formula::column(column)]);
        Addition::new("Leave those cells blank", set_column(column, formula))
    }

    pub(super) fn dedupe(columns: Columns) -> Addition {
        let dedupe = Dedupe {
            columns,
            ..Default::default()
        };
        Addition::new("Keep the first of each", dedupe)
    }
}

impl Amendment {
    /// Takes any of the structs in `steps` as the action.
    pub fn new(text: impl Into<String>, action: impl Into<Action>) -> Amendment {
        Amendment {
            text: text.into(),
            action: action.into(),
        }
    }
}

pub(super) fn set_column(column: &str, formula: Formula) -> SetColumns {
    SetColumns {
        columns: Columns::named([column]),
        formula,
        ..Default::default()
    }
}
