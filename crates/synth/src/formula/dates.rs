//! Finds the formats, shifts and roundings of dates and times that give a part of the results.

use itertools::Itertools;
use reins_script::spelling::{
    DateOrder, USUAL_LATEST_YEAR, format_value, read_date_time, read_time,
};
use reins_script::{Function, Spelling, Value};

use super::moments::Moment;
use super::task::Goal;
use super::term::{Stem, Template, Term, X, Y, call, int, text};
use super::tokens::{splits, words};

/// A code of a format pattern, the field that it writes, the part that it needs, and its cost.
const CODES: &[(&str, char, char, f32)] = &[
    ("YYYY", 'Y', 'Y', 0.0),
    ("YY", 'Y', 'Y', 0.9),
    ("MMMM", 'M', 'M', 0.0),
    ("MMM", 'M', 'M', 0.1),
    ("MM", 'M', 'M', 0.3),
    ("M", 'M', 'M', 0.3),
    ("DD", 'D', 'D', 0.3),
    ("D", 'D', 'D', 0.3),
    ("DDDD", 'W', 'D', 0.0),
    ("DDD", 'W', 'D', 0.1),
    ("HH", 'H', 'H', 0.3),
    ("H", 'H', 'H', 0.3),
    ("mm", 'm', 'H', 0.0),
    ("ss", 's', 'H', 0.0),
    ("AM/PM", 'A', 'H', 0.0),
];
const MOST_PATTERNS: usize = 96;
const WEEK: &[&str] = &["w", "wk", "cw", "week"];

fn says(goal: &Goal<'_>, names: &[&str]) -> bool {
    words(goal.lowered()).any(|word| names.contains(&word))
}

pub fn pieces(goal: &Goal<'_>, moments: &[Moment]) -> Vec<Term> {
    let mut pieces = Vec::new();
    for (rank, moment) in moments.iter().enumerate() {
        let term = moment.term.clone().into_stem();
        pieces.extend(format_moment(goal, &term, &moment.parts, 1));
        if rank < 3 {
            pieces.extend(
                move_moment(goal, moment)
                    .iter()
                    .flat_map(|term| format_moment(goal, term, &moment.parts, 2)),
            );
        }
    }
    pieces
}

/// The numbers that dates give.
pub fn numbers(goal: &Goal<'_>, moments: &[Moment]) -> Vec<Term> {
    let named = |names: &[&str]| if says(goal, names) { 2.2 } else { 0.0 };
    let of = |function: Function| call(function, [X]);
    let parts = [
        ('Y', Template::of(Function::Year, [], 1.0)),
        // Around New Year, a week belongs to another year than its day does.
        ('D', Template::of(Function::WeekYear, [], 3.0 - named(WEEK))),
        ('M', Template::of(Function::Month, [], 1.6)),
        ('D', Template::of(Function::Day, [], 1.6)),
        ('H', Template::of(Function::Hour, [], 1.8)),
        ('H', Template::of(Function::Minute, [], 2.2)),
        (
            'M',
            Template::of(Function::Quarter, [], 2.2 - named(&["q", "qtr", "quarter"])),
        ),
        ('D', Template::of(Function::WeekNum, [], 3.2 - named(WEEK))),
        ('D', Template::of(Function::DayOfYear, [], 3.6)),
        ('D', Template::of(Function::Weekday, [], 4.0)),
        (
            'Y',
            Template::new(call(Function::Add, [of(Function::Year), int(1)]), 5.0),
        ),
        (
            'Y',
            Template::new(call(Function::Subtract, [of(Function::Year), int(1)]), 5.0),
        ),
        (
            'D',
            Template::new(
                call(
                    Function::RoundUp,
                    [call(Function::Divide, [of(Function::Day), int(7)])],
                ),
                4.0,
            ),
        ),
        (
            'H',
            Template::new(
                call(
                    Function::Add,
                    [
                        call(
                            Function::Mod,
                            [
                                call(Function::Subtract, [of(Function::Hour), int(1)]),
                                int(12),
                            ],
                        ),
                        int(1),
                    ],
                ),
                4.5,
            ),
        ),
        (
            'H',
            Template::new(
                call(
                    Function::Add,
                    [
                        call(Function::Multiply, [of(Function::Hour), int(60)]),
                        of(Function::Minute),
                    ],
                ),
                5.0,
            ),
        ),
    ];
    let mut found = Vec::new();
    for moment in moments.iter().take(4) {
        let term = moment.term.clone().into_stem();
        found.extend(
            parts
                .iter()
                .filter(|(part, _)| moment.parts.contains(*part))
                .map(|(_, op)| op.on(&[&term])),
        );
    }
    for pair in moments
        .iter()
        .filter(|moment| moment.parts.len() >= 3 || moment.parts == "H")
        .take(5)
        .permutations(2)
    {
        let units: &[&str] = if pair[0].parts.contains('H') {
            &["minutes", "hours", "days", "seconds"]
        } else {
            &["days", "years", "months", "weeks"]
        };
        let (start, end) = (&pair[0].term, &pair[1].term);
        if start.formula.columns() != end.formula.columns() {
            found.extend((0..).zip(units).map(|(rank, unit)| {
                Template::of(Function::DateDif, [Y, text(unit)], 3.0 + 0.3 * rank as f32)
                    .on(&[start, end])
            }));
            found.push(Template::of(Function::NetworkDays, [Y], 5.0).on(&[start, end]));
        }
    }
    found
}

