//! Cuts a request into clauses and gives each a frame, by a search for the cheapest reading.
//! Every clause is linked against the tables as the clauses before it leave them.

use std::ops::Range;

use itertools::Itertools;
use reins_script::sentence::PartKind;
use reins_script::{Action, Candidate, Problem, Step};

use crate::audit;
use crate::choice::{Choices, Point};
use crate::clause::{Clause, DOUBT};
use crate::frames::{FRAMES, guard, tables_meant};
use crate::scope::Scope;
use crate::sense::Sense::*;
use crate::term::{Role, Term, next_terms};
use crate::token::Token;

/// Fewer clauses are likelier.
const CLAUSE: u32 = 20;
/// What it costs to give up on a stretch, beyond its words.
const UNREAD: u32 = 150;
/// Another frame that costs at most this much more is a rival.
const CLOSE: u32 = 20;
const MOST_PIECES: usize = 16;
const MOST_EXPANSIONS: usize = 120;

/// How one clause was read: enough to read it again with other options picked.
#[derive(Debug, Clone)]
struct Move {
    /// The token after its last.
    end: usize,
    frame: Option<usize>,
    table: String,
    /// Other tables that it suits as well.
    rivals: Vec<String>,
}

/// Words that found no place.
#[derive(Debug, Clone)]
pub(crate) struct Gap {
    pub words: String,
    pub table: String,
    /// The words are nowhere in the vocabulary or the table, and stand where a name would.
    pub absent: bool,
    /// No frame could read the clause at all.
    pub unread: bool,
    pub problem: Option<Problem>,
}

#[derive(Clone)]
pub(crate) struct Path {
    pub cost: u32,
    pub points: Vec<Point>,
    pub gaps: Vec<Gap>,
    /// The signs of a misreading, added up.
    risk: u32,
    /// How many steps the request itself gave.
    pub added: usize,
    position: usize,
    moves: Vec<Move>,
    open: Vec<(usize, String)>,
    scope: Scope,
    /// The last clause's steps, which are only tried on the data if another clause follows.
    pending: Vec<Step>,
}

pub(crate) struct Search<'a> {
    pub request: &'a str,
    pub tokens: &'a [Token],
    pub scope: &'a Scope,
}

impl Path {
    /// A question shows the reading too, so one that raises a question may be less sure.
    pub fn is_risky(&self) -> bool {
        self.risk >= audit::TOO_RISKY * if self.points.is_empty() { 1 } else { 2 }
    }

    pub fn candidate(&self) -> Candidate {
        let mut script = self.scope.script.clone();
        script.steps.extend(self.pending.iter().cloned());
        Candidate {
            script,
            decisions: self
                .points
                .iter()
                .map(|point| point.decision.clone())
                .collect(),
            open: self.open.clone(),
        }
    }

    /// The reading is less sure if the request can be cut another way, into other steps, almost as well.
    fn beside(mut self, others: &[Path]) -> Path {
        let kinds = |path: &Path| {
            path.scope
                .script
                .steps
                .iter()
                .chain(&path.pending)
                .map(|step| step.action.definition().op)
                .collect_vec()
        };
        let is_rival = |other: &Path| {
            other.position == self.position
                && other.gaps.is_empty()
                && other.cost <= self.cost + CLOSE
                && kinds(other) != kinds(&self)
        };
        self.risk += if others.iter().any(is_rival) { 50 } else { 0 };
        self
    }

    fn settled(mut self) -> Path {
        self.scope = self.scope.after(&std::mem::take(&mut self.pending));
        self
    }

    fn then(&self, clause: &Clause<'_>, steps: Vec<Step>, made: Move) -> Path {
        let mut path = self.clone();
        let last = self.scope.script.steps.len()
            + steps
                .iter()
                .rposition(|step| !step.action.definition().hazards.is_empty())
                .unwrap_or(0);
        path.open
            .extend(clause.open.iter().map(|field| (last, (*field).to_owned())));
        path.cost += clause.cost() + CLAUSE;
        path.points.extend(
            clause
                .points
                .iter()
                .filter(|point| {
                    !self
                        .points
                        .iter()
                        .any(|known| known.decision.question == point.decision.question)
                })
                .cloned(),
        );
        path.risk += audit::risk(clause, &steps, &self.scope.script.steps);
        path.gaps.extend(gaps(clause));
        if steps.is_empty() && !clause.named.is_empty()
            || clause.terms.iter().any(|term| term.role == Role::Remark)
        {
            path.scope.focus = clause.named.iter().map(|name| (*name).to_owned()).collect();
        }
        if steps.is_empty()
            && clause
                .all()
                .any(|at| !clause.term(at).tables.is_empty() || clause.term(at).is(Both))
        {
            path.scope.current.clone_from(&clause.tables);
        }
        (path.position, path.added, path.pending) = (made.end, self.added + steps.len(), steps);
        path.moves.push(made);
        path
    }
}

