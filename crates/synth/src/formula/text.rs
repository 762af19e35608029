//! Finds the cuts and rewrites of the sources that give a part of the results.

use std::borrow::Cow;
use std::collections::BTreeMap;

use itertools::Itertools;
use reins_script::spelling::read_number;
use reins_script::{Function, Value};

use super::cuts::{cuts, landmarks};
use super::fit::{blanks, misfit};
use super::rewrites::{replacements, rewrites};
use super::task::Goal;
use super::term::{Template, Term, X, Y, call, distinct, int, text};
use super::tokens::{separators, shared_stretches, words};

/// How many sources are looked into, beyond being copied whole.
const MOST_SOURCES: usize = 5;
/// How many terms of each depth are cut further.
const WIDTHS: [usize; 2] = [40, 16];
/// How many ways to get the same parts are tried on the other rows.
const MOST_RIVALS: usize = 40;
const LONGEST_CELL: usize = 4000;

pub fn pieces(goal: &Goal<'_>, deep: bool) -> Vec<Term> {
    let lead = goal.lead();
    // Nobody shows examples just to copy a column, so a copy must suit the other rows like any cut.
    let copied = |source: &Term| {
        source
            .clone()
            .add_cost(if source.values[lead].as_text() == goal.output() {
                misfit(goal, source, source)
            } else {
                0.0
            })
    };
    let mut pieces: Vec<Term> = goal.task.texts().map(copied).collect();
    let shared = |source: &&Term| {
        shared_stretches(&source.values[lead].as_text(), goal.output())
            .iter()
            .take(3)
            .map(|(start, end)| end - start)
            .sum::<usize>()
    };
    let sources = goal
        .task
        .texts()
        .filter(|source| (1..LONGEST_CELL).contains(&source.values[lead].as_text().len()));
    let sources: Vec<&Term> = sources
        .sorted_by_cached_key(|source| std::cmp::Reverse(shared(source)))
        .take(MOST_SOURCES)
        .collect();
    for (rank, source) in sources.iter().enumerate() {
        let width = if rank > 0 && shared(source) < 2 {
            4
        } else {
            WIDTHS[0] / (rank + 1)
        };
        pieces.extend(Search { goal, source }.pieces(width, deep && rank == 0));
    }
    pieces.extend(with_other_columns(goal, &sources));
    pieces.extend(joined_columns(goal));
    pieces
}

struct Search<'a> {
    goal: &'a Goal<'a>,
    source: &'a Term,
}

