//! Rounding, converting to a type, and formats.

use itertools::Itertools;
use reins_script::spelling::{DateOrder, Spelling, format_value, read_date};
use reins_script::steps::{DateForm, Direction, Target, Unconverted};
use reins_script::{Columns, Formula, Step, Value, steps};

use super::Steps;
use super::clean::without_example;
use super::target::overwrite;
use crate::choice::count_in;
use crate::clause::Clause;
use crate::condition::number;
use crate::mention::names;
use crate::profile::{Nature, Profile};
use crate::sense::Sense::*;
use crate::term::Role;
use crate::token::Literal;

const NAMED_PLACES: [(&str, i8); 7] = [
    ("tenth", 1),
    ("hundredth", 2),
    ("thousandth", 3),
    ("cent", 2),
    ("cents", 2),
    ("penny", 2),
    ("pence", 2),
];
const DATE_PATTERNS: &[&str] = &[
    "YYYY-MM-DD",
    "DD/MM/YYYY",
    "MM/DD/YYYY",
    "D MMMM YYYY",
    "MMMM D, YYYY",
    "D MMM YYYY",
    "MMM D, YYYY",
    "DD MMM YYYY",
    "DD-MMM-YYYY",
    "DD.MM.YYYY",
    "DD-MM-YYYY",
    "MM-DD-YYYY",
    "YYYY/MM/DD",
    "D/M/YYYY",
    "M/D/YYYY",
];

/// "2 decimal places", "whole numbers", "the nearest cent".
pub(super) fn take_places(c: &mut Clause<'_>) -> Option<i8> {
    let counted = c.all().find(|at| {
        c.count_at(*at).is_some()
            && (c.is(at + 1, Decimals) || c.is(at + 1, Digits) && c.says(&[Round]))
    });
    let named = c.all().find_map(|at| {
        Some((
            at,
            NAMED_PLACES
                .iter()
                .find(|(word, _)| *word == c.term(at).word)?
                .1,
        ))
    });
    let places = match (counted, named.filter(|_| c.says(&[Round]))) {
        (Some(at), _) => c.take_count(at)?.try_into().ok()?,
        (_, Some((at, places))) => {
            c.mark(at);
            places
        }
        _ => c
            .find(&[Whole])
            .filter(|at| {
                c.says(&[Round, RoundUp, RoundDown]) || c.term(*at).word.contains("decimal")
            })
            .map(|_| 0)?,
    };
    c.accept(&[Round, Decimals, Digits, Whole, NumberWord]);
    Some(places)
}

/// Numbers that are still text become numbers first.
fn as_numbers(c: &Clause<'_>, columns: &Columns) -> Option<Step> {
    let amounts = c
        .resolved(columns)
        .into_iter()
        .filter(|column| column.nature == Nature::Amount)
        .collect_vec();
    (matches!(columns, Columns::Named(_)) && !amounts.is_empty()).then(|| {
        c.step(steps::Convert {
            columns: Columns::Named(names(&amounts)),
            strip: true,
            ..Default::default()
        })
    })
}

