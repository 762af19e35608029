//! Totals, averages and counts, for the whole table or for each group.

use itertools::Itertools;
use reins_script::steps::{Measure, Summary};
use reins_script::{Amount, Formula, SortKey, Step, steps};

use super::Steps;
use crate::clause::{Clause, NOWHERE};
use crate::mention::names;
use crate::profile::{Nature, Profile};
use crate::sense::Sense::{self, *};
use crate::term::Role;

/// A way to sum up a column.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Kind {
    word: &'static str,
    function: &'static str,
    measure: fn(String) -> Measure,
}

const fn kind(word: &'static str, function: &'static str, measure: fn(String) -> Measure) -> Kind {
    Kind {
        word,
        function,
        measure,
    }
}

pub(crate) const SUMMARIES: &[(Sense, Kind)] = &[
    (Count, kind("count", "COUNT", Measure::Count)),
    (Sum, kind("total", "SUM", Measure::Sum)),
    (Mean, kind("average", "AVERAGE", Measure::Mean)),
    (Median, kind("median", "MEDIAN", Measure::Median)),
    (Mode, kind("commonest", "MODE", Measure::Mode)),
    (Stdev, kind("stdev", "STDEV", Measure::Stdev)),
    (Most, kind("highest", "MAX", Measure::Max)),
    (Least, kind("lowest", "MIN", Measure::Min)),
    (Newest, kind("latest", "MAX", Measure::Max)),
    (Oldest, kind("earliest", "MIN", Measure::Min)),
];

impl Kind {
    pub fn of(self, column: &Profile) -> Measure {
        match column.nature {
            Nature::Amount => Measure::Formula(column.value().then(self.function, [])),
            _ => (self.measure)(column.name.clone()),
        }
    }

    pub fn name(self, column: &Profile) -> String {
        format!("{} {}", self.word, column.name)
    }

    fn suits(self) -> fn(&Profile) -> bool {
        match self.word {
            "commonest" => Profile::any,
            "latest" | "earliest" => Profile::is_when,
            "highest" | "lowest" => Profile::is_ordered,
            _ => Profile::is_number,
        }
    }
}

fn is_summary(c: &Clause<'_>, at: usize) -> bool {
    let term = c.term(at);
    let is_adjective = term.is_any(&[Large, Small, Old, Recent, Above, Below])
        || ["means", "best", "worst"].contains(&term.word.as_str())
        || term.is(Mean) && c.term(c.previous(at)).is_any(&[Above, Below, Than]);
    let orders = term.is_any(super::order::EXTREMES)
        && (c.is(c.next(at), To)
            || (at..c.piece_end(at)).any(|at| c.is_any(at, &[First, Front]) && !c.is_column(at)));
    let is_column = orders || c.is_name(at) && !c.is_column(c.skip(at + 1, &[Of]));
    c.is_free(at)
        && c.meaning(at, SUMMARIES).is_some()
        && !is_adjective
        && !is_column
        && term.role == Role::Request
        || c.is(at, Add) && c.terms[at..].iter().any(|term| term.word == "up")
}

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
    c.all()
        .filter(|at| c.is(*at, Per) && c.term(c.skip(at + 1, &[Of, It])).is(TableWord))
        .collect_vec()
        .into_iter()
        .for_each(|at| c.mark(at));
    let order = best.map(|(_, largest, count)| (SortKey::new(&measures[0].name, largest), count));
    let is_count = matches!(
        &measures[..],
        [Summary {
            of: Measure::Rows,
            ..
        }]
    );
    let first = measures[0].clone();
    let summary = c.step(steps::Summarise {
        by: by.clone(),
        measures,
    });
    let mut summary = c.limited(summary, None);
    let having = if by.is_empty() {
        None
    } else {
        on_groups(c, &mut summary, &first)
    };
    if is_count
        && !by.is_empty()
        && let Some(condition) = summary.only.clone()
        && c.choose(
            "Should groups with no such rows be listed, with 0?",
            [("No", false), ("Yes", true)],
        )?
    {
        summary = c.step(steps::Summarise {
            by,
            measures: vec![Summary {
                of: Measure::RowsWhere(condition),
                name: "count".to_owned(),
            }],
        });
    }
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

