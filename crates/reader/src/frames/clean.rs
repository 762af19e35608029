//! Spaces, letter case, padding, and text before or after a value.

use itertools::Itertools;
use reins_script::steps::Case;
use reins_script::{Formula, Function, steps};

use super::Steps;
use super::target::overwrite;
use crate::choice::count_in;
use crate::clause::Clause;
use crate::profile::Profile;
use crate::sense::Sense::*;

pub(super) fn trim(c: &mut Clause<'_>) -> Steps {
    let spaces = c.says(&[Space]);
    let trims = c
        .terms
        .iter()
        .any(|term| term.is(Trim) && (spaces || !term.is(Remove)));
    if !(trims || spaces && (c.take_removal().is_some() || c.says(&[Tidy, Handle, Inside, Not]))) {
        return None;
    }
    let inside = c.has(&[Inside]) || c.says(&[Between]);
    let at_ends = c.says(&[Stray, Front, End, Before, After])
        || c.terms.iter().any(|term| term.word.starts_with("trim"));
    let one_side = match (c.says(&[First, Front, Before]), c.says(&[Last, End, After])) {
        _ if !c.says(&[Only]) || inside || c.has_word("ends") => None,
        (true, false) => Some(r"^\s+"),
        (false, true) => Some(r"\s+$"),
        _ => None,
    };
    c.accept(&[
        Trim, Space, Stray, Inside, Front, End, Before, After, Remove, Handle, Between, Word, Not,
        Take, Replace,
    ]);
    let columns = c.targets(Profile::is_text, trims || !c.says(&[Not]))?;
    let erase = steps::Replace {
        pattern: true,
        find: one_side.unwrap_or(r"\s+").to_owned(),
        columns: columns.clone(),
        ..Default::default()
    };
    let trim = steps::Trim {
        inside,
        columns: columns.clone(),
    };
    if one_side.is_some() {
        return c.one(erase);
    }
    if at_ends || inside {
        return c.one(trim);
    }
    let has_edges = c
        .resolved(&columns)
        .iter()
        .any(|column| column.cells.iter().any(|cell| cell.trim() != cell));
    let options = [
        ("Those at the ends", false),
        ("All of them, also between words", true),
    ];
    let all = !has_edges && columns != reins_script::Columns::All
        || c.choose("Which spaces should go?", options)?;
    if all { c.one(erase) } else { c.one(trim) }
}

pub(super) fn letter_case(c: &mut Clause<'_>) -> Steps {
    let cases = [
        (Sentence, Case::Sentence),
        (Title, Case::Title),
        (Upper, Case::Upper),
        (Lower, Case::Lower),
    ];
    let is_case = |at: &usize| {
        c.is_free(*at) && c.meaning(*at, &cases).is_some() && !c.is_name(*at) && !c.is(at + 1, Than)
    };
    let said = c
        .all()
        .filter(is_case)
        .filter(|at| {
            c.term(*at).role == crate::term::Role::Request
                && !c.term(c.previous(*at)).is_any(&[Origin, Instead, Not])
        })
        .collect_vec();
    let initials =
        c.says(&[Capitalise]) || c.says(&[First]) && c.says(&[Letters]) && !said.is_empty();
    let case = match said
        .iter()
        .filter_map(|at| c.meaning(*at, &cases))
        .dedup()
        .collect_vec()[..]
    {
        _ if initials && (c.says(&[Each]) || c.says(&[Word]) && !c.says(&[First])) => Case::Title,
        _ if initials && c.says(&[First]) => c.choose(
            "Which letters should be capitals?",
            [
                ("The first of each word", Case::Title),
                ("The first of each cell", Case::Sentence),
            ],
        )?,
        [case] => case,
        [] if initials => c.choose(
            "Which letters should be capitals?",
            [
                ("The first of each word", Case::Title),
                ("All of them", Case::Upper),
            ],
        )?,
        [] if c.says(&[CaseWord]) && c.says(&[Tidy, Same, Handle]) => c.choose(
            "Which letter case?",
            [
                ("Title Case", Case::Title),
                ("lower case", Case::Lower),
                ("UPPER CASE", Case::Upper),
            ],
        )?,
        _ => return None,
    };
    let only = c.take_stated_condition();
    c.accept(&[
        Sentence, Title, Upper, Lower, Capitalise, CaseWord, Letters, Convert, Replace, Format,
        Instead, Handle, Same, Not, Word, Else,
    ]);
    if initials {
        c.mark_such(|c, at| c.is_any(at, &[First, Per, Starts]) && !c.is_column(at));
    }
    without_example(c);
    let columns = c.targets(Profile::is_text, false)?;
    c.one_where(steps::ChangeCase { columns, case }, only)
}

