//! Repairs that add a step.

use itertools::Itertools;
use reins_script::check::{Format, Limit, Rule};
use reins_script::spelling::{DatePart, date_parts};
use reins_script::steps::{self, Action, Case, Convert, DateForm, Target, Unconverted};
use reins_script::{Columns, Formula, Function, Step};

use super::Idea;
use crate::{Finding, History};

struct Addition {
    text: String,
    actions: Vec<Action>,
    clamps: bool,
}

fn adding(text: impl Into<String>, action: impl Into<Action>) -> Addition {
    Addition {
        text: text.into(),
        actions: vec![action.into()],
        clamps: false,
    }
}

/// Each addition is tried where the failure starts, so that later steps work on the mended cells,
/// and then after the last step.
pub(super) fn for_rule(history: &History, finding: &Finding) -> Vec<Idea> {
    let check = &finding.check;
    let (Some(first), Some(last)) = (finding.first_failure(), finding.stages.last()) else {
        return Vec::new();
    };
    let is_about_rows = matches!(
        check.rule,
        Rule::Order { .. } | Rule::Unique { .. } | Rule::Distinct
    );
    let early = Some(first).filter(|first| first.columns == last.columns && !is_about_rows);
    let places = early
        .into_iter()
        .chain([last])
        .map(|stage| (stage.step, &stage.table))
        .unique()
        .collect_vec();
    let idea = |(addition, (after, table)): (&Addition, &(usize, &String))| {
        let step = |action: &Action| Step {
            only: check.only.clone(),
            ..Step::new(table, action.clone())
        };
        let mut steps = history.script.steps.clone();
        steps.splice(*after..*after, addition.actions.iter().map(step));
        Idea {
            text: addition.text.clone(),
            steps,
            clamps: addition.clamps,
        }
    };
    additions(&check.rule)
        .iter()
        .cartesian_product(&places)
        .map(idea)
        .collect()
}

fn set(column: &str, formula: Formula) -> steps::SetColumns {
    steps::SetColumns {
        columns: Columns::named([column]),
        formula,
        ..Default::default()
    }
}

fn removing(condition: Formula) -> Addition {
    adding(
        "Remove those rows",
        steps::Filter {
            remove: true,
            condition,
            ..Default::default()
        },
    )
}

fn blanking(column: &str, condition: Formula) -> Addition {
    adding(
        "Leave those cells blank",
        set(
            column,
            condition.then(Function::If, [Formula::BLANK, Formula::column(column)]),
        ),
    )
}

fn deduping(columns: Columns) -> Addition {
    adding(
        "Keep the first of each",
        steps::Dedupe {
            columns,
            ..Default::default()
        },
    )
}

/// The column and the formula of a rule such as `total = qty * price`.
pub(super) fn definition(rule: &Rule) -> Option<(&str, &Formula)> {
    let Rule::Relation {
        condition: Formula::Call(function, sides),
        ..
    } = rule
    else {
        return None;
    };
    match (*function, sides.as_slice()) {
        (Function::Equal, [Formula::Column(name), formula])
            if !formula.columns().contains(&name.as_str()) =>
        {
            Some((name, formula))
        }
        _ => None,
    }
}

fn additions(rule: &Rule) -> Vec<Addition> {
    let cell = |column: &String| Formula::column(column);
    match rule {
        Rule::Type { column, is } => conversions(column, *is),
        Rule::Format { column, format } => formattings(column, format),
        Rule::Range { column, limits } => {
            let outside = Formula::all(limits.iter().map(|limit| limit.on(cell(column))))
                .then(Function::Not, []);
            vec![
                removing(outside.clone()),
                blanking(column, outside),
                clamping(column, limits),
            ]
        }
        Rule::Order { by, per } if per.is_empty() => {
            vec![adding("Sort the rows", steps::Sort { by: by.clone() })]
        }
        Rule::Present { column } => vec![removing(cell(column).then(Function::IsBlank, []))],
        Rule::Unique { columns } => vec![deduping(Columns::Named(columns.clone()))],
        Rule::Distinct => vec![deduping(Columns::All)],
        Rule::Forbidden {
            column,
            values,
            within: true,
            any_case,
        } => {
            let strip = |find: &String| {
                let columns = Columns::named([column]);
                steps::Replace {
                    find: find.clone(),
                    columns,
                    any_case: *any_case,
                    ..Default::default()
                }
                .into()
            };
            vec![Addition {
                text: format!("Strip “{}”", values.join("” and “")),
                actions: values.iter().map(strip).collect(),
                clamps: false,
            }]
        }
        Rule::Forbidden { column, values, .. } => {
            let plain = cell(column)
                .then(Function::Trim, [])
                .then(Function::Lower, []);
            let among = plain.then(
                Function::In,
                values
                    .iter()
                    .map(|value| Formula::value(value.to_lowercase().as_str())),
            );
            vec![removing(among.clone()), blanking(column, among)]
        }
        Rule::Allowed { column, values } => {
            let plain = cell(column)
                .then(Function::Trim, [])
                .then(Function::Lower, []);
            let pairs = values
                .iter()
                .flat_map(|value| [value.to_lowercase(), value.clone()]);
            let pairs = pairs
                .map(|text| Formula::value(text.as_str()))
                .chain([cell(column)]);
            let listed = values.iter().map(|value| Formula::value(value.as_str()));
            vec![
                adding(
                    "Spell the values as they are listed",
                    set(column, plain.then(Function::Switch, pairs)),
                ),
                removing(
                    cell(column)
                        .then(Function::In, listed)
                        .then(Function::Not, []),
                ),
            ]
        }
        Rule::Relation { condition, .. } => {
            let recomputed = definition(rule).map(|(column, formula)| Addition {
                clamps: true,
                ..adding(
                    format!("Overwrite {column} as the check says"),
                    set(column, formula.clone()),
                )
            });
            recomputed
                .into_iter()
                .chain([removing(condition.clone().then(Function::Not, []))])
                .collect()
        }
        _ => Vec::new(),
    }
}