/// A limit on the column that is summed up may be meant for the groups' results.
fn on_groups(c: &mut Clause<'_>, step: &mut Step, summary: &Summary) -> Option<Formula> {
    let Formula::Call(function, _) = step.only.as_ref()? else {
        return None;
    };
    if !function.name.starts_with(['<', '>'])
        || step.only.as_ref()?.columns() != summary.of.formula().columns()
    {
        return None;
    }
    let options = [
        (format!("The {} of each group", summary.name), true),
        ("Each row, before summing up".to_owned(), false),
    ];
    c.choose("What is the limit for?", options)?.then(|| {
        Some(
            step.only
                .take()?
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
    let group = (0..c.len().min(extreme + 3))
        .find(|at| {
            c.is_column(*at)
                && c.can_name(*at, |column| !column.is_measure())
                && !c.term(c.previous(*at)).is_any(&[Per, By, Each])
        })
        .filter(|at| sums || counts || is_quantity && c.can_name(*at, Profile::is_category))?;
    let count = super::order::take_amount(c, [extreme + 1, group.wrapping_sub(1)])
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
    c.all()
        .filter(|at| c.is(*at, By) && is_summary(c, c.next(*at)))
        .collect_vec()
        .into_iter()
        .for_each(|at| c.mark(at));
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

pub(super) fn measures(
    c: &mut Clause<'_>,
    by: &mut Vec<String>,
    counts_anyway: bool,
) -> Option<Vec<Summary>> {
    let places = c.all().filter(|at| is_summary(c, *at)).collect_vec();
    // "The lowest number of pages" is one measure.
    let (glued, places): (Vec<usize>, Vec<usize>) = places.iter().partition(|at| {
        c.term(**at).word == "number of"
            && places.contains(&at.wrapping_sub(1))
            && c.can_name(c.next(**at), Profile::is_number)
    });
    glued.into_iter().for_each(|at| c.mark(at));
    let mut found: Vec<Summary> = Vec::new();
    let mut last: Vec<&Profile> = Vec::new();
    for (index, at) in places.iter().copied().enumerate() {
        let counts =
            c.term(at).word == "how much" && c.is_own_table(at + 1) && !c.is_column(at + 1);
        let kind = if counts {
            SUMMARIES[0].1
        } else {
            c.meaning(at, SUMMARIES).unwrap_or(SUMMARIES[1].1)
        };
        let end = places.get(index + 1).copied().unwrap_or(c.len());
        c.mark(at);
        // "The average number of pages" and "how many in total" are one measure each.
        let follows = index > 0 && c.previous(at) == places[index - 1] && !c.term(at - 1).mark;
        if kind.word == "count" && follows
            || kind.word == "total" && c.term(c.next(at)).is(Count)
            || kind.word == "total"
                && !found.is_empty()
                && c.term(at).tokens.len() + usize::from(c.term(at).is(Filler)) > 1
                && !c.is_column(c.next(at))
        {
            continue;
        }
        if kind.word == "count" {
            found.extend(counted(c, at..end, by)?);
            continue;
        }
        let columns = summed(c, kind, at..end, &places[index + 1..], &last);
        if let Some(formula) = columns
            .is_empty()
            .then(|| c.calculation(c.skip(at + 1, &[Of])..end))
            .flatten()
        {
            found.push(Summary {
                of: Measure::Formula(formula.then(kind.function, [])),
                name: kind.word.to_owned(),
            });
            continue;
        }
        let columns = if columns.is_empty() {
            unnamed(c, kind, at)?
        } else {
            columns
        };
        found.extend(columns.iter().map(|column| Summary {
            of: kind.of(column),
            name: kind.name(column),
        }));
        last = columns;
    }
    if found.is_empty() {
        found.extend(c.attempt(share).or_else(|| unstated(c, by, counts_anyway)));
    }
    weigh(c, &mut found);
    Some(
        found
            .into_iter()
            .unique_by(|summary| summary.name.clone())
            .collect_vec(),
    )
    .filter(|found| !found.is_empty())
}

/// The columns of one measure: its own, or those that it shares with the measure beside it.
fn summed<'a>(
    c: &mut Clause<'a>,
    kind: Kind,
    range: std::ops::Range<usize>,
    later: &[usize],
    last: &[&'a Profile],
) -> Vec<&'a Profile> {
    let start = c.skip(range.start + 1, &[Of, All]);
    if c.is_any(c.next(start), &[Times, Minus]) && c.clone().calculation(start..start + 1).is_some()
    {
        return Vec::new();
    }
    let limit = c
        .find_in(range.clone(), &[Where, If, With, For])
        .filter(|limit| (range.start..*limit).any(|at| c.is_column(at)))
        .unwrap_or(range.end);
    let own = c.columns_in(range.start + 1..limit, kind.suits());
    if !own.is_empty()
        || c.is(start, It) && !c.scope.focus.is_empty() && !(0..start).any(|at| c.is_column(at))
    {
        return own;
    }
    let shared = later
        .iter()
        .find_map(|at| c.clone().column_in(at + 1..c.len(), kind.suits()));
    let earlier = || Some(last.to_vec()).filter(|last| !last.is_empty());
    shared
        .map(|column| vec![column])
        .or_else(earlier)
        .unwrap_or_else(|| c.columns_in(0..range.start, kind.suits()))
}

fn unnamed<'a>(c: &mut Clause<'a>, kind: Kind, at: usize) -> Option<Vec<&'a Profile>> {
    if c.has_unknown() {
        return None;
    }
    let suggested = c
        .linked(at)
        .into_iter()
        .filter(|column| column.is_ordered())
        .collect_vec();
    let fitting = c.sheet().such(|column| {
        kind.suits()(column)
            && (column.is_measure() || !column.is_number() || kind.word.ends_with("test"))
    });
    if c.says(&[ColumnWord]) && c.says(&[Each, Per, All]) {
        c.accept(&[Per]);
        return Some(fitting);
    }
    let implied = if suggested.is_empty() {
        c.implied(kind.suits())
    } else {
        suggested
    };
    let is_guess = implied.is_empty()
        && fitting.len() == 1
        && c.all().any(|at| c.is(at, Thing) && !c.is_own_table(at));
    c.guessed.extend(c.find(&[Thing]).filter(|_| is_guess));
    c.strain += if implied.is_empty() { 60 } else { 20 };
    Some(vec![c.pick(
        &format!("The {} of which column?", kind.word),
        if implied.is_empty() { fitting } else { implied },
    )?])
}

fn counted(
    c: &mut Clause<'_>,
    range: std::ops::Range<usize>,
    by: &mut Vec<String>,
) -> Option<Vec<Summary>> {
    let summary = |of: Measure, name: &str| {
        Some(vec![Summary {
            of,
            name: name.to_owned(),
        }])
    };
    let object = c.skip(range.start + 1, &[Of, Count, NumberWord, All]);
    c.accept(&[Count]);
    if c.take_at(object, &[Distinct]) {
        let column = c
            .column_at(c.next(object), Profile::any)
            .or_else(|| c.column_in(c.all(), Profile::any))?;
        return summary(
            Measure::Distinct(column.name.clone()),
            &format!("count of {}", column.name),
        );
    }
    if c.has(&[Blank]) && c.says(&[ColumnWord]) && !c.all().any(|at| c.is_column(at)) {
        c.accept(&[Blank, Per]);
        return Some(
            c.sheet()
                .columns
                .iter()
                .map(|column| Summary {
                    of: Measure::RowsWhere(column.cell().then("ISBLANK", [])),
                    name: column.name.clone(),
                })
                .collect(),
        );
    }
    let after = c.term(c.skip(object + 1, &[ColumnWord]));
    let is_tested = after.is_any(&[Above, Below, AtLeast, AtMost, Equals, Between])
        || after.is_any(&[Is, Has])
            && (c.is_name(c.next(c.next(object)))
                || c.term(c.next(c.next(object)))
                    .is_any(&[Above, Below, AtLeast, AtMost, Blank, Not, Between]));
    let is_bare = object != NOWHERE
        && c.is_column(object)
        && !is_tested
        && !c.is_own_table(object)
        && c.linked(object)
            .iter()
            .all(|column| column.nature != Nature::YesNo);
    let before = Some(c.previous(range.start))
        .filter(|at| c.is_column(*at) && by.is_empty() && object == NOWHERE);
    let Some(place) = is_bare.then_some(object).or(before) else {
        return summary(Measure::Rows, "count");
    };
    let column = c.column_at(place, Profile::any)?;
    if column.is_measure() && c.term(range.start).tokens.len() > 1 {
        return summary(SUMMARIES[1].1.of(column), &SUMMARIES[1].1.name(column));
    }
    if by.is_empty() && (before.is_some() || !c.term(place).is_plural() && column.is_category()) {
        by.push(column.name.clone());
        return summary(Measure::Rows, "count");
    }
    let options = [
        (
            "Every row that has one",
            Measure::Count(column.name.clone()),
        ),
        (
            "Each different one once",
            Measure::Distinct(column.name.clone()),
        ),
    ];
    summary(
        c.choose(&format!("How should {} be counted?", column.name), options)?,
        "count",
    )
}

/// "What percentage of the orders were cancelled?"
fn share(c: &mut Clause<'_>) -> Option<Summary> {
    c.take(&[Share])?;
    let part = c
        .condition(c.all())?
        .then("COUNTIF", [])
        .then("/", [Formula::call("ROWS", [])]);
    Some(Summary {
        of: Measure::Formula(part.then("*", [Formula::count(100)])),
        name: "percent".to_owned(),
    })
}

/// "Sales per region" and "group by region" do not say how to sum up.
fn unstated(c: &mut Clause<'_>, by: &[String], counts: bool) -> Option<Summary> {
    by.first()?;
    let count = Summary {
        of: Measure::Rows,
        name: "count".to_owned(),
    };
    let both = |column: &Profile| {
        [1, 2].map(|index| SUMMARIES[index].1).map(|kind| {
            (
                format!("The {}", kind.name(column)),
                Summary {
                    of: kind.of(column),
                    name: kind.name(column),
                },
            )
        })
    };
    let named = c.column_in(c.all(), Profile::is_measure);
    if c.says(&[One, First, Last, Keep, TableWord]) && !c.says(&[Group]) {
        return None;
    }
    c.strain += 35;
    match named {
        Some(column) if column.has_word("total") && !c.says(&[Group]) => {
            Some(both(column)[0].1.clone())
        }
        Some(column) => c.choose(
            &format!("How should {} be summed up?", column.name),
            both(column),
        ),
        None if counts || !c.says(&[Group]) && c.all().any(|at| c.is_rows(at)) => Some(count),
        None if c.says(&[Group]) => c.choose(
            "What should each group show?",
            std::iter::once(("The number of rows".to_owned(), count)).chain(
                c.sheet()
                    .such(Profile::is_measure)
                    .into_iter()
                    .flat_map(both),
            ),
        ),
        None => None,
    }
}

fn weigh(c: &mut Clause<'_>, found: &mut Vec<Summary>) {
    let (
        [
            Summary {
                of: Measure::Mean(column),
                name,
            },
            Summary {
                of: Measure::Mean(weight),
                ..
            },
        ],
        true,
    ) = (&found[..], c.has(&[Weighted]))
    else {
        return;
    };
    c.accept(&[Weighted]);
    *found = vec![Summary {
        of: Measure::WeightedMean {
            column: column.clone(),
            weight: weight.clone(),
        },
        name: name.clone(),
    }];
}
