//! Labels for the bands of a number, such as low, medium and high.
//!
//! A few examples can be told apart by nearly any column. So each column of numbers is rated by how
//! likely it makes them: limits could lie anywhere, and fit more often where the examples lie far apart.

use itertools::Itertools;
use reins_script::{Function, Value};

use super::conditions::round_numbers;
use super::program::Program;
use super::task::Task;
use super::term::Term;
use super::tokens::words;

/// Words that name a band, from the lowest. Words of one rank may stand for each other.
const SCALES: &[&[&str]] = &[
    &[
        "tiny xs lowest",
        "low lo small s little light short cheap minor poor slow cold few weak budget basic",
        "medium mid middle m moderate average normal fair ok warm standard",
        "high hi large l big heavy long tall expensive dear major rich fast hot many strong premium",
        "huge xl highest",
    ],
    &[
        "fail failed bad",
        "pass passed good",
        "merit great",
        "distinction excellent",
    ],
    &[
        "child kid junior young",
        "teen youth",
        "adult",
        "senior old elderly",
    ],
    &["under below less", "over above more"],
    &["bronze", "silver", "gold", "platinum"],
    &["loss negative", "profit gain positive"],
    &["f", "e", "d", "c", "b", "a"],
];
const MOST_BANDS: usize = 5;
const ON_A_SCALE: f32 = 3.0;
const AGAINST_THE_SCALE: f32 = 7.5;
const OTHER_LABELS: f32 = 8.2;
/// A column that numbers the rows seldom measures anything.
const SERIAL: f32 = 3.0;

/// One band: its label, and the least and the greatest of its examples.
struct Band<'a> {
    label: &'a str,
    low: &'a Value,
    high: &'a Value,
}

pub fn learn_bands(task: &Task) -> Vec<Program> {
    let numbers = task
        .sources
        .iter()
        .filter(|source| source.kind.is_number() && source.text.is_some());
    let programs = numbers.filter_map(|source| {
        let bands = find_bands(task, &source.value)?;
        let cost = label_cost(task, &bands)?
            + chance_cost(&source.value, &bands)
            + if is_serial(&source.value) {
                SERIAL
            } else {
                0.0
            };
        Some(
            [0, 1].map(|choice| program(&source.value, &bands, choice, cost + 0.6 * choice as f32)),
        )
    });
    programs.flatten().collect()
}

/// `None` unless the examples of each label lie together.
fn find_bands<'a>(task: &'a Task, numbers: &'a Term) -> Option<Vec<Band<'a>>> {
    let mut bands: Vec<Band<'_>> = Vec::new();
    for (value, label) in numbers
        .values
        .iter()
        .zip(&task.outputs)
        .sorted_by(|a, b| a.0.order(b.0))
    {
        match bands.last_mut() {
            _ if value.is_blank() => return None,
            Some(last) if last.label == label => last.high = value,
            Some(last) if last.high.order(value).is_eq() => return None,
            _ => bands.push(Band {
                label,
                low: value,
                high: value,
            }),
        }
    }
    ((2..=MOST_BANDS).contains(&bands.len()) && bands.iter().map(|band| band.label).all_unique())
        .then_some(bands)
}

/// `None` if nothing says that the results are labels.
fn label_cost(task: &Task, bands: &[Band<'_>]) -> Option<f32> {
    let ranks = |scale: &&[&str]| {
        let rank = |band: &Band<'_>| {
            let label = band.label.to_lowercase();
            let said = words(&label).exactly_one().ok()?;
            scale
                .iter()
                .position(|same| same.split(' ').contains(&said))
        };
        bands.iter().map(rank).collect::<Option<Vec<usize>>>()
    };
    let is_word =
        |band: &Band<'_>| band.label.len() <= 24 && band.label.contains(char::is_alphabetic);
    match SCALES.iter().find_map(ranks) {
        Some(ranks) if ranks.is_sorted() => Some(ON_A_SCALE),
        Some(_) => Some(AGAINST_THE_SCALE),
        None if bands.len() < task.outputs.len() && bands.iter().all(is_word) => {
            Some(OTHER_LABELS + 3.0 * (bands.len() - 2) as f32)
        }
        None => None,
    }
}

/// How much luck it takes for a limit to fall into each gap between the bands.
fn chance_cost(numbers: &Term, bands: &[Band<'_>]) -> f32 {
    let filled = numbers
        .values
        .iter()
        .filter(|value| !value.is_blank())
        .collect_vec();
    let share_up_to = |limit: &Value| {
        let ranks = filled
            .iter()
            .map(|value| 0.5 - 0.5 * value.order(limit) as i32 as f32);
        ranks.sum::<f32>() / filled.len() as f32
    };
    let gaps = bands
        .iter()
        .tuple_windows()
        .map(|(below, above)| share_up_to(above.low) - share_up_to(below.high));
    // People seldom band a column that has only a few values.
    let variety = filled.iter().unique().count() as f32 / filled.len() as f32;
    gaps.map(|gap| -gap.ln()).sum::<f32>() + 1.5 * (1.0 - variety)
}

fn is_serial(numbers: &Term) -> bool {
    let name = numbers.formula.columns().concat().to_lowercase();
    let is_named =
        words(&name).any(|word| ["id", "no", "nr", "code", "zip", "year"].contains(&word));
    let steps = || {
        numbers
            .values
            .iter()
            .take(6)
            .tuple_windows()
            .map(|(a, b)| Some(b.as_i64()? - a.as_i64()?))
    };
    is_named || numbers.values.len() > 4 && steps().all(|step| step == Some(1))
}

/// `choice` picks among the round numbers in each gap, the roundest first.
fn program(numbers: &Term, bands: &[Band<'_>], choice: usize, cost: f32) -> Program {
    let constant = |value: Value| Term::constant(value, numbers.values.len());
    let mut cases = Vec::new();
    for (above, below) in bands.iter().rev().tuple_windows() {
        let limit = round_numbers(below.high, above.low).into_iter().nth(choice);
        let limit = limit.unwrap_or_else(|| above.low.clone());
        let symbol = if limit.order(below.high).is_eq() {
            Function::Greater
        } else {
            Function::GreaterOrEqual
        };
        cases.push(Term::call(symbol, &[numbers, &constant(limit)], 0.0));
        cases.push(constant(Value::text(above.label)));
    }
    cases.push(constant(Value::text(bands[0].label)));
    let term = Term::call(Function::If, &cases.iter().collect_vec(), 0.0);
    let need = numbers.then(Function::NotBlank, [], 0.0);
    Program::new(
        Term {
            cost: cost + numbers.cost,
            ..term
        },
        vec![need],
    )
}
