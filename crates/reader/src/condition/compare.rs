//! Tests on numbers, dates and times: comparisons, ranges and plain values.

use std::ops::Range;

use reins_script::{Formula, Function, Value};

use super::Window;
use super::atom::{Atom, Test};
use super::operand::{Bounds, Operand, number};
use crate::clause::Clause;
use crate::profile::Profile;
use crate::sense::Sense::{self, *};

pub(crate) const BEFORE_OPERAND: &[(Sense, Function)] = &[
    (AtLeast, Function::GreaterOrEqual),
    (AtMost, Function::LessOrEqual),
    (Older, Function::Greater),
    (Younger, Function::Less),
    (Above, Function::Greater),
    (Below, Function::Less),
    (After, Function::Greater),
    (Before, Function::Less),
    (Differs, Function::NotEqual),
    (Equals, Function::Equal),
];
pub(crate) const AFTER_OPERAND: &[(Sense, Function)] = &[
    (OrMore, Function::GreaterOrEqual),
    (OrLess, Function::LessOrEqual),
    (OrOlder, Function::GreaterOrEqual),
    (OrYounger, Function::LessOrEqual),
];

fn test(function: Function, Bounds { key, low, high }: Bounds) -> Test {
    match function {
        Function::Greater | Function::LessOrEqual => Test::Compare(function, key, high),
        Function::Less | Function::GreaterOrEqual | Function::NotEqual => {
            Test::Compare(function, key, low)
        }
        _ if low == high => Test::Equal(key, low),
        _ => Test::Within(key, low, high),
    }
}

/// An older date is a smaller one.
pub(super) fn mirrored(function: Function) -> Function {
    [
        (Function::Greater, Function::Less),
        (Function::Less, Function::Greater),
        (Function::GreaterOrEqual, Function::LessOrEqual),
        (Function::LessOrEqual, Function::GreaterOrEqual),
    ]
    .iter()
    .find(|(from, _)| *from == function)
    .map_or(function, |(_, to)| *to)
}

impl<'a> Clause<'a> {
    /// "over 100", "before March", "longer than 5 characters".
    pub(super) fn comparison(&mut self, at: usize, window: &Window<'a>) -> Option<Atom<'a>> {
        let function = self
            .meaning(at, BEFORE_OPERAND)
            .filter(|_| !self.is_name(at))?;
        if self.term(at).is(Minus) && self.is_column(at + 1) && !self.term(at + 2).is(Than) {
            return None;
        }
        // In "more pages than", the column stands inside the comparison.
        let than = Some(self.next(at))
            .filter(|column| self.term(column + 1).is(Than) && self.is_column(*column));
        let start = self.skip(than.unwrap_or(at) + 1, &[Of, To, Is]);
        if !window.range.contains(&start)
            || function == Function::Equal && self.is_name(start) && !self.is_column(start)
        {
            return None;
        }
        let (operand, end) = self.take_operand(start)?;
        self.mark(at);
        let place = than.map_or(at, |column| column + 1)..end;
        self.finish(
            function,
            &operand,
            place,
            window,
            self.term(at).is_any(&[Older, Younger]),
        )
    }

    pub(super) fn finish(
        &mut self,
        function: Function,
        operand: &Operand<'a>,
        place: Range<usize>,
        window: &Window<'a>,
        by_age: bool,
    ) -> Option<Atom<'a>> {
        if let (Operand::Number(length), true) = (
            operand,
            self.is_any(place.end, &[Letters, Digits]) && !self.is_name(place.end),
        ) {
            self.mark(place.end);
            self.take_at(place.end + 1, &[Large]);
            let column = self
                .column_in(window.range.clone(), Profile::any)
                .or(window.usual)?;
            let (key, length) = (column.cell().then(Function::Len, []), number(*length));
            return Some(Atom::new(
                column,
                test(
                    function,
                    Bounds {
                        key,
                        low: length.clone(),
                        high: length,
                    },
                ),
            ));
        }
        let column = self.compared(operand, &place, &window.range, window.usual)?;
        // No text is "longer" or "more" than another by the alphabet.
        let is_text = matches!(operand, Operand::Column(other) if !other.is_ordered());
        self.guessed.extend(
            (is_text && ![Function::Equal, Function::NotEqual].contains(&function))
                .then_some(place.start),
        );
        let function = if by_age && column.is_when() {
            mirrored(function)
        } else {
            function
        };
        // "2m" is two million in a column that goes that high, and else two metres.
        let is_large = || {
            column
                .sorted()
                .last()
                .and_then(Value::as_f64)
                .is_some_and(|most| most >= 100_000.0)
        };
        let millions = match operand {
            Operand::Number(count)
                if self.term(place.end - 1).word.ends_with('m') && is_large() =>
            {
                Some(Operand::Number(
                    count.checked_mul(1_000_000.into())?.normalize(),
                ))
            }
            _ => None,
        };
        let operand = millions.as_ref().unwrap_or(operand);
        Some(Atom::new(
            column,
            test(function, self.bounds(operand, column)?),
        ))
    }

