//! A column whose value depends on conditions: labels, bands and flags.

use std::ops::Range;

use itertools::Itertools;
use reins_script::{Formula, Function, Value, steps};
use rust_decimal::Decimal;

use super::Steps;
use super::target::Target;
use crate::clause::{Clause, NOWHERE};
use crate::condition::number;
use crate::profile::Profile;
use crate::sense::Sense::{self, *};

const MOST_ARMS: usize = 12;
/// What may stand between a label and its condition.
const BETWEEN: &[Sense] = &[
    Open, Close, Colon, Equals, Is, Dash, To, As, Then, Comma, Make, Label, Becomes, Should, It,
    Called,
];
const OPENING: &[Sense] = &[
    If, For, Above, Below, AtLeast, AtMost, Between, Origin, Before, After, Older, Younger,
];

/// A label and its condition; the last may have none.
pub(super) type Arm = (Formula, Option<Formula>);

pub(super) fn label(c: &mut Clause<'_>) -> Steps {
    if !c.says(&[If, Else, Label, Band, Add, New, Equals]) {
        return None;
    }
    let target = Target::take(c);
    c.continuing = &[Make, Label, Keep];
    let arms = arms(c, &target)?;
    let tested = arms
        .iter()
        .filter(|(_, condition)| condition.is_some())
        .count();
    if tested == 0 || arms.len() == 1 && !target.is_new {
        return None;
    }
    let columns = arms
        .iter()
        .flat_map(|(_, condition)| condition)
        .flat_map(Formula::columns)
        .unique()
        .collect_vec();
    // A blank is in no band, and so not in the last one either.
    let gap = columns
        .iter()
        .exactly_one()
        .ok()
        .and_then(|name| c.sheet().column(name))
        .filter(|column| {
            column.has_blanks
                && column.is_ordered()
                && !c.says(&[Blank, Not, Without, Present])
                && arms.last().is_some_and(|(_, test)| test.is_none())
        });
    let options = |last: &Formula| {
        [
            (format!("They get {last}"), false),
            ("They stay blank".to_owned(), true),
        ]
    };
    let stays_blank = gap.map_or(Some(false), |column| {
        c.choose(
            &format!("What about the rows with no {}?", column.name),
            options(&arms.last()?.0),
        )
    })?;
    let guard = gap
        .filter(|_| stays_blank)
        .into_iter()
        .flat_map(|column| [column.cell().then(Function::IsBlank, []), Formula::BLANK]);
    let formula = Formula::call(
        Function::If,
        guard.chain(
            arms.iter()
                .flat_map(|(label, condition)| condition.iter().chain([label]).cloned()),
        ),
    );
    let usual = c
        .all()
        .find(|at| c.term(*at).is(Band) && !c.is_name(*at))
        .map_or("label".to_owned(), |at| {
            crate::token::singular(&c.term(at).word)
        });
    c.accept(&[Label, Band, Split, Equals, Becomes, Called, Per]);
    target.write(c, &usual, formula, None)
}

pub(super) fn arms(c: &mut Clause<'_>, target: &Target) -> Option<Vec<Arm>> {
    let cuts = c
        .all()
        .filter(|at| c.is_any(*at, &[Comma, Stop, And, Or, Else, Slash]) && !c.is_name(*at))
        .chain([c.len()])
        .collect_vec();
    if cuts.len() > 3 * MOST_ARMS {
        return None;
    }
    let first_test = c.all().find(|at| {
        c.is_any(*at, OPENING)
            || c.is_free(*at) && c.term(*at).literal().is_some() && !c.term(*at).is_quoted()
    })?;
    let mut subject = (0..first_test)
        .find(|at| c.is_column(*at) && !target.is_titled(*at) && !c.is_rows(*at))
        .and_then(|at| c.clone().column_at(at, Profile::any));
    let (mut found, mut start): (Vec<Arm>, usize) = (Vec::new(), 0);
    while c.skip(start, &[Comma, Stop, And, Or, Close, Slash]) != NOWHERE {
        let ends = cuts
            .iter()
            .copied()
            .filter(|end| *end > start)
            .take(8)
            .collect_vec();
        let tries = ends.iter().filter_map(|end| {
            let mut trial = c.clone();
            let arm = arm(&mut trial, start..*end, subject)?;
            let from = if found.is_empty() {
                first_test.min(*end)
            } else {
                start
            };
            // The words after it must start another arm, or the condition goes on.
            let goes_on = c.is_any(*end, &[And, Or])
                && !ends.iter().any(|later| {
                    later > end
                        && self::arm(
                            &mut trial.clone(),
                            *end..*later,
                            subject.or(column_of(c, &arm)),
                        )
                        .is_some()
                });
            (trial.is_clean(from..*end) && !goes_on).then_some((trial, arm, *end))
        });
        let Some((trial, arm, end)) = tries.into_iter().next() else {
            break;
        };
        subject = column_of(c, &arm).or(subject);
        (*c, start) = (trial, end);
        found.push(arm);
    }
    c.named.extend(subject.map(|column| column.name.as_str()));
    found.sort_by_key(|(_, condition)| condition.is_none());
    (!found.is_empty()).then_some(found)
}

