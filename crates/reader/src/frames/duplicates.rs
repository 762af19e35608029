//! Removing or showing rows that repeat.

use itertools::Itertools;
use reins_script::steps::Survivor;
use reins_script::{Amount, Columns, Formula, Function, SortKey, steps};

use super::Steps;
use super::order::EXTREMES;
use crate::clause::Clause;
use crate::mention::names;
use crate::profile::Profile;
use crate::sense::Sense::{self, *};
use crate::term::Role;

/// What a request to remove duplicates may say besides.
const WORDING: &[Sense] = &[
    Dedupe,
    Repeated,
    Distinct,
    Keep,
    One,
    Same,
    Per,
    Wholly,
    Not,
    Without,
    Handle,
    Duplicate,
    Matching,
    Combination,
    Remove,
    Else,
    Other,
    Key,
    After,
    Original,
    New,
];

pub(super) fn remove(c: &mut Clause<'_>) -> Steps {
    let one_each = c.all().find(|at| {
        c.is(*at, One)
            && c.is_any(
                c.skip(at + 1, &[RowWord, Thing, Duplicate, Only]),
                &[Per, Each],
            )
    });
    let removes = c.take_removal().is_some() || c.says(&[Not, Without, Handle]);
    let repeats = c.says(&[Repeated]) || c.says(&[Same]) && c.says(&[Keep, Remove]);
    let lists = c.says(&[Distinct]) && !c.says(&[Count, New]);
    if !(one_each.is_some()
        || c.says(&[Dedupe])
        || repeats && (removes || c.says(&[Keep]) && c.says(&[First, Last, One, Newest]))
        || lists)
    {
        return None;
    }
    c.continuing = &[Keep];
    let best = c.attempt(best_of_each);
    let keep = survivor(c);
    let columns = compared(c)?;
    let fuzzy = c.accept(&[Fuzzy]);
    c.accept(WORDING);
    if let Some(order) = best {
        return c.one(steps::Top {
            count: Amount::Count(1),
            per: names(&c.resolved(&columns)),
            order: vec![order],
            ..Default::default()
        });
    }
    if fuzzy {
        return c.one(steps::FuzzyDedupe {
            columns,
            ..Default::default()
        });
    }

    let dedupe = c.step(steps::Dedupe {
        columns: columns.clone(),
        keep: keep.unwrap_or_default(),
    });
    // "The different cities" asks for the values, not for rows.
    if lists && !repeats && columns != Columns::All && !c.says(&[RowWord, By, Per]) {
        return Some(vec![c.step(steps::KeepColumns { columns }), dedupe]);
    }
    c.open
        .extend((keep.is_none() && columns != Columns::All).then_some("keep"));
    Some(vec![dedupe])
}

/// Which of the duplicates stays, if the request says.
fn survivor(c: &mut Clause<'_>) -> Option<Survivor> {
    let survivor = c
        .all()
        .find(|at| c.is_any(*at, &[First, Last]) && !c.is_column(*at))
        .map(|at| {
            let removed = c.term(c.previous(at)).is(Remove);
            c.mark(at);
            if c.term(at).is(First) != removed {
                Survivor::First
            } else {
                Survivor::Last
            }
        });
    let fullest = c
        .accept(&[Complete])
        .then(|| c.accept(&[Most]))
        .map(|_| Survivor::Fullest);
    survivor.or(fullest)
}

/// The columns in which duplicates agree.
fn compared(c: &mut Clause<'_>) -> Option<Columns> {
    let is_exact = c.says(&[Exactly, Wholly]) && !c.term(c.find(&[Wholly]).unwrap_or(0)).is(All)
        || c.terms
            .iter()
            .any(|term| term.word == "identical" || term.word == "exact copies")
        || c.says(&[Each, All]) && c.says(&[ColumnWord]);
    let is_rows = |c: &Clause<'_>, at: usize| {
        c.term(at).role != Role::Request && c.is_rows(at)
            || c.is_own_table(at)
                && c.term(at).is_plural()
                && c.all().filter(|at| c.is_column(*at)).count() > 1
    };
    c.mark_such(is_rows);
    let mut keys = c
        .attempt(|c| Some(c.groups(true)).filter(|keys| !keys.is_empty()))
        .map(|keys| Columns::Named(names(&keys)));
    keys = keys.or_else(|| {
        c.all()
            .any(|at| c.is_column(at))
            .then(|| c.selection(Profile::any))?
    });
    let columns = match keys {
        Some(columns) => columns,
        None if is_exact => Columns::All,
        None => ask_keys(c)?,
    };
    Some(columns)
}

