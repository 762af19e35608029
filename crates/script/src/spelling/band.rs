//! Bands such as `51-250`, `under 18` and `$100k+`, as far as their order needs.

use rust_decimal::Decimal;

use super::DecimalMark;
use super::figure::{Figure, read_figure, split_digits};

/// The words before a figure, and those after it.
type Words = [&'static str; 2];

const BELOW: Words = [
    "<=|<|≤|under|below|less than|fewer than|up to|younger than|unter|bis zu|bis|weniger als|moins de|moins d'|jusqu'à|\
    menos de|menor de|hasta|até|meno di|fino a|minder dan|onder|tot|mindre än|alle|poniżej|do|до|менее|меньше",
    "or less|or fewer|or under|or younger|and under|and below|oder weniger|o menos|ou moins|et moins|ou menos|未満|以下|미만|이하",
];
const ABOVE: Words = [
    ">=|>|≥|+|over|above|more than|greater than|at least|older than|über|ab|mehr als|plus de|plus d'|más de|mayor de|mais de|\
    acima de|più di|oltre|meer dan|boven|vanaf|över|mer än|yli|powyżej|ponad|более|больше|свыше",
    "+|or more|or over|or older|or above|and over|and above|and up|and older|plus|und mehr|oder mehr|und älter|o más|\
    y más|ou plus|et plus|ou mais|e oltre|o più|of meer|en ouder|i więcej|и более|以上|이상",
];
const ABOUT: Words = [
    "about|approx.|approx|around|ca.|c.|circa|~|≈|from|between|von|de|entre|da|van|od|от",
    "",
];
const BETWEEN: &str =
    " to | and | bis | à | a | al | y | e | et | tot | til | till | do | до |–|—|~|〜|～|-";
/// The houses that follow one of the same number.
const REPEATS: [&str; 4] = ["bis", "ter", "quater", "quinquies"];

/// The text without the longest of the words at its start or end.
fn strip_word(text: &str, [leads, trails]: Words) -> Option<&str> {
    let is_word = |part: &str, word: &str| !word.is_empty() && part.to_lowercase() == word;
    let after = leads.split('|').filter_map(|word| {
        let (part, rest) = text.split_at_checked(word.len())?;
        is_word(part, word).then_some(rest)
    });
    let before = trails.split('|').filter_map(|word| {
        let (rest, part) = text.split_at_checked(text.len().checked_sub(word.len())?)?;
        is_word(part, word).then_some(rest)
    });
    after.chain(before).min_by_key(|rest| rest.len())
}

/// `3/4` or `1 1/2`, perhaps with a unit, in the parts that measures have.
fn read_fraction(text: &str, mark: DecimalMark) -> Option<Figure> {
    let (before, after) = text.split_once('/')?;
    let (whole, parts) = before.rsplit_once([' ', '-']).unwrap_or(("0", before));
    let (of, unit) = after.split_at(after.bytes().take_while(u8::is_ascii_digit).count());
    let (whole, parts, of): (u16, u8, u8) =
        (whole.parse().ok()?, parts.parse().ok()?, of.parse().ok()?);
    let is_measure = of.is_power_of_two() && parts % 2 == 1 && parts < of && !text.starts_with('0');
    Some(Figure {
        number: Decimal::from(whole) + Decimal::from(parts).checked_div(of.into())?,
        ..read_figure(&format!("1{unit}"), mark).filter(|_| is_measure)?
    })
}

/// A figure in the smallest unit of its quantity. A noun after it, as in `10 employees`, is passed over.
fn read_bound(text: &str, mark: DecimalMark) -> Option<Figure> {
    let text = text.trim();
    let without_noun = || {
        let (figure, noun) = text.rsplit_once(' ')?;
        let is_noun = noun.chars().count() > 2 && noun.chars().all(char::is_lowercase);
        read_figure(figure, mark).filter(|_| is_noun)
    };
    let one = || {
        let unit = ["a ", "an ", "one ", "un "]
            .iter()
            .find_map(|word| text.strip_prefix(word))?;
        read_figure(&format!("1 {unit}"), mark)
    };
    (read_figure(text, mark).or_else(without_noun))
        .or_else(|| read_fraction(text, mark))
        .or_else(one)
}

/// A signed number, and whatever follows it, such as a unit that Reins does not know.
pub fn split_leading_number(text: &str, mark: DecimalMark) -> Option<(Decimal, &str)> {
    let (before, digits, after) = split_digits(text)?;
    let figure = read_figure(&text[..before.len() + digits.len()], mark)?;
    Some((figure.size()?, after.trim()))
}

/// Its lower bound, then -1 if it lies below that and 1 if it has no end, then its upper bound.
pub fn read_band(text: &str, mark: DecimalMark) -> Option<[Decimal; 3]> {
    if text.len() > 60 || !text.contains(|sign: char| sign.is_ascii_digit()) && !text.contains(' ')
    {
        return None;
    }
    let house = || {
        let word = text.trim_start_matches(|sign: char| sign.is_ascii_digit());
        let at = REPEATS
            .iter()
            .position(|it| it.eq_ignore_ascii_case(word.trim()))?;
        let number = text[..text.len() - word.len()].parse().ok()?;
        Some([number, (at + 1).into(), number])
    };
    // After one figure, a word with a capital is likelier a street than what is counted.
    let without_noun = || {
        let (band, noun) = text.rsplit_once(' ')?;
        let [low, side, high] =
            read_limits(band, mark).filter(|_| noun.chars().all(char::is_alphabetic))?;
        (low < high || !side.is_zero()).then_some([low, side, high])
    };
    house()
        .or_else(|| read_limits(text, mark))
        .or_else(without_noun)
}

fn read_limits(text: &str, mark: DecimalMark) -> Option<[Decimal; 3]> {
    let open = |text: &str, side: i64| {
        // `12B` by itself is a house.
        let is_sure = |figure: &Figure| side != 0 || figure.scale != 9 || figure.unit.is_some();
        let bound = read_bound(text, mark).filter(is_sure)?.size()?;
        Some([bound, side.into(), bound])
    };
    let text = strip_word(text, ABOUT)
        .filter(|rest| !rest.starts_with(char::is_lowercase))
        .unwrap_or(text);
    let range = |separator: &str| {
        let (low, high) = text.split_once(separator)?;
        let (mut low, high) = (read_bound(low, mark)?, read_bound(high, mark)?);
        // In `10-20k` and `1-2 years`, the first takes its scale and its unit from the second.
        let scaled = low.number.checked_mul(10i64.pow(high.scale).into())?;
        if low.scale == 0 && scaled < high.number {
            low.number = scaled;
        }
        low.unit = low.unit.or(high.unit);
        let (low, high) = (low.size()?, high.size()?);
        (low < high).then_some([low, Decimal::ZERO, high])
    };
    (strip_word(text, BELOW).and_then(|bound| open(bound, -1)))
        .or_else(|| open(strip_word(text, ABOVE)?, 1))
        .or_else(|| open(text, 0))
        .or_else(|| open(&text.replacen('+', "", 1), 1))
        .or_else(|| BETWEEN.split('|').find_map(range))
}
