//! Arithmetic in words and symbols: "qty x price", "the difference between a and b", "10% of cost".

use itertools::Itertools;
use reins_script::{Formula, Function};
use rust_decimal::Decimal;

use crate::clause::{Clause, NOWHERE};
use crate::condition::number;
use crate::profile::Profile;
use crate::sense::Sense::{self, *};
use crate::token::Literal;

/// A formula, and the term after its last.
type Parsed = Option<(Formula, usize)>;

const LEVELS: [&[(Sense, Function)]; 3] = [
    &[(Plus, Function::Add), (Minus, Function::Subtract)],
    &[(Times, Function::Multiply), (Over, Function::Divide)],
    &[(Power, Function::Caret)],
];
const MOST_DEPTH: usize = 12;
const ACROSS: &[(Sense, Function)] = &[
    (Sum, Function::Sum),
    (Mean, Function::Average),
    (Median, Function::Median),
    (Most, Function::Max),
    (Least, Function::Min),
    (Newest, Function::Max),
    (Oldest, Function::Min),
];

impl<'a> Clause<'a> {
    /// The first calculation in the range that does something to a column.
    pub fn calculation(&mut self, range: std::ops::Range<usize>) -> Option<Formula> {
        let computes = |formula: &Formula| {
            matches!(formula, Formula::Call(function, _) if *function != Function::NumberIn)
                && !formula.columns().is_empty()
        };
        range.into_iter().find_map(|at| {
            self.attempt(|c| {
                c.expression(at)
                    .map(|(formula, _)| formula)
                    .filter(computes)
            })
        })
    }

    /// Whether the term is a sign of arithmetic between two numbers, as "plus" may be.
    pub fn is_operator(&self, at: usize) -> bool {
        let is_number = |at: usize| {
            self.is_name(at) && self.linked(at).iter().any(|column| column.is_measure())
        };
        let after = self.skip(at + 1, &[Sum, Mean, Of]);
        self.term(at).is_any(&[Plus, Minus, Times, Over])
            && !self.term(at + 1).is(Than)
            && is_number(self.skip_back(at, &[ColumnWord]))
            && is_number(after)
    }

    pub fn expression(&mut self, at: usize) -> Parsed {
        self.infix(at, 0, 0)
    }

    fn infix(&mut self, at: usize, level: usize, depth: usize) -> Parsed {
        let Some(operators) = LEVELS.get(level) else {
            return self.operand(at, depth);
        };
        let (mut left, mut end) = self.infix(at, level + 1, depth)?;
        loop {
            let joint = self.skip(end, &[ColumnWord, CellWord]);
            // "over" and "x" are skipped as fillers elsewhere.
            let joint = if self.is_any(end, &[Over]) {
                end
            } else {
                joint
            };
            let Some(operator) = self
                .meaning(joint, operators)
                .filter(|_| self.is_free(joint))
            else {
                break;
            };
            // In "take 1 off each fine over 4" it is a limit.
            if self.term(joint).word == "over"
                && self.term(joint + 1).number().is_some()
                && !self.says(&[Equals])
            {
                break;
            }
            let percent = self
                .percent_at(self.next(joint))
                .filter(|_| level == 0 && !self.is(self.next(joint) + 1, Of));
            let Some((right, after)) = self.attempt(|c| c.infix(c.next(joint), level + 1, depth))
            else {
                break;
            };
            self.mark(joint);
            left = match percent {
                Some(_) => changed(left, operator, right, percent),
                // "35 per hour" is a rate.
                None if self.term(joint).word == "per" && left.columns().is_empty() => {
                    left.then(Function::Multiply, [right])
                }
                None => left.then(operator, [right]),
            };
            end = after;
        }
        Some((left, end))
    }

    pub fn percent_at(&self, at: usize) -> Option<Decimal> {
        match self.term(at).literal()? {
            Literal::Percent(percent) => Some((percent / Decimal::ONE_HUNDRED).normalize()),
            _ => None,
        }
    }

    fn operand(&mut self, at: usize, depth: usize) -> Parsed {
        if !self.is_free(at) || depth > MOST_DEPTH {
            return None;
        }
        let (formula, end) = self
            .attempt(|c| c.prefixed(at, depth + 1))
            .or_else(|| self.simple(at, depth + 1))?;
        if self.take_at(end, &[Squared]) {
            return Some((formula.then(Function::Caret, [Formula::count(2)]), end + 1));
        }
        let share = self.skip(end, &[As, ColumnWord]);
        if self.is(share, Share)
            && share > end
            && let Some((whole, end)) =
                self.attempt(|c| c.operand(c.skip(share + 1, &[Of]), depth + 1))
        {
            self.mark(share);
            let is_percent = self.term(share).word.starts_with("pe") || self.term(share).mark;
            let ratio = formula.then(Function::Divide, [whole]);
            return Some((
                if is_percent {
                    ratio.then(Function::Multiply, [Formula::count(100)])
                } else {
                    ratio
                },
                end,
            ));
        }
        Some((formula, end))
    }

