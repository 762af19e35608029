//! Ranks by the rows that have no result yet, as BlinkFill does: a good piece looks on those rows
//! as it does on the examples, and sits between the same neighbours.

use itertools::Itertools;

use super::task::Goal;
use super::term::Term;
use super::tokens::{are_joined, class, shape};

/// The neighbour at the start or the end of a cell.
const EDGE: char = '\0';
/// The neighbour where a piece stops in the middle of a word or number.
const INSIDE: char = '\u{1}';

struct Surroundings {
    /// The neighbours on each side, wherever the piece is found in its source.
    places: Vec<(char, char)>,
    /// Digits, letters, spaces, signs, capitals and small letters.
    holds: [bool; 6],
    ends: (char, char),
    length: usize,
    shape: String,
}

fn neighbour(mut outward: impl Iterator<Item = char>, joins: impl Fn(char) -> bool) -> char {
    match outward.next() {
        None => EDGE,
        Some(next) if joins(next) => INSIDE,
        // A comma and a space mark a place more clearly than the space alone.
        Some(' ') => outward
            .next()
            .filter(char::is_ascii_punctuation)
            .unwrap_or(' '),
        Some(next) => class(next),
    }
}

impl Surroundings {
    fn of(source: &str, piece: &str) -> Option<Surroundings> {
        let (first, last) = (piece.chars().next()?, piece.chars().next_back()?);
        let place = |(offset, _): (usize, &str)| {
            let left = neighbour(source[..offset].chars().rev(), |next| {
                are_joined(next, first)
            });
            (
                left,
                neighbour(source[offset + piece.len()..].chars(), |next| {
                    are_joined(last, next)
                }),
            )
        };
        let tests: [fn(char) -> bool; 6] = [
            char::is_numeric,
            char::is_alphabetic,
            char::is_whitespace,
            |sign| sign.is_ascii_punctuation(),
            char::is_uppercase,
            char::is_lowercase,
        ];
        Some(Surroundings {
            places: source
                .to_ascii_lowercase()
                .match_indices(&piece.to_ascii_lowercase())
                .take(5)
                .map(place)
                .collect(),
            holds: tests.map(|test| piece.contains(test)),
            ends: (class(first), class(last)),
            length: piece.len(),
            shape: shape(piece),
        })
    }

    fn distance(&self, example: &Surroundings) -> f32 {
        const WEIGHTS: [f32; 6] = [2.0, 2.5, 0.8, 1.2, 0.3, 0.3];
        let inside: f32 = (0..6)
            .filter(|index| self.holds[*index] != example.holds[*index])
            .map(|index| WEIGHTS[index])
            .sum();
        let end = |own: char, wanted: char| match own {
            _ if own == wanted => 0.0,
            'a' | '0' => 0.7,
            _ => 2.0,
        };
        let is_code = !example.holds[5] && !example.holds[2];
        let length = if is_code && self.length != example.length {
            0.5
        } else {
            0.0
        };
        // Numbers in groups are wanted in one layout.
        let is_grouped = !example.holds[1] && example.shape.matches('0').count() > 2;
        let layout = if is_grouped && self.shape != example.shape {
            4.0
        } else {
            0.0
        };
        let places = self.places.iter().cartesian_product(&example.places);
        let around = places
            .map(|(own, wanted)| side(own.0, wanted.0) + side(own.1, wanted.1))
            .reduce(f32::min)
            .unwrap_or(if example.places.is_empty() { 0.0 } else { 2.5 });
        inside
            + end(self.ends.0, example.ends.0)
            + end(self.ends.1, example.ends.1)
            + length
            + layout
            + around
    }

    /// The examples follow a sign that this row lacks, as a domain follows an `@`.
    fn is_unanchored(&self, example: &Surroundings) -> bool {
        let signed = |(left, _): &(char, char)| left.is_ascii_punctuation();
        matches!(self.places[..], [(EDGE, _)])
            && !example.places.is_empty()
            && example.places.iter().all(signed)
    }
}

fn side(own: char, wanted: char) -> f32 {
    match (own, wanted) {
        _ if own == wanted => 0.0,
        (INSIDE, _) => 6.0,
        (_, INSIDE) => 1.0,
        ('a' | '0', ' ' | ',') => 4.0,
        _ => 1.6,
    }
}

fn loss_cost(lost: usize, rows: usize) -> f32 {
    if lost == 0 {
        0.0
    } else {
        2.5 + 10.0 * lost as f32 / rows as f32
    }
}

/// The cost of giving nothing on rows where `source` has something.
pub fn blanks(goal: &Goal<'_>, source: &Term, term: &Term) -> f32 {
    let rows = goal
        .others
        .iter()
        .filter(|row| !source.values[**row].is_blank());
    loss_cost(
        rows.clone()
            .filter(|row| term.values[**row].is_blank())
            .count(),
        rows.count(),
    )
}

/// The cost of a piece of `source` that looks different on the other rows.
pub fn misfit(goal: &Goal<'_>, source: &Term, piece: &Term) -> f32 {
    let look = |row: &usize| {
        Surroundings::of(
            &source.values[*row].as_text(),
            &piece.values[*row].as_text(),
        )
    };
    let examples: Vec<Surroundings> = goal.examples.iter().filter_map(look).collect();
    let (mut rows, mut lost, mut total, mut worst) = (0, 0, 0.0, 0.0f32);
    for row in goal
        .others
        .iter()
        .filter(|row| !source.values[**row].is_blank())
    {
        rows += 1;
        let Some(own) = look(row) else {
            lost += 1;
            continue;
        };
        lost += usize::from(examples.iter().all(|example| own.is_unanchored(example)));
        let distance = examples
            .iter()
            .map(|example| own.distance(example))
            .reduce(f32::min)
            .unwrap_or(0.0);
        total += distance;
        worst = worst.max(distance);
    }
    loss_cost(lost, rows) + total / rows.max(1) as f32 + 0.25 * worst
}
