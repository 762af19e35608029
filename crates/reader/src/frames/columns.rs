//! Removing, keeping, renaming, moving and copying columns.

use itertools::Itertools;
use reins_script::{Columns, Formula, Function, Place, steps};

use super::Steps;
use super::target::Target;
use crate::clause::{Clause, NOWHERE};
use crate::link::Fit;
use crate::mention::names;
use crate::profile::{Nature, Profile};
use crate::sense::Sense::*;
use crate::term::Role;

/// "Remove people with a phone" names a column, but is about rows.
fn is_about_rows(c: &Clause<'_>) -> bool {
    let Some(first) = c
        .all()
        .find(|at| c.is_column(*at) && c.term(*at).role == Role::Request)
    else {
        return false;
    };
    let marked = (0..first).any(|at| {
        c.term(at).is_any(&[Where, With, If])
            && !c.term(at).is(It)
            && c.term(at).role == Role::Request
            && !c
                .term(c.previous(at))
                .is_any(&[ColumnWord, TableWord, Keep, Out])
    });
    let flagged = c
        .linked(first)
        .iter()
        .any(|column| column.nature == Nature::YesNo)
        && (c.fit(first) > Some(Fit::Exact) || c.is_rows(first + 1));
    let rows = c.all().any(|at| {
        c.is(at, RowWord)
            && !c.is_name(at)
            && !c.term(c.previous(at)).is_any(&[Each, All, Per])
            && c.term(at).role == Role::Request
    });
    let is_described = c.is_rows(first)
        && c.term(first).is_plural()
        && (c.term(first + 1).is_any(&[Where, With, Without, Open])
            || c.is_foreign(first.wrapping_sub(1)));
    // In "the windy days" one column describes the other.
    let is_adjective = c.fit(first) > Some(Fit::Inflected)
        && c.fit(first + 1) == Some(Fit::Inflected)
        && c.term(first + 1).is_plural();
    rows || (is_adjective
        || is_described
        || marked
        || flagged
        || c.is_rows(first + 1) && !c.is_column(first + 1))
        && !c.says(&[ColumnWord])
}

pub(super) fn remove(c: &mut Clause<'_>) -> Steps {
    c.take_removal().or_else(|| {
        c.take(&[Without])
            .filter(|at| !c.is_rows(c.previous(*at)) && !(0..*at).any(|before| c.is_column(before)))
    })?;
    if is_about_rows(c) {
        return None;
    }
    let made = c
        .scope
        .script
        .steps
        .last()
        .map(|step| step.names(reins_script::sentence::PartKind::Column))
        .unwrap_or_default();
    let originals = c.accept(&[Original]);
    if let Some(but) = c
        .find(&[But])
        .filter(|at| c.term(c.previous(*at)).is_any(&[All, ColumnWord]))
    {
        return Some(c.columns_in(but..c.len(), Profile::any))
            .filter(|kept| !kept.is_empty())
            .and_then(|kept| keep_in_order(c, &names(&kept)));
    }
    let columns = match c.selection(Profile::any) {
        Some(Columns::Except(kept)) => return keep_in_order(c, &kept),
        Some(columns) => columns,
        None if originals && !c.has_unknown() => Columns::Named(last_sources(c).unwrap_or(made)),
        None if c.says(&[It]) => Columns::Named(names(&c.implied(Profile::any))),
        None => return None,
    };
    let count = c.resolved(&columns).len();
    c.all()
        .find(|at| c.count_at(*at) == Some(count))
        .into_iter()
        .for_each(|at| c.mark(at));
    c.accept(&[Wholly]);
    (count > 0).then(|| c.one(steps::DropColumns { columns }))?
}

/// The columns that the last step computed from.
fn last_sources(c: &Clause<'_>) -> Option<Vec<String>> {
    match &c.scope.script.steps.last()?.action {
        reins_script::Action::AddColumn(step) => Some(
            step.formula
                .columns()
                .into_iter()
                .map(str::to_owned)
                .collect(),
        ),
        _ => None,
    }
}

