//! Spells out the results from pieces and fixed text: a beam search for the cheapest paths
//! through all the examples at once.

use itertools::Itertools;
use reins_script::{Formula, Function, Value};

use super::program::Program;
use super::task::Goal;
use super::term::{Stem, Template, Term};
use super::tokens::{splits, tokens, words};
use super::{dates, moments, numbers, text};

const CASES: [(Function, f32); 4] = [
    (Function::Upper, 0.8),
    (Function::Lower, 0.8),
    (Function::Proper, 0.9),
    (Function::SentenceCase, 1.6),
];
const PIECE: f32 = 2.0;
const FIXED: f32 = 1.0;
/// A word is rarely part fixed and part taken from the row.
const HALF_FIXED_WORD: f32 = 5.0;
const WORD_OF_PIECES: f32 = 0.8;
const NUMBER_OF_PIECES: f32 = 2.0;
const MOST_RIVALS: usize = 8;
const PATHS_PER_STATE: usize = 12;
const PATHS_PER_POSITION: usize = 48;

struct Piece {
    term: Term,
    case: Option<Function>,
    /// On each example.
    parts: Vec<String>,
    cost: f32,
}

#[derive(Clone, Copy)]
enum Link {
    Piece(usize),
    Letter(char),
}

#[derive(Clone, Default)]
struct Path {
    cost: f32,
    /// How much of each result is spelled.
    at: Vec<usize>,
    links: Vec<Link>,
    stem: Option<Stem>,
}

fn programs(goal: &Goal<'_>, terms: Vec<Term>) -> Vec<Program> {
    let pieces = pieces(goal, terms);
    let outputs: Vec<&str> = goal
        .examples
        .iter()
        .map(|row| goal.task.outputs[*row].as_str())
        .collect();
    let (lead, letters) = (outputs[0], letter_costs(goal));
    let mut beams = vec![Vec::new(); lead.len() + 1];
    beams[0].push(Path {
        at: vec![0; outputs.len()],
        ..Path::default()
    });
    for (offset, letter) in lead.char_indices() {
        let starting: Vec<usize> = pieces
            .iter()
            .positions(|piece| lead[offset..].starts_with(&piece.parts[0]))
            .collect();
        let inside = splits(lead, offset);
        for path in prune_beam(std::mem::take(&mut beams[offset])) {
            let after_letter = matches!(path.links.last(), Some(Link::Letter(_)));
            let opening = if after_letter {
                0.0
            } else {
                FIXED + if inside { HALF_FIXED_WORD } else { 0.0 }
            };
            let fixed = path.with_link(
                &outputs,
                std::iter::repeat(&lead[offset..offset + letter.len_utf8()]),
                Link::Letter(letter),
                opening + letters[offset],
            );
            let joint = if !inside {
                0.0
            } else if after_letter {
                HALF_FIXED_WORD
            } else if letter.is_numeric() {
                NUMBER_OF_PIECES
            } else {
                WORD_OF_PIECES
            };
            let taken = starting.iter().filter_map(|index| {
                let Piece {
                    term, parts, cost, ..
                } = &pieces[*index];
                let saved = term
                    .stem
                    .zip(path.stem)
                    .filter(|(own, last)| own.id == last.id)
                    .map_or(0.0, |(own, _)| 0.9 * own.cost);
                let next = path.with_link(
                    &outputs,
                    parts.iter().map(String::as_str),
                    Link::Piece(*index),
                    cost + joint - saved,
                )?;
                Some(Path {
                    stem: term.stem,
                    ..next
                })
            });
            fixed
                .into_iter()
                .chain(taken)
                .for_each(|next| beams[next.at[0]].push(next));
        }
    }
    let mut complete = beams.pop().unwrap_or_default();
    complete.retain(|path| {
        path.at
            .iter()
            .zip(&outputs)
            .all(|(at, output)| *at == output.len())
    });
    prune_beam(complete)
        .iter()
        .map(|path| program(goal, &pieces, path))
        .collect()
}

impl Path {
    fn with_link<'a>(
        &self,
        outputs: &[&str],
        parts: impl Iterator<Item = &'a str>,
        link: Link,
        cost: f32,
    ) -> Option<Path> {
        let advance = |((output, at), part): ((&&str, &usize), &str)| {
            output[*at..].starts_with(part).then_some(at + part.len())
        };
        let at = outputs
            .iter()
            .zip(&self.at)
            .zip(parts)
            .map(advance)
            .collect::<Option<_>>()?;
        Some(Path {
            cost: self.cost + cost,
            at,
            links: [&self.links[..], &[link]].concat(),
            stem: self.stem,
        })
    }
}

