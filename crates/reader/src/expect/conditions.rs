//! What every row is to meet: after a filter, by a demand or a ban, or as a plain statement.

use std::ops::Range;

use reins_script::check::{Rule, kinds};
use reins_script::{Formula, Function};

use super::cue::Cue;
use super::draft::Draft;
use super::part::Part;
use super::rules::{opposite, rules};
use crate::clause::Clause;
use crate::cost::DOUBT;
use crate::profile::Profile;
use crate::sense::Sense::{self, *};

/// The condition in a range, if the words can mean only one. With `whole`, every word that might
/// narrow it must have found its place; else only those that might widen it.
pub(super) fn condition<'a>(
    clause: &Clause<'a>,
    range: Range<usize>,
    about: Option<&'a Profile>,
    whole: bool,
) -> Option<Formula> {
    let mut clause = clause.clone();
    let formula = clause.condition_about(range.clone(), about)?;
    let is_left = |at: &usize| {
        clause.cost_of(*at) >= DOUBT || clause.is(*at, Or) && !clause.is_clean(*at + 1..range.end)
    };
    let spoils = |at: usize| {
        let term = clause.term(at);
        let is_idle = clause.is_foreign(at) && !term.is_capitalised()
            || term.is_any(&[Deed, Unit, Out, Should, Keep, Remove, Take]) && !clause.is_name(at);
        term.is_any(&[Or, Except, Not, Without, Else, If])
            || term.literal().is_some()
            || whole && !is_idle
    };
    let is_sequence = range
        .clone()
        .any(|at| clause.term(at).word == "followed by");
    let is_settled = !is_sequence && clause.points.iter().all(|point| point.options < 2);
    (is_settled && !range.clone().filter(is_left).any(spoils)).then_some(formula)
}

fn drafts(part: &Part, condition: Formula, firm: bool) -> Vec<Draft> {
    // A row's place among others changes once some are removed, as with “above average”.
    let is_of_rows = !condition.uses_other_rows();
    rules(with_columns(part, condition))
        .into_iter()
        .filter(|_| is_of_rows)
        .map(|rule| part.draft(rule, firm))
        .collect()
}

/// In “must start with the first name”, the words are a column and no text.
fn with_columns(part: &Part, condition: Formula) -> Formula {
    let Formula::Call(function, arguments) = &condition else {
        return condition;
    };
    let [cell, Formula::Value(text)] = arguments.as_slice() else {
        return condition;
    };
    let is_named = |at: &usize| {
        part.fit(*at).is_some()
            && !part.term(*at).is_quoted()
            && part.term(*at).text == text.as_text()
    };
    match part
        .all()
        .find(is_named)
        .and_then(|at| part.linked(at).pop())
    {
        Some(column)
            if [Function::StartsWith, Function::EndsWith, Function::Contains]
                .contains(function) =>
        {
            cell.clone().then(*function, [column.cell()])
        }
        _ => condition,
    }
}

fn without<'a>(part: &Part<'a>, places: impl IntoIterator<Item = Range<usize>>) -> Clause<'a> {
    let mut clause = part.clause.clone();
    places.into_iter().for_each(|place| clause.mark_all(place));
    clause
}

/// Words such as “must” and “remain”, which are no part of a condition.
fn auxiliaries(part: &Part) -> impl Iterator<Item = Range<usize>> {
    let remains = part
        .find(Cue::Remains)
        .into_iter()
        .filter(|place| !part.term(place.start).is(Blank));
    part.find(Cue::Modal).into_iter().chain(remains)
}

pub(super) fn stated(part: &Part) -> Vec<Draft> {
    let (opening, body) = (part.opening(), part.body());
    let verb = part.term(opening);
    let picks_otherwise = part.says(&[
        Per, Most, Least, Newest, Oldest, First, Last, Repeated, Random, Ties, Unmatched,
    ]) && !part.has(Cue::Modal)
        || part.says(&[ColumnWord])
            && !part.says(&[Where, If, With, In, RowWord])
            && part.is_command();
    let removes = verb.is(Remove)
        || verb.is(Take) && part.says(&[Out])
        || verb.is(Speaker) && part.term(opening + 1).is(Remove);
    let shows = verb.is(Show)
        && !part.says(&[Sum, Mean, Median, Count, As, Add, New])
        && part.setting.before.is_empty();
    let keeps = verb.is(Keep)
        || shows
        || part.says(&[Only])
            && (verb.is_any(&[Show, Speaker]) || part.term(0).is(Only) && !part.says(&[Has]));
    let clause = without(part, Some(0..opening.saturating_add(1).min(part.len())));
    let found = match () {
        () if picks_otherwise
            || part.has(Cue::Future) && !part.has(Cue::Denial) && !part.bans() =>
        {
            None
        }
        () if removes && (part.is_command() || verb.is(Speaker)) => {
            // “Remove the x from the notes” is about a part of the cells.
            let is_from_cells = body.clone().any(|at| {
                part.term(at).is(Origin)
                    && part.is_column(part.next(at))
                    && part.term(part.previous(at)).values.is_empty()
            });
            let found = condition(&clause, body, None, true).filter(|_| !is_from_cells);
            found
                .map(|found| drafts(part, opposite(found), true))
                .or_else(|| unanswered(part))
        }
        () if keeps => {
            let modals = part
                .find(Cue::Modal)
                .into_iter()
                .chain(part.find(Cue::Remains));
            let clause = if part.is_command() {
                clause
            } else {
                without(part, modals)
            };
            let is_sole = !part.says(&[Also, EvenIf])
                && !part.term(0).is(But)
                && (part.says(&[Only])
                    || !part.says(&[All, Each])
                        && part
                            .setting
                            .before
                            .iter()
                            .all(|term| !term.is_any(&[Remove, Join, LookUp])));
            condition(&clause, body, None, false)
                .filter(|_| is_sole)
                .map(|found| drafts(part, found, !shows))
        }
        () if part.bans() => banned(part).or_else(|| compared(part)),
        () if part.is_command() && !part.has(Cue::Assurance) && !verb.is(Speaker) => None,
        () => demanded(part).or_else(|| compared(part)),
    };
    found.unwrap_or_default()
}

