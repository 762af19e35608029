//! Taking a part of a text.

use itertools::Itertools;
use reins_script::steps::Piece;
use reins_script::{Formula, Function, steps};

use super::Steps;
use super::target::{Target, overwrite};
use crate::clause::Clause;
use crate::profile::Profile;
use crate::sense::Sense::*;
use crate::term::Role;

pub(super) fn extract(c: &mut Clause<'_>) -> Steps {
    if c.says(&[Remove]) && !c.says(&[Truncate]) {
        return None;
    }
    let found = c.attempt(piece);
    let target = Target::take(c);
    let wanted = c.says(&[Extract, Truncate, Keep, Show, Want, Only]) || target.is_new;
    let (part, usual) = found
        .or_else(|| c.attempt(named_piece))
        .filter(|_| wanted)?;
    let suits: fn(&Profile) -> bool = match usual {
        "domain" | "user" => |column| column.is_text() && column.holds_part("@"),
        _ => Profile::any,
    };
    let source = c
        .all()
        .find(|at| c.is_any(*at, &[Origin, Of, In]) && c.is_column(c.skip(at + 1, &[Each, It])))
        .unwrap_or(0);
    let column = c
        .column_in(source..c.len(), suits)
        .or_else(|| c.subject(suits, "Which column should it come from?"))?;
    let in_place = !target.is_new
        && (c.says(&[Keep, Truncate, Replace, InPlace]) || c.says(&[Only]) && !c.says(&[Extract]));
    let called = described(c);
    c.accept(&[
        Extract, Truncate, Keep, Part, Letters, Digits, Per, Split, NumberWord, New, Duplicate,
    ]);
    super::clean::without_example(c);
    if in_place {
        return overwrite(c, &[column], part.formula(column.cell()), None);
    }
    let name = target.name(c, called.as_deref().unwrap_or(usual));
    c.one(steps::Extract {
        part,
        column: column.name.clone(),
        name,
        place: target.place,
    })
}

/// What the request calls the part: "the PO number", "… is the product line".
fn described(c: &mut Clause<'_>) -> Option<String> {
    let is_noun = |at: &usize| {
        c.is_free(*at)
            && !c.term(*at).is_grammar()
            && !c.term(*at).entry.action
            && !c.is_name(*at)
            && c.term(*at).literal().is_none()
            && !c
                .term(*at)
                .is_any(&[Part, ColumnWord, Filler, Letters, Digits])
    };
    let after = |lead: usize| {
        let start = (lead + 1..c.len()).find(|at| {
            c.is_free(*at) && !c.term(*at).is_any(&[Article, Filler, Digits, Letters])
        })?;
        Some(start..(start..c.len()).take(3).take_while(is_noun).last()? + 1)
    };
    let leads = c.all().filter(|at| {
        c.term(*at).is(Is) && c.term(*at).role == Role::Remark
            || c.term(*at).is_any(&[Extract, With, For])
    });
    let range = leads.filter_map(after).next()?;
    Some(c.take_range(range))
}

fn piece(c: &mut Clause<'_>) -> Option<(Piece, &'static str)> {
    let pattern = |pattern: &str, name| Some((Piece::Pattern(pattern.to_owned()), name));
    let counted = |at: &usize| {
        c.is_any(*at, &[First, Last, Front])
            && (c.is_any(at + 1, &[Letters, Digits, Word])
                || c.count_at(at + 1).is_some() && c.is_any(at + 2, &[Letters, Digits]))
    };
    if let Some(edge) = c.all().find(counted) {
        let (count, first) = (c.take_count(edge + 1).unwrap_or(1), !c.is(edge, Last));
        c.mark(edge);
        return match (c.take_at(edge + 1, &[Word]), first) {
            (true, true) => pattern(r"\S+", "first_word"),
            (true, false) => pattern(r"(\S+)\s*$", "last_word"),
            (false, true) => Some((Piece::First(count), "start")),
            (false, false) => Some((Piece::Last(count), "end")),
        };
    }
    if let Some(at) = c
        .all()
        .find(|at| c.count_at(*at).is_some() && c.is(at + 1, Letters) && c.says(&[Truncate]))
    {
        return Some((Piece::First(c.take_count(at)?), "start"));
    }
    if c.accept(&[Brackets]) {
        c.accept(&[Inside, Between]);
        return Some((
            Piece::Between {
                start: "(".to_owned(),
                end: ")".to_owned(),
            },
            "part",
        ));
    }
    let side = c.all().find(|at| {
        c.is_any(*at, &[Before, After, Between, AtMost])
            && c.character_at(c.skip(at + 1, &[First, Last])).is_some()
    })?;
    let at = c.skip(side + 1, &[First, Last]);
    let (mark, last) = (c.character_at(at)?, c.is(at - 1, Last));
    c.mark_all(side..at + 1);
    match (c.term(side).is(After), c.term(side).is(Between)) {
        (_, true) => {
            let other = c.skip(at + 1, &[And, First, Last, Next]);
            let end = c
                .character_at(other)
                .inspect(|_| c.mark_all(at..other + 1))
                .unwrap_or_else(|| mark.clone());
            Some((Piece::Between { start: mark, end }, "part"))
        }
        (true, _) if last => pattern(&format!(r".*{}\s*(.*)", regex::escape(&mark)), "part"),
        (false, _) if last => pattern(&format!(r"(.*\S)\s*{}", regex::escape(&mark)), "part"),
        (true, _) => Some((
            Piece::After(mark),
            if c.accept(&[Domain]) {
                "domain"
            } else {
                "part"
            },
        )),
        (false, _) => Some((
            Piece::Before(mark),
            if c.accept(&[Username]) {
                "user"
            } else {
                "part"
            },
        )),
    }
}

