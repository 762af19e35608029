//! Totals, averages and counts, for the whole table or for each group.

use itertools::Itertools;
use reins_script::steps::{Measure, Summary};
use reins_script::{Amount, Formula, Function, SortKey, Step, steps};

use super::Steps;
use super::measure::{is_summary, measures};
use crate::clause::Clause;
use crate::mention::names;
use crate::profile::Profile;
use crate::sense::Sense::*;
use crate::token::key;

pub(super) fn summarise(c: &mut Clause<'_>) -> Steps {
    let is_by =
        |at: usize| c.is(at, By) && (c.is_column(c.previous(at)) || c.is_rows(c.previous(at)));
    let is_asked = c.says(&[Ask]) && c.says(&[Most, Least, Share]);
    let sums_up =
        c.all().any(|at| is_summary(c, at) || is_by(at)) || c.has(&[Group, Per]) || is_asked;
    if !sums_up || c.says(&[Add, New]) && c.says(&[ColumnWord]) && !c.says(&[TableWord]) {
        return None;
    }
    c.continuing = &[Sum, Count, Show, Calculate, Called];
    let called = c.take_called();
    let best = c.attempt(best_group);
    let mut steps = Vec::new();
    let mut by = best
        .iter()
        .map(|(column, ..)| column.name.clone())
        .collect_vec();
    by.extend(groups(c, &mut steps));
    let mut measures = measures(c, &mut by, best.is_some())?;
    if let (Some(name), Some(last)) = (called, measures.last_mut()) {
        last.name = name;
    }
    measures.iter_mut().for_each(|summary| {
        summary.name =
            reins_script::wording::unused(&summary.name, |name| by.iter().any(|key| key == name))
    });
    strain_if_rows(c, &measures);
    c.accept(&[
        Group,
        NumberWord,
        Deed,
        New,
        Across,
        Sum,
        Combination,
        Matching,
    ]);
    c.mark_such(|c, at| c.is(at, Per) && c.term(c.skip(at + 1, &[Of, It])).is(TableWord));
    let order = best.map(|(_, largest, count)| (SortKey::new(&measures[0].name, largest), count));
    let (summary, having) = restricted(c, by, measures)?;
    let made = summary.into.clone()?;
    steps.push(summary);
    steps.extend(having.map(|condition| {
        Step::new(
            &made,
            steps::Filter {
                condition,
                ..Default::default()
            },
        )
    }));
    if let Some((key, count)) = order {
        steps.push(Step::new(
            &made,
            steps::Sort {
                by: vec![key.clone()],
            },
        ));
        steps.push(Step::new(
            &made,
            steps::Top {
                count,
                order: vec![key],
                ties: true,
                ..Default::default()
            },
        ));
    }
    Some(steps)
}

/// "Who has the highest score" asks for a row, and not for the score.
fn strain_if_rows(c: &mut Clause<'_>, measures: &[Summary]) {
    let is_extreme = measures
        .iter()
        .all(|summary| matches!(summary.of, Measure::Max(_) | Measure::Min(_)));
    let of_rows = c.all().any(|at| {
        c.is_free(at)
            && (c.is_rows(at) && !c.term(c.previous(at)).is_any(&[Of, In, Origin, All, Per])
                || c.term(at).word.starts_with("who")
                || c.is(at, Keep))
    });
    c.strain += if is_extreme && of_rows { 60 } else { 0 };
}

/// The step for the rows that the rest of the clause selects, and any limit on its results.
fn restricted(
    c: &mut Clause<'_>,
    mut by: Vec<String>,
    measures: Vec<Summary>,
) -> Option<(Step, Option<Formula>)> {
    let (first, probe) = (measures.first()?.clone(), c.step(steps::CopyTable {}));
    let mut only = c.limited(probe, None).only;
    if by.is_empty() {
        by.extend(only.as_ref().and_then(|only| listed_groups(c, only)));
        let step = c.step(steps::Summarise { by, measures });
        return Some((Step { only, ..step }, None));
    }
    let having = on_groups(c, &mut only, &first);
    let lists_empty = measures.len() == 1
        && first.of == Measure::Rows
        && only.is_some()
        && c.choose(
            "Should groups with no such rows be listed, with 0?",
            [("No", false), ("Yes", true)],
        )?;
    let measures = match only.take_if(|_| lists_empty) {
        Some(condition) => vec![Summary {
            of: Measure::RowsWhere(condition),
            name: "count".to_owned(),
        }],
        None => measures,
    };
    Some((
        Step {
            only,
            ..c.step(steps::Summarise { by, measures })
        },
        having,
    ))
}

