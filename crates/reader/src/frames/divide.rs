//! Dividing a table into several.

use itertools::Itertools;
use reins_script::{Formula, Function, steps};

use super::Steps;
use crate::clause::Clause;
use crate::condition::Period;
use crate::profile::Profile;
use crate::sense::Sense::*;

pub(super) fn asks_for_tables(c: &Clause<'_>) -> bool {
    let is_several = |at: usize| {
        c.is(at, TableWord)
            && (c.term(at).is_plural() && !c.term(c.previous(at)).is_any(&[It, Both, Of])
                || c.is_any(c.next(at), &[Per, For, Each])
                || c.is(at + 1, Of) && c.is(at + 2, New)
                || c.term(at.wrapping_sub(1)).is_any(&[New]))
    };
    c.all().any(is_several)
}

fn accept_wording(c: &mut Clause<'_>) {
    c.accept(&[
        Split, New, Per, Add, Distinct, Inside, Few, Small, Group, Called, Divide,
    ]);
}

pub(super) fn by_values(c: &mut Clause<'_>) -> Steps {
    let splits = c.says(&[Split])
        && c.all()
            .any(|at| c.is(at, By) && c.can_name(c.next(at), Profile::any))
        && !c.says(&[ColumnWord]) | c.says(&[TableWord]);
    if !(asks_for_tables(c) || splits) || c.says(&[Keep]) && !c.says(&[Split, Per]) {
        return None;
    }
    let mut steps = Vec::new();
    let by = super::summary::groups(c, &mut steps);
    let column = match &by[..] {
        [only] => only.clone(),
        [] if c.says(&[Split, Per, Each]) => match c.column_in(c.all(), Profile::any) {
            Some(column) => column.name.clone(),
            None if c.has_unknown() => return None,
            None => c
                .pick(
                    "Which column should decide the tables?",
                    c.sheet()
                        .such(Profile::is_category)
                        .into_iter()
                        .sorted_by_key(|column| !column.is_text())
                        .collect(),
                )?
                .name
                .clone(),
        },
        _ => return None,
    };
    accept_wording(c);
    steps.push(c.step(steps::Divide { column }));
    Some(steps)
}

pub(super) fn by_conditions(c: &mut Clause<'_>) -> Steps {
    if !(asks_for_tables(c) || c.says(&[Split]) && c.says(&[Quarter, Inward])) {
        return None;
    }
    c.mark_such(|c, at| c.count_at(at).is_some() && c.is(c.skip(at + 1, &[New]), TableWord));
    let (parts, rest) = c
        .attempt(labelled)
        .or_else(|| c.attempt(quarters))
        .or_else(|| listed(c))?;
    accept_wording(c);
    c.accept(&[Quarter, Other, Else]);
    c.one(steps::DivideByConditions { parts, rest })
}

type Parts = Option<(Vec<steps::Division>, Option<String>)>;

/// "Q1 with January to March, Q2 with April to June".
fn labelled(c: &mut Clause<'_>) -> Parts {
    let start = c
        .find(&[Colon])
        .map_or_else(|| c.find(&[TableWord]).unwrap_or(0), |colon| colon + 1);
    let mut subject = c
        .all()
        .take(start)
        .any(|at| c.is_column(at))
        .then(|| c.column_in(0..start, Profile::any))
        .flatten();
    let is_label = |c: &Clause<'_>, at: usize| {
        c.is_free(at)
            && c.term(c.previous(at))
                .is_any(&[Colon, Comma, And, Stop, Called])
            && c.is_any(
                at + 1,
                &[With, For, Equals, Open, Colon, Where, Is, Contains],
            )
            && !c.is_column(at)
            && !c.term(at).is_grammar()
            && !c.term(at).is_any(&[One, Other, New])
    };
    let labels = (start..c.len()).filter(|at| is_label(c, *at)).collect_vec();
    let (mut parts, mut rest) = (Vec::new(), None);
    for (at, end) in labels.iter().copied().chain([c.len()]).tuple_windows() {
        let name = c
            .take_range(at..at + 2)
            .split([' ', ':'])
            .next()
            .map(|_| c.term(at).text.clone())?;
        if c.find_in(at..end, &[Else]).is_some() {
            rest = Some(name);
            continue;
        }
        let condition = c.condition_about(at + 2..end, subject)?;
        subject = c.sheet().column(condition.columns().first()?);
        parts.push(steps::Division { name, condition });
    }
    (labels.len() > 1).then_some((parts, rest))
}

fn quarters(c: &mut Clause<'_>) -> Parts {
    c.find(&[Quarter]).filter(|at| !c.is_name(*at))?;
    let column = c
        .column_in(c.all(), Profile::is_date)
        .or_else(|| c.pick("Which date do you mean?", c.sheet().such(Profile::is_date)))?;
    let mut parts = Vec::new();
    for quarter in 1..=4 {
        let bounds = c.period_bounds(&Period::quarter(quarter), column)?;
        parts.push(steps::Division {
            name: format!("Q{quarter}"),
            condition: bounds.key.then(Function::Equal, [bounds.low]),
        });
    }
    Some((parts, None))
}

/// "One for the cancelled orders and one for the rest."
fn listed(c: &mut Clause<'_>) -> Parts {
    let start = c.find(&[Colon]).or_else(|| {
        c.all()
            .rfind(|at| c.is(*at, TableWord) && c.term(*at).is_plural())
    })?;
    let cuts = std::iter::once(start)
        .chain((start + 1..c.len()).filter(|at| {
            c.is_any(*at, &[And, Comma, Against])
                && !c.term(c.previous(c.previous(*at))).is(Between)
        }))
        .chain([c.len()])
        .collect_vec();
    let (mut parts, mut rest, mut subject) = (Vec::new(), None, None);
    for (from, to) in cuts
        .into_iter()
        .tuple_windows()
        .filter(|(from, to)| from + 1 < *to)
    {
        c.take_at(from, &[Against]);
        c.take_at(c.next(from), &[One]);
        if c.find_in(from..to, &[Else]).is_some() {
            rest = Some(format!("{}_rest", c.sheet().name));
            continue;
        }
        let condition: Formula = c.condition_about(from + 1..to, subject)?;
        subject = c.sheet().column(condition.columns().first()?);
        parts.push(steps::Division {
            name: format!("{}_{}", c.sheet().name, parts.len() + 1),
            condition,
        });
    }
    (parts.len() + usize::from(rest.is_some()) > 1).then_some((parts, rest))
}
