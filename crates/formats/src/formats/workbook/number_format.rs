//! The text of a workbook's cell. It follows the cell's format where that adds meaning, and never rounds.

use std::fmt::Write;

use calamine::{Data, ExcelDateTime};
use chrono::{NaiveTime, TimeDelta};
use reins_script::spelling::{DecimalMark, read_figure, write_duration};
use reins_script::{Unit, Value};

/// What a number format says about a value's meaning.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct NumberFormat {
    /// The digits of a code such as `00000` or `000-0000`, with what stands between them.
    mask: Option<String>,
    decimals: usize,
    has_clock: bool,
    hides_seconds: bool,
    /// What stands before and after the digits, if that is a unit.
    unit: Option<(String, String)>,
    is_percent: bool,
}

/// The first section of a format's code, taken apart.
#[derive(Default)]
struct Code {
    /// The letters that place digits and parts of dates, in lower case.
    bare: String,
    /// The text that is shown before the digits, and after them.
    around: [String; 2],
}

impl Code {
    fn of(code: &str) -> Code {
        let (mut parsed, code) = (Code::default(), code.replace("General", "#"));
        let mut letters = code.chars();
        while let Some(letter) = letters.next() {
            let mut until = |end: char| -> String {
                let within = letters.by_ref().take_while(|letter| *letter != end);
                within.collect()
            };
            let shown = match letter {
                ';' => break,
                '"' => until('"'),
                // Brackets hold colours and conditions too, and a language after the currency.
                '[' => match until(']').as_str() {
                    "h" | "hh" | "H" | "HH" => {
                        parsed.bare.push('h');
                        continue;
                    }
                    within => (within.strip_prefix('$'))
                        .and_then(|currency| currency.split('-').next())
                        .map_or(String::new(), str::to_owned),
                },
                '\\' => {
                    let escaped: String = letters.next().into_iter().collect();
                    parsed.bare.extend(escaped.matches(['-', ' ']));
                    escaped
                }
                // These only make room.
                '_' | '*' => {
                    letters.next();
                    continue;
                }
                _ => {
                    parsed.bare.extend(letter.to_lowercase());
                    let is_code = "0#?.,%".contains(letter);
                    Some(letter).filter(|_| !is_code).into_iter().collect()
                }
            };
            let is_after = parsed.bare.contains(['0', '#', '?']);
            parsed.around[usize::from(is_after)] += &shown;
        }
        parsed
    }
}

/// The texts around a number, spaced as a cell has them, if they are a unit and nothing else.
fn unit_around(before: &str, after: &str) -> Option<(String, String)> {
    let is_idle = |letter: char| letter.is_whitespace() || "+-−()".contains(letter);
    let around = match (before.trim_matches(is_idle), after.trim_matches(is_idle)) {
        ("", "%") => (String::new(), "%".to_owned()),
        ("", sign) => (String::new(), format!(" {sign}")),
        (code, "") if code.ends_with(char::is_alphabetic) => (format!("{code} "), String::new()),
        (sign, "") => (sign.to_owned(), String::new()),
        _ => return None,
    };
    let (before, after) = &around;
    let figure = read_figure(&format!("{before}12{after}"), DecimalMark::Point)?;
    let unit = Unit::spelt(&format!("{before}{after}"))?;
    // A lone m is as often millions as metres.
    (figure.unit == Some(unit) && !figure.is_in_m).then_some(around)
}

impl NumberFormat {
    pub fn of(code: &str) -> NumberFormat {
        let Code { bare, around } = Code::of(code);
        let is_percent = bare.contains('%');
        // A comma after the digits shows thousands as ones.
        let is_scaled = (bare.rsplit(['0', '#', '?']).next()).is_some_and(|end| end.contains(','));
        let unit = match is_percent {
            true => unit_around("", "%"),
            false => unit_around(&around[0], &around[1]).filter(|_| !is_scaled),
        };
        let is_mask = bare.starts_with('0')
            && bare.len() > 1
            && bare.ends_with('0')
            && bare.bytes().all(|byte| matches!(byte, b'0' | b'-' | b' '));
        let decimals = bare
            .split_once('.')
            .filter(|_| !bare.contains(['e', 's']))
            .map_or(0, |(_, after)| {
                after.bytes().take_while(|byte| *byte == b'0').count()
            });
        let has_clock = bare.contains('h');
        NumberFormat {
            decimals,
            has_clock,
            hides_seconds: has_clock && !bare.contains('s'),
            mask: is_mask.then_some(bare),
            unit,
            is_percent,
        }
    }

