//! Finds the conditions that tell some rows from others.

use itertools::Itertools;
use reins_script::formula::Bound;
use reins_script::spelling::read_number;
use reins_script::{Function, Type, Value};

use super::task::Source;
use super::term::{Template, Term, X, Y, call, distinct, int, text};
use super::tokens::{separators, words};

const MOST_SOURCES: usize = 60;
const MOST_PAIRED: usize = 12;

/// Conditions that hold on every row of `yes` and on none of `no`, cheapest first.
pub fn find_conditions(sources: &[Source], yes: &[usize], no: &[usize]) -> Vec<Term> {
    let sides = Sides { yes, no };
    let sources = &sources[..sources.len().min(MOST_SOURCES)];
    let mut covering: Vec<Term> = sources
        .iter()
        .flat_map(|source| sides.of_one(source))
        .collect();
    for pair in sources.iter().take(MOST_PAIRED).array_combinations() {
        covering.extend(sides.of_two(pair));
    }
    covering.sort_by(|a, b| a.cost.total_cmp(&b.cost));
    let excludes = |term: &Term| !no.iter().any(|row| term.values[*row].is_true());
    let (mut found, partial): (Vec<Term>, Vec<Term>) = covering.into_iter().partition(excludes);
    if yes.len() > 1 {
        let pairs = distinct(partial).into_iter().take(24).array_combinations();
        let apart = pairs.filter(|[a, b]| {
            !no.iter()
                .any(|row| a.values[*row].is_true() && b.values[*row].is_true())
        });
        found.extend(
            apart
                .take(6)
                .map(|[a, b]| Term::call(Function::And, &[&a, &b], 2.0)),
        );
    }
    found.sort_by(|a, b| a.cost.total_cmp(&b.cost));
    found
}

struct Sides<'a> {
    yes: &'a [usize],
    no: &'a [usize],
}

