use serde::{Deserialize, Serialize};

use super::{Definition, Kind};
use crate::check::Format;
use crate::check::lower::unless_blank;
use crate::check::repair::{Addition, Amendment, set_column};
use crate::lowering::{Lowering, Outcome};
use crate::plan::Scope;
use crate::spelling::{DatePart, date_parts};
use crate::steps::{self, Action, Case, Convert, DateForm, Piece, Target};
use crate::{Columns, Formula, Function};

/// Every cell is written in one way.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct HasFormat {
    pub column: String,
    pub format: Format,
}

impl Kind for HasFormat {
    const DEFINITION: Definition = Definition {
        sentence: "{column:column} $must <format|lower=be in lower case\
            |upper=be in upper case|title=start each word with a capital|trimmed=have no spaces at its ends\
            |single_spaced=have no doubled spaces|consistent=spell each value one way\
            |email=hold email addresses|url=hold web addresses|digits=hold only digits\
            |bare=hold plain numbers|letters=hold only letters|length=have exactly {:count} characters\
            |longest=have at most {:count} characters|shortest=have at least {:count} characters\
            |places=show exactly {:count} decimal places|rounded=have at most {:count} decimal places\
            |written=be written as {:text}|shape=have the shape {:text}|pattern=match the pattern {:text}\
            |starts=start with {:text}|ends=end with {:text}|contains=contain {:text}>",
        forms: &[
            "In t, c must be in lower case. (Or: be in upper case, start each word with a capital, have no spaces at its ends, spell each value one way.)",
            "In t, c must have exactly 5 characters.",
            "In t, c must have at most 2 decimal places.",
            r#"In t, c must be written as "YYYY-MM-DD"."#,
            r#"In t, c must match the pattern "[A-Z]{2}-\d+"."#,
        ],
        ..Definition::USUAL
    };

    fn columns(&self) -> Vec<&str> {
        vec![&self.column]
    }

    fn lower(&self, to: &mut Lowering<'_>) -> Outcome {
        let HasFormat { column, format } = self;
        let cell = || Formula::column(column);
        let per = (*format == Format::Consistent).then(|| Format::plain(cell()));
        let broken = unless_blank(column, format.holds(cell()).then(Function::Not, []));
        to.filter(
            broken,
            Scope {
                per: per.into_iter().collect(),
                ..Scope::default()
            },
        )
    }

    fn additions(&self) -> Vec<Addition> {
        propose_formatting(&self.column, &self.format)
    }

    fn amendments(&self, action: &Action, usual: Vec<Amendment>) -> Vec<Amendment> {
        amend_to_format(action.clone(), &self.format).unwrap_or(usual)
    }
}

/// The letter cases that would give the format.
fn letter_cases(format: &Format) -> Vec<(&'static str, Case)> {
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

fn propose_formatting(column: &str, format: &Format) -> Vec<Addition> {
    let columns = || Columns::named([column]);
    let trim = |inside| {
        Addition::new(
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
    let recased = letter_cases(format).into_iter().map(|(name, case)| {
        Addition::new(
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
                Addition::new(format!("Pad with zeros to {width} characters"), pad),
            ]
        }
        Format::Longest(count) => {
            let cut = set_column(
                column,
                Formula::column(column).then(Function::Left, [Formula::count((*count).into())]),
            );
            vec![
                trim(false),
                Addition {
                    clamps: true,
                    ..Addition::new(format!("Cut to {count} characters"), cut)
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
            vec![Addition::new("Keep only the digits", digits)]
        }
        Format::Rounded(places) => {
            let round = steps::Round {
                columns: columns(),
                places: i8::try_from(*places).unwrap_or(i8::MAX),
                ..Default::default()
            };
            vec![Addition::new(format!("Round to {places} places"), round)]
        }
        Format::Places(places) => {
            let pattern = format!("0.{}", "0".repeat((*places).into()));
            vec![Addition::new(
                format!("Show {places} decimal places"),
                formatting(pattern.trim_end_matches('.')),
            )]
        }
        Format::Written(pattern) => propose_date_patterns(column, pattern),
        _ => Vec::new(),
    };
    recased.chain(others).collect()
}

/// Dates are written in the pattern as they are read now, or after reading them another way.
fn propose_date_patterns(column: &str, pattern: &str) -> Vec<Addition> {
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
    [Addition::new(format!("Write it as {pattern}"), write)]
        .into_iter()
        .chain(reread)
        .collect()
}

/// The action with the option that the format speaks of, if it has one.
fn amend_to_format(action: Action, format: &Format) -> Option<Vec<Amendment>> {
    let amendment = match (action, format) {
        (Action::Pad(pad), Format::Length(width) | Format::Shortest(width)) => Amendment::new(
            format!("Pad to {width} characters"),
            steps::Pad {
                width: (*width).into(),
                ..pad
            },
        ),
        (Action::Extract(extract), Format::Length(count) | Format::Longest(count)) => {
            let part = match extract.part {
                Piece::First(_) => Piece::First((*count).into()),
                Piece::Last(_) => Piece::Last((*count).into()),
                _ => return None,
            };
            Amendment::new(
                format!("Take {count} characters"),
                steps::Extract { part, ..extract },
            )
        }
        (Action::Round(round), Format::Rounded(places) | Format::Places(places)) => {
            let places = i8::try_from(*places).unwrap_or(i8::MAX);
            Amendment::new(
                format!("Round to {places} places"),
                steps::Round { places, ..round },
            )
        }
        (Action::ChangeCase(change), _) => {
            let amend = |(name, case)| {
                Amendment::new(
                    format!("Use {name}"),
                    steps::ChangeCase {
                        case,
                        ..change.clone()
                    },
                )
            };
            return Some(letter_cases(format).into_iter().map(amend).collect());
        }
        (Action::Format(step), Format::Written(pattern)) => Amendment::new(
            format!("Write it as {pattern}"),
            steps::Format {
                pattern: pattern.clone(),
                ..step
            },
        ),
        _ => return None,
    };
    Some(vec![amendment])
}
