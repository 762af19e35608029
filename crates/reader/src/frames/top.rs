//! Keeping the first, the top or some random rows.

use itertools::Itertools;
use reins_script::{Amount, Formula, Function, SortKey, Step, steps};

use super::Steps;
use super::order::{EXTREMES, in_order};
use crate::choice::{amount, count_in};
use crate::clause::Clause;
use crate::mention::names;
use crate::profile::Profile;
use crate::sense::Sense::*;

pub(super) fn take_amount(
    c: &mut Clause<'_>,
    places: impl IntoIterator<Item = usize>,
) -> Option<Amount> {
    let places = places.into_iter().collect_vec();
    if let Some(two) = places
        .iter()
        .find(|at| c.is(**at, Both) && c.term(**at).word.ends_with("two"))
    {
        c.mark(*two);
        return Some(Amount::Count(2));
    }
    let (at, found) = places
        .into_iter()
        .filter(|at| c.is_free(*at))
        .find_map(|at| Some((at, amount(c.term(at).literal()?)?)))?;
    c.mark(at);
    Some(found)
}

pub(super) fn ask_count(c: &mut Clause<'_>, usual: [usize; 3]) -> Option<Amount> {
    c.choose_or(
        "How many rows?",
        usual.map(|count| (count.to_string(), count)),
        count_in,
    )
    .map(Amount::Count)
}

pub(super) fn top(c: &mut Clause<'_>) -> Steps {
    let extremes = superlatives(c);
    let at = extremes.last().copied().or_else(|| {
        c.find(&[First, Last])
            .filter(|at| !c.is_column(*at) && !c.is(at + 1, ColumnWord))
    })?;
    let first = extremes.first().copied().unwrap_or(at);
    let stated = stated_amount(c, first, at);
    let per = c.groups(false);
    let (count, asked) = how_many(c, first, stated, !per.is_empty(), extremes.is_empty())?;
    c.guessed
        .extend((c.is(at + 1, But) && c.is(at + 2, One)).then_some(at + 1));
    let removes = c.take_removal().is_some();
    let order = if extremes.is_empty() {
        positional_order(c)
    } else {
        Some(vec![ranking(c, at)?])
    }?;
    // In "the 3 titles with the most pages" the titles are the rows.
    take_labels(c, first, asked);
    extremes.iter().chain([&at]).for_each(|at| c.mark(*at));
    let (last, ties) = (
        extremes.is_empty() && c.term(at).is(Last),
        c.accept(&[Ties]),
    );
    c.open
        .extend((!ties && !order.is_empty() && !removes).then_some("ties"));
    let sorts =
        per.is_empty() && count != Amount::Count(1) && !order.is_empty() && !c.says(&[Unchanged]);
    c.accept(&[Keep, Deed, Unchanged, Sort, Extract]);
    let probe = c.step(steps::CopyTable {});
    let filter = c.limited(probe, None).only.map(|condition| {
        c.step(steps::Filter {
            condition,
            ..Default::default()
        })
    });
    let top = steps::Top {
        last,
        count,
        per: names(&per),
        order: Vec::new(),
        ties,
    };
    let make = |order| {
        kept(
            c,
            steps::Top {
                order,
                ..top.clone()
            },
            removes,
            sorts,
        )
    };
    Some(filter.into_iter().chain(in_order(c, order, make)).collect())
}

fn take_labels(c: &mut Clause<'_>, first: usize, asked: Option<usize>) {
    let labels = c
        .all()
        .filter(|noun| {
            c.is_column(*noun)
                && (Some(*noun) == asked || c.term(*noun).is_plural() && *noun <= first + 2)
        })
        .collect_vec();
    c.strain += 20 * u32::from(!labels.is_empty());
    // Rows are no "wards" where many share one; those are groups.
    c.guessed.extend(labels.iter().find(|at| {
        c.term(**at).is_plural() && c.can_name(**at, Profile::is_category) && !c.is_own_table(**at)
    }));
    labels.iter().for_each(|at| c.mark(*at));
}

