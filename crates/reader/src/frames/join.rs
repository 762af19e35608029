//! Joins, look-ups, and rows that have or lack a match in another table.

use itertools::Itertools;
use reins_script::steps::JoinKind;
use reins_script::{Columns, steps};

use super::Steps;
use super::tables::{likeness, pair};
use crate::clause::Clause;
use crate::link::Fit;
use crate::mention::names;
use crate::profile::Profile;
use crate::scope::Sheet;
use crate::sense::Sense::{self, *};

/// Keys are looked for among this many columns of each table.
const MOST_KEYS: usize = 200;

/// What a request may say about matches and about the rows that stay.
const WORDING: &[Sense] = &[
    Join, LookUp, Combine, Keep, Matching, Inner, LeftJoin, RightJoin, Outer, Cross, EvenIf,
    Unmatched, Not, Without, Except, Remove, Blank, Same, Key, Equals, Add, Per, Other, New, Else,
    Take, Present, Against, After, Contains, Side, Across, Large,
];

fn overlap(a: &Profile, b: &Profile) -> usize {
    let theirs: foldhash::HashSet<&str> = b.cells.iter().map(|cell| cell.trim()).collect();
    let shared = a
        .cells
        .iter()
        .unique()
        .filter(|cell| theirs.contains(cell.trim()) || b.spellings(cell).is_some())
        .count();
    shared * 100 / a.distinct().min(b.distinct()).max(1)
}

fn is_unique(column: &Profile) -> bool {
    column.distinct() * 10 >= column.cells.len() * 9
}

fn in_table<'a>(c: &Clause<'a>, table: usize, at: usize) -> (Vec<&'a Profile>, Option<Fit>) {
    let mut other = c.clone();
    other.turn_to(table);
    (other.linked(at), other.fit(at))
}

/// The keys that the clause names, or else those that the tables suggest.
pub(super) fn keys(c: &mut Clause<'_>, other: usize) -> Option<Vec<steps::Key>> {
    let (left, right) = (c.sheet(), &c.scope.sheets[other]);
    let is_column = |c: &Clause<'_>, at: usize| {
        c.is_free(at)
            && c.term(at)
                .columns
                .iter()
                .any(|link| [c.table, other].contains(&link.sheet))
            && !c.term(at).is_grammar()
            && !c.term(at).is_any(&[Matching, First, Last])
    };
    let marker = c.all().find(|at| {
        c.term(*at)
            .is_any(&[On, By, Where, Matching, Key, Same, Fuzzy])
            | (c.term(*at).word == "using")
            && is_column(c, c.skip(at + 1, &[Matching, Same, On, Thing, Is]))
    });
    let start = marker.map_or(c.len(), |marker| marker + 1);
    let listed = (start..c.len()).take_while(|at| {
        !(c.is_any(*at, &[Comma, Stop, Keep, Only, Add, Show, Open])
            || c.is(*at, To) && c.term(at + 1).is(Show))
    });
    let places = listed
        .filter(|at| {
            is_column(c, *at)
                && (!c.is_rows(*at) || c.is_name(*at) || !is_column(c, at + 1) && *at <= start + 1)
        })
        .collect_vec();
    let is_equation = places.len() == 2
        && (places[0]..places[1]).any(|at| {
            c.term(at)
                .is_any(&[Equals, Matching, Is, To, Against, With])
        });
    let options = |at: usize| (in_table(c, c.table, at).0, in_table(c, other, at).0);
    let sides = places.iter().map(|at| options(*at)).collect_vec();
    let slots = match &sides[..] {
        [(a, b), (x, y)]
            if is_equation || a.is_empty() | b.is_empty() && x.is_empty() | y.is_empty() =>
        {
            vec![([&a[..], x].concat(), [&b[..], y].concat())]
        }
        [] => vec![(Vec::new(), Vec::new())],
        _ => sides,
    };
    let mut keys = Vec::new();
    for (own, theirs) in slots {
        keys.push(c.choose(
            "Which columns should the rows be matched on?",
            likely_keys((left, own), (right, theirs)),
        )?);
    }
    places.into_iter().for_each(|at| c.mark(at));
    c.named.extend(
        keys.iter()
            .filter_map(|key: &steps::Key| left.column(&key.column))
            .map(|column| column.name.as_str()),
    );
    Some(
        keys.into_iter()
            .unique_by(|key| key.column.clone())
            .collect(),
    )
}

