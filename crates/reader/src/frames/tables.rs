//! Which tables a clause is about, and steps on whole tables.

use itertools::Itertools;
use reins_script::{Step, steps};

use super::Steps;
use crate::clause::Clause;
use crate::link::Fit;
use crate::sense::Sense::*;
use crate::term::Role;

/// The terms that name tables, and are not more likely a column or a value of the table at hand.
pub(super) fn mentions(c: &Clause<'_>) -> Vec<usize> {
    let is_table = |at: &usize| {
        !c.is_name(*at)
            || c.term(at + 1).is(TableWord)
            || c.fit(*at) == Some(Fit::Inflected) && c.term(*at).is_plural()
    };
    c.all()
        .filter(|at| !c.term(*at).tables.is_empty() && c.term(*at).role != Role::Aside)
        .filter(is_table)
        .collect()
}

/// Sets the tables that the clause's steps are for, and the strain of reading it for this table.
pub(crate) fn tables_meant(c: &mut Clause<'_>) {
    let (scope, own) = (c.scope, &c.sheet().name);
    let mentions = mentions(c);
    let name = |sheet: &usize| scope.sheets[*sheet].name.clone();
    let listed = mentions
        .iter()
        .tuple_windows()
        .filter(|(a, b)| {
            c.term(c.skip(**a + 1, &[TableWord])).is_any(&[And, Comma])
                && c.skip(**a + 1, &[TableWord, And, Comma, In, Origin]) == **b
        })
        .flat_map(|(a, b)| [*a, *b]);
    let mut several = listed
        .flat_map(|at| &c.term(at).tables)
        .map(name)
        .unique()
        .collect_vec();
    let all = c.all().find(|at| {
        c.is_any(*at, &[Both, All, Each, Per, Inner]) && {
            let noun = c.term(c.skip(at + 1, &[Of, It, Both]));
            noun.is(TableWord) && (noun.is_plural() || c.term(*at).is_any(&[Each, Per]))
                || noun.tables.len() > 1
                || c.is(*at, Both)
                    && c.term(c.previous(*at)).is_any(&[In, Origin, On])
                    && noun.is_grammar()
        }
    });
    if let Some(all) =
        all.filter(|_| several.is_empty() && c.sheet().sources.iter().all(|source| source == own))
    {
        let named = &c.term(c.skip(all + 1, &[Of, It, Both])).tables;
        several = if named.len() > 1 {
            named.iter().map(name).collect()
        } else {
            scope
                .sheets
                .iter()
                .filter(|sheet| sheet.sources.iter().all(|source| *source == sheet.name))
                .map(|sheet| sheet.name.clone())
                .collect()
        };
        c.excuse(all);
    }
    if several.is_empty() && mentions.is_empty() {
        several.clone_from(&scope.current);
    }
    if several.contains(own) {
        c.tables = several;
    }
    let is_named = mentions.iter().any(|at| c.is_own_table(*at));
    c.strain += if mentions.is_empty() || is_named {
        0
    } else {
        60
    };
    c.strain += if scope.current.is_empty() || scope.current.contains(own) {
        0
    } else if is_named {
        25
    } else {
        45
    };
}

/// The two tables of a step, in the order in which the clause has them. The clause must be about one.
pub(super) fn pair(c: &mut Clause<'_>) -> Option<(usize, usize)> {
    let mut named = named_tables(c);
    let current = c
        .scope
        .current
        .iter()
        .filter_map(|name| c.scope.position(name))
        .collect_vec();
    // A table that has been joined already goes on as the result.
    if let [latest] = current[..] {
        named
            .iter_mut()
            .filter(|(_, sheet)| {
                c.scope.sheets[latest]
                    .sources
                    .contains(&c.scope.sheets[*sheet].name)
            })
            .take(1)
            .for_each(|(_, sheet)| *sheet = latest);
    }
    let it = c.all().find(|at| c.term(*at).is(It)).unwrap_or(0);
    let implied = current
        .into_iter()
        .chain(if c.scope.sheets.len() == 2 {
            0..2
        } else {
            0..0
        })
        .chain(
            c.terms
                .iter()
                .filter(|term| term.tables.len() == 2)
                .flat_map(|term| term.tables.clone()),
        );
    let absent = c
        .all()
        .any(|at| c.is(at, TableWord) && c.term(at.wrapping_sub(1)).is_unknown());
    for sheet in implied.filter(|_| !absent).collect_vec() {
        if named.len() < 2 && named.iter().all(|(_, known)| *known != sheet) {
            named.push((
                if named.is_empty() || c.says(&[It]) {
                    it
                } else {
                    c.len()
                },
                sheet,
            ));
        }
    }
    if named.len() == 1 && !absent && !c.has_unknown() {
        let others = (0..c.scope.sheets.len())
            .filter(|sheet| *sheet != named[0].1)
            .map(|sheet| (c.scope.sheets[sheet].name.clone(), sheet));
        named.push((
            c.len(),
            c.choose("Which other table do you mean?", others.collect_vec())?,
        ));
    }
    let (first, second) = named
        .into_iter()
        .sorted_by_key(|(at, _)| *at)
        .map(|(_, sheet)| sheet)
        .collect_tuple()?;
    c.mark_such(|c, at| !c.term(at).tables.is_empty() && !c.is_name(at) && !keyed_by(c, at));
    c.mark_such(|c, at| {
        c.count_at(at) == Some(2) && c.term(at + 1).is(TableWord) | c.term(at + 1).is_plural()
    });
    c.strain = 0;
    Some((first, second))
}

