//! Splitting a column into columns or rows.

use itertools::Itertools;
use reins_script::steps::Cut;
use reins_script::{Columns, steps};

use super::Steps;
use crate::clause::Clause;
use crate::profile::Profile;
use crate::sense::Sense::{self, *};
use crate::term::Role;
use crate::token::key;

/// What a request for a split may say besides.
const WORDING: &[Sense] = &[
    Split,
    Separator,
    New,
    Part,
    First,
    Last,
    Replace,
    Instead,
    InPlace,
    Original,
    Explode,
    Indicators,
    BooleanWord,
    Per,
    Inside,
    Few,
    Add,
    Called,
    Distinct,
];

const SEPARATORS: [&str; 11] = [";", "|", ",", " - ", "/", "@", ":", "_", " x ", " ", "-"];

fn take_separator(c: &mut Clause<'_>) -> Option<String> {
    let is_named = |at: &usize| {
        c.character_at(*at)
            .is_some_and(|text| !text.contains(char::is_alphanumeric) || text.len() < 4)
            && !(c.term(*at).mark && c.is_column(at + 1))
    };
    let places = c.all().filter(is_named).collect_vec();
    let at = *places
        .iter()
        .find(|at| !c.term(c.previous(**at)).is_any(&[Without, Not, Or]))
        .or(places.first())?;
    let found = c.character_at(at);
    places
        .into_iter()
        .filter(|other| *other == at || c.term(*other).entry.character.is_some())
        .collect_vec()
        .into_iter()
        .for_each(|at| c.mark(at));
    c.accept(&[Separator, Without]);
    found
}

fn pieces(cell: &str, separator: &str) -> usize {
    if separator == " " {
        cell.split_whitespace().count()
    } else {
        cell.matches(separator).count() + 1
    }
}

/// The separator that most cells have; of several, one that gives the pieces wanted.
fn usual_separator(column: &Profile, wanted: Option<usize>, share: usize) -> Option<String> {
    let most = |fits: &dyn Fn(&String) -> bool| {
        column.cells.iter().filter(|cell| fits(cell)).count() * share > column.cells.len()
    };
    let exact = SEPARATORS
        .iter()
        .find(|separator| most(&|cell| Some(pieces(cell, separator)) == wanted));
    exact
        .or_else(|| {
            SEPARATORS
                .iter()
                .find(|separator| most(&|cell| pieces(cell, separator) > 1))
        })
        .map(|separator| (*separator).to_owned())
}

pub(super) fn split(c: &mut Clause<'_>) -> Steps {
    let (to_rows, to_flags, replaces) = kind_of_split(c)?;
    c.continuing = &[Called];
    let count = take_pieces(c);
    let mut new = if to_rows || to_flags {
        Vec::new()
    } else {
        new_names(c)
    };
    let stated = take_separator(c);
    let last_mark = c
        .all()
        .any(|at| c.is(at, Last) && c.term(at + 1).entry.character.is_some() && !c.is_free(at + 1));
    let place = c.attempt(Clause::place).unwrap_or_default();
    let column = c.subject(
        |column| !column.kind.is_number(),
        "Which column should be split?",
    )?;
    let (wanted, share) = (
        count.or(Some(new.len())),
        if to_rows || to_flags { 10 } else { 2 },
    );
    let separator = stated
        .or_else(|| usual_separator(column, wanted, share))
        .or(to_flags.then(|| ",".to_owned()))?;
    let separator = if separator == ", " {
        ",".to_owned()
    } else {
        separator
    };
    let kept = c.says(&[Keep]) && (c.says(&[Also, Original, It]) || c.has_word("keeping"));
    c.accept(WORDING);
    if kept {
        c.accept(&[Keep]);
    }
    if to_rows || to_flags {
        c.mark_such(|c, at| c.is_foreign(at) && c.term(c.previous(at)).is_any(&[Per, Each]));
        let column = column.name.clone();
        return if to_rows {
            c.one(steps::SplitRows { column, separator })
        } else {
            c.one(steps::Indicators { column, separator })
        };
    }
    if new.len() < 2 {
        c.says(&[Split, Separator]).then_some(())?;
        new = usual_names(column, &separator, count)?;
    }

    in_cell_order(&mut new, &separator);
    let extra = extra_pieces(c, last_mark);
    let names = new.iter().map(|name| c.fresh_name(name)).collect();
    let split = c.step(steps::Split {
        column: column.name.clone(),
        at: Cut::Separator(separator),
        names,
        extra,
        place,
    });
    let columns = Columns::named([&column.name]);
    let drop = (replaces && !kept).then(|| c.step(steps::DropColumns { columns }));
    Some(std::iter::once(split).chain(drop).collect())
}

