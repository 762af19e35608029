//! Where a column is to go.

use itertools::Itertools;
use reins_script::Place;

use crate::clause::{Clause, NOWHERE};
use crate::profile::Profile;
use crate::sense::Sense::*;
use crate::token::Literal;

impl Clause<'_> {
    /// Where a column is to go.
    pub fn place(&mut self) -> Option<Place> {
        for at in self.all() {
            let anchor = self.skip(at + 1, &[ColumnWord, Original]);
            if self.is_any(at, &[Before, After, Between])
                && !self.is_name(at)
                && self.is_column(anchor)
            {
                let other = self.next(self.next(anchor));
                if self.is(at, Between)
                    && !(self.is_column(other)
                        && self.term(self.previous(at)).is_any(&[It, Move, Make])
                        || self.says(&[Move]))
                {
                    continue;
                }
                let name = self.column_at(anchor, Profile::any)?.name.clone();
                if self.is(at, Between) {
                    self.column_at(other, Profile::any)?;
                }
                let before = self.is(at, Before);
                self.mark(at);
                return Some(if before {
                    Place::Before(name)
                } else {
                    Place::After(name)
                });
            }
        }
        let ordinal = self.all().find_map(|at| match self.term(at).literal() {
            Some(Literal::Ordinal(position))
                if *position > 1
                    && self.is_free(at)
                    && (self.is(at + 1, ColumnWord) || self.next(at) == NOWHERE) =>
            {
                Some((at, *position))
            }
            _ => None,
        });
        if let Some((at, position)) = ordinal.filter(|(at, _)| {
            (0..*at).any(|before| self.fit(before).is_some()) || self.says(&[Add, New])
        }) {
            let moved = self
                .all()
                .filter(|at| self.is_column(*at) && !self.says(&[Add, New]))
                .flat_map(|at| self.linked(at))
                .collect_vec();
            let others = self
                .sheet()
                .such(|column| moved.iter().all(|gone| gone.name != column.name));
            self.mark(at);
            return Some(Place::After(others.get(position - 2)?.name.clone()));
        }
        self.edge()
    }

    /// Takes the column that is said to lead a list, after the list: "…, but salary first".
    pub fn take_leader(&mut self) -> Option<String> {
        let at = self
            .all()
            .rfind(|at| self.is_column(*at) && self.is(at + 1, First))?;
        let is_afterthought = self
            .term(self.previous(at))
            .is_any(&[Comma, But, With, Open])
            && (0..at).any(|before| self.is_column(before));
        is_afterthought.then_some(())?;
        self.mark(at + 1);
        Some(self.linked(at).first()?.name.clone())
    }

    /// "At the start", "last".
    fn edge(&mut self) -> Option<Place> {
        let is_edge = |at: &usize| {
            let (before, after) = (self.previous(*at), self.next(*at));
            let closes = after == NOWHERE
                || self.is_break(after)
                || self
                    .term(after)
                    .is_any(&[And, Then, ColumnWord, Add, Make, Called, Rank])
                    && !self.is_name(after)
                || self.term(after).is(Of)
                    && self.term(self.next(after)).is_any(&[TableWord, RowWord]);
            let placed = self.term(before).is_any(&[At, To, On, In])
                || self.term(*at).tokens.len() > 1
                || self.is_any(*at, &[First, Last]);
            (!self.term(before).is_any(&[Most, Least, Newest, Oldest])
                || self.term(after).is(ColumnWord))
                && self.is_any(*at, &[First, Last, Front, End])
                && !self.is_column(*at)
                && closes
                && placed
        };
        let at = self.all().rfind(is_edge)?;
        // "One to the right" is a distance.
        if self
            .term(self.skip_back(at, &[To, CellWord, ColumnWord]))
            .is(One)
            && ["left", "the right"].contains(&self.term(at).word.as_str())
        {
            return None;
        }
        let first = self.is_any(at, &[First, Front]);
        self.mark(at);
        Some(if first { Place::First } else { Place::Last })
    }
}