fn prune_beam(mut paths: Vec<Path>) -> Vec<Path> {
    paths.sort_by(|a, b| a.cost.total_cmp(&b.cost));
    let mut counts: foldhash::HashMap<Vec<usize>, usize> = foldhash::HashMap::default();
    let has_room = |path: &Path| {
        let count = counts.entry(path.at.clone()).or_default();
        *count += 1;
        *count <= PATHS_PER_STATE
    };
    paths
        .into_iter()
        .filter(has_room)
        .take(PATHS_PER_POSITION)
        .collect()
}

/// The terms that are part of every result, each in the letter cases that make it so.
fn pieces(goal: &Goal<'_>, terms: Vec<Term>) -> Vec<Piece> {
    let cases: Vec<(Function, Template)> = CASES
        .iter()
        .map(|(case, cost)| (*case, Template::of(*case, [], *cost)))
        .collect();
    let mut pieces = Vec::new();
    for term in terms {
        let Some(plain) = goal.admits(|row| term.values[row].clone()) else {
            continue;
        };
        let optional = if plain.iter().any(String::is_empty) {
            2.0
        } else {
            0.0
        };
        let has_letters = plain.iter().any(|part| part.contains(char::is_alphabetic));
        let cased = cases.iter().filter(|_| has_letters).map(|(name, op)| {
            (
                Some(*name),
                op.cost,
                goal.examples
                    .iter()
                    .map(|row| op.at(&[&term], *row).to_string())
                    .collect(),
            )
        });
        for (case, cost, parts) in std::iter::once((None, 0.0, plain))
            .chain(cased)
            .unique_by(|(.., parts): &(_, _, Vec<String>)| parts.clone())
        {
            if parts
                .iter()
                .zip(&goal.examples)
                .all(|(part, row)| goal.task.outputs[*row].contains(part))
            {
                pieces.push(Piece {
                    cost: PIECE + term.cost + cost + optional,
                    term: term.clone(),
                    case,
                    parts,
                });
            }
        }
    }
    pieces.sort_by(|a, b| a.parts.cmp(&b.parts).then(a.cost.total_cmp(&b.cost)));
    let rivals = pieces.into_iter().chunk_by(|piece| piece.parts.clone());
    let different = |piece: &Piece| (piece.term.behaviour(), piece.term.stem.map(|stem| stem.id));
    rivals
        .into_iter()
        .flat_map(|(_, rivals)| {
            // Beyond the cheapest, those stay that would be cheap after a piece with the same stem.
            let mut rivals = rivals.unique_by(different);
            let cheapest = rivals.by_ref().take(MOST_RIVALS).collect_vec();
            let shared = |piece: &Piece| piece.cost - piece.term.stem.map_or(0.0, |stem| stem.cost);
            cheapest.into_iter().chain(
                rivals
                    .sorted_by(|a, b| shared(a).total_cmp(&shared(b)))
                    .take(MOST_RIVALS),
            )
        })
        .collect()
}

/// What each letter of the leading result costs as fixed text: more if the row could have given it.
fn letter_costs(goal: &Goal<'_>) -> Vec<f32> {
    let row_text = |row: usize| {
        goal.task
            .texts()
            .map(|source| source.values[row].as_text().to_lowercase())
            .join(" ")
    };
    let own = row_text(goal.lead());
    let others: Vec<String> = goal
        .others
        .iter()
        .take(8)
        .map(|row| row_text(*row))
        .collect();
    let known: Vec<&str> = words(&own).collect();
    let mut costs = vec![0.0; goal.output().len()];
    for (start, token) in tokens(goal.output()) {
        let lowered = token.to_lowercase();
        let is_word = token.starts_with(char::is_alphabetic);
        let everywhere = token.len() > 1
            && others.len() > 1
            && others.iter().all(|other| other.contains(&lowered));
        let is_initials = is_word
            && token.len() <= 3
            && lowered
                .chars()
                .all(|letter| known.iter().any(|word| word.starts_with(letter)));
        let given = !everywhere
            && known
                .iter()
                .any(|word| word.starts_with(&lowered) || word.trim_start_matches('0') == lowered);
        for (index, letter) in token.char_indices() {
            costs[start + index] = match letter {
                // The zeros of `:00` or `.00` belong to a format.
                '0' if token == "00" => 1.5,
                _ if letter.is_numeric() && index == 0 => 4.4,
                _ if letter.is_numeric() => 3.5,
                _ if is_initials && !everywhere => 5.0,
                _ if letter.is_alphabetic() => 1.5,
                _ => 0.4,
            };
        }
        costs[start] += if given { 4.0 } else { 0.0 };
    }
    costs
}