/// Each table that is named, with its position.
fn named_tables(c: &Clause<'_>) -> Vec<(usize, usize)> {
    let exact = c
        .all()
        .filter(|at| c.term(*at).tables.len() == 1 && c.term(*at).role != Role::Aside);
    let keyed = |at: &usize| c.term(c.previous(*at)).is_any(&[On, By]) && c.fit(*at).is_some();
    exact
        .filter(|at| !keyed(at))
        .map(|at| (at, c.term(at).tables[0]))
        .unique_by(|(_, sheet)| *sheet)
        .collect_vec()
}

fn keyed_by(c: &Clause<'_>, at: usize) -> bool {
    c.term(c.previous(at)).is_any(&[On, By]) && !c.term(at).columns.is_empty()
}

impl Clause<'_> {
    /// Goes on with the clause as being about this table alone.
    pub(super) fn turn_to(&mut self, table: usize) {
        (self.table, self.tables) = (table, vec![self.scope.sheets[table].name.clone()]);
    }
}

/// How much of their columns two tables share, in percent.
pub(super) fn likeness(c: &Clause<'_>, a: usize, b: usize) -> usize {
    let (a, b) = (&c.scope.sheets[a], &c.scope.sheets[b]);
    a.columns
        .iter()
        .filter(|column| b.columns.iter().any(|other| other.key == column.key))
        .count()
        * 100
        / a.columns.len().max(b.columns.len()).max(1)
}

pub(super) fn append(c: &mut Clause<'_>) -> Steps {
    let stacks = c.has(&[Stack]) || c.says(&[Add]) && c.says(&[End, RowWord]);
    if c.scope.sheets.len() < 2
        || !(stacks
            || c.has(&[Combine])
            || c.says(&[Make, Inward, As]) && c.says(&[One]) && c.says(&[TableWord])
            || c.has_word("together"))
    {
        return None;
    }
    c.continuing = &[Keep];
    let mut tables = c.tables.clone();
    if tables.len() < 3 {
        let (mut first, mut second) = pair(c)?;
        let between = |senses: &[crate::sense::Sense]| {
            let places = c
                .all()
                .filter(|at| c.term(*at).tables.len() == 1 || c.term(*at).is(It))
                .collect_vec();
            places.first().zip(places.last()).is_some_and(|(a, b)| {
                (*a..*b).any(|at| {
                    c.term(at).is_any(senses)
                        && !c.term(at).word.contains("top")
                        && !c.term(c.next(at)).is(One)
                })
            })
        };
        if between(&[To, Stack, After, End]) {
            (first, second) = (second, first);
        }
        (stacks || likeness(c, first, second) >= 75).then_some(())?;
        c.mark_such(|c, at| c.is_any(at, &[Make, TableWord]));
        c.turn_to(first);
        tables = vec![
            c.scope.sheets[first].name.clone(),
            c.scope.sheets[second].name.clone(),
        ];
    }
    let word = c.find(&[ColumnWord]).filter(|at| {
        !c.term(*at).is_plural() && c.says(&[Ask, Original, Where, Origin]) && !c.says(&[Blank])
    });
    let source = word.map(|word| {
        let name = c.take_called().unwrap_or_else(|| "source".to_owned());
        c.mark_all(c.piece_start(word).max(word.saturating_sub(3))..c.piece_end(word));
        c.fresh_name(&name)
    });
    if let Some(blank) = c.find(&[Blank]) {
        c.mark_all(c.piece_start(blank).max(blank.saturating_sub(2))..c.piece_end(blank));
    }
    c.accept(&[
        Stack, Combine, Add, End, Keep, Large, After, First, Same, New, Matching, Join, Front,
        Header, NameWord,
    ]);
    if c.says(&[Keep, Also, All, Contains]) && !c.says(&[Not, Remove, Without, Dedupe]) {
        c.accept(&[Repeated]);
    }
    Some(vec![Step {
        tables,
        ..c.step(steps::Append {
            source,
            ..Default::default()
        })
    }])
}

pub(super) fn compare(c: &mut Clause<'_>) -> Steps {
    c.accept(&[Compare]).then_some(())?;
    let (first, second) = pair(c).filter(|(first, second)| likeness(c, *first, *second) >= 50)?;
    c.turn_to(first);
    let on = super::join::keys(c, second)?;
    c.accept(&[Against, Between, Difference, Differs, Distinct]);
    c.one(steps::Compare {
        other: c.scope.sheets[second].name.clone(),
        on,
    })
}

