//! Filters on whole groups: "customers with more than 3 orders", "regions whose total is over 500".

use reins_script::steps::{Measure, Summary};
use reins_script::{Formula, Function, Step, steps};

use super::Steps;
use super::measure::SUMMARIES;
use crate::clause::Clause;
use crate::condition::{AFTER_OPERAND, BEFORE_OPERAND};
use crate::profile::Profile;
use crate::sense::Sense::*;

const ONCE: &[&str] = &[
    "once",
    "only once",
    "just once",
    "once only",
    "only one time",
];

/// What is worked out for each group, and the test of it, which reads the summary's name.
type GroupTest = (Summary, Formula);

pub(super) fn filter(c: &mut Clause<'_>) -> Steps {
    let link = c
        .all()
        .find(|at| c.is_any(*at, &[With, Has, Where, Matching]))?;
    let named = (0..link).rfind(|at| c.can_name(*at, is_group) && !c.is_own_table(*at))?;
    let remove = c.take_removal().is_some();
    let key = c.column_at(named, is_group)?.name.clone();
    let (summary, condition) = c.attempt(|c| sized(c, link)).or_else(|| summed(c, link))?;
    let options = [
        ("All their rows".to_owned(), true),
        (
            format!("One row for each {key}, with its {}", summary.name),
            false,
        ),
    ];
    let as_rows = remove
        || c.accept(&[Keep])
        || c.says(&[Only])
        || c.choose("What should the result hold?", options)?;
    if as_rows {
        let condition = condition.map_columns(&|_| summary.of.formula());
        return c.one(steps::Filter {
            remove,
            condition,
            per: vec![key],
            ..Default::default()
        });
    }
    let summarise = c.step(steps::Summarise {
        by: vec![key],
        measures: vec![summary],
    });
    let filter = Step::new(
        summarise.into.as_ref()?,
        steps::Filter {
            condition,
            ..Default::default()
        },
    );
    Some(vec![summarise, filter])
}

fn is_group(column: &Profile) -> bool {
    // A form such as "7A" looks like an amount.
    let is_label = column.kind == reins_script::Type::Text && column.is_category();
    (is_label || !column.is_measure())
        && (column.distinct() < column.cells.len() || column.column.len() > 100)
}

/// "More than 3 orders", "5 or more times", "only once".
fn sized(c: &mut Clause<'_>, link: usize) -> Option<GroupTest> {
    let (function, count) =
        match (link..c.len()).find(|at| ONCE.contains(&c.term(*at).word.as_str())) {
            Some(at) => {
                c.mark(at);
                (Function::Equal, 1)
            }
            None => counted(c, link)?,
        };
    c.accept(&[Matching, Deed]);
    let name = c.fresh_name("count");
    let condition = Formula::column(&name).then(function, [Formula::count(count)]);
    Some((
        Summary {
            of: Measure::Rows,
            name,
        },
        condition,
    ))
}

fn counted(c: &mut Clause<'_>, link: usize) -> Option<(Function, usize)> {
    let at = (link..c.len()).find(|at| c.count_at(*at).is_some() || c.term(*at).word == "twice")?;
    let (before, after) = (c.previous(at), c.meaning(at + 1, AFTER_OPERAND));
    let noun = at + 1 + usize::from(after.is_some());
    let count = c.count_at(at);
    let counts_rows =
        c.term(noun).word == "times" || c.is_rows(noun) && !c.can_name(noun, Profile::is_measure);
    let function = c
        .meaning(before, BEFORE_OPERAND)
        .inspect(|_| c.mark(before))
        .or(after);
    // "Entered twice" alone is about duplicates.
    (count.is_some() && counts_rows || count.is_none() && function.is_some()).then_some(())?;
    c.mark_all(at..if count.is_some() { noun + 1 } else { noun });
    Some((function.unwrap_or(Function::Equal), count.unwrap_or(2)))
}

/// "Whose average fee is over 100".
fn summed(c: &mut Clause<'_>, link: usize) -> Option<GroupTest> {
    let at = c.skip(link + 1, &[Has]);
    let kind = c
        .meaning(at, SUMMARIES)
        .filter(|_| c.is_any(at, &[Sum, Mean, Median]) && !c.is_name(at))?;
    c.mark(at);
    let condition = c.condition(at + 1..c.len())?;
    let [name] = condition.columns()[..] else {
        return None;
    };
    let column = c
        .sheet()
        .column(name)
        .filter(|column| column.kind.is_number())?;
    let summary = Summary {
        of: kind.of(column),
        name: kind.name(column),
    };
    let condition = condition.map_columns(&|_| Formula::column(&summary.name));
    (!condition.uses_other_rows()).then_some((summary, condition))
}
