//! Filling blanks.

use itertools::Itertools;
use reins_script::steps::Filler as Way;
use reins_script::{Amount, Columns, Formula, Function, steps};

use super::Steps;
use crate::clause::{Clause, NOWHERE};
use crate::mention::names;
use crate::profile::Profile;
use crate::sense::Sense::{self, *};
use crate::term::Role;
use crate::token::Literal;

/// What a request to fill blanks may say besides.
const WORDING: &[Sense] = &[
    Fill, Blank, Replace, Handle, Becomes, Equals, Convert, Instead, Same, Other, Present,
    NumberWord, Label, Add, Original, Else, Take,
];

/// What may introduce the value, and what may then stand before it.
const MARKERS: &[Sense] = &[
    With, To, As, Equals, Becomes, Should, By, Make, Is, Colon, Inward,
];
const BEFORE_VALUE: &[Sense] = &[
    Is, Make, To, With, As, It, Fill, CellWord, In, Becomes, Replace, Label,
];

pub(super) fn fill(c: &mut Clause<'_>) -> Steps {
    let blank = take_blank(c)?;
    let places = c
        .attempt(super::round::take_places)
        .and_then(|places| usize::try_from(places).ok());
    let way = c
        .attempt(method)
        .or_else(|| c.attempt(extreme))
        .or_else(|| c.attempt(|c| source(c, blank)))
        .or_else(|| c.attempt(stand_in))
        .or_else(|| c.attempt(|c| constant(c, blank)));
    if way.is_none() && !c.says(&[Fill, Handle]) {
        return None;
    }
    let averages = matches!(
        way,
        Some(Way::Mean | Way::Median | Way::Interpolation | Way::RowMean)
    );
    let mut per = if matches!(way, Some(Way::Value(_))) {
        Vec::new()
    } else {
        groups(
            c,
            averages || matches!(&way, Some(Way::Formula(formula)) if formula.uses_other_rows()),
        )
    };
    let suits: fn(&Profile) -> bool = if averages {
        Profile::is_number
    } else {
        Profile::any
    };
    let mut columns = c.targets(suits, true).or_else(|| by_kind(c))?;
    per.retain(|group| columns != Columns::named([&group.name]));
    if c.says(&[If])
        && matches!(&columns, Columns::Named(named) if named.len() > 1)
        && !c.says(&[And, Or])
    {
        return None;
    }
    let Some(with) = way
        .or_else(|| ask(c, &columns))
        .filter(|way| *way != Way::Formula(Formula::BLANK))
    else {
        c.accept(&[Fill, Handle, Blank]);
        return c.one(steps::DropSparse {
            at_least: true,
            limit: Amount::Count(1),
            columns,
        });
    };
    if averages
        && columns == Columns::All
        && c.sheet()
            .columns
            .iter()
            .any(|column| column.is_number() && column.is_identifier() && column.has_blanks)
    {
        columns = Columns::Except(names(&c.sheet().such(Profile::is_identifier)));
    }
    c.accept(WORDING);
    c.mark_such(|c, at| c.is(at, Per) && c.term(c.next(at)).is_any(&[ColumnWord, CellWord, Blank]));
    c.one_where(
        steps::Fill {
            columns,
            with,
            per: names(&per),
            order: Vec::new(),
            places,
        },
        None,
    )
}

/// If filling is asked for: the word for the blanks, which "fill down" does without.
fn take_blank(c: &mut Clause<'_>) -> Option<Option<usize>> {
    let lacks = |at: &usize| {
        c.is_any(*at, &[Not, Without])
            && (c.is_column(c.skip(at + 1, &[Has])) || c.is(at + 1, CellWord))
    };
    let writes = c.says(&[Fill, Make, Replace, Should, Becomes, Label]);
    let blank = c
        .find(&[Blank])
        .or_else(|| c.all().find(lacks).filter(|_| writes));
    if blank.is_none()
        && !c.has(&[Fill, Carry, CarryUp, Interpolate])
        && !(c.says(&[Duplicate, Repeated]) && c.has_word("down"))
        || c.says(&[Add]) && c.says(&[ColumnWord])
    {
        return None;
    }
    blank.into_iter().for_each(|at| c.mark(at));
    Some(blank)
}

/// "Fill the empty ratings with 0", where no column is called that: those that have blanks are offered.
fn by_kind(c: &mut Clause<'_>) -> Option<Columns> {
    let word = c
        .all()
        .filter(|at| c.is_free(*at) && c.is_foreign(*at))
        .exactly_one()
        .ok()
        .filter(|at| c.term(*at).is_plural())?;
    c.guessed.push(word);
    Some(Columns::Named(names(
        &c.sheet().such(|column| column.has_blanks),
    )))
    .filter(|columns| !c.resolved(columns).is_empty())
}

