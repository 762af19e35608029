//! The numbers in a result, and the roundings and formats that would write them so.

use std::sync::LazyLock;

use itertools::Itertools;
use regex::Regex;
use reins_script::Function;
use reins_script::formula::Bound;
use reins_script::spelling::{DecimalMark, read_number};

use super::cuts::NUMBER;
use super::term::{Template, X, call, int, text};

/// A number in a result, and how it is written.
#[derive(Debug, Clone)]
pub struct WrittenNumber {
    pub value: f64,
    pub places: usize,
    pub text: String,
    pub decimal_comma: bool,
}

impl WrittenNumber {
    pub fn all(output: &str) -> Vec<WrittenNumber> {
        static PATTERNS: LazyLock<Vec<Regex>> = LazyLock::new(|| {
            [NUMBER, r"-?[0-9]+(?:[. ][0-9]{3})*,[0-9]+"]
                .iter()
                .filter_map(|pattern| Regex::new(pattern).ok())
                .collect()
        });
        let marks = PATTERNS
            .iter()
            .zip([DecimalMark::Point, DecimalMark::Comma]);
        marks
            .flat_map(|(pattern, mark)| {
                pattern
                    .find_iter(output)
                    .take(6)
                    .filter_map(move |found| WrittenNumber::new(found.as_str(), mark))
            })
            .collect()
    }

    fn new(text: &str, mark: DecimalMark) -> Option<WrittenNumber> {
        let decimal_comma = mark == DecimalMark::Comma;
        let places = text
            .rsplit_once(if decimal_comma { ',' } else { '.' })
            .map_or(0, |(_, fraction)| fraction.len());
        Some(WrittenNumber {
            value: read_number(text, Some(mark))?.as_f64()?,
            places,
            text: text.to_owned(),
            decimal_comma,
        })
    }

    /// Its places, without the zeros at their end.
    fn needed_places(&self) -> usize {
        let zeros = self.text.len() - self.text.trim_end_matches('0').len();
        self.places.saturating_sub(zeros)
    }

    /// Roundings to fewer places than are written, as in 72.0 for 71.8.
    pub fn coarser_roundings(&self) -> impl Iterator<Item = Template> {
        let round = |places: usize| {
            Template::of(
                Function::Round,
                (places > 0).then(|| int(places as i64)),
                1.6,
            )
        };
        (self.needed_places()..self.places).take(3).map(round)
    }

    /// Whether some rounding of `number` could be this.
    pub fn is_near(&self, number: f64) -> bool {
        let zeros = self.text.len() - self.text.trim_end_matches('0').len();
        let unit = if self.places == 0 && self.text.len() >= zeros + 3 {
            10f64.powi(zeros as i32)
        } else {
            10f64.powi(-(self.needed_places() as i32))
        };
        (number - self.value).abs() < unit
    }

    /// Ways to round a number so that it has these places.
    pub fn roundings(&self) -> Vec<Template> {
        let places = || (self.places > 0).then(|| int(self.places as i64));
        // Few digits come out right by chance.
        let digits = self
            .text
            .trim_start_matches(['-', '0', '.'])
            .matches(char::is_numeric)
            .count() as i64;
        let luck = if digits <= 1 { 0.8 } else { 0.0 };
        let mut ops = vec![
            Template::new(X, 0.0),
            Template::of(Function::Round, places(), 1.5 + luck),
            Template::of(Function::RoundDown, places(), 2.6 + luck),
            Template::of(Function::RoundUp, places(), 2.9 + luck),
        ];
        ops.extend(
            (self.places == 0)
                .then(|| {
                    [
                        Template::of(Function::Int, [], 2.5 + luck),
                        Template::of(Function::Ceiling, [], 2.8 + luck),
                    ]
                })
                .into_iter()
                .flatten(),
        );
        ops.extend((digits.max(2)..=digits + 2).map(|kept| {
            Template::of(
                Function::RoundSig,
                [int(kept)],
                3.5 + 0.3 * (kept - digits) as f32,
            )
        }));
        ops
    }

    /// Format patterns that write a number this way.
    pub fn formats(&self) -> Vec<Template> {
        let units = self
            .text
            .trim_start_matches('-')
            .split(if self.decimal_comma { ',' } else { '.' })
            .next()
            .unwrap_or_default();
        let padded = "0".repeat(units.len().max(2));
        let wholes = [
            ("0", if self.places == 0 { 1.5 } else { 0.0 }),
            ("#,##0", if units.len() > 3 { 0.2 } else { 1.2 }),
            (&padded, if units.starts_with('0') { 0.2 } else { 2.0 }),
        ];
        let fractions = match self.places {
            0 => vec![(String::new(), 0.0), (".##".to_owned(), 1.5)],
            places => vec![
                (format!(".{}", "0".repeat(places)), 0.0),
                (format!(".{}", "#".repeat(places)), 0.6),
                (format!(".{}", "#".repeat(places + 1)), 1.5),
            ],
        };
        let format = |((whole, a), (fraction, b)): (&(&str, f32), &(String, f32))| {
            let written = call(Function::Text, [X, text(&format!("{whole}{fraction}"))]);
            let swap = |inner: Bound, (old, new): &(&str, &str)| {
                call(Function::Substitute, [inner, text(old), text(new)])
            };
            let swaps: &[(&str, &str)] =
                match (self.decimal_comma, whole.contains(','), units.contains('.')) {
                    (false, ..) => &[],
                    (true, false, _) => &[(".", ",")],
                    (true, true, false) => &[(",", " "), (".", ",")],
                    (true, true, true) => &[(",", " "), (".", ","), (" ", ".")],
                };
            Template::new(
                swaps.iter().fold(written, swap),
                1.4 + a + b + swaps.len() as f32,
            )
        };
        wholes
            .iter()
            .cartesian_product(&fractions)
            .map(format)
            .collect()
    }
}

/// The formats of results that are lined up at their points with spaces, as by a spreadsheet's
/// `??0.??`. The likelier one keeps a longer fraction whole, and the other rounds it.
pub fn aligned_formats(outputs: &[&str]) -> Option<[Template; 2]> {
    const MOST_PLACES: usize = 9;
    let halves = outputs.iter().map(|output| output.split_once('.'));
    let halves: Vec<(&str, &str)> = halves.collect::<Option<_>>()?;
    let (_, padded) = halves
        .iter()
        .find(|(_, fraction)| fraction.ends_with(' '))?;
    let places = Some(padded.len()).filter(|places| *places <= MOST_PLACES)?;
    let indented = halves.iter().find(|(units, _)| units.starts_with(' '));
    let with_places = |places: usize| {
        let number = call(
            Function::Text,
            [X, text(&format!("0.{}", "0".repeat(places)))],
        );
        match indented.map(|(units, _)| (units.len() + 1 + places) as i64) {
            Some(width) => call(Function::PadLeft, [number, int(width), text(" ")]),
            None => number,
        }
    };
    Some([(MOST_PLACES, 0.5), (places, 1.0)].map(|(kept, cost)| {
        let cut = call(
            Function::RegexReplace,
            [with_places(kept), text("0+$"), text("")],
        );
        let width = call(Function::Len, [with_places(places)]);
        Template::new(call(Function::PadRight, [cut, width]), cost)
    }))
}
