//! Clauses that ask for no step.

use super::Steps;
use crate::clause::Clause;
use crate::profile::Profile;
use crate::sense::Sense::*;
use crate::term::Role;

/// A clause that asks for what happens anyway: "keep the original", "leave the rest alone".
pub(super) fn reassurance(c: &mut Clause<'_>) -> Steps {
    let follows = !c.scope.script.steps.is_empty();
    let stays = c.says(&[Unchanged]) || c.forbids() && follows;
    let keeps = follows
        && c.says(&[Keep])
        && (c.says(&[Also, Original, Else, Other, Both, New, All]) || c.has_word("keeping"))
        && !c.says(&[Only, Where, If, Except]);
    let blank_else = is_blank_otherwise(c);
    let restates = follows && restates_step(c);
    if !(stays || keeps || blank_else || restates) {
        return None;
    }
    if c.all()
        .any(|at| c.is_any(at, &[Per, By]) && c.is_column(c.next(at)))
    {
        return None;
    }
    if blank_else {
        take_lack(c);
    }
    // After a step on every column, naming one that should stay is an exception.
    let is_broad = |step: &reins_script::Step| {
        step.action.definition().group == "Cells"
            && step
                .names(reins_script::sentence::PartKind::Column)
                .is_empty()
    };
    if stays && !c.says(&[Remove, Sort]) && c.piece_end(c.skip(0, &[Comma, Open])) + 1 >= c.len() {
        c.all()
            .filter(|at| {
                !c.is_name(*at)
                    && c.fit(*at).is_none()
                    && c.term(*at).literal().is_none()
                    && !c.is_verb(*at)
            })
            .collect::<Vec<_>>()
            .into_iter()
            .for_each(|at| c.excuse(at));
    }
    if (stays || keeps) && !c.scope.script.steps.last().is_some_and(is_broad) {
        c.columns_in(c.all(), Profile::any);
        c.named.clear();
        c.accept(&[
            Not, Remove, NameWord, Sort, Present, Join, Combine, Stack, Round, Rename,
        ]);
    }
    c.accept(&[Unchanged, Keep, Original, Else, Other, New, Same, Complete]);
    if stays || blank_else {
        c.accept(&[Blank]);
    }
    c.strain += 5;
    Some(Vec::new())
}

/// "With all the columns", "drop the rest" and "in a new column" say what the last step does.
fn restates_step(c: &mut Clause<'_>) -> bool {
    let whole_rows = (c.says(&[All]) || c.says(&[Complete]) && c.says(&[Show]) && !c.says(&[Only]))
        && c.says(&[RowWord, ColumnWord])
        && !c.has(&[Remove])
        && !c.all().any(|at| c.is_name(at));

    let selects = |step: &reins_script::Step| {
        ["filter", "keep_columns", "top", "dedupe"].contains(&step.action.definition().op)
    };
    let the_rest = c.scope.script.steps.last().is_some_and(selects)
        && c.says(&[Else, Other])
        && c.attempt(Clause::take_removal).is_some();
    let in_new_column = made_column(c)
        && c.says(&[ColumnWord])
        && c.says(&[New])
        && !c.says(&[Add])
        && c.says(&[In, Inward, As]);
    whole_rows || the_rest || in_new_column
}

/// The "if there is no date" of "leave it blank if there is no date".
fn take_lack(c: &mut Clause<'_>) {
    let start = c.find(&[If]).unwrap_or(c.len());
    let lacks = (start..c.len()).any(|at| c.term(at).is_any(&[Not, Blank, Without, Any]));
    c.mark_all(
        start
            ..if lacks
                && !c.terms[start..]
                    .iter()
                    .any(|term| term.number().is_some() && !term.is(One))
            {
                c.piece_end(start)
            } else {
                start
            },
    );
}

fn is_blank_otherwise(c: &Clause<'_>) -> bool {
    let first = c.skip(0, &[And, Keep, It, Open, Comma, Make, CellWord, Else]);
    made_column(c) && c.says(&[Blank]) && c.says(&[If, Else]) && c.is(first, Blank)
}

fn made_column(c: &Clause<'_>) -> bool {
    c.scope.script.steps.last().is_some_and(|step| {
        !step
            .names(reins_script::sentence::PartKind::NewColumn)
            .is_empty()
    })
}

/// Talk around the request. Anything else that it holds stays over, and is pointed out.
pub(super) fn remark(c: &mut Clause<'_>) -> Steps {
    let spoken = c
        .all()
        .filter(|at| c.term(*at).role == Role::Remark && c.is_column(*at))
        .flat_map(|at| c.linked(at));
    let names: Vec<&str> = spoken.map(|column| column.name.as_str()).collect();
    let acts = c
        .all()
        .any(|at| c.term(at).entry.action && c.term(at).role == Role::Request && c.cost_of(at) > 0);
    c.named = names;
    c.strain += 10;
    (!acts && c.is_clean(c.all()))
        .then(Vec::new)
        .or_else(|| (!c.choices.picked.is_empty() || !c.choices.answers.is_empty()).then(Vec::new))
}