/// "The total for North and South" may ask for one figure or two.
fn listed_groups(c: &mut Clause<'_>, only: &Formula) -> Option<String> {
    let Formula::Call(function, arguments) = only else {
        return None;
    };
    let [Formula::Column(column), values @ ..] = &arguments[..] else {
        return None;
    };
    let is_list = *function == Function::In
        && !values
            .iter()
            .map(|value| key(&value.to_string()))
            .all_equal()
        && !c.says(&[Or, Except, Not])
        && !["together", "combined", "altogether", "in total"]
            .iter()
            .any(|word| c.has_word(word));
    let options = [
        ("One figure for them together".to_owned(), false),
        (format!("One for each {column}"), true),
    ];
    let apart = is_list
        && (c.accept(&[Separately, Against])
            || c.choose("How should they be summed up?", options)?);
    apart.then(|| column.clone())
}

/// A limit on the column that is summed up may be meant for the groups' results.
fn on_groups(c: &mut Clause<'_>, only: &mut Option<Formula>, summary: &Summary) -> Option<Formula> {
    let Formula::Call(function, _) = only.as_ref()? else {
        return None;
    };
    if !matches!(
        function,
        Function::Less
            | Function::LessOrEqual
            | Function::Greater
            | Function::GreaterOrEqual
            | Function::NotEqual
    ) || only.as_ref()?.columns() != summary.of.formula().columns()
    {
        return None;
    }
    let options = [
        (format!("The {} of each group", summary.name), true),
        ("Each row, before summing up".to_owned(), false),
    ];
    c.choose("What is the limit for?", options)?.then(|| {
        Some(
            only.take()?
                .map_columns(&|_| Formula::column(&summary.name)),
        )
    })?
}

/// "Which region has the highest total", "the top 3 customers by total spend".
fn best_group<'a>(c: &mut Clause<'a>) -> Option<(&'a Profile, bool, Amount)> {
    let extreme = c
        .all()
        .find(|at| c.is_any(*at, &[Most, Least]) && !c.is_name(*at))?;
    let sums = (extreme..c.len())
        .any(|at| c.is_any(at, &[Sum, Mean, Median, Count]) && !c.is_name(at))
        && !c.is_any(extreme + 1, &[And, Comma]);
    let counts = c.is_rows(c.next(extreme))
        && !c.is_column(c.next(extreme))
        && ["most", "fewest", "least"].contains(&c.term(extreme).word.as_str());
    let is_quantity =
        ["most", "fewest", "least"].contains(&c.term(extreme).word.as_str()) && c.says(&[Ask]);
    // "The top 3 regions by sales".
    let is_ranking = c.count_at(extreme + 1).is_some()
        && c.term(extreme + 2).is_plural()
        && c.is(extreme + 3, By)
        && !c.is_own_table(extreme + 2);
    let group = (0..c.len().min(extreme + 3))
        .find(|at| {
            c.is_column(*at)
                && c.can_name(*at, |column| !column.is_measure())
                && !c.term(c.previous(*at)).is_any(&[Per, By, Each])
        })
        .filter(|at| {
            sums || counts || (is_quantity || is_ranking) && c.can_name(*at, Profile::is_category)
        })?;
    let count = super::top::take_amount(c, [extreme + 1, group.wrapping_sub(1)])
        .unwrap_or(Amount::Count(1));
    c.mark(extreme);
    c.take(&[By]);
    Some((
        c.column_at(group, Profile::any)?,
        c.term(extreme).is(Most),
        count,
    ))
}

/// The columns to group by. "Per month" first adds a column for the month.
pub(super) fn groups(c: &mut Clause<'_>, steps: &mut Vec<Step>) -> Vec<String> {
    // In "by total sales" what follows is the measure.
    c.mark_such(|c, at| c.is(at, By) && is_summary(c, c.next(at)));
    let mut by = names(&c.groups(true));
    for at in c.all() {
        let marked = c
            .term(c.skip_back(at, &[And]))
            .is_any(&[Per, By, Each, Group])
            || c.term(at).word.ends_with("ly")
            || !by.is_empty() && c.term(c.previous(at)).is(And);
        if marked
            && !c.is_name(at)
            && let Some((name, formula)) = c.attempt(|c| super::dates::part_at(c, at))
        {
            c.take_at(c.previous(at), &[Per]);
            by.push(c.fresh_name(name));
            steps.push(c.step(steps::AddColumn {
                name: c.fresh_name(name),
                formula,
                ..Default::default()
            }));
        }
    }
    by.into_iter().unique().collect()
}
