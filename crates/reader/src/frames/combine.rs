//! Combining columns into one.

use std::ops::Range;

use itertools::Itertools;
use reins_script::{Columns, Formula, Function, steps};

use super::Steps;
use super::target::Target;
use crate::clause::{Clause, NOWHERE};
use crate::mention::names;
use crate::profile::Profile;
use crate::sense::Sense::*;

pub(super) fn combine(c: &mut Clause<'_>) -> Steps {
    let verb = c.has(&[Combine]) || c.says(&[Make]) && c.has_word("together");
    let example = take_example(c);
    let leader = c.take_leader();
    let target = Target::take(c);
    if !verb && (!target.is_new || c.says(&[Times, Minus, Sum, Mean])) {
        return None;
    }
    let parts = parts(c, &target)?;
    let columns = parts
        .iter()
        .filter_map(|part| part.clone().ok())
        .sorted_by_key(|column| Some(&column.name) != leader.as_ref())
        .collect_vec();
    let texts = parts
        .iter()
        .filter_map(|part| part.clone().err())
        .collect_vec();
    let is_sum =
        texts.is_empty() && example.is_none() && columns.iter().all(|column| column.is_measure());
    if columns.len() < 2
        || is_sum
        || !verb
            && texts.is_empty()
            && example.is_none()
            && columns.iter().any(|column| column.is_ordered())
    {
        return None;
    }
    let bare = c.says(&[Not, Without, Blank]) && c.says(&[Separator, Space]);
    c.accept(&[
        Combine, Separator, Example, Format, Plus, Not, Without, Between, After, Blank,
    ]);
    let name = target.name(c, &columns.iter().map(|column| &column.name).join("_"));
    let interleaved = texts.len() > 1 && (!texts.iter().all_equal() || parts[0].is_err());
    (!interleaved || leader.is_none()).then_some(())?;
    let piece = |part: &Result<&Profile, String>| {
        part.as_ref()
            .map_or_else(|text| Formula::value(text.as_str()), |column| column.cell())
    };
    let spelt = interleaved.then(|| Formula::call(Function::Concat, parts.iter().map(piece)));
    if let Some(formula) = spelt.or_else(|| template(&c.term(example?).text, &columns)) {
        return c.one(steps::AddColumn {
            name,
            formula,
            place: target.place,
            ..Default::default()
        });
    }

    let shown = example.and_then(|at| from_example(&c.term(at).text, &columns));
    let columns = shown
        .as_ref()
        .map_or(columns, |(ordered, _)| ordered.clone());
    let given = texts
        .first()
        .cloned()
        .or(shown.map(|(_, separator)| separator))
        .or(bare.then(String::new));
    let separator = given.or_else(|| usual_separator(c, &columns))?;
    c.strain += if verb { 0 } else { 20 };
    c.one(steps::Concatenate {
        columns: Columns::Named(names(&columns)),
        separator,
        name,
        place: target.place,
    })
}

/// A quoted text that shows how the result should look.
fn take_example(c: &mut Clause<'_>) -> Option<usize> {
    let example = c.all().find(|at| {
        c.term(*at).is_quoted()
            && c.term(*at).text.contains(char::is_alphanumeric)
            && c.term(c.previous(*at))
                .is_any(&[Example, As, Format, Colon])
            && !c
                .term(*at)
                .text
                .chars()
                .all(|letter| letter.is_alphanumeric() || letter == '_')
    });
    if let Some(at) = example {
        c.mark(at);
    }
    example
}

/// Names are parted by a space, and anything else takes a question.
fn usual_separator(c: &mut Clause<'_>, columns: &[&Profile]) -> Option<String> {
    if columns.iter().all(|column| column.has_word("name")) {
        return Some(" ".to_owned());
    }
    let options = [
        ("A space", " "),
        ("A comma and a space", ", "),
        ("A dash", "-"),
        ("Nothing", ""),
    ]
    .map(|(label, text)| (label, text.to_owned()));
    c.choose_or("What should stand between the values?", options, |answer| {
        Some(answer.trim_matches('"').to_owned())
    })
}

