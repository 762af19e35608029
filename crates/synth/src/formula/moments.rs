//! Reads the dates and times that a row holds.

use itertools::Itertools;
use reins_script::formula::Bound;
use reins_script::spelling::{MONTHS, WEEKDAYS};
use reins_script::{Function, Type, Value};

use super::calendars;
use super::fit::blanks;
use super::task::Goal;
use super::term::{Template, Term, X, call, distinct, int, text};
use super::tokens::{shape, tokens};

/// Dates and times inside a longer text.
const WITHIN: &[&str] = &[
    r"\d{1,4}[-/.]\w{1,9}[-/.]\d{2,4}(?:[ T]\d\d?:\d\d(?::\d\d)?(?: ?[AaPp][Mm])?)?",
    r"\d\d?(?:st|nd|rd|th)? [A-Za-z]{3,9},? \d{4}|[A-Za-z]{3,9}\.? \d\d?(?:st|nd|rd|th)?,? \d{4}",
    r"\d\d?:\d\d(?::\d\d)?(?: ?[AaPp][Mm])?",
    r"\d{8}",
];

/// The time zone after a time, which is read as it stands.
const ZONE: &str = r"(:\d\d(?: [AP]M)?)(?:[.,]\d+)? ?(?:Z|UTC|[A-Z]{2,3}T)?(?:[+-]\d\d:?\d\d)?\b";

/// What a run of so many digits may stand for, the likeliest first.
const DIGITS: &[(usize, &[&str])] = &[
    (1, &["M", "D", "H"]),
    (2, &["M", "D", "YY", "H"]),
    (4, &["YYYY", "HHmm"]),
    (
        6,
        &["YYMMDD", "MMDDYY", "DDMMYY", "YYYYMM", "HHmmss", "MMYYYY"],
    ),
    (8, &["YYYYMMDD", "MMDDYYYY", "DDMMYYYY"]),
    (12, &["YYYYMMDDHHmm"]),
    (14, &["YYYYMMDDHHmmss"]),
];
const MOST_MOMENTS: usize = 10;

/// A date or a time, and which of its parts were really read.
#[derive(Clone)]
pub struct Moment {
    pub term: Term,
    /// Of `Y`, `M`, `D` and `H`.
    pub parts: String,
}

pub fn moments(goal: &Goal<'_>) -> Vec<Moment> {
    let mut found = Vec::new();
    for source in &goal.task.sources {
        match (source.kind, &source.text) {
            (Type::Date | Type::DateTime | Type::Time, _) => {
                found.push(Moment::new(source.value.clone(), "YMDH", goal))
            }
            (Type::Text | Type::Integer, Some(cells)) => found.extend(read(goal, cells)),
            _ => {}
        }
    }
    found.retain(|moment| !moment.term.values[goal.lead()].is_blank());
    found.sort_by(|a, b| a.term.cost.total_cmp(&b.term.cost));
    found
        .into_iter()
        .unique_by(|moment| moment.term.behaviour())
        .take(MOST_MOMENTS)
        .collect()
}

impl Moment {
    fn new(term: Term, parts: &str, goal: &Goal<'_>) -> Moment {
        let held = match term.values[goal.lead()] {
            Value::Date(_) => "YMD",
            Value::Time(_) => "H",
            _ => "YMDH",
        };
        Moment {
            parts: parts.chars().filter(|part| held.contains(*part)).collect(),
            term,
        }
    }
}

fn read(goal: &Goal<'_>, cells: &Term) -> Vec<Moment> {
    let mut found = Vec::new();
    for (op, parts) in cell_parsers(cells, goal.lead()) {
        let term = op.on(&[cells]);
        let variants = [
            add_fallbacks(goal, cells, term.clone(), &parts, false),
            add_fallbacks(goal, cells, term.clone(), &parts, true),
            term,
        ];
        found.extend(distinct(variants.into()).into_iter().map(|term| {
            let lost = blanks(goal, cells, &term);
            Moment::new(term.add_cost(lost), &parts, goal)
        }));
    }
    found
}

