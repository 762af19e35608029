//! Reads the numbers that a request spells in digits or in words.

use reins_intent::names::singular;
use reins_intent::split_words;
use reins_script::spelling::{DecimalMark, read_number};
use reins_script::{Amount, Formula, Value};
use rust_decimal::Decimal;
use rust_decimal::prelude::ToPrimitive;

use crate::lexicon::LEXICON;

/// A number, with what stood around it.
#[derive(Debug, Clone, PartialEq)]
pub(crate) struct Quantity {
    pub number: Decimal,
    pub measure: Measure,
}

#[derive(Debug, Clone, PartialEq)]
pub(crate) enum Measure {
    Plain,
    /// The number is so many hundredths. "Half" is 50 of them.
    Percent,
    Money,
    /// Singular, and in small letters.
    Unit(String),
}

/// What stands before a number, and adds nothing to it.
const LEAD: [&str; 11] = [
    "a", "an", "the", "and", "of", "about", "around", "roughly", "+", "[", "]",
];
const MONEY: [&str; 13] = [
    "$", "£", "€", "¥", "₹", "dollar", "euro", "quid", "buck", "usd", "eur", "gbp", "rupee",
];

impl Quantity {
    pub fn read(said: &str) -> Option<Quantity> {
        let said = said
            .to_lowercase()
            .replace('−', "-")
            .replace("per cent", "%");
        let Some(start) = said.find(|letter: char| letter.is_ascii_digit()) else {
            return Quantity::from_words(&words_of(&said));
        };
        let start = start - usize::from(said[..start].ends_with('.'));
        let is_inside = |(at, letter): &(usize, char)| {
            let digits_after = said[start + at + letter.len_utf8()..]
                .bytes()
                .take_while(u8::is_ascii_digit)
                .count();
            letter.is_ascii_digit()
                || matches!(letter, '.' | ',') && digits_after > 0
                || *letter == ' ' && digits_after == 3
        };
        let length = said[start..].char_indices().take_while(is_inside).count();
        let digits = &said[start..start + length];
        let read = [DecimalMark::Point, DecimalMark::Comma]
            .into_iter()
            .find_map(|mark| read_number(digits, Some(mark))?.as_decimal());
        let mut quantity = Quantity {
            number: read.or_else(|| digits.parse().ok())?,
            measure: Measure::Plain,
        };
        quantity.take_lead(&words_of(&said[..start]))?;
        quantity.take_tail(&words_of(&said[start + length..]))
    }

    fn from_words(words: &[String]) -> Option<Quantity> {
        let is_number = |word: &String| {
            LEXICON.numbers.contains_key(word)
                || LEXICON.scales.contains_key(word)
                || LEXICON.fractions.contains_key(word)
        };
        // "A week" is one week.
        let start = words
            .iter()
            .position(is_number)
            .or_else(|| ["a", "an"].contains(&words.first()?.as_str()).then_some(1))?;
        let (mut total, mut part, mut at) = (0, None, start);
        while let Some(word) = words.get(at) {
            match (LEXICON.numbers.get(word), LEXICON.scales.get(word)) {
                // "Twenty twenty four" is a year, and "two fifty" is 250.
                (Some(number @ 10..), _) if part.is_some_and(|part| part < 100) => {
                    part = Some(part? * 100 + number)
                }
                (Some(number), _) => part = Some(i64::checked_add(part.unwrap_or(0), *number)?),
                (_, Some(scale @ ..1000)) => part = Some(part.unwrap_or(1).checked_mul(*scale)?),
                (_, Some(scale)) => {
                    total = i64::checked_add(total, part.take().unwrap_or(1).checked_mul(*scale)?)?
                }
                _ if at > start && ["and", "-"].contains(&word.as_str()) => {}
                _ => break,
            }
            at += 1;
        }
        let mut number = Decimal::from(if at == start {
            1
        } else {
            total.checked_add(part.unwrap_or(0))?
        });
        if words.get(at).is_some_and(|word| word == "point") {
            let digits: String = words[at + 1..]
                .iter()
                .map_while(|word| Some(LEXICON.numbers.get(word)?.to_string()))
                .collect();
            at += 1 + words[at + 1..]
                .iter()
                .take_while(|word| LEXICON.numbers.contains_key(*word))
                .count();
            number = format!("{number}.{digits}").parse().ok()?;
        }
        let mut quantity = Quantity {
            number,
            measure: Measure::Plain,
        };
        quantity.take_lead(&words[..start])?;
        quantity
            .take_tail(&words[at..])
            .filter(|_| at > start || at < words.len())
    }