/// Parts that have a name of their own.
fn named_piece(c: &mut Clause<'_>) -> Option<(Piece, &'static str)> {
    let pattern = |pattern: &str| Piece::Pattern(pattern.to_owned());
    let named = [
        (Domain, (Piece::After("@".to_owned()), "domain")),
        (Username, (Piece::Before("@".to_owned()), "user")),
        (AreaCode, (pattern(r"\d{3}"), "area_code")),
    ];
    if c.has(&[Domain, Username, AreaCode]) {
        return c.take_among(&named);
    }
    if let Some(at) = c
        .all()
        .find(|at| c.count_at(*at).is_some() && c.is(at + 1, Digits))
    {
        return Some((
            pattern(&format!(r"(?:^|\D)(\d{{{}}})(?:\D|$)", c.take_count(at)?)),
            "number",
        ));
    }
    c.says(&[Extract]).then_some(())?;
    let is_person = |c: &Clause<'_>, word: &str| {
        c.all().find(|at| {
            c.is_free(*at) && c.term(*at).word == word && c.is(at + 1, NameWord)
                || c.is_foreign(*at) && word == "last" && c.term(*at).word.starts_with("surname")
        })
    };
    if let Some((at, first)) = [("first", true), ("last", false)]
        .into_iter()
        .find_map(|(word, first)| Some((is_person(c, word)?, first)))
    {
        c.mark_all(at..at + 1 + usize::from(c.is(at + 1, NameWord)));
        let listed = c
            .all()
            .filter(|at| c.is_column(*at))
            .flat_map(|at| c.linked(at))
            .any(|column| column.holds_part(","));
        let patterns = if listed {
            [r",\s*(.*\S)", r"^\s*([^,]+)"]
        } else {
            [r"\S+", r"(\S+)\s*$"]
        };
        return Some((
            pattern(patterns[usize::from(!first)]),
            if first { "first name" } else { "last name" },
        ));
    }
    let digits = c.has(&[Digits]) && !c.has(&[NumberWord]);
    (digits || c.has(&[NumberWord]))
        .then_some((if digits { Piece::Digits } else { Piece::Number }, "number"))
}

/// Formulas of one text that are no part of it: its length, its words, its initials.
pub(super) fn measure_of_text(c: &mut Clause<'_>) -> Option<(Formula, &'static str)> {
    let sense = [WordCount, Length, Initial]
        .into_iter()
        .find(|sense| c.has(&[*sense]))?;
    c.accept(&[sense, Letters, Count, Per]);
    let columns = c.columns_in(c.all(), Profile::is_text);
    let text = columns.first()?.cell();
    Some(match sense {
        WordCount => (
            text.then(Function::RegexCount, [Formula::value(r"\S+")]),
            "words",
        ),
        Length => (text.then(Function::Len, []), "length"),
        _ => {
            let initials = columns
                .iter()
                .map(|column| {
                    column.cell().then(
                        Function::RegexExtractAll,
                        [Formula::value(r"\b\pL"), Formula::BLANK],
                    )
                })
                .collect_vec();
            (Formula::call(Function::Concat, initials), "initials")
        }
    })
}