fn method(c: &mut Clause<'_>) -> Option<Way> {
    if let Some(way) = c.take_among(&[
        (Median, Way::Median),
        (Mode, Way::Mode),
        (Interpolate, Way::Interpolation),
    ]) {
        return Some(way);
    }
    if let Some(mean) = c
        .find(&[Mean])
        .filter(|at| c.term(*at).word != "means" && c.term(c.next(*at)).number().is_none())
    {
        c.mark(mean);
        // "The average of the seniors" says whose average, and not which rows to fill.
        let whose = c.skip(mean + 2, &[Other]);
        c.guessed.extend(
            (c.is(mean + 1, Of) && c.is_name(whose) && c.fit(whose).is_none()).then_some(whose),
        );
        let of_row = c.term(c.previous(mean)).is(RowWord)
            || c.term(c.skip(mean + 1, &[Of, It, Each, Same, Other, CellWord, In, Per]))
                .is(RowWord)
                && !c.says(&[ColumnWord]);
        return Some(if of_row { Way::RowMean } else { Way::Mean });
    }
    let goes_down = c
        .terms
        .iter()
        .any(|term| ["down", "forward"].contains(&term.word.as_str()))
        && c.says(&[Fill, Duplicate, Repeated, Carry]);
    let goes_down = goes_down
        || c.says(&[Duplicate, Repeated, Carry])
            && c.all().any(|at| {
                c.is(at, Next)
                    && c.term(c.previous(at)).is_any(&[CellWord, RowWord, Blank])
                    && !c.says(&[Origin])
            });
    let way = match () {
        () if c.says(&[CarryUp]) => Way::Next,
        () if goes_down
            || c.says(&[Carry, Previous])
            || c.says(&[Last]) && c.says(&[CellWord, Present]) =>
        {
            Way::Previous
        }
        () if c.all().any(|at| c.is(at, Next) && at > 1 && !c.is_name(at)) => Way::Next,
        () => return None,
    };
    c.accept(&[
        CarryUp, Carry, Previous, Next, Duplicate, Repeated, Last, Round, Newest, Per, AtMost,
    ]);
    Some(way)
}

/// "With the minimum".
fn extreme(c: &mut Clause<'_>) -> Option<Way> {
    let at = c
        .find(&[Most, Least])
        .filter(|at| c.term(at.wrapping_sub(1)).is(Article) && !c.is_name(*at))?;
    let function = c.meaning(at, &[(Most, Function::Max), (Least, Function::Min)])?;
    let column = c
        .clone()
        .columns_in(c.all(), Profile::is_ordered)
        .into_iter()
        .exactly_one()
        .ok()?;
    c.mark(at);
    Some(Way::Formula(column.cell().then(function, [])))
}

/// Another column or a calculation, after the column to fill: "fill the phone from the mobile".
fn source(c: &mut Clause<'_>, blank: Option<usize>) -> Option<Way> {
    let start_of = |marker: usize| c.skip(marker + 1, &[CellWord, Origin, In, Of]);
    let marker = c.all().find(|at| {
        let start = start_of(*at);
        let leads = c.is(*at, Origin)
            || c.is_any(*at, &[With, Make, Duplicate, To])
                && blank.is_none_or(|blank| blank <= *at);
        leads
            && (0..*at).any(|before| c.is_column(before))
            && (c.is_column(start)
                || start != NOWHERE && c.clone().calculation(start..start + 1).is_some())
    })?;
    let start = start_of(marker);
    if (0..marker).any(|at| is_same_column(c, at, start))
        || c.term(c.next(start)).is_any(&[To, As, Is])
    {
        return None;
    }
    c.mark(marker);
    take_source(c, start)
}

/// A column that is named before or apart from the one to fill: "use Autumn where Spring is missing".
fn stand_in(c: &mut Clause<'_>) -> Option<Way> {
    let marker = c
        .all()
        .find(|at| c.is(*at, Borrow) && c.is_column(c.skip(at + 1, &[CellWord, In, Of])))?;
    let start = c.skip(marker + 1, &[CellWord, In, Of]);
    let has_target = c
        .all()
        .any(|at| c.is_column(at) && !is_same_column(c, at, start));
    let is_alone = c.all().filter(|at| is_same_column(c, *at, start)).count() == 1;
    if !has_target
        || !is_alone
        || c.term(c.skip(start + 1, &[Comma, CellWord, Unit]))
            .is_any(&[And, Or, Else, Origin])
    {
        return None;
    }
    c.mark(marker);
    take_source(c, start)
}

fn is_same_column(c: &Clause<'_>, a: usize, b: usize) -> bool {
    let name = |at: usize| c.linked(at).first().map(|column| &column.name);
    c.is_column(a) && name(a) == name(b)
}

fn take_source(c: &mut Clause<'_>, start: usize) -> Option<Way> {
    let formula = c
        .calculation(start..start + 1)
        .or_else(|| Some(c.column_at(start, Profile::any)?.cell()))?;
    // "The Autumn mark" is what the column holds.
    if !c.is_name(start + 1) {
        c.take_at(start + 1, &[Unit, Label, NumberWord]);
    }
    Some(Way::Formula(formula))
}