/// The moment shifted, or taken to an end of the period that it falls in.
fn move_moment(goal: &Goal<'_>, moment: &Moment) -> Vec<Term> {
    let (term, mut found) = (&moment.term, Vec::new());
    let later = |term: &Term, amount: i64, unit: &str, cost: f32| {
        term.then(Function::DateAdd, [int(amount), text(unit)], cost)
    };
    if moment.parts.starts_with("YMD") {
        for (unit, last) in [("week", 6), ("month", 0), ("quarter", 0)] {
            let start = term.then(Function::StartOf, [text(unit)], 3.5).into_stem();
            found.extend((last > 0).then(|| later(&start, last, "days", 1.0)));
            found.push(start);
        }
        let sunday = Template::new(
            call(
                Function::Subtract,
                [
                    X,
                    call(Function::Mod, [call(Function::Weekday, [X]), int(7)]),
                ],
            ),
            4.2,
        )
        .on(&[term])
        .into_stem();
        found.extend([
            later(&sunday, 6, "days", 1.0),
            sunday,
            term.then(Function::EoMonth, [], 3.5),
        ]);
    }
    if moment.parts.contains('H') {
        for (minutes, cost) in [
            (60, 2.6),
            (30, 2.7),
            (15, 2.9),
            (10, 3.5),
            (5, 3.5),
            (20, 4.0),
            (120, 3.4),
            (180, 3.8),
            (240, 4.0),
            (360, 4.0),
        ] {
            let to = |direction: Option<&str>, cost: f32| {
                term.then(
                    Function::RoundTime,
                    std::iter::once(int(minutes)).chain(direction.map(text)),
                    cost,
                )
            };
            let start = to(Some("down"), cost);
            // A time that is followed by the end of its own slot is hardly a coincidence.
            let start = Term {
                stem: Some(Stem {
                    id: start.behaviour() ^ minutes as u64,
                    cost: start.cost + 2.5,
                }),
                ..start
            };
            found.extend([
                later(&start, minutes, "minutes", 1.2),
                later(&start, minutes - 1, "minutes", 1.4),
                later(&start, 60 * minutes - 1, "seconds", 1.5),
                start,
            ]);
            // A slot may also lie around the nearest mark, as 11AM-1PM does around noon.
            let middle = to(None, cost + 0.1);
            let stem = Some(Stem {
                id: middle.behaviour() ^ !(minutes as u64),
                cost: middle.cost + 3.0,
            });
            let ends = [-1, 1].map(|side| Term {
                stem,
                ..later(&middle, side * minutes / 2, "minutes", 1.6)
            });
            found.extend(ends.into_iter().filter(|_| minutes >= 30));
            found.extend([middle, to(Some("up"), cost + 0.4)]);
        }
    }
    found.extend(shifts(goal, term).into_iter().map(|(amount, unit)| {
        later(
            term,
            amount,
            unit,
            4.0 + (amount.abs() as f32).log10() * 2.0,
        )
    }));
    found
}

/// How far the moment is from the one that the leading result spells.
fn shifts(goal: &Goal<'_>, term: &Term) -> Vec<(i64, &'static str)> {
    let spelling = |order| Spelling {
        date_order: Some(order),
        latest_year: Some(USUAL_LATEST_YEAR),
        ..Spelling::default()
    };
    let days = [DateOrder::MonthFirst, DateOrder::DayFirst]
        .map(|order| read_date_time(goal.output(), &spelling(order)).map(Value::DateTime));
    let mut found = Vec::new();
    for wanted in days
        .into_iter()
        .chain([read_time(goal.output()).map(Value::Time)])
        .flatten()
        .unique()
    {
        let wanted = Term::constant(wanted, goal.task.height);
        for unit in ["years", "months", "days", "hours", "minutes"] {
            let Some(amount @ (-999..=-1 | 1..=999)) =
                Template::of(Function::DateDif, [Y, text(unit)], 0.0)
                    .at(&[term, &wanted], goal.lead())
                    .as_i64()
            else {
                continue;
            };
            found.push((amount, unit));
        }
    }
    found
}

