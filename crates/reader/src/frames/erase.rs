//! Erasing parts of cells.

use itertools::Itertools;
use reins_script::{Columns, Function, steps};

use super::Steps;
use super::replace::{is_text, is_word};
use crate::clause::{Clause, NOWHERE};
use crate::mention::names;
use crate::profile::Profile;
use crate::sense::Sense::{self, *};
use crate::term::Role;

/// What a request for the digits alone may say of all else.
const AROUND_DIGITS: &[Sense] = &[
    Digits,
    NumberWord,
    Except,
    Keep,
    Letters,
    Not,
    Without,
    Brackets,
    Space,
    Punctuation,
    Remove,
    Else,
    Format,
];

const CLASSES: &[(Sense, &str)] = &[
    (NonDigits, r"\D"),
    (Punctuation, r"[\p{P}\p{S}]"),
    (Currency, r"\p{Sc}"),
    (Digits, r"\d"),
    (NumberWord, r"\d"),
    (Letters, r"\pL"),
    (Brackets, r"[()\[\]]"),
];

/// "Take the Dr. off the front of the names", "strip the dashes from phone".
pub(super) fn erase(c: &mut Clause<'_>) -> Steps {
    let digits_only = keeps_digits(c);
    let verb = c
        .take_removal()
        .or_else(|| {
            c.take(&[Trim, Without]).or_else(|| {
                c.take(&[Not])
                    .filter(|at| c.term(at + 1).entry.character.is_some())
            })
        })
        .or(digits_only.then_some(0))?;
    if c.all().any(|at| {
        c.is_rows(at)
            && !c.is_column(at)
            && !c.is_column(at + 1)
            && c.term(c.next(at)).is_any(&[Where, With, If])
            || c.is(at, RowWord)
    }) {
        return None;
    }
    if c.accept(&[Accents]) {
        let column = c.subject(Profile::is_text, "Which column do you mean?")?;
        return super::target::overwrite(
            c,
            &[column],
            column.cell().then(Function::Unaccent, []),
            None,
        );
    }
    let (patterns, parts) = if digits_only {
        (vec![r"\D".to_owned()], Vec::new())
    } else {
        erased(c, verb)?
    };
    if digits_only {
        c.accept(AROUND_DIGITS);
        c.mark_such(|c, at| c.term(at).entry.character.is_some());
    }
    let anchor = c.take_among(&[
        (Front, ("^", "")),
        (Prefix, ("^", "")),
        (End, ("", "$")),
        (Suffix, ("", "$")),
        (Last, ("", "$")),
        (First, ("^", "")),
    ]);
    c.accept(&[Word, Punctuation, Front, End, Prefix, Suffix, Per, Part]);
    let columns = columns(c, &parts, anchor.is_some())?;
    let selected = c.resolved(&columns);
    if !parts.iter().all(|part| is_part(part, &selected)) {
        return None;
    }
    if let ([part], [], None) = (&parts[..], &patterns[..], anchor)
        && !part.starts_with(char::is_alphabetic)
    {
        return c.one(steps::Replace {
            find: part.clone(),
            columns,
            ..Default::default()
        });
    }
    c.one(by_pattern(columns, &selected, &parts, patterns, anchor))
}

/// The columns that are named, or else those that hold the parts.
fn columns(c: &mut Clause<'_>, parts: &[String], is_anchored: bool) -> Option<Columns> {
    let is_bare_word = parts
        .iter()
        .any(|part| part.starts_with(char::is_alphabetic))
        && !c.terms.iter().any(crate::term::Term::is_quoted)
        && !is_anchored;
    let holders =
        |c: &Clause<'_>| {
            names(&c.sheet().such(|column| {
                column.is_text() && parts.iter().any(|part| column.holds_part(part))
            }))
        };
    let named = c
        .selection(Profile::any)
        .or_else(|| c.says(&[It]).then(|| c.targets(Profile::is_text, false))?);
    let columns = named.or_else(|| {
        Some(holders(c))
            .filter(|found| {
                !is_bare_word && (found.len() == 1 || !found.is_empty() && c.says(&[All]))
            })
            .map(Columns::Named)
    })?;
    Some(columns)
}

/// "Keep only the digits", "remove everything except numbers".
fn keeps_digits(c: &Clause<'_>) -> bool {
    c.says(&[Digits, NumberWord])
        && (c.all().any(|at| {
            c.is(at, Only)
                && (c.is_any(c.next(at), &[Digits, NumberWord])
                    || c.is_any(c.previous(at), &[Digits, NumberWord]))
        }) || c.says(&[Except]))
        && !c.says(&[New, Add, Extract])
        && !c.all().any(|at| c.count_at(at).is_some())
}