fn clamping(column: &str, limits: &[Limit]) -> Addition {
    let cell = Formula::column(column);
    let cases = limits.iter().flat_map(|limit| {
        [
            limit.on(cell.clone()).then(Function::Not, []),
            limit.parts().1.clone(),
        ]
    });
    let formula = Formula::call(Function::If, cases.chain([cell.clone()]));
    Addition {
        clamps: true,
        ..adding("Move those values to the limit", set(column, formula))
    }
}

fn conversions(column: &str, to: Target) -> Vec<Addition> {
    let plain = Convert {
        columns: Columns::named([column]),
        to,
        ..Convert::default()
    };
    let mut all = vec![adding(format!("Convert {column}"), plain.clone())];
    if matches!(to, Target::Number | Target::WholeNumber) {
        all.push(adding(
            "Strip the signs and units around the numbers",
            Convert {
                strip: true,
                ..plain.clone()
            },
        ));
    }
    all.push(adding(
        "Leave those cells blank",
        Convert {
            unconverted: Unconverted::Blank,
            ..plain
        },
    ));
    all
}

/// The letter cases that would give the format.
pub(super) fn cases(format: &Format) -> Vec<(&'static str, Case)> {
    let all = [
        ("title case", Case::Title),
        ("upper case", Case::Upper),
        ("lower case", Case::Lower),
    ];
    match format {
        Format::Title => all[..1].to_vec(),
        Format::Upper => all[1..2].to_vec(),
        Format::Lower => all[2..].to_vec(),
        Format::Consistent | Format::Shape(_) | Format::Pattern(_) => all.to_vec(),
        _ => Vec::new(),
    }
}

fn formattings(column: &str, format: &Format) -> Vec<Addition> {
    let columns = || Columns::named([column]);
    let trim = |inside| {
        adding(
            "Trim the spaces",
            steps::Trim {
                inside,
                columns: columns(),
            },
        )
    };
    let formatting = |pattern: &str| steps::Format {
        columns: columns(),
        pattern: pattern.to_owned(),
    };
    let recased = cases(format).into_iter().map(|(name, case)| {
        adding(
            format!("Put {column} in {name}"),
            steps::ChangeCase {
                columns: columns(),
                case,
            },
        )
    });
    let others = match format {
        Format::Trimmed | Format::Email | Format::Url | Format::Shape(_) | Format::Pattern(_) => {
            vec![trim(false)]
        }
        Format::SingleSpaced | Format::Consistent => vec![trim(true)],
        Format::Length(width) | Format::Shortest(width) => {
            let pad = steps::Pad {
                columns: columns(),
                width: (*width).into(),
                filler: "0".to_owned(),
                right: false,
            };
            vec![
                trim(false),
                adding(format!("Pad with zeros to {width} characters"), pad),
            ]
        }
        Format::Longest(count) => {
            let cut = set(
                column,
                Formula::column(column).then(Function::Left, [Formula::count((*count).into())]),
            );
            vec![
                trim(false),
                Addition {
                    clamps: true,
                    ..adding(format!("Cut to {count} characters"), cut)
                },
            ]
        }
        Format::Digits => {
            let digits = steps::Replace {
                pattern: true,
                find: r"\D".to_owned(),
                columns: columns(),
                ..Default::default()
            };
            vec![adding("Keep only the digits", digits)]
        }
        Format::Rounded(places) => {
            let round = steps::Round {
                columns: columns(),
                places: i8::try_from(*places).unwrap_or(i8::MAX),
                ..Default::default()
            };
            vec![adding(format!("Round to {places} places"), round)]
        }
        Format::Places(places) => {
            let pattern = format!("0.{}", "0".repeat((*places).into()));
            vec![adding(
                format!("Show {places} decimal places"),
                formatting(pattern.trim_end_matches('.')),
            )]
        }
        Format::Written(pattern) => rewritings(column, pattern),
        _ => Vec::new(),
    };
    recased.chain(others).collect()
}

/// Dates are written in the pattern as they are read now, or after reading them another way.
fn rewritings(column: &str, pattern: &str) -> Vec<Addition> {
    let write = steps::Format {
        columns: Columns::named([column]),
        pattern: pattern.to_owned(),
    };
    let has_time = date_parts(pattern)
        .iter()
        .any(|part| matches!(part, DatePart::Hour(_)));
    let to = if has_time {
        Target::DateTime
    } else {
        Target::Date
    };
    let after_reading = |(first, order)| {
        let read = Convert {
            columns: Columns::named([column]),
            to,
            order,
            ..Convert::default()
        };
        Addition {
            text: format!("Read the dates with the {first} first, and write them as {pattern}"),
            actions: vec![read.into(), write.clone().into()],
            clamps: false,
        }
    };
    let reread = [("day", DateForm::DayFirst), ("month", DateForm::MonthFirst)].map(after_reading);
    [adding(format!("Write it as {pattern}"), write)]
        .into_iter()
        .chain(reread)
        .collect()
}
