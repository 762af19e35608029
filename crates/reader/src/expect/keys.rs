//! Columns that must be filled in, and those that must tell the rows apart.

use itertools::Itertools;
use reins_script::check::{Rule, kinds};
use reins_script::{Formula, Function};

use super::cue::Cue;
use super::draft::Draft;
use super::part::{Part, Subject};
use crate::profile::Profile;
use crate::sense::Sense::*;

fn filled<'a>(part: &Part<'a>, subject: &Subject<'a>) -> Vec<Draft> {
    // Of two columns that a word fits, the other may well have blanks.
    let is_clear = subject.firm
        || subject.columns.len() == 1
        || part.says(&[Both, All])
        || part.all().all(|at| {
            part.linked(at).len() < 2 || part.term(at).is_plural() || part.term(at + 1).is_plural()
        });
    part.each(subject, |column| Rule::Present(kinds::Present { column }))
        .into_iter()
        .filter(|_| is_clear)
        .collect()
}

pub(super) fn present(part: &Part) -> Vec<Draft> {
    let verb = part.term(part.opening());
    let has_gaps = part.says(&[Blank])
        || part
            .all()
            .any(|at| part.term(at).is_any(&[Not, Without]) && part.is_column(part.next(at)));
    let fills = verb.is_any(&[Fill, Carry, CarryUp, Interpolate])
        || verb.is_any(&[Replace, Make])
            && has_gaps
            && !part.has(Cue::Blanking)
            && !part.says(&[New, Add, Not])
        || verb.is(Duplicate) && part.all().any(|at| part.term(at).word == "down");
    if fills && part.is_command()
        || part.says(&[Blank])
            && part.says(&[Becomes])
            && !part.has(Cue::Denial)
            && !part.bans()
            && part.clause.find(&[Blank]) < part.clause.find(&[Becomes])
    {
        return fill(part);
    }
    if let Some(column) = mended(part) {
        return vec![part.draft(
            Rule::Present(kinds::Present {
                column: column.name.clone(),
            }),
            false,
        )];
    }
    let wants_complete =
        verb.is(Keep) && part.says(&[Complete]) || verb.is(Remove) && part.says(&[Incomplete]);
    if wants_complete
        && part.columns(part.all(), Profile::any).is_empty()
        && !part.says(&[Mostly, Much, Above])
    {
        return part.each(
            &Subject {
                columns: part.sheet().such(Profile::any),
                firm: false,
            },
            |column| Rule::Present(kinds::Present { column }),
        );
    }
    let names_rows = part
        .all()
        .any(|at| part.is_name(at) && part.fit(at).is_none() && !part.is_own_table(at));
    if part.is_restricted()
        || names_rows
        || part.is_command() && part.says(&[Remove, Keep, Take, Count, Label])
    {
        return Vec::new();
    }
    part.first(Cue::Required)
        .and_then(|place| required(part, place))
        .unwrap_or_else(|| needed(part))
}

/// “The email is required”, “the email must not be blank”.
fn required(part: &Part, place: std::ops::Range<usize>) -> Option<Vec<Draft>> {
    let is_about_gaps = place
        .clone()
        .any(|at| part.term(at).is_any(&[Blank, Without]));
    let is_denied = part.has(Cue::Denial)
        || part.bans()
        || part.term(place.start).is(Not)
        || part.term(part.previous(place.start)).is(Without);
    if is_about_gaps == is_denied {
        let after = part.columns(place.end..part.body().end, Profile::any);
        let mut subject = part.subject(
            &if after.is_empty() {
                place
            } else {
                0..place.end
            },
            Profile::any,
        );
        if subject.columns.is_empty()
            && part.says(&[All, Any, TableWord, CellWord])
            && !part.has_unknown()
        {
            subject.columns = part.sheet().such(Profile::any);
        }
        return Some(filled(part, &subject));
    }
    None
}

