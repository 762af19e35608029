//! How cells are to be written: letter case, spaces, date patterns, shapes, lengths and places.

use std::ops::Range;

use itertools::Itertools;
use reins_script::check::{Format, Rule, kinds};
use reins_script::spelling::{format_value, read_number, read_with_pattern};
use reins_script::{Type, Value};

use super::cue::Cue;
use super::draft::Draft;
use super::part::{Part, Subject};
use crate::mention::Suits;
use crate::profile::{Nature, Profile};
use crate::sense::Sense::*;
use crate::token::Literal;

/// The patterns that an example of a date may be in.
const DATE_PATTERNS: [&str; 9] = [
    "YYYY-MM-DD",
    "DD/MM/YYYY",
    "MM/DD/YYYY",
    "DD.MM.YYYY",
    "DD-MM-YYYY",
    "MM-DD-YYYY",
    "YYYY/MM/DD",
    "YYYY-MM",
    "HH:MM",
];

fn formatted<'a>(part: &Part<'a>, subject: &Subject<'a>, format: &Format) -> Vec<Draft> {
    part.each(subject, |column| {
        Rule::HasFormat(kinds::HasFormat {
            column,
            format: format.clone(),
        })
    })
}

/// “From upper case” and “not in capitals” tell what is not wanted.
fn is_unwanted(part: &Part, at: usize) -> bool {
    let before = part.term(part.skip_back(at, &[In, Is, All, Should]));
    before.is_any(&[Origin, Instead, Not, Without, Where]) || part.bans()
}

pub(super) fn cases(part: &Part) -> Vec<Draft> {
    let case = |at: usize| {
        let term = part.term(at);
        let format = part.meaning(
            at,
            &[
                (Upper, Format::Upper),
                (Lower, Format::Lower),
                (Title, Format::Title),
                (Capitalise, Format::Title),
            ],
        )?;
        let is_other = [
            "lower",
            "upper",
            "cap",
            "capital",
            "capitalisation",
            "capitalization",
        ]
        .contains(&term.word.as_str())
            && !part.term(at + 1).is(CaseWord);
        let is_piece = format != Format::Lower
            && part.says(&[First, Initial])
            && part.says(&[Letters, Initial])
            && !part.has(Cue::EachWord)
            || part.says(&[AnyCase])
            || part.count_at(at.wrapping_sub(1)).is_some() && part.says(&[Digits]);
        if is_other || is_piece || !part.is_free(at) || part.is_name(at) || is_unwanted(part, at) {
            return None;
        }
        let subject = part.subject(&(at..at + 1), Profile::is_text);
        let is_vague = term.is(Capitalise) && !part.has(Cue::EachWord);
        Some(formatted(
            part,
            &if is_vague { subject.doubted() } else { subject },
            &format,
        ))
    };
    part.all().filter_map(case).flatten().collect()
}

/// Formats that one phrase names.
pub(super) fn plain(part: &Part) -> Vec<Draft> {
    let is_email: Suits = |column| column.cells.iter().any(|cell| cell.contains('@'));
    let formats: [(Cue, Format, Suits); 9] = [
        (Cue::Consistent, Format::Consistent, Profile::is_text),
        (Cue::Trimmed, Format::Trimmed, Profile::any),
        (Cue::SingleSpaced, Format::SingleSpaced, Profile::is_text),
        (Cue::Digits, Format::Digits, Profile::any),
        (Cue::Letters, Format::Letters, Profile::is_text),
        (Cue::Email, Format::Email, is_email),
        (Cue::Url, Format::Url, Profile::is_text),
        (Cue::Cents, Format::Rounded(2), Profile::is_number),
        (
            Cue::DayClock,
            Format::Pattern(r"([01]?\d|2[0-3]):[0-5]\d(:[0-5]\d)?".to_owned()),
            |column| column.cells.iter().any(|cell| cell.contains(':')),
        ),
    ];
    let mut drafts = Vec::new();
    for (cue, format, suits) in formats {
        let Some(place) = part
            .first(cue)
            .filter(|_| !part.says(&[Split, Separator, Combine, Replace]) || cue != Cue::Trimmed)
        else {
            continue;
        };
        let mut subject = part.subject(&place, suits);
        let is_broad = part.says(&[All, Each, TableWord])
            && part.columns(part.all(), Profile::any).is_empty()
            && !part.says(&[It]);
        if cue == Cue::Trimmed && is_broad && !part.is_restricted() {
            subject = Subject {
                columns: part.sheet().such(Profile::is_text),
                firm: false,
            };
        }
        drafts.extend(formatted(part, &subject, &format));
    }
    if let Some(place) = part.first(Cue::Spaceless).filter(|place| {
        !part.term(place.end).is_any(&[Stray, At, Before, After, On]) && !part.has(Cue::Trimmed)
            || part.term(place.start).word == "no"
    }) {
        let subject = part.subject(&place, Profile::is_text).doubted();
        let is_edge = part.term(place.end).is_any(&[Stray, At, Before, After]);
        drafts.extend(
            part.each(&subject, |column| {
                Rule::Forbidden(kinds::Forbidden {
                    column,
                    values: vec![" ".to_owned()],
                    within: true,
                    any_case: false,
                })
            })
            .into_iter()
            .filter(|_| !is_edge),
        );
    }
    drafts
}