impl Search<'_> {
    fn cell<'t>(&self, term: &'t Term) -> Cow<'t, str> {
        term.values[self.goal.lead()].as_text()
    }

    fn pieces(&self, width: usize, deep: bool) -> Vec<Term> {
        let first = self.first_level();
        let mut parents = self.most_promising(first.clone(), width);
        if deep {
            let second = parents
                .iter()
                .take(WIDTHS[1])
                .flat_map(|parent| self.narrow_cuts(parent))
                .collect();
            parents.extend(self.most_promising(distinct(second), WIDTHS[1] * 2));
        }
        let mut rivals: BTreeMap<Vec<String>, Vec<(Template, &Term)>> = BTreeMap::new();
        let kept = first.iter().map(|term| (Template::new(X, 0.0), term));
        let further = parents.iter().flat_map(|parent| {
            self.ops(&self.cell(parent), self.goal.output())
                .into_iter()
                .map(move |op| (op, parent))
        });
        for (op, parent) in kept.chain(further) {
            let Some(parts) = self.goal.admits(|row| op.at(&[parent], row)) else {
                continue;
            };
            if parts[0].contains(char::is_alphanumeric) || parts[0] == self.goal.output() {
                rivals.entry(parts).or_default().push((op, parent));
            }
        }
        rivals
            .into_values()
            .flat_map(|rivals| self.best(rivals))
            .collect()
    }

    fn ops(&self, cell: &str, output: &str) -> Vec<Template> {
        let mut ops = cuts(cell, output);
        ops.extend(rewrites(cell, output));
        ops
    }

    fn first_level(&self) -> Vec<Term> {
        let (goal, source) = (self.goal, self.source);
        let cells: Vec<Cow<'_, str>> = goal
            .examples
            .iter()
            .map(|row| source.values[*row].as_text())
            .collect();
        let examples: Vec<(&str, &str)> = cells
            .iter()
            .zip(&goal.examples)
            .map(|(cell, row)| (&**cell, &*goal.task.outputs[*row]))
            .collect();
        let mut ops = replacements(&examples);
        for (cell, output) in examples.iter().take(3) {
            ops.extend(self.ops(cell, output));
            ops.extend(landmarks(cell, output));
        }
        // A number with decimals is more often rounded than cut.
        let is_decimal = matches!(read_number(examples[0].0, None), Some(Value::Decimal(_)));
        let surcharge = if is_decimal { 2.5 } else { 0.0 };
        let ops = ops
            .into_iter()
            .filter(|op| !op.at(&[source], goal.lead()).is_blank())
            .unique_by(|op| format!("{:?}", op.template));
        let terms = ops.map(|op| op.on(&[source]).add_cost(surcharge));
        let mut terms = distinct(terms.chain([source.clone()]).collect());
        terms.retain(|term| term.formula != source.formula);
        terms
    }

    /// The cuts of a term that keep the longest stretch that the result shares with it.
    fn narrow_cuts(&self, parent: &Term) -> Vec<Term> {
        let (cell, output) = (self.cell(parent), self.goal.output());
        let Some((start, end)) = shared_stretches(&cell, output).first().copied() else {
            return Vec::new();
        };
        let ops = self
            .ops(&cell, output)
            .into_iter()
            .chain(landmarks(&cell, output));
        let keeps = |op: &Template| {
            let value = op.at(&[parent], self.goal.lead());
            value.as_text() != cell && value.as_text().contains(&cell[start..end])
        };
        ops.filter(keeps)
            .sorted_by(|a, b| a.cost.total_cmp(&b.cost))
            .take(24)
            .map(|op| op.on(&[parent]))
            .collect()
    }

    /// The terms most likely to give a piece when cut once more.
    fn most_promising(&self, terms: Vec<Term>, width: usize) -> Vec<Term> {
        let rated = terms.into_iter().map(|term| {
            let cell = self.cell(&term);
            let distance = match shared_stretches(&cell, self.goal.output()).first() {
                Some((start, end)) if *start == 0 || *end == cell.len() => 0.0,
                Some(_) => 1.0,
                None if cell.to_lowercase().contains(|letter: char| {
                    letter.is_alphanumeric() && self.goal.lowered().contains(letter)
                }) =>
                {
                    1.5
                }
                None => 20.0,
            };
            let loses = |row: &&usize| {
                term.values[**row].is_blank() && !self.goal.task.outputs[**row].is_empty()
            };
            let lost = self.goal.examples.iter().filter(loses).count() as f32;
            (
                term.cost + distance + 4.0 * lost + 0.5 * blanks(self.goal, self.source, &term),
                term,
            )
        });
        rated
            .sorted_by(|a, b| a.0.total_cmp(&b.0))
            .take(width)
            .map(|(_, term)| term.into_stem())
            .collect()
    }

    /// Of the ways to get the same parts, those that suit the other rows best.
    fn best(&self, mut rivals: Vec<(Template, &Term)>) -> Vec<Term> {
        rivals.sort_by(|a, b| (a.0.cost + a.1.cost).total_cmp(&(b.0.cost + b.1.cost)));
        let (mut found, mut least) = (Vec::new(), f32::MAX);
        let mut seen = foldhash::HashSet::default();
        for (op, parent) in rivals.into_iter().take(MOST_RIVALS * 4) {
            if op.cost + parent.cost > least + 3.0 || found.len() == MOST_RIVALS {
                break;
            }
            let term = self.strip_spaces(op.on(&[parent]));
            if seen.insert(term.behaviour()) {
                let misfit = misfit(self.goal, self.source, &term);
                least = least.min(term.cost + misfit);
                found.push(term.add_cost(misfit));
            }
        }
        found
    }

    /// Without the stray spaces that only other rows have.
    fn strip_spaces(&self, term: Term) -> Term {
        let padded = |row: &usize| {
            term.values[*row].as_text().trim().len() < term.values[*row].as_text().len()
        };
        if self.goal.others.iter().any(padded) && !self.goal.examples.iter().any(padded) {
            term.then(Function::Strip, [], 0.6)
        } else {
            term
        }
    }
}