pub(super) fn round(c: &mut Clause<'_>) -> Steps {
    let rounds = c.has(&[Round, RoundUp, RoundDown]);
    let mut places = take_places(c);
    let cuts = c.says(&[Decimals]) && c.says(&[Remove, Truncate, Much, Below]);
    if !rounds && places.is_none() && !cuts {
        return None;
    }
    let has_word = |word: &str| c.terms.iter().any(|term| term.word == word);
    let direction = match () {
        () if c.says(&[RoundUp]) || has_word("up") || has_word("up to") => Direction::Up,
        () if c.says(&[RoundDown])
            || has_word("truncate")
            || rounds && has_word("down")
            || rounds && has_word("down to") =>
        {
            Direction::Down
        }
        () => Direction::Nearest,
    };
    let nearest = c.all().find(|at| c.term(*at).word.ends_with("nearest"));
    let unit = nearest.map(|at| c.next(at)).filter(|_| places.is_none());
    let multiple = unit
        .and_then(|at| c.term(at).number())
        .filter(|multiple| multiple.is_sign_positive() && !multiple.is_zero());
    if let Some(unit) = unit.filter(|at| {
        multiple.is_some() || c.is_any(*at, &[Unit, NumberWord, Currency]) || c.is_foreign(*at)
    }) {
        c.mark(unit);
        let power = |multiple: rust_decimal::Decimal| {
            (-9i8..=9).find(|places| {
                (multiple.to_string().parse::<f64>().unwrap_or(0.0).log10() + f64::from(*places))
                    .abs()
                    < 1e-9
            })
        };
        places = multiple.map_or(Some(0), power);
    }
    c.all()
        .filter(|at| {
            c.term(at.wrapping_sub(1)).is(Whole)
                && !c.is_column(*at)
                && (c.is_foreign(*at) || c.is(*at, Unit))
        })
        .collect_vec()
        .into_iter()
        .for_each(|at| c.mark(at));
    c.accept(&[
        Round, RoundUp, RoundDown, Decimals, Unit, Much, Remove, Truncate, Below, Keep, Format,
        Decrease, Replace, AtMost, Next, Not,
    ]);
    let pointed = !c.scope.script.steps.is_empty()
        && !c.says(&[All, Each])
        && !c.all().any(|at| c.is_column(at));
    let columns = c
        .attempt(|c| {
            Some(names(&c.implied(Profile::is_number)))
                .filter(|found| pointed && !found.is_empty())
                .map(Columns::Named)
        })
        .or_else(|| c.targets(Profile::is_number, false))?;
    if let (None, Some(multiple)) = (places, multiple) {
        let function = ["MROUND", "CEILING", "FLOOR"][direction as usize];
        return overwrite(
            c,
            &c.resolved(&columns),
            Formula::column("cell").then(function, [number(multiple)]),
            None,
        );
    }
    let options = [
        ("Whole numbers", 0),
        ("1 decimal place", 1),
        ("2 decimal places", 2),
    ];
    let places = places
        .or((direction != Direction::Nearest).then_some(0))
        .or_else(|| {
            c.choose_or("Round to what?", options, |answer| {
                count_in(answer)?.try_into().ok()
            })
        })?;
    Some(
        as_numbers(c, &columns)
            .into_iter()
            .chain([c.step(steps::Round {
                columns,
                direction,
                places,
            })])
            .collect(),
    )
}

/// How the dates are written now, if the request says.
fn take_order(c: &mut Clause<'_>) -> Option<DateForm> {
    let order_at = |at: usize| {
        let pattern = (c.term(at).literal() == Some(&Literal::Pattern))
            .then(|| c.term(at).word.bytes().next())
            .flatten();
        let written = [(b'd', DateForm::DayFirst), (b'm', DateForm::MonthFirst)]
            .into_iter()
            .find(|(letter, _)| Some(*letter) == pattern)
            .map(|(_, order)| order);
        written
            .or_else(|| {
                c.meaning(
                    at,
                    &[
                        (DayFirst, DateForm::DayFirst),
                        (MonthFirst, DateForm::MonthFirst),
                    ],
                )
            })
            .filter(|_| c.is_free(at))
    };
    let is_source = |at: &usize| {
        c.term(*at).role == Role::Remark
            || c.term(c.skip_back(*at, &[In, As, Format]))
                .is_any(&[Origin, Is, Open, Instead])
                && !c.term(c.skip_back(*at, &[In, As, Is])).is(Should)
            || (at + 1..c.len()).any(|later| c.is_any(later, &[To, Iso]))
    };
    let (at, order) = c
        .all()
        .filter(is_source)
        .find_map(|at| Some((at, order_at(at)?)))?;
    c.mark(at);
    Some(order)
}