/// A word takes the space beside it along.
fn by_pattern(
    columns: Columns,
    selected: &[&Profile],
    parts: &[String],
    patterns: Vec<String>,
    anchor: Option<(&str, &str)>,
) -> steps::Replace {
    let any_case = parts.iter().any(|part| {
        !selected
            .iter()
            .flat_map(|column| &column.cells)
            .any(|cell| cell.contains(part))
    });
    let spaced = |part: &String| {
        if is_word(part, selected) && is_inside_words(part, selected) {
            format!(r"^{part}\b\s*|\s*\b{part}\b")
        } else if part.trim().len() == part.len() && part.starts_with(char::is_alphabetic) {
            format!(r"^{0}\s*|\s*{0}", regex::escape(part))
        } else {
            regex::escape(part)
        }
    };
    let find = match anchor {
        Some((start, end)) => format!(
            r"{start}\s*(?:{})\s*{end}",
            parts
                .iter()
                .map(|part| regex::escape(part))
                .chain(patterns)
                .join("|")
        ),
        None => parts.iter().map(spaced).chain(patterns).join("|"),
    };
    steps::Replace {
        pattern: true,
        find,
        columns,
        any_case,
        with: String::new(),
    }
}

/// The patterns and the plain texts that are to go.
fn erased(c: &mut Clause<'_>, verb: usize) -> Option<(Vec<String>, Vec<String>)> {
    if let Some(pattern) = c.attempt(stretch) {
        return Some((vec![pattern], Vec::new()));
    }
    let (mut patterns, mut parts) = (Vec::new(), Vec::new());
    for at in c
        .all()
        .filter(|at| c.term(*at).role == Role::Request || c.term(verb + 1).is(It))
        .collect_vec()
    {
        let listed = c
            .term(c.skip_back(at, &[Word, All, Any, CellWord, Prefix, Suffix, Stray]))
            .is_any(&[Remove, Take, Trim, And, Comma, Without]);
        if let Some(part) = c.character_at(at).filter(|_| !c.is_column(at)) {
            c.mark(at);
            parts.push(part);
        } else if let Some(class) = c.meaning(at, CLASSES).filter(|_| {
            c.is_free(at)
                && listed
                && !c.is_column(at)
                && !(c.is(at, Currency)
                    && c.term(at).tokens.len() == 1
                    && c.term(at).word != "currency")
        }) {
            c.mark(at);
            patterns.push(class.to_owned());
        } else if listed
            && at > verb
            && c.is_free(at)
            && is_text(c, at)
            && !c.is_any(at, &[Word, Prefix, Suffix, Stray])
        {
            let dotted =
                c.term(at + 1).glued && c.is_any(at + 1, &[Stop, Dash]) && at + 2 < c.len();
            parts.push(c.take_range(
                at..if dotted {
                    at + 2
                } else {
                    c.text_end(at).min(
                        c.find_in(at + 1..c.len(), &[Prefix, Suffix, Part, Unit])
                            .unwrap_or(NOWHERE),
                    )
                },
            ));
        }
    }
    c.accept(&[Stray]);
    (!patterns.is_empty() || !parts.is_empty()).then_some((patterns, parts))
}

/// The pattern for a part that is told by its place in the cell.
fn stretch(c: &mut Clause<'_>) -> Option<String> {
    if let Some(edge) = c
        .find(&[First, Last])
        .filter(|at| c.is_any(at + 1, &[Letters, Digits]) || c.is_any(at + 2, &[Letters, Digits]))
    {
        let count = c.take_count(edge + 1).unwrap_or(1);
        c.mark(edge);
        c.accept(&[Letters, Digits]);
        return Some(if c.term(edge).is(First) {
            format!("^.{{{count}}}")
        } else {
            format!(".{{{count}}}$")
        });
    }
    if let Some(side) = c
        .find(&[After, Before])
        .filter(|at| c.character_at(c.skip(at + 1, &[First])).is_some())
    {
        let at = c.skip(side + 1, &[First]);
        let mark = regex::escape(&c.character_at(at)?);
        c.mark_all(side..at + 1);
        return Some(if c.term(side).is(After) {
            format!(r"\s*{mark}.*")
        } else {
            format!(r"^.*?{mark}\s*")
        });
    }
    if c.says(&[Part]) && c.accept(&[Brackets]) {
        return Some(r"\s*\([^)]*\)".to_owned());
    }
    c.accept(&[Pad]).then(|| r"^0+\B".to_owned())
}

/// "Knock 50 off the fee" subtracts, and a whole value is a kind of row.
fn is_part(part: &str, columns: &[&Profile]) -> bool {
    let is_amount =
        columns.iter().all(|column| column.kind.is_number()) && part.parse::<f64>().is_ok();
    let is_whole = columns
        .iter()
        .any(|column| column.spellings(part).is_some());
    !is_amount
        && !is_whole
        && (part.len() <= 1 || columns.iter().any(|column| column.holds_part(part)))
}

/// Whether a longer word has these letters in it, as "soon" has "on".
fn is_inside_words(part: &str, columns: &[&Profile]) -> bool {
    let cells = columns.iter().flat_map(|column| &column.cells);
    let mut words = cells.flat_map(|cell| cell.split(|letter: char| !letter.is_alphabetic()));
    words.any(|word| word.len() > part.len() && word.to_lowercase().contains(&part.to_lowercase()))
}