/// The likeliest pairs, from the columns named in each table, or from all of one in which none is.
fn likely_keys<'a>(
    (left, own): (&'a Sheet, Vec<&'a Profile>),
    (right, theirs): (&'a Sheet, Vec<&'a Profile>),
) -> Vec<(String, steps::Key)> {
    let is_named = !own.is_empty() && !theirs.is_empty();
    let all = |named: Vec<&'a Profile>, sheet: &'a Sheet| {
        let columns = if named.is_empty() {
            sheet.such(Profile::any)
        } else {
            named
        };
        columns.into_iter().take(MOST_KEYS)
    };
    let pairs = all(own, left).cartesian_product(all(theirs, right));
    let scored = pairs
        .map(|(a, b)| (key_score(a, b, is_named), a, b))
        .filter(|(score, ..)| *score > 0);
    let ranked = scored
        .sorted_by_key(|(score, ..)| usize::MAX - score)
        .collect_vec();
    let label = |a: &Profile, b: &Profile| {
        if a.name == b.name {
            a.name.clone()
        } else {
            format!("{} with {}", a.name, b.name)
        }
    };
    let close = ranked.iter().filter(|(score, ..)| score + 40 > ranked[0].0);
    close
        .map(|(_, a, b)| (label(a, b), steps::Key::new(&a.name, &b.name)))
        .collect()
}

/// 0 for columns that are no key.
fn key_score(a: &Profile, b: &Profile, is_named: bool) -> usize {
    let same = a.key == b.key;
    let can_be_key = !(a.is_measure() && b.is_measure()) && (is_unique(a) || is_unique(b));
    let shared = if same || is_named || can_be_key && a.kind == b.kind && !a.is_measure() {
        overlap(a, b)
    } else {
        0
    };
    if !is_named && (shared < 30 && !(same && a.is_identifier()) || !can_be_key && !same) {
        return 0;
    }
    let signs = [same, can_be_key, a.is_identifier() && b.is_identifier()];
    1 + shared + 100 * signs.iter().filter(|sign| **sign).count()
}

pub(super) fn join(c: &mut Clause<'_>) -> Steps {
    let joins = c.has(&[Join, Inner, LeftJoin, RightJoin, Outer, Cross, Fuzzy]);
    if c.scope.sheets.len() < 2
        || !(joins
            || c.has(&[LookUp, Add])
            || c.says(&[Show, Make, Want]) && c.says(&[Origin, After]))
    {
        return None;
    }
    let (mut first, mut second) = pair(c)?;
    c.continuing = &[Keep, Remove, Join, Make];
    let is_lookup = !joins || c.has(&[LookUp]);
    if is_reversed(c, first, second, is_lookup) {
        (first, second) = (second, first);
    }
    c.turn_to(first);
    let other = c.scope.sheets[second].name.clone();
    let kind = kind(c, second);
    let fuzzy = c.says(&[Fuzzy]);
    let on = if kind == Some(JoinKind::Cross) {
        Vec::new()
    } else {
        c.attempt(|c| keys(c, second))
            .or_else(|| fuzzy.then(|| name_keys(c, second))?)?
    };
    let columns = if is_lookup || c.says(&[Add, Show]) && c.says(&[To]) {
        brought(c, second)
    } else {
        Columns::All
    };
    if !joins
        && columns == Columns::All
        && !c.says(&[LookUp])
        && !c.terms.iter().any(|term| {
            term.word.starts_with("detail") || term.word.starts_with("info") || term.is(ColumnWord)
        })
    {
        return None;
    }
    c.strain += if likeness(c, first, second) >= 75 && !c.says(&[On, By, Inner, Outer]) {
        30
    } else {
        0
    };
    c.accept(WORDING);
    if fuzzy {
        c.accept(&[Fuzzy, NameWord]);
        return c.one(steps::FuzzyJoin {
            other,
            on,
            matched_only: kind == Some(JoinKind::Inner),
            columns,
            ..Default::default()
        });
    }
    let repeats = |sheet: usize, name: &str| {
        c.scope.sheets[sheet]
            .column(name)
            .is_some_and(|column| column.distinct() < column.cells.len())
    };
    let is_many = on.len() == 1 && repeats(first, &on[0].column);
    c.open
        .extend((kind.is_none() && !is_lookup).then_some("kind"));
    c.open.extend((is_lookup || is_many).then_some("matches"));
    c.one(steps::Join {
        other,
        on,
        kind: kind.unwrap_or_default(),
        columns,
        ..Default::default()
    })
}

