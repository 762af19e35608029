//! Bands such as `51-250`, `under 18` and `$100k+`, as far as their order needs.

use rust_decimal::Decimal;

use super::DecimalMark;
use super::figure::{Figure, read_figure, split_digits};

const BELOW: &str = "<=|<|≤|under|below|less than|fewer than|up to|younger than|unter|bis|weniger als|moins de|\
    jusqu'à|menos de|hasta|até|meno di|fino a|minder dan|tot|до|or less|or fewer|or under|or younger|and under|\
    and below|oder weniger|o menos|ou moins|ou menos|未満|以下";
const ABOVE: &str = ">=|>|≥|over|above|more than|at least|older than|über|ab|mehr als|plus de|más de|mais de|\
    acima de|più di|oltre|meer dan|более|+|or more|or over|or older|or above|and over|and above|and up|and older|\
    plus|und mehr|oder mehr|und älter|o más|y más|ou plus|et plus|ou mais|e oltre|of meer|en ouder|以上";
const ABOUT: &str = "about|approx.|approx|around|ca.|c.|circa|~|≈|from|between|von|de|entre|da|van";
const BETWEEN: &str = " to | and | bis | à | a | al | y | e | et | tot | til |–|—|~|〜|～|-";

/// The text without the longest of the words at its start or end.
fn strip_word<'a>(text: &'a str, words: &str) -> Option<&'a str> {
    let is_word =
        |part: Option<&str>, word: &str| part.is_some_and(|part| part.to_lowercase() == word);
    let stripped = words.split('|').filter_map(|word| {
        let end = text.len().checked_sub(word.len())?;
        let lead = is_word(text.get(..word.len()), word).then(|| &text[word.len()..]);
        lead.or_else(|| is_word(text.get(end..), word).then(|| &text[..end]))
    });
    stripped.min_by_key(|rest| rest.len())
}

/// A figure in the smallest unit of its quantity. A noun after it, as in `10 employees`, is passed over.
fn read_bound(text: &str, mark: DecimalMark) -> Option<Figure> {
    let text = text.trim();
    let without_noun = || {
        let (figure, noun) = text.rsplit_once(' ')?;
        let is_noun = noun.chars().count() > 2 && noun.chars().all(char::is_lowercase);
        read_figure(figure, mark).filter(|_| is_noun)
    };
    read_figure(text, mark)
        .or_else(without_noun)
        .filter(|figure| figure.scale != 9 || figure.unit.is_some())
}

/// A signed number, and whatever follows it, such as a unit that Reins does not know.
pub fn split_leading_number(text: &str, mark: DecimalMark) -> Option<(Decimal, &str)> {
    let (before, digits, after) = split_digits(text)?;
    let figure = read_figure(&text[..before.len() + digits.len()], mark)?;
    Some((figure.size()?, after.trim()))
}

/// Its lower bound, then -1 if it lies below that and 1 if it has no end, then its upper bound.
pub fn read_band(text: &str, mark: DecimalMark) -> Option<[Decimal; 3]> {
    if text.len() > 60 || !text.contains(|letter: char| letter.is_ascii_digit()) {
        return None;
    }
    let open = |text: &str, side: i64| {
        let bound = read_bound(text, mark)?.size()?;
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