/// Where a result pads one number with zeros, as in `09:45`, its other numbers of that width are
/// padded too.
pub fn pad_alike(goal: &Goal<'_>, piece: Term) -> Term {
    let digits = |row: &usize| {
        let cell = piece.values[*row].as_text();
        (!cell.is_empty() && cell.bytes().all(|digit| digit.is_ascii_digit())).then_some(cell.len())
    };
    let Ok(Some(width @ 2..)) = goal.examples.iter().map(digits).all_equal_value() else {
        return piece;
    };
    let is_padded =
        |word: &str| word.len() == width && word.starts_with('0') && !word.ends_with('0');
    let pads = goal
        .examples
        .iter()
        .any(|row| words(&goal.task.outputs[*row]).any(is_padded));
    if pads
        && goal
            .others
            .iter()
            .filter_map(digits)
            .any(|length| length < width)
    {
        piece.then(Function::PadLeft, [int(width as i64)], 0.0)
    } else {
        piece
    }
}

/// Cuts whose separator or position is in another column.
fn with_other_columns(goal: &Goal<'_>, sources: &[&Term]) -> Vec<Term> {
    let mut pieces = Vec::new();
    for (source, other) in sources
        .iter()
        .take(2)
        .cartesian_product(goal.task.texts().take(8).collect_vec())
    {
        let (cell, setting) = (
            source.values[goal.lead()].as_text(),
            other.values[goal.lead()].as_text(),
        );
        let mut ops = Vec::new();
        if setting.parse::<u8>().is_ok() {
            let count = || call(Function::Value, [Y]);
            ops.extend(
                [Function::Left, Function::Right, Function::Mid]
                    .map(|function| Template::of(function, [count()], 3.0)),
            );
            ops.push(Template::of(Function::Mid, [count(), int(1)], 1.4));
            ops.extend(separators(&cell).into_iter().map(|separator| {
                Template::of(Function::SplitPart, [text(separator), count()], 1.9)
            }));
        }
        if cell != setting && cell.contains(&*setting) {
            ops.extend(
                [Function::TextBefore, Function::TextAfter]
                    .map(|function| Template::of(function, [Y], 2.5)),
            );
            ops.push(Template::of(Function::Substitute, [Y, text("")], 2.0));
            ops.push(Template::new(
                call(
                    Function::Trim,
                    [call(Function::Substitute, [X, Y, text("")])],
                ),
                2.2,
            ));
        }
        let fitting = ops.iter().filter(|op| {
            source.formula != other.formula
                && goal.admits(|row| op.at(&[source, other], row)).is_some()
        });
        pieces.extend(fitting.map(|op| op.on(&[source, other])).map(|term| {
            let lost = blanks(goal, source, &term);
            term.add_cost(lost)
        }));
    }
    pieces
}

/// Whole columns with a separator, or the first that is filled, where some of them have blanks.
fn joined_columns(goal: &Goal<'_>) -> Vec<Term> {
    let output = goal.output();
    let holding = |part: &str| {
        goal.task
            .texts()
            .find(|source| source.values[goal.lead()].as_text() == part)
    };
    let has_blanks = |source: &&Term| source.values.iter().any(Value::is_blank);
    let mut pieces = Vec::new();
    for separator in separators(output) {
        let Some(columns) = output
            .split(separator)
            .map(holding)
            .collect::<Option<Vec<&Term>>>()
        else {
            continue;
        };
        if columns.iter().any(has_blanks) {
            let separator = Term::constant(Value::text(separator), goal.task.height);
            pieces.push(Term::call(
                Function::TextJoin,
                &[&[&separator], &columns[..]].concat(),
                2.0 * columns.len() as f32,
            ));
        }
    }
    if goal.examples.len() > 1 {
        let pairs = goal
            .task
            .texts()
            .filter(has_blanks)
            .take(8)
            .cartesian_product(goal.task.texts().take(12).collect_vec());
        pieces.extend(
            pairs.map(|(first, second)| Term::call(Function::Coalesce, &[first, second], 3.0)),
        );
    }
    pieces
}
