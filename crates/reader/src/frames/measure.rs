//! What a summary works out: which totals, averages and counts, of which columns.

use itertools::Itertools;
use reins_script::steps::{Measure, Summary};
use reins_script::{Formula, Function};

use crate::clause::{Clause, NOWHERE};
use crate::expression::skipping_blanks;
use crate::profile::{Nature, Profile};
use crate::sense::Sense::{self, *};
use crate::term::Role;

/// A way to sum up a column.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Kind {
    word: &'static str,
    function: Function,
    measure: fn(String) -> Measure,
}

const fn kind(word: &'static str, function: Function, measure: fn(String) -> Measure) -> Kind {
    Kind {
        word,
        function,
        measure,
    }
}

pub(crate) const SUMMARIES: &[(Sense, Kind)] = &[
    (Count, kind("count", Function::Count, Measure::Count)),
    (Sum, kind("total", Function::Sum, Measure::Sum)),
    (Mean, kind("average", Function::Average, Measure::Mean)),
    (Median, kind("median", Function::Median, Measure::Median)),
    (Mode, kind("commonest", Function::Mode, Measure::Mode)),
    (Stdev, kind("stdev", Function::Stdev, Measure::Stdev)),
    (Most, kind("highest", Function::Max, Measure::Max)),
    (Least, kind("lowest", Function::Min, Measure::Min)),
    (Newest, kind("latest", Function::Max, Measure::Max)),
    (Oldest, kind("earliest", Function::Min, Measure::Min)),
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

pub(super) fn is_summary(c: &Clause<'_>, at: usize) -> bool {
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

pub(super) fn measures(
    c: &mut Clause<'_>,
    by: &mut Vec<String>,
    counts_anyway: bool,
) -> Option<Vec<Summary>> {
    let places = places(c);
    let mut found: Vec<Summary> = Vec::new();
    let (mut last, mut last_kind) = (Vec::<&Profile>::new(), "");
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
        // A total under the groups takes a step of its own.
        c.guessed
            .extend((c.term(at).word == "grand total" && !by.is_empty()).then_some(at));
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
        // "The average total" and "the highest total" sum up twice.
        c.guessed.extend(
            (follows && !found.is_empty() && kind.word == "total" && last_kind != "total")
                .then_some(at),
        );
        last_kind = kind.word;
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
                of: Measure::Formula(skipping_blanks(formula).then(kind.function, [])),
                name: kind.word.to_owned(),
            });
            continue;
        }
        let columns = if columns.is_empty() {
            unnamed(c, kind, at)?
        } else {
            columns
        };
        found.extend(columns.iter().map(|column| summary(c, at, kind, column)));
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

/// Where each measure starts.
fn places(c: &mut Clause<'_>) -> Vec<usize> {
    let places = c.all().filter(|at| is_summary(c, *at)).collect_vec();
    // "The lowest number of pages" is one measure.
    let (glued, places): (Vec<usize>, Vec<usize>) = places.iter().partition(|at| {
        c.term(**at).word == "number of"
            && places.contains(&at.wrapping_sub(1))
            && c.can_name(c.next(**at), Profile::is_number)
    });
    glued.into_iter().for_each(|at| c.mark(at));
    places
}

/// The oldest date is the smallest, and the oldest age the largest.
fn summary(c: &Clause<'_>, at: usize, kind: Kind, column: &Profile) -> Summary {
    let is_age = c.term(at).is(Oldest) && c.is_largest(at, column);
    let highest = SUMMARIES.iter().find(|(sense, _)| is_age && *sense == Most);
    let kind = highest.map_or(kind, |(_, kind)| *kind);
    Summary {
        of: kind.of(column),
        name: kind.name(column),
    }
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
    let sign = c.next(start);
    let computes = c.is_any(sign, &[Times, Minus])
        || c.is_operator(sign)
            && (c.is(sign, Plus) || c.is(sign, Over) && c.term(sign).tokens.len() > 1);
    if computes && c.clone().calculation(start..start + 1).is_some() {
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
    // "How many times bigger" is a ratio.
    c.guessed.extend(
        (c.is_any(object, &[Above, Below]) && c.term(range.start).word.ends_with("times"))
            .then_some(object),
    );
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
                    of: Measure::RowsWhere(column.cell().then(Function::IsBlank, [])),
                    name: column.name.clone(),
                })
                .collect(),
        );
    }
    let is_bare = is_counted(c, object);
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

/// Whether the term is a column to count, and not the start of a condition.
fn is_counted(c: &Clause<'_>, object: usize) -> bool {
    let after = c.term(c.skip(object + 1, &[ColumnWord]));
    let is_tested = after.is_any(&[Above, Below, AtLeast, AtMost, Equals, Between])
        || after.is_any(&[Is, Has])
            && (c.is_name(c.next(c.next(object)))
                || c.term(c.next(c.next(object)))
                    .is_any(&[Above, Below, AtLeast, AtMost, Blank, Not, Between]));
    object != NOWHERE
        && c.is_column(object)
        && !is_tested
        && !c.is_own_table(object)
        && c.linked(object)
            .iter()
            .all(|column| column.nature != Nature::YesNo)
}

/// "What percentage of the orders were cancelled?"
fn share(c: &mut Clause<'_>) -> Option<Summary> {
    let word = c.take(&[Share])?;
    // In "what percent of the seniors are trained" the seniors are the whole.
    let split = c
        .find_in(word..c.len(), &[Is, Has, Where])
        .and_then(|verb| {
            c.attempt(|c| Some((c.condition(word..verb)?, c.condition(verb..c.len())?)))
        });
    let (part, whole) = match split {
        Some((whole, part)) => (
            Formula::all([whole.clone(), part]),
            whole.then(Function::CountIf, []),
        ),
        None => (c.condition(c.all())?, Formula::call(Function::Rows, [])),
    };
    let part = part
        .then(Function::CountIf, [])
        .then(Function::Divide, [whole]);
    Some(Summary {
        of: Measure::Formula(part.then(Function::Multiply, [Formula::count(100)])),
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