fn keep_in_order(c: &Clause<'_>, kept: &[String]) -> Steps {
    let columns = Columns::Named(names(&c.sheet().such(|column| kept.contains(&column.name))));
    c.one(steps::KeepColumns { columns })
}

pub(super) fn keep(c: &mut Clause<'_>) -> Steps {
    if !(c.accept(&[Keep]) || c.says(&[Show, Only, Want, Except]))
        || is_about_rows(c)
        || c.says(&[Also]) && c.says(&[Keep]) && !c.says(&[Only])
    {
        return None;
    }
    if c.all().any(|at| c.is(at, By) && c.is_column(c.next(at))) {
        return None;
    }
    let only = c.says(&[Only]);
    if c.accept(&[Else]) && c.take_removal().is_none() && !c.accept(&[Not]) {
        return None;
    }
    c.accept(&[Reorder]);
    match c.selection(Profile::any)? {
        Columns::Except(gone) => c.one(steps::DropColumns {
            columns: Columns::Named(gone),
        }),
        Columns::Named(named) if named.len() == 1 && !only => {
            // "Keep Name" after another step more likely means "as well".
            let doubtful = !c.scope.script.steps.is_empty() && c.says(&[Keep]);
            let alone = !doubtful
                || c.choose(
                    &format!("Should {} be the only column?", named[0]),
                    [
                        ("No, keep the others too", false),
                        ("Yes, remove the others", true),
                    ],
                )?;
            c.strain += 30;
            if alone {
                c.one(steps::KeepColumns {
                    columns: Columns::Named(named),
                })
            } else {
                Some(Vec::new())
            }
        }
        columns => {
            let count = c.resolved(&columns).len();
            c.all()
                .find(|at| c.count_at(*at) == Some(count))
                .into_iter()
                .for_each(|at| c.mark(at));
            c.one(steps::KeepColumns { columns })
        }
    }
}

pub(super) fn rename(c: &mut Clause<'_>) -> Steps {
    let is_clear = c.says(&[Rename, Called, Header]);
    let is_arrow = c.terms.iter().any(|term| term.is(To) && term.mark);
    if !(is_clear
        || is_arrow
        || c.says(&[Becomes, Label])
        || c.terms.iter().any(|term| {
            term.is(Replace) && (term.word.starts_with("chang") || c.says(&[ColumnWord]))
        })
        || c.says(&[NameWord]) && c.says(&[ColumnWord]))
    {
        return None;
    }
    let calls = c
        .find(&[Called, Label, NameWord])
        .is_some_and(|at| at == c.skip(0, &[And, Then, Speaker]));
    c.take_at(c.skip(0, &[And, Then]), &[NameWord]);
    let pairs = new_names(c, is_clear, calls)?;
    c.accept(&[Rename, Called, Header, Replace, Label, NameWord, Instead]);
    if !is_clear
        && !is_arrow
        && !c.says(&[ColumnWord])
        && let [pair] = &pairs[..]
    {
        let question = format!("What should become “{}”?", pair.to);
        if !c.choose(
            &question,
            [
                (format!("The name of the column {}", pair.from), true),
                (format!("Every value in {}", pair.from), false),
            ],
        )? {
            return c.one(steps::SetColumns {
                columns: Columns::named([&pair.from]),
                formula: Formula::value(pair.to.as_str()),
                ..Default::default()
            });
        }
    }
    (!pairs.is_empty()).then(|| c.one(steps::Rename { names: pairs }))?
}