/// Where extra pieces go. It stays open unless the request says at which separator to split.
fn extra_pieces(c: &mut Clause<'_>, last_mark: bool) -> steps::ExtraPieces {
    let extra = if last_mark {
        steps::ExtraPieces::KeepInFirst
    } else {
        steps::ExtraPieces::KeepInLast
    };
    c.open.extend(
        (!last_mark
            && !c.terms.iter().any(|term| {
                term.word == "first" && term.tokens.len() == 1 && c.says(&[Separator, Space])
            }))
        .then_some("extra"),
    );
    extra
}

/// How many pieces are asked for.
fn take_pieces(c: &mut Clause<'_>) -> Option<usize> {
    c.all()
        .find(|at| {
            c.count_at(*at).is_some_and(|count| count > 1)
                && (c.term(c.previous(*at)).is_any(&[Inward, In, With])
                    || c.is_any(at + 1, &[ColumnWord, Part, New]))
        })
        .and_then(|at| c.take_count(at))
}

/// If a split is asked for: whether it makes rows, whether flags, and whether its column is to go.
fn kind_of_split(c: &Clause<'_>) -> Option<(bool, bool, bool)> {
    let to_rows = c.says(&[Explode]) && !c.says(&[Replace])
        || c.all().any(|at| {
            c.is(at, RowWord)
                && c.term(c.previous(at))
                    .is_any(&[Inward, New, One, Per, Each, Inside, Few])
                || c.is(at, RowWord) && c.term(at + 1).is(Per)
        });
    let to_flags = c.says(&[Indicators])
        || c.says(&[BooleanWord]) && c.says(&[ColumnWord]) && c.says(&[Each, Per, Split]);
    let replaces =
        c.terms.iter().any(|term| term.word.starts_with("replac")) || c.says(&[Instead, InPlace]);
    let is_terse = c.all().any(|at| {
        c.is(at, Inward) && c.is_column(c.previous(at)) && c.says(&[And, ColumnWord, Slash])
    }) && !c.says(&[Combine, Convert, Duplicate]);
    if !(c.has(&[Split])
        || is_terse
        || to_rows && c.says(&[New, One, Explode])
        || to_flags
        || replaces && c.says(&[Separator]))
        || super::divide::asks_for_tables(c)
    {
        return None;
    }
    Some((to_rows, to_flags, replaces))
}

fn usual_names(column: &Profile, separator: &str, count: Option<usize>) -> Option<Vec<String>> {
    let count = count
        .or(column
            .cells
            .iter()
            .map(|cell| pieces(cell, separator))
            .max())?
        .clamp(2, 50);
    if count == 2 && column.has_word("name") && [" ", ","].contains(&separator) {
        return Some(vec!["first name".to_owned(), "last name".to_owned()]);
    }
    Some(
        (1..=count)
            .map(|n| format!("{}_{n}", column.name))
            .collect(),
    )
}

fn new_names(c: &mut Clause<'_>) -> Vec<String> {
    let is_lead = |at: &usize| {
        c.term(*at).is_any(&[Inward, Called, Colon, Open, With, As])
            && c.term(*at).role == Role::Request
    };
    let leads = c.all().filter(is_lead).collect_vec();
    let listed = |c: &mut Clause<'_>, lead: usize| {
        let start = (lead + 1..c.len()).find(|at| {
            c.is_free(*at)
                && !c.term(*at).is_any(&[
                    New, ColumnWord, Colon, Comma, Called, For, Dash, Open, Article, Part,
                    Distinct, Both,
                ])
        })?;
        Some(c.take_names(start)).filter(|found| {
            found.len() > 1 && c.character_at(start).is_none() | c.term(start).is_quoted()
        })
    };
    let mut found = leads
        .into_iter()
        .find_map(|lead| c.attempt(|c| listed(c, lead)))
        .unwrap_or_default();
    // "first and last name" gives the noun once.
    if let Some(noun) = found
        .last()
        .and_then(|last| last.split_once(' '))
        .map(|(_, noun)| noun.to_owned())
        .filter(|noun| key(noun).starts_with("name"))
    {
        found
            .iter_mut()
            .filter(|name| ["first", "middle", "last", "given"].contains(&key(name).as_str()))
            .for_each(|name| *name = format!("{name} {noun}"));
    }
    found
}

/// A first name comes first in "Ada Byron" and last in "Byron, Ada", whichever way the request lists them.
fn in_cell_order(names: &mut [String], separator: &str) {
    let is_family = |name: &String| {
        ["last", "sur", "family"]
            .iter()
            .any(|start| key(name).starts_with(start))
    };
    let is_given = |name: &String| {
        ["first", "given", "fore"]
            .iter()
            .any(|start| key(name).starts_with(start))
    };
    if let [a, b] = &names[..]
        && (separator == " " && is_family(a) && is_given(b)
            || separator == "," && is_given(a) && is_family(b))
    {
        names.swap(0, 1);
    }
}
