//! Replacing values or parts of them.

use std::ops::Range;

use itertools::Itertools;
use reins_script::{Columns, steps};

use super::Steps;
use crate::clause::{Clause, NOWHERE};
use crate::mention::names;
use crate::profile::Profile;
use crate::sense::Sense::{self, *};
use crate::term::Role;

const JOINTS: &[Sense] = &[To, With, As, Equals, Becomes, By, For, Should];

/// What stands before a joint: a value, a part of one, or a list of them.
fn olds(c: &Clause<'_>, joint: usize) -> Vec<Range<usize>> {
    let (mut found, mut last) = (
        Vec::new(),
        c.skip_back(joint, &[CellWord, ColumnWord, Thing, RowWord]),
    );
    // "Replace x in the notes with y" names the column in between.
    if c.fit(last).is_some() && !c.term(last).is_quoted() {
        let before = c.skip_back(last, &[In, Origin]);
        last = if before != NOWHERE && c.term(c.previous(last)).is_any(&[In, Origin]) {
            c.skip_back(before + 1, &[CellWord])
        } else {
            last
        };
    }
    while c.is_free(last) && is_text(c, last) {
        let start = if c.is_name(last) && !c.term(last).glued {
            last
        } else {
            c.text_start(last)
        };
        found.insert(0, start..last + 1);
        let lists = c.is_any(start.wrapping_sub(1), &[And, Or, Comma, Slash]);
        last = if lists {
            c.skip_back(start, &[And, Or, Comma, Slash])
        } else {
            NOWHERE
        };
        if c.term(last).role != Role::Request {
            break;
        }
    }
    found
}

pub(super) fn is_text(c: &Clause<'_>, at: usize) -> bool {
    let term = c.term(at);
    let is_held = term.values.iter().any(|held| held.sheet == c.table)
        && (!term.is_grammar() || term.is_any(&[No]) || term.is_capitalised());
    let is_part = !term.is_grammar()
        && !term.entry.action
        && !term.entry.light
        && !term.is(Blank)
        && c.sheet()
            .columns
            .iter()
            .any(|column| column.is_text() && column.holds_part(&term.text));
    let is_sign = term.mark
        && (term.entry.character.is_some()
            || term.is_any(&[Dash, Slash, And])
            || term.glued && term.word == ".");
    term.is_quoted() && !c.is_column(at)
        || is_held
        || !c.is_column(at)
            && (term.literal().is_some()
                || term.entry.character.is_some()
                || is_part
                || is_sign
                || c.is_foreign(at))
}

fn text_of(c: &mut Clause<'_>, range: Range<usize>) -> String {
    let named = c
        .term(range.start)
        .entry
        .character
        .clone()
        .filter(|_| range.len() == 1 && !c.is_name(range.start));
    let spelt = c
        .term(range.start)
        .number()
        .filter(|_| range.len() == 1 && c.term(range.start).text.starts_with(char::is_alphabetic));
    let typed = c.take_range(range);
    named
        .or(spelt.map(|number| number.to_string()))
        .unwrap_or(typed)
}

/// The cells, as they are spelt, that are wholly this text.
fn whole(column: &Profile, text: &str) -> Vec<String> {
    let same_number = |cell: &&String| {
        cell.trim() == text
            || cell
                .trim()
                .parse::<f64>()
                .is_ok_and(|number| text.parse() == Ok(number))
    };
    match column.spellings(text) {
        Some(spellings) => spellings.clone(),
        None if column.is_text() => Vec::new(),
        None => column
            .cells
            .iter()
            .filter(same_number)
            .cloned()
            .chain(
                reins_script::spelling::means_missing(text)
                    .then(|| text.to_owned())
                    .filter(|_| column.has_blanks),
            )
            .unique()
            .collect(),
    }
}