fn constant(c: &mut Clause<'_>, blank: Option<usize>) -> Option<Way> {
    let requested = |at: &usize| {
        c.is_free(*at)
            && (c.term(*at).role == Role::Request
                || blank.is_some_and(|blank| c.piece_start(blank) == c.piece_start(*at)))
    };
    let is_value = |at: usize| is_value(c, at);

    let after_marker = || {
        c.all()
            .filter(|at| c.term(*at).is_any(MARKERS) && requested(at))
            .map(|at| c.skip(at + 1, BEFORE_VALUE))
            .filter(|at| is_value(*at))
            .collect_vec()
    };
    let literal = c
        .all()
        .filter(requested)
        .find(|at| c.term(*at).is_quoted() && !c.is_column(*at));
    let number = || {
        c.all().filter(requested).find(|at| {
            matches!(
                c.term(*at).literal(),
                Some(Literal::Number(_) | Literal::Date)
            ) && !c.is(*at, One)
                && !c
                    .term(c.previous(*at))
                    .is_any(&[Above, Below, AtLeast, AtMost])
                && !c.term(at + 1).is_any(&[OrMore, OrLess])
        })
    };
    let last = || {
        Some(c.skip_back(c.len(), &[Stop, Comma]))
            .filter(|at| c.says(&[Make, Label]) && is_value(*at))
            .map(|at| c.text_start(at))
    };
    let at = literal
        .or_else(|| {
            after_marker().into_iter().min_by_key(|at| {
                (
                    blank.is_some_and(|blank| *at < blank),
                    !c.term(c.previous(*at)).is_any(&[With, To]),
                )
            })
        })
        .or_else(number)
        .or_else(last)?;
    // "Replace 0 with blanks" empties cells.
    if let Some(blank) = blank.filter(|blank| *blank > at) {
        let before = c.term(c.skip_back(blank, &[All, Each, Any]));
        let is_place = before.is_any(&[In, For, Is, Where, Has, Instead, Of, If])
            || before.is(Inward) && !c.says(&[Replace])
            || c.term(blank).is_any(&[Not, Without]);
        (is_place || c.term(at).word == "zero" && c.previous(at) == NOWHERE).then_some(())?;
    }
    c.take_text(at)
        .filter(|text| !text.is_empty())
        .map(Way::Value)
}

fn is_value(c: &Clause<'_>, at: usize) -> bool {
    let term = c.term(at);
    let is_word = term.is_capitalised()
        || !term.entry.light && !term.is_any(&[Blank, Fill, Not])
        || c.is_name(at)
        || term.is_any(&[No, Yes])
        || term.word == "none";
    at != NOWHERE
        && c.is_free(at)
        && (!c.is_column(at) || term.is_quoted())
        && (is_word && !term.mark || term.is(Dash) && c.next(at) == NOWHERE)
        && !c.is_rows(at)
}

/// In "the average of their department", a column of text can only be the group.
fn groups<'a>(c: &mut Clause<'a>, averages: bool) -> Vec<&'a Profile> {
    let first = c.all().find(|at| c.is_column(*at));
    let shielded = first.filter(|at| {
        c.term(c.skip_back(*at, &[Blank])).is_any(&[Each, Per])
            && (!averages || c.can_name(*at, Profile::is_number))
    });
    if let Some(each) = shielded
        .map(|at| c.skip_back(at, &[Blank]))
        .filter(|_| c.all().filter(|at| c.is_column(*at)).count() == 1 || !c.is(0, Per))
    {
        c.mark(each);
    }
    let mut found = c.groups(true);
    if averages
        && found.is_empty()
        && c.all()
            .any(|at| c.is_column(at) && c.can_name(at, Profile::is_number))
    {
        let places = c
            .all()
            .filter(|at| {
                c.is_column(*at)
                    && c.can_name(*at, |column| !column.is_number())
                    && !c.is_name(c.next(*at))
                    && !c.term(c.next(*at)).is(Is)
            })
            .collect_vec();
        found.extend(
            places
                .into_iter()
                .filter_map(|at| c.column_at(at, Profile::any)),
        );
    }
    found
}

/// A formula that is only a blank stands for removing the rows.
fn ask(c: &mut Clause<'_>, columns: &Columns) -> Option<Way> {
    let selected = c.resolved(columns);
    let numeric = selected
        .iter()
        .filter(|column| column.has_blanks)
        .all(|column| column.is_number());
    let value = |text: &str| {
        (
            format!("Fill them with {text}"),
            Way::Value(text.to_owned()),
        )
    };
    let way = |text: &str, way: Way| (format!("Fill them with {text}"), way);
    let mut options = if numeric {
        vec![
            way("the mean", Way::Mean),
            way("the median", Way::Median),
            value("0"),
        ]
    } else {
        vec![value("Unknown"), value("None")]
    };
    options.extend([
        ("Remove their rows".to_owned(), Way::Formula(Formula::BLANK)),
        way("the commonest value", Way::Mode),
        way("the value above", Way::Previous),
    ]);
    c.choose_or("What should happen to the blanks?", options, |answer| {
        Some(Way::Value(answer.trim().trim_matches('"').to_owned())).filter(|_| {
            !["mean", "median", "above"]
                .iter()
                .any(|word| answer.contains(word))
        })
    })
}