/// How many rows are meant, if rows are meant at all, and the column after "which".
fn how_many(
    c: &mut Clause<'_>,
    first: usize,
    stated: Option<Amount>,
    is_grouped: bool,
    by_position: bool,
) -> Option<(Amount, Option<usize>)> {
    let nouns = c
        .all()
        .filter(|at| {
            c.is_free(*at)
                && (c.is_rows(*at) || c.term(*at).word.starts_with("who"))
                && !c.term(c.previous(*at)).is_any(&[Of, In, Origin, All, Per])
        })
        .collect_vec();
    let asked = c
        .find(&[Ask])
        .map(|ask| c.next(ask))
        .filter(|noun| c.is_column(*noun) && *noun < first);
    if stated.is_none() && nouns.is_empty() && asked.is_none() && !c.says(&[Keep, Few])
        || c.says(&[Remove]) && by_position
    {
        return None;
    }
    let several = c.take_at(c.next(first), &[Few])
        || c.take_at(c.previous(first), &[Few])
        || stated.is_none()
            && !is_grouped
            && nouns
                .iter()
                .any(|noun| c.term(*noun).is_plural() && *noun > first && *noun <= first + 2);
    let count = stated.or_else(|| {
        if several {
            ask_count(c, [5, 3, 10])
        } else {
            Some(Amount::Count(1))
        }
    })?;
    Some((count, asked))
}

fn superlatives(c: &Clause<'_>) -> Vec<usize> {
    let is_superlative = |at: &usize| {
        c.is_any(*at, EXTREMES)
            && !c.is_name(*at)
            && !c
                .term(*at)
                .is_any(&[Large, Small, Old, Recent, Above, Below])
            || c.is(*at, Most) && c.term(*at).word == "top"
    };
    c.all().filter(is_superlative).collect_vec()
}

/// The steps that keep the top rows and may sort them, or that remove them.
fn kept(c: &Clause<'_>, top: steps::Top, removes: bool, sorts: bool) -> Vec<Step> {
    if removes {
        let condition = Formula::call(Function::Row, []).then(
            Function::LessOrEqual,
            [top.count.of(Formula::call(Function::Rows, []))],
        );
        return vec![c.step(steps::Filter {
            remove: true,
            condition,
            per: top.per,
            order: top.order,
        })];
    }
    let sort = sorts.then(|| {
        c.step(steps::Sort {
            by: top.order.clone(),
        })
    });
    std::iter::once(c.step(top)).chain(sort).collect()
}

/// "The first 5 by date".
fn positional_order(c: &mut Clause<'_>) -> Option<Vec<SortKey>> {
    let Some(by) = c.find(&[By]) else {
        return Some(Vec::new());
    };
    Some(vec![SortKey::new(
        &c.column_in(by..c.len(), Profile::any)?.name,
        false,
    )])
}

fn ranking(c: &mut Clause<'_>, at: usize) -> Option<SortKey> {
    let after = c.find_in(at..c.len(), &[By]).unwrap_or(at + 1);
    let named = c
        .column_in(after..c.len(), Profile::is_ordered)
        .or_else(|| c.column_in(0..at, Profile::is_ordered));
    let column = named.or_else(|| c.ordered_by("Which column decides the top rows?"))?;
    Some(SortKey::new(&column.name, c.is_largest(at, column)))
}

pub(super) fn sample(c: &mut Clause<'_>) -> Steps {
    c.accept(&[Random]).then_some(())?;
    let seed = c
        .all()
        .find(|at| c.term(*at).word == "seed")
        .and_then(|at| {
            c.mark(at);
            c.take_count(c.skip(at + 1, &[Of, Equals]))
        });
    let count = take_amount(c, c.all()).or_else(|| ask_count(c, [10, 5, 100]))?;
    let per = names(&c.groups(true));
    c.accept(&[Keep, Take, Few]);
    c.one(steps::Sample {
        count,
        per,
        seed: seed.unwrap_or(1),
    })
}

/// The amount beside the superlatives, or before them if it is no year or limit.
fn stated_amount(c: &mut Clause<'_>, first: usize, last: usize) -> Option<Amount> {
    let is_limit = |at: usize| {
        c.term(c.previous(at))
            .is_any(&[Above, Below, AtLeast, AtMost, Is])
    };
    let earlier = (0..first).filter(|at| c.year_at(*at).is_none() && !is_limit(*at));
    let places = [c.next(first), c.previous(first), c.next(last)]
        .into_iter()
        .chain(earlier)
        .collect_vec();
    take_amount(c, places)
}