pub(super) fn convert(c: &mut Clause<'_>) -> Steps {
    let types = [
        (Whole, Target::WholeNumber),
        (NumberWord, Target::Number),
        (Decimals, Target::Number),
        (BooleanWord, Target::YesNo),
        (DateWord, Target::Date),
        (TimeWord, Target::Time),
        (TextWord, Target::Text),
    ];
    let is_goal = |at: &usize| {
        c.is_free(*at)
            && c.meaning(*at, &types).is_some()
            && c.term(*at).role == Role::Request
            && !c
                .term(c.skip_back(*at, &[As]))
                .is_any(&[Origin, Not, Instead])
            && c.term(*at).word != "whole"
    };
    let at = c
        .all()
        .rfind(is_goal)
        .filter(|at| !c.is_name(*at) || c.term(c.previous(*at)).is_any(&[To, As]))?;
    if !c.says(&[Convert, Make, Replace, Should, Tidy, To, As, Keep, Only])
        || c.says(&[Add, New])
        || c.term(c.previous(at)).number().is_some()
    {
        return None;
    }
    let to = if c.term(at).word.starts_with("datetime") || c.term(at).word.starts_with("timestamp")
    {
        Target::DateTime
    } else {
        c.meaning(at, &types)?
    };
    c.mark(at);
    let order = take_order(c)
        .or_else(|| {
            c.take_among(&[
                (DayFirst, DateForm::DayFirst),
                (MonthFirst, DateForm::MonthFirst),
            ])
        })
        .unwrap_or_default();
    let unconverted = if c.accept(&[Blank]) {
        Unconverted::Blank
    } else {
        Unconverted::Stop
    };
    let marks = c
        .all()
        .filter(|at| c.character_at(*at).is_some())
        .collect_vec();
    marks.into_iter().for_each(|at| c.mark(at));
    c.accept(&[
        Convert,
        Replace,
        Remove,
        Take,
        Keep,
        Currency,
        Unit,
        Punctuation,
        Thousands,
        NumberWord,
        TextWord,
        Handle,
        Without,
        Not,
        Instead,
        Format,
        Share,
        InPlace,
    ]);
    without_example(c);
    let columns = c.targets(Profile::any, false)?;
    let selected = c.resolved(&columns);
    let is_number = matches!(to, Target::Number | Target::WholeNumber);
    if is_number
        && selected.iter().any(|column| {
            !column.is_number()
                && !column
                    .cells
                    .iter()
                    .any(|cell| cell.trim().parse::<f64>().is_ok())
        })
    {
        return None;
    }
    if to == Target::WholeNumber
        && selected.iter().any(|column| {
            column.sorted().iter().any(|value| {
                value
                    .as_decimal()
                    .is_some_and(|number| !number.is_integer())
            })
        })
    {
        let direction = c.choose(
            "What should happen to the decimals?",
            [
                ("Round to the nearest", Direction::Nearest),
                ("Round down", Direction::Down),
            ],
        )?;
        return Some(
            as_numbers(c, &columns)
                .into_iter()
                .chain([c.step(steps::Round {
                    columns,
                    direction,
                    places: 0,
                })])
                .collect(),
        );
    }
    let strip = is_number
        && selected
            .iter()
            .any(|column| column.nature == Nature::Amount);
    let is_percent = |column: &&Profile| {
        column
            .cells
            .iter()
            .any(|cell| cell.trim_end().ends_with('%'))
    };
    let convert = c.step(steps::Convert {
        columns: columns.clone(),
        to,
        strip,
        order,
        unconverted,
        ..Default::default()
    });
    let fraction = strip
        && selected.iter().all(is_percent)
        && (c.term(at).is(Decimals)
            || c.terms.iter().any(|term| term.word.starts_with("fraction")));
    let scale = fraction.then(|| {
        c.step(steps::SetColumns {
            columns,
            formula: Formula::column("cell").then("/", [Formula::count(100)]),
            ..Default::default()
        })
    });
    Some(std::iter::once(convert).chain(scale).collect())
}

pub(super) fn format(c: &mut Clause<'_>) -> Steps {
    let order = take_order(c);
    let pattern = date_pattern(c).or_else(|| number_pattern(c))?;
    let of_numbers = pattern.contains('0');
    c.accept(&[Format, Convert, Replace, Iso, Handle, Instead, Same, Rename]);
    without_example(c);
    let suits: fn(&Profile) -> bool = if of_numbers {
        Profile::is_number
    } else {
        |column| column.is_date() || column.nature == Nature::Time
    };
    let columns = c.targets(suits, false)?;
    let columns = if columns == Columns::All {
        Columns::Named(names(&c.sheet().such(suits)))
    } else {
        columns
    };
    c.accept(&[DateWord]);
    let is_text = c
        .resolved(&columns)
        .iter()
        .any(|column| column.nature == Nature::DateText);
    let is_standard = pattern == "YYYY-MM-DD";
    let read = (is_text || order.is_some() || is_standard).then(|| {
        c.step(steps::Convert {
            columns: columns.clone(),
            to: Target::Date,
            order: order.unwrap_or_default(),
            ..Default::default()
        })
    });
    let write = (!is_standard).then(|| {
        c.step(steps::Format {
            columns: columns.clone(),
            pattern,
        })
    });
    Some(
        as_numbers(c, &columns)
            .into_iter()
            .chain(read)
            .chain(write)
            .collect(),
    )
}

