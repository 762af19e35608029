//! Statistical tests, and steps that depend on their result.

use itertools::Itertools;
use reins_script::steps::TestKind;
use reins_script::{Action, Formula, Function, steps};
use rust_decimal::Decimal;

use super::Steps;
use crate::clause::Clause;
use crate::condition::number;
use crate::link::Fit;
use crate::profile::Profile;
use crate::sense::Sense::{self, *};
use crate::token::Literal;

const KINDS: &[(Sense, TestKind)] = &[
    (Welch, TestKind::Welch),
    (Paired, TestKind::Paired),
    (ZTest, TestKind::Z),
    (ChiSquared, TestKind::ChiSquared),
    (Spearman, TestKind::Spearman),
    (MannWhitney, TestKind::MannWhitney),
    (Anova, TestKind::Anova),
    (Pearson, TestKind::Pearson),
    (Student, TestKind::Student),
];

fn take_level(c: &mut Clause<'_>, range: std::ops::Range<usize>) -> Option<Decimal> {
    let level = |at: usize| match c.term(at).literal()? {
        Literal::Number(level) => Some(*level),
        Literal::Percent(percent) => Some(
            (percent / Decimal::ONE_HUNDRED).min(Decimal::ONE - percent / Decimal::ONE_HUNDRED),
        ),
        _ => None,
    };
    let (at, level) = range.filter(|at| c.is_free(*at)).find_map(|at| {
        Some((
            at,
            level(at).filter(|level| *level > Decimal::ZERO && *level < Decimal::ONE)?,
        ))
    })?;
    c.mark(at);
    Some(level.normalize())
}

pub(super) fn test(c: &mut Clause<'_>) -> Steps {
    let stated = KINDS
        .iter()
        .find(|(sense, _)| c.has(&[*sense]))
        .map(|(_, kind)| *kind);
    if stated.is_none()
        && !c.has(&[Significant])
        && !(c.has(&[Test]) && c.says(&[Compare, Between, Against, If, Differs]))
    {
        return None;
    }
    c.accept(&KINDS.iter().map(|(sense, _)| *sense).collect_vec());
    c.take(&[Test]);
    let level = take_level(c, c.all()).and_then(|level| level.to_string().parse().ok());
    let sides = sides(c)?;
    let ((mut table, mut column), (mut other_table, mut other)) = sides
        .into_iter()
        .unique_by(|(table, column)| (*table, &column.name))
        .collect_tuple()?;
    if !column.is_number() && other.is_number() {
        (table, column, other_table, other) = (other_table, other, table, column);
    }
    c.turn_to(table);
    let grouped = column.is_number() && !other.is_number();
    let usual = if !column.is_number() {
        TestKind::ChiSquared
    } else if grouped && other.distinct() > 2 {
        TestKind::Anova
    } else {
        TestKind::Student
    };
    c.mark_such(|c, at| {
        !c.term(at).tables.is_empty()
            || grouped && other.distinct() == 2 && other.spellings(&c.term(at).text).is_some()
    });
    c.accept(&[
        Test,
        Significant,
        Compare,
        Between,
        Against,
        Differs,
        Distinct,
        Difference,
        Mean,
        Level,
        Group,
        Across,
        Below,
    ]);
    c.strain = 0;
    let other_table = (other_table != table).then(|| c.scope.sheets[other_table].name.clone());
    c.one(steps::Test {
        column: column.name.clone(),
        grouped,
        other: other.name.clone(),
        other_table,
        kind: stated.unwrap_or(usual),
        level,
    })
}

/// The columns that are named, each with its table.
fn sides<'a>(c: &mut Clause<'a>) -> Option<Vec<(usize, &'a Profile)>> {
    // Each column is in the table named after it, or else in the one that has it.
    let places = c
        .all()
        .filter(|at| {
            c.is_free(*at)
                && c.term(*at)
                    .columns
                    .iter()
                    .any(|link| link.fit <= Fit::Respelt)
                && !c.term(*at).is_grammar()
                && c.term(*at).tables.is_empty()
        })
        .collect_vec();
    let mut sides: Vec<(usize, &Profile)> = Vec::new();
    for at in places {
        let named = c
            .term(c.skip(at + 1, &[ColumnWord, In, Of, Origin]))
            .tables
            .first()
            .or(c.term(at.wrapping_sub(1)).tables.first())
            .copied();
        let best = c
            .term(at)
            .columns
            .iter()
            .min_by_key(|link| (Some(link.sheet) != named, link.fit, link.sheet != c.table))?
            .sheet;
        c.turn_to(best);
        sides.push((best, c.column_at(at, Profile::any)?));
    }
    Some(sides)
}

/// "If it is significant, …": the table that holds the test's result, and what must hold of it.
pub(crate) fn guard(c: &mut Clause<'_>) -> Option<(String, Formula)> {
    let test = c
        .scope
        .script
        .steps
        .iter()
        .rfind(|step| matches!(step.action, Action::Test(_)))?;
    let start = c.find(&[If])?;
    let is_verb = |at: &usize| c.is_break(*at) || c.is_any(*at, &[Then, Remove, Keep]);
    let end = (start + 1..c.len()).find(is_verb).unwrap_or(c.len());
    (start..end).find(|at| {
        c.is(*at, Significant) || c.term(*at).word == "p" || c.term(*at).word == "p value"
    })?;
    let fails = (start..end).any(|at| c.is_any(at, &[Not, Above]));
    let holds = take_level(c, start..end).map_or_else(
        || Formula::column("significant"),
        |level| Formula::column("p_value").then(Function::Less, [number(level)]),
    );
    c.mark_all(start..end);
    c.strain = c.strain.min(25);
    Some((
        test.into.clone()?,
        if fails {
            holds.then(Function::Not, [])
        } else {
            holds
        },
    ))
}

/// "Remove one of these columns", after a test of two.
pub(super) fn remove_one(c: &mut Clause<'_>) -> Steps {
    let step = c
        .scope
        .script
        .steps
        .iter()
        .rfind(|step| matches!(step.action, Action::Test(_)))?;
    let Action::Test(test) = &step.action else {
        return None;
    };
    (c.take_removal().is_some() && c.says(&[One, Any])).then_some(())?;
    let first = step.tables.first()?;
    let options = [
        (test.other_table.as_ref().unwrap_or(first), &test.other),
        (first, &test.column),
    ]
    .map(|(table, column)| (format!("{column} of {table}"), (table, column)));
    let (table, column) = c.choose("Which of the two columns should go?", options)?;
    c.accept(&[Keep, Other, Else]);
    c.turn_to(c.scope.position(table)?);
    c.one(steps::DropColumns {
        columns: reins_script::Columns::named([column]),
    })
}