/// "Add the customers' details to the orders" starts from the orders.
fn is_reversed(c: &Clause<'_>, first: usize, second: usize, is_lookup: bool) -> bool {
    let place = |sheet: usize| c.all().find(|at| c.term(*at).tables == [sheet]);
    let lead = |sheet: usize| place(sheet).map(|at| c.term(c.skip_back(at, &[Each, All, It])));
    let receives = |sheet: usize| {
        lead(sheet).is_some_and(|lead| {
            lead.is(Inward) || is_lookup && lead.is_any(&[To, Per, For, After, On])
        })
    };
    let gives =
        |sheet: usize| lead(sheet).is_some_and(|lead| lead.is(Origin) || is_lookup && lead.is(In));
    let named_columns = |sheet: usize| {
        c.terms
            .iter()
            .filter(|term| {
                term.columns
                    .iter()
                    .any(|link| link.sheet == sheet && link.fit <= Fit::Part)
                    && term.tables.is_empty()
            })
            .count()
    };
    match () {
        () if receives(first) || gives(second) => false,
        () if receives(second) || gives(first) => true,
        () => is_lookup && named_columns(first) > named_columns(second),
    }
}

fn kind(c: &Clause<'_>, other: usize) -> Option<JoinKind> {
    let named = [
        (Cross, JoinKind::Cross),
        (LeftJoin, JoinKind::Left),
        (RightJoin, JoinKind::Right),
        (Outer, JoinKind::Full),
    ];
    if let Some((_, kind)) = named.into_iter().find(|(sense, _)| c.says(&[*sense])) {
        return Some(kind);
    }
    let spares = c
        .all()
        .any(|at| c.term(at).is(Not) && c.term(at + 1).is(Remove));
    let is_all = |at: &usize| {
        c.term(*at).is_any(&[All, Each])
            && (c.term(c.previous(*at)).is_any(&[Keep, Want])
                || (*at..c.piece_end(*at)).any(|later| c.term(later).is_any(&[Keep, EvenIf])))
            || c.term(*at).word.starts_with("every") && c.term(c.previous(*at)).is(Keep)
            || spares && c.term(*at).is(Remove)
    };
    let Some(all) = c
        .all()
        .find(is_all)
        .or_else(|| c.all().find(|at| c.term(*at).is(EvenIf)))
    else {
        let drops = c.says(&[Remove, Except]) && c.says(&[Not, Without, Unmatched]);
        let keeps_unmatched = c.says(&[Keep, Blank])
            && c.says(&[Not, Without, Unmatched])
            && !drops
            && !c.says(&[Only]);
        return (c.says(&[Inner])
            || drops
            || c.says(&[Only, Keep])
                && c.all().any(|at| {
                    c.term(at).is_any(&[Matching, Both, Has])
                        && !c.term(c.previous(at)).is(Fuzzy)
                        && c.fit(at + 1).is_none()
                        && !c.term(at + 1).is(ColumnWord)
                        && at > c.find(&[Only, Keep]).unwrap_or(0).saturating_sub(3)
                })
                && !keeps_unmatched)
            .then_some(JoinKind::Inner)
            .or(keeps_unmatched.then_some(JoinKind::Left));
    };
    let whose = (all..c.len())
        .take_while(|at| *at == all || !c.term(*at).is_any(&[EvenIf, Not, Without]))
        .find_map(|at| match c.term(at) {
            term if term.is_any(&[Both, Inner]) || term.word == "either" => Some(JoinKind::Full),
            term if term.tables == [other] && c.term(at + 1).is(And)
                || term.tables == [c.table]
                    && c.term(at + 1).is(And)
                    && c.term(c.skip(at + 2, &[All, Each])).tables == [other] =>
            {
                Some(JoinKind::Full)
            }
            term if term.tables == [other] => Some(JoinKind::Right),
            term if term.tables == [c.table] => Some(JoinKind::Left),
            _ => None,
        });
    whose.or(Some(if c.term(all).is(EvenIf) || c.says(&[LookUp, Add]) {
        JoinKind::Left
    } else {
        JoinKind::Full
    }))
}

