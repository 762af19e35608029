//! Turns a value into a formula.

mod arithmetic;
mod dates;
mod labels;
mod names;
mod patterns;
mod text;
mod totals;

use std::rc::Rc;

use reins_intent::{Kind, Node};
use reins_script::{Formula, Function, Order};

pub(super) use self::arithmetic::Precision;
pub(super) use self::patterns::date_pattern;
use super::columns::Want;
use super::{Lowering, column_nodes};
use crate::literal::{Quantity, number_formula};
use crate::period::live_today;
use crate::profile::{Nature, Profile};
use crate::refusal::{Failure, Lowered};

/// A formula, with what is known of its values.
#[derive(Clone)]
pub(crate) struct Term {
    pub formula: Formula,
    pub nature: Nature,
    /// If it is a column as it stands.
    pub column: Option<Rc<Profile>>,
    /// What a computed number counts, such as "day" or "%".
    pub unit: Option<String>,
}

impl Term {
    pub fn of(column: &Rc<Profile>) -> Term {
        Term {
            column: Some(Rc::clone(column)),
            ..Term::new(column.cell(), column.nature)
        }
    }

    pub fn is_percent(&self) -> bool {
        self.column
            .as_ref()
            .is_some_and(|column| column.is_percent())
    }

    fn new(formula: Formula, nature: Nature) -> Term {
        Term {
            formula,
            nature,
            column: None,
            unit: None,
        }
    }

    fn number(formula: Formula) -> Term {
        Term::new(formula, Nature::Number)
    }

    fn text(formula: Formula) -> Term {
        Term::new(formula, Nature::Text)
    }

    fn counting(formula: Formula, unit: &str) -> Term {
        Term {
            unit: Some(unit.to_owned()),
            ..Term::number(formula)
        }
    }
}

impl Lowering<'_> {
    pub fn value(&mut self, node: &Node, want: Want) -> Lowered<Term> {
        use Kind::*;
        if node.kind.class() == "Column" || node.kind == This {
            return self.column(node, want).map(|column| Term::of(&column));
        }
        match node.kind {
            Val => Ok(
                match Quantity::read(&node.text)
                    .filter(|quantity| quantity.unit().is_none() && !self.is_quoted(node))
                {
                    Some(quantity) => Term::number(number_formula(quantity.as_factor())),
                    None => Term::text(reins_script::Formula::value(self.literal(node).as_str())),
                },
            ),
            EmptyCell => Ok(Term::text(reins_script::Formula::BLANK)),
            Zero => Ok(Term::number(reins_script::Formula::count(0))),
            Today => Ok(Term::new(live_today().formula(), Nature::Date)),
            PValue => Ok(Term::number(reins_script::Formula::column("p_value"))),
            Blanks => Ok(Term::number(reins_script::Formula::call(
                Function::BlankCount,
                self.blank_cells(node)?,
            ))),
            Formula | Plus | Minus | Times | Over | Power | Negated | MadeNegative | Abs | Sqrt
            | Log | Log10 | ZScore | Rescaled | AtMost | AtLeast | Percent | PercentChange
            | Rounded | InUnit | AsNumber | AsWhole | AsFraction => self.arithmetic(node),
            Elapsed | DatePart | AsDate => self.date_value(node),
            Formatted => self.formatted(node),
            If | Flag | Coalesce | Bands | AsYesNo => self.label(node),
            RowNumber | Rank | RunningTotal | Previous | Next | MovingMean | MovingSum | Share => {
                self.over_rows(node)
            }
            _ if node.kind.class() == "Total" => self.total(node),
            _ => self.text_value(node),
        }
    }

    pub fn number(&mut self, node: &Node) -> Lowered<Formula> {
        if node.kind == Kind::Val {
            return Ok(number_formula(
                Quantity::read(&node.text)
                    .ok_or(Failure::Misread)?
                    .as_factor(),
            ));
        }
        self.number_term(node).map(|term| term.formula)
    }

    fn number_term(&mut self, node: &Node) -> Lowered<Term> {
        let term = self.value(node, Profile::is_number)?;
        let is_empty = term
            .column
            .as_ref()
            .is_some_and(|column| column.cells.is_empty());
        match &term.column {
            // Times such as 7:30 count as durations.
            _ if term.nature.is_number() || term.nature == Nature::Time || is_empty => Ok(term),
            Some(column) if column.is_flag() => Ok(Term::number(
                column
                    .cell()
                    .then(Function::Text, [])
                    .then(Function::YesNo, [])
                    .then(Function::N, []),
            )),
            // The checker says which cells are in the way, and offers to convert them.
            Some(column) if column.is_text() && column.has_numbers() => Ok(term),
            Some(column) => Err(Failure::Unsuited(format!(
                "{} does not hold numbers, so that cannot be computed.",
                column.name
            ))),
            None => Err(Failure::Misread),
        }
    }

    pub fn date(&mut self, node: &Node) -> Lowered<Formula> {
        if node.kind == Kind::Val {
            return self.day_of(node);
        }
        let term = self.value(node, Profile::is_date)?;
        if !term.nature.is_date() && term.nature != Nature::Time {
            return Err(term.column.map_or(Failure::Misread, |column| {
                Failure::Unsuited(format!("{} does not hold dates.", column.name))
            }));
        }
        self.readable(&term)
    }

    /// A literal stays text, though it may look like a number.
    pub fn text(&mut self, node: &Node) -> Lowered<Formula> {
        if node.kind == Kind::Val {
            return Ok(Formula::value(self.sign_or_text(node).as_str()));
        }
        let term = self.value(node, Profile::is_text)?;
        Ok(term.column.map_or(term.formula, |column| column.cell()))
    }

    /// Dates that are still text are read in the order that the person picks.
    pub fn readable(&mut self, term: &Term) -> Lowered<Formula> {
        let Some(column) = term
            .column
            .as_ref()
            .filter(|column| column.nature == Nature::DateText)
        else {
            return Ok(term.formula.clone());
        };
        let orders = [("Day first", "DMY"), ("Month first", "MDY")];
        let order = match column.column.text_order() {
            Order::Date | Order::DayFirst => "DMY",
            Order::MonthFirst => "MDY",
            _ => self.choose(
                &format!("Does the day or the month come first in {}?", column.name),
                orders,
            )?,
        };
        Ok(column
            .cell()
            .then(Function::DateValue, [Formula::value(order)]))
    }

    /// The cells whose blanks are counted. None stands for the whole row.
    pub fn blank_cells(&mut self, node: &Node) -> Lowered<Vec<Formula>> {
        if column_nodes(node)
            .iter()
            .all(|column| matches!(column.kind, Kind::Unsaid | Kind::AllCols))
        {
            return Ok(Vec::new());
        }
        Ok(self
            .selection(node, Profile::any)?
            .columns
            .iter()
            .map(|column| column.cell())
            .collect())
    }
}