/// Adds readers for the rows that are written in other ways.
fn add_fallbacks(
    goal: &Goal<'_>,
    cells: &Term,
    first: Term,
    parts: &str,
    second_choice: bool,
) -> Term {
    let is_time = |value: &Value| matches!(value, Value::Time(_));
    let mut terms = vec![first];
    for row in goal.examples.iter().chain(&goal.others) {
        if terms.len() < 4 && terms.iter().all(|term| term.values[*row].is_blank()) {
            let alike = |(op, own): &(Template, String)| {
                let same_kind =
                    is_time(&op.at(&[cells], *row)) == is_time(&terms[0].values[goal.lead()]);
                same_kind
                    && parts
                        .chars()
                        .all(|part| own.contains(part) || part == 'H' && parts.len() > 1)
            };
            // 20/4/2024 shows that 8/7/2024 in the same column has its day first.
            let look = shape(&cells.values[*row].as_text());
            let likes = (0..goal.task.height)
                .filter(|other| shape(&cells.values[*other].as_text()) == look)
                .collect_vec();
            let unread = |(op, _): &(Template, String)| {
                let is_unread = |other: &&usize| op.at(&[cells], **other).is_blank();
                likes.iter().filter(is_unread).count()
            };
            let choices = cell_parsers(cells, *row)
                .into_iter()
                .filter(alike)
                .sorted_by_cached_key(unread)
                .unique_by(|(op, _)| op.at(&[cells], *row));
            let choice = choices.take(1 + usize::from(second_choice)).last();
            terms.extend(choice.map(|(op, _)| Term {
                cost: 0.8,
                ..op.on(&[cells])
            }));
        }
    }
    if terms.len() == 1 {
        terms.remove(0)
    } else {
        Term::call(Function::Coalesce, &terms.iter().collect_vec(), 0.0)
    }
}

/// The ways to read one cell, cheapest first, each with the parts that it finds.
fn cell_parsers(cells: &Term, row: usize) -> Vec<(Template, String)> {
    let cell = cells.values[row].as_text();
    let works = |(op, _): &(Template, String)| !op.at(&[cells], row).is_blank();
    let mut found: Vec<(Template, String)> = usual_parsers(&cell, &X, 0.0)
        .into_iter()
        .filter(works)
        .collect();
    if found.is_empty() && cell.len() > 8 && cell.contains(char::is_numeric) {
        let within = WITHIN
            .iter()
            .map(|pattern| Template::of(Function::RegexExtract, [text(pattern)], 2.5));
        for op in within {
            let part = op.at(&[cells], row);
            let patterns = pattern_parsers(&part.as_text(), &op.template, op.cost)
                .into_iter()
                .filter(|_| part.as_text().len() == 8);
            found.extend(
                usual_parsers(&part.as_text(), &op.template, op.cost)
                    .into_iter()
                    .chain(patterns)
                    .filter(works),
            );
        }
    }
    if cell.contains(':') {
        let local = Template::of(Function::RegexReplace, [text(ZONE), text("$1")], 2.0);
        let part = local.at(&[cells], row).to_string();
        let readers = usual_parsers(&part, &local.template, local.cost)
            .into_iter()
            .chain(pattern_parsers(&part, &local.template, local.cost));
        found.extend(readers.filter(|_| part != cell).filter(works));
    }
    found.extend(
        pattern_parsers(cell.trim(), &X, 0.0)
            .into_iter()
            .filter(works),
    );
    found.extend(serial_parsers(&cell).filter(works));
    found.extend(
        calendars::parsers(&cell)
            .into_iter()
            .map(|op| (op, "YMD".to_owned()))
            .filter(works),
    );
    found.sort_by(|a, b| a.0.cost.total_cmp(&b.0.cost));
    found
}

/// Days as spreadsheets count them, and seconds or milliseconds as programs do.
fn serial_parsers(cell: &str) -> impl Iterator<Item = (Template, String)> {
    let count = || call(Function::Value, [X]);
    let seconds = |count: Bound| {
        call(
            Function::DateAdd,
            [
                call(Function::DateTimeValue, [text("1970-01-01")]),
                count,
                text("seconds"),
            ],
        )
    };
    let reader = match cell.split('.').next().map(str::len) {
        Some(5) => Some((
            call(
                Function::Add,
                [
                    call(Function::Date, [int(1899), int(12), int(30)]),
                    call(Function::Int, [count()]),
                ],
            ),
            "YMD",
        )),
        Some(9 | 10) => Some((seconds(count()), "YMDH")),
        Some(12 | 13) => Some((
            seconds(call(Function::Divide, [count(), int(1000)])),
            "YMDH",
        )),
        _ => None,
    };
    reader
        .into_iter()
        .map(|(template, parts)| (Template::new(template, 5.0), parts.to_owned()))
}

fn usual_parsers(cell: &str, inner: &Bound, cost: f32) -> Vec<(Template, String)> {
    let (function, parts) = if cell.contains(':') {
        (Function::DateTimeValue, "YMDH")
    } else {
        (Function::DateValue, "YMD")
    };
    let (month_first, day_first) = if cell.contains('.') {
        (0.9, 0.7)
    } else {
        (0.7, 0.9)
    };
    let reader = |function: Function, order: Option<&str>, own: f32| {
        Template::new(
            call(function, [inner.clone()].into_iter().chain(order.map(text))),
            cost + own,
        )
    };
    let mut found: Vec<(Template, String)> = [
        (None, 0.5),
        (Some("MDY"), month_first),
        (Some("DMY"), day_first),
    ]
    .map(|(order, own)| (reader(function, order, own), parts.to_owned()))
    .into();
    found.push((reader(Function::TimeValue, None, 0.6), "H".to_owned()));
    found
}

