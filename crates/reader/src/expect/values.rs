//! Values that are to go, the only ones that may stay, and limits that values are held to.

use std::collections::HashMap;
use std::ops::Range;

use itertools::Itertools;
use reins_script::check::{Limit, Rule, kinds};
use reins_script::{Formula, Value};

use super::conditions::condition;
use super::cue::Cue;
use super::draft::Draft;
use super::part::Part;
use super::rules::{opposite, rules};
use crate::condition::number;
use crate::profile::Profile;
use crate::sense::Sense::*;
use crate::token::Literal;

const MOST_WORDS_OF_A_VALUE: usize = 4;

struct Change {
    /// “Drop those”.
    removes: bool,
    /// Nothing takes the values' place.
    blanks: bool,
    /// “Move those to Dr. Osei”.
    moves: bool,
}

/// The values that a range names, each with its column and as that spells it.
fn named<'a>(
    part: &Part<'a>,
    range: Range<usize>,
    column: Option<&'a Profile>,
) -> Vec<(&'a Profile, String)> {
    let placeholders = part.find(Cue::Placeholder);
    let of = |at: usize| {
        let term = part.term(at);
        let holders = term.values.iter().filter(|held| {
            held.sheet == part.table
                && !part.is_column(at)
                && (!term.is_grammar() || part.is_name(at))
        });
        let holders = holders.map(|held| (part.sheet().columns[held.column].as_ref(), held));
        let held = holders
            .filter(|(holder, _)| column.is_none_or(|column| column.name == holder.name))
            .collect_vec();
        let is_placeholder = placeholders.iter().any(|place| place.start == at)
            && (term.word != "none" || term.is_capitalised() && at > 0);
        let is_literal = term.is_quoted() && part.fit(at).is_none()
            || term.number().is_some() && term.word != "one"
            || term.literal() == Some(&Literal::Date);
        let spelled = |(holder, held): (&'a Profile, &crate::link::Held)| {
            let spelling = held
                .spellings
                .iter()
                .find_or_first(|spelling| **spelling == term.text)?;
            Some((holder, spelling.clone()))
        };
        let has_it = |column: &Profile| {
            (0..column.column.len().min(2000)).any(|row| column.column.cell(row) == term.text)
        };
        match column {
            _ if !held.is_empty() => held.into_iter().filter_map(spelled).collect(),
            Some(column)
                if is_literal
                    && term.word.chars().all(char::is_alphabetic)
                    && !term.is_quoted() =>
            {
                term.number()
                    .map(|number| (column, number.to_string()))
                    .into_iter()
                    .collect()
            }
            Some(column) if is_literal || is_placeholder => vec![(column, term.text.clone())],
            None if is_placeholder => part
                .sheet()
                .such(has_it)
                .into_iter()
                .map(|column| (column, term.text.clone()))
                .collect(),
            _ => Vec::new(),
        }
    };
    range.flat_map(of).collect()
}

/// “Replace x with y”, “move those to Dr. Osei”, “blank out the 9999s”, “set negative stock to 0”.
pub(super) fn replaced(part: &Part) -> Vec<Draft> {
    let Some(Change {
        removes,
        blanks,
        moves,
    }) = change(part)
    else {
        return Vec::new();
    };
    let is_joint =
        |at: &usize| part.term(*at).is_any(&[To, With, Becomes, As, By]) && !part.is_name(*at);
    let joints = part.body().filter(is_joint).collect_vec();
    let end = joints.first().copied().unwrap_or(part.body().end);
    let columns = part.columns(part.body(), Profile::any);
    let Ok(column) = columns
        .iter()
        .map(|(_, column)| *column)
        .unique_by(|column| &column.name)
        .at_most_one()
    else {
        return Vec::new();
    };
    if joints.is_empty() && !blanks {
        return Vec::new();
    }
    if (0..end).any(|at| {
        part.term(at)
            .is_any(&[Above, Below, Negative, AtLeast, AtMost, OrMore, OrLess])
            && !part.is_name(at)
    }) {
        return beyond_limit(part, end, column);
    }

    let mut olds = before_joints(part, &joints, column);
    if olds.is_empty()
        && (0..if removes { part.len() } else { end }).any(|at| {
            part.term(at).is(It) || ["his", "her", "their"].contains(&part.term(at).word.as_str())
        })
    {
        olds = named_before(part, column);
    }
    let news = joints
        .iter()
        .map(|joint| part.typed(part.next(*joint).min(part.len())..new_end(part, *joint)))
        .collect_vec();
    let is_narrowed = joints
        .last()
        .is_some_and(|joint| part.term(new_end(part, *joint)).is(For))
        || (0..end).any(|at| {
            part.period_at(at).is_some() && !part.is_name(at) && part.term(at).literal().is_none()
        });
    let is_new = |value: &str| news.iter().any(|new| new.trim_end_matches('.') == value);
    let stays_in = |holder: &Profile| {
        blanks
            || news
                .iter()
                .any(|new| holder.spellings(new.trim_end_matches('.')).is_some())
            || !moves
                && (column.is_some() && part.is_command()
                    || part.all().any(|at| part.term(at).word.contains("become")))
    };
    let by_column = olds
        .into_iter()
        .filter(|(holder, value)| !is_new(value) && stays_in(holder))
        .into_group_map_by(|(holder, _)| holder.name.clone());
    if is_narrowed || by_column.len() > 1 && !blanks {
        return Vec::new();
    }
    forbidden(part, by_column, &news)
}