    fn simple(&mut self, at: usize, depth: usize) -> Parsed {
        if self.is(at, Open) {
            let (inner, end) = self.infix(self.next(at), 0, depth)?;
            return self.is(end, Close).then_some((inner, end + 1));
        }
        if let Some(share) = self.percent_at(at) {
            self.mark(at);
            let whole = (self.is(at + 1, Of)
                || self.term(at).word == "half" && self.is(at + 1, Article))
            .then(|| self.attempt(|c| c.operand(c.next(at + 1), depth)))
            .flatten();
            return Some(whole.map_or((number(share), at + 1), |(whole, end)| {
                (whole.then(Function::Multiply, [number(share)]), end)
            }));
        }
        if let Some(value) = self.term(at).number().filter(|_| !self.is_name(at)) {
            self.mark(at);
            let has_unit = !self.is_name(at + 1)
                && !self.is_any(at + 1, &[Times, Week, Month, Year, Hour, Minute])
                && self.take_at(at + 1, &[Unit]);
            return Some((number(value), at + 1 + usize::from(has_unit)));
        }
        let at = if self.is_own_table(at) && self.is_column(at + 1) {
            at + 1
        } else {
            at
        };
        if self.is(at, It) && !self.is_column(at + 1) && !self.can_name(at + 1, Profile::is_number)
        {
            return self
                .implied(Profile::is_number)
                .into_iter()
                .exactly_one()
                .ok()
                .map(|column| (column.value(), at + 1));
        }
        let at = if self.is(at, It) { at + 1 } else { at };
        let column = (!self.term(at).is_grammar() || self.is_name(at))
            .then(|| self.column_at(at, Profile::is_ordered))??;
        let in_unit = self.is(at + 1, In)
            && self.is(at + 2, Unit)
            && self
                .linked(at + 2)
                .iter()
                .any(|unit| unit.name == column.name);
        Some((
            if column.is_date() {
                self.dates(column)?
            } else {
                column.value()
            },
            at + if in_unit { 3 } else { 1 },
        ))
    }

    /// Two operands with one of these words between them.
    fn pair(
        &mut self,
        at: usize,
        joints: &[Sense],
        depth: usize,
    ) -> Option<(Formula, Formula, usize)> {
        let (first, end) =
            self.operand(self.skip(at + 1, &[Of, Between, Origin, All, Each]), depth)?;
        let joint = self.skip(end, &[ColumnWord, CellWord]);
        self.take_at(joint, joints).then_some(())?;
        self.take_at(self.next(at), &[Between]);
        let (second, end) = self.operand(self.skip(joint + 1, &[Each, All]), depth)?;
        Some((first, second, end))
    }

    /// Forms in which the operation comes first.
    fn prefixed(&mut self, at: usize, depth: usize) -> Parsed {
        let term = self.term(at);
        if self.is_name(at) && !self.is_column(self.skip(at + 1, &[Of])) {
            return None;
        }
        self.mark(at);
        let one = |c: &mut Clause<'a>| c.operand(c.skip(at + 1, &[Of, All, Each]), depth);
        if let Some(function) =
            self.meaning(at, &[(Root, Function::Sqrt), (Absolute, Function::Abs)])
        {
            return one(self).map(|(inner, end)| (inner.then(function, []), end));
        }
        if let Some(function) = self.meaning(
            at,
            &[(Double, Function::Multiply), (Halve, Function::Divide)],
        ) {
            return one(self).map(|(inner, end)| (inner.then(function, [Formula::count(2)]), end));
        }
        if let Some(sign) = self.meaning(
            at,
            &[(Increase, Function::Add), (Decrease, Function::Subtract)],
        ) {
            let (amount, by, end) = self.pair(at, &[By], depth)?;
            return Some((changed(amount, sign, by, self.percent_at(end - 1)), end));
        }
        if term.is(Share) && self.is_any(at + 1, &[Difference, Increase, Decrease]) {
            return self.percent_change(at + 1, depth);
        }
        if term.is(Multiply) {
            return self
                .pair(at, &[By, And, With, Times], depth)
                .map(|(a, b, end)| (a.then(Function::Multiply, [b]), end));
        }
        if term.is(Divide) {
            let (a, b, end) = self.pair(at, &[By, To, And, Over], depth)?;
            // "Divide 4 into 12" is 3, and "divide the cost into 4" a quarter of it.
            let is_inverse =
                !b.columns().is_empty() && (at..end).any(|at| self.term(at).is(Inward));
            let (a, b) = if is_inverse { (b, a) } else { (a, b) };
            return Some((a.then(Function::Divide, [b]), end));
        }
        if term.is_any(&[Subtract, Take]) {
            let percent = self
                .percent_at(self.next(at))
                .filter(|_| !self.is(self.next(at) + 1, Of));
            return self
                .pair(at, &[Origin], depth)
                .map(|(a, b, end)| (changed(b, Function::Subtract, a, percent), end));
        }
        if term.is(Difference) {
            return self.difference(at, depth);
        }
        let percent = self.percent_at(self.next(at));
        if term.is(Add)
            && let Some((a, b, end)) = self.attempt(|c| c.pair(at, &[To], depth))
        {
            return Some((changed(b, Function::Add, a, percent), end));
        }
        let function = self
            .meaning(at, ACROSS)
            .or((term.is(Add) && self.is_column(self.skip(at + 1, &[All])))
                .then_some(Function::Sum))?;
        let columns = self.across(
            at,
            matches!(function, Function::Median | Function::Max | Function::Min),
        )?;
        let end = self
            .all()
            .rfind(|place| !self.is_free(*place) && *place >= at && self.fit(*place).is_some())
            .unwrap_or(at + 1)
            + 1;
        Some((
            Formula::call(function, columns.iter().map(|column| column.value())),
            end,
        ))
    }