/// “Drop the responses that didn't answer the overall question.”
fn unanswered(part: &Part) -> Option<Vec<Draft>> {
    let not = part
        .body()
        .find(|at| part.term(*at).is_any(&[Not, Without]))?;
    let [(at, column)] = part.columns(part.body(), Profile::any)[..] else {
        return None;
    };
    let is_narrower = |at: usize| {
        part.term(at).literal().is_some()
            || part.is_name(at) && part.fit(at).is_none()
            || part.term(at).is_any(&[
                And, Or, Except, Above, Below, Before, After, Matching, Contains, Starts, Ends,
            ])
    };
    (at > not && !part.body().any(is_narrower)).then(|| {
        vec![part.draft(
            Rule::Present(kinds::Present {
                column: column.name.clone(),
            }),
            false,
        )]
    })
}

/// Two columns with a comparison somewhere between them: “can't be returned before it was borrowed”.
fn compared(part: &Part) -> Option<Vec<Draft>> {
    const TESTS: &[(Sense, Function)] = &[
        (AtLeast, Function::GreaterOrEqual),
        (AtMost, Function::LessOrEqual),
        (After, Function::Greater),
        (Before, Function::Less),
        (Above, Function::Greater),
        (Below, Function::Less),
    ];
    let [(left, a), (right, b)] = part.columns(part.body(), Profile::is_ordered)[..] else {
        return None;
    };
    let aside = part.first(Cue::IfPresent);
    let test = (left + 1..right).find_map(|at| part.meaning(at, TESTS))?;
    let is_plain = part.has(Cue::Modal)
        && a.is_date() == b.is_date()
        && (!part.is_restricted() || aside.is_some())
        && part
            .all()
            .filter(|at| aside.as_ref().is_none_or(|aside| !aside.contains(at)))
            .all(|at| {
                part.term(at).literal().is_none()
                    && !part.term(at).is_any(&[Or, Plus, Minus, Times])
            });
    let found = a.value().then(test, [b.value()]);
    is_plain.then(|| {
        drafts(
            part,
            if part.has(Cue::Denial) || part.bans() {
                opposite(found)
            } else {
                found
            },
            false,
        )
    })
}

/// “No appointment should run longer than 60 minutes.”
fn banned(part: &Part) -> Option<Vec<Draft>> {
    let ban = part.first(Cue::Ban)?;
    let clause = without(part, std::iter::once(0..ban.end).chain(auxiliaries(part)));
    let found = condition(&clause, ban.end..part.body().end, part.setting.spoken, true)?;
    Some(drafts(part, opposite(found), false))
}

/// “The due date has to come after the borrowed date”, “if it is paid, it needs a date”.
fn demanded(part: &Part) -> Option<Vec<Draft>> {
    let start = part
        .first(Cue::Assurance)
        .map_or(0, |assurance| assurance.end);
    let (premise, body) = premise(part, start..part.body().end);
    let verb = main_verb(part, &body);
    let denial = part
        .find(Cue::Denial)
        .into_iter()
        .find(|denial| body.contains(&denial.start));
    if part.term(verb).is_any(&[Filler])
        && denial.is_none()
        && !part.says(&[Only])
        && ["can", "may"].contains(&part.term(verb).word.as_str())
    {
        return None;
    }
    let is_last = denial
        .as_ref()
        .is_some_and(|denial| part.skip(denial.end, &[Stop]) >= body.end);
    let clause = without(
        part,
        auxiliaries(part)
            .chain(denial.clone())
            .chain(Some(0..start)),
    );
    let (lead, rest) = (body.start..verb, verb..body.end);
    let mut only = match premise {
        Some(premise) => vec![condition(&clause, premise, None, true)?],
        None => Vec::new(),
    };
    let narrows = lead.clone().any(|at| {
        part.term(at).is_any(&[Where, With, Without]) && at > lead.start
            || part.is_name(at) && part.fit(at).is_none()
            || part.term(at).literal().is_some()
    });
    let subjects = part.columns(lead.clone(), Profile::any);
    let found: Vec<Formula> = if is_last || narrows && clause.is_clean(rest.clone()) {
        vec![condition(&clause, lead, None, true).filter(|_| denial.is_some())?]
    } else if narrows {
        only.push(condition(&clause, lead, None, true)?);
        vec![condition(
            &clause,
            rest,
            subjects.first().map(|(_, column)| *column),
            denial.is_some(),
        )?]
    } else {
        said_of(part, &clause, &subjects, rest, denial.is_some())?
    };
    let firm =
        part.insists() && !subjects.is_empty() && subjects.iter().all(|(at, _)| part.is_name(*at));
    demands(part, only, found, denial.is_some(), firm)
}

