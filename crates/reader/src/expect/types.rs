//! “Store them as numbers”, “take the kg off”.

use itertools::Itertools;
use reins_script::check::{Rule, kinds};
use reins_script::steps::Target;

use super::cue::Cue;
use super::draft::Draft;
use super::part::Part;
use crate::profile::Profile;
use crate::sense::Sense::*;

const TYPES: [(Cue, Target); 5] = [
    (Cue::Whole, Target::WholeNumber),
    (Cue::Number, Target::Number),
    (Cue::Date, Target::Date),
    (Cue::Time, Target::Time),
    (Cue::YesNo, Target::YesNo),
];

pub(super) fn types(part: &Part) -> Vec<Draft> {
    let mut drafts: Vec<Draft> = Vec::new();
    for (cue, is) in TYPES {
        for place in part.find(cue) {
            let is_source = part
                .term(part.previous(place.start))
                .is_any(&[Origin, Instead, Not])
                && !part.has(Cue::Modal);
            // “The numeric columns” picks columns, and “to a number of” counts.
            let is_other = part.term(place.end).is(Of)
                || part.term(place.end).is(ColumnWord) && part.term(place.end).is_plural()
                || part.says(&[Running, Sort]);
            if is_source || is_other || part.is_restricted() {
                continue;
            }
            let mut subject = part.subject(&place, Profile::any);
            // Only a conversion that was asked for in so many words may fail on every row.
            subject.firm &=
                part.says(&[Convert, Should, Make, Replace, Round]) || !part.setting.has_commands;
            let is_known = |column: &&Profile| {
                drafts
                    .iter()
                    .any(|draft| draft.rule().columns() == [column.name.as_str()])
            };
            subject.columns.retain(|column| !is_known(column));
            drafts.extend(part.each(&subject, |column| {
                Rule::HasType(kinds::HasType { column, is })
            }));
        }
    }
    drafts
}

/// Signs and units that are to go from the cells.
pub(super) fn stripped(part: &Part) -> Vec<Draft> {
    let Some(verb) = part.first(Cue::Strip).filter(|_| {
        !part.is_restricted()
            && !part.says(&[
                RowWord, Where, After, Before, First, Last, Stray, Split, Separator,
            ])
    }) else {
        return Vec::new();
    };
    // “Without an email” is about a whole cell.
    if part.term(verb.start).is_any(&[Without, Not]) && part.is_column(part.next(verb.end - 1)) {
        return Vec::new();
    }
    let end = (verb.start + 1..part.body().end)
        .find(|at| part.term(*at).is_any(&[Origin, In, Out, To]) && *at > verb.start + 1)
        .unwrap_or(part.body().end);
    let is_from_cells = end < part.body().end || !part.is_command();

    let mut signs = (verb.start + 1..end)
        .filter_map(|at| sign(part, at))
        .collect_vec();
    let within = |cue| {
        part.find(cue)
            .iter()
            .any(|place| (verb.start..end).contains(&place.start))
    };
    if within(Cue::Currency) {
        signs.extend(["$", "€", "£"].map(str::to_owned));
    }
    if within(Cue::Thousands) {
        signs.push(",".to_owned());
    }
    let values = signs.into_iter().unique().collect_vec();
    let has_units = is_from_cells
        && (verb.start..end).any(|at| {
            ["unit", "units"].contains(&part.term(at).word.as_str()) && !part.is_name(at)
        });
    let subject = part.subject(&(verb.start..verb.start + 1), Profile::any);
    let is_amount = has_units
        || values.iter().any(|sign| {
            ["$", "€", "£", "%"].contains(&sign.as_str()) || sign.chars().all(char::is_alphabetic)
        });
    let mut drafts = Vec::new();
    if !values.is_empty() {
        drafts = part.each(&subject, |column| {
            Rule::Forbidden(kinds::Forbidden {
                column,
                values: values.clone(),
                within: true,
                any_case: false,
            })
        });
    }
    if is_amount
        && (has_units || !values.is_empty())
        && subject.columns.iter().all(|column| column.is_number())
    {
        let numbers = part.each(&subject.doubted(), |column| {
            Rule::HasType(kinds::HasType {
                column,
                is: Target::Number,
            })
        });
        // Taking off one sign promises nothing about the others.
        drafts.extend(numbers.into_iter().map(|draft| Draft {
            only_warns: !has_units && !within(Cue::Currency),
            ..draft
        }));
    }
    drafts
}

/// The sign or unit that this term names.
fn sign(part: &Part, at: usize) -> Option<String> {
    let term = part.term(at);
    match &term.entry.character {
        _ if !part.is_free(at) || part.is_name(at) && !term.is_quoted() => None,
        Some(character) => Some(character.clone()).filter(|character| !character.trim().is_empty()),
        None if term.is_quoted() => Some(term.text.clone())
            .filter(|text| !text.is_empty() && term.values.is_empty() && part.fit(at).is_none()),
        None if term.mark => Some(term.text.clone()).filter(|_| {
            !part.is_break(at) && !term.is_any(&[And, Slash, Dash]) && part.term(at - 1).is(Article)
        }),
        None => Some(term.text.clone()).filter(|_| {
            term.is(Unit)
                && term.word.len() <= 3
                && part.term(at - 1).is(Article)
                && part.is_command()
        }),
    }
}