pub(super) fn date_pattern(c: &mut Clause<'_>) -> Option<String> {
    let is_pattern = |text: &str| {
        text.len() > 3
            && text.to_lowercase().contains("yy")
            && text.chars().all(|letter| "ymdYMD-/., ".contains(letter))
    };
    if let Some(at) = c.all().rfind(|at| {
        c.is_free(*at)
            && (c.term(*at).literal() == Some(&Literal::Pattern) || is_pattern(&c.term(*at).text))
    }) {
        c.mark(at);
        let pattern = c.term(at).text.to_uppercase().replace("MON", "MMM");
        return Some(if pattern.contains(':') {
            pattern.to_lowercase()
        } else {
            pattern
        });
    }
    if let Some(pattern) = c.take_among(&[
        (Iso, "YYYY-MM-DD"),
        (DayFirst, "DD/MM/YYYY"),
        (MonthFirst, "MM/DD/YYYY"),
    ]) {
        return Some(pattern.to_owned());
    }
    let example = c
        .all()
        .find(|at| c.term(c.previous(*at)).is_any(&[Example, As]) && c.period_at(*at).is_some());
    let (start, end) = example
        .and_then(|at| Some((at, c.period_at(at)?.1)))
        .or_else(|| {
            (c.says(&[Tidy, Same, Format]) && c.says(&[DateWord, Format])).then_some((0, 0))
        })?;
    let text = c.take_range(start..end);
    let days = [DateOrder::DayFirst, DateOrder::MonthFirst].map(|order| {
        read_date(
            &text,
            &Spelling {
                date_order: Some(order),
                ..Spelling::default()
            },
        )
    });
    let fits = |pattern: &&&str| {
        text.is_empty()
            || days
                .iter()
                .flatten()
                .any(|day| format_value(&Value::Date(*day), pattern).eq_ignore_ascii_case(&text))
    };
    c.take_at(c.previous(start), &[Example]);
    c.strain += if text.is_empty() { 40 } else { 0 };
    c.choose(
        "Which format should the dates have?",
        DATE_PATTERNS
            .iter()
            .filter(fits)
            .map(|pattern| (*pattern, (*pattern).to_owned())),
    )
}

fn number_pattern(c: &mut Clause<'_>) -> Option<String> {
    let quoted = c.all().find(|at| {
        c.term(*at).is_quoted()
            && c.term(*at).text.contains(['#', '0'])
            && c.term(*at)
                .text
                .chars()
                .all(|letter| "#0,.$€£%".contains(letter))
    });
    if let Some(at) = quoted.filter(|_| c.says(&[Format])) {
        return c.take_text(at);
    }
    (c.says(&[Format, Thousands]) || c.says(&[As]) && c.says(&[Show, Make])).then_some(())?;
    let places = take_places(c).map(|places| "0".repeat(places.unsigned_abs().into()));
    let decimals = |usual: &str| {
        Some(places.clone().unwrap_or_else(|| usual.to_owned()))
            .filter(|zeros| !zeros.is_empty())
            .map(|zeros| format!(".{zeros}"))
            .unwrap_or_default()
    };
    if let Some(at) = c.take(&[Currency]) {
        let sign = [("eur", "€"), ("pound", "£"), ("gbp", "£")]
            .iter()
            .find(|(word, _)| c.term(at).word.starts_with(word))
            .map_or("$", |(_, sign)| sign);
        return Some(format!("{sign}#,##0{}", decimals("00")));
    }
    if c.accept(&[Thousands]) {
        c.accept(&[Add]);
        return Some(format!("#,##0{}", decimals("")));
    }
    if c.accept(&[Share]) {
        Some(format!("0{}%", decimals("")))
    } else {
        places.as_ref().map(|_| format!("0{}", decimals("")))
    }
}
