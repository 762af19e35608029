//! Columns from arithmetic, from a group's summary, or with one value throughout.

use itertools::Itertools;
use reins_script::{Formula, Function, steps};
use rust_decimal::Decimal;

use super::Steps;
use super::measure::SUMMARIES;
use super::target::{Target, overwrite};
use crate::clause::{Clause, NOWHERE};
use crate::condition::number;
use crate::mention::names;
use crate::profile::Profile;
use crate::sense::Sense::*;
use crate::token::Literal;

pub(super) fn compute(c: &mut Clause<'_>) -> Steps {
    let stated = c.take_stated_condition();
    let target = Target::take(c);
    let start = c
        .all()
        .find(|at| !target.is_titled(*at) && (0..*at).any(|before| target.is_titled(before)));
    let after_title = start.and_then(|start| c.calculation(start..c.len()));
    let measured = || c.clone().attempt(super::extract::measure_of_text).is_some() && target.is_new;
    let (mut formula, usual) = match after_title {
        None if measured() => super::extract::measure_of_text(c)?,
        found => {
            let formula = found.or_else(|| c.calculation(c.all()))?;
            let usual = if c.says(&[Share]) && !c.has(&[Share]) {
                "percent"
            } else {
                usual_name(&formula)
            };
            (formula, usual)
        }
    };
    if let Some(places) = c.attempt(super::round::take_places) {
        formula = formula.then(Function::Round, [Formula::value(i64::from(places))]);
    }
    let sources = formula
        .columns()
        .into_iter()
        .filter_map(|name| c.sheet().column(name))
        .collect_vec();
    // Nothing comes of a blank: "take a from b if it is empty" is no subtraction.
    if sources
        .iter()
        .any(|column| stated == Some(column.cell().then(Function::IsBlank, [])))
    {
        return None;
    }
    let is_across = matches!(&formula, Formula::Call(function, _) if !function.is_operator() && sources.len() > 1);
    // "The sum of a and b" with no word of a column or of rows is a summary.
    c.strain += if is_across && !target.is_new && !c.says(&[Per, Each, Across]) {
        40
    } else {
        0
    };
    c.accept(&[Sum, Across]);
    if !target.is_new
        && let [source] = sources[..]
    {
        let is_asked = c.says(&[Calculate, Ask, Show]) && !c.says(&[Replace, Convert]);
        let options = [
            (format!("In {}, in place of its values", source.name), true),
            ("In a new column".to_owned(), false),
        ];
        if !is_asked || c.choose("Where should the result go?", options)? {
            c.accept(&[Add, Convert]);
            return overwrite(c, &[source], formula, stated);
        }
    }
    let changes = c.says(&[Increase, Decrease, InPlace]);
    if !target.is_new && changes {
        return overwrite(c, &sources[..1], formula, stated);
    }
    target.write(c, usual, formula, stated)
}

fn usual_name(formula: &Formula) -> &'static str {
    let Formula::Call(function, _) = formula else {
        return "result";
    };
    let names = [
        (Function::Sum, "total"),
        (Function::Add, "total"),
        (Function::Multiply, "total"),
        (Function::Subtract, "difference"),
        (Function::Divide, "ratio"),
        (Function::Average, "average"),
        (Function::Max, "highest"),
        (Function::Min, "lowest"),
    ];
    names
        .iter()
        .find(|(name, _)| *name == *function)
        .map_or("result", |(_, usual)| usual)
}