/// The columns of the other table that a look-up names.
fn brought(c: &mut Clause<'_>, other: usize) -> Columns {
    let own = c.table;
    c.turn_to(other);
    let places = c
        .all()
        .filter(|at| {
            c.is_column(*at)
                && !c.term(c.previous(*at)).is(Equals)
                && !c.term(c.next(*at)).is_any(&[Equals, Not])
        })
        .collect_vec();
    let found = places
        .into_iter()
        .filter_map(|at| c.column_at(at, Profile::any))
        .collect_vec();
    c.turn_to(own);
    if found.is_empty() {
        Columns::All
    } else {
        Columns::Named(names(&found).into_iter().unique().collect())
    }
}

/// Names that are spelt differently share no cells, so only the columns' names can pair them.
fn name_keys(c: &mut Clause<'_>, other: usize) -> Option<Vec<steps::Key>> {
    let named = |sheet: usize| {
        c.scope.sheets[sheet]
            .such(|column| column.has_word("name"))
            .first()
            .map(|column| column.name.clone())
    };
    let key = steps::Key::new(&named(c.table)?, &named(other)?);
    let says_name = c
        .all()
        .filter(|at| crate::token::singular(&c.term(*at).word).ends_with("name"))
        .collect_vec();
    says_name.first()?;
    says_name.into_iter().for_each(|at| c.mark(at));
    Some(vec![key])
}

/// "Books that never show up in loans", "customers who have an order".
pub(super) fn existence(c: &mut Clause<'_>) -> Steps {
    if c.scope.sheets.len() < 2
        || c.all().filter(|at| c.term(*at).tables.len() == 1).count() == 0
        || c.has(&[Add, LookUp])
    {
        return None;
    }
    let (first, second) = pair(c)?;
    let lacks =
        c.says(&[Not, Without, Unmatched, Except]) || c.all().any(|at| c.count_at(at) == Some(0));
    let is_named = c.terms.iter().any(|term| term.tables == [second]) || c.says(&[Other]);
    if !is_named
        || !(lacks || c.says(&[Where, With, Has, Also, Matching, Inner]))
        || c.has(&[Join])
            && (!c.says(&[Unmatched, Not])
                || c.says(&[Except, Remove, Blank, EvenIf])
                || !c.says(&[Only, Show, Ask]))
    {
        return None;
    }
    c.turn_to(first);
    let removes = c.take_removal().is_some();
    let on = keys(c, second)?;
    c.accept(&[
        Keep, Not, Without, Unmatched, Except, Matching, Deed, Present, Inner, Other, Same, Blank,
        Join, Against, NameWord,
    ]);
    c.mark_such(|c, at| c.count_at(at) == Some(0));
    let kind = if lacks != removes {
        JoinKind::Anti
    } else {
        JoinKind::Semi
    };
    c.one(steps::Join {
        other: c.scope.sheets[second].name.clone(),
        on,
        kind,
        ..Default::default()
    })
}
