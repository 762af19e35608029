//! A number with what stands around it: a sign, a scale, and a currency or a unit.

use compact_str::CompactString;
use rust_decimal::Decimal;

use super::duration::read_duration;
use super::{DecimalMark, in_plain_signs, read_number};
use crate::units::{Quantity, Unit};

const LONGEST: usize = 60;
/// Hyphen, the dashes, and the minus signs of typography.
pub const MINUS_SIGNS: [char; 8] = ['-', '−', '–', '—', '‒', '‑', '‐', '﹣'];
/// Japanese accounts mark a negative amount so.
pub const TRIANGLES: [char; 2] = ['▲', '△'];
/// The words for each power of ten. One with a capital must match in case.
pub const SCALES: &[(u32, &str)] = &[
    (3, "k thousand tsd tys rb ribu тыс 千 천"),
    (4, "万 萬 만"),
    (5, "lakh lakhs lac lacs"),
    (
        6,
        "M MM mn mio mln mill million millions millionen millones milhões milioni miljoen jt juta млн 百万",
    ),
    (7, "crore crores"),
    (8, "億 亿 억"),
    (
        9,
        "B bn billion billions mrd Md Mds mld mdr milliard milliards milliarden млрд",
    ),
    (12, "tn trn trillion 兆"),
];
/// Scales only beside a currency.
pub const MONEY_SCALES: &[(u32, &str)] = &[(6, "m mm"), (9, "b"), (12, "T")];
/// A single letter counts only beside cents.
pub const SIDES: &[(Side, &str)] = &[
    (Side::Debit, "dr DB Db debit débit debe soll af D S"),
    (Side::Credit, "cr credit crédit haber haben bij C H"),
];
/// Right after a whole number, other single letters make a code or a decade, as in `12t` and `80s`.
const MAY_TOUCH: &str = "gmhklKMLBb";
/// Letters that are a unit only beside surer ones: each with that unit, and how many make one of it.
const SMALL_UNITS: [(&str, &str, u32); 4] = [
    ("s", "s", 1),
    ("p", "£", 100),
    ("¢", "$", 100),
    ("c", "$", 100),
];

/// The side of an account that an amount is on.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Side {
    Debit,
    Credit,
}

/// A cell such as `-€1.200,50`, `12.50 DR`, `$1.2M`, `14%`, `5 ft 3 in` or `27:15`.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub struct Figure {
    /// With its sign and its scale, and without its side.
    pub number: Decimal,
    pub unit: Option<Unit>,
    pub side: Option<Side>,
    /// The power of ten that a letter or a word gave.
    pub scale: u32,
    /// Anything stands around it that a plain number could not have.
    pub is_marked: bool,
    /// It ends in a lone `m`, so only its column can tell metres from minutes and millions.
    pub is_in_m: bool,
    /// It is an amount only if other cells of its column surely are.
    pub needs_company: bool,
    /// For a length of time in several parts, how many colons it has.
    pub colons: Option<usize>,
}

/// The signs among the letters around a number.
#[derive(Default)]
struct Signs {
    minus: usize,
    brackets: [usize; 2],
}

/// `None` unless every part of the cell is understood.
pub fn read_figure(text: &str, mark: DecimalMark) -> Option<Figure> {
    let text = text.trim();
    if text.len() > LONGEST {
        return None;
    }
    if let Some(plain) = in_plain_signs(text) {
        return read_figure(&plain, mark);
    }
    read_single(text, mark)
        .or_else(|| read_duration(text, mark))
        .or_else(|| read_compound(text, mark))
        .or_else(|| read_dash(text, mark))
        .or_else(|| read_cents_after_sign(text, mark))
}