/// “Every order needs a city.”
fn needed(part: &Part) -> Vec<Draft> {
    let Some(everyone) = part.first(Cue::Everyone) else {
        return Vec::new();
    };
    let is_object = |place: &std::ops::Range<usize>| {
        let object = (place.end..part.len())
            .find(|at| !part.term(*at).is_any(&[Article, Filler, To, Has]) || part.is_column(*at));
        let is_plain = |at: usize| {
            part.term(at).word == "one" && part.skip(at + 1, &[Stop]) >= part.len()
                || part.fit(at).is_some()
                || part.fit(at + 1).is_some() && part.is_foreign(at)
        };
        place.start >= everyone.start
            && object.is_some_and(is_plain)
            && !(place.end..part.len())
                .any(|at| part.term(at).number().is_some() && part.term(at).word != "one")
    };
    let demands = part.has(Cue::Modal) || part.has(Cue::Assurance) || !part.is_command();
    let Some(having) = part
        .find(Cue::Having)
        .into_iter()
        .find(is_object)
        .filter(|_| demands && !part.has(Cue::Denial) && !part.says(&[Where, Not, Or]))
    else {
        return Vec::new();
    };
    let mut subject = part.subject(&(0..having.end), Profile::any);
    if part.term(having.end).word == "one"
        && part
            .columns(having.end..part.len(), Profile::any)
            .is_empty()
    {
        let earlier = part.columns(0..everyone.start, Profile::any);
        subject = Subject {
            columns: earlier
                .first()
                .map(|(_, column)| *column)
                .or(part.setting.spoken)
                .into_iter()
                .collect(),
            firm: false,
        };
    }
    filled(part, &subject)
}

/// “Where the insurer is missing, put Self-pay”, “rows without a discount should get 0”.
fn mended<'a>(part: &Part<'a>) -> Option<&'a Profile> {
    let [(at, column)] = part.columns(part.all(), Profile::any)[..] else {
        return None;
    };
    let is_lacking = part.term(part.previous(at)).is_any(&[Not, Without, Blank])
        || part.term(part.skip(at + 1, &[Is])).is(Blank);
    let gives = (at + 1..part.len()).any(|at| {
        part.term(at).is_any(&[Make, Fill, Replace, Remove])
            || ["marked", "given", "become"]
                .iter()
                .any(|word| part.term(at).word.contains(word))
    });
    let is_plain = !part.is_command()
        && !part.bans()
        && !part.has(Cue::Denial)
        && !part.says(&[And, Or, New, Keep, First, Last, End, Front]);
    (is_lacking && gives && is_plain && !(at + 1..part.len()).any(|at| part.term(at).is(Not)))
        .then_some(column)
}

/// Filling leaves a blank where it has nothing to fill it with.
fn fill(part: &Part) -> Vec<Draft> {
    let is_joint = |at: &usize| {
        part.term(*at)
            .is_any(&[With, Origin, By, To, Per, Becomes, As])
            && !part.columns(0..*at, Profile::any).is_empty()
    };
    let end = part.body().find(is_joint).unwrap_or(part.body().end);
    let target = part.setting.part(&part.terms[..end]);
    let subject = target.subject(
        &(0..part.opening() + usize::from(part.is_command())),
        Profile::any,
    );
    let sources = part
        .columns(end..part.body().end, Profile::any)
        .into_iter()
        .filter(|(at, column)| {
            part.is_column(*at) && subject.columns.iter().all(|own| own.name != column.name)
        })
        .collect_vec();
    let carries = part.says(&[Carry, CarryUp, Interpolate, Previous, Next])
        || part.all().any(|at| part.term(at).word == "down");
    let is_partial = part.is_restricted() && !part.says(&[Blank])
        || part.says(&[Except])
        || target
            .all()
            .any(|at| target.is_name(at) && target.fit(at).is_none() && !target.term(at).is(Blank));
    if is_partial
        || part.all().any(|at| part.term(at).is(Blank) && at > end)
            && !carries
            && !target.says(&[Blank])
            && !part.says(&[If])
    {
        return Vec::new();
    }
    let copied = sources
        .iter()
        .map(|(_, column)| column)
        .exactly_one()
        .ok()
        .filter(|_| !carries && !part.says(&[Mean, Median, Mode, Per]));
    let may_stay = |name: &str| {
        let at_an_end = part.sheet().column(name).is_some_and(|column| {
            [0, column.column.len().saturating_sub(1)]
                .iter()
                .take(if part.says(&[CarryUp, Interpolate, Next]) {
                    2
                } else {
                    1
                })
                .any(|row| column.column.cell(*row).is_empty())
        });
        copied.is_none()
            && (carries && (at_an_end || !sources.is_empty())
                || !sources.is_empty() && !part.says(&[Mean, Median, Mode]))
    };
    let narrowed = |draft: Draft| {
        let only_warns = may_stay(&draft.rule().columns().concat())
            || part.is_restricted() && !sources.is_empty();
        Draft {
            only_warns,
            ..draft.only(
                copied.map(|column| Formula::column(&column.name).then(Function::NotBlank, [])),
            )
        }
    };
    filled(&target, &subject)
        .into_iter()
        .map(narrowed)
        .collect()
}