    fn take_lead(&mut self, words: &[String]) -> Option<()> {
        for word in words
            .iter()
            .map(String::as_str)
            .filter(|word| !LEAD.contains(word))
        {
            match word {
                "-" | "minus" | "minu" | "negative" => self.number = -self.number,
                _ if MONEY.contains(&word) => self.measure = Measure::Money,
                _ => return None,
            }
        }
        Some(())
    }

    fn take_tail(mut self, words: &[String]) -> Option<Quantity> {
        for word in words
            .iter()
            .map(String::as_str)
            .filter(|word| !LEAD.contains(word) && !["-", "°", "x", "time"].contains(word))
        {
            let million = (word == "m" && self.measure == Measure::Money).then_some(&1_000_000);
            if let Some(scale) = LEXICON.scales.get(word).or(million) {
                self.number = self.number.checked_mul((*scale).into())?.normalize();
            } else if let Some(divisor) = LEXICON.fractions.get(word) {
                self.number = (self.number.checked_mul(Decimal::ONE_HUNDRED)?
                    / Decimal::from(*divisor))
                .round_dp(12)
                .normalize();
                self.measure = Measure::Percent;
            } else {
                self.measure = match word {
                    "%" | "percent" | "pct" | "pc" => Measure::Percent,
                    _ if MONEY.contains(&word) => Measure::Money,
                    _ if !word.chars().all(char::is_alphabetic)
                        || matches!(self.measure, Measure::Unit(_)) =>
                    {
                        return None;
                    }
                    _ => {
                        // "Half an hour" is a measure, and no share.
                        self.number = self.as_factor();
                        Measure::Unit(word.to_owned())
                    }
                };
            }
        }
        Some(self)
    }

    /// The number, with a percentage as its fraction.
    pub fn as_factor(&self) -> Decimal {
        match self.measure {
            Measure::Percent => (self.number / Decimal::ONE_HUNDRED).normalize(),
            _ => self.number,
        }
    }

    pub fn as_amount(&self) -> Option<Amount> {
        match self.measure {
            Measure::Percent => Some(Amount::Percent(self.number)),
            _ if self.number.is_integer() => self.number.to_usize().map(Amount::Count),
            _ => None,
        }
    }

    pub fn unit(&self) -> Option<&str> {
        match &self.measure {
            Measure::Unit(unit) => Some(unit),
            _ => None,
        }
    }
}

/// In small letters and in the singular.
pub(crate) fn words_of(said: &str) -> Vec<String> {
    let plain = |word: &str| match word.to_lowercase() {
        word if LEXICON.numbers.contains_key(&word) => word,
        word if word == "zeroes" => "zero".to_owned(),
        word => singular(&word),
    };
    split_words(said)
        .into_iter()
        .map(|word| plain(&said[word]))
        .collect()
}

/// A place, counted from 1: "third", "3rd" or "3".
pub(crate) fn ordinal(said: &str) -> Option<usize> {
    let words = words_of(said);
    let (last, before) = words.split_last()?;
    match LEXICON.ordinals.get(last) {
        Some(place) => Some(place + before.first().and_then(|tens| count(tens)).unwrap_or(0)),
        None => count(said),
    }
}

/// A whole number that is not negative.
pub(crate) fn count(said: &str) -> Option<usize> {
    match Quantity::read(said)?.as_amount()? {
        Amount::Count(count) => Some(count),
        Amount::Percent(_) => None,
    }
}

/// The first number in a typed answer, such as "more than 15% please".
pub(crate) fn quantity_in(answer: &str) -> Option<Quantity> {
    let words: Vec<&str> = answer.split_whitespace().collect();
    let read = |at: usize| {
        let pair = Quantity::read(&words[at..words.len().min(at + 2)].join(" "));
        pair.filter(|pair| pair.unit().is_none())
            .or_else(|| Quantity::read(words[at]))
    };
    (0..words.len()).find_map(read)
}

pub(crate) fn number_formula(number: Decimal) -> Formula {
    Formula::Value(match number.to_i64() {
        Some(whole) if number.scale() == 0 => Value::Integer(whole),
        _ => Value::Decimal(number),
    })
}
