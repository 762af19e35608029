//! Cuts a request into clauses and gives each a frame, by a search for the cheapest reading.
//! Every clause is linked against the tables as the clauses before it leave them.

use itertools::Itertools;
use reins_script::sentence::PartKind;
use reins_script::{Action, Problem, Step};

use crate::choice::Choices;
use crate::clause::Clause;
use crate::cost::DOUBT;
use crate::frames::{FRAMES, guard, tables_meant};
use crate::gap::{Gap, gaps, runs, trimmed};
use crate::path::{CLOSE, Move, Path, ops};
use crate::scope::Scope;
use crate::sense::Sense::*;
use crate::term::{Role, Term, next_terms};
use crate::token::Token;

/// What it costs to give up on a stretch, beyond its words.
const UNREAD: u32 = 150;
const MOST_PIECES: usize = 16;

pub(crate) struct Search<'a> {
    pub request: &'a str,
    pub tokens: &'a [Token],
    pub scope: &'a Scope,
}

impl Search<'_> {
    /// The cheapest reading of the whole request, unless it takes too much effort to find.
    pub fn best(&self, choices: &Choices<'_>) -> Option<Path> {
        let mut frontier = vec![Path::start(self.scope)];
        let mut visits = vec![0; self.tokens.len() + 1];
        while !self.scope.effort.is_spent() {
            // A position is worth a second visit, since another reading leaves other tables.
            frontier.retain(|path| visits[path.position] < 2);
            let path = frontier.swap_remove(
                frontier
                    .iter()
                    .position_min_by_key(|path| (path.cost, usize::MAX - path.position))?,
            );
            if path.position == self.tokens.len() {
                return Some(path.beside(&frontier));
            }
            visits[path.position] += 1;
            let path = path.settled();
            let terms = next_terms(self.request, self.tokens, path.position, &path.scope);
            for (count, end) in ends(&terms).into_iter().take(MOST_PIECES).enumerate() {
                let (read, problem) = self.cheapest(&path, &terms, end, choices);
                frontier.extend(read);
                if count == 0 {
                    frontier.push(self.unread(&path, &terms[..end], problem, choices));
                }
            }
            frontier
                .iter_mut()
                .filter(|path| {
                    path.position == self.tokens.len() && path.added == 0 && path.gaps.is_empty()
                })
                .for_each(|path| path.cost = path.cost.max(u32::MAX / 2));
        }
        None
    }

    /// The same clauses and frames, with other options picked.
    pub fn again(&self, model: &Path, choices: &Choices<'_>) -> Option<Path> {
        model
            .moves
            .iter()
            .try_fold(Path::start(self.scope), |path, made| {
                (!self.scope.effort.is_spent()).then_some(())?;
                let path = path.settled();
                let terms = next_terms(self.request, self.tokens, path.position, &path.scope);
                let end = terms.iter().position(|term| term.tokens.end == made.end)? + 1;
                let (mut clause, steps) = self.read(&path, &terms, end, made, choices)?;
                path.scope.check(&steps).ok()?;
                let doubted = |words: &str| model.gaps.iter().any(|gap| gap.words == words);
                let clean = gaps(&clause).iter().all(|gap| doubted(&gap.words));
                clause.strain = 0;
                clean.then(|| path.then(&clause, steps, made.clone()))
            })
    }

    fn clause<'c>(
        &'c self,
        path: &'c Path,
        terms: &'c [Term],
        end: usize,
        table: usize,
        choices: &'c Choices<'c>,
    ) -> Clause<'c> {
        let mut clause = Clause::new(self.request, &path.scope, &terms[..end], table, choices);
        clause.ahead = &terms[end..];
        clause
    }

    fn read<'c>(
        &'c self,
        path: &'c Path,
        terms: &'c [Term],
        end: usize,
        made: &Move,
        choices: &'c Choices<'c>,
    ) -> Option<(Clause<'c>, Vec<Step>)> {
        if self.scope.effort.is_spent() {
            return None;
        }
        let mut asking = self.clause(path, terms, end, path.scope.position(&made.table)?, choices);
        let names = std::iter::once(&made.table)
            .chain(&made.rivals)
            .cloned()
            .collect_vec();
        let each = names.iter().map(|name| (name.clone(), vec![name.clone()]));
        let all = (names.len() > 1).then(|| (reins_script::wording::listed(&names), names.clone()));
        let picked = asking.choose("Which table do you mean?", each.chain(all).collect_vec())?;
        let mut clause = self.clause(
            path,
            terms,
            end,
            path.scope.position(picked.first()?)?,
            choices,
        );
        clause.points = asking.points;
        tables_meant(&mut clause);
        if picked.len() > 1 {
            clause.tables = picked;
        }
        let guard = clause.attempt(guard);
        let mut steps = FRAMES[made.frame](&mut clause)?;
        if !steps.is_empty() && !gives_orders(&clause, &steps) {
            return None;
        }
        let adds_nothing = |step: &Step| {
            ["Rows", "Cells"].contains(&step.action.definition().group)
                && step.names(PartKind::NewColumn).is_empty()
                && !matches!(
                    step.action,
                    Action::DropSparseColumns(_) | Action::Indicators(_) | Action::Fill(_)
                )
        };
        if !steps.is_empty() && steps.iter().all(adds_nothing) {
            clause.guessed.extend(clause.new_column_word());
        }
        if let Some((table, when)) = guard {
            steps.first()?;
            steps.iter_mut().for_each(|step| {
                (step.when_table, step.when) = (Some(table.clone()), Some(when.clone()))
            });
        }
        Some((clause, steps))
    }

    /// The best reading of the terms up to `end` as one clause, and why a better one cannot run.
    fn cheapest(
        &self,
        path: &Path,
        terms: &[Term],
        end: usize,
        choices: &Choices<'_>,
    ) -> (Option<Path>, Option<Problem>) {
        let made = |frame: usize, table: &str| Move {
            end: terms[end - 1].tokens.end,
            frame,
            table: table.to_owned(),
            rivals: Vec::new(),
        };
        let moves = likely_tables(&path.scope, &terms[..end])
            .into_iter()
            .cartesian_product(0..FRAMES.len())
            .map(|(table, frame)| made(frame, table));
        let readings = moves
            .filter_map(|made| Some((self.read(path, terms, end, &made, choices)?, made)))
            .sorted_by_cached_key(|((clause, _), _)| clause.cost())
            .collect_vec();
        let mut problem = None;
        for ((clause, steps), made) in &readings {
            if let Err(found) = path.scope.check(steps) {
                problem = problem.or((clause.cost() < DOUBT).then_some(found));
                continue;
            }
            let rivals = readings.iter().filter(|((other, own), rival)| {
                rival.frame == made.frame
                    && rival.table != made.table
                    && other.cost() == clause.cost()
                    && own != steps
                    && path.scope.check(own).is_ok()
            });
            let reads_one = clause.tables.len() == 1
                && !steps.is_empty()
                && steps.iter().all(|step| step.tables_read().len() == 1);
            let made = Move {
                rivals: rivals
                    .filter(|_| reads_one)
                    .map(|(_, rival)| rival.table.clone())
                    .collect(),
                ..made.clone()
            };
            let asked = self
                .read(path, terms, end, &made, choices)
                .filter(|_| !made.rivals.is_empty());
            let (clause, steps) = asked.unwrap_or_else(|| (clause.clone(), steps.clone()));

            let is_contested = readings.iter().any(|((other, own), _)| {
                other.cost() <= clause.cost() + CLOSE
                    && !own.is_empty()
                    && ops(own) != ops(&steps)
                    && path.scope.check(own).is_ok()
            });
            let mut next = path.then(&clause, steps, made);
            next.risk += if is_contested { 50 } else { 0 };
            return (Some(next), problem);
        }
        (None, problem)
    }

    fn unread(
        &self,
        path: &Path,
        terms: &[Term],
        problem: Option<Problem>,
        choices: &Choices<'_>,
    ) -> Path {
        let clauses = likely_tables(&path.scope, terms)
            .into_iter()
            .filter_map(|name| path.scope.position(name))
            .map(|table| self.clause(path, terms, terms.len(), table, choices));
        let mut next = path.clone();
        next.position = terms
            .last()
            .map_or(self.tokens.len(), |term| term.tokens.end);
        let Some(clause) = clauses.min_by_key(Clause::cost) else {
            return next;
        };
        let foreign = runs(&clause, |at| clause.is_free(at) && clause.is_foreign(at));
        let acts = terms
            .iter()
            .any(|term| term.entry.action || term.is_any(&[Sum, Mean, Count, Upper, Lower]));
        let (table, absent) = (clause.sheet().name.clone(), acts && foreign.len() == 1);
        let words = clause.typed(if absent {
            foreign[0].clone()
        } else {
            trimmed(&clause)
        });
        let unread = acts || problem.is_some();
        next.cost += clause.cost() + if problem.is_some() { 0 } else { UNREAD };
        next.gaps.push(Gap {
            words,
            table: table.clone(),
            absent,
            unread,
            problem,
        });
        next.moves.push(Move {
            end: next.position,
            frame: FRAMES.len() - 1,
            table,
            rivals: Vec::new(),
        });
        next
    }
}