/// "… keeping the most recent", "… the one with the highest score".
fn best_of_each(c: &mut Clause<'_>) -> Option<SortKey> {
    let at = c
        .find(EXTREMES)
        .filter(|at| !c.is_name(*at) && !c.is(at + 1, Complete))?;
    let end = c.find_in(at..c.len(), &[Per, Each]).unwrap_or(c.len());
    let column = c
        .column_in(at + 1..end, Profile::is_ordered)
        .or_else(|| c.ordered_by("Which column decides the row that stays?"))?;
    c.mark(at);
    Some(SortKey::new(&column.name, c.is_largest(at, column)))
}

/// Rows may repeat wholly, or in a column that should tell them apart.
fn ask_keys(c: &mut Clause<'_>) -> Option<Columns> {
    let tells_apart = |column: &Profile| {
        (column.is_text() || column.is_identifier())
            && !column.is_ordered() | column.is_identifier()
            && column.distinct() * 10 >= column.cells.len() * 6
    };
    let is_personal = |column: &Profile| {
        ["email", "name", "phone"]
            .iter()
            .any(|word| column.has_word(word))
    };
    let first = c.sheet().columns.first().map(|column| column.name.as_str());
    let keys = c.sheet().such(|column| {
        tells_apart(column) && (Some(column.name.as_str()) == first || is_personal(column))
    });
    let each = keys.iter().map(|column| {
        (
            format!("The same {}", column.name),
            Columns::named([&column.name]),
        )
    });
    let but_id = first
        .filter(|_| c.sheet().columns[0].is_identifier() && c.sheet().columns.len() > 2)
        .map(|id| {
            (
                format!("The same in every column but {id}"),
                Columns::Except(vec![id.to_owned()]),
            )
        });
    let options = std::iter::once(("The same in every column".to_owned(), Columns::All))
        .chain(each)
        .chain(but_id)
        .collect_vec();
    let sheet = c.sheet();
    let typed = |answer: &str| {
        Some(names(&sheet.such(|column| {
            crate::token::key(answer).contains(&column.key)
        })))
        .filter(|found| !found.is_empty())
        .map(Columns::Named)
    };
    c.choose_or("What makes two rows duplicates?", options, typed)
}

/// "Which emails appear more than once?"
pub(super) fn show(c: &mut Clause<'_>) -> Steps {
    if !c.says(&[Show, Ask, Keep, Only, Label]) || c.says(&[Remove, One, First, Last, Not]) {
        return None;
    }
    c.take(&[Repeated])?;
    // In "those that applied twice" the verb is no column to compare.
    c.mark_such(|c, at| {
        c.is_column(at)
            && c.term(at).word.ends_with("ed")
            && c.term(c.skip_back(at, &[Has])).is(Where)
    });
    let columns = c.selection(Profile::any).unwrap_or_default();
    let (per, condition) = (
        names(&c.resolved(&columns)),
        Formula::call(Function::Rows, []).then(Function::Greater, [Formula::count(1)]),
    );
    let flags = c.accept(&[Label]);
    c.accept(&[Repeated, Keep, Same, Matching]);
    c.strain += 10;
    if flags {
        let target = super::target::Target::take(c);
        let name = target.name(c, "duplicate");
        return c.one(steps::AddColumn {
            name,
            formula: condition,
            per,
            place: target.place,
            ..Default::default()
        });
    }
    c.one(steps::Filter {
        condition,
        per,
        ..Default::default()
    })
}
