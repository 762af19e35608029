//! Keeping or removing the rows that meet a condition, and questions such as "who earns over 90k?".

use reins_script::{Columns, Formula, steps};

use super::Steps;
use super::target::overwrite;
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
    if !has_verb && is_fragment(c, start)
        || keeping.is_some_and(|keep| keep > start && keeps_cells(c, keep))
        || removal.is_some_and(|verb| c.term(c.next(verb)).is(ColumnWord))
    {
        return None;
    }
    let shown = if remove {
        Vec::new()
    } else {
        leading_columns(c)
    };
    let cells = removal.and_then(|verb| cells_meant(c, verb));
    let condition = condition(c, removal)?;
    if !has_verb {
        // A bare phrase after another step may belong to that step.
        let follows = !c.scope.script.steps.is_empty() && c.term(0).tokens.start > 0;
        c.strain += 25;
        c.guessed
            .extend((follows || is_sentence(c, start)).then_some(start));
    }
    c.guessed
        .extend(removal.filter(|verb| is_denied(c, start, *verb)));
    let options = |column: &Profile| {
        [
            ("The whole rows".to_owned(), false),
            (format!("Only the values in {}", column.name), true),
        ]
    };
    if let Some(column) = cells.filter(|_| !condition.uses_other_rows())
        && c.choose("What should be removed?", options(column))?
    {
        return overwrite(c, &[column], Formula::BLANK, Some(condition));
    }
    let per = names(&groups(c, &condition));
    let filter = c.step(steps::Filter {
        remove,
        condition,
        per,
        ..Default::default()
    });
    Some(
        std::iter::once(filter)
            .chain(only_shown(c, &shown)?)
            .collect(),
    )
}

/// In "remove the juniors, but keep those in Bath" what is kept is an exception.
fn condition(c: &mut Clause<'_>, removal: Option<usize>) -> Option<Formula> {
    let spared = removal
        .and_then(|verb| c.find_in(verb..c.len(), &[Keep]))
        .filter(|keep| !c.is_rows(*keep) && !c.is_name(*keep))
        .filter(|keep| (*keep..c.len()).any(|at| c.is_name(at)));
    let Some(keep) = spared else {
        let found = c.condition(c.all());
        c.accept(&[Keep]);
        return found;
    };
    (c.is(c.previous(keep), But) || c.term(keep).word == "keeping").then_some(())?;
    c.continuing = &[Keep];
    c.mark(keep);
    Some(Formula::all([
        c.condition(0..keep)?,
        c.condition(keep..c.len())?.fails(),
    ]))
}

/// "I don't want to lose them", "nobody from York should be removed".
fn is_denied(c: &Clause<'_>, start: usize, verb: usize) -> bool {
    let first = c.term(start);
    let is_nobody = first.is(Not) && !["not", "non"].contains(&first.word.as_str());
    c.term(c.skip_back(verb, &[Want, To, Is])).is(Not)
        || is_nobody && c.term(c.skip_back(verb, &[Is])).is(Should)
}

/// Whether a clause with no verb of keeping is the start of some other order, or only talk.
fn is_fragment(c: &Clause<'_>, start: usize) -> bool {
    let first = c.term(start);
    first.is_any(&[If, For, Open])
        || first.is(Make) && !first.is(Has) && !c.is_name(start)
        || c.terms
            .iter()
            .all(|term| term.role != Role::Request || term.mark)
}

/// Whether words with no verb of keeping do more than describe rows: they state a rule, tell news
/// ("Ann is now a lead"), give an order ("zero the tax") or ask for a yes or no.
fn is_sentence(c: &Clause<'_>, start: usize) -> bool {
    let first = c.term(start);
    let is_rule = c.says(&[Should, Inward]) || c.has_word("make sure") || c.has_word("ensure");
    let verb = c
        .all()
        .find(|at| c.term(*at).is_any(&[Is, Where, If, With]) || c.term(*at).word == "has");
    let is_news = !first.values.is_empty()
        && verb.is_some_and(|verb| !c.term(verb).is_any(&[Where, If, With]));
    let is_order = first.literal().is_some() && c.term(start + 1).is_any(&[Article, Out, All]);
    let is_poll = ["is", "are", "do", "does"].contains(&c.term(0).word.as_str())
        && c.term(1).is_any(&[All, Each]);
    is_rule || is_news || is_order || is_poll
}

/// "If it is 0, leave the cell blank".
fn keeps_cells(c: &Clause<'_>, keep: usize) -> bool {
    let object = c.next(keep);
    (c.is_any(object, &[CellWord, Blank]) || c.is(c.next(object), Blank)) && c.says(&[If])
}

/// The column whose cells may be what is to go: "erase bonus values over 5000", "remove York from town".
fn cells_meant<'a>(c: &Clause<'a>, verb: usize) -> Option<&'a Profile> {
    let object = c.skip(verb + 1, &[All, Any]);
    let after = c.next(object);
    let is_cells =
        c.is(after, CellWord) && !c.is(after, RowWord) || c.is(after, If) && c.is(after + 1, It);
    let at = if c.is_column(object) && is_cells {
        object
    } else {
        Some(c.next(after)).filter(|at| {
            c.is_name(object) && !c.is_column(object) && c.is(after, Origin) && c.is_column(*at)
        })?
    };
    c.linked(at).first().copied()
}

/// "Above the average for their region".
fn groups<'a>(c: &mut Clause<'a>, condition: &Formula) -> Vec<&'a Profile> {
    if !condition.uses_other_rows() {
        return Vec::new();
    }
    let mut per = c.groups(false);
    per.extend(c.columns_in(
        c.find(&[For, Of, In]).unwrap_or(c.len())..c.len(),
        Profile::is_category,
    ));
    per
}

/// The step, if any, that leaves the columns that were asked for.
fn only_shown(c: &mut Clause<'_>, shown: &[&Profile]) -> Steps {
    let narrows = match shown {
        [] => false,
        [only] => c.choose(
            "Which columns should the result have?",
            [
                ("All of them".to_owned(), false),
                (format!("Only {}", only.name), true),
            ],
        )?,
        _ => true,
    };
    let columns = Columns::Named(names(shown));
    Some(Vec::from_iter(
        narrows.then(|| c.step(steps::KeepColumns { columns })),
    ))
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