/// The moment in each pattern of at least so many fields that spells a part of the results.
fn format_moment(goal: &Goal<'_>, term: &Term, parts: &str, least: usize) -> Vec<Term> {
    let value = &term.values[goal.lead()];
    let usable = CODES.iter().filter(|(_, field, part, _)| {
        parts.contains(*part) && (*field != 'W' || parts.contains('Y'))
    });
    let spelled = usable.flat_map(|code| {
        // Minutes are told from months, and a clock of twelve hours from one of 24, by their company.
        let (pattern, skipped) = if code.1 == 'm' {
            ("HHmm", 2)
        } else {
            (code.0, 0)
        };
        let twelve = (code.1 == 'H').then(|| {
            format_value(value, &format!("{pattern} AM/PM"))
                .split(' ')
                .next()
                .unwrap_or_default()
                .to_owned()
        });
        twelve
            .into_iter()
            .chain(
                format_value(value, pattern)
                    .get(skipped..)
                    .map(str::to_lowercase),
            )
            .dedup()
            .map(move |written| (code, written))
    });
    let mut search = Patterns {
        output: goal.lowered(),
        spelled: spelled.filter(|(_, written)| !written.is_empty()).collect(),
        found: Vec::new(),
    };
    for (offset, _) in goal
        .lowered()
        .char_indices()
        .filter(|(offset, _)| !splits(goal.lowered(), *offset))
        .take(60)
    {
        search.extend(offset, &PartialPattern::default());
    }
    let drafts = search
        .found
        .into_iter()
        .filter(|draft| draft.fields.len() >= least)
        .unique_by(|draft| draft.pattern.clone());
    let ops = drafts.map(|draft| {
        // The year beside a week's number is the week's own, which no pattern writes.
        let is_astray = draft.fields.contains('Y') && says(goal, WEEK);
        let cost = 1.2 + draft.cost() + if is_astray { 6.0 } else { 0.0 };
        Template::of(Function::Text, [text(&draft.pattern)], cost)
    });
    ops.filter(|op| goal.admits(|row| op.at(&[term], row)).is_some())
        .sorted_by(|a, b| a.cost.total_cmp(&b.cost))
        .take(MOST_PATTERNS)
        .map(|op| op.on(&[term]))
        .collect()
}

#[derive(Clone, Default)]
struct PartialPattern {
    pattern: String,
    fields: String,
    codes: Vec<&'static str>,
    spent: f32,
}

impl PartialPattern {
    /// Where the example does not show whether a number is padded, the rest of the pattern hints at it.
    fn cost(&self) -> f32 {
        let has = |code: &str| self.codes.contains(&code);
        let named = has("MMM") || has("MMMM");
        let habits = [
            has("MM") && has("D") || has("M") && has("DD"),
            has("HH") && has("AM/PM"),
            has("H") && !has("AM/PM"),
            named && has("DD") && self.pattern.contains(' '),
            !named && (has("D") || has("M")) && self.codes.len() > 1,
            self.codes == ["MM"] || self.codes == ["DD"],
            named && has("D") && !self.pattern.contains(' '),
        ];
        let order = if ["YDM", "MYD", "DYM"]
            .iter()
            .any(|odd| self.fields.contains(odd))
        {
            1.0
        } else {
            0.0
        };
        let stray = if self.fields.starts_with('A') {
            2.0
        } else {
            0.0
        };
        self.spent
            + order
            + stray
            + habits
                .iter()
                .zip([0.4, 0.2, 0.2, 0.2, 0.1, 0.2, 0.2])
                .filter(|(broken, _)| **broken)
                .map(|(_, cost)| cost)
                .sum::<f32>()
    }
}

/// A way to spell a date, and the text that it gives.
type DateSpelling = (&'static (&'static str, char, char, f32), String);

struct Patterns<'a> {
    output: &'a str,
    spelled: Vec<DateSpelling>,
    found: Vec<PartialPattern>,
}

impl Patterns<'_> {
    fn extend(&mut self, offset: usize, draft: &PartialPattern) {
        let rest = &self.output[offset..];
        for index in 0..self.spelled.len() {
            let ((code, field, _, cost), written) = &self.spelled[index];
            let follows = match field {
                'm' => draft.fields.ends_with('H'),
                's' => draft.fields.ends_with('m'),
                'A' => draft.fields.is_empty() || draft.fields.ends_with(['H', 'm', 's']),
                // A date does not run on from a time.
                _ => {
                    !draft.pattern.ends_with(':')
                        && (!draft.fields.ends_with(['H', 'm', 's', 'A'])
                            || draft.pattern.ends_with(' '))
                }
            };
            if !follows
                || draft.fields.contains(*field)
                || !rest.starts_with(written)
                || self.found.len() > 8 * MOST_PATTERNS
            {
                continue;
            }
            let end = offset + written.len();
            let mut next = PartialPattern {
                pattern: format!("{}{code}", draft.pattern),
                fields: format!("{}{field}", draft.fields),
                codes: [&draft.codes[..], &[code]].concat(),
                spent: draft.spent + cost,
            };
            if splits(self.output, end) {
                // Only numbers of a fixed width are written without a gap.
                if code.len() > 1 || *field == 'H' {
                    self.extend(end, &next);
                }
                continue;
            }
            self.found.push(next.clone());
            let gap = self.output[end..]
                .split(|letter: char| letter.is_alphanumeric() || letter == '"')
                .next()
                .unwrap_or_default();
            if gap.len() <= 3 {
                next.pattern.push_str(gap);
                self.extend(end + gap.len(), &next);
            }
        }
    }
}