pub(super) fn unique(part: &Part) -> Vec<Draft> {
    let is_noun = |place: &std::ops::Range<usize>| {
        ["share", "its own", "their own", "identify"].contains(&part.typed(place.clone()).as_str())
            && !part.has(Cue::Modal)
    };
    // “Keep the latest order for each customer.”
    let keeps_one = part.term(part.opening()).is(Keep)
        && part.says(&[Newest, Oldest, First, Last])
        && part.all().all(|at| part.term(at).number().is_none());
    let per = part
        .clause
        .find(&[Per])
        .filter(|_| keeps_one)
        .map(|at| at..at + 1);
    let Some(place) = per.or_else(|| {
        part.find(Cue::Unique)
            .into_iter()
            .find(|place| !is_noun(place))
    }) else {
        return Vec::new();
    };
    let is_fault = part.says(&[Repeated, Same])
        && !part.says(&[Distinct, Dedupe, Key])
        && !part.has(Cue::PerKey)
        || part
            .all()
            .any(|at| ["twice", "more than once"].contains(&part.term(at).word.as_str()));
    let is_unwanted = part.says(&[Remove, Take, Not, Without, Combine, Tidy])
        || part.has(Cue::Denial)
        || part.bans();
    if part.has(Cue::NotUnique)
        || is_fault && !is_unwanted
        || part.says(&[Join, LookUp, Except]) && !part.says(&[Repeated]) && !part.has(Cue::PerKey)
    {
        return Vec::new();
    }
    keyed(part, place)
}

/// The key that the words around the cue at `place` give.
fn keyed(part: &Part, place: std::ops::Range<usize>) -> Vec<Draft> {
    let end = part
        .find(Cue::Survivor)
        .into_iter()
        .find(|survivor| survivor.start >= place.end)
        .map_or(part.body().end, |survivor| survivor.start);
    // “One row per customer” names its key last; what comes before tells which row.
    let start = if part.term(place.end - 1).is_any(&[Per, Each]) {
        place.end - 1
    } else {
        0
    };
    let named = part.columns(start..end, Profile::any);
    let is_clear = named.iter().map(|(at, _)| at).all_unique()
        || named.iter().all(|(at, _)| part.term(*at).is_plural());
    let mut columns = named
        .iter()
        .map(|(_, column)| column.name.clone())
        .unique()
        .collect_vec();
    let nouns = (start..end).filter(|at| part.is_rows(*at) && !part.is_column(*at));
    let identifiers = nouns
        .flat_map(|at| part.linked(at))
        .filter(|column| column.is_identifier())
        .map(|column| column.name.clone())
        .unique()
        .collect_vec();
    let firm = !named.is_empty()
        && is_clear
        && named.iter().all(|(at, _)| part.is_name(*at))
        && part.insists();
    if start > 0
        || part.has(Cue::PerKey) && !part.says(&[Same]) && columns.is_empty()
        || part.says(&[Same]) && part.term(part.opening()).word != "no" && !part.says(&[Repeated])
    {
        columns.extend(
            identifiers
                .iter()
                .take(if start > 0 { usize::MAX } else { 1 })
                .cloned(),
        );
    }
    let points = part
        .all()
        .any(|at| ["one", "it", "them", "they"].contains(&part.term(at).word.as_str()))
        && !part.says(&[Remove, Dedupe])
        && start == 0;
    if let Some(spoken) = part.setting.spoken.filter(|_| points && named.is_empty()) {
        columns = vec![spoken.name.clone()];
    }
    if !columns.is_empty() {
        return vec![part.draft(
            Rule::Unique(kinds::Unique {
                columns: columns.into_iter().unique().collect(),
            }),
            firm,
        )];
    }
    // “Duplicate customers” may be whole rows, or those with one number.
    let by_number = identifiers.first().filter(|_| {
        !part.says(&[Exactly, Wholly])
            && part.sheet().columns.first().map(|first| &first.name) == identifiers.first()
    });
    let by_number = by_number.map(|column| {
        part.draft(
            Rule::Unique(kinds::Unique {
                columns: vec![column.clone()],
            }),
            false,
        )
    });
    part.says(&[Repeated, Dedupe, RowWord])
        .then(|| part.draft(Rule::Distinct(kinds::Distinct {}), part.is_command()))
        .into_iter()
        .chain(by_number)
        .collect()
}