/// The columns, and the texts to put between them, in the order of the request.
fn parts<'a>(c: &mut Clause<'a>, target: &Target) -> Option<Vec<Result<&'a Profile, String>>> {
    let mut parts: Vec<Result<&Profile, String>> = Vec::new();
    for at in c.all().filter(|at| !target.is_titled(*at)) {
        if c.is_column(at)
            && !c
                .linked(at)
                .iter()
                .all(|column| c.named.contains(&column.name.as_str()))
        {
            parts.push(Ok(c.column_at(at, Profile::any)?));
        } else if let Some(text) = c
            .character_at(at)
            .filter(|_| !c.term(at).mark || c.next(at) == NOWHERE || c.term(at + 1).is(Separator))
        {
            c.mark(at);
            parts.push(Err(if c.term(c.previous(at)).is_any(&[Not, Without]) {
                String::new()
            } else {
                text
            }));
        }
    }
    Some(parts)
}

/// "Combine phone and mobile into one, taking the first that is filled."
pub(super) fn first_filled(c: &mut Clause<'_>) -> Steps {
    let first = c.find(&[First]).filter(|at| !c.is_name(*at))?;
    let is_filled =
        |at: &usize| c.is(*at, Present) || c.is(*at, Blank) && c.is(c.previous(*at), Not);
    let filled = (first..c.piece_end(first)).find(is_filled)?;
    c.accept(&[Combine]).then_some(())?;
    let is_plain = |c: &Clause<'_>, at: usize| {
        (first..=filled).contains(&at) && !c.is_name(at)
            || at == c.previous(first) && c.is_any(at, &[Take, Keep, With])
    };
    c.mark_such(is_plain);
    let target = Target::take(c);
    let columns = Some(c.columns_in(c.all(), Profile::any)).filter(|found| found.len() > 1)?;
    let name = target.name(c, &format!("{}_combined", columns[0].name));
    c.one(steps::AddColumn {
        name,
        formula: Formula::call(
            Function::Coalesce,
            columns.iter().map(|column| column.cell()),
        ),
        place: target.place,
        ..Default::default()
    })
}

/// Where an example shows each column, by one of its cells or by its name, in order.
fn spans<'a>(example: &str, columns: &[&'a Profile]) -> Option<Vec<(Range<usize>, &'a Profile)>> {
    let lower = example.to_ascii_lowercase();
    let span = |column: &Profile| {
        let words = crate::token::words(&column.name);
        let names = [column.name.clone(), words.join(" ")]
            .into_iter()
            .chain(words)
            .filter(|word| word != "name");
        let texts = column
            .cells
            .iter()
            .cloned()
            .chain(names)
            .map(|text| text.trim().to_ascii_lowercase());
        texts
            .sorted_by_key(|text| usize::MAX - text.len())
            .find_map(|text| lower.find(&text).map(|start| start..start + text.len()))
    };
    let found: Vec<_> = columns
        .iter()
        .map(|column| Some((span(column)?, *column)))
        .collect::<Option<_>>()?;
    Some(
        found
            .into_iter()
            .sorted_by_key(|(span, _)| span.start)
            .collect(),
    )
}

/// An example with more around the cells than one separator, such as "Ada (London)".
fn template(example: &str, columns: &[&Profile]) -> Option<Formula> {
    let spans = spans(example, columns)?;
    let edges = [0]
        .into_iter()
        .chain(spans.iter().flat_map(|(span, _)| [span.start, span.end]))
        .chain([example.len()]);
    let texts: Vec<&str> = edges
        .tuples()
        .map(|(start, end)| example.get(start..end))
        .collect::<Option<_>>()?;
    let is_plain = texts.first()?.is_empty()
        && texts.last()?.is_empty()
        && texts[1..texts.len() - 1].iter().all_equal();
    let parts = texts
        .iter()
        .map(|text| Formula::value(*text))
        .interleave(spans.iter().map(|(_, column)| column.cell()));
    (!is_plain).then(|| {
        Formula::call(
            Function::Concat,
            parts.filter(|part| *part != Formula::BLANK),
        )
    })
}

/// The order of the columns and their separator, from an example.
fn from_example<'a>(example: &str, columns: &[&'a Profile]) -> Option<(Vec<&'a Profile>, String)> {
    let Some(spans) = spans(example, columns) else {
        let marks = example
            .split(char::is_alphanumeric)
            .filter(|run| !run.is_empty());
        return Some((
            columns.to_vec(),
            marks.max_by_key(|run| run.trim().len())?.to_owned(),
        ));
    };
    let between = example.get(spans[0].0.end..spans[1].0.start)?;
    Some((
        spans.iter().map(|(_, column)| *column).collect(),
        between.to_owned(),
    ))
}