/// Like `read_figure`, and takes `45s` and `50p` too, which by themselves may be codes.
pub fn read_figure_among_others(text: &str, mark: DecimalMark) -> Option<Figure> {
    read_figure(text, mark).or_else(|| {
        let (_, digits, after) =
            split_digits(text.trim()).filter(|(before, ..)| before.is_empty())?;
        let (.., sign, parts) = SMALL_UNITS.iter().find(|(own, ..)| *own == after.trim())?;
        let number = read_number(digits, Some(mark))?.as_decimal()?;
        Some(Figure {
            number: number / Decimal::from(*parts),
            unit: Unit::spelt(sign),
            is_marked: true,
            needs_company: true,
            ..Figure::default()
        })
    })
}

/// `12€50`, as French prices are written.
fn read_cents_after_sign(text: &str, mark: DecimalMark) -> Option<Figure> {
    let (whole, cents) = text.split_once('€')?;
    let fits = whole.ends_with(|sign: char| sign.is_ascii_digit())
        && matches!(cents.as_bytes(), [b'0'..=b'9', b'0'..=b'9']);
    let point = if mark == DecimalMark::Comma { ',' } else { '.' };
    fits.then(|| read_single(&format!("{whole}{point}{cents}€"), mark))?
}

/// Whether the text is a figure with either decimal mark.
pub fn is_figure(text: &str) -> bool {
    let marks = [DecimalMark::Point, DecimalMark::Comma];
    marks.iter().any(|mark| read_figure(text, *mark).is_some())
}

/// Accounts write zero as `$ -`.
fn read_dash(text: &str, mark: DecimalMark) -> Option<Figure> {
    let (before, after) = text.split_once(MINUS_SIGNS)?;
    let is_alone = before.is_empty() != after.is_empty() && !text.contains(char::is_alphanumeric);
    let zero = is_alone.then(|| read_single(&format!("{before}0{after}"), mark))?;
    zero.filter(|zero| zero.unit.as_ref().is_some_and(is_money))
}

/// What stands before a cell's first number, its digits, and what follows them.
pub(super) fn split_digits(text: &str) -> Option<(&str, &str, &str)> {
    let mut start = text.find(|letter: char| letter.is_ascii_digit())?;
    let before_point = text[..start].strip_suffix('.');
    start -= usize::from(before_point.is_some_and(|rest| !rest.ends_with(char::is_alphabetic)));
    let rest = &text[start..];
    let is_inside = |(at, letter): &(usize, char)| {
        let after = rest[at + letter.len_utf8()..].bytes();
        let digits = || after.take_while(u8::is_ascii_digit).count();
        match letter {
            '0'..='9' => true,
            '.' | ',' => digits() > 0,
            ' ' | '\u{a0}' | '\u{202f}' | '\u{2009}' | '\'' | '’' => digits() == 3,
            _ => false,
        }
    };
    let end = rest.char_indices().find(|letter| !is_inside(letter));
    let (digits, after) = rest.split_at(end.map_or(rest.len(), |(at, _)| at));
    Some((&text[..start], digits, after))
}

fn read_single(text: &str, mark: DecimalMark) -> Option<Figure> {
    let (before, digits, after) = split_digits(text)?;
    let number = read_number(digits, Some(mark))?.as_decimal()?;
    if matches!(digits.as_bytes(), [b'0', b'0'..=b'9', ..]) || is_code(before, after, number) {
        return None;
    }
    // `100,-` has no cents.
    let whole = (after.strip_prefix([',', '.', ':', '/'])).and_then(|rest| {
        rest.strip_prefix("--")
            .or_else(|| rest.strip_prefix(MINUS_SIGNS))
    });
    let mut figure = Figure {
        number,
        is_marked: whole.is_some() || !before.is_ascii() || !after.is_ascii(),
        ..Figure::default()
    };
    let mut signs = Signs::default();
    figure.take_words(&signs.take(before), true)?;
    figure.take_words(&signs.take(whole.unwrap_or(after)), false)?;
    let is_share = figure
        .unit
        .is_some_and(|unit| unit.quantity() == Quantity::Share);
    let negations = signs.minus + signs.brackets[0];
    // Before a percentage, a triangle means a rise.
    if signs.brackets[0] != signs.brackets[1]
        || negations + usize::from(figure.side.is_some()) > 1
        || is_share && before.contains(TRIANGLES)
    {
        return None;
    }
    if figure.scale > 0 {
        figure.number = scaled(figure.number, figure.scale)?;
    }
    figure.number.set_sign_negative(negations == 1);
    Some(figure)
}

