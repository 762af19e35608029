//! Steps on rows by their position, and single new rows.

use itertools::Itertools;
use reins_script::steps::Total;
use reins_script::{Columns, Formula, Function, steps};

use super::Steps;
use crate::clause::Clause;
use crate::mention::names;
use crate::profile::Profile;
use crate::sense::Sense::*;
use crate::token::Literal;

fn row() -> Formula {
    Formula::call(Function::Row, [])
}

/// "row 3", "the third row", "the first row".
fn position(c: &mut Clause<'_>) -> Option<usize> {
    let word = c.all().find(|at| {
        c.is(*at, RowWord)
            && (c.count_at(at + 1).is_some()
                || c.is_any(at.wrapping_sub(1), &[First, Front])
                || matches!(
                    c.term(at.wrapping_sub(1)).literal(),
                    Some(Literal::Ordinal(_))
                ))
    })?;
    c.mark(word);
    c.take_count(word + 1).or_else(|| {
        c.mark(word - 1);
        Some(
            if let Some(Literal::Ordinal(position)) = c.term(word - 1).literal() {
                *position
            } else {
                1
            },
        )
    })
}

/// The rows at some positions: "rows 2 to 5", "the last 3 rows".
fn positions(c: &mut Clause<'_>) -> Option<Formula> {
    let word = c.find(&[RowWord])?;
    let count = c.count_at(word.wrapping_sub(1));
    let edge = word.wrapping_sub(1 + usize::from(count.is_some()));
    if c.is_any(edge, &[First, Front, Last, End]) {
        c.mark_all(edge..word);
        let count = Formula::count(count.unwrap_or(1));
        return Some(if c.term(edge).is_any(&[First, Front]) {
            row().then(Function::LessOrEqual, [count])
        } else {
            row().then(
                Function::Greater,
                [Formula::call(Function::Rows, []).then(Function::Subtract, [count])],
            )
        });
    }
    let first = Formula::count(position(c)?);
    if c.is_any(word + 2, &[To, Dash, AtMost]) {
        c.mark(word + 2);
        return Some(row().then(
            Function::Between,
            [first, Formula::count(c.take_count(word + 3)?)],
        ));
    }
    let listed = (word + 2..c.len())
        .take_while(|at| c.count_at(*at).is_some() || c.is_any(*at, &[Comma, And]))
        .collect_vec();
    let more = listed
        .into_iter()
        .filter_map(|at| c.take_count(at))
        .map(Formula::count)
        .collect_vec();
    Some(row().then(
        if more.is_empty() {
            Function::Equal
        } else {
            Function::In
        },
        std::iter::once(first).chain(more),
    ))
}

pub(super) fn remove(c: &mut Clause<'_>) -> Steps {
    let removes = c.take_removal().is_some();
    let word = c.find(&[RowWord])?;
    let excepts = c
        .find_in(0..word, &[Except])
        .inspect(|at| c.mark(*at))
        .is_some();
    (c.accept(&[Keep]) || removes || excepts || c.says(&[Show])).then_some(())?;
    let remove = removes != excepts;
    let condition = positions(c)?;
    c.one(steps::Filter {
        remove,
        condition,
        ..Default::default()
    })
}

pub(super) fn total(c: &mut Clause<'_>) -> Steps {
    let at_bottom = c.says(&[End, Last]) && !c.says(&[ColumnWord])
        || c.terms.iter().any(|term| term.word.contains("bottom"));
    let as_row = c.all().any(|at| {
        c.is(at, RowWord) && !c.term(at).is_plural() && !c.term(c.previous(at)).is_any(&[Each, Per])
    });
    if !(c.says(&[Add, Make, Want]) && (as_row || at_bottom)) {
        return None;
    }
    let (of, usual) = c.take_among(&[
        (Sum, (Total::Sum, "Total")),
        (Mean, (Total::Mean, "Average")),
        (Median, (Total::Median, "Median")),
    ])?;
    let label = c.take_called().unwrap_or_else(|| usual.to_owned());
    let measures = || {
        Columns::Named(names(
            &c.sheet()
                .such(|column| column.is_measure() && column.kind.is_number()),
        ))
    };
    let columns = c
        .clone()
        .selection(Profile::is_number)
        .unwrap_or_else(measures);
    c.selection(Profile::is_number);
    c.accept(&[Add, End, Last, New, Sum, Mean, Per, Stack, Group, Month]);
    c.one(steps::TotalRow { of, columns, label })
}

pub(super) fn insert(c: &mut Clause<'_>) -> Steps {
    c.take(&[Add])?;
    let word = c.find(&[RowWord]).filter(|at| {
        !c.term(*at).is_plural()
            && !c.term(c.previous(*at)).is_any(&[Each, Per])
            && !c.says(&[ColumnWord])
    })?;
    c.mark(word);
    let mut at = c.take(&[Front]).map(|_| 1);
    if let Some(side) = c
        .find(&[Before, After, At, Previous, Next])
        .filter(|side| c.is_any(c.next(*side), &[RowWord, Rank]))
    {
        at = Some(c.take_count(c.next(side) + 1)? + usize::from(c.is_any(side, &[After, Next])));
        c.mark_all(side..c.next(side) + 1);
    }
    let mut cells = Vec::new();
    for place in word..c.len() {
        if c.is_column(place) {
            let column = c.column_at(place, Profile::any)?.name.clone();
            let start = c.skip(place + 1, &[Is, Equals, Colon, Of, To]);
            c.mark_all(place..start.min(c.len()));
            let end = (start + 1..c.text_end(start)).find(|at| c.is_column(*at));
            cells.push(steps::Cell {
                column,
                value: end
                    .map(|end| c.take_range(start..end))
                    .or_else(|| c.take_text(start))?,
            });
        }
    }
    (c.accept(&[Blank]) || !cells.is_empty() || !c.has_unknown()).then_some(())?;
    c.accept(&[New, End]);
    c.one(steps::InsertRow { at, cells })
}

pub(super) fn header(c: &mut Clause<'_>) -> Steps {
    c.take(&[Header])?;
    let row = position(c)?;
    c.accept(&[Promote, Convert, Becomes, Contains]);
    c.one(steps::PromoteHeader { row })
}

pub(super) fn relocate(c: &mut Clause<'_>) -> Steps {
    let numbered = |position: usize| row().then(Function::Equal, [Formula::count(position)]);
    if c.accept(&[Swap]) {
        let first = numbered(position(c)?);
        let second = position(c).or_else(|| c.all().find_map(|at| c.take_count(at)))?;
        return c.one(steps::SwapRows {
            first,
            second: numbered(second),
        });
    }
    c.take(&[Move])?;
    let to = c.all().rfind(|at| c.is_any(*at, &[To, At, Front, End]))?;
    let to = if c.is(to, Front) || c.is(c.next(to), Front) {
        1
    } else if c.says(&[End]) {
        c.sheet().height
    } else {
        c.take_count(c.skip(to + 1, &[Rank, RowWord]))?
    };
    c.accept(&[Front, End, Rank]);
    let row = position(c).map(numbered).or_else(|| c.condition(c.all()))?;
    c.one(steps::MoveRow { row, to })
}

pub(super) fn fold(c: &mut Clause<'_>) -> Steps {
    c.take(&[Fold, Combine])?;
    let each = c.find(&[Each]).filter(|at| c.is(at + 2, RowWord))?;
    let count = c.take_count(each + 1)?;
    c.one(steps::FoldRows { count })
}