    /// A test that starts with its operand: "5 to 10", "8 or higher", "in March", "0 copies".
    pub(super) fn measured(&mut self, at: usize, window: &Window<'a>) -> Option<Atom<'a>> {
        let (operand, end) = self.literal_operand(at)?;
        let before = self.previous(at);
        self.mark_all(at..end);
        let unit = usize::from(self.is(end, Unit) || self.is_column(end));
        let joint = [end, end + unit].into_iter().find(|joint| {
            self.is_any(*joint, &[To, Dash, AtMost, Below])
                || self.is(*joint, And) && self.is(before, Between)
        });
        if let Some(range) =
            joint.and_then(|joint| self.attempt(|c| c.range(at, &operand, joint, window)))
        {
            return Some(range);
        }
        let late = self.skip(end, &[Unit, In, On]);
        if let Some(suffix) = [end, end + unit, late, late + 1]
            .into_iter()
            .find(|suffix| {
                window.range.contains(suffix)
                    && self.is_free(*suffix)
                    && self.meaning(*suffix, AFTER_OPERAND).is_some()
            })
        {
            self.mark(suffix);
            return self.finish(
                self.meaning(suffix, AFTER_OPERAND)?,
                &operand,
                at..end,
                window,
                self.term(suffix).is_any(&[OrOlder, OrYounger]),
            );
        }
        let is_when = matches!(operand, Operand::Period(_) | Operand::Year(_));
        let from_day = matches!(&operand, Operand::Period(period) if period.is_day());
        if self.is(before, Origin) && (!is_when || from_day) {
            return self.finish(Function::GreaterOrEqual, &operand, at..end, window, false);
        }
        if self.is(before, By) && is_when {
            return self.finish(Function::LessOrEqual, &operand, at..end, window, false);
        }
        let suits = operand.suits();
        let (left, right) = (
            self.skip_back(
                at,
                &[
                    Is, Of, Colon, Has, ColumnWord, Not, At, Only, Open, CellWord,
                ],
            ),
            self.skip(end, &[In, For, On, Of]),
        );
        let beside = [left, end, right]
            .into_iter()
            .any(|at| window.range.contains(&at) && self.can_name(at, suits));
        let listed = window.usual.is_some_and(suits)
            && self.term(at).literal().is_some()
            && !self.is(at, One);
        let usual = window.usual.filter(|column| !is_when || column.is_when());
        let window = Window {
            usual,
            range: window.range.clone(),
        };
        let mut atom = (beside || is_when || listed || matches!(operand, Operand::Time(_)))
            .then(|| self.finish(Function::Equal, &operand, at..end, &window, false))??;
        atom.bare = !beside;
        // In "change the year to 2020" the number is what to write.
        let is_goal = self.term(before).word == "to"
            && self.says(&[Replace, Make])
            && !self.says(&[Origin, Show]);
        self.guessed.extend(is_goal.then_some(at));
        // "About 50" gives no limits.
        self.guessed
            .extend(Some(at.wrapping_sub(1)).filter(|word| self.is(*word, Roughly)));
        Some(atom)
    }

    fn range(
        &mut self,
        start: usize,
        from: &Operand<'a>,
        joint: usize,
        window: &Window<'a>,
    ) -> Option<Atom<'a>> {
        let (to, end) = self.literal_operand(self.next(joint))?;
        let open_ended = self.is(joint, Below);
        self.mark_all(joint..end);
        self.take_at(self.previous(start), &[Between]);
        let from = match (from.clone(), &to) {
            (Operand::Period(from), Operand::Period(to)) => Operand::Period(from.in_year_of(to)),
            (Operand::Year(year), Operand::Number(_)) => Operand::Number(year.into()),
            (from, _) => from,
        };
        let column = self.compared(&from, &(start..end), &window.range, window.usual)?;
        let (first, last) = (self.bounds(&from, column)?, self.bounds(&to, column)?);
        let backwards = matches!((&first.low, &last.high), (Formula::Value(low), Formula::Value(high)) if low.order(high).is_gt());
        if !backwards
            && window
                .range
                .clone()
                .any(|at| self.take_at(at, &[Exclusive]))
        {
            let ends = [
                first.key.then(Function::Greater, [first.high]),
                last.key.then(Function::Less, [last.low]),
            ];
            return Some(Atom::new(column, Test::Other(Formula::all(ends))));
        }
        if first.key == last.key && !open_ended && !backwards {
            return Some(Atom::new(
                column,
                Test::Within(first.key, first.low, last.high),
            ));
        }
        let ends = [
            first.key.then(Function::GreaterOrEqual, [first.low]),
            if open_ended {
                last.key.then(Function::Less, [last.low])
            } else {
                last.key.then(Function::LessOrEqual, [last.high])
            },
        ];
        // November to February runs over the turn of the year.
        match (backwards, &from) {
            (true, Operand::Period(_)) => Some(Atom::new(column, Test::Other(Formula::any(ends)))),
            (true, _) => None,
            (false, _) => Some(Atom::new(column, Test::Other(Formula::all(ends)))),
        }
    }

