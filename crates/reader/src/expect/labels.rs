//! Columns that label each row by a condition: bands and flags.

use std::ops::Range;

use itertools::Itertools;
use reins_script::check::{Rule, kinds};
use reins_script::spelling::read_boolean;
use reins_script::{Formula, Function, Type};

use super::conditions::condition;
use super::cue::Cue;
use super::draft::Draft;
use super::part::Part;
use super::rules::relation;
use crate::clause::Clause;
use crate::profile::Profile;
use crate::sense::Sense::*;

/// “Short for 150 or fewer, Medium for 151 to 300, Long above 300”, “yes if it is late, else no”.
pub(super) fn labelled(sentence: &Part) -> Vec<Draft> {
    let holds = |at: usize, index: usize| {
        let term = sentence.term(at);
        let is_word = !term.is_grammar()
            || sentence.is_name(at)
            || term.is_any(&[Yes, No]) && !sentence.is_column(at + 1);
        is_word
            && term.literal().is_none_or(|_| term.is_quoted())
            && term
                .values
                .iter()
                .any(|held| (held.sheet, held.column, held.whole) == (sentence.table, index, true))
    };
    let named = sentence.columns(sentence.all(), Profile::any);
    let is_named = |column: &Profile| {
        named
            .iter()
            .map(|(_, named)| *named)
            .chain(sentence.setting.spoken)
            .any(|named| named.name == column.name)
            || sentence.all().any(|at| {
                sentence
                    .linked(at)
                    .iter()
                    .any(|named| named.name == column.name)
            })
    };

    let is_last = |index: usize| index + 1 == sentence.sheet().columns.len();
    let candidates = sentence
        .sheet()
        .columns
        .iter()
        .enumerate()
        .filter(|(index, column)| is_named(column) || sentence.is_new(column) || is_last(*index));
    let labels = candidates.map(|(index, column)| {
        (
            column.as_ref(),
            sentence.all().filter(|at| holds(*at, index)).collect_vec(),
        )
    });
    let is_filter = sentence
        .term(sentence.opening())
        .is_any(&[Remove, Keep, Sort, Replace, Take])
        || sentence.bans()
        || sentence.has(Cue::Denial);
    let best = labels
        .filter(|(column, labels)| {
            !is_filter && labels.len() > usize::from(!sentence.says(&[If]) || !is_named(column))
        })
        .max_by_key(|(_, labels)| labels.len());
    match best {
        Some((target, labels)) => bands(sentence, target, &labels).unwrap_or_default(),
        None => flag(sentence).into_iter().collect(),
    }
}

fn bands<'a>(sentence: &Part<'a>, target: &'a Profile, labels: &[usize]) -> Option<Vec<Draft>> {
    let mut clause = sentence.clause.clone();
    let mentions = sentence.all().filter(|at| {
        !labels.contains(at)
            && sentence
                .linked(*at)
                .iter()
                .any(|column| column.name == target.name)
            && sentence.linked(*at).len() == 1
    });
    mentions
        .chain(labels.iter().copied())
        .for_each(|at| clause.mark(at));
    let end = (labels[0]..sentence.len())
        .find(|at| sentence.term(*at).is(Then))
        .unwrap_or(sentence.len());
    let (source, is_sure) = banded(sentence, &clause, target, end);
    let (cases, otherwise) = cases(sentence, &clause, target, labels, source)?;
    let any = Formula::any(cases.iter().map(|[found, _]| found.clone()));
    let expected = |cases: Vec<[Formula; 2]>| {
        let labelled = Formula::call(
            Function::If,
            cases.into_iter().flatten().chain(otherwise.clone()),
        );
        relation(target.cell().then(Function::Equal, [labelled]))
    };
    // Where a blank leaves the conditions unknown, the words do not say what the label is.
    let known = otherwise
        .as_ref()
        .map(|_| any.clone().then(Function::NotBlank, []));
    // A source that the words never name is a guess, as when the banded column has been summed away.
    let is_source = |name: &&str| {
        [source].iter().flatten().any(|source| source.name == *name)
            || (0..end).any(|at| {
                sentence
                    .linked(at)
                    .iter()
                    .any(|column| column.name == *name)
            })
    };
    if !any.columns().iter().all(is_source) {
        return None;
    }
    let firm = cases.len() > 1 && is_sure;
    let draft = sentence.draft(
        expected(Some(cases.clone()).filter(|cases| !cases.is_empty())?),
        firm,
    );
    // Where ranges overlap, either the first or the last that fits may be meant.
    let draft = draft
        .or(expected(cases.into_iter().rev().collect()))
        .only(known);
    Some(vec![
        draft,
        sentence
            .draft(
                Rule::Present(kinds::Present {
                    column: target.name.clone(),
                }),
                firm,
            )
            .only(Some(any)),
    ])
}

