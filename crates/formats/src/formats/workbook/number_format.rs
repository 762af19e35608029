//! The text of a workbook's cell. It follows the cell's format where that adds meaning, and never rounds.

use std::fmt::Write;

use calamine::{Data, ExcelDateTime};
use chrono::{NaiveTime, TimeDelta};
use reins_script::Value;

/// What a number format says about a value's meaning.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct NumberFormat {
    /// The digits of a code such as `00000` or `000-0000`, with what stands between them.
    mask: Option<String>,
    decimals: usize,
    has_clock: bool,
    hides_seconds: bool,
}

impl NumberFormat {
    pub fn of(code: &str) -> NumberFormat {
        let positive = code.split(';').next().unwrap_or(code);
        // Quotes hold literal text, and brackets hold colours and currencies.
        let unquoted: String = positive.split('"').step_by(2).collect();
        let bare = unquoted
            .split(['[', ']'])
            .step_by(2)
            .collect::<String>()
            .replace('\\', "")
            .to_lowercase();
        let is_mask = bare.starts_with('0')
            && bare.len() > 1
            && bare.ends_with('0')
            && bare.bytes().all(|byte| matches!(byte, b'0' | b'-' | b' '));
        let decimals = bare
            .split_once('.')
            .filter(|_| !bare.contains(['%', 'e', 's']))
            .map_or(0, |(_, after)| {
                after.bytes().take_while(|byte| *byte == b'0').count()
            });
        let has_clock = bare.contains('h');
        NumberFormat {
            decimals,
            has_clock,
            hides_seconds: has_clock && !bare.contains('s'),
            mask: is_mask.then_some(bare),
        }
    }

    /// The format that a number's shown text gives away, such as `00123` or `0,30 €`.
    pub fn of_shown(shown: &str) -> NumberFormat {
        let digits = shown.trim_matches(|c: char| !c.is_ascii_digit());
        match digits.rsplit_once(['.', ',']) {
            // Three digits may be thousands.
            Some((_, decimals)) if decimals.len() < 3 && !shown.contains('%') => NumberFormat {
                decimals: decimals.len(),
                ..NumberFormat::default()
            },
            None if shown.starts_with('0') => {
                NumberFormat::of(&shown.replace(|c: char| c.is_ascii_digit(), "0"))
            }
            _ => NumberFormat::default(),
        }
    }

    pub fn write(&self, value: &Data, text: &mut String) {
        // Writing to a string cannot fail.
        let _ = match value {
            Data::Empty => Ok(()),
            Data::String(typed) => text.write_str(typed),
            Data::Int(number) if *self != NumberFormat::default() => {
                self.write_number(*number as f64, text)
            }
            Data::Int(number) => write!(text, "{number}"),
            Data::Float(number) => self.write_number(*number, text),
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
            if is_whole && missing > 0 { "." } else { "" },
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
                let seconds = (days.abs() * DAY / 1000.0).round() as u64;
                write!(
                    text,
                    "{}{}:{:02}:{:02}",
                    if days < 0.0 { "-" } else { "" },
                    seconds / 3600,
                    seconds / 60 % 60,
                    seconds % 60
                )
            }
            Some(moment) if moment.time() == NaiveTime::MIN && !self.has_clock => {
                write!(text, "{}", moment.date())
            }
            Some(moment) => write!(text, "{} {}", moment.date(), clock(moment.time())),
            None => self.write_number(days, text),
        }
    }
}