    /// "The percent change from a to b".
    fn percent_change(&mut self, at: usize, depth: usize) -> Parsed {
        self.mark(at);
        let is_from = self.is(self.next(at), Origin);
        let (a, b, end) = self.pair(at, &[And, To, Against], depth)?;
        let options = [
            (format!("From {a} to {b}"), false),
            (format!("From {b} to {a}"), true),
        ];
        let (old, new) = if is_from || !self.choose("Which way round is the change?", options)? {
            (a, b)
        } else {
            (b, a)
        };
        let change = if self.term(at).is(Decrease) {
            old.clone().then(Function::Subtract, [new])
        } else {
            new.then(Function::Subtract, [old.clone()])
        };
        Some((
            change
                .then(Function::Divide, [old])
                .then(Function::Multiply, [Formula::count(100)]),
            end,
        ))
    }

    fn difference(&mut self, at: usize, depth: usize) -> Parsed {
        let from = self.is(self.next(at), Origin);
        let (a, b, end) = self.pair(at, &[And, To, Against], depth)?;
        let options = [
            (
                format!("{a} - {b}"),
                a.clone().then(Function::Subtract, [b.clone()]),
            ),
            (format!("{b} - {a}"), b.then(Function::Subtract, [a])),
        ];
        let formula = if from {
            options[1].1.clone()
        } else {
            self.choose("Which way round should the difference be?", options)?
        };
        Some((formula, end))
    }

    /// The columns of one row that a sum or the like goes across.
    fn across(&mut self, at: usize, dates_too: bool) -> Option<Vec<&'a Profile>> {
        let suits: fn(&Profile) -> bool = if dates_too {
            Profile::is_ordered
        } else {
            Profile::is_number
        };
        let start = self.skip(at + 1, &[Of, All, Across, Origin, Both, Between, CellWord]);
        let count = self.take_count(start);
        let start = if count.is_some() { start + 1 } else { start };
        let months = self
            .sheet()
            .such(|column| crate::token::month(&column.key).is_some());
        let quarters = self
            .sheet()
            .such(|column| matches!(column.key.as_bytes(), [b'q', b'1'..=b'4']));
        let stop = (start..self.len())
            .find(|at| {
                !self.is_name(*at)
                    && self.is_any(
                        *at,
                        &[
                            Per, For, In, Inward, As, Stop, Times, Over, Minus, By, If, Where,
                            Equals,
                        ],
                    )
            })
            .unwrap_or(self.len());
        let columns = match self
            .meaning(start, &[(Month, months), (Quarter, quarters)])
            .filter(|_| !self.is_name(start))
        {
            Some(columns) => {
                self.mark(start);
                columns
            }
            None if start == NOWHERE || !self.is_free(start) => return None,
            None if self.term(start).is_plural() && self.linked(start).len() > 1 => {
                self.mark(start);
                self.linked(start)
            }
            None => self.columns_in(start..stop, suits),
        };
        self.accept(&[Across]);
        (columns.len() > 1 && count.is_none_or(|count| count == columns.len())).then_some(columns)
    }
}

/// An amount raised or lowered by a number, or by a share of itself.
pub(crate) fn changed(
    amount: Formula,
    sign: Function,
    by: Formula,
    share: Option<Decimal>,
) -> Formula {
    match share {
        Some(share) => amount.then(
            Function::Multiply,
            [number(if sign == Function::Add {
                Decimal::ONE + share
            } else {
                Decimal::ONE - share
            })],
        ),
        None => amount.then(sign, [by]),
    }
}

/// A sum that is totalled or tested must not lose a row because one of its parts is blank.
pub(crate) fn skipping_blanks(formula: Formula) -> Formula {
    match formula {
        Formula::Call(Function::Add, parts) => {
            Formula::call(Function::Sum, parts.into_iter().map(skipping_blanks))
        }
        other => other,
    }
}