/// "… like Jane Doe" only shows what the other words have said.
pub(super) fn without_example(c: &mut Clause<'_>) {
    if let Some(example) = c.find(&[Example]).filter(|at| !c.is_column(at + 1)) {
        c.mark_all(example..c.piece_end(example + 1));
    }
}

pub(super) fn pad(c: &mut Clause<'_>) -> Steps {
    let zeros = c
        .all()
        .any(|at| c.term(at).word.starts_with("zero") || c.term(at).word == "0s");
    let sized = c.all().find(|at| {
        c.count_at(*at).is_some_and(|width| width > 0) && c.is_any(at + 1, &[Digits, Letters])
    });
    if !(c.has(&[Pad]) || zeros && sized.is_some()) || c.says(&[Remove]) {
        return None;
    }
    let width = sized
        .or_else(|| {
            c.all()
                .find(|at| c.count_at(*at).is_some_and(|width| width > 1))
        })
        .and_then(|at| c.take_count(at));
    let given = c
        .find(&[With])
        .map(|with| c.skip(with + 1, &[Stray]))
        .filter(|at| !c.is(*at, Pad));
    let filler = given
        .and_then(|at| c.take_text(at))
        .unwrap_or_else(|| "0".to_owned());
    let right = c.says(&[End, Last]) || c.has_word("right");
    c.mark_such(|c, at| c.count_at(at) == Some(0));
    c.accept(&[
        Pad, Digits, Letters, Front, End, Add, Stray, Large, Length, Fill, Pivot, Before,
    ]);
    without_example(c);
    let columns = c.targets(Profile::any, false)?;
    let longest = c
        .resolved(&columns)
        .iter()
        .flat_map(|column| &column.cells)
        .map(|cell| cell.chars().count())
        .max()?;
    let options = (longest..longest + 3).map(|width| (format!("{width} characters"), width));
    let width =
        width.or_else(|| c.choose_or("How long should the values be?", options, count_in))?;
    c.one(steps::Pad {
        columns,
        width,
        filler,
        right,
    })
}

/// "Put ID- in front of every code", "add kg to the end of the weights".
pub(super) fn affix(c: &mut Clause<'_>) -> Steps {
    let verb = c.find(&[Prefix, Suffix]).or_else(|| c.find(&[Add, Make]))?;
    let side = c.take_among(&[
        (Prefix, true),
        (Suffix, false),
        (Front, true),
        (Before, true),
        (End, false),
        (After, false),
    ]);
    let in_front = side.or((c.term(verb).word == "append").then_some(false))?;
    let quoted = c
        .all()
        .find(|at| c.term(*at).is_quoted() && !c.is_column(*at));
    let at = quoted
        .or_else(|| c.find(&[With]).map(|with| c.next(with)))
        .unwrap_or_else(|| c.skip(verb + 1, &[Prefix, Suffix]));
    if c.is_column(at)
        || c.says(&[ColumnWord]) && c.says(&[New, Blank, Called])
        || c.term(c.text_end(at)).is(ColumnWord)
        || c.term(at).is_any(&[ColumnWord, RowWord])
    {
        return None;
    }
    let dashed = c.is_any(at + 1, &[Dash, Slash, Colon]) && c.term(at + 1).glued;
    let text = Formula::value(
        if dashed {
            c.take_range(at..at + 2)
        } else {
            c.take_part(at)?
        }
        .as_str(),
    );
    c.accept(&[Prefix, Suffix, Add, Front, End, Per]);
    let column = c.subject(Profile::any, "Which column do you mean?")?;
    let joined = if in_front {
        text.then(Function::Ampersand, [column.cell()])
    } else {
        column.cell().then(Function::Ampersand, [text])
    };
    overwrite(
        c,
        &[column],
        joined,
        column
            .has_blanks
            .then(|| column.cell().then(Function::NotBlank, [])),
    )
}