    /// The format that a number's shown text gives away, such as `00123` or `0,30 €`.
    pub fn of_shown(shown: &str) -> NumberFormat {
        let digits = shown.trim_matches(|c: char| !c.is_ascii_digit());
        let (before, after) = shown.split_once(digits).unwrap_or_default();
        let unit = unit_around(before, after);
        let plain = match digits.rsplit_once(['.', ',']) {
            // Three digits may be thousands.
            Some((_, decimals)) if decimals.len() < 3 => NumberFormat {
                decimals: decimals.len(),
                ..NumberFormat::default()
            },
            None if shown.starts_with('0') && unit.is_none() => {
                NumberFormat::of(&shown.replace(|c: char| c.is_ascii_digit(), "0"))
            }
            _ => NumberFormat::default(),
        };
        NumberFormat {
            is_percent: unit.is_some() && shown.contains('%'),
            unit,
            ..plain
        }
    }

    pub fn has_unit(&self) -> bool {
        self.unit.is_some()
    }

    pub fn write(&self, value: &Data, text: &mut String) {
        // Writing to a string cannot fail.
        let _ = match value {
            Data::Empty => Ok(()),
            Data::String(typed) => text.write_str(typed),
            Data::Int(number) if *self != NumberFormat::default() => {
                self.write_amount(*number as f64, text)
            }
            Data::Int(number) => write!(text, "{number}"),
            Data::Float(number) => self.write_amount(*number, text),
            Data::Bool(flag) => write!(text, "{flag}"),
            Data::Error(error) => write!(text, "{error}"),
            Data::DateTime(moment) => self.write_date_time(moment, text),
            Data::DateTimeIso(moment) => text.write_str(&moment.replace('T', " ")),
            Data::DurationIso(span) => text.write_str(
                &span
                    .replace("PT", "")
                    .replace(['H', 'M'], ":")
                    .replace('S', ""),
            ),
        };
    }

    fn write_amount(&self, number: f64, text: &mut String) -> std::fmt::Result {
        let Some((before, after)) = &self.unit else {
            return self.write_number(number, text);
        };
        write!(text, "{}{before}", if number < 0.0 { "-" } else { "" })?;
        self.write_number(
            number.abs() * if self.is_percent { 100.0 } else { 1.0 },
            text,
        )?;
        text.write_str(after)
    }

    fn write_number(&self, number: f64, text: &mut String) -> std::fmt::Result {
        let is_whole = number.fract() == 0.0 && number.abs() < 1e21;
        let plain = if is_whole {
            (number + 0.0).to_string()
        } else {
            Value::float(number).to_string()
        };
        if let Some(mask) = self
            .mask
            .as_ref()
            .filter(|mask| is_whole && number >= 0.0 && plain.len() <= mask.matches('0').count())
        {
            let mut digits = plain.chars().rev();
            let filled: Vec<char> = mask
                .chars()
                .rev()
                .map(|place| {
                    if place == '0' {
                        digits.next().unwrap_or('0')
                    } else {
                        place
                    }
                })
                .collect();
            text.extend(filled.into_iter().rev());
            return Ok(());
        }
        let missing = if plain.contains('e') {
            0
        } else {
            self.decimals.saturating_sub(
                plain
                    .split_once('.')
                    .map_or(0, |(_, fraction)| fraction.len()),
            )
        };
        write!(
            text,
            "{plain}{}{:0<missing$}",
            if missing > 0 && !plain.contains('.') {
                "."
            } else {
                ""
            },
            ""
        )
    }

    fn write_date_time(&self, moment: &ExcelDateTime, text: &mut String) -> std::fmt::Result {
        const DAY: f64 = 86_400_000.0;
        let days = moment.as_f64();
        let is_in_calendar = (0.0..2_958_466.0).contains(&days);
        let clock = |time: NaiveTime| {
            let full = time.to_string();
            if self.hides_seconds && full.len() == 8 && full.ends_with(":00") {
                full[..5].to_owned()
            } else {
                full
            }
        };
        match is_in_calendar.then(|| moment.as_datetime()).flatten() {
            Some(_) if days < 1.0 => text.write_str(&clock(
                NaiveTime::MIN + TimeDelta::milliseconds((days * DAY).round() as i64),
            )),
            _ if moment.is_duration() => {
                let hours = (days * DAY / 1000.0).round() / 3600.0;
                text.write_str(&write_duration(hours, !self.hides_seconds))
            }
            Some(moment) if moment.time() == NaiveTime::MIN && !self.has_clock => {
                write!(text, "{}", moment.date())
            }
            Some(moment) => write!(text, "{} {}", moment.date(), clock(moment.time())),
            None => self.write_number(days, text),
        }
    }
}