fn column_of<'a>(c: &Clause<'a>, arm: &Arm) -> Option<&'a Profile> {
    c.sheet().column(arm.1.as_ref()?.columns().first()?)
}

fn arm<'a>(c: &mut Clause<'a>, range: Range<usize>, subject: Option<&'a Profile>) -> Option<Arm> {
    let first = c.skip(range.start, &[Comma, Stop, And, Or, Slash]);
    let last = c.skip_back(range.end, &[Close, Stop]);
    if let Some(word) = c
        .find_in(range.clone(), &[Else])
        .filter(|word| !(word + 1..range.end).any(|at| c.is(at, If)))
    {
        c.mark(word);
        let label = if word < last {
            label_ending(c, last, word + 1)?
        } else {
            label_ending(c, c.skip_back(word, &[For, Is]), range.start)?
        };
        return Some((label, None));
    }
    // In "…, later is new" the last band needs no limit of its own.
    let beyond = c.skip(first, &[Thing, Any]);
    if range.start > 0
        && c.is_any(beyond, &[Above, Below, After, Before, Older])
        && beyond < last
        && range
            .clone()
            .all(|at| c.term(at).number().is_none() && c.period_at(at).is_none())
    {
        c.mark(beyond);
        return Some((label_ending(c, last, beyond + 1)?, None));
    }
    let opens = |at: &usize| {
        c.is_any(*at, OPENING) && !c.is_name(*at)
            || c.literal_operand(*at).is_some() && !c.is_any(at + 1, &[If, For]) && !c.is(*at, One)
            || c.is(*at, Open)
            || c.is(*at, Where) && *at > first && c.term(*at).word.starts_with("whe")
    };
    let labelled_first = range
        .clone()
        .filter(opens)
        .collect_vec()
        .into_iter()
        .find_map(|start| {
            c.attempt(|c| {
                let label = label_ending(
                    c,
                    c.skip_back(
                        start,
                        &[Open, Colon, Equals, Is, Dash, With, RowWord, Thing],
                    ),
                    range.start,
                )?;
                Some((label, Some(c.condition_about(start..range.end, subject)?)))
            })
        });
    labelled_first.or_else(|| {
        let start = c.text_start(last);
        let label = label_ending(c, last, range.start)?;
        let end = c
            .skip_back(start, BETWEEN)
            .checked_add(1)
            .filter(|end| *end <= start)?;
        c.mark_all(end..start);
        Some((label, Some(c.condition_about(range.start..end, subject)?)))
    })
}

/// The label that ends at this term.
fn label_ending(c: &mut Clause<'_>, last: usize, earliest: usize) -> Option<Formula> {
    let term = c.term(last);
    let start = c.text_start(last).max(earliest);
    let start =
        if start < last && c.term(start).word.ends_with("ing") && !c.term(start).is_capitalised() {
            start + 1
        } else {
            start
        };
    let before = c.term(c.previous(start));
    let is_word = !term.is_grammar()
        && !term.entry.light
        && !term.entry.action
        && !term.is_any(&[
            Above, Below, AtLeast, AtMost, OrMore, OrLess, Unit, Between, Letters, Borrow,
        ])
        || term.is_any(&[Yes, No, New]);
    let is_set_off = term.is_capitalised() && term.tokens.start > 0
        || before.is_any(&[Else, Then])
        || term.word == "ok";
    if !c.is_free(last)
        || last < earliest
        || term.mark
        || !(is_word || is_set_off)
        || term.is(Else)
        || c.is_column(last) && !term.is_quoted() && !before.is_any(&[Else, Then]) && start == last
    {
        return None;
    }
    if start == last && term.is(Blank) && !term.is_capitalised() {
        c.mark(last);
        c.take_at(c.skip_back(last, &[It]), &[Keep]);
        return Some(Formula::BLANK);
    }
    if start == last
        && let Some(value) = term.number()
    {
        let is_label = before.is_any(&[Else, Then, Make, Is, Colon, To, Comma, And, With])
            && !c.is_column(c.previous(c.previous(start)))
            || c.term(last + 1).is_any(&[If, For, Else]);
        let is_label = is_label && !c.term(last + 1).is_any(&[Dash, To, AtMost, OrMore, OrLess]);
        c.mark(last);
        return is_label.then(|| number(value));
    }
    if c.is_column(last) && !term.is_quoted() && start == last {
        return c.column_at(last, Profile::any).map(Profile::cell);
    }
    Some(Formula::value(c.take_range(start..last + 1).as_str()))
}