fn program(goal: &Goal<'_>, pieces: &[Piece], path: &Path) -> Program {
    let used = || {
        path.links.iter().filter_map(|link| {
            if let Link::Piece(index) = link {
                Some(&pieces[*index])
            } else {
                None
            }
        })
    };
    let right = |term: &Term| {
        goal.examples
            .iter()
            .all(|row| goal.task.as_output(&term.values[*row]) == goal.task.outputs[*row])
    };
    // One change of case around the whole is shorter, and treats all the pieces alike.
    let whole = used()
        .filter_map(|piece| piece.case)
        .next()
        .map(|case| spell_path(goal, pieces, path, false).then(case, [], 0.0));
    let term = whole
        .filter(right)
        .unwrap_or_else(|| spell_path(goal, pieces, path, true));
    let needed =
        used().filter(|piece| path.links.len() > 1 && !piece.parts.iter().any(String::is_empty));
    let unvarying = if used().next().is_none() { 4.0 } else { 0.0 };
    Program::new(
        Term {
            cost: path.cost + unvarying,
            ..term
        },
        needed
            .map(|piece| piece.term.then(Function::NotBlank, [], 0.0))
            .collect(),
    )
}

fn spell_path(goal: &Goal<'_>, pieces: &[Piece], path: &Path, cased: bool) -> Term {
    let runs = path
        .links
        .chunk_by(|a, b| matches!((a, b), (Link::Letter(_), Link::Letter(_))));
    let term = |run: &[Link]| match run {
        [Link::Piece(index)] => {
            let Piece { term, case, .. } = &pieces[*index];
            case.filter(|_| cased)
                .map_or_else(|| term.clone(), |case| term.then(case, [], 0.0))
        }
        letters => {
            let letters = letters.iter().filter_map(|link| {
                if let Link::Letter(letter) = link {
                    Some(*letter)
                } else {
                    None
                }
            });
            Term::constant(Value::text(letters.collect::<String>()), goal.task.height)
        }
    };
    let whole = runs
        .map(term)
        .reduce(|left, right| Term::call(Function::Ampersand, &[&left, &right], 0.0));
    whole.unwrap_or_else(|| Term::new(Formula::BLANK, vec![Value::Blank; goal.task.height], 0.0))
}

/// A formula that only adds a text at one end does not add it to cells that have it already.
fn spare_finished(goal: &Goal<'_>, program: Program) -> Program {
    let Formula::Call(Function::Ampersand, parts) = &program.term.formula else {
        return program;
    };
    let (test, cell, added) = match parts.as_slice() {
        [cell @ Formula::Column(_), Formula::Value(added)] => (Function::EndsWith, cell, added),
        [Formula::Value(added), cell @ Formula::Column(_)] => (Function::StartsWith, cell, added),
        _ => return program,
    };
    let Some(cells) = goal.task.texts().find(|source| source.formula == *cell) else {
        return program;
    };
    let has_it = cells.then(test, [super::term::text(&added.as_text())], 0.0);
    let any_has_it = |rows: &[usize]| rows.iter().any(|row| has_it.values[*row].is_true());
    // A letter or digit may be there by chance, as the s of “bus” is.
    let is_telling = added.as_text().len() > 2 || !added.as_text().contains(char::is_alphanumeric);
    if !is_telling || any_has_it(&goal.examples) || !any_has_it(&goal.others) {
        return program;
    }
    let term = Term::call(Function::If, &[&has_it, cells, &program.term], 0.0);
    Program::new(
        Term {
            cost: program.term.cost,
            ..term
        },
        program.needs,
    )
}

/// The formulas without a condition.
pub fn learn_unbranched(goal: &Goal<'_>, deep: bool) -> Vec<Program> {
    let moments = moments::moments(goal);
    let mut pieces = text::pieces(goal, deep);
    pieces.extend(dates::pieces(goal, &moments));
    pieces.extend(numbers::pieces(goal, dates::numbers(goal, &moments)));
    let pieces = pieces
        .into_iter()
        .map(|piece| text::pad_alike(goal, piece))
        .collect();
    let found = programs(goal, pieces).into_iter();
    let mut found = found
        .map(|program| spare_finished(goal, program))
        .collect_vec();
    found.sort_by(|a, b| a.term.cost.total_cmp(&b.term.cost));
    found
}