impl Search<'_> {
    fn start(&self) -> Path {
        Path {
            cost: 0,
            points: Vec::new(),
            gaps: Vec::new(),
            risk: 0,
            added: 0,
            position: 0,
            moves: Vec::new(),
            open: Vec::new(),
            scope: self.scope.clone(),
            pending: Vec::new(),
        }
    }

    /// The cheapest reading of the whole request.
    pub fn best(&self, choices: &Choices<'_>) -> Option<Path> {
        let mut frontier = vec![self.start()];
        let mut visits = vec![0; self.tokens.len() + 1];
        for _ in 0..MOST_EXPANSIONS {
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
        model.moves.iter().try_fold(self.start(), |path, made| {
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
        let mut steps = FRAMES[made.frame?](&mut clause)?;
        if !steps.is_empty() && clause.forbids() {
            return None;
        }
        if !steps.is_empty()
            && clause
                .terms
                .iter()
                .all(|term| term.mark || matches!(term.role, Role::Example | Role::Aside))
        {
            return None;
        }
        // A statement may define a value or a part, but it orders no rows or columns away.
        let is_statement = clause
            .terms
            .iter()
            .all(|term| term.mark || term.role != Role::Request || term.entry.light);
        if is_statement
            && clause.terms.iter().any(|term| term.role == Role::Remark)
            && steps
                .iter()
                .any(|step| step.action.definition().group == "Rows")
        {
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
            frame: Some(frame),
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
            let kinds = |steps: &[Step]| {
                steps
                    .iter()
                    .map(|step| step.action.definition().op)
                    .collect_vec()
            };
            let is_contested = readings.iter().any(|((other, own), _)| {
                other.cost() <= clause.cost() + CLOSE
                    && !own.is_empty()
                    && kinds(own) != kinds(&steps)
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
            frame: Some(FRAMES.len() - 1),
            table,
            rivals: Vec::new(),
        });
        next
    }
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

fn trimmed(clause: &Clause<'_>) -> Range<usize> {
    let is_word = |at: &usize| !clause.term(*at).mark && !clause.term(*at).is_any(&[And, Then]);
    clause.all().find(is_word).unwrap_or(0)
        ..clause
            .all()
            .rfind(is_word)
            .map_or(clause.len(), |last| last + 1)
}

/// The stretches of such terms, with the grammar between them.
fn runs(clause: &Clause<'_>, such: impl Fn(usize) -> bool) -> Vec<Range<usize>> {
    let single = clause.all().filter(|at| such(*at)).map(|at| at..at + 1);
    let bridges = |range: Range<usize>| {
        range
            .into_iter()
            .all(|at| clause.is_free(at) && !clause.is_break(at))
    };
    single
        .coalesce(|a, b| {
            if bridges(a.end..b.start) {
                Ok(a.start..b.end)
            } else {
                Err((a, b))
            }
        })
        .collect()
}

fn gaps(clause: &Clause<'_>) -> Vec<Gap> {
    let gap = |range: Range<usize>| {
        let foreign = range
            .clone()
            .all(|at| clause.is_foreign(at) && clause.is_free(at));
        let is_key = ["by", "per", "whose"]
            .contains(&clause.term(clause.previous(range.start)).word.as_str())
            && clause.fit(range.end).is_none();
        let absent = foreign
            && (is_key
                || clause.term(range.end).is_any(&[ColumnWord, TableWord])
                    && !clause.says(&[Add, New]));
        let unread = range
            .clone()
            .any(|at| clause.is_verb(at) && clause.cost_of(at) >= DOUBT)
            || range.len() * 3 > clause.len() * 2;
        Gap {
            words: clause.typed(range),
            table: clause.sheet().name.clone(),
            absent,
            unread,
            problem: None,
        }
    };
    runs(clause, |at| clause.cost_of(at) >= DOUBT)
        .into_iter()
        .map(gap)
        .collect()
}