/// The values that stand before each joint; with no joint, all of them.
fn before_joints<'a>(
    part: &Part<'a>,
    joints: &[usize],
    column: Option<&'a Profile>,
) -> Vec<(&'a Profile, String)> {
    let starts = std::iter::once(0).chain(joints.iter().map(|joint| new_end(part, *joint)));
    starts
        .zip(
            joints
                .iter()
                .copied()
                .chain(joints.is_empty().then_some(part.body().end)),
        )
        .flat_map(|(start, joint)| named(part, start..joint, column))
        .collect_vec()
}

/// How values are to change, if they are to in every row.
fn change(part: &Part) -> Option<Change> {
    let verb = part.term(part.opening());
    let points = part
        .all()
        .any(|at| ["those", "these", "them"].contains(&part.term(at).word.as_str()));
    let removes = verb.is_any(&[Remove, Take])
        && points
        && part.is_command()
        && !part.says(&[Not, Without, Above, Below])
        && named(part, part.all(), None).is_empty();
    let blanks = removes || part.has(Cue::Blanking);
    let moves = verb.is(Move)
        || ["reassign", "transfer", "give", "assign", "hand"].contains(&verb.word.as_str());
    let changes = blanks
        || moves
        || verb.is_any(&[Replace, Swap, Make, Convert, Tidy, Combine, Fold])
        || part.says(&[Becomes]) && !part.is_command();
    if !changes
        || part.says(&[If, Except, New, Add, First, Last, Only, Before, After])
        || part.says(&[Where]) && !part.says(&[It])
    {
        return None;
    }
    Some(Change {
        removes,
        blanks,
        moves,
    })
}

/// What follows a joint is new, up to the next pair.
fn new_end(part: &Part, joint: usize) -> usize {
    (joint + 2..part.len())
        .find(|at| part.term(*at).is_any(&[And, Comma, Stop, In, For]))
        .unwrap_or(part.len())
}

fn forbidden(
    part: &Part,
    by_column: HashMap<String, Vec<(&Profile, String)>>,
    news: &[String],
) -> Vec<Draft> {
    let forbid = |(column, values): (String, Vec<(&Profile, String)>)| {
        let values = values
            .into_iter()
            .map(|(_, value)| value)
            .unique()
            .collect_vec();
        let any_case = values.iter().any(|value| {
            value.contains(char::is_alphabetic)
                && !news
                    .iter()
                    .any(|new| new.to_lowercase().starts_with(&value.to_lowercase()))
                && value.len() > 2
        });
        part.draft(
            Rule::Forbidden(kinds::Forbidden {
                column,
                values,
                within: false,
                any_case,
            }),
            false,
        )
    };
    by_column
        .into_iter()
        .sorted_by(|a, b| a.0.cmp(&b.0))
        .map(forbid)
        .collect()
}

/// The values that “those” means.
fn named_before<'a>(part: &Part<'a>, column: Option<&'a Profile>) -> Vec<(&'a Profile, String)> {
    let before = part.setting.part(part.setting.before);
    let column = column.or_else(|| {
        before
            .columns(before.all(), Profile::any)
            .first()
            .map(|(_, column)| *column)
    });
    // Of “we only ship to TX, so drop those elsewhere”, the values are the ones that stay.
    let is_plain = !before.says(&[
        Only, Keep, Above, Below, AtLeast, AtMost, Before, After, Except,
    ]) && !part.says(&[Other, Else]);
    named(&before, before.all(), column)
        .into_iter()
        .filter(|_| is_plain)
        .collect()
}

/// The values that are to go are those that the words up to `end` put beyond a limit.
fn beyond_limit<'a>(part: &Part<'a>, end: usize, column: Option<&'a Profile>) -> Vec<Draft> {
    let mut clause = part.clause.clone();
    clause.mark(part.opening());
    let found = condition(
        &clause,
        part.opening() + 1..end,
        column.or(part.setting.spoken),
        true,
    )
    .filter(|found| found.columns().len() == 1 && !found.uses_other_rows());
    found
        .into_iter()
        .flat_map(|found| rules(opposite(found)))
        .map(|rule| part.draft(rule, false))
        .collect()
}