/// Each condition with its label, and the label of all other rows.
fn cases<'a>(
    sentence: &Part<'a>,
    clause: &Clause<'a>,
    target: &Profile,
    labels: &[usize],
    source: Option<&'a Profile>,
) -> Option<(Vec<[Formula; 2]>, Option<Formula>)> {
    let (mut cases, mut otherwise) = (Vec::new(), None);
    for (label, range) in labels.iter().zip(stretches(sentence, labels)?) {
        let spellings = target.spellings(&sentence.term(*label).text)?;
        let text = spellings
            .iter()
            .find_or_first(|spelling| **spelling == sentence.term(*label).text)?;
        let value = if target.kind == Type::Boolean {
            Formula::value(read_boolean(text))
        } else {
            Formula::value(text.as_str())
        };
        let mut own = clause.clone();
        own.accept(&[If, Label, Called, Add, New, Becomes, Band]);
        match condition(&own, range.clone(), source, false) {
            _ if range.clone().any(|at| sentence.term(at).is(Else))
                && range
                    .clone()
                    .all(|at| sentence.term(at).literal().is_none()) =>
            {
                otherwise = Some(value)
            }
            Some(found) if !found.columns().contains(&target.name.as_str()) => {
                cases.push([found, value])
            }
            _ => return None,
        }
    }
    Some((cases, otherwise))
}

/// The column that the bands are of, and whether the sentence itself tells.
fn banded<'a>(
    sentence: &Part<'a>,
    clause: &Clause<'a>,
    target: &Profile,
    end: usize,
) -> (Option<&'a Profile>, bool) {
    let named = (0..end)
        .filter(|at| clause.is_column(*at))
        .flat_map(|at| sentence.linked(at))
        .find(|column| column.is_ordered() && column.name != target.name);
    let by_name = || {
        sentence
            .sheet()
            .such(|column| {
                column.is_ordered() && column.words.iter().any(|word| target.words.contains(word))
            })
            .into_iter()
            .exactly_one()
            .ok()
    };
    let before = sentence.setting.part(sentence.setting.before);
    let source = named.or_else(by_name).or_else(|| {
        before
            .columns(before.all(), Profile::is_ordered)
            .first()
            .map(|(_, column)| *column)
    });
    (source, named.is_some() || by_name().is_some())
}

/// The words that go with each label: up to the comma or “and” before the next one.
fn stretches(sentence: &Part, labels: &[usize]) -> Option<Vec<Range<usize>>> {
    let joint = |pair: &[usize]| {
        let between = || pair[0] + 1..pair[1];
        let is_range = |at: usize| {
            (pair[0]..at)
                .rev()
                .take(3)
                .any(|before| sentence.term(before).is(Between))
        };
        (between().rfind(|at| sentence.term(*at).is_any(&[Comma, Stop])))
            .or_else(|| {
                between().rfind(|at| sentence.term(*at).is_any(&[And, Or]) && !is_range(*at))
            })
            .or_else(|| between().find(|at| sentence.term(*at).is(Else)))
    };
    let joints: Vec<usize> = labels.windows(2).map(joint).collect::<Option<_>>()?;
    let lead = (0..labels[0])
        .rfind(|at| {
            sentence.term(*at).is(Colon) || sentence.term(*at).is(Dash) && !sentence.term(*at).glued
        })
        .map_or(0, |at| at + 1);
    let last = labels[labels.len() - 1];
    // A further band whose label no cell has must not pass for a part of the last one.
    let end = (last + 1..sentence.body().end)
        .find(|at| {
            sentence.term(*at).is_any(&[Comma, Stop, Else])
                && (labels.len() == 1 || !sentence.term(*at).is(Else))
        })
        .unwrap_or(sentence.body().end);
    Some(
        std::iter::once(lead)
            .chain(joints)
            .chain([end])
            .tuple_windows()
            .map(|(start, end)| start..end)
            .collect(),
    )
}

/// “Add a flag late for loans returned after their due date.”
fn flag(sentence: &Part) -> Option<Draft> {
    let (at, target) = sentence
        .columns(sentence.all(), Profile::is_flag)
        .into_iter()
        .next()
        .filter(|_| sentence.is_command() && sentence.says(&[Label, Add]))?;
    let from = (at + 1..sentence.len()).find(|at| sentence.term(*at).is_any(&[If, Where, For]))?;
    let mut clause = sentence.clause.clone();
    clause.mark_all(0..from + 1);
    let end = (from..sentence.len())
        .find(|at| sentence.term(*at).is_any(&[Comma, Else]))
        .unwrap_or(sentence.body().end);
    let found = condition(&clause, from + 1..end, None, true)?;
    Some(
        sentence.draft(
            relation(
                target
                    .cell()
                    .then(Function::YesNo, [])
                    .then(Function::Equal, [found]),
            ),
            false,
        ),
    )
}