fn is_moment(column: &Profile) -> bool {
    column.is_date()
        || column.nature == Nature::Time
        || column.is_text()
            && column
                .cells
                .iter()
                .all(|cell| cell.contains(|c: char| c.is_ascii_digit()))
}

fn written_as<'a>(part: &Part<'a>, place: &Range<usize>, patterns: &[&str]) -> Vec<Draft> {
    let mut subject = part.subject(place, is_moment);
    if subject.columns.is_empty() && part.all().any(|at| part.term(at).is(DateWord)) {
        subject.columns = part.sheet().such(Profile::is_date);
    }
    subject.firm &= !part.has(Cue::Reading);
    let rule = |column: String, pattern: &str| {
        Rule::HasFormat(kinds::HasFormat {
            column,
            format: Format::Written(pattern.to_owned()),
        })
    };
    let with_others = |draft: Draft| {
        let column = draft.rule().columns().concat();
        patterns[1..].iter().fold(draft, |draft, pattern| {
            draft.or(rule(column.clone(), pattern))
        })
    };
    part.each(&subject, |column| rule(column, patterns[0]))
        .into_iter()
        .map(with_others)
        .collect()
}

pub(super) fn written(part: &Part) -> Vec<Draft> {
    let is_in_code = |span: Range<usize>| {
        part.request[..span.start].ends_with(['-', '_'])
            || part.request[span.end..].starts_with(['-', '_'])
    };
    let is_pattern = |at: &usize| {
        let term = part.term(*at);
        let is_quoted = term.is_quoted()
            && crate::token::tokenise(&term.text)
                .first()
                .is_some_and(|token| token.literal == Some(Literal::Pattern));
        (term.literal() == Some(&Literal::Pattern)
            || is_quoted
            || term.is(Iso) && !part.is_name(*at))
            && !is_in_code(term.span.clone())
            && !is_unwanted(part, *at)
    };
    let Some(at) = part.all().rfind(is_pattern) else {
        return Vec::new();
    };
    let start = if at > 0 && is_pattern(&(at - 1)) && !part.term(at - 1).is(Iso) {
        at - 1
    } else {
        at
    };
    if part.term(at).is(Iso) {
        return written_as(part, &(at..at + 1), &["YYYY-MM-DD", "YYYY-MM-DD HH:MM:SS"]);
    }
    let pattern = part
        .typed(start..at + 1)
        .to_uppercase()
        .replace("MON", "MMM");
    let drafts = written_as(part, &(start..at + 1), &[&pattern]);
    // With “convert to dates”, a pattern may as well tell how to read them.
    let may_be_input = part.has(Cue::Date) || part.has(Cue::Reading);
    drafts
        .into_iter()
        .map(|draft| Draft {
            firm: draft.firm && !may_be_input,
            ..draft
        })
        .collect()
}

/// The example or mask that starts at a term, such as `(503) 555-0141` or `INV-####`.
fn specimen(part: &Part, at: usize) -> Option<String> {
    if part.term(at).is_quoted() {
        return Some(part.term(at).text.clone());
    }
    let is_piece = |piece: &&str| {
        let letters = piece.chars().filter(|c| c.is_alphabetic()).collect_vec();
        piece.contains(|c: char| c.is_ascii_digit() || c == '#')
            || letters.len() > 1 && piece.to_uppercase().contains("XX")
            || piece.contains("NN")
    };
    let text = part
        .request
        .get(part.terms.get(at)?.span.start..part.terms.last()?.span.end)?;
    let mut found = text
        .split(' ')
        .take_while(is_piece)
        .join(" ")
        .trim_end_matches(['.', ',', ';', ':'])
        .to_owned();
    if found.ends_with(')') && !found.contains('(') {
        found.pop();
    }
    Some(found)
}

fn shape_of(specimen: &str) -> String {
    let is_mask =
        specimen.contains('#') || specimen.to_uppercase().contains("XX") || specimen.contains("NN");
    let letters = specimen.chars().collect_vec();
    // The N of “INV” is a letter, and those of “NNN” are places for digits.
    let is_slot = |at: usize| {
        "XxNY".contains(letters[at])
            && [at.wrapping_sub(1), at + 1]
                .iter()
                .any(|beside| letters.get(*beside) == Some(&letters[at]))
    };
    let mark = |(at, letter): (usize, char)| match letter {
        '0'..='9' if is_mask => letter.to_string(),
        '0'..='9' | '#' => "#".to_owned(),
        'X' | 'x' if is_slot(at) => "?".to_owned(),
        _ if is_slot(at) => "#".to_owned(),
        'A' | 'a' | '?' | '\\' if is_mask && !specimen.contains("AA") => format!("\\{letter}"),
        _ if is_mask || !letter.is_alphabetic() => letter.to_string(),
        _ => if letter.is_uppercase() { "A" } else { "a" }.to_owned(),
    };
    specimen.chars().enumerate().map(mark).collect()
}