/// The items of a list that runs from a term to the end of the part.
fn items(part: &Part, from: usize) -> Vec<String> {
    let end = (from..part.body().end)
        .find(|at| {
            part.term(*at).is_any(&[Stop, Close, Only, Dash]) && !part.is_name(*at)
                || part.term(*at).word == "nothing"
        })
        .unwrap_or(part.body().end);
    let places = (from..end).collect_vec();
    let is_joint = |at: &usize| {
        part.term(*at).is_any(&[Comma, Or, And, Slash, Colon, Open]) && !part.is_name(*at)
    };
    places
        .split(is_joint)
        .filter_map(|item| Some(part.typed(*item.first()?..item.last()? + 1)))
        .collect()
}

/// “Status must be one of open, closed or held”, “standardise sex to Male or Female”.
pub(super) fn listed(part: &Part) -> Vec<Draft> {
    let insists = part.has(Cue::Standardise) || part.has(Cue::Modal) || !part.setting.has_commands;
    if !insists
        || part.has(Cue::Denial)
        || part.bans()
        || part.says(&[If, Where, Except, Remove, Keep, Sort])
    {
        return Vec::new();
    }
    let read = |place: Range<usize>| {
        let items = items(part, place.end);
        let is_short = items.len() > 1
            && items.iter().all(|item| {
                item.split(' ').count() <= MOST_WORDS_OF_A_VALUE && !item.contains(" to ")
            });
        let held = |column: &Profile| {
            items
                .iter()
                .filter(|item| column.spellings(item).is_some() || column.cells.contains(item))
                .count()
        };
        let named = part
            .columns(0..place.end, Profile::any)
            .into_iter()
            .map(|(_, column)| column)
            .chain(part.setting.spoken);
        let column = named
            .filter(|column| held(column) * 2 >= items.len())
            .max_by_key(|column| held(column))
            .filter(|_| is_short)?;
        // “Merge NY and N.Y. into New York or …” lists only a part of the values.
        (0..place.start)
            .all(|at| !part.is_name(at) || part.fit(at).is_some())
            .then_some(())?;
        let spelled = |item: &String| match column.spellings(item) {
            Some(spellings) if !spellings.contains(item) => spellings[0].clone(),
            _ => item.clone(),
        };
        let is_value = |item: &&String| !["blank", "empty"].contains(&item.as_str());
        Some(part.draft(
            Rule::Allowed(kinds::Allowed {
                column: column.name.clone(),
                values: items.iter().filter(is_value).map(spelled).collect(),
            }),
            false,
        ))
    };
    part.find(Cue::OneOf)
        .into_iter()
        .rev()
        .find_map(read)
        .into_iter()
        .collect()
}

/// “Cap the minutes at 60”, “scored out of 100”, “never in the future”.
pub(super) fn capped(part: &Part) -> Vec<Draft> {
    if let Some(place) = part
        .first(Cue::Future)
        .filter(|_| part.has(Cue::Denial) || part.bans() || part.says(&[Remove]))
    {
        // A saved script has no today, so the sentence shows the day that it stands for.
        let today = Formula::Value(Value::Date(crate::condition::today()));
        return part.each(&part.subject(&place, Profile::is_date), |column| {
            Rule::Range(kinds::Range {
                column,
                limits: vec![Limit::AtMost(today.clone())],
            })
        });
    }
    let (scale, floor) = (part.first(Cue::Scale), part.first(Cue::Floor));
    let cap = part.first(Cue::Cap).or(scale.clone());
    let Some(place) = cap.clone().or(floor.clone()).filter(|_| {
        !part.says(&[Letters, Digits, Decimals, RowWord, Round, Per]) && !part.is_restricted()
    }) else {
        return Vec::new();
    };
    let amount = |at: usize| match part.term(at).literal()? {
        Literal::Number(amount) | Literal::Percent(amount) if part.is_free(at) => {
            Some(number(*amount))
        }
        _ => None,
    };
    let limits = match (place.start..part.body().end)
        .filter_map(amount)
        .collect_vec()
        .as_slice()
    {
        [low, high] if part.says(&[Between, To, Dash]) && floor.is_none() => {
            vec![Limit::AtLeast(low.clone()), Limit::AtMost(high.clone())]
        }
        [_] if scale.is_some() => return Vec::new(),
        [limit] if cap.is_some() => vec![Limit::AtMost(limit.clone())],
        [limit] => vec![Limit::AtLeast(limit.clone())],
        _ => return Vec::new(),
    };
    let mut subject = part.subject(&(place.start..place.start + 1), Profile::is_number);
    subject.firm &= ["cap", "clamp"].contains(&part.term(place.start).word.as_str());
    part.each(&subject, |column| {
        Rule::Range(kinds::Range {
            column,
            limits: limits.clone(),
        })
    })
}