pub(super) fn replace(c: &mut Clause<'_>) -> Steps {
    if !c.says(&[Replace, Becomes, Should, Make, Tidy, Equals, Instead])
        && !c.terms.iter().any(|term| term.is(To) && term.mark)
    {
        return None;
    }
    let pairs = c.attempt(exchanged).or_else(|| pairs(c))?;
    let (any_case, only) = (c.accept(&[AnyCase]), c.take_stated_condition());
    c.accept(&[
        Replace, Word, Instead, Matching, Keep, Unchanged, Else, Other, Handle,
    ]);
    let named = c
        .selection(Profile::any)
        .map(|columns| c.resolved(&columns));
    let among = named.clone().unwrap_or_else(|| c.sheet().such(|_| true));
    let holding = among
        .iter()
        .copied()
        .filter(|column| pairs.iter().any(|(old, _)| !whole(column, old).is_empty()))
        .collect_vec();
    let is_whole = !holding.is_empty()
        || named
            .as_ref()
            .is_some_and(|named| named.iter().all(|column| !column.is_text()));
    if is_whole && holding.is_empty() && c.sheet().height <= 400 {
        c.guessed
            .extend(c.all().find(|at| c.term(*at).text == pairs[0].0));
    }
    let found = if is_whole {
        holding
    } else {
        among
            .into_iter()
            .filter(|column| {
                column.is_text() && pairs.iter().any(|(old, _)| column.holds_part(old))
            })
            .collect()
    };
    let columns = named.or_else(|| which(c, found))?;
    if is_whole {
        return c.one_where(recoded(&columns, &pairs), only);
    }
    let is_absent = |old: &String| {
        columns
            .iter()
            .all(|column| column.exhaustive && !column.holds_part(old))
    };
    if pairs.iter().all(|(old, _)| is_absent(old)) {
        c.guessed.extend(
            c.all()
                .find(|at| pairs[0].0.starts_with(&c.term(*at).text) && !c.term(*at).is_quoted()),
        );
    }
    let step = |(old, new): &(String, String)| reins_script::Step {
        only: only.clone(),
        ..c.step(part_replaced(&columns, old, new, any_case))
    };
    Some(pairs.iter().map(step).collect())
}

/// Whole cells are replaced in each of their spellings.
fn recoded(columns: &[&Profile], pairs: &[(String, String)]) -> steps::Recode {
    let spellings = |old: &String| {
        Some(
            columns
                .iter()
                .flat_map(|column| whole(column, old))
                .unique()
                .collect_vec(),
        )
        .filter(|found| !found.is_empty())
        .unwrap_or_else(|| vec![old.clone()])
    };
    let pairs = pairs.iter().flat_map(|(old, new)| {
        spellings(old).into_iter().map(|from| steps::Pair {
            from,
            to: new.clone(),
        })
    });
    steps::Recode {
        columns: Columns::Named(names(columns)),
        pairs: pairs.unique_by(|pair| pair.from.clone()).collect(),
        ..Default::default()
    }
}

/// "Swap York and Bath".
fn exchanged(c: &mut Clause<'_>) -> Option<Vec<(String, String)>> {
    let first = c.take(&[Swap])? + 1;
    let is_value = |at: usize| c.is_name(at) && !c.is_column(at);
    let is_all = !c.has(&[To, For, With, Inward]);
    (is_value(first) && c.is(first + 1, And) && is_value(first + 2) && is_all).then_some(())?;
    let [a, b] = [first, first + 2].map(|at| c.take_range(at..at + 1));
    Some(vec![(a.clone(), b.clone()), (b, a)])
}