fn pattern_parsers(cell: &str, inner: &Bound, cost: f32) -> Vec<(Template, String)> {
    let reader = |(pattern, rank): (String, usize)| {
        let bare: String = pattern
            .split('"')
            .step_by(2)
            .collect::<String>()
            .replace("AM/PM", "")
            .replace("DDD", "");
        let parts: String = "YMDH".chars().filter(|part| bare.contains(*part)).collect();
        let function = if parts.contains('H') {
            Function::DateTimeValue
        } else {
            Function::DateValue
        };
        // A lone number is seldom a date.
        let doubt = if cell.len() <= 4 && cell.chars().all(char::is_numeric) {
            1.5
        } else {
            0.0
        };
        (
            Template::new(
                call(function, [inner.clone(), text(&pattern)]),
                cost + 1.5 + doubt + 0.2 * rank as f32,
            ),
            parts,
        )
    };
    patterns(cell)
        .into_iter()
        .map(reader)
        .filter(|(_, parts)| {
            ["Y", "YM", "YMD", "YMDH", "M", "MD", "MDH", "H"].contains(&parts.as_str())
        })
        .collect()
}

/// The patterns that a cell may follow, each with how unusual it is.
fn patterns(cell: &str) -> Vec<(String, usize)> {
    let parts = tokens(cell);
    if parts.is_empty() || parts.len() > 18 {
        return Vec::new();
    }
    let mut found = vec![(String::new(), 0)];
    for index in 0..parts.len() {
        let options = meanings(&parts, index);
        let longer = found.iter().cartesian_product(options.iter().enumerate());
        let fresh = |((pattern, _), (_, option)): &(&(String, usize), (usize, &String))| {
            let used = pattern
                .split('"')
                .step_by(2)
                .collect::<String>()
                .replace("AM/PM", "")
                .replace("DDD", "");
            if *option == "mm" {
                return used.contains('H');
            }
            option.starts_with('"')
                || ["AM/PM", "DDD"].contains(&option.as_str())
                || !"YMDH"
                    .chars()
                    .any(|part| option.contains(part) && used.contains(part))
        };
        found = longer
            .filter(fresh)
            .map(|((pattern, rank), (own, option))| (format!("{pattern}{option}"), rank + own))
            .take(24)
            .collect();
    }
    found
}

fn meanings(parts: &[(usize, &str)], index: usize) -> Vec<String> {
    let token = parts[index].1;
    let is = |offset: isize, sign: &str| {
        index
            .checked_add_signed(offset)
            .and_then(|other| parts.get(other))
            .is_some_and(|(_, other)| *other == sign)
    };
    let names = |names: &[&str]| {
        token.len() >= 3
            && names
                .iter()
                .any(|name| name.to_lowercase().starts_with(&token.to_lowercase()))
    };
    let is_number = token.starts_with(char::is_numeric);
    let options: &[&str] = match token {
        _ if is_number
            && token.len() == 2
            && is(-1, ":")
            && is(-3, ":")
            && parts
                .get(index.wrapping_sub(4))
                .is_some_and(|(_, hour)| hour.len() <= 2) =>
        {
            &["ss"]
        }
        _ if is_number
            && token.len() == 2
            && is(-1, ":")
            && parts
                .get(index.wrapping_sub(2))
                .is_some_and(|(_, hour)| hour.len() <= 2) =>
        {
            &["mm"]
        }
        _ if is_number && token.len() <= 2 && is(1, ":") => &["H"],
        _ if is_number
            && token.len() == 2
            && index == 2
            && (is(-1, ".") || is(-1, "h"))
            && !is(1, ".") =>
        {
            &["mm", "M"]
        }

        _ if is_number => DIGITS
            .iter()
            .find(|(length, _)| *length == token.len())
            .map_or(&[], |(_, options)| options),
        _ if names(&MONTHS) => &["MMM"],
        _ if names(&WEEKDAYS) => &["DDD"],
        _ if ["am", "pm"].contains(&token.to_lowercase().as_str()) => &["AM/PM"],
        "\"" => &[],
        _ if !token.starts_with(char::is_alphabetic) => return vec![token.to_owned()],
        _ if token.len() <= 3 => return vec![format!("\"{token}\"")],
        _ => &[],
    };
    options.iter().map(|option| (*option).to_owned()).collect()
}