impl Sides<'_> {
    fn keep_separating(
        &self,
        ops: impl IntoIterator<Item = Template>,
        inputs: &[&Term],
    ) -> Vec<Term> {
        ops.into_iter()
            .filter(|op| self.yes.iter().all(|row| op.at(inputs, *row).is_true()))
            .map(|op| op.on(inputs))
            .collect()
    }

    fn of_one(&self, source: &Source) -> Vec<Term> {
        let value = &source.value;
        let different = |rows: &[usize]| {
            rows.iter()
                .map(|row| value.values[*row].clone())
                .unique()
                .map(Bound::Value)
                .collect_vec()
        };
        let (wanted, unwanted) = (different(self.yes), different(self.no));
        let mut ops = vec![
            Template::of(Function::IsBlank, [], 1.0),
            Template::of(Function::NotBlank, [], 3.0),
        ];
        // A number is more often compared by size, unless it is zero.
        let exact = if source.kind == Type::Text
            || matches!(&wanted[..], [Bound::Value(zero)] if *zero == Value::Integer(0))
        {
            2.0
        } else {
            3.6
        };
        match wanted.len() {
            1 => ops.push(Template::of(Function::Equal, wanted, exact)),
            count @ 2..=4 => ops.push(Template::of(
                Function::In,
                wanted,
                exact + 2.0 * count as f32,
            )),
            _ => {}
        }
        if matches!(&unwanted[..], [Bound::Value(only)] if !only.is_blank()) {
            ops.push(Template::of(
                Function::NotEqual,
                unwanted,
                exact + if self.no.len() > 1 { 2.0 } else { 4.0 },
            ));
        }
        let mut found = self.keep_separating(ops, &[value]);
        match (source.kind, &source.text) {
            (Type::Text, Some(cells)) => found.extend(self.of_text(cells)),
            (Type::Date | Type::DateTime, _) => found.extend(self.of_day(value)),
            (Type::Boolean, _) => {}
            _ => found.extend(self.thresholds(value, 3.8)),
        }
        found
    }

    fn of_text(&self, cells: &Term) -> Vec<Term> {
        let first = |rows: &[usize]| {
            rows.first()
                .map(|row| cells.values[*row].to_string())
                .unwrap_or_default()
        };
        let (cell, other) = (first(self.yes), first(self.no));
        let mut ops = vec![Template::of(Function::IsNa, [], 2.2)];
        let rarity = |part: &str| {
            if part.starts_with(char::is_numeric) {
                1.5
            } else {
                0.0
            }
        };
        ops.extend(
            words(&cell)
                .take(16)
                .chain(separators(&cell))
                .map(|part| Template::of(Function::Contains, [text(part)], 4.0 + rarity(part))),
        );
        ops.extend(
            words(&other)
                .take(8)
                .chain(separators(&other))
                .map(|part| Template::of(Function::Lacks, [text(part)], 5.5 + rarity(part))),
        );
        ops.extend(
            words(&cell)
                .next()
                .map(|word| Template::of(Function::StartsWith, [text(word)], 3.9 + rarity(word))),
        );
        ops.extend(
            words(&cell)
                .last()
                .map(|word| Template::of(Function::EndsWith, [text(word)], 4.1 + rarity(word))),
        );
        ops.extend(cell.chars().next().map(|letter| {
            Template::of(
                Function::StartsWith,
                [text(&letter.to_string())],
                if letter.is_alphanumeric() { 6.0 } else { 3.9 },
            )
        }));
        ops.extend(
            [
                (r"\d", 4.5),
                (r"^\d", 4.6),
                (r"\p{L}", 4.7),
                (r"^\p{L}", 4.9),
                (r"\d$", 5.2),
                (r"^\P{Ll}*$", 5.5),
            ]
            .map(|(pattern, cost)| Template::of(Function::RegexMatch, [text(pattern)], cost)),
        );
        let mut found = self.keep_separating(ops, &[cells]);
        let counts = separators(&cell)
            .into_iter()
            .take(4)
            .map(|separator| cells.then(Function::Occurrences, [text(separator)], 1.4));
        for count in counts.chain([cells.then(Function::Len, [], 1.8)]) {
            let own = self
                .yes
                .first()
                .map(|row| Bound::Value(count.values[*row].clone()));
            found
                .extend(self.keep_separating([Template::of(Function::Equal, own, 3.9)], &[&count]));
            found.extend(self.thresholds(&count, 4.0));
        }
        found.extend(self.thresholds(&cells.then(Function::NumberIn, [], 0.8), 3.8));
        found
    }

    fn of_day(&self, day: &Term) -> Vec<Term> {
        let mut found = self.thresholds(day, 5.0);
        found.extend(self.keep_separating(
            [Template::new(
                call(Function::Greater, [call(Function::Weekday, [X]), int(5)]),
                5.0,
            )],
            &[day],
        ));
        for (part, cost) in [(Function::Year, 0.0), (Function::Month, 1.5)] {
            let part = day.then(part, [], cost);
            let own = self
                .yes
                .first()
                .map(|row| Bound::Value(part.values[*row].clone()));
            found.extend(self.keep_separating([Template::of(Function::Equal, own, 4.3)], &[&part]));
            found.extend(self.thresholds(&part, 4.2));
        }
        found
    }

    /// Comparisons with a limit that lies between the two sides.
    fn thresholds(&self, term: &Term, cost: f32) -> Vec<Term> {
        let range = |rows: &[usize]| {
            rows.iter()
                .map(|row| &term.values[*row])
                .filter(|value| !value.is_blank())
                .minmax_by(|a, b| a.order(b))
                .into_option()
        };
        let (Some((low, high)), Some((other_low, other_high))) = (range(self.yes), range(self.no))
        else {
            return Vec::new();
        };
        let mut ops = Vec::new();
        let mut compare =
            |below: &Value, above: &Value, symbols: [Function; 2], edge: (Function, &Value)| {
                for (rank, limit) in round_numbers(below, above).into_iter().enumerate() {
                    let cost = cost + 0.4 * rank as f32
                        - if limit == Value::Integer(0) { 1.0 } else { 0.0 };
                    ops.push(Template::of(
                        symbols[usize::from(limit == *below)],
                        [Bound::Value(limit)],
                        cost,
                    ));
                }
                ops.push(Template::of(
                    edge.0,
                    [Bound::Value(edge.1.clone())],
                    cost + 1.0,
                ));
            };
        if other_high.order(low).is_lt() {
            compare(
                other_high,
                low,
                [Function::GreaterOrEqual, Function::Greater],
                (Function::GreaterOrEqual, low),
            );
        } else if high.order(other_low).is_lt() {
            compare(
                high,
                other_low,
                [Function::Less, Function::LessOrEqual],
                (Function::LessOrEqual, high),
            );
        }
        self.keep_separating(ops, &[term])
    }

    fn of_two(&self, [a, b]: [&Source; 2]) -> Vec<Term> {
        let ops = match (a.kind, b.kind) {
            (Type::Text, Type::Text) => vec![
                Template::of(Function::Equal, [Y], 3.5),
                Template::of(Function::Contains, [Y], 5.0),
                Template::new(call(Function::Contains, [Y, X]), 5.0),
            ],
            (first, second) if first.unify(second) != Type::Text => vec![
                Template::of(Function::Equal, [Y], 4.5),
                Template::of(Function::Greater, [Y], 4.8),
                Template::of(Function::Less, [Y], 4.8),
            ],
            _ => Vec::new(),
        };
        self.keep_separating(ops, &[&a.value, &b.value])
    }
}

/// The roundest numbers from `low` to `high`, the roundest first.
pub fn round_numbers(low: &Value, high: &Value) -> Vec<Value> {
    let (Some(low), Some(high)) = (low.as_f64(), high.as_f64()) else {
        return Vec::new();
    };
    let middle = f64::midpoint(low, high);
    let units = (-4..13)
        .rev()
        .flat_map(|power| [10f64.powi(power), 10f64.powi(power) / 2.0]);
    let multiples = units
        .map(|unit| (middle / unit).round() * unit)
        .filter(|limit| (low..=high).contains(limit));
    multiples
        .filter_map(|limit| read_number(&Value::float(limit).as_text(), None))
        .unique()
        .take(2)
        .collect()
}