/// `RM-5`, `R12`, `12t` and `65+` are no amounts.
fn is_code(before: &str, after: &str, number: Decimal) -> bool {
    let is_letter =
        |text: &str| matches!(text.as_bytes(), [letter] if letter.is_ascii_alphabetic());
    number.scale() == 0
        && (before.ends_with('-')
            && before.starts_with(char::is_alphabetic)
            && !before.contains([' ', '$'])
            || is_letter(before) && number < Decimal::ONE_THOUSAND
            || is_letter(after) && !MAY_TOUCH.contains(after)
            || after.contains('+'))
}

fn scaled(number: Decimal, power: u32) -> Option<Decimal> {
    Some(number.checked_mul(10i64.pow(power).into())?.normalize())
}

/// `5 ft 3 in`, `1 lb 4 oz` or `1億2000万円`, in the unit of its last part.
fn read_compound(text: &str, mark: DecimalMark) -> Option<Figure> {
    let (_, _, after) = split_digits(text).filter(|(before, ..)| before.is_empty())?;
    let rest = &after[after.find(|letter: char| letter.is_ascii_digit())?..];
    let first = read_single(
        text[..text.len() - rest.len()].trim_end_matches([' ', ',']),
        mark,
    )?;
    let last = read_single(rest, mark)?;
    // East Asian scales count on, and the `1k2` of a resistor does not.
    if first.unit.is_none()
        && first.scale > last.scale
        && !text.contains(|c: char| c.is_ascii_alphabetic())
    {
        let number = first.number.checked_add(last.number)?;
        return Some(Figure {
            number,
            scale: first.scale,
            is_marked: true,
            ..last
        });
    }
    let (own, unit) = first.unit.zip(last.unit)?;
    // `1'30"` has too many inches, and so is minutes and seconds.
    let is_smaller = own.size() > unit.size()
        && last.number.is_sign_positive()
        && last.number < own.convert(Decimal::ONE, unit)?;
    Some(Figure {
        number: (own.convert(first.number, unit).filter(|_| is_smaller)?)
            .checked_add(last.number)?,
        is_in_m: false,
        ..last
    })
}

impl Signs {
    /// The text without its signs.
    fn take(&mut self, text: &str) -> CompactString {
        let mut is_sign = |letter: char| {
            match letter {
                '(' => self.brackets[0] += 1,
                ')' => self.brackets[1] += 1,
                '+' => {}
                _ if MINUS_SIGNS.contains(&letter) || TRIANGLES.contains(&letter) => {
                    self.minus += 1
                }
                _ => return false,
            }
            true
        };
        text.chars().filter(|letter| !is_sign(*letter)).collect()
    }
}

fn look_up<T: Copy>(table: &[(T, &str)], word: &str) -> Option<T> {
    let lower = CompactString::from_str_to_lowercase(word);
    let has_it = |words: &str| {
        words
            .split(' ')
            .any(|known| known == word || known == lower)
    };
    let found = table.iter().find(|(_, words)| has_it(words));
    found.map(|(meaning, _)| *meaning)
}

fn is_money(unit: &Unit) -> bool {
    unit.quantity() == Quantity::Money
}

impl Figure {
    fn take_words(&mut self, words: &str, is_before: bool) -> Option<()> {
        let words = words.trim();
        self.is_marked |= !words.is_empty();
        // From the end, so that the currency of `1.2 m €` is known before its scale.
        match Unit::spelt(words).filter(|_| words.contains(' ') && !words.starts_with("m ")) {
            Some(unit) => self.take_unit(unit, is_before),
            None => (words.split_whitespace().rev())
                .try_for_each(|word| self.take_word(word.trim_end_matches('.'), is_before)),
        }
    }

