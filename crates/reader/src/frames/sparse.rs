//! Rows and columns with missing values in no column in particular.

use reins_script::{Amount, Columns, Formula, Function, steps};
use rust_decimal::Decimal;

use super::Steps;
use super::top::take_amount;
use crate::choice::{amount, literal_in};
use crate::clause::Clause;
use crate::sense::Sense::*;

/// The rows or columns that have more missing cells than a limit, or else the others.
struct Limit {
    amount: Amount,
    at_least: bool,
    beyond: bool,
}

const NO_BLANKS: Limit = Limit {
    amount: Amount::Count(1),
    at_least: true,
    beyond: false,
};

pub(super) fn remove(c: &mut Clause<'_>) -> Steps {
    let word = c
        .find(&[Complete, Incomplete])
        .or_else(|| c.find(&[Blank]))
        .or_else(|| c.find(&[Present]))?;
    let complete = c.is(word, Complete);
    let removes = !complete && c.take_removal().is_some();
    if !removes && !c.says(&[Keep, Only, Show, Want, Ask]) && !c.is(c.previous(word), Not) {
        return None;
    }
    let noun = c.all().find(|at| {
        c.is_free(*at)
            && (c.is_rows(*at) || c.is(*at, ColumnWord) && !c.is(*at, CellWord))
            && !c.is_column(*at)
    });
    let of_columns = noun.is_some_and(|noun| c.term(noun).is(ColumnWord));
    let mut limit = if complete {
        NO_BLANKS
    } else {
        limit(c, word, noun, of_columns)?
    };
    if c.accept(&[Not, Without]) && !complete {
        limit.beyond = !limit.beyond;
    }
    if complete {
        c.strain += 20;
        c.accept(&[Remove]);
    }
    let columns = c
        .selection(crate::profile::Profile::any)
        .unwrap_or_default();
    if c.resolved(&columns).len() < 2
        || columns != Columns::All
            && !of_columns
            && (!c.says(&[Any, All, Both, Much, Mostly])
                && c.terms.iter().all(|term| term.literal().is_none())
                || c.terms.iter().filter(|term| term.is(Blank)).count() > 1)
    {
        return None;
    }
    c.accept(&[
        Keep, Blank, Complete, Incomplete, Present, Wholly, Contains, Even,
    ]);
    let Limit {
        amount,
        at_least,
        beyond,
    } = limit;
    if removes == beyond {
        return if of_columns {
            c.one(steps::DropSparseColumns {
                at_least,
                limit: amount,
                columns,
            })
        } else {
            c.one(steps::DropSparse {
                at_least,
                limit: amount,
                columns,
            })
        };
    }
    let condition = is_sparse(c, &columns, amount, at_least);
    (!of_columns).then(|| {
        c.one(steps::Filter {
            condition,
            ..Default::default()
        })
    })?
}

/// The condition that a row has too many blanks in these columns.
fn is_sparse(c: &Clause<'_>, columns: &Columns, amount: Amount, at_least: bool) -> Formula {
    let cells: Vec<Formula> = c
        .resolved(columns)
        .iter()
        .map(|column| column.cell())
        .collect();
    let most = amount.of(Formula::count(cells.len()));
    Formula::call(
        Function::BlankCount,
        cells.into_iter().filter(|_| *columns != Columns::All),
    )
    .then(
        if at_least {
            Function::GreaterOrEqual
        } else {
            Function::Greater
        },
        [most],
    )
}

fn limit(c: &mut Clause<'_>, word: usize, noun: Option<usize>, of_columns: bool) -> Option<Limit> {
    let percent = |percent: i64| Amount::Percent(percent.into());
    let over = |amount: Amount, at_least: bool| {
        Some(Limit {
            amount,
            at_least,
            beyond: true,
        })
    };
    let counts_filled = c.is(word, Present) && !c.is(word, Blank);
    if let Some(amount) = take_amount(c, c.all()) {
        return stated_limit(c, amount, counts_filled, of_columns);
    }
    if counts_filled {
        return c.says(&[All, Each, Wholly]).then_some(NO_BLANKS);
    }
    if c.accept(&[Much, Mostly]) || c.term(word).word == "sparse" || c.accept(&[Most]) {
        let shares = if c.says(&[Mostly, Most]) {
            [50, 75, 60, 40, 30, 90]
        } else {
            [30, 50, 20, 40, 10, 75]
        };
        let options = shares.map(|share| (format!("More than {share}%"), percent(share)));
        let question = format!(
            "How many missing values are too many for a {}?",
            if of_columns { "column" } else { "row" }
        );
        return over(
            c.choose_or(&question, options, |answer| amount(&literal_in(answer)?))?,
            false,
        );
    }
    let describes_noun = noun.is_some_and(|noun| {
        c.next(word) == noun
            || c.term(c.skip_back(word, &[Wholly])).is(Is)
                && !(noun..word).any(|at| c.term(at).is_any(&[CellWord, Any, Thing]) && at > noun)
    });
    let is_whole = c.term(c.previous(word)).is(Wholly) && c.previous(word) > noun.unwrap_or(0)
        || (noun.unwrap_or(0) + 1..word).any(|at| c.term(at).is_any(&[Each, Wholly]))
        || ["nothing", "no data"].contains(&c.term(word).word.as_str());
    if c.is(word, Blank) && (describes_noun || is_whole) && !c.says(&[Not, Without]) {
        over(percent(100), true)
    } else {
        over(Amount::Count(1), true)
    }
}

/// A limit on the filled cells is the opposite limit on the blank ones.
fn stated_limit(
    c: &mut Clause<'_>,
    amount: Amount,
    counts_filled: bool,
    of_columns: bool,
) -> Option<Limit> {
    let comparisons = [
        (AtLeast, (true, true)),
        (OrMore, (true, true)),
        (AtMost, (false, false)),
        (OrLess, (false, false)),
        (Above, (false, true)),
        (Below, (true, false)),
    ];
    let (at_least, beyond) = c.take_among(&comparisons).unwrap_or((true, true));
    let total = if of_columns {
        c.sheet().height
    } else {
        c.sheet().columns.len()
    };
    let amount = match amount {
        Amount::Percent(share) if counts_filled => Amount::Percent(Decimal::ONE_HUNDRED - share),
        Amount::Count(count) if counts_filled => Amount::Count(total.checked_sub(count)?),
        _ => amount,
    };
    Some(Limit {
        amount,
        at_least: at_least != counts_filled,
        beyond: beyond != counts_filled,
    })
}