/// "Flag the orders over 100", "a column saying whether they have paid".
pub(super) fn flag(c: &mut Clause<'_>) -> Steps {
    let target = Target::take(c);
    let verb = c.take(&[Label]);
    (verb.is_some() || target.is_new && c.says(&[If, Where, BooleanWord, Equals])).then_some(())?;
    let style = c.take(&[BooleanWord]).map(|at| {
        c.term(at)
            .text
            .split(['/', ' '])
            .map(str::to_owned)
            .collect_vec()
    });
    // What follows "as" is the label, and no part of the condition.
    let label = c
        .find(&[As])
        .map(|at| at + 1 + usize::from(c.is(at + 1, Article)));
    c.guessed.extend(
        label.filter(|at| {
            c.is_free(*at) && verb.is_some() && !c.term(*at).is_any(&[New, ColumnWord])
        }),
    );
    let condition = c.condition(c.find(&[If]).unwrap_or(0)..c.len())?;
    let words = style
        .filter(|words| !words[0].eq_ignore_ascii_case("true"))
        .and_then(|words| {
            Some([words.first()?.clone(), words.last()?.clone()]).filter(|[yes, no]| yes != no)
        });
    c.accept(&[Label]);
    c.strain += 20;
    let formula = words.map_or(condition.clone(), |words| {
        condition.then(
            Function::If,
            words.map(|word| Formula::value(word.as_str())),
        )
    });
    target.write(c, "flag", formula, None)
}

/// Bands with no labels given: "bucket age into groups of 10".
pub(super) fn bands(c: &mut Clause<'_>) -> Steps {
    if !c.has(&[Band]) || !c.says(&[Inward, Of, By]) || c.says(&[Count, Sum, Mean]) {
        return None;
    }
    let target = Target::take(c);
    let column = c.column_in(c.all(), Profile::is_number)?;
    let values = column
        .sorted()
        .iter()
        .filter_map(Value::as_decimal)
        .collect_vec();
    let (low, high) = (*values.first()?, *values.last()?);
    let stated = c.all().find(|at| {
        c.is_free(*at)
            && c.term(*at).number().is_some()
            && c.term(c.previous(*at)).is_any(&[Of, By, Each])
            || c.count_at(*at).is_some() && c.is(at + 1, Unit)
    });
    let power =
        Decimal::from(10i64.pow((high - low).trunc().to_string().len().clamp(1, 15) as u32 - 1));
    let options = [power, power / Decimal::TWO, power * Decimal::TWO]
        .map(|width| (width.normalize().to_string(), width.normalize()));
    let width = stated
        .and_then(|at| c.term(at).number())
        .or_else(|| {
            c.choose_or("How wide should the bands be?", options, |answer| {
                answer.trim().parse().ok()
            })
        })
        .filter(|width| *width > Decimal::ZERO)?;
    stated.into_iter().for_each(|at| c.mark(at));
    let starts = std::iter::successors(
        low.checked_div(width)?.floor().checked_mul(width),
        |start| start.checked_add(width),
    )
    .take_while(|start| *start <= high)
    .take(200);
    let band = |start: Decimal| steps::Band {
        label: format!(
            "{} to under {}",
            start.normalize(),
            (start + width).normalize()
        ),
        from: Some(number(start)),
        below: Some(number(start + width)),
        ..Default::default()
    };
    c.accept(&[Band, Unit, Label]);
    c.strain += 20;
    let name = target.name(c, "band");
    c.one(steps::Bin {
        column: column.name.clone(),
        name,
        bands: starts.map(band).collect(),
        place: target.place,
    })
}