/// Each old text with its new one. There is at least one.
fn pairs(c: &mut Clause<'_>) -> Option<Vec<(String, String)>> {
    let replaces = c.says(&[Replace]);
    let mut pairs: Vec<(String, String)> = Vec::new();
    for joint in c.all() {
        let is_joint = c.is_any(joint, JOINTS)
            && (replaces || !c.is(joint, With))
            && !c.is_name(joint)
            && (!c.is_any(joint, &[By, For])
                || c.terms.iter().any(|term| term.is(Swap))
                || c.terms.iter().any(|term| {
                    term.word.starts_with("replac") || term.word.starts_with("substitut")
                }) && c.term(joint).word == "by");
        let old = if is_joint { olds(c, joint) } else { Vec::new() };
        let start = c.skip(joint + 1, &[Is, To, With, As, Replace, Becomes, Make]);
        if old.is_empty()
            || c.is_column(start)
                && c.text_end(start) == start + 1
                && !c.term(start).is_quoted()
                && !c.term(start).is_capitalised()
            || is_tested(c, old[0].start)
        {
            continue;
        }
        let Some(new) = c.take_text(start) else {
            continue;
        };
        c.mark_all(joint..start);
        pairs.extend(
            old.into_iter()
                .map(|range| (text_of(c, range), new.clone()))
                .collect_vec(),
        );
    }
    // "Say x instead of y" has the new text first.
    let substitutes = c
        .terms
        .iter()
        .any(|term| term.word.starts_with("substitut"));
    if let Some(joint) = c
        .find(if substitutes {
            &[Instead, For, Per]
        } else {
            &[Instead]
        })
        .filter(|at| pairs.is_empty() && is_text(c, c.next(*at)))
    {
        c.mark(joint);
        let new = olds(c, joint).pop()?;
        pairs.push((c.take_text(c.next(joint))?, text_of(c, new)));
        c.continuing = &[Replace];
    }
    pairs.first()?;
    Some(pairs)
}

/// Whether a value is part of a condition, as in "hours over 40" and "all but York".
fn is_tested(c: &Clause<'_>, at: usize) -> bool {
    let before = c.previous(at);
    let lead = c.term(before);
    !c.is_name(before)
        && lead.is_any(&[Above, Below, AtLeast, AtMost, But, Except])
        && (!lead.is(Filler) || c.term(at).number().is_some())
        || lead.is(Is) && c.says(&[If])
}

/// All the columns that hold a text, unless the person means just one.
fn which<'a>(c: &mut Clause<'a>, found: Vec<&'a Profile>) -> Option<Vec<&'a Profile>> {
    let recent = found
        .iter()
        .copied()
        .filter(|column| c.scope.focus.contains(&column.name) && c.says(&[It]))
        .collect_vec();
    if found.len() < 2 || c.says(&[All, TableWord]) || !recent.is_empty() {
        return Some(if recent.is_empty() { found } else { recent })
            .filter(|found| !found.is_empty());
    }
    let each = found
        .iter()
        .map(|column| (column.name.clone(), vec![*column]))
        .collect_vec();
    c.choose(
        "In which columns?",
        std::iter::once((reins_script::wording::listed(names(&found)), found)).chain(each),
    )
}

/// "St" means the word, where the column has it both as a word and inside others.
fn part_replaced(columns: &[&Profile], old: &str, new: &str, any_case: bool) -> steps::Replace {
    let cells = || columns.iter().flat_map(|column| &column.cells);
    let any_case = any_case || !cells().any(|cell| cell.contains(old));
    let is_word = is_word(old, columns);
    let (find, with) = if is_word {
        (format!(r"\b{old}\b"), new.replace('$', "$$"))
    } else {
        (old.to_owned(), new.to_owned())
    };
    steps::Replace {
        pattern: is_word,
        find,
        with,
        columns: Columns::Named(names(columns)),
        any_case,
    }
}

/// Whether some cell has this text as a word of its own.
pub(super) fn is_word(text: &str, columns: &[&Profile]) -> bool {
    let cells = columns.iter().flat_map(|column| &column.cells);
    let mut words = cells.flat_map(|cell| cell.split(|letter: char| !letter.is_alphanumeric()));
    text.chars().all(char::is_alphabetic) && words.any(|word| word.eq_ignore_ascii_case(text))
}