/// `is_clear` says that the request is surely about names, and `calls` that no "to" need come before one.
fn new_names(c: &mut Clause<'_>, is_clear: bool, calls: bool) -> Option<Vec<steps::NewName>> {
    let mut pairs = c.attempt(in_parallel).unwrap_or_default();
    for at in c.all() {
        let is_it = c.is(at, It)
            && pairs.is_empty()
            && c.term(at).word == "it"
            && !c.all().any(|at| c.is_column(at))
            || c.is(at, Called) && c.term(at).word.ends_with(" it");
        let after = c.skip(at + 1, &[ColumnWord, Header, NameWord]);
        let after = if c.is(after, Is) && c.is_any(c.next(after), &[Called, Rename]) {
            c.next(after)
        } else {
            after
        };
        let joined = c.is_any(
            after,
            &[To, As, Called, Becomes, Equals, Should, Rename, Inward],
        );
        if !(c.is_column(at)
            || is_it
            || joined && c.can_name(at, Profile::any) && !c.term(at).entry.action)
            || !(joined || calls)
        {
            continue;
        }
        let start = if joined {
            c.skip(after + 1, &[To, As, Called, Rename, Is])
        } else {
            c.skip(at + 1, &[ColumnWord])
        };
        let term = c.term(start);
        // "It needs a better heading" gives no name.
        if c.term(start - 1).is(Article) && !term.is_quoted() {
            return None;
        }
        if !is_clear
            && (term.literal().is_some() && !term.is_quoted()
                || c.is_name(start)
                || !term.entry.senses.is_empty() && !term.is_capitalised()
                || term.is_any(&[Upper, Lower, Title, Iso]))
        {
            return None;
        }
        let from = if is_it {
            c.implied(Profile::any).into_iter().exactly_one().ok()?
        } else {
            c.column_at(at, Profile::any)?
        };
        c.mark_all(at..start.min(c.len()));
        pairs.push(steps::NewName {
            from: from.name.clone(),
            to: c.take_name(start)?,
        });
    }
    Some(pairs)
}

/// "a, b and c to x, y and z".
fn in_parallel(c: &mut Clause<'_>) -> Option<Vec<steps::NewName>> {
    let joint = c.all().find(|at| c.is_any(*at, &[To, As]))?;
    let old = Some(c.columns_in(0..joint, Profile::any)).filter(|old| old.len() > 1)?;
    let new = Some(c.take_names(c.next(joint))).filter(|new| new.len() == old.len())?;
    Some(
        old.iter()
            .zip(new)
            .map(|(from, to)| steps::NewName {
                from: from.name.clone(),
                to,
            })
            .collect(),
    )
}

/// "Lowercase all the headers", "use underscores for spaces in the column names".
pub(super) fn restyle_names(c: &mut Clause<'_>) -> Steps {
    c.take(&[Header]).or_else(|| {
        c.says(&[ColumnWord]).then(|| {
            c.take(&[Rename, Snake])
                .filter(|at| c.term(*at).is(Rename) || c.says(&[Snake]))
        })?
    })?;
    let mut formula = Formula::column("name");
    let underscore = c
        .all()
        .find(|at| c.character_at(*at).as_deref() == Some("_"));
    if c.says(&[Snake]) {
        formula = r#"LOWER(STRIP(REGEXREPLACE(REGEXREPLACE(name, "([a-z])([A-Z])", "${1}_$2"), "[^\pL\pN]+", "_"), "_"))"#.parse().ok()?;
    } else if let Some(underscore) = underscore {
        let to_spaces =
            c.find(&[Space]).is_some_and(|space| space > underscore) && !c.says(&[Instead, For]);
        let (old, new) = if to_spaces { ("_", " ") } else { (" ", "_") };
        formula = formula.then(
            Function::Substitute,
            [Formula::value(old), Formula::value(new)],
        );
        c.mark(underscore);
    } else if c.says(&[Trim, Stray]) {
        formula = formula.then(Function::Trim, []);
    }
    if let Some(function) = c.take_among(&[
        (Upper, Function::Upper),
        (Lower, Function::Lower),
        (Title, Function::Proper),
        (Capitalise, Function::Proper),
        (Sentence, Function::SentenceCase),
    ]) {
        formula = formula.then(function, []);
    }
    if formula != Formula::column("name") && c.says(&[Snake, Trim, Stray]) || underscore.is_some() {
        c.accept(&[Snake, Space, Trim, Stray, Instead, Remove]);
    }
    c.accept(&[Replace, Convert, Rename, Handle]);
    (formula != Formula::column("name")).then(|| {
        c.one(steps::RenameBy {
            columns: Columns::All,
            formula,
        })
    })?
}