/// Whether the clause can be asking for these steps, and is not just talk about them.
fn gives_orders(clause: &Clause<'_>, steps: &[Step]) -> bool {
    let words = || clause.terms.iter().filter(|term| !term.mark);
    let is_aside = words().all(|term| matches!(term.role, Role::Example | Role::Aside));
    // A statement may define a value or a part, but it orders no rows or columns away.
    let is_statement = words().all(|term| term.role != Role::Request || term.entry.light)
        && clause.terms.iter().any(|term| term.role == Role::Remark);
    !(clause.forbids()
        || is_aside
        || is_statement
            && steps
                .iter()
                .any(|step| step.action.definition().group == "Rows"))
}

/// Where a clause may end: after punctuation, and before a word that may open another clause.
fn ends(terms: &[Term]) -> Vec<usize> {
    let mut depth = 0usize;
    let mut found = Vec::new();
    for (at, (before, term)) in terms.iter().tuple_windows().enumerate() {
        depth =
            (depth + usize::from(before.is(Open))).saturating_sub(usize::from(before.is(Close)));
        let stops = (before.is_any(&[Comma, Stop, Colon, Close])
            || before.is(Dash) && !before.glued)
            && !term.mark;
        let is_participle =
            term.word.ends_with("ed") && term.is_any(&[Round, RoundUp, RoundDown, Sort]);
        let opens = (term.is_any(&[And, Then, But, Open]) || term.word == "so" || is_participle)
            && !before.mark
            && !before.is_any(&[And, Then, But]);
        let has_words = terms[..=at].iter().any(|term| !term.mark);
        if (stops || opens) && depth == 0 && has_words {
            found.push(at + 1);
        }
    }
    found.push(terms.len());
    // A long list of columns or values has more pieces than are tried; the ends of sentences always are.
    let is_firm = |end: &usize| {
        *end == terms.len()
            || terms[end - 1].is(Stop)
            || terms[*end].is(Then)
            || terms[*end..].iter().take(2).any(|term| term.entry.action)
    };
    let (near, far) = found.split_at(found.len().min(MOST_PIECES - 4));
    near.iter()
        .chain(far.iter().filter(|end| is_firm(end)))
        .copied()
        .collect()
}

/// The tables that a clause may be about: those that it names or links to, and the current ones.
fn likely_tables<'s>(scope: &'s Scope, terms: &[Term]) -> Vec<&'s str> {
    let links = |sheet: usize| {
        terms
            .iter()
            .filter(|term| {
                term.tables.contains(&sheet)
                    || term.columns.iter().any(|link| link.sheet == sheet)
                    || term.values.iter().any(|held| held.sheet == sheet)
            })
            .count()
    };
    let weight = |sheet: &usize| {
        let is_named = terms.iter().any(|term| term.tables.contains(sheet));
        std::cmp::Reverse((
            scope.current.contains(&scope.sheets[*sheet].name),
            is_named,
            links(*sheet),
        ))
    };
    (0..scope.sheets.len())
        .sorted_by_cached_key(weight)
        .take(4)
        .map(|sheet| scope.sheets[sheet].name.as_str())
        .collect()
}
