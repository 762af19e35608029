//! Comparisons with arithmetic on either side.

use reins_script::{Formula, Function};

use super::Window;
use super::atom::{Atom, Test};
use super::compare::{BEFORE_OPERAND, mirrored};
use super::operand::{Operand, number};
use crate::clause::Clause;
use crate::expression::{changed, skipping_blanks};
use crate::sense::Sense::*;

impl<'a> Clause<'a> {
    /// A calculation on numbers that starts at this term, and where it ends.
    pub(super) fn arithmetic(&mut self, at: usize) -> Option<(Formula, usize)> {
        self.attempt(|c| {
            let (formula, end) = c.expression(at)?;
            let has = |senses| (at..end).any(|at| c.term(at).is_any(senses));
            // "Over" and "less than" compare here.
            let compares = has(&[Than, Above]);
            let computes =
                has(&[Plus, Minus, Times, Over, Double, Halve]) || c.percent_at(at).is_some();
            let columns = formula.columns();
            let is_numeric = columns.iter().all(|name| {
                c.sheet()
                    .column(name)
                    .is_some_and(|column| column.is_measure())
            });
            (computes && !compares && is_numeric && !columns.is_empty())
                .then(|| (skipping_blanks(formula.clone()), end))
        })
    }

    /// "Salary plus bonus is over 60000".
    pub(super) fn computed(&mut self, at: usize, _: &Window<'a>) -> Option<Atom<'a>> {
        self.is_operator(self.next(at)).then_some(())?;
        let (key, end) = self.arithmetic(at)?;
        let word = self.skip(end, &[Is]);
        let function = self.meaning(word, BEFORE_OPERAND)?;
        self.mark(word);
        let (limit, _) = self.expression(self.skip(word + 1, &[Of, To]))?;
        let column = self.sheet().column(key.columns().first()?)?;
        Some(Atom::new(column, Test::Other(key.then(function, [limit]))))
    }

    /// "At least 5 more than Autumn", "10% below the average".
    pub(super) fn margin(&mut self, at: usize, window: &Window<'a>) -> Option<Atom<'a>> {
        let stated = self
            .meaning(at, BEFORE_OPERAND)
            .filter(|_| !self.is_name(at));
        let start = if stated.is_some() { self.next(at) } else { at };
        let percent = self.percent_at(start);
        let amount = percent.or(self.term(start).number())?;
        let side = start + 1 + usize::from(self.is(start + 1, Unit));
        let sign = self
            .meaning(side, &[(Above, Function::Add), (Below, Function::Subtract)])
            .filter(|_| window.range.contains(&side))?;
        let (base, end) = self.take_operand(self.next(side))?;
        let is_number = matches!(base, Operand::Summary(_))
            || matches!(base, Operand::Column(other) if other.is_number());
        is_number.then_some(())?;
        let column = self.compared(&base, &(at..end), &window.range, window.usual)?;
        self.mark_all(at..end);
        let options = [
            ("At least that much", Function::GreaterOrEqual),
            ("Exactly that much", Function::Equal),
        ];
        let function = stated.or_else(|| self.choose("How large is the difference?", options))?;
        let function = if sign == Function::Subtract {
            mirrored(function)
        } else {
            function
        };
        let bounds = self.bounds(&base, column)?;
        let limit = changed(bounds.low, sign, number(amount), percent);
        Some(Atom::new(
            column,
            Test::Compare(function, bounds.key, limit),
        ))
    }
}