/// The drafts for the rows that meet `only`, which must meet `found` or, if it is denied, must not.
fn demands(
    part: &Part,
    mut only: Vec<Formula>,
    found: Vec<Formula>,
    is_denied: bool,
    firm: bool,
) -> Option<Vec<Draft>> {
    let is_plain = !part.has(Cue::Modal) && !part.has(Cue::Assurance);
    // “Those with no fee should show 0” leaves none without one.
    if let [Formula::Call(Function::IsBlank, of)] = only.as_slice()
        && !is_denied
        && found.iter().all(|found| found.columns() == of[0].columns())
    {
        return Some(drafts(part, opposite(only.remove(0)), false));
    }
    // “Only attended visits can have a fee” is about the rows that have one.
    let (only, found) = match part.term(0).is(Only) && !only.is_empty() {
        true => (found, only),
        false => (only, found),
    };
    let is_all_blank = |found: &Formula| matches!(found, Formula::Call(Function::IsBlank, _));
    if only.is_empty() && !is_denied && found.iter().any(is_all_blank) {
        return None;
    }
    let only = (!only.is_empty()).then(|| Formula::all(only));

    let each = found
        .into_iter()
        .flat_map(|found| drafts(part, if is_denied { opposite(found) } else { found }, firm));
    // Beside commands, a statement of what cells hold is more likely background than a promise.
    let is_background = |draft: &Draft| {
        is_plain
            && part.setting.has_commands
            && !matches!(draft.rule(), Rule::Range(_))
            && draft.rule().columns().len() < 2
    };
    Some(
        each.filter(|draft| !is_background(draft))
            .map(|draft| draft.only(only.clone()))
            .collect(),
    )
}

/// Where what is said of the subject starts.
fn main_verb(part: &Part, body: &Range<usize>) -> usize {
    let is_verb = |at: &usize| part.term(*at).is_any(&[Is, Has]) && !part.term(*at).is(With);
    let modal = part
        .find(Cue::Modal)
        .into_iter()
        .find(|modal| body.contains(&modal.start));
    modal
        .map(|modal| modal.start)
        .or_else(|| body.clone().rfind(is_verb))
        .unwrap_or(body.start)
}

/// The condition in `rest`, for each of the columns that it is said of.
fn said_of<'a>(
    part: &Part<'a>,
    clause: &Clause<'a>,
    subjects: &[(usize, &'a Profile)],
    rest: Range<usize>,
    whole: bool,
) -> Option<Vec<Formula>> {
    let is_list = subjects.windows(2).all(|pair| {
        (pair[0].0 + 1..pair[1].0).all(|at| part.term(at).is_any(&[And, Comma, Article]))
    });
    let is_sum = subjects.len() > 1
        && (subjects[0].0..rest.start).any(|at| {
            part.term(at).is_any(&[Plus, Minus, Times, Over, Sum])
                && part.term(at).word != "and"
                && !part.is_name(at)
        });
    let abouts: Vec<Option<&Profile>> = match subjects {
        _ if is_sum => return None,
        [] => vec![
            part.setting
                .spoken
                .filter(|_| part.says(&[It]) || !part.has_unknown()),
        ],
        _ if is_list => subjects.iter().map(|(_, column)| Some(*column)).collect(),
        [(_, first), ..] => vec![Some(*first)],
    };
    let found: Vec<Formula> = abouts
        .into_iter()
        .filter_map(|about| condition(clause, rest.clone(), about, whole))
        .collect();
    (!found.is_empty()).then_some(found)
}

/// The stretch after “if” or “when”, and the rest.
fn premise(part: &Part, body: Range<usize>) -> (Option<Range<usize>>, Range<usize>) {
    let Some(word) = body
        .clone()
        .find(|at| part.term(*at).is(If) && !part.is_name(*at))
    else {
        return (None, body);
    };
    let has_modal = |range: Range<usize>| {
        part.find(Cue::Modal)
            .iter()
            .any(|modal| range.contains(&modal.start))
    };
    if has_modal(body.start..word) {
        return (Some(word + 1..body.end), body.start..word);
    }
    match (word..body.end)
        .find(|at| part.term(*at).is_any(&[Comma, Then]))
        .filter(|_| word == part.skip(body.start, &[And, But]))
    {
        Some(end) => (Some(word + 1..end), end + 1..body.end),
        None => (None, body),
    }
}
