//! Keeping or removing the rows that meet a condition, and questions such as "who earns over 90k?".

use reins_script::{Columns, steps};

use super::Steps;
use crate::clause::Clause;
use crate::mention::names;
use crate::profile::Profile;
use crate::sense::Sense::*;
use crate::term::Role;

pub(super) fn filter(c: &mut Clause<'_>) -> Steps {
    let start = c.skip(0, &[And, Then, But, Comma, Stop]);
    let keeping = c.find(&[Keep]).filter(|at| !c.is_name(*at));
    let removal = c.attempt(|c| {
        c.take_removal()
            .filter(|at| keeping.is_none_or(|keep| *at <= keep))
    });
    let remove = removal.is_some();
    if let Some(keep) = keeping.filter(|_| !remove) {
        c.mark(keep);
    }
    let has_verb = remove
        || keeping.is_some()
        || c.says(&[Show, Want, Ask, Only])
        || c.term(start).is(Where) && !c.term(start).is(If);
    if !has_verb
        && (c.term(start).is_any(&[If, For, Open])
            || c.term(start).is(Make) && !c.term(start).is(Has) && !c.is_name(start)
            || c.terms
                .iter()
                .all(|term| term.role != Role::Request || term.mark))
    {
        return None;
    }
    if keeping.is_some_and(|keep| {
        keep > start
            && c.is_any(c.next(keep), &[CellWord, Blank]) | c.is(c.next(c.next(keep)), Blank)
            && c.says(&[If])
    }) {
        return None;
    }
    let shown = if remove {
        Vec::new()
    } else {
        leading_columns(c)
    };
    let condition = c.condition(c.all())?;
    if c.says(&[ColumnWord]) && remove && c.term(c.next(removal?)).is(ColumnWord) {
        return None;
    }
    c.accept(&[Keep]);
    if !has_verb {
        // A bare phrase after another step may belong to that step.
        c.strain += 25;
        c.guessed.extend(
            (!c.scope.script.steps.is_empty() && c.term(0).tokens.start > 0).then_some(start),
        );
    }
    // "Above the average for their region".
    let mut per = Vec::new();
    if condition.uses_other_rows() {
        per = c.groups(false);
        per.extend(c.columns_in(
            c.find(&[For, Of, In]).unwrap_or(c.len())..c.len(),
            Profile::is_category,
        ));
    }
    let mut steps = vec![c.step(steps::Filter {
        remove,
        condition,
        per: names(&per),
        ..Default::default()
    })];
    let alone = |c: &mut Clause<'_>| {
        c.choose(
            "Which columns should the result have?",
            [
                ("All of them".to_owned(), false),
                (format!("Only {}", shown[0].name), true),
            ],
        )
    };
    if shown.len() > 1 || shown.len() == 1 && alone(c)? {
        steps.push(c.step(steps::KeepColumns {
            columns: Columns::Named(names(&shown)),
        }));
    }
    Some(steps)
}

/// The columns to show, in "the names and emails of the customers who …".
fn leading_columns<'a>(c: &mut Clause<'a>) -> Vec<&'a Profile> {
    let start = c.all().find(|at| c.is_column(*at)).filter(|at| {
        !(0..*at).any(|before| {
            c.term(before)
                .is_any(&[Where, With, If, By, Not, Without, Has, Blank, Large, Small])
                && !c.term(before).is_any(&[Ask, Show])
                || c.is_name(before)
                || c.is_rows(before)
                || c.term(before).literal().is_some()
        })
    });
    let listed = start
        .filter(|_| c.says(&[Show, Want, Ask]))
        .and_then(|start| {
            c.attempt(|c| {
                let columns = c.list_at(start, false);
                let after = (start..c.len()).find(|at| {
                    c.is_free(*at) && !c.term(*at).is_any(&[And, Comma, ColumnWord, Article])
                })?;
                let rest_has_test = c.clone().condition(after..c.len()).is_some_and(|test| {
                    columns.iter().all(|column| {
                        columns.len() > 1 || !test.columns().contains(&column.name.as_str())
                    })
                });
                let introduces = c.term(after).is_any(&[Of, For, Where, With, Origin, If])
                    && (columns.len() > 1 || c.term(c.next(after)).literal().is_none())
                    || columns.len() == 1 && columns[0].is_text() && c.term(start).is_plural();
                (introduces && rest_has_test).then_some(columns)
            })
        });
    listed.unwrap_or_default()
}