pub(super) fn shaped(part: &Part) -> Vec<Draft> {
    let names_a_form = part.says(&[Example, crate::sense::Sense::Format])
        || part.all().any(|at| {
            ["like", "pattern", "shape"]
                .iter()
                .any(|word| part.term(at).word.split(' ').contains(word))
        });
    let read = |place: Range<usize>| {
        let at = (place.end..part.len()).find(|at| {
            !part.term(*at).is_any(&[Colon, Article]) && part.term(*at).word != "this"
        })?;
        let specimen = specimen(part, at).filter(|text| {
            text.len() >= 4 && read_number(text.trim_start_matches(['$', '€', '£']), None).is_none()
        })?;
        let shape = shape_of(&specimen);
        let is_mask = specimen.contains('#') || shape.contains('?') || specimen.contains("NN");
        if !is_mask
            && (!names_a_form
                || part.is_restricted()
                || part.says(&[Remove, Keep])
                || !shape.contains('#'))
            || specimen.contains(",#")
            || specimen.contains(".0") && !is_mask
        {
            return None;
        }
        let fits = |pattern: &&str| {
            read_with_pattern(&specimen, pattern)
                .is_some_and(|moment| format_value(&Value::DateTime(moment), pattern) == specimen)
        };
        let patterns = DATE_PATTERNS.into_iter().filter(fits).collect_vec();
        if !patterns.is_empty() {
            return Some(written_as(part, &(at..part.len()), &patterns));
        }
        let subject = part.subject(&(at..at + 1), |column| {
            column.is_text() && column.nature != Nature::Amount || column.kind == Type::Integer
        });
        Some(formatted(
            part,
            &if is_mask { subject } else { subject.doubted() },
            &Format::Shape(shape),
        ))
    };
    part.find(Cue::Example)
        .into_iter()
        .rev()
        .find_map(read)
        .unwrap_or_default()
}

/// “Five digits”, “at most 20 characters”, “two decimal places”.
pub(super) fn sized(part: &Part) -> Vec<Draft> {
    let read = |at: usize| {
        let count = part.count_at(at)?;
        let place = at..at + 2;
        if part.term(at + 1).is(Decimals) && !part.is_name(at + 1) {
            return Some(places(part, &place, u8::try_from(count).ok()?));
        }
        let is_piece = part
            .all()
            .filter(|at| {
                part.count_at(*at).is_some() && part.term(at + 1).is_any(&[Digits, Letters, Upper])
            })
            .count()
            > 1
            || part
                .term(part.previous(at))
                .is_any(&[First, Last, By, And, Plus, Then])
            || part.says(&[Remove, Starts, Ends, Decimals]);
        ((part.term(at + 1).is_any(&[Digits, Letters])
            || part.term(at + 1).word.ends_with(" letters") && !part.says(&[Digits, Dash]))
            && !is_piece)
            .then(|| Some(length(part, &place, u16::try_from(count).ok()?)))?
    };
    part.all().filter_map(read).flatten().collect()
}

fn places(part: &Part, place: &Range<usize>, count: u8) -> Vec<Draft> {
    let subject = part.subject(place, Profile::is_number);
    let is_fixed = part.has(Cue::FixedPlaces) && !part.says(&[AtMost, Above]);
    formatted(
        part,
        &subject,
        &if is_fixed {
            Format::Places(count)
        } else {
            Format::Rounded(count)
        },
    )
}

fn length(part: &Part, place: &Range<usize>, count: u16) -> Vec<Draft> {
    let subject = part.subject(place, Profile::any);
    let (before, after) = (part.term(part.previous(place.start)), part.term(place.end));
    let is_denied = part.has(Cue::Denial) || part.bans() || part.says(&[Not]);
    let was_longer = |column: &&Profile| {
        let earlier = part
            .setting
            .start
            .iter()
            .filter_map(|(_, table)| table.column(&column.name).ok())
            .filter(|before| before.id() != column.column.id());
        earlier
            .flat_map(|before| before.text().iter().flatten())
            .any(|cell| cell.chars().count() > count.into())
    };
    let format = match () {
        () if before.is(AtMost)
            || after.is(OrLess)
            || after.word.starts_with("max")
            || before.is(Above) && is_denied
            || part.says(&[Truncate])
            || part.has(Cue::Cap) =>
        {
            Format::Longest(count)
        }
        () if before.is(AtLeast) || after.is(OrMore) || before.is(Below) && is_denied => {
            Format::Shortest(count)
        }
        () if before.is_any(&[Above, Below]) || is_denied => return Vec::new(),
        // Padding cuts nothing off.
        () if part.says(&[Pad]) && subject.columns.iter().any(was_longer) => {
            Format::Shortest(count)
        }
        () => Format::Length(count),
    };
    // “Ten digits” may well have dashes between them.
    let is_exact = part.says(&[Pad, Exactly, Truncate]) || part.term(place.start + 1).is(Letters);
    formatted(
        part,
        &if is_exact { subject } else { subject.doubted() },
        &format,
    )
}