pub(super) fn relocate(c: &mut Clause<'_>) -> Steps {
    let reorders = c.says(&[Reorder])
        && (c.says(&[ColumnWord])
            || c.terms
                .iter()
                .any(|term| term.is(Reorder) && term.tokens.len() > 1 && !term.is(Sort)));
    if !reorders
        && !c.says(&[Move, Make, Should, Want])
        && !c
            .terms
            .iter()
            .any(|term| ["go", "goes"].contains(&term.word.as_str()))
        && !c.says(&[ColumnWord])
        || c.says(&[RowWord])
    {
        return None;
    }
    let mut steps = Vec::new();
    // "Name first and notes last" places two groups, the later of which `place` finds first.
    while let Some(place) = c.attempt(Clause::place) {
        let earlier = c
            .all()
            .rfind(|at| {
                c.is_any(*at, &[First, Front])
                    && !c.is_column(*at)
                    && c.is_any(at + 1, &[And, Comma])
            })
            .filter(|_| place == Place::Last);
        let columns = match earlier {
            Some(earlier) => {
                Columns::Named(names(&c.columns_in(earlier + 1..c.len(), Profile::any)))
            }
            None => c
                .selection(Profile::any)
                .or_else(|| Some(Columns::Named(names(&c.implied(Profile::any)))))?,
        };
        c.resolved(&columns).first()?;
        steps.insert(0, c.step(steps::MoveColumns { columns, place }));
    }
    if steps.is_empty() && reorders {
        let listed = c.columns_in(c.all(), Profile::any);
        listed.get(1)?;
        steps.push(c.step(steps::MoveColumns {
            columns: Columns::Named(names(&listed)),
            place: Place::First,
        }));
    }
    c.accept(&[Move, Reorder, Else, Unchanged]);
    (!steps.is_empty()).then_some(steps)
}

pub(super) fn swap(c: &mut Clause<'_>) -> Steps {
    c.take(&[Swap])?;
    let columns = c.selection(Profile::any)?;
    let [first, second] = c.resolved(&columns)[..] else {
        return None;
    };
    c.mark_such(|c, at| {
        ["round", "places", "position", "positions", "order"].contains(&c.term(at).word.as_str())
            && !c.is_name(at)
    });
    c.accept(&[Swap]);
    c.one(steps::SwapColumns {
        first: first.name.clone(),
        second: second.name.clone(),
    })
}

pub(super) fn copy(c: &mut Clause<'_>) -> Steps {
    let verb = c.take(&[Duplicate])?;
    if c.says(&[Remove, RowWord, Blank]) || c.term(verb).is_plural() {
        return None;
    }
    let mut target = Target::take(c);
    let column = c.column_in(c.all(), Profile::any)?;
    let to = c
        .all()
        .find(|at| c.is(*at, To) && c.next(*at) != NOWHERE && c.is_foreign(c.next(*at)));
    target.name = target.name.or_else(|| c.take_name(c.next(to?)));
    c.accept(&[Duplicate, New]);
    let name = target.name(c, &format!("{}_copy", column.name));
    c.one(steps::CopyColumn {
        column: column.name.clone(),
        from: None,
        name,
        place: target.place,
    })
}

pub(super) fn sort(c: &mut Clause<'_>) -> Steps {
    let word = c.find(&[ColumnWord]).filter(|at| c.term(*at).is_plural())?;
    if !c.says(&[Sort, Alphabetise])
        || !c.says(&[Alphabetise, Ascending, Descending, NameWord, Header])
        || c.term(c.previous(word)).is(By)
    {
        return None;
    }
    let descending = c.accept(&[Descending, Reverse]);
    c.accept(&[Sort, Alphabetise, Ascending, Header]);
    c.take(&[NameWord]);
    c.one(steps::SortColumns {
        descending,
        ..Default::default()
    })
}