    /// "negative", "even", "outliers".
    pub(super) fn quality(&mut self, at: usize, window: &Window<'a>) -> Option<Atom<'a>> {
        let sense = [Negative, Positive, Even, Odd, Outlier]
            .into_iter()
            .find(|sense| self.is(at, *sense) && !self.is_name(at))?;
        self.mark(at);
        let column = self.compared(
            &Operand::Summary(Function::Average),
            &(at..at + 1),
            &window.range,
            window.usual,
        )?;
        let (cell, zero) = (column.value(), Formula::count(0));
        let test = match sense {
            Negative => Test::Compare(Function::Less, cell, zero),
            Positive => Test::Compare(Function::Greater, cell, zero),
            Even | Odd => Test::Equal(
                cell.then(Function::Mod, [Formula::count(2)]),
                Formula::count(usize::from(sense == Odd)),
            ),
            _ => {
                let options = [3, 2].map(|times| {
                    (
                        format!("More than {times} standard deviations from the mean"),
                        times,
                    )
                });
                let times = self.choose_or(
                    "What counts as an outlier?",
                    options,
                    crate::choice::count_in,
                )?;
                let distance = cell
                    .clone()
                    .then(
                        Function::Subtract,
                        [cell.clone().then(Function::Average, [])],
                    )
                    .then(Function::Abs, []);
                Test::Compare(
                    Function::Greater,
                    distance,
                    Formula::count(times)
                        .then(Function::Multiply, [cell.then(Function::Stdev, [])]),
                )
            }
        };
        Some(Atom::new(column, test))
    }
}