    fn take_word(&mut self, word: &str, is_before: bool) -> Option<()> {
        let has_cents = self.number.scale() == 2;
        let has_money = self.unit.as_ref().is_some_and(is_money);
        let unit = Unit::spelt(word);
        // Nearly every word is a unit, and only a few of those can be anything else.
        if let Some(unit) =
            unit.filter(|unit| is_money(unit) || !has_money && word != "H" && word != "MM")
        {
            self.is_in_m = word == "m";
            return self.take_unit(unit, is_before);
        }
        if let Some(side) =
            look_up(SIDES, word).filter(|_| word.len() > 1 || has_cents && !is_before)
        {
            return self.side.replace(side).is_none().then_some(());
        }
        if is_before {
            return None;
        }
        let scale =
            look_up(SCALES, word).or_else(|| look_up(MONEY_SCALES, word).filter(|_| has_money));
        match (scale, unit) {
            (Some(scale), _) => (std::mem::replace(&mut self.scale, scale) == 0).then_some(()),
            (_, Some(unit)) => self.take_unit(unit, false),
            _ => self.take_scaled_currency(word),
        }
    }

    /// `k€`, `MSEK` or `万円`. In German, the `T` of `T€` is a thousand.
    fn take_scaled_currency(&mut self, word: &str) -> Option<()> {
        let (scale, currency) = word.char_indices().skip(1).find_map(|(at, _)| {
            let (scale, currency) = word.split_at(at);
            let scale = match scale.trim_end_matches('.') {
                "T" => 3,
                scale => look_up(SCALES, scale).or_else(|| look_up(MONEY_SCALES, scale))?,
            };
            Some((scale, Unit::spelt(currency).filter(is_money)?))
        })?;
        (std::mem::replace(&mut self.scale, scale) == 0).then(|| self.take_unit(currency, false))?
    }

    fn take_unit(&mut self, unit: Unit, is_before: bool) -> Option<()> {
        let is_spelt = !unit.is_duration()
            && unit != Unit::fraction()
            && !matches!(unit.quantity(), Quantity::Number | Quantity::Period);
        if !is_spelt || is_before && !is_money(&unit) && unit != Unit::percent() {
            return None;
        }
        // In `$5 CAD`, the code says which dollar.
        let is_code =
            |unit: &Unit| is_money(unit) && unit.symbol().len() == 3 && unit.symbol().is_ascii();
        self.unit = Some(match self.unit {
            None => unit,
            Some(own) if own == unit || is_money(&unit) && is_code(&own) && !is_code(&unit) => own,
            Some(own) if is_money(&own) && is_code(&unit) && !is_code(&own) => unit,
            Some(_) => return None,
        });
        Some(())
    }

    /// What it comes to with no column to go by: in the smallest unit of its quantity, and
    /// negative if it is a debit.
    pub fn size(&self) -> Option<Decimal> {
        let sign = if self.side == Some(Side::Debit) {
            -1
        } else {
            1
        };
        let unit = self.unit.and_then(Unit::size).unwrap_or(Decimal::ONE);
        self.number.checked_mul(unit * Decimal::from(sign))
    }

    /// Its value in a column of this unit. A bare number is in that unit already.
    pub fn in_unit(&self, unit: Unit) -> Option<Decimal> {
        let own = match (self.unit, unit.quantity()) {
            _ if unit == Unit::anything() => return Some(self.number),
            (_, Quantity::Time) if self.is_in_m => Unit::minute(),
            (_, Quantity::Money | Quantity::Number) if self.is_in_m => {
                return scaled(self.number, 6);
            }
            (own, _) => own.unwrap_or(unit),
        };
        match unit.quantity() {
            Quantity::Share if own.quantity() == Quantity::Share => {
                self.number.checked_mul(own.size()?)
            }
            _ if unit == Unit::short_duration() && self.colons == Some(1) => {
                own.convert(self.number / Decimal::from(60), unit)
            }
            _ => own.convert(self.number, unit),
        }
    }
}