/// "Everyone gets a 3% raise", "prices go up 10%", "a 15% discount on the price".
pub(super) fn adjust(c: &mut Clause<'_>) -> Steps {
    let (at, percent) = c.all().find_map(|at| match c.term(at).literal()? {
        Literal::Percent(percent) => Some((at, percent / Decimal::ONE_HUNDRED)),
        _ => None,
    })?;
    let beside = [at + 1, at.wrapping_sub(1), at.wrapping_sub(2)]
        .into_iter()
        .find_map(|side| {
            Some((
                side,
                [
                    ("up", true),
                    ("more", true),
                    ("higher", true),
                    ("off", false),
                    ("down", false),
                    ("less", false),
                ]
                .iter()
                .find(|(word, _)| *word == c.term(side).word)?
                .1,
            ))
        });
    // "Add 20% VAT to the price" raises it, and "reduce it to 10%" is no change by 10%.
    let added = (c.is(c.previous(at), Add) && c.is_foreign(at + 1) && c.is(at + 2, To))
        .then_some((at + 1, true));
    let beside = beside.or(added);
    let rises = c
        .take_among(&[(Increase, true), (Decrease, false)])
        .or(beside.map(|(_, rises)| rises))
        .filter(|_| !c.term(c.previous(at)).is(To))?;
    c.take_at(c.previous(at), &[Add]);
    beside
        .map(|(side, _)| side)
        .into_iter()
        .chain([at])
        .for_each(|at| c.mark(at));
    let stated = c.take_stated_condition();
    let target = Target::take(c);
    let column = c.subject(Profile::is_measure, "Which column should change?")?;
    let formula = column.value().then(
        Function::Multiply,
        [number(
            (if rises {
                Decimal::ONE + percent
            } else {
                Decimal::ONE - percent
            })
            .normalize(),
        )],
    );
    c.continuing = &[Replace, Make];
    c.accept(&[Becomes, Remove, Take, After, Increase, Decrease]);
    c.strain += 10;
    if target.is_new {
        target.write(c, &format!("new {}", column.name), formula, stated)
    } else {
        overwrite(c, &[column], formula, stated)
    }
}

/// "Add a column with the average income of their department."
pub(super) fn group_value(c: &mut Clause<'_>) -> Steps {
    let target = Target::take(c);
    let kind = c.take_among(SUMMARIES).filter(|_| target.is_new)?;
    let mut per = c.groups(true);
    let column = if c.says(&[Count]) && !c.says(&[Distinct]) {
        None
    } else {
        Some(c.column_in(c.all(), Profile::is_ordered)?)
    };
    if per.is_empty() {
        per = c.columns_in(c.all(), |column| !column.is_measure());
    }
    let formula = column.map_or_else(
        || Formula::call(Function::Rows, []),
        |column| kind.of(column).formula(),
    );
    c.accept(&[Same, Matching]);
    c.strain += 15;
    let name = target.name(
        c,
        &column.map_or_else(|| "count".to_owned(), |column| kind.name(column)),
    );
    c.one(steps::AddColumn {
        name,
        formula,
        per: names(&per),
        place: target.place,
        ..Default::default()
    })
}

/// An empty column, or one with the same value in every row.
pub(super) fn constant(c: &mut Clause<'_>) -> Steps {
    (c.says(&[Add, New]) && c.says(&[ColumnWord])).then_some(())?;
    let is_called = c.says(&[Called]) || c.terms.iter().any(crate::term::Term::is_quoted);
    let target = Target::take(c);
    let is_empty = c.accept(&[Blank]);
    let lead = c
        .all()
        .find(|at| c.is_any(*at, &[With, To, Is, Contains, Equals, Fill, Present]) && !is_empty);
    let start = lead.map_or(NOWHERE, |lead| {
        c.skip(
            lead + 1,
            &[With, To, Is, CellWord, Make, All, Contains, Word],
        )
    });
    let term = c.term(start);
    let is_value = term.literal().is_some()
        || term.is_any(&[Yes, No])
        || (term.is_capitalised()
            || c.says(&[All, Each])
            || c.term(c.previous(start)).is_any(&[To, Is]))
            && !c.is_column(start)
            && !term.is_grammar();
    let value = (is_value && target.name.is_some())
        .then(|| c.take_text(start))
        .flatten();
    c.accept(&[Fill, Present, Equals, Keep, Per, Same]);
    c.strain += 30;
    if let Some(value) = value {
        return target.write(c, "new", super::set::constant(&value), None);
    }
    // "Add an ISBN column" may expect the values too.
    if !is_empty && !is_called {
        c.guessed.extend(
            c.all()
                .find(|at| target.is_titled(*at) || c.is_foreign(*at)),
        );
    }
    let name = target.name(c, "new column");
    c.one(steps::InsertColumn {
        name,
        place: target.place,
    })
}