pub(super) fn reconcile(c: &mut Clause<'_>) -> Steps {
    c.take(&[Reconcile])?;
    let (first, second) = pair(c)?;
    let mut sides = Vec::new();
    let before = c.clone();
    for table in [second, first] {
        let mut side = before.clone();
        side.turn_to(table);
        side.points = std::mem::take(&mut c.points);
        let amount = side
            .column_in(side.all(), crate::profile::Profile::is_number)
            .or_else(|| {
                side.pick(
                    &format!("Which amount of {} should match?", side.sheet().name),
                    side.sheet().such(crate::profile::Profile::is_measure),
                )
            })?;
        let date = side
            .column_in(side.all(), crate::profile::Profile::is_date)
            .or_else(|| {
                side.sheet()
                    .such(crate::profile::Profile::is_date)
                    .first()
                    .copied()
            });
        sides.push((amount.name.clone(), date.map(|date| date.name.clone())));
        *c = side;
    }
    let ((other_amount, other_date), (amount, date)) = sides.into_iter().collect_tuple()?;
    let days = c
        .all()
        .find(|at| c.is(at + 1, Day))
        .and_then(|at| c.take_count(at));
    let tolerance = c
        .all()
        .find(|at| c.is_free(*at) && c.term(*at).number().is_some())
        .inspect(|at| c.mark(*at))
        .and_then(|at| c.term(at).number()?.to_string().parse().ok());
    c.accept(&[Against, Day, Per, Matching, AtMost, Currency]);
    let date = date
        .zip(other_date)
        .map(|(column, other)| steps::DateWindow::Within {
            column,
            other: Some(other),
            days: days.unwrap_or(3),
        })
        .unwrap_or_default();
    c.one(steps::Reconcile {
        other: c.scope.sheets[second].name.clone(),
        amount,
        other_amount: Some(other_amount),
        tolerance: tolerance.unwrap_or(0.0),
        date,
    })
}

/// "Copy the cancelled orders to a new table called refunds."
pub(super) fn copy(c: &mut Clause<'_>) -> Steps {
    let is_new = c.all().any(|at| {
        c.is(at, TableWord) && !c.term(at).is_plural() && c.term(at.wrapping_sub(1)).is(New)
    });
    (c.accept(&[Duplicate])
        && c.says(&[TableWord]) | !mentions(c).is_empty()
        && !c.says(&[Remove, RowWord])
        || is_new && !c.says(&[Per, Each]))
    .then_some(())?;
    let name = c
        .take_called()
        .or_else(|| c.take_name(c.find(&[As]).filter(|at| c.is_foreign(at + 1))? + 1));
    c.accept(&[New, Add, Extract, Move]);
    c.strain += 20;
    let step = c.step(steps::CopyTable {});
    let step = c.limited(step, None);
    Some(vec![Step {
        into: name
            .filter(|name| !c.scope.is_taken(name))
            .or(step.into.clone()),
        ..step
    }])
}

/// "Rename the table sales to orders", and "call this table orders".
pub(super) fn rename(c: &mut Clause<'_>) -> Steps {
    let verb = c.take(&[Rename, Called])?;
    let end = (verb + 1..c.len()).find(|at| {
        !(c.is_skipped(*at) || c.is_any(*at, &[TableWord, It, To, As]) || c.is_own_table(*at))
    })?;
    (verb == c.skip(0, &[And, Then])
        && (verb..end).any(|at| c.is(at, TableWord))
        && !c.is_name(end))
    .then_some(())?;
    c.mark_all(verb..end);
    let name = c.take_name(end).filter(|name| !c.scope.is_taken(name))?;
    Some(vec![Step {
        into: Some(name),
        ..c.step(steps::RenameTable {})
    }])
}

pub(super) fn delete(c: &mut Clause<'_>) -> Steps {
    let verb = c.take_removal()?;
    let object = c.next(verb);
    let named = c.is_own_table(object) && c.is(object + 1, TableWord)
        || c.is(object, TableWord) && c.is_own_table(object + 1);
    (named && c.scope.sheets.len() > 1).then(|| c.one(steps::DeleteTable {}))?
}

/// "Make a table of the numbers 1 to 10."
pub(super) fn generate(c: &mut Clause<'_>) -> Steps {
    (c.says(&[Add, Make]) && c.says(&[TableWord])).then_some(())?;
    let word = c.take(&[NumberWord, DateWord, Day])?;
    let is_end = |at: &usize| {
        matches!(
            c.term(*at).literal(),
            Some(crate::token::Literal::Number(_) | crate::token::Literal::Date)
        )
    };
    let (first, last) = c.all().filter(is_end).collect_tuple()?;
    let end = |at: usize| {
        c.term(at).number().map_or_else(
            || reins_script::Formula::value(c.term(at).text.as_str()),
            crate::condition::number,
        )
    };
    let range = steps::Expand {
        name: if c.term(word).is(NumberWord) {
            "number"
        } else {
            "date"
        }
        .to_owned(),
        from: end(first),
        to: end(last),
        ..Default::default()
    };
    c.mark_all(first..last + 1);
    let name = c.take_called().unwrap_or_else(|| "range".to_owned());
    c.accept(&[Add, New, Between, Per]);
    Some(vec![Step::new(
        &reins_script::wording::unused(&name, |name| c.scope.is_taken(name)),
        steps::Generate(range),
    )])
}
