//! One reading of a request, as far as it has come.

use reins_script::{Candidate, Step};

use crate::audit;
use crate::choice::Point;
use crate::clause::Clause;
use crate::gap::{Gap, gaps};
use crate::scope::Scope;
use crate::sense::Sense::*;
use crate::term::Role;

/// Fewer clauses are likelier.
const CLAUSE: u32 = 20;

/// Another frame that costs at most this much more is a rival.
pub(crate) const CLOSE: u32 = 20;

/// How one clause was read: enough to read it again with other options picked.
#[derive(Debug, Clone)]
pub(crate) struct Move {
    /// The token after its last.
    pub end: usize,
    pub frame: usize,
    pub table: String,
    /// Other tables that it suits as well.
    pub rivals: Vec<String>,
}

#[derive(Clone, Default)]
pub(crate) struct Path {
    pub cost: u32,
    pub points: Vec<Point>,
    pub gaps: Vec<Gap>,
    /// The signs of a misreading, added up.
    pub risk: u32,
    /// How many steps the request itself gave.
    pub added: usize,
    /// The token that comes next.
    pub position: usize,
    pub moves: Vec<Move>,
    pub scope: Scope,
    open: Vec<(usize, String)>,
    /// The last clause's steps, which are only tried on the data if another clause follows.
    pending: Vec<Step>,
}

/// The kinds of the steps.
pub(crate) fn ops<'s>(steps: impl IntoIterator<Item = &'s Step>) -> Vec<&'static str> {
    steps
        .into_iter()
        .map(|step| step.action.definition().op)
        .collect()
}

impl Path {
    pub fn start(scope: &Scope) -> Path {
        Path {
            scope: scope.clone(),
            ..Path::default()
        }
    }

    /// An open point is no safeguard, since it is not asked where its options agree.
    pub fn is_risky(&self) -> bool {
        self.risk >= audit::TOO_RISKY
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
    pub fn beside(mut self, others: &[Path]) -> Path {
        let kinds = |path: &Path| ops(path.scope.script.steps.iter().chain(&path.pending));
        let is_rival = |other: &Path| {
            other.position == self.position
                && other.gaps.is_empty()
                && other.cost <= self.cost + CLOSE
                && kinds(other) != kinds(&self)
        };
        self.risk += if others.iter().any(is_rival) { 50 } else { 0 };
        self
    }

    pub fn settled(mut self) -> Path {
        self.scope = self.scope.after(&std::mem::take(&mut self.pending));
        self
    }

    pub fn then(&self, clause: &Clause<'_>, steps: Vec<Step>, made: Move) -> Path {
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
