//! Replacing values or parts of them, and erasing parts.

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
const CLASSES: &[(Sense, &str)] = &[
    (NonDigits, r"\D"),
    (Punctuation, r"[\p{P}\p{S}]"),
    (Currency, r"\p{Sc}"),
    (Digits, r"\d"),
    (NumberWord, r"\d"),
    (Letters, r"\pL"),
    (Brackets, r"[()\[\]]"),
];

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

fn is_text(c: &Clause<'_>, at: usize) -> bool {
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
            || c.term(c.previous(old[0].start)).is_any(&[Is, Above, Below]) && c.says(&[If])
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
    let selected = Columns::Named(names(&columns));
    if is_whole {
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
        let pairs = pairs
            .iter()
            .flat_map(|(old, new)| {
                spellings(old).into_iter().map(|from| steps::Pair {
                    from,
                    to: new.clone(),
                })
            })
            .unique_by(|pair| pair.from.clone())
            .collect();
        return c.one_where(
            steps::Recode {
                columns: selected,
                pairs,
                ..Default::default()
            },
            only,
        );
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
    let is_word = old.chars().all(char::is_alphabetic)
        && cells().any(|cell| {
            cell.split(|letter: char| !letter.is_alphanumeric())
                .any(|word| word.eq_ignore_ascii_case(old))
        });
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

/// "Take the Dr. off the front of the names", "strip the dashes from phone".
pub(super) fn erase(c: &mut Clause<'_>) -> Steps {
    let digits_only = c.says(&[Digits, NumberWord])
        && (c.all().any(|at| {
            c.is(at, Only)
                && (c.is_any(c.next(at), &[Digits, NumberWord])
                    || c.is_any(c.previous(at), &[Digits, NumberWord]))
        }) || c.says(&[Except]))
        && !c.says(&[New, Add, Extract])
        && !c.all().any(|at| c.count_at(at).is_some());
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
        return super::target::overwrite(c, &[column], column.cell().then("UNACCENT", []), None);
    }
    let (patterns, parts) = if digits_only {
        (vec![r"\D".to_owned()], Vec::new())
    } else {
        erased(c, verb)?
    };
    if digits_only {
        c.accept(&[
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
        ]);
        c.all()
            .filter(|at| c.term(*at).entry.character.is_some())
            .collect_vec()
            .into_iter()
            .for_each(|at| c.mark(at));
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
    let is_bare_word = parts
        .iter()
        .any(|part| part.starts_with(char::is_alphabetic))
        && !c.terms.iter().any(crate::term::Term::is_quoted)
        && anchor.is_none();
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
    let selected = c.resolved(&columns);
    // A whole value is a kind of row, not a part of a cell.
    if parts.iter().any(|part| {
        selected
            .iter()
            .any(|column| column.spellings(part).is_some())
            || !selected.iter().any(|column| column.holds_part(part)) && part.len() > 1
    }) {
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
    let any_case = parts.iter().any(|part| {
        !selected
            .iter()
            .flat_map(|column| &column.cells)
            .any(|cell| cell.contains(part))
    });
    let spaced = |part: &String| {
        if part.trim().len() == part.len() && part.starts_with(char::is_alphabetic) {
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
    c.one(steps::Replace {
        pattern: true,
        find,
        columns,
        any_case,
        with: String::new(),
    })
}

/// The patterns and the plain texts that are to go.
fn erased(c: &mut Clause<'_>, verb: usize) -> Option<(Vec<String>, Vec<String>)> {
    let (mut patterns, mut parts) = (Vec::new(), Vec::new());
    if let Some(edge) = c
        .find(&[First, Last])
        .filter(|at| c.is_any(at + 1, &[Letters, Digits]) || c.is_any(at + 2, &[Letters, Digits]))
    {
        let count = c.take_count(edge + 1).unwrap_or(1);
        c.mark(edge);
        c.accept(&[Letters, Digits]);
        return Some((
            vec![if c.term(edge).is(First) {
                format!("^.{{{count}}}")
            } else {
                format!(".{{{count}}}$")
            }],
            parts,
        ));
    }
    if let Some(side) = c
        .find(&[After, Before])
        .filter(|at| c.character_at(c.skip(at + 1, &[First])).is_some())
    {
        let at = c.skip(side + 1, &[First]);
        let mark = regex::escape(&c.character_at(at)?);
        c.mark_all(side..at + 1);
        return Some((
            vec![if c.term(side).is(After) {
                format!(r"\s*{mark}.*")
            } else {
                format!(r"^.*?{mark}\s*")
            }],
            parts,
        ));
    }
    if c.says(&[Part]) && c.accept(&[Brackets]) {
        return Some((vec![r"\s*\([^)]*\)".to_owned()], parts));
    }
    if c.accept(&[Pad]) {
        return Some((vec![r"^0+\B".to_owned()], parts));
    }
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
