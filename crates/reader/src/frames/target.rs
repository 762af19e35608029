//! Where a computed value goes: a new column, with its name and place, or an existing one.

use std::ops::Range;

use reins_script::{Columns, Formula, Place, steps};

use super::Steps;
use crate::clause::Clause;
use crate::profile::Profile;
use crate::sense::Sense::*;
use crate::term::Role;

#[derive(Debug, Clone, Default)]
pub(super) struct Target {
    pub name: Option<String>,
    pub place: Place,
    /// The request speaks of a new column.
    pub is_new: bool,
    /// Words that name the column and may also say what it holds, as in "a running total column".
    title: Range<usize>,
}

impl Target {
    pub fn take(c: &mut Clause<'_>) -> Target {
        let indefinite = c.all().any(|at| {
            c.is(at, ColumnWord)
                && (at.saturating_sub(5)..at)
                    .any(|before| ["a", "an", "one"].contains(&c.term(before).word.as_str()))
        });
        let added = c
            .all()
            .any(|at| c.is(at, Add) && !c.is_name(at) && !is_arithmetic(c, at));
        let new = c.all().any(|at| {
            c.is(at, New)
                && !c.is_name(at)
                && (c.term(at).word == "another"
                    || (at..at + 4).any(|after| c.term(after).is(ColumnWord)))
        });
        let name = c
            .take_called()
            .or_else(|| assigned(c))
            .or_else(|| after_word(c))
            .or_else(|| trailing(c));
        let place = c.attempt(Clause::place);
        let mut target = Target {
            is_new: indefinite || added || new || name.is_some(),
            place: place.unwrap_or_default(),
            name,
            title: 0..0,
        };
        if target.name.is_none()
            && let Some(title) = title(c)
        {
            title
                .clone()
                .filter(|at| c.is_foreign(*at) || c.term(*at).is_quoted())
                .collect::<Vec<_>>()
                .into_iter()
                .for_each(|at| c.mark(at));
            (target.name, target.title, target.is_new) =
                (Some(c.typed(title.clone())), title, true);
        }
        if let Some(new) = c
            .all()
            .find(|at| c.is(*at, New) && !c.is_name(*at))
            .filter(|_| new)
        {
            c.mark(new);
        }
        target
    }

    /// The new column's name. Call it last: it takes the words that only introduce the column.
    pub fn name(&self, c: &mut Clause<'_>, usual: &str) -> String {
        c.mark_all(self.title.clone());
        c.accept(&[Add, Contains, Unchanged]);
        c.all()
            .filter(|at| {
                c.is(*at, Per)
                    && (c.is_rows(c.next(*at))
                        || c.can_name(c.next(*at), |column| {
                            column.is_text() && column.distinct() == column.cells.len()
                        }))
            })
            .collect::<Vec<_>>()
            .into_iter()
            .for_each(|at| c.mark_all(at..c.next(at) + 1));
        c.fresh_name(self.name.as_deref().unwrap_or(usual))
    }

    pub fn is_titled(&self, at: usize) -> bool {
        self.title.contains(&at)
    }

    /// Adds the column, or overwrites the one that has its name unless the request says "add".
    pub fn write(
        &self,
        c: &mut Clause<'_>,
        usual: &str,
        formula: Formula,
        only: Option<Formula>,
    ) -> Steps {
        let existing = self.name.as_ref().and_then(|name| {
            c.sheet()
                .columns
                .iter()
                .find(|column| column.key == crate::token::key(name))
        });
        if let Some(existing) = existing.filter(|_| !c.says(&[Add, New]) && self.title.is_empty()) {
            return overwrite(c, &[existing], formula, only);
        }
        let name = self.name(c, usual);
        c.one_where(
            steps::AddColumn {
                name,
                formula,
                place: self.place.clone(),
                ..Default::default()
            },
            only,
        )
    }
}

pub(super) fn overwrite(
    c: &mut Clause<'_>,
    columns: &[&Profile],
    formula: Formula,
    only: Option<Formula>,
) -> Steps {
    c.accept(&[InPlace, Replace]);
    c.one_where(
        steps::SetColumns {
            columns: Columns::Named(crate::mention::names(columns)),
            formula,
            ..Default::default()
        },
        only,
    )
}

/// "Add 5 to the price" adds no column.
fn is_arithmetic(c: &Clause<'_>, add: usize) -> bool {
    c.term(c.next(add)).literal().is_some() && (add..c.len()).any(|at| c.term(at).is(To))
}

/// "total = …"
fn assigned(c: &mut Clause<'_>) -> Option<String> {
    let sign = c.all().find(|at| {
        c.is(*at, Equals) && ["=", "equals", "equal to"].contains(&c.term(*at).word.as_str())
    })?;
    let last = c.skip_back(sign, &[ColumnWord, Where, Should]);
    let start = (c.piece_start(sign)..=last.min(sign)).find(|at| {
        !c.term(*at).is_any(&[
            Other, Add, Make, Calculate, New, ColumnWord, Filler, Article, And, Then, Want,
            Speaker, Also,
        ]) || c.is_name(*at) && *at == last
    })?;
    let is_plain = (start..=last).all(|at| {
        c.is_free(at)
            && (!c.term(at).is_grammar() || c.term(at).is_any(&[Per, Of, With, In]))
            && c.term(at).number().is_none()
    });
    let is_label = c.term(c.next(sign)).number().is_some()
        && c.term(c.next(sign) + 1).is_any(&[If, Comma])
        && c.is_name(start)
        && c.term(start).columns.is_empty();
    (is_plain && !is_label && !c.term(c.previous(start)).is_any(&[If, Where])).then(|| {
        c.mark(sign);
        (c.piece_start(sign)..start).for_each(|at| c.excuse(at));
        c.take_range(start..last + 1)
    })
}

/// "a new column Full Name that …"
fn after_word(c: &mut Clause<'_>) -> Option<String> {
    let word = c.all().find(|at| {
        c.is(*at, ColumnWord)
            && (at.saturating_sub(4)..*at)
                .any(|before| c.term(before).is_any(&[Add, New]) || c.term(before).word == "a")
    })?;
    let at = if c.is_any(word + 1, &[Comma, Colon])
        && c.term(c.text_end(word + 2))
            .is_any(&[Comma, Colon, Where, With])
    {
        word + 2
    } else {
        word + 1
    };
    let term = c.term(at);
    let is_last = c.skip(at + 1, &[Stop, Comma]) == crate::clause::NOWHERE
        && !term.is_grammar()
        && !term.entry.light
        && !c.is_name(at)
        && !term.is_any(&[First, Last, Front, End]);
    let is_name = term.is_quoted()
        || c.is_foreign(at) && !term.word.ends_with("ing")
        || term.is_capitalised() && !c.is_name(at)
        || term.text.contains('_') && !c.is_name(at);
    (is_name || is_last).then(|| c.take_name(at))?
}

/// "… as total", "… into a column bmi".
fn trailing(c: &mut Clause<'_>) -> Option<String> {
    let is_name = |at: usize| {
        c.is_free(at)
            && (c.is_foreign(at)
                || c.term(at - 1).word == "as"
                    && !c.term(at).entry.light
                    && !c.is_name(at)
                    && c.term(at).literal().is_none()
                    && c.term(at).is_any(&[
                        Sum, Mean, Difference, Rank, Age, Length, Domain, Year, Month, Weekday,
                        Day, Label, Count, Divide, Quarter,
                    ])
                || !c.is_name(at) && c.term(at).text.contains('_')
                || c.term(at).is_quoted() && !c.says(&[If, Else]))
    };
    let ends = |at: usize| {
        c.text_end(at) == c.len()
            || c.is_break(c.text_end(at))
            || c.term(c.text_end(at)).is_any(&[At, Before, After])
    };
    let marker = c.all().rfind(|at| {
        c.is_any(*at, &[As, Inward])
            && is_name(at + 1)
            && ends(at + 1)
            && !c.says(&[Else, Band, Label])
    })?;
    c.take_name(marker + 1)
}

/// The words of "a … column", of "a column for …" and of "calculate … as".
fn title(c: &Clause<'_>) -> Option<Range<usize>> {
    let is_plain = |at: &usize| {
        c.is_free(*at)
            && c.term(*at).role == Role::Request
            && (!c.term(*at).is_grammar() || c.term(*at).is(Per) && c.term(*at).word == "per")
            && !c.term(*at).is_any(&[Add, ColumnWord])
            && ![
                "new", "own", "separate", "seperate", "extra", "empty", "blank", "single", "one",
                "another",
            ]
            .contains(&c.term(*at).word.as_str())
    };
    let before_word = c
        .all()
        .filter(|at| c.term(*at).is(ColumnWord))
        .find_map(|word| {
            let start = (word.saturating_sub(4)..word)
                .rev()
                .take_while(is_plain)
                .last()?;
            let lead = c.term(start.wrapping_sub(1));
            (["a", "an"].contains(&lead.word.as_str())
                || lead.is_any(&[New, Add, Blank])
                || lead.mark
                    && c.term(word + 1).is_any(&[Colon, Equals, Comma])
                    && !c.is_name(start))
            .then_some(start..word)
        });
    let after = |lead: usize| {
        let start = c.skip(lead + 1, &[For, With]);
        let end = (start..c.len()).take(4).take_while(is_plain).last()? + 1;
        let closes = c
            .term(end)
            .is_any(&[As, Colon, Where, Open, By, Comma, Dash, Is])
            || c.term(end).is_any(&[Origin, With]) && (start..end).any(|at| c.is_foreign(at));
        let is_source = (start..end).all(|at| c.is_name(at))
            || (start..end).filter(|at| c.is_name(*at)).count() > 1;
        (closes
            && !is_source
            && !c.term(start).word.ends_with("ing")
            && c.term(start).number().is_none())
        .then_some(start..end)
    };
    before_word.or_else(|| {
        c.all()
            .filter(|at| c.term(*at).is_any(&[ColumnWord, Add, Calculate]))
            .find_map(after)
    })
}
